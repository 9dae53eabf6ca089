//! A recording as a part of a page. The script only shows its frames, and knows no rule of the game.

use maud::{Markup, PreEscaped, html};

use super::page::Page;
use crate::{
    Result,
    experiment::Experiment,
    measure::JobControl,
    player::Model,
    random::Series,
    replay::{Entrant, Recording},
    store::RunFiles,
    study::StudyFiles,
};

/// The most that a recording takes, so that a page or a notebook stays easy to pass around.
pub(crate) const MAX_BYTES: usize = 270_000;
/// A report plays its games this far, however short its training was.
const LEAST_PIECES: u64 = 100;
const PIECES_A_SECOND: [u32; 5] = [1, 3, 10, 30, 100];

/// A page of its own.
pub(crate) fn page(recording: &Recording) -> Page {
    let names: Vec<&str> = recording.games.iter().map(|game| &*game.name).collect();
    Page { title: names.join(", "), replay: Some(player(recording)), ..Page::default() }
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
            Some((format!("Generation {generation}"), model))
        })
    };
    let mut entrants: Vec<Entrant> =
        generations.into_iter().filter(|&it| it < last).filter_map(leader).collect();
    entrants.push((format!("Champion, generation {last}"), champion.clone()));
    section(&entrants, &run.experiment, run.training_pieces()).map(Some)
}

/// The champion of each arm's median run. A study that was published without its runs has none.
pub(super) fn of_study(files: &StudyFiles) -> Result<Option<Markup>> {
    let (mut entrants, mut pieces) = (Vec::new(), 0);
    for (arm, runs) in files.arms() {
        let mut runs: Vec<_> = runs.iter().collect();
        runs.sort_by(|a, b| a.figure().value.total_cmp(&b.figure().value));
        let Some(run) = runs.get(runs.len().saturating_sub(1) / 2) else { continue };
        let champion = run.dir.as_ref().map(Model::load).transpose()?;
        entrants.extend(champion.map(|it| (format!("{}, seed {}", arm.name, run.seed), it)));
        pieces += run.row.training_pieces;
    }
    (!entrants.is_empty())
        .then(|| section(&entrants, &files.study.arms[0].experiment, pieces))
        .transpose()
}

/// The first of the test games, as far as a small share of the `training` pieces allows.
fn section(entrants: &[Entrant], experiment: &Experiment, training: u64) -> Result<Markup> {
    let affordable = (training / 50 / entrants.len() as u64).clamp(LEAST_PIECES, 100_000);
    let game = (
        Series::TEST_GAMES.seed(experiment.seed, 0),
        experiment.champion.max_pieces.min(affordable),
    );
    let recording = Recording::of_games(entrants, game, MAX_BYTES, &JobControl::default())?;
    Ok(html! { h2 { "See it play" } (player(&recording)) })
}

fn player(recording: &Recording) -> Markup {
    let mut rules: Vec<&str> = recording.games.iter().map(|game| &*game.rules).collect();
    rules.dedup();
    html! {
        section #replay aria-label="Replay" {
            p.description {
                "The game of seed " (recording.seed) ": " (rules.join("; ")) ". One game is mostly luck. "
                "After " (recording.opening) " pieces, a longer game skips to its end."
            }
            .controls {
                button #play type="button" { "Play" }
                button #back type="button" aria-label="One piece back" { "‹" }
                button #forward type="button" aria-label="One piece forward" { "›" }
                select #speed aria-label="Speed" {
                    @for rate in PIECES_A_SECOND { option value=(rate) selected[rate == 10] { (rate) " a second" } }
                }
                input #step type="range" min="0" aria-label="Place in the replay";
            }
            .games {}
            .whys {}
            p.description.legend {
                "The outlined piece is about to be played, and 2 and 3 mark the runners-up. In brackets "
                "is what a feature adds to a runner-up's value, against the move that is played."
            }
            noscript { "The replay needs JavaScript." }
            script #recording type="application/json" { (PreEscaped(recording.to_json())) }
            script { (PreEscaped(include_str!("replay.js"))) }
        }
    }
}
