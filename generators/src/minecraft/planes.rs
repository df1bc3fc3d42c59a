//! A chunk's blocks as three planes of bits, and their way into sections.

use std::array;

use orogen_runtime::{BlockBits, LayerBits, Volume};

use super::fluids::{Fluid, Sea, below};
use crate::chunk::{BlockState, Heightmaps, Section};

/// One word for each of up to 256 columns.
pub(super) type Words = [u16; 256];

/// The bits of each byte, lowest first.
static SPREAD: [[u16; 8]; 256] = {
    let (mut table, mut place) = ([[0; 8]; 256], 0);
    while place < 256 * 8 {
        table[place / 8][place % 8] = ((place / 8) >> (place % 8) & 1) as u16;
        place += 1;
    }
    table
};

/// One layer of `bits`. Words beyond its columns are unspecified.
#[inline(always)]
pub(super) fn words(bits: &BlockBits, layer: usize) -> Words {
    match bits.layer(layer) {
        LayerBits::Uniform(set) => [if set { u16::MAX } else { 0 }; 256],
        LayerBits::Mixed(words) => words.try_into().unwrap_or_else(|_| {
            let mut padded = [0; 256];
            padded[..words.len()].copy_from_slice(words);
            padded
        }),
    }
}

/// The columns whose words are not zero.
#[inline(always)]
pub(super) fn occupied(words: &Words) -> impl Iterator<Item = usize> + use<> {
    let mut rows = [0u16; 16];
    // Bit `row` of entry `x`, so that the work is sixteen whole vectors.
    for (row, words) in words.as_chunks::<16>().0.iter().enumerate() {
        for x in 0..16 {
            rows[x] |= if words[x] != 0 { 1 << row } else { 0 };
        }
    }
    let mut quarters: [u64; 4] =
        array::from_fn(|quarter| (0..4).map(|x| u64::from(rows[4 * quarter + x]) << (16 * x)).sum());
    let mut quarter = 0;
    std::iter::from_fn(move || {
        while *quarters.get(quarter)? == 0 {
            quarter += 1;
        }
        let place = 64 * quarter + quarters[quarter].trailing_zeros() as usize;
        quarters[quarter] &= quarters[quarter] - 1;
        Some((place % 16 * 16 + place / 16) % 256)
    })
}

/// The bits that any of the words has.
#[inline(always)]
pub(super) fn union(words: &Words) -> u16 {
    words.iter().fold(0, |any, word| any | word)
}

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
            _ => orogen_frontend::block::built_in("minecraft:lava"),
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
    #[inline(always)]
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
    #[inline(always)]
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
    #[inline(always)]
    pub fn pour(&mut self, base: i32, [fluid, lava]: &[Words; 2]) {
        for (layer, shift) in self.overlap(base) {
            for (plane, words) in [(&mut self.fluid, fluid), (&mut self.lava, lava)] {
                if shifted(union(words), shift) != 0 {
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
    #[inline(always)]
    fn masks(&self, layer: usize) -> [Words; MATERIALS] {
        let [solid, fluid, lava] =
            [words(&self.solid, layer), words(&self.fluid, layer), words(&self.lava, layer)];
        let mut air = [0; 256];
        for column in 0..256 {
            air[column] = !(solid[column] | fluid[column] | lava[column]);
        }
        [air, solid, fluid, lava]
    }

    /// One layer of a whole chunk.
    #[inline(always)]
    pub fn section(&self, layer: usize, materials: &Materials) -> Section {
        if let Some(material) = self.uniform(layer) {
            return Section::uniform(materials.0[material].clone());
        }
        let masks = self.masks(layer);
        let mut palette = Vec::with_capacity(MATERIALS);
        // The two low bits of each block's index.
        let mut digits = [[0; 256]; 2];
        for (mask, state) in masks.iter().zip(&materials.0).filter(|(mask, _)| union(mask) != 0) {
            let index = crate::chunk::intern(&mut palette, state);
            for (_, digit) in digits.iter_mut().enumerate().filter(|(place, _)| index >> place & 1 != 0) {
                digit.iter_mut().zip(mask).for_each(|(digit, mask)| *digit |= mask);
            }
        }
        if let [only] = &palette[..] {
            return Section::uniform(only.clone());
        }
        let column = |(&low, &high): (&u16, &u16)| {
            let half = |shift: u16| {
                let [low, high] = [low, high].map(|word| &SPREAD[usize::from(word >> shift & 255)]);
                array::from_fn::<u16, 8, _>(|y| low[y] + 2 * high[y])
            };
            [half(0), half(8)]
        };
        let indices: Vec<_> = digits[0].iter().zip(&digits[1]).map(column).collect();
        let indices =
            indices.into_flattened().into_flattened().try_into().expect("a section has 256 columns");
        Section::mixed(palette, indices)
    }

    /// Both heightmaps, in which a column without such a block has the height `none`.
    #[inline(always)]
    pub fn heightmaps(&self, materials: &Materials, none: i32) -> Heightmaps {
        Heightmaps {
            ocean_floor: self.heights(materials.0.each_ref().map(BlockState::is_solid), none),
            world_surface: self.heights(materials.0.each_ref().map(|state| !state.is_air()), none),
        }
    }

    /// For each column, one above its highest block of a material that `counts`, or else `none`.
    #[inline(always)]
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
