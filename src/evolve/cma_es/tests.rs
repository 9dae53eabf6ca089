use super::*;
use crate::evolve::{
    diversity,
    problems::{Problem, ellipsoid, median_evaluations, rosenbrock, sphere},
    tests::{genome, hill, step},
};

#[test]
fn it_needs_about_as_many_evaluations_as_pycma() {
    use Covariance::{Diagonal, Full};
    // The last column is the median of pycma 4.6.0 (Hansen, Akimoto and Baudis) on the same task.
    let cases: [(Problem, _, _, _, usize); _] = [
        (sphere, Full, 10, 10, 1350),
        (ellipsoid, Full, 10, 10, 3840),
        (rosenbrock, Full, 10, 10, 5180),
        (sphere, Diagonal, 10, 10, 1120),
        (ellipsoid, Diagonal, 10, 10, 2160),
        (ellipsoid, Full, 10, 100, 12600),
        (rosenbrock, Full, 10, 100, 19200),
        (ellipsoid, Diagonal, 40, 20, 9700),
    ];
    let ratios = cases.map(|(problem, covariance, n, population, pycma)| {
        let settings = CmaEsSettings { covariance, sigma: 0.5, ..Default::default() };
        let ours = median_evaluations(problem, &settings, n, population);
        (ours, ours as f64 / pycma as f64)
    });
    assert!(ratios.iter().all(|&(_, ratio)| ratio <= 1.3), "{ratios:?}");
}

#[test]
fn it_climbs_at_the_extremes_of_size_with_coarse_noisy_fitness() {
    for covariance in [Covariance::Full, Covariance::Diagonal] {
        for (population, n, generations) in
            [(1000, 9, 15), (20, 9, 40), (20, 200, 100), (1000, 200, 20)]
        {
            let settings = CmaEsSettings { covariance, ..Default::default() };
            let mut optimizer = settings.build(population, &genome(&[n]));
            let mut noise = random::stream(0);
            for seed in 0..generations {
                step(&mut *optimizer, seed, |m| (hill(m) + 0.3 * normal(&mut noise)).round());
            }
            let left = hill(&optimizer.mean().unwrap()) / hill(&vec![0.0; n]);
            assert!(left < 0.5, "{covariance:?}, {population} x {n}: {left}");
        }
    }
}

#[test]
fn scales_and_the_floor_set_the_spread() {
    let spread = |members: &[Vec<f32>], i: usize| {
        diversity(&Vec::from_iter(members.iter().map(|member| vec![member[i]])))
    };
    for covariance in [Covariance::Full, Covariance::Diagonal] {
        let settings =
            CmaEsSettings { covariance, sigma: 2.0, scales: vec![1.0, 10.0], min_sigma: 0.1 };
        let mut optimizer = settings.build(500, &genome(&[2, 1]));
        let generations = Vec::from_iter((0..30).map(|seed| step(&mut *optimizer, seed, hill)));
        for (generation, i, expected) in [(0, 1, 2.0), (0, 2, 20.0), (29, 1, 0.1), (29, 2, 1.0)] {
            assert!((spread(&generations[generation], i) / expected - 1.0).abs() < 0.1);
        }
    }
}

#[test]
fn the_decomposition_recovers_the_covariance() {
    let mut stream = random::stream(0);
    for n in [1, 2, 3, 9, 40] {
        for keep in [1.0, 1e-6] {
            let step = Array1::from_shape_simple_fn(n, || normal(&mut stream));
            let sphere = Shape::sphere(n, Covariance::Full);
            let shape = sphere.updated(keep, iter::once((1.0, step.view()))).unwrap();
            let probe = Array1::from_shape_simple_fn(n, || normal(&mut stream));
            let expected = &probe * keep + &step * inner(step.view(), probe.view());
            let error = shape.colour(shape.colour(probe.view()).view()) - expected;
            assert!(error.iter().all(|error| error.abs() < 1e-9), "{n}: {error}");
        }
    }
}

#[test]
fn the_scale_is_held_and_the_direction_is_found_as_well() {
    let length = |member: &[f32]| f64::from(member.iter().map(|it| it * it).sum::<f32>().sqrt());
    // Only the direction counts, as for a linear player, and it is measured with noise.
    let cosine = |member: &[f32]| f64::from(member[0]) / length(member);
    let [free, held] = [Vec::new(), genome(&[9]).layers].map(|scalable| {
        let genome = Genome { scalable, ..genome(&[9]) };
        let mut optimizer = CmaEsSettings::default().build(100, &genome);
        let mut noise = random::stream(0);
        for seed in 0..150 {
            step(&mut *optimizer, seed, |member| cosine(member) + 0.05 * normal(&mut noise));
        }
        let mean = optimizer.mean().unwrap();
        // Nine weights that are drawn with a deviation of 1 have a length of about 3.
        (length(&mean) / 3.0, 1.0 - cosine(&mean))
    });
    assert!(free.0 > 100.0 && (held.0 - 1.0).abs() < 1e-6, "{free:?} {held:?}");
    assert!(held.1 < 0.005 && held.1 < 2.0 * free.1, "{free:?} {held:?}");
}

#[test]
fn a_reward_for_the_size_of_units_does_not_stretch_the_search() {
    let genome = Genome { scalable: genome(&[5; 4]).layers, ..genome(&[5; 4]) };
    let mut optimizer = CmaEsSettings { sigma: 0.2, ..Default::default() }.build(40, &genome);
    // Only the direction of each part counts, so longer weights feel the same steps less.
    let aim = |part: &[f32]| part[0] / part.iter().map(|it| it * it).sum::<f32>().sqrt();
    for seed in 0..100 {
        step(&mut *optimizer, seed, |it| it.chunks(5).map(aim).sum::<f32>().into());
    }
    assert!(optimizer.mean().unwrap().chunks(5).all(|part| aim(part) > 0.99));
    assert!(diversity(&optimizer.ask(100).weights) < 0.1);
}
