//! Borrows the terminal, runs a screen in it, and gives it back whatever happens.

use std::{
    env,
    io::{self, IsTerminal},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use ratatui::{
    DefaultTerminal,
    crossterm::{
        event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers},
        terminal::is_raw_mode_enabled,
    },
};

use super::window::{Screen, Window};
use crate::{Error, Result, measure::JobControl};

const FRAME: Duration = Duration::from_millis(33);
/// A stalled connection or a suspended process does not make the game leap ahead.
const LONGEST_TICK: Duration = Duration::from_millis(250);

/// Whether there is a keyboard to read and a screen to draw on.
pub(crate) fn has_terminal() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Shows `screen` until it is done or the user quits. Ctrl-C and a stopped `control` interrupt it.
pub(super) fn show(screen: &mut impl Screen, control: &JobControl) -> Result<()> {
    let failed = |cause| Error::Failed(format!("cannot use the terminal: {cause}"));
    let colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut window = Window::new(screen, colour);
    let mut terminal = RawTerminal::new().map_err(failed)?;
    let mut last_tick = Instant::now();
    while window.is_open() {
        control.check()?;
        let elapsed = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
        window.tick(elapsed.min(LONGEST_TICK));
        terminal.screen.draw(|frame| window.draw(frame.buffer_mut())).map_err(failed)?;

        // Every waiting key is taken, or a held one would outrun a busy screen.
        let mut patience = FRAME.saturating_sub(last_tick.elapsed());
        while let Some(key) = terminal.next_key(std::mem::take(&mut patience)).map_err(failed)? {
            match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                // Raw mode delivers Ctrl-C as a key, not as a signal.
                (KeyCode::Char('c'), true) => return Err(Error::Interrupted),
                (KeyCode::Char(letter), false) => {
                    window.press(KeyCode::Char(letter.to_ascii_lowercase()));
                }
                (code, false) => window.press(code),
                (_, true) => {}
            }
        }
    }
    Ok(())
}

/// The terminal in raw mode on its alternate screen, until this is dropped or a thread panics.
struct RawTerminal {
    screen: DefaultTerminal,
    keys: Receiver<io::Result<KeyEvent>>,
    /// The thread that reads the keys ends when this is gone.
    _listening: Arc<()>,
}

impl RawTerminal {
    fn new() -> io::Result<Self> {
        let screen = ratatui::try_init().inspect_err(|_| restore())?;
        let (sender, keys) = mpsc::channel();
        let listening = Arc::new(());
        let wanted = Arc::downgrade(&listening);
        // Reading a terminal that has hung up never returns, so it must not hold up the exit.
        thread::spawn(move || {
            while wanted.strong_count() > 0 {
                if let Some(key) = read_key().transpose() {
                    sender.send(key).ok();
                }
            }
        });
        Ok(Self { screen, keys, _listening: listening })
    }

    fn next_key(&self, patience: Duration) -> io::Result<Option<KeyEvent>> {
        match self.keys.recv_timeout(patience) {
            Ok(key) => key.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}

impl Drop for RawTerminal {
    fn drop(&mut self) {
        // A panic has restored it already. Doing so twice would put the cursor over the message.
        if is_raw_mode_enabled().unwrap_or(true) {
            restore();
        }
    }
}

/// If this fails, the terminal is gone and there is nobody to tell.
fn restore() {
    ratatui::try_restore().ok();
}

fn read_key() -> io::Result<Option<KeyEvent>> {
    Ok(match event::poll(FRAME)?.then(event::read).transpose()? {
        Some(Event::Key(key)) if key.kind != KeyEventKind::Release => Some(key),
        _ => None,
    })
}
