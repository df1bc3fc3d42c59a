//! What all the seeds of a dimension share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use orogen::{Biomes, Diagnostic, Step, Terrain};
use pyo3::prelude::*;

use crate::errors::{Report, Warning, reports};
use crate::function::Function;
use crate::work::{Pace, lock, run};
use crate::world::World;

/// A dimension, and its parts. Each is loaded and compiled once, when a query first needs it.
pub struct Parts {
    pub dimension: orogen::Dimension,
    pub volume_size: u64,
    pub biome_pace: Pace,
    pub height_pace: Pace,
    pub chunk_pace: Pace,
    biomes: Mutex<Option<Biomes>>,
    /// By the last step. The noise step is bare, so that it needs no biomes.
    terrains: Mutex<HashMap<Step, Terrain>>,
    /// Those that Python has not been told of. The work that finds them does not hold the interpreter's lock.
    warnings: Mutex<Vec<Warning>>,
    has_fallen_back: AtomicBool,
}

impl Parts {
    pub fn biomes(&self) -> Result<Biomes> {
        let mut loaded = lock(&self.biomes);
        if let Some(biomes) = &*loaded {
            return Ok(biomes.clone());
        }
        let biomes = self.dimension.biomes()?;
        self.warn_of_pack(biomes.warnings());
        Ok(loaded.insert(biomes).clone())
    }

    pub fn terrain(&self, step: Step) -> Result<Terrain> {
        let mut loaded = lock(&self.terrains);
        if let Some(terrain) = loaded.get(&step) {
            return Ok(terrain.clone());
        }
        let terrain = match step {
            Step::Noise => self.dimension.bare_terrain(),
            _ => self.dimension.terrain(step),
        }?;
        self.warn_of_pack(terrain.warnings());
        loaded.insert(step, terrain.clone());
        Ok(terrain)
    }

    fn warn_of_pack(&self, warnings: &[Diagnostic]) {
        lock(&self.warnings).extend(reports(warnings).into_iter().map(Warning::Pack));
    }

    pub fn warn(&self, message: String) {
        lock(&self.warnings).push(Warning::Other(message));
    }

    /// Says once that the JIT could not be used, if there is a `reason`.
    pub fn report_fallback(&self, reason: Option<&str>) {
        if let Some(reason) = reason.filter(|_| !self.has_fallen_back.swap(true, Ordering::Relaxed)) {
            self.warn(format!("running on the interpreter, which gives the same results: {reason}"));
        }
    }

    pub fn issue_warnings(&self, py: Python<'_>) -> PyResult<()> {
        let warnings = std::mem::take(&mut *lock(&self.warnings));
        warnings.into_iter().try_for_each(|warning| warning.issue(py))
    }
}

#[pyclass(frozen, module = "orogen._native")]
pub struct Dimension(Arc<Parts>);

impl Dimension {
    pub fn new(dimension: orogen::Dimension, volume_size: u64) -> Self {
        Self(Arc::new(Parts {
            dimension,
            volume_size,
            biome_pace: Pace::default(),
            height_pace: Pace::default(),
            chunk_pace: Pace::default(),
            biomes: Mutex::default(),
            terrains: Mutex::default(),
            warnings: Mutex::default(),
            has_fallen_back: AtomicBool::new(false),
        }))
    }
}

#[pymethods]
impl Dimension {
    fn id(&self) -> Option<&str> {
        self.0.dimension.id()
    }

    fn min_y(&self) -> i32 {
        self.0.dimension.min_y()
    }

    fn height(&self) -> u32 {
        self.0.dimension.height()
    }

    fn settings(&self) -> &str {
        &self.0.dimension.settings().id
    }

    fn sea_level(&self) -> i32 {
        self.0.dimension.settings().sea_level
    }

    fn warnings(&self) -> Vec<Report> {
        reports(self.0.dimension.warnings())
    }

    fn biome_ids(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let parts = Arc::clone(&self.0);
        let ids = run(py, move |_| Ok(parts.biomes()?.ids().to_vec()))?;
        self.0.issue_warnings(py)?;
        Ok(ids)
    }

    fn function(&self, py: Python<'_>, name: String) -> PyResult<Function> {
        let parts = Arc::clone(&self.0);
        run(py, move |_| Ok(Function::new(parts.dimension.function(&name)?, parts.volume_size)))
    }

    fn world(&self, seed: i64) -> World {
        World::new(Arc::clone(&self.0), seed)
    }
}
