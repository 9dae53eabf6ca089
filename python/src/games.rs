//! Games that are stepped together, for Gymnasium. Every array is flat, with the games end to end.

use evomino::{Game, Piece};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};

use crate::{
    convert::raise,
    model::Model,
    observer::{Observer, draw, sky},
    state::{self, State},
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
        let (height, width) = self.size();
        height * width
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

    /// The rows and the columns of a board, with its sky.
    fn size(&self) -> (usize, usize) {
        let rules = self.observer.rules();
        (rules.highest_stack().into(), rules.width.into())
    }

    /// Whether the games have more to show than a classic one.
    fn is_modern(&self) -> bool {
        self.observer.rules().is_modern()
    }

    fn has_attack(&self) -> bool {
        self.observer.rules().has_attack()
    }

    fn restart(&mut self, index: usize, seed: u64) -> PyResult<()> {
        self.games[index] = Game::new(self.observer.rules(), seed).map_err(raise)?;
        Ok(())
    }

    /// Plays an action in each game that is not `idle`. Returns the lines, the score or the attack
    /// that it earned, as `reward` names them, and whether it ended the episode, as one that is no move does.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
        idle: PyReadonlyArray1<bool>,
        reward: &str,
    ) -> PyResult<(Array<'py, f64>, Array<'py, bool>)> {
        let (actions, idle) = (actions.as_array(), idle.as_array());
        let played = || actions.iter().zip(idle).enumerate().filter(|(_, (_, idle))| !**idle);
        let is_outside = |action: &i64| !(0..self.actions as i64).contains(action);
        if let Some(action) = played().map(|(_, (&action, _))| action).find(is_outside) {
            let problem = format!("there is no action {action}; choose 0 to {}", self.actions - 1);
            return Err(PyValueError::new_err(problem));
        }
        let earned = match reward {
            "score" => Game::score,
            "attack" => |game: &Game| game.feats().attack,
            _ => Game::lines,
        };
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
                draw(board, sky(game.rules()), cells);
            }
        }
        Ok(cells.into_pyarray(py))
    }

    /// One game's board, and what lies around it.
    fn scene<'py>(&self, py: Python<'py>, index: usize) -> (Array<'py, bool>, State) {
        let (game, mut cells) = (&self.games[index], vec![false; self.area()]);
        draw(game.board(), sky(game.rules()), &mut cells);
        (cells.into_pyarray(py), State::of(game))
    }

    /// The cells of the piece with this letter.
    #[staticmethod]
    fn piece_cells(letter: &str) -> PyResult<[(u8, u8); 4]> {
        letter.parse().map(Piece::cells).map_err(raise)
    }

    /// What lies around every board, by name.
    fn states<'py>(&self, py: Python<'py>) -> [(&'static str, Array<'py, i64>); 7] {
        state::columns(&self.games).map(|(name, numbers)| (name, numbers.into_pyarray(py)))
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
