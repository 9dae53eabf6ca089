//! `evomino lab`.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

use super::{args::setting, output, signals::StopRequest};
use crate::{Result, lab::Server};

/// Watch a population evolve in the browser, and turn the knobs
///
/// The page is served to this machine alone, and needs the token in the address that is printed.
/// It trains on all cores, into ordinary run folders. Ctrl-C ends it, and keeps every finished
/// generation.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino lab
  evomino lab my-runs --port 0 --no-open")]
pub(super) struct Args {
    /// The folder whose runs and studies are shown, and where new ones go
    #[arg(default_value = "results/runs")]
    folder: PathBuf,
    /// The port to listen on; 0 picks a free one [default: 8787, or a free one]
    #[arg(long, value_name = "N", value_parser = setting::<u16>)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (stop, server) = (StopRequest::listen()?, Server::new(&self.folder, self.port, cores)?);
        output::print(&server.address())?;
        let folder = self.folder.display();
        output::note(&format!(
            "The lab is at this address, with the runs in {folder}. Ctrl-C ends it."
        ));
        if !self.no_open {
            open_in_browser(server.address());
        }
        server.serve(|| stop.is_made())
    }
}

/// Asks the system's opener, which may not return until the browser ends.
fn open_in_browser(address: String) {
    let opener: &[&str] = match std::env::consts::OS {
        "macos" => &["open"],
        "windows" => &["rundll32", "url.dll,FileProtocolHandler"],
        _ => &["xdg-open"],
    };
    thread::spawn(move || {
        let mut command = Command::new(opener[0]);
        command.args(&opener[1..]).arg(address);
        let status =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
        if !status.is_ok_and(|status| status.success()) {
            output::note("note: no browser could be opened, so open the address yourself");
        }
    });
}
