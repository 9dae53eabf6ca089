//! `evomino import` reads a file by its structure, and shows what it understood.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("faults", ".");
    sandbox
}

/// The weights that are written, which must be those that are shown.
#[track_caller]
fn weights(sandbox: &Sandbox, arguments: &str) -> Value {
    let told = sandbox.json(&format!("import {arguments} --out m.json"));
    let features = told["features"].as_array().unwrap().iter();
    let shown: Value = features.flat_map(|it| it["weights"].as_array().unwrap().clone()).collect();
    let model: Value = serde_json::from_str(&sandbox.read("m.json")).unwrap();
    assert_eq!(shown, model["weights"]);
    shown
}

#[test]
fn weights_are_found_beside_other_numbers_and_under_longer_names() {
    let (sandbox, expected) = (with_samples(), json!([-0.6, 0.7, -0.4, -0.2]));
    for file in
        ["list-beside-numbers.json", "names-with-weight.txt", "log-with-scores.txt --record 2"]
    {
        assert_eq!(weights(&sandbox, &format!("{file} --preset lee")), expected, "{file}");
    }
    for text in [
        "bias = 0.5\nw = [-0.6, 0.7, -0.4, -0.2]",
        r#"{"lines_cleared": 812, "history": [1.5, 2.5], "best_weights": [-0.6, 0.7, -0.4, -0.2]}"#,
        r#"{"weights": [-0.6, 0.7, -0.4, -0.2], "run": {"rate": 0.5, "seed": 2}}"#,
        "W_HOLES = -0.4\nWEIGHT_BUMPINESS = -0.2\nlines_cleared_w = 0.7\naggregate height weight: -0.6",
        "feature,std,weight\nholes,1.5,-0.4\nbumpiness,2.5,-0.2\nlines_cleared,1,0.7\naggregate_height,3,-0.6",
        "| Weight | Feature |\n|---|---|\n| -0.4 | Holes |\n| -0.2 | Bumpiness |\n| 0.7 | Lines cleared |\n| -0.6 | Aggregate height |",
    ] {
        sandbox.write("list", text);
        assert_eq!(weights(&sandbox, "list --preset lee"), expected, "{text}");
    }
    let by_heading = weights(&sandbox, "weight-first.csv --preset linear");
    assert_eq!(by_heading, json!([-0.184, 0.76, -1510.5, 0.125, -0.357]));
}

#[test]
fn what_cannot_be_known_is_refused_with_its_cause() {
    let sandbox = with_samples();
    for (text, says) in [
        (
            &*sandbox.read("log-with-scores.txt"),
            "1 is `scores` on line 1, 2 is `champion` on line 2",
        ),
        ("weights = [1.5, 2, 3, 4, 5]\nscores = [1, 2, 3, 4]", "5 weights"),
        ("best = [1.5, 2, 3, 4, 5]\nscores = [1, 2, 3, 4]", "5 weights"),
        (&sandbox.read("list-beside-numbers.json").replace("0.7", "null"), "`null`"),
        ("[-0.6, 0.7, -0.4, -0.2], 0.5", "`0.5` is outside"),
        ("lines,height,holes,bumpiness\n0.7,-0.6,-0.4,-0.2", "no feature among `height`, `lines`"),
    ] {
        sandbox.write("list", text);
        sandbox.run("import list --preset lee --out m.json").expect(2, &[says]);
    }
}

#[test]
fn lees_sizes_get_the_signs_of_its_code_but_a_runs_table_keeps_its_own() {
    let sandbox = with_samples();
    let signed = weights(&sandbox, "sizes-without-signs.txt --preset lee");
    assert_eq!(signed, json!([-0.5, 0.8, -0.4, -0.2]));
    let as_written = json!([0.5, 0.8, 0.4, 0.2]);
    assert_eq!(weights(&sandbox, "sizes-without-signs.txt --preset genetic-tetris"), as_written);
    sandbox.write("table", "generation,w0,w1,w2,w3\n1,0.5,0.8,0.4,0.2");
    assert_eq!(weights(&sandbox, "table --preset lee"), as_written);
}

#[test]
fn an_import_shows_each_weight_and_how_the_player_does() {
    let sandbox = with_samples();
    let line =
        |record| format!("import log-with-scores.txt --preset lee --record {record} --out m.json");
    let scores = sandbox.run(&line(1)).expect(0, &["`scores` on line 1"]);
    let words: Vec<_> = scores.stdout.split_whitespace().collect();
    assert!(words.windows(2).any(|pair| pair == ["lines_cleared", "950"]), "{}", scores.stdout);
    assert!(!sandbox.ok(&line(2)).stderr.contains("warning"));
    let loves_holes = "import sizes-without-signs.txt --preset genetic-tetris --out m.json";
    sandbox.run(loves_holes).expect(0, &["warning"]);

    let played = sandbox.json(&line(2))["games"].take();
    assert_eq!(played["lines"], sandbox.json("eval m.json --games 5 --max-pieces 500")["lines"]);
    assert!(played["mean_lines"].as_f64() > Some(190.0));

    // Each of the four units has five weights and a bias.
    sandbox.write("network", format!("{:?}", Vec::from_iter(0..29)));
    let told = sandbox.json("import network --preset neuro --set player.inputs=raw --out m.json");
    let second = json!({"feature": "lines_cleared", "weights": [1.0, 7.0, 13.0, 19.0]});
    assert_eq!(told["features"][1], second);
}
