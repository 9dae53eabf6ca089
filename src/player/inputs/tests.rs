//! Holds centred inputs, formulas and shared units in the lanes to their plain statements.

use crate::{
    features::{Feature, SITES, reference::Grid},
    game::{Game, Piece, Position, Rules},
    lanes::Level,
    measure::stats,
    player::{
        Inputs, Model, Player, PlayerSettings,
        tests::{pick, random_board, random_rules},
    },
    random::{self, Stream, below},
    scorer::Activation,
};

fn random_network(stream: &mut Stream, rules: Rules) -> Model {
    use Feature::*;
    let features = [Holes, Formula("third"), HeightPatterns, RowTransitions, StepCounts];
    let player = PlayerSettings {
        features: features[..1 + below(stream, 5)].into(),
        formulas: [("third".into(), "sum_columns(height) / 30".into())].into(),
        inputs: pick(stream, &[Inputs::Scaled, Inputs::Centred]),
        hidden: pick(stream, &[&[][..], &[], &[3], &[5, 2]]).into(),
        skip: pick(stream, &[false, true]),
        column_units: pick(stream, &[0, 1, 6]),
        row_units: pick(stream, &[0, 4, 5]),
        activation: pick(stream, &[Activation::Relu, Activation::Sigmoid, Activation::Identity]),
        ..Default::default()
    };
    let weights = (0..player.weight_count(&rules)).map(|_| random::unit(stream) as f32 - 0.5);
    Model::new(rules, player, weights.collect()).unwrap()
}

fn is_close(a: f32, b: f32) -> bool {
    (a - b).abs() < 1e-3 * a.abs().max(1.0)
}

#[test]
fn a_column_network_sees_and_scores_as_stated_at_every_level() {
    let mut stream = random::stream(1);
    for _ in 0..300 {
        let rules = random_rules(&mut stream);
        let (model, board) =
            (random_network(&mut stream, rules), random_board(&mut stream, &rules));
        let [piece, next] = [(); 2].map(|()| pick(&mut stream, &Piece::ALL));
        let position =
            Position::new(&rules.parts(), board, piece).with_next(&rules.parts(), Some(next));
        let explain = |level| {
            let mut player = Player::at_level(&model, level);
            let explanation = player.explain_position(&position);
            assert_eq!(
                player.choose_in(&position),
                explanation.placements[explanation.chosen].made
            );
            explanation.placements
        };
        let found: Vec<_> = Level::available().into_iter().map(explain).collect();
        let bits =
            |level: usize| found[level].iter().map(|it| [it.score, it.value].map(f32::to_bits));
        assert!((1..found.len()).all(|level| bits(level).eq(bits(0))));

        let shape = model.scorer.architecture();
        for (placement, step) in found[0].iter().zip(Grid::of(&board).drops(piece, rules.top_out)) {
            let plain = model.scores(&placement.inputs).unwrap()[0];
            assert!(is_close(plain, placement.score), "{plain} {placement:?} {:?}", model.player);
            let (sites, mut expected) = (step.after_clear.sites(), Vec::new());
            let (columns, rows) = sites.split_at(9 * usize::from(rules.width));
            for ((values, (_, inputs)), kind) in
                [columns, rows].iter().zip(SITES).zip(shape.shared.0)
            {
                for site in values.chunks(inputs.len() + 1).take(kind.sites) {
                    let centred =
                        inputs.iter().zip(site).map(|(it, &n)| (n as f32 - it.centre) / it.size);
                    expected.extend(centred.chain([site[inputs.len()] as f32]));
                }
            }
            assert_eq!(placement.inputs[shape.inputs..], expected, "{rules}\n{board}");
        }
    }
}

#[test]
fn a_start_keeps_its_scores_under_other_inputs_and_more_units() {
    let mut stream = random::stream(2);
    for _ in 0..100 {
        let rules = random_rules(&mut stream);
        let (model, board) =
            (random_network(&mut stream, rules), random_board(&mut stream, &rules));
        let mut wider = model.player().clone();
        wider.inputs = pick(&mut stream, &[Inputs::Raw, Inputs::Centred]);
        wider.features.insert(0, Feature::MaxHeight);
        wider.column_units += 2;
        let weights = model.weights_for(&rules, &wider).unwrap();
        let [before, after] = [model, Model::new(rules, wider, weights).unwrap()].map(|model| {
            let moves = Player::new(&model).explain_position(&Position::new(
                &rules.parts(),
                board,
                Piece::T,
            ));
            moves
                .placements
                .iter()
                .map(|it| it.score - moves.placements[0].score)
                .collect::<Vec<_>>()
        });
        assert!(before.iter().zip(&after).all(|(&a, &b)| is_close(a, b)), "{before:?} {after:?}");
    }
}

#[test]
fn centred_inputs_are_about_zero_and_of_a_like_size_in_play() {
    let mut faults = Vec::new();
    for height in [8, 20] {
        let guide = Model::builtin("dt-10").unwrap();
        let guide = guide.with_rules(Rules { height, ..guide.game }).unwrap();
        let is_single = |feature: &&Feature| feature.list_length(&guide.game).is_none();
        let features = Feature::ALL.iter().filter(is_single).copied().collect();
        let settings = PlayerSettings { features, inputs: Inputs::Centred, ..Default::default() };
        let weights = vec![0.0; settings.weight_count(&guide.game)];
        let probe = Model::new(guide.game, settings, weights).unwrap();
        let (mut player, mut rows) = (Player::new(&guide), Vec::new());
        for seed in 0..10 {
            let mut game = Game::start(&guide.game, seed);
            while !game.is_over() && game.pieces() < 200 {
                let moves = probe.explain(game.board(), game.piece(), None).unwrap().placements;
                rows.extend(moves.into_iter().filter(|it| !it.fatal).map(|it| it.inputs));
                game.play_unchecked(player.choose_unchecked(&game));
            }
        }
        for (input, name) in probe.input_names().into_iter().enumerate() {
            let values: Vec<f64> = rows.iter().map(|row| row[input].into()).collect();
            let (mean, deviation) = (stats::mean(&values), stats::standard_deviation(&values));
            if mean.abs() > 0.75 || deviation > 2.0 {
                faults.push(format!("{name} on {height} rows: {mean:.2} ± {deviation:.2}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
