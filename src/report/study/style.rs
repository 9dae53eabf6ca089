//! What a study's figures share: colours and markers that show its factors, and reference lines.

use crate::{
    report::{
        draw::{Marker, Pen, Series, Shape, palette},
        wording::{counted, rounded},
    },
    study::{Factor, Reference, Study},
};

pub(super) const REFERENCE_PEN: Pen = Pen::new(palette::GREY, 1.0).dashed();
/// For [`held_ends`], around an arm's mean.
pub(super) const WIDEST_INTERVAL: f64 = 20.0;
pub(super) const EDGE_NOTE: &str = "A bar that reaches the edge goes on beyond it.";

/// As much of an interval as an axis should hold. One from very few runs can be vast, so it counts
/// only up to `factor` from its `centre`.
pub(super) fn held_ends(ends: [f64; 2], centre: f64, factor: f64) -> [f64; 2] {
    ends.map(|end| end.max(centre / factor).min(centre * factor))
}

/// The colour shows one factor, and the marker all the others.
pub(super) struct Style {
    colours: Option<Factor>,
    markers: Option<Factor>,
}

impl Style {
    pub fn of(study: &Study) -> Self {
        Self::by(study.factors())
    }

    pub fn by(mut factors: Vec<Factor>) -> Self {
        let colours = (!factors.is_empty()).then(|| factors.remove(0));
        let markers = factors.first().map(|first| {
            let levels =
                |arm| factors.iter().map(|it| it.describe(it.of_arm[arm])).collect::<Vec<_>>();
            Factor::new(None, (0..first.of_arm.len()).map(|arm| levels(arm).join(" ")))
        });
        Self { colours, markers }
    }

    /// The arm's place among the combinations of colour and marker, and how many there are.
    pub fn place(&self, arm: usize) -> (usize, usize) {
        let factors = [&self.colours, &self.markers].into_iter().flatten();
        factors.fold((0, 1), |(place, count), it| {
            (place * it.levels.len() + it.of_arm[arm], count * it.levels.len())
        })
    }

    pub fn pen(&self, arm: usize) -> Pen {
        self.pen_of(self.colours.as_ref().map_or(0, |it| it.of_arm[arm]))
    }

    /// Where markers tell the lines apart, dashes would only be clutter until the colours run out.
    fn pen_of(&self, level: usize) -> Pen {
        let pen = palette::series_pen(level);
        match self.markers {
            Some(_) => Pen { dashed: level >= palette::SERIES.len(), ..pen },
            None => pen,
        }
    }

    /// With a single factor, the marker repeats the colour, for print in grey.
    pub fn marker(&self, arm: usize) -> Marker {
        Marker::of_series(
            self.markers.as_ref().or(self.colours.as_ref()).map_or(0, |it| it.of_arm[arm]),
        )
    }

    /// A few markers along an arm's line, if its colour does not identify it.
    pub fn marks_along(&self, arm: usize, points: &[(f64, f64)]) -> Option<Series> {
        self.markers.as_ref()?;
        let some = points.iter().rev().step_by(points.len().div_ceil(5).max(1)).copied().collect();
        Some(Series::new("", Shape::Markers(some, self.marker(arm)), self.pen(arm)))
    }

    /// An entry for each level of each factor. `lines` says whether the figure has any.
    pub fn legend(&self, lines: bool) -> Vec<Series> {
        let marker = |level| Shape::Markers(Vec::new(), Marker::of_series(level));
        let mut keys = Vec::new();
        for (factor, level) in self.colours.iter().flat_map(levels) {
            let shape = if lines || self.markers.is_some() {
                Shape::Line(Vec::new())
            } else {
                marker(level)
            };
            keys.push(Series::key(factor.describe(level), shape, self.pen_of(level)));
        }
        for (factor, level) in self.markers.iter().flat_map(levels) {
            keys.push(Series::key(
                factor.describe(level),
                marker(level),
                Pen::new(palette::INK, 2.0),
            ));
        }
        keys
    }
}

fn levels(factor: &Factor) -> impl Iterator<Item = (&Factor, usize)> {
    (0..factor.levels.len()).map(move |level| (factor, level))
}

pub(super) fn reference_label(reference: &Reference) -> String {
    format!("{}{}", reference.model, if reference.is_bound { ", at least" } else { "" })
}

pub(super) fn reference_lines(references: &[Reference]) -> impl Iterator<Item = Series> {
    references
        .iter()
        .map(|it| Series::new("", Shape::Level(it.figure, reference_label(it)), REFERENCE_PEN))
}

/// What a figure must say about where it comes from.
pub(super) fn subtitle(study: &Study) -> String {
    let budgets = [(study.placement_budget(), "placements"), (study.budget(), "pieces")];
    let budget = budgets
        .into_iter()
        .find_map(|(budget, unit)| Some(format!(", of {} {unit} each", rounded(budget? as f64))));
    let rules = match &study.rules()[..] {
        [shared] => shared.clone(),
        _ => "The arms play by different rules.".into(),
    };
    format!("{} per arm{}. {rules}", counted(study.seeds as u64, "run"), budget.unwrap_or_default())
}
