//! All that a move depends on, and the one place where a move is made.

use super::{Board, Chance, Memory, Move, Piece, Rules, Streak, board::Lock};

/// A board, the pieces in sight, and the counters that rules and features read.
///
/// It holds no random stream, so a player that is given one cannot see the pieces to come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub board: Board,
    pub piece: Piece,
    /// What the randomizer remembers once it has given the piece in hand.
    pub memory: Memory,
    /// The same two for the preview, if it is in sight.
    pub next: Option<(Piece, Memory)>,
    pub streak: Streak,
    /// The NES level, which sets the gravity.
    pub level: u8,
    pub lines: u64,
    pub score: u64,
    /// Locked or skipped. They time the solid rows.
    pub pieces: u64,
    /// Counted into `lines_cleared`, when two moves are judged by their last board.
    pub earlier_lines: u8,
}

impl Position {
    /// The start of a game. Its piece means nothing until one is [dealt](Self::dealt).
    pub fn start(rules: &Rules) -> Self {
        Self {
            board: Board::empty(rules),
            piece: Piece::I,
            memory: Memory::default(),
            next: None,
            streak: Streak::default(),
            level: rules.level,
            lines: 0,
            score: 0,
            pieces: 0,
            earlier_lines: 0,
        }
    }

    /// As if a game began on this board and with this piece.
    pub fn new(rules: &Rules, board: Board, piece: Piece) -> Self {
        let memory = rules.pieces.after(Memory::default(), piece);
        Self { board, piece, memory, ..Self::start(rules) }
    }

    /// The same position with this preview, or with none.
    pub fn with_next(self, rules: &Rules, next: Option<Piece>) -> Self {
        Self { next: next.map(|next| (next, rules.pieces.after(self.memory, next))), ..self }
    }

    /// The pieces that may come once those in sight have been played.
    pub fn chances(&self, rules: &Rules) -> Vec<Chance> {
        rules.pieces.chances(self.memory).collect()
    }

    /// The same position with one of its [`chances`](Self::chances) in hand.
    pub fn dealt(&self, &Chance { piece, memory, .. }: &Chance) -> Self {
        Self { piece, memory, ..*self }
    }

    /// Whether the game ends because the piece in hand cannot enter.
    #[inline(always)]
    pub fn is_blocked(&self, rules: &Rules) -> bool {
        rules.blocks_spawn(&self.board, self.piece)
    }

    /// Makes one of the [moves](Self::list_moves), with all that follows from it: lines, points, a
    /// new level and a solid row. The preview comes into the hand. Without one, a piece must be dealt.
    #[inline(always)]
    pub fn play(&mut self, rules: &Rules, made: Move) -> Lock {
        let lock = match made.placement() {
            Some(placement) => self.board.lock(placement, rules.top_out),
            None => Lock::default(),
        };
        self.follow(rules, made, lock)
    }

    /// The rest of [`Self::play`], once the piece is locked.
    #[inline(always)]
    pub(super) fn follow(&mut self, rules: &Rules, made: Move, mut lock: Lock) -> Lock {
        self.pieces += 1;
        self.lines += u64::from(lock.lines);
        if rules.has_levels() {
            self.level = rules.level_after(self.lines);
        }

        let emptied = self.board.filled_cells() == 0;
        let points = rules.scoring.award(&mut self.streak, made, lock.lines, emptied, self.level);
        self.score = (self.score + points).min(rules.score_limit());

        if rules.solid_rows_every > 0 && self.pieces.is_multiple_of(rules.solid_rows_every.into()) {
            self.board.add_solid_row();
            lock.overflowed |= self.board.overflows();
        }
        self.take_next();
        lock
    }

    /// The position after a move as a search sees it, which is without a solid row or a new level.
    #[inline(always)]
    pub fn foresee(&self, rules: &Rules, made: Move) -> (Self, Lock) {
        let mut after = *self;
        let lock = after.play(&Rules { solid_rows_every: 0, ..*rules }, made);
        (Self { level: self.level, earlier_lines: lock.lines, ..after }, lock)
    }

    /// Takes the preview in hand, if there is one.
    #[inline(always)]
    pub fn take_next(&mut self) {
        if let Some(next) = self.next.take() {
            (self.piece, self.memory) = next;
        }
    }
}

impl AsRef<Self> for Position {
    #[inline(always)]
    fn as_ref(&self) -> &Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Placement, Scoring};

    #[test]
    fn a_move_brings_a_level_and_a_solid_row_that_a_search_does_not_see() {
        let rules = Rules { scoring: Scoring::Nes, solid_rows_every: 5, ..Rules::default() };
        let board = Board::parse("....######", &rules).unwrap();
        let start = Position::new(&rules, board, Piece::I).with_next(&rules, Some(Piece::T));
        let mut position = Position { lines: 9, pieces: 4, ..start };
        let single = Move::Lock(Placement { piece: Piece::I, turns: 0, x: 0, y: 0 });

        let (seen, _) = position.foresee(&rules, single);
        assert_eq!((seen.level, seen.board.height(), seen.earlier_lines), (0, 20, 1));
        position.play(&rules, single);
        assert_eq!((position.level, position.board.height()), (1, 19));
        assert_eq!((position.lines, position.score, position.pieces), (10, 80, 5));
        assert_eq!((position.piece, position.next), (Piece::T, None));
    }
}
