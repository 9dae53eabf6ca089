//! Raising a spent budget or a met target.

use evomino::{Experiment, Options};

use crate::sandbox::Sandbox;

const RUN: &str = "run small.toml --set training.generations=40";

#[test]
fn a_raised_limit_gives_the_bytes_of_a_straight_run() {
    for (key, flag, low, high, cause) in [
        ("budget", "budget", 400, 3000, "its budget is spent"),
        ("target", "target", 1, 40, "its target is met"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{RUN} --set training.{key}={high} --out straight"));
        sandbox.ok(&format!("{RUN} --set training.{key}={low} --out raised"));
        assert!(sandbox.generations("raised") < sandbox.generations("straight"));
        let advice = format!("resume --{flag}");
        sandbox.run("resume raised --generations 40 --quiet").expect(0, &[cause, &advice]);

        let raised = sandbox.run(&format!("resume raised --{flag} {high}"));
        assert!(!raised.expect(0, &["Continuing after"]).stderr.contains("to go further"));
        sandbox.assert_same_results("straight", "raised");

        let before = sandbox.snapshot("raised");
        sandbox.run(&format!("resume raised --{flag} {low}")).expect(2, &["only be raised"]);
        sandbox.run(&format!("{RUN} --set training.{key}={low} --out raised")).expect(2, &[key]);
        assert!(before == sandbox.snapshot("raised"));
    }
}

#[test]
fn a_limit_that_another_hides_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --set training.budget=400 --out run");
    sandbox.run("resume run --budget 1e9").expect(0, &["generation 5", "resume --generations"]);
    sandbox.run("resume run --target 5").expect(2, &["`training.target`", "has none"]);
}

#[test]
fn the_library_raises_a_limit_by_running_again() {
    let sandbox = Sandbox::new();
    let mut experiment = Experiment::from_file(sandbox.path("small.toml")).unwrap();
    for (budget, dir) in [(300, "raised"), (900, "raised"), (900, "straight")] {
        experiment.set(&[format!("training.budget={budget}")]).unwrap();
        evomino::run(&experiment, sandbox.path(dir), Options::default()).unwrap();
    }
    sandbox.assert_same_results("straight", "raised");
}

#[test]
fn the_budget_of_a_study_can_be_raised() {
    let sandbox = Sandbox::new();
    let study =
        "seeds = 2\nsweep.evolution.population = [8, 16]\narms = [{experiment = 'small.toml'}]";
    sandbox.write("pair.toml", study);
    sandbox.ok("compare pair.toml --set budget=1500 --set training.generations=40 --out straight");
    sandbox.ok("compare pair.toml --set budget=300 --out raised");
    let says = ["its budget is spent", "4 of the 4 runs"];
    sandbox.run("resume raised --generations 40 --quiet").expect(0, &says);
    sandbox.ok("resume raised --budget 1500");
    for name in ["study.toml", "runs.csv", "verdicts.csv", "comparison.json"] {
        let [straight, raised] = ["straight", "raised"].map(|dir| format!("{dir}/{name}"));
        assert_eq!(sandbox.read(&straight), sandbox.read(&raised));
    }
    sandbox.run("compare pair.toml --set budget=300 --out raised").expect(2, &["another study"]);
}

#[test]
fn an_old_flag_is_refused_with_its_new_name() {
    let sandbox = Sandbox::new();
    sandbox.run("resume run --max-pieces 9").expect(2, &["now --budget"]);
    sandbox.run("resume run --max-placements 9").expect(2, &["now --placement-budget"]);
}
