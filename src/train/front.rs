//! The Pareto front that a run with several objectives ends with.

use crate::{
    Result,
    evolve::{Elite, nsga2::dominates},
    experiment::Experiment,
    measure::{Evaluator, Statistics},
    player::Model,
    random::{self, Purpose},
};

/// A player that no other beats in every objective.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FrontMember {
    /// Its result in each of `fitness.objective`, on validation seeds.
    pub objectives: Vec<f64>,
    /// The player.
    pub model: Model,
}

/// Plays all candidates again on the same validation seeds, so that none owes its place to lucky
/// training games. Those that are left are in rising order of the first objective.
pub(crate) fn retested_front(
    experiment: &Experiment,
    candidates: Vec<Elite>,
    evaluator: &Evaluator,
) -> Result<Vec<FrontMember>> {
    let (settings, quantities) = (&experiment.champion, experiment.fitness.objective.quantities());
    let games = settings.validation_games + settings.playoff_games;
    let seeds = random::seeds(experiment.seed, Purpose::Validation, 0, 0..games);
    let blank = experiment.first_model()?;
    let models = candidates.into_iter().map(|it| blank.with_weights(it.weights));
    let models = models.collect::<Result<Vec<_>>>()?;
    let cap = experiment.fitness.cap(u64::MAX, &experiment.game);
    let played = evaluator.follow_each(&models, &seeds, cap, true)?;

    let mut front: Vec<FrontMember> = Vec::new();
    for (model, games) in models.into_iter().zip(played) {
        let statistics = Statistics::of(&games, &experiment.game);
        let objectives: Vec<f64> = quantities.iter().map(|it| it.of(&statistics)).collect();
        if !front
            .iter()
            .any(|it| it.objectives == objectives || dominates(&it.objectives, &objectives))
        {
            front.retain(|it| !dominates(&objectives, &it.objectives));
            front.push(FrontMember { objectives, model });
        }
    }
    front.sort_by(|a, b| a.objectives[0].total_cmp(&b.objectives[0]));
    Ok(front)
}
