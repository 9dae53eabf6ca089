//! Fitness by generation, in braille dots.

use ratatui::{
    buffer::Buffer,
    layout::{Alignment, Rect},
    style::Stylize,
    symbols::Marker,
    text::Line,
    widgets::{Axis, Chart, Dataset, GraphType, Widget},
};

use super::{card, panel};
use crate::{
    experiment::Experiment,
    train::GenerationRow,
    viewer::{figures::brief, theme},
};

/// Charts the generations of the present stage. Earlier ones had another kind of fitness.
pub fn fitness_chart(
    experiment: &Experiment,
    rows: &[GenerationRow],
    area: Rect,
    buffer: &mut Buffer,
) {
    let Some(rows @ [first, ..]) = rows.chunk_by(|a, b| a.stage == b.stage).next_back() else {
        let waiting = Line::from("The first generation is playing.").fg(theme::MUTED);
        return card(panel("Fitness"), vec![waiting], area, buffer);
    };
    let low = rows.iter().map(|row| row.median_fitness).fold(f64::INFINITY, f64::min);
    let high = rows.iter().map(|row| row.best_fitness).fold(low, f64::max);
    let axis = Scale::covering(low, high);
    let series = |fitness: fn(&GenerationRow) -> f64| -> Vec<_> {
        rows.iter().map(|row| (row.generation as f64, axis.height(fitness(row)))).collect()
    };
    let (best, median) = (series(|row| row.best_fitness), series(|row| row.median_fitness));
    let (best_colour, median_colour) = (theme::ACCENT, theme::signed(-1.0, 1.0));
    let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line);
    let lines =
        vec![line.clone().data(&median).style(median_colour), line.data(&best).style(best_colour)];

    // The axis leaves room ahead, so the curve is seen to grow.
    let latest = first.generation + rows.len() as u64 - 1;
    let limit = experiment.evolution.generations.unwrap_or(u64::MAX);
    let last = (latest + 20).next_multiple_of(20).min(limit).max(first.generation + 1);
    let generations = [first.generation, last];
    let across = Axis::default()
        .bounds(generations.map(|generation| generation as f64))
        .labels(generations.map(|generation| generation.to_string().fg(theme::MUTED)));
    // The frame, the axis and its labels take four rows.
    let labels = axis.labels(area.height.saturating_sub(4).max(2).into());
    let labels = labels.into_iter().map(|label| label.fg(theme::MUTED));
    let up = Axis::default().bounds([axis.bottom, axis.top]).labels(labels);

    let legend = vec![" ⠒⠒ best ".fg(best_colour), " ⠒⠒ median ".fg(median_colour)];
    let scale = if axis.logarithmic { ", log scale" } else { "" };
    let title = format!("Fitness: {}{scale}", experiment.objective(first.stage).label());
    Chart::new(lines)
        .block(panel(&title).title_bottom(Line::from(legend).right_aligned()))
        .x_axis(across.style(theme::FAINT))
        .y_axis(up.style(theme::FAINT).labels_alignment(Alignment::Right))
        .render(area, buffer);
}

/// The vertical axis. It counts powers of ten once fitness spans a hundredfold.
struct Scale {
    logarithmic: bool,
    bottom: f64,
    top: f64,
}

impl Scale {
    fn covering(low: f64, high: f64) -> Self {
        if low >= 0.0 && high >= 100.0 * low.max(1.0) {
            let (bottom, top) = (libm::log10(low.max(1.0)).floor(), libm::log10(high).ceil());
            return Self { logarithmic: true, bottom, top };
        }
        let step = libm::exp10(libm::log10(high.abs().max(1.0)).floor());
        let bottom = (low.min(0.0) / step).floor() * step;
        Self { logarithmic: false, bottom, top: ((high / step).floor() + 1.0) * step }
    }

    fn height(&self, fitness: f64) -> f64 {
        if self.logarithmic { libm::log10(fitness.max(1.0)) } else { fitness }
    }

    /// A label for each of `rows` rows from the bottom up, blank unless a round value falls in it.
    /// Left to space the round values itself, the chart would put some a row too low.
    fn labels(&self, rows: usize) -> Vec<String> {
        let span = self.top - self.bottom;
        let gaps = if self.logarithmic { span as usize } else { 2 };
        let mut labels = vec![String::new(); rows];
        for tick in 0..=gaps {
            let share = tick as f64 / gaps as f64;
            let height = self.bottom + span * share;
            let dot = (share * (4 * rows - 1) as f64).round() as usize;
            labels[dot / 4] =
                brief(if self.logarithmic { libm::exp10(height).round() } else { height });
        }
        labels
    }
}
