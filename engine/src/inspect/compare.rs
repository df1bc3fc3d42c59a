//! Where the difference between two terrains starts.

use std::collections::{BTreeSet, HashMap, HashSet};

use orogen_frontend::density::graph::{CacheKind, Graph, Mode, Node, NodeId};
use orogen_frontend::settings::Entry;
use orogen_runtime::Survey;

use super::outline::{Part, outline};
use crate::{Axis, Terrain};

/// Between the two eras all values differ in their last digits, so only more than this share counts.
const ROUNDING: f64 = 1e-3;
/// Masks a coordinate down to a multiple of 16.
const SECTION_CORNER: i32 = !15;

/// The entries that the noise step reads at blocks of any position, and how.
const READ_AT_ANY_BLOCK: [(Entry, Mode); 5] = [
    (Entry::FluidLevelFloodedness, Mode::Probe),
    (Entry::FluidLevelSpread, Mode::Probe),
    (Entry::Lava, Mode::Probe),
    (Entry::Barrier, Mode::Walk),
    (Entry::FinalDensity, Mode::Cell),
];

/// A named function whose values differ, although those of the functions that it refers to do not.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Its id, or its path in the noise settings.
    pub name: String,
    /// A block where it differs.
    pub block: [i32; 3],
    /// Its two values there.
    pub values: [f64; 2],
    /// Why, if a cache is the likely reason.
    pub cause: Option<String>,
}

/// The deepest functions, of those that both terrains name, whose values differ at any of `blocks`.
///
/// They are read as a chunk reads them. The two eras snap and interpolate in different places, so between them each
/// block is first moved to a corner of its section, where neither does. The blocks themselves are tried only for a
/// function that snaps or interpolates on its way to the terrain. A value that is past a limit is passed over.
pub fn origins(terrains: [&Terrain; 2], seed: i64, blocks: &[[i32; 3]]) -> Vec<Origin> {
    let [old_parts, new_parts] = terrains.map(parts);
    let mut old_reader = Reader::new(terrains[0], &old_parts, seed);
    let mut new_reader = Reader::new(terrains[1], &new_parts, seed);
    let same_era = terrains[0].precision() == terrains[1].precision();
    let agree = |[a, b]: [f64; 2]| {
        let close = !same_era && (a - b).abs() <= ROUNDING * a.abs().min(b.abs()).max(1.0);
        a == b || (a.is_nan() && b.is_nan()) || close
    };
    let corners: Vec<[i32; 3]> = blocks.iter().map(|block| block.map(|at| at & SECTION_CORNER)).collect();

    let old_indices: HashMap<&str, usize> = old_parts.iter().map(common_name).zip(0..).collect();
    let mut origins = Vec::new();
    // For each part so far, whether it differs or refers to one that does.
    let mut affected = Vec::with_capacity(new_parts.len());
    for (index, part) in new_parts.iter().enumerate() {
        let inherits = part.references.iter().any(|link| affected[link.target]);
        let found = origins.len();
        if let Some(&old_index) = old_indices.get(common_name(part)).filter(|_| !inherits) {
            let old = &old_parts[old_index];
            let grid_mode = old_reader.grid_mode(old).or(new_reader.grid_mode(part));
            let mode = grid_mode.unwrap_or(Mode::Cell);
            let tried = match (same_era, grid_mode) {
                (true, _) => [blocks, &[]],
                (false, Some(_)) => [blocks, &corners[..]],
                (false, None) => [&corners[..], &[]],
            };
            origins.extend(tried.into_iter().flatten().find_map(|&block| {
                let values =
                    [old_reader.value(old_index, mode, block)?, new_reader.value(index, mode, block)?];
                (!agree(values)).then(|| {
                    let cause = lone_flat_cache([old_reader.flat_cache(old), new_reader.flat_cache(part)]);
                    Origin { name: part.name.clone(), block, values, cause }
                })
            }));
        }
        affected.push(inherits || origins.len() > found);
    }
    origins
}

/// A part's name in both eras, which keep the aquifers' functions in different sections of the settings.
fn common_name(part: &Part) -> &str {
    Entry::from_path(&part.name).map_or(&part.name, |entry| entry.key())
}

fn lone_flat_cache(places: [Option<String>; 2]) -> Option<String> {
    let ([Some(place), None] | [None, Some(place)]) = places else { return None };
    Some(format!(
        "only one side has the `flat_cache` at {place}, which reads its input at y = 0, with x and z rounded down to \
         multiples of 4"
    ))
}

/// The paths of the files that only one terrain reads, or that the two read with different contents.
pub fn changed_files([before, after]: [&Terrain; 2]) -> Vec<String> {
    let paths: BTreeSet<_> = before.files().keys().chain(after.files().keys()).collect();
    paths.into_iter().filter(|&path| before.files().get(path) != after.files().get(path)).cloned().collect()
}

fn parts(terrain: &Terrain) -> Vec<Part> {
    let graph = terrain.0.terrain.program().graph();
    let settings = terrain.0.terrain.settings();
    let entries = settings.entries.iter().filter_map(|(entry, &node)| Some((entry.path(graph.era)?, node)));
    outline(graph, &terrain.0.named, entries)
}

/// The `flat_cache` and `interpolated` nodes that a chunk reads between the corners of their grids, each with the mode
/// in which it does.
fn exposed_grids(terrain: &Terrain) -> HashMap<NodeId, Mode> {
    let graph = terrain.0.terrain.program().graph();
    let settings = terrain.0.terrain.settings();
    let roots = READ_AT_ANY_BLOCK.iter().filter_map(|&(entry, mode)| Some((settings.entry(entry)?, mode)));
    let mut pending: Vec<_> = roots.collect();
    let mut seen = HashSet::new();
    let mut grids = HashMap::new();
    while let Some((node, mode)) = pending.pop() {
        if matches!(graph.nodes()[node], Node::Cache(CacheKind::Flat, _) | Node::Interpolated { .. }) {
            grids.entry(node).or_insert(mode);
        } else if seen.insert(node) {
            pending.extend(graph.children(node).into_iter().map(|child| (child, mode)));
        }
    }
    grids
}

/// The parts of one terrain.
struct Reader<'a> {
    graph: &'a Graph,
    survey: Survey,
    /// The value of each part, wherever any has been asked for.
    values: HashMap<([i32; 3], Mode), Vec<Option<f64>>>,
    grids: HashMap<NodeId, Mode>,
    /// The `flat_cache` nodes that can change the terrain: those among `grids`, and those whose input depends on y.
    flat_caches: HashSet<NodeId>,
}

impl<'a> Reader<'a> {
    fn new(terrain: &'a Terrain, parts: &[Part], seed: i64) -> Self {
        let compiled = terrain.0.terrain.program();
        let graph = compiled.graph();
        let seed = terrain.inner().graph().own_seed.unwrap_or(seed);
        let roots = parts.iter().map(|part| part.root).collect();
        let survey = Survey::new(graph, roots, seed, &compiled.options().limits);
        let grids = exposed_grids(terrain);
        let axes = graph.axes();
        let matters = |&node: &NodeId| {
            matches!(graph.nodes()[node], Node::Cache(CacheKind::Flat, _))
                && (grids.contains_key(&node) || axes[node].has(Axis::Y))
        };
        let flat_caches = graph.nodes().keys().filter(matters).collect();
        Self { graph, survey, values: HashMap::new(), grids, flat_caches }
    }

    /// The mode in which a chunk reads `part` between the corners of a grid that is written in it, if it does.
    fn grid_mode(&self, part: &Part) -> Option<Mode> {
        part.nodes.iter().find_map(|node| self.grids.get(node).copied())
    }

    /// Where `part` has a `flat_cache` that can change the terrain.
    fn flat_cache(&self, part: &Part) -> Option<String> {
        let node = part.nodes.iter().find(|node| self.flat_caches.contains(node))?;
        Some(self.graph.describe(*node))
    }

    fn value(&mut self, part: usize, mode: Mode, block: [i32; 3]) -> Option<f64> {
        self.values.entry((block, mode)).or_insert_with(|| self.survey.as_volumes(block, mode))[part]
    }
}
