//! Tables, as the stages that work by cell read them.

use std::marker::PhantomData;

use orogen_ir::{Inst, Interpolation, Interval, Op, TableId};

use super::for_float;
use crate::Simd;
use crate::exec::cells::SIDE;
use crate::exec::interpolate::lerp;
use crate::exec::line::Link;
use crate::exec::routine::Wide;
use crate::exec::{Frame, Outcome, Routine, Scratch, tables};
use crate::lanes::{LANES, Lanes, Masks, lanewise};
use crate::plan::Site;
use crate::real::Number;
use crate::simd::Isa;

pub(super) fn select_low(inst: &Inst, simd: Simd) -> Routine {
    for_float!(inst.ty, T => Routine::wide::<End<T, false>>(simd))
}

pub(super) fn select_high(inst: &Inst, simd: Simd) -> Routine {
    for_float!(inst.ty, T => Routine::wide::<End<T, true>>(simd))
}

pub(super) fn select_interpolation(inst: &Inst, interpolation: Interpolation, simd: Simd) -> Routine {
    for_float!(inst.ty, T => match interpolation {
        Interpolation::Accumulate => Routine::wide::<Interpolate<T, Accumulate>>(simd),
        Interpolation::Xyz => Routine::wide::<Interpolate<T, Xyz>>(simd),
        Interpolation::Yxz => Routine::wide::<Interpolate<T, Yxz>>(simd),
        Interpolation::Lowest => unreachable!("such a lattice does not suit cells"),
    })
}

/// Computes a table around the cells that are wanted. Bit `i` of `wanted(n)` stands for the cell `i` above the
/// batch's cell number `n`.
#[inline(always)]
fn require_corners(frame: &mut Frame<'_>, id: TableId, wanted: impl Fn(usize) -> u16) -> Outcome {
    let links = &frame.scratch.spaces[frame.plan.kernel().tables[id].space].lines[1].links;
    let mut start = usize::MAX;
    let mut end = 0;
    for (number, cell) in frame.scratch.cells.cells.iter().enumerate() {
        let wanted = wanted(number);
        if let Some(highest) = wanted.checked_ilog2() {
            let floor = links[cell.bottom].near as usize;
            start = start.min(floor + wanted.trailing_zeros() as usize);
            // The highest cell's ceiling is one corner above its floor.
            end = end.max(floor + highest as usize + 2);
        }
    }
    if start < end { tables::require(frame, id, &(start..end)) } else { Ok(()) }
}

/// One end of the bounds of an interpolation over each lane's cell.
struct End<T, const IS_HIGH: bool>(PhantomData<T>);

impl<T: Number, const IS_HIGH: bool> Wide for End<T, IS_HIGH> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
        let (Op::CellLow(id) | Op::CellHigh(id)) = site.op else { unreachable!() };
        let masks = frame.arena().get::<Masks>(site.mask);
        require_corners(frame, id, |vector| masks[vector])?;

        let definition = &frame.plan.kernel().tables[id];
        let Scratch { arena, spaces, cells, .. } = &*frame.scratch;
        let table = &spaces[id];
        let links = &spaces[definition.space].lines[1].links;
        let out = arena.vectors::<T>(site.out);
        for (vector, cell) in cells.cells.iter().enumerate() {
            if masks[vector] == 0 {
                continue;
            }
            let mut ends: Lanes<f64> = [if IS_HIGH { f64::NEG_INFINITY } else { f64::INFINITY }; LANES];
            // At least the magnitude of each corner, and not finite if any is not.
            let mut sums: Lanes<f64> = [0.0; LANES];
            for column in cells.pillars[cell.pillar].corners {
                let row = &table.values[column * table.stride + links[cell.bottom].near as usize..][..=LANES];
                for level in [&row[..LANES], &row[1..]] {
                    ends = lanewise(|lane| {
                        let is_further =
                            if IS_HIGH { level[lane] > ends[lane] } else { level[lane] < ends[lane] };
                        if is_further { level[lane] } else { ends[lane] }
                    });
                    sums = lanewise(|lane| sums[lane] + level[lane].abs());
                }
            }
            out.set(
                vector,
                lanewise(
                    #[inline(always)]
                    |lane| {
                        let error =
                            Interval::interpolation_error(sums[lane], T::TYPE, definition.lattice.size[1]);
                        T::narrow(if IS_HIGH { ends[lane] + error } else { ends[lane] - error })
                    },
                ),
            );
        }
        Ok(())
    }
}

/// The values in each cell of the batch, one vector for each height.
struct Interpolate<T, O>(PhantomData<(T, O)>);

impl<T: Number, O: Order> Wide for Interpolate<T, O> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let Op::Interpolate(id) = site.op else { unreachable!() };
        let definition = &frame.plan.kernel().tables[id];
        let height = definition.lattice.size[1] as usize;
        let masks = frame.arena().get::<Masks>(site.mask);
        let wanted_vectors = isa.touching(&masks, u16::MAX);
        let is_wanted = |cell: usize| wanted_vectors >> (cell * height) & ((1 << height) - 1) != 0;
        require_corners(frame, id, |cell| is_wanted(cell).into())?;

        let Scratch { arena, spaces, cells, .. } = &mut *frame.scratch;
        let table = &spaces[id];
        let links = &spaces[definition.space].lines[1].links;
        let (out, _) = arena.split::<T>(site.out, vectors);
        for (number, cell) in cells.cells.iter().enumerate().filter(|&(number, _)| is_wanted(number)) {
            let pillar = &mut cells.pillars[cell.pillar];
            let heights = &links[cell.bottom..][..height];
            let mut corners = CellCorners { low: [T::default(); 4], high: [T::default(); 4] };
            for (corner, column) in pillar.corners.into_iter().enumerate() {
                let pair = &table.values[column * table.stride + heights[0].near as usize..][..2];
                corners.low[corner] = T::narrow(pair[0]);
                corners.high[corner] = T::narrow(pair[1]);
            }
            O::fill(corners, pillar.fractions(), heights, &mut out[number * height..][..height]);
        }
        Ok(())
    }
}

/// The values at a cell's floor and ceiling, each indexed by `x + 2 * z`.
struct CellCorners<T> {
    low: [T; 4],
    high: [T; 4],
}

/// An [`Interpolation`] over a whole cell. Each does the same arithmetic as its arm of `Corners::rows`.
trait Order {
    /// `fractions` are those on x and on z, and there is a row for each of `heights`.
    fn fill<T: Number>(
        corners: CellCorners<T>,
        fractions: [Lanes<T>; 2],
        heights: &[Link],
        rows: &mut [Lanes<T>],
    );
}

struct Accumulate;

impl Order for Accumulate {
    #[inline(always)]
    fn fill<T: Number>(corners: CellCorners<T>, [tx, tz]: [Lanes<T>; 2], _: &[Link], rows: &mut [Lanes<T>]) {
        let mut faces = [tx; 2];
        for (face, [a, b, c, d]) in faces.iter_mut().zip([corners.low, corners.high]) {
            *face = lerp(tx, lerp(tz, [a; LANES], [c; LANES]), lerp(tz, [b; LANES], [d; LANES]));
        }
        let [bottom, top] = faces;
        let scale = T::narrow(1.0) / T::narrow((rows.len() as i32).into());
        let step: Lanes<T> = lanewise(|lane| (top[lane] - bottom[lane]) * scale);
        // The game takes no steps to reach the first row, which still spoils it if a step is not finite.
        let mut sum: Lanes<T> = lanewise(|lane| bottom[lane] + step[lane] * T::default());
        for row in rows {
            *row = sum;
            sum = lanewise(|lane| sum[lane] + step[lane]);
        }
    }
}

/// The last step of the old era's orders, from the values along x on the cell's two sides.
#[inline(always)]
fn along_z<T: Number>(tz: Lanes<T>, near: [T; SIDE], far: [T; SIDE]) -> Lanes<T> {
    lerp(tz, lanewise(|lane| near[lane % SIDE]), lanewise(|lane| far[lane % SIDE]))
}

struct Xyz;

impl Order for Xyz {
    #[inline(always)]
    fn fill<T: Number>(
        corners: CellCorners<T>,
        [tx, tz]: [Lanes<T>; 2],
        heights: &[Link],
        rows: &mut [Lanes<T>],
    ) {
        let CellCorners { low, high } = corners;
        let tx: [T; SIDE] = lanewise(|lane| tx[lane]);
        let low_near = lerp(tx, [low[0]; SIDE], [low[1]; SIDE]);
        let low_far = lerp(tx, [low[2]; SIDE], [low[3]; SIDE]);
        let high_near = lerp(tx, [high[0]; SIDE], [high[1]; SIDE]);
        let high_far = lerp(tx, [high[2]; SIDE], [high[3]; SIDE]);
        for (row, height) in rows.iter_mut().zip(heights) {
            let ty = [T::narrow(height.fraction); SIDE];
            *row = along_z(tz, lerp(ty, low_near, high_near), lerp(ty, low_far, high_far));
        }
    }
}

struct Yxz;

impl Order for Yxz {
    #[inline(always)]
    fn fill<T: Number>(
        corners: CellCorners<T>,
        [tx, tz]: [Lanes<T>; 2],
        heights: &[Link],
        rows: &mut [Lanes<T>],
    ) {
        let tx: [T; SIDE] = lanewise(|lane| tx[lane]);
        for (row, height) in rows.iter_mut().zip(heights) {
            let [a, b, c, d] = lerp([T::narrow(height.fraction); 4], corners.low, corners.high);
            *row = along_z(tz, lerp(tx, [a; SIDE], [b; SIDE]), lerp(tx, [c; SIDE], [d; SIDE]));
        }
    }
}
