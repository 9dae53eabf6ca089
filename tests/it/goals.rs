//! Statistics, formulas over them, and several objectives.

use serde_json::Value;

use crate::sandbox::Sandbox;

const QUICK: &str = "player.lookahead = 0
player.hidden = []
game.height = 8
training.generations = 4
evolution.population = 16
champion = { validation_games = 5, playoff_games = 5, test_games = 12 }
fitness.games = 3
fitness.max_pieces = 60
";

fn with_file(name: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, format!("{QUICK}{more}"));
    sandbox
}

fn mean(values: Vec<f64>) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn eval_sums_up_the_columns_of_its_games() {
    let sandbox = Sandbox::new();
    let json = sandbox.json("eval nes --set player.lookahead=0 --games 12 --csv games.csv");
    let column = |name| sandbox.numbers("games.csv", name);
    let per_game = "pieces lines score deaths singles doubles triples tetrises level \
                    longest_drought stack_height holes_made";
    for name in per_game.split_whitespace() {
        let (value, ends) = (json["statistics"][name].as_f64(), &json["statistics_ci"][name]);
        assert_eq!(value, Some(mean(column(name))), "{name}");
        assert!(ends[0].as_f64() <= value && value <= ends[1].as_f64(), "{name}: {ends}");
    }
    let clears = ["singles", "doubles", "triples", "tetrises"].map(|name| mean(column(name)));
    let lines: f64 = clears.iter().zip(1..).map(|(count, rows)| count * f64::from(rows)).sum();
    assert!((lines - mean(column("lines"))).abs() < 1e-9);
    let share = json["statistics"]["tetris_share"].as_f64().unwrap();
    assert!((share - 4.0 * clears[3] / lines).abs() < 1e-9);
    assert!(json["statistics"]["transition_score"].as_f64() < json["median_score"].as_f64());
}

#[test]
fn eval_keeps_points_of_different_kinds_apart() {
    let text = Sandbox::new().ok("eval neuro lee --games 2 --max-pieces 30");
    let rows: Vec<_> = text.stdout.lines().filter(|it| it.starts_with("Points per game")).collect();
    assert!(
        rows.len() == 2 && rows[0].contains("classic") && rows[1].contains("lines"),
        "{rows:?}"
    );
    assert!(!text.stderr.contains("cap"), "{}", text.stderr);
}

#[test]
fn a_formula_is_the_fitness_and_chooses_the_champion() {
    let more = "fitness.objective = 'score - 2000 * deaths - 500 * holes_made'\nevolution.keep_members = true";
    let sandbox = with_file("mine.toml", more);
    let outcome = sandbox.ok("run mine.toml --out run");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("classic scoring, at most 60 pieces"), "{}", outcome.stdout);
    let column = |name| sandbox.numbers("run/members.csv", name);
    for (index, fitness) in column("fitness").into_iter().enumerate().take(20) {
        let [score, deaths, holes] = ["score", "deaths", "holes_made"].map(|it| column(it)[index]);
        assert_eq!(fitness, score - 2000.0 * deaths - 500.0 * holes);
    }
    let summary: Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    let metrics =
        summary["finalists"].as_array().unwrap().iter().map(|it| it["metric"].as_f64().unwrap());
    assert!(metrics.rev().is_sorted());
    let inspection = sandbox.json("inspect run --games 5 --positions 10");
    assert_eq!(inspection["play"]["metric"], "score - 2000 * deaths - 500 * holes_made");
    sandbox.ok("reproduce run");
}

#[test]
fn a_mistake_in_a_formula_is_pointed_at() {
    let sandbox = with_file("mine.toml", "");
    for (set, says) in [
        ("fitness.objective=score-2*deths", &["fitness.objective", "`deaths`"][..]),
        ("fitness.objective=spliting", &["did you mean `splitting`"]),
        ("champion.metric=max(score,", &["champion.metric"]),
        ("fitness.objective=[]", &["1 to 8"]),
        ("evolution.optimizer=nsga2", &["needs a list"]),
    ] {
        sandbox.run(&format!("run mine.toml --set {set}")).expect(2, says);
    }
    sandbox.ok("run mine.toml --set fitness.objective=min(score,900)/tetrises --no-plots");
}

#[test]
fn a_study_is_judged_by_a_formula_even_a_negative_one() {
    let sandbox = with_file("mine.toml", "");
    let study = "seeds = 4\nmetric = '-stack_height'\nsweep.fitness.objective = ['-stack_height', 'holes_made']\n\
                 arms = [{ experiment = 'mine.toml' }]";
    sandbox.write("study.toml", study);
    let json = sandbox.json("compare study.toml --out study");
    assert_eq!(json["verdicts"][0]["finding"], "first_wins");
    assert!(json["verdicts"][0]["ratio"].is_null());
    let figures = sandbox.numbers("study/runs.csv", "figure").into_iter().map(|it| -it);
    assert!(figures.eq(sandbox.numbers("study/runs.csv", "stack_height")));
    let [low, value, high] =
        ["low", "interquartile_mean", "high"].map(|it| sandbox.numbers("study/arms.csv", it)[0]);
    assert!(low <= value && value <= high && high < 0.0);
    assert!(sandbox.read("study/report.html").contains("Mean column height"));
}

#[test]
fn map_elites_takes_formulas_as_behaviours() {
    let more = "evolution.optimizer = 'map_elites'\n\
                evolution.map_elites = { behaviours = ['singles / pieces', 'deaths'], ranges = [[0, 0.4], [0, 1]] }";
    let sandbox = with_file("mine.toml", more);
    sandbox.ok("run mine.toml --out run");
    let shares = sandbox.numbers("run/archive.csv", "singles / pieces");
    assert!(shares.len() > 2 && shares.iter().all(|it| (0.0..=0.4).contains(it)));
}

#[test]
fn several_objectives_end_in_a_front_whose_members_are_models() {
    let sandbox = with_file("mine.toml", "fitness.objective = ['lines', 'stack_height']");
    sandbox.ok("run mine.toml --out run");
    let [lines, heights] = ["lines", "stack_height"].map(|it| sandbox.numbers("run/front.csv", it));
    assert!(
        lines.len() > 2 && lines.is_sorted_by(|a, b| a < b) && heights.is_sorted_by(|a, b| a > b)
    );
    let fresh = |member: usize| {
        sandbox.json(&format!("eval run/front-{member} --max-pieces 60"))["mean_lines"].as_f64()
    };
    assert!(fresh(1) < fresh(lines.len()));
    sandbox.run("eval run/front-99").expect(2, &["front-1 to"]);
    assert!(sandbox.path("run/front.png").exists());

    sandbox.ok("run mine.toml --set training.generations=2 --out resumed --threads 1 --no-plots");
    sandbox.ok("resume resumed --generations 4 --no-plots");
    assert_eq!(sandbox.read("run/front.csv"), sandbox.read("resumed/front.csv"));
}
