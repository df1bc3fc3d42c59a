//! `orogen explain`.

use anyhow::Result;
use orogen::Step;

use crate::args::{Coords, Stage};
use crate::causes::BlockReport;
use crate::explanation::Report;
use crate::graph::GraphArgs;
use crate::output;

/// Show why a block is what it is, and why a function has its value there
///
/// It lists the named functions under this one, each with its value at the block, its declared range, its share
/// of the work, its file, and the branches that it took. The first node to give NaN is marked. The work is that of
/// this one block: `orogen profile` gives a chunk's.
///
/// Without --function, it goes on to the block itself: its state, its biome, and the density, aquifer, rule or
/// carver that made it so.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen explain -17,65,-17
  orogen explain 8,40,8 --pack 26.3.jar --stage surface
  orogen explain 0,64,0 --pack 26.3.jar --pack my-pack --function noise_router.depth --json")]
pub struct Args {
    /// The block
    #[arg(value_name = "X,Y,Z")]
    block: Coords<3>,
    /// The stage after which the block is explained [default: terrain, if the packs have all that it needs]
    #[arg(long, value_enum)]
    stage: Option<Stage>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let seed = args.graph.seed();
    let functions = Report::new(&args.graph.function()?, &args.graph.function, seed, args.block.0)?;
    let block = match args.stage {
        Some(stage) => Some(block_report(args, seed, stage.step())?),
        // The functions are worth showing even where the packs make no block.
        None if args.graph.is_terrain() => {
            block_report(args, seed, Step::Terrain).inspect_err(|_| note_no_block()).ok()
        }
        None => None,
    };
    if args.json {
        let mut json = functions.to_json();
        json["block"] = block.as_ref().map(BlockReport::to_json).into();
        return output::print(format_args!("{json:#}"));
    }
    output::remark("the costs are those of one block; `orogen profile` says what makes a chunk slow");
    output::write_stdout(|out| {
        functions.write_text(out)?;
        let Some(block) = &block else { return Ok(()) };
        writeln!(out)?;
        block.write_text(out)
    })
}

fn block_report(args: &Args, seed: i64, step: Step) -> Result<BlockReport> {
    let terrain = args.graph.terrain_of(&args.graph.dimension()?, step)?;
    Ok(BlockReport::new(&terrain, seed, args.block.0, step)?)
}

fn note_no_block() {
    output::remark(
        "the block itself cannot be explained: `--stage terrain` says why, and an earlier stage may do",
    );
}
