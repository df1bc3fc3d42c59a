//! Reads of the highest solid block of each column. They go down from where the sky ends, and stop at it.

use std::ops::Range;

use super::signs::{End, SKY_GRAIN, Verdict, signs, trim};
use super::tiles::{PATCH, PATCH_HEIGHTS, Rectangle, TILE, patch_columns, pieces, spans, tile_columns};
use crate::Volume;
use crate::exec::spaces::{Direction, IfUnmoved, columns, place, root};
use crate::exec::{Frame, Outcome, Span};
use crate::lanes::{LANES, Masks};

/// For each column, one above its highest sample that is above zero, or the volume's lowest y.
pub(crate) fn find(frame: &mut Frame<'_>, volume: &Volume, out: &mut [i32]) -> Outcome {
    let mut spans = spans(volume);
    let width = volume.size()[0] as usize;
    out.fill(volume.min()[1]);
    if frame.plan.kernel().columns_independent {
        spans[0].lone = true;
        spans[2].lone = true;
        // Columns that are far apart share no corners, and their estimates are better in small patches.
        let side = (PATCH / spans[0].step.max(spans[2].step) as usize).max(2 * TILE);
        return patch_columns(&spans, side)
            .try_for_each(|patch| patch_heights(frame, spans, &patch, width, out));
    }
    for (index, out) in out.chunks_mut(1).enumerate() {
        let [x, _, z] = volume.position([index % width, 0, index / width]);
        let [x, z] = [x, z].map(|min| Span { min: min.into(), size: 1, step: 1, lone: false });
        patch_heights(frame, [x, spans[1], z], &Rectangle { xs: 0..1, zs: 0..1 }, 1, out)?;
    }
    Ok(())
}

/// `out` has `width` columns on x. It starts as the lowest y.
fn patch_heights(
    frame: &mut Frame<'_>,
    spans: [Span; 3],
    patch: &Rectangle,
    width: usize,
    out: &mut [i32],
) -> Outcome {
    // Each column is a read of its own, so the size of a map does not count against the pack.
    frame.meter.restart();
    let mut search = Search {
        out: &mut out[patch.xs.start + width * patch.zs.start..],
        width,
        floor: spans[1].min as i32,
        left: patch.xs.len() * patch.zs.len(),
    };
    for ys in pieces(0..spans[1].size as usize, PATCH_HEIGHTS, 0).rev() {
        let part = patch.with_heights(ys.clone());
        let base = spans[1].min + ys.start as i64;
        place(frame, root(), spans, part.clone(), IfUnmoved::Recompute)?;
        let sky = trim(frame, 0..ys.len(), End::Top, SKY_GRAIN)?;
        let mut top = if sky.verdict == Verdict::Open { sky.cut } else { ys.len() };
        if top == 0 {
            continue;
        }
        frame.scratch.spaces.want(root(), 0..top, Direction::Downward);
        // Each band of heights needs more corners than the last, and those only for the columns that are left.
        while top > 0 {
            let band = frame.scratch.spaces.band_below(root(), top)..top;
            for rectangle in tile_columns(&spans, &part) {
                search.descend(frame, &rectangle, band.clone(), base)?;
            }
            if search.left == 0 {
                return Ok(());
            }
            frame.scratch.spaces.keep_columns(root(), |column| search.is_left(column));
            top = band.start;
        }
    }
    Ok(())
}

/// The search of a patch's columns.
struct Search<'a> {
    /// The heights, from that of the patch's first column.
    out: &'a mut [i32],
    /// The columns of `out` on x.
    width: usize,
    /// What a height is until it is found. No column that has a solid block ends with it.
    floor: i32,
    /// How many are not found yet.
    left: usize,
}

impl Search<'_> {
    #[inline(always)]
    fn is_left(&self, [x, z]: [usize; 2]) -> bool {
        self.out[x + self.width * z] == self.floor
    }

    /// Goes down some heights of a tile's columns. `base` is the y of the patch's height 0.
    fn descend(
        &mut self,
        frame: &mut Frame<'_>,
        rectangle: &Rectangle,
        heights: Range<usize>,
        base: i64,
    ) -> Outcome {
        let Rectangle { xs, zs } = rectangle;
        let phase = heights.len().wrapping_neg() % LANES;
        for ys in pieces(heights, LANES, phase).rev() {
            let mut mask = Masks::default();
            for (word, column) in mask.iter_mut().zip(columns(xs, zs)) {
                *word = if self.is_left(column) { u16::MAX >> (LANES - ys.len()) } else { 0 };
            }
            if mask == Masks::default() {
                break;
            }
            let signs = signs(frame, &rectangle.with_heights(ys.clone()), Some(&mask))?;
            for ((signs, mask), [x, z]) in signs.into_iter().zip(mask).zip(columns(xs, zs)) {
                if let Some(lane) = (signs & mask).checked_ilog2() {
                    self.out[x + self.width * z] = (base + ys.start as i64 + i64::from(lane) + 1) as i32;
                    self.left -= 1;
                }
            }
        }
        Ok(())
    }
}
