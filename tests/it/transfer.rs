//! Further tests, `eval` on a study, stages with other pieces, and runs without a test.

use crate::sandbox::{SMALL, Sandbox};

const STUDY: &str = "
seeds = 3
[[arms]]
name = '+network'
experiment = 'small.toml'
[[arms]]
name = 'linear'
experiment = 'small.toml'
set.player.hidden = []
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", format!("player.lookahead = 0{SMALL}"));
    sandbox.write("study.toml", STUDY);
    sandbox
}

#[test]
fn tests_that_are_added_later_train_nothing_and_give_the_same_tables() {
    let sandbox = sandbox();
    sandbox.write("tested.toml", format!("{STUDY}[tests.same]\n[tests.low]\ngame.height = 5\n"));
    sandbox.ok("compare tested.toml --out straight");
    let iqm = sandbox.numbers("straight/transfer.csv", "iqm");
    assert_eq!(sandbox.column("straight/transfer.csv", "test"), ["same", "low", "same", "low"]);
    assert_eq!([iqm[0], iqm[2]], *sandbox.numbers("straight/arms.csv", "interquartile_mean"));
    assert!(iqm[1] < iqm[0] && iqm[3] < iqm[2], "{iqm:?}");
    assert!(sandbox.read("straight/transfer.svg").contains("as trained"));

    sandbox.ok("compare study.toml --out later --no-plots");
    let runs = sandbox.snapshot("later/runs/2-linear/seed-1");
    sandbox.ok("compare later --set tests.same={} --set tests.low.game.height=6 --no-plots");
    sandbox.ok("compare later --set tests.low.game.height=5 --no-plots");
    // The command that began the study does not take its tests away.
    sandbox.ok("compare study.toml --out later --no-plots");
    assert_eq!(sandbox.snapshot("later/runs/2-linear/seed-1"), runs);
    for name in ["transfer.csv", "transfer_runs.csv"] {
        assert_eq!(
            sandbox.read(&format!("later/{name}")),
            sandbox.read(&format!("straight/{name}"))
        );
    }
    sandbox.ok("reproduce later");

    // New champions take the tests anew.
    sandbox.ok("resume later --generations 9");
    let iqm = sandbox.numbers("later/transfer.csv", "iqm");
    assert_eq!([iqm[0], iqm[2]], *sandbox.numbers("later/arms.csv", "interquartile_mean"));

    let latex = sandbox.read("straight/tables.tex");
    let rows = [
        "& as trained & same & low \\\\",
        "\ntests.low & game.height=5 \\\\",
        "\nevolution.population & 16 \\\\",
        "\nplayer.hidden & 4 & +network \\\\\n & none & linear \\\\",
        "\nplayer.activation & relu & +network \\\\",
    ];
    assert!(rows.iter().all(|row| latex.contains(row)), "{latex}");
    assert!(!latex.contains("tournament") && !latex.contains("opponent"), "{latex}");
}

#[test]
fn a_test_that_some_arm_cannot_take_is_refused_before_training() {
    let sandbox = sandbox();
    for (set, says) in [
        ("tests.a.evolution.population=5", "a test trains nothing"),
        ("tests.a.game.hieght=5", "height"),
        ("tests.a.game.height=99", "`tests.a`"),
        ("tests.a.champion.test_games=0", "test_games"),
        ("tests.a=5", "must be a table"),
        ("tests.a.game.height=9 --set player.features=cells", "are for a board 8 high"),
        ("champion.test_games=0", "so it needs some"),
    ] {
        sandbox.run(&format!("compare study.toml --out study --set {set}")).expect(2, &[says]);
    }
    assert!(!sandbox.path("study").exists());
}

#[test]
fn eval_sums_up_the_champions_of_a_study() {
    let sandbox = sandbox();
    sandbox.ok("compare study.toml --out study --no-plots");
    let options = "--games 6 --set game.height=5";
    sandbox.run(&format!("eval study {options} --csv games.png")).expect(2, &["end in .csv"]);
    let found = sandbox.json(&format!("eval study {options} --csv games.csv"));
    let champion = |seed| {
        let one = sandbox.json(&format!("eval study/runs/2-linear/seed-{seed} {options}"));
        one["lines_per_death"].as_f64().unwrap()
    };
    let mean = (1..=3).map(champion).sum::<f64>() / 3.0;
    assert!((found["arms"][1]["iqm"].as_f64().unwrap() - mean).abs() < 1e-9, "{found}");
    assert_eq!(sandbox.column("games.csv", "training_seed").len(), 36);
    assert!(sandbox.ok("eval study --games 2").stdout.contains("+network"));
    sandbox.run("eval study lee").expect(2, &["is a study"]);
}

#[test]
fn a_stage_may_have_other_pieces() {
    let sandbox = sandbox();
    sandbox.ok("run small.toml --out staged --set stages=[{generations=2,pieces='sz'}]");
    sandbox.ok("run small.toml --out sz --set game.pieces=sz --no-plots");
    let [staged, sz] = ["staged", "sz"]
        .map(|run| sandbox.numbers(&format!("{run}/generations.csv"), "mean_fitness"));
    assert!(staged[..2] == sz[..2] && staged[2] != sz[2], "{staged:?} {sz:?}");
    assert!(sandbox.read("staged/champion.json").contains("uniform"));
}

#[test]
fn a_run_may_go_without_a_test() {
    let sandbox = sandbox();
    let tested = sandbox.json("run small.toml --out tested --no-plots");
    let line = "run small.toml --out untested --set champion.test_games=0";
    assert!(sandbox.ok(line).stdout.contains("has had no test"));
    let untested = sandbox.json(line);
    assert!(untested["test"].is_null() && untested["validation"] == tested["validation"]);
    assert_eq!(sandbox.read("untested/champion.json"), sandbox.read("tested/champion.json"));
    sandbox.ok("reproduce untested");
    sandbox.ok("plot tested untested --out both");
}
