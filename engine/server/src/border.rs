//! The edge that an operator gives a world.

use orogen::stream::chunk_of;
use serde_json::{Value, json};

use crate::protocol::messages::BORDER;

/// A square of whole chunks, beyond which nothing is generated, served or changed.
#[derive(Clone, Copy)]
pub struct Border {
    /// The `[x, z]` of its first and last chunk.
    min: [i32; 2],
    max: [i32; 2],
}

impl Border {
    /// The least one that has every block within `reach` of `center` along x and z.
    pub fn around(center: [i32; 3], reach: u32) -> Self {
        Self {
            min: chunk_of(center.map(|at| at.saturating_sub_unsigned(reach).max(-BORDER))),
            max: chunk_of(center.map(|at| at.saturating_add_unsigned(reach).min(BORDER - 1))),
        }
    }

    pub fn contains(self, chunk: [i32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&chunk[axis]))
    }

    /// Its first and last block.
    pub fn describe(self) -> Value {
        json!({"min": self.min.map(|at| 16 * at), "max": self.max.map(|at| 16 * at + 15)})
    }
}
