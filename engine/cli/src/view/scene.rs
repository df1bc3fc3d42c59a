//! What a page is looking at.

use std::sync::Arc;

use anyhow::Result;
use orogen::{ChunkFiller, Sampler, Terrain};
use serde::Deserialize;

use super::App;
use super::request::Cancel;
use super::workbench::{Choice, Workbench};
use crate::draw::biomes::{BiomeMap, Level};
use crate::draw::{Chunks, Ground, Window};
use crate::graph::FINAL_DENSITY;

/// The parameters that every route has.
#[derive(Clone, Deserialize)]
pub struct Parameters {
    seed: Option<String>,
    dimension: Option<String>,
    settings: Option<String>,
    layer: Option<String>,
}

/// What the map shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer<'a> {
    Heights,
    Surface,
    Biomes,
    Function(&'a str),
}

impl Layer<'_> {
    /// Whether its y is a plane to read, and not the top of a map.
    pub fn is_plane(self) -> bool {
        matches!(self, Self::Biomes | Self::Function(_))
    }
}

/// One request's view of the packs.
pub struct Scene {
    app: Arc<App>,
    pub choice: Choice,
    pub seed: i64,
    layer: Option<String>,
    cancel: Cancel,
}

impl Scene {
    pub fn new(app: Arc<App>, parameters: Parameters, cancel: Cancel) -> Self {
        let Parameters { seed, dimension, settings, layer } = parameters;
        let seed = seed.as_deref().and_then(orogen::parse_seed).unwrap_or(app.seed);
        Self { app, choice: Choice { dimension, settings }, seed, layer, cancel }
    }

    pub fn workbench(&self) -> &Workbench {
        &self.app.workbench
    }

    /// No id has a capital letter, so the two names are free.
    pub fn layer(&self) -> Layer<'_> {
        match self.layer.as_deref() {
            None => Layer::Heights,
            Some("Surface") => Layer::Surface,
            Some("Biomes") => Layer::Biomes,
            Some(name) => Layer::Function(name),
        }
    }

    pub fn sampler(&self, name: &str) -> Result<Sampler> {
        let mut sampler = self.workbench().function(&self.choice, name).usable()?.sampler(self.seed);
        sampler.set_cancel_flag(Some(Arc::clone(&self.cancel)));
        Ok(sampler)
    }

    pub fn filler(&self, terrain: &Terrain) -> ChunkFiller {
        let mut filler = terrain.filler(self.seed);
        filler.set_cancel_flag(Some(Arc::clone(&self.cancel)));
        filler
    }

    pub fn chunks(&self, terrain: &Terrain) -> Chunks {
        Chunks { filler: self.filler(terrain), step: terrain.step() }
    }

    /// The ground up to `top`, or without that under any roof.
    pub fn ground(&self, top: Option<i32>) -> Result<Ground> {
        let dimension = self.workbench().dimension(&self.choice).usable()?;
        Ground::new(self.sampler(FINAL_DENSITY)?, &dimension, top, || {
            self.workbench().fill(&self.choice).value().map(|fill| self.filler(fill))
        })
    }

    /// The biomes of `window` at height `y`, or without that at the surface.
    pub fn biome_map(&self, window: &Window, y: Option<i32>) -> Result<BiomeMap> {
        let biomes = self.workbench().biomes(&self.choice).usable()?;
        let mut sampler = biomes.sampler(self.seed);
        sampler.set_cancel_flag(Some(Arc::clone(&self.cancel)));
        let level = match y {
            Some(y) => Level::Plane(y),
            None => Level::Surface(self.ground(None)?),
        };
        BiomeMap::new(sampler, biomes, &level, window, &|_| ())
    }
}
