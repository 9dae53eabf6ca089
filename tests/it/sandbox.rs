//! A temporary folder to run `evomino` in.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;

/// The files that equal settings make byte-identical.
pub const RESULTS: [&str; 6] = [
    "experiment.toml",
    "generations.csv",
    "leaders.csv",
    "games.csv",
    "champion.json",
    "summary.json",
];

/// A run of a moment, in which the cap grows and games both die and are capped.
pub const SMALL: &str = "
game.height = 8
fitness = { start_pieces = 15, max_pieces = 120 }
training.generations = 5
evolution.population = 16
champion = { metric = 'lines_per_death', validation_games = 2, playoff_games = 2, test_games = 4, max_pieces = 150 }
";

/// The value of a dotted key in a text of TOML.
pub fn value_in(text: &str, key: &str) -> Option<toml::Value> {
    let table = toml::Value::Table(text.parse::<toml::Table>().unwrap());
    key.split('.').try_fold(&table, |table, step| table.get(step)).cloned()
}

pub struct Sandbox(tempfile::TempDir);

/// How a command ended.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    /// Checks the exit status, and that standard error says each of these things.
    #[track_caller]
    pub fn expect(self, status: i32, says: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for words in says {
            assert!(self.stderr.contains(words), "no `{words}` in: {}", self.stderr);
        }
        self
    }
}

impl Sandbox {
    /// Holds `small.toml`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("small.toml", SMALL);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Copies the files of a folder in `tests/data` to `dir`.
    pub fn copy_sample(&self, sample: &str, dir: &str) {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(sample);
        for file in fs::read_dir(stored).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            self.write(&format!("{dir}/{name}"), fs::read(file.path()).unwrap());
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `evomino` with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evomino"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Outcome {
        self.run(line).expect(0, &[])
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json")).stdout).unwrap()
    }

    /// A column of a CSV file.
    pub fn column(&self, name: &str, heading: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let index = reader.headers().unwrap().iter().position(|cell| cell == heading).unwrap();
        reader.records().map(|row| row.unwrap()[index].into()).collect()
    }

    pub fn numbers(&self, name: &str, heading: &str) -> Vec<f64> {
        self.column(name, heading).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// How many generations the run in `dir` has written.
    pub fn generations(&self, dir: &str) -> usize {
        let text = fs::read_to_string(self.path(dir).join("generations.csv")).unwrap_or_default();
        text.matches('\n').count().saturating_sub(1)
    }

    /// Every file in a folder.
    pub fn snapshot(&self, dir: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.path(dir)).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    #[track_caller]
    pub fn assert_same_results(&self, a: &str, b: &str) {
        let has = |name: &&str| [a, b].iter().any(|dir| self.path(dir).join(name).exists());
        for name in
            RESULTS.into_iter().chain(["members.csv", "archive.csv"].into_iter().filter(has))
        {
            let [a, b] = [a, b].map(|dir| format!("{dir}/{name}"));
            assert_eq!(self.read(&a), self.read(&b), "{a} and {b} differ");
        }
    }

    /// Starts a command, and returns once `ready` holds or the command has ended.
    pub fn start(&self, line: &str, ready: impl Fn() -> bool) -> Running {
        let mut child = self.command(line).arg("--quiet").spawn().unwrap();
        while !ready() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        Running(Some(child))
    }
}

/// A command in the background. Dropping it kills it outright.
pub struct Running(Option<Child>);

impl Running {
    #[cfg(unix)]
    pub fn signal(mut self, name: &str) -> Outcome {
        let child = self.0.take().unwrap();
        let kill = format!("kill -s {name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        child.wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}
