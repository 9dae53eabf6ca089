//! A population of learners by generation, with each member joined to the one that it continues.

use super::{
    draw::{Chart, Marker, Panel, Paper, Pen, Picture, Series, Shape, Spacing, palette},
    fitness,
};
use crate::{store::RunFiles, train::MemberRow};

type Column = fn(&MemberRow) -> Option<f64>;

pub(super) fn draw(run: &RunFiles, members: &[MemberRow], paper: Paper) -> Picture {
    let experiment = &run.experiment;
    let parent = |row: &MemberRow| {
        let wanted = (row.generation - 1, row.parents.parse().ok()?);
        members
            .binary_search_by_key(&wanted, |it| (it.generation, it.member))
            .ok()
            .map(|it| &members[it])
    };
    let champion = members
        .iter()
        .find(|row| Some(row.generation) == run.champion_generation && row.rank == Some(1));
    let ancestors: Vec<_> = std::iter::successors(champion, |row| parent(row)).collect();

    let panel = |(label, spacing, column): (String, Spacing, Column)| {
        let point = |row: &MemberRow| (row.generation as f64, column(row).unwrap_or(f64::NAN));
        let step = |row: &MemberRow| {
            let (from, pen) = (parent(row)?, Pen::new(palette::GREY, 1.0));
            let (name, pen) = match from.member == row.member {
                true => ("goes on", pen),
                false => ("takes over", Pen::new(palette::BLUE, 1.0).dashed()),
            };
            Some(Series::new(name, Shape::Line(vec![point(from), point(row)]), pen))
        };
        let mut series: Vec<Series> = members.iter().filter_map(step).collect();
        let line = Shape::Line(ancestors.iter().map(|row| point(row)).collect());
        series.push(Series::new("the champion's line", line, Pen::new(palette::VERMILION, 2.5)));
        let dots = Shape::Markers(members.iter().map(point).collect(), Marker::Dot);
        series.push(Series::new("", dots, Pen::new(palette::FAINT_INK, 1.0)));
        Panel { label, spacing, height: 150.0, series }
    };
    let objective = &experiment.objective(1);
    let columns: [(String, Spacing, Column); 4] = [
        (format!("Fitness\n{}", objective.label()), fitness::spacing(objective), |row| {
            Some(row.fitness)
        }),
        ("Learning rate".into(), Spacing::Log, |row| row.rate),
        ("Temperature".into(), Spacing::Log, |row| row.temperature),
        ("Horizon\n1 / (1 − discount)".into(), Spacing::Log, |row| {
            row.discount.map(|it| 1.0 / (1.0 - it))
        }),
    ];
    let mut panels = columns.map(panel);
    panels[1..]
        .iter_mut()
        .flat_map(|panel| &mut panel.series)
        .for_each(|series| series.name.clear());
    Chart {
        title: format!("The lineage of {}", experiment.title()),
        subtitle: "Each dot is a member".into(),
        x_label: "Generation".into(),
        x_spacing: Spacing::Whole,
        panels: panels.into(),
        dividers: Vec::new(),
        note: "The rate is the setting, from which the schedule then falls.".into(),
    }
    .draw(paper)
}
