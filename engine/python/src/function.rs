//! Density functions.

use std::sync::Arc;

use anyhow::{Context, Result};
use numpy::{Element, IntoPyArray, PyReadonlyArray1};
use orogen::{Precision, Real, Volume};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::{Report, exception, reports};
use crate::work::{CancelFlag, Pace, Spare, buffer};

/// The points in one parallel job.
const BATCH: usize = 4096;

/// The samples of a small volume: a little more than a chunk has.
const SMALL_VOLUME: usize = 1 << 17;

/// A function, for every seed.
#[pyclass(frozen, module = "orogen._native")]
#[derive(Clone)]
pub struct Function {
    pub function: orogen::Function,
    pub pace: Pace,
    volume_size: u64,
}

impl Function {
    pub fn new(function: orogen::Function, volume_size: u64) -> Self {
        Self { function, pace: Pace::default(), volume_size }
    }
}

#[pymethods]
impl Function {
    fn warnings(&self) -> Vec<Report> {
        reports(self.function.warnings())
    }

    /// The lowest y and the height of its noise settings.
    fn extent(&self, py: Python<'_>) -> PyResult<(i32, u32)> {
        let settings = self
            .function
            .settings()
            .context("a chunk's height comes from noise settings, and there are none");
        settings.map(|settings| (settings.min_y, settings.height)).map_err(|error| exception(py, &error))
    }

    fn sampler(&self, seed: i64) -> Sampler {
        Sampler(Arc::new(Seeded { source: self.clone(), seed, spare: Spare::default() }))
    }
}

struct Seeded {
    source: Function,
    seed: i64,
    spare: Spare<orogen::Sampler>,
}

impl Seeded {
    fn read<T>(
        &self,
        cancel_flag: CancelFlag,
        work: impl FnOnce(&mut orogen::Sampler) -> Result<T>,
    ) -> Result<T> {
        self.spare.lend(
            || self.source.function.sampler(self.seed),
            |sampler| {
                sampler.set_cancel_flag(cancel_flag);
                work(sampler)
            },
        )
    }
}

/// A function under one seed. Its arrays have the type that it computes in.
#[pyclass(frozen, module = "orogen._native")]
pub struct Sampler(Arc<Seeded>);

#[pymethods]
impl Sampler {
    /// `coordinates` has the x, y and z of one block after another.
    fn sample<'py>(
        &self,
        py: Python<'py>,
        coordinates: PyReadonlyArray1<'py, i32>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // Another thread may change the caller's array once the lock is released.
        let blocks = coordinates.as_slice()?.as_chunks::<3>().0.to_vec();
        let is_small = blocks.len() <= BATCH;
        let seeded = Arc::clone(&self.0);
        let values = self.0.source.pace.run(py, is_small, move |cancel_flag| {
            let mut values = vec![0.0; blocks.len()];
            seeded.read(cancel_flag, |sampler| {
                if is_small {
                    return Ok(sampler.sample_many(&blocks, &mut values)?);
                }
                let jobs = blocks.par_chunks(BATCH).zip(values.par_chunks_mut(BATCH));
                Ok(jobs.try_for_each_with(sampler.clone(), |sampler, (blocks, out)| {
                    sampler.sample_many(blocks, out)
                })?)
            })?;
            Ok(values)
        })?;
        Ok(match self.0.source.function.precision() {
            Precision::Single => {
                values.iter().map(|&value| value as f32).collect::<Vec<_>>().into_pyarray(py).into_any()
            }
            Precision::Double => values.into_pyarray(py).into_any(),
        })
    }

    fn fill<'py>(
        &self,
        py: Python<'py>,
        min: [i32; 3],
        size: [u32; 3],
        step: [u32; 3],
    ) -> PyResult<Bound<'py, PyAny>> {
        let volume = Volume::new(min, size, step).map_err(|error| exception(py, &error.into()))?;
        match self.0.source.function.precision() {
            Precision::Single => self.fill_as::<f32>(py, volume),
            Precision::Double => self.fill_as::<f64>(py, volume),
        }
    }
}

impl Sampler {
    /// The volume is one read on one thread, because the game's values can depend on where a volume ends.
    fn fill_as<'py, T>(&self, py: Python<'py>, volume: Volume) -> PyResult<Bound<'py, PyAny>>
    where
        T: Real + Element + 'static,
    {
        let seeded = Arc::clone(&self.0);
        let values = self.0.source.pace.run(py, volume.samples() <= SMALL_VOLUME, move |cancel_flag| {
            let mut values = buffer::<T>(volume.samples(), seeded.source.volume_size)?;
            seeded.read(cancel_flag, |sampler| Ok(sampler.fill(&volume, &mut values)?))?;
            Ok(values)
        })?;
        Ok(values.into_pyarray(py).into_any())
    }
}
