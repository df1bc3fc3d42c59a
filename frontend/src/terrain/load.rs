//! From noise settings and a dimension to a [`TerrainGraph`].

use std::mem;
use std::sync::Arc;

use super::{FillBlocks, Frame, LoadedTerrain, Probed, Root, Scope, Step, TerrainGraph, precision_of};
use crate::density::graph::{BinaryKind, CacheKind, Era, Graph, Mode, Node, NodeId};
use crate::diagnostic::LoadError;
use crate::dimension::Dimension;
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::settings::{Entry, Settings};
use crate::source::pack::{Packs, full_id};

impl Packs {
    /// The noise step of the settings `id`, over their own heights.
    pub fn terrain(&self, id: &str) -> Result<LoadedTerrain, LoadError> {
        let mut loader = Loader::new(self);
        let terrain = loader.open_settings(&full_id(id)).and_then(|file| {
            loader.warn_where_the_game_differs(&file);
            loader.terrain(file, None, Scope::Fill)
        });
        loader.into_terrain(terrain)
    }

    /// As much of a dimension's terrain as `scope` says.
    pub fn dimension_terrain(&self, dimension: &Dimension, scope: Scope) -> Result<LoadedTerrain, LoadError> {
        let mut loader = Loader::new(self);
        let file = loader.open_dimension(dimension);
        let terrain = file.and_then(|file| loader.terrain(file, Some(dimension), scope));
        loader.into_terrain(terrain)
    }
}

impl Loader<'_> {
    fn into_terrain(mut self, terrain: Option<TerrainGraph>) -> Result<LoadedTerrain, LoadError> {
        self.summarise();
        match terrain {
            Some(terrain) if !self.report.has_errors() => {
                let Self { functions, files, report, .. } = self;
                Ok(LoadedTerrain { terrain, functions, files, warnings: report.finish() })
            }
            _ => Err(LoadError { diagnostics: self.report.finish() }),
        }
    }

    /// Every part is read before any failure ends the load, so that one run reports the errors of all.
    fn terrain(
        &mut self,
        mut file: SettingsFile,
        dimension: Option<&Dimension>,
        scope: Scope,
    ) -> Option<TerrainGraph> {
        let density = self.chunk_density(&mut file);
        let settings = file.settings.clone()?;
        let level = dimension.and_then(|dimension| dimension.extent).unwrap_or(settings.extent());
        let frame = Frame::new(&settings, level);
        let biomes = load_if(scope != Scope::Fill, || self.biome_source(dimension?, &mut file));
        let fill_blocks = self.fill_blocks(&settings);
        let aquifers = load_if(settings.aquifers_enabled, || self.aquifers(&mut file));
        let has_level = self.has_surface_level(&file, &settings);
        let surface_level = load_if(has_level, || self.surface_level(&mut file, &settings));
        let has_estimate = self.has_ground_estimate(&file);
        let known_level = surface_level.as_ref().and_then(Option::as_ref);
        let ground_estimate = load_if(has_estimate, || self.ground_estimate(&mut file, known_level));
        let veins = self.veins(&mut file, &settings);
        let last_step = match scope {
            Scope::Fill => Step::Noise,
            Scope::UpTo(step) => step.max(Step::Noise),
        };
        let known_biomes = biomes.iter().flatten().flat_map(|biomes| &biomes.palette);
        let biome_ids: Vec<&str> = known_biomes.clone().map(|biome| biome.id.as_str()).collect();
        let material = load_if(last_step >= Step::Surface, || self.material(&file, &frame, &biome_ids));
        let biome_files: Vec<_> = known_biomes.map(|biome| biome.file.clone()).collect();
        let carvers = load_if(last_step >= Step::Terrain, || self.carvers(&biome_files, frame));

        let era = self.graph.era;
        Some(TerrainGraph {
            settings: self.finish_settings(file)?,
            precision: precision_of(era),
            last_step,
            level,
            frame,
            own_seed: dimension.and_then(|dimension| dimension.seed),
            biomes: biomes?,
            fill_blocks: fill_blocks?,
            density: Root { node: density?, mode: Mode::Cell },
            surface_level: surface_level?,
            ground_estimate: ground_estimate?,
            aquifers: aquifers?,
            veins: veins?,
            veins_in_fill: era == Era::Old,
            material: material?,
            carvers: carvers?,
            palette: mem::take(&mut self.palette),
            graph: Arc::new(mem::replace(&mut self.graph, Graph::new(era, false))),
        })
    }

    /// What a chunk's fill evaluates. The old era adds the beardifier in its code, and 26.3 leaves that to the pack.
    pub(crate) fn chunk_density(&mut self, file: &mut SettingsFile) -> Option<NodeId> {
        let density = self.entry(file, Entry::FinalDensity)?;
        if self.graph.era == Era::Modern {
            return Some(density);
        }
        let beardifier = self.graph.push(Node::Beardifier);
        Some(self.graph.push(Node::Binary(BinaryKind::Add, density, beardifier)))
    }

    fn fill_blocks(&mut self, settings: &Settings) -> Option<FillBlocks> {
        Some(FillBlocks {
            ground: self.block_id(&settings.default_block)?,
            fluid: self.block_id(&settings.default_fluid)?,
            lava: self.built_in_block("minecraft:lava")?,
        })
    }

    /// `node` as it is read at any point while a chunk is filled.
    pub(super) fn probed(&self, node: NodeId) -> Probed {
        let is_flat_cache = |node: &Node| matches!(node, Node::Cache(CacheKind::Flat, _));
        Probed {
            inside: Root { node, mode: Mode::Probe },
            outside: Root { node, mode: Mode::Bare },
            window_matters: self.graph.era == Era::Old && self.reaches(node, is_flat_cache),
        }
    }

    /// Whether `root` or any node under it passes `test`.
    pub(super) fn reaches(&self, root: NodeId, test: impl Fn(&Node) -> bool) -> bool {
        let mut seen = vec![false; self.graph.nodes.len()];
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if !mem::replace(&mut seen[node.as_u32() as usize], true) {
                if test(&self.graph.nodes[node]) {
                    return true;
                }
                pending.extend(self.graph.children(node));
            }
        }
        false
    }
}

/// A part that not every terrain has. As ever, the outer `None` says that an error was reported.
fn load_if<T>(is_wanted: bool, load: impl FnOnce() -> Option<T>) -> Option<Option<T>> {
    if is_wanted { load().map(Some) } else { Some(None) }
}
