//! The working chunk, which each step changes in turn.

use std::sync::Arc;

use orogen_frontend::block::{BlockId, BlockKind, BlockState, Palette};
use orogen_frontend::dimension::Extent;

use super::words::{Words, occupied, raise, union};
use crate::chunk::{Chunk, Heightmaps, Section};

/// A terrain's palette, in the forms that its chunks share.
#[derive(Clone)]
pub(super) struct SharedPalette {
    pub states: Arc<Vec<BlockState>>,
    kinds: Arc<[BlockKind]>,
    /// Whether a state is a fluid to the steps and solid to a [`Chunk`].
    has_waterlogged: bool,
}

impl SharedPalette {
    pub fn new(palette: &Palette) -> Self {
        let states = palette.states();
        let is_waterlogged =
            |state: &BlockState| state.is_solid() && BlockKind::of(state) == BlockKind::Fluid;
        Self {
            states: Arc::new(states.to_vec()),
            kinds: states.iter().map(BlockKind::of).collect(),
            has_waterlogged: states.iter().any(is_waterlogged),
        }
    }
}

/// A chunk that is being made. Its blocks are numbers in the terrain's palette.
///
/// It is a stack of *layers*, each of which becomes a section without a copy. Columns are numbered `x + 16 * z`.
/// Every write keeps the layers' bits and the columns' heights true.
pub(super) struct ProtoChunk {
    palette: SharedPalette,
    position: [i32; 2],
    min_y: i32,
    layers: Vec<Layer>,
    heights: [i32; 256],
    /// A biome for each quart, y fastest, then x, then z. Empty if the biomes were not made.
    pub biomes: Vec<u16>,
    /// Blocks as a [`Chunk`] names them. Some may be repeats, or hold no fluid any more.
    fluid_ticks: Vec<[i32; 3]>,
}

#[derive(Clone)]
struct Layer {
    blocks: Blocks,
    ground: Words,
    fluid: Words,
}

#[derive(Clone)]
enum Blocks {
    Uniform(BlockId),
    /// In a section's order: y fastest, then x, then z.
    Mixed(Box<[u16; Section::BLOCKS]>),
}

/// The bit of each of a layer's heights.
const HEIGHT_BITS: [u16; 16] = {
    let mut bits = [0; 16];
    let mut height = 0;
    while height < 16 {
        bits[height] = 1 << height;
        height += 1;
    }
    bits
};

impl Blocks {
    #[inline(always)]
    fn columns_mut(&mut self) -> &mut [[u16; 16]] {
        if let Self::Uniform(id) = *self {
            let numbers = vec![id.0; Section::BLOCKS].try_into().expect("the length is a section's");
            *self = Self::Mixed(numbers);
        }
        match self {
            Self::Mixed(numbers) => numbers.as_chunks_mut().0,
            Self::Uniform(_) => unreachable!("the layer was just made mixed"),
        }
    }
}

/// Gives `id` to the blocks of one column of a layer that are in `mask`.
#[inline(always)]
fn blend(column: &mut [u16; 16], mask: u16, id: BlockId) {
    for (number, bit) in column.iter_mut().zip(HEIGHT_BITS) {
        *number = if mask & bit != 0 { id.0 } else { *number };
    }
}

/// The number in its chunk of the column that has a block of the world.
pub(super) fn column_of([x, _, z]: [i32; 3]) -> usize {
    ((x & 15) + 16 * (z & 15)) as usize
}

/// `word` with the bits of `mask` set or cleared.
#[inline(always)]
fn with_bits(word: u16, mask: u16, is_set: bool) -> u16 {
    if is_set { word | mask } else { word & !mask }
}

impl ProtoChunk {
    /// A chunk of air. `extent` must have passed [`check_extent`](crate::chunk::check_extent).
    pub fn new(palette: SharedPalette, position: [i32; 2], extent: Extent) -> Self {
        let air = Layer { blocks: Blocks::Uniform(BlockId::AIR), ground: [0; 256], fluid: [0; 256] };
        Self {
            palette,
            position,
            min_y: extent.min_y,
            layers: vec![air; extent.height as usize / 16],
            heights: [extent.min_y; 256],
            biomes: Vec::new(),
            fluid_ticks: Vec::new(),
        }
    }

    /// The chunk coordinates.
    pub fn position(&self) -> [i32; 2] {
        self.position
    }

    pub fn min_y(&self) -> i32 {
        self.min_y
    }

    pub fn extent(&self) -> Extent {
        Extent { min_y: self.min_y, height: 16 * self.layers.len() as i32 }
    }

    /// The number of layers.
    pub fn layers(&self) -> usize {
        self.layers.len()
    }

    /// The y of the lowest blocks of `layer`.
    #[inline]
    pub fn base(&self, layer: usize) -> i32 {
        self.min_y + 16 * layer as i32
    }

    /// The world's coordinates of a block.
    #[inline]
    pub fn block(&self, column: usize, y: i32) -> [i32; 3] {
        [16 * self.position[0] + column as i32 % 16, y, 16 * self.position[1] + column as i32 / 16]
    }

    #[inline]
    pub fn kind(&self, id: BlockId) -> BlockKind {
        self.palette.kinds[id.index()]
    }

    /// The blocks of `layer` that are ground.
    #[inline]
    pub fn ground(&self, layer: usize) -> &Words {
        &self.layers[layer].ground
    }

    /// The blocks of `layer` that hold a fluid. Those that are neither this nor ground are air.
    #[inline]
    pub fn fluid(&self, layer: usize) -> &Words {
        &self.layers[layer].fluid
    }

    /// One above the column's highest block that is not air, or the chunk's lowest y.
    #[inline]
    pub fn height(&self, column: usize) -> i32 {
        self.heights[column]
    }

    /// The [`height`](Self::height) of every column.
    pub fn heights(&self) -> &[i32; 256] {
        &self.heights
    }

    /// The one block of `layer`, if it is known at once to have only one.
    #[inline]
    pub fn uniform(&self, layer: usize) -> Option<BlockId> {
        match self.layers[layer].blocks {
            Blocks::Uniform(id) => Some(id),
            Blocks::Mixed(_) => None,
        }
    }

    /// The blocks of `layer` that are `id`.
    #[inline(always)]
    pub fn matching(&self, layer: usize, id: BlockId) -> Words {
        let numbers = match &self.layers[layer].blocks {
            Blocks::Uniform(only) => return [if *only == id { u16::MAX } else { 0 }; 256],
            Blocks::Mixed(numbers) => numbers,
        };
        let mut words = [0; 256];
        for (word, column) in words.iter_mut().zip(numbers.as_chunks::<16>().0) {
            let bits =
                column.iter().zip(HEIGHT_BITS).map(|(&number, bit)| if number == id.0 { bit } else { 0 });
            *word = bits.fold(0, |word, bit| word | bit);
        }
        words
    }

    /// The numbers of the blocks in one column of `layer`, lowest first.
    #[inline(always)]
    pub fn column(&self, layer: usize, column: usize) -> [u16; 16] {
        match &self.layers[layer].blocks {
            Blocks::Uniform(id) => [id.0; 16],
            Blocks::Mixed(numbers) => numbers.as_chunks().0[column],
        }
    }

    /// The block at height `y`, which is air outside the chunk.
    #[inline]
    pub fn get(&self, column: usize, y: i32) -> BlockId {
        let Some(rise) = self.rise(y) else { return BlockId::AIR };
        match &self.layers[rise / 16].blocks {
            Blocks::Uniform(id) => *id,
            Blocks::Mixed(numbers) => BlockId(numbers[16 * column + rise % 16]),
        }
    }

    /// Changes the block at height `y`, unless that is outside the chunk.
    #[inline]
    pub fn set(&mut self, column: usize, y: i32, id: BlockId) {
        if let Some(rise) = self.rise(y) {
            self.paint(rise / 16, column, 1 << (rise % 16), id);
        }
    }

    #[inline]
    fn rise(&self, y: i32) -> Option<usize> {
        let rise = usize::try_from(i64::from(y) - i64::from(self.min_y)).ok()?;
        (rise < 16 * self.layers.len()).then_some(rise)
    }

    /// Gives `id` to the blocks of one column of `layer` that are in `mask`.
    #[inline(always)]
    pub fn paint(&mut self, layer: usize, column: usize, mask: u16, id: BlockId) {
        if mask == 0 || self.uniform(layer) == Some(id) {
            return;
        }
        let kind = self.kind(id);
        let Layer { blocks, ground, fluid } = &mut self.layers[layer];
        blend(&mut blocks.columns_mut()[column], mask, id);
        let before = ground[column] | fluid[column];
        ground[column] = with_bits(ground[column], mask, kind == BlockKind::Ground);
        fluid[column] = with_bits(fluid[column], mask, kind == BlockKind::Fluid);
        if ground[column] | fluid[column] != before {
            self.measure(layer, column);
        }
    }

    /// Gives `id` to the blocks of `layer` that are in `masks`.
    #[inline(always)]
    pub fn paint_layer(&mut self, layer: usize, masks: &Words, id: BlockId) {
        if union(masks) == 0 || self.uniform(layer) == Some(id) {
            return;
        }
        let kind = self.kind(id);
        let base = self.base(layer);
        let Layer { blocks, ground, fluid } = &mut self.layers[layer];
        if masks.iter().fold(u16::MAX, |all, mask| all & mask) == u16::MAX {
            *blocks = Blocks::Uniform(id);
        } else {
            blocks.columns_mut().iter_mut().zip(masks).for_each(|(column, &mask)| blend(column, mask, id));
        }
        for (plane, is_set) in [(ground, kind == BlockKind::Ground), (fluid, kind == BlockKind::Fluid)] {
            plane.iter_mut().zip(masks).for_each(|(word, &mask)| *word = with_bits(*word, mask, is_set));
        }
        if kind == BlockKind::Air {
            occupied(masks).for_each(|column| self.measure(layer, column));
        } else {
            raise(&mut self.heights, masks, base);
        }
    }

    /// Finds the height of `column` again, after a change in `layer`.
    #[inline]
    fn measure(&mut self, layer: usize, column: usize) {
        if self.heights[column] > self.base(layer + 1) {
            return;
        }
        let top_in = |layer: usize| {
            let filled = self.ground(layer)[column] | self.fluid(layer)[column];
            (filled != 0).then(|| self.base(layer + 1) - filled.leading_zeros() as i32)
        };
        self.heights[column] = (0..=layer).rev().find_map(top_in).unwrap_or(self.min_y);
    }

    /// Notes that the game would give the fluid in this block an update once the chunk is live.
    #[inline]
    pub fn mark_fluid_tick(&mut self, column: usize, y: i32) {
        self.fluid_ticks.push([column as i32 % 16, y, column as i32 / 16]);
    }

    /// The marked blocks that still hold a fluid, each once, in the order of a chunk's arrays.
    pub fn take_fluid_ticks(&mut self) -> Vec<[i32; 3]> {
        let mut ticks = std::mem::take(&mut self.fluid_ticks);
        ticks.retain(|&[x, y, z]| self.kind(self.get((x + 16 * z) as usize, y)) == BlockKind::Fluid);
        ticks.sort_unstable_by_key(|&[x, y, z]| (z, x, y));
        ticks.dedup();
        ticks
    }

    /// The blocks and heightmaps, as a chunk whose mixed sections all share the terrain's palette.
    #[inline(always)]
    pub fn into_chunk(self) -> Chunk {
        let ocean_floor = self.ground_heights();
        let states = &self.palette.states;
        let section = |layer: Layer| match layer.blocks {
            Blocks::Uniform(id) => Section::uniform(states[id.index()].clone()),
            Blocks::Mixed(numbers) => Section::sharing(states, numbers),
        };
        let sections = self.layers.into_iter().map(section).collect::<Vec<_>>();
        let heightmaps = match self.palette.has_waterlogged {
            true => Heightmaps::of(self.min_y, &sections),
            false => Heightmaps { ocean_floor, world_surface: self.heights },
        };
        Chunk::from_parts(self.position, self.min_y, sections, heightmaps)
    }

    /// For each column, one above its highest block of ground, or the chunk's lowest y.
    #[inline(always)]
    fn ground_heights(&self) -> [i32; 256] {
        let mut heights = [self.min_y; 256];
        for layer in (0..self.layers()).rev().filter(|&layer| self.uniform(layer) != Some(BlockId::AIR)) {
            raise(&mut heights, self.ground(layer), self.base(layer));
            if !heights.contains(&self.min_y) {
                break;
            }
        }
        heights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Random writes of every kind, held to a finished chunk that is changed one block at a time.
    #[test]
    fn writes_keep_the_bits_and_the_heights_true() {
        for last in ["stone", "oak_slab[waterlogged=true]"] {
            let mut palette = Palette::default();
            for state in ["cave_air", "water", "dirt", last] {
                palette.intern(&state.parse().unwrap());
            }
            let extent = Extent { min_y: -16, height: 48 };
            let mut proto = ProtoChunk::new(SharedPalette::new(&palette), [1, 2], extent);
            let mut right = Chunk::new([1, 2], -16, 48).unwrap();
            let mut random = orogen_runtime::random::Lcg::new(5);
            for turn in 0..60 {
                let id = BlockId(random.below(5) as u16);
                let layer = random.below(3) as usize;
                let masks: Words = match turn % 5 {
                    0 => [u16::MAX; 256],
                    _ => std::array::from_fn(|_| (random.int() & random.int()) as u16),
                };
                match turn % 2 {
                    0 => proto.paint_layer(layer, &masks, id),
                    _ => (0..256).for_each(|column| proto.paint(layer, column, masks[column], id)),
                }
                let matching = proto.matching(layer, id);
                for (column, bit) in (0..256).flat_map(|column| (0..16).map(move |bit| (column, bit))) {
                    let y = proto.base(layer) + bit;
                    let block = [column as i32 % 16, y, column as i32 / 16];
                    if masks[column] >> bit & 1 != 0 {
                        right.set(block, palette.state(id));
                    }
                    let state = right.get(block).unwrap();
                    let has = |words: &Words| words[column] >> bit & 1 != 0;
                    assert_eq!(palette.state(proto.get(column, y)), state);
                    assert_eq!(has(&matching), state == palette.state(id));
                    assert_eq!(has(proto.ground(layer)), BlockKind::of(state) == BlockKind::Ground);
                    assert_eq!(has(proto.fluid(layer)), BlockKind::of(state) == BlockKind::Fluid);
                }
                assert_eq!(proto.heights(), right.world_surface(), "turn {turn}");
            }
            proto.set(0, 32, BlockId(3));
            assert_eq!(proto.get(0, i32::MIN), BlockId::AIR);
            assert!(proto.into_chunk() == right);
        }
    }
}
