//! All that a move depends on, and the one place where a move is made.

use smallvec::SmallVec;

use super::{
    Board, Chain, Chance, Clear, Drawn, Exchange, MAX_PREVIEWS, Memory, Move, MoveKind, Movement,
    Outcome, Piece, Queue, QueueRule, Rows, Ruleset, Streak, board::Lock,
};
use crate::random::Stream;

/// A board, the pieces in sight, and the counters that rules and features read.
///
/// It holds no random stream, so a player that is given one cannot see the pieces to come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
// The board comes first, where a `Game` has it in one line of the cache.
#[repr(C)]
pub(crate) struct Position {
    pub board: Board,
    pub piece: Piece,
    /// What the randomizer remembers once it has given the piece in hand.
    pub memory: Memory,
    /// The previews that are in sight.
    pub queue: Queue,
    pub hold: Option<Piece>,
    pub streak: Streak,
    /// The rows of garbage that have arrived, and have not risen yet.
    pub waiting: u8,
    /// It sets the NES's gravity, and multiplies some points.
    pub level: u8,
    pub lines: u64,
    pub score: u64,
    /// Locked or skipped. They time the solid rows.
    pub pieces: u64,
}

impl Position {
    /// The start of a game. Its piece means nothing until one is [dealt](Self::dealt).
    pub fn start(rules: &Ruleset) -> Self {
        Self {
            board: Board::empty(rules.width, rules.height),
            piece: Piece::I,
            memory: Memory::default(),
            queue: Queue::EMPTY,
            hold: None,
            waiting: 0,
            streak: Streak::default(),
            level: rules.levels.map_or(0, |levels| levels.first),
            lines: 0,
            score: 0,
            pieces: 0,
        }
    }

    /// As if a game began on this board and with this piece.
    pub fn new(rules: &Ruleset, board: Board, piece: Piece) -> Self {
        let memory = rules.queue.randomizer.after(Memory::default(), piece);
        Self { board, piece, memory, ..Self::start(rules) }
    }

    /// The same position with these previews, as far as a queue holds them.
    pub fn with_next(mut self, rules: &Ruleset, next: impl IntoIterator<Item = Piece>) -> Self {
        self.queue = Queue::EMPTY;
        for piece in next.into_iter().take(MAX_PREVIEWS.into()) {
            let memory = rules.queue.randomizer.after(self.last_memory(), piece);
            self.queue.push(Drawn { piece, memory });
        }
        self
    }

    /// The same position with one of its [`chances`](Self::chances) as the only preview.
    pub fn previewing(&self, &Chance { piece, memory, .. }: &Chance) -> Self {
        Self { queue: Queue::of(Drawn { piece, memory }), ..*self }
    }

    /// What the randomizer remembers once it has given all pieces in sight.
    #[inline(always)]
    pub fn last_memory(&self) -> Memory {
        self.queue.iter().next_back().map_or(self.memory, |last| last.memory)
    }

    /// The piece that the hold would give for the one in hand, if that is another. An empty hold
    /// takes it from the queue.
    #[inline]
    pub fn swapped_piece(&self, rules: &Ruleset) -> Option<Piece> {
        self.hold
            .or(self.queue.first())
            .filter(|&piece| rules.queue.has_hold && piece != self.piece)
    }

    /// An empty hold takes a piece from the queue, so a player then needs one more in sight.
    pub fn spare_previews(&self, rules: &Ruleset) -> u8 {
        u8::from(rules.queue.has_hold && self.hold.is_none())
    }

    /// The pieces that may be next, with their chances. A preview is certain.
    pub fn next_pieces(&self, rules: &Ruleset) -> Vec<(Piece, f32)> {
        if let Some(next) = self.queue.first() {
            return vec![(next, 1.0)];
        }
        self.chances(rules).into_iter().map(|next| (next.piece, next.chance as f32)).collect()
    }

    /// Whether the garbage that waits could lose the game after some move.
    #[inline]
    pub fn may_be_buried(&self, rules: &Ruleset) -> bool {
        let (ceiling, longest_piece) =
            (rules.end.top_out.ceiling(self.board.height()), Piece::I.length());
        self.waiting > 0
            && (self.board.max_height() + longest_piece).saturating_add(self.waiting) > ceiling
    }

    /// Whether a move goes through the hold.
    #[inline(always)]
    pub fn needs_hold(&self, made: Move) -> bool {
        made.placement().is_some_and(|placement| placement.piece != self.piece)
    }

    /// A move in words, which begin with its piece if that comes through the hold.
    pub fn in_words(&self, made: Move) -> String {
        match made.placement().filter(|_| self.needs_hold(made)) {
            Some(at) => format!("hold for {}, {}", at.piece, made.in_words()),
            None => made.in_words(),
        }
    }

    /// The pieces that may come after the one in hand, for a player that sees no preview.
    pub fn chances(&self, rules: &Ruleset) -> SmallVec<[Chance; 7]> {
        rules.queue.randomizer.chances(self.memory).collect()
    }

    /// The same position with one of its [`chances`](Self::chances) in hand.
    pub fn dealt(&self, &Chance { piece, memory, .. }: &Chance) -> Self {
        Self { piece, memory, ..*self }
    }

    /// Whether the game ends because the piece in hand cannot enter.
    #[inline(always)]
    pub fn is_blocked(&self, rules: &Ruleset) -> bool {
        rules.blocks_spawn(&self.board, self.piece)
    }

    /// Makes one of the [moves](Self::list_moves), with all that follows from it: lines, points, attack,
    /// a new level and a solid row. Only the holes of rising garbage are left to [`Self::raise`]. The
    /// preview comes into the hand. Without one, a piece must be dealt.
    #[inline(always)]
    pub fn play(&mut self, rules: &Ruleset, made: Move) -> Outcome {
        let lock = self.lock(rules, made);
        self.count(rules, made, lock)
    }

    /// The part of [`Self::play`] that changes the board.
    #[inline(always)]
    pub(super) fn lock(&mut self, rules: &Ruleset, made: Move) -> Lock {
        match made.placement() {
            Some(placement) => self.board.lock(placement, rules.end.top_out),
            None => Lock::default(),
        }
    }

    /// The rest of [`Self::play`], once the piece is locked.
    #[inline(always)]
    pub(super) fn count(&mut self, rules: &Ruleset, made: Move, lock: Lock) -> Outcome {
        let Lock { lines, mut overflowed } = lock;
        let used_hold = rules.queue.has_hold && self.needs_hold(made);
        if used_hold && self.hold.replace(self.piece).is_none() {
            self.take_next();
        }
        let is_perfect = self.board.filled_cells() == 0;
        // A straight drop is never a spin or a skip.
        let kind = if rules.movement == Movement::Drop { MoveKind::Lock } else { made.into() };
        let clear = Clear { kind, lines, is_perfect, used_hold };

        self.lines += u64::from(lines);
        let (scoring, mut paid_level) = (rules.points.scoring, self.level);
        if let Some(levels) = rules.levels {
            self.level = levels.after(self.lines);
            paid_level = if scoring.pays_new_level() { self.level } else { paid_level };
        }
        let award = scoring.award(self.streak, clear, paid_level);
        let left = |limit: u32| u64::from(limit) - self.score;
        let points = rules.points.limit.map_or(award.points, |limit| award.points.min(left(limit)));
        let chain = self.streak.chain;
        self.streak = Streak { chain: chain.after(clear), ..award.streak };
        self.score += points;

        if rules.garbage.moves_to_solid_row(self.pieces) == Some(1) {
            self.board.add_solid_row();
            overflowed |= self.board.overflows(rules.end.top_out);
        }
        let rows = match &rules.exchange {
            Some(exchange) => self.exchange(exchange, chain, clear),
            None => Rows::default(),
        };
        self.pieces += 1;
        self.take_next();
        Outcome { clear, points, rows, overflowed }
    }

    #[inline(always)]
    fn exchange(&mut self, exchange: &Exchange, chain: Chain, clear: Clear) -> Rows {
        let rows = exchange.rows(chain, clear, self.waiting);
        let still_waiting = self.waiting.saturating_sub(rows.attack) - rows.rising;
        self.waiting = still_waiting.saturating_add(exchange.arrivals(self.pieces));
        rows
    }

    /// Lifts the stack by a row of garbage for each of the `holes`, which are columns. Returns
    /// whether that loses the game.
    pub fn raise(&mut self, rules: &Ruleset, mut holes: impl Iterator<Item = u8>) -> bool {
        while !self.board.overflows(rules.end.top_out) {
            let Some(hole) = holes.next() else { return false };
            self.board.raise(1 << hole);
        }
        true
    }

    /// The same for so many `rows`, with holes that the rules draw.
    pub fn raise_at_random(&mut self, rules: &Ruleset, rows: u8, stream: &mut Stream) -> bool {
        let Some(exchange) = rules.exchange.filter(|_| rows > 0) else { return false };
        self.raise(rules, exchange.habits.holes(rules.width, stream).take(rows.into()))
    }

    /// Draws pieces until the queue has all its previews.
    #[inline(always)]
    pub fn fill_queue(&mut self, rule: QueueRule, stream: &mut Stream) {
        while self.queue.len() < rule.previews {
            let (piece, memory) = rule.randomizer.draw(self.last_memory(), stream);
            self.queue.push(Drawn { piece, memory });
        }
    }

    /// Takes the preview in hand, if there is one.
    #[inline(always)]
    pub fn take_next(&mut self) {
        if let Some(Drawn { piece, memory }) = self.queue.pop() {
            (self.piece, self.memory) = (piece, memory);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Placement, Rules, Scoring};

    #[test]
    fn a_move_brings_a_level_and_a_solid_row_unless_the_rules_are_timeless() {
        let written = Rules { scoring: Scoring::Nes, solid_rows_every: 5, ..Rules::default() };
        let (board, rules) = (Board::parse("....######", &written).unwrap(), written.parts());
        let start = Position::new(&rules, board, Piece::I).with_next(&rules, Some(Piece::T));
        let mut position = Position { lines: 9, pieces: 4, ..start };
        let single = Move::Lock(Placement { piece: Piece::I, turns: 0, x: 0, y: 0 });

        let mut seen = position;
        seen.play(&rules.timeless(), single);
        assert_eq!((seen.level, seen.board.height()), (0, 20));
        let outcome = position.play(&rules, single);
        assert_eq!((outcome.clear.lines, outcome.clear.is_perfect, outcome.points), (1, true, 80));
        assert_eq!((position.level, position.board.height()), (1, 19));
        assert_eq!((position.lines, position.score, position.pieces), (10, 80, 5));
        assert_eq!((position.piece, position.queue.first()), (Piece::T, None));
    }
}
