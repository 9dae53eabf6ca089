//! Finding one's way: short keys, hints, the names of runs, and the list of them.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, value_in};

#[test]
fn a_short_key_gives_the_run_of_the_whole_one() {
    let sandbox = Sandbox::new();
    let whole =
        "--set evolution.population=9 --set evolution.ga.mutation_rate=0.5 --set player.hidden=2";
    sandbox.ok(&format!("run small.toml {whole} --no-plots --out whole"));
    let short = "--set Population=9 --set mutation-rate=0.5 --set hidden=2";
    sandbox.ok(&format!("run small.toml {short} --no-plots --out short"));
    sandbox.assert_same_results("whole", "short");
    assert_eq!(sandbox.json("eval lee --set height=6 --games 1")["rules"]["height"], 6);

    // Which `sigma` applies depends on the optimizer, even if that is chosen afterwards.
    sandbox.ok("run small.toml --set sigma=0.5 --set optimizer=cma_es --no-plots --out cma");
    let sigma = value_in(&sandbox.read("cma/experiment.toml"), "evolution.cma_es.sigma");
    assert_eq!(sigma, Some(0.5.into()));
}

#[test]
fn a_natural_guess_is_told_the_right_spelling() {
    let sandbox = Sandbox::new();
    for (line, says) in [
        ("run --generations 3", "--set training.generations=3"),
        ("run --population=30", "--set evolution.population=30"),
        ("run --mutation-rate 0.1", "write --set mutation_rate=0.1\n"),
        ("run --set mutation=0.2", "mutation_rate`"),
        ("run --set mutation_probability=0.2", "`evolution.ga.mutation_rate`"),
        ("run --set evolution.ga.mutation_strength=0.2", "did you mean `mutation_scale`"),
        ("resume run --set generations=20", "write --generations 20"),
        ("resume run --set=training.placement_budget=9", "write --placement-budget 9"),
        ("run population=30", "--set population=30"),
        ("run linear population=30", "--set population=30"),
        ("run linear --set population 30", "--set population=30"),
        ("run --set population 30", "with no space"),
        ("run --set populaton=30", "`evolution.population`"),
        ("run --set population_size=30", "`evolution.population`"),
        ("run --set epochs=3", "`training.generations`"),
        ("run --set training.population=30", "`evolution.population`"),
        ("run --set evolution.mutation_rate=0.1", "`evolution.ga.mutation_rate`"),
        ("run --set max_pieces=30", "`fitness.max_pieces` or `champion.max_pieces`"),
        ("run --set backups=30", "`learning.backups`, which is not in use"),
        ("run --set lr=0.1", "`learning.rate`"),
        ("resume run --set population=30", "evomino run DIR --set"),
        ("eval lee --set population=30", "no setting of `game` or `player`"),
        ("eval lee --height 8", "--set game.height=8"),
    ] {
        sandbox.run(line).expect(2, &[says]);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn runs_are_known_by_what_differs() {
    let sandbox = Sandbox::new();
    let folder = |set: &str| {
        let run = sandbox.json(&format!("run small.toml --no-plots {set}"));
        run["folder"].as_str().unwrap().to_owned()
    };
    let (plain, changed) = (folder(""), folder("--set population=9"));
    assert!(changed.contains("small-seed1-population-9-"), "{changed}");

    sandbox.ok(&format!("plot {plain} {changed} --out both.svg"));
    let figure = sandbox.read("both.svg");
    for text in ["2 runs of small, seed 1", "population=9", "population=16"] {
        assert!(figure.contains(&format!("\n{text}\n")), "{text}");
    }

    // A folder of an earlier version has no changes in its name, and another hash.
    let old = "results/runs/small-seed1-0123abcd";
    fs::rename(sandbox.path(&changed), sandbox.path(old)).unwrap();
    assert_eq!(folder("--set population=9").replace('\\', "/"), old);
}

#[test]
fn the_list_has_every_run_and_study_in_any_state() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("runs"), json!([]));
    for (name, population) in [("a", 8), ("b", 9), ("c", 8), ("d", 8)] {
        sandbox.ok(&format!(
            "run small.toml --set population={population} --no-plots --out all/{name}"
        ));
    }
    fs::remove_file(sandbox.path("all/c/summary.json")).unwrap();
    sandbox.write("all/d/experiment.toml", "[[[");
    sandbox.ok("compare small.toml small.toml --seeds 2 --out all/study");
    assert!(sandbox.path("all/study/report.html").exists());
    assert!(!sandbox.path("all/study/runs/1-small/seed-1/report.html").exists());
    sandbox.ok("plot all/study/runs/1-small/seed-1");

    let rows = sandbox.json("runs all --csv all.csv");
    assert_eq!(rows[1]["differs"], json!({"evolution.population": 9}));
    let states = ["finished", "finished", "unfinished", "damaged", "finished"];
    assert_eq!(sandbox.column("all.csv", "state"), states);
    assert_eq!(sandbox.column("all.csv", "evolution.population"), ["8", "9", "8", "", ""]);
    let text = sandbox.run("runs all").expect(0, &["experiment.toml"]).stdout;
    assert!(text.contains("population=9") && text.contains("lines per death"), "{text}");
    sandbox.run("runs nowhere").expect(2, &["nowhere"]);
}

#[test]
fn what_tells_two_runs_apart_comes_before_what_they_share() {
    let sandbox = Sandbox::new();
    let shared = "--set height=7 --set population=9 --set hidden=2 --set pieces=bag";
    let changes = [
        format!("{shared} --set crossover=none"),
        format!("{shared} --set mutation_rate=0.2 --set mutation_scale=0.7"),
    ];
    for (index, set) in changes.iter().map(String::as_str).chain([""; 3]).enumerate() {
        sandbox.ok(&format!("run small.toml {set} --no-plots --out all/{index}"));
    }
    let rows = sandbox.json("runs all");
    let [first, second] = [0, 1].map(|row| rows[row]["label"].as_str().unwrap());
    assert!(first.starts_with("crossover=none, ") && !first.contains("more"), "{first}");
    assert!(second.starts_with("mutation_rate=0.2, ") && second.ends_with("2 more"), "{second}");
}

#[test]
fn a_run_without_test_games_is_listed_as_finished() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --set champion.test_games=0 --no-plots --out run");
    let row = &sandbox.json("runs run")[0];
    assert!(row["state"] == "finished" && row["result"].is_null(), "{row}");
}

#[test]
fn a_run_with_a_file_cut_short_is_listed_as_damaged() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --no-plots --out run");
    for path in ["run/games.csv", "run/generations.csv", "run/leaders.csv"] {
        let whole = sandbox.read(path);
        sandbox.write(path, whole.split_inclusive('\n').take(2).collect::<String>());
        let row = &sandbox.json("runs run")[0];
        assert!(row["state"] == "damaged" && row["result"].is_null(), "{row}");
        sandbox.write(path, whole.replace('\n', "\r\n"));
        assert_eq!(sandbox.json("runs run")[0]["state"], "finished");
    }
}
