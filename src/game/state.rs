//! A game in progress.

use serde::{Deserialize, Serialize};

use super::{
    Board, Drawn, Feats, Move, Outcome, Piece, Placement, Position, Queue, Rules, Ruleset,
    board::{Added, Lock},
    randomizer::{Chance, Memory},
};
use crate::{
    Error, Result,
    random::{self, Purpose, Stream},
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
// What every move touches comes first, and so lies in three cache lines.
#[repr(C, align(64))]
pub struct Game {
    pub(super) position: Position,
    pub(super) stream: Stream,
    /// What the randomizer remembered before it drew the piece in hand.
    pub(super) earlier: Memory,
    pub(super) end: Option<End>,
    /// What the holes of garbage derive from.
    pub(super) garbage_seed: u64,
    pub(super) feats: Feats,
    pub(super) rules: Ruleset,
    /// Kept only to be shown and saved.
    pub(super) written: Rules,
}

/// One of the moves of [`Game::play_each`], with what its steps hand on.
#[derive(Clone, Copy)]
pub(crate) struct MoveInProgress {
    pub made: Move,
    added: Added,
    lock: Lock,
}

impl Default for MoveInProgress {
    fn default() -> Self {
        Self { made: Move::Skip, added: Added::default(), lock: Lock::default() }
    }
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

impl End {
    #[inline(always)]
    fn of(position: &Position, rules: &Ruleset, overflowed: bool) -> Option<Self> {
        if overflowed {
            Some(Self::Overflow)
        } else if rules.end.is_finished(position.lines) {
            Some(Self::Finished)
        } else {
            position.is_blocked(rules).then_some(Self::BlockedSpawn)
        }
    }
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
            garbage_seed: seed,
            feats: Feats::default(),
            end: None,
        };
        game.draw_piece();
        game.fill_queue();
        game
    }

    /// The same position with another future: every piece that has had no say yet is drawn anew.
    /// `lookahead` tells whether the last move was chosen in sight of the piece now in hand.
    pub(crate) fn fork(&self, seed: u64, lookahead: bool) -> Self {
        let mut fork = self.reseeded(seed);
        fork.hide_last_preview();
        if !self.keeps_piece(lookahead) {
            fork.draw_piece();
        }
        fork.fill_queue();
        fork
    }

    /// The same game in another position, whose queue it fills up.
    pub(crate) fn moved_to(mut self, position: Position) -> Self {
        self.position = position;
        self.fill_queue();
        self.judge(false);
        self
    }

    fn reseeded(&self, seed: u64) -> Self {
        Self { stream: random::stream(seed), garbage_seed: seed, ..*self }
    }

    /// It came after the last move, so it has had no say.
    fn hide_last_preview(&mut self) {
        self.position.queue = self.position.queue.truncated(self.rules.queue.previews - 1);
    }

    /// Whether the piece in hand may have had a say. To keep one that had none does no harm.
    fn keeps_piece(&self, lookahead: bool) -> bool {
        let queue = self.rules.queue;
        lookahead || self.rules.needs_spawn() || queue.has_hold || queue.previews > 1
    }

    /// The same position with other pieces to come, so that a search cannot see the real ones. The
    /// piece in hand stays, and so does what is left in a bag.
    #[must_use]
    pub fn redrawn(&self, seed: u64, keep_preview: bool) -> Self {
        let mut other = self.reseeded(seed);
        if !keep_preview {
            other.position.queue = Queue::EMPTY;
            other.fill_queue();
        }
        other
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
        let (keeps_piece, mut start) = (self.keeps_piece(lookahead), self.reseeded(seed));
        start.hide_last_preview();
        let memory = if keeps_piece { start.position.last_memory() } else { self.earlier };
        self.rules.queue.randomizer.chances(memory).map(move |Chance { piece, chance, memory }| {
            let mut fork = start.clone();
            fork.position.queue.push(Drawn { piece, memory });
            if !keeps_piece {
                fork.position.take_next();
                fork.fill_queue();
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
        self.position.queue.first().expect("a game always shows a preview")
    }

    /// All [`Rules::previews`], the next piece first.
    pub fn queue(&self) -> Vec<Piece> {
        self.position.queue.to_vec()
    }

    /// The piece in the hold, if one has been put there.
    pub fn hold(&self) -> Option<Piece> {
        self.position.hold
    }

    /// The rows of garbage that will rise, unless attack cancels them.
    pub fn waiting_garbage(&self) -> u8 {
        self.position.waiting
    }

    /// The attack, the T-spins and the like so far.
    pub fn feats(&self) -> Feats {
        self.feats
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
        let made = match self.rules.has_only_drops() {
            true => Placement::drops(self.piece(), self.rules.width)
                .nth(index)
                .map(|drop| Move::Lock(drop.dropped_on(self.board()))),
            false => self.moves().get(index).copied(),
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
        self.assert_legal(made);
        let lock = self.position.lock(&self.rules, made);
        self.count(&{ self.rules }, made, lock)
    }

    /// The same for a move in each game, all of which have these `rules`.
    ///
    /// Each step of a move waits long for the one before, so all games take one step at a time, and
    /// the processor overlaps them.
    #[inline(always)]
    pub(crate) fn play_each(games: &mut [Self], rules: &Ruleset, moves: &mut [MoveInProgress]) {
        let top_out = rules.end.top_out;
        for (game, each) in games.iter_mut().zip(&mut *moves) {
            game.assert_legal(each.made);
            if let Some(placement) = each.made.placement() {
                each.added = game.position.board.add(placement, top_out);
            }
        }
        for (game, each) in games.iter_mut().zip(&mut *moves) {
            each.lock = match each.made {
                Move::Skip => Lock::default(),
                _ => game.position.board.clear(each.added, top_out),
            };
        }
        // The same code, compiled once more for rules that are known to lack most parts.
        if rules.is_plain() {
            let plain = rules.plain();
            for (game, each) in games.iter_mut().zip(moves) {
                game.count(&plain, each.made, each.lock);
            }
        } else {
            for (game, each) in games.iter_mut().zip(moves) {
                game.count(rules, each.made, each.lock);
            }
        }
    }

    #[inline(always)]
    fn assert_legal(&self, made: Move) {
        debug_assert!(!self.is_over());
        debug_assert!(made.placement().is_none_or(|at| {
            [Some(self.piece()), self.position.swapped_piece(&self.rules)].contains(&Some(at.piece))
                && self.board().fits(at)
        }));
    }

    #[inline(always)]
    fn count(&mut self, rules: &Ruleset, made: Move, lock: Lock) -> Outcome {
        self.earlier = self.position.memory;
        let mut outcome = self.position.count(rules, made, lock);
        if rules.exchange.is_some() {
            self.feats.count(outcome, self.position.streak.chain);
            outcome.overflowed = outcome.overflowed
                || outcome.rows.rising > 0 && self.raise_garbage(outcome.rows.rising);
        }
        self.position.fill_queue(rules.queue, &mut self.stream);
        self.end = End::of(&self.position, rules, outcome.overflowed);
        outcome
    }

    /// Returns whether that loses the game.
    fn raise_garbage(&mut self, rows: u8) -> bool {
        let seed = random::derive(self.garbage_seed, Purpose::Garbage, self.position.pieces, 1);
        self.position.raise_at_random(&self.rules, rows, &mut random::stream(seed))
    }

    /// Has the rows that an opponent has sent wait.
    pub(crate) fn receive_attack(&mut self, rows: u8) {
        self.position.waiting = self.position.waiting.saturating_add(rows);
    }

    /// Takes a row of garbage that has a hole at each bit of `holes`.
    pub(crate) fn receive(&mut self, holes: u16) {
        if self.end != Some(End::Overflow) {
            self.position.board.raise(holes);
            self.judge(self.board().overflows(self.rules.end.top_out));
        }
    }

    /// Puts a piece in hand, to follow a game that was recorded elsewhere.
    #[cfg(test)]
    pub(crate) fn deal(&mut self, piece: Piece) {
        self.position.piece = piece;
        self.judge(self.end == Some(End::Overflow));
    }

    fn judge(&mut self, overflowed: bool) {
        self.end = End::of(&self.position, &self.rules, overflowed);
    }

    fn draw_piece(&mut self) {
        (self.position.piece, self.position.memory) =
            self.rules.queue.randomizer.draw(self.earlier, &mut self.stream);
    }

    fn fill_queue(&mut self) {
        self.position.fill_queue(self.rules.queue, &mut self.stream);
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
