//! Mistakes are named before anything is written, and files work as people save them.

use crate::sandbox::{SMALL, Sandbox};

#[test]
fn a_bad_experiment_names_the_file_the_key_and_the_remedy() {
    let sandbox = Sandbox::new();
    for (text, says) in [
        ("evolution.populaton = 5", ["populaton", "population"]),
        ("evolution.population = 'many'", ["evolution.population", "many"]),
        ("evolution.population = 1e9", ["evolution.population", "100000"]),
        ("training.generations = 0", ["training.generations", "nearest valid value is 1"]),
        ("evolution.optimizer = 'cmes'", ["evolution.optimizer", "cma_es"]),
        ("evolution.ga.mutation_rate = nan", ["evolution.ga.mutation_rate", "number"]),
        ("training.start = 'dt-2O'", ["training.start", "did you mean `dt-20`"]),
        ("training.start_weights = [1]", ["training.start_weights", "29"]),
        ("game.width = 17", ["`game.width`", "16"]),
        ("player.features = ['hols']", ["player.features", "holes"]),
        ("player.lookahead = 2", ["`player.lookahead`", "1"]),
        ("player.hidden = [1e9]", ["`player.hidden", "1000000000"]),
        ("fitness.games = -1", ["fitness.games", "-1"]),
        ("champion.validation_precision = 0", ["champion.validation_precision", "nearest"]),
        ("format = 4\nnew_key = 1", ["`format`", "up to format 3"]),
        ("seed = 1\n[game", ["line 2", "bad.toml"]),
    ] {
        sandbox.write("bad.toml", text);
        sandbox.run("run bad.toml --out run").expect(2, &says).expect(2, &["bad.toml"]);
        assert!(!sandbox.path("run").exists(), "{text}");
    }
}

#[test]
fn bad_arguments_have_status_2_and_write_nothing() {
    let sandbox = Sandbox::new();
    let model =
        r#"{"format": 1, "player": {"features": ["holes"], "hidden": []}, "weights": [1, 2]}"#;
    sandbox.write("model.json", model);
    sandbox.write("board.txt", "##x.......");
    sandbox.write("binary", [0xff, 0x00, 0x80, 0x07]);
    let before = sandbox.snapshot("");
    for (line, says) in [
        ("run nuero", "did you mean `neuro`"),
        ("run binary", "binary"),
        ("run --set game.hieght=9", "height"),
        ("run --set game.height", "key=value"),
        ("run --set evolution.optimizer=custom", "supplies the optimizer"),
        ("run --threads 0", "threads"),
        ("run --seed 1.5", "--seed"),
        ("resume missing", "does not exist"),
        ("reproduce small.toml", "it is a file"),
        ("plot missing", "not a run folder"),
        ("eval delacherie", "did you mean `dellacherie`"),
        ("eval model.json", "weights"),
        ("eval small.toml", "small.toml"),
        ("eval bcts --games 0", "--games"),
        ("eval bcts --generation 2", "not a run folder"),
        ("eval bcts --csv missing/games.csv", "no folder"),
        ("eval bcts --splitting --precision 0", "--precision"),
        ("explain bcts --board board.txt --piece T", "board.txt"),
        ("explain bcts --board board.txt --piece X", "--piece"),
        ("presets lineer", "linear"),
        ("models bcst", "bcts"),
    ] {
        assert_eq!(sandbox.run(line).expect(2, &[says]).stdout, "");
    }
    assert!(before == sandbox.snapshot(""));
}

#[test]
fn a_file_works_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out plain");

    let retyped = SMALL.replace("max_pieces = 120", "Max-Pieces = 1.2e2  ").replace('\n', "\r\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{retyped}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("mes expériences/small.toml", utf16);
    let mut command = sandbox.command("run");
    let output = command.args(["mes expériences/small.toml", "--out", "l'été 1"]).output().unwrap();
    assert!(output.status.success());
    sandbox.assert_same_results("plain", "l'été 1");
    #[cfg(unix)]
    assert!(String::from_utf8_lossy(&output.stdout).contains(r"reproduce 'l'\''été 1'"));
}
