//! Validation by generation, in braille dots.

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
    measure::compare::Figure,
    report::validation_curve,
    train::GenerationRow,
    viewer::{figures::brief, theme},
};

/// Charts the leaders' validation results, as the top of a run's `fitness` figure does. Fitness
/// itself mostly shows the cap.
pub fn validation_chart(
    experiment: &Experiment,
    rows: &[GenerationRow],
    area: Rect,
    buffer: &mut Buffer,
) {
    let title = format!("Validation: {}", experiment.champion.metric.label());
    let results = validation_curve(rows, experiment);
    let values = || results.iter().map(|(_, result)| result.value);
    let (Some(low), [first, ..]) = (values().reduce(f64::min), rows) else {
        let waiting = Line::from("No leader has been validated yet.").fg(theme::MUTED);
        return card(panel(&title), vec![waiting], area, buffer);
    };
    let axis = Scale::covering(low, values().fold(low, f64::max));
    let point = |&(generation, result): &(f64, Figure)| (generation, axis.height(result.value));
    let points: Vec<_> = results.iter().map(point).collect();
    let bounds: Vec<_> = results.iter().filter(|(_, result)| result.is_bound).map(point).collect();
    let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line);
    let dots = Dataset::default().marker(Marker::Dot);
    let curves =
        vec![line.data(&points).style(theme::ACCENT), dots.data(&bounds).style(theme::HIGHLIGHT)];

    // The axis leaves room ahead, so the curve is seen to grow.
    let latest = first.generation + rows.len() as u64 - 1;
    let limit = experiment.training.generations.unwrap_or(u64::MAX);
    let last = (latest + 20).next_multiple_of(20).min(limit).max(first.generation + 1);
    let generations = [first.generation, last];
    let across = Axis::default()
        .bounds(generations.map(|generation| generation as f64))
        .labels(generations.map(|generation| generation.to_string().fg(theme::MUTED)));
    // The frame, the axis and its labels take four rows.
    let labels = axis.labels(area.height.saturating_sub(4).max(2).into());
    let labels = labels.into_iter().map(|label| label.fg(theme::MUTED));
    let up = Axis::default().bounds([axis.bottom, axis.top]).labels(labels);

    let mut legend = Line::from(" ⠒⠒ leader ".fg(theme::ACCENT));
    legend.extend((!bounds.is_empty()).then(|| " • at least ".fg(theme::HIGHLIGHT)));
    legend.extend(axis.logarithmic.then(|| " log scale ".fg(theme::MUTED)));
    Chart::new(curves)
        .block(panel(&title).title_bottom(legend.right_aligned()))
        .x_axis(across.style(theme::FAINT))
        .y_axis(up.style(theme::FAINT).labels_alignment(Alignment::Right))
        .render(area, buffer);
}

/// The vertical axis. It counts powers of ten once the results span a factor of ten.
struct Scale {
    logarithmic: bool,
    bottom: f64,
    top: f64,
}

impl Scale {
    fn covering(low: f64, high: f64) -> Self {
        if low >= 0.0 && high >= 10.0 * low.max(1.0) {
            let (bottom, top) = (libm::log10(low.max(1.0)).floor(), libm::log10(high).ceil());
            return Self { logarithmic: true, bottom, top };
        }
        let step = libm::exp10(libm::log10(high.abs().max(1.0)).floor());
        let bottom = (low.min(0.0) / step).floor() * step;
        Self { logarithmic: false, bottom, top: ((high / step).floor() + 1.0) * step }
    }

    fn height(&self, value: f64) -> f64 {
        if self.logarithmic { libm::log10(value.max(1.0)) } else { value }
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
