//! The baseline: `neuro` as a careful programmer would write it without vectors.
//!
//! It is given every advantage of being made for one job: a fixed 10x20 board and 5-4-1 network,
//! column bitboards, tabled drops, heights updated in place, holes from a running cell count, and no
//! allocation.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

const WIDTH: usize = 10;
const HEIGHT: i32 = 20;

/// Each piece's distinct rotations: the cells of each column, with the lowest row in bit 0.
const ROTATIONS: [&[&[u32]]; 7] = [
    &[&[1, 1, 1, 1], &[15]],
    &[&[3, 1, 1], &[7, 4], &[2, 2, 3], &[1, 7]],
    &[&[1, 1, 3], &[7, 1], &[3, 2, 2], &[4, 7]],
    &[&[3, 3]],
    &[&[1, 3, 2], &[6, 3]],
    &[&[1, 3, 1], &[7, 2], &[2, 3, 2], &[2, 7]],
    &[&[2, 3, 1], &[3, 6]],
];

#[derive(Clone, Copy, Default)]
struct Board {
    columns: [u32; WIDTH],
    heights: [i32; WIDTH],
    cells: i32,
}

/// One column of a drop.
struct Column {
    x: usize,
    cells: u32,
    bottom: i32,
    top: i32,
}

pub struct Player {
    /// Each input's weights into the four hidden units, and then their biases.
    hidden: [[f32; 4]; 6],
    output: [f32; 5],
    drops: [Vec<Vec<Column>>; 7],
}

fn height(column: u32) -> i32 {
    32 - column.leading_zeros() as i32
}

impl Board {
    /// The board after a drop and the lines cleared, or `None` for an overflow.
    #[inline(always)]
    fn after(mut self, drop: &[Column]) -> Option<(Self, i32)> {
        let row =
            drop.iter().fold(0, |row, column| row.max(self.heights[column.x] - column.bottom));
        for column in drop {
            if row + column.top > HEIGHT {
                return None;
            }
            self.columns[column.x] |= column.cells << row;
            self.heights[column.x] = row + column.top;
        }
        self.cells += 4;
        let (mut full, mut lines) = (self.columns.iter().fold(!0, |full, column| full & column), 0);
        while full != 0 {
            let below = (full & full.wrapping_neg()) - 1;
            self.columns = self.columns.map(|column| column & below | column >> 1 & !below);
            self.heights = self.columns.map(height);
            self.cells -= WIDTH as i32;
            full = (full & (full - 1)) >> 1;
            lines += 1;
        }
        Some((self, lines))
    }
}

impl Player {
    pub fn new(weights: &[f32; 29]) -> Self {
        let drop = |shape: &[u32], left| {
            let column = |(x, &cells): (usize, &u32)| Column {
                x,
                cells,
                bottom: cells.trailing_zeros() as i32,
                top: height(cells),
            };
            (left..).zip(shape).map(column).collect()
        };
        let drops = ROTATIONS.map(|shapes| {
            shapes
                .iter()
                .flat_map(|shape| (0..=WIDTH - shape.len()).map(|left| drop(shape, left)))
                .collect()
        });
        let hidden =
            std::array::from_fn(|input| std::array::from_fn(|unit| weights[6 * unit + input]));
        Self { hidden, output: std::array::from_fn(|index| weights[24 + index]), drops }
    }

    /// Plays a game, and returns the number of decisions.
    pub fn play(&self, seed: u64, max_pieces: u64) -> u64 {
        let mut stream = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = || (stream.next_u64() % 7) as usize;
        let (mut board, mut piece) = (Board::default(), draw());
        for decisions in 1..=max_pieces {
            let next = draw();
            let Some(chosen) = self.choose(board, piece, next) else { return decisions };
            (board, piece) = (chosen, next);
        }
        max_pieces
    }

    fn choose(&self, board: Board, piece: usize, next: usize) -> Option<Board> {
        let mut best: Option<(f32, Board)> = None;
        for (first, lines) in self.drops[piece].iter().filter_map(|drop| board.after(drop)) {
            let seconds = self.drops[next].iter().filter_map(|drop| first.after(drop));
            let scores = seconds.map(|(second, lines)| self.score(&second, lines));
            let value = self.score(&first, lines) + scores.fold(f32::NEG_INFINITY, f32::max);
            if best.is_none_or(|(most, _)| value > most) {
                best = Some((value, first));
            }
        }
        best.map(|(_, board)| board)
    }

    #[inline(always)]
    fn score(&self, board: &Board, lines: i32) -> f32 {
        let heights = &board.heights;
        let bumpiness = heights.windows(2).map(|pair| (pair[0] - pair[1]).abs()).sum();
        let (low, high) =
            heights.iter().fold((HEIGHT, 0), |(low, high), &h| (low.min(h), high.max(h)));
        let holes = heights.iter().sum::<i32>() - board.cells;
        let mut sums = self.hidden[5];
        for (input, weights) in [bumpiness, lines, high, low, holes].into_iter().zip(&self.hidden) {
            sums = std::array::from_fn(|unit| sums[unit] + weights[unit] * input as f32);
        }
        sums.iter()
            .zip(&self.output)
            .fold(self.output[4], |score, (sum, weight)| score + weight * sum.max(0.0))
    }
}
