//! Every preset, on a small budget.

use crate::sandbox::Sandbox;

/// Shrinks the board and the counts, and leaves the player and the operators as they are.
const SMALL_BUDGET: &str = "--no-plots --set game.height=7 --set fitness.games=2 \
    --set fitness.max_pieces=200 --set champion={} \
    --set champion={validation_games=4,playoff_games=4,test_games=20,max_pieces=400}";

#[test]
fn every_preset_that_evolves_learns() {
    let sandbox = Sandbox::new();
    let presets = sandbox.json("presets");
    assert!(presets.as_array().unwrap().len() >= 7);
    for preset in presets.as_array().unwrap() {
        let name = preset["name"].as_str().unwrap();
        let mut settings = sandbox.json(&format!("presets {name}"));
        assert_eq!(settings["name"], name);
        if settings.get("learning").is_some() {
            continue;
        }
        // No small budget improves on a published player, so such a start is replaced by zeros.
        if let Some(start) = settings["training"].get_mut("start_weights") {
            start.as_array_mut().unwrap().fill(0.into());
            settings["stages"][0]["games"] = 2.into();
        }
        // The teacher knows one board, and its fitness is below zero.
        if settings.get("teacher").is_some() {
            continue;
        }
        // Ten generations are all in the first stage, whose board the run must be judged on.
        let first = settings.pointer("/stages/0/height").cloned().unwrap_or(7.into());
        sandbox.write("preset.json", settings.to_string());
        let size = "--set evolution.population=40 --set training.generations=10";
        // On a short board, the gravity of level 19 leaves no time to move.
        let level = format!("--set game.level=0 --set game.height={first}");
        sandbox.ok(&format!("run preset.json --out {name} {SMALL_BUDGET} {size} {level}"));

        let fitness = sandbox.numbers(&format!("{name}/generations.csv"), "mean_fitness");
        assert!(fitness[9] > 2.0 * fitness[0], "{name}: {fitness:?}");
    }
}

#[test]
fn every_preset_that_learns_by_gradient_does_so_on_another_board() {
    let sandbox = Sandbox::new();
    let presets = sandbox.json("presets");
    let names = presets.as_array().unwrap().iter().map(|preset| preset["name"].as_str().unwrap());
    for name in names.filter(|it| sandbox.json(&format!("presets {it}")).get("learning").is_some())
    {
        let small = "--set game.width=6 --set game.height=7 --set training.generations=10 \
            --set learning.backups=3000 --set learning.schedule=10 --set learning.games=32 \
            --set champion={} --set champion={validation_games=100,test_games=1,max_pieces=500}";
        // A short game needs neither the patience nor the small steps of a record.
        let quick = "--no-plots --set player.search=0 --set player.lookahead=0 \
            --set learning.rate=0.0004 --set learning.steps=1 --set fitness.games=4 --set game.level=0";
        let last_lines = |dir: &str, length: &str| {
            sandbox.ok(&format!("run {name} --out {dir} {small} {quick} {length}"));
            sandbox.numbers(&format!("{dir}/generations.csv"), "validation_lines").pop().unwrap()
        };
        // Much is learned within the first generation, so the start is measured apart.
        let one_round = "--set training.generations=1 --set learning.backups=1";
        let (first, last) = (last_lines(&format!("{name}-0"), one_round), last_lines(name, ""));
        assert!(last > 3.0 * first && last > 5.0, "{name}: from {first} to {last}");
    }
}

#[test]
fn no_optimizer_depends_on_threads_or_on_resuming() {
    let diagonal = "cma-es --set evolution.cma_es.covariance=diagonal";
    let fading = "cross-entropy --set evolution.cross_entropy.noise_decay=1";
    for search in ["hard-drop", "tetro", "lee", fading, "cma-es", diagonal] {
        let sandbox = Sandbox::new();
        let run = format!("run {search} {SMALL_BUDGET} --set evolution.population=12");
        sandbox.ok(&format!("{run} --set training.generations=6 --threads 1 --out straight"));
        sandbox.ok(&format!("{run} --set training.generations=3 --threads 7 --out resumed"));
        sandbox.ok("resume resumed --generations 6 --threads 2 --no-plots");
        sandbox.assert_same_results("straight", "resumed");
    }
}

#[test]
fn published_players_share_the_rules_and_features_of_their_presets() {
    let sandbox = Sandbox::new();
    for name in ["lee", "tetro", "genetic-tetris"] {
        let [preset, model] =
            ["presets", "models"].map(|list| sandbox.json(&format!("{list} {name}")));
        assert_eq!((&preset["game"], &preset["player"]), (&model["game"], &model["player"]));
    }
}

#[test]
fn the_example_experiment_learns() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", include_str!("../../examples/narrow-board.toml"));
    sandbox.ok("run mine.toml --out run");
    let fitness = sandbox.numbers("run/generations.csv", "mean_fitness");
    assert!(fitness[19] > 5.0 * fitness[0], "{fitness:?}");
}
