//! Minecraft's chunk fill: from densities to ground, seas, aquifers and ore veins.
//!
//! The fill asks the final density only for its sign, as columns of bits, and works on those bits. Exact
//! densities are computed for the few blocks where an aquifer may build a barrier.

mod aquifer;
mod beardifier;
pub mod biomes;
mod columns;
mod filler;
mod fluids;
mod planes;
mod probe;
mod surface_level;
mod veins;

use std::sync::Arc;

use orogen_frontend::density::graph::{BinaryKind, Era, Graph, Mode, Node, NodeId};
use orogen_frontend::settings::{Entry, Settings};
use orogen_runtime::{Error, Options, Program, Sampler};

use self::aquifer::AquiferInputs;
pub use self::beardifier::{Adaptation, Beardifier, Piece};
pub use self::columns::{HeightKind, Substance};
pub use self::filler::Filler;
use self::fluids::Sea;
use self::planes::Materials;
use self::surface_level::SurfaceFunction;
use self::veins::Veins;
use crate::chunk::{BlockState, intern};

/// One dimension's noise settings, ready to fill chunks for any seed. Cheap to clone.
#[derive(Clone)]
pub struct Terrain(Arc<Parts>);

struct Parts {
    settings: Settings,
    program: Program,
    density: Sampler,
    sea: Sea,
    materials: Materials,
    /// Present if there are aquifers, and in the old era whenever it was loaded.
    surface: Option<SurfaceFunction>,
    /// The modern era's `chunk_surface_level`, if it was loaded.
    chunk_surface: Option<Sampler>,
    aquifers: Option<AquiferInputs>,
    veins: Veins,
}

impl Terrain {
    /// The terrain of `settings`, whose functions are in `graph`. Kernels are compiled when first needed.
    ///
    /// # Errors
    /// If `settings` lacks a function that the fill needs or has a malformed block state, or the graph is past a
    /// limit.
    pub fn new(mut graph: Graph, settings: &Settings, options: Options) -> Result<Self, Error> {
        let mut density = entry(settings, Entry::FinalDensity)?;
        if graph.era == Era::Old {
            let beardifier = graph.push(Node::Beardifier);
            density = graph.push(Node::Binary(BinaryKind::Add, density, beardifier));
        }
        let surface = surface_level::derive_level(&mut graph, settings);
        let exclusion = aquifer::derive_exclusion(&mut graph, settings)?;
        let barren = veins::derive_barren(&mut graph, settings)?;

        let program = Program::new(Arc::new(graph), options)?;
        let materials = Materials::new(settings.default_block.clone(), settings.default_fluid.clone());
        let aquifers = settings.aquifers_enabled.then(|| AquiferInputs::new(&program, settings, exclusion));
        if settings.aquifers_enabled && surface.is_none() {
            return Err(missing(settings, "surface level"));
        }
        Ok(Self(Arc::new(Parts {
            density: program.sampler(density, Mode::Cell),
            sea: Sea::new(settings.sea_level, materials.fluid()),
            surface: surface.map(|level| SurfaceFunction::new(&program, settings, level)),
            chunk_surface: (settings.entry(Entry::ChunkSurfaceLevel))
                .map(|level| program.sampler(level, Mode::Bare)),
            aquifers: aquifers.transpose()?,
            veins: Veins::new(&program, settings, &barren)?,
            settings: settings.clone(),
            materials,
            program,
        })))
    }

    /// The noise settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Every state that a chunk can have, each once, and air first.
    pub fn block_states(&self) -> Vec<BlockState> {
        let mut states = Vec::new();
        for state in self.0.materials.states().iter().chain(self.0.veins.states()) {
            intern(&mut states, state);
        }
        states
    }

    /// The program that holds the settings' functions.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// A worker for the world with this seed. Clone it for more workers, which then share its noise tables.
    pub fn filler(&self, seed: i64) -> Filler {
        Filler::new(self.clone(), self.0.program.seed(seed))
    }
}

fn entry(settings: &Settings, entry: Entry) -> Result<NodeId, Error> {
    settings.entry(entry).ok_or_else(|| missing(settings, entry.key()))
}

fn missing(settings: &Settings, function: &str) -> Error {
    Error::Request(format!("the noise settings {} were loaded without their {function}", settings.id))
}

/// The game's linear map of `value` from one interval to another.
fn remap(value: f64, from: [f64; 2], to: [f64; 2]) -> f64 {
    lerp((value - from[0]) / (from[1] - from[0]), to)
}

/// As [`remap`], but it stops at the ends.
fn remap_clamped(value: f64, from: [f64; 2], to: [f64; 2]) -> f64 {
    match (value - from[0]) / (from[1] - from[0]) {
        share if share < 0.0 => to[0],
        share if share > 1.0 => to[1],
        share => lerp(share, to),
    }
}

fn lerp(share: f64, [first, second]: [f64; 2]) -> f64 {
    first + share * (second - first)
}

/// `value.floor() as i32`, without the call into the C library that `floor` is on plain x86-64.
fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((value < f64::from(truncated)).into())
}

/// The positions of the set bits of `word`, lowest first.
fn ones(mut word: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
