//! Checks of a graph that evaluate nothing.

use orogen_frontend::density::graph::{Graph, Node, NodeId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::density::lower::{Request, Source};
use orogen_frontend::limits::Limits;
use orogen_runtime::Query;

use super::{Seen, load};
use crate::case::Case;
use crate::hosts::Hook;
use crate::pack::TestPack;

/// Parsing, serialising and parsing again gives the same graph.
pub fn round_trip(case: &Case) -> Result<Seen, String> {
    let Some(first) = load(case)? else { return Ok(Seen::default()) };
    let written: Vec<_> =
        first.roots.iter().map(|&root| first.graph.to_json(definition(&first.graph, root))).collect();
    let mut files = case.pack.files();
    let functions = files.iter_mut().filter(|(path, _)| path.contains("/density_function/"));
    functions.zip(&written).for_each(|((_, bytes), json)| *bytes = json.clone().into_bytes());

    let second = case.pack.load_files(files, case.pack.options());
    let second = second.map_err(|error| format!("the serialised pack does not load: {error}"))?;
    for (index, (&root, json)) in second.roots.iter().zip(&written).enumerate() {
        let again = second.graph.to_json(definition(&second.graph, root));
        if again != *json {
            return Err(format!("{} is written as {json} and then as {again}", TestPack::id(index)));
        }
    }
    let (before, after) = (tables(&first.graph), tables(&second.graph));
    match before.iter().zip(&after).find(|(before, after)| before != after) {
        Some((before, after)) => Err(format!("{before} comes back as {after}")),
        None if before.len() != after.len() => Err("the graph comes back with another size".to_owned()),
        None => Ok(Seen { variety: first.graph.nodes().len() >= 8, ..Seen::default() }),
    }
}

/// The IR's verifier accepts each kernel of each function that is read, after every pass.
pub fn verify(case: &Case) -> Result<Seen, String> {
    let Some(graph) = load(case)? else { return Ok(Seen::default()) };
    let source = Source::new(&graph.graph);
    for read in &case.reads {
        let [blend_alpha, blend_offset, blend_density, beardifier] =
            read.hooks.map(|hook| hook != Hook::Absent);
        let hooks = HookSet { blend_alpha, blend_offset, blend_density, beardifier };
        for query in Query::ALL {
            let request = Request { query, mode: read.mode, hooks, caches: read.caches, prune: true };
            let result = source.verify_passes(&[graph.roots[read.function]], &request, &Limits::default());
            result.map_err(|fault| format!("{query:?} of {}, {fault}", TestPack::id(read.function)))?;
        }
    }
    Ok(Seen { variety: graph.graph.nodes().len() >= 8, ..Seen::default() })
}

/// What the file that `root` names holds.
fn definition(graph: &Graph, root: NodeId) -> NodeId {
    match graph.nodes()[root] {
        Node::Reference { target, .. } => target,
        _ => root,
    }
}

/// Every entry of a graph as text, in which floats are exact.
fn tables(graph: &Graph) -> Vec<String> {
    let nodes = graph.nodes().iter().map(|entry| format!("{entry:?}"));
    let splines = graph.splines.iter().map(|entry| format!("{entry:?}"));
    nodes.chain(splines).chain(graph.noises.iter().map(|entry| format!("{entry:?}"))).collect()
}
