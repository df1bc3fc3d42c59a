//! Dimension types. 1.21.11 turned most of their flags into attributes, and later versions added to those.

use super::Porter;
use super::json::Id;
use crate::dimension::VANILLA_DIMENSIONS;
use crate::source::pack::{Registry, full_id};
use crate::version::GameVersion;

const OVERWORLD: &str = VANILLA_DIMENSIONS[0];
const NETHER: &str = VANILLA_DIMENSIONS[1];
const END: &str = VANILLA_DIMENSIONS[2];

/// The first format with `cloud_height`, which is 1.21.6.
const CLOUD_HEIGHT: u32 = 80;
/// The game draws clouds this far above the height that a type gives.
const CLOUD_LIFT: f64 = 0.33;

/// Flags that became one attribute each, and whether it says the opposite.
const FLAGS: [(&str, &str, bool); 7] = [
    ("natural", "gameplay/nether_portal_spawns_piglin", false),
    ("has_raids", "gameplay/can_start_raid", false),
    ("piglin_safe", "gameplay/piglins_zombify", true),
    ("respawn_anchor_works", "gameplay/respawn_anchor_works", false),
    ("ultrawarm", "gameplay/water_evaporates", false),
    ("ultrawarm", "gameplay/fast_lava", false),
    ("ultrawarm", "gameplay/snow_golem_melts", false),
];
const BED_RULES: [&str; 2] = ["minecraft:gameplay/bed_rule", "minecraft:gameplay/straw_bed_rule"];
const DRIPSTONE: &str = "minecraft:visual/default_dripstone_particle";
const CLOUDS: &str = "minecraft:visual/cloud_";

/// The new game's three types. What a type must now say, and the old game decided for it, is taken from them.
struct Models {
    overworld: Id,
    nether: Id,
    /// The one whose sky the type has.
    closest: Id,
    closest_id: &'static str,
}

impl Porter<'_> {
    pub(super) fn dimension_type(&mut self, root: Id, id: &str) {
        if !self.json.is_object(root) {
            return;
        }
        self.providers_within(root);
        self.blocks_within(root);
        let models = self.models(root);
        // A pack may be older than the game that it is read by, so the file's own fields say which form it has.
        let has_flags = FLAGS.iter().any(|(flag, ..)| self.json.get(root, flag).is_some());
        let is_older = self.old.game() < GameVersion::V1_21_11 || self.json.get(root, "attributes").is_none();
        let attributes = self.attributes(root);
        if has_flags && is_older {
            self.flags(root, attributes, &models);
            self.sky(root, attributes, &models);
            self.time(root, &models);
        }
        for key in FLAGS.map(|(flag, ..)| flag).into_iter().chain(["bed_works", "effects", "cloud_height"]) {
            self.json.take(root, key);
        }
        self.bed_rules(attributes, &models);

        if self.old.game() < GameVersion::V26_1 || self.json.get(root, "has_ender_dragon_fight").is_none() {
            let has_dragon = self.json.boolean(id == END);
            self.json.add_before(root, "has_skylight", "has_ender_dragon_fight", has_dragon);
            self.inherit(root, models.closest, "default_clock");
            self.inherit_attributes(attributes, models.closest, |key| key.ends_with("/ambient_light_color"));
        }
        self.inherit(root, models.closest, "monster_spawn_light_level");
        self.inherit(root, models.closest, "monster_spawn_block_light_limit");
        self.drop_if_empty(root, "attributes");
    }

    fn models(&mut self, root: Id) -> Models {
        let word = |key| self.json.get(root, key).and_then(|value| self.json.as_str(value));
        let closest_id = match (word("effects").map(full_id).as_deref(), word("skybox")) {
            (Some(NETHER), _) | (None, Some("none")) => NETHER,
            (Some(END), _) | (None, Some("end")) => END,
            _ => OVERWORLD,
        };
        let [overworld, nether, closest] = [OVERWORLD, NETHER, closest_id]
            .map(|id| self.new_game_file(Registry::DimensionType, id).unwrap_or_else(|| self.json.object()));
        Models { overworld, nether, closest, closest_id }
    }

    /// The object `attributes` of a dimension type or a biome, which is added if need be.
    pub(super) fn attributes(&mut self, root: Id) -> Id {
        let attributes = self.json.get(root, "attributes").unwrap_or_else(|| self.json.object());
        self.json.set(root, "attributes", attributes);
        attributes
    }

    /// Adds the attribute `name`, unless it is there under either spelling.
    pub(super) fn add_attribute(&mut self, attributes: Id, name: &str, value: Id) {
        if self.attribute(attributes, name).is_none() {
            self.json.set(attributes, &full_id(name), value);
        }
    }

    fn attribute(&self, attributes: Id, name: &str) -> Option<Id> {
        let id = full_id(name);
        self.json.get(attributes, &id).or(self.json.get(attributes, id.trim_start_matches("minecraft:")))
    }

    pub(super) fn drop_if_empty(&mut self, root: Id, key: &str) {
        if self.json.get(root, key).is_some_and(|object| self.json.members(object).is_empty()) {
            self.json.take(root, key);
        }
    }

    /// Gives `root` the model's field `key`, unless it has its own.
    fn inherit(&mut self, root: Id, model: Id, key: &str) {
        if let Some(value) = self.json.get(model, key) {
            self.json.add_before(root, "attributes", key, value);
        }
    }

    fn inherit_attributes(&mut self, attributes: Id, model: Id, is_wanted: impl Fn(&str) -> bool) {
        let theirs = self.json.get(model, "attributes").map_or(Vec::new(), |table| self.json.members(table));
        for (key, value) in theirs.into_iter().filter(|(key, _)| is_wanted(key)) {
            self.add_attribute(attributes, &key, value);
        }
    }

    fn flags(&mut self, root: Id, attributes: Id, models: &Models) {
        for (flag, name, is_opposite) in FLAGS {
            // What `ultrawarm` became is off unless a type says otherwise.
            if let Some(is_on) =
                self.json.boolean_at(root, flag).filter(|&is_on| is_on || flag != "ultrawarm")
            {
                let value = self.json.boolean(is_on != is_opposite);
                self.add_attribute(attributes, name, value);
            }
        }
        if self.json.boolean_at(root, "ultrawarm") == Some(true) {
            self.inherit_attributes(attributes, models.nether, |key| key == DRIPSTONE);
        }
        let is_bed_rule = |key: &str| BED_RULES.contains(&key);
        match ["bed_works", "natural"].map(|flag| self.json.boolean_at(root, flag)) {
            [Some(false), _] => self.inherit_attributes(attributes, models.nether, is_bed_rule),
            [_, Some(false)] => {
                let useless = self.json.template(r#"{"can_sleep": "never", "can_set_spawn": "never"}"#, &[]);
                self.add_attribute(attributes, BED_RULES[0], useless);
            }
            _ => self.inherit_attributes(attributes, models.overworld, is_bed_rule),
        }
    }

    /// What `effects` and `cloud_height` chose.
    fn sky(&mut self, root: Id, attributes: Id, models: &Models) {
        self.inherit(root, models.closest, "skybox");
        self.inherit(root, models.closest, "cardinal_light");
        let cloud_height = self.json.number_at(root, "cloud_height");
        if let Some(height) = cloud_height {
            let height = self.json.number(height + CLOUD_LIFT);
            self.add_attribute(attributes, "visual/cloud_height", height);
        }
        let had_usual_clouds = self.old.game().major < CLOUD_HEIGHT && models.closest_id == OVERWORLD;
        if cloud_height.is_some() || had_usual_clouds {
            self.inherit_attributes(attributes, models.overworld, |key| key.starts_with(CLOUDS));
        }
        self.inherit_attributes(attributes, models.closest, |key| {
            !key.starts_with("minecraft:gameplay/") && !key.starts_with(CLOUDS) && key != DRIPSTONE
        });
    }

    fn time(&mut self, root: Id, models: &Models) {
        let Some(time) = self.json.get(root, "fixed_time") else {
            self.inherit(root, models.overworld, "default_clock");
            return self.inherit(root, models.overworld, "timelines");
        };
        let is_fixed = self.json.boolean(true);
        self.json.set(root, "fixed_time", is_fixed);
        self.json.rename(root, "fixed_time", "has_fixed_time");
        if models.closest_id == OVERWORLD {
            let message = "`fixed_time` is gone, and this dimension's sun now stands still at noon";
            let help =
                "for another hour, set the attributes `visual/sun_angle` and `gameplay/sky_light_level`";
            return self.note_at(time, "fixed-time", message, help);
        }
        self.inherit(root, models.closest, "timelines");
        let attributes = self.attributes(root);
        self.inherit_attributes(attributes, models.closest, |key| key.ends_with("/sky_light_level"));
    }

    /// 26.3 renamed `explodes`, and added a second kind of bed, which is treated like the first.
    fn bed_rules(&mut self, attributes: Id, models: &Models) {
        let Some(rule) = self.attribute(attributes, BED_RULES[0]) else { return };
        self.json.rename(rule, "explodes", "destroy_on_use");
        if self.json.get(rule, "can_sleep").and_then(|when| self.json.as_str(when)) == Some("never") {
            self.add_attribute(attributes, BED_RULES[1], rule);
        } else {
            self.inherit_attributes(attributes, models.overworld, |key| key == BED_RULES[1]);
        }
    }
}
