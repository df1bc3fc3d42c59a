//! Biome files. Their lists of features stay as they are.

use super::Porter;
use super::json::Id;

/// Colours that 1.21.11 moved from `effects` to the attribute of the same name under `visual/`.
const MOVED_COLOURS: [&str; 3] = ["sky_color", "fog_color", "water_fog_color"];
/// The sounds of `effects`, each with its key in the attribute `audio/ambient_sounds`.
const AMBIENT_SOUNDS: [(&str, &str); 3] =
    [("ambient_sound", "loop"), ("mood_sound", "mood"), ("additions_sound", "additions")];
/// A colour is `0xRRGGBB`.
const COLOUR_BITS: i64 = 0xff_ffff;

impl Porter<'_> {
    pub(super) fn biome(&mut self, root: Id) {
        if !self.json.is_object(root) {
            return;
        }
        self.json.take(root, "category");
        if let Some(kind) = self.json.get(root, "precipitation") {
            let falls = self.json.boolean(self.json.as_str(kind) != Some("none"));
            self.json.add_before(root, "precipitation", "has_precipitation", falls);
            self.json.take(root, "precipitation");
        }
        self.carvers_of_biome(root);

        if self.json.get(root, "attributes").is_none() {
            let attributes = self.json.object();
            self.json.add_before(root, "effects", "attributes", attributes);
        }
        let attributes = self.attributes(root);
        if let Some(effects) = self.json.get(root, "effects") {
            self.colours(effects, attributes);
            self.sounds(effects, attributes);
            self.particle(effects, attributes);
        }
        self.mobs(root, attributes);
        self.blocks_within(attributes);
        self.drop_if_empty(root, "attributes");
    }

    /// Up to 1.21.1 the carvers are in a table by step, of which only `air` runs.
    fn carvers_of_biome(&mut self, root: Id) {
        let Some(mut carvers) = self.json.get(root, "carvers") else { return };
        if self.json.is_object(carvers) && self.json.get(carvers, "type").is_none() {
            carvers = self.json.get(carvers, "air").unwrap_or_else(|| self.json.list(Vec::new()));
            self.json.set(root, "carvers", carvers);
        }
        let inline = if self.json.is_list(carvers) { self.json.items(carvers) } else { vec![carvers] };
        inline.into_iter().for_each(|carver| self.carver(carver));
    }

    fn colours(&mut self, effects: Id, attributes: Id) {
        for (key, value) in self.json.members(effects) {
            if let Some(number) = self.json.as_f64(value).filter(|_| key.ends_with("_color")) {
                self.json.overwrite_text(value, format!("#{:06x}", number as i64 & COLOUR_BITS));
            }
        }
        for key in MOVED_COLOURS {
            if let Some(colour) = self.json.take(effects, key) {
                self.add_attribute(attributes, &format!("visual/{key}"), colour);
            }
        }
    }

    fn sounds(&mut self, effects: Id, attributes: Id) {
        let ambient = self.json.object();
        for (old_key, key) in AMBIENT_SOUNDS {
            self.json.take(effects, old_key).into_iter().for_each(|sound| self.json.set(ambient, key, sound));
        }
        if !self.json.members(ambient).is_empty() {
            self.add_attribute(attributes, "audio/ambient_sounds", ambient);
        }
        if let Some(volume) = self.json.take(effects, "music_volume")
            && self.json.as_f64(volume) != Some(1.0)
        {
            self.add_attribute(attributes, "audio/music_volume", volume);
        }
        let Some(music) = self.json.take(effects, "music") else { return };
        // From 1.21.4 it is a weighted list.
        let choices = self.json.items(music);
        if choices.len() > 1 {
            let help = "to keep the choice, define one sound event that has all the tracks";
            self.note_at(music, "music", "a biome now has one piece of music, so the first is kept", help);
        }
        let track = match self.json.is_list(music) {
            true => choices.first().and_then(|&choice| self.json.get(choice, "data")),
            false => Some(music),
        };
        let table = self.json.object();
        track.into_iter().for_each(|track| self.json.set(table, "default", track));
        self.add_attribute(attributes, "audio/background_music", table);
    }

    fn particle(&mut self, effects: Id, attributes: Id) {
        let Some(particle) = self.json.take(effects, "particle") else { return };
        self.json.rename(particle, "options", "particle");
        let list = self.json.list(vec![particle]);
        self.add_attribute(attributes, "visual/ambient_particles", list);
    }

    /// 26.3 made attributes of these too.
    fn mobs(&mut self, root: Id, attributes: Id) {
        if let Some(chance) = self.json.take(root, "creature_spawn_probability") {
            self.add_attribute(attributes, "gameplay/creature_world_gen_spawn_probability", chance);
        }
        let costs = self.json.take(root, "spawn_costs").unwrap_or_else(|| self.json.object());
        let Some(categories) = self.json.take(root, "spawners") else { return };
        for (category, list) in self.json.members(categories) {
            let spawners = self.json.items(list);
            if spawners.is_empty() {
                self.json.take(categories, &category);
            }
            spawners.into_iter().for_each(|spawner| _ = self.group_size(spawner));
        }
        let template =
            r#"{"modifier": "overlay", "argument": {"spawn_costs": "$0", "spawns_by_category": "$1"}}"#;
        let spawns = self.json.template(template, &[costs, categories]);
        self.add_attribute(attributes, "gameplay/natural_mob_spawns", spawns);
    }

    fn group_size(&mut self, spawner: Id) -> Option<()> {
        let least = self.json.get(spawner, "minCount")?;
        let most = self.json.take(spawner, "maxCount")?;
        if !self.json.same(least, most) {
            let template = r#"{"type": "uniform", "min_inclusive": "$0", "max_inclusive": "$1"}"#;
            let count = self.json.template(template, &[least, most]);
            self.json.set(spawner, "minCount", count);
        }
        self.json.rename(spawner, "minCount", "count");
        Some(())
    }
}
