//! One generation of learning, as a job: rounds of backups, each followed by its update.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    afterstate::Round,
    attack,
    game::{Sample, SavedGame, Target, TrainingGame, keep_high},
    gradient::Update,
    plan::{Aim, LearningPlan},
    points::send_garbage,
    saved::{PerWeight, SavedLearner},
    start::{FIRST_SQUARE, first_weights, recycle_dead_units},
};
use crate::{
    Result,
    game::Scoring,
    lanes::Level,
    measure::{Job, JobControl},
    player::{KernelSource, Model, MoveScorer},
    random::{self, Purpose, Series},
    scorer::{Quantised, Transposed},
};

/// Later in the schedule, the rate is too low for a new unit to learn anything.
const RECYCLING_SHARE: f64 = 0.8;
/// A thread takes about this many moves at a time: few, so that all threads end a round together.
const MOVES_PER_TASK: u64 = 8;

/// A round is too short to send to another machine, so a whole generation is one job. It spreads
/// its rounds over the threads of the pool that it runs on, if it runs on one.
#[derive(Serialize, Deserialize)]
pub(crate) struct LearningJob {
    /// The rules, the player and the starting weights, which may all be zero.
    pub start: Model,
    pub plan: LearningPlan,
    pub seed: u64,
    pub generation: u64,
    /// What the last generation left. The first has none.
    pub learner: Option<SavedLearner>,
}

/// What came of a generation.
#[derive(Serialize, Deserialize)]
pub(crate) struct LearningReport {
    pub learner: SavedLearner,
    pub backups: u64,
    /// The mean Huber loss of the samples, each before its update.
    pub loss: f64,
    /// What has gone wrong, if learning has diverged.
    pub divergence: Option<String>,
}

impl LearningReport {
    /// In the order of a model's.
    pub fn weights(&self) -> Vec<f32> {
        self.learner.weights.values.clone()
    }
}

/// A learner as a generation begins.
struct Learner {
    weights: Transposed,
    squares: Transposed,
    /// See [`SavedLearner::warm`].
    warm: bool,
    games: Vec<TrainingGame>,
}

/// Outside a pool, rayon would start threads of its own, which a caller may not have or want.
fn is_in_pool() -> bool {
    rayon::current_thread_index().is_some()
}

impl LearningJob {
    fn learner(&self) -> Result<Learner> {
        if let Some(saved) = &self.learner {
            return Ok(Learner {
                weights: saved.weights.laid_out(&self.start, 0.0)?,
                squares: saved.squares.laid_out(&self.start, FIRST_SQUARE)?,
                warm: saved.warm,
                games: self.games(saved.games.clone())?,
            });
        }
        let cap = self.plan.cap_at(1.0);
        let mut stream = random::stream(Series::LEARNERS.seed(self.seed, 0));
        let (weights, warm) = first_weights(&self.start, cap, &mut stream);
        let squares = weights.filled_with(FIRST_SQUARE);
        Ok(Learner { weights, squares, warm, games: self.games(Vec::new())? })
    }

    /// Each game has a new stream in each generation, so that none needs saving.
    fn games(&self, saved: Vec<SavedGame>) -> Result<Vec<TrainingGame>> {
        let (rules, mut saved) = (&self.start.game, saved.into_iter());
        let seeds =
            random::seeds(self.seed, Purpose::Training, self.generation, 0..self.plan.games);
        let game = |seed| match saved.next() {
            Some(game) => TrainingGame::restore(game, rules, random::stream(seed)),
            None => Ok(TrainingGame::new(rules, random::stream(seed))),
        };
        let mut games = seeds.into_iter().map(game).collect::<Result<Vec<_>>>()?;
        let explorers = (self.plan.explorers * games.len() as f64).round() as usize;
        games[..explorers].iter_mut().for_each(|game| game.is_explorer = true);
        (0..).zip(&mut games).for_each(|(index, game)| game.pressure = attack::pressure(index));
        Ok(games)
    }

    /// Plays a round under weights that do not change, and returns its samples.
    fn back_up(
        &self,
        games: &mut [TrainingGame],
        weights: &Arc<Transposed>,
        progress: f64,
    ) -> Vec<Sample> {
        let (rules, plan) = (&self.start.game, &self.plan);
        let source = KernelSource { rules, strategy: &self.start.strategy, weights };
        let round = &Round::new(rules, plan, progress);
        let scores: Vec<u64> = games.iter().map(|game| game.last.position.score).collect();
        // A thread compiles its kernel when it gets its first games, which it may never do.
        let play_all = |scorer: &mut Option<MoveScorer>, games: &mut [TrainingGame]| {
            let scorer = scorer.get_or_insert_with(|| {
                if is_in_pool() && rayon::current_num_threads() > 1 {
                    weights.prefetch();
                }
                MoveScorer::new(source, Level::in_use())
            });
            for game in games {
                match plan.aim {
                    Aim::Points { death_cost } => {
                        (0..plan.steps)
                            .for_each(|_| game.step_for_points(scorer, round, death_cost));
                    }
                    Aim::Survival { .. } | Aim::Reward(_) | Aim::Attack => game.play(scorer, round),
                }
            }
        };
        if is_in_pool() {
            // A bridge makes one kernel for each thread, where a split slice would make one for each part.
            let tasks = games.chunks_mut(MOVES_PER_TASK.div_ceil(plan.steps) as usize);
            tasks.par_bridge().for_each_init(|| None, play_all);
        } else {
            play_all(&mut None, games);
        }
        if plan.aim.is_points() && rules.scoring == Scoring::BlockBattle {
            send_garbage(games, &scores, rules);
        }
        let explorers = games.partition_point(|game| game.is_explorer);
        keep_high(&mut games[..explorers], rules);
        // A sample from each game in turn, since those of one game are much alike.
        let mut samples = Vec::new();
        for _ in 0..plan.steps {
            samples.extend(games.iter_mut().filter_map(|game| game.samples.pop()));
        }
        samples
    }
}

impl Job for LearningJob {
    const KIND: &str = "learning";
    type Outcome = LearningReport;

    fn run(&self, control: &JobControl) -> Result<LearningReport> {
        let Self { start, plan, .. } = self;
        let Learner { mut weights, mut squares, warm, mut games } = self.learner()?;
        let feed = &start.strategy.feed(&start.game);
        let (rounds, mut backups) = (plan.rounds(), 0);
        let mut stream =
            random::stream(random::derive(self.seed, Purpose::Optimizer, self.generation, 0));
        let whole = |weights: &Transposed| {
            start.strategy.quantised.then(|| Quantised::of(&weights.layers[0], feed.slots))
        };
        let [mut frozen, mut next] = [(); 2]
            .map(|()| Arc::new(Transposed { quantised: whole(&weights), ..weights.clone() }));
        let (mut samples, mut loss, mut count) = (Vec::new(), 0.0, 0);

        // Each round's backups run beside the update of the round before, so no thread waits. The
        // last turn only updates.
        for round in 0..=rounds {
            control.check()?;
            let generations = (self.generation - 1) as f64 + round as f64 / rounds as f64;
            let progress = generations / plan.schedule as f64;
            let maturity = if warm { 1.0 } else { progress };
            let games = if round < rounds { &mut games[..] } else { &mut [] };
            let mut learn = || {
                let update = Update {
                    weights: &mut weights,
                    squares: &mut squares,
                    feed,
                    samples: &samples,
                    rate: plan.rate_at(progress),
                    contrast: plan.contrast as f32,
                    huber: plan.aim.huber(),
                };
                let lost = update.apply();
                if progress < RECYCLING_SHARE {
                    recycle_dead_units(start, &mut weights, &mut squares, &mut stream);
                }
                // Between rounds, this copy would keep every other thread waiting.
                let next = Arc::make_mut(&mut next);
                next.copy_from(&weights);
                next.quantised = whole(&weights);
                lost
            };
            let mut back_up = || self.back_up(games, &frozen, maturity);
            // The backups end last, so on this thread they wait for no other to wake.
            let (fresh, lost) =
                if is_in_pool() { rayon::join(back_up, learn) } else { (back_up(), learn()) };
            std::mem::swap(&mut frozen, &mut next);
            (loss, count, samples) = (loss + lost, count + samples.len(), fresh);
            let rivals = samples
                .iter()
                .filter(|sample| matches!(sample.target, Target::One { rival: Some(_), .. }))
                .count();
            let made = games.len() as u64 * plan.steps + rivals as u64;
            backups += made;
            control.add_pieces(made);
        }

        let loss = loss / count.max(1) as f64;
        let (weights, squares) = (PerWeight::of(&weights), PerWeight::of(&squares));
        let cap = plan.cap_at(1.0);
        let divergence =
            if !loss.is_finite() || !weights.values.iter().all(|weight| weight.is_finite()) {
                Some("its weights are no longer finite".into())
            } else if loss > cap {
                Some(format!(
                    "its values are off by {loss:.1e} on average, and none should pass {cap:.0}"
                ))
            } else if games.len() >= 32 && !games.iter().any(|game| game.discerned) {
                Some("it gives every move the same value".into())
            } else {
                None
            };
        let games = games
            .into_iter()
            .filter(|_| !plan.aim.is_points() && !start.game.hold && !start.game.has_attack())
            .map(TrainingGame::save)
            .collect();
        let learner = SavedLearner { weights, squares, warm, games };
        Ok(LearningReport { learner, backups, loss, divergence })
    }
}
