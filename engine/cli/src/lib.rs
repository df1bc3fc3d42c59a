//! The `orogen` command, as a library so that the Python package can install it too. This is no stable interface.

mod args;
mod array;
mod causes;
mod changes;
mod commands;
mod draw;
mod eval;
mod explanation;
mod footing;
mod graph;
mod heights;
mod interrupt;
mod meter;
mod notices;
mod output;
mod picture;
mod points;
mod progress;
mod sides;
mod view;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::Parser;

/// The work that the Python package has in common with the commands, so that both give the same results.
#[doc(hidden)]
pub mod shared {
    pub use crate::footing::nearest_footing;
    pub use crate::heights::HeightFinder;
    pub use crate::picture::{Host, Shot, View};
}

/// Compiles Minecraft's terrain density graphs to native code, exact to the bit
#[derive(Parser)]
#[command(
    name = "orogen",
    version,
    args_override_self = true,
    after_help = "\
Examples:
  orogen render                              Draw the embedded world in terrain.png
  orogen render --pack 26.3.jar --seed 42    Draw Minecraft's own
  orogen check --pack 26.3.jar --pack mine   Find the mistakes in a pack

Exit status: 0 for success, 1 for bad input or a failed check, 2 for wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command line `words`, of which the first is the program's name. It may end the process.
#[doc(hidden)]
pub fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = Cli::parse_from(words.into_iter().map(args::shield_position));
    cli.command.run().unwrap_or_else(|error| report(&error))
}

fn report(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        // The reader, such as `head`, has all that it wants.
        return ExitCode::SUCCESS;
    }
    match error.downcast_ref() {
        Some(orogen::Error::Pack(diagnostics)) => output::diagnostics(diagnostics),
        _ => output::error(format_args!("{error:#}")),
    }
    if error.is::<args::WrongUsage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_help_has_examples_that_parse() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  orogen ")).collect();
            assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
            for example in examples {
                // A remark follows two spaces.
                let words = example.trim().split(' ').take_while(|word| !["", ">", "|"].contains(word));
                let parsed = Cli::try_parse_from(words.map(|word| args::shield_position(word.into())));
                assert!(parsed.is_ok(), "{example}: {}", parsed.err().unwrap());
            }
        }
    }
}
