//! Orogen's own pack: the dimension `orogen:overworld`, and the world generators' functions.

pub(crate) use orogen_generators::builtin::{PACK_NAME as NAME, embedded_pack as source};

/// The id of its noise settings.
pub(crate) const SETTINGS: &str = "orogen:overworld";

/// The id of its dimension.
pub(crate) const DIMENSION: &str = "orogen:overworld";
