//! A game that someone else plays, by choosing among afterstates.

use std::sync::{Arc, Mutex, PoisonError};

use evomino::{Board, Game, Player, SparseInputs};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, ndarray::Array2};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};

use crate::{
    convert::raise,
    model::Model,
    observer::{Observer, draw, sky},
    state::{Around, State},
};

/// A game under a model's rules, seen through its features.
#[pyclass(module = "evomino._native")]
pub struct Environment {
    source: Arc<Source>,
    /// Boxed, since Python does not align its objects as a game needs.
    game: Box<Game>,
    /// Copies share them, since they never change.
    moves: Arc<SparseInputs>,
}

/// What an environment shares with its copies.
struct Source {
    model: evomino::Model,
    observer: Observer,
    input_count: usize,
    /// The model at play, once someone has asked for its scores.
    player: Mutex<Option<Player>>,
}

impl Environment {
    fn of(source: &Arc<Source>, game: evomino::Result<Game>) -> PyResult<Self> {
        let game = Box::new(game.map_err(raise)?);
        let moves = source.observer.sparse_moves(&game).map_err(raise)?.into();
        Ok(Self { source: source.clone(), game, moves })
    }

    fn count(&self) -> usize {
        self.moves.moves.counts[0]
    }
}

#[pymethods]
impl Environment {
    /// Without a `saved` game, it is that of seed 0.
    #[new]
    fn new(model: &Model, saved: Option<&str>) -> PyResult<Self> {
        let model = &model.0;
        let (observer, input_count) = (Observer::new(model).map_err(raise)?, model.input_count());
        let source =
            Source { model: model.clone(), observer, input_count, player: Mutex::default() };
        Self::of(&source.into(), saved.map_or_else(|| Game::new(model.rules(), 0), Game::from_json))
    }

    fn restarted(&self, seed: u64) -> PyResult<Self> {
        Self::of(&self.source, Game::new(self.game.rules(), seed))
    }

    /// Without a `piece`, it is the first one of that `seed`.
    fn moved(
        &self,
        seed: u64,
        drawing: &str,
        piece: Option<&str>,
        around: Around,
    ) -> PyResult<Self> {
        let game = || {
            let rules = self.game.rules();
            let piece = piece.map_or_else(|| Ok(Game::new(rules, seed)?.piece()), str::parse)?;
            around.situation()?.game(rules, &Board::parse(drawing, rules)?, piece, seed)
        };
        Self::of(&self.source, game())
    }

    /// With a `seed`, the pieces to come are drawn anew.
    fn copy(&self, seed: Option<u64>, keep_preview: bool) -> PyResult<Self> {
        let redrawn = |seed| self.game.redrawn(seed, keep_preview);
        let game = seed.map_or_else(|| Game::clone(&self.game), redrawn);
        match keep_preview {
            true => Ok(Self {
                source: self.source.clone(),
                game: game.into(),
                moves: self.moves.clone(),
            }),
            // The moves through an empty hold are those of the preview.
            false => Self::of(&self.source, Ok(game)),
        }
    }

    /// Plays the move at `index`, and returns the lines that it cleared.
    fn step(&mut self, index: i64) -> PyResult<u8> {
        let count = self.count();
        let Some(chosen) = usize::try_from(index).ok().filter(|&index| index < count) else {
            return Err(PyValueError::new_err(match count {
                0 => "the game is over; reset it to play another".into(),
                _ => format!("there is no placement {index}; choose 0 to {}", count - 1),
            }));
        };
        let mut game = Game::clone(&self.game);
        let lines = game.play_nth(chosen).map_err(raise)?;
        *self = Self::of(&self.source, Ok(game))?;
        Ok(lines)
    }

    /// The scorer's inputs for each move.
    fn features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let width = self.source.input_count;
        let features = PyArray2::zeros(py, [self.count(), width], false);
        let mut cells = features.readwrite();
        for (row, entries) in cells.as_slice_mut()?.chunks_mut(width).zip(self.moves.rows()) {
            entries.iter().for_each(|&(input, value)| row[input as usize] += value);
        }
        Ok(features)
    }

    /// The same as the numbers of some inputs and their values, both padded with zeros.
    fn sparse_features<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyArray2<i64>>, Bound<'py, PyArray2<f32>>) {
        let shape = (self.count(), self.moves.rows().map(<[_]>::len).max().unwrap_or(0));
        let (mut inputs, mut values) = (Array2::zeros(shape), Array2::zeros(shape));
        for (row, entries) in self.moves.rows().enumerate() {
            for (place, &(input, value)) in entries.iter().enumerate() {
                (inputs[[row, place]], values[[row, place]]) = (input.into(), value);
            }
        }
        (inputs.into_pyarray(py), values.into_pyarray(py))
    }

    /// The model's own score of each move.
    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let mut player = self.source.player.lock().unwrap_or_else(PoisonError::into_inner);
        let player = player.get_or_insert_with(|| Player::new(&self.source.model));
        Ok(player.move_scores(&self.game).map_err(raise)?.into_pyarray(py))
    }

    fn fatal<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_slice(py, &self.moves.moves.fatal)
    }

    fn allowed<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.source.observer.allowed(&self.moves.moves).into_pyarray(py)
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
        (py.get_type::<Self>(), (Model(self.source.model.clone()), self.game.to_json()))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> PyResult<Self> {
        self.copy(None, true)
    }
}
