//! What every load says about a finished graph.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;

use crate::axes::Axis;
use crate::density::blame::{Blame, Cause};
use crate::density::graph::{BinaryKind, CacheKind, Era, Graph, Node, NodeId};
use crate::density::host::HookSet;
use crate::density::range::Range;
use crate::density::schema::contents::Word;
use crate::density::schema::rows::{LEFT, RIGHT};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::listed;
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::settings::Entry;

/// The old era's entries that are read block by block, in `Mode::Walk`.
const WALKED: [Entry; 4] = [Entry::Barrier, Entry::VeinToggle, Entry::VeinRidged, Entry::VeinGap];

impl Loader<'_> {
    pub fn warn_about_graph(&mut self, files: &[SettingsFile]) {
        let graph = &self.graph;
        let blame = Blame::new(graph, self.packs.game_pack(), &self.noise_files);
        let of_ranges = by_ranges(graph).into_iter();
        let mut found: Vec<_> =
            of_ranges.filter_map(|(node, found)| blame.locate(found, node, Cause::ValuesOf(node))).collect();
        found.extend(needs_mod(graph));
        if graph.era == Era::Old {
            let walked =
                files.iter().flat_map(|file| WALKED.iter().filter_map(|entry| *file.entries.get(entry)?));
            found.extend(by_traversal_order(graph, &blame, walked));
        }
        found.into_iter().for_each(|found| self.report.add(found));
    }
}

/// One warning for all the types that Orogen has built in and the game takes from a mod.
fn needs_mod(graph: &Graph) -> Option<Diagnostic> {
    let mod_type = |node: &Node| node.type_in(graph.era).filter(|known| known.name.is_from_mod());
    let uses: Vec<_> =
        graph.nodes.iter().filter_map(|(id, node)| Some((id, mod_type(node)?.name.id))).collect();
    let &(first, _) = uses.first()?;
    let types = listed(uses.iter().map(|&(_, type_id)| type_id).collect::<BTreeSet<_>>(), "and");
    let message = format!("the game needs the mod More Density Functions for {types}");
    let help = "Orogen has these built in; `orogen port` rewrites them as types of 26.3, which need no mod";
    Some(graph.origin(first)?.value().warning("needs-mod", message).with_help(help))
}

/// What the game objects to because of declared ranges.
fn by_ranges(graph: &Graph) -> Vec<(NodeId, Diagnostic)> {
    let ranges = graph.ranges(HookSet::ALL);
    let find = |(id, node): (NodeId, &Node)| match *node {
        Node::Binary(kind @ (BinaryKind::Min | BinaryKind::Max), left, right) => {
            Some((id, disjoint_sides(graph.era, kind, ranges[left], ranges[right])?))
        }
        Node::FindTopSurface { upper_bound, .. }
            if graph.era == Era::Modern && ranges[upper_bound].is_none() =>
        {
            let error = Diagnostic::error(
                "invalid-value",
                "`upper_bound` has no range, because it is never a number",
            );
            Some((
                upper_bound,
                error.with_help("look for a root or a logarithm of a negative value, or a division by 0"),
            ))
        }
        _ => None,
    };
    graph.nodes.iter().filter_map(find).collect()
}

/// The game's own warning.
fn disjoint_sides(era: Era, kind: BinaryKind, left: Range, right: Range) -> Option<Diagnostic> {
    if !left.is_apart(right) {
        return None;
    }
    let name = kind.word();
    let is_left_lower = left.hi < right.lo;
    let winner = if is_left_lower == (kind == BinaryKind::Min) { LEFT.key(era) } else { RIGHT.key(era) };
    let [a, b] = [left, right].map(|range| format!("[{}, {}]", range.lo as f32, range.hi as f32));
    let message = format!("the sides of this `{name}` cannot overlap: {a} and {b}");
    Some(
        Diagnostic::warning("disjoint-sides", message)
            .with_help(format!("`{winner}` always wins: write it alone")),
    )
}

/// What a node is inside of, on some path from a root.
#[derive(Clone, Copy, Default)]
struct Inside {
    interpolated: bool,
    /// One of the entries in [`WALKED`].
    walk: bool,
}

/// The places where the old era's value depends on the order in which the game goes through a chunk.
fn by_traversal_order(
    graph: &Graph,
    blame: &Blame<'_>,
    walked: impl Iterator<Item = NodeId>,
) -> Vec<Diagnostic> {
    let axes = graph.axes();
    let interpolating = graph.containing(|node| matches!(node, Node::Interpolated { .. }));
    let mut inside = SecondaryMap::<NodeId, Inside>::new();
    walked.for_each(|root| inside[root].walk = true);

    let mut found = Vec::new();
    for (id, node) in graph.nodes.iter().rev() {
        let here = inside[id];
        let what = match *node {
            Node::Cache(CacheKind::TwoD, input) if axes[input].has(Axis::Y) => Some((
                "a `cache_2d` whose input depends on y",
                "write `cache_once`, or take y out of the input",
            )),
            Node::Interpolated { .. } if here.interpolated => {
                Some(("an `interpolated` inside another", "remove the inner one"))
            }
            Node::Cache(CacheKind::AllInCell, input)
                if here.interpolated || here.walk && interpolating.contains(input) =>
            {
                Some(("a `cache_all_in_cell` in this place", "remove it, or write `cache_once`"))
            }
            _ => None,
        };
        if let Some((what, help)) = what {
            let message = format!(
                "in the game, the order of traversal decides the value of {what}; Orogen passes its input through"
            );
            found.push((id, Diagnostic::warning("traversal-order", message).with_help(help)));
        }
        // A flat cache reads its input on its own, outside the chunk's loop.
        if matches!(node, Node::Cache(CacheKind::Flat, _)) {
            continue;
        }
        for child in graph.children(id) {
            inside[child].interpolated |= here.interpolated || matches!(node, Node::Interpolated { .. });
            inside[child].walk |= here.walk;
        }
    }
    let readers =
        blame.readers(|id| inside[id].interpolated || matches!(graph.nodes[id], Node::Interpolated { .. }));
    let locate = |(id, warning): (NodeId, Diagnostic)| {
        let reader = readers[id].filter(|_| !matches!(graph.nodes[id], Node::Cache(CacheKind::TwoD, _)));
        blame.locate(warning, id, reader.map_or(Cause::ValuesOf(id), Cause::Reader))
    };
    found.into_iter().rev().filter_map(locate).collect()
}
