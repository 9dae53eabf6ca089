//! A game that someone else plays, by choosing among afterstates.

use crate::{Error, Model, Result, game::Game, player::Explanation};

/// A game under a model's rules, seen through its features. The weights play no part.
pub struct Environment {
    model: Model,
    game: Game,
    /// The moves on offer. A game that is over has none.
    offer: Option<Explanation>,
}

impl Environment {
    /// Starts the game that has this seed.
    pub fn new(model: Model, seed: u64) -> Result<Self> {
        crate::lanes::check_level()?;
        let game = Game::start(&model.game, seed);
        Ok(Self { offer: offer(&model, &game), model, game })
    }

    /// Plays the move at `index`, and returns the lines that it cleared.
    pub fn step(&mut self, index: i64) -> Result<u64> {
        let over = || Error::Input("the game is over; reset it to play another".into());
        let moves = &self.offer.as_ref().ok_or_else(over)?.placements;
        let chosen = usize::try_from(index).ok().and_then(|index| moves.get(index));
        let chosen = chosen.ok_or_else(|| {
            Error::Input(format!("there is no placement {index}; choose 0 to {}", moves.len() - 1))
        })?;
        let before = self.game.lines;
        self.game.play_unchecked(chosen.made);
        self.offer = offer(&self.model, &self.game);
        Ok(self.game.lines - before)
    }

    /// The scorer's inputs for each move, end to end.
    pub fn features(&self) -> Vec<f32> {
        let moves = self.offer.iter().flat_map(|offer| &offer.placements);
        let inputs = moves.flat_map(|it| &it.features).flat_map(|(feature, values)| {
            values.iter().map(|&value| value as f32 / self.model.player.scale(*feature))
        });
        inputs.collect()
    }

    /// Whether each move overflows the board.
    pub fn fatal(&self) -> Vec<bool> {
        self.offer.iter().flat_map(|offer| &offer.placements).map(|it| it.fatal).collect()
    }

    /// The filled cells, top row first.
    pub fn board(&self) -> Vec<Vec<bool>> {
        let board = self.game.board();
        let row = |y| (0..board.width()).map(|x| board.is_filled(x, y)).collect();
        (0..board.height()).rev().map(row).collect()
    }

    /// The letters of the piece in hand and of the next.
    pub fn queue(&self) -> (String, String) {
        (self.game.piece().to_string(), self.game.preview().to_string())
    }

    /// The lines, score and pieces so far.
    pub fn tally(&self) -> (u64, u64, u64) {
        (self.game.lines, self.game.score, self.game.pieces)
    }
}

fn offer(model: &Model, game: &Game) -> Option<Explanation> {
    (!game.is_over()).then(|| model.explain_position(game.position(), None))
}
