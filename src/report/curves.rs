//! A run's rows as points to draw.

use super::draw::{Marker, Pen, Point, Series, Shape};
use crate::{
    experiment::{Experiment, Metric},
    measure::{compare::Figure, stats::mean},
    train::GenerationRow,
};

pub(super) const BOUNDS_NOTE: &str =
    "A triangle is a lower bound: too few games died to know more.";
/// More points than this along a panel are a smear.
const MOST_POINTS: usize = 250;

/// How many generations in a row are drawn as one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stride(usize);

impl Stride {
    pub fn for_rows(rows: usize) -> Self {
        Self(rows.div_ceil(MOST_POINTS).max(1))
    }

    pub fn note(self) -> String {
        match self.0 {
            1 => String::new(),
            stride => format!("Each point is the median of {stride} generations."),
        }
    }

    /// The median of the figures that `read` finds in each span of rows, at the mean of their
    /// generations.
    fn medians(
        self,
        rows: &[GenerationRow],
        read: impl Fn(&GenerationRow) -> Option<Figure>,
    ) -> Vec<(f64, Figure)> {
        let found = |row: &GenerationRow| Some((row.generation as f64, read(row)?));
        rows.chunks(self.0).filter_map(|span| median(span.iter().filter_map(found))).collect()
    }

    /// A column against the generation, where it has values.
    pub fn values(
        self,
        rows: &[GenerationRow],
        read: impl Fn(&GenerationRow) -> Option<f64>,
    ) -> Vec<Point> {
        let medians = self.medians(rows, |row| read(row).map(Figure::measured));
        medians.into_iter().map(|(x, figure)| (x, figure.value)).collect()
    }

    /// A column against the generation.
    pub fn column(self, rows: &[GenerationRow], read: fn(&GenerationRow) -> f64) -> Vec<Point> {
        self.values(rows, |row| Some(read(row)))
    }

    pub fn band(
        self,
        rows: &[GenerationRow],
        [low, high]: [fn(&GenerationRow) -> f64; 2],
        opacity: f64,
    ) -> Shape {
        let spans = self.column(rows, low).into_iter().zip(self.column(rows, high));
        Shape::Band(spans.map(|((x, low), (_, high))| (x, low, high)).collect(), opacity)
    }

    /// The leader's validation result against the generation.
    pub fn validation(
        self,
        rows: &[GenerationRow],
        experiment: &Experiment,
        metric: &Metric,
    ) -> Vec<(f64, Figure)> {
        self.medians(rows, |row| row.validation(experiment)?.figure(metric, experiment))
    }
}

/// It is a bound if any figure up to the middle is one, since that may really lie above it.
fn median(points: impl Iterator<Item = (f64, Figure)>) -> Option<(f64, Figure)> {
    let (places, mut figures): (Vec<f64>, Vec<Figure>) = points.unzip();
    figures.sort_by(|a, b| a.value.total_cmp(&b.value));
    let (lower, upper) = (figures.len().checked_sub(1)? / 2, figures.len() / 2);
    let value = figures[lower].value.midpoint(figures[upper].value);
    let is_bound = figures[..=upper].iter().any(|figure| figure.is_bound);
    Some((mean(&places), Figure { value, is_bound }))
}

/// Measurements further apart than this many generations are not joined, since a line would claim to
/// know what lies between.
const LONGEST_GAP: f64 = 12.0;

pub(super) fn line(figures: &[(f64, Figure)]) -> Shape {
    Shape::Line(figures.iter().map(|(x, figure)| (*x, figure.value)).collect())
}

/// A line by generation, broken where long stretches were not measured. In a long run, a gap counts
/// as long only if it is a tenth of the whole.
pub(super) fn broken_line(name: &str, figures: &[(f64, Figure)], pen: Pen) -> Vec<Series> {
    let longest = figures.last().map_or(0.0, |last| last.0 / 10.0).max(LONGEST_GAP);
    let parts = figures.chunk_by(|a, b| b.0 - a.0 <= longest);
    parts.map(|part| Series::new(name, line(part), pen)).collect()
}

/// Marks the figures that are bounds, or else those that are not.
pub(super) fn markers(figures: &[(f64, Figure)], bounds: bool) -> Shape {
    let chosen = figures.iter().filter(|(_, figure)| figure.is_bound == bounds);
    let marker = if bounds { Marker::Above } else { Marker::Dot };
    Shape::Markers(chosen.map(|(x, figure)| (*x, figure.value)).collect(), marker)
}

/// A named line with its bounds marked, for a panel that holds several.
pub(super) fn among_others(name: &str, figures: &[(f64, Figure)], pen: Pen) -> Vec<Series> {
    [broken_line(name, figures, pen), vec![Series::new("", markers(figures, true), pen)]].concat()
}

/// What the markers of [`among_others`] mean, if there are any.
pub(super) fn bounds_note<'a>(
    mut figures: impl Iterator<Item = &'a (f64, Figure)>,
) -> &'static str {
    match figures.any(|(_, figure)| figure.is_bound) {
        true => BOUNDS_NOTE,
        false => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        let points = [(1.0, 9.0), (2.0, 1.0), (3.0, 2.0), (4.0, 4.0)];
        let figures = points.into_iter().map(|(x, value)| (x, Figure::measured(value)));
        assert_eq!(median(figures), Some((2.5, Figure::measured(3.0))));
    }

    #[test]
    fn no_line_crosses_generations_that_were_not_measured() {
        let parts = |generations: &[f64]| {
            let figures: Vec<_> = generations.iter().map(|&x| (x, Figure::measured(1.0))).collect();
            broken_line("", &figures, Pen::GRID).len()
        };
        assert_eq!(parts(&[1.0, 110.0]), 2);
        assert_eq!(parts(&[1.0, 5.0, 10.0, 15.0]), 1);
        assert_eq!(parts(&(1..=20).map(|it| f64::from(50 * it)).collect::<Vec<_>>()), 1);
    }
}
