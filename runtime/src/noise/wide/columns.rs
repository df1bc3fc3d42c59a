//! A stack at the same sixteen heights of several columns.
//!
//! Each octave places the heights and the grid's few lines in its lattice once. In a fine lattice every column
//! is then hashed by itself. In a coarse one, the columns of a cell share their gradients.

use std::ops::Range;

use arrayvec::ArrayVec;
use orogen_ir::Layer;

use super::Unfit;
use super::grid::{Grid, LINES};
use super::lattice::{Axis, Gain, Reach, Words, blend_x, blend_yz, corners, lanes_from, stretch};
use crate::noise::{MAX_VECTORS, Octave, Stack, set_bits};
use crate::simd::{Coordinates, Doubles, Floats, Isa, Job, Sample, Vector};
use crate::{LANES, Lanes, Real};

/// About how many registers of a column cost as much as one of unrelated points.
const SPARSE: u32 = 5;

/// The columns in an average cell from which it pays to share its gradients.
const COARSE: usize = 3;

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
    type Output = Result<(), Unfit>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        fill::<I, T::Vector<I>>(isa, self)
    }
}

#[inline(always)]
fn fill<I: Isa, V: Vector<Isa = I>>(isa: I, job: Columns<'_, V::Scalar>) -> Result<(), Unfit> {
    let Columns { stack, x, z, y, mask, out } = job;
    let mut masks = [0; MAX_VECTORS];
    masks[..mask.len()].copy_from_slice(mask);
    let any = isa.touching(&masks, u16::MAX);
    if any == 0 {
        return Ok(());
    }
    // For each register of heights, the columns that want it.
    let mut wanted = [0; LANES / 2];
    for (register, wanted) in wanted[..LANES / V::WIDTH].iter_mut().enumerate() {
        *wanted = isa.touching(&masks, lanes_from(register * V::WIDTH, V::WIDTH));
    }
    let lanes: u32 = masks.iter().map(|mask| mask.count_ones()).sum();
    let registers: u32 = wanted.iter().map(|columns| columns.count_ones()).sum();
    if registers >= SPARSE * lanes.div_ceil(V::WIDTH as u32) {
        return Err(Unfit::Sparse);
    }
    let mut grid = Grid::EMPTY;
    grid.find(&x[..mask.len()], &z[..mask.len()], any);
    let mut reach = Reach::new(stack.layers)?;
    reach.include::<I::F64>(isa, y, masks.iter().fold(0, |any, mask| any | mask).into())?;
    let coordinates = &grid.coordinates[..grid.lines.next_multiple_of(I::F64::WIDTH)];
    reach.include::<I::F64>(isa, coordinates, u64::MAX >> (LINES - grid.lines))?;
    for column in set_bits(any) {
        out[column] = [Real::from_f64(0.0); LANES];
    }

    let mut lines = Lines::<V::Scalar>::new();
    for layer in stack.layers {
        let octave = stack.octave(layer);
        lines.place::<I, V>(isa, &grid, layer, octave, reach.wraps);
        let [files, rows] = lines.cell_ends(&grid);
        let cells = files.count_ones() * rows.count_ones();
        let coarse = grid.width != 0 && COARSE * cells as usize <= mask.len();
        for first in (0..LANES).step_by(I::BLOCK) {
            let wanted = &wanted[first / V::WIDTH..][..V::PARTS];
            let any = wanted[0] | wanted[V::PARTS - 1];
            if any == 0 {
                continue;
            }
            let y = Axis::heights(isa, Floats::load(isa, &y[first..]), layer, octave, reach.wraps);
            let gain = Gain::new(isa, layer);
            let slab = Slab::<V> { isa, grid: &grid, lines: &lines, octave, gain, y, first, wanted, any };
            if coarse {
                slab.add_by_cell(files, rows, out);
            } else {
                slab.add_by_column(out);
            }
        }
    }
    Ok(())
}

/// A grid's lines in one octave's lattice: the fields of their [`Axis`].
#[repr(align(64))]
struct Lines<T> {
    cells: [u32; LINES],
    /// From the low side of the cell, and from the high side.
    distances: [[T; LINES]; 2],
    weights: [T; LINES],
}

impl<T: Sample> Lines<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { cells: [0; LINES], distances: [[T::default(); LINES]; 2], weights: [T::default(); LINES] }
    }

    #[inline(always)]
    fn place<I: Isa, V: Vector<Isa = I, Scalar = T>>(
        &mut self,
        isa: I,
        grid: &Grid,
        layer: &Layer,
        octave: &Octave,
        wraps: bool,
    ) {
        const NUMBERS: [f64; LINES] = {
            let mut numbers = [0.0; LINES];
            let mut line = 0;
            while line < LINES {
                numbers[line] = line as f64;
                line += 1;
            }
            numbers
        };
        let [x, z] = [Floats::splat(isa, octave.offset[0]), Floats::splat(isa, octave.offset[2])];
        for block in 0..grid.lines.div_ceil(I::BLOCK) {
            let first = block * I::BLOCK % LINES;
            let number = Coordinates::<I>::load(isa, &NUMBERS[first..]);
            let offset = number.if_less(Floats::splat(isa, grid.files as i32 as f64), x, z);
            let position = Coordinates::<I>::load(isa, &grid.coordinates[first..])
                * Floats::splat(isa, layer.xz_frequency);
            let axis = Axis::<V>::new(isa, position, offset, wraps);
            isa.store_words(axis.cell, &mut self.cells[first..]);
            axis.distance.store(&mut self.distances[0][first..]);
            (axis.distance - stretch(isa)).store(&mut self.distances[1][first..]);
            axis.weight.store(&mut self.weights[first..]);
        }
    }

    /// The files that are the last of their cell, and likewise the rows.
    #[inline(always)]
    fn cell_ends(&self, grid: &Grid) -> [u32; 2] {
        let mut ends = 0u64;
        for pair in self.cells[..grid.lines].windows(2).rev() {
            ends = 2 * ends + u64::from(pair[0] != pair[1]);
        }
        let last = 1u64 << (grid.files - 1);
        [(ends & (last - 1) | last) as u32, ((ends | 1 << (grid.lines - 1)) >> grid.files) as u32]
    }

    #[inline(always)]
    fn distances<V: Vector<Scalar = T>>(&self, isa: V::Isa, line: usize) -> [V; 2] {
        [V::splat(isa, self.distances[0][line]), V::splat(isa, self.distances[1][line])]
    }
}

/// The stretches that end at the bits of `ends`.
#[inline(always)]
fn runs(ends: u32) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    set_bits(ends).map(move |last| std::mem::replace(&mut next, last + 1)..last + 1)
}

/// One octave over one block of heights of the whole grid.
struct Slab<'a, V: Vector> {
    isa: V::Isa,
    grid: &'a Grid,
    lines: &'a Lines<V::Scalar>,
    octave: &'a Octave,
    gain: Gain<V>,
    y: Axis<V>,
    /// The block's first lane.
    first: usize,
    /// The columns that want each part of the block.
    wanted: &'a [u32],
    /// Those that want any.
    any: u32,
}

impl<V: Vector> Slab<'_, V> {
    /// The hashes of the four edges along z of a file's cells.
    #[inline(always)]
    fn edges(&self, file: usize) -> Words<V> {
        let sides = self.isa.splat_word(self.octave.hash_sides(self.lines.cells[file % LINES] as u8));
        self.isa.look_up(&self.octave.permutation, self.isa.add_bytes(sides, self.y.cell))
    }

    #[inline(always)]
    fn gradients(&self, edges: Words<V>, row: usize) -> V::Gradients {
        let cell = self.isa.splat_word(self.lines.cells[row % LINES]);
        V::gradients(self.isa.look_up(&self.octave.gradients, self.isa.add_bytes(edges, cell)))
    }

    /// Finishes a sample that is blended along x, and adds it to its column's `sums`.
    #[inline(always)]
    fn finish(&self, begun: [V; 4], row: usize, part: usize, sums: &mut Lanes<V::Scalar>) {
        let value = blend_yz(self.y.weight[part], V::splat(self.isa, self.lines.weights[row]), begun);
        let first = (self.first + part * V::WIDTH) & (LANES - V::WIDTH);
        self.gain.add(self.isa, value, &mut sums[first..]);
    }

    /// Each step has a loop of its own, which is short enough for a CPU to overlap its turns.
    #[inline(always)]
    fn add_by_column(&self, out: &mut [Lanes<V::Scalar>]) {
        let Self { isa, grid, lines, .. } = *self;
        let mut edges = ArrayVec::<_, MAX_VECTORS>::new();
        for file in 0..grid.files {
            let wanted = self.any & grid.in_files(file..file + 1) != 0;
            edges.push(if wanted { self.edges(file) } else { isa.splat_word(0) });
        }
        let mut gradients = ArrayVec::<_, MAX_VECTORS>::new();
        for column in set_bits(self.any) {
            let [file, row] = grid.lines_of(column);
            gradients.push(self.gradients(edges[file], row));
        }
        for part in 0..V::PARTS {
            let v = self.y.distances(isa, part);
            let mut begun = ArrayVec::<_, MAX_VECTORS>::new();
            for (column, gradients) in set_bits(self.any).zip(&gradients) {
                if V::PARTS == 1 || self.wanted[part] >> column & 1 != 0 {
                    let [file, row] = grid.lines_of(column);
                    let u = lines.distances(isa, file);
                    let w = lines.distances(isa, row);
                    let values = corners!(|corner, a, b, c| V::column_dot(
                        gradients,
                        part,
                        corner,
                        [u[a], v[b], w[c]]
                    ));
                    begun.push(blend_x(V::splat(isa, lines.weights[file]), values));
                }
            }
            for (column, &begun) in set_bits(self.wanted[part]).zip(&begun) {
                self.finish(begun, grid.lines_of(column)[1], part, &mut out[column]);
            }
        }
    }

    /// `files` and `rows` are the [`Lines::cell_ends`] of a rectangle.
    #[inline(always)]
    fn add_by_cell(&self, files: u32, rows: u32, out: &mut [Lanes<V::Scalar>]) {
        let mut gradients = ArrayVec::<_, { MAX_VECTORS / 2 }>::new();
        let mut cells = ArrayVec::<_, { MAX_VECTORS / 2 }>::new();
        for files in runs(files) {
            let strip = self.any & self.grid.in_files(files.clone());
            if strip == 0 {
                continue;
            }
            let edges = self.edges(files.start);
            for rows in runs(rows) {
                let columns = strip & self.grid.in_rows(rows.clone());
                if columns != 0 {
                    gradients.push(self.gradients(edges, self.grid.files + rows.start));
                    cells.push((files.clone(), columns));
                }
            }
        }
        for ((files, columns), gradients) in cells.iter().zip(&gradients) {
            for part in 0..V::PARTS {
                if columns & self.wanted[part] != 0 {
                    self.add_cell(gradients, files.clone(), columns & self.wanted[part], part, out);
                }
            }
        }
    }

    /// The y terms of the dot products are the same for all of a cell's `columns`, and the x terms for a file.
    #[inline(always)]
    fn add_cell(
        &self,
        gradients: &V::Gradients,
        files: Range<usize>,
        columns: u32,
        part: usize,
        out: &mut [Lanes<V::Scalar>],
    ) {
        let Self { isa, grid, lines, .. } = *self;
        let v = self.y.distances(isa, part);
        let along_x = corners!(|corner, _, _, _| V::component(gradients, part, corner, 0));
        let along_z = corners!(|corner, _, _, _| V::component(gradients, part, corner, 2));
        let y_terms = corners!(|corner, _, b, _| V::component(gradients, part, corner, 1) * v[b]);
        for file in files {
            let u = lines.distances(isa, file % LINES);
            let weight = V::splat(isa, lines.weights[file % LINES]);
            let terms = corners!(|corner, a, _, _| along_x[corner].exact_mul_add(u[a], y_terms[corner]));
            for column in set_bits(columns & grid.in_files(file..file + 1)) {
                let [_, row] = grid.lines_of(column);
                let w = lines.distances(isa, row);
                let values = corners!(|corner, _, _, c| along_z[corner].exact_mul_add(w[c], terms[corner]));
                self.finish(blend_x(weight, values), row, part, &mut out[column]);
            }
        }
    }
}
