//! `orogen explain`.

use anyhow::Result;

use crate::args::Coords;
use crate::explanation::Report;
use crate::graph::GraphArgs;
use crate::output;

/// Show why a function has its value at one block
///
/// It lists the named functions under this one, each with its value at the block, its declared range, its share
/// of the work, its file, and the branches that it took. The first node to give NaN is marked.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen explain -17,65,-17
  orogen explain 0,64,0 --pack 26.3.jar --pack my-pack --function noise_router.depth --json")]
pub struct Args {
    /// The block
    #[arg(value_name = "X,Y,Z")]
    block: Coords<3>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let report = Report::new(&args.graph.function()?, &args.graph.function, args.graph.seed(), args.block.0)?;
    if args.json {
        return output::print(format_args!("{:#}", report.to_json()));
    }
    output::write_stdout(|out| report.write_text(out))
}
