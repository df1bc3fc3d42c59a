//! The bare ground of each generator: heights, biomes, soil and water.

mod plane;
pub(super) mod smooth;
pub(super) mod terraces;

use orogen_runtime::Error;

pub(super) use self::plane::Plane;
pub(super) use self::smooth::Smooth;
pub(super) use self::terraces::Terraces;
use super::biome::{Climate, Relief};
use super::canvas::{Canvas, MIN_Y};
use super::pack::FIGURES;
use super::{Biome, Block};

/// The blocks of soil between a column's top block and the stone.
pub(super) const SOIL_DEPTH: i32 = 2;
/// A taiga lies under snow below this temperature.
const TAIGA_SNOW_BELOW: f64 = 0.31;
/// The bed is gravel, not sand, under more water than this.
const SANDY_DEPTH: i32 = 3;

/// Ground that can be read a chunk at a time.
pub(super) trait Land: Send {
    fn plot(&mut self, chunk: [i32; 2]) -> Result<Plot, Error>;
}

/// Ground that can also be read at scattered places, as decoration that crosses chunks needs.
pub(super) trait Wilderness: Land {
    /// The most that the ground may fall, in blocks, across a chunk with a clearing.
    fn clearing_fall(&self) -> f32;

    /// Replaces `out` with the columns at the blocks `[x, z]`, as `plot` has them.
    fn columns(&mut self, places: &[[i32; 2]], out: &mut Vec<Column>) -> Result<(), Error>;
}

/// The ground of one chunk. Both arrays run x fastest.
pub(super) struct Plot {
    pub corners: [f32; 17 * 17],
    pub columns: [Column; 256],
    /// The height of the water.
    pub sea_level: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Column {
    /// One above the highest block of ground.
    pub height: i32,
    /// The blocks of water on it.
    pub depth: i32,
    pub biome: Biome,
    /// The highest block of ground.
    pub cover: Block,
    /// What lies between the cover and the stone.
    pub soil: Block,
    pub frozen: bool,
    /// Whether a tree here could hang over a cliff, or a boulder make a step up one.
    pub by_cliff: bool,
}

impl Column {
    pub fn new(height: i32, sea_level: f32, climate: Climate, relief: Relief) -> Self {
        let depth = (ceil(sea_level) - height).max(0);
        let biome = climate.biome(relief);
        let frozen = climate.is_cold();
        let (cover, soil) = match biome {
            _ if depth > SANDY_DEPTH || (depth > 0 && frozen) => (Block::Gravel, Block::Gravel),
            _ if depth > 0 => (Block::Sand, Block::Sand),
            Biome::Ocean | Biome::Beach | Biome::Desert => (Block::Sand, Block::Sandstone),
            Biome::FrozenOcean | Biome::StonyShore => (Block::Gravel, Block::Gravel),
            Biome::Plains | Biome::Forest | Biome::CherryGrove | Biome::Savanna | Biome::Jungle => {
                (Block::Grass, Block::Dirt)
            }
            Biome::DeadForest => (Block::WitheredGrass, Block::Dirt),
            Biome::AutumnForest => (Block::LeafLitter, Block::Dirt),
            Biome::Taiga if climate.temperature >= TAIGA_SNOW_BELOW => (Block::FrostedGrass, Block::Dirt),
            Biome::Taiga | Biome::Tundra => (Block::Snow, Block::Dirt),
            Biome::Mountains => (Block::Stone, Block::Stone),
            Biome::SnowyMountains => (Block::Snow, Block::Stone),
        };
        Self { height, depth, biome, cover, soil, frozen, by_cliff: false }
    }

    pub fn is_dry(&self) -> bool {
        self.depth == 0
    }
}

impl Plot {
    /// A chunk of one column, repeated.
    pub fn level(column: Column, sea_level: f32) -> Self {
        Self { corners: [column.height as f32; 17 * 17], columns: [column; 256], sea_level }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for (index, &Column { height, depth, cover, soil, frozen, .. }) in self.columns.iter().enumerate() {
            canvas.set_ground(index, height);
            canvas.fill(index, MIN_Y..height - 1 - SOIL_DEPTH, Block::Stone);
            canvas.fill(index, height - 1 - SOIL_DEPTH..height - 1, soil);
            canvas.fill(index, height - 1..height, cover);
            if depth > 0 {
                let surface = height + depth - 1;
                canvas.fill(index, height..surface, Block::Water);
                canvas.fill(index, surface..surface + 1, if frozen { Block::Ice } else { Block::Water });
            }
        }
    }
}

/// The heights at the four corners of a column.
pub(super) fn corners_of(corners: &[f32; 17 * 17], column: usize) -> [f32; 4] {
    // A row of corners is one longer than a row of columns.
    let first = column + column / 16;
    [corners[first], corners[first + 1], corners[first + 17], corners[first + 18]]
}

/// The height in the middle of a column.
pub(super) fn middle([a, b, c, d]: [f32; 4]) -> f32 {
    ((a + b) + (c + d)) * 0.25
}

/// A height in whole blocks, rounded so that exactly the ground below `sea_level` has water on it.
pub(super) fn whole_blocks(height: f32, sea_level: f32) -> i32 {
    ceil(sea_level) - ceil(sea_level - height)
}

/// `f32::ceil`, which is a library call on the baseline x86-64.
fn ceil(value: f32) -> i32 {
    let whole = value as i32;
    whole + i32::from((whole as f32) < value)
}

pub(super) fn on_plaza(chunk: [i32; 2]) -> bool {
    chunk.iter().all(|coordinate| coordinate.abs() <= FIGURES.plaza_radius)
}

pub(super) fn chunk_of(block: [i32; 2]) -> [i32; 2] {
    block.map(|coordinate| coordinate >> 4)
}
