//! Block states, and the tags of blocks.

use super::Porter;
use super::json::Id;
use crate::source::pack::full_id;

/// Blocks that the game has renamed since 1.18.2.
const RENAMED: [(&str, &str); 2] =
    [("minecraft:grass", "minecraft:short_grass"), ("minecraft:chain", "minecraft:iron_chain")];

/// Blocks with one property, and its default. The game's own rules leave these out.
const DEFAULTS: [(&str, &str, &str); 7] = [
    ("minecraft:water", "level", "0"),
    ("minecraft:lava", "level", "0"),
    ("minecraft:grass_block", "snowy", "false"),
    ("minecraft:podzol", "snowy", "false"),
    ("minecraft:mycelium", "snowy", "false"),
    ("minecraft:deepslate", "axis", "y"),
    ("minecraft:basalt", "axis", "y"),
];

/// The tags that said what the game's carvers may remove.
pub(super) const CARVER_TAGS: [&str; 2] =
    ["minecraft:overworld_carver_replaceables", "minecraft:nether_carver_replaceables"];
pub(super) const UNCARVABLE_HELP: &str =
    "add the blocks that must stay to the block tag `minecraft:uncarvable`";

/// Whether a state such as `minecraft:deepslate[axis=y]` is known to be its block's default, and so the bare id.
pub fn spells_out_default(state: &str) -> bool {
    let parts = state.strip_suffix(']').and_then(|state| state.split_once('['));
    let Some((id, property)) = parts else { return false };
    property.split_once('=').is_some_and(|(key, value)| DEFAULTS.contains(&(id, key, value)))
}

impl Porter<'_> {
    /// Ports every block state in `root`.
    pub(super) fn blocks_within(&mut self, root: Id) {
        for value in self.json.descendants(root) {
            self.block(value);
        }
    }

    /// `{"Name": …, "Properties": …}` becomes an id, or `{"id": …, "properties": …}`.
    pub(super) fn block(&mut self, state: Id) {
        let Some(name) = self.json.get(state, "Name") else { return };
        let Some(id) = self.json.as_str(name).map(full_id) else { return };
        self.block_id(name);
        let properties =
            self.json.get(state, "Properties").map_or(Vec::new(), |table| self.json.members(table));
        for &(_, value) in &properties {
            if let Some(text) = self.json.as_literal(value).filter(|&text| text != "null").map(str::to_owned)
            {
                self.json.overwrite_text(value, text);
            }
        }
        let is_default = |(key, value): &(String, Id)| {
            self.json
                .as_str(*value)
                .is_some_and(|value| DEFAULTS.contains(&(id.as_str(), key.as_str(), value)))
        };
        if properties.iter().all(is_default) {
            self.json.take(state, "Properties");
        }
        self.json.rename(state, "Name", "id");
        self.json.rename(state, "Properties", "properties");
        if self.json.members(state).len() == 1 {
            self.json.overwrite(state, name);
        }
    }

    /// Gives the string `name` the block's present id.
    pub(super) fn block_id(&mut self, name: Id) {
        let id = self.json.as_str(name).map(full_id);
        if let Some((_, new_id)) = RENAMED.into_iter().find(|(old_id, _)| Some(*old_id) == id.as_deref()) {
            self.json.overwrite_text(name, new_id);
        }
    }

    pub(super) fn block_tag(&mut self, root: Id, id: &str) {
        for value in self.json.get(root, "values").map_or(Vec::new(), |list| self.json.items(list)) {
            self.block_id(self.json.get(value, "id").unwrap_or(value));
        }
        if CARVER_TAGS.contains(&id) {
            let message = "carvers no longer read this tag: they remove any block but bedrock";
            self.note_at(root, "carver-blocks", message, UNCARVABLE_HELP);
        }
    }
}
