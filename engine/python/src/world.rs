//! The queries of one seed in one dimension.

use std::sync::Arc;

use anyhow::{Result, bail};
use numpy::{IntoPyArray, PyArray1};
use orogen::{BiomeSampler, Chunk, ChunkFiller, HeightKind, Step};
use orogen_cli::shared::{HeightFinder, nearest_footing};
use pyo3::prelude::*;

use crate::dimension::Parts;
use crate::errors::exception;
use crate::function::Function;
use crate::work::{CancelFlag, Pace, Spare, buffer, run};

/// The look-ups of a small grid of biomes, which take a few milliseconds.
const SMALL_GRID: usize = 1 << 14;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// A chunk's indices, the id and the state that each stands for, and its lowest y.
type Blocks<'py> = (Array<'py, u16>, Vec<String>, Vec<String>, i32);

/// A block to stand on, and the biome above it.
type Footing = ([i32; 3], u16);

pub struct Seeded {
    pub parts: Arc<Parts>,
    pub seed: i64,
    biomes: Spare<BiomeSampler>,
    /// For the noise step, the surface and the carvers.
    fillers: [Spare<ChunkFiller>; 3],
}

impl Seeded {
    fn with_biomes<T>(
        &self,
        cancel_flag: CancelFlag,
        work: impl FnOnce(&mut BiomeSampler) -> Result<T>,
    ) -> Result<T> {
        let biomes = self.parts.biomes()?;
        let result = self.biomes.lend(
            || biomes.sampler(self.seed),
            |sampler| {
                sampler.set_cancel_flag(cancel_flag);
                work(sampler)
            },
        );
        self.parts.report_fallback(biomes.fallback());
        result
    }

    fn with_filler<T>(
        &self,
        step: Step,
        cancel_flag: CancelFlag,
        work: impl FnOnce(&mut ChunkFiller) -> Result<T>,
    ) -> Result<T> {
        let [noise, surface, carvers] = &self.fillers;
        let spare = match step {
            Step::Noise => noise,
            Step::Surface => surface,
            _ => carvers,
        };
        let terrain = self.parts.terrain(step)?;
        let result = spare.lend(
            || terrain.filler(self.seed),
            |filler| {
                filler.set_cancel_flag(cancel_flag);
                work(filler)
            },
        );
        self.parts.report_fallback(terrain.fallback());
        result
    }

    /// As `orogen blocks` makes it.
    fn chunk(&self, filler: &mut ChunkFiller, position: [i32; 2], step: Step) -> Result<Chunk> {
        if step != Step::Noise {
            return Ok(filler.chunk(position, step)?);
        }
        let range = self.parts.dimension.terrain_range();
        filler.set_dimension(range.start, range.end.abs_diff(range.start));
        Ok(filler.blocks(position)?)
    }
}

#[pyclass(frozen, module = "orogen._native")]
pub struct World(pub Arc<Seeded>);

impl World {
    pub fn new(parts: Arc<Parts>, seed: i64) -> Self {
        Self(Arc::new(Seeded { parts, seed, biomes: Spare::default(), fillers: Default::default() }))
    }

    /// Runs `work`, and issues the warnings that it met. A small query has a `pace`, and does not use rayon.
    pub fn query<T: Send + 'static>(
        &self,
        py: Python<'_>,
        pace: Option<&Pace>,
        work: impl FnOnce(&Seeded, CancelFlag) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let seeded = Arc::clone(&self.0);
        let work = move |cancel_flag| work(&seeded, cancel_flag);
        let result = match pace {
            Some(pace) => pace.run(py, true, work),
            None => run(py, work),
        }?;
        self.0.parts.issue_warnings(py)?;
        Ok(result)
    }

    fn small_biome_query<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut BiomeSampler) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.query(py, Some(&self.0.parts.biome_pace), |world, cancel_flag| {
            world.with_biomes(cancel_flag, work)
        })
    }
}

#[pymethods]
impl World {
    fn density_heights<'py>(
        &self,
        py: Python<'py>,
        function: &Function,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
    ) -> PyResult<Array<'py, i32>> {
        let density = function.function.clone();
        let pace = HeightFinder::is_one_job(size).then_some(&function.pace);
        let heights = self.query(py, pace, move |world, cancel_flag| {
            let mut sampler = density.sampler(world.seed);
            sampler.set_cancel_flag(cancel_flag);
            let finder = HeightFinder::Density(sampler, world.parts.dimension.terrain_range());
            let heights = finder.find(min, size, step);
            world.parts.report_fallback(density.fallback());
            heights
        })?;
        Ok(heights.into_pyarray(py))
    }

    /// Those of the world's surface if `counts_fluids`, and else of the ocean floor.
    fn block_heights<'py>(
        &self,
        py: Python<'py>,
        counts_fluids: bool,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
    ) -> PyResult<Array<'py, i32>> {
        let kind = if counts_fluids { HeightKind::WorldSurface } else { HeightKind::OceanFloor };
        let pace = HeightFinder::is_one_job(size).then_some(&self.0.parts.height_pace);
        let heights = self.query(py, pace, move |world, cancel_flag| {
            world.with_filler(Step::Noise, cancel_flag, |filler| {
                HeightFinder::Blocks(filler.clone(), kind).find(min, size, step)
            })
        })?;
        Ok(heights.into_pyarray(py))
    }

    fn biome_grid<'py>(
        &self,
        py: Python<'py>,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
        y: i32,
    ) -> PyResult<Array<'py, u16>> {
        let length = (size[0] as usize).saturating_mul(size[1] as usize);
        let is_small = length <= SMALL_GRID;
        let grid =
            self.query(py, is_small.then_some(&self.0.parts.biome_pace), move |world, cancel_flag| {
                let mut grid = buffer(length, world.parts.volume_size)?;
                world.with_biomes(cancel_flag, |sampler| {
                    Ok(match is_small {
                        true => sampler.grid(min, size, step, y, &mut grid),
                        false => sampler.par_grid(min, size, step, y, &mut grid),
                    }?)
                })?;
                Ok(grid)
            })?;
        Ok(grid.into_pyarray(py))
    }

    fn biome(&self, py: Python<'_>, block: [i32; 3]) -> PyResult<u16> {
        self.small_biome_query(py, move |sampler| Ok(sampler.block(block)?))
    }

    fn chunk_biomes<'py>(&self, py: Python<'py>, position: [i32; 2]) -> PyResult<Array<'py, u16>> {
        let layers = self.0.parts.dimension.height() as usize / 4;
        let quarts = self.small_biome_query(py, move |sampler| {
            let mut quarts = vec![0; 4 * 4 * layers];
            sampler.chunk(position, &mut quarts)?;
            Ok(quarts)
        })?;
        Ok(quarts.into_pyarray(py))
    }

    fn spawn_search(&self, py: Python<'_>) -> PyResult<[i32; 2]> {
        self.small_biome_query(py, |sampler| Ok(sampler.spawn_search()?))
    }

    fn footing(&self, py: Python<'_>, near: [i32; 2]) -> PyResult<Option<Footing>> {
        self.query(py, None, move |world, cancel_flag| {
            let found = world.with_filler(Step::Terrain, cancel_flag.clone(), |filler| {
                Ok(nearest_footing(filler, &world.parts.dimension, near)?)
            })?;
            let Some([x, y, z]) = found else { return Ok(None) };
            let biome = world.with_biomes(cancel_flag, |sampler| Ok(sampler.block([x, y + 1, z])?))?;
            Ok(Some(([x, y, z], biome)))
        })
    }

    fn blocks<'py>(
        &self,
        py: Python<'py>,
        position: [i32; 2],
        stage: &str,
        ore_veins: Option<bool>,
    ) -> PyResult<Blocks<'py>> {
        let step = step_of(stage).map_err(|error| exception(py, &error))?;
        let (min_y, (states, indices)) =
            self.query(py, Some(&self.0.parts.chunk_pace), move |world, cancel_flag| {
                let chunk = world.with_filler(step, cancel_flag, |filler| {
                    let Some(enabled) = ore_veins else { return world.chunk(filler, position, step) };
                    let mut filler = filler.clone();
                    filler.set_ore_veins(enabled);
                    world.chunk(&mut filler, position, step)
                })?;
                Ok((chunk.min_y(), chunk.to_indices()?))
            })?;
        let ids = states.iter().map(|state| state.id().to_owned()).collect();
        let states = states.iter().map(|state| state.as_str().to_owned()).collect();
        Ok((indices.into_pyarray(py), ids, states, min_y))
    }
}

fn step_of(stage: &str) -> Result<Step> {
    Ok(match stage {
        "noise" => Step::Noise,
        "surface" => Step::Surface,
        "terrain" => Step::Terrain,
        _ => bail!("there is no stage `{stage}`"),
    })
}
