use super::*;
use crate::{
    game::{Board, Game},
    player::Setback,
    random,
    settings::Document,
};

fn builtin(name: &str, overrides: &[&str]) -> Model {
    let mut document = Document::of(&Model::builtin(name).unwrap(), name).unwrap();
    overrides.iter().for_each(|assignment| document.set(assignment).unwrap());
    Model::from_document(&document).unwrap()
}

/// The reasons for the best, the runners-up and the worst of each move in a game with many blunders,
/// with and without the preview.
fn reasons_in_a_game(model: &Model) -> Vec<Reasons> {
    let (mut player, mut reasoner) = (Player::new(model), Reasoner::new(model));
    let (mut game, mut stream) = (Game::new(model.rules(), 3).unwrap(), random::stream(1));
    let mut found = Vec::new();
    while !game.is_over() && game.pieces() < 40 {
        let queue =
            game.position().queue.truncated(if game.pieces() % 5 == 4 { 0 } else { u8::MAX });
        let explanation = player.explain_position(&Position { queue, ..*game.position() });
        let ranked = explanation.ranked();
        let moves: Vec<_> = ranked.iter().take(3).chain(ranked.last()).copied().collect();
        found.push(reasoner.compare(&explanation, &moves));
        let blunder = random::below(&mut stream, 2) * random::below(&mut stream, ranked.len());
        game.play(ranked[blunder].made).unwrap();
    }
    found
}

/// The number in a cell's brackets.
fn bracket(cell: &str) -> f64 {
    cell.split_once('(').map_or(0.0, |(_, rest)| rest.trim_end_matches(')').parse().unwrap())
}

#[test]
fn the_reasons_of_every_kind_of_player_add_up_to_the_gap() {
    let variants: [(&str, &[&str]); 10] = [
        ("dt-10", &["game.hold=true", "game.previews=3", "player.lookahead=1"]),
        (
            "dt-10",
            &["game.placements=srs", "game.hold=true", "game.previews=4", "player.lookahead=3"],
        ),
        ("lee", &["game.height=6"]),
        ("neuro", &["game.height=6", "player.search=1"]),
        ("neuro", &["game.height=6", "player.avoid_fatal=false"]),
        ("dt-10", &["game.height=6", "player.search=1"]),
        ("dt-10", &["player.lookahead=1", "player.shortlist=4"]),
        ("neural-8", &["player.lookahead=1"]),
        ("neural-nes", &["player.search=0"]),
        ("nes", &["game.reaction_frames=20"]),
    ];
    let plain = Model::builtin_names().map(|name| (name, &[][..]));
    let mut setbacks = Vec::new();
    for (name, overrides) in plain.chain(variants) {
        for reasons in reasons_in_a_game(&builtin(name, overrides)) {
            let scale = reasons.rivals.iter().fold(1.0, |most, rival| rival.value.abs().max(most));
            for (column, rival) in reasons.rivals.iter().enumerate() {
                let total: f32 = reasons.rows.iter().map(|row| row.effects[column]).sum();
                let gap = rival.gap;
                assert!((total - gap).abs() < 1e-4 * scale, "{name} {overrides:?}: {total} {gap}");
                if rival.setback.is_none() {
                    assert_eq!(gap, rival.value - reasons.rivals[0].value);
                    assert!(gap <= 0.0);
                }
                setbacks.extend(rival.setback);
            }
            let gaps: Vec<f64> = reasons.rivals.iter().map(|rival| rival.gap.into()).collect();
            let table = reasons.merged_to(4).table();
            for (column, gap) in (1..).zip(gaps) {
                let printed = bracket(&table[0][column]);
                let parts: Vec<f64> = table[1..].iter().map(|row| bracket(&row[column])).collect();
                let size = parts.iter().fold(printed.abs(), |most, part| part.abs().max(most));
                assert!((parts.iter().sum::<f64>() - printed).abs() <= 1e-9 * size, "{table:?}");
                assert!((printed - gap).abs() <= 0.01 * size, "{gap}: {table:?}");
            }
        }
    }
    for setback in
        [Setback::Fatal, Setback::Excluded, Setback::NotSearched, Setback::Pruned, Setback::Risky]
    {
        assert!(setbacks.contains(&setback), "{setback:?}");
    }
}

#[test]
fn a_linear_effect_is_the_weight_times_the_change_on_the_board_that_is_scored() {
    let model = builtin("lee", &[]);
    let board = Board::parse("##.####...\n#########.", model.rules()).unwrap();
    let explanation = model.explain(&board, Piece::S, Some(Piece::I)).unwrap();
    let reasons = Reasoner::new(&model).compare(&explanation, &explanation.ranked());
    assert_eq!(reasons.rows.len(), model.weights().len());
    for (row, &weight) in reasons.rows.iter().zip(model.weights()) {
        assert!(row.effects.iter().any(|&effect| effect != 0.0));
        for (values, effect) in row.values.iter().zip(&row.effects) {
            assert!((effect - (values[0] - row.values[0][0]) as f32 * weight).abs() < 1e-4);
        }
    }
}

/// The row of lines and points takes whatever the features leave, so a sum cannot check them.
#[test]
fn between_moves_that_clear_nothing_the_features_of_a_player_for_points_explain_all() {
    let model = builtin("neural-nes", &["player.search=0"]);
    let board = Board::parse("##.####...", model.rules()).unwrap();
    for next in [None, Some(Piece::I), Some(Piece::S)] {
        let explanation = model.explain(&board, Piece::T, next).unwrap();
        let reasons = Reasoner::new(&model).compare(&explanation, &explanation.ranked());
        let points = reasons.rows.last().unwrap();
        assert_eq!(points.name, "lines and points");
        for (rival, effect) in reasons.rivals.iter().zip(&points.effects) {
            assert!(effect.abs() < 1e-4 * rival.value.abs(), "{effect} of {}", rival.gap);
        }
    }
}
