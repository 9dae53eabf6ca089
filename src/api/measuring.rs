//! Measuring players, and members for an optimizer that runs its own loop.

use std::path::Path;

use super::{Options, tools::task_of};
use crate::{
    Result,
    evolve::Fitness,
    experiment::Experiment,
    measure::{Estimate, Evaluation, Matches, Measurement, Splitting, Standings},
    player::Model,
    random::Series,
    train,
};

/// Measures a player under its own rules.
pub fn evaluate(model: &Model, evaluation: &Evaluation, options: Options) -> Result<Measurement> {
    evaluation.play(&model.supplied_by(&options.scorers)?, &options.evaluator()?)
}

/// The cap that `evomino eval` gives to a model from this source, if it is of a run for points. A
/// built-in player of modern Tetris has that of the run which made it.
pub fn cap_of_run(source: &Path) -> Option<u64> {
    const MODERN_CAP: u64 = 1000;
    task_of(source).map(|(_, cap)| cap).or_else(|| {
        let model = Model::builtin(source.to_str()?)?;
        model.game.has_attack().then_some(MODERN_CAP)
    })
}

/// Estimates a player's lines per game by multilevel splitting, which works even if it almost
/// never dies. No run trains, validates or tests on the pieces that derive from `seed`.
///
/// ```
/// use evomino::{Model, Options, Splitting};
///
/// let mut model = Model::load("dt-10")?;
/// model.set(&["game.height=8"])?;
/// let mut splitting = Splitting::default();
/// splitting.precision = 0.3;
/// let estimate = evomino::estimate(&model, &splitting, 1, Options::default())?;
/// assert!((400.0..1000.0).contains(&estimate.mean_lines));
/// # Ok::<(), evomino::Error>(())
/// ```
pub fn estimate(
    model: &Model,
    splitting: &Splitting,
    seed: u64,
    options: Options,
) -> Result<Estimate> {
    estimate_guided(model, model, splitting, seed, options)
}

/// Like [`estimate`] under [`Danger::Value`](crate::Danger::Value), but for any player: the risks
/// are those of `guide`, a network that has learned to survive.
pub fn estimate_guided(
    model: &Model,
    guide: &Model,
    splitting: &Splitting,
    seed: u64,
    options: Options,
) -> Result<Estimate> {
    splitting.check()?;
    let seed = Series::EVALUATION_ESTIMATE.seed(seed, 0);
    let [model, guide] = [model, guide].map(|model| model.supplied_by(&options.scorers));
    options.evaluator()?.estimate(&model?, &guide?, splitting, seed)
}

/// Plays two models against each other. The rules are the first model's if they have attack, or else
/// the opponent's if those have. Two classic models play Block Battle.
///
/// ```
/// use evomino::{Matches, Model, Options};
///
/// let (model, opponent) = (Model::load("block-battle")?, Model::load("dellacherie")?);
/// let standings = evomino::versus(&model, &opponent, &Matches::count(4), Options::default())?;
/// assert!(standings.wins > standings.losses);
/// # Ok::<(), evomino::Error>(())
/// ```
pub fn versus(
    model: &Model,
    opponent: &Model,
    matches: &Matches,
    options: Options,
) -> Result<Standings> {
    let [model, opponent] = [model, opponent].map(|model| model.supplied_by(&options.scorers));
    matches.play([&model?, &opponent?], &options.evaluator()?)
}

/// What an optimizer would be told of these members in one generation of an experiment.
///
/// The cap is `fitness.max_pieces` at once, and stages do not apply. `leader` is the last
/// generation's: the opponent in matches, and the player that sets the levels of splitting.
pub fn fitness(
    experiment: &Experiment,
    members: &[Vec<f32>],
    leader: Option<&[f32]>,
    generation: u64,
    options: Options,
) -> Result<Fitness> {
    let experiment = &options.with_scorer_in(experiment)?;
    train::fitness_of(experiment, members, leader, generation, false, &options.evaluator()?)
}

/// Like [`fitness`], and also follows the games to tell what each member did.
pub fn observe(
    experiment: &Experiment,
    members: &[Vec<f32>],
    leader: Option<&[f32]>,
    generation: u64,
    options: Options,
) -> Result<Fitness> {
    let experiment = &options.with_scorer_in(experiment)?;
    train::fitness_of(experiment, members, leader, generation, true, &options.evaluator()?)
}

/// A worker's part: answers a task that a [`Remote`](crate::Remote) was given. Both ends must be
/// the same build.
#[inline]
pub fn work(task: &[u8], options: Options) -> Result<Vec<u8>> {
    train::answer(task, &options.evaluator()?)
}
