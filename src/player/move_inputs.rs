//! What a scorer would get for every move of many games, for a learner that chooses by itself.

use std::slice;

use super::{Player, Request};
use crate::{Error, Result, game::Game, lanes::Plane};

/// The most inputs in one [`MoveInputs`]: 4 GB.
const MAX_INPUTS: usize = 1 << 30;

/// The moves of some games, in the order of [`Game::moves`]. Every game has the same number of
/// rows, and those past its last move are zero.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MoveInputs {
    /// How many moves each game has. One that is over has none.
    pub counts: Vec<usize>,
    /// The scorer's inputs: by game, then by row, then by input.
    pub inputs: Vec<f32>,
    /// Whether the move overflows the board: by game, then by row.
    pub fatal: Vec<bool>,
    /// Whether the move is [excluded](super::ExplainedMove::excluded): by game, then by row.
    pub excluded: Vec<bool>,
}

/// The moves of one game, each with only those of its inputs that may not be zero.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct SparseInputs {
    /// Without `inputs`.
    pub moves: MoveInputs,
    /// An input's number and its value. Those of one number add up.
    entries: Vec<(u32, f32)>,
    /// Where each move's entries end.
    ends: Vec<usize>,
}

impl SparseInputs {
    /// The entries of each move.
    pub fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.entries[start..end])
    }
}

impl Player {
    /// Measures every move of each game, into `rows` rows a game. The games must have the model's
    /// rules. They share vectors, so this is many times as fast as [`Self::explain`] on each.
    ///
    /// ```
    /// use evomino::{Game, Model, Player};
    ///
    /// let model = Model::load("dellacherie")?;
    /// let games = [Game::new(model.rules(), 1)?, Game::new(model.rules(), 2)?];
    /// let moves = Player::new(&model).move_inputs(&games, 34)?;
    /// assert_eq!(moves.counts[1], games[1].moves().len());
    /// assert_eq!(model.scores(&moves.inputs)?.len(), 2 * 34);
    /// # Ok::<(), evomino::Error>(())
    /// ```
    pub fn move_inputs(&mut self, games: &[Game], rows: usize) -> Result<MoveInputs> {
        let (feed, width) =
            (self.model.strategy.feed(self.model.rules()), self.model.input_count());
        let all_rows = games.len().saturating_mul(rows);
        if all_rows.saturating_mul(width) > MAX_INPUTS {
            return Err(Error::Input(format!(
                "{all_rows} rows of {width} inputs are past the limit of {MAX_INPUTS} in all"
            )));
        }

        let mut inputs = vec![0.0; all_rows * width];
        let moves = self.measure_moves(games, rows, |row, values, lane| {
            feed.fill(|at| values[at][lane], &mut inputs[row * width..][..width]);
        })?;
        Ok(MoveInputs { inputs, ..moves })
    }

    /// The same for one game, with only the inputs that may not be zero. Of a table's thousands, those
    /// are a few dozen.
    #[doc(hidden)]
    pub fn sparse_inputs(&mut self, game: &Game) -> Result<SparseInputs> {
        let feed = self.feed.take().unwrap_or_else(|| self.model.strategy.feed(self.model.rules()));
        let first_site = self.model.strategy.architecture(self.model.rules()).inputs as u32;
        let (mut entries, mut ends) = (Vec::new(), Vec::new());
        let moves =
            self.measure_moves(slice::from_ref(game), game.moves().len(), |_, values, lane| {
                let value = |at: usize| values[at][lane];
                feed.ordinary(value, |place, input| entries.push((place as u32 - 1, input)));
                entries.extend((first_site..).zip(feed.of_sites(value)));
                ends.push(entries.len());
            })?;
        self.feed = Some(feed);
        Ok(SparseInputs { moves, entries, ends })
    }

    /// The score of each of the [moves](Game::moves), as [`Self::explain`] gives it, but far sooner.
    #[doc(hidden)]
    pub fn move_scores(&mut self, game: &Game) -> Result<Vec<f32>> {
        let mut scored = Vec::new();
        if !game.is_over() {
            self.check(game)?;
            let root = self.search.as_seen(&self.root(game.position()));
            self.scorer.all_moves(root.request(), &mut scored);
        }
        self.check_scorer().map(|()| scored.iter().map(|each| each.score).collect())
    }

    /// All but the inputs. `take` is given each move's row, and the lane that has its values.
    fn measure_moves(
        &mut self,
        games: &[Game],
        rows: usize,
        mut take: impl FnMut(usize, &[Plane], usize),
    ) -> Result<MoveInputs> {
        let playing: Vec<usize> = (0..games.len()).filter(|&it| !games[it].is_over()).collect();
        playing.iter().try_for_each(|&index| self.check(&games[index]))?;
        let (strategy, rules, all_rows) =
            (&self.model.strategy, self.model.rules(), games.len() * rows);
        let (mut counts, mut fatal) = (vec![0; games.len()], vec![false; all_rows]);
        let requests: Vec<_> =
            playing.iter().map(|&game| Request::of(games[game].position())).collect();
        self.scorer.measure(&requests, &mut |batch| {
            for part in batch.parts {
                let game = playing[part.request];
                counts[game] = part.first_move + part.lanes.len();
                let first = game * rows + part.first_move;
                for (row, lane) in (first..(game + 1) * rows).zip(part.lanes.clone()) {
                    take(row, batch.values, lane);
                    fatal[row] = batch.overflows[lane] != 0;
                }
            }
        });
        if let Some(count) = counts.iter().find(|&&count| count > rows) {
            return Err(Error::Input(format!(
                "a piece has {count} placements, and there is room for only {rows}"
            )));
        }

        let mut excluded = vec![false; all_rows];
        // Weighing is slow beside measuring, and most players exclude nothing.
        let is_slow = rules.parts().movement.slow_controller().is_some();
        if strategy.shortlist.is_some() || (is_slow && self.sees_preview()) {
            for (&game, request) in playing.iter().zip(requests) {
                let root = self.root(request.position);
                self.search.weigh(&mut self.scorer, &root);
                for (row, candidate) in (game * rows..).zip(self.search.candidates()) {
                    excluded[row] = candidate.is_excluded();
                }
            }
        }
        Ok(MoveInputs { counts, inputs: Vec::new(), fatal, excluded })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Model;

    #[test]
    fn many_games_at_once_give_what_explain_gives_for_each() {
        const ROWS: usize = 100;
        for (name, setting) in [
            ("dt-20", None),
            ("neuro", None),
            ("neural-8", Some("player.shortlist=6")),
            ("nes", Some("game.reaction_frames=18")),
            ("block-battle", None),
        ] {
            let mut model = Model::builtin(name).unwrap();
            model.set(setting.as_slice()).unwrap();
            let (mut player, width) = (Player::new(&model), model.input_names().len());
            let mut games: Vec<_> = (0..20).map(|seed| Game::start(model.rules(), seed)).collect();
            while games.iter().any(|game| !game.is_over()) {
                let found = player.move_inputs(&games, ROWS).unwrap();
                for (index, game) in games.iter_mut().enumerate() {
                    let moves = player.explain(game).map_or(Vec::new(), |it| it.placements);
                    assert_eq!(found.counts[index], moves.len());
                    for (row, explained) in (index * ROWS..).zip(&moves) {
                        let inputs = &found.inputs[row * width..][..width];
                        assert!(inputs == explained.inputs && found.fatal[row] == explained.fatal);
                        assert_eq!(found.excluded[row], explained.excluded);
                        let score = model.scores(inputs).unwrap()[0];
                        assert!((score - explained.score).abs() <= 1e-4 * score.abs().max(1.0));
                    }
                    if !moves.is_empty() {
                        game.play_nth((index + 7 * game.pieces() as usize) % moves.len()).unwrap();
                    }
                }
            }
            assert!(player.move_inputs(&[Game::start(model.rules(), 0)], 8).is_err());
        }
    }
}
