//! A model at play.

use std::fmt;

use super::{
    Model,
    kernel::{KernelSource, Request},
    move_scorer::MoveScorer,
    node::Node,
    search::Search,
};
use crate::{
    Error, Result,
    features::Earned,
    game::{Game, Move, MoveInProgress, Position, Ruleset},
    lanes::Level,
    scorer::Feed,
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
    rules: Ruleset,
    pub(crate) scorer: MoveScorer,
    pub(super) search: Search,
    /// One for each game, where a scorer of the caller's looks ahead in many at once.
    pub(super) searches: Vec<Search>,
    /// Kept by [`Self::sparse_inputs`], which is called for every move.
    pub(super) feed: Option<Feed>,
    /// The one that plays.
    member: u32,
    /// Working memory for [`Self::advance`].
    moves: Vec<MoveInProgress>,
    /// Always empty. It only keeps its memory.
    requests: Vec<Request<'static>>,
}

impl Player {
    /// Prepares `model` for this processor. The moves are the same on any.
    pub fn new(model: &Model) -> Self {
        Self::at_level(model, Level::in_use())
    }

    pub(crate) fn at_level(model: &Model, level: Level) -> Self {
        let weights = &model.transposed();
        let source = KernelSource { rules: &model.game, strategy: &model.strategy, weights };
        Self {
            model: model.clone(),
            rules: model.game.parts(),
            scorer: MoveScorer::new(source, level),
            search: Search::new(model),
            searches: Vec::new(),
            feed: None,
            member: 0,
            moves: Vec::new(),
            requests: Vec::new(),
        }
    }

    /// Takes in another model that [is like](Model::is_like) the first, as the next member.
    pub(crate) fn add_member(&mut self, model: &Model) {
        self.scorer.add_member(&model.transposed());
    }

    /// Chooses the member that plays from now on. The first is 0.
    pub(crate) fn select(&mut self, member: usize) {
        self.member = member as u32;
    }

    /// The move for the piece in hand. The game must have the model's rules, and not be over.
    pub fn choose(&mut self, game: &Game) -> Result<Move> {
        self.check(game)?;
        let made = self.choose_unchecked(game);
        self.check_scorer().map(|()| made)
    }

    pub(super) fn check(&self, game: &Game) -> Result<()> {
        if *game.ruleset() != self.rules {
            let problem = "the game's rules are not the model's; `Model::with_rules` changes those";
            return Err(Error::Input(problem.into()));
        }
        game.check_not_over()
    }

    pub(crate) fn sees_preview(&self) -> bool {
        self.model.strategy.sees_preview()
    }

    /// Whether a move is weighed by what may follow it, which takes far longer.
    pub(crate) fn looks_further(&self) -> bool {
        self.model.strategy.looks_further()
    }

    /// [`Self::choose`] for a game that is known to suit.
    pub(crate) fn choose_unchecked(&mut self, game: &Game) -> Move {
        self.choose_in(game.position())
    }

    /// The same, for a game that is kept elsewhere.
    pub(crate) fn choose_in(&mut self, position: &Position) -> Move {
        let root = self.root(position);
        // The kernel does not know which moves rising garbage makes fatal.
        if self.looks_further() || position.may_be_buried(&self.rules) {
            return self.search.choose(&mut self.scorer, &root);
        }
        let best = self.scorer.best(&[root.request()])[0];
        self.scorer.best_made(0, position.piece, &best)
    }

    /// Where the selected member's search begins.
    pub(super) fn root(&self, position: &Position) -> Node {
        Node { position: *position, member: self.member, earlier: Earned::NOTHING }
    }

    fn requests<'a>(&self, positions: impl Iterator<Item = &'a Position>) -> Vec<Request<'a>> {
        positions.map(|position| Request { member: self.member, ..Request::of(position) }).collect()
    }

    /// For each game, the score of the best placement of its piece.
    pub(crate) fn best_scores(&mut self, games: &[Game]) -> impl Iterator<Item = f32> {
        self.scorer.best(&self.requests(games.iter().map(Game::position)));
        self.last_scores()
    }

    /// For each position, the index of the placement that scores best.
    pub(crate) fn best_moves(&mut self, positions: &[Position]) -> impl Iterator<Item = usize> {
        let requests = self.requests(positions.iter());
        self.scorer.best(&requests).iter().map(|best| best.index)
    }

    /// The best scores as of the last [`Self::advance`], for a player that looks no further.
    pub(crate) fn last_scores(&self) -> impl Iterator<Item = f32> {
        self.scorer.last_best().iter().map(|best| best.score)
    }

    /// Plays a move in each game. Without lookahead the games share vectors, which is much faster
    /// than one by one; with it, the pairs of a single game fill them.
    pub(crate) fn advance(&mut self, games: &mut [Game]) {
        if self.looks_further() {
            for game in games {
                let made = self.choose_unchecked(game);
                self.scorer.level.run(
                    #[inline(always)]
                    || game.play_unchecked(made),
                );
            }
            return;
        }
        self.advance_each(games, &[]);
    }

    /// The same for a player that looks no further. Each game is played by the member in its place,
    /// if there is one, or else by the selected member.
    pub(crate) fn advance_each(&mut self, games: &mut [Game], members: &[usize]) {
        debug_assert!(!self.looks_further());
        let mut requests: Vec<Request> = std::mem::take(&mut self.requests);
        requests.extend(
            games
                .iter()
                .map(|game| Request { member: self.member, ..Request::of(game.position()) }),
        );
        for (request, &member) in requests.iter_mut().zip(members) {
            request.member = member as u32;
        }
        self.scorer.best(&requests);

        let Self { scorer, moves, rules, .. } = self;
        moves.resize(games.len(), MoveInProgress::default());
        let chosen = moves.iter_mut().zip(scorer.last_best()).zip(&*games).enumerate();
        for (request, ((each, best), game)) in chosen {
            each.made = scorer.best_made(request, game.piece(), best);
        }
        if rules.exchange.is_some() {
            for (each, &Request { position, member, earlier }) in moves.iter_mut().zip(&requests) {
                if position.may_be_buried(rules) {
                    let root = Node { position: *position, member, earlier: *earlier };
                    each.made = self.search.choose(scorer, &root);
                }
            }
        }
        // Collecting in place keeps the memory, under a lifetime that outlasts the games.
        self.requests = requests.into_iter().map_while(|_| None).collect();
        scorer.level.run(
            #[inline(always)]
            || Game::play_each(games, rules, moves),
        );
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("model", &self.model).finish_non_exhaustive()
    }
}
