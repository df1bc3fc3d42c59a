//! Which game versions a pack's files were written for, to judge by their keys and node types.

use std::cmp::Ordering;

use super::age::too_old;
use super::id::Registry;
use super::single::{Files, Pack};
use super::tree::join;
use crate::density::graph::Era;
use crate::density::schema::{Type, renamed_keys};
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::json::Value;
use crate::version::GameVersion;

/// The sample ends once this much has been read.
const MOST_BYTES: usize = 16 << 20;

/// When the reading stops.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    files: usize,
    /// Files that show an era.
    telling: usize,
}

impl Effort {
    /// Enough to tell the era.
    pub const ERA: Self = Self { files: 64, telling: 5 };
    /// Enough to choose among the old era's versions.
    pub const VERSION: Self = Self { files: 512, telling: 512 };
}

/// What a sample of a pack's files shows.
pub(super) struct Shape {
    /// The era of most of the files that tell one, and the first place that shows it.
    pub era: Option<(Era, Clue)>,
    /// The error for the first file from before 1.18.2.
    pub too_old: Option<Diagnostic>,
    /// The oldest format of the old era that has everything that was seen.
    pub oldest: u32,
    /// The newest such format.
    pub newest: u32,
}

/// A place that shows an era.
pub(super) struct Clue(Diagnostic);

impl Clue {
    /// A diagnostic that points there.
    pub fn diagnostic(&self, severity: Severity, code: &'static str, message: String) -> Diagnostic {
        Diagnostic { severity, code, message, ..self.0.clone() }
    }
}

/// A file's first object of each era.
#[derive(Default)]
struct Signs<'a> {
    old: Option<Value<'a>>,
    modern: Option<Value<'a>>,
}

impl Shape {
    /// Reads some of `files`. Those that are broken or have keys of both eras tell nothing.
    pub fn of(pack: &Pack, files: &Files, effort: Effort) -> Self {
        let mut shape = Self {
            era: None,
            too_old: None,
            oldest: GameVersion::V1_18_2.major,
            newest: GameVersion::V26_2.major,
        };
        let mut old = Vec::new();
        let mut modern = Vec::new();
        let mut bytes_read = 0;
        for (registry, id, overlay) in sample(files).take(effort.files) {
            if old.len() + modern.len() >= effort.telling || bytes_read > MOST_BYTES {
                break;
            }
            let path = join(overlay, &registry.path(id));
            let Ok(bytes) = pack.container.read(&path) else { continue };
            bytes_read += bytes.len();
            let Ok(document) = pack.container.parse(&path, &bytes) else { continue };
            shape.too_old = shape.too_old.or_else(|| too_old(registry, document.root()));
            let clue = |value: Value<'_>| Clue(value.warning("", ""));
            match shape.read(registry, document.root()) {
                Signs { old: Some(value), modern: None } => old.push(clue(value)),
                Signs { old: None, modern: Some(value) } => modern.push(clue(value)),
                _ => {}
            }
        }
        if has_nether_noises(files) {
            shape.oldest = shape.oldest.max(GameVersion::NETHER_NOISES);
        }
        shape.era = match old.len().cmp(&modern.len()) {
            Ordering::Greater => Some((Era::Old, old.swap_remove(0))),
            Ordering::Less => Some((Era::Modern, modern.swap_remove(0))),
            Ordering::Equal => None,
        };
        shape
    }

    /// Notes the versions that a file fits, and gives the signs of its era.
    fn read<'a>(&mut self, registry: Registry, root: Value<'a>) -> Signs<'a> {
        let mut signs = Signs::default();
        let mut values = vec![root];
        while let Some(value) = values.pop() {
            values.extend(value.items());
            let node_type = value.get("type").and_then(|name| name.as_str()).unwrap_or("");
            let node_type = node_type.strip_prefix("minecraft:").unwrap_or(node_type);
            // A mod's node may have any keys.
            if node_type.contains(':') {
                continue;
            }
            let known = Type::find(node_type);
            let of_keys = value.members().filter_map(|(key, _)| era_of_key(registry, node_type, known, key));
            for era in of_keys.chain(known.and_then(Type::only_era)) {
                match era {
                    Era::Old => signs.old.get_or_insert(value),
                    Era::Modern => signs.modern.get_or_insert(value),
                };
            }
            if let Some(known) = known.filter(|known| known.name.is_in(Era::Old)) {
                self.narrow(known.name.formats.start, known.name.formats.end - 1);
            }
            for (key, member) in value.members() {
                self.narrow_by_key(node_type, key);
                if !matches!(key, "surface_rule" | "material_rule" | "spawn_target") {
                    values.push(member);
                }
            }
            if node_type == "spline" && value.get("min_value").is_none() {
                self.oldest = self.oldest.max(GameVersion::V1_19.major);
            }
        }
        signs
    }

    fn narrow_by_key(&mut self, node_type: &str, key: &str) {
        match (node_type, key) {
            (_, "terrain_shaper") => self.narrow(0, GameVersion::V1_18_2.major),
            ("old_blended_noise", "xz_scale") => self.narrow(GameVersion::V1_19.major, u32::MAX),
            (_, "initial_density_without_jaggedness") => self.narrow(0, GameVersion::TOP_SURFACE - 1),
            (_, "preliminary_surface_level") => self.narrow(GameVersion::TOP_SURFACE, u32::MAX),
            _ => {}
        }
    }

    fn narrow(&mut self, oldest: u32, newest: u32) {
        self.oldest = self.oldest.max(oldest);
        self.newest = self.newest.min(newest);
    }
}

/// Whether the pack defines the noises that took over the Nether's special seeding in 26.1.
pub(super) fn has_nether_noises(files: &Files) -> bool {
    files.contains_key(&(Registry::Noise, "minecraft:nether/temperature".to_owned()))
}

/// The files that can tell, taking settings, functions and noises in turn.
fn sample(files: &Files) -> impl Iterator<Item = (Registry, &str, &str)> {
    let registries = [Registry::NoiseSettings, Registry::DensityFunction, Registry::Noise];
    let mut lists = registries.map(|registry| {
        files.range((registry, String::new())..).take_while(move |((other, _), _)| *other == registry)
    });
    let rounds = std::iter::repeat_with(move || lists.each_mut().map(Iterator::next));
    let files = rounds.take_while(|round| round.iter().any(Option::is_some)).flatten().flatten();
    files.map(|((registry, id), overlay)| (*registry, id.as_str(), &**overlay))
}

fn era_of_key(registry: Registry, node_type: &str, known: Option<Type>, key: &str) -> Option<Era> {
    match (node_type, key) {
        (_, "firstOctave") => Some(Era::Old),
        (_, "base_octave") => Some(Era::Modern),
        ("", "size_horizontal" | "surface_rule" | "aquifers_enabled")
            if registry == Registry::NoiseSettings =>
        {
            Some(Era::Old)
        }
        ("", "material_rule" | "chunk_surface_level") if registry == Registry::NoiseSettings => {
            Some(Era::Modern)
        }
        ("", _) => None,
        // 26.3 has no use for the old keys, so they tell even where the type is misspelt.
        _ if renamed_keys().iter().any(|renamed| renamed.old == key) => Some(Era::Old),
        _ => known?.era_of_key(key),
    }
}
