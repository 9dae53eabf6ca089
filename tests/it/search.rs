//! The settings that shape a search do what they say.

use crate::sandbox::Sandbox;

const ROWS: &str = "run/generations.csv";

fn run(settings: &str) -> (Sandbox, serde_json::Value) {
    let sandbox = Sandbox::new();
    let sets: String = settings.split_whitespace().map(|set| format!(" --set {set}")).collect();
    sandbox.ok(&format!("run small.toml --out run{sets}"));
    let summary = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    (sandbox, summary)
}

#[test]
fn every_preset_runs_on_a_small_budget() {
    let sandbox = Sandbox::new();
    let small = "--set evolution.population=20 --set training.generations=2 --set stages=[] \
        --set fitness.games=1 --set fitness.max_pieces=40 --set fitness.states=10 \
        --set champion={} --set champion={validation_games=1,test_games=2,max_pieces=40}";
    for preset in sandbox.json("presets").as_array().unwrap() {
        let name = preset["name"].as_str().unwrap();
        let learns = sandbox.json(&format!("presets {name}")).get("learning").is_some();
        let short = if learns { "--set learning.backups=2000" } else { "" };
        assert_eq!(sandbox.json(&format!("run {name} {small} {short}"))["generations"], 2);
    }
}

#[test]
fn every_optimizer_learns() {
    for optimizer in ["ga", "cross_entropy", "cma_es"] {
        let (sandbox, _) = run(&format!(
            "evolution.optimizer={optimizer} evolution.population=40 training.generations=8 \
             player.hidden=[] player.lookahead=0 fitness.objective=lines fitness.start_pieces=120"
        ));
        let means = sandbox.numbers(ROWS, "mean_fitness");
        assert!(means[7] > 3.0 * means[0], "{optimizer}: {means:?}");
    }
}

#[test]
fn the_cap_doubles_when_enough_games_reach_it() {
    let (sandbox, _) =
        run("training.generations=10 fitness.max_pieces=100 fitness.growth_share=0.25");
    let (caps, shares) =
        (sandbox.numbers(ROWS, "max_pieces"), sandbox.numbers(ROWS, "capped_share"));
    assert_eq!([caps[0], caps[9]], [15.0, 100.0]);
    for (pair, share) in caps.windows(2).zip(shares) {
        assert_eq!(pair[1], if share >= 0.25 { (2.0 * pair[0]).min(100.0) } else { pair[0] });
    }
}

#[test]
fn a_cap_that_flattens_the_fitness_earns_one_warning() {
    let outcome = Sandbox::new().ok("run small.toml --quiet --set fitness.max_pieces=2");
    assert_eq!(outcome.stderr.matches("reached the cap").count(), 1, "{}", outcome.stderr);
}

#[test]
fn a_budget_or_a_target_ends_the_run() {
    let (sandbox, summary) = run("training.generations=unlimited training.budget=2000");
    let pieces = sandbox.numbers(ROWS, "pieces");
    assert_eq!(pieces.iter().position(|&spent| spent >= 2000.0), Some(pieces.len() - 1));
    assert_eq!(summary["stopped_by"], "budget");

    let (sandbox, summary) =
        run("training.generations=200 training.target=55 champion.metric=lines");
    let results = sandbox.numbers(ROWS, "validation_lines");
    assert_eq!(results.iter().position(|&lines| lines >= 55.0), Some(results.len() - 1));
    assert_eq!(summary["stopped_by"], "target");
    sandbox.run("resume run").expect(0, &["already finished"]);
}

#[test]
fn contenders_play_a_second_round() {
    // Two pieces cannot end a game.
    let (sandbox, _) =
        run("fitness.max_pieces=2 fitness.contenders=0.25 fitness.contender_games=3");
    assert_eq!(sandbox.numbers(ROWS, "pieces")[0], 2.0 * (16.0 + 4.0 * 3.0));
}

#[test]
fn the_last_leader_is_a_finalist_even_between_validations() {
    let (sandbox, summary) =
        run("champion.validate_every=4 champion.finalists=9 evolution.optimizer=cma_es \
         evolution.leader=mean");
    let validated =
        sandbox.column(ROWS, "validation_lines").into_iter().map(|cell| !cell.is_empty());
    assert!(validated.eq([true, false, false, true, false]));
    let finalists = summary["finalists"].as_array().unwrap();
    let mut generations: Vec<_> = finalists.iter().map(|f| f["generation"].as_u64()).collect();
    assert_eq!(generations[0], summary["champion_generation"].as_u64());
    generations.sort();
    assert_eq!(generations, [1, 4, 5].map(Some));
    assert!(finalists.iter().all(|finalist| finalist["games"] == 4));
}

#[test]
fn splitting_measures_a_champion_whose_games_do_not_die() {
    let strong = "player.features=[landing_height,eroded_cells,row_transitions,column_transitions,\
        holes,cumulative_wells] player.hidden=[] player.lookahead=0 game.height=9 \
        training.start=dellacherie evolution.ga.clamp=0 training.generations=1 \
        champion.max_pieces=20 champion.precision=0.5 champion.validation_precision=0.5";
    let (sandbox, summary) = run(&format!("{strong} champion.splitting=auto"));
    assert!(summary["estimate"]["mean_lines"].as_f64() > Some(100.0), "{summary}");
    assert_eq!(sandbox.column(ROWS, "validation_lines_per_death"), [""]);
    assert_eq!(sandbox.column("run/games.csv", "ended"), ["capped"; 4]);

    let (sandbox, _) = run(&format!("{strong} champion.splitting=always"));
    assert!(sandbox.numbers(ROWS, "validation_lines_per_death")[0] > 100.0);
    assert!(run("game.height=4 champion.splitting=auto").1["estimate"].is_null());
}
