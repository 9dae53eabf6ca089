//! Holds gradients to finite differences, and backups to their definitions.

use super::{
    game::{Rival, Sample, Target},
    gradient::{Pass, Update},
    plan::{Aim, LearningPlan},
    settings::Reward,
    start::{FIRST_SQUARE, recycle_dead_units},
    value::Valuation,
};
use crate::{
    features::Feature,
    game::{Board, Piece, Position, Rules},
    player::{AVOIDED, Inputs, Model, Player, PlayerSettings, Request},
    random,
    scorer::ROW_UNITS,
    scorer::{Activation, Transposed},
};

#[test]
fn gradients_match_finite_differences_for_any_shape() {
    use Feature::*;
    let (rules, mut stream) =
        (Rules { width: 5, height: 6, ..Rules::default() }, random::stream(1));
    let board = Board::parse("#....\n#.##.\n##.##", &rules).unwrap();
    let position = Position::new(&rules.parts(), board, Piece::T);
    for case in 0..24 {
        let player = PlayerSettings {
            features: vec![HolePatterns, LandingHeight, Cells, StepCounts, Holes],
            hidden: [&[][..], &[3], &[18, 5], &[4, 17, 2]][case % 4].to_vec(),
            activation: [Activation::Relu, Activation::Tanh, Activation::Sigmoid][case % 3],
            skip: case >= 12,
            column_units: case as u16 % 5,
            row_units: case as u16 / 3 % 3,
            inputs: if case % 7 < 3 { Inputs::Centred } else { Inputs::Raw },
            ..PlayerSettings::default()
        };
        let flat =
            (0..player.weight_count(&rules)).map(|_| random::unit(&mut stream) as f32 - 0.45);
        let model = Model::new(rules, player.clone(), flat.collect()).unwrap();
        let weights = &model.transposed();
        let mut scorer = Player::new(&model).scorer;
        scorer.choices(&[Request::of(&position)]);
        let values = scorer.chosen(0, &position, &[2]).remove(0).inputs;

        let mut pass = Pass::default();
        let score = pass.forward(weights, &model.strategy.feed(&rules), &values);
        let played = model.explain(&board, Piece::T, None).unwrap().placements.swap_remove(2);
        assert!((score - played.score).abs() < 1e-4, "{score} against {}", played.score);
        pass.backward(weights);
        let gradient = flat_gradient(&pass, weights);
        assert!(gradient.iter().filter(|&&slope| slope != 0.0).count() > 10);

        let score_with = |index: usize, change: f32| {
            let mut weights = model.weights().to_vec();
            weights[index] += change;
            let scorer =
                crate::scorer::Scorer::new(model.strategy.architecture(&rules), weights).unwrap();
            scorer.activations(&played.inputs).pop().unwrap()[0]
        };
        // Every weight with a slope, and a sample of those without.
        let checked =
            gradient.iter().enumerate().filter(|&(index, &slope)| slope != 0.0 || index % 37 == 0);
        for (index, &slope) in checked {
            let difference = (score_with(index, 1e-3) - score_with(index, -1e-3)) / 2e-3;
            let tolerance = 0.003 + 0.01 * slope.abs();
            assert!(
                (difference - slope).abs() < tolerance,
                "{index} of {player:?}: {slope} against {difference}"
            );
        }
    }
}

fn flat_gradient(pass: &Pass, weights: &Transposed) -> Vec<f32> {
    let mut gradient = weights.filled_with(0.0);
    for ((layer, inputs), slopes) in gradient.layers.iter_mut().zip(&pass.inputs).zip(&pass.slopes)
    {
        for (unit, &(place, value)) in
            (0..layer.units).flat_map(|unit| inputs.iter().map(move |it| (unit, it)))
        {
            *layer.weight_mut(place, unit) += value * slopes[unit / ROW_UNITS].0[unit % ROW_UNITS];
        }
    }
    pass.on_linear_path(weights).iter().for_each(|&(place, value)| gradient.linear[place] += value);
    gradient.shared.1.clone_from(&pass.shared);
    gradient.to_flat()
}

#[test]
fn a_backup_follows_its_definition() {
    let value = |aim| {
        let settings =
            LearningPlan { aim, discount: 0.9, ..LearningPlan::usual(&Rules::default()) };
        let pieces = [(0.5, 2.0), (0.25, AVOIDED), (0.25, 9.0)];
        Valuation::new(&settings, 1.0).back_up(pieces.into_iter()).value
    };
    let risk = 0.9 * (0.5 * libm::exp(-2.0) + 0.25 + 0.25 * libm::exp(-5.0));
    assert!((value(Aim::Survival { max_value: 5.0 }) + libm::log(risk)).abs() < 1e-12);
    assert!((value(Aim::Reward(Reward::Pieces)) - 0.9 * (1.0 + 2.25)).abs() < 1e-12);
}

#[test]
fn a_dead_unit_starts_again_without_changing_a_score() {
    let player = PlayerSettings {
        features: vec![Feature::Holes, Feature::MaxHeight],
        hidden: vec![2],
        ..PlayerSettings::default()
    };
    // No board turns the second unit on.
    let flat = vec![0.5, 0.25, 1.0, -1.0, -1.0, -1.0, -2.0, 3.0, 4.0];
    let model = Model::new(Rules::default(), player, flat.clone()).unwrap();
    let mut weights = Transposed::of(&model.scorer);
    let (mut squares, feed) =
        (weights.filled_with(FIRST_SQUARE), &model.strategy.feed(&model.game));
    let sample = |index: i16| Sample {
        inputs: vec![index % 5, index % 7],
        target: Target::One { value: 9.0, rival: None },
    };
    let samples = &(0..10_000).map(sample).collect::<Vec<_>>();
    Update {
        weights: &mut weights,
        squares: &mut squares,
        feed,
        samples,
        rate: 0.0,
        contrast: 0.0,
        huber: 1.0,
    }
    .apply();
    recycle_dead_units(&model, &mut weights, &mut squares, &mut random::stream(0));

    let after = weights.to_flat();
    assert_eq!([&after[..3], &after[6..]], [&flat[..3], &[-2.0, 0.0, 4.0]]);
    assert!(after[3] != flat[3] && after[5] > 0.0, "{after:?}");
}

#[test]
fn contrast_mends_the_difference_of_two_rivals_and_leaves_their_mean() {
    let player =
        PlayerSettings { features: vec![Feature::Holes], hidden: vec![], ..Default::default() };
    let model = Model::new(Rules::default(), player, vec![0.0]).unwrap();
    let feed = &model.strategy.feed(&model.game);
    // Alone, the targets 1 and 3 of two samples say that a hole is worth -2. Their rivals say +1.
    let sample = |index: usize| {
        let (holes, target) = [(0, 3.0), (1, 1.0)][index % 2];
        let rival = Some(Rival { inputs: vec![holes + 1], lead: 1.0 });
        Sample { inputs: vec![holes], target: Target::One { value: target, rival } }
    };
    let samples = &(0..20_000).map(sample).collect::<Vec<_>>();
    let worth = |contrast| {
        let mut weights = Transposed::of(&model.scorer);
        let squares = &mut weights.filled_with(FIRST_SQUARE);
        Update { weights: &mut weights, squares, feed, samples, rate: 0.002, contrast, huber: 1.0 }
            .apply();
        weights.to_flat()[0]
    };
    // The best fit weighs the two by `contrast` to 1.
    assert!((worth(1.0) + 0.5).abs() < 0.1 && (worth(29.0) - 0.9).abs() < 0.1, "{}", worth(1.0));
}
