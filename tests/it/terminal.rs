//! The viewer, driven through a pseudo-terminal as a person would drive it.

use std::{
    io::{Read, Write},
    process::{Child, Command},
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use pty_process::{Size, blocking::Pty};

use crate::sandbox::Sandbox;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The program in a terminal of 80x24, and what that terminal shows.
struct Session {
    child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    terminal: vt100::Parser,
}

impl Session {
    fn start(sandbox: &Sandbox, arguments: &str, no_color: &str) -> Self {
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = pty_process::blocking::Command::new(env!("CARGO_BIN_EXE_evomino"))
            .args(arguments.split_whitespace())
            .current_dir(sandbox.path(""))
            .envs([("TERM", "xterm-256color"), ("NO_COLOR", no_color)]);
        let (child, pty) = (command.spawn(other_end).unwrap(), Arc::new(pty));
        let (sender, output) = mpsc::channel();
        let reader = Arc::clone(&pty);
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut bytes) {
                sender.send(bytes[..count].to_vec()).ok();
            }
        });
        let terminal = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self { child, pty, output, terminal }
    }

    fn press(&mut self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    fn resize(&mut self, columns: u16, rows: u16) {
        self.terminal.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty.resize(Size::new(rows, columns)).unwrap();
    }

    #[track_caller]
    fn expect(&mut self, words: &str) {
        let deadline = Instant::now() + PATIENCE;
        while !self.terminal.screen().contents().contains(words) {
            let left = deadline.checked_duration_since(Instant::now());
            match left.and_then(|left| self.output.recv_timeout(left).ok()) {
                Some(bytes) => self.terminal.process(&bytes),
                None => panic!("no `{words}` in:\n{}", self.terminal.screen().contents()),
            }
        }
    }

    fn has_colour(&self) -> bool {
        let cells = (0..24 * 80).filter_map(|at| self.terminal.screen().cell(at / 80, at % 80));
        cells.map(vt100::Cell::fgcolor).any(|colour| colour != vt100::Color::Default)
    }

    /// Waits for the program's last words, and checks that it left the terminal as it found it.
    #[track_caller]
    fn expect_exit(&mut self, words: &str, status: i32) {
        self.expect(words);
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        assert!(!self.terminal.screen().alternate_screen());
        assert!(!self.terminal.screen().hide_cursor());
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn a_watched_run_and_its_watched_games_match_the_files() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out plain");
    Session::start(&sandbox, "run small.toml --out seen --watch", "").expect_exit("reproduce", 0);
    sandbox.assert_same_results("seen", "plain");

    let [seeds, lines, scores, endings] =
        ["seed", "lines", "score", "ended"].map(|name| sandbox.column("seen/games.csv", name));
    assert_eq!(seeds.len(), 4);
    for (row, (seed, ended)) in seeds.iter().zip(&endings).enumerate() {
        let mut session = Session::start(&sandbox, &format!("watch seen --seed {seed}"), "");
        session.expect("Best moves");
        session.press("++++++");
        session.expect(if ended == "died" { "game over" } else { "capped" });
        session.press("q");
        session.expect_exit(if ended == "died" { "topped out" } else { "the cap ended" }, 0);
        let tally = session.terminal.screen().contents().replace(',', "").replace("lines", "line");
        assert!(tally.contains(&format!(": {} line {} point", lines[row], scores[row])), "{tally}");
    }
}

#[test]
fn quitting_the_live_view_leaves_a_run_to_resume() {
    let sandbox = Sandbox::new();
    let run = "run small.toml --set training.generations=100000 --out seen --watch";
    let mut session = Session::start(&sandbox, run, "");
    session.expect("leader of generation");
    session.press("\x1b[Cw");
    session.expect("member 1 of generation");
    session.expect("Weights");
    session.press("q");
    session.expect_exit("evomino resume seen", 130);
}

#[test]
fn a_person_plays_through_a_resize_and_ctrl_c() {
    let sandbox = Sandbox::new();
    let mut session = Session::start(&sandbox, "play --seed 1", "");
    session.expect("quit");
    assert!(session.has_colour());
    session.resize(40, 10);
    session.expect("too small");
    session.resize(100, 30);
    session.expect("Level");
    session.press(&" ".repeat(40));
    session.expect("game over");
    session.press("\x03");
    session.expect_exit("Interrupted", 130);
}

#[test]
fn no_color_is_respected_and_a_signal_ends_an_endless_search() {
    let sandbox = Sandbox::new();
    let mut session = Session::start(&sandbox, "watch dt-20 --last 10", "1");
    session.expect("seeking");
    assert!(!session.has_colour());
    let kill = format!("kill {}", session.child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    session.expect_exit("Interrupted", 130);
}

#[test]
fn without_a_terminal_there_is_the_gif() {
    let sandbox = Sandbox::new();
    for command in ["watch dt-10", "play", "run --watch"] {
        sandbox.run(command).expect(2, &["needs a terminal", "--gif"]);
    }
    assert!(!sandbox.path("results").exists());
    sandbox.run("watch dt-10 --gif nowhere/a.gif").expect(2, &["--gif", "no folder nowhere"]);
    let game = sandbox.json("watch dt-10 --max-pieces 5 --gif a.gif");
    assert_eq!((game["pieces"].as_u64(), game["ended"].as_str()), (Some(5), Some("capped")));
    assert!(std::fs::read(sandbox.path("a.gif")).unwrap().starts_with(b"GIF89a"));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Sandbox::new().ok(&format!("completions {shell}")).stdout.contains("max-pieces"));
    }
}
