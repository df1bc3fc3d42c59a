//! A stack at unrelated points.

use super::lattice::{Axis, Coordinates, Gain, Reach, X_STEPS, part_lanes, parts, sample};
use super::vector::{Floats, Isa, Sample, Vector};
use super::{Job, OutOfRange};
use crate::noise::{Stack, set_bits};
use crate::{LANES, Lanes, Real};

/// The y coordinates of some points.
#[derive(Clone, Copy)]
pub(in crate::noise) enum Heights<'a> {
    Each(&'a [Lanes<f64>]),
    Level(f64),
}

impl Heights<'_> {
    #[inline(always)]
    pub(in crate::noise) fn at(self, vector: usize, lane: usize) -> f64 {
        match self {
            Self::Each(y) => y[vector][lane],
            Self::Level(y) => y,
        }
    }

    #[inline(always)]
    fn load<F: Floats<Scalar = f64>>(self, isa: F::Isa, vector: usize) -> F {
        match self {
            Self::Each(y) => F::load(isa, &y[vector]),
            Self::Level(y) => F::splat(isa, y),
        }
    }
}

/// The arguments of [`Stack::points`] or [`Stack::plane`].
pub(in crate::noise) struct Points<'a, T> {
    pub stack: Stack<'a>,
    pub x: &'a [Lanes<f64>],
    pub y: Heights<'a>,
    pub z: &'a [Lanes<f64>],
    pub mask: &'a [u16],
    pub out: &'a mut [Lanes<T>],
}

impl<T: Sample> Job for Points<'_, T> {
    type Output = Result<(), OutOfRange>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        fill::<T::Vector<I>>(isa, self)
    }
}

#[inline(always)]
fn fill<V: Vector>(isa: V::Isa, job: Points<'_, V::Scalar>) -> Result<(), OutOfRange> {
    let Points { stack, x, y, z, mask, out } = job;
    let mut reach = Reach::new(stack.layers)?;
    let mut wanted = 0u32;
    for (vector, &lanes) in mask.iter().enumerate() {
        if lanes != 0 {
            wanted |= 1 << vector;
            reach.include(isa, Coordinates::<V>::load(isa, &x[vector]), lanes)?;
            reach.include(isa, y.load::<Coordinates<V>>(isa, vector), lanes)?;
            reach.include(isa, Coordinates::<V>::load(isa, &z[vector]), lanes)?;
            out[vector] = [Real::from_f64(0.0); LANES];
        }
    }
    if wanted == 0 {
        return Ok(());
    }
    let first = wanted.trailing_zeros() as usize;
    for layer in stack.layers {
        let (octave, gain) = (stack.octave(layer), Gain::<V>::new(isa, layer));
        let frequency = Coordinates::<V>::splat(isa, layer.xz_frequency);
        let mut heights = Axis::<V>::heights(isa, y.load(isa, first), layer, octave, reach.wraps);
        for vector in set_bits(wanted) {
            if vector != first && matches!(y, Heights::Each(_)) {
                heights = Axis::heights(isa, y.load(isa, vector), layer, octave, reach.wraps);
            }
            let (x, z) =
                (frequency * Floats::load(isa, &x[vector]), frequency * Floats::load(isa, &z[vector]));
            let x = Axis::<V>::new(isa, x, Floats::splat(isa, octave.offset[0]), reach.wraps);
            let z = Axis::<V>::new(isa, z, Floats::splat(isa, octave.offset[2]), reach.wraps);
            let sides = isa.look_up(&octave.permutation, isa.add_bytes(x.cell, isa.splat_word(X_STEPS)));
            let edges = isa.look_up(&octave.permutation, isa.add_bytes(sides, heights.cell));
            let codes = isa.look_up(&octave.gradients, isa.add_bytes(edges, z.cell));
            for part in 0..parts::<V>() {
                if mask[vector] & part_lanes::<V>(part) != 0 {
                    gain.add(isa, sample(isa, codes, [&x, &heights, &z], part), &mut out[vector], part);
                }
            }
        }
    }
    Ok(())
}
