//! The ways to read a function. Each checks its request, and hands it to a kernel or to the reference.
//!
//! All of them fail if a limit is passed, if the context is cancelled, or if it is another program's.

use orogen_ir::{Interval, LimitExceeded};

use super::{Context, Sampler};
use crate::drive::{heights, points, signs, values};
use crate::reference::Reference;
use crate::{BlockBits, Error, Query, Real, Volume};

/// How the bounds of a filter fared against the exact value of each expression, at each sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Audit {
    /// How often they missed it, which is a bug.
    pub misses: u64,
    /// How often they were known and had some width.
    pub bounded: u64,
}

pub(super) fn require_length(what: &str, given: usize, needed: usize) -> Result<(), Error> {
    match given == needed {
        true => Ok(()),
        false => {
            Err(Error::Request(format!("the buffer holds {given} values, but there are {needed} {what}")))
        }
    }
}

impl Sampler {
    /// The reference evaluator, if that is the back end.
    #[inline]
    pub(super) fn reference(&self, context: &Context) -> Result<Option<&Reference>, Error> {
        context.check(self)?;
        Ok(self.program.0.reference.as_ref())
    }

    fn reference_volume(
        &self,
        reference: &Reference,
        context: &Context,
        volume: &Volume,
    ) -> Result<Vec<f64>, Error> {
        reference.volume(&context.env(), self.root(), self.function.mode, volume)
    }

    fn check_size(&self, volume: &Volume) -> Result<(), Error> {
        let limit = self.program.options().limits.volume_size;
        if volume.samples() as u64 <= limit {
            return Ok(());
        }
        let [nx, ny, nz] = volume.size();
        let place =
            format!("a volume of {nx}×{ny}×{nz} samples of {}", self.program.graph().describe(self.root()));
        Err(LimitExceeded::new("volume_size", limit, place).into())
    }

    /// Whether `volume` may be read into a buffer of `T`s.
    pub(super) fn check_fill<T: Real>(&self, volume: &Volume) -> Result<(), Error> {
        self.check_size(volume)?;
        if !T::DOUBLE && self.program.graph().is_double() {
            return Err(Error::Request(
                "before 26.3 densities are `f64`, which an `f32` buffer cannot hold".to_owned(),
            ));
        }
        Ok(())
    }

    /// Compiles the kernel that `query` would use in `context` now, sets up its scratch, and draws its noises.
    pub fn prepare(&self, context: &mut Context, query: Query) -> Result<(), Error> {
        match self.reference(context)? {
            Some(_) => Ok(()),
            None => context.read(self, query, |frame| {
                for stack in frame.plan.kernel().pool.stacks.values() {
                    frame.env.tables.octaves(stack.octaves);
                }
                Ok(())
            }),
        }
    }

    /// The point path at one block. A modern value is widened exactly.
    pub fn sample(&self, context: &mut Context, block: [i32; 3]) -> Result<f64, Error> {
        match self.reference(context)? {
            Some(reference) => reference.point(&context.env(), self.root(), self.function.mode, block),
            None => context.read(self, Query::Point, |frame| {
                let mut value = [0.0];
                points::one(frame, block, &mut value).map(|()| value[0])
            }),
        }
    }

    /// The point path at many blocks, with wide noise: several times cheaper a block than `sample`.
    pub fn sample_many(
        &self,
        context: &mut Context,
        blocks: &[[i32; 3]],
        out: &mut [f64],
    ) -> Result<(), Error> {
        require_length("blocks", out.len(), blocks.len())?;
        if self.reference(context)?.is_none() {
            return context.read(self, Query::Points, |frame| points::many(frame, blocks, out));
        }
        out.iter_mut()
            .zip(blocks)
            .try_for_each(|(out, &block)| self.sample(context, block).map(|value| *out = value))
    }

    /// The volume path. `T` may be `f64` in both eras, and `f32` in the modern one.
    pub fn fill<T: Real>(&self, context: &mut Context, volume: &Volume, out: &mut [T]) -> Result<(), Error> {
        self.fill_some(context, volume, None, out)
    }

    /// As `fill`, at a cost that follows the wanted samples. The rest of `out` is unspecified.
    pub fn fill_where<T: Real>(
        &self,
        context: &mut Context,
        volume: &Volume,
        wanted: &BlockBits,
        out: &mut [T],
    ) -> Result<(), Error> {
        match wanted.fits(volume) {
            true => self.fill_some(context, volume, Some(wanted), out),
            false => Err(Error::Request("the wanted samples have another shape than the volume".to_owned())),
        }
    }

    fn fill_some<T: Real>(
        &self,
        context: &mut Context,
        volume: &Volume,
        wanted: Option<&BlockBits>,
        out: &mut [T],
    ) -> Result<(), Error> {
        self.check_fill::<T>(volume)?;
        require_length("samples in the volume", out.len(), volume.samples())?;
        let Some(reference) = self.reference(context)? else {
            return context.read(self, Query::Fill, |frame| values::fill(frame, volume, wanted, out));
        };
        let values = self.reference_volume(reference, context, volume)?;
        out.iter_mut().zip(values).for_each(|(out, value)| *out = T::from_f64(value));
        Ok(())
    }

    /// Which samples of `fill` are above zero. `out` takes the volume's shape.
    pub fn solid(&self, context: &mut Context, volume: &Volume, out: &mut BlockBits) -> Result<(), Error> {
        self.check_size(volume)?;
        let Some(reference) = self.reference(context)? else {
            return context.read(self, Query::Solid, |frame| signs::solid(frame, volume, out));
        };
        let values = self.reference_volume(reference, context, volume)?;
        let height = volume.size()[1] as usize;
        out.reset(volume);
        for (index, _) in values.into_iter().enumerate().filter(|&(_, value)| value > 0.0) {
            out.set(index / height, index % height);
        }
        Ok(())
    }

    /// For each column (x fastest), read as a volume of its own as in the game's height query, one above its
    /// highest sample that is above zero, or the volume's lowest y if it has none. The y step must be 1.
    pub fn heights(&self, context: &mut Context, volume: &Volume, out: &mut [i32]) -> Result<(), Error> {
        let [nx, ny, nz] = volume.size();
        let floor = volume.min()[1];
        require_length("columns in the volume", out.len(), (nx as usize).saturating_mul(nz as usize))?;
        if volume.step()[1] != 1 || floor.checked_add_unsigned(ny).is_none() {
            return Err(Error::Request(
                "heights need a y step of 1, and room above the volume's top".to_owned(),
            ));
        }
        let column = |index: usize| {
            Volume::new(volume.position([index % nx as usize, 0, index / nx as usize]), [1, ny, 1], [1; 3])
        };
        self.check_size(&column(0)?)?;
        let Some(reference) = self.reference(context)? else {
            return context.read(self, Query::Heights, |frame| heights::find(frame, volume, out));
        };
        for (index, out) in out.iter_mut().enumerate() {
            let values = self.reference_volume(reference, context, &column(index)?)?;
            let above = values.iter().rposition(|&value| value > 0.0).map_or(0, |top| top + 1);
            *out = floor.wrapping_add_unsigned(above as u32);
        }
        Ok(())
    }

    /// For tests: [`Query::Audit`] over a volume, summed over its samples.
    pub fn audit(&self, context: &mut Context, volume: &Volume) -> Result<Audit, Error> {
        self.check_size(volume).and(context.check(self))?;
        let mut counts = vec![0.0; 2 * volume.samples()];
        context.read(self, Query::Audit, |frame| values::fill::<f64>(frame, volume, None, &mut counts))?;
        let (misses, bounded) = counts.split_at(volume.samples());
        Ok(Audit { misses: misses.iter().sum::<f64>() as u64, bounded: bounded.iter().sum::<f64>() as u64 })
    }

    /// Sound bounds on every value of `fill`, found without any 3D noise, if there are any. With them no value is
    /// NaN. The reference back end runs this on the interpreter.
    pub fn bounds(&self, context: &mut Context, volume: &Volume) -> Result<Option<Interval>, Error> {
        self.check_size(volume).and(context.check(self))?;
        context.read(self, Query::Bounds, |frame| values::bounds(frame, volume))
    }
}
