//! The objects that define dimensions, as JSON for a save.

use serde_json::Value;

use super::{DEFAULT_PRESET, vanilla};
use crate::load::loader::Loader;
use crate::source::pack::Packs;

/// An object with the definitions of the game's three dimensions, by their ids.
pub fn default_definitions() -> Value {
    let preset = vanilla::preset(DEFAULT_PRESET);
    preset.and_then(|preset| preset.root().get("dimensions")?.to_serde()).expect("the game's preset is valid")
}

impl Packs {
    /// The object that defines the dimension with the full id `id` in a world with `preset`. There is none if it
    /// cannot be read, or nests deeper than [`SERDE_NESTING`](crate::source::json::SERDE_NESTING).
    pub fn definition(&self, id: &str, preset: Option<&str>) -> Option<Value> {
        let definition = Loader::new(self).find_dimension(id, preset)?.value().to_serde()?;
        definition.get("generator")?.is_object().then_some(definition)
    }
}
