//! What people have stored. Each sample in `tests/data` was written by the first version that had
//! its format, and stands for their runs, so never regenerate one.

use std::fs;

use evomino::Options;

use crate::{library::Climber, sandbox::Sandbox};

/// Between them, they have every built-in optimizer and every objective.
const RUNS: [&str; 11] = [
    "runs-v1/ga-score",
    "runs-v1/ga-wins",
    "runs-v1/cross-entropy-lines",
    "runs-v1/cma-es-lines-per-death",
    "runs-v1/cma-es-splitting",
    // Checkpoints of format 2. The champions of `learning` and `neat` are models of format 2 as well.
    "runs-v2/cma-es",
    "runs-v2/learning",
    "runs-v2/neat",
    "runs-v2/map-elites",
    "runs-v2/taught",
    "runs-v2/pbt",
];

/// Leaves a folder as if its run had been killed after the last checkpoint but one.
fn unfinish(sandbox: &Sandbox, dir: &str) {
    let dir = sandbox.path(dir);
    for name in ["manifest.json", "summary.json", "games.csv", "champion.json"] {
        fs::remove_file(dir.join(name)).unwrap();
    }
    fs::rename(dir.join("checkpoint.previous.bin"), dir.join("checkpoint.bin")).unwrap();
}

#[test]
fn stored_runs_reproduce_and_resume_to_the_same_bytes() {
    for name in RUNS {
        let sandbox = Sandbox::new();
        for dir in ["old", "stopped"] {
            sandbox.copy_sample(name, dir);
        }
        sandbox.ok("reproduce old");
        sandbox.ok("plot old");
        unfinish(&sandbox, "stopped");
        sandbox.run("resume stopped").expect(0, &["Continuing after generation"]);
        sandbox.assert_same_results("old", "stopped");
    }
}

#[test]
fn a_custom_optimizers_run_of_format_1_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    for dir in ["old", "stopped"] {
        sandbox.copy_sample("runs-v1/custom-score", dir);
    }
    unfinish(&sandbox, "stopped");
    let options = Options::default().optimizer(Box::new(Climber(vec![0.0; 5])));
    evomino::resume(sandbox.path("stopped"), None, options).unwrap();
    sandbox.assert_same_results("old", "stopped");
}

#[test]
fn a_run_of_format_1_opens_and_extends() {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("run-v1", "old");
    sandbox.ok("eval old --games 2");
    sandbox.ok("eval old --games 2 --generation 2");
    sandbox.ok("plot old");
    sandbox.ok("reproduce old");
    sandbox.run("resume old --generations 8").expect(0, &["Continuing after generation 5"]);
    sandbox.ok("reproduce old");
}
