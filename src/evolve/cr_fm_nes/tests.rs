use super::*;
use crate::evolve::{
    problems::{Problem, ellipsoid, median_evaluations, rosenbrock, sphere},
    tests::{genome, step},
};

#[test]
fn it_needs_about_as_many_evaluations_as_its_authors_package() {
    // The medians of crfmnes 1.0.0 (Nomura), with 20 weights and 20 members.
    let cases: [(Problem, f64); _] = [(sphere, 2020.0), (ellipsoid, 4440.0), (rosenbrock, 12680.0)];
    let settings = CrFmNesSettings { sigma: 0.5 };
    let ratios = cases
        .map(|(problem, theirs)| median_evaluations(problem, &settings, 20, 20) as f64 / theirs);
    assert!(ratios.iter().all(|&ratio| ratio <= 1.2), "{ratios:?}");
}

#[test]
fn it_finds_a_direction_without_growing() {
    let genome = Genome { scalable: genome(&[9]).layers, ..genome(&[9]) };
    let mut optimizer = CrFmNesSettings::default().build(40, &genome);
    let length = |weights: &[f32]| weights.iter().map(|it| it * it).sum::<f32>().sqrt();
    let mut noise = random::stream(1);
    for seed in 0..200 {
        step(&mut *optimizer, seed, |it| f64::from(it[0] / length(it)) + 0.1 * normal(&mut noise));
    }
    let mean = optimizer.mean().unwrap();
    assert!((length(&mean) - 0.6).abs() < 1e-3 && mean[0] > 0.57, "{mean:?}");
    assert!(optimizer.step_size() < Some(0.2));
}

#[test]
fn a_reward_for_size_alone_does_not_stretch_the_search() {
    let genome = Genome { scalable: genome(&[10; 6]).layers, ..genome(&[10; 6]) };
    let mut optimizer = CrFmNesSettings::default().build(60, &genome);
    // Only the direction of each part counts, so longer weights feel the same steps less.
    let aim = |part: &[f32]| part[0] / part.iter().map(|it| it * it).sum::<f32>().sqrt();
    for seed in 0..300 {
        step(&mut *optimizer, seed, |it| it.chunks(10).map(aim).sum::<f32>().into());
    }
    assert!(optimizer.mean().unwrap().chunks(10).all(|part| aim(part) > 0.99));
    assert!(optimizer.step_size() < Some(0.2), "{:?}", optimizer.step_size());
}

#[test]
fn a_long_noisy_search_keeps_the_direction_that_it_found() {
    let genome = Genome { scalable: genome(&[5]).layers, ..genome(&[5]) };
    let aim =
        |it: &[f32]| it.iter().sum::<f32>() / it.iter().map(|it| 5.0 * it * it).sum::<f32>().sqrt();
    for run in 0..10 {
        let (mut optimizer, mut noise) =
            (CrFmNesSettings::default().build(64, &genome), random::stream(run));
        for seed in 0..1000 {
            step(&mut *optimizer, 1000 * run + seed, |it| {
                f64::from(aim(it)) + 0.1 * normal(&mut noise)
            });
            assert!(
                seed < 30 || aim(&optimizer.mean().unwrap()) > 0.95,
                "run {run}, generation {seed}"
            );
        }
    }
}
