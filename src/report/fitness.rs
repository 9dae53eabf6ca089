//! A run by generation: validation, training fitness or loss, and the cap, each in a panel of its own.

use super::{
    curves::{self, Stride},
    draw::{Chart, Marker, Panel, Paper, Pen, Picture, Series, Shape, Spacing, palette},
    wording::{self, capitalised, counted},
};
use crate::{
    experiment::{Experiment, Method, ObjectiveKind, UseSplitting},
    measure::compare::Figure,
    store::RunFiles,
    train::GenerationRow,
};

pub(super) fn draw(run: &RunFiles, paper: Paper) -> Picture {
    let RunFiles { experiment, generations, .. } = run;
    let stride = Stride::for_rows(generations.len());
    let stages: Vec<&[GenerationRow]> = generations.chunk_by(|a, b| a.stage == b.stage).collect();

    // Validation comes first, since only its games are the same in every generation.
    let mut panels = vec![validation(run)];
    panels.extend(loss(generations, stride));
    // Stages share a panel only if their fitness is in the same unit.
    let has_fitness = !matches!(experiment.method, Method::Learn(_));
    for rows in stages.iter().filter(|_| has_fitness) {
        let objective = &experiment.objective(rows[0].stage);
        let label = format!("Training\n{}", objective.label());
        let series = population(rows, stride);
        match panels.iter_mut().find(|panel| panel.label == label) {
            Some(panel) => panel.series.extend(series),
            None => {
                panels.push(Panel { label, spacing: spacing(objective), height: 170.0, series })
            }
        }
    }
    let capped = |row: &&GenerationRow| has_fitness && experiment.objective(row.stage).has_cap();
    let capped: Vec<&GenerationRow> = generations.iter().filter(capped).collect();
    let fixed_cap = match capped.first() {
        Some(first) if capped.iter().all(|row| row.max_pieces == first.max_pieces) => {
            format!("A training game is capped at {}.", counted(first.max_pieces, "piece"))
        }
        Some(_) => {
            panels.push(cap(&capped));
            "It also rises whenever the cap does, so it is no measure of progress.".into()
        }
        None => String::new(),
    };

    let divider = |rows: &&[GenerationRow]| {
        let (generation, stage) = (rows[0].generation as f64, rows[0].stage);
        let height = experiment.stage(stage).rules.height;
        let looks_ahead = experiment.stage(stage).player.lookahead >= experiment.player.lookahead;
        let blind = if looks_ahead { "" } else { ", no lookahead" };
        let pieces = experiment.other_pieces(stage);
        (generation - 0.5, format!("stage {stage}: {height} rows{pieces}{blind}"))
    };
    let population =
        run.population.map_or("a generation".into(), |size| counted(size as u64, "member"));
    let training = match experiment.method {
        Method::Learn(_) => {
            "The weights are learned by gradient. The loss need not fall, since its \
                 targets move with the player."
                .into()
        }
        Method::Evolve(_) | Method::Pbt(_) => {
            format!("The best fitness of {population} is partly luck.")
        }
    };
    let validation = match experiment.champion.splitting {
        UseSplitting::Always => "estimates the leader by splitting, on seeds".into(),
        _ => {
            format!("plays the leader on {}", counted(experiment.champion.validation_games, "game"))
        }
    };
    let huge = generations.iter().find_map(|row| wording::zero_divisor(row, experiment));
    Chart {
        title: experiment.title(),
        subtitle: format!("{}; {}", capitalised(&wording::player(experiment)), experiment.game),
        x_label: "Generation".into(),
        x_spacing: Spacing::Whole,
        panels,
        dividers: if stages.len() > 1 { stages.iter().map(divider).collect() } else { Vec::new() },
        note: format!(
            "Validation {validation} that training never sees, the same in every generation. {training} {fixed_cap} {} {}",
            huge.unwrap_or_default(),
            stride.note()
        ),
    }
    .draw(paper)
}

/// The leaders' results in the champion's metric, against the generation.
pub(crate) fn validation_curve(
    rows: &[GenerationRow],
    experiment: &Experiment,
) -> Vec<(f64, Figure)> {
    Stride::for_rows(rows.len()).validation(rows, experiment, &experiment.champion.metric)
}

pub(super) fn spacing(objective: &ObjectiveKind) -> Spacing {
    if objective.spans_magnitudes() { Spacing::Log } else { Spacing::Linear }
}

/// `None` unless the run learns.
fn loss(rows: &[GenerationRow], stride: Stride) -> Option<Panel> {
    rows.first()?.loss?;
    let line = Shape::Line(stride.column(rows, |row| row.loss.unwrap_or_default()));
    let series = vec![Series::new("", line, Pen::new(palette::BLUE, 2.25))];
    Some(Panel { label: "Loss".into(), spacing: Spacing::Linear, height: 150.0, series })
}

fn population(rows: &[GenerationRow], stride: Stride) -> Vec<Series> {
    let (best, median) = (Pen::new(palette::VERMILION, 1.5), Pen::new(palette::BLUE, 2.25));
    let quartiles = stride.band(rows, [|row| row.q25_fitness, |row| row.q75_fitness], 0.22);
    vec![
        Series::new("best", Shape::Line(stride.column(rows, |row| row.best_fitness)), best),
        Series::new(
            "mean",
            Shape::Line(stride.column(rows, |row| row.mean_fitness)),
            Pen::new(palette::FAINT_INK, 1.25).dashed(),
        ),
        Series::new("median", Shape::Line(stride.column(rows, |row| row.median_fitness)), median),
        Series::new("middle half", quartiles, median),
    ]
}

fn validation(run: &RunFiles) -> Panel {
    let metric = &run.experiment.champion.metric;
    let figures = validation_curve(&run.generations, &run.experiment);
    // The last leader is validated for the playoff even if the log has no result of it.
    let led = run.champion_generation.filter(|_| run.champion_source.is_leader());
    let champion = led.and_then(|generation| {
        let row = run.generations.iter().find(|row| row.generation == generation)?;
        let result = row.validation(&run.experiment).or(run.finalists.first().copied())?;
        Some((generation as f64, result.result(&run.experiment)))
    });
    let mut marked = figures.clone();
    marked.extend(champion.filter(|champion| !figures.contains(champion)));
    let ring =
        Shape::Markers(champion.iter().map(|(x, it)| (*x, it.value)).collect(), Marker::Ring);
    let pen = Pen::new(palette::GREEN, 1.25);
    let mut series = vec![Series::new("champion", ring, Pen::new(palette::INK, 1.0))];
    series.extend(curves::broken_line("", &figures, pen));
    series.extend([
        Series::new("leader", curves::markers(&marked, false), pen),
        Series::new("lower bound", curves::markers(&marked, true), pen),
    ]);
    Panel {
        label: format!("Validation\n{}", metric.label()),
        spacing: Spacing::Log,
        height: 240.0,
        series,
    }
}

fn cap(rows: &[&GenerationRow]) -> Panel {
    let level = |a: &&GenerationRow, b: &&GenerationRow| a.max_pieces == b.max_pieces;
    let unbroken = rows.chunk_by(|a, b| a.generation + 1 == b.generation);
    let steps = unbroken.map(|rows| {
        let ends = rows.chunk_by(level).flat_map(|rows| [rows[0], rows[rows.len() - 1]]);
        let mut points: Vec<_> =
            ends.map(|row| (row.generation as f64, row.max_pieces as f64)).collect();
        points.dedup();
        Series::new("", Shape::Steps(points), Pen::new(palette::PURPLE, 2.0))
    });
    let label = "Cap\npieces per game".into();
    Panel { label, spacing: Spacing::Log, height: 104.0, series: steps.collect() }
}
