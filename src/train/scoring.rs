//! From members to fitness: the rounds of games in one generation.

use std::ops::Range;

use super::{
    GenerationRow,
    objective::{ContestRound, MemberTotals},
};
use crate::{
    Error, Result,
    evolve::{Fitness, ranking},
    experiment::{Contest, Experiment, SecondRound},
    measure::{Evaluator, Statistics, stats},
    player::Model,
    random::{self, Purpose},
};

/// One generation of a contest: the conditions that all its members meet.
pub(super) struct Heat<'a> {
    pub contest: &'a Contest,
    pub seed: u64,
    pub generation: u64,
    pub cap: u64,
    /// See [`ContestRound::guide`].
    pub guide: &'a Model,
    /// See [`ContestRound::follows`].
    pub follows: bool,
}

pub(super) struct Scores {
    pub fitness: Fitness,
    pub capped_share: f64,
    /// How many members were too safe to measure.
    pub bounds: usize,
}

impl Scores {
    /// The columns that describe the members' fitness.
    pub fn row(&self) -> GenerationRow {
        let mut fitness = self.fitness.values.clone();
        fitness.sort_by(f64::total_cmp);
        GenerationRow {
            best_fitness: stats::quantile(&fitness, 1.0),
            mean_fitness: stats::mean(&fitness),
            min_fitness: stats::quantile(&fitness, 0.0),
            q25_fitness: stats::quantile(&fitness, 0.25),
            median_fitness: stats::quantile(&fitness, 0.5),
            q75_fitness: stats::quantile(&fitness, 0.75),
            capped_share: self.capped_share,
            ..GenerationRow::default()
        }
    }
}

impl Heat<'_> {
    pub fn first_seeds(&self) -> Vec<u64> {
        self.seeds(0..self.contest.games)
    }

    fn seeds(&self, indices: Range<u64>) -> Vec<u64> {
        random::seeds(self.seed, Purpose::Training, self.generation, indices)
    }

    pub fn score(&self, members: &[Model], evaluator: &Evaluator) -> Result<Scores> {
        let Contest { objective, games, second_round, setup, .. } = self.contest;
        let (games, fitness) =
            (*games, |totals: &MemberTotals| objective.fitness(totals, &setup.rules));
        let fitness_of = |all_totals: &[MemberTotals]| -> Vec<f64> {
            all_totals.iter().map(|totals| fitness(totals)[0]).collect()
        };
        let play = |members: &[Model], indices, all_totals: &mut [MemberTotals]| {
            let Self { cap, guide, follows, .. } = *self;
            let round = ContestRound { members, seeds: &self.seeds(indices), cap, guide, follows };
            objective.play(&round, evaluator, all_totals)
        };
        let mut all_totals = vec![MemberTotals::default(); members.len()];
        play(members, 0..games, &mut all_totals)?;
        let capped: u64 = all_totals.iter().map(|totals| totals.capped).sum();

        let mut order = ranking(&fitness_of(&all_totals));
        if let Some(SecondRound { share, games: more_games }) = *second_round {
            order.truncate(((share * members.len() as f64).round() as usize).max(1));
            let models: Vec<Model> = order.iter().map(|&index| members[index].clone()).collect();
            let mut pooled: Vec<MemberTotals> =
                order.iter().map(|&index| all_totals[index].clone()).collect();
            play(&models, games..games + more_games, &mut pooled)?;
            order.iter().zip(pooled).for_each(|(&index, totals)| all_totals[index] = totals);
        }

        let objectives: Vec<_> = all_totals.iter().map(fitness).collect();
        let values: Vec<f64> = objectives.iter().map(|all| all[0]).collect();
        let followed = all_totals.iter().filter(|_| self.follows);
        Ok(Scores {
            fitness: Fitness {
                standing: contenders_first(&values, &order),
                values,
                objectives,
                behaviours: followed
                    .map(|totals| Statistics::of(&totals.records, &self.guide.game))
                    .collect(),
                pieces: all_totals.iter().map(|totals| totals.pieces).sum(),
            },
            capped_share: capped as f64 / (games * members.len() as u64) as f64,
            bounds: all_totals.iter().filter(|totals| totals.is_bound).count(),
        })
    }
}

/// The fitness of some members in `generation`, under the main settings and the highest cap.
pub(crate) fn fitness_of(
    experiment: &Experiment,
    members: &[Vec<f32>],
    leader: Option<&[f32]>,
    generation: u64,
    follows: bool,
    evaluator: &Evaluator,
) -> Result<Fitness> {
    let experiment = &experiment.supplied_by(&evaluator.scorers)?;
    let contest = &Contest::of(experiment, experiment.stages.len() + 1)?;
    contest.check_size(members.len())?;
    let blank = contest.setup.blank()?;
    let model = |(row, weights): (usize, &Vec<f32>)| {
        let model = blank.with_weights(weights.clone());
        model.map_err(|cause| Error::Input(format!("row {row}: {cause}")))
    };
    let members = members.iter().enumerate().map(model).collect::<Result<Vec<_>>>()?;
    let Some(first) = members.first() else { return Ok(Fitness::default()) };
    let guide = leader.or(experiment.training.start_weights.as_deref()).unwrap_or(first.weights());
    let heat = Heat {
        contest,
        seed: experiment.seed,
        generation,
        cap: contest.cap.highest(),
        guide: &blank.with_weights(guide.into())?,
        follows,
    };
    Ok(heat.score(&members, evaluator)?.fitness)
}

/// A second round takes the luck out of the contenders' fitness but not out of the others', who
/// would then overtake members that beat them on the same seeds. So the others are lowered, all by
/// the same amount, until none is ahead of a contender.
fn contenders_first(fitness: &[f64], contenders: &[usize]) -> Vec<f64> {
    let mut is_other = vec![true; fitness.len()];
    contenders.iter().for_each(|&index| is_other[index] = false);
    let members = || fitness.iter().copied().zip(is_other.iter().copied());
    let floor = contenders.iter().map(|&index| fitness[index]).fold(f64::INFINITY, f64::min);
    let top = members().filter(|&(_, other)| other).map(|(value, _)| value).fold(floor, f64::max);
    let lower = |value: f64| (value - (top - floor)).min(floor.next_down());
    members()
        .map(|(value, other)| if other && top > floor { lower(value) } else { value })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_one_overtakes_a_contender_by_playing_less() {
        let standing = contenders_first(&[50.0, 80.0, 60.0, 10.0], &[0, 2]);
        assert_eq!(ranking(&standing), [2, 0, 1, 3]);
        assert_eq!([standing[0], standing[2], standing[3]], [50.0, 60.0, -20.0]);
        assert_eq!(contenders_first(&[50.0, 20.0], &[0]), [50.0, 20.0]);
    }
}
