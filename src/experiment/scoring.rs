//! From members to fitness: the rounds of games in one generation.

use std::ops::Range;

use super::{
    config::{Fitness, Objective},
    validation::seeds,
};
use crate::{
    Result,
    bridge::Cartridge,
    measure::{Ending, GameRecord, Lab, MatchRecord},
    player::Model,
    random::Purpose,
};

/// The conditions that all members of a generation meet.
pub(super) struct Trial<'a> {
    pub settings: &'a Fitness,
    pub seed: u64,
    pub generation: u64,
    pub cap: u64,
    /// The last leader: the opponent in matches, and the pilot that sets the levels of splitting.
    pub guide: &'a Model,
    pub rom: Option<&'a Cartridge>,
}

pub(super) struct Scores {
    /// Each member's objective over all the games it played.
    pub fitness: Vec<f64>,
    /// What the optimizer is told: the fitness, except that contenders come first.
    pub standing: Vec<f64>,
    pub capped_share: f64,
    pub pieces: u64,
}

/// One member's totals.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    /// Of score, lines, log10 lines or wins, as the objective asks.
    sum: f64,
    games: u64,
    deaths: u64,
    capped: u64,
    pieces: u64,
}

impl Tally {
    fn add_game(&mut self, game: &GameRecord, objective: Objective) {
        self.sum += if objective == Objective::Score { game.score } else { game.lines } as f64;
        self.games += 1;
        self.deaths += u64::from(game.ended == Ending::Died);
        self.capped += u64::from(game.ended == Ending::Capped);
        self.pieces += game.pieces;
    }

    fn add_match(&mut self, record: &MatchRecord) {
        self.sum += record.credit();
        self.games += 1;
        self.capped += u64::from(record.verdict.is_none());
        self.pieces += 2 * record.rounds;
    }

    fn fitness(&self, objective: Objective) -> f64 {
        let per = if objective == Objective::LinesPerDeath { self.deaths + 1 } else { self.games };
        self.sum / per as f64
    }
}

impl Trial<'_> {
    pub fn first_seeds(&self) -> Vec<u64> {
        self.seeds(0..self.settings.games)
    }

    fn seeds(&self, indices: Range<u64>) -> Vec<u64> {
        seeds(self.seed, Purpose::Training, self.generation, indices)
    }

    pub fn score(&self, members: &[Model], lab: &Lab) -> Result<Scores> {
        let Fitness { objective, games, contenders, .. } = *self.settings;
        let fitness_of = |tallies: &[Tally]| -> Vec<f64> {
            tallies.iter().map(|tally| tally.fitness(objective)).collect()
        };
        let mut tallies = vec![Tally::default(); members.len()];
        self.play_round(members, &self.first_seeds(), &mut tallies, lab)?;
        let capped: u64 = tallies.iter().map(|tally| tally.capped).sum();

        let mut order = best_first(&fitness_of(&tallies));
        if contenders > 0.0 {
            order.truncate(((contenders * members.len() as f64).round() as usize).max(1));
            let models: Vec<Model> = order.iter().map(|&index| members[index].clone()).collect();
            let mut pooled: Vec<Tally> = order.iter().map(|&index| tallies[index]).collect();
            let seeds = self.seeds(games..games + self.settings.contender_games);
            self.play_round(&models, &seeds, &mut pooled, lab)?;
            order.iter().zip(pooled).for_each(|(&index, tally)| tallies[index] = tally);
        }

        let fitness = fitness_of(&tallies);
        Ok(Scores {
            standing: contenders_first(&fitness, &order),
            fitness,
            capped_share: capped as f64 / (games * members.len() as u64) as f64,
            pieces: tallies.iter().map(|tally| tally.pieces).sum(),
        })
    }

    fn play_round(
        &self,
        models: &[Model],
        seeds: &[u64],
        tallies: &mut [Tally],
        lab: &Lab,
    ) -> Result<()> {
        let Fitness { objective, danger, states, .. } = *self.settings;
        if objective == Objective::Splitting {
            for &seed in seeds {
                let estimates = lab.rough_estimates(models, self.guide, danger, states, seed)?;
                for (tally, rough) in tallies.iter_mut().zip(estimates) {
                    tally.sum += rough.log10_lines;
                    tally.games += 1;
                    tally.pieces += rough.pieces;
                }
            }
        } else if objective == Objective::Wins {
            let played = lab.matches(models, self.guide, seeds, self.cap)?;
            for (tally, matches) in tallies.iter_mut().zip(played) {
                matches.iter().for_each(|record| tally.add_match(record));
            }
        } else {
            let played = match self.rom {
                Some(rom) => lab.emulate(models, rom, seeds, self.cap)?,
                None => lab.play(models, seeds, self.cap)?,
            };
            for (tally, games) in tallies.iter_mut().zip(played) {
                games.iter().for_each(|game| tally.add_game(game, objective));
            }
        }
        Ok(())
    }
}

/// Indices by falling fitness. Of equals, the earlier comes first.
pub(super) fn best_first(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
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
        assert_eq!(best_first(&standing), [2, 0, 1, 3]);
        assert_eq!([standing[0], standing[2], standing[3]], [50.0, 60.0, -20.0]);
        assert_eq!(contenders_first(&[50.0, 20.0], &[0]), [50.0, 20.0]);
    }

    #[test]
    fn each_objective_reads_the_same_games_its_own_way() {
        let game =
            |lines, ended| GameRecord { seed: 0, lines, score: 100 * lines, pieces: 9, ended };
        let games = [game(10, Ending::Died), game(40, Ending::Capped), game(40, Ending::Capped)];
        for (objective, expected) in
            [(Objective::Score, 3000.0), (Objective::Lines, 30.0), (Objective::LinesPerDeath, 45.0)]
        {
            let mut tally = Tally::default();
            games.iter().for_each(|game| tally.add_game(game, objective));
            assert_eq!(tally.fitness(objective), expected);
        }
    }
}
