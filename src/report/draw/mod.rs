//! Charts of plain numbers. Nothing here knows Tetris.

mod axis;
mod chart;
mod font;
pub(super) mod palette;
mod paper;
mod pdf;
mod picture;
mod render;
mod rows;
#[cfg(test)]
mod tests;

pub(super) use axis::{Axis, Spacing};
pub(super) use chart::{Chart, Panel, Series, Shape};
pub(super) use font::ALPHABET;
pub(super) use palette::Pen;
pub(crate) use paper::Paper;
pub(super) use picture::{Align, Area, Marker, Picture, Point, Type};
pub(super) use rows::Rows;
