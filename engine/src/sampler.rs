//! Reading a function.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_runtime::{self as runtime, Context, Seeded};
use rayon::prelude::*;

use crate::{Error, Function, Hooks, Real, SolidMask, Volume};

/// A kind of read, each of which has its own compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Query {
    /// [`Sampler::sample`].
    Sample,
    /// [`Sampler::sample_many`].
    SampleMany,
    /// [`Sampler::fill`].
    Fill,
    /// [`Sampler::solid`] and [`Sampler::heights`].
    Solid,
    /// [`Sampler::heights`] alone.
    Heights,
}

impl Query {
    /// The sampler of `function` that serves this read, and the kernel that it uses.
    pub(crate) fn kernel(self, function: &Function) -> (&runtime::Sampler, runtime::Query) {
        match self {
            Self::Sample => (&function.0.points, runtime::Query::Point),
            Self::SampleMany => (&function.0.points, runtime::Query::Points),
            Self::Fill => (&function.0.volumes, runtime::Query::Fill),
            Self::Solid => (&function.0.volumes, runtime::Query::Solid),
            Self::Heights => (&function.0.volumes, runtime::Query::Heights),
        }
    }
}

/// One worker's reader of a [`Function`] under one seed.
///
/// The game gives a block one value when it is read alone and another when it is read as part of a volume,
/// and so does a sampler. From 26.3 the two differ in their last bits. Before it, a block read alone is
/// neither interpolated nor snapped by `flat_cache`, and a volume is what a chunk's fill sees.
///
/// A clone shares the noise tables, hooks and cancellation flag, and has caches and scratch of its own.
///
/// # Errors
/// Every read fails if its buffer has the wrong length, if it goes past one of the [`Limits`](crate::Limits),
/// or if it is cancelled.
pub struct Sampler {
    function: Function,
    seeded: Seeded,
    context: Context,
    caches: bool,
    cancel: Option<Arc<AtomicBool>>,
}

impl Sampler {
    pub(crate) fn new(function: Function, seeded: Seeded) -> Self {
        Self { function, context: seeded.context(), seeded, caches: true, cancel: None }
    }

    /// The function that it reads.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Compiles the code for a kind of read now, so that the first such read does not have to. Set the hooks
    /// first, because code is specialised to those that are present.
    pub fn prepare(&mut self, query: Query) -> Result<(), Error> {
        if query == Query::Solid {
            self.prepare(Query::Heights)?;
        }
        let (sampler, query) = query.kernel(&self.function);
        Ok(sampler.prepare(&mut self.context, query)?)
    }

    /// The value at the block `[x, y, z]`. An `f32` is widened exactly.
    pub fn sample(&mut self, block: [i32; 3]) -> Result<f64, Error> {
        Ok(self.function.0.points.sample(&mut self.context, block)?)
    }

    /// The same values as [`sample`](Self::sample) gives, at several times the rate.
    pub fn sample_many(&mut self, blocks: &[[i32; 3]], out: &mut [f64]) -> Result<(), Error> {
        Ok(self.function.0.points.sample_many(&mut self.context, blocks, out)?)
    }

    /// The value of each sample of `volume`. `T` may always be `f64`, and `f32` where that is the function's
    /// [`precision`](Function::precision).
    pub fn fill<T: Real>(&mut self, volume: &Volume, out: &mut [T]) -> Result<(), Error> {
        Ok(self.function.0.volumes.fill(&mut self.context, &volume.0, out)?)
    }

    /// Fills many volumes on rayon's current pool. `out` holds their samples one volume after another.
    ///
    /// ```
    /// # use orogen::{Options, Packs, Volume};
    /// # let function = Packs::embedded().function("noise_router.final_density", &Options::default())?;
    /// let chunks = [Volume::chunk([0, 0], -64, 384)?, Volume::chunk([1, 0], -64, 384)?];
    /// let mut densities = vec![0.0_f32; 2 * 16 * 384 * 16];
    ///
    /// let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    /// pool.install(|| function.sampler(42).par_fill(&chunks, &mut densities))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn par_fill<T: Real>(&self, volumes: &[Volume], mut out: &mut [T]) -> Result<(), Error> {
        let samples = volumes.iter().fold(0_usize, |sum, volume| sum.saturating_add(volume.samples()));
        if samples != out.len() {
            let found = out.len();
            return Err(Error::Request(format!(
                "the volumes have {samples} samples, and the buffer {found}"
            )));
        }
        let split = |volume: &Volume| out.split_off_mut(..volume.samples()).expect("the lengths add up");
        let buffers: Vec<&mut [T]> = volumes.iter().map(split).collect();
        let jobs = volumes.par_iter().zip(buffers);
        jobs.try_for_each_with(self.clone(), |sampler, (volume, out)| sampler.fill(volume, out))
    }

    /// Which samples of [`fill`](Self::fill) are above zero. It is faster, because bounds decide most of them.
    pub fn solid(&mut self, volume: &Volume, out: &mut SolidMask) -> Result<(), Error> {
        out.size = [0; 3];
        self.function.0.volumes.solid(&mut self.context, &volume.0, &mut out.bits)?;
        out.size = volume.size();
        Ok(())
    }

    /// For each column of `volume`, x fastest, one above its highest block whose value is above zero, or the
    /// volume's lowest y if it has none. The step on y must be 1.
    ///
    /// It is fastest on 16 × 16 columns or more, at multiples of the cell size, which is 4 in most packs.
    pub fn heights(&mut self, volume: &Volume, out: &mut [i32]) -> Result<(), Error> {
        Ok(self.function.0.volumes.heights(&mut self.context, &volume.0, out)?)
    }

    /// Replaces the hooks for blending and structures. There are none at first.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// # use orogen::{Hooks, Options, Packs};
    /// let function = Packs::embedded().function(r#"{"type": "beardifier"}"#, &Options::default())?;
    /// let mut sampler = function.sampler(0);
    /// let mut hooks = Hooks::default();
    /// hooks.beardifier = Some(Arc::new(|[_, y, _]: [i32; 3]| if y < 70 { 1.0 } else { 0.0 }));
    /// sampler.set_hooks(hooks);
    /// assert_eq!(sampler.sample([0, 69, 0])?, 1.0);
    /// # Ok::<(), orogen::Error>(())
    /// ```
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.context.set_hooks(hooks);
    }

    /// Switches the cache cells on or off. They are on at first, and never change a value.
    pub fn set_caches(&mut self, enabled: bool) {
        self.caches = enabled;
        self.context.set_caches(enabled);
    }

    /// Makes reads stop with [`Error::Cancelled`] while `flag` is true. Any thread may raise it.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.cancel.clone_from(&flag);
        self.context.set_cancel_flag(flag);
    }
}

impl Clone for Sampler {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.function.clone(), self.seeded.clone());
        clone.set_hooks(self.context.hooks().clone());
        clone.set_caches(self.caches);
        clone.set_cancel_flag(self.cancel.clone());
        clone
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler").field("seed", &self.seeded.seed()).finish_non_exhaustive()
    }
}
