//! Reads of a volume's values, and of bounds on them.

use std::ops::Range;

use orogen_ir::{Axis, Interval};

use super::tiles::{estimate, patches, pieces, spans, tile_columns};
use crate::exec::arena::{Arena, View};
use crate::exec::routines::for_float;
use crate::exec::spaces::{Direction, IfUnmoved, Part, columns, place, root, run_blocks};
use crate::exec::{Frame, Outcome};
use crate::lanes::{Element, LANES, Masks, lanewise};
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
    let width = volume.size()[0] as usize;
    let samples = volume.samples();
    let entry = frame.plan.kernel().entry;
    let results = &frame.plan.stage(entry).results[..];
    for patch in patches(&spans) {
        let origin = [0, 1, 2].map(|axis| patch[axis].start);
        let layer = |heights: &Range<usize>| (origin[1] + heights.start) / LANES;
        let is_wanted = |heights: &Range<usize>| {
            wanted.is_none_or(|wanted| wanted.layer(layer(heights)) != LayerBits::Uniform(false))
        };
        let layers = pieces(0..patch[1].len(), LANES, 0).filter(is_wanted);
        let Some(highest) = layers.clone().next_back() else { continue };
        place(frame, root(), spans, patch.clone(), IfUnmoved::Recompute)?;
        if wanted.is_some() {
            // From the bottom, so that tables have the windows that other reads have left in caches of columns.
            frame.scratch.spaces.want(root(), 0..highest.end, Direction::Upward);
        }
        let start = volume.index(origin);
        for rectangle in tile_columns(&spans, &patch) {
            for ys in layers.clone() {
                let mask = wanted.map(|wanted| {
                    let mut mask = Masks::default();
                    for (word, [x, z]) in mask.iter_mut().zip(columns(&rectangle.xs, &rectangle.zs)) {
                        *word = wanted.word(layer(&ys), origin[0] + x + width * (origin[2] + z));
                    }
                    mask
                });
                if mask == Some(Masks::default()) {
                    continue;
                }
                let is_lowest = origin[1] + ys.start == 0;
                let tile = rectangle.with_heights(ys);
                run_blocks(frame, root(), entry, &tile, mask.as_ref())?;
                for (index, result) in results.iter().enumerate() {
                    if !is_lowest && is_spared.get(index) == Some(&true) {
                        continue;
                    }
                    let out = &mut out[index * samples + start..];
                    for_float!(result.ty, T => {
                        let values = frame.arena().vectors::<T>(result.slot);
                        frame.plan.simd().vectorised(#[inline(always)] |_| copy_tile(values, &tile, volume, out));
                    });
                }
            }
        }
    }
    Ok(())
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

/// Encloses every value of a volume, if that can be done without 3D noise.
pub(crate) fn bounds(frame: &mut Frame<'_>, volume: &Volume) -> Outcome<Option<Interval>> {
    let Some(stage) = frame.plan.kernel().estimate else { return Ok(None) };
    let results = &frame.plan.stage(stage).results;
    let spans = spans(volume);
    let mut hull = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    for patch in patches(&spans) {
        place(frame, root(), spans, patch.clone(), IfUnmoved::Recompute)?;
        estimate(frame, stage, 0..patch[1].len())?;
        let Interval { lo, hi } = Interval::new(results[0], results[1]).map(|end| number(frame.arena(), end));
        if lo.is_nan() || hi.is_nan() {
            return Ok(None);
        }
        hull = Interval::new(hull.lo.min(lo), hull.hi.max(hi));
    }
    Ok(Some(hull))
}
