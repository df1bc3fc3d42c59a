//! Every shape of call to a stack, against [`Stack::reference`].

use std::array::from_fn;

use orogen_frontend::density::noise::{Layer, SECOND_SET, magnitude};

use super::{Dice, assert_fills};
use crate::noise::{MAX_VECTORS, Octave, Stack};
use crate::{LANES, Lanes, Real, Simd};

/// How many random stacks a test tries. `OROGEN_NOISE_CASES` asks for fewer, as an emulator needs, or for more.
fn cases() -> i64 {
    std::env::var("OROGEN_NOISE_CASES").map_or(1500, |count| count.parse().expect("it is a number"))
}

/// A random stack, and a neighbourhood to sample it in.
struct Case {
    dice: Dice,
    octaves: Vec<Octave>,
    layers: Vec<Layer>,
    centre: [f64; 3],
    /// Whether some coordinates are [`Dice::awkward`].
    awkward: bool,
}

impl Case {
    fn new(seed: i64) -> Self {
        let mut dice = Dice::new(seed);
        let mut octaves: Vec<_> = (0..3).map(|_| Octave::new(&mut dice.0)).collect();
        // With whole offsets, samples land on the lattice's planes and just beside them.
        octaves[0].offset = [0.0, 3.0, 255.0];
        let count = dice.pick(&[0, 1, 1, 2, 2, 2, 3, 4, 6, 9, 16, 17, 35]);
        let mut layers: Vec<_> = (0..count).map(|_| layer(&mut dice)).collect();
        if let Some(layer) = layers.last_mut() {
            match dice.below(40) {
                0 => layer.xz_frequency = dice.awkward(),
                1 => layer.y_frequency = dice.awkward(),
                2 => layer.weight = dice.awkward(),
                3 | 4 => layer.smear = Some(dice.awkward()),
                _ => {}
            }
        }
        let centre = from_fn(|_| {
            let limit = dice.pick(&[0.0, 0.0, 40.0, 40.0, 1e4, 1e4, 3e7, 2e10, 1e18]);
            dice.within(limit).round()
        });
        let awkward = dice.below(6) == 0;
        Self { dice, octaves, layers, centre, awkward }
    }

    fn stack(&self) -> Stack<'_> {
        Stack { octaves: &self.octaves, layers: &self.layers }
    }

    fn spoil(&mut self, coordinate: f64) -> f64 {
        if self.awkward && self.dice.below(24) == 0 { self.dice.awkward() } else { coordinate }
    }

    fn scattered(&mut self, axis: usize) -> f64 {
        let limit = self.dice.pick(&[0.0, 1e-12, 1.0, 30.0, 30.0, 500.0]);
        let coordinate = self.centre[axis] + self.dice.within(limit);
        self.spoil(coordinate)
    }

    fn vectors(&mut self, axis: usize, count: usize) -> Vec<Lanes<f64>> {
        (0..count).map(|_| from_fn(|_| self.scattered(axis))).collect()
    }

    /// The x and z of some columns: a stretch of a grid in either order, or no grid at all.
    fn columns(&mut self) -> [Vec<f64>; 2] {
        let (width, step) = (
            self.dice.pick(&[1, 2, 3, 4, 5, 5, 5, 8, 9, 16, 17, 40]),
            self.dice.pick(&[0.0, 1.0, 4.0, 4.0, -3.0]),
        );
        let count = self.dice.vector_count();
        let count = self.dice.pick(&[count, (width * width).min(MAX_VECTORS)]);
        let (start, style) = (self.dice.pick(&[0, 0, 3, 32]), self.dice.below(6));
        [0, 2].map(|axis| {
            let coordinate = |index: usize| {
                let place = if (axis == 0) == (style == 1) { index / width } else { index % width };
                if style == 0 {
                    self.scattered(axis)
                } else {
                    self.spoil(self.centre[axis] + place as f64 * step)
                }
            };
            (start..start + count).map(coordinate).collect()
        })
    }
}

fn layer(dice: &mut Dice) -> Layer {
    let frequency = libm::scalbn(dice.pick(&[1.0, SECOND_SET, 0.67, -1.0]), dice.below(16) as i32 - 11);
    let step = dice.pick(&[2e-9, 5e-6, 0.02, 0.25, 0.668, 1.0, 1.0000001, 1.001, 684.412]);
    Layer {
        octave: dice.below(3) as u32,
        xz_frequency: frequency,
        y_frequency: frequency * dice.pick(&[1.0, 1.0, 0.5, 8.0, 0.0]),
        weight: f64::from(dice.within(2.0) as f32),
        falloff: dice.within(1.0),
        smear: dice.pick(&[None, Some(step)]),
    }
}

fn columns_agree<T: Real>() {
    for seed in 0..cases() {
        let mut case = Case::new(seed);
        let [x, z] = case.columns();
        let step = case.dice.pick(&[0.03, 1.0, 8.0]);
        let y = from_fn(|lane| case.spoil(case.centre[1] + (lane as f64 - 4.0) * step));
        let mask = case.dice.masks(x.len());
        let stack = case.stack();
        let expected = |column: usize, lane: usize| stack.reference::<T>([x[column], y[lane], z[column]]);
        assert_fills(seed, &mask, expected, |simd, out| stack.columns(simd, &x, &z, &y, &mask, out));
    }
}

fn points_agree<T: Real>() {
    for seed in 0..cases() / 2 {
        let mut case = Case::new(seed);
        let count = case.dice.vector_count();
        let [x, y, z] = from_fn(|axis| case.vectors(axis, count));
        let (level, mask) = (case.scattered(1), case.dice.masks(count));
        let stack = case.stack();
        let expected = |i: usize, lane: usize| stack.reference::<T>([x[i][lane], y[i][lane], z[i][lane]]);
        assert_fills(seed, &mask, expected, |simd, out| stack.points(simd, &x, &y, &z, &mask, out));
        let expected = |i: usize, lane: usize| stack.reference::<T>([x[i][lane], level, z[i][lane]]);
        assert_fills(seed, &mask, expected, |simd, out| stack.plane(simd, &x, level, &z, &mask, out));
    }
}

fn single_points_agree<T: Real>() {
    for seed in 0..cases() {
        let mut case = Case::new(seed);
        let at: Lanes<[f64; 3]> = from_fn(|_| from_fn(|axis| case.scattered(axis)));
        let stack = case.stack();
        let fill = |simd: Simd, out: &mut [Lanes<T>]| out[0] = at.map(|at| stack.point(simd, at));
        assert_fills(seed, &[u16::MAX], |_, lane| stack.reference(at[lane]), fill);
    }
}

#[test]
fn columns_have_the_plain_bits() {
    columns_agree::<f32>();
    columns_agree::<f64>();
}

#[test]
fn points_and_planes_have_the_plain_bits() {
    points_agree::<f32>();
    points_agree::<f64>();
}

#[test]
fn single_points_have_the_plain_bits() {
    single_points_agree::<f32>();
    single_points_agree::<f64>();
}

#[test]
fn no_sample_exceeds_its_stacks_magnitude() {
    let mut dice = Dice::new(1);
    let octaves: Vec<_> = (0..3).map(|_| Octave::new(&mut dice.0)).collect();
    for _ in 0..200 {
        let layers = [layer(&mut dice)];
        let (stack, bound) = (Stack { octaves: &octaves, layers: &layers }, magnitude(&layers));
        for _ in 0..20 * LANES {
            let value: f64 = stack.reference(from_fn(|_| dice.within(1e9)));
            assert!(value.abs() <= bound, "{value} from {layers:?}");
        }
    }
}
