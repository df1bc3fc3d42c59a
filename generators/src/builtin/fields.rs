//! The pack's graphs, compiled, and one worker's means of reading them.

use std::sync::Arc;

use orogen_frontend::density::graph::Mode;
use orogen_runtime::{Context, Error, Options, Program, Sampler, Seeded, Volume};

use super::pack::FUNCTIONS;

/// A function of the pack that a generator reads. None depends on y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    FlatGround,
    HillsLevel,
    TerraceLevel,
    SmoothLevel,
    SmoothGround,
    Temperature,
    Moisture,
    Spookiness,
}

impl Field {
    pub const CLIMATE: [Self; 3] = [Self::Temperature, Self::Moisture, Self::Spookiness];

    /// In the order of the variants, which number the samplers.
    const ALL: [Self; 8] = [
        Self::FlatGround,
        Self::HillsLevel,
        Self::TerraceLevel,
        Self::SmoothLevel,
        Self::SmoothGround,
        Self::Temperature,
        Self::Moisture,
        Self::Spookiness,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::FlatGround => "flat_v1/ground",
            Self::HillsLevel => "hills_v1/level",
            Self::TerraceLevel => "biome_v1/level",
            Self::SmoothLevel => "biome_v2/level",
            Self::SmoothGround => "biome_v2/ground",
            Self::Temperature => "biome/temperature",
            Self::Moisture => "biome/moisture",
            Self::Spookiness => "biome/spookiness",
        }
    }
}

/// Functions of the pack in one program. Each kernel is compiled when it is first used.
#[derive(Clone)]
pub(super) struct Graphs {
    program: Program,
    pub samplers: Arc<[Sampler]>,
}

impl Graphs {
    /// Every [`Field`].
    pub fn fields(options: Options) -> Result<Self, Error> {
        Self::load(&Field::ALL.map(Field::name), options)
    }

    /// The functions `orogen:<name>`.
    pub fn load(names: &[&str], options: Options) -> Result<Self, Error> {
        let program = Program::new(Arc::clone(&FUNCTIONS.graph), options);
        let samplers = names.iter().map(|name| program.sampler(FUNCTIONS.node(name), Mode::Bare)).collect();
        Ok(Self { program, samplers })
    }

    pub fn seed(&self, seed: i64) -> SeededGraphs {
        SeededGraphs { seeded: self.program.seed(seed), samplers: self.samplers.clone() }
    }
}

/// The fields of one world.
pub(super) struct SeededGraphs {
    pub seeded: Seeded,
    samplers: Arc<[Sampler]>,
}

impl SeededGraphs {
    pub fn reader(&self) -> Reader {
        Reader { context: self.seeded.context(), samplers: self.samplers.clone() }
    }
}

pub(super) struct Reader {
    context: Context,
    samplers: Arc<[Sampler]>,
}

impl Reader {
    /// Reads a square grid from the block `[x, z]`, x fastest. `out` must have a square length.
    pub fn grid(&mut self, field: Field, [x, z]: [i32; 2], step: u32, out: &mut [f32]) -> Result<(), Error> {
        let side = out.len().isqrt() as u32;
        let volume = Volume::new([x, 0, z], [side, 1, side], [step, 1, step])?;
        self.samplers[field as usize].fill(&mut self.context, &volume, out)
    }

    /// Reads scattered blocks. The pack avoids every node whose point and volume paths differ by more than
    /// the sign of a zero, so these values are those of `grid`.
    pub fn points(&mut self, field: Field, blocks: &[[i32; 3]], out: &mut Vec<f64>) -> Result<(), Error> {
        out.resize(blocks.len(), 0.0);
        self.samplers[field as usize].sample_many(&mut self.context, blocks, out)
    }
}
