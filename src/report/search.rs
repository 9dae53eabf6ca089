//! The state of a search by generation: how widely it looks, and what its method keeps count of.

use std::collections::BTreeSet;

use super::{
    curves::Stride,
    draw::{Chart, Panel, Paper, Pen, Picture, Series, Shape, Spacing, palette},
};
use crate::{
    store::RunFiles,
    train::{GenerationRow, MemberRow},
};

/// More bands than this cannot be told apart, and their number says as much.
const MOST_SPECIES: usize = 300;

type Column = fn(&GenerationRow) -> Option<f64>;

/// A run has a panel for each of these columns that it has.
const PANELS: [(&str, Spacing, Column); 7] = [
    ("Species", Spacing::Whole, |row| row.species.map(|count| count as f64)),
    ("Hidden units\nper member", Spacing::Linear, |row| row.hidden_units),
    ("Links\nper member", Spacing::Linear, |row| row.links),
    ("Share of the\ncells filled", Spacing::Linear, |row| row.coverage),
    ("Summed fitness\n(QD score)", Spacing::Linear, |row| row.qd_score),
    ("Step size", Spacing::Log, |row| row.step_size),
    ("Diversity", Spacing::Log, |row| Some(row.diversity)),
];

/// `members` may be empty.
pub(super) fn draw(run: &RunFiles, members: &[MemberRow], paper: Paper) -> Picture {
    let RunFiles { experiment, generations: rows, .. } = run;
    let stride = Stride::for_rows(rows.len());
    let panel = |(label, spacing, column): (&str, Spacing, Column)| {
        let line = Shape::Line(stride.values(rows, column));
        let series = vec![Series::new("", line, Pen::new(palette::BLUE, 2.0))];
        Panel { label: label.into(), spacing, height: 130.0, series }
    };
    let has = |column: Column| rows.first().and_then(column).is_some();
    let panels = PANELS.into_iter().filter(|it| has(it.2) || it.0 == "Diversity").map(panel);
    let diversity = match has(|row| row.links) {
        true => "Diversity is the members' mean distance from the best one, as species measure it.",
        false => "Diversity is the typical standard deviation of a weight among the members.",
    };
    let score = if has(|row| row.qd_score) {
        " The QD score is the sum of the elites' fitness."
    } else {
        ""
    };
    Chart {
        title: format!("The search of {}", experiment.title()),
        subtitle: format!("By {}", experiment.method.kind()),
        x_label: "Generation".into(),
        x_spacing: Spacing::Whole,
        panels: species(members).into_iter().chain(panels).collect(),
        dividers: Vec::new(),
        note: format!("{diversity}{score} {}", stride.note()),
    }
    .draw(paper)
}

/// A band for each species, stacked in order of birth.
fn species(members: &[MemberRow]) -> Option<Panel> {
    let all: BTreeSet<u64> = members.iter().filter_map(|member| member.species).collect();
    let generations: Vec<_> = members.chunk_by(|a, b| a.generation == b.generation).collect();
    let band = |(index, &species): (usize, &u64)| {
        let span = |members: &&[MemberRow]| {
            let below = |limit| members.iter().filter(|it| it.species < Some(limit)).count() as f64;
            (members[0].generation as f64, below(species), below(species + 1))
        };
        Series::new(
            "",
            Shape::Band(generations.iter().map(span).collect(), 0.7),
            palette::series_pen(index),
        )
    };
    (1..=MOST_SPECIES).contains(&all.len()).then(|| Panel {
        label: "Members\nof each species".into(),
        spacing: Spacing::Linear,
        height: 200.0,
        series: all.iter().enumerate().map(band).collect(),
    })
}
