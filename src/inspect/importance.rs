//! What a change to a player costs it in play.

use serde::Serialize;

use crate::{
    Result,
    game::Rules,
    measure::{Evaluator, GameRecord, Quantity, Statistic, Statistics, Summary, stats},
    player::Model,
    random::Series,
};

/// No lower board is tried.
const LOWEST: u8 = 5;
/// The games that tell how long a board's games are.
const PILOT_GAMES: u64 = 8;
/// A game is capped at this many times its share of the pieces, but never below the least cap.
const CAP_FACTOR: u64 = 8;
const LEAST_CAP: u64 = 200;
/// A task of up to this many pieces is always played whole.
const LEAST_TASK: u64 = 1000;

/// What a player was trained for, if not to last: a metric, and the pieces of a game.
pub(crate) type Task = (Quantity, u64);

/// The share of a player's result that a change takes away. It is negative if the change helps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Loss {
    pub share: f64,
    /// 95%. There is none if the unchanged player achieved nothing.
    pub interval: Option<[f64; 2]>,
}

/// The games on which a player is set against changed copies of itself.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Trials {
    pub rules: Rules,
    pub games: u64,
    pub max_pieces: u64,
    /// What is measured of each game.
    pub metric: Quantity,
    /// Whether the cap ends the task, and so hides nothing.
    #[serde(skip)]
    pub is_task: bool,
    /// Of the unchanged player.
    pub mean: f64,
    /// How many of its games reached the cap.
    pub capped: u64,
}

/// A player that minds its attack is judged by that, and not by how long it lasts.
pub(super) fn task_of_attacker(model: &Model) -> Option<Task> {
    let minds_attack = model.strategy.meaning.is_priced()
        || model.strategy.features.iter().any(|feature| feature.is_counted());
    (model.game.has_attack() && minds_attack).then_some((Statistic::Attack.into(), LEAST_TASK))
}

/// Plays `model` and each of the `changed` on the same seeds, in about so many `pieces` in all.
pub(super) fn losses(
    model: &Model,
    changed: &[Model],
    task: Option<Task>,
    (games, pieces, seed): (u64, u64, u64),
    evaluator: &Evaluator,
) -> Result<(Trials, Vec<Loss>)> {
    let share = pieces / games / (changed.len() as u64 + 1);
    let (affordable, is_task) = ((CAP_FACTOR * share).max(LEAST_CAP), task.is_some());
    let usual = if model.game.is_steady() { Statistic::Lines } else { Statistic::Score };
    let (rules, metric, max_pieces) = match task {
        Some((metric, cap)) => (model.game, metric, cap.min(affordable.max(LEAST_TASK))),
        None => (affordable_rules(model, share, seed, evaluator)?, usual.into(), affordable),
    };
    let seeds = Series::EVALUATION_GAMES.seeds(seed, 0..games);
    let models = [model].into_iter().chain(changed).map(|model| model.with_rules(rules));
    let models = models.collect::<Result<Vec<_>>>()?;
    let records = evaluator.follow_each(&models, &seeds, max_pieces, metric.needs_moves())?;

    let result = |game: &GameRecord| metric.of(&Statistics::of(&[*game], &rules));
    let results: Vec<Vec<f64>> =
        records.iter().map(|games| games.iter().map(result).collect()).collect();
    let capped = Summary::capped(&records[0]);
    let trials = Trials {
        rules,
        games,
        max_pieces,
        metric,
        is_task,
        mean: stats::mean(&results[0]),
        capped,
    };
    Ok((trials, results[1..].iter().map(|after| Loss::between(&results[0], after)).collect()))
}

/// The model's rules, on the highest board up to its own where a game takes at most so many pieces.
fn affordable_rules(model: &Model, pieces: u64, seed: u64, evaluator: &Evaluator) -> Result<Rules> {
    let (own, seeds) = (model.game, Series::IMPORTANCE_PILOT.seeds(seed, 0..PILOT_GAMES));
    let mut chosen = None;
    for height in (LOWEST..=own.height).filter(|_| own.is_steady()) {
        // Some rules and some features allow only their own height.
        let Ok(lowered) = model.with_rules(Rules { height, ..own }) else { continue };
        let games = evaluator.play(&lowered, &seeds, CAP_FACTOR * pieces + 1)?;
        if games.iter().map(|game| game.pieces).sum::<u64>() > PILOT_GAMES * pieces {
            return Ok(chosen.unwrap_or(lowered.game));
        }
        chosen = Some(lowered.game);
    }
    Ok(own)
}

impl Loss {
    /// From the results of the same seeds. The interval is a paired t interval on the logarithm of the
    /// ratio of the means.
    pub(super) fn between(before: &[f64], after: &[f64]) -> Self {
        let (old, new, count) = (stats::mean(before), stats::mean(after), before.len() as f64);
        let margin = |gaps: &[f64]| {
            stats::t_quantile(0.975, count - 1.0) * stats::standard_deviation(gaps) / count.sqrt()
        };
        if old == 0.0 {
            return Self::default();
        }
        // A formula may be negative, and then has no logarithm.
        if old < 0.0 || new < 0.0 {
            let gaps: Vec<f64> =
                before.iter().zip(after).map(|(a, b)| (a - b) / old.abs()).collect();
            let (share, margin) = (stats::mean(&gaps), margin(&gaps));
            return Self { share, interval: Some([share - margin, share + margin]) };
        }
        let relative = |(before, after): (&f64, &f64)| {
            before / old - if new > 0.0 { after / new } else { 0.0 }
        };
        let gaps: Vec<f64> = before.iter().zip(after).map(relative).collect();
        let margin = margin(&gaps);
        let interval = [margin, -margin].map(|side| 1.0 - new / old * libm::exp(side));
        Self { share: 1.0 - new / old, interval: Some(interval) }
    }
}
