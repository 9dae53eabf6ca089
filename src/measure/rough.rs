//! Estimates from a single repeat of splitting, which are cheap enough to serve as fitness.

use super::{
    Danger, Evaluator,
    pilot::{Pilot, PilotJob},
    splitting::{Repeat, RepeatJob},
};
use crate::{
    Result,
    player::Model,
    random::{self, Purpose},
};

/// One repeat's estimate: noisy, but as cheap for a strong player as for a middling one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rough {
    /// Of one more than the lines per game, so that no lines give zero.
    pub log10_lines: f64,
    /// False if the player all but never got past a level. The figure then leaves out the levels
    /// above that one, and may be far too low.
    pub complete: bool,
    pub pieces: u64,
}

impl Rough {
    fn of(repeat: Repeat, pilot_pieces: u64) -> Self {
        let Repeat { lines_per_climb, death_chance, complete, pieces } = repeat;
        let log10_lines = libm::log10(1.0 + lines_per_climb / death_chance.max(1e-200));
        Self { log10_lines, complete, pieces: pieces + pilot_pieces }
    }
}

impl Evaluator {
    /// One repeat for each model, all on the levels that suit `guide`. The pilot's pieces are
    /// shared out among them.
    pub fn rough_estimates(
        &self,
        models: &[Model],
        guide: &Model,
        danger: Danger,
        states: u32,
        seed: u64,
    ) -> Result<Vec<Rough>> {
        let pilot = self.pilot(guide, danger, seed)?;
        let jobs: Vec<_> = models.iter().map(|model| repeat(model, &pilot, states, seed)).collect();
        let rough = |repeat| Rough::of(repeat, pilot.pieces / models.len() as u64);
        Ok(self.run(&jobs)?.into_iter().map(rough).collect())
    }

    /// Measures again, each on levels of its own, the models whose estimates are not complete.
    pub fn complete_estimates(
        &self,
        models: &[Model],
        estimates: &mut [Rough],
        danger: Danger,
        states: u32,
        seed: u64,
    ) -> Result<()> {
        let (models, estimates): (Vec<&Model>, Vec<&mut Rough>) =
            models.iter().zip(estimates).filter(|(_, rough)| !rough.complete).unzip();
        if models.is_empty() {
            return Ok(());
        }
        let pilot_seed = random::derive(seed, Purpose::Pilot, 0, 0);
        let pilot = |&model: &&Model| PilotJob { model: model.clone(), danger, seed: pilot_seed };
        let pilots = self.run(&models.iter().map(pilot).collect::<Vec<_>>())?;
        let jobs = models.iter().zip(&pilots).map(|(model, it)| repeat(model, it, states, seed));
        let repeats = self.run(&jobs.collect::<Vec<_>>())?;
        for ((first, repeat), pilot) in estimates.into_iter().zip(repeats).zip(pilots) {
            let mut second = Rough::of(repeat, pilot.pieces + first.pieces);
            if !second.complete {
                // Of two lower bounds, the higher is the better.
                second.log10_lines = second.log10_lines.max(first.log10_lines);
            }
            *first = second;
        }
        Ok(())
    }
}

fn repeat(model: &Model, pilot: &Pilot, states: u32, seed: u64) -> RepeatJob {
    let (states, seed) = (states.max(2), random::derive(seed, Purpose::Trial, 0, 0));
    RepeatJob { model: model.clone(), levels: pilot.levels.clone(), states, seed }
}
