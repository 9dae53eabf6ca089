//! The end of a run: who plays off, who wins, and what the run has to show.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    Context, Event, Finalist, FrontMember, RunState, Test, Validation, retest, test_player,
    validation::admit,
};
use crate::{
    Result,
    evolve::{Elite, ranking},
    experiment::{Experiment, Judging, Retest, TrainingPlan},
    measure::{Estimate, Measurement},
    player::Model,
};

/// What a run ends with.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunResult {
    /// The player that did best on validation seeds.
    pub champion: Model,
    /// The generation that it led. For a member of a front or an archive that was no finalist by
    /// leading one, this is the last.
    pub champion_generation: u64,
    /// How it did on test seeds. It has no games if `champion.test_games` is 0.
    pub test: Measurement,
    /// Its lines per game by splitting, if the settings called for that.
    pub estimate: Option<Estimate>,
    /// The share of its test matches that it won, under the metric "wins".
    pub wins: Option<f64>,
    /// Under several objectives, the Pareto front, in rising order of the first.
    pub front: Vec<FrontMember>,
    /// Under MAP-Elites, the elite of each cell that has one.
    pub archive: Vec<Elite>,
    pub(crate) source: ChampionSource,
    /// After the playoff, the champion first.
    pub(crate) finalists: Vec<Finalist>,
}

/// What a champion was before it was chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChampionSource {
    #[default]
    Leader,
    Front,
    Archive,
}

impl ChampionSource {
    pub fn is_leader(&self) -> bool {
        *self == Self::Leader
    }

    /// What to call a champion from `generation`, in the middle of a sentence.
    pub fn in_words(self, generation: u64) -> String {
        match self {
            Self::Leader => format!("the leader of generation {generation}"),
            Self::Front => "the best member of the front".into(),
            Self::Archive => "an elite of the archive".into(),
        }
    }
}

/// Holds the playoff, and tests its winner. `kept` are the members that the trainer keeps side by
/// side. A leader is only the one of them that looked best in training, so they all get a chance.
pub(super) fn conclude(
    experiment: &Experiment,
    plan: &TrainingPlan,
    mut state: RunState,
    kept: Vec<Elite>,
    context: Context,
) -> Result<RunResult> {
    let judging = &plan.judging;
    state.validate_leader(experiment, judging, context)?;
    let (entrants, front) = match plan.course.retest().filter(|_| !kept.is_empty()) {
        Some(retest) => entrants_and_front(&kept, &state, experiment, retest, judging, context)?,
        None => (state.finalists.clone(), Vec::new()),
    };
    let finalists = play_off(entrants, experiment, judging, context)?;

    let Finalist { generation, model, .. } = finalists[0].clone();
    let source = if experiment.has_front() {
        ChampionSource::Front
    } else if state.finalists.iter().any(|leader| leader.model == model) {
        ChampionSource::Leader
    } else {
        ChampionSource::Archive
    };
    let champion = experiment.label(model, source, generation);

    if judging.test.games > 0 {
        (context.notify)(Event::Testing);
    }
    let Test { games: test, estimate, wins } = test_player(&champion, judging, context.evaluator)?;
    let archive = if experiment.has_front() { Vec::new() } else { kept };
    Ok(RunResult {
        champion,
        champion_generation: generation,
        test,
        estimate,
        wins,
        front,
        archive,
        source,
        finalists,
    })
}

/// Tests the kept members and the best leaders again, for the players that are to play off.
fn entrants_and_front(
    kept: &[Elite],
    state: &RunState,
    experiment: &Experiment,
    retest: &Retest,
    judging: &Judging,
    context: Context,
) -> Result<(Vec<Finalist>, Vec<FrontMember>)> {
    (context.notify)(Event::Playoff);
    let blank = experiment.first_model()?;
    let models = kept.iter().map(|elite| blank.with_weights(elite.weights.clone()));
    let mut models = models.collect::<Result<Vec<_>>>()?;
    for leader in &state.finalists {
        if !models.contains(&leader.model) {
            models.push(leader.model.clone());
        }
    }
    let mut candidates = retest::retest(models, retest, judging, context.evaluator)?;
    let (mut entrants, mut front) = (Vec::new(), Vec::new());
    if experiment.has_front() {
        // No member of the front can then beat the champion in every objective.
        candidates = retest::front(&candidates);
        front = candidates.iter().map(|candidate| candidate.member.clone()).collect();
    }

    // Validation has fewer games than the retest, and could only add luck to what that measured.
    let is_decided = retest::measures_metric(retest, judging);
    if !is_decided && !experiment.has_front() {
        entrants.clone_from(&state.finalists);
    }
    for index in retest::best(&candidates, if is_decided { 1 } else { candidates.len() }) {
        let model = candidates[index].member.model.clone();
        admit(
            &mut entrants,
            entrant(model, state, judging, context)?,
            judging.finalists,
            experiment,
        );
    }
    Ok((entrants, front))
}

/// Validates a kept member, unless it is a finalist already.
fn entrant(
    model: Model,
    state: &RunState,
    judging: &Judging,
    context: Context,
) -> Result<Finalist> {
    if let Some(leader) = state.finalists.iter().find(|leader| leader.model == model) {
        return Ok(leader.clone());
    }
    let validation = Validation::of(&model, judging, context.evaluator)?;
    Ok(Finalist { generation: state.generations, model, validation })
}

/// The entrants after further games, the best first. Of two that tie, the later goes first.
fn play_off(
    mut entrants: Vec<Finalist>,
    experiment: &Experiment,
    judging: &Judging,
    context: Context,
) -> Result<Vec<Finalist>> {
    if let Some(playoff) = judging.playoff.filter(|_| entrants.len() > 1) {
        (context.notify)(Event::Playoff);
        for Finalist { model, validation, .. } in &mut entrants {
            *validation = validation.with_playoff(playoff, model, judging, context.evaluator)?;
        }
    }
    entrants.sort_by_key(|entrant| Reverse(entrant.generation));
    let ranks: Vec<f64> =
        entrants.iter().map(|entrant| entrant.validation.rank(experiment)).collect();
    Ok(ranking(&ranks).into_iter().map(|index| entrants[index].clone()).collect())
}

impl Experiment {
    /// Says in a player's model where it came from.
    pub(crate) fn label(&self, model: Model, source: ChampionSource, generation: u64) -> Model {
        let mut words = source.in_words(generation);
        words[..1].make_ascii_uppercase();
        model.named(&self.name, &format!("{words}, seed {}.", self.seed))
    }
}
