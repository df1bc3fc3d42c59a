//! `orogen export`, and what it shares with `orogen world export`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use orogen::Step;
use orogen::anvil::{Export, ExportOptions, Progress};

use crate::args::Disc;
use crate::graph::GraphArgs;
use crate::meter::{Meter, Tally};
use crate::output;

/// Write a disc of terrain as a save for Minecraft 1.21 to 26.3
///
/// The save has the seed and a copy of your packs, so the game continues the same terrain. It adds trees, ores and light
/// to the exported chunks, but no structures. Players start in the middle of the disc. Ctrl-C stops the export with
/// status 130, and the same command resumes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen export saves/valley --radius 64 --pack 26.3.jar --seed 42
  orogen export saves/mine --radius 16 --center -200,35 --pack 1.21.11.jar --pack mine --finished")]
pub struct Args {
    /// The save's folder: a new one, or an earlier export of the same world
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    disc: Disc,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

/// The options of every export.
#[derive(clap::Args)]
pub struct SaveArgs {
    /// Mark the chunks as finished, for map viewers. The game then adds no trees or ores
    #[arg(long)]
    finished: bool,
    /// The name in the game's list of worlds [default: the folder's name]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    name: Option<String>,
}

impl SaveArgs {
    pub fn options(&self, game: Option<&str>) -> ExportOptions {
        let mut options = ExportOptions::default();
        options.game = game.map(str::to_owned);
        options.finished = self.finished;
        options.name.clone_from(&self.name);
        options
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Args { folder, disc, save, graph } = args;
    graph.threads.start()?;
    let dimension = graph.dimension()?;
    // Loading it here shows its errors and warnings as the other commands do.
    graph.terrain_of(&dimension, Step::Terrain)?;
    let options = save.options(graph.game.as_deref());
    write(&Export::of_dimension(&dimension, graph.seed(), disc.center.0, disc.radius, &options)?, folder)
}

/// Writes the save while it shows the progress, and then says what the user should know of it.
pub fn write(export: &Export, folder: &Path) -> Result<ExitCode> {
    let tally = |done: Progress| Tally { total: done.total, made: done.written, skipped: done.skipped };
    let mut meter = Meter::start()?;
    let done = export.write(folder, |done| meter.show(tally(done)))?;
    let status = meter.finish("exported", tally(done));
    if status == ExitCode::SUCCESS {
        output::note(format_args!("{} is a save for Minecraft {}", folder.display(), export.game()));
        output::remark(
            "exported chunks have none of the game's structures, such as villages and strongholds",
        );
        export.notes().iter().for_each(output::remark);
    }
    Ok(status)
}
