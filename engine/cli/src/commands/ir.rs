//! `orogen ir`.

use anyhow::Result;
use orogen::{Query, Step, inspect};

use crate::eval::Backend;
use crate::graph::GraphArgs;
use crate::output;

/// Show a function, or the surface rules, at one stage of compilation
///
/// The text of every stage but the first is for reading, and may change in any release.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen ir --stage graph
  orogen ir --stage asm --kernel sample --function noise_router.continents
  orogen ir --kernel surface --pack 26.3.jar --dimension the_nether")]
pub struct Args {
    /// The stage
    #[arg(long, value_enum, default_value = "ssa")]
    stage: Stage,
    /// Which kernel to show, from ssa on
    #[arg(long, value_enum, default_value = "fill")]
    kernel: Kernel,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    /// The parsed graph, as JSON again
    Graph,
    /// After the game's rewrites: references inlined, caches numbered, slices added
    Rewritten,
    /// Orogen's optimised IR
    Ssa,
    /// Cranelift's IR
    Clif,
    /// Machine code
    Asm,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kernel {
    /// One point
    Sample,
    /// Many points at once
    SampleMany,
    /// A volume's values
    Fill,
    /// A volume's solid blocks
    Solid,
    /// The highest solid block of each column
    Heights,
    /// The dimension's surface rules, in place of a function
    Surface,
}

pub fn run(args: &Args) -> Result<()> {
    let stage = match args.stage {
        Stage::Graph => inspect::Stage::Graph,
        Stage::Rewritten => inspect::Stage::Rewritten,
        Stage::Ssa => inspect::Stage::Ssa,
        Stage::Clif => inspect::Stage::Clif,
        Stage::Asm => inspect::Stage::Asm,
    };
    // The JIT alone goes through every stage, and shares the earlier ones with the interpreter.
    let mut graph = args.graph.clone();
    graph.eval.backend = Backend::Jit;
    let query = match args.kernel {
        Kernel::Sample => Query::Sample,
        Kernel::SampleMany => Query::SampleMany,
        Kernel::Fill => Query::Fill,
        Kernel::Solid => Query::Solid,
        Kernel::Heights => Query::Heights,
        Kernel::Surface => {
            let terrain = graph.dimension()?.terrain(Step::Surface)?;
            return output::print(inspect::surface_listing(&terrain, stage)?.trim_end());
        }
    };
    output::print(inspect::listing(&graph.function()?, stage, query)?.trim_end())
}
