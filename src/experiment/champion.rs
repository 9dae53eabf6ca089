//! The end of a run: the playoff, the test, and the files that record them.

use serde::Serialize;

use super::{
    Context, Event, Experiment,
    config::UseSplitting,
    folder::{CHAMPION, Folder, GAMES, REPORT, SUMMARY},
    tables,
    training::{State, Stop},
    validation::{Validation, admit, play, seeds},
};
use crate::{
    Error, Result,
    measure::{Estimate, Summary},
    player::Model,
    random::{self, Purpose},
};

pub(super) const SUMMARY_FORMAT: u32 = 1;
/// With fewer deaths, the 95% interval of lines per death spans more than a factor of about 2.5.
const ENOUGH_DEATHS: u64 = 20;

/// `summary.json`.
#[derive(Serialize)]
struct RunSummary<'a> {
    format: u32,
    name: &'a str,
    seed: u64,
    generations: u64,
    stopped_by: Stop,
    training_pieces: u64,
    champion_generation: u64,
    finalists: Vec<Standing>,
    test: Summary,
    estimate: Option<Estimate>,
}

#[derive(Serialize)]
struct Standing {
    generation: u64,
    #[serde(flatten)]
    validation: Validation,
}

impl Experiment {
    /// Says in a leader's model where it came from.
    pub(super) fn label(&self, leader: Model, generation: u64) -> Model {
        leader.named(
            &self.name,
            &format!("The leader of generation {generation}, seed {}.", self.seed),
        )
    }
}

/// Chooses the champion, tests it and writes the final files. `state` is a copy that no checkpoint
/// sees, so a run that is extended later goes on as if this had never happened.
pub(super) fn crown(
    experiment: &Experiment,
    mut state: State,
    stopped_by: Stop,
    folder: &Folder,
    context: Context,
) -> Result<()> {
    let (settings, lab) = (&experiment.champion, context.lab);
    state.validate(experiment, context)?;

    let mut finalists = state.finalists;
    if finalists.len() > 1 && settings.playoff_games > 0 {
        (context.notify)(Event::Playoff);
        finalists.sort_by_key(|finalist| finalist.generation);
        for mut finalist in std::mem::take(&mut finalists) {
            let model = experiment.model(finalist.weights.clone())?;
            finalist.validation = finalist.validation.with_playoff(&model, experiment, lab)?;
            admit(&mut finalists, finalist, settings);
        }
    }
    let winner = &finalists[0];
    let champion = experiment.label(experiment.model(winner.weights.clone())?, winner.generation);

    (context.notify)(Event::Testing);
    let seeds = seeds(experiment.seed, Purpose::Test, 0, 0..settings.test_games);
    let games = play(lab, &champion, &seeds, settings.max_pieces)?;
    let test = Summary::of(&games);
    let wants_estimate = match settings.splitting {
        UseSplitting::Never => false,
        UseSplitting::Auto => test.deaths < ENOUGH_DEATHS.min(test.games),
        UseSplitting::Always => true,
    };
    let seed = random::derive(experiment.seed, Purpose::Test, 1, 0);
    let splitting = settings.splitting_to(settings.precision);
    let estimate = wants_estimate.then(|| lab.estimate(&champion, &splitting, seed)).transpose()?;

    let summary = RunSummary {
        format: SUMMARY_FORMAT,
        name: &experiment.name,
        seed: experiment.seed,
        generations: state.generations,
        stopped_by,
        training_pieces: state.pieces,
        champion_generation: winner.generation,
        finalists: finalists
            .iter()
            .map(|f| Standing { generation: f.generation, validation: f.validation })
            .collect(),
        test,
        estimate,
    };
    // A report drawn while the run was under way would pass for the final one.
    folder.remove(REPORT)?;
    folder.write(CHAMPION, champion.to_json())?;
    folder.write(GAMES, tables::to_csv(&games, true)?)?;
    folder.write(SUMMARY, to_json(&summary)?)
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value);
    Ok(text.map_err(|cause| Error::Failed(format!("cannot format JSON: {cause}")))? + "\n")
}
