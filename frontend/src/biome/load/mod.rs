//! Reading biome sources, biome files and spawn targets.

mod files;
mod regions;
mod source;
mod spawn;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BiomeGraph, EndTerrain, PARAMETERS, Source, SpawnSearch, Weather};
use crate::density::graph::Graph;
use crate::diagnostic::{Diagnostic, LoadError};
use crate::dimension::Dimension;
use crate::limits::LimitExceeded;
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::settings::Entry;
use crate::source::json::Value;
use crate::source::pack::Packs;

/// A dimension's biomes, without the rest of its terrain.
#[derive(Clone, Debug)]
pub struct LoadedBiomes {
    /// The functions that the source and the spawn search read, and no others.
    pub graph: Arc<Graph>,
    /// The biome source.
    pub biomes: BiomeGraph,
    /// The targets of the spawn search.
    pub spawn: SpawnSearch,
    /// The pack files that were read, as in [`Loaded::files`](crate::load::Loaded::files).
    pub files: BTreeMap<String, Vec<u8>>,
    /// What was odd about them.
    pub warnings: Vec<Diagnostic>,
}

impl Packs {
    /// Reads what the biomes of `dimension` and its spawn search need, and nothing else.
    pub fn biomes(&self, dimension: &Dimension) -> Result<LoadedBiomes, LoadError> {
        let mut loader = Loader::new(self);
        let parts = loader.biomes_and_spawn(dimension);
        loader.summarise();
        let Loader { graph, files, report, .. } = loader;
        match parts {
            Some((biomes, spawn)) if !report.has_errors() => {
                Ok(LoadedBiomes { graph: Arc::new(graph), biomes, spawn, files, warnings: report.finish() })
            }
            _ => Err(LoadError { diagnostics: report.finish() }),
        }
    }
}

impl Loader<'_> {
    fn biomes_and_spawn(&mut self, dimension: &Dimension) -> Option<(BiomeGraph, SpawnSearch)> {
        let mut settings = self.open_dimension(dimension)?;
        let biomes = self.biome_source(dimension, &mut settings);
        let spawn = self.spawn_search(&mut settings);
        self.warn_about_graph(std::slice::from_ref(&settings));
        biomes.zip(spawn)
    }

    /// Reads the source of `dimension`, the files of its biomes, and the functions of `settings` that it follows.
    pub(crate) fn biome_source(
        &mut self,
        dimension: &Dimension,
        settings: &mut SettingsFile,
    ) -> Option<BiomeGraph> {
        let written = self.biome_source_of(dimension)?;
        let (source, mentions) = self.source(written.value())?;
        let entries = match source {
            Source::MultiNoise(_) => PARAMETERS.map(|(_, entry)| entry).to_vec(),
            Source::End(EndTerrain::Erosion) => vec![Entry::Erosion],
            Source::Fixed | Source::Checkerboard { .. } | Source::End(_) => Vec::new(),
        };
        let inputs: Vec<_> = entries.into_iter().map(|entry| self.entry(settings, entry)).collect();
        let palette: Vec<_> =
            mentions.iter().map(|biome| self.biome_file(&biome.id, Some(biome.place.value()))).collect();
        Some(BiomeGraph {
            palette: palette.into_iter().collect::<Option<_>>()?,
            source,
            inputs: inputs.into_iter().collect::<Option<_>>()?,
            weather: Weather::new(self.report.game, settings.settings.as_ref()?.sea_level),
        })
    }

    /// Refuses a list of more than the limit `biome_entries`.
    fn admit_entries(&mut self, count: usize, list: Value<'_>) -> Option<()> {
        // Entries are numbered in 32 bits.
        let most = self.packs.limits().biome_entries.min(u32::MAX.into());
        if count as u64 <= most {
            return Some(());
        }
        let place = format!("a list of {count} entries in {}", list.document().file());
        self.report.fail(list.locate(LimitExceeded::new("biome_entries", most, place).into()))
    }
}
