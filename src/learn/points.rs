//! Training games that play for points. Their values are the costs of [`Output::LostPoints`](crate::Output).

use super::{
    afterstate::{Afterstate, Round, highest},
    game::{Sample, TrainingGame, softmax},
};
use crate::{
    game::{Match, Position, Rules, garbage_holes},
    player::{AVOIDED, Kernel},
    random::{self, Stream},
};

/// No board is taken to cost less, so that its logarithm has a limit.
const LEAST_COST: f64 = 0.5;
/// Playing on without a point costs 20, and death must cost more.
const LEAST_DEATH_COST: f64 = 30.0;
/// Death first costs a fifth of its price, and gets dearer over this part of the schedule. A learner
/// that feared it in full from the start would never dare to wait for a tetris.
const DEARER: (f64, f64) = (0.1, 0.6);
/// Play from an empty board all but never comes upon a tetris. So in this share of the schedule, one
/// move in so many starts again beside a well.
const SHOWING: (f64, usize) = (0.25, 40);
const DEEPEST_WELL: usize = 6;

fn death_cost(round: Round) -> f64 {
    let risen = ((round.progress - DEARER.0) / (DEARER.1 - DEARER.0)).clamp(0.0, 1.0);
    let price = round.settings.death_cost();
    (price * (0.2 + 0.8 * risen)).max(price.min(LEAST_DEATH_COST))
}

/// An empty board at any time of a game, since few training games last from the first line to the last.
fn any_start(rules: &Rules, stream: &mut Stream) -> Afterstate {
    let mut start = Afterstate::start(rules);
    let Position { board, lines, level, pieces, .. } = &mut start.position;
    let killing_level = (rules.has_levels() && rules.level < 29).then(|| rules.lines_at_level(29));
    *lines =
        random::below(stream, rules.lines_left(0).or(killing_level).unwrap_or(1) as usize) as u64;
    *level = if rules.has_levels() { rules.level_after(*lines) } else { rules.level };
    if rules.solid_rows_every > 0 {
        let rows = random::below(stream, usize::from(rules.height / 3));
        (0..rows).for_each(|_| board.add_solid_row());
        *pieces = rows as u64 * u64::from(rules.solid_rows_every);
    }
    start
}

impl TrainingGame {
    /// Backs up the last board for each piece, and makes a move.
    pub fn step_for_points(&mut self, kernel: &mut dyn Kernel, outputs: usize, round: Round) {
        let (Round { rules, settings, .. }, death) = (round, death_cost(round));
        let shows = round.progress < SHOWING.0 && random::below(&mut self.stream, SHOWING.1) == 0;
        if self.last.inputs.is_empty() || shows {
            (self.last, self.coming) = (any_start(rules, &mut self.stream), None);
            let rows = if shows { random::below(&mut self.stream, DEEPEST_WELL + 1) } else { 0 };
            let board = &mut self.last.position.board;
            (0..rows.min(board.height().into())).for_each(|_| board.raise(1 << (rules.width - 1)));
        }

        let chances = self.last.position.chances(rules);
        let positions: Vec<Position> =
            chances.iter().map(|it| self.last.position.dealt(it)).collect();
        // The cost of each piece is the mean over the previews that it may come with.
        let (mut costs, mut drawn) = (Vec::new(), 0);
        let moves = kernel.pick(&positions, &mut |lists| {
            let of_position = |(position, lists): (&Position, &[&[f32]])| {
                let is_dead = position.board.overflows() || position.is_blocked(rules);
                let least = |list: usize| match highest(lists[list]) {
                    _ if is_dead => death,
                    best => f64::from(-best).clamp(LEAST_COST, death),
                };
                match outputs {
                    1 => vec![(0, 1.0, least(0))],
                    _ => {
                        let previews = position.chances(rules).into_iter();
                        previews
                            .map(|it| (it.piece as usize, it.chance, least(it.piece as usize)))
                            .collect()
                    }
                }
            };
            let by_preview: Vec<Vec<_>> =
                positions.iter().zip(lists.chunks(outputs)).map(of_position).collect();
            costs.extend(by_preview.iter().map(|it| it.iter().map(|it| it.1 * it.2).sum::<f64>()));

            // Costly pieces come more often, so that games go where there is something to learn.
            let tilt = |chance: f64, cost: f64| {
                if self.is_explorer { chance } else { chance * cost.sqrt() }
            };
            let weights = chances.iter().zip(&costs).map(|(it, &cost)| tilt(it.chance, cost));
            drawn = self.coming.unwrap_or_else(|| random::weighted(&mut self.stream, weights));
            let previews = &by_preview[drawn];
            let preview =
                random::weighted(&mut self.stream, previews.iter().map(|it| tilt(it.1, it.2)));
            self.coming = (outputs > 1).then_some(preview);
            let (list, _, cost) = previews[preview];
            let (scores, best) =
                (lists[drawn * outputs + list], highest(lists[drawn * outputs + list]));
            self.discerned |= scores.iter().any(|&score| AVOIDED < score && score < best);
            if best == AVOIDED
                || positions[drawn].board.overflows()
                || positions[drawn].is_blocked(rules)
            {
                return Vec::new();
            }
            vec![(drawn, softmax(scores, best, settings.temperature * cost, &mut self.stream))]
        });

        let target = |cost: f64| Some(-libm::log(settings.discount(rules) * cost) as f32);
        let mut targets = [None; 7];
        if outputs == 1 {
            targets[0] =
                target(chances.iter().zip(&costs).map(|(it, cost)| it.chance * cost).sum());
        } else {
            chances
                .iter()
                .zip(costs)
                .for_each(|(it, cost)| targets[it.piece as usize] = target(cost));
        }
        let next =
            moves.into_iter().next().map(|made| self.last.then(made, &chances[drawn], round));
        let next = next.filter(|it| rules.lines_left(it.position.lines) != Some(0));
        let inputs =
            std::mem::replace(&mut self.last, next.unwrap_or_else(|| Afterstate::start(rules)))
                .inputs;
        if !inputs.is_empty() {
            self.samples.push(Sample { inputs, target: 0.0, targets: Some(targets), rival: None });
        }
    }
}

/// Each game sends the next the garbage for its points since it had the score `before`, so that a
/// learner meets the attacks of a player like itself.
pub(super) fn send_garbage(games: &mut [TrainingGame], before: &[u64], rules: &Rules) {
    let count = games.len();
    for (sender, &before) in before.iter().enumerate() {
        let rows = Match::rows_sent(before, games[sender].last.position.score);
        let TrainingGame { last, stream, .. } = &mut games[(sender + 1) % count];
        for number in rows {
            if !last.position.board.overflows() {
                last.position.board.raise(garbage_holes(stream, rules.width, number));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::{
        game::{Game, Scoring},
        learn::{LearningJob, LearningSettings, settings::Objective},
        measure::{Job, JobControl},
        player::{Model, Output, Player, PlayerSettings},
    };

    /// The best mean score from here on, with the next piece unknown.
    fn optimum(rules: &Rules, position: Position, known: &mut HashMap<(String, u64), f64>) -> f64 {
        let key = (position.board.to_string(), position.lines);
        if let Some(&score) = known.get(&key) {
            return score;
        }
        let (mut mean, mut moves) = (0.0, Vec::new());
        for chance in position.chances(rules) {
            let start = Position { score: 0, ..position.dealt(&chance) };
            start.list_moves(rules, &mut moves);
            let total = |&made| {
                let mut after = start;
                let is_over =
                    after.play(rules, made).overflowed || rules.lines_left(after.lines) == Some(0);
                after.score as f64 + if is_over { 0.0 } else { optimum(rules, after, known) }
            };
            mean += chance.chance * moves.iter().map(total).fold(0.0, f64::max);
        }
        known.insert(key, mean);
        mean
    }

    #[test]
    fn a_learner_comes_close_to_the_best_score_on_a_board_that_can_be_solved() {
        use crate::features::Feature::{Cells, Context, RowPatterns};
        let rules = Rules {
            width: 4,
            height: 5,
            scoring: Scoring::Nes,
            max_lines: Some(6),
            ..Rules::default()
        };
        let best = optimum(&rules, Position::start(&rules), &mut HashMap::new());

        let player = PlayerSettings {
            features: vec![Cells, RowPatterns, Context],
            hidden: vec![32, 16],
            lookahead: 0,
            output: Output::LostPoints,
            ..Default::default()
        };
        let start =
            Model::new(rules, player.clone(), vec![0.0; player.weight_count(&rules)]).unwrap();
        let settings = LearningSettings {
            objective: Objective::Points,
            death_cost: Some(10.0),
            backups: 300_000,
            schedule: 1,
            rate: 0.001,
            temperature: 0.05,
            games: 64,
            ..Default::default()
        };
        let job = LearningJob { start, settings, seed: 1, generation: 1, learner: None };
        let model =
            job.start.with_weights(job.run(&JobControl::default()).unwrap().weights()).unwrap();

        let mut player = Player::new(&model);
        let score = |seed| {
            let mut game = Game::start(&rules, seed);
            while !game.is_over() {
                game.play_unchecked(player.choose_unchecked(&game));
            }
            game.score() as f64
        };
        let mean = (0..40_000).map(score).sum::<f64>() / 40_000.0;
        assert!(0.9 * best < mean && mean < 1.02 * best, "{mean} against {best}");
    }
}
