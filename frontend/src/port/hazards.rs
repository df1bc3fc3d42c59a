//! The constructs whose values 26.3 cannot give, and the places where that shows in the terrain.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;

use super::Porter;
use super::json::Style;
use super::survey::Facts;
use crate::density::graph::{CacheKind, Graph, Node, NodeId};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::quoted;
use crate::settings::Entry;
use crate::source::json::Value;
use crate::source::pack::{Packs, Registry};

const STEPS_HELP: &str = "no type of 26.3 makes those steps, so the terrain now follows the input block by block: keep \
                          that, or put an `interpolated` around it, which is as cheap as before";

/// The positions at which a function is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Spots {
    /// Only where x and z are multiples of 4.
    Corners,
    /// There, and at the sites where aquifers test for the deep dark. The game's own terrain changes in that way too.
    CornersAndSites,
    /// At corners only because of a `flat_cache` above it, which is then the one to note.
    UnderSteps,
    Anywhere,
}

impl Spots {
    /// Where `settings` read `entry`, unless they have switched it off.
    pub fn of_entry(entry: Entry, settings: Value<'_>) -> Option<Self> {
        let is_on = |key| settings.get(key).and_then(Value::as_bool) == Some(true);
        match entry {
            Entry::FinalDensity => Some(Self::Anywhere),
            Entry::Barrier | Entry::FluidLevelFloodedness | Entry::FluidLevelSpread | Entry::Lava => {
                is_on("aquifers_enabled").then_some(Self::Anywhere)
            }
            Entry::VeinToggle | Entry::VeinRidged | Entry::VeinGap => {
                is_on("ore_veins_enabled").then_some(Self::Anywhere)
            }
            Entry::Erosion | Entry::Depth if is_on("aquifers_enabled") => Some(Self::CornersAndSites),
            _ => Some(Self::Corners),
        }
    }
}

/// The note on `node`, if the pack's author wrote it and 26.3 cannot give its values at `spots`.
pub(super) fn at(
    old: &Packs,
    graph: &Graph,
    facts: &SecondaryMap<NodeId, Facts>,
    node: NodeId,
    spots: Spots,
) -> Option<Diagnostic> {
    let is_between_corners = spots == Spots::Anywhere;
    let shows_steps = is_between_corners && facts[node].has_steps;
    let (code, message, help) = match graph.nodes[node] {
        Node::Cache(CacheKind::Flat, _) if shows_steps => (
            "flat-cache",
            "this `flat_cache` held its value over 4 by 4 blocks, and is read between their corners".to_owned(),
            STEPS_HELP,
        ),
        Node::Reference { ref id, .. } if shows_steps && !old.is_in_last_pack(Registry::DensityFunction, id) => (
            "flat-cache",
            format!(
                "the `flat_cache` in the game's {} held its value over 4 by 4 blocks, and is read between their corners",
                quoted(id)
            ),
            STEPS_HELP,
        ),
        Node::Cache(CacheKind::TwoD, input) if facts[input].reads_y => (
            "traversal-order",
            "this `cache_2d` has an input that depends on y, so the old game may have repeated one height's value \
             down a column, which the comparison cannot show"
                .to_owned(),
            "it is now a `cache`, which reads each height; for one height, put a `slice` on y inside it",
        ),
        Node::EndIslands => (
            "end-islands",
            "the main island of this `end_islands` loses its steps of 8 blocks, and the empty rings beyond 370,000 \
             blocks are gone"
                .to_owned(),
            "the game's own End changed in the same way; under an `interpolated` 8 blocks wide, the island is as before",
        ),
        Node::Slide { .. } if is_between_corners => (
            "between-corners",
            "this `slide` moved in steps of a cell, and is now smooth".to_owned(),
            "put an `interpolated` around it, under which the two are equal",
        ),
        Node::BlendedNoise(noise) if is_between_corners && noise.cell.is_some() => (
            "between-corners",
            "this `old_blended_noise` had one value for each cell, and is now smooth".to_owned(),
            "put an `interpolated` around it, under which the two are equal",
        ),
        Node::FindTopSurface { upper_bound, .. } if is_between_corners && facts[upper_bound].reads_y => (
            "top-surface",
            "the `upper_bound` of this `find_top_surface` depends on y, and 26.3 reads it at y = 0".to_owned(),
            "give it a bound that holds at every height",
        ),
        _ => return None,
    };
    let value = graph.origin(node)?.value();
    old.is_last_pack(value.document().pack()?).then(|| value.warning(code, message).with_help(help))
}

impl Porter<'_> {
    /// See [`super::Ported::without_steps`].
    pub(super) fn without_steps(&mut self) -> BTreeMap<String, Vec<u8>> {
        let mut by_file = BTreeMap::new();
        for place in &self.survey.steps {
            let document = place.value().document();
            let (_, offsets) = by_file.entry(document.file()).or_insert_with(|| (document, BTreeSet::new()));
            offsets.insert(place.value().offset());
        }
        let mut files = BTreeMap::new();
        for (path, (document, offsets)) in by_file {
            let root = self.json.import(document.root());
            for id in self.json.descendants(root) {
                if self.json.place(id).is_some_and(|place| offsets.contains(&place.value().offset())) {
                    self.json.set_type(id, "cache_2d");
                }
            }
            let outside_overlay = path.split_once('/').filter(|(top, _)| *top != "data");
            let path = outside_overlay.map_or(path, |(_, rest)| rest);
            let text = self.json.write(root, &Style::default(), self.old.limits().file_size);
            files.extend(text.map(|text| (path.to_owned(), text.into_bytes())));
        }
        files
    }
}
