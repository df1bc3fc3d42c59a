//! What the fill makes of some columns of a chunk, as three planes of bits.

use std::ops::Range;

use orogen_frontend::block::BlockId;
use orogen_frontend::terrain::FillBlocks;
use orogen_runtime::{BlockBits, LayerBits, Volume};

use super::fluids::{Fluid, Sea};
use super::words::{Words, below, raise, union, words};

/// What the fill can put in a block, veins aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Material {
    Air,
    Solid,
    /// The default fluid.
    Fluid,
    /// The lava of the depths.
    Lava,
}

impl Material {
    pub const ALL: [Self; 4] = [Self::Air, Self::Solid, Self::Fluid, Self::Lava];

    pub fn of(fluid: Fluid) -> Self {
        match fluid {
            Fluid::Air => Self::Air,
            Fluid::Water | Fluid::DefaultLava | Fluid::Other => Self::Fluid,
            Fluid::Lava => Self::Lava,
        }
    }

    pub fn block(self, blocks: &FillBlocks) -> BlockId {
        match self {
            Self::Air => BlockId::AIR,
            Self::Solid => blocks.ground,
            Self::Fluid => blocks.fluid,
            Self::Lava => blocks.lava,
        }
    }
}

/// The fluids of 16 heights, on their way into the planes.
pub(super) struct Poured {
    fluid: Words,
    lava: Words,
}

impl Poured {
    pub const NOTHING: Self = Self { fluid: [0; 256], lava: [0; 256] };

    /// The words that get `fluid`, if it is not air.
    #[inline(always)]
    pub fn of(&mut self, fluid: Fluid) -> &mut Words {
        if fluid == Fluid::Lava { &mut self.lava } else { &mut self.fluid }
    }
}

/// Some columns of one chunk. A block is in at most one plane, and is air if it is in none. It is *open* if it is
/// not solid.
#[derive(Default)]
pub(super) struct Planes {
    pub solid: BlockBits,
    fluid: BlockBits,
    lava: BlockBits,
    columns: usize,
    min_y: i32,
}

impl Planes {
    /// Takes the shape of `volume`, whose heights are whole sections, and empties the fluids' planes.
    pub fn reset_fluids(&mut self, volume: &Volume) {
        self.fluid.reset(volume);
        self.lava.reset(volume);
        self.columns = (volume.size()[0] * volume.size()[2]) as usize;
        self.min_y = volume.min()[1];
    }

    /// Gives the default pools' fluids to the open blocks outside the heights `spared`.
    #[inline(always)]
    pub fn flood(&mut self, sea: Sea, spared: Range<i32>) {
        for layer in 0..self.solid.layers() {
            let base = self.min_y + 16 * layer as i32;
            let flooded = below(spared.start, base) | !below(spared.end, base);
            let lava = below(sea.floor(), base);
            let fluid =
                if sea.upper().fluid == Fluid::Air { 0 } else { below(sea.upper().level, base) & !lava };
            for (plane, heights) in [(&mut self.fluid, fluid & flooded), (&mut self.lava, lava & flooded)] {
                match (self.solid.layer(layer), heights) {
                    (LayerBits::Uniform(true), _) | (_, 0) => {}
                    (LayerBits::Uniform(false), u16::MAX) => plane.fill_layer(layer, true),
                    (LayerBits::Uniform(false), _) => plane.layer_mut(layer).fill(heights),
                    (LayerBits::Mixed(solid), _) => {
                        let words = plane.layer_mut(layer).iter_mut().zip(solid);
                        words.for_each(|(word, solid)| *word = heights & !solid);
                    }
                }
            }
        }
    }

    /// The open blocks among `heights`, whose bit `i` stands for `base + i`.
    #[inline(always)]
    pub fn open(&self, base: i32, heights: u16) -> Words {
        let mut open = [0; 256];
        self.gather(&self.solid, base, heights, |solid| !solid, &mut open);
        open
    }

    /// Likewise, the blocks that hold either fluid.
    #[inline(always)]
    pub fn wet(&self, base: i32, heights: u16) -> Words {
        let mut wet = [0; 256];
        self.gather(&self.fluid, base, heights, |fluid| fluid, &mut wet);
        self.gather(&self.lava, base, heights, |lava| lava, &mut wet);
        wet
    }

    #[inline(always)]
    fn gather(
        &self,
        plane: &BlockBits,
        base: i32,
        heights: u16,
        pick: impl Fn(u16) -> u16,
        into: &mut Words,
    ) {
        let into = &mut into[..self.columns];
        for (layer, shift) in self.overlap(base) {
            let part = |word: u16| shifted(pick(word), -shift) & heights;
            match plane.layer(layer) {
                LayerBits::Uniform(is_set) => match part(if is_set { u16::MAX } else { 0 }) {
                    0 => {}
                    part => into.iter_mut().for_each(|into| *into |= part),
                },
                LayerBits::Mixed(words) => {
                    into.iter_mut().zip(words).for_each(|(into, &word)| *into |= part(word))
                }
            }
        }
    }

    /// Adds open blocks to the planes of the two fluids. Bit `i` of a word stands for `base + i`.
    #[inline(always)]
    pub fn pour(&mut self, base: i32, poured: &Poured) {
        for (layer, shift) in self.overlap(base) {
            for (plane, words) in [(&mut self.fluid, &poured.fluid), (&mut self.lava, &poured.lava)] {
                if shifted(union(words), shift) != 0 {
                    let pairs = plane.layer_mut(layer).iter_mut().zip(words);
                    pairs.for_each(|(into, &word)| *into |= shifted(word, shift));
                }
            }
        }
    }

    /// Turns a block solid.
    pub fn harden(&mut self, column: usize, y: i32) {
        let rise = (y - self.min_y) as usize;
        self.solid.set(column, rise);
        for plane in [&mut self.fluid, &mut self.lava] {
            if plane.get(column, rise) {
                plane.layer_mut(rise / 16)[column] &= !(1 << (rise % 16));
            }
        }
    }

    /// The layers that hold the 16 heights from `base` up, each with how far `base` lies above its bottom.
    fn overlap(&self, base: i32) -> impl Iterator<Item = (usize, i32)> + use<> {
        let rise = base - self.min_y;
        let first = (rise >> 4).max(0);
        let end = (((rise + 15) >> 4) + 1).min(self.solid.layers() as i32);
        (first..end).map(move |layer| (layer as usize, rise - 16 * layer))
    }

    /// The material of a block.
    #[inline]
    pub fn material(&self, column: usize, y: i32) -> Material {
        let rise = (y - self.min_y) as usize;
        let mut planes = self.planes().into_iter();
        planes.find(|(_, plane)| plane.get(column, rise)).map_or(Material::Air, |(material, _)| material)
    }

    #[inline(always)]
    pub fn planes(&self) -> [(Material, &BlockBits); 3] {
        [(Material::Solid, &self.solid), (Material::Fluid, &self.fluid), (Material::Lava, &self.lava)]
    }

    /// For each column, one above its highest block of a material that `counts`, or else `none`, which is no
    /// higher than the planes' lowest y. Air never counts.
    #[inline(always)]
    pub fn heights(&self, counts: impl Fn(Material) -> bool, none: i32) -> [i32; 256] {
        let mut heights = [none; 256];
        for layer in (0..self.solid.layers()).rev() {
            for (material, plane) in self.planes() {
                if plane.layer(layer) != LayerBits::Uniform(false) && counts(material) {
                    raise(&mut heights, &words(plane, layer), self.min_y + 16 * layer as i32);
                }
            }
            if !heights[..self.columns].contains(&none) {
                break;
            }
        }
        heights
    }
}

/// `word` moved up by `shift` bits, which is within ±15.
#[inline]
fn shifted(word: u16, shift: i32) -> u16 {
    word << shift.max(0) >> (-shift).max(0)
}
