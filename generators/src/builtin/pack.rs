//! The embedded pack, and what the generators' code reads from its graphs.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use orogen_frontend::density::graph::{Graph, Node, NodeId};
use orogen_frontend::load::{Request, Root};
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs, Registry};

/// What messages call the pack.
pub const PACK_NAME: &str = "the embedded pack";

/// The path and text of each file of the folder `pack`, which is written for Minecraft 26.3.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/pack_files.rs"));

/// Orogen's own pack: the dimension `orogen:overworld`, and the functions of the built-in generators.
pub fn embedded_pack() -> PackSource {
    let files = FILES.iter().map(|&(path, text)| (path.to_owned(), text.as_bytes().into())).collect();
    PackSource::Memory { name: PACK_NAME.to_owned(), files }
}

/// The generators' functions, which are loaded once.
pub(super) static FUNCTIONS: LazyLock<Functions> = LazyLock::new(Functions::load);

/// Its methods take the name of a function without `orogen:`, and panic unless the pack has one of the right type.
pub(super) struct Functions {
    pub graph: Arc<Graph>,
    nodes: HashMap<String, NodeId>,
}

impl Functions {
    fn load() -> Self {
        let packs = Packs::open(vec![embedded_pack()], PackOptions::default()).expect("the pack opens");
        let mut ids = packs.ids(Registry::DensityFunction);
        ids.retain(|id| !id.starts_with("orogen:overworld/"));
        let roots = ids.into_iter().map(Root::Id).collect();
        let loaded = packs.load(&Request { roots, ..Request::default() }).expect("the pack is valid");
        let nodes = loaded.functions.into_iter().map(|function| (function.id, function.node)).collect();
        Self { graph: Arc::new(loaded.graph), nodes }
    }

    pub fn node(&self, name: &str) -> NodeId {
        self.nodes[&format!("orogen:{name}")]
    }

    /// The value of a constant, as it is written.
    pub fn number(&self, name: &str) -> f64 {
        let Node::Constant(value) = self.graph.nodes()[self.node(name)] else {
            panic!("{name} is not a constant")
        };
        // It was read as an `f32`, whose shortest text is 9.9 where the same `f64` has 9.899999618530273.
        (value as f32).to_string().parse().expect("a float's text reads back")
    }

    /// The ends of a clamp to whole numbers.
    pub fn limits(&self, name: &str) -> RangeInclusive<i32> {
        let Node::Clamp { min, max, .. } = self.graph.nodes()[self.node(name)] else {
            panic!("{name} is not a clamp")
        };
        min as i32..=max as i32
    }

    /// The period in blocks of each value noise in a function's own file, the longest first.
    pub fn periods(&self, name: &str) -> Vec<f64> {
        let mut periods = Vec::new();
        let mut pending = vec![self.node(name)];
        while let Some(node) = pending.pop() {
            match self.graph.nodes()[node] {
                Node::Reference { .. } => {}
                Node::ValueNoise { period, .. } => periods.push(period),
                _ => pending.extend(self.graph.children(node)),
            }
        }
        periods.sort_by(|a, b| b.total_cmp(a));
        periods
    }
}

/// The figures that both the graphs and the Rust code need. The pack is where they are written.
pub(super) static FIGURES: LazyLock<Figures> = LazyLock::new(|| Figures {
    level_height: FUNCTIONS.number("grid/level_height") as i32,
    plaza_radius: FUNCTIONS.number("grid/plaza_radius") as i32,
    ocean_depth: FUNCTIONS.number("grid/ocean_depth") as i32,
    mountain_level: FUNCTIONS.number("biome/mountain_level") as i32,
    sea_level: FUNCTIONS.number("biome_v2/sea_level") as f32,
});

pub(super) struct Figures {
    /// In blocks.
    pub level_height: i32,
    /// In chunks.
    pub plaza_radius: i32,
    /// The depth in blocks of the flat oceans.
    pub ocean_depth: i32,
    /// Ground from this level up is a mountain.
    pub mountain_level: i32,
    /// The height of the water in `biome_v2`.
    pub sea_level: f32,
}
