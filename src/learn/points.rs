//! Training games that play for points. Their values are the costs of [`Output::LostPoints`](crate::Output).

use std::ops::Range;

use super::{
    afterstate::{Afterstate, Round, highest, is_lost, tells_apart},
    game::{Sample, Target, TrainingGame, softmax},
};
use crate::{
    game::{Garbage, Match, Position, Rules, Ruleset, garbage_holes},
    player::{AVOIDED, MoveScorer, ScoreTable},
    random::{self, Stream},
};

/// No board is taken to cost less, so that its logarithm has a limit.
const LEAST_COST: f64 = 0.5;
/// Playing on without a point costs 20, and death must cost more.
const LEAST_DEATH_COST: f64 = 30.0;
/// Death first costs a fifth of its price, and gets dearer over this part of the schedule. A learner
/// that feared it in full from the start would never dare to wait for a tetris.
const DEARER: Range<f64> = 0.1..0.6;
/// Play from an empty board all but never comes upon a tetris. So in this share of the schedule, one
/// move in so many starts again beside a well.
const SHOWING_SHARE: f64 = 0.25;
const MOVES_PER_SHOWING: usize = 40;
const DEEPEST_WELL: usize = 6;
/// No one plays on from this level of the NES.
const KILLING_LEVEL: u8 = 29;

/// One output of the network, and what the best move costs by it.
#[derive(Clone, Copy)]
struct OutputCost {
    output: usize,
    /// That of the preview that the output is for.
    chance: f64,
    cost: f64,
}

fn death_cost(round: &Round, price: f64) -> f64 {
    let risen = ((round.progress - DEARER.start) / (DEARER.end - DEARER.start)).clamp(0.0, 1.0);
    (price * (0.2 + 0.8 * risen)).max(price.min(LEAST_DEATH_COST))
}

/// An empty board at any time of a game, since few training games last from the first line to the last.
fn any_start(rules: &Ruleset, stream: &mut Stream) -> Afterstate {
    let mut start = Afterstate::start(rules);
    let Position { board, lines, level, pieces, .. } = &mut start.position;
    let rising = rules.levels.filter(|levels| levels.first < KILLING_LEVEL);
    let length = rules.end.lines_left(0).or(rising.map(|levels| levels.lines_at(KILLING_LEVEL)));
    *lines = random::below(stream, length.unwrap_or(1) as usize) as u64;
    *level = rules.levels.map_or(0, |levels| levels.after(*lines));
    if let Garbage::SolidRows { every } = rules.garbage {
        let rows = random::below(stream, usize::from(rules.height / 3));
        (0..rows).for_each(|_| board.add_solid_row());
        *pieces = rows as u64 * u64::from(every.get());
    }
    start
}

/// The costs of one deal: one for each preview that it may come with, if the network reads that.
fn output_costs(
    table: &ScoreTable,
    deal: usize,
    position: &Position,
    rules: &Ruleset,
    death: f64,
) -> Vec<OutputCost> {
    let is_lost = is_lost(position, rules);
    let by_output = |output, chance| {
        let least = f64::from(-highest(table.scores(deal, output))).clamp(LEAST_COST, death);
        OutputCost { output, chance, cost: if is_lost { death } else { least } }
    };
    if table.output_count() == 1 {
        return vec![by_output(0, 1.0)];
    }
    let previews = position.chances(rules).into_iter();
    previews.map(|next| by_output(next.piece as usize, next.chance)).collect()
}

impl TrainingGame {
    /// Backs up the last board for each piece, and makes a move. Dying costs `price` in the end.
    pub fn step_for_points(&mut self, scorer: &mut MoveScorer, round: &Round, price: f64) {
        let Round { rules, plan, valuation, .. } = round;
        let death = death_cost(round, price);
        self.start_if_due(round);

        // The cost of each piece is the mean over the previews that it may come with.
        let deals = self.last.deals(round, &mut self.stream);
        let table = deals.score(scorer);
        let reads_preview = table.output_count() > 1;
        let positions = deals.positions.iter().enumerate();
        let by_deal: Vec<_> = positions
            .map(|(deal, position)| output_costs(table, deal, position, rules, death))
            .collect();
        let mean = |all: &Vec<OutputCost>| all.iter().map(|one| one.chance * one.cost).sum();
        let costs: Vec<f64> = by_deal.iter().map(mean).collect();
        let pieces = deals.chances.iter().zip(&costs);

        let target = |cost: f64| Some(-libm::log(valuation.discount * cost) as f32);
        let mut targets = [None; 7];
        if reads_preview {
            pieces.clone().for_each(|(next, &cost)| targets[next.piece as usize] = target(cost));
        } else {
            targets[0] = target(pieces.clone().map(|(next, cost)| next.chance * cost).sum());
        }

        // Costly pieces come more often, so that games go where there is something to learn.
        let (is_fair, stream) = (self.is_explorer, &mut self.stream);
        let tilt = |chance: f64, cost: f64| if is_fair { chance } else { chance * cost.sqrt() };
        let weights = pieces.map(|(next, &cost)| tilt(next.chance, cost));
        let deal = self.coming.unwrap_or_else(|| random::weighted(stream, weights));
        let weights = by_deal[deal].iter().map(|one| tilt(one.chance, one.cost));
        let preview = random::weighted(stream, weights);
        self.coming = reads_preview.then_some(preview);

        let OutputCost { output, cost, .. } = by_deal[deal][preview];
        let scores = table.scores(deal, output);
        let best = highest(scores);
        self.discerned |= tells_apart(scores);
        let chosen = (best != AVOIDED && !is_lost(&deals.positions[deal], rules))
            .then(|| softmax(scores, best, plan.temperature * cost, stream));

        let next = deals.follow(scorer, deal, chosen.as_slice(), round, stream).pop();
        let next = next.filter(|next| !rules.end.is_finished(next.position.lines));
        let inputs = self.go_on(next, rules);
        if !inputs.is_empty() {
            self.samples.push(Sample { inputs, target: Target::ByOutput(targets) });
        }
    }

    /// Starts a game if the last is over, or if it is time to show a well.
    fn start_if_due(&mut self, Round { rules, progress, .. }: &Round) {
        let stream = &mut self.stream;
        let shows = *progress < SHOWING_SHARE && random::below(stream, MOVES_PER_SHOWING) == 0;
        if self.last.inputs.is_empty() || shows {
            (self.last, self.coming) = (any_start(rules, stream), None);
            let rows = if shows { random::below(stream, DEEPEST_WELL + 1) } else { 0 };
            let board = &mut self.last.position.board;
            (0..rows.min(board.height().into())).for_each(|_| board.raise(1 << (rules.width - 1)));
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
            if !last.position.board.overflows(rules.parts().end.top_out) {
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
        learn::{LearningJob, LearningPlan, LearningSettings, settings::Objective},
        measure::{Job, JobControl},
        player::{Model, Output, Player, PlayerSettings},
    };

    /// The best mean score from here on, with the next piece unknown.
    fn optimum(
        rules: &Ruleset,
        position: Position,
        known: &mut HashMap<(String, u64), f64>,
    ) -> f64 {
        let key = (position.board.to_string(), position.lines);
        if let Some(&score) = known.get(&key) {
            return score;
        }
        let (mut mean, mut moves) = (0.0, Vec::new());
        for chance in position.chances(rules) {
            let start = Position { score: 0, ..position.dealt(&chance) };
            moves.clear();
            start.list_moves(rules, &mut moves);
            let total = |&made| {
                let mut after = start;
                let is_over =
                    after.play(rules, made).overflowed || rules.end.is_finished(after.lines);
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
        let best = optimum(&rules.parts(), Position::start(&rules.parts()), &mut HashMap::new());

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
        let plan = LearningPlan::of(&settings, &rules, &player).unwrap();
        let job = LearningJob { start, plan, seed: 1, generation: 1, learner: None };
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
