//! Fields that no terrain depends on, and without which the game loads no world.
//!
//! Only a check reads them. A mistake in one is a warning, because Orogen can do without.

use std::ops::{Range, RangeInclusive};

use super::fields::{ANY_INTEGER, ANY_NUMBER};
use super::loader::Loader;
use super::report::Report;
use crate::source::json::Value;
use crate::version::GameVersion;

const V1_19: u32 = GameVersion::V1_19.major;
const V1_19_4: u32 = GameVersion::V1_19_4.major;
/// 1.21.11 moved most of what a place looks and sounds like into `attributes`.
const V1_21_11: u32 = GameVersion::V1_21_11.major;
const V26_1: u32 = GameVersion::V26_1.major;
const V26_2: u32 = GameVersion::V26_2.major;
const V26_3: u32 = GameVersion::MODERN;

/// A field of some kind of object.
pub(crate) struct Demand {
    key: &'static str,
    holds: Holds,
    is_required: bool,
    /// The pack formats that read it.
    formats: Range<u32>,
}

enum Holds {
    Boolean,
    Number(RangeInclusive<f64>),
    Integer(RangeInclusive<i32>),
    /// An integer in this range, or a provider of them.
    Integers(RangeInclusive<i32>),
    Word(&'static [&'static str]),
    Id,
    /// An id after a `#`.
    Tag,
    /// An id, a list of ids or a tag.
    IdSet,
    /// `#rrggbb`, a number, or a list of three.
    Colour,
    List,
    Object(&'static [Demand]),
    Objects(&'static [Demand]),
}

const fn required(key: &'static str, holds: Holds) -> Demand {
    Demand { key, holds, is_required: true, formats: 0..u32::MAX }
}

const fn optional(key: &'static str, holds: Holds) -> Demand {
    Demand { key, holds, is_required: false, formats: 0..u32::MAX }
}

impl Demand {
    const fn since(mut self, format: u32) -> Self {
        self.formats.start = format;
        self
    }

    const fn before(mut self, format: u32) -> Self {
        self.formats.end = format;
        self
    }
}

const ANY_OBJECT: Holds = Holds::Object(&[]);
const LIGHT_LEVELS: RangeInclusive<i32> = 0..=15;

pub(crate) const DIMENSION_TYPE: &[Demand] = &[
    required("has_skylight", Holds::Boolean),
    required("has_ceiling", Holds::Boolean),
    required("logical_height", Holds::Integer(ANY_INTEGER)),
    required("coordinate_scale", Holds::Number(9.9e-6..=3e7)),
    required("ambient_light", Holds::Number(ANY_NUMBER)),
    required("infiniburn", Holds::Tag).before(V26_2),
    required("infiniburn", Holds::IdSet).since(V26_2),
    required("monster_spawn_light_level", Holds::Integers(LIGHT_LEVELS)).since(V1_19),
    required("monster_spawn_block_light_limit", Holds::Integer(LIGHT_LEVELS)).since(V1_19),
    required("has_ender_dragon_fight", Holds::Boolean).since(V26_1),
    required("ultrawarm", Holds::Boolean).before(V1_21_11),
    required("natural", Holds::Boolean).before(V1_21_11),
    required("piglin_safe", Holds::Boolean).before(V1_21_11),
    required("respawn_anchor_works", Holds::Boolean).before(V1_21_11),
    required("bed_works", Holds::Boolean).before(V1_21_11),
    required("has_raids", Holds::Boolean).before(V1_21_11),
    optional("effects", Holds::Id).before(V1_21_11),
    optional("attributes", ANY_OBJECT).since(V1_21_11),
    optional("has_fixed_time", Holds::Boolean).since(V1_21_11),
    optional("skybox", Holds::Word(&["none", "overworld", "end"])).since(V1_21_11),
    optional("cardinal_light", Holds::Word(&["default", "nether"])).since(V1_21_11),
    optional("timelines", Holds::IdSet).since(V1_21_11),
    optional("default_clock", Holds::Id).since(V26_1),
];

pub(crate) const BIOME: &[Demand] = &[
    required("downfall", Holds::Number(ANY_NUMBER)),
    required("has_precipitation", Holds::Boolean).since(V1_19_4),
    required("precipitation", Holds::Word(&["none", "rain", "snow"])).before(V1_19_4),
    required("category", Holds::Id).before(V1_19),
    required("effects", Holds::Object(BIOME_EFFECTS)),
    required("features", Holds::List),
    required("spawners", ANY_OBJECT).before(V26_3),
    required("spawn_costs", ANY_OBJECT).before(V26_3),
    optional("attributes", ANY_OBJECT).since(V1_21_11),
];

const BIOME_EFFECTS: &[Demand] = &[
    required("water_color", Holds::Integer(ANY_INTEGER)).before(V1_21_11),
    required("water_color", Holds::Colour).since(V1_21_11),
    required("sky_color", Holds::Integer(ANY_INTEGER)).before(V1_21_11),
    required("fog_color", Holds::Integer(ANY_INTEGER)).before(V1_21_11),
    required("water_fog_color", Holds::Integer(ANY_INTEGER)).before(V1_21_11),
    optional("grass_color", Holds::Integer(ANY_INTEGER)).before(V1_21_11),
    optional("grass_color", Holds::Colour).since(V1_21_11),
    optional("foliage_color", Holds::Integer(ANY_INTEGER)).before(V1_21_11),
    optional("foliage_color", Holds::Colour).since(V1_21_11),
    optional("grass_color_modifier", Holds::Word(&["none", "dark_forest", "swamp"])),
];

/// Every load warns if the field is absent.
pub(crate) const NOISE_SETTINGS: &[Demand] = &[optional("disable_mob_generation", Holds::Boolean)];

pub(crate) const FLAT_GENERATOR: &[Demand] = &[required("settings", Holds::Object(FLAT_SETTINGS))];

const FLAT_SETTINGS: &[Demand] = &[
    required("layers", Holds::Objects(FLAT_LAYER)),
    optional("biome", Holds::Id),
    optional("lakes", Holds::Boolean),
    optional("features", Holds::Boolean),
    optional("structure_overrides", Holds::IdSet),
];

/// A layer can be as tall as a world.
const FLAT_LAYER: &[Demand] = &[required("height", Holds::Integer(0..=4064)), required("block", Holds::Id)];

impl Loader<'_> {
    /// In a check, warns of each of `demands` that `object` does not meet.
    pub fn check_demands(&mut self, object: Value<'_>, demands: &[Demand]) {
        if self.is_check && !object.document().pack().is_some_and(|pack| self.packs.is_a_stand_in(pack)) {
            self.report.as_refusals(|report| report.demands(object, demands));
        }
    }
}

impl Report {
    /// This recurses only as deep as the tables above nest.
    fn demands(&mut self, object: Value<'_>, demands: &[Demand]) -> Option<()> {
        let object = self.object(object)?;
        let format = self.game.major;
        for demand in demands.iter().filter(|demand| demand.formats.contains(&format)) {
            let value =
                if demand.is_required { self.field(object, demand.key) } else { object.get(demand.key) };
            if let Some(value) = value {
                self.demanded_value(value, &demand.holds);
            }
        }
        Some(())
    }

    fn demanded_value(&mut self, value: Value<'_>, holds: &Holds) -> Option<()> {
        let is_tag = value.as_str().is_some_and(|text| text.starts_with('#'));
        match holds {
            Holds::Boolean => self.boolean(value).map(drop),
            Holds::Number(range) => self.double(value, range.clone()).map(drop),
            Holds::Integers(_) if value.is_object() => self.field(value, "type").map(drop),
            Holds::Integer(range) | Holds::Integers(range) => self.integer(value, range.clone()).map(drop),
            Holds::Word(words) => self.word(value, &Vec::from_iter(words.iter().map(|&word| (word, ())))),
            Holds::Tag | Holds::IdSet if is_tag => Some(()),
            Holds::Tag => self.invalid(value, "must be a tag", "write `#` and the tag's id"),
            Holds::IdSet if value.is_array() => self.list_of(value, Self::id).map(drop),
            Holds::Id | Holds::IdSet => self.id(value).map(drop),
            Holds::Colour if is_colour(value) => Some(()),
            Holds::Colour => self.invalid(value, "must be a colour", "write it like \"#3f76e4\""),
            Holds::List => self.list(value).map(drop),
            Holds::Object(demands) => self.demands(value, demands),
            Holds::Objects(demands) => {
                self.list_of(value, |report, item| report.demands(item, demands)).map(drop)
            }
        }
    }
}

fn is_colour(value: Value<'_>) -> bool {
    let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    value.as_str().and_then(|text| text.strip_prefix('#')).is_some_and(is_hex)
        || value.as_digits().is_some()
        || value.items().count() == 3
}
