//! Labelled rows over a horizontal axis: the frame of a bar chart or an interval plot.

use super::{Align, Area, Axis, Picture, Type};

const GAP: f64 = 8.0;
const COLUMN_GAP: f64 = 16.0;
/// The height of a line of a label.
const LINE: f64 = 13.0;

/// What a [`RowFrame`] is to hold.
#[derive(Debug, Clone, Copy)]
pub struct Rows<'a> {
    /// One that is too long is broken at its line ends, before it is broken anywhere else.
    pub labels: &'a [String],
    /// That of one row. It grows if a label takes several lines.
    pub height: f64,
    /// The room that is left free at the right of the frame.
    pub spare: f64,
    pub axis: Axis,
    pub axis_label: &'a str,
}

impl Rows<'_> {
    /// Adds the frame at the bottom of the picture.
    pub fn draw(self, picture: &mut Picture) -> RowFrame {
        self.draw_in_columns(picture, 1)[0]
    }

    /// The same, with the rows shared out among frames that stand side by side.
    pub fn draw_in_columns(self, picture: &mut Picture, columns: usize) -> Vec<RowFrame> {
        let (axis, style) = (self.axis, Type::SMALL.aligned(Align::End));
        let width = (picture.paper.room() + COLUMN_GAP) / columns as f64 - COLUMN_GAP;
        let wrap = |label: &String| lines_of(label, style, 0.5 * width - GAP);
        let labels: Vec<Vec<String>> = self.labels.iter().map(wrap).collect();
        let indent =
            labels.iter().flatten().map(|line| style.width(line)).fold(0.0, f64::max) + GAP;
        let row_height = match labels.iter().map(Vec::len).max() {
            Some(lines @ 2..) => self.height.max(LINE * lines as f64 + GAP),
            _ => self.height,
        };
        let rows = labels.len().div_ceil(columns);
        let strip = picture.extend(row_height * rows as f64);

        let mut frames = Vec::new();
        for (column, labels) in labels.chunks(rows).enumerate() {
            let edge = strip.left + column as f64 * (width + COLUMN_GAP);
            let (left, right) = (edge + indent, edge + width - self.spare);
            let bottom = strip.top + row_height * labels.len() as f64;
            let frame = RowFrame { area: Area { left, right, bottom, ..strip }, axis, row_height };
            axis.draw_below(picture, frame.area, true);
            for (row, lines) in labels.iter().enumerate() {
                let top = frame.y(row) - LINE * (lines.len() as f64 - 1.0) / 2.0;
                for (index, line) in lines.iter().enumerate() {
                    picture.text(line, (left - GAP, top + LINE * index as f64), style);
                }
            }
            frames.push(frame);
        }
        picture.extend(Axis::FOOT);
        let middle = (frames[0].area.left + frames[frames.len() - 1].area.right) / 2.0;
        picture.axis_label(self.axis_label, middle);
        frames
    }
}

fn lines_of(label: &str, style: Type, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in label.lines() {
        match lines.last_mut() {
            Some(line) if style.width(&format!("{line} {part}")) <= room => {
                *line = format!("{line} {part}");
            }
            _ => lines.extend(style.wrap_briefly(part, room)),
        }
    }
    lines
}

/// Rows that have been drawn, to be filled.
#[derive(Debug, Clone, Copy)]
pub struct RowFrame {
    /// The part to the right of the labels.
    pub area: Area,
    axis: Axis,
    row_height: f64,
}

impl RowFrame {
    pub fn x(&self, value: f64) -> f64 {
        self.axis.x(value, self.area)
    }

    /// The middle of a row.
    pub fn y(&self, row: usize) -> f64 {
        self.area.top + (row as f64 + 0.5) * self.row_height
    }
}
