//! Plain games, from an empty board to death or the cap.

use std::slice;

use serde::{Deserialize, Serialize};

use super::{
    Evaluator, Job, JobControl,
    schedule::{self, GAMES_AT_ONCE, GameSchedule},
};
use crate::{
    Result,
    game::{Game, Rules},
    player::{Model, Player},
};

/// How one game went: a row of `games.csv`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// The game's own seed, which [`Game::new`] takes.
    pub seed: u64,
    /// The rows cleared.
    pub lines: u64,
    /// The points, by the rules' scoring.
    pub score: u64,
    /// The pieces placed, a fatal one included.
    pub pieces: u64,
    /// Why it ended.
    pub ended: Ending,
}

/// Why a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The player topped out.
    Died,
    /// The game reached its cap on pieces.
    Capped,
}

impl Evaluator {
    /// Plays each model on each seed.
    pub fn play_each(
        &self,
        models: &[Model],
        seeds: &[u64],
        max_pieces: u64,
    ) -> Result<Vec<Vec<GameRecord>>> {
        let size = |model: &Model, games| self.games_per_job(model, games);
        self.each_on_each(models, seeds, size, |model, seeds| GamesJob { model, seeds, max_pieces })
    }

    /// Plays one model on each seed.
    pub fn play(&self, model: &Model, seeds: &[u64], max_pieces: u64) -> Result<Vec<GameRecord>> {
        Ok(self.play_each(slice::from_ref(model), seeds, max_pieces)?.remove(0))
    }

    /// Small jobs keep every worker busy to the end, but without lookahead a job needs many games
    /// to fill its vectors.
    fn games_per_job(&self, model: &Model, games: usize) -> usize {
        let share = games.div_ceil(self.workers());
        let least = if model.player.looks_further() { 1 } else { share.min(GAMES_AT_ONCE / 2) };
        (share / 32).max(least).max(1)
    }
}

/// A game from each seed.
#[derive(Serialize, Deserialize)]
pub(crate) struct GamesJob {
    pub model: Model,
    pub seeds: Vec<u64>,
    pub max_pieces: u64,
}

impl Job for GamesJob {
    const KIND: &str = "games";
    type Outcome = Vec<GameRecord>;

    fn run(&self, control: &JobControl) -> Result<Vec<GameRecord>> {
        let unplayed =
            |&seed| GameRecord { seed, lines: 0, score: 0, pieces: 0, ended: Ending::Capped };
        let (records, max_pieces) = (self.seeds.iter().map(unplayed).collect(), self.max_pieces);
        let mut games = Games { rules: self.model.game, max_pieces, records, started: 0 };
        schedule::play(&mut Player::new(&self.model), &mut games, control)?;
        Ok(games.records)
    }
}

struct Games {
    rules: Rules,
    max_pieces: u64,
    records: Vec<GameRecord>,
    started: usize,
}

impl GameSchedule for Games {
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
