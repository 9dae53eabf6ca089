//! Judging leaders on validation seeds, and keeping the best few for the playoff.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    experiment::{Experiment, Judging, Merit, Metric, Trial},
    measure::{Ending, Evaluator, Statistics, compare::Figure, knows_lines_per_death, stats},
    player::Model,
    random::{self, Purpose},
};

/// The totals of a leader's validation games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Validation {
    pub games: u64,
    pub deaths: u64,
    pub lines: u64,
    pub score: u64,
    /// Lines per game by splitting.
    pub estimate: Option<f64>,
    /// The mean of `champion.metric`, if the totals above do not give it.
    #[serde(default)]
    pub metric: Option<f64>,
}

impl Validation {
    /// Validates a leader. Every generation meets the same seeds.
    pub fn of(model: &Model, judging: &Judging, evaluator: &Evaluator) -> Result<Self> {
        Self::default().add_round(0, judging.validation, model, judging, evaluator)
    }

    /// Pools further games on fresh seeds. A sharper estimate replaces the first.
    pub fn with_playoff(
        self,
        playoff: Trial,
        model: &Model,
        judging: &Judging,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let mut pooled = self.add_round(1, playoff, model, judging, evaluator)?;
        // In a mean of the two rounds, one without a death would hide all those of the other.
        if let Merit::Formula(quantity) = &judging.merit
            && quantity.may_divide_by_zero()
        {
            let seeds = [seeds_of(0, self.games, judging), seeds_of(1, playoff.games, judging)];
            let both = evaluator.measure(model, &seeds.concat(), judging.cap)?;
            pooled.metric = Some(quantity.of(both.statistics()));
        }
        Ok(pooled)
    }

    fn add_round(
        mut self,
        round: u64,
        Trial { games, splitting }: Trial,
        model: &Model,
        judging: &Judging,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let (seeds, cap) = (seeds_of(round, games, judging), judging.cap);
        let follows = judging.merit.quantity().is_some_and(|quantity| quantity.needs_moves());
        let models = std::slice::from_ref(model);
        let played = evaluator.follow_each(models, &seeds, cap, follows)?.remove(0);
        let metric = match &judging.merit {
            Merit::Formula(quantity) => Some(quantity.of(&Statistics::of(&played, &model.game))),
            Merit::Wins { opponent } => {
                Some(share_won(model, &opponent.0, &seeds, cap, evaluator)?)
            }
            Merit::Total(_) => None,
        };
        let share = games as f64 / (self.games + games) as f64;
        self.metric = metric.map(|new| self.metric.unwrap_or(0.0) * (1.0 - share) + new * share);
        for game in played {
            self.games += 1;
            self.deaths += u64::from(game.ended == Ending::Died);
            self.lines += game.lines;
            self.score += game.score;
        }
        if let Some(splitting) = splitting {
            let seed = random::derive(judging.seed, Purpose::Validation, round, games);
            let estimate = evaluator.estimate_unchecked(model, model, &splitting, seed)?;
            self.estimate = Some(estimate.mean_lines);
        }
        Ok(self)
    }

    /// The estimate under splitting, and all lines if no game died. `None` if the cap hides it.
    pub fn lines_per_death(&self, experiment: &Experiment) -> Option<f64> {
        let Self { games, deaths, lines, .. } = *self;
        let is_known = knows_lines_per_death(&experiment.game, games, deaths, lines);
        self.estimate.or(is_known.then(|| lines as f64 / deaths.max(1) as f64))
    }

    /// The result in any metric that was measured.
    pub fn figure(&self, metric: &Metric, experiment: &Experiment) -> Option<Figure> {
        let mean = |total: u64| total as f64 / self.games as f64;
        Some(match metric {
            Metric::LinesPerDeath => match self.lines_per_death(experiment) {
                Some(value) => Figure { value, is_bound: self.never_died() },
                None => Figure::at_least(mean(self.lines)),
            },
            Metric::Lines => Figure::measured(mean(self.lines)),
            Metric::Score => Figure::measured(mean(self.score)),
            _ => Figure::measured(self.metric.filter(|_| *metric == experiment.champion.metric)?),
        })
    }

    /// The result in `champion.metric`.
    pub fn result(&self, experiment: &Experiment) -> Figure {
        self.figure(&experiment.champion.metric, experiment).unwrap_or(Figure::at_least(0.0))
    }

    /// Higher is better. All leaders have one cap, so their deaths rank them even if it is short.
    /// Those that never died tie: their lines differ only by what was left on the board.
    pub fn rank(&self, experiment: &Experiment) -> f64 {
        match experiment.champion.metric {
            Metric::LinesPerDeath if self.never_died() => f64::INFINITY,
            Metric::LinesPerDeath => {
                self.estimate.unwrap_or(self.lines as f64 / self.deaths as f64)
            }
            _ => self.result(experiment).value,
        }
    }

    pub fn never_died(&self) -> bool {
        self.estimate.is_none() && self.deaths == 0
    }
}

fn seeds_of(round: u64, games: u64, judging: &Judging) -> Vec<u64> {
    random::seeds(judging.seed, Purpose::Validation, round, 0..games)
}

/// Of a match on each seed. A draw is half a win.
pub(super) fn share_won(
    model: &Model,
    opponent: &Model,
    seeds: &[u64],
    cap: u64,
    evaluator: &Evaluator,
) -> Result<f64> {
    let matches = evaluator.matches(std::slice::from_ref(model), opponent, seeds, cap)?;
    Ok(stats::mean(&matches[0].iter().map(|record| record.credit()).collect::<Vec<_>>()))
}

/// A validated leader, or a validated member of a front or an archive.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Finalist {
    pub generation: u64,
    pub model: Model,
    pub validation: Validation,
}

/// Puts a newcomer among the `most` finalists, which are kept best first. It goes before those it
/// ties with, and takes the place of an earlier self.
pub(super) fn admit(
    finalists: &mut Vec<Finalist>,
    new: Finalist,
    most: usize,
    experiment: &Experiment,
) {
    finalists.retain(|finalist| finalist.model != new.model);
    let rank = new.validation.rank(experiment);
    let place = finalists.partition_point(|finalist| finalist.validation.rank(experiment) > rank);
    finalists.insert(place, new);
    finalists.truncate(most);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(metric: Metric, leaders: &[(f32, u64, u64)]) -> Vec<u64> {
        let mut experiment = Experiment::default();
        experiment.champion.metric = metric;
        let (mut finalists, lee) = (Vec::new(), Model::builtin("lee").unwrap());
        for (generation, &(weight, lines, deaths)) in (1..).zip(leaders) {
            let validation =
                Validation { games: 4, deaths, lines, score: lines, ..Validation::default() };
            let new = Finalist {
                generation,
                model: lee.with_weights(vec![weight; 4]).unwrap(),
                validation,
            };
            admit(&mut finalists, new, 3, &experiment);
        }
        finalists.iter().map(|finalist| finalist.generation).collect()
    }

    #[test]
    fn survivors_tie_and_the_later_one_goes_first() {
        let leaders = [(1.0, 900, 0), (2.0, 950, 1), (3.0, 898, 0), (4.0, 100, 4)];
        assert_eq!(order(Metric::LinesPerDeath, &leaders), [3, 1, 2]);
        assert_eq!(order(Metric::Score, &leaders), [2, 1, 3]);
    }

    #[test]
    fn a_leader_that_leads_again_holds_one_place() {
        let leaders = [(1.0, 50, 4), (2.0, 90, 4), (2.0, 90, 4), (2.0, 90, 4)];
        assert_eq!(order(Metric::LinesPerDeath, &leaders), [4, 1]);
    }
}
