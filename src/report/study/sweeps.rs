//! The arms' results against each swept key.

use std::collections::BTreeMap;

use super::style::{EDGE_NOTE, Style, WIDEST_INTERVAL, held_ends, reference_lines, subtitle};
use crate::{
    measure::compare::Figure,
    report::{
        curves,
        draw::{Axis, Chart, Panel, Paper, Pen, Series, Shape, Spacing},
        page::Plot,
        wording::{capitalised, setting},
    },
    study::{Comparison, Factor, Study, sweep_figure},
};

/// The share of a category's width over which its arms are spread.
const SPREAD: f64 = 0.6;
/// The share of a numeric axis by which arms stand apart, so that no bar hides another.
const NUDGE: f64 = 0.025;
/// More names than this do not fit along an axis. The plot of intervals has a row for each.
const MOST_CATEGORIES: usize = 10;

pub(super) fn plots(study: &Study, comparison: &Comparison, paper: Paper) -> Vec<Plot> {
    let plot = |index| {
        let mut others = study.factors();
        let factor = others.remove(index);
        draw(study, comparison, &factor, &Style::by(others), paper)
    };
    (0..study.factors().len()).filter_map(plot).collect()
}

fn draw(
    study: &Study,
    comparison: &Comparison,
    factor: &Factor,
    style: &Style,
    paper: Paper,
) -> Option<Plot> {
    let is_numeric = factor.numbers.is_some();
    let key =
        factor.key.as_ref().filter(|_| is_numeric || factor.levels.len() <= MOST_CATEGORIES)?;
    let positions: Vec<f64> = match &factor.numbers {
        Some(numbers) => {
            let axis = Axis::fit(numbers.iter().copied(), Spacing::Log);
            numbers.iter().map(|&number| axis.share(number)).collect()
        }
        None => (0..factor.levels.len()).map(|level| level as f64).collect(),
    };
    let mut ticks: Vec<_> = positions.iter().copied().zip(factor.levels.iter().cloned()).collect();
    ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gap = ticks.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(1.0, f64::min);
    let (mut series, mut is_cut) = (style.legend(is_numeric), false);
    let mut lines: BTreeMap<usize, (Pen, Vec<(f64, Figure)>)> = BTreeMap::new();
    for (arm, result) in comparison.arms.iter().enumerate() {
        let Some(mean) = result.interquartile_mean else { continue };
        let ((place, places), level, pen) = (style.place(arm), factor.of_arm[arm], style.pen(arm));
        let step = SPREAD * gap / places as f64;
        let step = if is_numeric { step.clamp(NUDGE / 3.0, NUDGE) } else { step };
        let x = positions[level] + step * (place as f64 - (places - 1) as f64 / 2.0);
        let point = (x, Figure { value: mean.value, is_bound: mean.is_bound });
        lines.entry(place).or_insert((pen, Vec::new())).1.push(point);
        let reach = if is_numeric { NUDGE } else { 0.4 };
        let room = [-reach, reach].map(|side| (positions[level] + side, mean.value));
        series.push(Series::new("", Shape::Extent(room.into()), pen));
        if let Some(ends @ [low, high]) = mean.interval {
            let held = held_ends(ends, mean.value, WIDEST_INTERVAL);
            is_cut |= held != ends;
            let shapes =
                [Shape::Bars(vec![(x, low, high)]), Shape::Extent(held.map(|y| (x, y)).into())];
            series.extend(shapes.map(|shape| Series::new("", shape, Pen::new(pen.colour, 1.5))));
        }
        let marker = match mean.is_bound {
            true => curves::markers(&[point], true),
            false => Shape::Markers(vec![(x, mean.value)], style.marker(arm)),
        };
        series.push(Series::new("", marker, Pen { width: 2.5, ..pen }));
    }
    let bounds = curves::bounds_note(lines.values().flat_map(|line| &line.1));
    for (pen, mut points) in lines.into_values().filter(|_| is_numeric) {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        series.push(Series::new("", curves::line(&points), Pen { width: 1.25, ..pen }));
    }
    series.extend(reference_lines(&comparison.references));

    let label = capitalised(&format!("{} in test games", study.metric.label()));
    let cut = if is_cut { EDGE_NOTE } else { "" };
    let chart = Chart {
        title: format!("{}: by {}", study.name, setting(key)),
        subtitle: subtitle(study),
        x_label: capitalised(&setting(key)),
        x_spacing: Spacing::Linear,
        panels: vec![Panel { label, spacing: Spacing::Log, height: 340.0, series }],
        dividers: Vec::new(),
        note: format!(
            "A marker is an arm's interquartile mean, and its bar the 95% interval. {cut} {bounds}"
        ),
    };
    let picture = chart.draw_over(paper, &ticks);
    Some(Plot::new(sweep_figure(key), "Each arm's result against a swept key", picture))
}
