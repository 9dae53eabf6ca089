//! A setting is carried wherever its model or run goes, is true where it is stored, and is refused
//! where it would mean nothing.

use evomino::{Experiment, Model, Options, Output, StudyBuilder};
use toml::Value;

use crate::{
    library::Climber,
    sandbox::{Sandbox, value_in},
};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", include_str!("../data/faults/small-board.toml"));
    sandbox
}

fn load(source: impl AsRef<std::path::Path>, changes: &[&str]) -> evomino::Result<Experiment> {
    Experiment::load_with(source, &Vec::from_iter(changes.iter().map(|&change| change.into())))
}

fn value(experiment: &Experiment, key: &str) -> Option<Value> {
    value_in(&experiment.to_toml().unwrap(), key)
}

/// The key that a refusal blames.
pub fn blamed(error: &evomino::Error) -> String {
    let message = error.to_string();
    let (before, _) = message.split_once("`: ").unwrap_or_else(|| panic!("no key in: {message}"));
    before.rsplit('`').next().unwrap().into()
}

#[test]
fn a_learned_start_plays_the_same_games_once_it_is_evolved() {
    let sandbox = sandbox();
    sandbox.write("start.toml", include_str!("../data/faults/learned-start.toml"));
    let short = "--set fitness.max_pieces=20 --set champion={validation_games=1,test_games=1}";
    sandbox.ok(&format!("run start.toml --out run --no-plots {short}"));
    let lines = |model: &str| {
        let report = sandbox.json(&format!("eval {model} --games 20 --max-pieces 5000"));
        report["mean_lines"].as_f64().unwrap()
    };
    let start = lines("neural-8 --set game.height=5 --set player.lookahead=1");
    assert_eq!(lines("run"), start);
    assert_eq!(Model::load(sandbox.path("run")).unwrap().player().output, Output::LogRisk);
}

#[test]
fn a_start_keeps_its_manner_in_any_order_of_changes_unless_it_is_set() {
    let [start, evolve] =
        ["training.start=neural-nes", "evolution={optimizer=openai_es, population=8}"];
    let wide = "player.hidden=[64, 32]";
    let mut in_steps = load("learn-nes", &[wide, start]).unwrap();
    in_steps.set(&[evolve]).unwrap();
    for experiment in [in_steps, load("learn-nes", &[wide, start, evolve]).unwrap()] {
        let weights = value(&experiment, "training.start_weights").unwrap().try_into().unwrap();
        let (first, neural) =
            (experiment.model(weights).unwrap(), Model::builtin("neural-nes").unwrap());
        assert_eq!((first.player(), first.weights()), (neural.player(), neural.weights()));
    }

    let mut linear =
        load("linear", &["player.features=[aggregate_height, lines_cleared, holes, bumpiness]"])
            .unwrap();
    let manner = |experiment: &Experiment| {
        ["player.measured", "player.lookahead_value"].map(|key| value(experiment, key).unwrap())
    };
    linear.set(&["training.start=lee"]).unwrap();
    assert_eq!(manner(&linear), ["before_clear", "last"].map(Value::from));
    linear.set(&["player.lookahead_value=summed"]).unwrap();
    assert_eq!(manner(&linear), ["before_clear", "summed"].map(Value::from));
    linear.set(&["training.start=none"]).unwrap();
    assert_eq!(manner(&linear), ["after_clear", "summed"].map(Value::from));
    assert_eq!(value(&linear, "training.start_weights"), None);
}

#[test]
fn a_stored_start_follows_its_features() {
    let sandbox = sandbox();
    let start = "--set training.start=lee --set player.features=[aggregate_height,lines_cleared,holes,bumpiness]";
    sandbox.ok(&format!("run tiny.toml --out a --no-plots {start}"));
    let turned = "player.features=[bumpiness, holes, lines_cleared, aggregate_height]";
    let weights = value(&load(sandbox.path("a"), &[turned]).unwrap(), "training.start_weights");
    let mut weights: Vec<f32> = weights.unwrap().try_into().unwrap();
    weights.reverse();
    assert_eq!(weights, Model::builtin("lee").unwrap().weights());
}

#[test]
fn a_statistic_that_cannot_vary_is_refused_wherever_it_is_named() {
    let nes = "game.scoring=nes";
    for (changes, key) in [
        (&["fitness.objective=transition_score"][..], "fitness.objective"),
        (&["fitness.objective=score + level"], "fitness.objective"),
        (&["fitness.objective=maxouts"], "fitness.objective"),
        (&["champion.metric=transition_score"], "champion.metric"),
        (&["stages=[{generations=1, objective=level}]"], "stages[0].objective"),
        (&[nes, "fitness.objective=maxouts", "game.max_score=5000"], "fitness.objective"),
        (&[nes, "fitness.objective=level", "game.max_lines=5"], "fitness.objective"),
        (
            &[nes, "fitness.objective=transition_score", "fitness.max_pieces=24"],
            "fitness.objective",
        ),
        (&["game.pieces=sz", "fitness.objective=tetris_share"], "fitness.objective"),
        (
            &["evolution.optimizer=map_elites", "evolution.map_elites.behaviours=[level, lines]"],
            "evolution.map_elites.behaviours",
        ),
    ] {
        assert_eq!(blamed(&load("linear", changes).unwrap_err()), key, "{changes:?}");
    }
    load("linear", &[nes, "fitness.objective=transition_score", "fitness.max_pieces=25"]).unwrap();
    let study = StudyBuilder::default().source("linear").source("neuro").set("metric=level");
    assert_eq!(blamed(&study.build().unwrap_err()), "metric");
}

#[test]
fn every_run_of_a_study_ends_under_the_rules_that_judge_it() {
    let sandbox = sandbox();
    let small = "--set evolution.population=16 --seeds 1 --no-plots --set champion={validation_games=1,playoff_games=0,test_games=1}";
    let long =
        "--set budget=60000 --set stages=[{generations=80,height=6},{generations=9,height=7}]";
    sandbox.ok(&format!("compare columns openai-es {long} {small} --out s"));
    let log = "s/runs/1-columns/seed-1/generations.csv";
    let (stages, pieces) = (sandbox.numbers(log, "stage"), sandbox.numbers(log, "pieces"));
    let first_main = stages.iter().position(|&stage| stage == 3.0).unwrap();
    assert!(pieces[first_main - 2] < 30_000.0 && pieces[first_main - 1] >= 30_000.0, "{pieces:?}");
    assert!(stages[first_main..].iter().all(|&stage| stage == 3.0));

    // The stages' share stays as it was when the budget grows.
    sandbox.ok("resume s --budget 90000 --no-plots");
    assert_eq!(sandbox.numbers(log, "stage")[..stages.len()], stages);
    sandbox.ok("reproduce s");
}

#[test]
fn a_budget_of_either_kind_leaves_a_generation_to_the_main_settings() {
    let sandbox = sandbox();
    let staged = "--set stages=[{generations=50,height=5}] --set training.generations=unlimited";
    for key in ["budget", "placement_budget"] {
        sandbox
            .ok(&format!("run tiny.toml {staged} --set training.{key}=1 --out {key} --no-plots"));
        assert_eq!(sandbox.numbers(&format!("{key}/generations.csv"), "stage"), [1.0, 2.0]);
    }
}

#[test]
fn generations_that_end_on_another_board_are_refused() {
    let error = load("columns", &["training.generations=100"]).unwrap_err();
    assert_eq!(blamed(&error), "training.generations");
    load("columns", &["training.generations=1151"]).unwrap();
    load("columns", &["training.generations=100", "stages=[]"]).unwrap();
}

#[test]
fn a_change_to_a_run_gives_what_it_gives_to_the_runs_source() {
    let sandbox = sandbox();
    let small = ["game.height=6", "evolution.population=8", "champion.test_games=1"];
    let quick = [
        "learning.backups=64",
        "learning.games=16",
        "champion={validation_games=1,test_games=1,playoff_games=0}",
        "training.generations=1",
    ];
    let other_search =
        ["evolution.optimizer=cma_es", "player.hidden=4", "fitness.objective=tetris_share"];
    for (source, first, then, key, expected) in [
        ("linear", &small[..], &other_search[..], "evolution.leader", Value::from("mean")),
        ("linear", &small, &other_search, "player.inputs", "centred".into()),
        ("linear", &small, &other_search, "champion.metric", "tetris_share".into()),
        ("linear", &small, &["training.budget=9000"], "training.generations", "unlimited".into()),
        ("learn", &quick, &["game.height=20"], "learning.max_value", 36.0.into()),
        ("learn", &quick, &["game.height=20"], "learning.discount", 0.99.into()),
        ("learn", &quick, &["player.hidden=[]"], "player.output", "value".into()),
    ] {
        let dir = sandbox.path(source);
        evomino::run(&load(source, first).unwrap(), &dir, Options::default().plots(false)).unwrap();
        let changed = load(&dir, then).unwrap();
        assert_eq!(changed, load(source, &[first, then].concat()).unwrap(), "{then:?}");
        assert_eq!(value(&changed, key), Some(expected));
    }

    // What someone has written over an implied value stands.
    let edited =
        sandbox.read("linear/experiment.toml").replace("inputs = \"raw\"", "inputs = \"scaled\"");
    sandbox.write("edited.toml", edited);
    let changed = load(sandbox.path("edited.toml"), &["seed=2"]).unwrap();
    assert_eq!(value(&changed, "player.inputs"), Some("scaled".into()));
}

#[test]
fn a_change_to_a_study_gives_what_it_gives_to_the_studys_source() {
    let sandbox = sandbox();
    sandbox.write("longer.toml", sandbox.read("tiny.toml").replace("population=8", "population=9"));
    sandbox.ok("compare tiny.toml longer.toml --seeds 1 --out s --no-plots");
    let changed = |study: StudyBuilder| {
        study
            .seeds(1)
            .set("fitness.max_pieces=90")
            .set("evolution.optimizer=cma_es")
            .build()
            .unwrap()
    };
    let source = |name| StudyBuilder::default().source(sandbox.path(name));
    assert_eq!(
        changed(source("s")),
        changed(source("tiny.toml").source(sandbox.path("longer.toml")))
    );
}

#[test]
fn the_cap_of_a_champion_for_points_follows_that_of_training() {
    for preset in ["map-elites", "nes", "nsga2", "score"] {
        let experiment = load(preset, &["fitness.max_pieces=2000"]).unwrap();
        assert_eq!(value(&experiment, "champion.max_pieces"), Some(2000.into()), "{preset}");
    }
}

#[test]
fn stored_settings_say_what_the_run_did() {
    let learned = load("learn-10", &[]).unwrap();
    assert_eq!(value(&learned, "player.output"), Some("log_risk".into()));
    assert_eq!(blamed(&load("learn-10", &["player.output=value"]).unwrap_err()), "player.output");

    let sandbox = sandbox();
    let options = Options::default().plots(false).optimizer(Box::new(Climber(vec![0.0; 5])));
    evomino::run(&load(sandbox.path("tiny.toml"), &[]).unwrap(), sandbox.path("own"), options)
        .unwrap();
    let stored = sandbox.read("own/experiment.toml");
    assert_eq!(value_in(&stored, "evolution.optimizer"), Some("custom".into()));
    assert_eq!(value_in(&stored, "evolution.population"), None);
}

#[test]
fn a_formula_in_a_list_may_have_commas() {
    for change in [
        "fitness.objective=[min(lines, 5), score]",
        "fitness={objective=[min(lines, 5), score], games=2}",
    ] {
        let objectives = value(&load("nsga2", &[change]).unwrap(), "fitness.objective");
        assert_eq!(objectives, Some(vec!["min(lines, 5)", "score"].into()));
    }
}

#[test]
fn a_refusal_names_the_key_that_was_set() {
    let sandbox = sandbox();
    for (change, key) in [
        ("fitness.max_pieces=1e13", "fitness.max_pieces"),
        ("fitness.objective=wins", "fitness.objective"),
        ("evolution.optimizer=none", "evolution.optimizer"),
        ("game.height=none", "game.height"),
    ] {
        assert_eq!(blamed(&load(sandbox.path("tiny.toml"), &[change]).unwrap_err()), key);
    }
    let long_enough = load(sandbox.path("tiny.toml"), &["champion.metric=lines_per_death + score"]);
    assert_eq!(value(&long_enough.unwrap(), "champion.max_pieces"), Some((20 * 6 * 8).into()));
}

#[test]
fn none_removes_any_value_that_may_be_absent() {
    let model = Model::load_with("neural-nes", None, &["game.max_lines=none".into()]).unwrap();
    assert_eq!(model.rules().max_lines, None);
    for (preset, key) in
        [("learn-nes", "game.max_lines"), ("columns", "training.budget"), ("taught", "teacher")]
    {
        let changes = [&*format!("{key}=None"), "fitness.objective=score", "stages=[]"];
        assert_eq!(value(&load(preset, &changes).unwrap(), key), None);
    }
    // Where it is a name or a choice, it stays one.
    let plain = load("linear", &["name=none", "evolution.ga.crossover=none"]).unwrap();
    assert_eq!(
        (plain.name(), value(&plain, "evolution.ga.crossover")),
        ("none", Some("none".into()))
    );
}

#[test]
fn whatever_ends_on_another_board_says_so() {
    let sandbox = sandbox();
    sandbox.write("other.toml", sandbox.read("tiny.toml").replace("population=8", "population=9"));
    let staged = "tiny.toml --set stages=[{generations=50,height=5}] --set training.budget=1 \
                  --set training.generations=unlimited";
    for (stage_budget, ends_in_stage) in [("unlimited", true), ("1", false)] {
        let source = format!("{staged} --set training.stage_budget={stage_budget}");
        let summary = sandbox.ok(&format!("run {source} --out {stage_budget}")).stdout;
        let report = sandbox.read(&format!("{stage_budget}/report.html"));
        for text in [summary, report] {
            assert_eq!(text.contains("ended on 5 rows"), ends_in_stage, "{text}");
        }
        let study = sandbox.json(&format!("compare other.toml {source} --seeds 2 --no-plots"));
        let warnings = study["warnings"].to_string();
        assert_eq!(warnings.contains("In 2 of 2 runs of tiny,"), ends_in_stage, "{warnings}");
    }
}

#[test]
fn a_folder_of_another_run_names_the_key_that_only_one_of_them_has() {
    let sandbox = sandbox();
    let [plain, listed] =
        ["", "--set player.shortlist=3"].map(|set| format!("run tiny.toml {set}"));
    for (dir, first, then, says) in [
        ("a", &plain, &listed, "has nothing where this one has `shortlist = 3`"),
        ("b", &listed, &plain, "has `shortlist = 3` where this one has nothing"),
    ] {
        sandbox.ok(&format!("{first} --out {dir} --no-plots"));
        sandbox.run(&format!("{then} --out {dir}")).expect(2, &[says]);
    }
}

#[test]
fn the_stages_of_a_preset_stretch_with_its_budget_unless_they_are_set() {
    let lengths = |experiment: &Experiment| {
        let stages = value(experiment, "stages").unwrap();
        let stages = stages.as_array().unwrap().iter().map(|stage| stage["generations"].clone());
        let lengths = stages.chain(value(experiment, "training.stage_budget"));
        Vec::from_iter(lengths.map(|length| length.as_integer().unwrap()))
    };
    let own = [700, 450, 38_000_000];
    let mut long = load("columns", &["training.budget=500_000_000"]).unwrap();
    assert_eq!(lengths(&long), own.map(|length| 10 * length));
    let folder = long.default_folder().unwrap().display().to_string();
    assert!(folder.contains("budget") && !folder.contains("stage"), "{folder}");
    long.set(&["training.budget=5_000_000"]).unwrap();
    assert_eq!(lengths(&long), own.map(|length| length / 10));
    for (change, expected) in [
        ("stages.0.generations=9", &[9, 450, 76_000_000][..]),
        ("stages=[{generations=9}]", &[9, 50_000_000]),
        ("training.stage_budget=9", &[1400, 900, 9]),
    ] {
        assert_eq!(lengths(&load("columns", &["budget=1e8", change]).unwrap()), expected);
    }

    // A user's own file means what it says, and stages that have been played stay as they were.
    let sandbox = sandbox();
    sandbox.write("own.toml", include_str!("../../experiments/columns.toml"));
    assert_eq!(lengths(&load(sandbox.path("own.toml"), &["budget=1e8"]).unwrap()), own);
    let run = "run columns --out run --no-plots --set population=8 --set test_games=5";
    sandbox.ok(&format!("{run} --set budget=50_000"));
    let played = lengths(&load(sandbox.path("run"), &[]).unwrap());
    sandbox.ok(&format!("{run} --set budget=200_000"));
    assert_eq!(lengths(&load(sandbox.path("run"), &[]).unwrap()), played);
    assert_eq!(lengths(&load(sandbox.path("run"), &["budget=1e8"]).unwrap()), played);
    sandbox.ok("reproduce run");
}
