//! Features that users write as formulas, and those that a column network finds by itself.

use crate::sandbox::Sandbox;

const MINE: &str = "
game = { width = 6, height = 6 }
fitness = { games = 2, max_pieces = 200 }
training.generations = 4
evolution.population = 20
champion = { metric = 'lines', max_pieces = 500 }
[player]
features = ['landing_height', 'High Holes']
hidden = []
lookahead = 0
formulas.high-holes = 'sum_cells(hole * row) / 4'
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", MINE);
    sandbox
}

#[test]
fn a_formula_is_stored_in_the_model_and_works_wherever_a_feature_does() {
    let sandbox = sandbox();
    assert!(!sandbox.ok("run mine.toml --out run").stderr.contains("warning"));
    sandbox.ok("reproduce run");
    sandbox.write("board.txt", "##....\n#.#...\n.##...");
    let explained = sandbox.json("explain run/champion.json --board board.txt --piece I");
    assert_eq!(explained["placements"][0]["features"]["high_holes"], 3);
    let inspection = sandbox.json("inspect run --games 50 --positions 10");
    assert!(inspection["importance"]["high_holes"].as_f64() > Some(0.2), "{inspection}");
    sandbox.ok("eval run --games 2 --max-pieces 50 --set player.lookahead=1 --set player.search=1");
    sandbox.write("weights.json", r#"{"high_holes": -2, "landing_height": -1}"#);
    sandbox.ok("import weights.json --preset mine.toml --out imported.json");
    assert_eq!(
        evomino::Model::load(sandbox.path("imported.json")).unwrap().weights(),
        [-1.0, -2.0]
    );

    for (dir, method) in
        [("neat", "evolution.optimizer=neat"), ("learned", "learning.backups=2000")]
    {
        sandbox.ok(&format!("run mine.toml --out {dir} --set {method} --no-plots"));
        assert!(sandbox.read(&format!("{dir}/champion.json")).contains("sum_cells"));
    }
    let changed = "--set training.start=run --set player.formulas.high_holes=holes";
    sandbox.run(&format!("run mine.toml {changed}")).expect(2, &["has another formula"]);
}

#[test]
fn a_study_compares_with_and_without_a_formula() {
    let sandbox = sandbox();
    let study = "seeds = 6\nbudget = 20_000\narms = [{ experiment = 'mine.toml' }]\n\
        sweep.player.features = { with = ['landing_height', 'high_holes'], without = ['landing_height'] }";
    sandbox.write("study.toml", study);
    let json = sandbox.json("compare study.toml --out study --no-plots");
    assert_eq!(json["verdicts"][0]["finding"], "first_wins", "{json}");
    assert!(!json.to_string().contains("no effect"), "{json}");
}

#[test]
fn a_mistake_in_a_feature_is_named() {
    let sandbox = sandbox();
    for (set, says) in [
        ("features=high_hole", &["player.features", "did you mean `high_holes`?"][..]),
        ("features=2holes", &["a letter and then"]),
        ("formulas.high_holes=sum_cells(hol)", &["formulas.high", "did you mean `hole`?", "^"]),
        ("formulas.holes=1", &["formulas.holes", "another feature has this name"]),
    ] {
        sandbox.run(&format!("run mine.toml --set player.{set}")).expect(2, says);
    }
    let unused = "run mine.toml --set player.features=holes --no-plots";
    sandbox.run(unused).expect(0, &["the formula `high_holes` has no effect"]);
    assert!(sandbox.ok("features").stdout.contains("[player.formulas]"));
}

#[test]
fn a_column_network_plays_on_any_board_and_shows_its_shapes() {
    let sandbox = Sandbox::new();
    let small = "--set game={width=6,height=6} --set stages=[] --set evolution.population=30 \
                 --set training.generations=80 --set champion={validation_games=10,test_games=50}";
    sandbox.ok(&format!("run columns {small} --out run"));
    assert!(sandbox.read("run/patterns.svg").contains("column unit 1"));
    let lines = |board: &str| {
        sandbox.json(&format!("eval run --games 30 --set game={board}"))["mean_lines"]
            .as_f64()
            .unwrap()
    };
    assert!(lines("{width=8,height=10}") > 2.0 * lines("{width=6,height=6}"));
    let inspection = sandbox.json("inspect run --games 50 --positions 100");
    assert!(inspection["importance"]["column units"].is_number());
    assert!(inspection["linear_share"].as_f64() < Some(0.9999));

    // The control is a weighted sum, however many units it has.
    let control =
        sandbox.json("inspect run --games 2 --positions 100 --set player.activation=identity");
    assert!(control["linear_share"].as_f64() > Some(0.9999), "{control}");
}

#[test]
fn a_network_that_starts_from_a_linear_player_keeps_its_moves_and_leaves_the_saddle() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "game.height = 6\ntraining = { start = 'lee', generations = 1 }\n\
        evolution = { optimizer = 'cma_es', population = 4, cma_es.sigma = 1e-9 }\n\
        [player]\nfeatures = ['aggregate_height', 'lines_cleared', 'holes', 'bumpiness']\nskip = true");
    sandbox.ok("run mine.toml --out run --no-plots");
    let model = evomino::Model::load(sandbox.path("run")).unwrap();
    assert_eq!(model.player().inputs, evomino::Inputs::Centred);
    let (hidden, outputs) = (&model.weights()[..20], &model.weights()[20..24]);
    assert!(hidden.iter().filter(|it| it.abs() > 0.05).count() > 12, "{hidden:?}");
    assert!(outputs.iter().all(|it| it.abs() < 1e-6));
    let lee = evomino::Model::builtin("lee").unwrap();
    assert!((model.weights()[25] / 32.0 - lee.weights()[0]).abs() < 1e-5);
}
