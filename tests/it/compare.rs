//! Studies and reports, through the command line.

use std::{fs, path::Path};

use crate::sandbox::{SMALL, Sandbox};

const TABLES: [&str; 7] = [
    "study.toml",
    "runs.csv",
    "curves.csv",
    "test_games.csv",
    "arms.csv",
    "verdicts.csv",
    "comparison.json",
];

/// Holds `other.toml`, which is `small.toml` with a linear scorer.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("other.toml", format!("{SMALL}\nplayer.hidden = []"));
    sandbox
}

#[test]
fn a_study_that_was_killed_and_extended_equals_a_straight_one_and_its_runs_alone() {
    let sandbox = sandbox();
    let compare = "compare small.toml other.toml";
    sandbox.ok(&format!("{compare} --seeds 2 --out straight")).expect(0, &["run 4/4", " left"]);
    sandbox.ok("run other.toml --seed 2 --out alone --threads 1");
    sandbox.assert_same_results("straight/runs/2-other/seed-2", "alone");

    let short = format!("{compare} --seeds 1 --set training.generations=3 --out pieced");
    drop(sandbox.start(&short, || sandbox.generations("pieced/runs/1-small/seed-1") > 0));
    let one_seed = sandbox.json("resume pieced --generations 5");
    assert_eq!(one_seed["verdicts"][0]["finding"], "one_seed");
    assert!(one_seed["verdicts"][0]["winner"].is_null());
    sandbox.ok("compare pieced --out pieced --seeds 2");
    for name in TABLES {
        let [a, b] = ["straight", "pieced"].map(|dir| sandbox.read(&format!("{dir}/{name}")));
        assert_eq!(a, b, "{name}");
    }

    sandbox.run(&format!("{compare} --seeds 1 --out pieced")).expect(2, &["go back to 1"]);
    sandbox.run("resume pieced --generations 4").expect(2, &["go back to 4"]);
    sandbox
        .run(&format!("{compare} --set game.width=8 --out pieced"))
        .expect(2, &["another study"]);
    sandbox.run(&format!("{compare} --out alone")).expect(2, &["not a study folder"]);

    assert_eq!(sandbox.json("reproduce pieced")["runs"], 4);
    let arms = sandbox.read("pieced/arms.csv");
    sandbox.write("pieced/arms.csv", arms.replace("other,2,", "other,3,"));
    sandbox.run("reproduce pieced").expect(1, &["arms.csv, row 2", "`runs`"]);
    let log = "pieced/runs/2-other/seed-1/generations.csv";
    sandbox.write(log, sandbox.read(log).replace("\n2,1,", "\n2,2,"));
    sandbox.run("reproduce pieced").expect(1, &["seed-1 differs in generations.csv, row 2"]);
}

#[test]
fn a_clear_winner_is_named_and_so_is_a_change_of_rules() {
    let sandbox = sandbox();
    sandbox.write(
        "study.toml",
        "seeds = 4\nbudget = 4000\nmetric = 'lines'\nsweep.game.height = [4, 16]\n\
         [[arms]]\nexperiment = 'other.toml'",
    );
    let result = sandbox.json("compare study.toml --out study");
    let verdict = &result["verdicts"][0];
    assert_eq!(verdict["a"], "other height=4");
    assert_eq!(verdict["winner"], "other height=16");
    assert_eq!(verdict["rules_differ"], true);
    assert!(sandbox.numbers("study/runs.csv", "training_pieces").iter().all(|&n| n >= 4000.0));
    assert_eq!(sandbox.column("study/test_games.csv", "training_seed").len(), 2 * 4 * 4);

    let words = sandbox.ok("resume study").stdout;
    assert!(
        words.contains("other height=16 beats other height=4") && words.contains("rules differ")
    );

    fs::remove_dir_all(sandbox.path("study/runs/1-other-height-4/seed-4")).unwrap();
    sandbox.ok("plot study --out partial");
    assert!(sandbox.read("partial/report.html").contains("No verdict yet: 7 of 8 runs"));
}

#[test]
fn names_stay_text() {
    let sandbox = sandbox();
    let name = "=1+1,<script>alert(1)</script>&";
    sandbox.write("odd.toml", format!("name = '{name}'\ndescription = '<img src=x>'\n{SMALL}"));
    let result = sandbox.json("compare odd.toml other.toml --seeds 1 --out study");
    assert_eq!(result["verdicts"][0]["a"], name);
    for (table, column) in [("runs", "arm"), ("curves", "arm"), ("arms", "arm"), ("verdicts", "a")]
    {
        assert_eq!(sandbox.column(&format!("study/{table}.csv"), column)[0], format!("'{name}"));
    }

    let run = "study/runs/1-1-1-script-alert-1-script/seed-1";
    sandbox.ok(&format!("plot {run}"));
    sandbox.ok(&format!("plot {run} study/runs/2-other/seed-1 --out both"));
    for (dir, plot) in [("study", "survival"), (run, "weights"), ("both", "fitness")] {
        for file in ["report.html".into(), format!("{plot}.svg")] {
            let text = sandbox.read(&format!("{dir}/{file}"));
            assert!(text.contains("&lt;script&gt;"), "{dir}/{file}");
            assert!(
                !text.contains("<script>alert") && !text.contains("<img src=x"),
                "{dir}/{file}"
            );
        }
        assert!(!sandbox.read(&format!("{dir}/report.html")).contains("://"));
    }
}

#[test]
fn a_bad_study_writes_nothing() {
    let sandbox = sandbox();
    for (arguments, says) in [
        ("small.toml", "two or more"),
        ("neuro", "two or more"),
        ("linear nuero", "`neuro`"),
        ("linear neuro --seeds 0", "1 to 1000"),
        ("linear neuro --set game.hieght=9", "height"),
    ] {
        sandbox.run(&format!("compare {arguments} --out study")).expect(2, &[says]);
        assert!(!sandbox.path("study").exists());
    }
}

/// The sample was stored without its run folders, as a study is published.
#[test]
fn a_study_in_format_1_still_reproduces() {
    let sandbox = Sandbox::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/study-v1");
    for name in TABLES {
        sandbox.write(&format!("study/{name}"), fs::read(sample.join(name)).unwrap());
    }
    assert_eq!(sandbox.json("reproduce study")["runs"], 4);
    fs::remove_file(sandbox.path("study/test_games.csv")).unwrap();
    sandbox.ok("reproduce study");
}

#[test]
fn an_old_table_opens_whole_with_a_name_that_looks_guarded() {
    let sandbox = Sandbox::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/study-v1");
    for name in TABLES {
        let text = fs::read_to_string(sample.join(name)).unwrap();
        sandbox.write(&format!("study/{name}"), text.replace("neuro hidden=[2]", "'+hidden"));
    }
    let runs = evomino::StudyFiles::load(sandbox.path("study")).unwrap().tables().unwrap().runs;
    assert_eq!(runs.columns().next().unwrap().1.len(), 4);
}
