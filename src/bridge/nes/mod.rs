//! NES Tetris, played in the FCEUX emulator.

mod fceux;
mod memory;
mod play;

pub(crate) use fceux::{Cartridge, Emulator};
pub(crate) use play::NesGame;
