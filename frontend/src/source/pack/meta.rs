//! What a pack says about itself, in `pack.mcmeta` or a game jar's `version.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::WARNINGS_OF_A_KIND;
use super::container::Container;
use super::filter::Filter;
use super::refusals::refusals;
use crate::diagnostic::Diagnostic;
use crate::source::json::{Document, Value};
use crate::source::text;
use crate::version::GameVersion;

pub(super) const MCMETA: &str = "pack.mcmeta";
pub(super) const VERSION_JSON: &str = "version.json";

type Formats = RangeInclusive<GameVersion>;

#[derive(Default)]
pub(super) struct Meta {
    /// The format of the game, if this is its jar.
    pub jar: Option<GameVersion>,
    /// The version that wrote it, if it is the output of the game's data generator.
    reported_by: Option<GameVersion>,
    /// Whether a mod loader reads it, which makes its own demands in place of the game's.
    is_mod: bool,
    /// Whether a host made it of files in memory, which the game never sees.
    is_in_memory: bool,
    mcmeta: Option<Document>,
}

impl Meta {
    pub fn read(container: &Container, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let mut meta = Self {
            reported_by: container.reported_by(),
            is_mod: container.is_mod(),
            is_in_memory: container.is_in_memory(),
            ..Self::default()
        };
        // Mods have files of this name too, with anything in them.
        if container.has_file(VERSION_JSON) {
            meta.jar = match container.json(VERSION_JSON) {
                Err(error) if error.limit.is_some() => return Err(error),
                document => document.ok().and_then(|document| jar_format(document.root())),
            };
        }
        if container.has_file(MCMETA) {
            let bytes = container.read(MCMETA)?;
            if !text::decode(&bytes).0.trim().is_empty() {
                meta.mcmeta = Some(container.parse(MCMETA, &bytes)?);
            }
        }
        if meta.mcmeta.is_none() && meta.is_data_pack() {
            let message = format!("`{MCMETA}` is missing or empty, so the game would not see this pack");
            warnings.push(container.warning("no-mcmeta", MCMETA, message));
        }
        Ok(meta)
    }

    /// Whether the game would take it from a world's `datapacks` folder, if it took it at all.
    pub fn is_data_pack(&self) -> bool {
        self.jar.is_none() && self.reported_by.is_none() && !self.is_mod && !self.is_in_memory
    }

    fn section(&self, name: &str) -> Option<Value<'_>> {
        self.mcmeta.as_ref()?.root().get(name)
    }

    /// The format that the pack was made for: its `pack_format`, or else the lowest of its range.
    pub fn format(&self) -> Option<GameVersion> {
        let Some(pack) = self.section("pack") else { return self.reported_by };
        let range = || new_range(pack).or_else(|| old_range(pack.get("supported_formats")?));
        let single = pack.get("pack_format").and_then(|value| bound(value, 0));
        let format = single.or_else(|| Some(*range()?.start()))?;
        Some(if format.minor == 0 { GameVersion::of_major(format.major) } else { format })
    }

    /// The formats that the pack claims to work with, as `game` reads them.
    fn formats(&self, game: GameVersion) -> Option<Formats> {
        let pack = self.section("pack")?;
        range(pack, "supported_formats", game).or_else(|| old_range(pack.get("pack_format")?))
    }

    /// What `game` would hold against the `pack.mcmeta`.
    pub fn warnings(&self, game: GameVersion) -> Vec<Diagnostic> {
        let Some(document) = self.mcmeta.as_ref().filter(|_| self.jar.is_none() && !self.is_mod) else {
            return Vec::new();
        };
        let mut warnings = document.strict_warnings(game);
        if self.is_data_pack() {
            warnings.extend(refusals(document.root(), game));
        }
        let pack = self.section("pack").unwrap_or(document.root());
        match self.formats(game) {
            None => {
                let message = "the pack gives no format, so the game would not load it";
                let help = "give `pack` a `pack_format`, or from 1.21.9 a `min_format` and a `max_format`";
                warnings.push(pack.warning("bad-mcmeta", message).with_help(help));
            }
            Some(formats) if !formats.contains(&game) => {
                let claimed = match (formats.start().major, formats.end().major) {
                    (low, high) if low == high => format!("format {low}"),
                    (low, high) => format!("formats {low} to {high}"),
                };
                let message = format!(
                    "the pack is made for {claimed}, and is read by the rules of {game} (format {})",
                    game.major
                );
                let keys = ["supported_formats", "pack_format", "min_format"];
                let place = keys.iter().find_map(|key| pack.get(key)).unwrap_or(pack);
                warnings.push(place.warning("pack-format", message));
            }
            Some(_) => {}
        }
        let is_needed = game.major < GameVersion::MINOR_FORMATS && self.formats(game).is_some();
        let format = pack.get("pack_format");
        if format.map_or(is_needed, |format| format.as_f64().is_none()) {
            let message =
                format!("Minecraft {game} would not load this pack: it needs a number in `pack_format`");
            warnings.push(format.unwrap_or(pack).warning("bad-mcmeta", message));
        }
        warnings
    }

    /// The overlay folders that apply in `game`, of which a later one wins. The pack has the folders `present`.
    pub fn overlays(
        &self,
        game: GameVersion,
        present: &[String],
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<String> {
        // Published packs list overlays that they lack, so only a folder that is all but named draws a warning.
        let letters = |name: &str| name.replace(['_', '-', '.'], "").to_ascii_lowercase();
        let lookalikes: BTreeMap<String, &String> =
            present.iter().map(|name| (letters(name), name)).collect();
        let present: BTreeSet<&str> = present.iter().map(String::as_str).collect();
        let mut folders = Vec::new();
        let most_warnings = warnings.len() + WARNINGS_OF_A_KIND;
        let entries =
            self.list("overlays", "entries", warnings).filter(|_| game.major >= GameVersion::OVERLAYS);
        for entry in entries.into_iter().flat_map(|entries| entries.items()) {
            let folder = entry.get("directory").and_then(|name| name.as_str()).filter(|n| is_overlay_name(n));
            let why = match (folder, range(entry, "formats", game)) {
                (Some(_), Some(formats)) if !formats.contains(&game) => continue,
                (Some(folder), Some(_)) if present.contains(folder) => {
                    folders.push(folder.to_owned());
                    continue;
                }
                (Some(folder), Some(_)) => match lookalikes.get(&letters(folder)) {
                    Some(other) => &format!("there is no folder `{folder}`, but there is `{other}`"),
                    None => continue,
                },
                (None, _) => {
                    "the game refuses a `directory` that is not one folder's name, of letters, digits, `_`, `-` and `.`"
                }
                (_, None) => "the game refuses one without `formats`, or `min_format` and `max_format`",
            };
            if warnings.len() < most_warnings {
                warnings.push(entry.warning("bad-overlay", format!("this overlay is ignored: {why}")));
            }
        }
        folders
    }

    /// The overlay folders that are listed under a mod loader's key, such as `fabric:overlays`.
    pub fn overlays_for_mods(&self) -> BTreeSet<&str> {
        let sections = self.mcmeta.iter().flat_map(|mcmeta| mcmeta.root().members());
        let for_mods = sections.filter(|(key, _)| key.ends_with(":overlays"));
        for_mods.flat_map(|(_, section)| directories(section)).collect()
    }

    /// What the pack hides of earlier ones in `game`.
    pub fn filter(&self, game: GameVersion, warnings: &mut Vec<Diagnostic>) -> Result<Filter, Diagnostic> {
        let block = self.list("filter", "block", warnings).filter(|_| game >= GameVersion::V1_19);
        block.map_or(Ok(Filter::default()), |block| Filter::parse(block, warnings))
    }

    fn list(&self, section: &str, key: &str, warnings: &mut Vec<Diagnostic>) -> Option<Value<'_>> {
        let value = self.section(section)?;
        let list = value.get(key).filter(|list| list.is_array());
        if list.is_none() {
            let message = format!("`{section}` is ignored: it must be an object with a list `{key}`");
            warnings.push(value.warning("bad-mcmeta", message));
        }
        list
    }
}

/// Every overlay folder that a `pack.mcmeta` lists, whatever its range.
pub(super) fn listed_overlays(mcmeta: Value<'_>) -> BTreeSet<&str> {
    mcmeta.get("overlays").into_iter().flat_map(directories).collect()
}

fn directories(overlays: Value<'_>) -> impl Iterator<Item = &str> {
    let entries = overlays.get("entries").into_iter().flat_map(Value::items);
    entries.filter_map(|entry| entry.get("directory")?.as_str())
}

pub(super) fn is_overlay_name(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    !matches!(name, "" | "." | "..") && name.bytes().all(allowed)
}

fn jar_format(root: Value<'_>) -> Option<GameVersion> {
    if root.get("id").and_then(Value::as_str) == Some("1.19.3") {
        return Some(GameVersion::V1_19_3);
    }
    let version = root.get("pack_version")?;
    let major = version.get("data_major").or(version.get("data")).unwrap_or(version);
    Some(GameVersion::new(number(major)?, version.get("data_minor").and_then(number).unwrap_or(0)))
}

/// A format's number, also if it is in quotes.
pub(super) fn number(value: Value<'_>) -> Option<u32> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number| *number >= 0.0)
        .map(|number| number as u32)
}

/// A range in whichever of its two spellings `game` prefers.
fn range(object: Value<'_>, old_key: &str, game: GameVersion) -> Option<Formats> {
    let old = object.get(old_key).and_then(old_range);
    let new = new_range(object);
    if game.major >= GameVersion::MINOR_FORMATS { new.or(old) } else { old.or(new) }
}

/// An integer, `[low, high]`, or an object with `min_inclusive` and `max_inclusive`.
pub(super) fn old_range(value: Value<'_>) -> Option<Formats> {
    let (low, high) = if value.is_array() {
        (value.items().next()?, value.items().take(2).last()?)
    } else if value.is_object() {
        (value.get("min_inclusive")?, value.get("max_inclusive")?)
    } else {
        (value, value)
    };
    Some(GameVersion::new(number(low)?, 0)..=GameVersion::new(number(high)?, u32::MAX))
}

fn new_range(object: Value<'_>) -> Option<Formats> {
    Some(bound(object.get("min_format")?, 0)?..=bound(object.get("max_format")?, u32::MAX)?)
}

/// An integer, `[major]` or `[major, minor]`.
pub(super) fn bound(value: Value<'_>, default_minor: u32) -> Option<GameVersion> {
    let mut parts = value.items();
    let major = number(parts.next().unwrap_or(value))?;
    Some(GameVersion::new(major, parts.next().map_or(Some(default_minor), number)?))
}
