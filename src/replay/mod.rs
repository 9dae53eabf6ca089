//! Games as a spectator sees them, for any front end. Nothing here has a terminal, a file or a clock.
//!
//! A `scene` adds colours to a game, and gives a `board_view` with a `tray` of pieces beside it. A
//! `deed` names a clear, and a `fate` says how the game ended. An `inspector` gives a model's
//! move with its reasons, and a `turn` acts that out. A `playback` strings turns together at some
//! `speed`, and a `duel` plays a match in two scenes. A `recording` keeps the `frame`s that a page
//! needs to show either again. A `feed` carries a run in progress to its live view.

mod board_view;
mod deed;
mod duel;
mod fate;
mod feed;
mod frame;
mod inspector;
mod playback;
mod recording;
mod scene;
mod speed;
#[cfg(test)]
pub(crate) mod tests;
mod tray;
mod turn;
mod wiring;

pub(crate) use self::{
    board_view::{BoardView, Cell},
    deed::Deed,
    duel::Duel,
    fate::Fate,
    feed::{Bulletin, Feed, Phase},
    inspector::{Choice, Decision, Inspector},
    playback::{Moment, Playback},
    recording::{Entrant, Recording, Shoot},
    scene::Scene,
    speed::{Metronome, PlaybackSpeed},
    tray::Tray,
    turn::Turn,
    wiring::{Unit, Wiring},
};
