//! What the commands print and write.

use serde_json::json;

use crate::sandbox::{RESULTS, Sandbox};

#[test]
fn a_run_leaves_its_files_and_says_what_to_do_next() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("run small.toml --out run").expect(0, &["generation", "validation"]);
    for words in ["Lines per death", "playoff", "report.html", "evomino eval run"] {
        assert!(outcome.stdout.contains(words), "{}", outcome.stdout);
    }
    let others = ["fitness.png", "fitness.svg", "report.html", "checkpoint.bin", "manifest.json"];
    for name in RESULTS.into_iter().chain(others) {
        assert!(sandbox.path("run").join(name).exists(), "{name}");
    }
    assert!(sandbox.read("run/games.csv").starts_with("seed,lines,score,pieces,ended,"));

    let summary = sandbox.json("resume run");
    let lines: f64 = sandbox.numbers("run/games.csv", "lines").iter().sum();
    assert_eq!(summary["test"]["mean_lines"], lines / 4.0);
    let generation = &summary["champion_generation"];
    assert_eq!(
        sandbox.json("eval run"),
        sandbox.json(&format!("eval run --generation {generation}"))
    );
    sandbox.run("eval run --generation 6").expect(2, &["has finished 5"]);

    let quiet = sandbox.ok("run small.toml --seed 2 --out other --quiet").stderr;
    assert!(quiet.lines().all(|line| line.starts_with("warning:")), "{quiet}");
    for line in ["plot run --out alone", "plot run other --out both"] {
        let files = sandbox.json(line)["files"].as_array().unwrap().clone();
        assert!(files.len() >= 2);
        assert!(files.iter().all(|file| sandbox.path(file.as_str().unwrap()).exists()));
    }
}

#[test]
fn eval_sets_models_side_by_side_on_the_same_seeds() {
    let sandbox = Sandbox::new();
    let line = "eval dellacherie bcts --set game.height=6 --games 2e1";
    let results = sandbox.json(&format!("{line} --csv games.csv"));
    let (seeds, lines) =
        (sandbox.column("games.csv", "seed"), sandbox.numbers("games.csv", "lines"));
    assert_eq!(seeds[..20], seeds[20..]);
    assert_eq!(results[1]["model"], "bcts");
    assert_eq!(results[1]["deaths"], 20);
    assert_eq!(results[1]["lines_per_death"], lines[20..].iter().sum::<f64>() / 20.0);
    assert_ne!(sandbox.json(&format!("{line} --seed 2"))[1]["pieces"], results[1]["pieces"]);

    let shown = sandbox.ok(line);
    assert!(shown.stdout.contains("10x6") && shown.stderr.is_empty(), "{}", shown.stdout);
}

#[test]
fn eval_warns_when_the_cap_hides_the_result() {
    let sandbox = Sandbox::new();
    sandbox.run("eval dt-20 --games 1").expect(0, &["warning", "--splitting"]);
    // A cap that was asked for is the task.
    let line = "eval dt-20 --games 3 --max-pieces 100";
    assert_eq!(sandbox.ok(line).stderr, "");
    let result = sandbox.json(line);
    assert_eq!([&result["deaths"], &result["pieces"]], [0, 300]);
    assert!(result["lines_per_death"].is_null());
}

#[test]
fn eval_by_splitting_agrees_with_play() {
    let sandbox = Sandbox::new();
    let model = "eval dellacherie --set game.height=8";
    let played = sandbox.json(&format!("{model} --games 200"))["mean_lines"].as_f64().unwrap();
    let estimate = sandbox.json(&format!("{model} --splitting --precision 0.2"));
    let ratio = estimate["mean_lines"].as_f64().unwrap() / played;
    assert!((0.7..1.4).contains(&ratio), "{estimate} against {played}");
    let figures =
        [&estimate["mean_lines_ci"][0], &estimate["mean_lines"], &estimate["mean_lines_ci"][1]];
    let [low, mean, high] = figures.map(|figure| figure.as_f64().unwrap());
    assert!(low < mean && mean < high, "{estimate}");
}

#[test]
fn eval_by_splitting_says_what_no_limit_cuts_short() {
    let sandbox = Sandbox::new();
    let line = "eval dt-10 --set game.height=7 --splitting --precision 0.5 --max-pieces 1000";
    sandbox.run(line).expect(0, &["at least a pilot run and 16 repeats", "past the 1,000 asked"]);
    assert_eq!(sandbox.json(line)["repeats"], 16);
}

#[test]
fn explain_shows_why_the_well_is_filled() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", "#########.\r\n".repeat(4));
    let line = "explain dellacherie --board board.txt --piece i";
    let explanation = sandbox.json(line);
    assert_eq!(explanation["placements"].as_array().unwrap().len(), 17);
    let chosen = &explanation["placements"][explanation["chosen"].as_u64().unwrap() as usize];
    assert_eq!(chosen["cells"], json!([[9, 0], [9, 1], [9, 2], [9, 3]]));
    assert_eq!(chosen["features"]["eroded_cells"].as_f64(), Some(16.0));
    assert_eq!(sandbox.ok(line).stdout.matches("#########@").count(), 4);
}

#[test]
fn what_is_built_in_can_be_listed_printed_and_used() {
    let sandbox = Sandbox::new();
    for (command, name) in [("presets", "neuro"), ("models", "bcts"), ("features", "holes")] {
        assert!(sandbox.ok(command).stdout.contains(name));
        assert!(
            sandbox.json(command).as_array().unwrap().iter().any(|entry| entry["name"] == name)
        );
    }
    sandbox.write("copy.toml", sandbox.ok("presets Linear").stdout);
    let copy = evomino::Experiment::from_file(sandbox.path("copy.toml")).unwrap();
    assert_eq!(copy, evomino::Experiment::preset("linear").unwrap());

    sandbox.write("copy.json", sandbox.ok("models bcts").stdout);
    let results = sandbox.json("eval copy.json bcts --set game.height=6 --games 5");
    assert_eq!(results[0]["pieces"], results[1]["pieces"]);
}
