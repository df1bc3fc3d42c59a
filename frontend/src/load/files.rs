//! Opening the file that an id names, and saying why there is none.

use std::collections::BTreeSet;

use super::loader::Loader;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{listed, nearest, number_help, quoted};
use crate::source::json::{Document, Value};
use crate::source::pack::{Registry, full_id};

/// The files that can name a function or a noise. A biome's `minecraft:cave` is a carver, and uses no noise of that id.
const NAME_FUNCTIONS: [Registry; 6] = [
    Registry::DensityFunction,
    Registry::NoiseSettings,
    Registry::MaterialRule,
    Registry::MaterialCondition,
    Registry::Dimension,
    Registry::WorldPreset,
];

/// Ids that the game's own data would supply. They make one error between them.
#[derive(Default)]
pub(crate) struct Unresolved {
    ids: BTreeSet<String>,
    /// That error's place in the report.
    error: Option<usize>,
}

impl Loader<'_> {
    /// Reads and parses a file, which a request or the value `named_at` asks for.
    pub fn open(&mut self, registry: Registry, id: &str, named_at: Option<Value<'_>>) -> Option<Document> {
        if self.report.is_stopped() {
            return None;
        }
        let file = match self.packs.read(registry, id) {
            None => return self.absent(registry, id, named_at),
            Some(Err(error)) => return self.unreadable(error),
            Some(Ok(file)) => file,
        };
        let document = self.parse(Some(&file.pack), &file.path, &file.bytes);
        self.files.insert(registry.path(id), file.bytes);
        if let (Some(mentions), Some(document)) = (&mut self.mentions, &document)
            && NAME_FUNCTIONS.contains(&registry)
        {
            mentions.extend(document.strings().map(full_id));
        }
        document
    }

    pub fn parse(&mut self, pack: Option<&str>, file: &str, bytes: &[u8]) -> Option<Document> {
        match Document::parse(pack, file, bytes, self.packs.limits()) {
            Ok(document) => {
                let document = self.hold(document)?;
                document.warnings(self.report.game).into_iter().for_each(|warning| self.report.add(warning));
                Some(document)
            }
            Err(error) => self.unreadable(error),
        }
    }

    pub fn unreadable(&mut self, error: Diagnostic) -> Option<Document> {
        self.mentions = None;
        self.report.fail(error)
    }

    /// Reports that no pack has `id`.
    pub fn absent<T>(&mut self, registry: Registry, id: &str, named_at: Option<Value<'_>>) -> Option<T> {
        let located = |error| if let Some(at) = named_at { at.locate(error) } else { error };
        let written = named_at.and_then(Value::as_str).unwrap_or(id);
        let lacks_vanilla = id.starts_with("minecraft:") && !self.packs.has_vanilla();
        let may_search = self.report.may_search();
        let slip = may_search.then(|| self.slip(registry, id, written, lacks_vanilla)).flatten();
        if lacks_vanilla && slip.is_none() {
            self.missing_vanilla.ids.insert(id.to_owned());
            if self.missing_vanilla.error.is_none() && !self.report.is_stopped() {
                self.missing_vanilla.error = Some(self.report.errors_mut().len());
                let help = format!(
                    "pass the client jar, the server jar or the data folder of Minecraft {} first: \
                     `--pack GAME.jar --pack YOUR-PACK`",
                    self.report.game
                );
                self.report.add(located(Diagnostic::error("missing-vanilla", "").with_help(help)));
            }
            return None;
        }
        let explained =
            (may_search && !lacks_vanilla).then(|| self.packs.explain_absence(registry, id)).flatten();
        let help = explained.or(slip).unwrap_or_else(|| {
            let other =
                if id.starts_with("minecraft:") { ", or pass the game version that has it" } else { "" };
            format!("add the file {}, or the pack that holds it{other}", quoted(&registry.path(id)))
        });
        let error =
            Diagnostic::error("unknown-id", format!("no pack has the {} {}", registry.noun(), quoted(id)));
        self.report.fail(located(error.with_help(help)))
    }

    /// The likely fix, if `id` looks like a slip.
    fn slip(&self, registry: Registry, id: &str, written: &str, lacks_vanilla: bool) -> Option<String> {
        if written.parse::<f64>().is_ok_and(f64::is_finite) {
            return Some("write a number without quotes".to_owned());
        }
        if let Some(help) = number_help(written) {
            return Some(help.to_owned());
        }
        if let Some(stem) = id.strip_suffix(".json").filter(|stem| self.packs.contains(registry, stem)) {
            return Some(format!("an id has no `.json`: write {}", quoted(stem)));
        }
        let ids = self.packs.ids(registry);
        let path = |id: &'_ str| id.split_once(':').map_or(String::new(), |(_, path)| format!("/{path}"));
        let wanted = path(id);
        let namesake = ids.iter().find(|other| path(other) == wanted);
        if let Some(other) = namesake.filter(|_| !written.contains(':')) {
            return Some(format!(
                "an id without a namespace means `minecraft:`; did you mean {}?",
                quoted(other)
            ));
        }
        if lacks_vanilla {
            return None;
        }
        match registry {
            Registry::DensityFunction if self.packs.contains(Registry::Noise, id) => {
                return Some("that is a noise: sample it with a node of type `noise`".to_owned());
            }
            Registry::Noise if self.packs.contains(Registry::DensityFunction, id) => {
                return Some(
                    "that is a density function: write its id in place of this whole node".to_owned(),
                );
            }
            _ => {}
        }
        let likely = nearest(id, ids.iter().map(String::as_str)).or(namesake
            .or_else(|| ids.iter().find(|other| path(other).ends_with(&wanted)))
            .map(String::as_str));
        match likely {
            Some(likely) => Some(format!("did you mean {}?", quoted(likely))),
            None if matches!(registry, Registry::NoiseSettings | Registry::WorldPreset)
                && !ids.is_empty() =>
            {
                Some(format!("the packs have {}", listed(&ids, "and")))
            }
            None => None,
        }
    }

    /// Words the one error about missing game data, now that all the ids are known.
    pub fn list_missing_vanilla(&mut self) {
        let Unresolved { ids, error } = &self.missing_vanilla;
        let (Some(index), Some(first)) = (*error, ids.first()) else { return };
        let such_as = match ids.len() - 1 {
            0..=2 => listed(ids, "or"),
            more => format!("{} or {more} other `minecraft:` ids", quoted(first)),
        };
        self.report.errors_mut()[index].message =
            format!("vanilla Minecraft's data is needed and was not given: no pack has {such_as}");
    }
}
