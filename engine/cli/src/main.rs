//! The `orogen` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    orogen_cli::run(std::env::args_os())
}
