//! A network as a diagram: the chosen move's features on the left, its score on the right.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Stylize,
    symbols::Marker,
    text::Line,
    widgets::{
        Clear, Widget,
        canvas::{Canvas, Context, Points},
    },
};

use super::{
    panel,
    weights::{fitted, name_width},
};
use crate::replay::{Decision, Wiring};
use crate::viewer::{
    figures::{brief, scale_of},
    theme,
};

/// A link needs a row this long to be told from its neighbours. Where there is less room, only the
/// links that carry the most are drawn.
const ROOM_PER_LINK: u16 = 14;
/// Layers that are closer than this have no room for their units' figures.
const LABEL_WIDTH: usize = 8;

pub fn network(wiring: &Wiring, decision: &Decision, area: Rect, buffer: &mut Buffer) {
    let inner = panel("").inner(area);
    let legend = Line::from(vec![
        " ⠒⠒ positive ".fg(theme::signed(1.0, 1.0)),
        " ⠂⠂ negative ".fg(theme::signed(-1.0, 1.0)),
    ]);
    let names = name_width(wiring, area, 20);
    let grid = Grid { inner, left: names as u16 + 7, activations: &decision.activations };
    let crowded = decision.activations.iter().any(|layer| layer.len() > inner.height.into());
    let title = format!("Network {}{}", wiring.shape(), if crowded { ", in part" } else { "" });

    // A character is two dots wide and four high. With these bounds, a unit is a dot.
    Canvas::default()
        .block(panel(&title).title_bottom(legend.right_aligned()))
        .marker(Marker::Braille)
        .x_bounds([0.0, f64::from(inner.width) * 2.0 - 1.0])
        .y_bounds([1.0 - f64::from(inner.height) * 4.0, 0.0])
        .paint(|context| (0..wiring.layers.len()).for_each(|d| links(decision, d, &grid, context)))
        .render(area, buffer);

    for (depth, layer) in decision.activations.iter().enumerate() {
        let scale = scale_of(layer.iter().copied());
        for (unit, &activation) in layer.iter().enumerate() {
            let Some((x, y)) = grid.place(depth, unit) else { break };
            let mut write = |x: u16, y: u16, line: Line<'_>| {
                let room = Rect::new(inner.x + x, inner.y + y, line.width() as u16, 1);
                Clear.render(room.intersection(inner), buffer);
                line.render(room.intersection(inner), buffer);
            };
            let dot = if activation == 0.0 { "○" } else { "●" };
            let colour = theme::signed(activation, 0.5 + scale(activation) / 2.0);
            let figure = brief(activation);
            let centred = x.saturating_sub(figure.len() as u16 / 2);
            if depth == 0 {
                let name = fitted(&wiring.input_names[unit], names);
                write(1, y, format!("{name}{:>5}", brief(decision.features[unit])).into());
            } else if depth == wiring.layers.len() {
                write(x - 1, y.saturating_sub(1), "score".fg(theme::MUTED).into());
                write(x - 1, y + 1, figure.bold().into());
            } else if grid.pitch(depth) > 1 && grid.spacing() >= LABEL_WIDTH {
                write(centred, y + 1, figure.into());
            }
            write(x, y, dot.fg(colour).into());
        }
    }
}

fn links(decision: &Decision, depth: usize, grid: &Grid, context: &mut Context<'_>) {
    let scale = scale_of(decision.links(depth).map(|link| link.flow));
    let mut links: Vec<_> = (decision.links(depth))
        .filter_map(|link| {
            Some((grid.place(link.depth, link.from)?, grid.place(depth + 1, link.to)?, link))
        })
        .collect();
    // A character has one colour, and the last link through it decides.
    links.sort_by(|a, b| a.2.flow.abs().total_cmp(&b.2.flow.abs()));
    let width = links.first().map_or(0, |(from, to, _)| to.0 - from.0);
    let legible = usize::from(width.min(ROOM_PER_LINK) * grid.inner.height / ROOM_PER_LINK);
    for (from, to, link) in links.split_off(links.len().saturating_sub(legible.max(4))) {
        let dot = |(x, y): (u16, u16)| (f64::from(x) * 2.0 + 0.5, f64::from(y) * -4.0 - 1.5);
        let (from, to) = (dot(from), dot(to));
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let length = dx.abs().max(dy.abs()).max(1.0);
        let coords: Vec<_> = (0..=length as u16)
            .step_by(if link.weight < 0.0 { 2 } else { 1 })
            .map(|step| f64::from(step) / length)
            .map(|along| (from.0 + dx * along, from.1 + dy * along))
            .collect();
        context
            .draw(&Points { coords: &coords, color: theme::signed(link.weight, scale(link.flow)) });
    }
}

/// Where the units go: a column for each layer, each spread evenly about the middle.
struct Grid<'a> {
    inner: Rect,
    left: u16,
    activations: &'a [Vec<f32>],
}

impl Grid<'_> {
    /// The rows from one unit of a layer to the next.
    fn pitch(&self, depth: usize) -> usize {
        let units = self.activations[depth].len();
        let spare_row = usize::from(depth > 0);
        (usize::from(self.inner.height).saturating_sub(1 + spare_row) / (units - 1).max(1))
            .clamp(1, 5)
    }

    /// The columns from one layer to the next. The last has few links, and gets half as many.
    fn spacing(&self) -> usize {
        let span = usize::from(self.inner.width.saturating_sub(self.left + 5));
        2 * span / (2 * self.activations.len() - 3)
    }

    /// The column and row of a unit, unless there is no room for it.
    fn place(&self, depth: usize, unit: usize) -> Option<(u16, u16)> {
        let (height, pitch) = (usize::from(self.inner.height), self.pitch(depth));
        let extent = (self.activations[depth].len() - 1) * pitch + 1;
        let y = height.saturating_sub(extent) / 2 + unit * pitch;
        let is_score = depth + 1 == self.activations.len();
        let hidden = self.left + (depth * self.spacing()) as u16;
        let x = if is_score { self.inner.width.saturating_sub(5) } else { hidden };
        (y < height).then_some((x, y as u16))
    }
}
