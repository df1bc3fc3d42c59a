//! A pack, and a sequence of reads of it.

use std::fmt;

use orogen_frontend::density::graph::Mode;
use orogen_runtime::{BlockBits, Volume};
use serde_json::Value;

use crate::hosts::Hook;
use crate::pack::TestPack;
use crate::setup::Setup;

/// One test of the compiled back ends against the reference evaluator.
#[derive(Clone, Debug)]
pub struct Case {
    /// The functions.
    pub pack: TestPack,
    /// The world's seed.
    pub seed: i64,
    /// Made in this order, all with one context for each seed.
    pub reads: Vec<Read>,
    /// What is compared with the reference evaluator.
    pub setups: Vec<Setup>,
    /// A dimension over the pack, whose biomes are compared too.
    pub biomes: Option<BiomeCase>,
}

/// A biome source with its climate, and a chunk to read it in.
#[derive(Clone, Debug)]
pub struct BiomeCase {
    /// The dimension's `biome_source`.
    pub source: Value,
    /// The router's function for each parameter. They may name the pack's functions and noises.
    pub climate: [Value; 6],
    /// The settings' `spawn_target`.
    pub spawn_targets: Vec<Value>,
    /// The dimension's lowest y.
    pub min_y: i32,
    /// The dimension's height.
    pub height: i32,
    /// The chunk's coordinates.
    pub chunk: [i32; 2],
}

impl BiomeCase {
    /// How many biomes a source may name.
    pub const BIOMES: usize = 5;

    /// The id of the biome with this number.
    pub fn id(number: usize) -> String {
        format!("t:b{number}")
    }
}

/// One call to a sampler, with the state of its context.
#[derive(Clone, Debug)]
pub struct Read {
    /// The function's number in the pack.
    pub function: usize,
    /// Where an old-era function is evaluated.
    pub mode: Mode,
    /// Whether the context is that of a second world, whose seed is one greater.
    pub other_world: bool,
    /// Whether the context's cache cells are on.
    pub caches: bool,
    /// As [`hooks`](crate::hosts::hooks) takes them.
    pub hooks: [Hook; 4],
    /// What is asked for.
    pub ask: Ask,
}

impl Read {
    /// A read in a chunk's mode, with caches and without hooks.
    pub fn new(function: usize, ask: Ask) -> Self {
        Self { function, mode: Mode::Cell, other_world: false, caches: true, hooks: Default::default(), ask }
    }
}

/// A method of `Sampler`, with its arguments.
#[derive(Clone, Debug)]
pub enum Ask {
    /// `sample`, once for each block.
    Sample(Vec<[i32; 3]>),
    /// `sample_many`.
    SampleMany(Vec<[i32; 3]>),
    /// `fill`, in the era's own float type.
    Fill(Volume),
    /// `fill`, in `f64`.
    FillWide(Volume),
    /// `fill_where`, with the [`mask`] of this number.
    FillWhere(Volume, u64),
    /// `solid`.
    Solid(Volume),
    /// `heights`.
    Heights(Volume),
    /// `bounds`.
    Bounds(Volume),
}

impl Ask {
    /// Every kind of read of `volume`, whose y step must be 1.
    pub fn all(volume: Volume) -> Vec<Self> {
        let blocks: Vec<_> = blocks(&volume).collect();
        vec![
            Self::Sample(blocks.clone()),
            Self::SampleMany(blocks),
            Self::Fill(volume),
            Self::FillWide(volume),
            Self::FillWhere(volume, 1),
            Self::Solid(volume),
            Self::Heights(volume),
            Self::Bounds(volume),
        ]
    }

    /// The volume, unless points are asked for.
    pub fn volume_mut(&mut self) -> Option<&mut Volume> {
        match self {
            Self::Sample(_) | Self::SampleMany(_) => None,
            Self::Fill(volume)
            | Self::FillWide(volume)
            | Self::FillWhere(volume, _)
            | Self::Solid(volume)
            | Self::Heights(volume)
            | Self::Bounds(volume) => Some(volume),
        }
    }
}

/// The blocks of a volume, in the order of its buffer.
pub fn blocks(volume: &Volume) -> impl Iterator<Item = [i32; 3]> + '_ {
    let [nx, ny, _] = volume.size().map(|size| size as usize);
    (0..volume.samples()).map(move |index| volume.position([index / ny % nx, index % ny, index / ny / nx]))
}

/// Some of a volume's samples, in layers that are empty, full, sparse or dense.
pub fn mask(volume: &Volume, number: u64) -> BlockBits {
    let mut random = fastrand::Rng::with_seed(number);
    let mut bits = BlockBits::default();
    bits.reset(volume);
    for layer in 0..bits.layers() {
        let full = bits.full_word(layer);
        match random.u8(..6) {
            0 => {}
            1 => bits.fill_layer(layer, true),
            2 => bits.layer_mut(layer).fill_with(|| (1u64 << random.u8(..64)) as u16 & full),
            _ => bits.layer_mut(layer).fill_with(|| random.u16(..) & full),
        }
    }
    bits
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}seed {}", self.pack, self.seed)?;
        if let Some(BiomeCase { source, climate, spawn_targets, min_y, height, chunk }) = &self.biomes {
            writeln!(f, "biome_source = {source}\nclimate = {}", Value::from(&climate[..]))?;
            writeln!(f, "spawn_target = {}", Value::from(&spawn_targets[..]))?;
            writeln!(f, "chunk {chunk:?}, min_y {min_y}, height {height}")?;
        }
        self.reads.iter().enumerate().try_for_each(|(index, read)| writeln!(f, "read {index}: {read:?}"))
    }
}
