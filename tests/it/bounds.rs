//! Figures at the edge of what games can tell: a divisor of 0, a cap, and a limit on the lines.

use serde_json::json;

use crate::sandbox::Sandbox;

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("faults", ".");
    sandbox
}

#[test]
fn a_member_that_never_dies_ranks_first() {
    let dt = "[-2.18, 2.42, -2.17, -3.31, -0.95, -2.22]";
    let members: [Vec<f32>; 2] =
        [serde_json::from_str(dt).unwrap(), vec![-1.0, 0.0, 0.0, 0.0, 0.0, 0.0]];
    let file = with_samples();
    for objective in ["lines / deaths", "lines * deaths^-1"] {
        let set = [format!("fitness.objective={objective}"), "fitness.max_pieces=200".into()];
        let experiment = evomino::Experiment::load_with(file.path("lines-over-deaths.toml"), &set);
        let fitness = evomino::observe(&experiment.unwrap(), &members, None, 1, Default::default());
        let fitness = fitness.unwrap();
        let [lasts, dies] = fitness.behaviours[..] else { panic!() };
        assert_eq!([lasts.deaths, dies.deaths], [Some(0.0), Some(1.0)]);
        assert!((fitness.values[0] / lasts.lines.unwrap() / 1e12 - 1.0).abs() < 1e-9);
        assert_eq!(fitness.values[1], dies.lines.unwrap());
    }
}

#[test]
fn every_optimizer_finds_a_survivor_by_lines_over_deaths_and_writes_finite_figures() {
    let sandbox = with_samples();
    for optimizer in
        ["ga", "cross_entropy", "cma_es", "cr_fm_nes", "openai_es", "neat", "map_elites"]
    {
        let line = format!(
            "run lines-over-deaths.toml --set evolution.optimizer={optimizer} --out {optimizer} \
             --set fitness.max_pieces=100 --set fitness.start_pieces=100 --no-plots"
        );
        let told = sandbox.json(&line);
        assert!(told["test"]["deaths"].as_u64() < Some(15), "{optimizer}: {}", told["test"]);
        let column = |name| sandbox.numbers(&format!("{optimizer}/generations.csv"), name);
        assert!(column("best_fitness").last() > Some(&1e13), "{optimizer}");
        let figures = ["mean_fitness", "diversity", "validation_metric"].map(column).concat();
        assert!(figures.iter().all(|figure| figure.is_finite()), "{optimizer}");
    }
}

#[test]
fn a_playoff_divides_by_the_deaths_of_both_rounds() {
    let sandbox = with_samples();
    sandbox.ok("run lines-over-deaths.toml --out run --no-plots --set game.height=8 \
         --set fitness.max_pieces=200 --set fitness.start_pieces=200 --set champion.finalists=10 \
         --set champion.validation_games=1 --set champion.playoff_games=30");
    assert!(sandbox.numbers("run/generations.csv", "validation_deaths").contains(&0.0));
    let summary: serde_json::Value =
        serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    for finalist in summary["finalists"].as_array().unwrap() {
        let [lines, deaths, metric] =
            ["lines", "deaths", "metric"].map(|key| finalist[key].as_f64().unwrap());
        assert!((metric * deaths / lines - 1.0).abs() < 1e-9, "{finalist}");
    }
}

#[test]
fn a_figure_that_is_only_the_cap_is_a_bound() {
    let sandbox = Sandbox::new();
    let line = "eval dt-10 --games 4 --max-pieces 1000";
    let told = sandbox.json(line);
    let bound = json!([told["mean_lines"], null]);
    assert_eq!([&told["mean_lines_ci"], &told["mean_score_ci"]], [&bound; 2]);
    let text = sandbox.ok(line).stdout;
    let row = text.lines().find(|row| row.starts_with("Lines per game")).unwrap();
    assert!(row.contains("at least 39") && !row.contains(" to "), "{row}");

    // Points in so many pieces are a result, and so are the lines of games that end.
    let points = sandbox.json(&format!("{line} --set game.scoring=classic"));
    assert!(points["mean_score_ci"][1].is_number());
    for ending in ["game.height=6", "game.max_lines=50"] {
        assert!(sandbox.json(&format!("{line} --set {ending}"))["mean_lines_ci"][1].is_number());
    }
}

#[test]
fn a_study_names_no_winner_by_what_the_cap_left_on_the_board() {
    let sandbox = with_samples();
    let line = "compare bounds.toml --set fitness.objective=lines --set game.height=20 \
                --set champion.max_pieces=30 --set evolution.population=50 --out study --no-plots";
    let told = sandbox.json(line);
    assert_eq!(told["arms"][0]["interquartile_mean"]["is_bound"], true);
    assert!(told["arms"][0]["interquartile_mean"]["interval"].is_null());
    assert_eq!(told["references"][0]["is_bound"], true);
    assert_eq!(told["verdicts"][0]["finding"], "hidden_by_bounds");
}

#[test]
fn a_run_for_points_is_measured_under_its_own_cap() {
    let sandbox = with_samples();
    let tiny = "--set training.generations=1 --set evolution.population=4 --no-plots";
    sandbox.ok(&format!("run score --out points --set fitness.max_pieces=70 {tiny}"));
    sandbox.ok("run small.toml --out lasting --no-plots");
    let cap = |models: &str| sandbox.json(&format!("eval {models} --games 1"))["max_pieces"].take();
    for models in ["points", "points/champion.json", "points --generation 1"] {
        assert_eq!(cap(models), 70, "{models}");
    }
    assert_eq!([cap("points --max-pieces 9"), cap("lasting")], [9, 100_000]);
    let summary = sandbox.ok("resume points --no-plots").stdout;
    assert!(summary.contains("evomino eval points --games 400\n"), "{summary}");
    assert_eq!(sandbox.json("eval lee points --games 1")[0]["max_pieces"], 70);
}

#[test]
fn a_limit_on_the_lines_is_named_where_it_is_the_cause() {
    let sandbox = with_samples();
    let line = "compare bounds.toml --set game.max_lines=20 --no-plots --set fitness.objective";
    let text = sandbox.ok(&format!("{line}=lines_per_death")).stdout;
    assert!(text.contains("inconclusive: `game.max_lines`"), "{text}");
    assert!(!text.contains("never died") && !text.contains("splitting"), "{text}");
    let text = sandbox.ok(&format!("{line}=lines")).stdout;
    assert!(!text.contains("reached the cap"), "{text}");
}

#[test]
fn a_stored_run_that_divided_by_zero_resumes_and_names_its_version() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("runs-0.3.0/lines-over-deaths", "old");
    sandbox.run("reproduce old").expect(1, &["divided by 0", "version 0.3.0 reproduces"]);
    sandbox.ok("resume old --generations 4");
}

#[test]
fn a_refusal_of_rules_that_change_with_the_time_names_the_one_at_fault() {
    let sandbox = Sandbox::new();
    let rules = ["game.max_lines=50", "game.solid_rows_every=20"];
    for line in [
        "eval dt-10 --splitting",
        "run linear --set fitness.objective=splitting",
        "run linear --set champion.splitting=auto",
        "run linear --set fitness.objective=regret",
        "run learn",
    ] {
        for set in rules {
            let said = sandbox.run(&format!("{line} --set {set}")).expect(2, &[]).stderr;
            for rule in rules {
                let key = format!("`{}`", rule.split_once('=').unwrap().0);
                assert_eq!(said.contains(&key), rule == set, "{line}: {said}");
            }
        }
    }
}

#[test]
fn figures_that_divide_by_zero_are_explained_where_they_are_shown() {
    let sandbox = with_samples();
    let short = "--set fitness.max_pieces=100 --set training.generations=3";
    for (dir, objective, notes) in [("huge", "lines/deaths", 1), ("plain", "lines/(deaths+1)", 0)] {
        let line =
            format!("run lines-over-deaths.toml {short} --set fitness.objective={objective}");
        let progress = sandbox.ok(&format!("{line} --out {dir}")).stderr;
        for text in [progress, sandbox.read(&format!("{dir}/fitness.svg"))] {
            assert_eq!(text.matches("1e-12,").count(), notes, "{text}");
        }
    }
}

#[test]
fn a_report_takes_no_ratio_of_figures_that_only_rank() {
    let sandbox = with_samples();
    let line = "run lines-over-deaths.toml --set game.height=20 --set fitness.max_pieces=100 \
                --set training.generations=4 --out run";
    sandbox.ok(line);
    let report = sandbox.read("run/report.html");
    assert!(report.contains("leader had lines / deaths") && !report.contains("times that"));
}
