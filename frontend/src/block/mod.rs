//! Block states, and the palette that numbers them.
//!
//! [`BlockState`] and [`InvalidChunk`] are part of the crate `orogen`'s public interface. What only Orogen's own
//! crates need of them is therefore in free functions.

mod palette;
mod state;

pub use self::palette::{BlockId, BlockKind, Palette};
pub use self::state::{BlockState, built_in};

/// Says why some parts do not make a chunk, a section or a block state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidChunk(String);

/// The error with this message.
pub fn invalid_chunk(message: impl Into<String>) -> InvalidChunk {
    InvalidChunk(message.into())
}
