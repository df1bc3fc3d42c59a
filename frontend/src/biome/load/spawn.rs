//! The `spawn_target` of noise settings.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::biome::{DEPTH, PARAMETERS, Region, Span, SpawnCost, SpawnSearch, SpawnTarget, presets};
use crate::density::graph::{Era, NodeId};
use crate::diagnostic::wording::quoted;
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::source::json::Value;
use crate::source::pack::{Registry, full_id, is_valid_id};
use crate::version::GameVersion;

/// A target that still names its functions by their nodes.
struct Written {
    wanted: Vec<(NodeId, Span)>,
    handicap: i64,
}

impl Loader<'_> {
    /// Settings without the field have no targets, and have been warned of.
    pub(crate) fn spawn_search(&mut self, settings: &mut SettingsFile) -> Option<SpawnSearch> {
        let game = self.report.game;
        let object = settings.object.clone();
        let written: Vec<_> = match object.value().get("spawn_target") {
            _ if game < GameVersion::V1_19 => {
                presets::spawn_targets().iter().map(|region| self.climate_target(region, settings)).collect()
            }
            Some(list) => {
                let items = self.report.list(list)?;
                self.admit_entries(items.len(), list)?;
                items.into_iter().map(|item| self.spawn_target(item, settings)).collect()
            }
            None => Vec::new(),
        };

        let mut functions = Vec::new();
        let mut indices = FxHashMap::default();
        let mut index_of = |function: NodeId| {
            *indices.entry(function).or_insert_with(|| {
                functions.push(function);
                functions.len() - 1
            })
        };
        let mut targets = Vec::new();
        for target in written {
            let Written { wanted, handicap } = target?;
            let wanted = wanted.into_iter().map(|(function, span)| (index_of(function), span)).collect();
            targets.push(SpawnTarget { wanted, handicap });
        }
        let cost = if game >= GameVersion::V1_21_2 { SpawnCost::FitFirst } else { SpawnCost::Quartic };
        Some(SpawnSearch { functions, targets, cost })
    }

    fn spawn_target(&mut self, item: Value<'_>, settings: &mut SettingsFile) -> Option<Written> {
        if self.report.is_stopped() {
            return None;
        }
        if self.graph.era == Era::Old {
            let region = self.report.region(item)?;
            return self.climate_target(&region, settings);
        }
        let object = self.report.object(item)?;
        if let Some(sign) = object.get("continentalness").filter(|_| object.get("offset").is_some()) {
            return self.report.wrong_era(
                sign,
                "this spawn target",
                "here its keys are ids of density functions",
            );
        }
        // As everywhere, the last of equal keys counts, and null is absent.
        let mut members: BTreeMap<&str, Value<'_>> = object.members().collect();
        members.retain(|_, range| !range.is_null());
        self.grow(members.len(), object)?;
        let wanted: Vec<_> = members.into_iter().map(|(key, range)| self.wanted_of(key, range)).collect();
        Some(Written { wanted: wanted.into_iter().collect::<Option<_>>()?, handicap: 0 })
    }

    /// A member of a target of 26.3: a function's id, and a range.
    fn wanted_of(&mut self, key: &str, range: Value<'_>) -> Option<(NodeId, Span)> {
        let span = self.report.span(range);
        let id = full_id(key);
        if !is_valid_id(&id) {
            let error = range.error("invalid-id", format!("{} is not a valid id", quoted(key)));
            return self.report.fail(error.with_help("a spawn target's keys are ids of density functions"));
        }
        if !self.packs.contains(Registry::DensityFunction, &id) {
            return self.absent(Registry::DensityFunction, &id, Some(range));
        }
        self.function_file(&id).zip(span)
    }

    /// A target from before 26.3, which tests the climate as if its depth were 0.
    fn climate_target(&mut self, region: &Region, settings: &mut SettingsFile) -> Option<Written> {
        let mut wanted = Vec::new();
        for (parameter, (_, entry)) in PARAMETERS.into_iter().enumerate() {
            if parameter != DEPTH {
                wanted.push((self.entry(settings, entry)?, region.spans[parameter]));
            }
        }
        Some(Written { wanted, handicap: region.spans[DEPTH].misfit(0) + i64::from(region.offset).pow(2) })
    }
}
