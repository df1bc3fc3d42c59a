//! Reads of the highest solid block of each column. They go down from where the sky ends, and stop at it.

use std::ops::Range;

use super::filter;
use super::signs::{End, SKY_GRAIN, Verdict, signs, trim};
use super::tiles::{PATCH, PATCH_HEIGHTS, Rectangle, TILE, patch_columns, pieces, spans, tile_columns};
use crate::Volume;
use crate::exec::spaces::{Direction, IfUnmoved, Part, columns, place, root};
use crate::exec::{Frame, Outcome, Span};
use crate::lanes::{LANES, Masks};

/// Above this height a filtered patch is no wider than any other, since each of its corners takes room in every table.
const MAX_HEIGHT_OF_WIDE_PATCH: i64 = 1024;

/// For each column, one above its highest sample that is above zero, or the volume's lowest y.
pub(crate) fn find(frame: &mut Frame<'_>, volume: &Volume, out: &mut [i32]) -> Outcome {
    let mut spans = spans(volume);
    let width = volume.size()[0] as usize;
    out.fill(volume.min()[1]);
    if frame.plan.kernel().columns_independent {
        spans[0].lone = true;
        spans[2].lone = true;
        let side = patch_side(frame, &spans);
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

/// Columns that are far apart share no corners, and their estimates are better in small patches. A filter depends less
/// on the estimate, and needs many columns to fill its batches of picks.
fn patch_side(frame: &Frame<'_>, [x, y, z]: &[Span; 3]) -> usize {
    if frame.plan.kernel().filter.is_some() && y.size <= MAX_HEIGHT_OF_WIDE_PATCH {
        return PATCH;
    }
    (PATCH / x.step.max(z.step) as usize).max(2 * TILE)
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
        spans,
        part: patch.with_heights(0..0),
        out: &mut out[patch.xs.start + width * patch.zs.start..],
        width,
        left: patch.xs.len() * patch.zs.len(),
    };
    for ys in pieces(0..spans[1].size as usize, PATCH_HEIGHTS, 0).rev() {
        search.part[1] = ys.clone();
        place(frame, root(), spans, search.part.clone(), IfUnmoved::Recompute)?;
        let sky = trim(frame, 0..ys.len(), End::Top, SKY_GRAIN)?;
        let top = if sky.verdict == Verdict::Open { sky.cut } else { ys.len() };
        if top == 0 {
            continue;
        }
        frame.scratch.spaces.want(root(), 0..top, Direction::Downward);
        match frame.plan.kernel().filter {
            Some(stage) => filter::search(frame, stage, top, &mut search)?,
            None => search.descend(frame, |_| 0..top)?,
        }
        if search.left == 0 {
            break;
        }
    }
    Ok(())
}

/// The search of a patch's columns.
pub(super) struct Search<'a> {
    spans: [Span; 3],
    /// The samples that are placed as space 0.
    part: Part,
    /// The heights, from that of the patch's first column.
    out: &'a mut [i32],
    /// The columns of `out` on x.
    width: usize,
    /// How many are not found yet.
    left: usize,
}

impl Search<'_> {
    /// Whether a column's height is still to be found. No column that has a solid block ends with the lowest y.
    #[inline(always)]
    pub fn is_left(&self, [x, z]: [usize; 2]) -> bool {
        i64::from(self.out[x + self.width * z]) == self.spans[1].min
    }

    /// Goes down the heights `band_of` each column that is left, as far as its first solid block.
    pub fn descend(
        &mut self,
        frame: &mut Frame<'_>,
        band_of: impl Fn([usize; 2]) -> Range<usize>,
    ) -> Outcome {
        for rectangle in tile_columns(&self.spans, &self.part) {
            let mut bands = [const { 0..0 }; TILE * TILE];
            for (band, column) in bands.iter_mut().zip(columns(&rectangle.xs, &rectangle.zs)) {
                if self.is_left(column) {
                    *band = band_of(column);
                }
            }
            while let Some(top) = bands.iter().filter(|band| !band.is_empty()).map(|band| band.end).max() {
                self.try_tile(frame, &rectangle, top.saturating_sub(LANES)..top, &mut bands)?;
            }
        }
        Ok(())
    }

    /// Looks for solid blocks at the heights `ys`, which no band goes above, and takes those heights off the bands.
    fn try_tile(
        &mut self,
        frame: &mut Frame<'_>,
        rectangle: &Rectangle,
        ys: Range<usize>,
        bands: &mut [Range<usize>; TILE * TILE],
    ) -> Outcome {
        let lanes_below = |height: usize| (1u32 << height.saturating_sub(ys.start).min(LANES)) - 1;
        let mut mask = Masks::default();
        for (word, band) in mask.iter_mut().zip(&*bands) {
            *word = (lanes_below(band.end) & !lanes_below(band.start)) as u16;
        }
        let signs = signs(frame, &rectangle.with_heights(ys.clone()), Some(&mask))?;
        let lowest = self.spans[1].min + (self.part[1].start + ys.start) as i64;
        for (vector, [x, z]) in columns(&rectangle.xs, &rectangle.zs).enumerate() {
            bands[vector].end = bands[vector].end.min(ys.start);
            if let Some(lane) = (signs[vector] & mask[vector]).checked_ilog2() {
                self.out[x + self.width * z] = (lowest + i64::from(lane) + 1) as i32;
                self.left -= 1;
                bands[vector] = 0..0;
            }
        }
        Ok(())
    }
}
