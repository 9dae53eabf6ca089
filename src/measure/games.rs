//! Plain games, from an empty board to death or the cap.

use serde::{Deserialize, Serialize};

use super::{
    Monitor,
    course::{self, Course},
};
use crate::{
    Error, Result,
    bridge::{Cartridge, Emulator, NesGame},
    game::{Game, Rules},
    player::{Model, Player},
};

/// How one game went: a row of `games.csv`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    pub seed: u64,
    pub lines: u64,
    pub score: u64,
    pub pieces: u64,
    pub ended: Ending,
}

/// Why a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Died,
    Capped,
}

/// Plays a game from each seed.
pub(super) fn play(
    model: &Model,
    seeds: &[u64],
    max_pieces: u64,
    monitor: &Monitor,
) -> Result<Vec<GameRecord>> {
    let unplayed =
        |&seed| GameRecord { seed, lines: 0, score: 0, pieces: 0, ended: Ending::Capped };
    let records = seeds.iter().map(unplayed).collect();
    let mut games = Games { rules: model.game, max_pieces, records, started: 0 };
    course::play(&mut Player::new(model), &mut games, monitor)?;
    Ok(games.records)
}

/// Plays a game in FCEUX.
pub(super) fn emulate(
    model: &Model,
    rom: &Cartridge,
    seed: u64,
    max_pieces: u64,
    monitor: &Monitor,
) -> Result<GameRecord> {
    let (check, count) = (|| monitor.check(), |_: &NesGame| monitor.add_pieces(1));
    let NesGame { lines, score, pieces, misplaced, game_over, .. } =
        Emulator::find(None)?.play(rom, model, seed, max_pieces, &check, count)?;
    if misplaced > 1 + pieces / 10 {
        return Err(Error::Failed(format!(
            "{misplaced} of {pieces} pieces did not land as planned in FCEUX, so fitness would mean \
             little; is the ROM the NTSC game?"
        )));
    }
    let ended = if game_over { Ending::Died } else { Ending::Capped };
    Ok(GameRecord { seed, lines, score, pieces, ended })
}

struct Games {
    rules: Rules,
    max_pieces: u64,
    records: Vec<GameRecord>,
    started: usize,
}

impl Course for Games {
    /// The index of the game's record.
    type Note = usize;

    fn start(&mut self) -> Option<(Game, usize)> {
        let seed = self.records.get(self.started).filter(|_| self.max_pieces > 0)?.seed;
        self.started += 1;
        Some((Game::start(&self.rules, seed), self.started - 1))
    }

    #[inline]
    fn goes_on(&mut self, game: &mut Game, &mut index: &mut usize) -> bool {
        if !game.is_over() && game.pieces < self.max_pieces {
            return true;
        }
        let Game { lines, score, pieces, .. } = *game;
        let ended = if game.is_over() { Ending::Died } else { Ending::Capped };
        self.records[index] = GameRecord { lines, score, pieces, ended, ..self.records[index] };
        false
    }
}
