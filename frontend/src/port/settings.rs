//! Noise settings, apart from their surface rules and veins.

use super::Porter;
use super::context::{Cell, Context};
use super::json::Id;
use crate::density::graph::Era;
use crate::dimension::OVERWORLD;
use crate::settings::Entry;
use crate::source::pack::Registry;
use crate::terrain::aquifers::{DEEP_DARK_DEPTH, DEEP_DARK_EROSION};
use crate::terrain::surface_level::{DENSITY_CLAMP, DENSITY_OFFSET, GROUND_DENSITY};
use crate::version::GameVersion;

/// The fields of `noise` that have moved into the functions.
const NOISE_FIELDS: [&str; 6] =
    ["size_horizontal", "size_vertical", "sampling", "top_slide", "bottom_slide", "terrain_shaper"];

/// The entries that a spawn target can name, each with the old name of its parameter.
const CLIMATE: [(Entry, &str); 5] = [
    (Entry::Temperature, "temperature"),
    (Entry::Vegetation, "humidity"),
    (Entry::Continents, "continentalness"),
    (Entry::Erosion, "erosion"),
    (Entry::Ridges, "weirdness"),
];
/// What 1.18.2 has in its code: inland, and away from rivers.
const OLDEST_SPAWN_TARGET: &str = r#"[
    {"temperature": [-1, 1], "humidity": [-1, 1], "continentalness": [-0.11, 1], "erosion": [-1, 1],
        "weirdness": [-1, -0.16]},
    {"temperature": [-1, 1], "humidity": [-1, 1], "continentalness": [-0.11, 1], "erosion": [-1, 1],
        "weirdness": [0.16, 1]}]"#;

/// Above zero in the deep dark, by the erosion `$0` and the depth `$1`. The old game has this test in its code.
const EXCLUSION: &str = r#"{"type": "min",
    "left": {"type": "sub", "left": -0.225, "right": "$0"},
    "right": {"type": "max", "left": {"type": "sub", "left": "$1", "right": 0.9}, "right": 0}}"#;

/// A settings object that is being ported.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    /// Its id, or that of the dimension that it is written in.
    pub id: &'a str,
    pub root: Id,
    pub router: Id,
    pub context: Context,
}

impl Porter<'_> {
    /// Prepares to port the settings `root`, unless they are too broken.
    pub(super) fn open_settings<'a>(&mut self, root: Id, id: &'a str) -> Option<Settings<'a>> {
        let place = self.json.place(root)?.clone();
        let context = self.survey.shapes.context_of(place.value(), self.old.game());
        Some(Settings { id, root, router: self.json.get(root, "noise_router")?, context })
    }

    pub(super) fn settings(&mut self, root: Id, id: &str) {
        let Some(settings) = self.open_settings(root, id) else { return };
        self.final_density(settings);
        self.climate(settings);
        self.material_rule(settings);
        self.spawn_target(settings);
        let has_aquifers = self.json.boolean_at(root, "aquifers_enabled") == Some(true);
        let level = self.levels(settings, has_aquifers);
        self.aquifers(settings, has_aquifers.then_some(level));

        for key in ["default_block", "default_fluid"] {
            self.json.get(root, key).into_iter().for_each(|block| self.block(block));
        }
        if let Some(noise) = self.json.get(root, "noise") {
            NOISE_FIELDS.iter().for_each(|key| _ = self.json.take(noise, key));
        }
        let allowed = self.json.boolean(false);
        self.json.add_before(root, "noise", "disable_mob_generation", allowed);
        self.json.retire(root, "debug_functions");
    }

    /// Ports an entry where it stands. One that the file lacks becomes 0.
    pub(super) fn entry(&mut self, settings: Settings<'_>, entry: Entry) -> Id {
        let function = self.json.get(settings.router, entry.key()).unwrap_or_else(|| self.json.number(0));
        self.json.set(settings.router, entry.key(), function);
        self.function(function, settings.context.of_entry(entry));
        function
    }

    /// The id for a function that is moved out of the settings.
    pub(super) fn id_within(&self, settings: Settings<'_>, name: &str) -> String {
        format!("{}/{name}", self.names.beside(settings.id))
    }

    /// A ported entry as an id or a number, for a second place to use.
    fn named_entry(&mut self, settings: Settings<'_>, entry: Entry) -> Option<Id> {
        let function = self.json.get(settings.router, entry.key())?;
        if !self.json.is_object(function) {
            return Some(function);
        }
        let name = match self.same_in_new_game(function, settings.id, entry) {
            Some(id) => self.json.string(id),
            None => self.named(function, &self.id_within(settings, entry.key())),
        };
        self.json.set(settings.router, entry.key(), name);
        Some(name)
    }

    /// The old game adds the beardifier in its code. Without it, structures would not bend the ground.
    fn final_density(&mut self, settings: Settings<'_>) {
        let density = self.entry(settings, Entry::FinalDensity);
        let template = r#"{"type": "add", "left": "$0", "right": {"type": "beardifier"}}"#;
        let bearded = self.json.template(template, &[density]);
        self.json.set(settings.router, Entry::FinalDensity.key(), bearded);
    }

    fn climate(&mut self, settings: Settings<'_>) {
        for entry in CLIMATE.map(|(entry, _)| entry).into_iter().chain([Entry::Depth]) {
            self.entry(settings, entry);
        }
        if self.old.game() == GameVersion::V1_18_2 && self.has_end_biomes(settings) {
            // Since 1.19 the End's biomes are read from the router.
            let islands = self.end_islands();
            self.json.set(settings.router, Entry::Erosion.key(), islands);
        }
    }

    /// A target's keys are now ids of functions.
    fn spawn_target(&mut self, settings: Settings<'_>) {
        let is_built_in = self.old.game() == GameVersion::V1_18_2 && settings.id == OVERWORLD;
        let default = self.json.template(if is_built_in { OLDEST_SPAWN_TARGET } else { "[]" }, &[]);
        self.json.add_before(settings.root, "material_rule", "spawn_target", default);
        let targets =
            self.json.get(settings.root, "spawn_target").map_or(Vec::new(), |list| self.json.items(list));
        for target in targets {
            let mut wanted = Vec::new();
            for (key, range) in self.json.members(target) {
                // No other key may stay. The depth and the offset add the same to a target's misfit at every place.
                self.json.take(target, &key);
                let entry = CLIMATE.iter().find(|(_, parameter)| *parameter == key);
                let function = entry.and_then(|&(entry, _)| self.named_entry(settings, entry));
                wanted.extend(function.and_then(|id| Some((self.json.as_str(id)?.to_owned(), range))));
            }
            for (id, range) in wanted {
                self.json.set(target, &id, range);
            }
        }
    }

    /// Writes `chunk_surface_level` in place of the old estimate, and gives the level for aquifers.
    fn levels(&mut self, settings: Settings<'_>, has_aquifers: bool) -> Id {
        let (entry, mut level) = self.surface_level(settings);
        let is_whole = self.json.has_type(level, "find_top_surface");
        let constant = self.constant(level);
        if has_aquifers && constant.is_none() {
            level = self.named(level, &self.id_within(settings, Entry::PreliminarySurfaceLevel.key()));
        }
        // Surface rules used to round the level down at the corners of the chunk, and interpolate between those.
        let for_rules = match constant {
            Some(_) => level,
            None => {
                let floor = r#"{"type": "floor", "input": "$0"}"#;
                let whole = if is_whole { level } else { self.json.template(floor, &[level]) };
                let template =
                    r#"{"type": "interpolated", "cell_size_xz": 16, "cell_size_y": 1, "input": "$0"}"#;
                self.json.template(template, &[whole])
            }
        };
        self.json.set(settings.router, entry.key(), for_rules);
        self.json.rename(settings.router, entry.key(), Entry::ChunkSurfaceLevel.key());
        self.json.take(settings.router, Entry::PreliminarySurfaceLevel.key());
        self.json.take(settings.router, Entry::InitialDensityWithoutJaggedness.key());
        level
    }

    /// The entry that estimates the ground's height: the old game's own if the router has it, or else the other.
    pub(super) fn surface_entry(&self, settings: Settings<'_>) -> Entry {
        let mut entries = [Entry::PreliminarySurfaceLevel, Entry::InitialDensityWithoutJaggedness];
        if self.old.game().major < GameVersion::TOP_SURFACE {
            entries.reverse();
        }
        let written = entries.into_iter().find(|entry| self.json.get(settings.router, entry.key()).is_some());
        written.unwrap_or(Entry::PreliminarySurfaceLevel)
    }

    /// That entry, and the height that it gives as a ported function.
    pub(super) fn surface_level(&mut self, settings: Settings<'_>) -> (Entry, Id) {
        let entry = self.surface_entry(settings);
        let mut function = self.entry(settings, entry);
        if entry == Entry::PreliminarySurfaceLevel {
            return (entry, function);
        }
        if let Some(shape) = self.survey.shapes.get(settings.context) {
            let [offset, min, max] =
                [DENSITY_OFFSET, -DENSITY_CLAMP, DENSITY_CLAMP].map(|v| self.json.number(v));
            let lowered =
                self.json.template(r#"{"type": "sub", "left": "$0", "right": "$1"}"#, &[function, offset]);
            let clamped = self.clamped(lowered, min, max);
            function = self.slid(clamped, shape.value());
        }
        (entry, self.search_for_ground(settings, function))
    }

    /// The scan that the game had in its code before 1.21.9.
    fn search_for_ground(&mut self, settings: Settings<'_>, density: Id) -> Id {
        let noise = self.json.get(settings.root, "noise");
        let blocks = |key| noise.and_then(|noise| self.json.number_at(noise, key)).unwrap_or(0.0);
        let bottom = blocks("min_y");
        let top = bottom + blocks("height");
        if let Some(constant) = self.json.as_f64(density) {
            return self.json.number(if constant > GROUND_DENSITY { top } else { bottom });
        }
        let step = settings.context.cell.unwrap_or(Cell::USUAL).height;
        let [threshold, top, bottom, step] =
            [GROUND_DENSITY, top, bottom, step.into()].map(|v| self.json.number(v));
        let template = r#"{"type": "find_top_surface", "upper_bound": "$2", "lower_bound": "$3", "cell_height": "$4",
            "density": {"type": "sub", "left": "$0", "right": "$1"}}"#;
        self.json.template(template, &[density, threshold, top, bottom, step])
    }

    /// Moves the aquifers' functions to an object of their own. Without a `level` there are no aquifers.
    fn aquifers(&mut self, settings: Settings<'_>, level: Option<Id>) {
        let has_moved = |entry: &Entry| entry.section(Era::Modern) == Some("aquifers");
        let aquifers = self.json.object();
        let written = self.json.members(settings.router);
        let mut entries: Vec<Entry> = Entry::all(Era::Old).filter(has_moved).collect();
        entries.sort_by_key(|entry| written.iter().position(|(key, _)| key == entry.key()));
        for entry in entries {
            if level.is_some() {
                let function = self.entry(settings, entry);
                self.json.set(aquifers, entry.key(), function);
            }
            self.json.take(settings.router, entry.key());
        }
        let Some(level) = level else {
            self.json.take(settings.root, "aquifers_enabled");
            return self.json.retire(settings.root, "aquifers");
        };
        let exclusion = self.exclusion(settings).unwrap_or_else(|| self.json.number(0));
        self.json.set(aquifers, Entry::Exclusion.key(), exclusion);
        self.json.set(aquifers, Entry::SurfaceLevel.key(), level);
        self.json.set(settings.root, "aquifers_enabled", aquifers);
        self.json.rename(settings.root, "aquifers_enabled", "aquifers");
    }

    /// 1.18.2 has no deep dark.
    fn exclusion(&mut self, settings: Settings<'_>) -> Option<Id> {
        if self.old.game() == GameVersion::V1_18_2 {
            return None;
        }
        let constant = |entry: Entry| self.constant(self.json.get(settings.router, entry.key())?);
        let is_never_eroded =
            constant(Entry::Erosion).is_some_and(|value| value >= f64::from(DEEP_DARK_EROSION));
        let is_never_deep = constant(Entry::Depth).is_some_and(|value| value <= f64::from(DEEP_DARK_DEPTH));
        if is_never_eroded || is_never_deep {
            return None;
        }
        let erosion = self.named_entry(settings, Entry::Erosion)?;
        let depth = self.named_entry(settings, Entry::Depth)?;
        Some(self.json.template(EXCLUSION, &[erosion, depth]))
    }

    /// The value of a function that is a number, or a file that holds one.
    fn constant(&self, function: Id) -> Option<f64> {
        self.json.as_f64(function).or_else(|| self.facts(function)?.constant)
    }

    /// The id under which the new game's settings keep this very function, if they do.
    fn same_in_new_game(&mut self, function: Id, settings_id: &str, entry: Entry) -> Option<String> {
        let id =
            if self.new.contains(Registry::NoiseSettings, settings_id) { settings_id } else { OVERWORLD };
        let settings = self.new_game_file(Registry::NoiseSettings, id)?;
        let id = self.json.id_at(self.json.get(settings, "noise_router")?, entry.key())?;
        let theirs = self.new_game_file(Registry::DensityFunction, &id)?;
        let is_replaced = self.old.is_in_last_pack(Registry::DensityFunction, &id);
        (self.json.same(function, theirs) && !is_replaced).then_some(id)
    }
}
