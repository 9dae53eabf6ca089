//! Where NES Tetris keeps its state. The addresses are those of Data Crystal's RAM map.

use crate::game::{Board, Piece, Position, Rules};

const START_LEVEL: usize = 0x67;
const ORIENTATION: usize = 0x62;
const LEVEL: usize = 0x64;
const PLAY_STATE: usize = 0x68;
/// The last two digits, as a packed decimal. The hundreds have a byte of their own, in binary.
const LINES: usize = 0x70;
const HUNDREDS_OF_LINES: usize = 0x71;
const SCORE: std::ops::Range<usize> = 0x73..0x76;
const NEXT: usize = 0xbf;
const MODE: usize = 0xc0;
/// The playfield follows the zero page in a snapshot.
const PLAYFIELD: std::ops::Range<usize> = 256..456;
const EMPTY: u8 = 0xef;

/// The zero page and the playfield, between two frames.
pub(super) struct Memory(Vec<u8>);

/// What the game is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// A screen that Start leaves.
    Intro,
    LevelMenu,
    Control,
    BetweenPieces,
    GameOver,
}

impl Memory {
    pub fn from_hex(hex: &str) -> Option<Self> {
        let byte = |index: usize| u8::from_str_radix(hex.get(2 * index..2 * index + 2)?, 16).ok();
        (0..PLAYFIELD.end).map(byte).collect::<Option<_>>().map(Self)
    }

    pub fn phase(&self) -> Phase {
        match (self.0[MODE], self.0[PLAY_STATE]) {
            (3, _) => Phase::LevelMenu,
            (4, 1) => Phase::Control,
            (4, 10) => Phase::GameOver,
            (4, _) => Phase::BetweenPieces,
            _ => Phase::Intro,
        }
    }

    /// The level under the menu's cursor.
    pub fn start_level(&self) -> u8 {
        self.0[START_LEVEL]
    }

    pub fn level(&self) -> u8 {
        self.0[LEVEL]
    }

    pub fn lines(&self) -> u64 {
        100 * u64::from(self.0[HUNDREDS_OF_LINES]) + decimal(&[self.0[LINES]])
    }

    pub fn score(&self) -> u64 {
        decimal(&self.0[SCORE])
    }

    /// The position of a piece that has just spawned.
    pub fn position(&self, rules: &Rules) -> Option<Position> {
        let cells: Vec<bool> = self.0[PLAYFIELD].iter().map(|&tile| tile != EMPTY).collect();
        let board = Board::of_cells(&cells, rules).ok()?;
        let rules = &rules.parts();
        let position = Position::new(rules, board, Piece::with_spawn_id(self.0[ORIENTATION])?);
        let position = position.with_next(rules, Some(Piece::with_spawn_id(self.0[NEXT])?));
        Some(Position { level: self.level(), lines: self.lines(), ..position })
    }
}

/// Two digits a byte, the lowest byte first.
fn decimal(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, byte| sum * 100 + u64::from((byte >> 4) * 10 + (byte & 15)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_as_packed_decimals() {
        assert_eq!(decimal(&[0x99, 0x99, 0x99]), 999_999);
        assert_eq!(decimal(&[0x30, 0x02]), 230);
        assert!(Memory::from_hex("00ff").is_none());
    }

    #[test]
    fn hundreds_of_lines_are_read_as_binary() {
        for (bytes, lines) in [([0x30, 0x02], 230), ([0x99, 0x0a], 1099), ([0x07, 0x10], 1607)] {
            let mut memory = Memory(vec![0; PLAYFIELD.end]);
            memory.0[0x70..0x72].copy_from_slice(&bytes);
            assert_eq!(memory.lines(), lines);
        }
    }
}
