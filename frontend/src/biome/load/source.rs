//! The four kinds of biome source.

use rustc_hash::FxHashMap;

use crate::biome::{EndBiome, EndTerrain, ListEntry, ParameterList, Preset, Source};
use crate::diagnostic::wording::{nearest, quoted};
use crate::limits::LimitExceeded;
use crate::load::fields::{misspelt, name};
use crate::load::loader::Loader;
use crate::load::tags::Member;
use crate::source::json::Value;
use crate::source::pack::{Registry, TagKind, full_id};
use crate::version::GameVersion;

#[derive(Clone, Copy)]
enum Kind {
    Checkerboard,
    Fixed,
    MultiNoise,
    End,
}

const KINDS: [(&str, Kind); 4] = [
    ("minecraft:checkerboard", Kind::Checkerboard),
    ("minecraft:fixed", Kind::Fixed),
    ("minecraft:multi_noise", Kind::MultiNoise),
    ("minecraft:the_end", Kind::End),
];

/// A checkerboard's squares are `2^scale` chunks wide.
const DEFAULT_SCALE: i32 = 2;
const GREATEST_SCALE: i32 = 62;

/// The biomes that a source has named so far, each where it was first named.
#[derive(Default)]
struct Mentions {
    biomes: Vec<Member>,
    numbers: FxHashMap<String, u16>,
}

impl Loader<'_> {
    /// Reads a source for its errors. The biomes' own files are only looked for.
    pub(crate) fn check_biome_source(&mut self, object: Value<'_>) {
        let kind = object.get("type").and_then(Value::as_str);
        if kind.is_some_and(|kind| !full_id(kind).starts_with("minecraft:")) {
            let warning =
                object.warning("not-applied", "this biome source is a mod's, which Orogen cannot run");
            return self.report.add(warning.with_help("heights and the noise step's blocks need no biomes"));
        }
        for biome in self.source(object).map(|(_, biomes)| biomes).unwrap_or_default() {
            if !self.packs.contains(Registry::Biome, &biome.id) {
                self.absent::<()>(Registry::Biome, &biome.id, Some(biome.place.value()));
            }
        }
    }

    /// The source, and the biomes that its numbers stand for.
    pub(super) fn source(&mut self, value: Value<'_>) -> Option<(Source, Vec<Member>)> {
        let object = self.report.object(value)?;
        let mut mentions = Mentions::default();
        let source = match self.source_kind(object)? {
            Kind::Checkerboard => self.checkerboard(object, &mut mentions)?,
            Kind::Fixed => {
                self.biome_at(object, &mut mentions)?;
                Source::Fixed
            }
            Kind::MultiNoise => {
                let entries = self.parameter_list(object, &mut mentions)?;
                Source::MultiNoise(ParameterList::new(entries, self.report.game))
            }
            Kind::End => self.end(object, &mut mentions)?,
        };
        Some((source, mentions.biomes))
    }

    fn source_kind(&mut self, object: Value<'_>) -> Option<Kind> {
        let written = self.report.field(object, "type")?;
        let name = self.report.id(written)?;
        if let Some(&(_, kind)) = KINDS.iter().find(|(known, _)| *known == name) {
            return Some(kind);
        }
        let help = match nearest(&name, KINDS.map(|(known, _)| known)) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None => "the game has `multi_noise`, `fixed`, `checkerboard` and `the_end`".to_owned(),
        };
        let error = written.error("unknown-type", format!("there is no biome source {}", quoted(&name)));
        self.report.fail(error.with_help(help))
    }

    /// The number of the biome `id`, which `at` names.
    fn number(&mut self, mentions: &mut Mentions, id: String, at: Value<'_>) -> Option<u16> {
        if let Some(&number) = mentions.numbers.get(&id) {
            return Some(number);
        }
        let most = self.packs.limits().biome_count.min(u16::MAX.into());
        if mentions.biomes.len() as u64 >= most {
            let place = format!("the biome source at {}", at.document().file());
            self.report.stop(at.locate(LimitExceeded::new("biome_count", most, place).into()));
            return None;
        }
        let number = mentions.biomes.len() as u16;
        mentions.numbers.insert(id.clone(), number);
        mentions.biomes.push(Member { id, place: at.place() });
        Some(number)
    }

    /// The number of the biome in the field `biome`.
    fn biome_at(&mut self, object: Value<'_>, mentions: &mut Mentions) -> Option<u16> {
        let written = self.report.field(object, "biome")?;
        let id = self.report.id(written)?;
        self.number(mentions, id, written)
    }

    /// The game fails on a source with no biomes.
    fn admit_biomes(&mut self, count: usize, list: Value<'_>) -> Option<()> {
        match count {
            0 => self.report.invalid(list, "must not be empty", "name at least one biome"),
            _ => self.admit_entries(count, list),
        }
    }

    fn checkerboard(&mut self, object: Value<'_>, mentions: &mut Mentions) -> Option<Source> {
        let scale = match self.report.optional(object, "scale") {
            Some(scale) => self.report.integer(scale, 0..=GREATEST_SCALE),
            None => Some(DEFAULT_SCALE),
        };
        let written = self.report.field(object, "biomes")?;
        let members = self.id_set(TagKind::Biome, written)?;
        self.admit_biomes(members.len(), written)?;
        let number = |member: &Member| self.number(mentions, member.id.clone(), member.place.value());
        let biomes = members.iter().map(number).collect::<Option<_>>()?;
        // A chunk is four quarts wide, and Java keeps five bits of a shift's count.
        Some(Source::Checkerboard { biomes, shift: (scale? as u32 + 2) % 32 })
    }

    fn end(&mut self, object: Value<'_>, mentions: &mut Mentions) -> Option<Source> {
        for id in EndBiome::ALL {
            self.number(mentions, id.to_owned(), object)?;
        }
        if self.report.game >= GameVersion::V1_19 {
            return Some(Source::End(EndTerrain::Erosion));
        }
        let seed = match object.get("seed") {
            Some(seed) => Some(self.seed(seed)?),
            None => None,
        };
        Some(Source::End(EndTerrain::Islands { seed }))
    }

    fn parameter_list(&mut self, object: Value<'_>, mentions: &mut Mentions) -> Option<Vec<ListEntry>> {
        match (object.get("biomes"), object.get("preset")) {
            (Some(list), None) => self.written_entries(list, mentions),
            (None, Some(preset)) => self.preset_entries(preset, mentions),
            (Some(list), Some(preset)) if self.report.game >= GameVersion::V1_19_4 => {
                self.warn_of_unread(preset, "biomes");
                self.written_entries(list, mentions)
            }
            (Some(list), Some(preset)) => {
                self.warn_of_unread(list, "preset");
                self.preset_entries(preset, mentions)
            }
            (None, None) if misspelt(object, "preset").is_some() => self.report.missing(object, "preset"),
            (None, None) => self.report.missing(object, "biomes"),
        }
    }

    fn warn_of_unread(&mut self, field: Value<'_>, winner: &str) {
        let message = format!("the field {} is ignored", name(field));
        let help = format!("where a source has both, Minecraft {} takes `{winner}`", self.report.game);
        self.report.add(field.warning("ignored-field", message).with_help(help));
    }

    fn written_entries(&mut self, list: Value<'_>, mentions: &mut Mentions) -> Option<Vec<ListEntry>> {
        let items = self.report.list(list)?;
        self.admit_biomes(items.len(), list)?;
        let mut entries = Vec::with_capacity(items.len());
        for item in items {
            if self.report.is_stopped() {
                return None;
            }
            entries.push(self.written_entry(item, mentions));
        }
        entries.into_iter().collect()
    }

    fn written_entry(&mut self, item: Value<'_>, mentions: &mut Mentions) -> Option<ListEntry> {
        let object = self.report.object(item)?;
        let biome = self.biome_at(object, mentions);
        let parameters = self.report.field(object, "parameters")?;
        let region = self.report.region(parameters)?;
        Some(ListEntry { biome: biome?, region })
    }

    fn preset_entries(&mut self, written: Value<'_>, mentions: &mut Mentions) -> Option<Vec<ListEntry>> {
        let id = self.report.id(written)?;
        // Data that was exported for its densities often leaves out the two files that name the built-in lists.
        let is_built_in = Preset::named(&id).is_some() && !self.packs.contains(Registry::ParameterList, &id);
        let preset = match is_built_in || self.report.game < GameVersion::V1_19_4 {
            true => self.built_in_list(written)?,
            false => self.parameter_list_file(&id, Some(written))?,
        };
        let named = preset.entries(self.report.game);
        self.admit_entries(named.len(), written)?;
        // Thousands of entries share a few dozen names.
        let mut numbers = FxHashMap::default();
        let number = |ListEntry { biome: name, region }| {
            let biome = *numbers.entry(name).or_insert_with(|| self.number(mentions, full_id(name), written));
            Some(ListEntry { biome: biome?, region })
        };
        named.into_iter().map(number).collect()
    }

    /// The built-in list that the file `id` names.
    pub(super) fn parameter_list_file(&mut self, id: &str, named_at: Option<Value<'_>>) -> Option<Preset> {
        let file = self.open(Registry::ParameterList, id, named_at)?;
        let object = self.report.object(file.root())?;
        if let (None, Some(entries)) = (object.get("preset"), object.get("biomes")) {
            let help = "write the list in the dimension's `biome_source`, in place of its `preset`";
            return self.report.invalid(
                entries,
                "cannot stand in this file, which only names a preset",
                help,
            );
        }
        let written = self.report.field(object, "preset")?;
        self.built_in_list(written)
    }

    fn built_in_list(&mut self, written: Value<'_>) -> Option<Preset> {
        let id = self.report.id(written)?;
        Preset::named(&id).or_else(|| {
            let rule = format!("must be `minecraft:overworld` or `minecraft:nether`, not {}", quoted(&id));
            self.report.invalid(written, &rule, "for a list of your own, give the biome source `biomes`")
        })
    }
}
