//! Reads of a volume's values, and of bounds on them.

use std::ops::Range;

use orogen_ir::{Axis, Interval, StageId};

use super::tiles::{TILE, estimate, patches, pieces, spans, tile_columns};
use crate::exec::arena::{Arena, View};
use crate::exec::routines::for_float;
use crate::exec::spaces::{Direction, IfUnmoved, Part, columns, place, root, run_blocks};
use crate::exec::{Frame, Outcome, Span};
use crate::lanes::{Element, LANES, Lanes, Masks, lanewise};
use crate::plan::Typed;
use crate::{BlockBits, LayerBits, Real, Volume};

/// A float that has no lanes.
#[inline(always)]
pub(super) fn number(arena: &Arena, Typed { slot, ty }: Typed) -> f64 {
    if ty == orogen_ir::Type::F32 { arena.get::<f32>(slot).into() } else { arena.get(slot) }
}

/// Writes a volume of the kernel's first result, then one of its second, and so on. With `wanted`, only those
/// samples are sure to be written.
pub(crate) fn fill<U: Real>(
    frame: &mut Frame<'_>,
    volume: &Volume,
    wanted: Option<&BlockBits>,
    out: &mut [U],
) -> Outcome {
    fill_unless(frame, volume, wanted, &[], out)
}

/// As [`fill`], but a result that ignores y is sure to be written only at the lowest height. `is_level` is told
/// which results those are.
pub(crate) fn fill_sparingly<U: Real>(
    frame: &mut Frame<'_>,
    volume: &Volume,
    is_level: &mut [bool],
    out: &mut [U],
) -> Outcome {
    for (is_level, axes) in is_level.iter_mut().zip(&frame.plan.kernel().result_axes) {
        *is_level = !axes.has(Axis::Y);
    }
    fill_unless(frame, volume, None, is_level, out)
}

/// A result for which `is_spared` holds is left out of the tiles above the lowest.
fn fill_unless<U: Real>(
    frame: &mut Frame<'_>,
    volume: &Volume,
    wanted: Option<&BlockBits>,
    is_spared: &[bool],
    out: &mut [U],
) -> Outcome {
    let spans = spans(volume);
    for patch in patches(&spans) {
        let height = patch[1].len();
        let start = volume.index([0, 1, 2].map(|axis| patch[axis].start));
        let mut fill = PatchFill { volume, spans, patch, wanted, is_spared, out: &mut out[start..] };
        let Some(highest) = pieces(0..height, LANES, 0).rfind(|ys| fill.is_wanted(ys)) else { continue };
        place(frame, root(), spans, fill.patch.clone(), IfUnmoved::Recompute)?;
        match frame.plan.kernel().estimate {
            Some(estimate) if fill.is_worth_estimates() => fill.by_estimates(frame, estimate)?,
            // From the bottom, so that tables have the windows that other reads have left in caches of columns.
            _ => fill.by_tiles(frame, 0..highest.end)?,
        }
    }
    Ok(())
}

/// The fill of one patch of a volume.
struct PatchFill<'a, U> {
    volume: &'a Volume,
    spans: [Span; 3],
    patch: Part,
    wanted: Option<&'a BlockBits>,
    is_spared: &'a [bool],
    /// The buffer, from the patch's first sample.
    out: &'a mut [U],
}

impl<U: Real> PatchFill<'_, U> {
    /// The volume's layer that starts at the first of the patch's heights `ys`.
    fn layer(&self, ys: &Range<usize>) -> usize {
        (self.patch[1].start + ys.start) / LANES
    }

    fn is_wanted(&self, ys: &Range<usize>) -> bool {
        self.wanted.is_none_or(|wanted| wanted.layer(self.layer(ys)) != LayerBits::Uniform(false))
    }

    fn is_worth_estimates(&self) -> bool {
        /// An estimate costs about as much as a tile, so a layer must have several tiles to save.
        const LEAST_COLUMNS: usize = 8 * TILE * TILE;

        self.wanted.is_none() && self.patch[0].len() * self.patch[2].len() >= LEAST_COLUMNS
    }

    /// Writes the layers that the kernel's estimate, which is `stage`, shows to have one value, and computes the rest.
    fn by_estimates(&mut self, frame: &mut Frame<'_>, stage: StageId) -> Outcome {
        let height = self.patch[1].len();
        let mut unwritten = 0;
        for ys in pieces(0..height, LANES, 0) {
            let Interval { lo, hi } = estimated_bounds(frame, stage, ys.clone())?;
            // Bounds do not know the sign of a zero.
            if lo == hi && lo != 0.0 {
                self.by_tiles(frame, unwritten..ys.start)?;
                unwritten = ys.end;
                self.write_layer(ys, U::from_f64(lo));
            }
        }
        self.by_tiles(frame, unwritten..height)
    }

    fn write_layer(&mut self, ys: Range<usize>, value: U) {
        for [x, z] in columns(&(0..self.patch[0].len()), &(0..self.patch[2].len())) {
            let column = &mut self.out[self.volume.index([x, ys.start, z])..][..ys.len()];
            // A fill of a known length is a few instructions.
            match <&mut Lanes<U>>::try_from(&mut *column) {
                Ok(lanes) => *lanes = [value; LANES],
                Err(_) => column.fill(value),
            }
        }
    }

    /// Computes the wanted samples at some heights, which start at a layer.
    fn by_tiles(&mut self, frame: &mut Frame<'_>, heights: Range<usize>) -> Outcome {
        if heights.is_empty() {
            return Ok(());
        }
        frame.scratch.spaces.want(root(), heights.clone(), Direction::Upward);
        let entry = frame.plan.kernel().entry;
        for rectangle in tile_columns(&self.spans, &self.patch) {
            for ys in pieces(heights.clone(), LANES, 0) {
                if !self.is_wanted(&ys) {
                    continue;
                }
                let tile = rectangle.with_heights(ys);
                let mask = self.wanted.map(|wanted| self.mask(wanted, &tile));
                if mask != Some(Masks::default()) {
                    run_blocks(frame, root(), entry, &tile, mask.as_ref())?;
                    self.write_tile(frame, &tile);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn mask(&self, wanted: &BlockBits, [xs, ys, zs]: &Part) -> Masks {
        let width = self.volume.size()[0] as usize;
        let mut mask = Masks::default();
        for (word, [x, z]) in mask.iter_mut().zip(columns(xs, zs)) {
            *word = wanted.word(self.layer(ys), self.patch[0].start + x + width * (self.patch[2].start + z));
        }
        mask
    }

    /// Copies out what the entry stage gave for a tile.
    #[inline(always)]
    fn write_tile(&mut self, frame: &Frame<'_>, tile: &Part) {
        let is_lowest = self.patch[1].start + tile[1].start == 0;
        for (index, result) in frame.plan.stage(frame.plan.kernel().entry).results.iter().enumerate() {
            if !is_lowest && self.is_spared.get(index) == Some(&true) {
                continue;
            }
            let out = &mut self.out[index * self.volume.samples()..];
            for_float!(result.ty, T => {
                let values = frame.arena().vectors::<T>(result.slot);
                frame.plan.simd().vectorised(#[inline(always)] |_| copy_tile(values, tile, self.volume, out));
            });
        }
    }
}

/// Copies a tile into a buffer that starts at its patch.
#[inline(always)]
fn copy_tile<T: Element, U: Real>(values: View<'_, T>, [xs, ys, zs]: &Part, volume: &Volume, out: &mut [U]) {
    let height = volume.size()[1] as usize;
    let mut vector = 0;
    for z in zs.clone() {
        let mut index = volume.index([xs.start, ys.start, z]);
        for _ in xs.clone() {
            if ys.len() == LANES {
                let lanes = values.get(vector);
                let lanes: [U; LANES] = lanewise(|lane| U::from_f64(lanes[lane].into()));
                out[index..index + LANES].copy_from_slice(&lanes);
            } else {
                for (lane, out) in out[index..][..ys.len()].iter_mut().enumerate() {
                    *out = U::from_f64(values.lane(vector, lane).into());
                }
            }
            index += height;
            vector += 1;
        }
    }
}

/// What the kernel's estimate, which is `stage`, says of some heights of the patch.
fn estimated_bounds(frame: &mut Frame<'_>, stage: StageId, heights: Range<usize>) -> Outcome<Interval> {
    estimate(frame, stage, heights)?;
    let results = &frame.plan.stage(stage).results;
    Ok(Interval::new(results[0], results[1]).map(|end| number(frame.arena(), end)))
}

/// Encloses every value of a volume, if that can be done without 3D noise.
pub(crate) fn bounds(frame: &mut Frame<'_>, volume: &Volume) -> Outcome<Option<Interval>> {
    let Some(stage) = frame.plan.kernel().estimate else { return Ok(None) };
    let spans = spans(volume);
    let mut hull = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    for patch in patches(&spans) {
        place(frame, root(), spans, patch.clone(), IfUnmoved::Recompute)?;
        let Interval { lo, hi } = estimated_bounds(frame, stage, 0..patch[1].len())?;
        if lo.is_nan() || hi.is_nan() {
            return Ok(None);
        }
        hull = Interval::new(hull.lo.min(lo), hull.hi.max(hi));
    }
    Ok(Some(hull))
}
