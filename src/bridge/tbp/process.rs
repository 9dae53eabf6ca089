//! Another program's bot, as a child process that is never waited for without a deadline.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError},
    },
    thread,
    time::{Duration, Instant},
};

use super::messages::{BotMessage, Envelope, HostMessage, read_line, shown};
use crate::{Error, Result};

/// How soon a stop is noticed while the bot is silent.
const POLL: Duration = Duration::from_millis(20);
/// How long a bot has to exit by itself.
const GRACE: Duration = Duration::from_millis(200);
/// The lines that may wait in either direction, which bounds the memory that a bot can make us use.
const BACKLOG: usize = 64;
/// Its standard error is read in lines of at most this many bytes.
const MAX_LOG_BYTES: u64 = 4096;

/// Why a bot gave no move.
#[derive(Debug)]
pub(crate) enum Stoppage {
    /// It suggested none.
    Resigned,
    /// It broke the rules or the protocol. The text follows "the bot".
    Forfeited(String),
    /// Not its doing: it could not be run, or the user has stopped the work.
    Failed(Error),
}

/// A running bot. Dropping it ends the process.
pub(super) struct Process {
    child: Child,
    to_bot: SyncSender<String>,
    /// An error is a line that could not be read.
    from_bot: Receiver<Result<BotMessage, String>>,
    last_words: LastWords,
}

/// The last thing that a bot wrote and that was no message. It often says what went wrong.
#[derive(Clone, Default)]
struct LastWords(Arc<Mutex<String>>);

impl LastWords {
    fn set(&self, line: &[u8]) {
        let text = shown(&String::from_utf8_lossy(line));
        if let (false, Ok(mut words)) = (text.is_empty(), self.0.lock()) {
            *words = text;
        }
    }

    fn get(&self) -> String {
        self.0.lock().map(|words| words.clone()).unwrap_or_default()
    }
}

impl Process {
    pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // A group of its own lets us end what a script has started, and keeps Ctrl-C from it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };

        let (to_bot, unsent) = mpsc::sync_channel::<String>(BACKLOG);
        let (heard, from_bot) = mpsc::sync_channel(BACKLOG);
        let last_words = LastWords::default();
        let [stray, logged] = [last_words.clone(), last_words.clone()];
        thread::spawn(move || unsent.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        thread::spawn(move || relay(stdout, &heard, &stray));
        thread::spawn(move || drain(stderr, &logged));
        Ok(Self { child, to_bot, from_bot, last_words })
    }

    pub fn send(&mut self, message: &HostMessage) -> Result<(), Stoppage> {
        match self.to_bot.try_send(format!("{}\n", message.to_json())) {
            Ok(()) => Ok(()),
            Err(TrySendError::Full(_)) => Err(self.forfeit("does not read its input")),
            Err(TrySendError::Disconnected(_)) => Err(self.departure("input")),
        }
    }

    /// The next message, if one comes within the `time`.
    pub fn listen(
        &mut self,
        time: Duration,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<Option<BotMessage>, Stoppage> {
        let start = Instant::now();
        loop {
            check().map_err(Stoppage::Failed)?;
            match self.from_bot.recv_timeout(time.saturating_sub(start.elapsed()).min(POLL)) {
                Ok(Ok(message)) => return Ok(Some(message)),
                Ok(Err(problem)) => {
                    return Err(self.forfeit(&format!("sent a bad message: {problem}")));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.departure("output")),
                Err(RecvTimeoutError::Timeout) if start.elapsed() >= time => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// With the bot's last words, if it had any.
    pub fn forfeit(&self, deed: &str) -> Stoppage {
        Stoppage::Forfeited(match self.last_words.get().as_str() {
            "" => deed.into(),
            words => format!("{deed}; it last wrote: {words}"),
        })
    }

    /// For a bot that has closed a `pipe`.
    fn departure(&mut self, pipe: &str) -> Stoppage {
        let deed = match self.exit_status() {
            Some(status) => format!("exited ({status})"),
            None => format!("closed its {pipe}"),
        };
        self.forfeit(&deed)
    }

    /// It sleeps first, so that the last words can arrive.
    fn exit_status(&mut self) -> Option<std::process::ExitStatus> {
        (0..GRACE.as_millis() / POLL.as_millis()).find_map(|_| {
            thread::sleep(POLL);
            self.child.try_wait().ok()?
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.send(&HostMessage::Quit).is_ok() {
            self.exit_status();
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Passes on the messages of known types, until either end leaves. A line that is no message at
/// all is taken for a log.
fn relay(output: impl Read, heard: &SyncSender<Result<BotMessage, String>>, stray: &LastWords) {
    let mut output = BufReader::new(output);
    while let Some(line) = read_line(&mut output).transpose() {
        let message = line.and_then(|line| match Envelope::open(&line) {
            Ok(envelope) => BotMessage::of(&envelope),
            Err(_) => {
                stray.set(&line);
                Ok(None)
            }
        });
        if message.transpose().is_some_and(|message| heard.send(message).is_err()) {
            break;
        }
    }
}

/// Keeps a bot's log from blocking it, and from flooding the terminal.
fn drain(log: impl Read, last_words: &LastWords) {
    let (mut log, mut line) = (BufReader::new(log), Vec::new());
    while let Ok(1..) = log.by_ref().take(MAX_LOG_BYTES).read_until(b'\n', &mut line) {
        last_words.set(&line);
        line.clear();
    }
}
