//! Holds MAP-Elites to pyribs, and to its promise under noise.

use super::*;
use crate::{
    evolve::tests::{genome, measured},
    measure::Statistics,
};

/// Runs a search, in which `measure` gives a member's fitness and behaviours.
fn search(
    settings: &MapElitesSettings,
    (population, weights): (usize, usize),
    generations: u64,
    mut measure: impl FnMut(&[f32]) -> (f64, [f64; 2]),
) -> (Vec<Elite>, Progress) {
    let mut optimizer = settings.build(population, &genome(&[weights]));
    let mut progress = Progress::default();
    // The default axes stand for the problem's two behaviours.
    let along_axes = |[stack_height, tetris_share]: [Option<f64>; 2]| Statistics {
        stack_height,
        tetris_share,
        ..Statistics::default()
    };
    for seed in 0..generations {
        let members = optimizer.ask(seed);
        let results = members.weights.iter().map(|it| measure(it));
        let (values, behaviours): (Vec<_>, _) =
            results.map(|(value, point)| (value, along_axes(point.map(Some)))).unzip();
        let fitness = Fitness { behaviours, ..measured(&values) };
        progress = optimizer.tell(&members, &fitness).unwrap();
    }
    (optimizer.archive(), progress)
}

/// The QD score on the sphere benchmark of Fontaine et al. (2020), with pyribs' settings.
#[allow(clippy::print_stdout)]
fn sphere(generations: u64) -> f64 {
    let settings = MapElitesSettings {
        ranges: vec![vec![-256.0, 256.0]; 2],
        cells: vec![100; 2],
        init_scale: 0.5,
        sigma: 0.5,
        line_sigma: 0.0,
        retest_share: 0.0,
        ..Default::default()
    };
    let measure = |member: &[f32]| {
        let squares: f64 = member.iter().map(|&it| f64::from(it) - 2.048).map(|it| it * it).sum();
        let folded = |&it: &f32| f64::from(if it.abs() > 5.12 { 5.12 / it } else { it });
        let halves = [&member[..50], &member[50..]].map(|half| half.iter().map(folded).sum());
        (100.0 - squares / (7.168 * 7.168), halves)
    };
    let Progress { qd_score, coverage, .. } = search(&settings, (540, 100), generations, measure).1;
    println!("Sphere, {generations} generations: QD score {qd_score:?}, coverage {coverage:?}");
    qd_score.unwrap()
}

/// The mean of three runs of pyribs 0.12.2.
#[test]
fn a_short_search_of_the_sphere_is_within_a_twentieth_of_pyribs() {
    assert!((sphere(300) / 207_504.0 - 1.0).abs() < 0.05);
}

/// pyribs' published figure.
#[test]
#[ignore = "takes half a minute"]
fn the_whole_search_of_the_sphere_is_within_a_twentieth_of_pyribs() {
    assert!((sphere(10_000) / 416_112.0 - 1.0).abs() < 0.05);
}

#[test]
fn a_lucky_elite_does_not_hold_its_cell() {
    // The third weight alone counts, and the noise is as large as its whole range.
    let truth = |weights: &[f32]| -f64::from(weights[2] - 1.0).abs().min(1.0);
    let [plain, retesting] = [0.0, 0.5].map(|retest_share| {
        let (ranges, cells) = (vec![vec![-1.0, 1.0]; 2], vec![4; 2]);
        let settings = MapElitesSettings { ranges, cells, retest_share, ..Default::default() };
        let mut noise = random::stream(1);
        let measure = |it: &[f32]| (truth(it) + normal(&mut noise), [it[0].into(), it[1].into()]);
        let elites = search(&settings, (40, 3), 400, measure).0;
        assert_eq!(elites.len(), 16);
        let mean = |of: &dyn Fn(&Elite) -> f64| elites.iter().map(of).sum::<f64>() / 16.0;
        (mean(&|it| truth(&it.weights)), mean(&|it| it.fitness - truth(&it.weights)))
    });
    let ((plain, plain_luck), (retested, luck)) = (plain, retesting);
    assert!(plain_luck > 2.0 && luck < 0.5, "{plain_luck} {luck}");
    assert!(retested > plain / 2.0, "{plain} {retested}");
}
