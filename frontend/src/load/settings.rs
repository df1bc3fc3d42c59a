//! Noise settings files.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::fields::{ANY_INTEGER, ANY_NUMBER};
use super::loader::Loader;
use super::report::Report;
use crate::density::graph::{BlendedNoise, Era, NodeId, Slide, Slides};
use crate::diagnostic::wording::listed;
use crate::dimension::Extent;
use crate::settings::{Entry, Settings};
use crate::source::json::{Place, Value};
use crate::source::pack::{Registry, too_old};
use crate::version::GameVersion;

/// One above the highest block that a world can have, and minus the lowest.
const WORLD_EDGE: i32 = 2032;

const CHUNK_WIDTH: i32 = 16;

/// What old-era nodes take from the noise settings. All but the cell are 1.18.2's.
pub(crate) struct Context {
    pub cell: [i32; 2],
    pub slides: Option<Slides>,
    pub sampling: Option<BlendedNoise>,
    pub shaper: Option<Place>,
}

impl Default for Context {
    fn default() -> Self {
        Self { cell: [4, 8], slides: None, sampling: None, shaper: None }
    }
}

/// A settings file whose functions are parsed on demand.
pub(crate) struct SettingsFile {
    pub object: Place,
    /// `None` if a field outside the functions is wrong.
    pub settings: Option<Settings>,
    pub entries: BTreeMap<Entry, Option<NodeId>>,
    /// Whether it is written for the other side of 26.3, which has been reported. Only a check reads on.
    pub is_of_other_era: bool,
    /// Whether a check has found a dimension that uses it. A host's own settings, which none does, meet no structure.
    pub is_in_a_dimension: bool,
}

impl SettingsFile {
    /// The JSON of `entry`, if the file has it.
    pub fn written(&self, entry: Entry, era: Era) -> Option<Value<'_>> {
        self.object.value().get(entry.section(era)?)?.get(entry.key())
    }

    /// The entry that gives the old era's surface level: the game's own if the file has it, or else the other.
    pub fn surface_entry(&self, game: GameVersion) -> Entry {
        let SurfaceEntries { own, other } = SurfaceEntries::of(game);
        if self.written(own, Era::Old).is_none() && self.written(other, Era::Old).is_some() {
            other
        } else {
            own
        }
    }

    /// The entries that the game demands of this file.
    pub fn demanded(&self, game: GameVersion) -> Vec<Entry> {
        let era = game.era();
        let SurfaceEntries { own, other } = SurfaceEntries::of(game);
        let is_demanded = |entry: &Entry| match entry.section(era) {
            Some("aquifers") => self.object.value().get("aquifers").is_some(),
            _ if [own, other].contains(entry) => *entry == self.surface_entry(game),
            _ => true,
        };
        Entry::all(era).filter(is_demanded).collect()
    }
}

/// The two fields in which the old era's routers give the surface level.
struct SurfaceEntries {
    /// The one that a version has.
    own: Entry,
    /// The one that the other old versions have.
    other: Entry,
}

impl SurfaceEntries {
    fn of(game: GameVersion) -> Self {
        let newer = Entry::PreliminarySurfaceLevel;
        let older = Entry::InitialDensityWithoutJaggedness;
        if game.major < GameVersion::TOP_SURFACE {
            Self { own: older, other: newer }
        } else {
            Self { own: newer, other: older }
        }
    }
}

impl Loader<'_> {
    /// Reads all but the functions, and makes the file the context of the nodes that are parsed next.
    pub fn open_settings(&mut self, id: &str) -> Option<SettingsFile> {
        let document = self.open(Registry::NoiseSettings, id, None)?;
        self.read_settings(id, document.root())
    }

    /// The same for settings that are written out in a dimension.
    pub fn read_settings(&mut self, id: &str, object: Value<'_>) -> Option<SettingsFile> {
        self.report.object(object)?;
        self.report.recent_enough(Registry::NoiseSettings, object)?;
        let is_of_other_era = self.report.fields_of_other_era(object);
        // A check goes on, so that one round finds all that must change.
        if is_of_other_era && !self.is_check {
            return None;
        }
        self.context = Context::default();
        let settings = self.settings(id, object);
        self.graph.legacy_random_source =
            settings.as_ref().is_some_and(|settings| settings.legacy_random_source);
        let file = SettingsFile {
            object: object.place(),
            settings,
            entries: BTreeMap::new(),
            is_of_other_era,
            is_in_a_dimension: false,
        };
        if !is_of_other_era {
            self.warn_of_unused_parts(&file);
        }
        Some(file)
    }

    fn settings(&mut self, id: &str, object: Value<'_>) -> Option<Settings> {
        let is_old = self.graph.era == Era::Old;
        let noise = self.report.section(object, "noise");
        let extent = noise.and_then(|noise| self.report.extent(noise));
        let cell = if is_old {
            noise.and_then(|noise| self.old_context(noise, extent)).map(Some)
        } else {
            Some(None)
        };

        let report = &mut self.report;
        let router = report.section(object, "noise_router");
        let sea_level = report.integer_at(object, "sea_level", ANY_INTEGER);
        let default_block = report.block_at(object, "default_block");
        let default_fluid = report.block_at(object, "default_fluid");
        let legacy_random_source = report.boolean_at(object, "legacy_random_source");
        let aquifers = if is_old {
            report.boolean_at(object, "aquifers_enabled")
        } else {
            let section = report.optional(object, "aquifers");
            section.map_or(Some(false), |section| report.object(section).map(|_| true))
        };
        let ore_veins = if is_old { report.boolean_at(object, "ore_veins_enabled") } else { Some(false) };
        router?;
        let Extent { min_y, height } = extent?;
        Some(Settings {
            id: id.to_owned(),
            game: report.game,
            min_y,
            height,
            cell: cell?,
            sea_level: sea_level?,
            default_block: default_block?,
            default_fluid: default_fluid?,
            legacy_random_source: legacy_random_source?,
            aquifers_enabled: aquifers?,
            ore_veins_enabled: ore_veins?,
            slides: self.context.slides.filter(|_| report.game == GameVersion::V1_18_2),
            entries: BTreeMap::new(),
        })
    }

    /// Fills the context from the object `noise`, and gives the cell's size.
    fn old_context(&mut self, noise: Value<'_>, extent: Option<Extent>) -> Option<[i32; 2]> {
        let report = &mut self.report;
        let quarts_wide = report.integer_at(noise, "size_horizontal", 1..=4);
        let quarts_tall = report.integer_at(noise, "size_vertical", 1..=4);
        let cell = [4 * quarts_wide?, 4 * quarts_tall?];
        self.context.cell = cell;
        warn_of_uneven_cells(report, noise, cell, extent);

        // Later versions ignore these parts, so a mistake in one is reported only under 1.18.2.
        let mut unheard = Report::new(report.game);
        let report = if report.game == GameVersion::V1_18_2 { report } else { &mut unheard };
        let sampling = part_of_1_18_2(report, noise, "sampling").and_then(|part| report.blended_scales(part));
        let top = part_of_1_18_2(report, noise, "top_slide").and_then(|part| slide(report, part));
        let bottom = part_of_1_18_2(report, noise, "bottom_slide").and_then(|part| slide(report, part));
        self.context.sampling = sampling.map(|sampling| BlendedNoise { cell: Some(cell), ..sampling });
        self.context.shaper = part_of_1_18_2(report, noise, "terrain_shaper").map(Value::place);
        if let (Some(top), Some(bottom), Some(Extent { min_y, height })) = (top, bottom, extent) {
            self.context.slides = Some(Slides { top, bottom, cell_height: cell[1], min_y, height });
        }
        Some(cell)
    }

    /// The game demands fields that no density depends on.
    fn warn_of_unused_parts(&mut self, file: &SettingsFile) {
        let game = self.report.game;
        let object = file.object.value();
        let rule = if game.era() == Era::Old { "surface_rule" } else { "material_rule" };
        let mut absent = vec!["disable_mob_generation", rule];
        if game != GameVersion::V1_18_2 {
            absent.push("spawn_target");
        }
        absent.retain(|key| object.get(key).is_none());
        if !absent.is_empty() {
            let why = format!("it lacks {}", listed(absent, "and"));
            self.report.refused(object, &why, "copy what is missing from the game's own noise settings");
        }
        let SurfaceEntries { own, other } = SurfaceEntries::of(game);
        if let Some(written) = file.written(other, game.era()).filter(|_| file.surface_entry(game) == other) {
            let why = format!("its router has `{}` in place of `{}`", other.key(), own.key());
            self.report.refused(
                written,
                &why,
                "1.21.9 made that change: choose the pack's version with `--game`",
            );
        }
    }

    /// The function of `entry`, which the file must have.
    pub fn entry(&mut self, file: &mut SettingsFile, entry: Entry) -> Option<NodeId> {
        if let Some(&known) = file.entries.get(&entry) {
            return known;
        }
        let section = entry.section(self.graph.era)?;
        let object = self.report.section(file.object.value(), section);
        self.report.chain.push(format!("{section}.{}", entry.key()).into());
        let node = object
            .and_then(|object| self.report.field(object, entry.key()))
            .and_then(|value| self.function(value));
        self.report.chain.pop();
        file.entries.insert(entry, node);
        node
    }
}

/// The game fills a chunk with whole cells, and counts them by a division that rounds down.
fn warn_of_uneven_cells(
    report: &mut Report,
    noise: Value<'_>,
    [width, height]: [i32; 2],
    extent: Option<Extent>,
) {
    let mut warn = |key, what: String, help| {
        let message = format!("the game makes broken terrain of these cells: {what}");
        report.add(noise.get(key).unwrap_or(noise).warning("uneven-cells", message).with_help(help));
    };
    if CHUNK_WIDTH % width != 0 {
        warn(
            "size_horizontal",
            format!("{width} blocks do not divide a chunk's {CHUNK_WIDTH}"),
            "write 1, 2 or 4",
        );
    }
    if extent.is_some_and(|extent| extent.min_y % height != 0 || extent.height % height != 0) {
        let help = "write 1, 2 or 4, or make `min_y` and `height` multiples of 48";
        warn("size_vertical", format!("{height} blocks do not divide `min_y` and `height`"), help);
    }
}

/// An object in `noise` that only 1.18.2 has.
fn part_of_1_18_2<'a>(report: &mut Report, noise: Value<'a>, key: &str) -> Option<Value<'a>> {
    if noise.get(key).is_none() {
        let help = "add it, or choose a later version with `--game`";
        report.refused(noise, &format!("`noise` lacks the field `{key}`"), help);
    }
    report.object(noise.get(key)?)
}

fn slide(report: &mut Report, object: Value<'_>) -> Option<Slide> {
    let target = report.double_at(object, "target", ANY_NUMBER);
    let size = report.integer_at(object, "size", 0..=i32::MAX);
    let offset = report.integer_at(object, "offset", ANY_INTEGER)?;
    Some(Slide { target: target?, size: size?, offset })
}

impl Report {
    /// Refuses `object`, a file of `registry` or the same written out, if it is from before 1.18.2.
    pub fn recent_enough(&mut self, registry: Registry, object: Value<'_>) -> Option<()> {
        too_old(registry, object).map_or(Some(()), |error| self.fail(error))
    }

    /// The `min_y` and `height` of noise settings or of a dimension type.
    pub fn extent(&mut self, object: Value<'_>) -> Option<Extent> {
        let min_y = self.whole_sections_at(object, "min_y", -WORLD_EDGE..=WORLD_EDGE - 1);
        let height = self.whole_sections_at(object, "height", 0..=2 * WORLD_EDGE);
        let extent = Extent { min_y: min_y?, height: height? };
        if extent.end() > WORLD_EDGE {
            let rule = format!("takes the world above y = {}", WORLD_EDGE - 1);
            return self.invalid(object.get("height")?, &rule, "lower `min_y` or `height`");
        }
        Some(extent)
    }

    fn whole_sections_at(&mut self, object: Value<'_>, key: &str, range: RangeInclusive<i32>) -> Option<i32> {
        let blocks = self.integer_at(object, key, range)?;
        let below = blocks - blocks.rem_euclid(16);
        if blocks == below {
            return Some(blocks);
        }
        self.invalid(
            object.get(key)?,
            "must be a multiple of 16",
            &format!("write {below} or {}", below + 16),
        )
    }
}
