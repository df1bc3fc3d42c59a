//! One bit for each sample of a volume.

use crate::{LANES, Volume};

/// One bit for each sample of a volume, in layers of 16 heights.
///
/// A layer whose bits are all equal is only a flag, so empty sky costs nothing. Columns are numbered
/// `x + size_x * z`.
#[derive(Clone, Debug, Default)]
pub struct BlockBits {
    columns: usize,
    height: usize,
    /// The value of each uniform layer.
    uniform: Vec<Option<bool>>,
    /// Meaningful in mixed layers alone.
    words: Vec<u16>,
}

/// The bits of 16 heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerBits<'a> {
    /// Every sample has this value.
    Uniform(bool),
    /// One word for each column, whose bit `i` is height `i` of the layer. Bits above the volume are 0.
    /// The samples may still happen to be all equal.
    Mixed(&'a [u16]),
}

impl BlockBits {
    /// Takes the shape of `volume` and clears every bit, reusing the storage.
    pub fn reset(&mut self, volume: &Volume) {
        let [x, height, z] = volume.size().map(|size| size as usize);
        self.columns = x * z;
        self.height = height;
        self.uniform.clear();
        self.uniform.resize(height.div_ceil(LANES), Some(false));
        self.words.resize(self.columns * self.uniform.len(), 0);
    }

    /// Whether this has the shape of `volume`.
    pub fn fits(&self, volume: &Volume) -> bool {
        let [x, height, z] = volume.size().map(|size| size as usize);
        (self.columns, self.height) == (x * z, height)
    }

    /// The number of layers.
    pub fn layers(&self) -> usize {
        self.uniform.len()
    }

    /// The bits of a word of `layer` that lie inside the volume.
    #[inline]
    pub fn full_word(&self, layer: usize) -> u16 {
        u16::MAX >> (LANES - (self.height - layer * LANES).min(LANES))
    }

    /// The bits of one layer.
    #[inline]
    pub fn layer(&self, layer: usize) -> LayerBits<'_> {
        match self.uniform[layer] {
            Some(value) => LayerBits::Uniform(value),
            None => LayerBits::Mixed(&self.words[layer * self.columns..][..self.columns]),
        }
    }

    /// Gives every sample of a layer one value.
    pub fn fill_layer(&mut self, layer: usize, value: bool) {
        self.uniform[layer] = Some(value);
    }

    /// The words of one layer, to be changed. Bits above the volume must be left 0.
    #[inline]
    pub fn layer_mut(&mut self, layer: usize) -> &mut [u16] {
        let full = self.full_word(layer);
        let words = &mut self.words[layer * self.columns..][..self.columns];
        if let Some(value) = self.uniform[layer].take() {
            words.fill(if value { full } else { 0 });
        }
        words
    }

    /// The 16 bits of one column in one layer.
    #[inline]
    pub fn word(&self, layer: usize, column: usize) -> u16 {
        match self.uniform[layer] {
            Some(true) => self.full_word(layer),
            Some(false) => 0,
            None => self.words[layer * self.columns + column],
        }
    }

    /// The bit of sample number `y` in `column`.
    pub fn get(&self, column: usize, y: usize) -> bool {
        self.word(y / LANES, column) >> (y % LANES) & 1 != 0
    }

    /// Sets the bit of sample number `y` in `column`.
    pub fn set(&mut self, column: usize, y: usize) {
        self.layer_mut(y / LANES)[column] |= 1 << (y % LANES);
    }

    /// How many bits are set.
    pub fn count(&self) -> usize {
        let in_layer = |layer| match self.layer(layer) {
            LayerBits::Uniform(value) => {
                usize::from(value) * self.columns * self.full_word(layer).count_ones() as usize
            }
            LayerBits::Mixed(words) => words.iter().map(|word| word.count_ones() as usize).sum(),
        };
        (0..self.layers()).map(in_layer).sum()
    }
}
