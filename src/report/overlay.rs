//! Several runs on the same axes.

use std::path::PathBuf;

use maud::html;

use super::{
    curves::{self, Stride},
    draw::{Chart, Panel, Paper, Picture, Series, Shape, Spacing, palette},
    fitness,
    page::{Page, Plot},
    run, wording,
};
use crate::{
    Result,
    experiment::{Experiment, Method, Metric},
    store::RunFiles,
};

pub(super) fn page(runs: &[RunFiles], dirs: &[PathBuf], paper: Paper) -> Result<Page> {
    let names = names(runs, dirs)?;
    let same_rules = runs.windows(2).all(|pair| pair[0].experiment.game == pair[1].experiment.game);
    let rules = match runs.first() {
        Some(run) if same_rules => format!("Rules: {}.", run.experiment.game),
        _ => "These runs play by different rules, so their figures are not comparable.".into(),
    };
    let named = || names.iter().zip(runs);
    let settings = runs.iter().map(|run| run.experiment.to_toml()).collect::<Result<Vec<_>>>()?;
    let caution = "One run says little about a method. To judge methods, use: evomino compare";
    Ok(Page {
        title: title(runs),
        description: if same_rules { rules.clone() } else { String::new() },
        verdict: named().map(|(name, run)| format!("{name}: {}", run::verdict(run))).collect(),
        warnings: (!same_rules)
            .then(|| rules.clone())
            .into_iter()
            .chain([caution.into()])
            .collect(),
        plots: Plot::fitted(paper, |paper| {
            let description =
                "Median training fitness and validation results of each run, by generation";
            vec![Plot::new("fitness", description, draw(runs, &names, rules.clone(), paper))]
        }),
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

/// "3 runs of neuro, seed 1", as far as they share these.
fn title(runs: &[RunFiles]) -> String {
    let shared = |part: fn(&Experiment) -> String| {
        let mut parts = runs.iter().map(|run| part(&run.experiment));
        parts.next().filter(|first| parts.all(|other| other == *first)).unwrap_or_default()
    };
    let name = shared(|experiment| format!(" of {}", experiment.name));
    let seed = shared(|experiment| format!(", seed {}", experiment.seed));
    format!("{} runs{name}{seed}", runs.len())
}

/// What tells each run from the others, which is its folder if nothing else does.
fn names(runs: &[RunFiles], dirs: &[PathBuf]) -> Result<Vec<String>> {
    let labels = Experiment::labels(&runs.iter().map(|run| &run.experiment).collect::<Vec<_>>())?;
    let name = |(label, dir): (&String, &PathBuf)| {
        let is_shared = labels.iter().filter(|&other| other == label).count() > 1;
        if is_shared { format!("{label} ({})", wording::folder_name(dir)) } else { label.clone() }
    };
    let names: Vec<String> = labels.iter().zip(dirs).map(name).collect();
    let numbered = |(index, name): (usize, &String)| match names[..index].contains(name) {
        true => format!("{name} #{}", index + 1),
        false => name.clone(),
    };
    Ok(names.iter().enumerate().map(numbered).collect())
}

fn draw(runs: &[RunFiles], names: &[String], subtitle: String, paper: Paper) -> Picture {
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
        title: title(runs),
        subtitle,
        x_label: "Generation".into(),
        x_spacing: Spacing::Whole,
        panels,
        dividers: Vec::new(),
        note: format!("{} {}", curves::bounds_note(figures.iter().flatten()), stride.note()),
    }
    .draw(paper)
}
