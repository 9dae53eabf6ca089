//! How games look to a learner: the features of each move, and the board that it leaves.

use std::sync::{Arc, Mutex, PoisonError};

use evomino::{Board, Game, Model, MoveInputs, Player, Result, Rules, SparseInputs};

/// A model's rules and features. Clones share their working memory, so a copy costs little.
#[derive(Clone)]
pub struct Observer {
    /// Linear and blank, since neither the weights nor a search changes a feature or the shortlist.
    pub model: Model,
    player: Arc<Mutex<Player>>,
}

impl Observer {
    pub fn new(model: &Model) -> Result<Self> {
        let (rules, mut settings) = (*model.rules(), model.player().clone());
        (settings.hidden, settings.graph, settings.scorer) = Default::default();
        (settings.lookahead, settings.search, settings.preview) = (0, 0, false);
        let weights = vec![0.0; settings.weight_count(&rules)];
        let model = Model::new(rules, settings, weights)?;
        Ok(Self { player: Arc::new(Player::new(&model).into()), model })
    }

    pub fn moves(&self, games: &[Game], rows: usize) -> Result<MoveInputs> {
        self.player.lock().unwrap_or_else(PoisonError::into_inner).move_inputs(games, rows)
    }

    pub fn sparse_moves(&self, game: &Game) -> Result<SparseInputs> {
        self.player.lock().unwrap_or_else(PoisonError::into_inner).sparse_inputs(game)
    }

    /// For each row, whether it is a move that the engine's player would choose among.
    pub fn allowed(&self, moves: &MoveInputs) -> Vec<bool> {
        let mut allowed = vec![false; moves.fatal.len()];
        for (game, &count) in moves.counts.iter().enumerate() {
            let first = game * (allowed.len() / moves.counts.len());
            let open = (first..first + count).filter(|&row| !moves.excluded[row]);
            let avoids_fatal =
                self.model.player().avoid_fatal && open.clone().any(|row| !moves.fatal[row]);
            open.for_each(|row| allowed[row] = !(avoids_fatal && moves.fatal[row]));
        }
        allowed
    }

    pub fn rules(&self) -> &Rules {
        self.model.rules()
    }
}

/// The rows above the visible ones that a stack may reach. A learner sees them too.
pub fn sky(rules: &Rules) -> u8 {
    rules.highest_stack() - rules.height
}

/// Marks a board's filled cells in `cells`, from the top of its `sky`. Rows past its own are solid.
pub fn draw(board: &Board, sky: u8, cells: &mut [bool]) {
    let (width, height) = (usize::from(board.width()), board.height() + sky);
    for (x, &top) in (0..).zip(board.heights()) {
        for y in 0..top.min(height) {
            cells[usize::from(height - 1 - y) * width + usize::from(x)] = board.is_filled(x, y);
        }
    }
    cells[usize::from(height) * width..].fill(true);
}
