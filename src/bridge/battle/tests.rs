//! Holds the simulator and the bot to two games that were recorded from the real engine.

use super::*;
use crate::game::{Board, Game, Match, MatchResult, Piece};

const TRANSCRIPTS: [&str; 2] = [
    include_str!("../../../tests/data/blockbattle-plain.txt"),
    include_str!("../../../tests/data/blockbattle-illegal.txt"),
];

/// Carries out a reply as the engine does, flaws included. Returns the move, and whether any part
/// of the reply was illegal or idle.
fn referee(reply: &str, position: &Position) -> (Move, bool) {
    let (board, keys) = (
        &position.board,
        [Key::Left, Key::Right, Key::TurnLeft, Key::TurnRight, Key::Down, Key::Drop],
    );
    let mut falling = Falling::enter(&Rules::block_battle().parts(), board, position.piece);
    let (mut before, mut pressed, mut locked, mut sloppy) = (falling, Vec::new(), false, false);
    for item in
        reply.to_lowercase().split(',').take_while(|item| !item.is_empty()).take(MAX_KEYS + 1)
    {
        let key = keys.into_iter().find(|&key| word(key) == item);
        if key.is_none() && item != "skip" {
            sloppy = true;
            continue;
        }
        before = falling;
        let Some(key) = key.filter(|_| !locked) else {
            if !locked && position.streak.skips > 0 {
                return (Move::Skip, sloppy);
            }
            sloppy = true;
            break;
        };
        let mut moved = falling.pressed(key, board);
        sloppy |= moved.is_none() && key != Key::Down;
        if key.turns() == 0 {
            moved = moved.or(falling.pressed(Key::Down, board));
            locked = moved.is_none() || key == Key::Drop;
        }
        falling = moved.unwrap_or(falling);
        pressed.push(key);
    }
    let rest = falling.pressed(Key::Drop, board).unwrap();
    let turned_last = match pressed[..] {
        [.., turn, Key::Down | Key::Drop] => {
            turn.turns() > 0 && before.placement() == falling.placement()
        }
        [.., _, last] => last.turns() > 0,
        _ => false,
    };
    // The engine counts a failed turn too, so only the corners tell.
    let (x, y) = rest.placement().centre();
    let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter();
    let filled = corners
        .filter(|&(dx, dy)| board.is_filled(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)));
    let spin = rest == falling && turned_last && position.piece == Piece::T && filled.count() == 3;
    (if spin { Move::Spin } else { Move::Lock }(rest.placement()), sloppy || !locked)
}

fn bot(name: &str) -> Bot {
    Bot::new(&Model::builtin(name).unwrap()).unwrap()
}

/// Each round of a transcript: a bot that has heard all of it but the `action`, and both replies.
fn rounds(transcript: &str, mut visit: impl FnMut(&mut Bot, [&str; 2])) {
    let (mut bot, mut reply) = (bot("lee"), "");
    for line in transcript.lines() {
        if let Some(heard) = line.strip_prefix("> ").filter(|line| !line.starts_with("action")) {
            assert_eq!(bot.hear(heard), None);
        } else if let Some(said) = line.strip_prefix('<') {
            reply = said.strip_prefix(' ').unwrap_or(said);
        } else if let Some(other) = line.strip_prefix("# opponent:") {
            let mut replies = [reply, other.strip_prefix(' ').unwrap_or(other)];
            replies.rotate_left(usize::from(bot.name.as_deref() == Some("player2")));
            visit(&mut bot, replies);
            bot.updates.clear();
        }
    }
}

/// Gives `game` the garbage rows that it is owed, with the holes that the engine drew.
fn take_garbage(game: &mut Game, rows: std::ops::RangeInclusive<u64>, seen: &Board) {
    let last = *rows.end();
    for number in rows {
        let y = (last - number) as u8;
        let holes: u16 = (0..10).map(|x| u16::from(!seen.is_filled(x, y)) << x).sum();
        assert_eq!(u64::from(holes.count_ones()), 1 + number % 2);
        game.receive(holes);
    }
}

#[test]
fn the_simulator_replays_the_engine_field_for_field_and_point_for_point() {
    let (mut rounds_seen, mut spins, mut skips, mut garbage) = (0, 0, 0, 0);
    for transcript in TRANSCRIPTS {
        let mut games = Match::new(&Rules::block_battle(), 0.into()).games().clone();
        let mut scores_before = [0; 2];
        rounds(transcript, |bot, replies| {
            let scores = games.each_ref().map(|game| game.score());
            for (side, game) in games.iter_mut().enumerate() {
                let player = format!("player{}", side + 1);
                let (_, seen) = bot.position(&player).unwrap();
                let rows = Match::rows_sent(scores_before[1 - side], scores[1 - side]);
                garbage += rows.clone().count();
                take_garbage(game, rows, &seen.board);
                game.deal(seen.piece);
                assert_eq!(game.board(), &seen.board, "{player} after {} rounds", game.pieces());
                assert_eq!(Ok(game.score()), bot.needed(&player, "row_points"));
                let (ours, theirs) = (game.position().streak, seen.streak);
                assert_eq!(
                    (ours.combo, ours.skips, game.is_over()),
                    (theirs.combo, theirs.skips, false)
                );

                let (made, _) = referee(replies[side], game.position());
                let lines = game.play_unchecked(made).clear.lines;
                spins += usize::from(matches!(made, Move::Spin(_)) && lines > 0);
                skips += usize::from(made == Move::Skip);
            }
            (scores_before, rounds_seen) = (scores, rounds_seen + 1);
        });
    }
    let asked: usize = TRANSCRIPTS.map(|text| text.matches("> action").count()).iter().sum();
    assert_eq!(rounds_seen, asked);
    assert!(spins > 0 && skips > 0 && garbage > 20, "{spins} {skips} {garbage}");
}

#[test]
fn every_move_has_a_reply_that_the_engine_reads_as_that_move() {
    let (rules, mut moves, mut spins) = (Rules::block_battle(), Vec::new(), 0);
    rounds(TRANSCRIPTS[1], |bot, _| {
        let (_, mut position) = bot.position("player1").unwrap();
        if position.board.max_height() % 2 == 0 {
            position.piece = Piece::T;
        }
        moves.clear();
        position.list_moves(&rules.parts(), &mut moves);
        for &made in &moves {
            let (read, sloppy) =
                referee(&words(made, &rules.parts(), &position).join(","), &position);
            let outcome =
                |made: Move| (matches!(made, Move::Spin(_)), made.placement().map(|at| at.cells()));
            assert_eq!((outcome(read), sloppy), (outcome(made), false));
            spins += usize::from(outcome(made).0);
        }
    });
    assert!(spins > 0);
}

/// A round in the order and wording of Riddles.io.
fn riddles_round(field: &str) -> String {
    format!(
        "settings max_rounds 1000\nsettings your_bot player0\nsettings field_height 20\n\
         update player0 field {field}\nupdate player0 skips 0\nupdate game next_piece_type O\n\
         who knows\nupdate game this_piece_type I\naction move 10000"
    )
}

fn answers(input: &str) -> Vec<Answer> {
    let mut bot = bot("lee");
    input.lines().filter_map(|line| bot.hear(line)).collect()
}

#[test]
fn the_last_free_row_is_played() {
    let field = format!("0,0,2,1,1,1,1,0,0,0{}", ";3,3,3,3,3,3,3,3,3,3".repeat(19));
    let [answer] = &answers(&riddles_round(&field))[..] else { panic!("one answer is due") };
    assert!(
        answer.problem.is_none()
            && answer.moves.ends_with("drop")
            && !answer.moves.contains("turn")
    );
}

#[test]
fn a_move_that_survives_the_coming_solid_row_is_preferred() {
    // This model likes the I upright, where it reaches the top row.
    let json =
        r#"{"player": {"features": ["max_height"], "hidden": [], "lookahead": 0}, "weights": [1]}"#;
    let model =
        Model::from_document(&crate::settings::Document::from_json(json, "").unwrap()).unwrap();
    let field =
        [["0,0,0,0,0,0,0,0,0,0"; 4].join(";"), ["3,3,3,3,3,3,3,3,3,3"; 16].join(";")].join(";");
    for (round, turns) in [(254, true), (255, false)] {
        let (mut bot, input) = (
            Bot::new(&model).unwrap(),
            format!("update game round {round}\n{}", riddles_round(&field)),
        );
        let answer = input.lines().find_map(|line| bot.hear(line)).unwrap();
        assert_eq!(answer.moves.contains("turn"), turns, "{answer:?}");
    }
}

#[test]
fn a_malformed_state_gets_no_moves_and_a_reason() {
    let good = riddles_round(&["0,0,0,0,0,0,0,0,0,0"; 20].join(";"));
    for (from, to, reason) in [
        ("field 0,", "field ", "20 rows of 10 cells"),
        ("field 0,", "field x,", "a cell `x`"),
        ("field 0,", "field 3,", "solid cell"),
        ("field 0,0,0,0", "field 0,0,0,2", "overlaps"),
        ("type I", "type Q", "`this_piece_type` cannot be Q"),
        ("skips 0", "skips -1", "`skips` cannot be -1"),
        ("height 20", "height 99", "the field's `height`"),
        ("your_bot player0", "your_bot other", "no `update other field`"),
        ("who knows", "update game this_piece_position 0,5", "is not 3,-1"),
    ] {
        let [answer] = &answers(&good.replace(from, to))[..] else { panic!("one answer is due") };
        assert_eq!(answer.moves, "no_moves");
        assert!(answer.problem.as_ref().unwrap().contains(reason), "{answer:?}");
    }
    let stale = answers(&format!("{good}\naction move 5\n{good}"));
    assert_eq!(
        stale.iter().map(|answer| answer.problem.is_some()).collect::<Vec<_>>(),
        [false, true, false]
    );
}

#[test]
fn a_match_between_equals_who_never_score_is_drawn() {
    let (rules, mut moves) = (Rules::block_battle(), Vec::new());
    let mut contest = Match::new(&rules, 1.into());
    while contest.result().is_none() {
        moves.clear();
        contest.games()[0].position().list_moves(&rules.parts(), &mut moves);
        contest.play(|_, _| Ok::<_, ()>(moves[0])).unwrap();
    }
    assert_eq!(contest.result(), Some(MatchResult::Drawn));
}
