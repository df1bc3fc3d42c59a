//! `orogen completions`.

use anyhow::Result;
use clap::CommandFactory;

use crate::{Cli, output};

/// Print a script that completes orogen's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(orogen completions bash)
  orogen completions fish > ~/.config/fish/completions/orogen.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "orogen", &mut script);
    output::write_stdout(|out| out.write_all(&script))
}
