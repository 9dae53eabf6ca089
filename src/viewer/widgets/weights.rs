//! A scorer in figures: its weights, and what each feature adds to a linear score.

use std::cell::Cell;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::{card, panel};
use crate::replay::{Decision, Unit, Wiring};
use crate::viewer::{
    figures::{brief, scale_of},
    theme,
};

/// The room for a figure and the space before it.
const COLUMN: usize = 6;

/// The first line shown of a long list. Only drawing knows where the list ends, so it is a `Cell`.
#[derive(Default)]
pub struct Scroll(Cell<usize>);

impl Scroll {
    pub fn by(&mut self, lines: isize) {
        self.0.set(self.0.get().saturating_add_signed(lines));
    }

    fn card(&self, title: &str, mut lines: Vec<Line<'_>>, area: Rect, buffer: &mut Buffer) {
        let hidden = lines.len().saturating_sub(area.height.saturating_sub(2).into());
        self.0.set(self.0.get().min(hidden));
        let more = if hidden > 0 { format!(" ↑↓ {hidden} more ") } else { String::new() };
        let frame = panel(title).title_bottom(more.fg(theme::MUTED).into_right_aligned_line());
        card(frame, lines.split_off(self.0.get()), area, buffer);
    }
}

/// The room for input names in a panel that needs `rest` for other things.
pub fn name_width(wiring: &Wiring, area: Rect, rest: usize) -> usize {
    let longest = wiring.input_names.iter().map(String::len).max().unwrap_or(0);
    longest.max(7).min(usize::from(area.width).saturating_sub(rest + 4))
}

/// Pads or shortens a name to `width`. The end stays, since it tells the items of a list apart.
pub fn fitted(name: &str, width: usize) -> String {
    match name.len().checked_sub(width) {
        Some(excess @ 1..) if width > 4 => {
            format!("{}…{}", &name[..width - 4], &name[excess + width - 3..])
        }
        _ => format!("{name:width$.width$}"),
    }
}

/// Each input of a linear scorer: its value, and a bar for its value times its weight.
pub fn contributions(
    wiring: &Wiring,
    decision: &Decision,
    scroll: &Scroll,
    area: Rect,
    buffer: &mut Buffer,
) {
    let terms: Vec<_> = decision.links(0).map(|link| link.flow).collect();
    let rows = wiring.input_names.iter().zip(&decision.features).zip(&terms);
    let names = name_width(wiring, area, 2 * COLUMN + 5);
    let room = usize::from(area.width).saturating_sub(names + 2 * COLUMN + 6);
    let scale = scale_of(terms.iter().copied());
    let row = |((name, &value), &term): ((&String, &f32), &f32)| {
        let label = format!("{}{:>COLUMN$}", fitted(name, names), brief(value));
        let bar = format!(" {:>COLUMN$} {}", brief(term), bar(scale(term), room));
        Line::from(vec![label.into(), bar.fg(theme::signed(term, 1.0))])
    };
    let heading = format!("{:names$}{:>COLUMN$} {:>COLUMN$}", "feature", "value", "adds");
    let total = format!("{:names$}{:COLUMN$} {:>COLUMN$}", "score", "", brief(decision.score()));
    let mut lines = vec![heading.fg(theme::MUTED).into()];
    lines.extend(rows.map(row).chain([total.bold().into()]));
    if 2 * lines.len() < area.height.into() {
        lines = lines.into_iter().flat_map(|line| [line, Line::default()]).collect();
        lines.pop();
    }
    scroll.card("Features of the move", lines, area, buffer);
}

/// Every weight: a row for each input and a column for each unit, layer after layer.
pub fn table(wiring: &Wiring, scroll: &Scroll, area: Rect, buffer: &mut Buffer) {
    let widest = wiring.layers.iter().map(Vec::len).max().unwrap_or(1);
    let names = name_width(wiring, area, COLUMN * widest.min(3));
    let room = usize::from(area.width).saturating_sub(names + 4);
    let mut lines = Vec::new();
    let mut sources = wiring.input_names.clone();
    for (depth, layer) in wiring.layers.iter().enumerate() {
        let is_last = depth + 1 == wiring.layers.len();
        let letter = char::from(b'a' + (depth % 26) as u8);
        let title = |unit| if is_last { "score".into() } else { format!("{letter}{unit}") };
        let titles: Vec<_> = (1..=layer.len()).map(title).collect();
        let across = (room / COLUMN).max(1);
        for (units, titles) in layer.chunks(across).zip(titles.chunks(across)) {
            lines.extend(block(&sources, units, titles, names, room));
        }
        sources = if wiring.is_graph { [sources, titles].concat() } else { titles };
    }
    if let Some(skip) = &wiring.skip {
        let units = std::slice::from_ref(skip);
        lines.extend(block(&wiring.input_names, units, &["skip".into()], names, room));
    }
    scroll.card("Weights", lines, area, buffer);
}

/// The weights of some `units`. A lone column has room for bars.
fn block(
    sources: &[String],
    units: &[Unit],
    titles: &[String],
    names: usize,
    room: usize,
) -> Vec<Line<'static>> {
    let scale =
        scale_of(units.iter().flat_map(|unit| unit.weights.iter().copied().chain(unit.bias)));
    let figure = |weight: f32| {
        let bar = (units.len() == 1).then(|| bar(scale(weight), room.saturating_sub(COLUMN + 1)));
        let text =
            format!("{:>COLUMN$}{}", brief(weight), bar.map_or("".into(), |b| format!(" {b}")));
        text.fg(theme::signed(weight, 0.5 + scale(weight) / 2.0))
    };
    let row = |name: &str, weights: Vec<f32>| -> Line<'static> {
        [Span::raw(fitted(name, names))]
            .into_iter()
            .chain(weights.into_iter().map(figure))
            .collect()
    };
    let titles: String = titles.iter().map(|title| format!("{title:>COLUMN$}")).collect();
    let mut lines = vec![format!("{:names$}{titles}", "").fg(theme::MUTED).into()];
    for (index, source) in sources.iter().enumerate() {
        lines.push(row(source, units.iter().map(|unit| unit.weights[index]).collect()));
    }
    let biases: Option<Vec<_>> = units.iter().map(|unit| unit.bias).collect();
    lines.extend(biases.map(|biases| row("bias", biases)));
    lines
}

/// A bar that fills `share` of `room`, to half a character.
fn bar(share: f32, room: usize) -> String {
    let halves = (share * 2.0 * room as f32).round() as usize;
    "━".repeat(halves / 2) + &"╸".repeat(halves % 2)
}
