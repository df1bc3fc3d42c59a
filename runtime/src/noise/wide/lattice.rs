//! The steps of an octave that every shape of call shares.
//!
//! A corner's three products are summed in whatever order suits. One of them is zero, so that can only
//! change the sign of a zero, which a stack's sum erases.

use orogen_ir::Layer;

use super::Unfit;
use crate::noise::Octave;
use crate::noise::octave::{PERIOD, SMEAR_SLACK};
use crate::simd::{Coordinates, Doubles, Floats, Isa, Sample, Vector};
use crate::{LANES, Real};

pub(super) type Words<V> = <<V as Floats>::Isa as Isa>::Words;

/// Byte `a + 2b` of a word belongs to the cell's edge at x + a and y + b. These are the `a` and `b` of each.
pub(super) const X_STEPS: u32 = u32::from_le_bytes([0, 1, 0, 1]);
pub(super) const Y_STEPS: u32 = u32::from_le_bytes([0, 0, 1, 1]);

/// An array with `$value` for each corner of a cell, in the order of the nibbles of a word of codes.
macro_rules! corners {
    (|$nibble:ident, $a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
        corners!(@each [0 1 2 3 4 5 6 7] $nibble, $a, $b, $c, $value)
    };
    (@each [$($n:literal)*] $nibble:ident, $a:pat_param, $b:pat_param, $c:pat_param, $value:expr) => {
        [$({
            let $nibble: usize = $n;
            let $a = $nibble >> 1 & 1;
            let $b = $nibble >> 2;
            let $c = $nibble & 1;
            $value
        }),*]
    };
}

pub(super) use corners;

/// The mask of `count` lanes from `first`.
#[inline(always)]
pub(super) fn lanes_from(first: usize, count: usize) -> u16 {
    u16::MAX >> (LANES - count) << first
}

/// What distances are multiplied by, to make up for the size of the gradients.
#[inline(always)]
pub(super) fn stretch<F: Floats<Scalar: Sample>>(isa: F::Isa) -> F {
    F::constant(isa, 1.0 / F::Scalar::UNIT.into())
}

/// Finds out how far from the origin a call goes.
pub(super) struct Reach {
    /// The greatest magnitude among the layers' frequencies.
    frequency: f64,
    /// Whether some coordinate may need wrapping.
    pub wraps: bool,
}

impl Reach {
    /// Up to here nothing saturates, and [`Doubles::floor`] can count the periods.
    const FAR: f64 = (1u128 << 70) as f64;
    /// With a smaller step of smearing, the number of steps in a cell could pass 2³¹ and saturate.
    const LEAST_SMEAR: f64 = 1e-9;
    /// Up to here wrapping changes nothing.
    const NEAR: f64 = PERIOD / 4.0;

    #[inline(always)]
    pub(super) fn new(layers: &[Layer]) -> Result<Self, Unfit> {
        // Magnitudes are ordered like their bits, with NaN last.
        let mut greatest = 0;
        for layer in layers {
            greatest =
                greatest.max(layer.xz_frequency.abs().to_bits()).max(layer.y_frequency.abs().to_bits());
            if layer.smear.is_some_and(|step| !(Self::LEAST_SMEAR..Self::FAR).contains(&step)) {
                return Err(Unfit::OutOfRange);
            }
        }
        Ok(Self { frequency: f64::from_bits(greatest), wraps: false })
    }

    /// Takes account of some lanes of `values`, which are a whole number of registers.
    #[inline(always)]
    pub(super) fn include<D: Doubles>(
        &mut self,
        isa: D::Isa,
        values: &[f64],
        lanes: u64,
    ) -> Result<(), Unfit> {
        if lanes & !self.within::<D>(isa, values, Self::NEAR) != 0 {
            self.wraps = true;
            if lanes & !self.within::<D>(isa, values, Self::FAR) != 0 {
                return Err(Unfit::OutOfRange);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn within<D: Doubles>(&self, isa: D::Isa, values: &[f64], limit: f64) -> u64 {
        let mut lanes = 0;
        for (index, values) in values.chunks_exact(D::WIDTH).enumerate() {
            let scaled = D::load(isa, values) * D::splat(isa, self.frequency);
            lanes |= u64::from((scaled * scaled).less(D::splat(isa, limit * limit))) << (index * D::WIDTH);
        }
        lanes
    }
}

/// A block of coordinates, placed in the lattice.
#[derive(Clone, Copy)]
pub(super) struct Axis<V: Vector> {
    /// The cell, modulo 256, in each byte.
    pub cell: Words<V>,
    /// The distance from the cell's low side that gradients are multiplied by, [stretched](stretch).
    pub distance: V::Block,
    /// The weight of the cell's high side.
    pub weight: V::Block,
}

impl<V: Vector> Axis<V> {
    #[inline(always)]
    pub(super) fn new(
        isa: V::Isa,
        position: Coordinates<V::Isa>,
        offset: Coordinates<V::Isa>,
        wraps: bool,
    ) -> Self {
        let (cell, fraction) = split(isa, position, offset, wraps);
        let fraction = V::narrow(fraction);
        Self { cell, distance: fraction * stretch(isa), weight: fade(isa, fraction) }
    }

    /// The first half of [`new`](Self::new). It leaves the fraction as the distance, for [`weigh`](Self::weigh).
    #[inline(always)]
    pub(super) fn locate(
        &mut self,
        isa: V::Isa,
        position: Coordinates<V::Isa>,
        offset: Coordinates<V::Isa>,
        wraps: bool,
    ) {
        let (cell, fraction) = split(isa, position, offset, wraps);
        self.cell = cell;
        self.distance = V::narrow(fraction);
    }

    /// The second half.
    #[inline(always)]
    pub(super) fn weigh(&mut self, isa: V::Isa) {
        self.weight = fade(isa, self.distance);
        self.distance = self.distance * stretch(isa);
    }

    /// Like `new`, with the distance lowered by a whole number of `step`s.
    #[inline(always)]
    pub(super) fn smeared(
        isa: V::Isa,
        position: Coordinates<V::Isa>,
        offset: Coordinates<V::Isa>,
        step: Coordinates<V::Isa>,
        wraps: bool,
    ) -> Self {
        let (cell, fraction) = split(isa, position, offset, wraps);
        let least = position.if_less(fraction, position, fraction);
        let height = position.if_less(Floats::splat(isa, 0.0), fraction, least);
        let steps = (height / step + Floats::splat(isa, SMEAR_SLACK)).floor();
        let distance = V::narrow(fraction - steps * step) * stretch(isa);
        Self { cell, distance, weight: fade(isa, V::narrow(fraction)) }
    }

    /// The heights `y` of a stack in one of its layers. Each byte of `cell` has its step along y added.
    #[inline(always)]
    pub(super) fn heights(
        isa: V::Isa,
        y: Coordinates<V::Isa>,
        layer: &Layer,
        octave: &Octave,
        wraps: bool,
    ) -> Self {
        let position = y * Floats::splat(isa, layer.y_frequency);
        let offset = Floats::splat(isa, octave.offset[1]);
        let axis = match smear_step(layer) {
            Some(step) => Self::smeared(isa, position, offset, Floats::splat(isa, step), wraps),
            None => Self::new(isa, position, offset, wraps),
        };
        Self { cell: isa.add_bytes(axis.cell, isa.splat_word(Y_STEPS)), ..axis }
    }

    /// The distances of one part from the cell's two sides.
    #[inline(always)]
    pub(super) fn distances(&self, isa: V::Isa, part: usize) -> [V; 2] {
        [self.distance[part], self.distance[part] - stretch(isa)]
    }
}

/// A step this long does not fit into a cell even once, so it smears nothing.
pub(super) const NO_SMEAR: f64 = 1.001;

#[inline(always)]
pub(super) fn smear_step(layer: &Layer) -> Option<f64> {
    layer.smear.filter(|&step| step < NO_SMEAR)
}

#[inline(always)]
fn split<I: Isa>(
    isa: I,
    mut position: Coordinates<I>,
    offset: Coordinates<I>,
    wraps: bool,
) -> (I::Words, Coordinates<I>) {
    if wraps {
        let periods = (position * Floats::splat(isa, 1.0 / PERIOD) + Floats::splat(isa, 0.5)).floor();
        position = position - periods * Floats::splat(isa, PERIOD);
    }
    let shifted = position + offset;
    let cell = shifted.floor();
    (isa.low_bytes(cell), shifted - cell)
}

#[inline(always)]
fn fade<F: Floats>(isa: F::Isa, t: F) -> F {
    t * t * t * (t * (t * F::constant(isa, 6.0) - F::constant(isa, 15.0)) + F::constant(isa, 10.0))
}

#[inline(always)]
fn lerp<F: Floats>(t: F, a: F, b: F) -> F {
    a + t * (b - a)
}

/// Blends the values at a cell's [`corners`] along x.
#[inline(always)]
pub(super) fn blend_x<F: Floats>(t: F, c: [F; 8]) -> [F; 4] {
    [lerp(t, c[0], c[2]), lerp(t, c[1], c[3]), lerp(t, c[4], c[6]), lerp(t, c[5], c[7])]
}

/// Blends what [`blend_x`] left.
#[inline(always)]
pub(super) fn blend_yz<F: Floats>(ty: F, tz: F, c: [F; 4]) -> F {
    lerp(tz, lerp(ty, c[0], c[2]), lerp(ty, c[1], c[3]))
}

/// The first half of an octave's samples at one part of a block of unrelated points: all up to [`blend_x`].
#[inline(always)]
pub(super) fn begin_sample<V: Vector>(
    isa: V::Isa,
    gradients: &V::Gradients,
    [x, y, z]: [&Axis<V>; 3],
    part: usize,
) -> [V; 4] {
    let u = x.distances(isa, part);
    let v = y.distances(isa, part);
    let w = z.distances(isa, part);
    blend_x(x.weight[part], corners!(|corner, a, b, c| V::dot(gradients, part, corner, [u[a], v[b], w[c]])))
}

/// What a layer multiplies its octave by.
#[derive(Clone, Copy)]
pub(super) struct Gain<V> {
    weight: V,
    falloff: V,
}

impl<V: Vector> Gain<V> {
    #[inline(always)]
    pub(super) fn new(isa: V::Isa, layer: &Layer) -> Self {
        Self { weight: V::constant(isa, layer.weight), falloff: V::constant(isa, layer.falloff) }
    }

    /// Adds the layer's term to the first register of `sums`.
    #[inline(always)]
    pub(super) fn add(self, isa: V::Isa, octave: V, sums: &mut [V::Scalar]) {
        let term = self.weight * octave;
        (V::load(isa, sums) + if V::Scalar::DOUBLE { term * self.falloff } else { term }).store(sums);
    }
}
