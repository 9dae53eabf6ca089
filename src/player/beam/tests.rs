//! Holds the beam to a plain search of every line.

use crate::{
    features::Feature::*,
    game::{Game, Move, Rules},
    lanes::Level,
    player::{
        LookaheadValue, Model, Output, Player, PlayerSettings,
        node::{Foresight, Node},
        tests::{pick, with_random_weights},
    },
    random::{self, Stream},
};

fn any_model(stream: &mut Stream, rules: Rules, lookahead: u8, beam: u8) -> Model {
    let player = PlayerSettings {
        features: vec![
            Holes,
            Bumpiness,
            MaxHeight,
            LinesCleared,
            Attack,
            WastedT,
            HoldsI,
            ModernContext,
        ],
        hidden: pick(stream, &[&[][..], &[3]]).into(),
        lookahead_value: pick(stream, &[LookaheadValue::Summed, LookaheadValue::Last]),
        output: Output::Preference,
        lookahead,
        beam,
        ..Default::default()
    };
    with_random_weights(stream, rules, player)
}

/// The best value of any line from `node` that places so many more `pieces`, if one survives.
fn best_line(player: &mut Player, foresight: &Foresight, node: &Node, pieces: u8) -> Option<f32> {
    let mut moves = Vec::new();
    player.scorer.all_moves(node.request(), &mut moves);
    let value = |scored: crate::player::move_scorer::ScoredMove| {
        let mut child = *node;
        let outcome = foresight.play(&mut child, scored.made);
        if pieces == 1 {
            let is_fatal = child.position.board.overflows(foresight.rules.end.top_out);
            return (!outcome.overflowed && !is_fatal).then_some(scored.score);
        }
        let survives = !outcome.overflowed && !foresight.is_blocked(&child);
        let rest = survives.then(|| best_line(player, foresight, &child, pieces - 1))??;
        Some(foresight.worth(node, outcome.clear, scored.score).combine(rest))
    };
    moves.into_iter().filter_map(value).reduce(f32::max)
}

#[test]
fn a_beam_that_is_wide_enough_finds_the_best_line() {
    let (mut stream, mut compared) = (random::stream(1), 0);
    for seed in 0..30 {
        // With two pieces on four columns, two moves leave fewer positions than the beam holds.
        let pieces = crate::game::Randomizer::Sz;
        let rules = Rules { width: 4, pieces, previews: 3, ..Rules::modern() };
        let model = any_model(&mut stream, rules, 2, u8::MAX);
        let (mut player, mut game) = (Player::new(&model), Game::start(&rules, seed));
        let foresight = Foresight::new(rules.parts(), &model.strategy);
        for _ in 0..3 {
            let found = player.explain(&game).unwrap();
            let root = player.root(game.position());
            let best = best_line(&mut player, &foresight, &root, 3);
            assert_eq!(Some(found.placements[found.chosen].value), best, "{model:?}");
            compared += 1;
            game.play(found.placements[found.chosen].made).unwrap();
        }
    }
    assert_eq!(compared, 90);
}

#[test]
fn transpositions_take_one_place_in_the_beam() {
    let rules = Rules::modern();
    let model = any_model(&mut random::stream(2), rules, 3, 200);
    let (mut player, game) = (Player::new(&model), Game::start(&rules, 1));
    let (foresight, root) =
        (Foresight::new(rules.parts(), &model.strategy), player.root(game.position()));
    let mut beam = super::Beam::of(model.strategy.preview).unwrap();
    let lines = beam.search(&mut player.scorer, &foresight, &root, 3);
    let key = |line: &super::Line| {
        let position = &line.node.position;
        format!("{} {:?} {:?} {:?}", position.board, position.hold, position.queue, position.streak)
    };
    let distinct: std::collections::HashSet<_> = lines.iter().map(key).collect();
    assert_eq!((lines.len(), distinct.len()), (200, 200));
}

#[test]
fn choosing_and_explaining_give_one_move_at_every_level_and_ignore_later_previews() {
    let (mut stream, mut holds) = (random::stream(3), 0);
    for seed in 0..12 {
        let (previews, garbage_rate) =
            (pick(&mut stream, &[2, 5, 7]), pick(&mut stream, &[0.0, 0.6]));
        let rules = Rules { previews, garbage_rate, ..Rules::modern() };
        let (lookahead, beam) =
            (pick(&mut stream, &[0, 1, 2, previews]), pick(&mut stream, &[1, 4]));
        let model = any_model(&mut stream, rules, lookahead, beam);
        let mut players: Vec<_> =
            Level::available().into_iter().map(|level| Player::at_level(&model, level)).collect();
        let mut game = Game::start(&rules, seed);
        while !game.is_over() && game.pieces() < 25 {
            let explained = players[0].explain(&game).unwrap();
            let made: Move = explained.placements[explained.chosen].made;
            assert!(players.iter_mut().all(|player| player.choose(&game).unwrap() == made));
            let mut blind = *game.position();
            blind.queue = blind.queue.truncated(lookahead + u8::from(blind.hold.is_none()));
            assert_eq!(players[0].choose_in(&blind), made);
            holds += u32::from(game.position().needs_hold(made));
            game.play(made).unwrap();
        }
    }
    assert!(holds > 20, "{holds}");
}
