//! What the port learns from the old packs' loaded graph, and cannot see in one file.
//!
//! A function that does not load is not in the graph. It is then ported with no [`Facts`], and the check of the result
//! reports why.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Context, Shapes};
use super::hazards::{self, Spots};
use super::{document, parse};
use crate::axes::{Axes, Axis};
use crate::density::graph::{CacheKind, Era, Graph, Node, NodeId};
use crate::density::host::HookSet;
use crate::density::schema::OwnAxes;
use crate::density::schema::rows::SHIFTED_NOISE;
use crate::diagnostic::Diagnostic;
use crate::dimension::OVERWORLD;
use crate::load::loader::Loader;
use crate::load::noises::{Definition, NoiseUse};
use crate::settings::Entry;
use crate::source::json::{Document, Place, Value};
use crate::source::pack::{Packs, Registry};
use crate::version::GameVersion;

/// What is true of a function and all that it refers to.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// Its value, if that is all that it is.
    pub constant: Option<f64>,
    pub is_never_negative: bool,
    pub reads_y: bool,
    /// It has an `interpolated` that acts if the function is read block by block.
    pub interpolates: bool,
    /// It has a noise that the legacy random source replaces.
    pub has_replaced_noise: bool,
    /// It is 0 everywhere with that source.
    pub is_zero_with_legacy_source: bool,
    /// It reads the slides, the sampling or the terrain shaper of 1.18.2's settings.
    pub reads_shape: bool,
    /// It has a `flat_cache` that makes steps of 4 by 4 blocks, with no `interpolated` around it.
    pub has_steps: bool,
}

pub(super) struct Survey {
    /// By file, and then by the offset of the function in its text.
    written: FxHashMap<String, FxHashMap<usize, Facts>>,
    named: FxHashMap<String, Facts>,
    pub shapes: Shapes,
    /// The generator of each dimension.
    pub generators: Vec<Place>,
    /// The context that the game's own functions are written for in 26.3.
    pub native: Context,
    /// The context in which each of the pack's functions is first reached. The game's own settings come first, since
    /// they cannot be told to read a copy.
    pub first_contexts: FxHashMap<String, Context>,
    /// Notes on the constructs that 26.3 cannot imitate.
    pub hazards: Vec<Diagnostic>,
    /// Each `flat_cache` that makes steps in the terrain, and for which a plain cache can stand in.
    pub steps: Vec<Place>,
}

/// A node as some settings read it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Visit {
    node: NodeId,
    context: Context,
    spots: Spots,
}

impl Survey {
    pub fn new(old: &Packs) -> Self {
        let mut shapes = Shapes::default();
        let overworld = old.read_below_last_pack(Registry::NoiseSettings, OVERWORLD);
        let overworld = overworld.and_then(|file| parse(old, &file));
        let native = overworld.map_or(Context::USUAL, |file| shapes.context_of(file.root(), old.game()));
        let mut loader = Loader::new(old);
        let generators = generators(old);
        let roots = load_everything(&mut loader, all_settings(old, &generators), &mut shapes);
        let graph = &loader.graph;
        let facts = facts_of(graph, old.game());

        let mut survey = Self {
            written: FxHashMap::default(),
            named: loader
                .functions
                .iter()
                .map(|function| (function.id.clone(), facts[function.node]))
                .collect(),
            shapes,
            generators,
            native,
            first_contexts: FxHashMap::default(),
            hazards: Vec::new(),
            steps: Vec::new(),
        };
        // Where one value makes several nodes, the last is the whole of it.
        for node in graph.nodes.keys() {
            if let Some(value) = graph.origin(node).map(Place::value) {
                let file = survey.written.entry(value.document().file().to_owned()).or_default();
                file.insert(value.offset(), facts[node]);
            }
        }
        survey.follow(old, graph, &facts, roots);
        survey
    }

    /// The facts of the function that is written at `place`, if it loads.
    pub fn at(&self, place: &Place) -> Option<Facts> {
        let value = place.value();
        self.written.get(value.document().file())?.get(&value.offset()).copied()
    }

    /// The facts of the function file `id`.
    pub fn of(&self, id: &str) -> Facts {
        self.named.get(id).copied().unwrap_or_default()
    }

    /// Goes down from each root in turn, to learn how each node is read.
    fn follow(&mut self, old: &Packs, graph: &Graph, facts: &SecondaryMap<NodeId, Facts>, roots: Vec<Visit>) {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<Visit> = roots.into_iter().rev().collect();
        while let Some(visit) = pending.pop() {
            let Visit { node, context, spots } = visit;
            if !seen.insert(Visit { context: context.as_seen_with(facts[node]), ..visit }) {
                continue;
            }
            self.hazards.extend(hazards::at(old, graph, facts, node, spots));
            let mut below = |context, spots| {
                pending.extend(graph.children(node).into_iter().rev().map(|node| Visit {
                    node,
                    context,
                    spots,
                }));
            };
            match graph.nodes[node] {
                Node::Reference { ref id, .. } => {
                    self.first_contexts.entry(id.to_string()).or_insert(context);
                    below(context, spots);
                }
                Node::Interpolated { .. } if context.cell.is_some() => {
                    below(context.uninterpolated(), Spots::Corners)
                }
                Node::Cache(CacheKind::Flat, input) => {
                    if spots != Spots::Corners && facts[node].has_steps && !facts[input].reads_y {
                        self.steps.extend(graph.origin(node).cloned());
                        below(context.uninterpolated(), Spots::UnderSteps);
                    } else {
                        below(context.uninterpolated(), Spots::Corners);
                    }
                }
                Node::FindTopSurface { density, upper_bound, .. } => {
                    pending.push(Visit { node: upper_bound, ..visit });
                    pending.push(Visit { node: density, context: context.uninterpolated(), spots });
                }
                _ => below(context, spots),
            }
        }
    }
}

/// Loads all settings and functions into one graph, and gives the entries that the settings use.
fn load_everything(loader: &mut Loader<'_>, settings: Vec<Place>, shapes: &mut Shapes) -> Vec<Visit> {
    let old = loader.packs;
    let mut roots = Vec::new();
    for place in settings {
        let object = place.value();
        let Some(mut file) = loader.read_settings(OVERWORLD, object) else { continue };
        // Functions are shared between settings, so no noise may stand in for its file.
        loader.graph.legacy_random_source = false;
        let context = shapes.context_of(object, old.game());
        let mut entries: Vec<Entry> = Entry::all(Era::Old).collect();
        entries.sort_by_key(|&entry| entry != Entry::FinalDensity);
        for entry in entries {
            let node = file.written(entry, Era::Old).is_some().then(|| loader.entry(&mut file, entry));
            if let (Some(Some(node)), Some(spots)) = (node, Spots::of_entry(entry, object)) {
                roots.push(Visit { node, context: context.of_entry(entry), spots });
            }
        }
    }
    for id in old.ids(Registry::DensityFunction) {
        loader.function_file(&id);
    }
    roots
}

/// The game's settings and then the pack's, each time with the overworld first, and then those written in dimensions.
fn all_settings(old: &Packs, generators: &[Place]) -> Vec<Place> {
    let mut ids = old.ids(Registry::NoiseSettings);
    ids.sort_by_key(|id| (old.is_in_last_pack(Registry::NoiseSettings, id), id != OVERWORLD));
    let files = ids.iter().filter_map(|id| document(old, Registry::NoiseSettings, id));
    let mut settings: Vec<Place> = files.map(|file| file.root().place()).collect();
    for generator in generators {
        let inline =
            generator.value().get("settings").filter(|settings| settings.get("noise_router").is_some());
        settings.extend(inline.map(Value::place));
    }
    settings
}

/// The generator of each dimension, in its own file or in a world preset.
fn generators(old: &Packs) -> Vec<Place> {
    let files = |registry| old.ids(registry).into_iter().filter_map(move |id| document(old, registry, &id));
    let generator = |dimension: Value<'_>| dimension.get("generator").map(Value::place);
    let in_preset = |preset: Document| {
        let dimensions = preset.root().get("dimensions").into_iter().flat_map(Value::members);
        let last_of_each: BTreeMap<_, _> = dimensions.collect();
        last_of_each.into_values().filter_map(generator).collect::<Vec<_>>()
    };
    let own = files(Registry::Dimension).filter_map(|file| generator(file.root()));
    own.chain(files(Registry::WorldPreset).flat_map(in_preset)).collect()
}

fn facts_of(graph: &Graph, game: GameVersion) -> SecondaryMap<NodeId, Facts> {
    let axes = graph.axes();
    let ranges = graph.ranges(HookSet::ALL);
    let mut table = SecondaryMap::<NodeId, Facts>::new();
    for (id, node) in &graph.nodes {
        let children = graph.children(id);
        let any = |test: fn(Facts) -> bool| children.iter().any(|&child| test(table[child]));
        let definition = definition_with_legacy_source(graph, id, game);
        let mut facts = Facts {
            constant: graph.literal(id),
            is_never_negative: ranges[id].lo >= 0.0,
            reads_y: axes[id].has(Axis::Y),
            interpolates: any(|child| child.interpolates),
            has_replaced_noise: definition != Definition::File || any(|child| child.has_replaced_noise),
            is_zero_with_legacy_source: definition == Definition::Zero,
            reads_shape: any(|child| child.reads_shape),
            has_steps: any(|child| child.has_steps),
        };
        match *node {
            Node::Interpolated { .. } => facts = Facts { interpolates: true, has_steps: false, ..facts },
            Node::FindTopSurface { upper_bound, .. } => facts.interpolates = table[upper_bound].interpolates,
            Node::Slide { .. } | Node::TerrainShaperSpline { .. } => facts.reads_shape = true,
            Node::BlendedNoise(noise) => facts.reads_shape = noise.cell.is_some(),
            Node::Cache(_, input) | Node::Reference { target: input, .. } => {
                facts.constant = table[input].constant;
                facts.is_zero_with_legacy_source = table[input].is_zero_with_legacy_source;
            }
            _ => {}
        }
        if let Node::Cache(CacheKind::Flat, _) = node {
            let has_steps = axes[id].without(Axis::Y) != Axes::NONE;
            facts = Facts { reads_y: false, interpolates: false, has_steps, ..facts };
        } else if !children.is_empty() && !reads_y_itself(node) {
            facts.reads_y &= any(|child| child.reads_y);
        }
        table[id] = facts;
    }
    table
}

/// Whether the node would depend on y even if none of its children did.
fn reads_y_itself(node: &Node) -> bool {
    matches!(node.own_axes(), OwnAxes::Reads(axes) if axes.has(Axis::Y))
}

/// What the noise of `node` stands for under the legacy random source.
fn definition_with_legacy_source(graph: &Graph, node: NodeId, game: GameVersion) -> Definition {
    let (noise, used_as) = match graph.nodes[node] {
        Node::Noise { noise, .. } if graph.type_id(node) == Some(SHIFTED_NOISE) => (noise, NoiseUse::Shifted),
        Node::Noise { noise, .. } | Node::WeirdScaledSampler { noise, .. } => (noise, NoiseUse::Plain),
        Node::Shift(_, noise) => (noise, NoiseUse::Offset),
        _ => return Definition::File,
    };
    Definition::with_legacy_source(game, &graph.noises[noise].id, used_as)
}
