//! The end of a run: who plays off, who wins, and what the run has to show.

use super::{
    Context, Event, Finalist, FrontMember, RunState, Test, front::retested_front, test_player,
    validation::admit,
};
use crate::{
    Result,
    evolve::Elite,
    experiment::Experiment,
    measure::{Estimate, Measurement},
    player::Model,
};

/// What a run ends with.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunResult {
    /// The player that did best on validation seeds.
    pub champion: Model,
    /// The generation that it comes from.
    pub champion_generation: u64,
    /// How it did on test seeds.
    pub test: Measurement,
    /// Its lines per game by splitting, if the settings called for that.
    pub estimate: Option<Estimate>,
    /// The share of its test matches that it won, under the metric "wins".
    pub wins: Option<f64>,
    /// Under several objectives, the Pareto front, in rising order of the first.
    pub front: Vec<FrontMember>,
    /// Under MAP-Elites, the elite of each cell that has one.
    pub archive: Vec<Elite>,
    /// After the playoff, the champion first.
    pub(crate) finalists: Vec<Finalist>,
}

/// Holds the playoff, and tests its winner. `kept` are the members that the trainer keeps side by side.
pub(super) fn conclude(
    experiment: &Experiment,
    mut state: RunState,
    kept: Vec<Elite>,
    context: Context,
) -> Result<RunResult> {
    state.validate_leader(experiment, context)?;
    let finalists = play_off(state.finalists, experiment, context)?;
    let champion_generation = finalists[0].generation;
    let champion = experiment.label(finalists[0].model.clone(), champion_generation);

    (context.notify)(Event::Testing);
    let Test { games: test, estimate, wins } =
        test_player(&champion, experiment, context.evaluator)?;
    let (front, archive) = match experiment.has_front() {
        true => (retested_front(experiment, kept, context.evaluator)?, Vec::new()),
        false => (Vec::new(), kept),
    };
    Ok(RunResult { champion, champion_generation, test, estimate, wins, front, archive, finalists })
}

/// The finalists after further games, the best first.
fn play_off(
    mut finalists: Vec<Finalist>,
    experiment: &Experiment,
    context: Context,
) -> Result<Vec<Finalist>> {
    if finalists.len() > 1 && experiment.champion.playoff_games > 0 {
        (context.notify)(Event::Playoff);
        finalists.sort_by_key(|finalist| finalist.generation);
        for mut finalist in std::mem::take(&mut finalists) {
            finalist.validation =
                finalist.validation.with_playoff(&finalist.model, experiment, context.evaluator)?;
            admit(&mut finalists, finalist, experiment);
        }
    }
    Ok(finalists)
}
