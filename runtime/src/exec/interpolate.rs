//! The arithmetic of interpolation.
//!
//! 26.3 adds a step again and again up a cell, so lanes run across 16 columns here, and the result is
//! transposed to the vectors along y that everything else uses.

use orogen_ir::{Interpolation, Lattice};

use super::line::{Line, Link, corner_columns};
use super::spaces::{Part, SpaceState, columns};
use super::tables::TableState;
use crate::lanes::{LANES, Lanes, MAX_VECTORS, lanewise};
use crate::real::Number;
use crate::simd::Isa;

/// Where `N` columns lie among the corner columns of a table.
#[derive(Clone, Copy)]
struct Group<const N: usize> {
    /// The columns at the corners of each one's cell, indexed by `x + 2 * z`.
    corners: [[u32; N]; 4],
    /// The fractions on x and on z.
    fractions: [[f64; N]; 2],
    /// Whether all are in one cell.
    one_cell: bool,
    /// Whether the volume of any is nothing but corners on both axes.
    any_on_corners: bool,
}

impl<const N: usize> Default for Group<N> {
    fn default() -> Self {
        Self { corners: [[0; N]; 4], fractions: [[0.0; N]; 2], one_cell: true, any_on_corners: false }
    }
}

impl<const N: usize> Group<N> {
    #[inline(always)]
    fn set(&mut self, lane: usize, x: &Link, z: &Link, nx: u32) {
        for (lanes, corner) in self.corners.iter_mut().zip(corner_columns(x, z, nx)) {
            lanes[lane] = corner;
            self.one_cell &= corner == lanes[0];
        }
        self.fractions[0][lane] = x.fraction;
        self.fractions[1][lane] = z.fraction;
        self.any_on_corners |= x.on_corners && z.on_corners;
    }
}

/// The groups of a batch's columns, which the layers of those columns share.
#[derive(Default)]
pub(super) struct Footprint {
    /// The epoch of the batch's space.
    epoch: u64,
    groups: [Group<LANES>; MAX_VECTORS / LANES],
}

impl Footprint {
    #[inline(never)]
    fn cover(&mut self, lines: &[Line; 3], outer: &SpaceState) {
        let [xs, _, zs] = &outer.batch;
        self.epoch = outer.epoch;
        self.groups = Default::default();
        for (vector, [x, z]) in columns(xs, zs).enumerate() {
            let nx = lines[0].positions.len() as u32;
            self.groups[vector / LANES].set(vector % LANES, &lines[0].links[x], &lines[2].links[z], nx);
        }
    }
}

/// Room for a group's rows, and for their transpose.
#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct Staging {
    singles: [[Lanes<f32>; LANES]; 2],
    doubles: [[Lanes<f64>; LANES]; 2],
}

/// A table that is computed at the heights which will be read.
#[derive(Clone, Copy)]
pub(super) struct Corners<'a> {
    values: &'a [f64],
    stride: usize,
    /// The table's columns on x.
    width: u32,
    interpolation: Interpolation,
    cell_height: i32,
}

#[inline(always)]
pub(super) fn lerp<T: Number, const N: usize>(t: [T; N], a: [T; N], b: [T; N]) -> [T; N] {
    lanewise(|lane| a[lane] + t[lane] * (b[lane] - a[lane]))
}

impl<'a> Corners<'a> {
    #[inline(always)]
    pub fn new(table: &'a TableState, lattice: Lattice, width: usize) -> Self {
        let &TableState { ref values, stride, .. } = table;
        Self {
            values,
            stride,
            width: width as u32,
            interpolation: lattice.interpolation,
            cell_height: lattice.size[1],
        }
    }

    #[inline(always)]
    fn value<T: Number>(self, column: u32, height: u32) -> T {
        T::narrow(self.values[column as usize * self.stride + height as usize])
    }

    /// The value at one position.
    pub fn sample<T: Number>(self, [x, y, z]: [Link; 3]) -> T {
        if x.on_corners && y.on_corners && z.on_corners {
            return self.value(x.near + self.width * z.near, y.near);
        }
        let mut group = Group::<1>::default();
        let mut row = [[T::default()]];
        group.set(0, &x, &z, self.width);
        self.rows::<T, 1, true>(&group, &[y], &mut row);
        row[0][0]
    }

    /// The values in the batch of the space `outer`, one vector for each column. `inner` is the table's space.
    #[inline(always)]
    pub fn fill<T: Number>(
        self,
        isa: impl Isa,
        outer: &SpaceState,
        inner: &mut SpaceState,
        staging: &mut Staging,
        out: &mut [Lanes<T>],
    ) {
        let SpaceState { lines, footprint, .. } = inner;
        let part = &outer.batch;
        if footprint.epoch != outer.epoch {
            footprint.cover(lines, outer);
        }
        let heights = &lines[1].links[part[1].clone()];
        if heights[0].on_corners && footprint.groups.iter().any(|group| group.any_on_corners) {
            return self.fill_singly(lines, part, out);
        }
        if matches!(self.interpolation, Interpolation::Xyz | Interpolation::Yxz)
            && out.len() <= LANES
            && footprint.groups[0].one_cell
        {
            let group = &footprint.groups[0];
            let width = part[0].len();
            let in_pieces = |n: usize| {
                heights.len() == LANES && heights.iter().step_by(n).all(|link| usize::from(link.run) >= n)
            };
            // Vanilla's cells are 8 or 4 blocks tall.
            if in_pieces(8) {
                return self.fill_upright::<T, 8>(group, width, heights, out);
            } else if in_pieces(4) {
                return self.fill_upright::<T, 4>(group, width, heights, out);
            }
        }
        let [rows, whole] = T::pick(staging.singles.as_flattened_mut(), staging.doubles.as_flattened_mut())
            .as_chunks_mut::<LANES>()
            .0
        else {
            return;
        };
        for (group, out) in footprint.groups.iter().zip(out.chunks_mut(LANES)) {
            match group.one_cell {
                true => self.rows::<T, LANES, true>(group, heights, rows),
                false => self.rows::<T, LANES, false>(group, heights, rows),
            }
            if let Ok(out) = out.try_into() {
                isa.transpose(rows, out);
            } else {
                isa.transpose(rows, whole);
                out.copy_from_slice(&whole[..out.len()]);
            }
        }
    }

    /// The old era's rules in one column of cells, `width` blocks wide, `N` heights of a cell at a time. They end
    /// with z, so columns of one x share the rest, and they have no sum, so lanes can run along y.
    #[inline(always)]
    fn fill_upright<T: Number, const N: usize>(
        self,
        group: &Group<LANES>,
        width: usize,
        heights: &[Link],
        out: &mut [Lanes<T>],
    ) {
        for (piece, heights) in heights.as_chunks::<N>().0.iter().enumerate() {
            let ty: [T; N] = lanewise(|lane| T::narrow(heights[lane].fraction));
            let low = self.level::<T, LANES, true>(group, heights[0].near);
            let high = self.level::<T, LANES, true>(group, heights[0].far);
            let low = |corner: usize| [low[corner][0]; N];
            let high = |corner: usize| [high[corner][0]; N];
            for x in 0..width {
                let tx = [T::narrow(group.fractions[0][x]); N];
                let mut faces = [tx; 2];
                for (face, corner) in faces.iter_mut().zip([0, 2]) {
                    *face = match self.interpolation {
                        Interpolation::Xyz => lerp(
                            ty,
                            lerp(tx, low(corner), low(corner + 1)),
                            lerp(tx, high(corner), high(corner + 1)),
                        ),
                        _ => lerp(
                            tx,
                            lerp(ty, low(corner), high(corner)),
                            lerp(ty, low(corner + 1), high(corner + 1)),
                        ),
                    };
                }
                let mut vector = x;
                while let (Some(out), Some(&tz)) = (out.get_mut(vector), group.fractions[1].get(vector)) {
                    out.as_chunks_mut::<N>().0[piece] = lerp([T::narrow(tz); N], faces[0], faces[1]);
                    vector += width;
                }
            }
        }
    }

    #[inline(never)]
    fn fill_singly<T: Number>(self, lines: &[Line; 3], [xs, ys, zs]: &Part, out: &mut [Lanes<T>]) {
        for (out, [x, z]) in out.iter_mut().zip(columns(xs, zs)) {
            for (out, &y) in out.iter_mut().zip(&lines[1].links[ys.clone()]) {
                *out = self.sample([lines[0].links[x], y, lines[2].links[z]]);
            }
        }
    }

    /// The four corners of each column's cell at one height, indexed by `x + 2 * z`.
    #[inline(always)]
    fn level<T: Number, const N: usize, const ONE_CELL: bool>(
        self,
        group: &Group<N>,
        height: u32,
    ) -> [[T; N]; 4] {
        let mut level = [[T::default(); N]; 4];
        for (values, columns) in level.iter_mut().zip(&group.corners) {
            *values = match ONE_CELL {
                true => [self.value(columns[0], height); N],
                false => lanewise(|lane| self.value(columns[lane], height)),
            };
        }
        level
    }

    /// One row across a group's columns for each height.
    #[inline(always)]
    fn rows<T: Number, const N: usize, const ONE_CELL: bool>(
        self,
        group: &Group<N>,
        heights: &[Link],
        rows: &mut [[T; N]],
    ) {
        let tx: [T; N] = lanewise(|lane| T::narrow(group.fractions[0][lane]));
        let tz: [T; N] = lanewise(|lane| T::narrow(group.fractions[1][lane]));
        let mut first = 0;
        while let Some(link) = heights.get(first) {
            let cell = first..heights.len().min(first + usize::from(link.run).max(1));
            first = cell.end;
            let heights = &heights[cell.clone()];
            let rows = &mut rows[cell];
            let low = self.level::<T, N, ONE_CELL>(group, heights[0].near);
            let high = self.level::<T, N, ONE_CELL>(group, heights[0].far);
            match self.interpolation {
                Interpolation::Accumulate => {
                    let bottom = lerp(tx, lerp(tz, low[0], low[2]), lerp(tz, low[1], low[3]));
                    let top = lerp(tx, lerp(tz, high[0], high[2]), lerp(tz, high[1], high[3]));
                    let scale = T::narrow(1.0) / T::narrow(self.cell_height.into());
                    let mut offset = heights[0].start;
                    let step: [T; N] = lanewise(|lane| (top[lane] - bottom[lane]) * scale);
                    let mut sum: [T; N] =
                        lanewise(|lane| bottom[lane] + step[lane] * T::narrow(offset.into()));
                    if heights[0].offset == offset
                        && heights[heights.len() - 1].offset - offset + 1 == rows.len() as u32
                    {
                        for row in rows {
                            *row = sum;
                            sum = lanewise(|lane| sum[lane] + step[lane]);
                        }
                        continue;
                    }
                    for (row, height) in rows.iter_mut().zip(heights) {
                        while offset < height.offset {
                            sum = lanewise(|lane| sum[lane] + step[lane]);
                            offset += 1;
                        }
                        *row = sum;
                    }
                }
                Interpolation::Xyz => {
                    let near = [lerp(tx, low[0], low[1]), lerp(tx, high[0], high[1])];
                    let far = [lerp(tx, low[2], low[3]), lerp(tx, high[2], high[3])];
                    for (row, height) in rows.iter_mut().zip(heights) {
                        let ty = [T::narrow(height.fraction); N];
                        *row = lerp(tz, lerp(ty, near[0], near[1]), lerp(ty, far[0], far[1]));
                    }
                }
                Interpolation::Yxz => {
                    for (row, height) in rows.iter_mut().zip(heights) {
                        let ty = [T::narrow(height.fraction); N];
                        let near = lerp(tx, lerp(ty, low[0], high[0]), lerp(ty, low[1], high[1]));
                        let far = lerp(tx, lerp(ty, low[2], high[2]), lerp(ty, low[3], high[3]));
                        *row = lerp(tz, near, far);
                    }
                }
                Interpolation::Lowest => rows.fill(low[0]),
            }
        }
    }
}
