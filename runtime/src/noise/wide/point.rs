//! A stack at one point, with a layer in each lane.

use std::marker::PhantomData;

use super::Unfit;
use super::lattice::{Axis, NO_SMEAR, Reach, begin_sample, blend_yz, smear_step};
use crate::noise::Stack;
use crate::simd::{Coordinates, Floats, Isa, Job, Portable, Sample, Vector};
use crate::{LANES, Real};

/// The arguments of [`Stack::point`].
pub(in crate::noise) struct Point<'a, T> {
    pub stack: Stack<'a>,
    pub at: [f64; 3],
    pub sample: PhantomData<T>,
}

impl<T: Sample> Job for Point<'_, T> {
    type Output = Result<T, Unfit>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        sum::<I, T::Vector<I>>(isa, self.stack, self.at)
    }
}

#[inline(always)]
fn sum<I: Isa, V: Vector<Isa = I>>(
    isa: I,
    stack: Stack<'_>,
    [x, y, z]: [f64; 3],
) -> Result<V::Scalar, Unfit> {
    let mut reach = Reach::new(stack.layers)?;
    reach.include::<f64>(Portable, &[x.abs() + y.abs() + z.abs()], 1)?;
    let mut sum = V::Scalar::default();
    for layers in stack.layers.chunks(I::BLOCK) {
        let [mut xz_frequency, mut y_frequency, mut x_offset, mut y_offset, mut z_offset] = [[0.0; LANES]; 5];
        let mut steps = [NO_SMEAR; LANES];
        let mut smears = false;
        for (lane, layer) in layers.iter().enumerate() {
            xz_frequency[lane] = layer.xz_frequency;
            y_frequency[lane] = layer.y_frequency;
            [x_offset[lane], y_offset[lane], z_offset[lane]] = stack.octave(layer).offset;
            if let Some(step) = smear_step(layer) {
                steps[lane] = step;
                smears = true;
            }
        }
        let frequency = Coordinates::<I>::load(isa, &xz_frequency);
        let x =
            Axis::<V>::new(isa, frequency * Floats::splat(isa, x), Floats::load(isa, &x_offset), reach.wraps);
        let z =
            Axis::<V>::new(isa, frequency * Floats::splat(isa, z), Floats::load(isa, &z_offset), reach.wraps);
        let y = Coordinates::<I>::load(isa, &y_frequency) * Floats::splat(isa, y);
        let y = if smears {
            Axis::<V>::smeared(isa, y, Floats::load(isa, &y_offset), Floats::load(isa, &steps), reach.wraps)
        } else {
            Axis::<V>::new(isa, y, Floats::load(isa, &y_offset), reach.wraps)
        };

        let mut cells = [[0; LANES]; 3];
        isa.store_words(x.cell, &mut cells[0]);
        isa.store_words(y.cell, &mut cells[1]);
        isa.store_words(z.cell, &mut cells[2]);
        let mut codes = [0; LANES];
        for (lane, layer) in layers.iter().enumerate() {
            codes[lane] =
                stack.octave(layer).codes([cells[0][lane] as u8, cells[1][lane] as u8, cells[2][lane] as u8]);
        }
        let gradients = V::gradients(isa.load_words(&codes));
        // They are laid out to be read from memory. A compiler that sees the writes shuffles registers instead.
        let gradients = std::hint::black_box(&gradients);
        let mut values = [Real::from_f64(0.0); LANES];
        for part in 0..layers.len().div_ceil(V::WIDTH) {
            let begun = begin_sample(isa, gradients, [&x, &y, &z], part);
            blend_yz(y.weight[part], z.weight[part], begun).store(&mut values[part * V::WIDTH..]);
        }
        for (layer, value) in layers.iter().zip(values) {
            sum = sum + crate::noise::stack::term(layer, value);
        }
    }
    Ok(sum)
}
