//! Games that are stepped together, for Gymnasium. Every array is flat, with the games end to end.

use evomino::Game;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};

use crate::{
    convert::raise,
    model::Model,
    observer::{Observer, draw},
};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The most cells in one observation.
const MAX_CELLS: usize = 1 << 31;

#[pyclass(module = "evomino._native")]
#[derive(Clone)]
pub struct Games {
    observer: Observer,
    games: Vec<Game>,
    /// How many there are, whatever the piece.
    actions: usize,
}

impl Games {
    fn area(&self) -> usize {
        usize::from(self.observer.rules().width) * usize::from(self.observer.rules().height)
    }
}

#[pymethods]
impl Games {
    /// Each game is one that was saved, or else that of seed 0.
    #[new]
    fn new(model: &Model, actions: usize, saved: Vec<Option<String>>) -> PyResult<Self> {
        let game = |saved: &Option<String>| {
            saved.as_deref().map_or_else(|| Game::new(model.0.rules(), 0), Game::from_json)
        };
        let games = saved.iter().map(game).collect::<Result<_, _>>().map_err(raise)?;
        Ok(Self { observer: Observer::new(&model.0).map_err(raise)?, games, actions })
    }

    fn restart(&mut self, index: usize, seed: u64) -> PyResult<()> {
        self.games[index] = Game::new(self.observer.rules(), seed).map_err(raise)?;
        Ok(())
    }

    /// Plays an action in each game that is not `idle`. Returns the lines or the points that it
    /// earned, and whether it ended the episode, as one that is no move does.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
        idle: PyReadonlyArray1<bool>,
        rewards_score: bool,
    ) -> PyResult<(Array<'py, f64>, Array<'py, bool>)> {
        let (actions, idle) = (actions.as_array(), idle.as_array());
        let played = || actions.iter().zip(idle).enumerate().filter(|(_, (_, idle))| !**idle);
        let is_outside = |action: &i64| !(0..self.actions as i64).contains(action);
        if let Some(action) = played().map(|(_, (&action, _))| action).find(is_outside) {
            let problem = format!("there is no action {action}; choose 0 to {}", self.actions - 1);
            return Err(PyValueError::new_err(problem));
        }
        let earned = if rewards_score { Game::score } else { Game::lines };
        let (mut rewards, mut ended) = (vec![0.0; idle.len()], vec![false; idle.len()]);
        for (index, (&action, _)) in played() {
            let game = &mut self.games[index];
            let before = earned(game);
            ended[index] = game.play_nth(action as usize).is_err() || game.is_over();
            rewards[index] = (earned(game) - before) as f64;
        }
        Ok((rewards.into_pyarray(py), ended.into_pyarray(py)))
    }

    /// The inputs of each action, and its mask. A game that is over keeps its first action, so that
    /// no policy has to choose among none.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py, f32>, Array<'py, bool>)> {
        let moves = self.observer.moves(&self.games, self.actions).map_err(raise)?;
        let mut mask = self.observer.allowed(&moves);
        for (mask, &count) in mask.chunks_mut(self.actions).zip(&moves.counts) {
            mask[0] |= count == 0;
        }
        Ok((moves.inputs.into_pyarray(py), mask.into_pyarray(py)))
    }

    /// The board that each action leaves.
    fn afterstates<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        let (area, boards) = (self.area(), self.games.len() * self.actions);
        if boards * area > MAX_CELLS {
            let problem = format!("{boards} boards are past the limit of {MAX_CELLS} cells in all");
            return Err(PyValueError::new_err(problem));
        }
        let mut cells = vec![false; boards * area];
        for (game, cells) in self.games.iter().zip(cells.chunks_mut(self.actions * area)) {
            for (board, cells) in game.afterstates().iter().zip(cells.chunks_mut(area)) {
                draw(board, cells);
            }
        }
        Ok(cells.into_pyarray(py))
    }

    /// One game's board, its piece and its preview.
    fn scene<'py>(&self, py: Python<'py>, index: usize) -> (Array<'py, bool>, String, String) {
        let (game, mut cells) = (&self.games[index], vec![false; self.area()]);
        draw(game.board(), &mut cells);
        (cells.into_pyarray(py), game.piece().to_string(), game.preview().to_string())
    }

    /// The cells of one game's piece in hand.
    fn piece_cells(&self, index: usize) -> [(u8, u8); 4] {
        self.games[index].piece().cells()
    }

    /// The lines, the score and the pieces of each game.
    fn tally<'py>(&self, py: Python<'py>) -> [Array<'py, i64>; 3] {
        [Game::lines, Game::score, Game::pieces]
            .map(|count| PyArray1::from_iter(py, self.games.iter().map(|it| count(it) as i64)))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, (Model, usize, Vec<String>)) {
        let saved = self.games.iter().map(Game::to_json).collect();
        (py.get_type::<Self>(), (Model(self.observer.model.clone()), self.actions, saved))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
