//! Rectangles of chunks.

/// A rectangle of chunks, given by its least and greatest chunk coordinates `[x, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The north-western chunk.
    pub min: [i32; 2],
    /// The south-eastern chunk.
    pub max: [i32; 2],
}

impl Area {
    /// The chunks up to `reach` from `center` on both axes.
    pub fn around(center: [i32; 2], reach: i32) -> Self {
        Self { min: center.map(|c| c.saturating_sub(reach)), max: center.map(|c| c.saturating_add(reach)) }
    }

    /// Its chunks, x fastest.
    pub fn chunks(self) -> impl Iterator<Item = [i32; 2]> {
        (self.min[1]..=self.max[1]).flat_map(move |z| (self.min[0]..=self.max[0]).map(move |x| [x, z]))
    }

    /// How many chunks it has along each axis, and at least one.
    pub fn size(self) -> [u64; 2] {
        [0, 1].map(|axis| u64::from(self.max[axis].max(self.min[axis]).abs_diff(self.min[axis])) + 1)
    }

    /// How many chunks from `min` a chunk lies, if it is inside.
    pub fn offset_of(self, chunk: [i32; 2]) -> Option<[u64; 2]> {
        let inside = (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&chunk[axis]));
        inside.then(|| [0, 1].map(|axis| chunk[axis].abs_diff(self.min[axis]).into()))
    }
}
