//! Games as a spectator sees them, for any front end. Nothing here has a terminal, a file or a clock.
//!
//! A `scene` adds colours to a game, and gives a `board_view` with a `tray` of pieces beside it. A
//! `deed` names a clear, and a `fate` says how the game ended. An `inspector` gives a model's
//! move with its reasons, and a `turn` acts that out. A `playback` strings turns together at some
//! `speed`, and a `duel` plays a match in two scenes. A `recording` keeps the `frame`s that a page
//! needs to show either again. A `snapshot` is a game in progress for a page, and a `hand` lets a person
//! play one. A `feed` carries a run in progress to its live view.

mod board_view;
mod count;
mod deed;
mod duel;
mod fate;
mod feed;
mod frame;
mod hand;
mod inspector;
mod playback;
mod recording;
mod scene;
mod snapshot;
mod speed;
#[cfg(test)]
pub(crate) mod tests;
mod tray;
mod turn;
mod wiring;

pub(crate) use self::{
    board_view::{BoardView, Cell},
    count::grouped,
    deed::Deed,
    duel::Duel,
    fate::Fate,
    feed::{Bulletin, Feed, Phase},
    frame::Frame,
    hand::{Hand, TOP_LEVEL},
    inspector::{Choice, Decision, Inspector},
    playback::{Moment, Playback},
    recording::{Entrant, Recording, Shoot},
    scene::Scene,
    snapshot::{Layout, Snapshot},
    speed::{Metronome, PlaybackSpeed},
    tray::Tray,
    turn::Turn,
    wiring::{Unit, Wiring},
};
