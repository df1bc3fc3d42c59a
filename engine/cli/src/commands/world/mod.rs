//! `orogen world`.

mod create;
mod export;
mod generate;
mod read;

use std::process::ExitCode;

use anyhow::Result;

/// Create, fill, inspect and export stored worlds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world create valley
  orogen world generate valley --radius 16
  orogen world render valley --view iso")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Create(Box<create::Args>),
    Generate(generate::Args),
    Info(read::InfoArgs),
    Blocks(read::BlocksArgs),
    Biomes(read::BiomesArgs),
    Verify(read::VerifyArgs),
    Render(read::RenderArgs),
    Export(export::Args),
}

pub fn run(args: &Args) -> Result<ExitCode> {
    match &args.command {
        Command::Create(args) => create::run(args)?,
        Command::Generate(args) => return generate::run(args),
        Command::Info(args) => read::info(args)?,
        Command::Blocks(args) => read::blocks(args)?,
        Command::Biomes(args) => read::biomes(args)?,
        Command::Verify(args) => read::verify(args)?,
        Command::Render(args) => read::render(args)?,
        Command::Export(args) => return export::run(args),
    }
    Ok(ExitCode::SUCCESS)
}
