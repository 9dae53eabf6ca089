//! Interruptions, damage, and other people's files.

use std::{fs, io};

use crate::sandbox::{Outcome, Sandbox};

const ENDLESS: &str = "run small.toml --set training.generations=unlimited --out run";

#[test]
fn the_same_command_finds_its_run_again() {
    let sandbox = Sandbox::new();
    let folder = sandbox.json("run small.toml --seed 3")["folder"].as_str().unwrap().to_string();
    assert!(folder.replace('\\', "/").starts_with("results/runs/small-seed3-"), "{folder}");
    let before = sandbox.snapshot(&folder);
    sandbox.run("run small.toml --seed 3").expect(0, &["already finished"]);
    sandbox
        .run("run small.toml --seed 3 --set training.generations=4")
        .expect(2, &["already has 5"]);
    assert!(before == sandbox.snapshot(&folder));

    sandbox.run("run small.toml --seed 3 --set training.generations=6").expect(0, &["Continuing"]);
    assert_eq!(sandbox.generations(&folder), 6);
}

#[test]
fn a_folder_that_holds_anything_else_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/games.csv", "mine");
    sandbox.write("own/experiment.toml", crate::sandbox::SMALL);
    sandbox.ok("run small.toml --out other --seed 9");
    for (dir, line, reason) in [
        ("notes", "run small.toml --out notes", "games.csv"),
        ("notes", "resume notes", "not a run folder"),
        ("own", "run own/experiment.toml --out own", "not a run folder"),
        ("other", "run small.toml --out other", "seed = 9"),
    ] {
        let before = sandbox.snapshot(dir);
        sandbox.run(line).expect(2, &[reason]);
        assert!(before == sandbox.snapshot(dir), "{line}");
    }
    sandbox.run("run small.toml --out small.toml").expect(2, &["not a folder"]);
}

#[test]
fn two_processes_cannot_write_one_folder() {
    let sandbox = Sandbox::new();
    let _first = sandbox.start(ENDLESS, || sandbox.generations("run") > 0);
    sandbox.run(ENDLESS).expect(1, &["in use"]);
    sandbox.run("resume run").expect(1, &["in use"]);
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --set training.generations=7 --out straight");
    sandbox.ok("run small.toml --out run");
    let mut bytes = fs::read(sandbox.path("run/checkpoint.bin")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("run/checkpoint.bin", &bytes);
    let says = ["checkpoint.bin is damaged", "Continuing after generation"];
    sandbox.run("resume run --generations 7").expect(0, &says);
    sandbox.assert_same_results("straight", "run");

    sandbox.write("run/checkpoint.bin", "");
    sandbox.write("run/checkpoint.previous.bin", &bytes[..40]);
    let before = sandbox.snapshot("run");
    sandbox.run("resume run --generations 8").expect(2, &["checkpoint.previous.bin is damaged"]);
    assert!(before == sandbox.snapshot("run"));

    for name in ["run/checkpoint.bin", "run/checkpoint.previous.bin", "run/games.csv"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    sandbox.run("resume run").expect(0, &["played again"]);
    sandbox.assert_same_results("straight", "run");
}

#[test]
fn a_run_does_not_go_on_from_edited_files() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out run");
    for (name, from, to) in
        [("experiment.toml", "seed = 1", "seed = 2"), ("leaders.csv", "w0", "w_")]
    {
        let (path, original) = (format!("run/{name}"), sandbox.read(&format!("run/{name}")));
        sandbox.write(&path, original.replace(from, to));
        sandbox.run("resume run").expect(2, &[name, "has changed"]);
        sandbox.write(&path, original);
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_loses_nothing() {
    let sandbox = Sandbox::new();
    let closed = || io::pipe().unwrap().1;
    for line in [
        "run small.toml --out run --quiet",
        "features",
        "--help",
        "eval lee --games 1 --max-pieces 9",
    ] {
        let outcome: Outcome = sandbox.command(line).stdout(closed()).output().unwrap().into();
        assert!(!outcome.expect(0, &[]).stderr.contains("error"), "{line}");
    }
    let unwatched = sandbox.command("run small.toml --out unwatched").stderr(closed()).output();
    Outcome::from(unwatched.unwrap()).expect(0, &[]);
    sandbox.assert_same_results("run", "unwatched");
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_an_error_and_loses_no_finished_generation() {
    let sandbox = Sandbox::new();
    let run = "run small.toml --set training.generations=60 --out";
    sandbox.ok(&format!("{run} straight"));

    // A limit on file size stands in for a full disk. The checkpoint fits; leaders.csv outgrows it.
    let limited = format!("ulimit -f 24; exec \"$0\" {run} full");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &limited, env!("CARGO_BIN_EXE_evomino")]).current_dir(sandbox.path(""));
    Outcome::from(shell.output().unwrap()).expect(1, &["cannot write", "leaders.csv"]);

    let kept = sandbox.generations("full");
    assert!(kept > 0 && sandbox.read("full/leaders.csv").ends_with('\n'));
    sandbox.run("resume full").expect(0, &[&format!("Continuing after generation {kept}.")]);
    sandbox.assert_same_results("straight", "full");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_an_endless_run_and_leaves_it_usable() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        let outcome = sandbox.start(ENDLESS, || sandbox.generations("run") >= 3).signal(signal);
        let done = sandbox.generations("run");
        let finish = format!("resume run --generations {done}");
        outcome.expect(130, &["evomino resume run\n", &finish]);

        assert!(!sandbox.path("run/champion.json").exists());
        sandbox.ok("eval run --games 2 --max-pieces 50");
        sandbox.ok("reproduce run");
        sandbox.ok("plot run");
        let unfinished = sandbox.read("run/report.html");
        sandbox.run(&finish).expect(0, &[&format!("Continuing after generation {done}.")]);
        assert!(sandbox.read("run/report.html") != unfinished);
        sandbox.ok("reproduce run");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_is_heard_in_the_middle_of_a_game() {
    let sandbox = Sandbox::new();
    // The members are copies of a player that, with lookahead, would play for days.
    let model = sandbox.json("models dt-20");
    let experiment = serde_json::json!({
        "player": {"features": model["player"]["features"], "hidden": [], "lookahead": 1},
        "fitness": {"start_pieces": 1e12, "max_pieces": 1e12},
        "evolution": {"population": 2, "start": "dt-20", "ga": {"clamp": 0, "start_spread": 0}},
    });
    sandbox.write("long.json", experiment.to_string());
    let running =
        sandbox.start("run long.json --out run", || sandbox.path("run/leaders.csv").exists());
    std::thread::sleep(std::time::Duration::from_millis(100));
    running.signal("INT").expect(130, &["evomino resume run"]);
    // Only a run that stopped by itself, before the last resort of exiting, records its time.
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("run/manifest.json")).unwrap();
    assert!(manifest["seconds"].as_f64() > Some(0.0));
    assert_eq!(sandbox.generations("run"), 0);
}

/// Lustre and some NFS mounts answer `flock` with one of these errors.
#[cfg(target_os = "linux")]
#[test]
fn a_run_is_guarded_killed_and_resumed_where_there_are_no_locks() {
    let sandbox = Sandbox::new();
    for errno in [37, 38, 95, 524] {
        let source = format!("#include <errno.h>\nint flock() {{ errno = {errno}; return -1; }}");
        sandbox.write("flock.c", source);
        let mut compile = std::process::Command::new("cc");
        compile
            .args(["-shared", "-fPIC", "-o", "flock.so", "flock.c"])
            .current_dir(sandbox.path(""));
        assert!(compile.status().unwrap().success());
        let command = |line: &str| {
            let mut command = sandbox.command(line);
            command.args(["--quiet", "--no-plots"]).env("LD_PRELOAD", sandbox.path("flock.so"));
            command
        };
        let run = |line: &str| Outcome::from(command(line).output().unwrap());

        let dir = format!("run-{errno}");
        let endless = format!("run small.toml --set training.generations=unlimited --out {dir}");
        let mut child = command(&endless).spawn().unwrap();
        while sandbox.generations(&dir) < 2 {
            assert!(child.try_wait().unwrap().is_none());
        }
        let second = run(&endless);
        child.kill().unwrap();
        child.wait().unwrap();
        second.expect(1, &["in use by another"]);
        assert!(sandbox.path(&dir).join(".owner").exists());

        let length = sandbox.generations(&dir) + 2;
        run(&format!("resume {dir} --generations {length}")).expect(0, &[]);
        sandbox.ok(&format!("reproduce {dir}"));
    }
}
