//! Charts of plain numbers. Nothing here knows Tetris.

mod axis;
mod chart;
mod font;
pub(super) mod palette;
mod picture;
mod render;
mod rows;
#[cfg(test)]
mod tests;

pub(super) use axis::{Axis, Spacing};
pub(super) use chart::{Chart, Panel, Series, Shape};
pub(super) use picture::{Align, Area, Marker, Pen, Picture, Point, Type};
pub(super) use rows::RowFrame;

/// The width of a figure in points, which are the pixels of its SVG.
pub(super) const WIDTH: f64 = 760.0;
/// The blank edge of a figure.
pub(super) const MARGIN: f64 = 16.0;
