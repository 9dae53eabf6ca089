//! A recording as a part of a page. The script only shows its frames, and knows no rule of the game.

use maud::{Markup, PreEscaped, html};

use super::page::Page;
use crate::{
    Result,
    experiment::Experiment,
    measure::{GameRecord, JobControl},
    player::Model,
    random::Series,
    replay::{Entrant, Recording, Shoot},
    store::RunFiles,
    study::StudyFiles,
};

/// A report plays its games this far, however short its training was.
const LEAST_PIECES: u64 = 100;
const PIECES_A_SECOND: [u32; 5] = [1, 3, 10, 30, 100];

/// A page of its own.
pub(crate) fn page(recording: &Recording) -> Page {
    let names: Vec<&str> = recording.games.iter().map(|game| &*game.name).collect();
    let title = names.join(if recording.is_match { " against " } else { ", " });
    Page { title, replay: Some(player(recording)), ..Page::default() }
}

/// The first leader, one from the middle of training, and the champion.
pub(super) fn of_run(run: &RunFiles) -> Result<Option<Markup>> {
    let (Some(champion), Some(last)) = (&run.champion, run.champion_generation) else {
        return Ok(None);
    };
    let mut generations = vec![1, last.div_ceil(2)];
    generations.dedup();
    // A run with a large model keeps only the leaders of the powers of two.
    let leader = |generation: u64| {
        [generation, 1 << generation.ilog2()].into_iter().find_map(|generation| {
            let model = Model::load_with(&run.dir, Some(generation), &[]).ok()?;
            let model = model.with_code_of(champion.player.scorer.as_ref()).ok()?;
            Some((format!("Generation {generation}"), model))
        })
    };
    let mut entrants: Vec<Entrant> =
        generations.into_iter().filter(|&it| it < last).filter_map(leader).collect();
    let mut tests = vec![&[][..]; entrants.len()];
    entrants.push((format!("Champion, generation {last}"), champion.clone()));
    tests.push(&run.games);
    section(&entrants, &tests, &run.experiment, run.training_pieces()).map(Some)
}

/// The champion of each arm's median run. A study that was published without its runs has none.
pub(super) fn of_study(files: &StudyFiles) -> Result<Option<Markup>> {
    let (mut entrants, mut tests, mut pieces) = (Vec::new(), Vec::new(), 0);
    for (arm, runs) in files.arms() {
        let mut runs: Vec<_> = runs.iter().collect();
        runs.sort_by(|a, b| a.figure().value.total_cmp(&b.figure().value));
        let Some(&run) = runs.get(runs.len().saturating_sub(1) / 2) else { continue };
        let Some(dir) = &run.dir else { continue };
        entrants.push((
            format!("{}, seed {}", arm.name, run.seed),
            Model::load(dir)?.supplied_by(&files.scorers)?,
        ));
        tests.push(&run.games[..]);
        pieces += run.row.training_pieces;
    }
    (!entrants.is_empty())
        .then(|| section(&entrants, &tests, &files.study.arms[0].experiment, pieces))
        .transpose()
}

/// The first of the test games, as far as a small share of the `training` pieces allows. `tests` has
/// the test games of each entrant, which may tell how a game ends that is cut short.
fn section(
    entrants: &[Entrant],
    tests: &[&[GameRecord]],
    experiment: &Experiment,
    training: u64,
) -> Result<Markup> {
    let mut scorers = entrants.iter().filter_map(|(_, model)| model.player.scorer.as_ref());
    if let Some(missing) = scorers.find(|scorer| !scorer.has_code()) {
        return Ok(html! {
            h2 { "See it play" }
            p {
                "The replay needs the scorer " code { (missing.name) } ", whose code the folder does "
                "not hold. In Python, pass it to " code { "evomino.plot" } " or " code { "evomino.watch" } "."
            }
        });
    }
    let seed = Series::TEST_GAMES.seed(experiment.seed, 0);
    let known = |games: &&[GameRecord]| games.iter().find(|game| game.seed == seed).copied();
    let shoot = Shoot {
        seed,
        max_pieces: experiment.champion.max_pieces,
        affordable_pieces: (training / 50 / entrants.len() as u64).clamp(LEAST_PIECES, 100_000),
        known_games: tests.iter().map(known).collect(),
    };
    let recording = Recording::of_games(entrants, &shoot, &JobControl::default())?;
    Ok(html! { h2 { "See it play" } (player(&recording)) })
}

/// The modules that draw a replay, as one. Each comes after those that it imports.
fn script() -> String {
    let modules = [
        include_str!("../../web/page/dom.js"),
        include_str!("../../web/page/board.js"),
        include_str!("../../web/page/reasons.js"),
        include_str!("../../web/page/replay.js"),
    ];
    let is_code = |line: &&str| !["import ", "/*", "*", "//"].iter().any(|it| line.starts_with(it));
    let lines = modules.iter().flat_map(|module| module.lines()).map(str::trim).filter(is_code);
    lines.collect::<Vec<_>>().join("\n")
}

fn player(recording: &Recording) -> Markup {
    let mut rules: Vec<&str> = recording.games.iter().map(|game| &*game.rules).collect();
    rules.dedup();
    let kind = if recording.is_match { "match" } else { "game" };
    let has_skip = recording.games.iter().any(|game| game.skipped > 0);
    let senders = if recording.games[0].has_attack { "clears" } else { "points" };
    html! {
        section #replay aria-label="Replay" {
            p.description {
                "The " (kind) " of seed " (recording.seed) ": " (rules.join("; ")) ". "
                @if recording.is_match {
                    "Both get the same pieces, " (senders) " send the other side rows of garbage, and "
                    "the first to top out loses. "
                }
                "One " (kind) " is mostly luck."
                @if has_skip {
                    " After " (recording.opening) " pieces, at the mark on the slider, the replay "
                    "leaves out the middle of a long " (kind) "."
                }
            }
            .controls {
                button #play .primary type="button" { "Play" }
                button #back type="button" aria-label="One piece back" { "‹" }
                button #forward type="button" aria-label="One piece forward" { "›" }
                select #speed aria-label="Speed" {
                    @for rate in PIECES_A_SECOND { option value=(rate) selected[rate == 10] { (rate) " a second" } }
                }
                // Coming back to the page, a browser would else restore the slider and not the boards.
                input #step type="range" min="0" list="skip" autocomplete="off" aria-label="Place in the replay";
                datalist #skip { @if has_skip { option value=(recording.opening) {} } }
            }
            #games {}
            #whys {}
            p.description.legend {
                "The outlined piece is about to be played, and the left and right arrow keys step through the pieces. "
                span #key {} " "
                @if recording.has_sky() { "The black rows lie above the visible ones. " }
                (recording.legend.join(" "))
                " A risky move has a higher value, but a later piece is likelier to die after it."
            }
            noscript { "The replay needs JavaScript." }
            script #recording type="application/json" { (PreEscaped(recording.to_json())) }
            script type="module" { (PreEscaped(script())) }
        }
    }
}
