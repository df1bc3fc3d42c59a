//! A function as text, at each stage of its compilation.

use orogen_frontend::density::rewrite::rewrite;
use orogen_runtime::Listing;

use crate::{Error, Function, Query, Terrain};

/// A stage of compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The parsed graph, as JSON again.
    Graph,
    /// The graph after the game's rewrites.
    Rewritten,
    /// The optimised IR.
    Ssa,
    /// Cranelift's IR.
    Clif,
    /// Machine code.
    Asm,
}

/// The text of `function` at `stage`. From [`Stage::Ssa`] on, it is that of the kernel for `query`.
pub fn listing(function: &Function, stage: Stage, query: Query) -> Result<String, Error> {
    let graph = function.0.program.graph();
    let root = function.0.root;
    let listing = match stage {
        Stage::Graph => return Ok(graph.to_json(root)),
        Stage::Rewritten => {
            let rewritten = rewrite(graph);
            return Ok(rewritten.graph.to_text(rewritten.root(root)));
        }
        Stage::Ssa => Listing::Ssa,
        Stage::Clif => Listing::Clif,
        Stage::Asm => Listing::Asm,
    };
    let (sampler, query) = query.kernel(function);
    Ok(sampler.listing(query, listing)?)
}

/// The text of the kernel of a terrain's surface rules, from [`Stage::Ssa`] on.
pub fn surface_listing(terrain: &Terrain, stage: Stage) -> Result<String, Error> {
    let listing = match stage {
        Stage::Graph | Stage::Rewritten => {
            let message = "surface rules have no graph: their stages are ssa, clif and asm";
            return Err(orogen_runtime::Error::Request(message.to_owned()).into());
        }
        Stage::Ssa => Listing::Ssa,
        Stage::Clif => Listing::Clif,
        Stage::Asm => Listing::Asm,
    };
    Ok(terrain.inner().surface_listing(listing)?)
}
