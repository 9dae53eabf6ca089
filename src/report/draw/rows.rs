//! Labelled rows over a horizontal axis: the frame of a bar chart or an interval plot.

use super::{Align, Area, Axis, Picture, Type};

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

    /// Draws the frame in `area`, with the labels down its left side.
    pub fn draw(
        picture: &mut Picture,
        area: Area,
        labels: &[String],
        axis: Axis,
        axis_label: &str,
    ) -> Self {
        let style = Type::SMALL.aligned(Align::End);
        let room = (area.right - area.left) * 0.55;
        let labels: Vec<String> = labels.iter().map(|label| style.shorten(label, room)).collect();
        let widest = labels.iter().map(|label| style.width(label)).fold(0.0, f64::max);
        let area = Area { left: area.left + widest + 8.0, ..area };
        let frame = Self { area, axis, row_height: (area.bottom - area.top) / labels.len() as f64 };
        axis.draw_below(picture, area, true);
        for (row, label) in labels.iter().enumerate() {
            picture.text(label, (area.left - 8.0, frame.y(row)), style);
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
