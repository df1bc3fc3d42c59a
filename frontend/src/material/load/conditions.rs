//! Conditions. Only `not` and a reference hold another, so each is a chain that ends in one test.

use std::ops::RangeInclusive;

use super::{Opened, Reader, type_of};
use crate::diagnostic::wording::{nearest, quoted};
use crate::load::fields::{ANY_INTEGER, ANY_NUMBER};
use crate::material::{BiomeSet, Condition, Gradient, Line, NoiseThreshold, StoneDepth, Test, Written};
use crate::source::json::{Place, Value};
use crate::source::pack::{Registry, TagKind};
use crate::version::GameVersion;

/// The game's range for `surface_depth_multiplier`.
const DEPTH_MULTIPLIERS: RangeInclusive<i32> = -20..=20;

/// Reads the fields of one type of condition.
type ReadTest = fn(&mut Reader<'_, '_>, Value<'_>) -> Option<Test>;

#[derive(Clone, Copy)]
enum Type {
    Not,
    Test(ReadTest),
}

const TYPES: [(&str, Type); 11] = [
    ("above_preliminary_surface", Type::Test(|_, _| Some(Test::AbovePreliminarySurface))),
    ("biome", Type::Test(|reader, object| reader.biomes(object).map(Test::Biome))),
    ("hole", Type::Test(|_, _| Some(Test::Hole))),
    ("noise_threshold", Type::Test(|reader, object| reader.noise_threshold(object).map(Test::Noise))),
    ("not", Type::Not),
    ("steep", Type::Test(|_, _| Some(Test::Steep))),
    ("stone_depth", Type::Test(|reader, object| reader.stone_depth(object).map(Test::StoneDepth))),
    ("temperature", Type::Test(|_, _| Some(Test::Cold))),
    ("vertical_gradient", Type::Test(|reader, object| reader.gradient(object).map(Test::Gradient))),
    ("water", Type::Test(|reader, object| reader.water(object).map(Test::Water))),
    ("y_above", Type::Test(|reader, object| reader.y_above(object).map(Test::YAbove))),
];

/// What lies between a condition and its test.
enum Link {
    Not,
    File,
}

impl Reader<'_, '_> {
    /// Reads an object or an id.
    pub(super) fn condition(&mut self, value: Value<'_>) -> Option<Condition> {
        self.chain(Vec::new(), value.place())
    }

    pub(super) fn condition_file(&mut self, id: &str) -> Option<Condition> {
        match self.condition_files.open(self.loader, id, None) {
            Opened::File(root) => self.chain(vec![Link::File], root),
            Opened::Known(condition) => condition,
        }
    }

    fn chain(&mut self, mut links: Vec<Link>, start: Place) -> Option<Condition> {
        let mut condition = self.end_of_chain(&mut links, start);
        for link in links.into_iter().rev() {
            match link {
                Link::Not => {
                    condition = condition.map(|inner| Condition { is_inverted: !inner.is_inverted, ..inner })
                }
                Link::File => self.condition_files.close(&mut self.loader.report, condition),
            }
        }
        condition
    }

    fn end_of_chain(&mut self, links: &mut Vec<Link>, mut place: Place) -> Option<Condition> {
        loop {
            let value = place.value();
            let (link, next) = if value.as_str().is_some() {
                match self.condition_files.follow(self.loader, value) {
                    Opened::File(root) => (Link::File, root),
                    Opened::Known(condition) => return condition,
                }
            } else {
                self.loader.grow(1, value)?;
                match type_of(&mut self.loader.report, value, "condition", &TYPES)? {
                    Type::Not => (Link::Not, self.loader.report.field(value, "invert")?.place()),
                    Type::Test(read) => {
                        let meaning = read(self, value)?;
                        let test = self.rules.tests.push(Written { meaning, place });
                        return Some(Condition { test, is_inverted: false });
                    }
                }
            };
            links.push(link);
            place = next;
        }
    }

    fn biomes(&mut self, object: Value<'_>) -> Option<BiomeSet> {
        let written = self.loader.report.field(object, "biome_is")?;
        if written.as_str().is_some() && self.loader.report.game < GameVersion::V26_2 {
            self.loader.report.refused(written, "`biome_is` must be a list", "write a list of ids");
        }
        let members = self.loader.id_set(TagKind::Biome, written)?;
        for member in members.iter() {
            self.warn_of_unknown_biome(&member.id, member.place.value());
        }
        Some(self.biome_set(members.iter().map(|member| member.id.as_str())))
    }

    /// A rule may name the biome of a pack that is not there. Only an id that is nearly another is worth a warning.
    fn warn_of_unknown_biome(&mut self, id: &str, written: Value<'_>) {
        let packs = self.loader.packs;
        if packs.contains(Registry::Biome, id) || self.biome_searches.next().is_none() {
            return;
        }
        let known = packs.ids(Registry::Biome);
        if let Some(likely) = nearest(id, known.iter().map(String::as_str)) {
            let message = format!("no pack has the biome {}, so no block is in it", quoted(id));
            let warning = written.warning("unknown-biome", message);
            self.loader.report.add(warning.with_help(format!("did you mean {}?", quoted(likely))));
        }
    }

    fn noise_threshold(&mut self, object: Value<'_>) -> Option<NoiseThreshold> {
        let noise = self.loader.report.field(object, "noise").and_then(|written| {
            let id = self.loader.report.id(written)?;
            self.noise(&id, written)
        });
        let report = &mut self.loader.report;
        let [min, max] =
            ["min_threshold", "max_threshold"].map(|key| report.double_at(object, key, ANY_NUMBER));
        let is_3d = match report.optional(object, "is_3d") {
            Some(written) if report.game < GameVersion::V26_2 => {
                let warning = written.warning("ignored-field", "the field `is_3d` is ignored before 26.2");
                report.add(warning.with_help("remove it, or choose a later version with `--game`"));
                false
            }
            Some(written) => report.boolean(written)?,
            None => false,
        };
        Some(NoiseThreshold { noise: noise?, min: min?, max: max?, is_3d })
    }

    fn y_above(&mut self, object: Value<'_>) -> Option<Line> {
        let offset = self.loader.report.anchor_at(object, "anchor", &self.frame);
        self.line(object, offset)
    }

    fn water(&mut self, object: Value<'_>) -> Option<Line> {
        let offset = self.loader.report.integer_at(object, "offset", ANY_INTEGER);
        self.line(object, offset)
    }

    fn line(&mut self, object: Value<'_>, offset: Option<i32>) -> Option<Line> {
        let report = &mut self.loader.report;
        let multiplier = report.integer_at(object, "surface_depth_multiplier", DEPTH_MULTIPLIERS);
        let adds_stone_depth = report.boolean_at(object, "add_stone_depth")?;
        Some(Line { offset: offset?, depth_multiplier: multiplier?, adds_stone_depth })
    }

    fn stone_depth(&mut self, object: Value<'_>) -> Option<StoneDepth> {
        let report = &mut self.loader.report;
        let from_ceiling = report.word_at(object, "surface_type", &[("floor", false), ("ceiling", true)]);
        let offset = report.integer_at(object, "offset", ANY_INTEGER);
        let adds_surface_depth = report.boolean_at(object, "add_surface_depth");
        let secondary = match report.integer_at(object, "secondary_depth_range", ANY_INTEGER)? {
            0 => None,
            range => Some((self.noise("minecraft:surface_secondary", object)?, range)),
        };
        Some(StoneDepth {
            from_ceiling: from_ceiling?,
            offset: offset?,
            adds_surface_depth: adds_surface_depth?,
            secondary,
        })
    }

    fn gradient(&mut self, object: Value<'_>) -> Option<Gradient> {
        let report = &mut self.loader.report;
        let name = report.field(object, "random_name").and_then(|written| report.id(written));
        let [low, high] =
            ["true_at_and_below", "false_at_and_above"].map(|key| report.anchor_at(object, key, &self.frame));
        let names = &mut self.rules.random_names;
        let name =
            *self.random_names.entry(name?).or_insert_with_key(|name| names.push(name.as_str().into()));
        Some(Gradient { name, true_at_and_below: low?, false_at_and_above: high? })
    }
}
