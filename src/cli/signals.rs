//! Ctrl-C and SIGTERM. A hang-up is left alone, so that `nohup` works.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use signal_hook::{consts, flag};

use crate::{Error, Result};

/// Whether a signal has asked the program to stop.
pub(super) struct StopRequest(Arc<AtomicBool>);

impl StopRequest {
    /// From now on the signals no longer end the program, so someone must watch the request.
    pub fn listen() -> Result<Self> {
        let raised = Arc::default();
        for signal in [consts::SIGINT, consts::SIGTERM] {
            flag::register(signal, Arc::clone(&raised)).map_err(cannot_listen)?;
        }
        Ok(Self(raised))
    }

    pub fn is_made(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Turns a write past the file size limit into an error, where it would kill the program.
pub(super) fn survive_file_size_limit() -> Result<()> {
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default()).map_err(cannot_listen)?;
    Ok(())
}

fn cannot_listen(cause: std::io::Error) -> Error {
    Error::Failed(format!("cannot listen for signals: {cause}"))
}
