//! What the steps of one worker share.

use std::array;
use std::mem;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use orogen_frontend::terrain::{GroundEstimate, Precision};
use orogen_runtime::{Context, Error, Hooks, Query, Sampler, Seeded, Volume};

use super::biomes::BiomeFinder;
use super::math::{floor, lerp};
use super::probe::{Exact, Quarts, sampler};
use super::surface_level::PlainLevels;
use super::surface_level::SurfaceLevels;
use super::{Form, Terrain, range_of};

/// The context, caches and scratch that more than one step uses.
pub(super) struct Workspace {
    pub context: Context,
    pub exact: Exact,
    /// The surface levels in each form, if the terrain has any.
    pub levels: Option<SurfaceLevels>,
    pub plain_levels: Option<PlainLevels>,
    /// The heights that the noise step fills in the dimension.
    pub filled: Range<i32>,
    form: Form,
    estimate: Option<Estimate>,
    cancel_flag: Option<Arc<AtomicBool>>,
}

/// A [`GroundEstimate`], ready to be read.
enum Estimate {
    /// Between the levels at the chunk's corners, with the arithmetic of an era.
    Corners(Precision),
    Volume(Sampler),
}

impl Workspace {
    pub fn new(terrain: &Terrain, seeded: &Seeded) -> Self {
        let graph = terrain.graph();
        let program = terrain.program();
        let estimate = |estimate| match estimate {
            GroundEstimate::Corners => Estimate::Corners(Precision::Double),
            GroundEstimate::VolumeOfCorners(_) if terrain.form() == Form::Fast => {
                Estimate::Corners(Precision::Single)
            }
            GroundEstimate::Volume(root) | GroundEstimate::VolumeOfCorners(root) => {
                Estimate::Volume(sampler(program, root))
            }
        };
        Self {
            context: seeded.context(),
            exact: Exact::default(),
            levels: graph.surface_level.as_ref().map(|level| SurfaceLevels::new(program, level)),
            plain_levels: graph.surface_level.as_ref().map(|level| PlainLevels::new(program, level)),
            filled: range_of(graph.filled()),
            form: terrain.form(),
            estimate: graph.ground_estimate.map(estimate),
            cancel_flag: None,
        }
    }

    pub fn set_hooks(&mut self, hooks: Hooks) {
        if let Some(levels) = &mut self.levels
            && (levels.depend_on(self.context.hooks()) || levels.depend_on(&hooks))
        {
            levels.forget();
        }
        self.context.set_hooks(hooks);
    }

    /// Has `biomes` do `work` in this context, so that later steps find the climate's noises in its caches. Biomes
    /// ignore hooks, so while there are any it keeps to its own.
    pub fn lend_context<T>(
        &mut self,
        biomes: &mut BiomeFinder,
        work: impl FnOnce(&mut BiomeFinder) -> T,
    ) -> T {
        let Hooks { blend_alpha, blend_offset, blend_density, beardifier, .. } = self.context.hooks();
        if blend_alpha.is_some() || blend_offset.is_some() || blend_density.is_some() || beardifier.is_some()
        {
            return work(biomes);
        }
        mem::swap(&mut self.context, biomes.context());
        let result = work(biomes);
        mem::swap(&mut self.context, biomes.context());
        result
    }

    pub fn cancel_flag(&self) -> Option<Arc<AtomicBool>> {
        self.cancel_flag.clone()
    }

    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.cancel_flag.clone_from(&flag);
        self.context.set_cancel_flag(flag);
    }

    /// For long work that reads no function, since a read looks at the flag by itself.
    pub fn check_cancelled(&self) -> Result<(), Error> {
        match self.cancel_flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    /// Compiles what [`ground_estimates`](Self::ground_estimates) reads.
    pub fn prepare_ground_estimates(&mut self) -> Result<(), Error> {
        match (&self.estimate, &self.levels) {
            (Some(Estimate::Volume(sampler)), _) => sampler.prepare(&mut self.context, Query::Fill),
            (Some(Estimate::Corners(_)), Some(levels)) => levels.prepare(&mut self.context),
            _ => Ok(()),
        }
    }

    /// The estimate of the ground's height that surface rules use, for each column of a chunk.
    pub fn ground_estimates(&mut self, chunk: [i32; 2]) -> Result<[i32; 256], Error> {
        if let Some(Estimate::Volume(sampler)) = &self.estimate {
            let mut estimates = [0.0; 256];
            sampler.fill(&mut self.context, &Volume::chunk(chunk, 0, 1)?, &mut estimates)?;
            return Ok(estimates.map(floor));
        }
        let corners = self.corner_levels(chunk)?;
        Ok(array::from_fn(|column| corners.between(column as i32 % 16, column as i32 / 16)))
    }

    /// The same for one block's column, as the repair of turf reads it.
    pub fn ground_estimate_at(&mut self, [x, _, z]: [i32; 3]) -> Result<i32, Error> {
        if let Some(Estimate::Volume(sampler)) = &self.estimate {
            let mut estimate = [0.0];
            sampler.fill(&mut self.context, &Volume::new([x, 0, z], [1; 3], [1; 3])?, &mut estimate)?;
            return Ok(floor(estimate[0]));
        }
        Ok(self.corner_levels([x >> 4, z >> 4])?.between(x & 15, z & 15))
    }

    fn corner_levels(&mut self, chunk: [i32; 2]) -> Result<Corners, Error> {
        let (&Some(Estimate::Corners(precision)), Some(levels), Some(plain)) =
            (&self.estimate, &mut self.levels, &mut self.plain_levels)
        else {
            return Err(Error::Request("the noise settings have no surface level".to_owned()));
        };
        let [x, z] = Quarts::window(chunk).min;
        let corners = [[x, z], [x + 4, z], [x, z + 4], [x + 4, z + 4]];
        if self.form == Form::Plain {
            plain.begin(chunk, self.filled.clone(), &mut self.context)?;
            let [a, b, c, d] = corners.map(|quart| plain.level(quart, &mut self.context));
            return Ok(Corners { levels: [a?, b?, c?, d?], precision });
        }
        levels.begin(chunk, self.filled.clone(), &mut self.context)?;
        corners.into_iter().for_each(|quart| levels.want(quart));
        levels.compute(&mut self.context)?;
        Ok(Corners { levels: corners.map(|quart| levels.level(quart)), precision })
    }
}

/// The surface levels at a chunk's corners.
#[derive(Clone, Copy)]
struct Corners {
    /// x fastest.
    levels: [i32; 4],
    precision: Precision,
}

impl Corners {
    /// Interpolates at a column of the chunk: along x and then z in doubles, and the other way round in singles.
    #[inline(always)]
    fn between(self, x: i32, z: i32) -> i32 {
        let [a, b, c, d] = self.levels;
        if self.precision == Precision::Double {
            let along_x = |first: i32, last: i32| lerp(f64::from(x) / 16.0, [first.into(), last.into()]);
            return floor(lerp(f64::from(z) / 16.0, [along_x(a, b), along_x(c, d)]));
        }
        let along = |blocks: i32, first: f32, last: f32| first + blocks as f32 / 16.0 * (last - first);
        floor(along(x, along(z, a as f32, c as f32), along(z, b as f32, d as f32)).into())
    }
}
