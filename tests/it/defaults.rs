//! Defaults that follow from the other settings, and the old spellings of keys.

use evomino::{Experiment, Game, Model, Player, StudyBuilder};

use crate::sandbox::Sandbox;

/// The value of a dotted key, as a run would store it.
fn stored(experiment: &Experiment, key: &str) -> String {
    let table = toml::Value::Table(experiment.to_toml().unwrap().parse().unwrap());
    key.split('.').fold(&table, |table, step| &table[step]).to_string().replace('"', "")
}

fn changed(mut experiment: Experiment, overrides: &[&str]) -> Experiment {
    experiment.set(overrides).unwrap();
    experiment
}

#[test]
fn a_key_that_is_left_out_follows_the_others() {
    let file = |text| Experiment::from_toml(text).unwrap();
    let preset = |name| Experiment::preset(name).unwrap();
    let wins = "game.scoring = 'block_battle'\nfitness.objective = 'wins'";
    for (experiment, overrides, key, expected) in [
        (file(""), &[][..], "champion.metric", "score"),
        (file(""), &["fitness.objective=pieces"], "champion.metric", "pieces"),
        (file("fitness.objective = 'splitting'"), &[], "champion.metric", "lines_per_death"),
        (file(wins), &[], "champion.metric", "wins"),
        (
            file("champion.metric = 'lines'"),
            &["fitness.objective=score"],
            "champion.metric",
            "lines",
        ),
        (file("fitness.max_pieces = 500"), &[], "champion.max_pieces", "500"),
        (file("fitness.objective = 'lines'"), &[], "champion.max_pieces", "50000"),
        (preset("linear"), &[], "champion.metric", "lines_per_death"),
        (preset("linear"), &["fitness.objective=score"], "champion.metric", "score"),
        (preset("linear"), &["evolution.optimizer=cma_es"], "evolution.leader", "mean"),
        (preset("cma-es"), &["evolution.optimizer=ga"], "evolution.leader", "best"),
        (file("training.budget = 1e9"), &[], "training.generations", "unlimited"),
        (preset("neuro"), &["training.budget=1e9"], "training.generations", "unlimited"),
        (file("training.generations = 3"), &["training.budget=1e9"], "training.generations", "3"),
        (file("[learning]"), &["training.generations=3"], "learning.schedule", "3"),
        (preset("learn"), &["training.generations=50"], "learning.schedule", "50"),
        (file("learning.backups = 1000"), &["training.budget=6500"], "learning.schedule", "7"),
        (file("learning.schedule = 4"), &["training.generations=50"], "learning.schedule", "4"),
        (file("format = 1"), &[], "champion.metric", "lines_per_death"),
        (file("format = 1\nevolution.optimizer = 'cma_es'"), &[], "evolution.leader", "best"),
        (file("format = 1\ngame.scoring = 'nes'"), &[], "game.max_score", "999999"),
    ] {
        assert_eq!(stored(&changed(experiment, overrides), key), expected, "{key} {overrides:?}");
    }
}

#[test]
fn old_spellings_open_in_old_files_and_elsewhere_name_the_new() {
    let old = "[evolution]\noptimizer = 'learning'\ngenerations = 4\nmax_pieces = 900\n\
        [evolution.learning]\ntarget = 'reward'";
    let new = "training = { generations = 4, budget = 900 }\nlearning.objective = 'reward'";
    let [old, new] = [old, new].map(|text| Experiment::from_toml(text).unwrap());
    assert_eq!(old, new);
    for (change, advice) in [
        ("evolution.learning.cap=9", "`learning.max_value`"),
        ("evolution={generations=2}", "`training.generations`"),
        ("fitness.own_levels=true", "remove it"),
    ] {
        let error = new.clone().set(&[change]).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
    for (text, problem) in [
        (
            "evolution.generations = 4\ntraining.generations = 5",
            "old name of `training.generations`",
        ),
        ("evolution = { optimizer = 'cma_es', cma_es.fixed_scale = false }", "now always true"),
        ("format = 2\nevolution.max_pieces = 4", "`training.budget`"),
    ] {
        let error = Experiment::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_study_file_may_have_old_keys_unless_it_names_a_later_format() {
    let sandbox = Sandbox::new();
    let study = |text: String| {
        sandbox.write("mine.toml", text + "\n[[arms]]\nexperiment = 'learn'");
        StudyBuilder::default().source(sandbox.path("mine.toml")).build()
    };
    let old = "set.evolution = { max_pieces = 900, learning.cap = 9 }\n\
        sweep = { evolution.generations = [2, 3], game.height = [6, 7] }";
    let new = "set = { training.budget = 900, learning.max_value = 9 }\n\
        sweep = { training.generations = [2, 3], game.height = [6, 7] }";
    assert_eq!(study(old.into()).unwrap(), study(new.into()).unwrap());
    let in_file = study(format!("format = 2\n{old}")).unwrap_err().to_string();
    assert!(in_file.contains("`training.budget`"), "{in_file}");
    let swept = StudyBuilder::default().source("linear").sweep("evolution.target", [1, 2]).build();
    assert!(swept.unwrap_err().to_string().contains("`training.target`"));
}

#[test]
fn a_study_for_points_is_judged_by_points_and_draws_no_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("study.toml", include_str!("../data/faults/for-points.toml"));
    let outcome =
        sandbox.ok("compare study.toml --seeds 4 --set training.generations=4 --out s --json");
    let json: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(json["metric"], "score");
    assert!(!outcome.stderr.contains("cap"), "{}", outcome.stderr);
    assert!(sandbox.read("s/runs/2-greedy/seed-1/experiment.toml").contains("metric = \"score\""));
}

#[test]
fn arms_with_different_goals_need_the_metric_named() {
    let study =
        || StudyBuilder::default().source("linear").sweep("fitness.objective", ["score", "lines"]);
    let error = study().build().unwrap_err().to_string();
    assert!(error.contains("different goals"), "{error}");
    assert!(study().set("metric=score").build().is_ok());
}

#[test]
fn a_study_gives_a_warning_of_its_runs_once() {
    let sandbox = Sandbox::new();
    let capped = "--set fitness.max_pieces=5 --set training.generations=1 --set player.lookahead=0";
    sandbox.write(
        "other.toml",
        format!("evolution.ga.elites = 2{}", crate::sandbox::SMALL)
            .replace("evolution.population = 16\n", ""),
    );
    let outcome = sandbox.ok(&format!("compare small.toml other.toml --seeds 2 {capped}"));
    assert_eq!(outcome.stderr.matches("fitness no longer shows").count(), 1, "{}", outcome.stderr);
}

#[test]
fn an_overridden_key_is_not_swept() {
    let swept = || {
        let study = StudyBuilder::default().source("linear").source("neuro");
        study.sweep("training.generations", [2, 3]).set("training.generations=4")
    };
    let study = swept().seeds(1).build().unwrap();
    assert!(study.runs() == 2 && !study.to_toml().unwrap().contains("generations="));
}

#[test]
fn every_path_in_a_study_is_relative_to_its_file() {
    let sandbox = Sandbox::new();
    for name in ["neural-8", "dt-10"] {
        sandbox.write(&format!("mine/{name}.json"), Model::builtin(name).unwrap().to_json());
    }
    let study = "baseline = 'A'\nset = { teacher = 'neural-8.json', training.start = 'dt-10.json' }\n\
        arms = [{ name = 'a', experiment = 'taught' }, { name = 'b', experiment = 'taught' }]";
    sandbox.write("mine/study.toml", study);
    let study = StudyBuilder::default().source(sandbox.path("mine/study.toml")).build().unwrap();
    assert!(study.to_toml().unwrap().contains("packed_weights"));
}

#[test]
fn the_metric_wins_plays_matches() {
    let sandbox = Sandbox::new();
    let battle = "game = { scoring = 'block_battle', solid_rows_every = 5 }\nplayer.lookahead = 0\n\
        fitness.objective = 'wins'\nevolution.population = 4\ntraining.generations = 2";
    sandbox.write("battle.toml", battle);
    // A random network loses every match, whatever its solo games are like.
    assert_eq!(sandbox.json("run battle.toml --out weak")["wins"], 0.0);
    assert_eq!(sandbox.numbers("weak/generations.csv", "validation_metric"), [0.0, 0.0]);
    let strong = "--set player.hidden=[] --set training.start=dt-20 --set player.features=[landing_height,\
        eroded_cells,row_transitions,column_transitions,holes,triangular_wells,hole_depth,rows_with_holes,\
        pattern_diversity]";
    let wins = sandbox.json(&format!("run battle.toml --out strong {strong}"))["wins"].as_f64();
    assert!((0.2..0.8).contains(&wins.unwrap()), "{wins:?}");
}

#[test]
fn lookahead_counts_a_learned_value_once() {
    for learning in ["player.hidden = []\n[learning]", "learning.objective = 'reward'"] {
        let experiment = Experiment::from_toml(learning).unwrap();
        let weights = (0..experiment.weight_count()).map(|it| (it * 7 % 5) as f32 - 2.5).collect();
        let model = experiment.model(weights).unwrap();
        let [summed, last] = ["summed", "last"].map(|value| {
            let mut model = model.clone();
            model.set(&[format!("player.lookahead_value={value}")]).unwrap();
            let moves = Player::new(&model).explain(&Game::new(model.rules(), 0).unwrap()).unwrap();
            moves.placements.iter().map(|it| it.value).collect::<Vec<_>>()
        });
        assert_eq!(summed, last);
    }
}

#[test]
fn a_schedule_stays_when_its_run_is_extended() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "learn.toml",
        "game.height = 5\nplayer.lookahead = 0\nlearning = { backups = 64, games = 16 }",
    );
    sandbox.ok("run learn.toml --set training.generations=2 --out run");
    let longer = "run learn.toml --set training.generations=3 --out run";
    sandbox.run(longer).expect(0, &["Continuing", "`learning.schedule` ends at generation 2"]);
    sandbox.ok("reproduce run");
}

#[test]
fn a_score_does_not_stop_at_999_999_unless_it_is_told_to() {
    let sandbox = Sandbox::new();
    let eval = "eval dt-20 --set game.scoring=nes --games 1 --max-pieces 4000";
    assert!(sandbox.json(eval)["mean_score"].as_f64() > Some(1e6));
    assert_eq!(
        sandbox.json(&format!("{eval} --set game.max_score=999999"))["mean_score"],
        999_999.0
    );
}
