//! The report of one run.

use maud::html;

use super::{
    Paper, TextTable, archive, fitness, front, graph, inspection, lineage,
    page::{Page, Plot, recipe},
    replay, search, statistics, tables,
    wording::{self, capitalised, counted, grouped, rounded, span},
};
use crate::{
    Result,
    experiment::{Method, Metric, OptimizerKind},
    inspect::{Inspecting, Inspection},
    measure::{Evaluator, JobControl, Statistic, Summary},
    player::Model,
    store::{
        self, RunFiles,
        names::{ARCHIVE, EXPERIMENT, FRONT},
    },
};

pub(super) fn page(run: &RunFiles, paper: Paper) -> Result<Page> {
    let experiment = &run.experiment;
    let description = match experiment.method {
        Method::Learn(_) => "Validation results and training loss, by generation",
        Method::Evolve(_) | Method::Pbt(_) => {
            "Validation results, training fitness and any change of the cap, by generation"
        }
    };
    let built_in = run.champion.as_ref().filter(|champion| champion.player.scorer.is_none());
    let inspection = built_in.map(|champion| inspect_briefly(champion, run)).transpose()?;
    let methods = methods(run)?;
    let plots = Plot::fitted(paper, |paper| {
        let mut plots = vec![Plot::new("fitness", description, fitness::draw(run, paper))];
        plots.extend(methods(paper));
        plots.extend(weights(run, paper));
        plots.extend(
            inspection.as_ref().and_then(|it| inspection::patterns(it, &experiment.name, paper)),
        );
        plots
    });
    debug_assert!(plots.iter().all(|plot| store::RUN_FIGURES.contains(&plot.stem.as_str())));
    Ok(Page {
        title: experiment.title(),
        description: experiment.description.clone(),
        verdict: [
            Some(verdict(run)),
            progress(run),
            wording::other_board(run),
            inspection.as_ref().and_then(inspection::headline),
            Some(format!("Rules: {}.", experiment.test_rules())),
        ]
        .into_iter()
        .flatten()
        .collect(),
        replay: replay::of_run(run)?,
        warnings: run.warnings.iter().cloned().chain(cap_warning(run)).collect(),
        tables: [facts(run)].into_iter().chain(statistics::of_run(run)).collect(),
        plots,
        sections: html! {
            @if let Some(found) = &inspection { (inspection::section(found)) }
            (recipe("run", EXPERIMENT, &experiment.to_toml()?, &[experiment]))
        },
        attachments: Vec::new(),
    })
}

/// The inspection takes a small share of what the run took.
fn inspect_briefly(champion: &Model, run: &RunFiles) -> Result<Inspection> {
    let pieces = (run.training_pieces() / 100).min(1_000_000);
    let settings = Inspecting {
        positions: (pieces / 100).clamp(40, 1000),
        games: (pieces / 1000).clamp(10, Inspecting::usual(champion).games / 4),
        pieces,
        seed: 1,
    };
    settings.inspect(
        champion,
        run.experiment.task(),
        &Evaluator::on_threads(Some(1), JobControl::default())?,
    )
}

/// Reads the files that show how the search went, and returns what draws them.
fn methods(run: &RunFiles) -> Result<impl Fn(Paper) -> Vec<Plot>> {
    let (experiment, method, dir) = (&run.experiment, &run.experiment.method, &run.dir);
    let grid = method.grid().filter(|_| dir.join(ARCHIVE).exists());
    let elites = grid.map(|_| store::read_archive(dir, experiment)).transpose()?;
    let has_front = experiment.has_front() && dir.join(FRONT).exists();
    let front = has_front.then(|| store::read_front(dir, experiment)).transpose()?;
    let draws_members = matches!(method.kind(), OptimizerKind::Pbt | OptimizerKind::Neat);
    let members = if draws_members { store::read_members(dir)? } else { Vec::new() };
    Ok(move |paper| {
        let mut plots = Vec::new();
        if let Some((grid, elites)) = grid.zip(elites.as_ref()) {
            let picture = archive::draw(run, grid, elites, paper);
            plots.push(Plot::new("map", "The fitness of each cell's elite", picture));
        }
        if let Some(front) = &front {
            plots.push(Plot::new(
                "front",
                "The Pareto front",
                front::draw(experiment, front, paper),
            ));
        }
        match method {
            Method::Pbt(_) => {
                let description =
                    "Each member's fitness and settings, joined to those of its parent";
                plots.push(Plot::new("lineage", description, lineage::draw(run, &members, paper)));
            }
            Method::Evolve(_) => {
                let description = "The state of the search, by generation";
                plots.push(Plot::new("search", description, search::draw(run, &members, paper)));
            }
            Method::Learn(_) => {}
        }
        plots
    })
}

fn weights(run: &RunFiles, paper: Paper) -> Option<Plot> {
    let (model, generation) = (run.champion.as_ref()?, run.champion_generation?);
    let title = format!("The champion of {}", run.experiment.title());
    let player = capitalised(&model.player.to_string());
    let subtitle = format!("{player}, from generation {generation}");
    Some(weight_plot(model, &title, &subtitle, paper))
}

fn weight_plot(model: &Model, title: &str, subtitle: &str, paper: Paper) -> Plot {
    let picture = match model.scorer.graph() {
        Some(wiring) => graph::draw(wiring, &model.input_names(), title, subtitle, paper),
        None => tables::draw(model, title, subtitle, paper),
    };
    Plot::new("weights", "The player's weights", picture)
}

/// A model's description and weights.
pub(crate) fn model_page(model: &Model) -> Page {
    let title = Some(model.name()).filter(|name| !name.is_empty()).unwrap_or("The model");
    let subtitle = capitalised(&model.player.to_string());
    Page {
        title: title.into(),
        verdict: vec![model.description().into(), format!("Rules: {}.", model.game)],
        plots: Plot::fitted(Paper::SCREEN, |paper| {
            vec![weight_plot(model, title, &subtitle, paper)]
        }),
        ..Page::default()
    }
}

/// How good the champion is, in a sentence.
pub(super) fn verdict(run: &RunFiles) -> String {
    if run.champion.is_none() {
        let generations = counted(run.generations.len() as u64, "generation");
        return format!("This run has no champion yet: it has finished {generations}.");
    }
    if let Some(sentence) = wording::untested(run) {
        return sentence;
    }
    let test = Summary::of(&run.games, &run.experiment.game);
    let settings = &run.experiment.champion;
    if let Some(wins) = run.wins {
        return format!(
            "The champion wins {:.0}% of {} test matches against {}, with a draw as half a win.",
            100.0 * wins,
            grouped(test.games),
            settings.opponent
        );
    }
    if let (Metric::Formula(quantity), Some(test)) = (&settings.metric, run.test())
        && !settings.metric.is_survival()
    {
        return format!(
            "The champion gets {} for {}{}, in {} that played no part in choosing it.",
            rounded(quantity.of(test.statistics())),
            quantity.label(),
            if quantity.divides_by_zero(test.statistics()) { wording::BY_ZERO } else { "" },
            counted(test.summary.games, "test game")
        );
    }
    if !run.experiment.game.is_steady() || !settings.metric.is_survival() {
        if Statistic::Score.is_bound(&run.games, &run.experiment.game) {
            return format!(
                "The champion earns at least {} points a game: the cap stopped it in {}.",
                rounded(test.mean_score),
                counted(test.games, "test game")
            );
        }
        let median = run.test().map_or(0.0, |test| test.median_score());
        return format!(
            "The champion earns {} points a game (95% interval {}), with a median of {}, in {}.",
            rounded(test.mean_score),
            span(test.possible_score_ci(&run.experiment.game)),
            rounded(median),
            counted(test.games, "test game")
        );
    }
    if test.deaths == test.games && run.estimate.is_none() {
        return format!(
            "The champion clears {} lines a game (95% interval {}), in {} that played no part in choosing it.",
            rounded(test.mean_lines),
            span(test.mean_lines_ci),
            counted(test.games, "test game")
        );
    }
    let games = format!("{} of {} died", grouped(test.deaths), counted(test.games, "test game"));
    let (lines, interval, method) = match &run.estimate {
        Some(estimate) => (Some(estimate.mean_lines), estimate.mean_lines_ci, ", by splitting"),
        None => (test.lines_per_death, test.lines_per_death_ci, ""),
    };
    match (lines, interval) {
        (Some(lines), (low, Some(high))) => format!(
            "The champion clears {} lines per death{method} (95% interval {}); {games}.",
            rounded(lines),
            span([low, high])
        ),
        (_, (low, _)) => format!(
            "The champion clears at least {} lines per death{method} (a lower bound); {games}.",
            rounded(low)
        ),
    }
}

/// How far training has come. The first leader's result is as fair as the champion's test, since it
/// was chosen before it played.
fn progress(run: &RunFiles) -> Option<String> {
    let (experiment, settings) = (&run.experiment, &run.experiment.champion);
    let first = run.generations.first()?.validation(experiment)?.result(experiment);
    let last = run.whole_test()?.figure(&settings.metric);
    let only_ranks = settings.metric.quantity().is_some_and(|metric| {
        run.test().is_some_and(|test| metric.divides_by_zero(test.statistics()))
            || metric.may_divide_by_zero() && run.generations[0].validation_deaths == Some(0)
    });
    let has_ratio = first.value > 0.0 && last.value > 0.0 && !first.is_bound && !only_ranks;
    let factor = has_ratio.then(|| {
        let (bound, factor) =
            (if last.is_bound { "over" } else { "about" }, last.value / first.value);
        let factor = format!("{factor:.1e}").parse().unwrap_or(factor);
        format!(", so the champion's result is {bound} {factor} times that")
    });
    (run.champion_generation > Some(1)).then(|| {
        format!(
            "The first generation's leader had {} of {}{} in {}{}.",
            settings.metric.label(),
            if first.is_bound { "at least " } else { "" },
            rounded(first.value),
            counted(settings.validation_games, "validation game"),
            factor.unwrap_or_default()
        )
    })
}

fn playoff(run: &RunFiles) -> String {
    match run.playoff() {
        Some((finalists, _)) => format!(", which won a playoff among the best {finalists}"),
        None => String::new(),
    }
}

fn cap_warning(run: &RunFiles) -> Option<String> {
    let hidden = Summary::cap_hides_result(&run.games);
    let option = if run.experiment.game.is_steady() { "--splitting" } else { "--max-pieces 1e6" };
    (hidden && run.estimate.is_none() && run.experiment.champion.metric.is_survival()).then(|| {
        format!(
            "Many test games reached the cap of {} pieces, so their means understate the champion. \
             To measure it, run: evomino eval champion.json {option}",
            grouped(run.experiment.champion.max_pieces)
        )
    })
}

fn facts(run: &RunFiles) -> TextTable {
    let mut rows = vec![
        ("Player", wording::player(&run.experiment)),
        ("Generations", grouped(run.generations.len() as u64)),
        ("Training pieces", grouped(run.training_pieces())),
    ];
    if let Some(generation) = run.champion_generation {
        rows.extend([
            ("Champion", run.champion_source.in_words(generation) + &playoff(run)),
            ("Cap on a test game", counted(run.experiment.champion.max_pieces, "piece")),
        ]);
    }
    let rows = rows.into_iter().map(|(name, value)| vec![name.into(), value]).collect();
    TextTable { headings: Vec::new(), rows }
}
