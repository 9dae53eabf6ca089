//! What every optimizer must do, and test problems for the optimizers' own tests.

use super::{
    cma_es::{CmaEsSettings, Covariance},
    cr_fm_nes::CrFmNesSettings,
    cross_entropy::CrossEntropySettings,
    ga::GaSettings,
    genome::MAX_WEIGHT,
    population::normal,
    *,
};
use crate::{Result, measure::Statistics, random};

/// A genome of one layer, in groups of the given sizes, whose scale matters.
pub(super) fn genome(sizes: &[usize]) -> Genome {
    let end_of = |count: usize| sizes[..count].iter().sum::<usize>();
    Genome {
        layers: std::iter::once(0..end_of(sizes.len())).collect(),
        groups: (0..sizes.len()).map(|i| end_of(i)..end_of(i + 1)).collect(),
        scalable: Vec::new(),
        centre: vec![0.0; end_of(sizes.len())],
        has_start: false,
    }
}

/// The fitness of members that played one round.
pub(super) fn measured(values: &[f64]) -> Fitness {
    let behaviours = vec![Statistics::default(); values.len()];
    Fitness { behaviours, ..Fitness::new(values) }
}

pub(super) fn tell(
    optimizer: &mut dyn Evolver,
    members: &[Vec<f32>],
    fitness: &[f64],
) -> Result<Progress> {
    optimizer.tell(&Generation::new(members.into()), &measured(fitness))
}

/// Runs one generation and returns its members.
pub(super) fn step(
    optimizer: &mut dyn Evolver,
    seed: u64,
    mut fitness: impl FnMut(&[f32]) -> f64,
) -> Vec<Vec<f32>> {
    let members = optimizer.ask(seed);
    let values: Vec<f64> = members.weights.iter().map(|member| fitness(member)).collect();
    optimizer.tell(&members, &measured(&values)).unwrap();
    members.weights
}

/// Peaks at zero, where every weight is a half.
pub(super) fn hill(member: &[f32]) -> f64 {
    -member.iter().map(|&weight| f64::from((weight - 0.5) * (weight - 0.5))).sum::<f64>()
}

/// Each built-in optimizer, with its default settings.
fn every_optimizer() -> Vec<Box<dyn EvolverSettings>> {
    macro_rules! defaults {
        ($($kind:ident: $table:ident::$settings:ident,)+) => {
            vec![$(Box::new($table::$settings::default()),)+]
        };
    }
    with_optimizers!(defaults)
}

/// Those that breed or draw plain weights, with settings that suit [`hill`].
fn hill_climbers(population: usize, genome: &Genome) -> [Box<dyn Evolver>; 5] {
    let diagonal = CmaEsSettings { covariance: Covariance::Diagonal, ..Default::default() };
    let cross_entropy = CrossEntropySettings { variance: 1.0, noise: 0.001, ..Default::default() };
    [
        GaSettings::default().build(population, genome),
        cross_entropy.build(population, genome),
        CmaEsSettings::default().build(population, genome),
        diagonal.build(population, genome),
        CrFmNesSettings { sigma: 1.0 }.build(population, genome),
    ]
}

#[test]
fn each_climbs_a_noisy_hill() {
    for (which, mut optimizer) in hill_climbers(100, &genome(&[9])).into_iter().enumerate() {
        let mut noise = random::stream(1);
        let mut average = |seed| {
            let members = step(&mut *optimizer, seed, |m| hill(m) + 0.1 * normal(&mut noise));
            members.iter().map(|member| hill(member)).sum::<f64>() / 100.0
        };
        let averages: Vec<f64> = (0..60).map(&mut average).collect();
        assert!(averages[0] < -4.0 && averages[59] > -0.4, "{which}: {averages:?}");
    }
}

#[test]
fn a_restored_optimizer_continues_bit_for_bit() {
    let genome = Genome { centre: vec![0.25; 7], has_start: true, ..genome(&[7]) };
    let mut methods = every_optimizer();
    methods
        .push(Box::new(CmaEsSettings { covariance: Covariance::Diagonal, ..Default::default() }));
    for method in methods {
        let mut original = method.build(12, &genome);
        for seed in 0..6 {
            let mut restored = method.build(12, &genome);
            restored.restore(&original.save().unwrap()).unwrap();
            assert_eq!(step(&mut *restored, seed, hill), step(&mut *original, seed, hill));
            assert_eq!(restored.save().unwrap(), original.save().unwrap());
        }
    }
}

#[test]
fn a_state_of_another_size_is_refused() {
    for method in every_optimizer() {
        let [mut saved, mut other] = [5, 4].map(|weights| method.build(8, &genome(&[weights])));
        step(&mut *saved, 0, hill);
        let state = saved.save().unwrap();
        assert!(other.restore(&state).is_err());
        assert!(saved.restore(&state[..state.len() / 2]).is_err());
    }
}

#[test]
fn the_start_is_the_first_member_and_the_rest_lie_around_it() {
    let start = vec![30.0, -40.0, 0.0];
    let genome = Genome { centre: start.clone(), has_start: true, ..genome(&[3]) };
    for mut optimizer in hill_climbers(20, &genome) {
        let members = step(&mut *optimizer, 0, hill);
        assert_eq!(members[0], start);
        assert!(members[1..].iter().all(|m| *m != start && m[0] > 15.0 && m[1] < -25.0));
    }
}

#[test]
fn weights_stay_in_range_whatever_the_fitness() {
    let fitnesses: [fn(&[f32]) -> f64; 4] =
        [|_| 0.0, |m| f64::from(m[0]), |m| f64::from(m[0].to_bits() % 3), hill];
    for (population, weights) in [(2, 1), (3, 4), (20, 9), (60, 2)] {
        for fitness in fitnesses {
            for mut optimizer in hill_climbers(population, &genome(&[weights])) {
                for seed in 0..600 {
                    let members = step(&mut *optimizer, seed, fitness);
                    assert_eq!(members.len(), population);
                    assert!(members.iter().flatten().all(|w| f64::from(w.abs()) <= MAX_WEIGHT));
                }
            }
        }
    }
}

#[test]
fn a_malformed_generation_is_an_error() {
    for mut optimizer in hill_climbers(3, &genome(&[2])) {
        let members = optimizer.ask(0).weights;
        assert!(tell(optimizer.as_mut(), &members, &[1.0, f64::NAN, 2.0]).is_err());
        assert!(tell(optimizer.as_mut(), &members, &[1.0, 2.0]).is_err());
        assert!(tell(optimizer.as_mut(), &vec![vec![0.0]; 3], &[1.0, 2.0, 3.0]).is_err());
    }
}

#[test]
fn a_covariance_that_would_exhaust_memory_is_refused() {
    let refusal = CmaEsSettings::default().check(10, &genome(&[10_000])).unwrap_err();
    assert_eq!(refusal.key, "covariance");
}

#[test]
fn each_has_a_mean_just_if_it_says_so() {
    for method in every_optimizer() {
        let (mut optimizer, traits) = (method.build(8, &genome(&[3])), method.traits());
        step(&mut *optimizer, 0, hill);
        assert_eq!(optimizer.mean().is_some(), traits.has_mean || traits.chooses_leader);
    }
}

#[test]
fn cross_entropy_fits_the_elites_and_adds_fading_noise() {
    let settings =
        CrossEntropySettings { elite_share: 0.5, noise_decay: 3.0, ..Default::default() };
    let mut optimizer = settings.build(4000, &genome(&[1]));
    let members: Vec<_> =
        [1.0, 3.0, 50.0, 70.0].repeat(1000).into_iter().map(|w| vec![w]).collect();
    let fitness: Vec<f64> = members.iter().map(|member| hill(member)).collect();
    // The elites have mean 2 and variance 1; the noise is 4, then 1, then none.
    for variance in [5.0, 2.0, 1.0] {
        tell(optimizer.as_mut(), &members, &fitness).unwrap();
        assert_eq!(optimizer.mean(), Some(vec![2.0]));
        assert!((diversity(&optimizer.ask(0).weights) / f64::sqrt(variance) - 1.0).abs() < 0.04);
    }
}

#[test]
fn tied_members_count_alike() {
    let members = [vec![0.0], vec![0.25], vec![0.5], vec![2.0]];
    for optimizer in &mut hill_climbers(4, &genome(&[1]))[1..4] {
        tell(optimizer.as_mut(), &members, &[5.0, 5.0, 5.0, 1.0]).unwrap();
        assert_eq!(optimizer.mean(), Some(vec![0.25]));
    }
}

#[test]
fn the_short_form_of_tell_gets_what_was_measured() {
    struct Listener(Vec<f64>);
    impl Optimizer for Listener {
        fn ask(&mut self, _: u64) -> Vec<Vec<f32>> {
            Vec::new()
        }
        fn tell(&mut self, _: &[Vec<f32>], fitness: &[f64]) -> Result<()> {
            self.0 = fitness.into();
            Ok(())
        }
        fn save(&self) -> Result<Vec<u8>> {
            Ok(Vec::new())
        }
        fn restore(&mut self, _: &[u8]) -> Result<()> {
            Ok(())
        }
    }
    let fitness = Fitness { standing: vec![5.0, 4.0, 5.0], ..measured(&[5.0, 8.0, 5.0]) };
    let mut listener = Listener(Vec::new());
    listener.tell_generation(&Generation::default(), &fitness).unwrap();
    assert_eq!((listener.0, fitness.ranks()), (vec![5.0, 8.0, 5.0], vec![0, 2, 0]));
}

#[test]
fn diversity_is_the_typical_standard_deviation() {
    assert_eq!(diversity(&[vec![1.0, -7.0], vec![3.0, 7.0]]), 5.0);
    assert_eq!(diversity(&[]), 0.0);
}
