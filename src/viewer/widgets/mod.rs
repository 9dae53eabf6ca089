//! The parts that the screens are built from.

mod chart;
mod network;
mod panel;
mod side_panels;
mod stage;
mod tray;
mod weights;
mod well;

pub(super) use chart::validation_chart;
pub(super) use panel::{card, dialog, gauge, panel};
pub(super) use side_panels::SidePanels;
pub(super) use stage::{Stage, fate_label};
