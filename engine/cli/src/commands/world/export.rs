//! `orogen world export`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use orogen::anvil::Export;
use orogen::world::WorldReader;
use orogen::{Packs, PacksBuilder};

use crate::args::Threads;
use crate::commands::export::{SaveArgs, write};
use crate::progress;

/// Write a world's stored chunks, with their edits, as a save for Minecraft 1.21 to 26.3
///
/// The built-in generators' blocks and biomes become the game's nearest ones. Ctrl-C stops it with status 130, and the
/// same command resumes. If the world has changed by then, it starts again.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world export valley saves/valley
  orogen world export valley saves/valley --game 1.21.8 --finished")]
pub struct Args {
    /// The world's folder
    #[arg(value_name = "WORLD")]
    world: PathBuf,
    /// The save's folder: a new one, or an earlier export of the same world
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The release that will open the save [default: that of the world's packs, or else the newest]
    #[arg(long, value_name = "VERSION")]
    game: Option<String>,
    /// The packs that a minecraft_v2 world was made from, to go into the save whole. Repeatable
    #[arg(long = "pack", value_name = "PATH")]
    packs: Vec<PathBuf>,
    /// An overlay of those that was switched on. Repeatable
    #[arg(long = "overlay", value_name = "NAME", requires = "packs")]
    overlays: Vec<String>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.threads.start()?;
    let mut options = args.save.options(args.game.as_deref());
    if !args.packs.is_empty() {
        let packs = args.packs.iter().fold(Packs::builder(), PacksBuilder::path);
        options.packs = Some(args.overlays.iter().fold(packs, PacksBuilder::overlay));
    }
    let world = WorldReader::open(&args.world)?;
    write(&progress::spin("reading the chunks", || Export::of_world(world, &options))?, &args.folder)
}
