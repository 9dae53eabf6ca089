//! Value learning, tables and large models, as a user meets them.

use evomino::{Danger, Evaluation, Experiment, Model, Options, Splitting};

use crate::sandbox::Sandbox;

/// The preset's player, learning for a moment.
fn learn(sandbox: &Sandbox, dir: &str, settings: &str) -> Model {
    let mut experiment = Experiment::preset("learn").unwrap();
    let quick = "training.generations=4 learning.schedule=4 learning.games=64 \
                 champion={validation_games=1,finalists=1,test_games=1,validate_every=9}";
    let overrides: Vec<_> = quick.split_whitespace().chain(settings.split_whitespace()).collect();
    experiment.set(&overrides).unwrap();
    evomino::run(&experiment, sandbox.path(dir), Options::default()).unwrap();
    Model::load_with(sandbox.path(dir), Some(4), &[]).unwrap()
}

fn play(model: &Model, games: u64) -> evomino::Measurement {
    evomino::evaluate(model, &Evaluation::games(games), Options::default()).unwrap()
}

/// The optimum is by value iteration over every board that can be reached.
#[test]
fn both_targets_come_close_to_the_exact_optimum_and_do_not_pass_it() {
    const OPTIMUM: f64 = 4.328971;
    let sandbox = Sandbox::new();
    for (target, more) in [("survival", "temperature=0.02"), ("reward", "rate=0.002")] {
        let settings = format!(
            "game={{width=6,height=4,pieces=sz}} learning.backups=40000 \
             learning.objective={target} learning.{more}"
        );
        let played = play(&learn(&sandbox, target, &settings), 20_000);
        let [low, _] = played.mean_lines_ci();
        assert!(0.9 * OPTIMUM < low && low < OPTIMUM, "{target}: {}", played.mean_lines());
    }
}

#[test]
fn a_linear_player_learns_and_learning_can_start_from_an_evolved_one() {
    let sandbox = Sandbox::new();
    let dt = "game.height=6 learning.backups=10000 player.features=landing_height,eroded_cells,\
              row_transitions,column_transitions,holes,triangular_wells,hole_depth,rows_with_holes,\
              pattern_diversity";
    let tables = "game.height=6 learning.backups=20000 learning.rate=0.001";
    let linear = learn(&sandbox, "linear", &format!("{tables} player.hidden=[]"));
    let start = "player.skip=true training.start=dt-10";
    let barely = learn(&sandbox, "barely", &format!("{dt} {start} learning.rate=1e-9"));
    let mut dt_10 = Model::builtin("dt-10").unwrap();
    dt_10.set(&["game.height=6"]).unwrap();
    let [linear, barely, dt_10] = [linear, barely, dt_10].map(|it| play(&it, 2000).mean_lines());
    assert!(linear > 0.5 * dt_10, "{linear} against {dt_10}");
    assert!((barely / dt_10 - 1.0).abs() < 0.1, "{barely} against {dt_10}");
}

#[test]
fn a_narrow_network_does_not_start_dead() {
    let sandbox = Sandbox::new();
    let narrow = "--set player.hidden=2,2 --set player.features=holes,max_height";
    let first = "--set training.generations=1 --set learning={backups=300,games=64}";
    for seed in 1..=8 {
        sandbox.ok(&format!("run learn --seed {seed} --out {seed} {narrow} {first}"));
    }
}

#[test]
fn rules_that_cannot_be_learned_are_refused() {
    let sandbox = Sandbox::new();
    for (setting, says) in [
        ("game.solid_rows_every=15", "only \"points\" learns"),
        ("game.placements=nes", "only \"points\" learns"),
        ("player.preview=true", "only \"points\" learns"),
        ("learning.objective=points --set player.hidden=[]", "needs a hidden layer"),
        ("player={preview=true,skip=true}", "no skip path"),
        ("player.avoid_fatal=false", "never values a fatal move"),
        ("stages=[{generations=1}]", "learning has none"),
        ("learning={objective=reward,reward=lines}", "`lines_cleared`"),
        ("player.hidden=4000", "past the limit"),
    ] {
        sandbox.run(&format!("run learn --out run --set {setting}")).expect(2, &[says]);
        assert!(!sandbox.path("run").exists());
    }
}

#[test]
fn divergence_is_named_and_keeps_the_finished_generations() {
    let sandbox = Sandbox::new();
    let run = "run learn --out run --set game.height=6 --set learning.games=64";
    // A generation of one round only plays, since no game has a move to learn from yet.
    let wild = "--set learning.backups=64 --set learning.rate=1000";
    let says = ["learning diverged in generation 2", "`resume --generations 1`"];
    sandbox.run(&format!("{run} {wild}")).expect(1, &says);
    sandbox.ok("resume run --generations 1");
    assert_eq!(sandbox.generations("run"), 1);
}

#[test]
fn tables_work_with_every_optimizer_and_with_lookahead() {
    let sandbox = Sandbox::new();
    let cma_es = "cma_es --set evolution.cma_es.covariance=diagonal";
    for (index, optimizer) in ["ga", "cross_entropy", cma_es].into_iter().enumerate() {
        let player = "--set player.features=holes,cells,surface_patterns --set game.pieces=bag";
        sandbox.ok(&format!(
            "run small.toml --out {index} {player} --set evolution.optimizer={optimizer}"
        ));
        sandbox.ok(&format!("reproduce {index}"));
    }
    sandbox.run("eval 0 --set game.height=9").expect(2, &["weights"]);
}

#[test]
fn a_large_model_is_compact_and_its_run_keeps_some_leaders() {
    let sandbox = Sandbox::new();
    let settings = "game.height=5 learning.backups=640 training.generations=11";
    let model = learn(&sandbox, "run", settings);
    assert_eq!(Model::from_json(&model.to_json()).unwrap(), model);
    assert!(model.to_json().len() < 6 * model.weights().len());
    assert_eq!(sandbox.column("run/leaders.csv", "generation"), ["1", "2", "4", "8"]);
    sandbox.ok("eval run --games 2 --generation 11");
    // The checkpoint has the last leader, and the better of generations 1 and 9 as its one finalist.
    let validated = sandbox.column("run/generations.csv", "validation_lines");
    let [first, ninth] = [0, 8].map(|row| validated[row].parse::<f64>().unwrap());
    let is_ninth = ninth >= first;
    let kept = format!("generations 1, 2, 4, 8, {}11", if is_ninth { "9, " } else { "" });
    sandbox.run("eval run --games 2 --generation 3").expect(2, &[&kept]);

    sandbox.write("board.txt", "##.#######\n");
    let text = sandbox.ok("explain run --board board.txt --piece T --set player.search=1").stdout;
    assert!(
        text.contains("row_patterns") && text.contains("searched") && text.len() < 20_000,
        "{text}"
    );
}

#[test]
fn estimates_by_value_agree_with_play_and_the_guard_finds_a_planted_blind_spot() {
    let sandbox = Sandbox::new();
    let network = learn(&sandbox, "run", "game.height=6 learning.backups=20000");
    let mut splitting = Splitting::default();
    (splitting.danger, splitting.precision) = (Danger::Value, 0.1);
    let estimate = |model: &Model, guide: &Model| {
        evomino::estimate_guided(model, guide, &splitting, 1, Options::default()).unwrap()
    };
    let other = Model::builtin("dt-10").unwrap().with_rules(*network.rules()).unwrap();
    for model in [&network, &other] {
        let (found, played) = (estimate(model, &network), play(model, 4000).mean_lines());
        assert!((found.mean_lines / played - 1.0).abs() < 0.1, "{found:?} against {played}");
        assert!(found.note.is_none() && found.parts.len() == 2, "{found:?}");
    }

    // This guide fears holes, and takes a high stack to be safe, so it steers away from most deaths.
    let blind = r#"{"player": {"features": ["holes", "max_height"], "hidden": [], "lookahead": 0,
        "output": "log_risk"}, "weights": [-0.5, 3.0]}"#;
    let (blind, mut player) =
        (Model::from_json(blind).unwrap(), Model::builtin("dellacherie").unwrap());
    player.set(&["game.height=9"]).unwrap();
    let (found, played) = (estimate(&player, &blind), play(&player, 2000).mean_lines());
    assert!(found.note.as_ref().unwrap().contains("by clutter"), "{found:?}");
    assert!((found.mean_lines / played - 1.0).abs() < 0.15, "{found:?}");

    // On a higher board, it meets almost none of them.
    player.set(&["game.height=13"]).unwrap();
    let found = estimate(&player, &blind);
    assert!(found.note.as_ref().unwrap().contains("by the value misses deaths"), "{found:?}");
    assert_eq!(found.mean_lines, found.parts[1].mean_lines);
}
