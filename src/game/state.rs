//! A game in progress.

use super::{Board, Piece, Placement, Rules, TopOut, keys::spawn, randomizer::Memory};
use crate::random::{self, Stream};

/// A board, the pieces to come and the tally so far. The pieces depend on the seed alone.
#[derive(Debug, Clone)]
pub(crate) struct Game {
    rules: Rules,
    board: Board,
    stream: Stream,
    /// The piece in hand and the preview.
    queue: [Piece; 2],
    /// The randomizer before each piece of the queue was drawn, and after the last.
    memories: [Memory; 3],
    previous_clear: u8,
    over: bool,
    pub lines: u64,
    pub score: u64,
    /// Pieces locked, a fatal one included.
    pub pieces: u64,
}

impl Game {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let mut game = Self {
            rules: *rules,
            board: Board::empty(rules),
            stream: random::stream(seed),
            queue: [Piece::I; 2],
            memories: Default::default(),
            previous_clear: 0,
            over: false,
            lines: 0,
            score: 0,
            pieces: 0,
        };
        game.draw_from(0);
        game
    }

    /// The same position with another future: every piece that has had no say yet is drawn anew.
    /// `lookahead` tells whether the last move was chosen in sight of the piece now in hand.
    pub fn fork(&self, seed: u64, lookahead: bool) -> Self {
        let mut fork = Self { stream: random::stream(seed), ..*self };
        fork.draw_from(usize::from(lookahead || self.rules.top_out == TopOut::BlockedSpawn));
        fork
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The piece to be placed.
    pub fn piece(&self) -> Piece {
        self.queue[0]
    }

    pub fn preview(&self) -> Piece {
        self.queue[1]
    }

    pub fn is_over(&self) -> bool {
        self.over
    }

    /// Locks the piece in hand where it rests, and returns the lines cleared.
    #[inline(always)]
    pub fn place(&mut self, placement: Placement) -> u8 {
        debug_assert!(!self.over && placement.piece == self.piece() && self.board.fits(placement));
        let lock = self.board.lock(placement, self.rules.top_out);
        self.pieces += 1;
        self.lines += u64::from(lock.lines);
        self.score += self.rules.scoring.points(lock.lines, self.previous_clear);
        self.previous_clear = if lock.lines > 0 { lock.lines } else { self.previous_clear };

        self.queue[0] = self.queue[1];
        self.memories = [self.memories[1], self.memories[2], Memory::default()];
        self.draw_from(1);
        self.over = lock.overflowed || self.rules.blocks_spawn(&self.board, self.piece());
        lock.lines
    }

    #[inline(always)]
    fn draw_from(&mut self, first: usize) {
        for place in first..self.queue.len() {
            (self.queue[place], self.memories[place + 1]) =
                self.rules.pieces.draw(self.memories[place], &mut self.stream);
        }
    }
}

impl Rules {
    /// Whether the game ends because `piece` cannot enter `board`.
    #[inline]
    pub fn blocks_spawn(&self, board: &Board, piece: Piece) -> bool {
        self.top_out == TopOut::BlockedSpawn && !board.fits(spawn(board, piece))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Randomizer;

    /// Drops the piece in hand unturned at column `x`.
    fn drop_at(game: &mut Game, x: u8) -> Piece {
        let piece = game.piece();
        game.place(Placement { piece, turns: 0, x, y: 0 }.dropped_on(game.board()));
        piece
    }

    #[test]
    fn pieces_do_not_depend_on_the_moves() {
        let (mut left, mut right) =
            (Game::new(&Rules::default(), 0), Game::new(&Rules::default(), 0));
        for _ in 0..9 {
            assert_eq!(drop_at(&mut left, 0), drop_at(&mut right, 6));
        }
    }

    #[test]
    fn a_blocked_spawn_ends_the_game_before_any_overflow() {
        let rules = Rules { top_out: TopOut::BlockedSpawn, ..Rules::default() };
        for seed in 0..20 {
            let mut game = Game::new(&rules, seed);
            while !game.is_over() {
                drop_at(&mut game, 3);
            }
            assert!((19..=20).contains(&game.board().max_height()));
        }
    }

    #[test]
    fn a_fork_keeps_the_bag_and_what_was_seen_but_nothing_else() {
        let mut game = Game::new(&Rules { pieces: Randomizer::Bag, ..Rules::default() }, 1);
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
