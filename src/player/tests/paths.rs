//! The way that moves take through the kernel never changes the player.

use super::*;
use crate::{
    game::{Move, Reach, Scoring},
    lanes::BATCH_LANES,
    player::kernel::{MoveLists, Moves, compile},
};

/// Rules with every kind of counter.
fn any_rules(stream: &mut Stream) -> Rules {
    Rules {
        placements: pick(stream, &[Reach::Drop, Reach::Drop, Reach::Keys, Reach::Nes]),
        scoring: pick(stream, &[Scoring::Classic, Scoring::BlockBattle, Scoring::Nes]),
        solid_rows_every: pick(stream, &[0, 0, 3, 7]),
        max_lines: pick(stream, &[None, Some(4)]),
        level: pick(stream, &[0, 18]),
        garbage_rate: pick(stream, &[0.0, 0.0, 1.0]),
        ..random_rules(stream)
    }
}

/// A player that reads counters or not, with any meaning, and with a shortlist or none.
fn any_model(stream: &mut Stream, rules: Rules) -> Model {
    use Feature::*;
    let mut player = random_model(stream, rules).player().clone();
    player.features.extend(pick(stream, &[&[][..], &[BattlePoints, Combo, Skips], &[Context]]));
    player.output = pick(stream, &[Output::Preference, Output::LogRisk, Output::LostPoints]);
    player.shortlist = pick(stream, &[0, 0, 2, 50]);
    player.lookahead = pick(stream, &[0, 0, 0, 1]);
    player.preview = player.lookahead == 0 && !player.hidden.is_empty() && below(stream, 4) == 0;
    player.skip &= !player.preview;
    with_random_weights(stream, rules, player)
}

/// Positions at different points of different games, none of them over.
fn any_positions(stream: &mut Stream, rules: &Rules) -> Vec<Position> {
    let position = |_| {
        let board = random_board(stream, rules);
        let mut position = Position::new(&rules.parts(), board, pick(stream, &Piece::ALL));
        position.streak.combo = below(stream, 3) as u8;
        (position.lines, position.pieces) = (below(stream, 4) as u64, below(stream, 9) as u64);
        if rules.solid_rows_every > 0 && board.max_height() < board.height() {
            (0..below(stream, 2)).for_each(|_| position.board.add_solid_row());
        }
        position
    };
    (0..30).map(position).collect()
}

fn scores_of(model: &Model, level: Level, requests: &[Request], moves: Moves) -> Vec<Vec<f32>> {
    let weights = &model.transposed();
    let source = KernelSource { rules: &model.game, strategy: &model.strategy, weights };
    let mut table = ScoreTable::new(model.strategy.output_count());
    compile(source, level).score(requests, moves, &mut table);
    let outputs = |request| (0..table.output_count()).map(move |output| (request, output));
    let lists = (0..requests.len()).flat_map(outputs);
    lists.map(|(request, output)| table.scores(request, output).to_vec()).collect()
}

#[test]
fn drops_score_the_same_in_bulk_as_in_lists_and_together_as_alone() {
    let mut stream = random::stream(6);
    for _ in 0..60 {
        let rules = Rules { placements: Reach::Drop, ..any_rules(&mut stream) };
        let (model, positions) =
            (any_model(&mut stream, rules), any_positions(&mut stream, &rules));
        let requests: Vec<_> = positions.iter().map(Request::of).collect();
        let (drops, mut lists) = (crate::features::Drops::new(rules.width), MoveLists::default());
        for position in &positions {
            lists.push(|moves| position.list_moves(&rules.parts(), moves));
        }

        let level = pick(&mut stream, &Level::available());
        let in_bulk = scores_of(&model, level, &requests, Moves::Drops(&drops));
        assert_eq!(in_bulk, scores_of(&model, level, &requests, Moves::Listed(&lists)));
        let alone = |request: &[Request]| scores_of(&model, level, request, Moves::Drops(&drops));
        assert_eq!(in_bulk, requests.chunks(1).flat_map(alone).collect::<Vec<_>>());
    }
}

#[test]
fn a_list_that_is_longer_than_a_batch_is_scored_whole() {
    let (model, level) = (Model::builtin("neural-nes").unwrap(), Level::in_use());
    let game = Game::start(&model.game, 1);
    let (request, moves) = ([Request::of(game.position())], game.moves());
    let scores = |repeats: usize| {
        let mut lists = MoveLists::default();
        lists.push(|list| list.extend(moves.repeat(repeats)));
        scores_of(&model, level, &request, Moves::Listed(&lists))
    };
    let repeats = 2 * BATCH_LANES / moves.len() + 1;
    let expected: Vec<_> = scores(1).iter().map(|once| once.repeat(repeats)).collect();
    assert_eq!(scores(repeats), expected);
}

#[test]
fn playing_side_by_side_choosing_and_explaining_give_one_move_under_any_rules() {
    let (mut stream, mut moves) = (random::stream(8), 0);
    for _ in 0..80 {
        let rules = any_rules(&mut stream);
        let model = any_model(&mut stream, rules);
        let mut together = Player::at_level(&model, pick(&mut stream, &Level::available()));
        let mut alone = Player::new(&model);
        let mut games: Vec<_> = (0..8).map(|seed| Game::start(&rules, seed)).collect();
        for _ in 0..15 {
            let mut expected = games.clone();
            for game in &mut expected {
                let (made, explained): (Move, _) =
                    (alone.choose(game).unwrap(), alone.explain(game).unwrap());
                assert_eq!(made, explained.placements[explained.chosen].made, "{model:?}");
                game.play(made).unwrap();
            }
            together.advance(&mut games);
            assert!(games.iter().map(Game::position).eq(expected.iter().map(Game::position)));
            moves += games.len();
            games.retain(|game| !game.is_over());
        }
    }
    assert!(moves > 3000, "{moves}");
}
