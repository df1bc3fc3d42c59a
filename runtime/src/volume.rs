//! Regular grids of block positions.

use crate::Error;

/// A regular grid of blocks. Its samples are ordered y fastest, then x, then z, as in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Volume {
    min: [i32; 3],
    size: [u32; 3],
    step: [u32; 3],
}

impl Volume {
    /// The grid of `size` samples from the block `min`, `step` blocks apart. Each is `[x, y, z]`.
    ///
    /// # Errors
    /// If a size or step is 0, or a sample lies outside the 32-bit coordinates.
    pub fn new(min: [i32; 3], size: [u32; 3], step: [u32; 3]) -> Result<Self, Error> {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            if size[axis] == 0 || step[axis] == 0 {
                return Err(Error::Request(format!("a volume's size and step on {name} must be at least 1")));
            }
            let last = i128::from(min[axis]) + i128::from(size[axis] - 1) * i128::from(step[axis]);
            if last > i128::from(i32::MAX) || step[axis] > i32::MAX as u32 {
                return Err(Error::Request(format!(
                    "the volume reaches past the largest {name}, {}",
                    i32::MAX
                )));
            }
        }
        Ok(Self { min, size, step })
    }

    /// Every block of the chunk at `[x, z]`, from `min_y` up `height` blocks.
    ///
    /// # Errors
    /// If `height` is 0, or the chunk lies outside the 32-bit coordinates.
    pub fn chunk([x, z]: [i32; 2], min_y: i32, height: u32) -> Result<Self, Error> {
        match (x.checked_mul(16), z.checked_mul(16)) {
            (Some(x), Some(z)) => Self::new([x, min_y, z], [16, height, 16], [1; 3]),
            _ => Err(Error::Request(format!("chunk {x},{z} lies outside the 32-bit block coordinates"))),
        }
    }

    /// The block of the first sample.
    #[inline]
    pub fn min(&self) -> [i32; 3] {
        self.min
    }

    /// The number of samples on each axis.
    #[inline]
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The distance between samples on each axis.
    #[inline]
    pub fn step(&self) -> [u32; 3] {
        self.step
    }

    /// The number of samples, or `usize::MAX` if there are more.
    pub fn samples(&self) -> usize {
        self.size.iter().fold(1, |count: usize, &size| count.saturating_mul(size as usize))
    }

    /// Where the sample numbered `[x, y, z]` on each axis stands in a buffer.
    #[inline]
    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        y + self.size[1] as usize * (x + self.size[0] as usize * z)
    }

    /// The block of the sample numbered `[x, y, z]` on each axis.
    pub fn position(&self, sample: [usize; 3]) -> [i32; 3] {
        std::array::from_fn(|axis| {
            self.min[axis].wrapping_add_unsigned((sample[axis] as u32).wrapping_mul(self.step[axis]))
        })
    }
}
