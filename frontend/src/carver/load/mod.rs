//! From the biomes' files to their carvers.

mod providers;
mod sets;
mod shapes;

use rustc_hash::FxHashMap;

use self::providers::Written;
use self::sets::{Blocks, Sets, StatesOfBlocks};
use self::shapes::CaveHabits;
use super::{BlockSet, Carver, Carvers, Cut, CutOrder, Shape, SineIndex};
use crate::density::graph::Era;
use crate::load::loader::Loader;
use crate::source::json::{Place, Value};
use crate::source::pack::{Registry, TagKind};
use crate::terrain::Frame;
use crate::version::GameVersion;

/// The tag of the blocks that 26.3's carvers leave alone.
const UNCARVABLE: &str = "minecraft:uncarvable";

/// The Nether's old caves are lava up to this far above the bottom, whatever their `lava_level` says.
const NETHER_LAVA_HEIGHT: i32 = 31;

/// 26.3's carvers all cut alike. Its two sets are made by [`Loader::modern_sets`].
const MODERN_CUT: Cut = Cut { replaceable: 0, turf: 1, lava_level: None, filling: None };

/// The carvers that a load has read so far.
struct Reading {
    frame: Frame,
    carvers: Vec<Carver>,
    /// `None` for a file with errors.
    by_id: FxHashMap<String, Option<usize>>,
    sets: Sets,
}

impl Reading {
    fn new(frame: Frame) -> Self {
        Self { frame, carvers: Vec::new(), by_id: FxHashMap::default(), sets: Sets::default() }
    }
}

impl Loader<'_> {
    /// The carvers of the biomes with these files. No state may be added to the palette afterwards.
    pub(crate) fn carvers(&mut self, biomes: &[Place], frame: Frame) -> Option<Carvers> {
        let mut reading = Reading::new(frame);
        let read: Vec<_> =
            biomes.iter().map(|biome| self.biome_carvers(biome.value(), &mut reading)).collect();
        let mut lists = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut list_of_biome = Vec::new();
        for list in read {
            list_of_biome.push(*numbers.entry(list?).or_insert_with_key(|list| {
                lists.push(list.clone());
                lists.len() - 1
            }));
        }
        let game = self.report.game;
        let states = StatesOfBlocks::new(&self.palette);
        Some(Carvers {
            sets: match game.era() {
                Era::Modern if !reading.carvers.is_empty() => self.modern_sets(&states)?,
                _ => reading.sets.in_palette(&states),
            },
            soil: states.of(&sets::SOIL),
            order: if game.era() == Era::Old { CutOrder::AsReached } else { CutOrder::ByRuns },
            sine_index: if game >= GameVersion::V1_21_11 { SineIndex::Double } else { SineIndex::Single },
            carvers: reading.carvers,
            lists,
            list_of_biome,
        })
    }

    /// Reads every carver's file, and the carvers of these biomes' files.
    pub(crate) fn check_carvers(&mut self, biomes: &[Place]) {
        // No error depends on the frame, so the vanilla overworld's serves.
        let mut reading = Reading::new(Frame { low: -64, span: 384, sea_level: 63 });
        for id in self.packs.ids(Registry::carvers(self.report.game)) {
            self.carver_file(&id, None, &mut reading);
        }
        for biome in biomes {
            self.biome_carvers(biome.value(), &mut reading);
        }
        if self.graph.era == Era::Modern && self.packs.has_tag(TagKind::Block, UNCARVABLE) {
            self.tag(TagKind::Block, UNCARVABLE, None);
        }
    }

    /// The sets of [`MODERN_CUT`]. A block that cannot be carved starts no repair either.
    fn modern_sets(&mut self, states: &StatesOfBlocks) -> Option<Vec<BlockSet>> {
        let uncarvable = states.of(&Blocks::Listed(self.tag(TagKind::Block, UNCARVABLE, None)?));
        let all: BlockSet = self.palette.ids().collect();
        Some(vec![all.without(&uncarvable), states.of(&sets::TURF).without(&uncarvable)])
    }

    /// The list of a biome's file, as indices into the carvers that were read.
    fn biome_carvers(&mut self, biome: Value<'_>, reading: &mut Reading) -> Option<Vec<usize>> {
        let Some(mut value) = self.report.optional(biome, "carvers") else {
            self.report.refused(biome, "it lacks `carvers`", "write `\"carvers\": []` for none");
            return Some(Vec::new());
        };
        let is_by_step = value.is_object() && value.get("type").is_none();
        if is_by_step != (self.report.game < GameVersion::V1_21_2) {
            let help = match is_by_step {
                true => "from 1.21.2 on, write what was under `air` in place of the object",
                false => "before 1.21.2, write `{\"air\": ...}` around it",
            };
            self.report.refused(value, "`carvers` has the form of another version", help);
        }
        if is_by_step {
            // The game never runs those under `liquid`.
            let Some(air) = self.report.optional(value, "air") else { return Some(Vec::new()) };
            value = air;
        }
        let read: Vec<_> = if value.as_str().is_some() {
            let members = self.id_set(TagKind::Carver, value)?;
            members
                .iter()
                .map(|member| self.carver_file(&member.id, Some(member.place.value()), reading))
                .collect()
        } else {
            let items = if value.is_array() { value.items().collect() } else { vec![value] };
            self.grow(items.len(), value)?;
            items.into_iter().map(|item| self.listed_carver(item, reading)).collect()
        };
        read.into_iter().collect()
    }

    fn listed_carver(&mut self, item: Value<'_>, reading: &mut Reading) -> Option<usize> {
        match item.as_str() {
            Some(text) if text.starts_with('#') => self.report.invalid(
                item,
                "must be a carver, not a tag",
                "write the tag alone in place of the list",
            ),
            Some(_) => {
                let id = self.report.id(item)?;
                self.carver_file(&id, Some(item), reading)
            }
            None if item.is_object() => self.carver(None, item, reading),
            None => self.report.mismatch(item, "a carver or its id"),
        }
    }

    fn carver_file(&mut self, id: &str, named_at: Option<Value<'_>>, reading: &mut Reading) -> Option<usize> {
        if let Some(&known) = reading.by_id.get(id) {
            return known;
        }
        let file = self.open(Registry::carvers(self.report.game), id, named_at);
        let carver = file.and_then(|file| self.carver(Some(id), file.root(), reading));
        reading.by_id.insert(id.to_owned(), carver);
        carver
    }

    fn carver(&mut self, id: Option<&str>, value: Value<'_>, reading: &mut Reading) -> Option<usize> {
        let report = &mut self.report;
        let object = report.object(value)?;
        let is_old = report.game.era() == Era::Old;
        let fields = match object.get("config") {
            Some(config) if !is_old => {
                return report.wrong_era(
                    config,
                    "a carver with `config`",
                    "move its fields up beside `type`",
                );
            }
            None if is_old && object.get("probability").is_some() => {
                return report.wrong_era(
                    object,
                    "a carver without `config`",
                    "move its fields into `config`",
                );
            }
            _ if is_old => report.section(object, "config")?,
            _ => object,
        };
        let types: &[_] = if is_old { &["cave", "nether_cave", "canyon"] } else { &["cave", "canyon"] };
        let kind = report.type_among(object, "carver", types)?;
        let probability = report.single_at(fields, "probability", 0.0..=1.0);
        let y = report.int_provider_at(fields, "y", Written::Anchors(&reading.frame));
        let shape = match kind {
            "canyon" => report.canyon(fields).map(Shape::Canyon),
            "nether_cave" => report.cave(fields, Some(CaveHabits::OLD_NETHER_CAVE)).map(Shape::Cave),
            _ => {
                let habits = if is_old { Some(CaveHabits::OLD_CAVE) } else { report.cave_habits(fields) };
                report.cave(fields, habits).map(Shape::Cave)
            }
        };
        let cut = if is_old { self.old_cut(fields, kind, reading)? } else { MODERN_CUT };
        let id = id.map(str::to_owned);
        reading.carvers.push(Carver {
            id,
            place: object.place(),
            probability: probability?,
            y: y?,
            shape: shape?,
            cut,
        });
        Some(reading.carvers.len() - 1)
    }

    fn old_cut(&mut self, fields: Value<'_>, kind: &str, reading: &mut Reading) -> Option<Cut> {
        let is_nether = kind == "nether_cave";
        let lava_level = self.report.anchor_at(fields, "lava_level", &reading.frame);
        let replaceable = if self.report.game >= GameVersion::V1_19 {
            let written = self.report.field(fields, "replaceable")?;
            Blocks::Listed(self.shared_id_set(TagKind::Block, written)?)
        } else if is_nether {
            sets::OLDEST_NETHER
        } else {
            sets::OLDEST_OVERWORLD
        };
        let replaceable = reading.sets.add(replaceable);
        let lava_level = lava_level?;
        if !is_nether {
            let turf = reading.sets.add(sets::TURF);
            return Some(Cut { replaceable, turf, lava_level: Some(lava_level), filling: None });
        }
        Some(Cut {
            replaceable,
            turf: reading.sets.add(sets::NOTHING),
            lava_level: Some(reading.frame.low + NETHER_LAVA_HEIGHT),
            filling: Some(self.built_in_block("minecraft:cave_air")?),
        })
    }
}
