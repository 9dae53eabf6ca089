//! What people have stored. Each sample in `tests/data` was written by the first version that had
//! its format, and stands for their runs, so never regenerate one.

use std::fs;

use evomino::Options;

use crate::{library::Climber, sandbox::Sandbox};

/// Between them, they have every objective and every built-in optimizer but NSGA-II. Each has the
/// fault that its results rest on, if there is one, with the version that reproduces them.
const RUNS: &[(&str, Option<(&str, &str)>)] = &[
    ("runs-v1/ga-score", None),
    ("runs-v1/ga-wins", None),
    ("runs-v1/cross-entropy-lines", None),
    (
        "runs-v1/cma-es-lines-per-death",
        Some(("a short cap made lines per death too high", "0.2.0")),
    ),
    ("runs-v1/cma-es-splitting", Some(("CMA-ES let the weights grow", "0.2.0"))),
    // Checkpoints of format 2. The champions of `learning` and `neat` are models of format 2 as well.
    ("runs-v2/cma-es", None),
    ("runs-v2/learning", None),
    ("runs-v2/neat", None),
    ("runs-v2/map-elites", None),
    ("runs-v2/taught", None),
    ("runs-v2/pbt", None),
    // Settings of format 2, and checkpoints and models of format 3.
    ("runs-v3/columns", None),
    ("runs-v3/points", None),
    ("runs-v3/openai-es", None),
    // Their learners' column units were stored apart from the rest.
    ("runs-v3/column-learner", None),
    ("runs-v3/pbt", None),
    // Settings that format 2 stored falsely, or that a new run would now read otherwise or refuse.
    ("runs-0.3.0/idle-shortlist", None),
    ("runs-0.3.0/learning", None),
    ("runs-0.3.0/start", None),
    ("runs-0.3.0/no-levels", None),
    ("runs-0.3.0/ended-in-stage", None),
    ("runs-0.3.0/spent-in-stage", None),
];

/// Leaves a folder as if its run had been killed after the last checkpoint but one.
fn unfinish(sandbox: &Sandbox, dir: &str) {
    let dir = sandbox.path(dir);
    for name in ["manifest.json", "summary.json", "games.csv", "champion.json"] {
        fs::remove_file(dir.join(name)).unwrap();
    }
    fs::rename(dir.join("checkpoint.previous.bin"), dir.join("checkpoint.bin")).unwrap();
}

/// What is the same in every format.
fn assert_same_play(sandbox: &Sandbox) {
    assert_eq!(sandbox.read("old/leaders.csv"), sandbox.read("stopped/leaders.csv"));
    for name in ["seed", "lines", "score", "pieces", "ended"] {
        assert_eq!(
            sandbox.column("old/games.csv", name),
            sandbox.column("stopped/games.csv", name)
        );
    }
}

#[test]
fn stored_runs_open_and_resume_and_either_reproduce_or_name_their_fault() {
    for &(name, fault) in RUNS {
        let sandbox = Sandbox::new();
        for dir in ["old", "stopped"] {
            sandbox.copy_sample(name, dir);
        }
        let said =
            sandbox.ok("plot old").stderr + &sandbox.ok("eval old --games 1 --max-pieces 9").stderr;
        assert!(!said.contains("has changed"), "{name}: {said}");
        unfinish(&sandbox, "stopped");
        let resumed =
            sandbox.run("resume stopped --no-plots").expect(0, &["Continuing after generation"]);
        let Some((fault, version)) = fault else {
            sandbox.ok("reproduce old");
            sandbox.ok("reproduce stopped");
            assert_same_play(&sandbox);
            continue;
        };
        let version = &format!("version {version} reproduces");
        resumed.expect(0, &["goes on with the right behaviour", fault]);
        sandbox.run("reproduce old").expect(1, &[fault, version]);
        // This rewrites the settings in the present format.
        sandbox.ok(&format!("resume old --generations {}", sandbox.generations("old") + 1));
        sandbox.ok("plot old");
        sandbox.run("reproduce old").expect(1, &[fault, version]);
    }
}

#[test]
fn a_long_run_of_an_undamped_strategy_resumes_and_names_its_version() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("runs-0.3.0/long-strategy", "old");
    let (rows, said) = (sandbox.read("old/leaders.csv"), ["row 401", "version 0.3.0 reproduces"]);
    sandbox.run("reproduce old --quiet").expect(1, &said);

    sandbox.ok("resume old --generations 420 --no-plots --quiet");
    assert_eq!(sandbox.generations("old"), 420);
    assert!(sandbox.read("old/leaders.csv").starts_with(&rows));
    sandbox.run("reproduce old --quiet").expect(1, &said);
}

/// Its fault lay only in how it ended, so a new end leaves none of it.
#[test]
fn a_stored_front_names_its_fault_and_trains_as_it_did() {
    let sandbox = Sandbox::new();
    for dir in ["old", "stopped"] {
        sandbox.copy_sample("runs-v3/nsga2", dir);
    }
    assert!(!sandbox.ok("plot old").stderr.contains("has changed"));
    sandbox.ok("eval old old/front-1 --games 1 --max-pieces 9");
    sandbox.run("reproduce old").expect(1, &["front.csv", "version 0.3.0 reproduces"]);

    unfinish(&sandbox, "stopped");
    sandbox.run("resume stopped --no-plots").expect(0, &["Continuing after generation"]);
    for log in ["generations.csv", "leaders.csv"] {
        assert_eq!(sandbox.read(&format!("old/{log}")), sandbox.read(&format!("stopped/{log}")));
    }
    sandbox.ok("reproduce stopped");
}

#[test]
fn a_custom_optimizers_run_of_format_1_resumes_to_the_same_games() {
    let sandbox = Sandbox::new();
    for dir in ["old", "stopped"] {
        sandbox.copy_sample("runs-v1/custom-score", dir);
    }
    unfinish(&sandbox, "stopped");
    let options = Options::default().optimizer(Box::new(Climber(vec![0.0; 5])));
    evomino::resume(sandbox.path("stopped"), None, options).unwrap();
    assert_same_play(&sandbox);
}

#[test]
fn a_run_of_format_1_opens_and_extends() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("run-v1", "old");
    sandbox.ok("eval old --games 2");
    sandbox.ok("eval old --games 2 --generation 2");
    sandbox.ok("plot old");
    sandbox.ok("reproduce old");
    sandbox.run("resume old --generations 8").expect(0, &["Continuing after generation 5"]);
    sandbox.ok("reproduce old");
}

#[test]
fn a_study_of_format_2_opens_and_reproduces() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("study-v2", "study");
    sandbox.ok("plot study");
    assert_eq!(sandbox.json("reproduce study")["runs"], 4);
}

#[test]
fn a_study_of_version_0_3_0_opens_reproduces_and_grows() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("study-0.3.0", "study");
    let before = sandbox.column("study/runs.csv", "mean_lines");
    sandbox.ok("plot study");
    assert_eq!(sandbox.json("reproduce study")["runs"], 4);
    sandbox.ok("compare study --out study --seeds 3 --no-plots");
    let after = sandbox.column("study/runs.csv", "mean_lines");
    assert_eq!([&after[..2], &after[3..5]].concat(), before);
    assert_eq!(sandbox.json("reproduce study")["runs"], 6);
}

#[test]
fn a_run_of_format_2_goes_on_with_true_settings() {
    for (name, key, value) in
        [("idle-shortlist", "shortlist", None), ("learning", "output", Some("log_risk"))]
    {
        let sandbox = Sandbox::new();
        sandbox.copy_sample(&format!("runs-0.3.0/{name}"), "old");
        sandbox.ok("resume old --generations 4 --no-plots");
        let stored: toml::Table = sandbox.read("old/experiment.toml").parse().unwrap();
        assert_eq!(stored["format"].as_integer(), Some(3));
        assert_eq!(stored["player"].get(key).map(|found| found.as_str().unwrap()), value);
        sandbox.ok("reproduce old");
    }
}

#[test]
fn a_quantised_model_of_format_4_opens_unless_its_units_do_not_fit() {
    let text = include_str!("../data/quantised-v4.json");
    let model = evomino::Model::from_json(text).unwrap();
    let steps: Vec<f32> = model.weights()[..3].iter().map(|weight| weight * 32768.0).collect();
    assert_eq!((steps, model.weights().len()), (vec![-21201.0, 5767.0, -11567.0], 47));

    // Three steps go from one unit to the other, so that their total stays right.
    let shifted = text.replace("\"L62HFtHS", "\"").replace("\"5fAv", "\"L62HFtHS5fAv");
    let error = evomino::Model::from_json(&shifted).unwrap_err().to_string();
    assert!(error.contains("2 units of 22 steps each"), "{error}");
}
