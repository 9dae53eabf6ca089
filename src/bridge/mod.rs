//! Players in games that are not ours: AI Block Battle, and NES Tetris in the FCEUX emulator.

mod battle;
mod nes;

pub(crate) use battle::Bot;
pub(crate) use nes::{Cartridge, Emulator, NesGame};
