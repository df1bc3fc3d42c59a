//! A stack at unrelated points.

use arrayvec::ArrayVec;

use super::lattice::{Axis, Gain, Reach, X_STEPS, begin_sample, blend_yz, lanes_from};
use super::portable::Portable;
use super::vector::{Coordinates, Floats, Isa, Sample, Vector};
use super::{Job, OutOfRange};
use crate::noise::{MAX_VECTORS, Stack};
use crate::{LANES, Lanes, Real};

/// How many blocks go through the steps of a sample together.
const GROUP: usize = 4;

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
        fill::<I, T::Vector<I>>(isa, self)
    }
}

#[inline(always)]
fn fill<I: Isa, V: Vector<Isa = I>>(isa: I, job: Points<'_, V::Scalar>) -> Result<(), OutOfRange> {
    let Points { stack, x, y, z, mask, out } = job;
    let mut reach = Reach::new(stack.layers)?;
    if let Heights::Level(y) = y {
        reach.include::<f64>(Portable, &[y], 1)?;
    }
    // The blocks that are wanted: a vector and a lane in it.
    let (mut blocks, mut count) = ([[0u8; 2]; MAX_VECTORS * LANES / 4], 0);
    for (vector, &lanes) in mask.iter().enumerate() {
        if lanes == 0 {
            continue;
        }
        reach.include::<I::F64>(isa, &x[vector], lanes.into())?;
        reach.include::<I::F64>(isa, &z[vector], lanes.into())?;
        if let Heights::Each(y) = y {
            reach.include::<I::F64>(isa, &y[vector], lanes.into())?;
        }
        out[vector] = [Real::from_f64(0.0); LANES];
        for first in (0..LANES).step_by(I::BLOCK) {
            blocks[count] = [vector as u8, first as u8];
            count += usize::from(lanes & lanes_from(first, I::BLOCK) != 0);
        }
    }

    // A whole sample is too long a chain of dependent steps for a CPU to overlap it with the next. So each
    // step is taken for several blocks before the next is.
    let zero = Axis::<V> {
        cell: isa.splat_word(0),
        distance: Floats::constant(isa, 0.0),
        weight: Floats::constant(isa, 0.0),
    };
    let mut placed = [[zero; 3]; GROUP];
    for layer in stack.layers {
        let (octave, gain) = (stack.octave(layer), Gain::<V>::new(isa, layer));
        let frequency = Coordinates::<I>::splat(isa, layer.xz_frequency);
        if let Heights::Level(y) = y {
            let heights = Axis::heights(isa, Floats::splat(isa, y), layer, octave, reach.wraps);
            for placed in &mut placed {
                placed[1] = heights;
            }
        }
        for group in blocks[..count].chunks(GROUP) {
            for (&[vector, first], placed) in group.iter().zip(&mut placed) {
                let (vector, first) = (usize::from(vector), usize::from(first) & (LANES - I::BLOCK));
                let x = frequency * Floats::load(isa, &x[vector][first..]);
                let z = frequency * Floats::load(isa, &z[vector][first..]);
                placed[0] = Axis::new(isa, x, Floats::splat(isa, octave.offset[0]), reach.wraps);
                placed[2] = Axis::new(isa, z, Floats::splat(isa, octave.offset[2]), reach.wraps);
                if let Heights::Each(y) = y {
                    placed[1] = Axis::heights(
                        isa,
                        Floats::load(isa, &y[vector][first..]),
                        layer,
                        octave,
                        reach.wraps,
                    );
                }
            }
            // The hash takes the place of the cell along x.
            let placed = &mut placed[..group.len()];
            for [x, _, _] in &mut *placed {
                x.cell = isa.look_up(&octave.permutation, isa.add_bytes(x.cell, isa.splat_word(X_STEPS)));
            }
            for [x, y, _] in &mut *placed {
                x.cell = isa.look_up(&octave.permutation, isa.add_bytes(x.cell, y.cell));
            }
            let mut gradients = ArrayVec::<_, GROUP>::new();
            for [x, _, z] in &*placed {
                gradients.push(V::gradients(isa.look_up(&octave.gradients, isa.add_bytes(x.cell, z.cell))));
            }
            for part in 0..V::PARTS {
                let mut begun = ArrayVec::<_, GROUP>::new();
                for ([x, y, z], gradients) in placed.iter().zip(&gradients) {
                    begun.push(begin_sample(isa, gradients, [x, y, z], part));
                }
                for ((&[vector, first], [_, y, z]), begun) in group.iter().zip(&*placed).zip(&begun) {
                    let first = (usize::from(first) & (LANES - I::BLOCK)) + part * V::WIDTH;
                    gain.add(
                        isa,
                        blend_yz(y.weight[part], z.weight[part], *begun),
                        &mut out[usize::from(vector)][first..],
                    );
                }
            }
        }
    }
    Ok(())
}
