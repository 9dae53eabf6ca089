//! `evomino completions`.

use clap_complete::Shell;

use super::output;
use crate::Result;

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino completions bash > ~/.local/share/bash-completion/completions/evomino
  evomino completions zsh > ~/.zfunc/_evomino
  evomino completions fish > ~/.config/fish/completions/evomino.fish")]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn execute(self, mut program: clap::Command) -> Result<()> {
        // The generator panics on a failed write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "evomino", &mut script);
        output::print(&String::from_utf8_lossy(&script))
    }
}
