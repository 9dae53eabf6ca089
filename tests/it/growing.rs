//! Studies that grow, and budgets that are fair.

use crate::sandbox::{SMALL, Sandbox};

fn sweep(values: &str) -> String {
    format!("seeds = 1\nsweep.evolution.population = {values}\n[[arms]]\nexperiment = 'small.toml'")
}

#[test]
fn a_new_value_in_a_sweep_reuses_the_finished_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("grown.toml", sweep("[8, 12]"));
    sandbox.ok("compare grown.toml --out pieced");
    sandbox.write("grown.toml", sweep("[4, 8, 12]"));
    sandbox.ok("compare grown.toml --out pieced").expect(0, &["2 of its 3 runs are finished"]);
    sandbox.ok("compare grown.toml --out straight");
    for table in ["runs.csv", "curves.csv", "test_games.csv", "comparison.json"] {
        assert_eq!(
            sandbox.read(&format!("pieced/{table}")),
            sandbox.read(&format!("straight/{table}"))
        );
    }
    assert_eq!(sandbox.numbers("pieced/runs.csv", "evolution.population"), [4.0, 8.0, 12.0]);
    assert!(sandbox.read("pieced/by_evolution_population.svg").contains("Population size"));
    sandbox.ok("compare grown.toml --out pieced").expect(0, &["3 of its 3 runs are finished"]);
    sandbox.ok("reproduce pieced");

    sandbox.write("grown.toml", sweep("[4, 8]"));
    sandbox.run("compare grown.toml --out pieced").expect(2, &["arm `small population=12`"]);
}

#[test]
fn a_budget_of_placements_charges_for_lookahead_and_can_be_raised() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fair.toml",
        "seeds = 1\nplacement_budget = 200_000\nreferences = ['dt-10']\n\
         [set]\nplayer.lookahead = 0\n[sweep.player.search]\nplain = 0\ndeep = 1\n[[arms]]\nexperiment = 'small.toml'",
    );
    let result = sandbox.json("compare fair.toml --out fair");
    let [pieces, placements] = ["pieces", "placements"]
        .map(|it| sandbox.numbers("fair/runs.csv", &format!("training_{it}")));
    assert!(placements.iter().all(|&count| count >= 200_000.0));
    assert_eq!([0, 1].map(|arm| (placements[arm] / pieces[arm]).round()), [23.0, 509.0]);
    assert_eq!(result["references"][0]["model"], "dt-10");
    assert!(sandbox.read("fair/intervals.svg").contains("dt-10"));
    sandbox.ok("reproduce fair");

    sandbox.write("budget.toml", SMALL.replace("generations = 5", "generations = 'unlimited'"));
    sandbox.ok("run budget.toml --set training.placement_budget=4e5 --out straight");
    sandbox.ok("run budget.toml --set training.placement_budget=1 --out pieced");
    assert!(
        sandbox.ok("resume pieced --placement-budget 4e5").stdout.contains("budget of placements")
    );
    sandbox.assert_same_results("straight", "pieced");
}

/// The sample was stored without its run folders, as a study is published.
#[test]
fn a_study_with_factors_and_references_still_reproduces() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("study-swept", "study");
    assert_eq!(sandbox.json("reproduce study")["runs"], 4);
    let references = sandbox.read("study/references.csv");
    sandbox.write("study/references.csv", references.replace("false", "true"));
    sandbox.run("reproduce study").expect(1, &["references.csv, row 1"]);
}

#[test]
fn a_published_study_keeps_its_tables_when_it_is_changed() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("study-swept", "study");
    let runs = sandbox.read("study/runs.csv");
    sandbox.ok("compare study --out study --set description=new").expect(0, &["earlier-1"]);
    assert_eq!(sandbox.read("study/earlier-1/runs.csv"), runs);
}

#[test]
fn a_sweep_over_the_length_of_a_run_finds_the_runs_that_it_has() {
    let sandbox = Sandbox::new();
    let lengths = |values| sweep(values).replace("population", "generations");
    sandbox.write("grown.toml", lengths("[2, 4]"));
    sandbox.ok("compare grown.toml --out study");
    sandbox.write("grown.toml", lengths("[1, 3, 2, 4]"));
    sandbox.ok("compare grown.toml --out study").expect(0, &["2 of its 4 runs are finished"]);
}
