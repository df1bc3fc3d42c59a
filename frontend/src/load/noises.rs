//! Noise files of both formats, and the ids that the game seeds specially.

use std::sync::Arc;

use super::fields::{ANY_INTEGER, ANY_NUMBER};
use super::loader::Loader;
use super::report::Report;
use crate::density::graph::{Era, NoiseId};
use crate::density::noise::{Noise, NoiseShape, Normalize, Seeding};
use crate::source::json::Value;
use crate::source::pack::Registry;
use crate::version::GameVersion;

/// Sequential seeding takes time for every octave from 0 down to the first. Below this one, frequencies are 0.
const LOWEST_SEQUENTIAL_OCTAVE: i32 = -1100;

/// The Nether's climate noises since 26.1. Each is seeded by the world's seed plus its index here.
pub(crate) const NETHER_CLIMATE: [&str; 2] = ["minecraft:nether/temperature", "minecraft:nether/vegetation"];
/// Before 26.1 the game has those noises built in: two full octaves, from this one up.
const CLIMATE_OCTAVE: i32 = -7;

const MODERN_FIELDS: [&str; 5] =
    ["base_octave", "octave_count", "base_amplitude", "amplitude_modifiers", "normalize"];

/// What an id stands for. Before 26.1 the legacy random source replaces some noises, whatever their files hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    /// What its file says.
    File,
    /// A noise with no octave.
    Zero,
    /// The Nether's built-in climate noise.
    Climate { seed_offset: i64 },
}

impl Definition {
    /// What `id` stands for in settings that have `legacy_random_source`.
    pub fn with_legacy_source(game: GameVersion, id: &str, used_as: NoiseUse) -> Self {
        if game.major >= GameVersion::NETHER_NOISES {
            return Self::File;
        }
        // 1.18.2 goes by the type of the node, and later versions by the id alone.
        let goes_by_type = game == GameVersion::V1_18_2;
        let may_be_climate = !goes_by_type || used_as == NoiseUse::Shifted;
        let is_offset = if goes_by_type { used_as == NoiseUse::Offset } else { id == "minecraft:offset" };
        match id {
            _ if is_offset => Self::Zero,
            "minecraft:temperature" if may_be_climate => Self::Climate { seed_offset: 0 },
            "minecraft:vegetation" if may_be_climate => Self::Climate { seed_offset: 1 },
            _ => Self::File,
        }
    }
}

/// How a node samples a noise. In 1.18.2 this decides which noises the legacy random source replaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoiseUse {
    Plain,
    /// By a `shifted_noise`.
    Shifted,
    /// By a `shift`, `shift_a` or `shift_b`.
    Offset,
}

impl Loader<'_> {
    /// The noise that the field `key` names.
    pub fn noise_at(&mut self, object: Value<'_>, key: &str, used_as: NoiseUse) -> Option<NoiseId> {
        let value = self.report.field(object, key)?;
        if value.is_object() {
            let help =
                "a noise is seeded by its id: move it to a file in `worldgen/noise`, and name that here";
            return self.report.invalid(value, "must be the id of a noise file, not an object", help);
        }
        let id: Arc<str> = self.report.id(value)?.into();
        let definition = match self.graph.legacy_random_source {
            true => Definition::with_legacy_source(self.report.game, &id, used_as),
            false => Definition::File,
        };
        self.noise(id, definition, Some(value))
    }

    /// The noise `id`, which is read once. `named_at` is where to report it if it is missing.
    pub fn noise(
        &mut self,
        id: Arc<str>,
        definition: Definition,
        named_at: Option<Value<'_>>,
    ) -> Option<NoiseId> {
        let key = (id.clone(), definition);
        if let Some(&known) = self.noises.get(&key) {
            return known;
        }
        let built_in = |first_octave, amplitudes, seeding| {
            let shape = NoiseShape::Old { first_octave, amplitudes };
            Some((Noise { id: id.clone(), shape, seeding }, None))
        };
        let noise = match definition {
            Definition::Zero => built_in(0, vec![0.0], Seeding::Named),
            Definition::Climate { seed_offset } => {
                built_in(CLIMATE_OCTAVE, vec![1.0, 1.0], Seeding::Sequential { seed_offset })
            }
            Definition::File if self.packs.contains(Registry::Noise, &id) => {
                let file = self.open(Registry::Noise, &id, None);
                file.and_then(|file| Some((self.noise_file(id, file.root())?, Some(file.root().place()))))
            }
            Definition::File => return self.absent(Registry::Noise, &id, named_at),
        };
        let noise = noise.map(|(noise, file)| {
            let noise = self.graph.noises.push(noise);
            self.noise_files[noise] = file;
            noise
        });
        self.noises.insert(key, noise);
        noise
    }

    fn noise_file(&mut self, id: Arc<str>, file: Value<'_>) -> Option<Noise> {
        let object = self.report.object(file)?;
        let shape = match self.graph.era {
            Era::Old => old_shape(&mut self.report, object)?,
            Era::Modern => modern_shape(&mut self.report, object)?,
        };
        let (first, count) = match &shape {
            NoiseShape::Old { first_octave, amplitudes } => (*first_octave, amplitudes.len()),
            NoiseShape::Modern { base_octave, modifiers, .. } => (*base_octave, modifiers.len()),
        };
        self.grow(count, object)?;

        let special = NETHER_CLIMATE.iter().position(|nether| **nether == *id);
        let Some(offset) = special.filter(|_| self.report.game.major >= GameVersion::NETHER_NOISES) else {
            return Some(Noise { id, shape, seeding: Seeding::Named });
        };
        if i64::from(first) + count as i64 > 1 || first < LOWEST_SEQUENTIAL_OCTAVE {
            let rule = format!("must keep its octaves between {LOWEST_SEQUENTIAL_OCTAVE} and 0");
            return self.report.invalid(
                object,
                &rule,
                "the game seeds the Nether's two climate noises downward from octave 0",
            );
        }
        Some(Noise { id, shape, seeding: Seeding::Sequential { seed_offset: offset as i64 } })
    }
}

fn old_shape(report: &mut Report, object: Value<'_>) -> Option<NoiseShape> {
    let first_octave = report.integer_at(object, "firstOctave", ANY_INTEGER);
    // The file is in 26.3's format, which has been reported.
    if first_octave.is_none() && object.get("base_octave").is_some() {
        return None;
    }
    let list = report.field(object, "amplitudes")?;
    let amplitudes = report.list_of(list, |report, item| report.double(item, ANY_NUMBER))?;
    let first_octave = first_octave?;
    report.warn_of_unknown_fields(object, &["firstOctave", "amplitudes"]);
    Some(NoiseShape::Old { first_octave, amplitudes })
}

fn modern_shape(report: &mut Report, object: Value<'_>) -> Option<NoiseShape> {
    let base_octave = report.integer_at(object, "base_octave", -32..=32);
    let base_amplitude = report
        .optional(object, "base_amplitude")
        .map_or(Some(1.0), |value| report.double(value, 1e-5_f32.into()..=1e6));
    let count =
        report.optional(object, "octave_count").map_or(Some(1), |value| report.integer(value, 1..=32));
    let normalize =
        report.optional(object, "normalize").map_or(Some(Normalize::Yes), |value| match value.as_bool() {
            Some(true) => Some(Normalize::Yes),
            Some(false) => Some(Normalize::No),
            None if value.as_str() == Some("legacy") => Some(Normalize::Legacy),
            None => report.invalid(value, "must be true, false or \"legacy\"", "only \"legacy\" has quotes"),
        });
    if let Some(old) = object.get("amplitudes") {
        let instead = "write `amplitude_modifiers` and `octave_count`";
        match base_octave {
            Some(_) => report
                .add(old.warning("ignored-field", "the field `amplitudes` is ignored").with_help(instead)),
            None => report.wrong_era(old, "the field `amplitudes`", instead)?,
        }
    }
    if base_octave.is_some() {
        report.warn_of_unknown_fields(object, &MODERN_FIELDS);
    }

    let list = report.optional(object, "amplitude_modifiers");
    let mut modifiers = list.map_or(Some(Vec::new()), |list| {
        report.list_of(list, |report, item| report.double(item, 0.0..=1e6))
    })?;
    let count = count? as usize;
    if modifiers.is_empty() {
        modifiers = vec![1.0; count];
    } else if modifiers.len() != count {
        let rule = format!("has {} elements, but `octave_count` is {count}", modifiers.len());
        return report.invalid(list?, &rule, "give one modifier for each octave, or none");
    }
    Some(NoiseShape::Modern {
        base_octave: base_octave?,
        base_amplitude: base_amplitude?,
        normalize: normalize?,
        modifiers,
    })
}
