//! A stack at unrelated points.

use arrayvec::ArrayVec;

use super::Unfit;
use super::lattice::{Axis, Gain, Reach, X_STEPS, begin_sample, blend_yz, lanes_from};
use crate::noise::{MAX_VECTORS, Octave, Stack};
use crate::simd::{Coordinates, Floats, Isa, Job, Portable, Sample, Vector};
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
    type Output = Result<(), Unfit>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        fill::<I, T::Vector<I>>(isa, self)
    }
}

#[inline(always)]
fn fill<I: Isa, V: Vector<Isa = I>>(isa: I, job: Points<'_, V::Scalar>) -> Result<(), Unfit> {
    let Points { stack, x, y, z, mask, out } = job;
    let mut blocks = ArrayVec::<_, { MAX_VECTORS * LANES / 4 }>::new();
    let mut lanes = 0;
    for (vector, &mask) in mask.iter().enumerate() {
        lanes += mask.count_ones() as usize;
        for index in 0..LANES / I::BLOCK {
            if mask & lanes_from(index * I::BLOCK, I::BLOCK) != 0 {
                blocks.push(Block { vector: vector as u8, index: index as u8 });
            }
        }
    }
    // Counted in layers of a block, it costs about two to sample a block of one point's layers, and one to
    // pack 32 lanes.
    let layers = stack.layers.len();
    if 2 * lanes * layers.div_ceil(I::BLOCK) < layers {
        return Err(Unfit::Few);
    }
    if (blocks.len() - lanes.div_ceil(I::BLOCK)) * layers > 1 + lanes / 32 {
        return Err(Unfit::Sparse);
    }

    let mut reach = Reach::new(stack.layers)?;
    if let Heights::Level(y) = y {
        reach.include::<f64>(Portable, &[y], 1)?;
    }
    for (vector, &lanes) in mask.iter().enumerate() {
        if lanes != 0 {
            reach.include::<I::F64>(isa, &x[vector], lanes.into())?;
            reach.include::<I::F64>(isa, &z[vector], lanes.into())?;
            if let Heights::Each(y) = y {
                reach.include::<I::F64>(isa, &y[vector], lanes.into())?;
            }
            out[vector] = [Real::from_f64(0.0); LANES];
        }
    }

    let zero = Floats::constant(isa, 0.0);
    let mut placed = [[Axis::<V> { cell: isa.splat_word(0), distance: zero, weight: zero }; 3]; GROUP];
    for layer in stack.layers {
        let octave = stack.octave(layer);
        let wraps = reach.wraps;
        let frequency = Coordinates::<I>::splat(isa, layer.xz_frequency);
        if let Heights::Level(y) = y {
            let heights = Axis::heights(isa, Floats::splat(isa, y), layer, octave, wraps);
            for placed in &mut placed {
                placed[1] = heights;
            }
        }
        for group in blocks.chunks(GROUP) {
            for (block, placed) in group.iter().zip(&mut placed) {
                let x = frequency * block.load(isa, x);
                let z = frequency * block.load(isa, z);
                placed[0] = Axis::new(isa, x, Floats::splat(isa, octave.offset[0]), wraps);
                placed[2] = Axis::new(isa, z, Floats::splat(isa, octave.offset[2]), wraps);
                if let Heights::Each(y) = y {
                    placed[1] = Axis::heights(isa, block.load(isa, y), layer, octave, wraps);
                }
            }
            add_group(isa, group, &mut placed[..group.len()], octave, Gain::new(isa, layer), out);
        }
    }
    Ok(())
}

/// Adds one layer to some blocks. Their cells along x are used up.
///
/// A whole sample is too long a chain of dependent steps for a CPU to overlap it with the next. So each step is
/// taken for all the blocks before the next is.
#[inline(always)]
fn add_group<V: Vector>(
    isa: V::Isa,
    blocks: &[Block],
    placed: &mut [[Axis<V>; 3]],
    octave: &Octave,
    gain: Gain<V>,
    out: &mut [Lanes<V::Scalar>],
) {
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
        for ((block, [_, y, z]), &begun) in blocks.iter().zip(&*placed).zip(&begun) {
            let sums = &mut out[usize::from(block.vector)][block.first::<V::Isa>() + part * V::WIDTH..];
            gain.add(isa, blend_yz(y.weight[part], z.weight[part], begun), sums);
        }
    }
}

/// Where a block of lanes is among the vectors.
struct Block {
    vector: u8,
    index: u8,
}

impl Block {
    #[inline(always)]
    fn first<I: Isa>(&self) -> usize {
        usize::from(self.index) * I::BLOCK % LANES
    }

    #[inline(always)]
    fn load<I: Isa>(&self, isa: I, vectors: &[Lanes<f64>]) -> Coordinates<I> {
        Floats::load(isa, &vectors[usize::from(self.vector)][self.first::<I>()..])
    }
}
