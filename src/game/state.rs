//! A game in progress.

use serde::{Deserialize, Serialize};

use super::{
    Board, Move, Movement, Outcome, Piece, Placement, Position, Rules, Ruleset,
    board::Lock,
    randomizer::{Chance, Memory},
};
use crate::{
    Error, Result,
    random::{self, Stream},
};

/// A board, the pieces to come and the tally so far. The pieces depend on the seed alone.
///
/// A clone is a separate game with the same future, so a move can be tried without making it.
///
/// ```
/// use evomino::{Game, Rules};
///
/// let mut game = Game::new(&Rules::default(), 7)?;
/// let start = game.clone();
/// while let Some(&first) = game.moves().first() {
///     game.play(first)?;
/// }
/// assert!(game.is_over() && game.pieces() > 5);
/// assert_eq!(start.pieces(), 0);
/// # Ok::<(), evomino::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Game {
    /// Kept only to be shown and saved.
    pub(super) written: Rules,
    pub(super) rules: Ruleset,
    pub(super) position: Position,
    pub(super) stream: Stream,
    /// What the randomizer remembered before it drew the piece in hand.
    pub(super) earlier: Memory,
    pub(super) end: Option<End>,
}

/// Why a game ended. The later of two comes first in a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum End {
    /// It has all its lines.
    Finished,
    BlockedSpawn,
    Overflow,
}

impl Game {
    /// Starts the game that has this seed, on an empty board.
    pub fn new(rules: &Rules, seed: u64) -> Result<Self> {
        rules.check().map_err(|invalid| invalid.within("game"))?;
        Ok(Self::start(rules, seed))
    }

    /// The same, for rules that are known to be valid.
    pub(crate) fn start(written: &Rules, seed: u64) -> Self {
        let rules = written.parts();
        let mut game = Self {
            written: *written,
            rules,
            position: Position::start(&rules),
            stream: random::stream(seed),
            earlier: Memory::default(),
            end: None,
        };
        game.draw_piece();
        game.draw_preview();
        game
    }

    /// The same position with another future: every piece that has had no say yet is drawn anew.
    /// `lookahead` tells whether the last move was chosen in sight of the piece now in hand.
    pub(crate) fn fork(&self, seed: u64, lookahead: bool) -> Self {
        let mut fork = Self { stream: random::stream(seed), ..*self };
        if !lookahead && !self.rules.needs_spawn() {
            fork.draw_piece();
        }
        fork.draw_preview();
        fork
    }

    /// The same position with other pieces to come, so that a search cannot see the real ones. The
    /// piece in hand stays, and so does what is left in a bag.
    #[must_use]
    pub fn redrawn(&self, seed: u64, keep_preview: bool) -> Self {
        match keep_preview {
            true => Self { stream: random::stream(seed), ..*self },
            false => self.fork(seed, true),
        }
    }

    /// The rules that the game is played by.
    pub fn rules(&self) -> &Rules {
        &self.written
    }

    pub(crate) fn ruleset(&self) -> &Ruleset {
        &self.rules
    }

    /// Like [`Self::fork`], once for each piece that the first new one may be, with its chance.
    pub(crate) fn forks(&self, seed: u64, lookahead: bool) -> impl Iterator<Item = (Self, f64)> {
        let (keeps_piece, stream) = (lookahead || self.rules.needs_spawn(), random::stream(seed));
        let memory = if keeps_piece { self.position.memory } else { self.earlier };
        self.rules.queue.chances(memory).map(move |Chance { piece, chance, memory }| {
            let mut fork = Self { stream: stream.clone(), ..*self };
            fork.position.next = Some((piece, memory));
            if !keeps_piece {
                fork.position.take_next();
                fork.draw_preview();
            }
            (fork, chance)
        })
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The locked cells.
    pub fn board(&self) -> &Board {
        &self.position.board
    }

    /// The piece to be placed.
    pub fn piece(&self) -> Piece {
        self.position.piece
    }

    /// The piece after it.
    pub fn preview(&self) -> Piece {
        self.position.next.expect("a game always shows its preview").0
    }

    /// Whether the stack has topped out, or the game has reached its [`Rules::max_lines`].
    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    /// Whether the stack has topped out.
    pub fn has_died(&self) -> bool {
        self.end > Some(End::Finished)
    }

    /// The lines cleared so far.
    pub fn lines(&self) -> u64 {
        self.position.lines
    }

    /// The lines since they were last taken, for a caller that copies games and counts each line once.
    pub(crate) fn take_lines(&mut self) -> u64 {
        std::mem::take(&mut self.position.lines)
    }

    /// The points so far, by the rules' [`Scoring`](super::Scoring).
    pub fn score(&self) -> u64 {
        self.position.score
    }

    /// The pieces locked or skipped so far, a fatal one included.
    pub fn pieces(&self) -> u64 {
        self.position.pieces
    }

    pub(super) fn end(&self) -> Option<End> {
        self.end
    }

    /// The legal moves, fatal ones included, in the order that breaks ties between equal scores.
    /// A game that is over has none.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if !self.is_over() {
            self.position.list_moves(&self.rules, &mut moves);
        }
        moves
    }

    /// Makes one of the [`moves`](Self::moves), and returns the lines cleared. Any other move is
    /// refused, and leaves the game as it was.
    pub fn play(&mut self, made: Move) -> Result<u8> {
        self.check_not_over()?;
        if !self.moves().contains(&made) {
            let piece = self.piece();
            return Err(Error::Input(format!("{made:?} is not a legal move for this {piece}")));
        }
        Ok(self.play_unchecked(made).clear.lines)
    }

    /// Makes the move at `index` of the [`moves`](Self::moves), which is quicker than listing them.
    pub fn play_nth(&mut self, index: usize) -> Result<u8> {
        self.check_not_over()?;
        let made = match self.rules.movement {
            Movement::Drop => Placement::drops(self.piece(), self.rules.width)
                .nth(index)
                .map(|drop| Move::Lock(drop.dropped_on(self.board()))),
            _ => self.moves().get(index).copied(),
        };
        made.map(|made| self.play_unchecked(made).clear.lines).ok_or_else(|| {
            let last = self.moves().len() - 1;
            Error::Input(format!("there is no placement {index}; choose 0 to {last}"))
        })
    }

    /// The board that each of the [`moves`](Self::moves) would leave, once full rows are cleared.
    pub fn afterstates(&self) -> Vec<Board> {
        let after = |made| {
            let mut position = self.position;
            position.play(&self.rules.timeless(), made);
            position.board
        };
        self.moves().into_iter().map(after).collect()
    }

    pub(crate) fn check_not_over(&self) -> Result<()> {
        if self.is_over() { Err(Error::Input("the game is over".into())) } else { Ok(()) }
    }

    /// [`Self::play`] for a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, made: Move) -> Outcome {
        let lock = self.lock(made);
        self.count(made, lock)
    }

    /// The same for a move in each game. All pieces are locked first, since the processor can
    /// overlap the games of a short loop.
    #[inline(always)]
    pub(crate) fn play_each(games: &mut [Self], moves: &[Move], locks: &mut Vec<Lock>) {
        locks.resize(games.len(), Lock::default());
        for ((game, &made), lock) in games.iter_mut().zip(moves).zip(&mut *locks) {
            *lock = game.lock(made);
        }
        for ((game, &made), &lock) in games.iter_mut().zip(moves).zip(&*locks) {
            game.count(made, lock);
        }
    }

    #[inline(always)]
    fn lock(&mut self, made: Move) -> Lock {
        debug_assert!(!self.is_over());
        debug_assert!(
            made.placement().is_none_or(|at| at.piece == self.piece() && self.board().fits(at))
        );
        self.position.lock(&self.rules, made)
    }

    #[inline(always)]
    fn count(&mut self, made: Move, lock: Lock) -> Outcome {
        self.earlier = self.position.memory;
        let outcome = self.position.count(&self.rules, made, lock);
        self.draw_preview();
        self.judge(outcome.overflowed);
        outcome
    }

    /// Takes a row of garbage that has a hole at each bit of `holes`.
    pub(crate) fn receive(&mut self, holes: u16) {
        if self.end != Some(End::Overflow) {
            self.position.board.raise(holes);
            self.judge(self.board().overflows());
        }
    }

    /// Puts a piece in hand, to follow a game that was recorded elsewhere.
    #[cfg(test)]
    pub(crate) fn deal(&mut self, piece: Piece) {
        self.position.piece = piece;
        self.judge(self.end == Some(End::Overflow));
    }

    #[inline(always)]
    fn judge(&mut self, overflowed: bool) {
        self.end = if overflowed {
            Some(End::Overflow)
        } else if self.rules.end.is_finished(self.position.lines) {
            Some(End::Finished)
        } else {
            self.position.is_blocked(&self.rules).then_some(End::BlockedSpawn)
        };
    }

    fn draw_piece(&mut self) {
        (self.position.piece, self.position.memory) =
            self.rules.queue.draw(self.earlier, &mut self.stream);
    }

    #[inline(always)]
    fn draw_preview(&mut self) {
        self.position.next = Some(self.rules.queue.draw(self.position.memory, &mut self.stream));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Randomizer, TopOut};

    /// Drops the piece in hand unturned at column `x`.
    fn drop_at(game: &mut Game, x: u8) -> Piece {
        let piece = game.piece();
        game.play_unchecked(Move::Lock(
            Placement { piece, turns: 0, x, y: 0 }.dropped_on(game.board()),
        ));
        piece
    }

    #[test]
    fn pieces_do_not_depend_on_the_moves() {
        let (mut left, mut right) =
            (Game::start(&Rules::default(), 0), Game::start(&Rules::default(), 0));
        for _ in 0..9 {
            assert_eq!(drop_at(&mut left, 0), drop_at(&mut right, 6));
        }
    }

    #[test]
    fn a_blocked_spawn_ends_the_game_before_any_overflow() {
        let rules = Rules { top_out: TopOut::BlockedSpawn, ..Rules::default() };
        for seed in 0..20 {
            let mut game = Game::start(&rules, seed);
            while !game.is_over() {
                drop_at(&mut game, 3);
            }
            assert!((19..=20).contains(&game.board().max_height()));
        }
    }

    #[test]
    fn a_fork_keeps_the_bag_and_what_was_seen_but_nothing_else() {
        let mut game = Game::start(&Rules { pieces: Randomizer::Bag, ..Rules::default() }, 1);
        let played = [(); 3].map(|()| drop_at(&mut game, 0));
        for lookahead in [false, true] {
            let mut in_hand = std::collections::HashSet::new();
            for seed in 0..50 {
                let mut fork = game.fork(seed, lookahead);
                let rest = [(); 4].map(|()| drop_at(&mut fork, 5));
                assert!(Piece::ALL.iter().all(|p| played.contains(p) || rest.contains(p)));
                in_hand.insert(rest[0]);
            }
            assert_eq!(in_hand.len(), if lookahead { 1 } else { 4 });
        }
    }
}
