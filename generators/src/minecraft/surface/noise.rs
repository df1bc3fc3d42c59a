//! The noises of rules, which are read at block coordinates with no scale or shift.

use std::array::from_fn;

use orogen_frontend::density::noise::{Layer, Noise, NoiseShape, SECOND_SET};
use orogen_runtime::noise::{Octave, Stack};
use orogen_runtime::{LANES, Lanes, Real, Simd};

use crate::minecraft::words::Words;

/// A value for each column of a chunk: one vector for each z.
pub(super) type Plane = [Lanes<f64>; 16];

/// The vectors that 64 heights fill.
const STRETCH_VECTORS: usize = 64 / LANES;

/// A value for each of 64 heights.
pub(super) type Stretch = [Lanes<f64>; STRETCH_VECTORS];

/// A value for each block of a layer: one vector for each column.
pub(super) type Cube = [Lanes<f64>; 256];

/// The columns that are read at once, which are two rows.
const BATCH: usize = 32;

/// How a noise adds up its octaves.
pub(super) enum Sum {
    /// One sum, in `f32`.
    Single(Vec<Layer>),
    /// Two sums in `f64`, the second at stretched coordinates, and the factor of their total.
    Double([Vec<Layer>; 2], f64),
}

impl Sum {
    pub fn of(noise: &Noise) -> Self {
        let mut stacks = noise.stacks().into_iter();
        let mut next = || stacks.next().unwrap_or_default();
        match noise.shape {
            NoiseShape::Modern { .. } => Self::Single(next()),
            NoiseShape::Old { .. } => Self::Double([next(), next()], noise.old_scale()),
        }
    }
}

/// A noise of one world.
#[derive(Clone, Copy)]
pub(super) struct SeededNoise<'a> {
    pub sum: &'a Sum,
    pub octaves: &'a [Octave],
    pub simd: Simd,
}

impl SeededNoise<'_> {
    /// The work of one sample.
    pub fn work(self) -> u64 {
        self.octaves.len() as u64
    }

    /// The value at one position, computed in the plainest way.
    pub fn plain(self, position: [f64; 3]) -> f64 {
        let stack = |layers| Stack { octaves: self.octaves, layers };
        match self.sum {
            Sum::Single(layers) => stack(layers).reference::<f32>(position).into(),
            Sum::Double([first, second], factor) => {
                let stretched = position.map(|coordinate| coordinate * SECOND_SET);
                (stack(first).reference::<f64>(position) + stack(second).reference::<f64>(stretched)) * factor
            }
        }
    }

    /// The values at y = 0 in the chunk whose lowest x and z are `corner`, with x and z times `scale`.
    pub fn plane(self, corner: [i32; 2], scale: f64) -> Plane {
        let scaled = |axis: usize, step: usize| f64::from(corner[axis] + step as i32) * scale;
        let x = [from_fn(|step| scaled(0, step)); 16];
        let z = from_fn(|step| [scaled(1, step); LANES]);
        self.wide(Positions { x, y: None, z, wanted: [u16::MAX; 16] })
    }

    /// The values at the `wanted` blocks of a column, where bit 0 is the block `lowest`. The rest mean nothing.
    pub fn stretch(self, lowest: [i32; 3], wanted: u64) -> Stretch {
        let [x, y, z] = lowest.map(f64::from);
        self.wide(Positions {
            x: [[x; LANES]; STRETCH_VECTORS],
            y: Some(from_fn(|vector| from_fn(|lane| y + (LANES * vector + lane) as f64))),
            z: [[z; LANES]; STRETCH_VECTORS],
            wanted: from_fn(|vector| (wanted >> (LANES * vector)) as u16),
        })
    }

    /// Writes the values at the `wanted` blocks of the layer whose lowest block is `corner`. The rest mean nothing.
    pub fn cube(self, corner: [i32; 3], wanted: &Words, out: &mut Cube) {
        let at = |axis: usize, step: usize| f64::from(corner[axis] + step as i32);
        let batches = wanted.as_chunks::<BATCH>().0.iter().zip(out.as_chunks_mut::<BATCH>().0);
        for (batch, (&wanted, out)) in batches.enumerate().filter(|(_, (wanted, _))| **wanted != [0; BATCH]) {
            let x = from_fn(|column| at(0, column % 16));
            let z = from_fn(|column| at(2, (BATCH * batch + column) / 16));
            *out = self.wide(Columns { x, y: from_fn(|rise| at(1, rise)), z, wanted });
        }
    }

    fn wide<const VECTORS: usize>(self, at: impl Places<VECTORS>) -> [Lanes<f64>; VECTORS] {
        match self.sum {
            Sum::Single(layers) => self.stack::<f32, _>(layers, &at).map(|lanes| lanes.map(f64::from)),
            Sum::Double([first, second], factor) => {
                let first = self.stack::<f64, _>(first, &at);
                let second = self.stack::<f64, _>(second, &at.stretched());
                from_fn(|vector| from_fn(|lane| (first[vector][lane] + second[vector][lane]) * factor))
            }
        }
    }

    fn stack<T: Real, const VECTORS: usize>(
        self,
        layers: &[Layer],
        at: &impl Places<VECTORS>,
    ) -> [Lanes<T>; VECTORS] {
        let mut values = [[T::default(); LANES]; VECTORS];
        if !layers.is_empty() {
            at.read(Stack { octaves: self.octaves, layers }, self.simd, &mut values);
        }
        values
    }
}

/// Where a noise is read, in so many vectors.
trait Places<const VECTORS: usize> {
    /// Where the second of two sums is read.
    fn stretched(&self) -> Self;

    fn read<T: Real>(&self, stack: Stack<'_>, simd: Simd, out: &mut [Lanes<T>; VECTORS]);
}

fn stretch<const N: usize>(coordinates: [f64; N]) -> [f64; N] {
    coordinates.map(|at| at * SECOND_SET)
}

struct Positions<const VECTORS: usize> {
    x: [Lanes<f64>; VECTORS],
    /// Without them, all are at y = 0.
    y: Option<[Lanes<f64>; VECTORS]>,
    z: [Lanes<f64>; VECTORS],
    wanted: [u16; VECTORS],
}

impl<const VECTORS: usize> Places<VECTORS> for Positions<VECTORS> {
    fn stretched(&self) -> Self {
        Self { x: self.x.map(stretch), y: self.y.map(|y| y.map(stretch)), z: self.z.map(stretch), ..*self }
    }

    fn read<T: Real>(&self, stack: Stack<'_>, simd: Simd, out: &mut [Lanes<T>; VECTORS]) {
        match &self.y {
            Some(y) => stack.points(simd, &self.x, y, &self.z, &self.wanted, out),
            None => stack.plane(simd, &self.x, 0.0, &self.z, &self.wanted, out),
        }
    }
}

/// The same heights of some columns.
struct Columns {
    x: [f64; BATCH],
    y: Lanes<f64>,
    z: [f64; BATCH],
    wanted: [u16; BATCH],
}

impl Places<BATCH> for Columns {
    fn stretched(&self) -> Self {
        Self { x: stretch(self.x), y: stretch(self.y), z: stretch(self.z), ..*self }
    }

    fn read<T: Real>(&self, stack: Stack<'_>, simd: Simd, out: &mut [Lanes<T>; BATCH]) {
        stack.columns(simd, &self.x, &self.z, &self.y, &self.wanted, out);
    }
}
