//! Minecraft's terrain, from a finished graph to chunks.
//!
//! A chunk is a list of steps over one working chunk, which a [`Filler`] runs. Each step has two [`Form`]s.

mod aquifer;
mod beardifier;
pub mod biomes;
mod carvers;
mod columns;
mod explain;
mod filler;
mod fluids;
mod indices;
mod math;
mod noise;
mod planes;
mod probe;
mod proto;
mod surface;
mod surface_level;
mod words;
mod workspace;

use std::ops::Range;
use std::sync::Arc;

use orogen_frontend::block::BlockState;
use orogen_frontend::dimension::Extent;
use orogen_frontend::settings::Settings;
use orogen_frontend::terrain::TerrainGraph;
use orogen_runtime::{Backend, Error, Listing, Options, Program, Simd};

pub use self::beardifier::{Adaptation, Beardifier, Piece};
use self::biomes::BiomeSource;
pub use self::carvers::Reach;
pub use self::columns::{HeightKind, Substance};
pub use self::explain::{Cause, Explanation};
pub use self::filler::Filler;
use self::fluids::Sea;
pub use self::indices::BlockOrder;
use self::proto::SharedPalette;
use self::surface::SurfaceStep;
pub use self::surface::{Met, SurfaceCause};

/// How the steps do their work. It never changes a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As the game does, one block at a time and with no short cut. The other form is held to this one.
    Plain,
    /// On many blocks at once, and skipping what cannot matter.
    Fast,
}

impl Form {
    fn on(backend: &Backend) -> Self {
        if matches!(backend, Backend::Reference) { Self::Plain } else { Self::Fast }
    }
}

/// One dimension's terrain, ready to make chunks for any seed. Cheap to clone.
#[derive(Clone)]
pub struct Terrain(Arc<Parts>);

struct Parts {
    graph: TerrainGraph,
    program: Program,
    form: Form,
    palette: SharedPalette,
    biomes: Option<BiomeSource>,
    surface: Option<Arc<SurfaceStep>>,
}

impl Terrain {
    /// The terrain of `graph`. Its steps are plain on the reference back end, and fast on the others. Kernels are
    /// compiled when first needed.
    ///
    /// # Errors
    /// If the graph is past a limit.
    pub fn new(graph: TerrainGraph, options: Options) -> Result<Self, Error> {
        let form = Form::on(&options.backend);
        Self::in_form(graph, options, form)
    }

    /// The same, with steps of either form over any back end.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn in_form(graph: TerrainGraph, options: Options, form: Form) -> Result<Self, Error> {
        let program = Program::new(graph.graph.clone(), options);
        let palette = SharedPalette::new(&graph.palette);
        let source = |biomes| BiomeSource::in_form(&program, biomes, graph.level, form);
        let biomes = graph.biomes.as_ref().map(source).transpose()?;
        let step = |material| SurfaceStep::new(&program, &graph, material, form);
        let surface = graph.material.as_ref().map(step).transpose()?;
        Ok(Self(Arc::new(Parts { graph, program, form, palette, biomes, surface })))
    }

    /// What it was made from.
    pub fn graph(&self) -> &TerrainGraph {
        &self.0.graph
    }

    /// The noise settings.
    pub fn settings(&self) -> &Settings {
        &self.0.graph.settings
    }

    /// Every state that a chunk can have, each once, and air first. Its chunks' sections share this palette.
    pub fn block_states(&self) -> &[BlockState] {
        &self.0.palette.states
    }

    /// The biome source, unless only the noise step was loaded.
    pub fn biomes(&self) -> Option<&BiomeSource> {
        self.0.biomes.as_ref()
    }

    /// The text of the surface rules' kernel.
    ///
    /// # Errors
    /// If the rules were not loaded or are in their plain form, or the back end has no such text.
    pub fn surface_listing(&self, listing: Listing) -> Result<String, Error> {
        let text = self.0.surface.as_ref().and_then(|surface| surface.listing(listing));
        text.unwrap_or_else(|| Err(Error::Request("the terrain has no compiled surface rules".to_owned())))
    }

    /// The program that holds the settings' functions.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// A worker for the world with this seed. Clone it for more workers, which then share its noise tables.
    pub fn filler(&self, seed: i64) -> Filler {
        let seeded = self.0.program.seed(self.0.graph.own_seed.unwrap_or(seed));
        Filler::new(self.clone(), seeded, seed)
    }

    fn form(&self) -> Form {
        self.0.form
    }

    fn simd(&self) -> Simd {
        self.0.program.options().simd
    }

    fn sea(&self) -> Sea {
        Sea::new(self.settings().sea_level, &self.settings().default_fluid)
    }
}

fn range_of(extent: Extent) -> Range<i32> {
    extent.min_y..extent.end()
}
