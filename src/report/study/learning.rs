//! Learning curves: each arm's validation results, summed up across its seeds.

use super::style::{Style, reference_lines, subtitle};
use crate::{
    experiment::Experiment,
    measure::{
        compare::{Figure, InterquartileMean},
        stats,
    },
    report::{
        curves,
        draw::{Chart, Marker, Panel, Paper, Picture, Series, Shape, Spacing},
        page::Plot,
        wording::capitalised,
    },
    study::{FinishedRun, Study, StudyFiles},
    train::GenerationRow,
};

/// The most places along a curve at which the runs are read.
const READINGS: usize = 60;

/// A run's results, by how far it had come.
type Curve = Vec<(f64, Figure)>;

/// With more arms than this, their bands would hide the lines.
const MOST_BANDS: usize = 8;

pub(super) fn plots(files: &StudyFiles, paper: Paper) -> Vec<Plot> {
    let description = "Validation results across seeds, as training goes on";
    let plot = |stem, label, spacing, progress| {
        Plot::new(stem, description, draw(files, label, spacing, progress, paper))
    };
    let placements: fn(&GenerationRow) -> u64 = |row| row.placements.unwrap_or(0);
    let budget = files.study.placement_budget();
    let first = budget.map(|_| {
        plot("learning_by_placements", "Placements scored in training", Spacing::Log, placements)
    });
    let others = [
        plot("learning_by_pieces", "Pieces used in training", Spacing::Log, |row| row.pieces),
        plot("learning_by_generation", "Generation", Spacing::Whole, |row| row.generation),
    ];
    first.into_iter().chain(others).collect()
}

fn draw(
    files: &StudyFiles,
    x_label: &str,
    x_spacing: Spacing,
    progress: fn(&GenerationRow) -> u64,
    paper: Paper,
) -> Picture {
    let metric = &files.study.curve_metric();
    let opacity = if files.study.arms.len() > 3 { 0.1 } else { 0.18 };
    let (style, has_bands) = (Style::of(&files.study), files.study.arms.len() <= MOST_BANDS);
    let (mut series, mut all_means) = (style.legend(true), Vec::new());
    series.extend(reference_lines(&files.references));
    let ends_with_test = *metric == files.study.metric;
    for (index, (arm, runs)) in files.arms().enumerate() {
        let curves: Vec<Curve> =
            runs.iter().map(|run| curve(&files.study, &arm.experiment, run, progress)).collect();
        let (Across { means, band }, pen) = (Across::of(&curves, x_spacing), style.pen(index));
        let points: Vec<_> = means.iter().map(|(x, figure)| (*x, figure.value)).collect();
        let end = points.last().copied().filter(|_| ends_with_test);
        let ring = Shape::Markers(end.into_iter().collect(), Marker::Ring);
        series.extend(has_bands.then(|| Series::new("", Shape::Band(band, opacity), pen)));
        series.extend(
            [curves::line(&means), ring, curves::markers(&means, true)]
                .map(|shape| Series::new("", shape, pen)),
        );
        series.extend(style.marks_along(index, &points));
        all_means.extend(means);
    }
    let ending = match ends_with_test {
        true => {
            "by its champion's test once it has ended. So a line ends, in a ring, at the figure \
                 of the table"
        }
        false => "keeps its last result once it has ended",
    };
    let label = capitalised(&metric.label());
    Chart {
        title: format!("{}: learning curves", files.study.name),
        subtitle: subtitle(&files.study),
        x_label: x_label.into(),
        x_spacing,
        panels: vec![Panel { label, spacing: Spacing::Log, height: 380.0, series }],
        dividers: Vec::new(),
        note: format!(
            "A line is the interquartile mean of the runs{}. A run counts by its leader's validation, \
             and {ending}. {}",
            if has_bands { ", and its band their middle half" } else { "" },
            curves::bounds_note(all_means.iter())
        ),
    }
    .draw(paper)
}

/// An arm's curves, summed up across its runs.
struct Across {
    means: Curve,
    /// The place, and the lower and upper quartile there.
    band: Vec<(f64, f64, f64)>,
}

impl Across {
    fn of(curves: &[Curve], spacing: Spacing) -> Self {
        let (mut means, mut band) = (Vec::new(), Vec::new());
        for x in places(curves, spacing) {
            let figures: Vec<Figure> = curves.iter().filter_map(|curve| read(curve, x)).collect();
            let Some(InterquartileMean { value, is_bound, .. }) = InterquartileMean::of(&figures)
            else {
                continue;
            };
            let mut values: Vec<f64> = figures.iter().map(|figure| figure.value).collect();
            values.sort_by(f64::total_cmp);
            means.push((x, Figure { value, is_bound }));
            band.push((x, stats::quantile(&values, 0.25), stats::quantile(&values, 0.75)));
        }
        Self { means, band }
    }
}

/// What a run ends with is its champion, which may be far better than its last leader. So the last
/// point is the champion's test, if that is in the metric of the curves.
fn curve(
    study: &Study,
    experiment: &Experiment,
    run: &FinishedRun,
    progress: fn(&GenerationRow) -> u64,
) -> Curve {
    let metric = &study.curve_metric();
    let point =
        |row| Some((progress(row) as f64, row.validation(experiment)?.figure(metric, experiment)?));
    let mut curve: Curve = run.generations.iter().filter_map(point).collect();
    let last = run.generations.last().filter(|_| *metric == study.metric);
    curve.extend(last.map(|row| (progress(row) as f64, run.figure())));
    curve
}

/// The latest result that a run had at `x`.
fn read(curve: &Curve, x: f64) -> Option<Figure> {
    curve[..curve.partition_point(|point| point.0 <= x)].last().map(|point| point.1)
}

/// Where to read the curves: at some of their own points, from where all have begun to where the
/// last one ends. So every run counts at every place, and the line ends with all their last results.
fn places(curves: &[Curve], spacing: Spacing) -> Vec<f64> {
    let first = curves.iter().filter_map(|curve| curve.first()).map(|p| p.0).fold(0.0, f64::max);
    let last = curves.iter().filter_map(|curve| curve.last()).map(|p| p.0).fold(first, f64::max);
    let mut places: Vec<f64> = curves.iter().flatten().map(|point| point.0).collect();
    places.retain(|x| (first..=last).contains(x));
    places.sort_by(f64::total_cmp);

    let position = |x: f64| if spacing == Spacing::Log { libm::log1p(x) } else { x };
    let gap = (position(last) - position(first)) / READINGS as f64;
    places.dedup_by(|x, kept| x == kept || *x < last && position(*x) - position(*kept) < gap);
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_ends_at_the_figure_of_the_table() {
        let files = StudyFiles::load(concat!(env!("CARGO_MANIFEST_DIR"), "/results/optimizers"));
        let files = files.unwrap();
        let axes: [fn(&GenerationRow) -> u64; 2] = [|row| row.generation, |row| row.pieces];
        for ((arm, runs), result) in files.arms().zip(files.compare().arms) {
            for (progress, spacing) in axes.into_iter().zip([Spacing::Whole, Spacing::Log]) {
                let of_run = |run| curve(&files.study, &arm.experiment, run, progress);
                let means = Across::of(&runs.iter().map(of_run).collect::<Vec<_>>(), spacing).means;
                let end = means.last().unwrap().1;
                assert_eq!(end.value, result.interquartile_mean.unwrap().value, "{}", arm.name);
            }
        }
    }

    #[test]
    fn runs_are_read_until_the_longest_ends_and_never_ahead_of_time() {
        let curve = |xs: &[f64]| xs.iter().map(|&x| (x, Figure::measured(2.0 * x))).collect();
        let curves: [Curve; 2] = [curve(&[10.0, 30.0, 90.0]), curve(&[20.0, 30.0, 50.0])];
        assert_eq!(places(&curves, Spacing::Log), [20.0, 30.0, 50.0, 90.0]);
        assert_eq!(read(&curves[1], 90.0), Some(Figure::measured(100.0)));
        assert_eq!(read(&curves[0], 50.0), Some(Figure::measured(60.0)));
        assert_eq!(places(&[curve(&[10.0]), curve(&[12.0])], Spacing::Log), [12.0]);
    }
}
