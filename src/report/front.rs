//! The Pareto front of a run with several objectives.

use super::{
    draw::{Chart, Marker, Panel, Paper, Pen, Picture, Series, Shape, Spacing, palette},
    wording::{capitalised, counted},
};
use crate::{experiment::Experiment, train::FrontMember};

/// Each further objective against the first.
pub(super) fn draw(experiment: &Experiment, front: &[FrontMember], paper: Paper) -> Picture {
    let (quantities, pen) =
        (experiment.fitness.objective.quantities(), Pen::new(palette::GREEN, 2.0));
    let panel = |axis: usize| {
        let points: Vec<_> =
            front.iter().map(|it| (it.objectives[0], it.objectives[axis])).collect();
        let mut series = vec![Series::new("", Shape::Markers(points.clone(), Marker::Dot), pen)];
        if quantities.len() == 2 {
            series.push(Series::new("", Shape::Line(points), Pen::new(palette::GREEN, 1.0)));
        }
        let (label, height) =
            (capitalised(&quantities[axis].label()), 360.0 / (quantities.len() - 1).min(2) as f64);
        Panel { label, spacing: Spacing::Linear, height, series }
    };
    let games = experiment.champion.validation_games + experiment.champion.playoff_games;
    let chart = Chart {
        title: format!("The front of {}", experiment.title()),
        subtitle: format!(
            "Players that no other beats in every objective, over {} or more, of at most {}",
            counted(games, "fresh game"),
            counted(experiment.fitness.max_pieces, "piece")
        ),
        x_label: capitalised(&quantities[0].label()),
        x_spacing: Spacing::Linear,
        panels: (1..quantities.len()).map(panel).collect(),
        dividers: Vec::new(),
        note: format!(
            "From left to right, they are the models front-1 to front-{} in the run's folder.",
            front.len()
        ),
    };
    chart.draw(paper)
}
