//! A stack at unrelated points.

use arrayvec::ArrayVec;

use super::Unfit;
use super::lattice::{Axis, Gain, Reach, X_STEPS, begin_sample, blend_x, blend_yz, corners, lanes_from};
use super::window::{Extent, Window, code_index, hash_index};
use crate::noise::{MAX_VECTORS, Octave, Stack};
use crate::simd::{ByteTable, Coordinates, Floats, Isa, Job, Portable, Sample, Vector};
use crate::{LANES, Lanes, Real};

/// How many blocks go through the steps of a sample together.
const GROUP: usize = 8;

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
    let mut extents = None;
    if const { has_windows::<I>() } && matches!(y, Heights::Level(_)) && !reach.wraps {
        extents = Some([Extent::of(x, mask), Extent::of(z, mask)]);
    }
    let mut table = ByteTable([0; 256]);
    for layer in stack.layers {
        let octave = stack.octave(layer);
        let wraps = reach.wraps;
        let frequency = Coordinates::<I>::splat(isa, layer.xz_frequency);
        let gain = Gain::new(isa, layer);
        let mut window = Window::Wide;
        if let Heights::Level(y) = y {
            if let Some(extents) = extents {
                window = Window::new(extents, y, blocks.len(), layer, octave, &mut table);
            }
            let heights = Axis::heights(isa, Floats::splat(isa, y), layer, octave, wraps);
            for placed in &mut placed {
                placed[1] = heights;
            }
        }
        let place = Placing::<I> { frequency, octave, wraps };
        // Narrow registers gain little from a path of their own.
        if const { has_windows::<I>() && I::BLOCK > 4 }
            && let Window::Cell(codes) = window
        {
            let cell = OneCell::new(isa, codes, &placed[0][1]);
            for group in blocks.chunks(GROUP) {
                let placed = place.group(isa, group, [x, z], &mut placed);
                for (block, [x, y, z]) in group.iter().zip(&*placed) {
                    cell.add(isa, block, [x, y, z], gain, out);
                }
            }
            continue;
        }
        for group in blocks.chunks(GROUP) {
            let placed = place.group(isa, group, [x, z], &mut placed);
            if let Heights::Each(y) = y {
                for (block, placed) in group.iter().zip(&mut *placed) {
                    placed[1] = Axis::heights(isa, block.load(isa, y), layer, octave, wraps);
                }
            }
            hash(isa, placed, octave, window, &table);
            add_group(isa, group, placed, gain, out);
        }
    }
    Ok(())
}

/// AVX-512 has cheap look-ups, and so needs no [`Window`]. Nor does LLVM 22 ever finish compiling one for it.
const fn has_windows<I: Isa>() -> bool {
    I::BLOCK <= 8
}

/// Places coordinates along x and z in one layer.
#[derive(Clone, Copy)]
struct Placing<'a, I: Isa> {
    frequency: Coordinates<I>,
    octave: &'a Octave,
    wraps: bool,
}

impl<I: Isa> Placing<'_, I> {
    /// Places some blocks along x and z, and gives their part of `placed`. As in [`hash`], the steps take turns.
    #[inline(always)]
    fn group<'a, V: Vector<Isa = I>>(
        self,
        isa: I,
        blocks: &[Block],
        [xs, zs]: [&[Lanes<f64>]; 2],
        placed: &'a mut [[Axis<V>; 3]; GROUP],
    ) -> &'a mut [[Axis<V>; 3]] {
        let placed = &mut placed[..blocks.len()];
        let [x_offset, _, z_offset] = self.octave.offset;
        for (block, [x, _, z]) in blocks.iter().zip(&mut *placed) {
            x.locate(isa, self.frequency * block.load(isa, xs), Floats::splat(isa, x_offset), self.wraps);
            z.locate(isa, self.frequency * block.load(isa, zs), Floats::splat(isa, z_offset), self.wraps);
        }
        for [x, _, z] in &mut *placed {
            x.weigh(isa);
            z.weigh(isa);
        }
        placed
    }
}

/// Turns the cells along x of some blocks into the codes of their corners. `table` is the window's.
///
/// A whole sample is too long a chain of dependent steps for a CPU to overlap it with the next. So here and in
/// [`add_group`], each step is taken for all the blocks before the next is.
#[inline(always)]
fn hash<V: Vector>(
    isa: V::Isa,
    placed: &mut [[Axis<V>; 3]],
    octave: &Octave,
    window: Window,
    table: &ByteTable,
) {
    match window {
        Window::Codes { x: first_x, z: first_z } => {
            for [x, _, z] in placed {
                let index = code_index(isa, [x.cell, z.cell], [first_x, first_z]);
                x.cell = isa.look_up_low(table, index);
            }
            return;
        }
        Window::Hashes { x: first } => {
            for [x, _, _] in &mut *placed {
                x.cell = isa.look_up_low(table, hash_index(isa, x.cell, first));
            }
        }
        Window::Cell(_) | Window::Wide => {
            for [x, _, _] in &mut *placed {
                x.cell = isa.look_up(&octave.permutation, isa.add_bytes(x.cell, isa.splat_word(X_STEPS)));
            }
            for [x, y, _] in &mut *placed {
                x.cell = isa.look_up(&octave.permutation, isa.add_bytes(x.cell, y.cell));
            }
        }
    }
    for [x, _, z] in placed {
        x.cell = isa.look_up(&octave.gradients, isa.add_bytes(x.cell, z.cell));
    }
}

/// Adds one layer to some blocks, which [`hash`] has given their codes.
#[inline(always)]
fn add_group<V: Vector>(
    isa: V::Isa,
    blocks: &[Block],
    placed: &[[Axis<V>; 3]],
    gain: Gain<V>,
    out: &mut [Lanes<V::Scalar>],
) {
    let mut gradients = ArrayVec::<_, GROUP>::new();
    for [x, _, _] in placed {
        gradients.push(V::gradients(x.cell));
    }
    for part in 0..V::PARTS {
        let mut begun = ArrayVec::<_, GROUP>::new();
        for ([x, y, z], gradients) in placed.iter().zip(&gradients) {
            begun.push(begin_sample(isa, gradients, [x, y, z], part));
        }
        for ((block, [_, y, z]), &begun) in blocks.iter().zip(placed).zip(&begun) {
            let sums = &mut out[usize::from(block.vector)][block.first::<V::Isa>() + part * V::WIDTH..];
            gain.add(isa, blend_yz(y.weight[part], z.weight[part], begun), sums);
        }
    }
}

/// The gradients of a cell that holds every point, for each corner.
struct OneCell<V> {
    along_x: [V; 8],
    /// Already multiplied by the distance along y.
    y_terms: [V; 8],
    along_z: [V; 8],
}

impl<V: Vector> OneCell<V> {
    #[inline(always)]
    fn new(isa: V::Isa, codes: u32, y: &Axis<V>) -> Self {
        let gradients = V::gradients(isa.splat_word(codes));
        let v = y.distances(isa, 0);
        Self {
            along_x: corners!(|corner, _, _, _| V::component(&gradients, 0, corner, 0)),
            y_terms: corners!(|corner, _, b, _| V::component(&gradients, 0, corner, 1) * v[b]),
            along_z: corners!(|corner, _, _, _| V::component(&gradients, 0, corner, 2)),
        }
    }

    /// Adds the layer to one block.
    #[inline(always)]
    fn add(
        &self,
        isa: V::Isa,
        block: &Block,
        [x, y, z]: [&Axis<V>; 3],
        gain: Gain<V>,
        out: &mut [Lanes<V::Scalar>],
    ) {
        for part in 0..V::PARTS {
            let u = x.distances(isa, part);
            let w = z.distances(isa, part);
            let dots = corners!(|corner, a, _, c| {
                let sum = self.along_x[corner].exact_mul_add(u[a], self.y_terms[corner]);
                self.along_z[corner].exact_mul_add(w[c], sum)
            });
            let sums = &mut out[usize::from(block.vector)][block.first::<V::Isa>() + part * V::WIDTH..];
            gain.add(isa, blend_yz(y.weight[part], z.weight[part], blend_x(x.weight[part], dots)), sums);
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
