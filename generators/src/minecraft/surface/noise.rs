//! The noises of rules, which are read at block coordinates with no scale or shift.

use std::array::from_fn;

use orogen_frontend::density::noise::{Layer, Noise, NoiseShape, SECOND_SET};
use orogen_runtime::noise::{Octave, Stack};
use orogen_runtime::{LANES, Lanes, Real, Simd};

/// A value for each column of a chunk: one vector for each z.
pub(super) type Plane = [Lanes<f64>; 16];

/// The vectors that 64 heights fill.
const STRETCH_VECTORS: usize = 64 / LANES;

/// A value for each of 64 heights.
pub(super) type Stretch = [Lanes<f64>; STRETCH_VECTORS];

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

    fn wide<const VECTORS: usize>(self, positions: Positions<VECTORS>) -> [Lanes<f64>; VECTORS] {
        match self.sum {
            Sum::Single(layers) => self.stack::<f32, _>(layers, &positions).map(|lanes| lanes.map(f64::from)),
            Sum::Double([first, second], factor) => {
                let first = self.stack::<f64, _>(first, &positions);
                let second = self.stack::<f64, _>(second, &positions.stretched());
                from_fn(|vector| from_fn(|lane| (first[vector][lane] + second[vector][lane]) * factor))
            }
        }
    }

    fn stack<T: Real, const VECTORS: usize>(
        self,
        layers: &[Layer],
        at: &Positions<VECTORS>,
    ) -> [Lanes<T>; VECTORS] {
        let stack = Stack { octaves: self.octaves, layers };
        let mut values = [[T::default(); LANES]; VECTORS];
        match &at.y {
            _ if layers.is_empty() => {}
            Some(y) => stack.points(self.simd, &at.x, y, &at.z, &at.wanted, &mut values),
            None => stack.plane(self.simd, &at.x, 0.0, &at.z, &at.wanted, &mut values),
        }
        values
    }
}

struct Positions<const VECTORS: usize> {
    x: [Lanes<f64>; VECTORS],
    /// Without them, all are at y = 0.
    y: Option<[Lanes<f64>; VECTORS]>,
    z: [Lanes<f64>; VECTORS],
    wanted: [u16; VECTORS],
}

impl<const VECTORS: usize> Positions<VECTORS> {
    /// Where the second of two sums is read.
    fn stretched(&self) -> Self {
        let stretch = |vectors: [Lanes<f64>; VECTORS]| vectors.map(|lanes| lanes.map(|at| at * SECOND_SET));
        Self { x: stretch(self.x), y: self.y.map(stretch), z: stretch(self.z), wanted: self.wanted }
    }
}
