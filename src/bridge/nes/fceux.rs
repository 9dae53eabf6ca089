//! The FCEUX process, driven a frame at a time through `bridge.lua`.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read, Write},
    path::{self, Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::memory::Memory;
use crate::{Error, Result};

const BRIDGE: &str = include_str!("bridge.lua");
const PROGRAM_VARIABLE: &str = "EVOMINO_FCEUX";
/// The usual name, and those of the Qt and the classic 64-bit build on Windows.
const PROGRAM_NAMES: [&str; 3] = ["fceux", "qfceux", "fceux64"];
/// How soon a stop is noticed while FCEUX is silent.
const POLL: Duration = Duration::from_millis(50);

/// The path of a ROM image.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Cartridge(PathBuf);

impl Cartridge {
    /// Checks that the file is an NES image.
    pub fn open(path: &Path) -> Result<Self> {
        let fault =
            |problem: String| Error::Input(format!("the ROM {}: {problem}", path.display()));
        let mut tag = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take(4).read_to_end(&mut tag));
        let absolute =
            read.and_then(|_| path::absolute(path)).map_err(|cause| fault(cause.to_string()))?;
        match &tag[..] {
            b"NES\x1a" => Ok(Self(absolute)),
            [b'P', b'K', ..] => Err(fault("it is a zip archive; unpack it first".into())),
            _ => Err(fault("it has no iNES header, so it is not an NES image".into())),
        }
    }

    /// The absolute path, taking this one as relative to `folder`.
    pub fn anchored(&self, folder: &Path) -> std::io::Result<Self> {
        path::absolute(folder.join(&self.0)).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// How to start FCEUX.
#[derive(Debug, Clone)]
pub(crate) struct Emulator {
    program: PathBuf,
    /// Shows the game at its true speed.
    pub window: bool,
    /// The longest wait for a frame, start-up included.
    pub patience: Duration,
}

impl Emulator {
    /// The program given, or else the one that the environment names or has.
    pub fn find(program: Option<PathBuf>) -> Result<Self> {
        let installed = || {
            let path = env::var_os("PATH").unwrap_or_default();
            let folders = env::split_paths(&path).chain(["/usr/games".into()]);
            let names = PROGRAM_NAMES.map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
            let mut files =
                folders.flat_map(|folder| names.each_ref().map(|name| folder.join(name)));
            files.find(|file| file.is_file())
        };
        let program =
            program.or(env::var_os(PROGRAM_VARIABLE).map(PathBuf::from)).or_else(installed);
        let program = program.ok_or(Error::Input(format!(
            "FCEUX is neither on PATH nor in /usr/games; install it, or set {PROGRAM_VARIABLE}"
        )))?;
        Ok(Self { program, window: false, patience: Duration::from_secs(30) })
    }

    /// What comes before the script's path. Windows has a classic build with options of its own,
    /// beside the Qt build, which is called `qfceux` there.
    fn options(&self) -> &'static [&'static str] {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_classic = (cfg!(windows) || name.ends_with(".exe")) && !name.starts_with("qfceux");
        if is_classic { &["-lua"] } else { &["--sound", "0", "--loadlua"] }
    }

    pub(super) fn start<'a>(
        &self,
        rom: &Cartridge,
        check: &'a dyn Fn() -> Result<()>,
    ) -> Result<Fceux<'a>> {
        let rom = Cartridge::open(rom.path())?;
        // A home of its own keeps the user's settings and saves out of the game, and ours out of theirs.
        let home = tempfile::tempdir().map_err(Error::io("create a folder in", env::temp_dir()))?;
        let (script, settings) = (home.path().join("bridge.lua"), home.path().join(".fceux"));
        fs::write(&script, BRIDGE)
            .and_then(|()| fs::create_dir(&settings))
            // The default driver needs OpenGL, and crashes without a display.
            .and_then(|()| fs::write(settings.join("fceux.cfg"), "SDL.VideoDriver = 1\n"))
            .map_err(Error::io("write in", home.path()))?;

        let mut command = Command::new(&self.program);
        command.args(self.options()).arg(&script).arg(rom.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path());
        // These win over HOME, which the Qt build on Windows does not read at all.
        command.env("FCEUX_HOME", home.path()).env("FCEUX_CONFIG_DIR", &settings);
        command.env("EVOMINO_SPEED", if self.window { "normal" } else { "maximum" });
        if !self.window {
            command.env("XDG_RUNTIME_DIR", home.path()).env("QT_QPA_PLATFORM", "offscreen");
            command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
        } else if let (None, Some(real)) = (env::var_os("XAUTHORITY"), env::home_dir()) {
            command.env("XAUTHORITY", real.join(".Xauthority"));
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|cause| {
            Error::Input(format!("cannot start FCEUX as {}: {cause}", self.program.display()))
        })?;

        let (sender, frames) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().expect("the output is piped"));
        thread::spawn(move || {
            // FCEUX logs to the same stream.
            let lines = output.split(b'\n').map_while(Result::ok);
            let ours = lines.filter_map(|line| {
                Memory::from_hex(str::from_utf8(line.strip_prefix(b"evomino ")?).ok()?)
            });
            ours.map(|memory| sender.send(memory)).find(Result::is_err);
        });
        Ok(Fceux { child, frames, emulator: self.clone(), check, _home: home })
    }
}

/// A running emulator. Dropping it ends the process.
pub(super) struct Fceux<'a> {
    child: Child,
    frames: Receiver<Memory>,
    emulator: Emulator,
    check: &'a dyn Fn() -> Result<()>,
    _home: TempDir,
}

impl Fceux<'_> {
    /// Plays a frame with these buttons down, and returns the memory after it.
    pub fn frame(&mut self, buttons: u8) -> Result<Memory> {
        let input = self.child.stdin.as_mut().expect("the input is piped");
        // If FCEUX is gone, the wait below says so.
        let _ = input.write_all(format!("{buttons}\n").as_bytes());
        let started = Instant::now();
        loop {
            let answer = self.frames.recv_timeout(POLL);
            (self.check)()?;
            let problem = match answer {
                Ok(memory) => return Ok(memory),
                Err(RecvTimeoutError::Timeout) if started.elapsed() < self.emulator.patience => {
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => format!(
                    "played no frame for {} seconds; it may have refused the ROM, or lack Lua",
                    self.emulator.patience.as_secs()
                ),
                Err(RecvTimeoutError::Disconnected) => {
                    let hint = if self.emulator.window { "; is there a display?" } else { "" };
                    format!("closed before the game was over{hint}")
                }
            };
            return Err(Error::Failed(format!(
                "FCEUX ({}) {problem}",
                self.emulator.program.display()
            )));
        }
    }
}

impl Drop for Fceux<'_> {
    fn drop(&mut self) {
        // FCEUX ignores a polite signal while a script waits, and a launcher may have children.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
