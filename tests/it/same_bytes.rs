//! Nothing but the settings decides a run's results.

use std::{fs, thread, time::Duration};

use crate::sandbox::{Outcome, Sandbox};

/// If this moves, some result has changed, and the commit must say why.
const SIGNATURE: &str = "0c0bbe2b";

/// Between them, these take every path through the generation loop.
const SEARCHES: [&str; 10] = [
    "small.toml",
    "small.toml --set evolution.optimizer=cross_entropy --set fitness.objective=lines_per_death \
     --set fitness.contenders=0.25 --set champion.validate_every=3",
    "small.toml --set evolution.optimizer=cma_es --set evolution.leader=mean \
     --set stages=[{generations=2,height=6},{generations=4,objective=splitting,states=10}] \
     --set player.lookahead=0",
    "small.toml --set evolution.optimizer=learning --set player.features=holes,hole_patterns \
     --set learning={backups=300,games=70,steps=2,explorers=0.3,contrast=2,schedule=10} \
     --set player={hidden=[17,2],column_units=2,row_units=1}",
    "small.toml --set evolution.optimizer=learning --set player={preview=true,lookahead=0} \
     --set learning={objective=points,backups=200,games=20,schedule=10} \
     --set player.features=well_patterns,context --set game={scoring=block_battle,solid_rows_every=9}",
    "small.toml --set evolution.optimizer=openai_es --set player.lookahead=0 \
     --set teacher=neural-8 --set fitness.objective=regret --set fitness.games=2",
    "small.toml --set evolution.optimizer=neat --set player={hidden=[],lookahead=0} \
     --set evolution.neat={add_unit=0.3,add_link=0.5,species=3} --set evolution.keep_members=true",
    "small.toml --set evolution.optimizer=map_elites --set player.lookahead=0",
    "small.toml --set evolution.optimizer=pbt --set evolution.population=3 \
     --set learning={backups=100,games=10,schedule=10} --set player.lookahead=0",
    "small.toml --set evolution={optimizer=cr_fm_nes,leader=average} \
     --set player={column_units=3,row_units=2,features=[holes,mine]} \
     --set player.formulas.mine=sum_cells(hole/row)",
];

#[test]
fn threads_and_extension_change_nothing() {
    for search in SEARCHES {
        let sandbox = Sandbox::new();
        let ten = format!("run {search} --no-plots --set training.generations=10");
        sandbox.ok(&format!("{ten} --out one --threads 1"));
        sandbox.ok(&format!("{ten} --out seven --threads 7"));
        sandbox.assert_same_results("one", "seven");

        sandbox.ok(&format!("run {search} --no-plots --out extended --threads 2"));
        assert_eq!(sandbox.generations("extended"), 5);
        sandbox.ok("resume extended --no-plots --generations 10 --threads 2");
        sandbox.assert_same_results("one", "extended");
    }
}

#[test]
fn another_seed_changes_the_results() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --seed 0 --out zero");
    sandbox.ok("run small.toml --seed 1 --out one");
    for name in ["generations.csv", "leaders.csv", "games.csv"] {
        assert_ne!(sandbox.read(&format!("zero/{name}")), sandbox.read(&format!("one/{name}")));
    }
}

#[test]
fn every_simd_level_gives_the_same_results() {
    let sandbox = Sandbox::new();
    let at = |level: &str, line: &str| -> Outcome {
        sandbox.command(line).env("EVOMINO_SIMD", level).output().unwrap().into()
    };
    // The refusal of an unknown level lists those that this machine has.
    let refusal = at("none", "features").expect(2, &["EVOMINO_SIMD", "baseline"]).stderr;
    let bench = sandbox.json("bench --signature");
    assert_eq!(bench["signature"], SIGNATURE);
    let tall = "run small.toml --set game.height=20";
    sandbox.ok(&format!("{tall} --out default"));
    for level in ["avx2", "sse4.2", "baseline"] {
        if refusal.contains(level) {
            at(level, &format!("{tall} --out {level}")).expect(0, &[]);
            assert!(sandbox.read(&format!("{level}/manifest.json")).contains(level));
            sandbox.assert_same_results("default", level);
            let bench = at(level, "bench --signature").expect(0, &[]).stdout;
            assert!(bench.contains(level) && bench.contains(SIGNATURE), "{bench}");
        }
    }
}

#[test]
fn a_run_survives_being_killed_at_any_stage() {
    for search in SEARCHES {
        let sandbox = Sandbox::new();
        let run = format!("run {search} --set training.generations=24 --out");
        sandbox.ok(&format!("{run} straight"));

        let again = format!("{run} killed");
        let exists = |name: &str| sandbox.path("killed").join(name).exists();
        drop(sandbox.start(&again, || exists("")));
        drop(sandbox.start(&again, || exists("experiment.toml")));
        for (generations, pause_micros) in [(1, 0), (3, 1700), (8, 300), (13, 900), (24, 0)] {
            let _running = sandbox.start(&again, || sandbox.generations("killed") >= generations);
            thread::sleep(Duration::from_micros(pause_micros));
        }
        drop(sandbox.start("resume killed", || exists("champion.json")));
        drop(sandbox.start("resume killed", || exists("fitness.svg")));
        sandbox.ok("resume killed");
        sandbox.assert_same_results("straight", "killed");
        assert_eq!(sandbox.snapshot("killed").len(), sandbox.snapshot("straight").len());
    }
}

#[test]
fn reproduce_passes_on_an_untouched_folder_and_names_an_edit() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out run");
    let before = sandbox.snapshot("run");
    assert_eq!(sandbox.json("reproduce run")["identical"], true);
    assert!(before == sandbox.snapshot("run"));

    for (name, column) in [("generations.csv", "generation"), ("games.csv", "seed")] {
        let (path, original) = (format!("run/{name}"), sandbox.read(&format!("run/{name}")));
        let mut lines: Vec<String> = original.lines().map(|line| format!("{line}\n")).collect();
        lines[3].insert(0, '9');
        sandbox.write(&path, lines.concat());
        sandbox.run("reproduce run").expect(1, &[name, "row 3", column]);
        sandbox.write(&path, original);
    }
    fs::remove_file(sandbox.path("run/champion.json")).unwrap();
    sandbox.run("reproduce run").expect(1, &["champion.json"]);
}

#[test]
fn the_console_and_the_summary_give_the_same_reason_for_stopping() {
    let sandbox = Sandbox::new();
    let both = "--set training.budget=1 --set training.target=0.01";
    let console = sandbox.ok(&format!("run small.toml --out run {both}")).stdout;
    assert!(console.contains("reached its target"), "{console}");
    assert!(sandbox.read("run/summary.json").contains(r#""stopped_by": "target""#));
}

#[test]
fn the_library_gives_the_signature() {
    assert_eq!(evomino::signature().unwrap(), SIGNATURE);
}
