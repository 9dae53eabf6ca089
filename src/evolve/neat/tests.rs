//! Holds NEAT to the paper's XOR figures.

use super::*;
use crate::{
    evolve::tests::{genome, measured},
    scorer::check_topology,
};

const XOR: [([f32; 2], f32); 4] =
    [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];
/// The mean of Stanley and Miikkulainen's 100 runs.
const PAPER_EVALUATIONS: f64 = 4755.0;

/// The error in each case, with the paper's steep sigmoid in every unit.
fn errors(topology: &[Vec<usize>], weights: &[f32]) -> [f32; 4] {
    XOR.map(|(inputs, wanted)| {
        let (mut values, mut weights) = (inputs.to_vec(), weights.iter());
        for sources in topology {
            let inputs = sources.iter().map(|&source| values[source]).chain([1.0]);
            let sum: f32 = inputs.map(|input| input * weights.next().unwrap()).sum();
            values.push(1.0 / (1.0 + libm::expf(-4.9 * sum)));
        }
        (values[values.len() - 1] - wanted).abs()
    })
}

/// The evaluations up to the first member that gets all four cases right, and its hidden units.
fn solve_xor(seed: u64) -> Option<(usize, usize)> {
    let mut neat = NeatSettings::default().build(150, &genome(&[2]));
    for generation in 0..1000 {
        let members = neat.ask(seed << 32 | generation as u64);
        let graphs = members.topologies.iter().zip(&members.weights);
        let errors: Vec<_> = graphs.map(|(topology, weights)| errors(topology, weights)).collect();
        if let Some(index) = errors.iter().position(|it| it.iter().all(|&error| error < 0.5)) {
            return Some((150 * generation + index + 1, members.topologies[index].len() - 1));
        }
        let rest = errors.iter().map(|it| 4.0 - f64::from(it.iter().sum::<f32>()));
        let fitness = &rest.map(|rest| rest * rest).collect::<Vec<_>>();
        neat.tell(&members, &measured(fitness)).unwrap();
    }
    None
}

#[test]
#[allow(clippy::print_stdout)]
fn xor_is_solved_every_time_within_twice_the_papers_evaluations() {
    let solved: Vec<_> = (0..100).map(|seed| solve_xor(seed).unwrap()).collect();
    let evaluations = solved.iter().map(|it| it.0 as f64).sum::<f64>() / 100.0;
    let units = solved.iter().map(|it| it.1 as f64).sum::<f64>() / 100.0;
    let most = solved.iter().max().unwrap().0;
    println!("XOR: {evaluations} evaluations on average, {most} at most, and {units} hidden units");
    assert!(evaluations < 2.0 * PAPER_EVALUATIONS && units >= 1.0);
}

#[test]
fn fast_growth_keeps_graphs_sound_and_a_restored_search_continues_bit_for_bit() {
    let settings = NeatSettings { add_unit: 0.4, add_link: 0.9, species: 4, ..Default::default() };
    let fitnesses: [fn(&Vec<f32>) -> f64; 3] =
        [|_| 0.0, |it| it.len() as f64, |it| -f64::from(it[0].abs())];
    for fitness in fitnesses {
        let mut neat = settings.build(30, &genome(&[3]));
        for seed in 0..40 {
            let mut restored = settings.build(30, &genome(&[3]));
            restored.restore(&neat.save().unwrap()).unwrap();
            let members = neat.ask(seed);
            assert_eq!(
                (members.weights.len(), &members.weights),
                (30, &restored.ask(seed).weights)
            );
            for (topology, weights) in members.topologies.iter().zip(&members.weights) {
                assert_eq!(check_topology(topology, 3), Ok(()));
                assert_eq!(topology.iter().map(|it| it.len() + 1).sum::<usize>(), weights.len());
            }
            let fitness = &members.weights.iter().map(fitness).collect::<Vec<_>>();
            neat.tell(&members, &measured(fitness)).unwrap();
        }
        assert!(settings.build(30, &genome(&[4])).restore(&neat.save().unwrap()).is_err());
    }
}
