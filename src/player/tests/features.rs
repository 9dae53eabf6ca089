//! Holds the features that a kernel measures to recorded cases and to the reference.

use serde_json::Value;

use super::*;
use crate::game::{Chain, Levels, MoveKind, Streak};

/// A player of every feature that the reference has, whose weights do not matter.
fn observer(rules: Rules, measured: Measured) -> Model {
    let player = PlayerSettings {
        features: Feature::ALL.iter().copied().filter(|&it| it != Feature::QueuePatterns).collect(),
        hidden: vec![],
        measured,
        ..Default::default()
    };
    Model::new(rules, player.clone(), vec![0.0; player.weight_count(&rules)]).unwrap()
}

#[test]
fn features_match_the_recorded_cases() {
    let mut compared = 0;
    for line in include_str!("../../../tests/data/features.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let size = |key: &str| case[key].as_u64().unwrap() as u8;
        let rules = Rules { width: size("width"), height: size("height"), ..Rules::default() };
        let board = |key: &str| {
            let rows: Vec<String> = serde_json::from_value(case[key].clone()).unwrap();
            Board::parse(&rows.join("\n"), &rules).unwrap()
        };
        let piece: Piece = case["piece"].as_str().unwrap().parse().unwrap();
        let mut cells: [(u8, u8); 4] = serde_json::from_value(case["cells"].clone()).unwrap();
        cells.sort_unstable();

        let before = case.get("before_clear").unwrap_or(&case["after_clear"]);
        for (measured, recorded) in
            [(Measured::AfterClear, &case["after_clear"]), (Measured::BeforeClear, before)]
        {
            let explanation =
                observer(rules, measured).explain(&board("board"), piece, None).unwrap();
            let found = explanation.placements.iter().find(|found| found.cells == cells).unwrap();
            for (feature, values) in &found.features {
                let expected: Vec<_> = match &recorded[feature.name()] {
                    Value::Null => continue,
                    Value::Array(list) => list.iter().filter_map(Value::as_f64).collect(),
                    number => vec![number.as_f64().unwrap()],
                };
                assert_eq!(values, &expected, "{} of {line}", feature.name());
                compared += 1;
            }
            let mut after = board("board");
            after.lock(found.made.placement().unwrap(), rules.top_out);
            assert_eq!(after, board("board_after"));
        }
    }
    assert_eq!(compared, 200 * 2 * 24);
}

#[test]
fn features_match_the_reference_on_any_board_at_every_level() {
    let (mut stream, mut clears_seen) = (random::stream(1), [0; 5]);
    for case in 0..13 * 25 {
        let mut rules = random_rules(&mut stream);
        (rules.width, rules.height) = (4 + (case % 13) as u8, 4 + (case / 13) as u8);
        for rules in [rules, Rules { width: 10, ..rules }] {
            let (board, piece) =
                (random_board(&mut stream, &rules), pick(&mut stream, &Piece::ALL));
            let measured = pick(&mut stream, &[Measured::AfterClear, Measured::BeforeClear]);
            let model = observer(rules, measured);
            let explain = |level| {
                Player::at_level(&model, level).explain_position(&Position::new(
                    &rules.parts(),
                    board,
                    piece,
                ))
            };
            let explanations: Vec<_> = Level::available().into_iter().map(explain).collect();

            for (index, step) in Grid::of(&board).drops(piece, rules.top_out).iter().enumerate() {
                let mut after = board;
                after.lock(
                    explanations[0].placements[index].made.placement().unwrap(),
                    rules.top_out,
                );
                assert_eq!(Grid::of(&after), step.after_clear);
                clears_seen[step.full_rows.len()] += 1;
                for (place, &feature) in model.player.features.iter().enumerate() {
                    let expected = reference_values(step, feature, measured);
                    for found in
                        explanations.iter().map(|explanation| &explanation.placements[index])
                    {
                        assert_eq!((&found.cells, found.fatal), (&step.cells, step.fatal));
                        assert_eq!(
                            found.features[place].1, expected,
                            "{feature:?} {:?} on\n{board}",
                            step.cells
                        );
                    }
                }
            }
        }
    }
    assert!(clears_seen.iter().all(|&seen| seen > 0), "{clears_seen:?}");
}

#[test]
fn listed_moves_match_the_reference_in_any_state_of_a_battle() {
    let (mut stream, mut spins, mut skips, mut slots) = (random::stream(5), 0, 0, [0.0; 4]);
    let (rules, mut player) =
        (Rules::block_battle(), Player::new(&Model::builtin("block-battle").unwrap()));
    let mut game = Game::start(&rules, 0);
    while game.pieces() < 250 && !game.is_over() {
        let mut position = *game.position();
        position.streak.skips += below(&mut stream, 2) as u8;
        let made = player.choose_unchecked(&game);
        if matches!(made, game::Move::Spin(_)) || below(&mut stream, 12) == 0 {
            let measured = pick(&mut stream, &[Measured::AfterClear, Measured::BeforeClear]);
            let (model, level) =
                (observer(rules, measured), pick(&mut stream, &Level::available()));
            for found in Player::at_level(&model, level).explain_position(&position).placements {
                let kind = MoveKind::from(found.made);
                let step = Grid::of(&position.board).lock(found.cells.clone(), rules.top_out);
                let time = (rules, position.lines, position.pieces);
                let step = Move {
                    kind,
                    piece: found.made.placement().map(|at| at.piece()),
                    streak: position.streak,
                    time,
                    ..step
                };
                assert_eq!(found.fatal, step.fatal);
                for (feature, values) in &found.features {
                    let expected = reference_values(&step, *feature, measured);
                    assert_eq!(
                        values, &expected,
                        "{feature:?} {:?} on\n{}",
                        found.made, position.board
                    );
                    if *feature == Feature::TSlots {
                        slots.iter_mut().zip(values).for_each(|(seen, value)| *seen += value);
                    }
                }
                let points = { position }.play(&rules.parts(), found.made).points as f64;
                assert_eq!([points], reference_values(&step, Feature::BattlePoints, measured)[..]);
                (spins, skips) = (
                    spins + usize::from(kind == MoveKind::Spin),
                    skips + usize::from(found.cells.is_empty()),
                );
            }
        }
        game.play_unchecked(made);
    }
    assert!(spins > 0 && skips > 0 && !slots.contains(&0.0), "{spins} {skips} {slots:?}");
}

#[test]
fn the_context_matches_the_reference_at_any_point_of_an_nes_game() {
    let mut stream = random::stream(6);
    for level in [0, 18, 19, 29] {
        let rules = Rules { level, max_lines: Some(240), ..Rules::default().on_the_nes() };
        let mut player = Player::new(&observer(rules, Measured::AfterClear));
        let board = Board::parse(&"#########.\n".repeat(4), &rules).unwrap();
        for lines in (110..135).chain(180..240) {
            let start =
                Position::new(&rules.parts(), board, pick(&mut stream, &[Piece::I, Piece::J]));
            let position =
                Position { lines, level: Levels::of_the_nes(level).after(lines), ..start };
            for found in player.explain_position(&position).placements {
                let step = Grid::of(&board).lock(found.cells, rules.top_out);
                let step = Move { time: (rules, lines, 0), piece: Some(position.piece), ..step };
                for (feature, values) in found.features.iter().rev().take(4) {
                    assert_eq!(
                        values,
                        &step.values(*feature, &step.after_clear),
                        "{level} {lines}"
                    );
                }
            }
        }
    }
}

#[test]
fn moves_match_the_reference_in_any_state_of_a_modern_game() {
    let (mut stream, mut kinds_seen, mut locked_out) = (random::stream(7), [0.0; 8], 0);
    let (written, rules) = (Rules::modern(), Rules::modern().parts());
    let slots = [
        "##........\n#...######\n##.#######\n####.#####",
        "##........\n#.........\n#.########\n#..#######\n#.########",
        ".#########",
        "..######..\n...#######\n#.########\n#.#####.##",
        &"#########.\n".repeat(4),
        &"########..\n".repeat(3),
        &"###....###\n".repeat(20),
    ];
    for case in 0..120 {
        let tall = Rules { height: 23, ..written };
        let rows = slots
            .get(case % 12)
            .map_or_else(|| random_board(&mut stream, &tall).to_string(), |&rows| rows.into());
        let start = Position::new(&rules, Board::parse(&rows, &written).unwrap(), Piece::T);
        let chain =
            Chain { clears: below(&mut stream, 4) as u8, back_to_back: below(&mut stream, 2) == 0 };
        let position = Position {
            hold: pick(&mut stream, &[None, Some(Piece::I), Some(Piece::L), Some(Piece::O)]),
            waiting: below(&mut stream, 6) as u8,
            streak: Streak { chain, ..Streak::default() },
            ..start.with_next(&rules, [pick(&mut stream, &Piece::ALL)])
        };
        if position.is_blocked(&rules) {
            continue;
        }
        let measured = pick(&mut stream, &[Measured::AfterClear, Measured::BeforeClear]);
        let model = observer(written, measured);
        let level = pick(&mut stream, &Level::available());
        for found in Player::at_level(&model, level).explain_position(&position).placements {
            let piece = found.made.placement().unwrap().piece();
            let step = Move {
                kind: found.made.into(),
                streak: position.streak,
                piece: Some(piece),
                hold: if piece == Piece::T { position.hold } else { Some(Piece::T) },
                waiting: position.waiting,
                ..Grid::of(&position.board).lock(found.cells.clone(), TopOut::LockOut)
            };
            let outcome = { position }.play(&rules, found.made);
            assert_eq!(outcome.overflowed, step.fatal);
            assert_eq!(
                [f64::from(outcome.rows.attack)],
                reference_values(&step, Feature::Attack, measured)[..]
            );
            locked_out += u32::from(step.fatal);
            for (feature, values) in &found.features {
                let expected = reference_values(&step, *feature, measured);
                assert_eq!(values, &expected, "{feature:?} {:?} on\n{rows}", found.made);
                if *feature == Feature::ClearKinds {
                    kinds_seen.iter_mut().zip(values).for_each(|(seen, value)| *seen += value);
                }
            }
        }
    }
    assert!(
        locked_out > 0 && kinds_seen.iter().filter(|&&seen| seen > 0.0).count() >= 7,
        "{kinds_seen:?}"
    );
}

#[test]
fn the_queue_is_seen_as_each_move_leaves_it() {
    use Piece::*;
    let (written, rules) = (Rules::modern(), Rules::modern().parts());
    let player = PlayerSettings {
        features: vec![Feature::QueuePatterns],
        lookahead: 0,
        ..Default::default()
    };
    let model = Model::new(written, player.clone(), vec![0.0; player.weight_count(&written)]);
    let model = model.unwrap();
    let entries = |queue: &[Piece], placed: Piece| {
        let position =
            Position::new(&rules, Board::empty(10, 20), S).with_next(&rules, queue.to_vec());
        let moves = Player::new(&model).explain_position(&position).placements;
        let made = moves.iter().find(|it| it.made.placement().unwrap().piece() == placed).unwrap();
        made.features[0].1.iter().map(|&entry| entry as u8).collect::<Vec<_>>()
    };
    let code = |piece: Piece| piece as u8 + 1;
    // The parts begin at 0, 64, 128, 145 and 162.
    let queue = [Z, O, T, L, I];
    assert_eq!(entries(&queue, S), [code(Z), 64 + 8 * code(O) + code(T), 128 + 2, 145 + 4, 162]);
    // An empty hold takes the S, and so uses up the Z.
    let held = [8 * code(S) + code(O), 64 + 8 * code(T) + code(L), 128 + 1, 145 + 3, 162];
    assert_eq!(entries(&queue, Z), held);
    // Out of sight, a T that is still in the bag is nearer than one that has just been dealt.
    let [in_bag, dealt] = [[Z, O], [T, O]].map(|queue| entries(&queue, queue[0])[2]);
    assert!(128 + 5 <= in_bag && in_bag < dealt, "{in_bag} and {dealt}");
}
