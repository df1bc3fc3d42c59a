//! What the command line shows of the compiler's insides. This is not part of the crate's public interface,
//! and may change in any release.

mod listing;

pub use listing::{Stage, listing};
pub use orogen_frontend::text::decode;
