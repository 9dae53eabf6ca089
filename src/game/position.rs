//! All that a move depends on, and the one place where a move is made.

use super::{Board, Chance, Clear, Memory, Move, Outcome, Piece, Ruleset, Streak, board::Lock};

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
}

impl Position {
    /// The start of a game. Its piece means nothing until one is [dealt](Self::dealt).
    pub fn start(rules: &Ruleset) -> Self {
        Self {
            board: Board::empty(rules.width, rules.height),
            piece: Piece::I,
            memory: Memory::default(),
            next: None,
            streak: Streak::default(),
            level: rules.levels.map_or(0, |levels| levels.first),
            lines: 0,
            score: 0,
            pieces: 0,
        }
    }

    /// As if a game began on this board and with this piece.
    pub fn new(rules: &Ruleset, board: Board, piece: Piece) -> Self {
        let memory = rules.queue.after(Memory::default(), piece);
        Self { board, piece, memory, ..Self::start(rules) }
    }

    /// The same position with this preview, or with none.
    pub fn with_next(self, rules: &Ruleset, next: Option<Piece>) -> Self {
        Self { next: next.map(|next| (next, rules.queue.after(self.memory, next))), ..self }
    }

    /// The pieces that may come once those in sight have been played.
    pub fn chances(&self, rules: &Ruleset) -> Vec<Chance> {
        rules.queue.chances(self.memory).collect()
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

    /// Makes one of the [moves](Self::list_moves), with all that follows from it: lines, points, a
    /// new level and a solid row. The preview comes into the hand. Without one, a piece must be dealt.
    #[inline(always)]
    pub fn play(&mut self, rules: &Ruleset, made: Move) -> Outcome {
        let lock = self.lock(rules, made);
        self.count(rules, made, lock)
    }

    /// The first half of [`Self::play`], which changes the cells.
    #[inline(always)]
    pub(super) fn lock(&mut self, rules: &Ruleset, made: Move) -> Lock {
        match made.placement() {
            Some(placement) => self.board.lock(placement, rules.end.top_out),
            None => Lock::default(),
        }
    }

    /// The second half, which changes all else.
    #[inline(always)]
    pub(super) fn count(&mut self, rules: &Ruleset, made: Move, lock: Lock) -> Outcome {
        let Lock { lines, mut overflowed } = lock;
        let clear = Clear { kind: made.into(), lines, is_perfect: self.board.filled_cells() == 0 };
        self.lines += u64::from(lines);
        if let Some(levels) = rules.levels {
            self.level = levels.after(self.lines);
        }

        let award = rules.points.scoring.award(self.streak, clear, self.level);
        let points = award.points.min(rules.points.highest() - self.score);
        self.streak = award.streak;
        self.score += points;

        if rules.garbage.moves_to_solid_row(self.pieces) == Some(1) {
            self.board.add_solid_row();
            overflowed |= self.board.overflows();
        }
        self.pieces += 1;
        self.take_next();
        Outcome { clear, points, overflowed }
    }

    /// Takes the preview in hand, if there is one.
    #[inline(always)]
    pub fn take_next(&mut self) {
        if let Some(next) = self.next.take() {
            (self.piece, self.memory) = next;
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
        assert_eq!((position.piece, position.next), (Piece::T, None));
    }
}
