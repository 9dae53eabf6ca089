//! A game that someone else plays, by choosing among afterstates.

use evomino::{Board, Game, MoveInputs};
use numpy::{IntoPyArray, PyArray1};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};

use crate::{
    convert::raise,
    model::Model,
    observer::{Observer, draw, sky},
    state::State,
};

/// A game under a model's rules, seen through its features. The weights play no part.
#[pyclass(module = "evomino._native")]
pub struct Environment {
    observer: Observer,
    game: Game,
    moves: MoveInputs,
}

impl Environment {
    fn of(observer: Observer, game: Game) -> PyResult<Self> {
        let moves = observer.moves(std::slice::from_ref(&game), game.moves().len());
        Ok(Self { moves: moves.map_err(raise)?, observer, game })
    }
}

#[pymethods]
impl Environment {
    /// Without a `saved` game, it is that of seed 0.
    #[new]
    fn new(model: &Model, saved: Option<&str>) -> PyResult<Self> {
        let game = saved.map_or_else(|| Game::new(model.0.rules(), 0), Game::from_json);
        Self::of(Observer::new(&model.0).map_err(raise)?, game.map_err(raise)?)
    }

    fn restarted(&self, seed: u64) -> PyResult<Self> {
        Self::of(self.observer.clone(), Game::new(self.observer.rules(), seed).map_err(raise)?)
    }

    /// With a `seed`, the pieces to come are drawn anew.
    fn copy(&self, seed: Option<u64>, keep_preview: bool) -> Self {
        let redrawn = |seed| self.game.redrawn(seed, keep_preview);
        let game = seed.map_or_else(|| self.game.clone(), redrawn);
        Self { observer: self.observer.clone(), game, moves: self.moves.clone() }
    }

    /// Plays the move at `index`, and returns the lines that it cleared.
    fn step(&mut self, index: i64) -> PyResult<u8> {
        let count = self.moves.counts[0];
        let Some(chosen) = usize::try_from(index).ok().filter(|&index| index < count) else {
            return Err(PyValueError::new_err(match count {
                0 => "the game is over; reset it to play another".into(),
                _ => format!("there is no placement {index}; choose 0 to {}", count - 1),
            }));
        };
        let mut game = self.game.clone();
        let lines = game.play_nth(chosen).map_err(raise)?;
        *self = Self::of(self.observer.clone(), game)?;
        Ok(lines)
    }

    /// The scorer's inputs for each move, end to end.
    fn features<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, &self.moves.inputs)
    }

    fn fatal<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_slice(py, &self.moves.fatal)
    }

    fn allowed<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.observer.allowed(&self.moves).into_pyarray(py)
    }

    /// The height and the width.
    fn size(&self) -> (usize, usize) {
        let board = self.game.board();
        ((board.height() + sky(self.game.rules())).into(), board.width().into())
    }

    /// The cells of the board, or else of each move's afterstate, end to end.
    fn cells<'py>(&self, py: Python<'py>, after: bool) -> Bound<'py, PyArray1<bool>> {
        let boards: Vec<Board> =
            if after { self.game.afterstates() } else { vec![*self.game.board()] };
        let (height, width) = self.size();
        let mut cells = vec![false; boards.len() * height * width];
        for (board, cells) in boards.iter().zip(cells.chunks_mut((height * width).max(1))) {
            draw(board, sky(self.game.rules()), cells);
        }
        cells.into_pyarray(py)
    }

    fn state(&self) -> State {
        State::of(&self.game)
    }

    fn tally(&self) -> (u64, u64, u64) {
        (self.game.lines(), self.game.score(), self.game.pieces())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Model, String)) {
        (py.get_type::<Self>(), (Model(self.observer.model.clone()), self.game.to_json()))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy(None, true)
    }
}
