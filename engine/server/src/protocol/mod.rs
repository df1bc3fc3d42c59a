//! The wire format, which `docs/protocol.md` describes.

pub mod messages;
pub mod records;

/// The version in the routes' `/api/v1`. Fields, messages and records may be added without changing it.
pub const VERSION: u32 = 1;
