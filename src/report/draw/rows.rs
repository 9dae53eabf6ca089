//! Labelled rows over a horizontal axis: the frame of a bar chart or an interval plot.

use super::{Align, Area, Axis, Picture, Type};

const GAP: f64 = 8.0;

#[derive(Debug, Clone, Copy)]
pub struct RowFrame {
    /// The part to the right of the labels.
    pub area: Area,
    axis: Axis,
    row_height: f64,
}

impl RowFrame {
    /// The room that the numbers and the label of the axis need below the frame.
    pub const FOOT: f64 = 50.0;

    /// The room that the labels need, up to `most`.
    pub fn indent(labels: &[String], most: f64) -> f64 {
        let widths = labels.iter().map(|label| Type::SMALL.width(label).ceil());
        (widths.fold(0.0, f64::max) + GAP).min(most)
    }

    /// Draws the frame in `area`, with the labels in the first `indent` points of it.
    pub fn draw(
        picture: &mut Picture,
        area: Area,
        indent: f64,
        labels: &[String],
        axis: Axis,
        axis_label: &str,
    ) -> Self {
        let style = Type::SMALL.aligned(Align::End);
        let area = Area { left: area.left + indent, ..area };
        let frame = Self { area, axis, row_height: (area.bottom - area.top) / labels.len() as f64 };
        axis.draw_below(picture, area, true);
        for (row, label) in labels.iter().enumerate() {
            picture.text(
                &style.shorten(label, indent - GAP),
                (area.left - GAP, frame.y(row)),
                style,
            );
        }
        let middle = ((area.left + area.right) / 2.0, area.bottom + 34.0);
        picture.text(axis_label, middle, Type::LABEL.aligned(Align::Middle));
        frame
    }

    pub fn x(&self, value: f64) -> f64 {
        self.axis.x(value, self.area)
    }

    /// The middle of a row.
    pub fn y(&self, row: usize) -> f64 {
        self.area.top + (row as f64 + 0.5) * self.row_height
    }
}
