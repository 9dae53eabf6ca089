use super::{settings::Selection, *};
use crate::evolve::tests::{genome, hill, step, tell};

const SELECTIONS: [Selection; 4] =
    [Selection::Roulette, Selection::Truncation, Selection::Tournament, Selection::TournamentPair];

/// Asserts how often each rank is the first and the second parent.
#[track_caller]
fn assert_chances(settings: &GaSettings, fitness: [f64; 4], expected: [[f64; 4]; 2]) {
    let (pool, mut stream) = (Pool::new(settings, &fitness), random::stream(1));
    let mut seen = [[0.0; 4]; 2];
    for _ in 0..20_000 {
        for (role, rank) in pool.parents(&mut stream).into_iter().enumerate() {
            seen[role][rank] += 1.0 / 20_000.0;
        }
    }
    let mut pairs = seen.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(seen, expected)| (seen - expected).abs() < 0.015), "{seen:?}");
}

/// 10,000 children of an all-ones parent of fitness 3 and an all-zeros parent of fitness 1.
fn children(settings: GaSettings, genome: &Genome) -> Vec<Vec<f32>> {
    let settings = GaSettings { elites: 0, selection: Selection::TournamentPair, ..settings };
    let mut ga = settings.build(2, genome);
    tell(&mut *ga, &[vec![0.0; genome.len()], vec![1.0; genome.len()]], &[1.0, 3.0]).unwrap();
    (0..5000).flat_map(|seed| ga.ask(seed).weights).collect()
}

#[test]
fn roulette_is_proportional_to_fitness() {
    let roulette = GaSettings::default();
    assert_chances(&roulette, [5.0, 3.0, 2.0, 0.0], [[0.5, 0.3, 0.2, 0.0]; 2]);
    assert_chances(&roulette, [-2.0, -4.0, -5.0, -7.0], [[0.5, 0.3, 0.2, 0.0]; 2]);
    assert_chances(&roulette, [0.0; 4], [[0.25; 4]; 2]);
    let distinct = GaSettings { distinct_parents: true, ..roulette };
    let third = 1.0 / 3.0;
    assert_chances(
        &distinct,
        [2.0, 1.0, 1.0, 0.0],
        [[0.5, 0.25, 0.25, 0.0], [third, third, third, 0.0]],
    );
    assert_chances(
        &distinct,
        [1.0, 0.0, 0.0, 0.0],
        [[1.0, 0.0, 0.0, 0.0], [0.0, third, third, third]],
    );
}

#[test]
fn truncation_and_tournaments_go_by_rank() {
    let fitness = [9.0, 3.0, 2.0, 1.0];
    let by = |selection| GaSettings { selection, ..Default::default() };
    let truncation = GaSettings { parent_share: 0.5, ..by(Selection::Truncation) };
    assert_chances(&truncation, fitness, [[0.5, 0.5, 0.0, 0.0]; 2]);
    // A tournament of three leaves out one member of the four.
    let winner = [0.75, 0.25, 0.0, 0.0];
    assert_chances(&by(Selection::Tournament), fitness, [winner; 2]);
    assert_chances(&by(Selection::TournamentPair), fitness, [winner, [0.0, 0.5, 0.5, 0.0]]);
}

#[test]
fn every_selection_copes_with_flat_and_negative_fitness() {
    for selection in SELECTIONS {
        for fitness in [[0.0; 4], [7.0; 4], [-7.0; 4], [1.0, 0.0, -1.0, -1e300]] {
            let settings = GaSettings {
                selection,
                distinct_parents: true,
                crossover: Crossover::WeightedMean,
                ..Default::default()
            };
            let (pool, mut stream) = (Pool::new(&settings, &fitness), random::stream(0));
            assert!((0..200).map(|_| pool.parents(&mut stream)).all(|[a, b]| a != b));
            let mut ga = settings.build(4, &genome(&[3]));
            for seed in 0..20 {
                let members = ga.ask(seed).weights;
                tell(&mut *ga, &members, &fitness).unwrap();
            }
        }
    }
}

#[test]
fn the_best_members_survive_unchanged() {
    for (elites, survivor_share, survivors) in [(0, 0.0, 0), (1, 0.0, 1), (1, 0.7, 7), (1, 1.0, 9)]
    {
        let settings =
            GaSettings { elites, survivor_share, mutation_rate: 1.0, ..Default::default() };
        let mut ga = settings.build(10, &genome(&[5]));
        let mut old = step(&mut *ga, 0, hill);
        old.sort_by(|a, b| hill(b).total_cmp(&hill(a)));
        let new = ga.ask(1).weights;
        assert_eq!(new[..survivors], old[..survivors]);
        assert!(new[survivors..].iter().all(|child| !old.contains(child)));
    }
}

#[test]
fn crossovers_make_the_children_they_describe() {
    let genome = Genome { layers: vec![0..4, 4..6], ..genome(&[2, 2, 2]) };
    let kinds = |crossover, crossover_within| {
        let settings =
            GaSettings { crossover, crossover_within, mutation_rate: 0.0, ..Default::default() };
        let spell = |child: Vec<f32>| child.iter().map(f32::to_string).collect::<String>();
        let mut kinds: Vec<_> = children(settings, &genome).into_iter().map(spell).collect();
        kinds.sort();
        kinds.dedup();
        kinds
    };
    assert_eq!(kinds(Crossover::None, Segment::Layer), ["111111"]);
    assert_eq!(kinds(Crossover::OnePoint, Segment::Genome).len(), 5);
    assert_eq!(kinds(Crossover::OnePoint, Segment::Layer), ["100010", "110010", "111010"]);
    assert_eq!(kinds(Crossover::OnePoint, Segment::Group), ["101010"]);
    assert_eq!(kinds(Crossover::Midpoint, Segment::Genome), ["111000"]);
    assert_eq!(kinds(Crossover::Uniform, Segment::Layer).len(), 64);
    assert_eq!(kinds(Crossover::WeightedMean, Segment::Layer), ["0.75".repeat(6)]);
}

#[test]
fn mutations_come_at_their_rate_and_size() {
    let mutants = |mutation, mutation_per| {
        let settings = GaSettings {
            crossover: Crossover::None,
            mutation,
            mutation_per,
            mutation_rate: 0.3,
            init_scale: 5.0,
            clamp: 0.0,
            ..Default::default()
        };
        let mut children = children(settings, &genome(&[10]));
        children.iter_mut().for_each(|child| child.retain(|&weight| weight != 1.0));
        children
    };
    let root_three = f64::sqrt(3.0);
    for (mutation, centre, deviation) in [
        (Mutation::Normal, 1.0, 0.2),
        (Mutation::Uniform, 1.0, 0.2 / root_three),
        (Mutation::Redraw, 0.0, 5.0 / root_three),
    ] {
        let weights = mutants(mutation, MutationUnit::Weight).concat();
        assert!((29_500..30_500).contains(&weights.len()));
        let offsets: Vec<f64> = weights.iter().map(|&weight| f64::from(weight) - centre).collect();
        assert!((length(&offsets) / (offsets.len() as f64).sqrt() / deviation - 1.0).abs() < 0.02);
    }
    let per_child = mutants(Mutation::Normal, MutationUnit::Child);
    assert!(per_child.iter().all(|changes| changes.len() <= 1));
    assert!((2850..3150).contains(&per_child.concat().len()));
}

#[test]
fn constraints_hold_in_every_generation() {
    let holds = |settings: GaSettings, rule: fn(&[f32]) -> bool| {
        let mut ga = GaSettings { mutation_rate: 1.0, ..settings }.build(20, &genome(&[2, 1, 1]));
        (0..30).all(|seed| step(&mut *ga, seed, hill).iter().all(|member| rule(member)))
    };
    let free = GaSettings { clamp: 0.0, ..Default::default() };
    let small = |m: &[f32]| m.iter().all(|weight| weight.abs() <= 1.0);
    assert!(holds(GaSettings::default(), small) && !holds(free.clone(), small));

    let signed = GaSettings { signs: vec![-1, 0, 1], ..free.clone() };
    let signs = |m: &[f32]| m[0] <= 0.0 && m[1] <= 0.0 && m[3] >= 0.0;
    assert!(holds(signed.clone(), signs));
    assert!(!holds(GaSettings { keep_signs: false, ..signed }, signs));

    let unit = |m: &[f32]| (m.iter().map(|weight| weight * weight).sum::<f32>() - 1.0).abs() < 1e-5;
    assert!(holds(GaSettings { unit_length: true, ..free }, unit));
}

#[test]
fn signs_must_fit_the_genome_and_the_start() {
    let genome = Genome { centre: vec![1.0, 0.0, -1.0], has_start: true, ..genome(&[2, 1]) };
    let check =
        |signs: &[i8]| GaSettings { signs: signs.into(), ..Default::default() }.check(5, &genome);
    assert_eq!(check(&[1, -1]), Ok(()));
    assert!(check(&[1, 1]).unwrap_err().problem.contains("weight 3"));
    assert!(check(&[1, 1, -1]).unwrap_err().problem.contains("none or 2"));
    assert!(check(&[2, -1]).is_err());
}
