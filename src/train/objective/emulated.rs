//! Training games on a cartridge in FCEUX.

use serde::{Deserialize, Serialize};

use super::ContestRound;
use crate::{
    Error, Result,
    bridge::{Cartridge, Emulator, NesGame},
    measure::{Ending, Evaluator, GameRecord, Job, JobControl},
    player::Model,
};

/// Each member's games.
pub(super) fn play(
    round: &ContestRound,
    rom: &Cartridge,
    evaluator: &Evaluator,
) -> Result<Vec<Vec<GameRecord>>> {
    let job = |model, seeds| EmulatedJob { model, rom: rom.clone(), seeds, max_pieces: round.cap };
    evaluator.each_on_each(round.members, round.seeds, |_, _| 1, job)
}

/// A game in FCEUX from each seed.
#[derive(Serialize, Deserialize)]
pub(crate) struct EmulatedJob {
    model: Model,
    rom: Cartridge,
    seeds: Vec<u64>,
    max_pieces: u64,
}

impl Job for EmulatedJob {
    const KIND: &str = "emulated";
    type Outcome = Vec<GameRecord>;

    fn players(&mut self) -> Vec<&mut Model> {
        vec![&mut self.model]
    }

    fn run(&self, control: &JobControl) -> Result<Vec<GameRecord>> {
        self.seeds.iter().map(|&seed| self.play(seed, control)).collect()
    }
}

impl EmulatedJob {
    fn play(&self, seed: u64, control: &JobControl) -> Result<GameRecord> {
        let (check, count) = (|| control.check(), |_: &NesGame| control.add_pieces(1));
        let NesGame { lines, score, pieces, misplaced, game_over, .. } = Emulator::find(None)?
            .play(&self.rom, &self.model, seed, self.max_pieces, &check, count)?;
        self.model.check_scorer()?;
        if misplaced > 1 + pieces / 10 {
            return Err(Error::Failed(format!(
                "{misplaced} of {pieces} pieces did not land as planned in FCEUX, so fitness would \
                 mean little; is the ROM the NTSC game?"
            )));
        }
        let ended = if game_over { Ending::Died } else { Ending::Capped };
        Ok(GameRecord::new(seed, lines, score, pieces, ended))
    }
}
