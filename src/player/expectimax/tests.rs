//! Holds the search to a plain expectimax over the cell-by-cell reference.

use crate::{
    features::reference::{Grid, Move},
    game::{Game, Piece, Randomizer, Rules, TopOut},
    lanes::Level,
    player::{
        Model, Output, Player, PlayerSettings,
        tests::{pick, random_model, reference_rank, reference_score},
    },
    random::{self, below},
};

/// The chance of dying, and the value.
type Outlook = (f64, f64);

fn is_better(a: Outlook, b: Outlook) -> bool {
    a.0 < b.0 - 1e-9 || (a.0 - b.0).abs() <= 1e-9 && a.1 > b.1
}

/// The pieces that may follow `seen`, which are all equally likely.
fn possible(randomizer: Randomizer, seen: &[Piece]) -> Vec<Piece> {
    let taken = if randomizer == Randomizer::Bag { &seen[seen.len() / 7 * 7..] } else { &[] };
    let all = if randomizer == Randomizer::Sz { &[Piece::S, Piece::Z][..] } else { &Piece::ALL };
    all.iter().copied().filter(|piece| !taken.contains(piece)).collect()
}

/// A move, and the best play of the `known` pieces and then `unseen` more.
fn outlook(
    model: &Model,
    step: &Move,
    lines: usize,
    known: &[Piece],
    seen: &[Piece],
    unseen: u8,
) -> Outlook {
    let (player, score) = (model.player(), f64::from(reference_score(model, step, lines)));
    let (sums, is_risk) = (model.strategy.meaning.sums_scores(), player.output == Output::LogRisk);
    if known.is_empty() && unseen == 0 {
        return (0.0, score);
    }
    let lines = if sums { 0 } else { lines + step.full_rows.len() };
    let best = |piece: Piece, seen: &[Piece], unseen: u8| {
        let blocked = model.game.top_out == TopOut::BlockedSpawn && step.after_clear.blocks(piece);
        let mut steps = step.after_clear.drops(piece, model.game.top_out);
        steps.retain(|step| !step.fatal && !blocked);
        steps.sort_by_cached_key(|step| -(reference_score(model, step, lines) * 4096.0) as i64);
        let all = steps
            .iter()
            .take(player.beam.into())
            .map(|step| outlook(model, step, lines, &[], seen, unseen));
        let dead = (if is_risk { 0.0 } else { 1.0 }, 0.0);
        all.reduce(|best, other| if is_better(other, best) { other } else { best }).unwrap_or(dead)
    };
    let (death, value) = if let [next] = known {
        best(*next, seen, unseen)
    } else {
        let pieces = possible(model.game.pieces, seen);
        let all: Vec<Outlook> =
            pieces.iter().map(|&it| best(it, &[seen, &[it]].concat(), unseen - 1)).collect();
        let mean =
            |part: &dyn Fn(&Outlook) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
        match mean(&|it| it.0) {
            _ if is_risk => (0.0, -libm::log(mean(&|it| libm::exp(-it.1.clamp(0.0, 700.0))))),
            1.0 => (1.0, 0.0),
            death => (death, mean(&|it| (1.0 - it.0) * it.1) / (1.0 - death)),
        }
    };
    (death, if sums { score + value } else { value })
}

#[test]
fn the_search_matches_a_plain_expectimax_in_real_games() {
    let (mut stream, mut changed_moves, mut deaths_seen) = (random::stream(1), 0, 0);
    for seed in 0..40 {
        let rules = Rules {
            width: 4 + below(&mut stream, 2) as u8,
            height: 5 + below(&mut stream, 3) as u8,
            pieces: pick(&mut stream, &[Randomizer::Uniform, Randomizer::Bag, Randomizer::Sz]),
            top_out: pick(&mut stream, &[TopOut::Overflow, TopOut::BlockedSpawn]),
            ..Rules::default()
        };
        let shallow = random_model(&mut stream, rules);
        let player = PlayerSettings {
            search: if seed % 8 == 0 { 2 } else { 1 },
            beam: 2 + below(&mut stream, 2) as u8,
            output: pick(&mut stream, &[Output::Preference, Output::LogRisk]),
            avoid_fatal: true,
            features: shallow
                .player
                .features
                .iter()
                .copied()
                .filter(|it| !it.is_table())
                .chain([crate::Feature::HolePatterns])
                .collect(),
            ..shallow.player().clone()
        };
        let weights =
            (0..player.weight_count(&rules)).map(|_| below(&mut stream, 9) as f32 / 4.0 - 1.0);
        let model = Model::new(rules, player.clone(), weights.collect()).unwrap();
        let (mut game, mut seen) = (Game::new(&rules, seed).unwrap(), Vec::new());
        let mut searcher = Player::at_level(&model, pick(&mut stream, &Level::available()));
        while !game.is_over() && game.pieces() < 6 {
            seen.push(game.piece());
            let known = &[game.preview()][..player.lookahead.into()];
            let steps = Grid::of(game.board()).drops(game.piece(), rules.top_out);
            let ranks: Vec<_> =
                steps.iter().map(|step| reference_rank(&model, step, game.preview())).collect();
            let mut beam: Vec<usize> =
                (0..steps.len()).filter(|&index| ranks[index].0 == 2).collect();
            beam.sort_by(|&a, &b| ranks[b].1.partial_cmp(&ranks[a].1).unwrap());
            beam.truncate(player.beam.into());

            let found = searcher.explain(&game).unwrap();
            let in_sight = [&seen, known].concat();
            let of =
                |index: usize| outlook(&model, &steps[index], 0, known, &in_sight, player.search);
            for (index, placement) in found.placements.iter().enumerate() {
                assert_eq!(
                    placement.searched,
                    beam.contains(&index),
                    "{player:?}\n{}",
                    game.board()
                );
            }
            for &index in &beam {
                let (expected, chosen) = (of(index), of(found.chosen));
                assert!(
                    (f64::from(found.placements[index].value) - expected.1).abs() < 1e-3,
                    "{player:?}"
                );
                assert!(!is_better(expected, (chosen.0, chosen.1 + 1e-6)), "{player:?}");
                deaths_seen += usize::from(expected.0 > 0.0);
            }
            changed_moves += usize::from(beam.first().is_some_and(|&first| first != found.chosen));
            game.play(found.placements[found.chosen].made).unwrap();
        }
    }
    assert!(changed_moves > 20 && deaths_seen > 20, "{changed_moves} {deaths_seen}");
}

#[test]
fn a_player_without_lookahead_never_sees_the_preview() {
    let mut model = Model::builtin("dt-10").unwrap();
    model.set(&["player.search=1", "game.pieces=bag"]).unwrap();
    let (mut player, mut game) = (Player::new(&model), Game::new(model.rules(), 1).unwrap());
    for _ in 0..20 {
        let values = |player: &mut Player, game: &Game| {
            let placements = player.explain(game).unwrap().placements;
            placements.iter().map(|placement| placement.value).collect::<Vec<_>>()
        };
        for seed in 0..4 {
            assert_eq!(values(&mut player, &game.fork(seed, true)), values(&mut player, &game));
        }
        game.play(player.choose(&game).unwrap()).unwrap();
    }
}
