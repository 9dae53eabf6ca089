//! Several runs on the same axes.

use std::path::PathBuf;

use maud::html;

use super::{
    curves::{self, Stride},
    draw::{Chart, Panel, Picture, Series, Shape, Spacing, palette},
    fitness,
    page::{Page, Plot},
    run, wording,
};
use crate::{
    Result,
    experiment::{Method, Metric},
    store::RunFiles,
};

pub(super) fn page(runs: &[RunFiles], dirs: &[PathBuf]) -> Result<Page> {
    let names = names(runs, dirs);
    let same_rules = runs.windows(2).all(|pair| pair[0].experiment.game == pair[1].experiment.game);
    let rules = match runs.first() {
        Some(run) if same_rules => format!("Rules: {}.", run.experiment.game),
        _ => "These runs play by different rules, so their figures are not comparable.".into(),
    };
    let named = || names.iter().zip(runs);
    let settings = runs.iter().map(|run| run.experiment.to_toml()).collect::<Result<Vec<_>>>()?;
    let caution = "One run says little about a method. To judge methods, use: evomino compare";
    Ok(Page {
        title: format!("{} runs", runs.len()),
        description: if same_rules { rules.clone() } else { String::new() },
        verdict: named().map(|(name, run)| format!("{name}: {}", run::verdict(run))).collect(),
        warnings: (!same_rules)
            .then(|| rules.clone())
            .into_iter()
            .chain([caution.into()])
            .collect(),
        plots: vec![Plot::new(
            "fitness",
            "Median training fitness and validation results of each run, by generation",
            draw(runs, &names, rules),
        )],
        sections: html! {
            h2 { "Settings" }
            p { "To repeat a run, save its settings as a file and give that to " code { "evomino run" } "." }
            @for (name, settings) in names.iter().zip(settings) {
                details { summary { (name) } pre { (settings) } }
            }
        },
        ..Page::default()
    })
}

/// Each run's name and seed, and its folder too where those do not tell it apart.
fn names(runs: &[RunFiles], dirs: &[PathBuf]) -> Vec<String> {
    let plain = |run: &RunFiles| format!("{}, seed {}", run.experiment.name, run.experiment.seed);
    let name = |(run, dir): (&RunFiles, &PathBuf)| match runs
        .iter()
        .filter(|other| plain(other) == plain(run))
        .count()
    {
        1 => plain(run),
        _ => format!("{} ({})", plain(run), wording::folder_name(dir)),
    };
    let names: Vec<String> = runs.iter().zip(dirs).map(name).collect();
    let numbered = |(index, name): (usize, &String)| match names[..index].contains(name) {
        true => format!("{name} #{}", index + 1),
        false => name.clone(),
    };
    names.iter().enumerate().map(numbered).collect()
}

fn draw(runs: &[RunFiles], names: &[String], subtitle: String) -> Picture {
    let stride = Stride::for_rows(runs.iter().map(|run| run.generations.len()).max().unwrap_or(0));
    let metric = Metric::common_to(runs.iter().map(|run| &run.experiment.champion.metric));
    let metric = &metric.unwrap_or(Metric::LinesPerDeath);
    let validated = |run: &RunFiles| stride.validation(&run.generations, &run.experiment, metric);
    let figures: Vec<_> = runs.iter().map(validated).collect();

    let curves = names.iter().zip(&figures).enumerate();
    let curves = curves.flat_map(|(index, (name, figures))| {
        curves::among_others(name, figures, palette::series_pen(index))
    });
    let mut panels = vec![Panel {
        label: format!("Validation\n{}", metric.label()),
        spacing: Spacing::Log,
        height: 240.0,
        series: curves.collect(),
    }];
    for (index, run) in runs
        .iter()
        .enumerate()
        .filter(|(_, run)| !matches!(run.experiment.method, Method::Learn(_)))
    {
        for rows in run.generations.chunk_by(|a, b| a.stage == b.stage) {
            let objective = &run.experiment.objective(rows[0].stage);
            let label = format!("Training, median\n{}", objective.label());
            let line = Shape::Line(stride.column(rows, |row| row.median_fitness));
            let series = vec![Series::new("", line, palette::series_pen(index))];
            match panels.iter_mut().find(|panel| panel.label == label) {
                Some(panel) => panel.series.extend(series),
                None => {
                    let spacing = fitness::spacing(objective);
                    panels.push(Panel { label, spacing, height: 200.0, series });
                }
            }
        }
    }
    Chart {
        title: format!("{} runs", runs.len()),
        subtitle,
        x_label: "Generation".into(),
        x_spacing: Spacing::Whole,
        panels,
        dividers: Vec::new(),
        note: format!("{} {}", curves::bounds_note(figures.iter().flatten()), stride.note()),
    }
    .draw()
}
