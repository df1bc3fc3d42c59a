//! From a noise settings file's rule to a [`Material`].

mod conditions;
mod rules;
mod veins;

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{
    BiomeSet, Condition, Habits, Icebergs, LandformNoises, Material, Pillars, RandomNameId, RuleId, Rules,
    Test,
};
use crate::density::graph::{Era, NoiseId};
use crate::density::noise::{Noise, Seeding};
use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::load::loader::Loader;
use crate::load::noises::Definition;
use crate::load::report::{MOST_SEARCHES, Report};
use crate::load::settings::SettingsFile;
use crate::source::json::{Place, Value};
use crate::source::pack::{Registry, full_id};
use crate::terrain::Frame;

impl Loader<'_> {
    /// The surface step of these settings. `biomes` has the ids of the dimension's biomes, by their numbers.
    pub fn material(&mut self, file: &SettingsFile, frame: &Frame, biomes: &[&str]) -> Option<Material> {
        let era = self.graph.era;
        let written = self.report.field(file.object.value(), rule_field(era))?;
        let mut reader = Reader::new(self, *frame, biomes);
        let root = reader.rule(written);
        let pillars = reader.pillars(written);
        let icebergs = reader.icebergs(written);
        let (root, pillars, icebergs) = (root?, pillars?, icebergs?);
        let any_test =
            |reads: fn(&Test) -> bool| reader.rules.tests.values().any(|test| reads(&test.meaning));
        // An iceberg reaches down to the preliminary surface.
        let reads_ground_estimate =
            icebergs.is_some() || any_test(|test| *test == Test::AbovePreliminarySurface);
        let reads_depth = reads_ground_estimate || any_test(reads_depth);
        let depth_noise = match reads_depth {
            true => Some(reader.noise("minecraft:surface", written)?),
            false => None,
        };
        let is_modern = era == Era::Modern;
        let habits = Habits {
            uses_singles: is_modern,
            replaces_all_ground: is_modern,
            settles_steep_first: is_modern,
            finds_landforms_at_zero: !is_modern && reader.loader.graph.legacy_random_source,
            freezes_without_iceberg: !is_modern,
        };
        Some(Material {
            root,
            rules: reader.rules,
            depth_noise,
            reads_ground_estimate,
            pillars,
            icebergs,
            habits,
        })
    }

    /// Reads the rules of these settings, and every file of rules and conditions, for their errors.
    pub fn check_material(&mut self, settings: &[SettingsFile]) {
        let (packs, era) = (self.packs, self.graph.era);
        // No error depends on the heights or the biomes.
        let mut reader = Reader::new(self, Frame { low: 0, span: 0, sea_level: 0 }, &[]);
        for file in settings {
            // A rule under the other era's name has been reported, and may hold further mistakes.
            let fields = [era, Era::Old, Era::Modern].map(rule_field);
            if let Some(written) = fields.into_iter().find_map(|field| file.object.value().get(field)) {
                reader.rule(written);
            }
        }
        if era == Era::Modern {
            for id in packs.ids(Registry::MaterialRule) {
                reader.rule_file(&id);
            }
            for id in packs.ids(Registry::MaterialCondition) {
                reader.condition_file(&id);
            }
        }
    }
}

fn rule_field(era: Era) -> &'static str {
    match era {
        Era::Old => "surface_rule",
        Era::Modern => "material_rule",
    }
}

fn reads_depth(test: &Test) -> bool {
    match test {
        Test::YAbove(line) | Test::Water(line) => line.depth_multiplier != 0,
        Test::StoneDepth(depth) => depth.adds_surface_depth,
        Test::AbovePreliminarySurface | Test::Hole => true,
        Test::Biome(_) | Test::Noise(_) | Test::Gradient(_) | Test::Steep | Test::Cold => false,
    }
}

/// Reads rules into one table. As with the loader, `None` means that the reason is in the report.
struct Reader<'l, 'p> {
    loader: &'l mut Loader<'p>,
    frame: Frame,
    biomes: FxHashMap<&'l str, u16>,
    rules: Rules,
    /// What each rule counts against the limit `rule_size`.
    sizes: SecondaryMap<RuleId, u64>,
    rule_files: Files<RuleId>,
    condition_files: Files<Condition>,
    random_names: FxHashMap<String, RandomNameId>,
    /// The twin, seeded by its id, of each noise that density functions seed in another way.
    noises: FxHashMap<NoiseId, NoiseId>,
    /// The searches for a misspelt biome that may still be made.
    biome_searches: Range<usize>,
}

impl<'l, 'p> Reader<'l, 'p> {
    fn new(loader: &'l mut Loader<'p>, frame: Frame, biomes: &[&'l str]) -> Self {
        Self {
            loader,
            frame,
            biomes: biomes.iter().copied().zip(0..=u16::MAX).collect(),
            rules: Rules::default(),
            sizes: SecondaryMap::new(),
            rule_files: Files::new(Registry::MaterialRule),
            condition_files: Files::new(Registry::MaterialCondition),
            random_names: FxHashMap::default(),
            noises: FxHashMap::default(),
            biome_searches: 0..MOST_SEARCHES,
        }
    }

    /// Those of these biomes that the dimension has.
    fn biome_set<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> BiomeSet {
        ids.into_iter().filter_map(|id| self.biomes.get(id).copied()).collect()
    }

    /// A noise that `needed_at` names, or that the game's code reads for it. Rules seed every noise by its id.
    fn noise(&mut self, id: &str, needed_at: Value<'_>) -> Option<NoiseId> {
        let noise = self.loader.noise(id.into(), Definition::File, Some(needed_at))?;
        let noises = &mut self.loader.graph.noises;
        if noises[noise].seeding == Seeding::Named {
            return Some(noise);
        }
        let reseed = || noises.push(Noise { seeding: Seeding::Named, ..noises[noise].clone() });
        Some(*self.noises.entry(noise).or_insert_with(reseed))
    }

    fn pillars(&mut self, rule: Value<'_>) -> Option<Option<Pillars>> {
        let biomes = self.biome_set(["minecraft:eroded_badlands"]);
        if biomes.members().is_empty() {
            return Some(None);
        }
        Some(Some(Pillars { biomes, noises: self.landform_noises("badlands", rule)? }))
    }

    fn icebergs(&mut self, rule: Value<'_>) -> Option<Option<Icebergs>> {
        let biomes = self.biome_set(["minecraft:frozen_ocean", "minecraft:deep_frozen_ocean"]);
        if biomes.members().is_empty() {
            return Some(None);
        }
        Some(Some(Icebergs {
            biomes,
            noises: self.landform_noises("iceberg", rule)?,
            ice: self.loader.built_in_block("minecraft:packed_ice")?,
            snow: self.loader.built_in_block("minecraft:snow_block")?,
        }))
    }

    fn landform_noises(&mut self, prefix: &str, rule: Value<'_>) -> Option<LandformNoises> {
        let [surface, pillar, roof] = ["surface", "pillar", "pillar_roof"]
            .map(|part| self.noise(&format!("minecraft:{prefix}_{part}"), rule));
        Some(LandformNoises { surface: surface?, pillar: pillar?, roof: roof? })
    }
}

/// The files of rules, or those of conditions, each of which is read once.
struct Files<T> {
    registry: Registry,
    progress: FxHashMap<Arc<str>, Progress<T>>,
}

#[derive(Clone, Copy)]
enum Progress<T> {
    /// It is being read, and this is its place in the report's chain.
    Open(usize),
    Done(Option<T>),
}

/// What an id leads to.
enum Opened<T> {
    /// The value of a file, which stays open until [`Files::close`].
    File(Place),
    Known(Option<T>),
}

impl<T: Copy> Files<T> {
    fn new(registry: Registry) -> Self {
        Self { registry, progress: FxHashMap::default() }
    }

    /// Starts on the file that the string `reference` names.
    fn follow(&mut self, loader: &mut Loader<'_>, reference: Value<'_>) -> Opened<T> {
        let report = &mut loader.report;
        if loader.graph.era == Era::Old {
            let what = "an id in place of a rule or a condition";
            return Opened::Known(report.wrong_era(reference, what, "write the object out here"));
        }
        match report.id(reference) {
            Some(id) => self.open(loader, &id, Some(reference)),
            None => Opened::Known(None),
        }
    }

    fn open(&mut self, loader: &mut Loader<'_>, id: &str, named_at: Option<Value<'_>>) -> Opened<T> {
        match (self.progress.get(id), named_at) {
            (Some(&Progress::Done(known)), _) => return Opened::Known(known),
            (Some(&Progress::Open(start)), Some(at)) => {
                let cycle = loader.report.chain_from(start).join(" -> ");
                let error = at.error("cycle", format!("{} refers to itself: {cycle} -> {id}", quoted(id)));
                let help = "move what these files share into one that refers to none of them";
                return Opened::Known(loader.report.fail(error.with_help(help)));
            }
            _ => {}
        }
        if !loader.packs.contains(self.registry, id) {
            return Opened::Known(loader.absent(self.registry, id, named_at));
        }
        self.progress.insert(id.into(), Progress::Open(loader.report.chain.len()));
        loader.report.chain.push(id.into());
        match loader.open(self.registry, id, named_at) {
            Some(file) => Opened::File(file.root().place()),
            None => {
                self.close(&mut loader.report, None);
                Opened::Known(None)
            }
        }
    }

    /// Ends the file that was opened last.
    fn close(&mut self, report: &mut Report, result: Option<T>) {
        if let Some(id) = report.chain.pop() {
            self.progress.insert(id, Progress::Done(result));
        }
    }
}

/// The `type` of `value`, which must be one of `types`. `noun` says what those are types of.
fn type_of<T: Copy>(report: &mut Report, value: Value<'_>, noun: &str, types: &[(&str, T)]) -> Option<T> {
    if !value.is_object() {
        let expected = if report.game.era() == Era::Old { "an object" } else { "an object or an id" };
        return report.mismatch(value, expected);
    }
    let written = report.field(value, "type")?;
    let written = report.string(written)?;
    let id = full_id(written);
    let (namespace, path) = id.split_once(':')?;
    if let Some(&(_, known)) = types.iter().find(|(name, _)| namespace == "minecraft" && *name == path) {
        return Some(known);
    }
    let names = types.iter().map(|(name, _)| *name);
    let error = value.error("unknown-type", format!("unknown {noun} type {}", quoted(written)));
    if nearest(namespace, ["minecraft"]).is_none() {
        let help = "it needs a mod. Orogen has the game's own types alone, and can stop before the surface";
        report.add_once(error.with_help(help));
        return None;
    }
    let help = match nearest(path, names.clone()) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("the types of {noun} are {}", listed(names, "and")),
    };
    report.fail(error.with_help(help))
}
