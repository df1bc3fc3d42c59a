//! A chunk's blocks as three planes of bits, and their way into sections.

use std::array;

use orogen_runtime::{BlockBits, LayerBits, Volume};

use super::fluids::{Fluid, Sea, below};
use crate::chunk::{BlockState, Heightmaps, Section};

/// One word for each of up to 256 columns.
pub(super) type Words = [u16; 256];

/// The states that the fill places, apart from veins.
#[derive(Debug)]
pub(super) struct Materials([BlockState; 4]);

/// Indexes [`Materials`], and the masks of [`Planes::masks`].
pub(super) const MATERIALS: usize = 4;

impl Materials {
    pub fn new(block: BlockState, fluid: BlockState) -> Self {
        let lava = match fluid.as_str() {
            // The same state in the game, which should not stand in a palette twice.
            "minecraft:lava[level=0]" => fluid.clone(),
            _ => BlockState::built_in("minecraft:lava"),
        };
        Self([BlockState::AIR, block, fluid, lava])
    }

    pub fn states(&self) -> &[BlockState; MATERIALS] {
        &self.0
    }

    pub fn block(&self) -> &BlockState {
        &self.0[1]
    }

    pub fn fluid(&self) -> &BlockState {
        &self.0[2]
    }
}

/// Some columns of one chunk. A block is in at most one plane, and is air if it is in none.
#[derive(Default)]
pub(super) struct Planes {
    pub solid: BlockBits,
    /// The default fluid.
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

    /// Gives the default pools' fluids to open blocks, except from `spared[0]` up to, not including, `spared[1]`.
    pub fn flood(&mut self, sea: Sea, spared: [i32; 2]) {
        for layer in 0..self.solid.layers() {
            let base = self.min_y + 16 * layer as i32;
            let flooded = below(spared[0], base) | !below(spared[1], base);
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
    pub fn open(&self, base: i32, heights: u16) -> Words {
        let mut open = [0; 256];
        for (layer, shift) in self.overlap(base) {
            let open = &mut open[..self.columns];
            let part = |solid: u16| shifted(!solid, -shift) & heights;
            match self.solid.layer(layer) {
                LayerBits::Uniform(true) => {}
                LayerBits::Uniform(false) => open.iter_mut().for_each(|open| *open |= part(0)),
                LayerBits::Mixed(words) => {
                    open.iter_mut().zip(words).for_each(|(open, &word)| *open |= part(word))
                }
            }
        }
        open
    }

    /// Adds open blocks to the planes of the default fluid and of lava. Bit `i` of a word stands for `base + i`.
    pub fn pour(&mut self, base: i32, [fluid, lava]: &[Words; 2]) {
        for (layer, shift) in self.overlap(base) {
            for (plane, words) in [(&mut self.fluid, fluid), (&mut self.lava, lava)] {
                if shifted(words.iter().fold(0, |any, word| any | word), shift) != 0 {
                    let pairs = plane.layer_mut(layer).iter_mut().zip(words);
                    pairs.for_each(|(into, &word)| *into |= shifted(word, shift));
                }
            }
        }
    }

    /// Turns the block `rise` above the bottom of `column` solid.
    pub fn harden(&mut self, column: usize, rise: usize) {
        self.solid.set(column, rise);
        for plane in [&mut self.fluid, &mut self.lava] {
            if plane.get(column, rise) {
                plane.layer_mut(rise / 16)[column] &= !(1 << (rise % 16));
            }
        }
    }

    /// The layers that hold the 16 heights from `base` up, each with how far `base` lies above its bottom.
    fn overlap(&self, base: i32) -> impl Iterator<Item = (usize, i32)> + use<> {
        let (rise, layers) = (base - self.min_y, self.solid.layers() as i32);
        let touched = (rise >> 4).max(0)..(((rise + 15) >> 4) + 1).min(layers);
        touched.map(move |layer| (layer as usize, rise - 16 * layer))
    }

    /// The material of the block `rise` above the bottom of `column`.
    pub fn material(&self, column: usize, rise: usize) -> usize {
        self.planes().iter().position(|plane| plane.get(column, rise)).map_or(0, |plane| plane + 1)
    }

    fn planes(&self) -> [&BlockBits; 3] {
        [&self.solid, &self.fluid, &self.lava]
    }

    /// The material of a layer, if its planes say at once that it has only one.
    fn uniform(&self, layer: usize) -> Option<usize> {
        let planes = self.planes().map(|plane| plane.layer(layer));
        let full = planes.iter().position(|&plane| plane == LayerBits::Uniform(true));
        full.map(|plane| plane + 1).or((planes == [LayerBits::Uniform(false); 3]).then_some(0))
    }

    /// Where each material lies in a layer.
    fn masks(&self, layer: usize) -> [Words; MATERIALS] {
        let mut masks = [[0; 256]; MATERIALS];
        for (mask, plane) in masks[1..].iter_mut().zip(self.planes()) {
            match plane.layer(layer) {
                LayerBits::Uniform(set) => mask.fill(if set { u16::MAX } else { 0 }),
                LayerBits::Mixed(words) => mask[..words.len()].copy_from_slice(words),
            }
        }
        masks[0] = array::from_fn(|column| !(masks[1][column] | masks[2][column] | masks[3][column]));
        masks
    }

    /// One layer of a whole chunk.
    pub fn section(&self, layer: usize, materials: &Materials) -> Section {
        if let Some(material) = self.uniform(layer) {
            return Section::uniform(materials.0[material].clone());
        }
        let masks = self.masks(layer);
        let mut palette = Vec::with_capacity(MATERIALS);
        // The two low bits of each block's index.
        let mut digits = [[0; 256]; 2];
        for (mask, state) in masks.iter().zip(&materials.0).filter(|(mask, _)| **mask != [0; 256]) {
            let index = crate::chunk::intern(&mut palette, state);
            for (_, digit) in digits.iter_mut().enumerate().filter(|(place, _)| index >> place & 1 != 0) {
                digit.iter_mut().zip(mask).for_each(|(digit, mask)| *digit |= mask);
            }
        }
        if let [only] = &palette[..] {
            return Section::uniform(only.clone());
        }
        let mut indices = Box::new([0; Section::BLOCKS]);
        for (column, blocks) in indices.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let [low, high] = [digits[0][column], digits[1][column]];
            *blocks = array::from_fn(|y| u16::from(low & 1 << y != 0) | u16::from(high & 1 << y != 0) << 1);
        }
        Section::mixed(palette, indices)
    }

    /// Both heightmaps, in which a column without such a block has the height `none`.
    pub fn heightmaps(&self, materials: &Materials, none: i32) -> Heightmaps {
        Heightmaps {
            ocean_floor: self.heights(materials.0.each_ref().map(BlockState::is_solid), none),
            world_surface: self.heights(materials.0.each_ref().map(|state| !state.is_air()), none),
        }
    }

    /// For each column, one above its highest block of a material that `counts`, or else `none`.
    fn heights(&self, counts: [bool; MATERIALS], none: i32) -> [i32; 256] {
        let mut heights = [none; 256];
        for layer in (0..self.solid.layers()).rev() {
            if self.uniform(layer).is_some_and(|material| !counts[material]) {
                continue;
            }
            let mut counted = [0u16; 256];
            for (mask, _) in self.masks(layer).iter().zip(counts).filter(|&(_, counts)| counts) {
                counted.iter_mut().zip(mask).for_each(|(counted, mask)| *counted |= mask);
            }
            let (base, mut unfinished) = (self.min_y + 16 * layer as i32, false);
            for (height, &word) in heights[..self.columns].iter_mut().zip(&counted) {
                // A float's exponent is the bit length, and unlike `leading_zeros` it vectorises on any CPU.
                let length = (f32::from(word).to_bits() >> 23) as i32 - 126;
                *height = if *height == none && word != 0 { base + length } else { *height };
                unfinished |= *height == none;
            }
            if !unfinished {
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
