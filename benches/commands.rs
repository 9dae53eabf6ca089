//! How long the commands make a user wait, each on a small and a large input.
#![allow(clippy::print_stdout, reason = "a benchmark reports by printing")]

use std::{process::Command, time::Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_evomino");

/// In order, since later ones read the folders of earlier ones.
const COMMANDS: &[&str] = &[
    "run linear --set training.generations=3 --out small",
    "run --out large",
    "run learn --set training.generations=3 --out learned",
    "eval bcts --set game.height=8",
    "eval neural-10 --games 100 --max-pieces 20000",
    "eval dt-10 --splitting --set game.height=12",
    "eval large --splitting",
    "explain dt-10 --board v115@vhAAgH --piece T",
    "explain neural-modern --board v115@vhAAgH --piece T --next SZOIL",
    "inspect dt-20",
    "inspect large",
    "inspect neural-10",
    "watch large --gif small.gif",
    "watch neural-10 --gif large.gif",
    "watch large --html small.html",
    "watch neural-modern --html large.html",
    "plot small --out figures",
    "plot large --out figures-of-large",
    "versus dt-10 bcts",
    "versus evolved-modern --bot 'EVOMINO tbp neural-modern' --matches 2 --think-ms 1",
    "models",
    "runs",
];

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    println!("{:>8}  Command", "Seconds");
    for command in COMMANDS {
        let words = shell_words::split(command).expect("the quotes are closed");
        let words = words.iter().map(|word| word.replace("EVOMINO", &shell_words::quote(PROGRAM)));
        let start = Instant::now();
        let output = Command::new(PROGRAM).args(words).current_dir(&folder).output();
        let output = output.expect("the program was built");
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        println!("{:>8.2}  {command}", start.elapsed().as_secs_f64());
    }
}
