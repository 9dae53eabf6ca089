//! A model at play.

use std::fmt;

use super::{
    Model,
    compile::compile,
    kernel::{BestMove, Kernel, KernelSource},
    search::Search,
};
use crate::{
    Error, Result,
    game::{Game, Move, Piece, Position},
    lanes::Level,
};

/// A model that is ready to play. It holds working memory, so make one and use it for many moves.
///
/// ```
/// use evomino::{Game, Model, Player};
///
/// let model = Model::builtin("dellacherie").unwrap();
/// let (mut player, mut game) = (Player::new(&model), Game::new(model.rules(), 0)?);
/// while game.lines() < 100 {
///     game.play(player.choose(&game)?)?;
/// }
/// # Ok::<(), evomino::Error>(())
/// ```
pub struct Player {
    pub(super) model: Model,
    pub(super) kernel: Box<dyn Kernel>,
    pub(super) search: Search,
    /// Working memory for [`Self::advance`].
    best: Vec<BestMove>,
}

impl Player {
    /// Prepares `model` for this processor. The moves are the same on any.
    pub fn new(model: &Model) -> Self {
        Self::at_level(model, Level::in_use())
    }

    pub(super) fn at_level(model: &Model, level: Level) -> Self {
        let source = KernelSource {
            rules: &model.game,
            player: &model.player,
            weights: &model.transposed(),
        };
        let (kernel, search) = (compile(source, level), Search::new(model));
        Self { model: model.clone(), kernel, search, best: Vec::new() }
    }

    /// The move for the piece in hand. The game must have the model's rules, and not be over.
    pub fn choose(&mut self, game: &Game) -> Result<Move> {
        self.check(game)?;
        Ok(self.choose_unchecked(game))
    }

    pub(super) fn check(&self, game: &Game) -> Result<()> {
        if *game.rules() != self.model.game {
            let problem = "the game's rules are not the model's; `Model::with_rules` changes those";
            return Err(Error::Input(problem.into()));
        }
        game.check_not_over()
    }

    pub(crate) fn looks_ahead(&self) -> bool {
        self.search.looks_ahead()
    }

    /// [`Self::choose`] for a game that is known to suit.
    pub(crate) fn choose_unchecked(&mut self, game: &Game) -> Move {
        self.choose_in(game.position(), Some(game.preview()))
    }

    /// The same, for a game that is kept elsewhere.
    pub(crate) fn choose_in(&mut self, position: &Position, next: Option<Piece>) -> Move {
        let chosen = self.search.weigh(&mut *self.kernel, position, next);
        self.search.candidates()[chosen].made
    }

    /// Plays a move in each game. Without lookahead the games share vectors, which is much faster
    /// than one by one; with it, the pairs of a single game fill them.
    pub(crate) fn advance(&mut self, games: &mut [Game]) {
        if self.looks_ahead() {
            for game in games {
                game.play_unchecked(self.choose_unchecked(game));
            }
            return;
        }
        self.best.resize(games.len(), BestMove::default());
        self.kernel.advance(games, &mut self.best);
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("model", &self.model).finish_non_exhaustive()
    }
}
