//! A game that someone else plays, by choosing among afterstates.

use std::sync::{Mutex, PoisonError};

use evomino::{ExplainedMove, Game, Player};
use numpy::{IntoPyArray, PyArray1, PyArray2, ndarray::Array2};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{convert::raise, model::Model};

/// A game under a model's rules, seen through its features. The weights play no part.
#[pyclass(module = "evomino._native")]
pub struct Environment {
    /// Never locked: the mutex only lets Python's threads share the object.
    player: Mutex<Player>,
    game: Game,
    /// A game that is over has none.
    moves: Vec<ExplainedMove>,
}

impl Environment {
    fn start(model: &evomino::Model, seed: u64) -> evomino::Result<Self> {
        // Looking ahead changes no feature, and would take many times as long.
        let mut settings = model.player().clone();
        settings.lookahead = 0;
        let model = evomino::Model::new(*model.rules(), settings, model.weights().into())?;
        let (player, game) = (Player::new(&model).into(), Game::new(model.rules(), seed)?);
        let mut environment = Self { player, game, moves: Vec::new() };
        environment.list_moves()?;
        Ok(environment)
    }

    fn list_moves(&mut self) -> evomino::Result<()> {
        self.moves.clear();
        if !self.game.is_over() {
            let player = self.player.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.moves = player.explain(&self.game)?.placements;
        }
        Ok(())
    }
}

#[pymethods]
impl Environment {
    #[new]
    fn new(model: &Model, seed: u64) -> PyResult<Self> {
        Self::start(&model.0, seed).map_err(raise)
    }

    /// Plays the move at `index`, and returns the lines that it cleared.
    fn step(&mut self, index: i64) -> PyResult<u8> {
        let Some(chosen) = usize::try_from(index).ok().and_then(|at| self.moves.get(at)) else {
            return Err(PyValueError::new_err(match self.moves.len() {
                0 => "the game is over; reset it to play another".into(),
                moves => format!("there is no placement {index}; choose 0 to {}", moves - 1),
            }));
        };
        let lines = self.game.play(chosen.made).map_err(raise)?;
        self.list_moves().map_err(raise)?;
        Ok(lines)
    }

    /// The scorer's inputs for each move, end to end.
    fn features<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_iter(py, self.moves.iter().flat_map(|it| &it.inputs).copied())
    }

    fn fatal<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.moves.iter().map(|it| it.fatal))
    }

    /// The filled cells, top row first.
    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        let board = self.game.board();
        let (width, height) = (board.width(), board.height());
        let is_filled = |(row, x)| board.is_filled(x as u8, height - 1 - row as u8);
        Array2::from_shape_fn((height.into(), width.into()), is_filled).into_pyarray(py)
    }

    fn queue(&self) -> (String, String) {
        (self.game.piece().to_string(), self.game.preview().to_string())
    }

    fn tally(&self) -> (u64, u64, u64) {
        (self.game.lines(), self.game.score(), self.game.pieces())
    }
}
