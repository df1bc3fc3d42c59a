//! Grids of blocks, and masks over them.

use orogen_runtime::{self as runtime, BlockBits};

use crate::Error;

/// A regular grid of blocks. Its samples are ordered y fastest, then x, then z, as in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Volume(pub(crate) runtime::Volume);

impl Volume {
    /// The grid of `size` samples from the block `min`, `step` blocks apart. Each is `[x, y, z]`.
    ///
    /// # Errors
    /// If a size or step is 0, or a sample lies outside the 32-bit coordinates.
    pub fn new(min: [i32; 3], size: [u32; 3], step: [u32; 3]) -> Result<Self, Error> {
        Ok(Self(runtime::Volume::new(min, size, step)?))
    }

    /// Every block of the chunk at `[x, z]`, from `min_y` up `height` blocks.
    ///
    /// # Errors
    /// If `height` is 0, or the chunk lies outside the 32-bit block coordinates.
    pub fn chunk(position: [i32; 2], min_y: i32, height: u32) -> Result<Self, Error> {
        Ok(Self(runtime::Volume::chunk(position, min_y, height)?))
    }

    /// The block of the first sample.
    pub fn min(&self) -> [i32; 3] {
        self.0.min()
    }

    /// The number of samples on each axis.
    pub fn size(&self) -> [u32; 3] {
        self.0.size()
    }

    /// The distance between samples on each axis.
    pub fn step(&self) -> [u32; 3] {
        self.0.step()
    }

    /// The number of samples, or `usize::MAX` if there are more.
    pub fn samples(&self) -> usize {
        self.0.samples()
    }

    /// Where the sample numbered `[x, y, z]` on each axis stands in a buffer.
    pub fn index(&self, sample: [usize; 3]) -> usize {
        self.0.index(sample)
    }
}

/// Which samples of a volume are solid. [`Sampler::solid`](crate::Sampler::solid) fills it, reusing its memory.
#[derive(Clone, Debug, Default)]
pub struct SolidMask {
    pub(crate) bits: BlockBits,
    pub(crate) size: [u32; 3],
}

impl SolidMask {
    /// Whether the sample numbered `[x, y, z]` on each axis is solid.
    ///
    /// # Panics
    /// If the volume has no such sample.
    pub fn get(&self, sample: [usize; 3]) -> bool {
        let ([x, y, z], [size_x, size_y, size_z]) = (sample, self.size.map(|size| size as usize));
        assert!(x < size_x && y < size_y && z < size_z, "{sample:?} is outside a mask of {:?}", self.size);
        self.bits.get(x + size_x * z, y)
    }

    /// How many samples are solid.
    pub fn count(&self) -> usize {
        self.bits.count()
    }
}
