//! A stack at the same sixteen heights of several columns.
//!
//! Each octave places the heights and the grid's few x and z coordinates in its lattice once. Columns that
//! fall in one lattice cell then share their hashes and the y terms of their dot products.

use super::lattice::{Axis, Coordinates, Gain, Reach, corners, interpolate, part_lanes, parts};
use super::tile::{FIRST_FILE, SIDE, Tile};
use super::vector::{Floats, Isa, Sample, Vector};
use super::{Job, OutOfRange};
use crate::noise::{Octave, Stack, set_bits};
use crate::{LANES, Lanes, Real};
use orogen_frontend::noise::Layer;

/// The arguments of [`Stack::columns`].
pub(in crate::noise) struct Columns<'a, T> {
    pub stack: Stack<'a>,
    pub x: &'a [f64],
    pub z: &'a [f64],
    pub y: &'a Lanes<f64>,
    pub mask: &'a [u16],
    pub out: &'a mut [Lanes<T>],
}

impl<T: Sample> Job for Columns<'_, T> {
    type Output = Result<(), OutOfRange>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        fill::<T::Vector<I>>(isa, self)
    }
}

#[inline(always)]
fn fill<V: Vector>(isa: V::Isa, job: Columns<'_, V::Scalar>) -> Result<(), OutOfRange> {
    let Columns { stack, x, z, y, mask, out } = job;
    let y: Coordinates<V> = Floats::load(isa, y);
    let mut reach = Reach::new(stack.layers)?;
    let mut rest = ((1u64 << mask.len()) - 1) as u32;
    while rest != 0 {
        let tile = Tile::take(x, z, &mut rest);
        // For each part of the heights, the places that want it.
        let mut wanted = [0u64; 8];
        let mut heights = 0;
        for place in set_bits(tile.places) {
            let column = usize::from(tile.columns[place]);
            heights |= mask[column];
            out[column] = [Real::from_f64(0.0); LANES];
            for (part, wanted) in wanted[..parts::<V>()].iter_mut().enumerate() {
                *wanted |= u64::from(mask[column] & part_lanes::<V>(part) != 0) << place;
            }
        }
        if heights == 0 {
            continue;
        }
        let xz: Coordinates<V> = Floats::load(isa, &tile.coordinates);
        reach.include(isa, y, heights)?;
        reach.include(isa, xz, Tile::lanes_of(wanted.iter().fold(0, |any, places| any | places)))?;

        // Placing is a long chain of dependent steps, so it runs one layer ahead.
        let Some(first) = stack.layers.first() else { continue };
        let mut next = Placed::<V>::new(isa, xz, y, first, stack.octave(first), reach.wraps);
        for (index, layer) in stack.layers.iter().enumerate() {
            let placed = next;
            if let Some(layer) = stack.layers.get(index + 1) {
                next = Placed::new(isa, xz, y, layer, stack.octave(layer), reach.wraps);
            }
            placed.add(isa, &tile, &wanted, stack.octave(layer), Gain::new(isa, layer), out);
        }
    }
    Ok(())
}

/// A tile's coordinates in one octave's lattice.
#[derive(Clone, Copy)]
struct Placed<V: Vector> {
    xz: Axis<V>,
    y: Axis<V>,
}

impl<V: Vector> Placed<V> {
    #[inline(always)]
    fn new(
        isa: V::Isa,
        xz: Coordinates<V>,
        y: Coordinates<V>,
        layer: &Layer,
        octave: &Octave,
        wraps: bool,
    ) -> Self {
        let mut offset = [octave.offset[0]; LANES];
        offset[SIDE..].fill(octave.offset[2]);
        let position = xz * Floats::splat(isa, layer.xz_frequency);
        Self {
            xz: Axis::new(isa, position, Floats::load(isa, &offset), wraps),
            y: Axis::heights(isa, y, layer, octave, wraps),
        }
    }

    #[inline(always)]
    fn add(
        &self,
        isa: V::Isa,
        tile: &Tile,
        wanted: &[u64; 8],
        octave: &Octave,
        gain: Gain<V>,
        out: &mut [Lanes<V::Scalar>],
    ) {
        let cells = isa.store_words(self.xz.cell);
        let [mut near, mut far, mut weights] = [[Real::from_f64(0.0); LANES]; 3];
        self.xz.distance.store(&mut near);
        (self.xz.distance - Floats::constant(isa, 1.0)).store(&mut far);
        self.xz.weight.store(&mut weights);
        let mut distances = [[V::constant(isa, 0.0); 2]; LANES];
        for lane in 0..tile.size[0] {
            distances[lane] = [V::flat_distance(isa, 0, near[lane]), V::flat_distance(isa, 0, far[lane])];
        }
        for lane in SIDE..SIDE + tile.size[1] {
            distances[lane] = [V::flat_distance(isa, 2, near[lane]), V::flat_distance(isa, 2, far[lane])];
        }

        let any = wanted[..parts::<V>()].iter().fold(0, |any, places| any | places);
        let files = Runs::new(&cells[..tile.size[0]], FIRST_FILE, 1);
        let rows = Runs::new(&cells[SIDE..SIDE + tile.size[1]], 0xFF, SIDE);
        for &(x_cell, file) in files.iter() {
            if file & any == 0 {
                continue;
            }
            let sides = isa.splat_word(octave.hash_sides(x_cell as u8));
            let edges = isa.look_up(&octave.permutation, isa.add_bytes(sides, self.y.cell));
            for &(z_cell, row) in rows.iter() {
                if file & row & any == 0 {
                    continue;
                }
                let codes = isa.look_up(&octave.gradients, isa.add_bytes(edges, isa.splat_word(z_cell)));
                for (part, wanted) in wanted[..parts::<V>()].iter().enumerate() {
                    let places = file & row & wanted;
                    if places == 0 {
                        continue;
                    }
                    let (codes, v) = (V::codes(codes, part), self.y.distances(isa, part));
                    let gradients = corners!(|nibble, _, _, _| V::gradient(codes, nibble as u32));
                    let y_terms = corners!(|nibble, _, b, _| V::component(gradients[nibble], 1) * v[b]);
                    for place in set_bits(places) {
                        let (x, z) = (place % SIDE, SIDE + place / SIDE);
                        let values = corners!(|nibble, a, _, c| {
                            V::flat_product(gradients[nibble], distances[x][a], distances[z][c])
                                + y_terms[nibble]
                        });
                        let weights =
                            [V::splat(isa, weights[x]), self.y.weight[part], V::splat(isa, weights[z])];
                        gain.add(
                            isa,
                            interpolate(weights, values),
                            &mut out[usize::from(tile.columns[place])],
                            part,
                        );
                    }
                }
            }
        }
    }
}

/// The stretches of a tile's side that lie in one cell: the cell, and the places across the tile from it.
struct Runs {
    runs: [(u32, u64); SIDE],
    last: usize,
}

impl Runs {
    /// `places` is the line across the tile from the first of `cells`, and each next one is `stride` further.
    #[inline(always)]
    fn new(cells: &[u32], mut places: u64, stride: usize) -> Self {
        let mut runs = [(0, 0); SIDE];
        let (mut last, mut run) = (0, (cells[0], 0));
        for &cell in cells {
            let same = cell == run.0;
            last += usize::from(!same);
            run = (cell, places | std::hint::select_unpredictable(same, run.1, 0));
            runs[last % SIDE] = run;
            places <<= stride;
        }
        Self { runs, last }
    }

    #[inline(always)]
    fn iter(&self) -> std::slice::Iter<'_, (u32, u64)> {
        self.runs[..=self.last % SIDE].iter()
    }
}
