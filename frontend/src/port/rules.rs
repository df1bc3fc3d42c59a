//! Surface rules, and the ore veins that 26.3 counts among them.

use super::context::Cell;
use super::json::Id;
use super::settings::Settings;
use super::vanilla::MAIN_SETTINGS;
use super::{Fate, Porter};
use crate::dimension::OVERWORLD;
use crate::settings::Entry;
use crate::source::pack::Registry;
use crate::terrain::veins::{TABLE, TABLE_RAW_CHANCE, TableVein, VeinTest};

const VEIN_ENTRIES: [Entry; 3] = [Entry::VeinToggle, Entry::VeinRidged, Entry::VeinGap];
const GAME_VEINS: [&str; 2] = ["minecraft:overworld/copper_ore_vein", "minecraft:overworld/iron_ore_vein"];

/// The chance that a block is in a vein: 0.7 from the height `$0` to below `$1`, where the toggle `$2` is strong
/// enough and the ridges `$3` are below 0. The toggle needs 0.4, and up to 0.2 more within 20 blocks of either end.
const DENSITY: &str = r#"{"type": "range_choice", "input": "minecraft:y", "min_inclusive": "$0", "max_exclusive": "$1",
    "when_in_range": {"type": "range_choice",
        "input": {"type": "add", "left": "$2", "right": {"type": "min",
            "left": {"type": "gradient", "axis": "y",
                "from_coordinate": "$0", "to_coordinate": "$4", "from_value": -0.2, "to_value": 0},
            "right": {"type": "gradient", "axis": "y",
                "from_coordinate": "$5", "to_coordinate": "$6", "from_value": 0, "to_value": -0.2}}},
        "min_inclusive": 0.4, "max_exclusive": 1000000,
        "when_in_range": {"type": "range_choice", "input": "$3", "min_inclusive": -1000000, "max_exclusive": 0,
            "when_in_range": 0.7, "when_out_of_range": -1},
        "when_out_of_range": -1},
    "when_out_of_range": -1}"#;
/// The chance of ore, which rises from 0.1 to 0.3 with the strength of the toggle `$0`.
const RICHNESS: &str = r#"{"type": "sub",
    "left": {"type": "clamp", "input": {"type": "abs", "input": "$0"}, "min": 0.4, "max": 0.6},
    "right": 0.3}"#;
const VEIN: &str = r#"{"type": "ore_vein",
    "ore_block": "$0", "raw_ore_block": "$1", "raw_ore_chance": "$2", "filler_block": "$3",
    "density": "$4", "richness": "$5", "filler_gap": {"type": "sub", "left": -0.3, "right": "$6"}}"#;

/// Which ore veins some settings have.
#[derive(Clone, Copy, PartialEq)]
enum Veins {
    None,
    /// Those of the game's overworld.
    Usual,
    Own,
}

impl Porter<'_> {
    /// Turns `surface_rule` and the veins into `material_rule`.
    pub(super) fn material_rule(&mut self, settings: Settings<'_>) {
        let veins = self.veins_of(settings);
        let written = self.json.get(settings.root, "surface_rule");
        let rule = match written.and_then(|rule| self.game_rule(rule, veins)) {
            Some(rule) => rule,
            None => self.own_rule(settings, written, veins),
        };
        self.json.set(settings.root, "surface_rule", rule);
        self.json.rename(settings.root, "surface_rule", "material_rule");
        self.json.take(settings.root, "ore_veins_enabled");
        for entry in VEIN_ENTRIES {
            self.json.take(settings.router, entry.key());
        }
    }

    fn veins_of(&mut self, settings: Settings<'_>) -> Veins {
        let constant = |entry: Entry| self.json.number_at(settings.router, entry.key());
        let is_barren = constant(Entry::VeinToggle) == Some(0.0)
            || constant(Entry::VeinRidged).is_some_and(|ridged| ridged >= 0.0);
        if is_barren || self.json.boolean_at(settings.root, "ore_veins_enabled") != Some(true) {
            return Veins::None;
        }
        let is_usual = settings.context.cell == Some(Cell::USUAL)
            && VEIN_ENTRIES.iter().all(|&entry| self.is_as_in_overworld(settings, entry) == Some(true))
            && GAME_VEINS.iter().all(|id| self.is_intact_in_new_game(Registry::MaterialRule, id));
        if is_usual { Veins::Usual } else { Veins::Own }
    }

    /// The old game's settings `id`, to compare with. They are large, so all the pack's settings share one copy.
    fn model(&mut self, id: &'static str) -> Option<Id> {
        if !self.models.contains_key(id) {
            let model = self.old_game_file(Registry::NoiseSettings, id);
            self.models.insert(id, model);
        }
        self.models[id]
    }

    /// Whether an entry is a copy of that in the old game's overworld. A file of the author's stays in use.
    fn is_as_in_overworld(&mut self, settings: Settings<'_>, entry: Entry) -> Option<bool> {
        let overworld = self.model(OVERWORLD)?;
        let theirs = self.json.get(self.json.get(overworld, "noise_router")?, entry.key())?;
        let ours = self.json.get(settings.router, entry.key())?;
        Some(self.json.same(ours, theirs))
    }

    /// If `rule` is a copy of one of the old game's, what the new game has in its place. That covers the new biomes.
    fn game_rule(&mut self, rule: Id, veins: Veins) -> Option<Id> {
        MAIN_SETTINGS.into_iter().find_map(|id| {
            let theirs = self.model(id)?;
            let their_veins = if id == OVERWORLD { Veins::Usual } else { Veins::None };
            if veins != their_veins || !self.json.same(rule, self.json.get(theirs, "surface_rule")?) {
                return None;
            }
            let successor = self.new_game_file(Registry::NoiseSettings, id)?;
            self.json.get(successor, "material_rule")
        })
    }

    fn own_rule(&mut self, settings: Settings<'_>, written: Option<Id>, veins: Veins) -> Id {
        let rule =
            written.unwrap_or_else(|| self.json.template(r#"{"type": "sequence", "sequence": []}"#, &[]));
        self.blocks_within(rule);
        for condition in self.json.descendants(rule) {
            if self.json.has_type(condition, "noise_threshold") {
                self.json.id_at(condition, "noise").into_iter().for_each(|id| self.need_noise(id));
            }
        }
        // The old game made its veins first, and no rule replaced them.
        let veins = match veins {
            Veins::None => return rule,
            Veins::Usual => GAME_VEINS.map(|id| self.json.string(id)).to_vec(),
            Veins::Own => self.own_veins(settings),
        };
        let sequence = match self.json.has_type(rule, "sequence") {
            true => rule,
            false => self.json.template(r#"{"type": "sequence", "sequence": ["$0"]}"#, &[rule]),
        };
        self.json
            .get(sequence, "sequence")
            .into_iter()
            .for_each(|list| self.json.prepend(list, veins.clone()));
        sequence
    }

    /// Writes the old game's table of veins as rules over the settings' own three functions, and gives their ids.
    fn own_veins(&mut self, settings: Settings<'_>) -> Vec<Id> {
        let [toggle, ridged, gap] = VEIN_ENTRIES.map(|entry| {
            let function = self.entry(settings, entry);
            self.named(function, &self.id_within(settings, entry.key()))
        });
        let richness = self.json.template(RICHNESS, &[toggle]);
        let richness = self.named(richness, &self.id_within(settings, "vein_richness"));
        let mut rules = Vec::new();
        for vein in TABLE {
            let metal = vein.raw.trim_start_matches("minecraft:raw_").trim_end_matches("_block");
            let density = self.vein_density(&vein, toggle, ridged);
            let density = self.named(density, &self.id_within(settings, &format!("{metal}_vein_density")));
            let [ore, raw, filler] = [vein.ore, vein.raw, vein.filler].map(|block| self.json.string(block));
            let raw_chance = self.json.template(&TABLE_RAW_CHANCE.to_string(), &[]);
            let rule = self.json.template(VEIN, &[ore, raw, raw_chance, filler, density, richness, gap]);
            let id =
                self.free_id(Registry::MaterialRule, &self.id_within(settings, &format!("{metal}_ore_vein")));
            self.emit(Registry::MaterialRule.path(&id), rule, Fate::Added);
            rules.push(self.json.string(id));
        }
        rules
    }

    fn vein_density(&mut self, vein: &TableVein, toggle: Id, ridged: Id) -> Id {
        let strength = match vein.is_positive {
            true => toggle,
            false => self.json.template(r#"{"type": "negate", "input": "$0"}"#, &[toggle]),
        };
        let bottom = *vein.heights.start();
        let top = *vein.heights.end();
        let fade = VeinTest::FADE_HEIGHT;
        let [bottom, above_top, faded_in, fading_out, top] =
            [bottom, top + 1, bottom + fade, top - fade, top].map(|y| self.json.number(y));
        self.json.template(DENSITY, &[bottom, above_top, strength, ridged, faded_in, fading_out, top])
    }
}
