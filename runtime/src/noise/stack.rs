//! Weighted sums of octaves.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use orogen_ir::Layer;

use super::wide::{Columns, Heights, Point, Points, Unfit};
use super::{MAX_VECTORS, Octave, fill_lanes, set_bits};
use crate::real::Vectors;
use crate::simd::Sample;
use crate::{LANES, Lanes, Real, Simd};

/// A sum of octaves, each sampled at the coordinates times its layer's frequencies.
///
/// The sum starts at +0. The modern era adds `weight · octave`, and the old era `(weight · octave) · falloff`.
#[derive(Clone, Copy, Debug)]
pub struct Stack<'a> {
    /// The tables of the noise that `layers` came from.
    pub octaves: &'a [Octave],
    /// The terms, in the order in which they are added.
    pub layers: &'a [Layer],
}

impl<'a> Stack<'a> {
    /// The sum at one point, computed in the plainest way.
    pub fn reference<T: Real>(self, [x, y, z]: [f64; 3]) -> T {
        self.layers.iter().fold(T::default(), |sum, layer| {
            let position = [x * layer.xz_frequency, y * layer.y_frequency, z * layer.xz_frequency];
            sum + term(layer, self.octave(layer).sample(position, layer.smear))
        })
    }

    /// The sum at one point.
    #[inline]
    pub fn point<T: Real>(self, simd: Simd, at: [f64; 3]) -> T {
        T::from_f64(if T::DOUBLE { self.point_f64(simd, at) } else { self.point_f32(simd, at).into() })
    }

    /// The sums at any points.
    pub fn points<T: Real>(
        self,
        simd: Simd,
        x: &[Lanes<f64>],
        y: &[Lanes<f64>],
        z: &[Lanes<f64>],
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        self.fill(simd, Shape::Points(x, Heights::Each(y), z), mask, T::vectors(out));
    }

    /// The sums at any points of one height.
    pub fn plane<T: Real>(
        self,
        simd: Simd,
        x: &[Lanes<f64>],
        y: f64,
        z: &[Lanes<f64>],
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        self.fill(simd, Shape::Points(x, Heights::Level(y), z), mask, T::vectors(out));
    }

    /// The sums at the same heights `y` of several columns, one vector for each column.
    ///
    /// It is fastest when the columns are a rectangle, listed in rows of one z.
    pub fn columns<T: Real>(
        self,
        simd: Simd,
        x: &[f64],
        z: &[f64],
        y: &Lanes<f64>,
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        self.fill(simd, Shape::Columns(x, y, z), mask, T::vectors(out));
    }

    #[inline(always)]
    pub(super) fn octave(self, layer: &Layer) -> &'a Octave {
        &self.octaves[layer.octave as usize]
    }

    fn point_f32(self, simd: Simd, at: [f64; 3]) -> f32 {
        self.point_as(simd, at)
    }

    fn point_f64(self, simd: Simd, at: [f64; 3]) -> f64 {
        self.point_as(simd, at)
    }

    #[inline(always)]
    fn point_as<T: Sample>(self, simd: Simd, at: [f64; 3]) -> T {
        simd.run(Point { stack: self, at, sample: PhantomData }).unwrap_or_else(|_| self.reference(at))
    }

    fn fill(self, simd: Simd, shape: Shape<'_>, mask: &[u16], out: Vectors<'_>) {
        assert!(mask.len() <= MAX_VECTORS, "too many vectors for one call");
        match out {
            Vectors::F32(out) => self.fill_as(simd, shape, mask, out),
            Vectors::F64(out) => self.fill_as(simd, shape, mask, out),
        }
    }

    #[inline(always)]
    fn fill_as<T: Sample>(self, simd: Simd, shape: Shape<'_>, mask: &[u16], out: &mut [Lanes<T>]) {
        let filled = match shape {
            Shape::Points(x, y, z) => simd.run(Points { stack: self, x, y, z, mask, out }),
            Shape::Columns(x, y, z) => simd.run(Columns { stack: self, x, z, y, mask, out }),
        };
        match filled {
            Ok(()) => {}
            Err(Unfit::Sparse) => self.fill_packed(simd, shape, mask, out),
            Err(Unfit::OutOfRange | Unfit::Few) => {
                fill_lanes(mask, out, |vector, lane| self.point_as(simd, shape.at(vector, lane)));
            }
        }
    }

    /// Fills the wanted lanes by way of vectors that have no gaps.
    #[inline(never)]
    fn fill_packed<T: Sample>(self, simd: Simd, shape: Shape<'_>, mask: &[u16], out: &mut [Lanes<T>]) {
        let mut packed = [const { ArrayVec::<Lanes<f64>, MAX_VECTORS>::new_const() }; 3];
        let mut count = 0;
        for (vector, &lanes) in mask.iter().enumerate() {
            for lane in set_bits(lanes) {
                for (packed, coordinate) in packed.iter_mut().zip(shape.at(vector, lane)) {
                    if count % LANES == 0 {
                        packed.push([coordinate; LANES]);
                    } else {
                        packed[count / LANES][count % LANES] = coordinate;
                    }
                }
                count += 1;
            }
        }
        let [x, y, z] = &packed;
        let mut values = ArrayVec::<Lanes<T>, MAX_VECTORS>::new();
        let mut full = [u16::MAX; MAX_VECTORS];
        full[x.len() - 1] >>= x.len() * LANES - count;
        values.extend(x.iter().map(|_| [T::default(); LANES]));
        let y = match shape {
            Shape::Points(_, level @ Heights::Level(_), _) => level,
            _ => Heights::Each(y),
        };
        self.fill(simd, Shape::Points(x, y, z), &full[..x.len()], T::vectors(&mut values));
        let mut taken = 0;
        fill_lanes(mask, out, |_, _| {
            taken += 1;
            values.as_flattened()[taken - 1]
        });
    }
}

/// The x, y and z coordinates of a call.
#[derive(Clone, Copy)]
enum Shape<'a> {
    Points(&'a [Lanes<f64>], Heights<'a>, &'a [Lanes<f64>]),
    Columns(&'a [f64], &'a Lanes<f64>, &'a [f64]),
}

impl Shape<'_> {
    #[inline(always)]
    fn at(self, vector: usize, lane: usize) -> [f64; 3] {
        match self {
            Self::Points(x, y, z) => [x[vector][lane], y.at(vector, lane), z[vector][lane]],
            Self::Columns(x, y, z) => [x[vector], y[lane], z[vector]],
        }
    }
}

/// What a layer adds to the sum, given its octave's value.
#[inline(always)]
pub(super) fn term<T: Real>(layer: &Layer, octave: T) -> T {
    let term = T::from_f64(layer.weight) * octave;
    if T::DOUBLE { term * T::from_f64(layer.falloff) } else { term }
}
