//! How the champions did in test games: an interval plot, and survival curves.

use super::style::{
    EDGE_NOTE, REFERENCE_PEN, Style, WIDEST_INTERVAL, held_ends, reference_label, subtitle,
};
use crate::{
    measure::{Ending, GameRecord},
    report::{
        curves::BOUNDS_NOTE,
        draw::{
            Align, Axis, Chart, Marker, Panel, Paper, Pen, Picture, Point, Rows, Series, Shape,
            Spacing, Type, palette,
        },
        wording::capitalised,
    },
    study::{Comparison, Study, StudyFiles},
};

/// The most steps in a survival curve.
const STEPS: usize = 200;

pub(super) fn intervals(study: &Study, comparison: &Comparison, paper: Paper) -> Picture {
    let arms = &comparison.arms;
    let mut picture =
        Picture::new(paper, &format!("{}: the champions", study.name), &subtitle(study));
    // The highest first, so that no line runs through a label.
    let mut references = comparison.references.clone();
    references.sort_by(|a, b| b.figure.total_cmp(&a.figure));
    let heading = picture.extend(15.0 * references.len() as f64);

    let figures = || arms.iter().flat_map(|arm| &arm.figures);
    let ends = arms.iter().filter_map(|arm| arm.interquartile_mean).flat_map(|mean| {
        mean.interval.into_iter().flat_map(move |ends| held_ends(ends, mean.value, WIDEST_INTERVAL))
    });
    let axis = Axis::fit(
        figures()
            .map(|figure| figure.value)
            .chain(ends)
            .chain(references.iter().map(|it| it.figure)),
        Spacing::Log,
    );
    let names: Vec<String> = arms.iter().map(|arm| arm.name.clone()).collect();
    let label = capitalised(&format!("{} in test games", study.metric.label()));
    let height = paper.height((400.0 / arms.len() as f64).min(64.0)).max(30.0);
    let frame =
        Rows { labels: &names, height, spare: 8.0, axis, axis_label: &label }.draw(&mut picture);

    for (row, reference) in references.iter().enumerate() {
        let (x, y) = (frame.x(reference.figure), heading.top + 15.0 * row as f64);
        picture.line(&[(x, y), (x, frame.area.bottom)], REFERENCE_PEN);
        picture.text(
            &reference_label(reference),
            (x - 4.0, y + 6.0),
            Type::NOTE.aligned(Align::End),
        );
    }
    let style = Style::of(study);
    for (row, arm) in arms.iter().enumerate() {
        let (y, colour) = (frame.y(row), style.pen(row).colour);
        for figure in &arm.figures {
            let marker = if figure.is_bound { Marker::Beyond } else { style.marker(row) };
            picture.marker(marker, (frame.x(figure.value), y + 9.0), 2.5, colour);
        }
        let Some(mean) = arm.interquartile_mean else { continue };
        let (x, y) = (frame.x(mean.value), y - 3.0);
        if let Some(interval) = mean.interval {
            let bar = Pen::new(palette::tint(colour, 0.5), 10.0);
            picture.line(&interval.map(|end| (frame.x(end), y)), bar);
        }
        if mean.is_bound {
            picture.marker(Marker::Beyond, (x, y), 5.0, palette::INK);
        } else {
            picture.line(&[(x, y - 7.0), (x, y + 7.0)], Pen::new(palette::INK, 2.0));
        }
    }
    picture.note(
        "A marker is one run. The stroke is the interquartile mean, and the bar its 95% interval.",
    );
    if figures().any(|figure| figure.is_bound) {
        picture.note(BOUNDS_NOTE);
    }
    let mut ends = arms.iter().filter_map(|arm| arm.interquartile_mean?.interval).flatten();
    if ends.any(|end| !axis.holds(end)) {
        picture.note(EDGE_NOTE);
    }
    picture
}

pub(super) fn survival(files: &StudyFiles, paper: Paper) -> Picture {
    let games: Vec<Vec<&GameRecord>> =
        files.runs.iter().map(|runs| runs.iter().flat_map(|run| &run.games).collect()).collect();
    let shortest = games.iter().flatten().map(|game| game.pieces).min().unwrap_or(0);
    let style = Style::of(&files.study);
    let curves = games.iter().enumerate().flat_map(|(arm, games)| {
        let points = share_alive(games, shortest as f64 / 2.0);
        let marks = style.marks_along(arm, &points);
        [Series::new("", Shape::Steps(points), style.pen(arm))].into_iter().chain(marks)
    });
    let floor = Series::new("", Shape::Extent(vec![(shortest as f64, 0.0)]), Pen::GRID);
    Chart {
        title: format!("{}: survival", files.study.name),
        subtitle: subtitle(&files.study),
        x_label: "Pieces played".into(),
        x_spacing: Spacing::Log,
        panels: vec![Panel {
            label: "Test games still alive (%)".into(),
            spacing: Spacing::Linear,
            height: 320.0,
            series: curves.chain([floor]).chain(style.legend(true)).collect(),
        }],
        dividers: Vec::new(),
        note: "The games of all of an arm's champions together. Where a curve ends above zero, \
               the rest reached the cap or finished their lines."
            .into(),
    }
    .draw(paper)
}

/// The percentage of games alive, from `start` pieces on. An arm's games share one cap, so this is
/// the Kaplan-Meier estimate.
fn share_alive(games: &[&GameRecord], start: f64) -> Vec<Point> {
    let Some(longest) = games.iter().map(|game| game.pieces).max() else { return Vec::new() };
    let deaths = games.iter().filter(|game| game.ended == Ending::Died);
    let mut deaths: Vec<u64> = deaths.map(|game| game.pieces).collect();
    deaths.sort_unstable();
    let alive = |dead: usize| 100.0 * (games.len() - dead) as f64 / games.len() as f64;
    let steps = deaths.iter().enumerate().map(|(index, &pieces)| (pieces as f64, alive(index + 1)));
    let steps = steps.step_by(games.len().div_ceil(STEPS));
    [(start, 100.0)]
        .into_iter()
        .chain(steps)
        .chain([(longest as f64, alive(deaths.len()))])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capped_game_is_not_a_death() {
        let game = |pieces, ended| GameRecord::new(0, 0, 0, pieces, ended);
        let (died, capped) = ([30, 10].map(|n| game(n, Ending::Died)), game(99, Ending::Capped));
        let curve = share_alive(&[&died[0], &capped, &died[1], &capped], 5.0);
        assert_eq!(curve, [(5.0, 100.0), (10.0, 75.0), (30.0, 50.0), (99.0, 50.0)]);
    }
}
