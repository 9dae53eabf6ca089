//! The champion of a method that keeps many players: a front or an archive.

use evomino::{Evaluation, Experiment, MemoryRun, Model, Options, RunResult};

use crate::sandbox::Sandbox;

/// One game a member, so the leaders are mostly lucky.
const NOISY: &str = "game.height = 10
player = { hidden = [], lookahead = 0 }
fitness = { objective = ['score', '1 - deaths'], max_pieces = 200 }
";

fn result_of(settings: &[&str]) -> (Experiment, RunResult) {
    let mut experiment = Experiment::from_toml(NOISY).unwrap();
    experiment.set(settings).unwrap();
    let mut run = MemoryRun::new(&experiment, Options::default()).unwrap();
    while run.step().unwrap().is_some() {}
    (experiment, run.finish().unwrap())
}

/// The mean score and the deaths in 1,000 fresh games.
fn measured(model: &Model) -> (f64, u64) {
    let mut games = Evaluation::games(1000);
    games.max_pieces = 200;
    let found = evomino::evaluate(model, &games, Options::default()).unwrap();
    (found.mean_score(), found.deaths())
}

#[test]
fn no_member_of_the_front_beats_the_champion_in_every_objective() {
    for seed in ["seed=1", "seed=3", "seed=6"] {
        let (_, result) = result_of(&[seed]);
        assert_eq!(result.champion.weights(), result.front.last().unwrap().model.weights());
        let (score, deaths) = measured(&result.champion);
        assert!(score > 6000.0, "{seed}: {score}");
        for member in &result.front {
            let (its_score, its_deaths) = measured(&member.model);
            assert!(its_score <= score || its_deaths >= deaths, "{seed}");
        }
    }
}

#[test]
fn the_metric_chooses_among_the_members_of_the_front() {
    // The front is sorted by lines, and the most lines come with the lowest stack.
    let conflicting = ["fitness.objective=['lines', 'stack_height']", "evolution.population=30"];
    for cap in ["champion.max_pieces=200", "champion.max_pieces=150"] {
        let (_, result) =
            result_of(&[&conflicting[..], &["champion.metric=stack_height", cap]].concat());
        let is_champion = |model: &Model| model.weights() == result.champion.weights();
        let place = result.front.iter().position(|member| is_champion(&member.model)).unwrap();
        assert!(place < result.front.len() / 2, "{place} of {}", result.front.len());
    }
}

#[test]
fn no_elite_beats_the_champion() {
    // Under the first seed the best elite never led, and under the other it looks worse in 20 games.
    for seed in ["seed=1", "seed=3"] {
        let (experiment, result) =
            result_of(&["fitness.objective=score", "evolution.optimizer=map_elites", seed]);
        let (score, _) = measured(&result.champion);
        for elite in result.archive {
            let (its_score, _) = measured(&experiment.model(elite.weights).unwrap());
            assert!(its_score <= score, "{seed}: {:?} has {its_score} against {score}", elite.cell);
        }
    }
}

/// The records of its million final games alone would take more than the limit.
#[cfg(target_os = "linux")]
#[test]
fn the_last_retest_does_not_hold_every_game() {
    let sandbox = Sandbox::new();
    let run = "run nsga2 --out run --threads 1 --no-plots --set evolution.population=1000 \
               --set training.generations=1 --set fitness.games=1 --set fitness.max_pieces=1 \
               --set champion.test_games=1";
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        &format!("ulimit -d 150000 && exec \"$0\" {run}"),
        env!("CARGO_BIN_EXE_evomino"),
    ]);
    crate::sandbox::Outcome::from(shell.current_dir(sandbox.path("")).output().unwrap())
        .expect(0, &[]);
    assert_eq!(sandbox.numbers("run/front.csv", "1 - deaths"), [1.0]);
}
