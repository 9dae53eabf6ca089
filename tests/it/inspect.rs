//! `evomino inspect`, and its section of a report.

use crate::sandbox::Sandbox;

#[test]
fn an_inspection_is_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    let inspect = "inspect neuro --positions 300 --games 20 --pieces 20000";
    let found = sandbox.json(&format!("{inspect} --threads 1"));
    assert_eq!(found, sandbox.json(&format!("{inspect} --threads 3")));
    assert!(found["linear_share"].as_f64().unwrap() > 0.99);
    assert!(found["dead_units"].as_u64().unwrap() + found["always_on_units"].as_u64().unwrap() > 0);
    assert!(found["importance"]["holes"].as_f64().unwrap() > 0.3);
    assert_eq!(found["importance"].as_object().unwrap().len(), 5);
    sandbox.run("inspect neuro --games 1").expect(2, &["--games"]);
}

#[test]
fn tables_are_drawn_as_boards_and_a_report_has_a_section() {
    let sandbox = Sandbox::new();
    let text =
        sandbox.ok("inspect neural-8 --positions 60 --games 2 --pieces 0 --out inside").stdout;
    assert!(text.contains("surface_patterns, the worst:") && text.contains("###"), "{text}");
    assert!(sandbox.read("inside/patterns.svg").contains("row_patterns"));

    sandbox.ok("run small.toml --out run");
    let report = sandbox.read("run/report.html");
    assert!(report.contains("Inside the champion") && report.contains("4 hidden units"));
    sandbox.run("inspect run --out run").expect(2, &["has a report of its own"]);
}

#[test]
fn a_slip_in_the_output_is_found_before_the_work() {
    let sandbox = Sandbox::new();
    let endless = "inspect neuro --games 100000 --pieces 1e12";
    sandbox.run(&format!("{endless} --out a --figure patterns")).expect(2, &["`importance`"]);
    sandbox.run(&format!("{endless} --out nowhere/a.pdf")).expect(2, &["no folder nowhere"]);
    sandbox.run(&format!("{endless} --out small.toml")).expect(2, &["is a file"]);
}

#[test]
fn a_player_that_clears_nothing_is_given_no_losses() {
    let sandbox = Sandbox::new();
    // Ties go to the left, so the stack blocks the spawn before it reaches the right wall.
    let model = r#"{"game": {"width": 16, "top_out": "blocked_spawn"}, "weights": [0],
        "player": {"features": ["holes"], "hidden": [], "lookahead": 0}}"#;
    sandbox.write("flat.json", model);
    let text = sandbox.ok("inspect flat.json --positions 20 --games 3").stdout;
    assert!(text.contains("the same score") && text.contains("nothing to lose"), "{text}");
    assert!(!text.contains("0.0%"), "{text}");
}

#[test]
fn a_player_that_minds_its_attack_is_judged_by_that() {
    let player = "player={lookahead=2,features=['holes','attack','max_height','bumpiness']}";
    let rules = "game={placements='srs',hold=true,previews=3}";
    let found = Sandbox::new().json(&format!(
        "inspect dt-20 --set {rules} --set {player} --set weights=[-8,3,-1,-1] --positions 10 --games 2"
    ));
    assert_eq!(found["play"]["metric"], "attack");
    assert!(found["importance"]["attack"].as_f64().unwrap() > 0.0);
}
