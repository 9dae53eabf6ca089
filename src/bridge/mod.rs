//! Players in games that are not ours: AI Block Battle, NES Tetris in the FCEUX emulator, and
//! whatever speaks the Tetris Bot Protocol.

mod battle;
mod guest;
mod nes;
pub(crate) mod tbp;

pub(crate) use battle::Bot;
pub(crate) use guest::as_guest;
pub(crate) use nes::{Cartridge, Emulator, NesGame};
