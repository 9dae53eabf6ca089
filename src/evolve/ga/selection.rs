//! Choosing parents. Members are named by rank: 0 is the best.

use super::settings::{GaSettings, Selection};
use crate::{
    evolve::population::members_in,
    random::{Stream, below, unit},
};

/// The members that may breed.
pub(super) struct Pool<'a> {
    settings: &'a GaSettings,
    /// Fitness by rank, raised if need be until none is negative.
    merit: Vec<f64>,
    /// The running total of `merit`.
    wheel: Vec<f64>,
}

impl<'a> Pool<'a> {
    /// `fitness` is that of the whole population, best first.
    pub fn new(settings: &'a GaSettings, fitness: &[f64]) -> Self {
        let size = members_in(settings.parent_share, fitness.len()).max(2);
        let floor = fitness.iter().copied().fold(0.0, f64::min);
        let merit: Vec<f64> = fitness[..size].iter().map(|value| value - floor).collect();
        let running_total = |total: &mut f64, merit: &f64| {
            *total += merit;
            Some(*total)
        };
        let wheel = merit.iter().scan(0.0, running_total).collect();
        Self { settings, merit, wheel }
    }

    /// The ranks of a child's two parents.
    pub fn parents(&self, stream: &mut Stream) -> [usize; 2] {
        if self.settings.selection == Selection::TournamentPair {
            let entrants = self.entrants(None, stream);
            return [entrants[0], entrants[1]];
        }
        let first = self.parent(None, stream);
        [first, self.parent(self.settings.distinct_parents.then_some(first), stream)]
    }

    /// The first parent's share of the pair's merit.
    pub fn share_of_first(&self, [first, second]: [usize; 2]) -> f64 {
        let share = self.merit[first] / (self.merit[first] + self.merit[second]);
        if share.is_nan() { 0.5 } else { share }
    }

    fn parent(&self, barred: Option<usize>, stream: &mut Stream) -> usize {
        match self.settings.selection {
            Selection::Roulette => self.spin(barred, stream),
            Selection::Truncation => self.any(barred.as_slice(), stream),
            Selection::Tournament | Selection::TournamentPair => self.entrants(barred, stream)[0],
        }
    }

    /// A rank in proportion to its merit, or any rank if there is no merit to go by.
    fn spin(&self, barred: Option<usize>, stream: &mut Stream) -> usize {
        let last = self.wheel.len() - 1;
        let gap = barred.map_or(0.0, |rank| self.merit[rank]);
        let total = self.wheel[last] - gap;
        let mut point = unit(stream) * total;
        if barred.is_some_and(|rank| point >= self.wheel[rank] - gap) {
            point += gap;
        }
        let rank = self.wheel.partition_point(|&edge| edge <= point);
        if total > 0.0 && rank <= last && Some(rank) != barred {
            rank
        } else {
            self.any(barred.as_slice(), stream)
        }
    }

    /// The distinct entrants of a tournament, best first.
    fn entrants(&self, barred: Option<usize>, stream: &mut Stream) -> Vec<usize> {
        let mut taken = Vec::from_iter(barred);
        for _ in 0..self.settings.tournament_size.min(self.merit.len() - taken.len()) {
            let rank = self.any(&taken, stream);
            taken.insert(taken.partition_point(|&other| other < rank), rank);
        }
        taken.retain(|&rank| Some(rank) != barred);
        taken
    }

    /// A uniform draw among the ranks that are not in `taken`, which is sorted.
    fn any(&self, taken: &[usize], stream: &mut Stream) -> usize {
        let draw = below(stream, self.merit.len() - taken.len());
        taken.iter().fold(draw, |rank, &other| rank + usize::from(rank >= other))
    }
}
