//! Reads several functions at once.

use super::reads::require_length;
use super::{Context, Sampler};
use crate::drive::{points, values};
use crate::{Error, Listing, Query, Real, Volume};

/// Several functions of a program, read by one kernel that computes what they share once. `Send + Sync` and cheap
/// to clone.
///
/// A read writes all the values of the first function, then those of the second, and so on. Each is the value that
/// the function's own [`Sampler`] gives, and reads fail as that one's do.
#[derive(Clone)]
pub struct MultiSampler(pub(super) Sampler);

impl MultiSampler {
    /// How many functions it reads.
    pub fn functions(&self) -> usize {
        self.0.function.roots.len()
    }

    /// Each function by itself, if the back end is the reference, which has no kernels.
    fn one_by_one(
        &self,
        context: &Context,
    ) -> Result<Option<impl Iterator<Item = Sampler> + use<'_>>, Error> {
        let Sampler { program, function } = &self.0;
        let samplers = function.roots.iter().map(|&root| program.sampler(root, function.mode));
        Ok(self.0.reference(context)?.map(|_| samplers))
    }

    /// As [`Sampler::prepare`].
    pub fn prepare(&self, context: &mut Context, query: Query) -> Result<(), Error> {
        self.0.prepare(context, query)
    }

    /// As [`Sampler::listing`].
    pub fn listing(&self, query: Query, listing: Listing) -> Result<String, Error> {
        self.0.listing(query, listing)
    }

    /// The point path at one block.
    pub fn sample(&self, context: &mut Context, block: [i32; 3], out: &mut [f64]) -> Result<(), Error> {
        require_length("functions", out.len(), self.functions())?;
        let Some(samplers) = self.one_by_one(context)? else {
            return context.read(&self.0, Query::Point, |frame| points::one(frame, block, out));
        };
        for (sampler, out) in samplers.zip(out) {
            *out = sampler.sample(context, block)?;
        }
        Ok(())
    }

    /// The point path at many blocks.
    pub fn sample_many(
        &self,
        context: &mut Context,
        blocks: &[[i32; 3]],
        out: &mut [f64],
    ) -> Result<(), Error> {
        require_length("values at the blocks", out.len(), blocks.len().saturating_mul(self.functions()))?;
        let Some(samplers) = self.one_by_one(context)? else {
            return context.read(&self.0, Query::Points, |frame| points::many(frame, blocks, out));
        };
        let mut parts = samplers.zip(out.chunks_mut(blocks.len().max(1)));
        parts.try_for_each(|(sampler, out)| sampler.sample_many(context, blocks, out))
    }

    /// The volume path. A function that ignores y is computed once for each column.
    pub fn fill<T: Real>(&self, context: &mut Context, volume: &Volume, out: &mut [T]) -> Result<(), Error> {
        self.check_fill(volume, out)?;
        let Some(samplers) = self.one_by_one(context)? else {
            return context.read(&self.0, Query::Fill, |frame| values::fill(frame, volume, None, out));
        };
        let mut parts = samplers.zip(out.chunks_mut(volume.samples()));
        parts.try_for_each(|(sampler, out)| sampler.fill(context, volume, out))
    }

    /// As [`fill`](Self::fill), but a function that is known to ignore y is written only at the foot of each column,
    /// and the rest of that column is unspecified. `is_level` is told which functions those are.
    pub fn fill_sparingly<T: Real>(
        &self,
        context: &mut Context,
        volume: &Volume,
        is_level: &mut [bool],
        out: &mut [T],
    ) -> Result<(), Error> {
        require_length("functions", is_level.len(), self.functions())?;
        if self.one_by_one(context)?.is_some() {
            is_level.fill(false);
            return self.fill(context, volume, out);
        }
        self.check_fill(volume, out)?;
        context.read(&self.0, Query::Fill, |frame| values::fill_sparingly(frame, volume, is_level, out))
    }

    fn check_fill<T: Real>(&self, volume: &Volume, out: &[T]) -> Result<(), Error> {
        self.0.check_fill::<T>(volume)?;
        require_length("values in the volume", out.len(), volume.samples().saturating_mul(self.functions()))
    }
}
