//! Carvers, and the providers of random numbers in them.

use super::Porter;
use super::blocks::{CARVER_TAGS, UNCARVABLE_HELP};
use super::json::Id;
use crate::source::pack::full_id;

/// What the old game has in the code of its two kinds of cave.
const CAVE: &str = r#"{
    "count": {"type": "very_biased_to_bottom", "min_inclusive": 0, "max_inclusive": 14},
    "thickness": {"type": "trapezoid", "min": 0, "max": 3, "plateau": 1},
    "weird_thickness_bias": true}"#;
const NETHER_CAVE: &str = r#"{
    "count": {"type": "very_biased_to_bottom", "min_inclusive": 0, "max_inclusive": 9},
    "thickness": {"type": "trapezoid", "min": 0, "max": 6, "plateau": 2},
    "start_vertical_radius_multiplier": 5}"#;

/// The `lava_level` of the game's own caves and canyons, up to which the overworld has lava anyway.
const USUAL_LAVA_LEVEL: &str = r#"{"above_bottom": 8}"#;

impl Porter<'_> {
    pub(super) fn carver(&mut self, root: Id) {
        let is_nether = self.json.has_type(root, "nether_cave");
        let is_canyon = self.json.has_type(root, "canyon");
        let is_known = is_nether || is_canyon || self.json.has_type(root, "cave");
        let Some(config) =
            self.json.get(root, "config").filter(|&config| is_known && self.json.is_object(config))
        else {
            return;
        };
        self.json.splice(root, "config", config);
        self.json.take(root, "debug_settings");
        self.drop_block_choices(root, is_nether);
        if is_canyon {
            if let (Some(shape), Some(scale)) = (self.json.get(root, "shape"), self.json.take(root, "yScale"))
            {
                self.json.set(shape, "y_scale", scale);
            }
        } else {
            self.json.rename(root, "yScale", "room_vertical_radius_multiplier");
            let habits = self.json.template(if is_nether { NETHER_CAVE } else { CAVE }, &[]);
            self.json.splice(root, "config", habits);
        }
        if is_nether {
            self.json.set_type(root, "cave");
        }
        self.providers_within(root);
    }

    /// A carver no longer chooses which blocks it removes, nor what it leaves.
    fn drop_block_choices(&mut self, root: Id, is_nether: bool) {
        if let Some(blocks) = self.json.take(root, "replaceable") {
            let tag = self.json.as_str(blocks).and_then(|text| text.strip_prefix('#')).map(full_id);
            if !tag.is_some_and(|tag| CARVER_TAGS.contains(&tag.as_str())) {
                let message = "26.3 has no `replaceable`: this carver now removes any block but bedrock";
                self.note_at(blocks, "carver-blocks", message, UNCARVABLE_HELP);
            }
        }
        let usual = self.json.template(USUAL_LAVA_LEVEL, &[]);
        let level = self.json.take(root, "lava_level");
        let help =
            "a carver now leaves what the sea or the aquifers have there, so set those in the noise settings";
        if is_nether {
            let message =
                "26.3 has no `nether_cave`, which left lava in the lowest 32 blocks whatever the sea";
            self.note_at(root, "carver-lava", message, help);
        } else if let Some(level) = level.filter(|&level| !self.json.same(level, usual)) {
            self.note_at(level, "carver-lava", "26.3 has no `lava_level`", help);
        }
    }

    /// Before 1.20.5, a provider keeps its fields in an object `value`. A constant height keeps an anchor there.
    pub(super) fn providers_within(&mut self, root: Id) {
        for provider in self.json.descendants(root) {
            let has_fields =
                self.json.get(provider, "type").is_some() && !self.json.has_type(provider, "constant");
            if let Some(fields) = self.json.get(provider, "value").filter(|&value| self.json.is_object(value))
                && has_fields
            {
                self.json.splice(provider, "value", fields);
            }
        }
    }
}
