//! Block Battle and the NES. The ignored tests need FCEUX and cc65, and `.ci/run` runs them.

use std::{fs, process::Command};

use crate::sandbox::{Outcome, Sandbox};

const TRANSCRIPT: &str = include_str!("../data/blockbattle-plain.txt");

#[test]
fn the_bot_answers_each_request_once_and_leaves_when_input_ends() {
    let sandbox = Sandbox::new();
    let heard = TRANSCRIPT.lines().filter_map(|line| line.strip_prefix("> "));
    let mut input = heard.collect::<Vec<_>>().join("\r\n").into_bytes();
    input.extend(b"\n\xff\xfe nonsense\n\naction moves 5");
    sandbox.write("input", input);
    let input = fs::File::open(sandbox.path("input")).unwrap();
    let outcome = Outcome::from(sandbox.command("bot").stdin(input).output().unwrap());
    let outcome = outcome.expect(0, &["no `update"]);

    let mut replies: Vec<_> = outcome.stdout.lines().collect();
    assert_eq!(replies.pop(), Some("no_moves"));
    assert_eq!(replies.len(), TRANSCRIPT.matches("> action").count());
    assert!(replies.iter().all(|reply| reply.ends_with("drop") || *reply == "skip"));
    assert_eq!(outcome.stderr.lines().count(), 1);
}

#[test]
fn matches_favour_the_champion_from_either_seat_on_any_threads() {
    let sandbox = Sandbox::new();
    let line = "versus block-battle lee --set-opponent player.lookahead=0 --matches 40";
    let first = sandbox.json(&format!("{line} --threads 1"));
    assert_eq!(first, sandbox.json(&format!("{line} --threads 3")));
    assert!(first["win_rate_ci"][0].as_f64().unwrap() > 0.8, "{first}");
    let second = sandbox.json("versus lee block-battle --set player.lookahead=0 --matches 40");
    assert!(second["losses"].as_u64().unwrap() >= 36, "{second}");
    for rule in ["height=9", "pieces=bag", "solid_rows_every=0"] {
        sandbox.run(&format!("versus lee lee --set game.{rule}")).expect(2, &["rules are fixed"]);
    }
}

#[test]
fn the_learned_network_beats_the_evolved_champion() {
    let line = "versus neural-battle block-battle --set player.search=1 --matches 100";
    let result = Sandbox::new().json(line);
    assert!(result["win_rate_ci"][0].as_f64().unwrap() > 0.5, "{result}");
}

#[test]
fn games_that_end_by_their_rules_are_reported_by_score() {
    let sandbox = Sandbox::new();
    let [strong, weak] = ["nes", "genetic-tetris --set game.level=18"]
        .map(|model| sandbox.json(&format!("eval {model} --games 15")));
    let median = |result: &serde_json::Value| result["median_score"].as_f64().unwrap();
    assert!(median(&strong) > 2.0 * median(&weak) && weak["maxed_out"] == 0.0);
    assert!(sandbox.ok("eval block-battle --games 2").stdout.contains("Moves per game"));
    sandbox.write("full.txt", ".#########\n".repeat(20));
    sandbox.run("explain nes --board full.txt --piece T").expect(2, &["the game is over"]);
    sandbox.run("eval nes --splitting").expect(2, &["`game.placements`"]);
    sandbox.run("run linear --set fitness.objective=wins").expect(2, &["block_battle"]);
}

#[test]
fn a_game_that_reaches_its_last_line_ends_alive() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("eval dt-20 --set game.max_lines=30 --games 20");
    let lines = result["mean_lines"].as_f64().unwrap();
    assert!((30.0..31.0).contains(&lines) && result["deaths"] == 0, "{result}");
    let said = sandbox.ok("eval dt-20 --set game.max_lines=30 --games 1 --csv games.csv");
    assert!(said.stdout.contains("ending at 30 lines") && !said.stderr.contains("cap"));
    assert_eq!(sandbox.column("games.csv", "ended"), ["finished"]);
}

#[test]
fn a_wrong_file_or_emulator_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("game.nes", b"NES\x1a");
    sandbox.write("game.zip", b"PK\x03\x04");
    sandbox.run("nes --rom absent.nes").expect(2, &["absent.nes"]);
    sandbox.run("nes --rom small.toml").expect(2, &["no iNES header"]);
    sandbox.run("run genetic-tetris --rom game.zip").expect(2, &["unpack it"]);
    sandbox.run("nes --rom game.nes --fceux ./absent").expect(2, &["cannot start FCEUX"]);
    sandbox.run("nes --rom game.nes --fceux x --set game.level=25").expect(2, &["no level 25"]);
    sandbox.run("run linear --set rom=game.nes").expect(2, &["the preset `nes`"]);
}

#[cfg(unix)]
#[test]
fn an_emulator_that_hangs_or_dies_is_reported_and_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("game.nes", b"NES\x1a");
    // Made by a shell: a file that this process had open for writing could not be run yet.
    let shell = |line| Command::new("sh").args(["-c", line]).current_dir(sandbox.path("")).output();
    shell(r"printf '#!/bin/sh\n(sleep 3; touch outlived) &\nwait\n' > hangs; chmod +x hangs")
        .unwrap();
    sandbox.run("nes --rom game.nes --fceux ./hangs --timeout 1").expect(1, &["played no frame"]);
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert!(!sandbox.path("outlived").exists());
    sandbox.run("nes --rom game.nes --fceux true").expect(1, &["closed before"]);
}

#[cfg(unix)]
#[test]
fn each_build_of_the_emulator_gets_its_own_options() {
    let sandbox = Sandbox::new();
    sandbox.write("game.nes", b"NES\x1a");
    let qt = "--sound 0 --loadlua /";
    for (name, options) in [("fceux", qt), ("qfceux.exe", qt), ("fceux64.exe", "-lua /")] {
        let make = format!(r"printf '#!/bin/sh\necho $* > heard\n' > {name}; chmod +x {name}");
        Command::new("sh").args(["-c", &make]).current_dir(sandbox.path("")).status().unwrap();
        sandbox.run(&format!("nes --rom game.nes --fceux ./{name}")).expect(1, &["closed before"]);
        assert!(sandbox.read("heard").starts_with(options), "{name}");
    }
}

/// Builds the ROM in `tests/rom` as `blocks.nes`.
fn with_rom() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("blocks.c", include_str!("../rom/blocks.c"));
    sandbox.write("start.s", include_str!("../rom/start.s"));
    sandbox.write("memory.cfg", include_str!("../rom/memory.cfg"));
    let arguments = "-t none -O -C memory.cfg -o blocks.nes start.s blocks.c".split(' ');
    let built = Command::new("cl65").args(arguments).current_dir(sandbox.path("")).status();
    assert!(built.expect("cc65 is installed").success());
    sandbox
}

#[test]
#[ignore = "needs FCEUX and cc65"]
fn pieces_land_where_they_were_planned() {
    let sandbox = with_rom();
    let tapping = "nes --set game.input=tapping --set game.tap_frames=3 --set game.level=19";
    for (settings, pieces) in [("nes", 300), (tapping, 100), ("", 250)] {
        let game = sandbox.json(&format!("nes --rom blocks.nes --max-pieces {pieces} {settings}"));
        assert_eq!([&game["pieces"], &game["misplaced"]], [pieces, 0], "{game}");
        assert!(game["lines"].as_u64().unwrap() * 10 > pieces * 4 - 200, "{game}");
    }
}

#[test]
#[ignore = "needs FCEUX and cc65"]
fn a_run_takes_its_fitness_from_the_emulator_and_reproduces() {
    let sandbox = with_rom();
    let size =
        "--set evolution.population=4 --set training.generations=1 --set fitness.max_pieces=25";
    sandbox.ok(&format!("run genetic-tetris {size} --rom blocks.nes --out emulated"));
    sandbox.ok(&format!("run genetic-tetris {size} --out simulated"));
    let [emulated, simulated] = ["emulated", "simulated"]
        .map(|dir| sandbox.numbers(&format!("{dir}/generations.csv"), "mean_fitness"));
    assert!(emulated[0] > 0.0 && emulated != simulated);
    sandbox.ok("reproduce emulated");
}

#[test]
#[ignore = "needs FCEUX and cc65"]
fn the_users_own_emulator_settings_are_left_alone() {
    let sandbox = with_rom();
    fs::create_dir(sandbox.path("mine")).unwrap();
    let mut command = sandbox.command("nes --rom blocks.nes --max-pieces 3");
    command.envs(["FCEUX_HOME", "FCEUX_CONFIG_DIR"].map(|name| (name, sandbox.path("mine"))));
    Outcome::from(command.output().unwrap()).expect(0, &[]);
    assert_eq!(fs::read_dir(sandbox.path("mine")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs FCEUX and cc65"]
fn another_game_is_refused() {
    let sandbox = with_rom();
    let mut rom = fs::read(sandbox.path("blocks.nes")).unwrap();
    // One instruction, at the start of the bank, that jumps to itself.
    rom[16..19].copy_from_slice(&[0x4c, 0x00, 0xc0]);
    sandbox.write("other.nes", rom);
    sandbox.run("nes --rom other.nes").expect(2, &["does not behave like NES Tetris"]);
}
