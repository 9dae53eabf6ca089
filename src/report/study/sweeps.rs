//! The arms' results against each swept key.

use std::collections::BTreeMap;

use super::style::{EDGE_NOTE, Style, WIDEST_INTERVAL, held_ends, reference_lines, subtitle};
use crate::{
    measure::compare::Figure,
    report::{
        curves,
        draw::{Chart, Panel, Paper, Pen, Series, Shape, Spacing},
        page::Plot,
        wording::{capitalised, setting},
    },
    study::{Comparison, Factor, Study, sweep_figure},
};

/// The share of a category's width over which its arms are spread.
const SPREAD: f64 = 0.6;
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
    let (mut series, mut is_cut) = (style.legend(is_numeric), false);
    let mut lines: BTreeMap<usize, (Pen, Vec<(f64, Figure)>)> = BTreeMap::new();
    for (arm, result) in comparison.arms.iter().enumerate() {
        let Some(mean) = result.interquartile_mean else { continue };
        let ((place, places), level, pen) = (style.place(arm), factor.of_arm[arm], style.pen(arm));
        let beside = level as f64 + SPREAD * ((place as f64 + 0.5) / places as f64 - 0.5);
        let x = factor.numbers.as_ref().map_or(beside, |numbers| numbers[level]);
        let point = (x, Figure { value: mean.value, is_bound: mean.is_bound });
        lines.entry(place).or_insert((pen, Vec::new())).1.push(point);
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

    let label = capitalised(&format!("{} on test seeds", study.metric.label()));
    let cut = if is_cut { EDGE_NOTE } else { "" };
    let chart = Chart {
        title: format!("{}: by {}", study.name, setting(key)),
        subtitle: subtitle(study),
        x_label: capitalised(&setting(key)),
        x_spacing: Spacing::Log,
        panels: vec![Panel { label, spacing: Spacing::Log, height: 340.0, series }],
        dividers: Vec::new(),
        note: format!(
            "A marker is an arm's interquartile mean, and its bar the 95% interval. {cut} {bounds}"
        ),
    };
    let picture = chart.draw_over(paper, if is_numeric { &[] } else { &factor.levels });
    Some(Plot::new(sweep_figure(key), "Each arm's result against a swept key", picture))
}
