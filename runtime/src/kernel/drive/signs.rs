//! Reads that ask only where a volume is above zero. Estimates cut off sky and rock before any 3D noise runs.

use std::ops::Range;

use super::{PATCH_HEIGHTS, TILE, groups, patches, pieces, root, spans, volume_patches};
use crate::kernel::Frame;
use crate::kernel::arena::Masks;
use crate::kernel::line::Span;
use crate::kernel::spaces::{Part, columns};
use crate::{BlockBits, LANES, Volume};

/// The heights between sky and rock are tried in slabs of this many, if there are several.
const SLAB: usize = 8 * LANES;

impl Frame<'_> {
    /// Whether all of the patch is solid at these heights, or all open, if the estimate can tell.
    fn verdict(&mut self, heights: Range<usize>) -> Option<Option<bool>> {
        let Some(stage) = self.plan.kernel().estimate else { return Some(None) };
        self.estimate(heights)?;
        let [must, may] =
            [0, 1].map(|end| self.arena().get::<u8>(self.plan.stage(stage).results[end].0) != 0);
        Some((must == may).then_some(must))
    }

    /// Bisects for the most heights at one end of `heights` that have one verdict, where the cut is a multiple
    /// of `grain`. Gives the cut and the verdict.
    fn trim(&mut self, heights: Range<usize>, top: bool, grain: usize) -> Option<(usize, bool)> {
        let grains = heights.len().div_ceil(grain);
        let cut =
            |taken: usize| heights.end.min(heights.start + grain * if top { grains - taken } else { taken });
        let (mut decided, mut undecided, mut solid) = (0, grains + 1, false);
        while decided + 1 < undecided {
            // Rock is often undecided from the start, which one look shows.
            let taken = if decided == 0 && !top { 1 } else { decided.midpoint(undecided) };
            match self.verdict(if top { cut(taken)..heights.end } else { heights.start..cut(taken) })? {
                Some(verdict) => (decided, solid) = (taken, verdict),
                None => undecided = taken,
            }
        }
        Some((cut(decided), solid))
    }

    /// Runs the entry stage over a tile, and gives the lanes that are solid. The others are unspecified.
    #[inline]
    fn signs(&mut self, tile: &Part, mask: Option<&Masks>) -> Option<Masks> {
        let entry = self.plan.kernel().entry;
        self.run_blocks(root(), entry, tile, mask)?;
        Some(self.arena().get(self.plan.stage(entry).results[0].0))
    }

    pub(crate) fn solid(&mut self, volume: &Volume, out: &mut BlockBits) -> Option<()> {
        let (spans, [width, _, depth]) = (spans(volume), volume.size().map(|size| size as usize));
        out.reset(volume);
        for patch in volume_patches(&spans) {
            self.place(root(), spans, patch.clone(), false)?;
            let (origin, height) = ([0, 1, 2].map(|axis| patch[axis].start), patch[1].len());
            let layer = |heights: &Range<usize>| (origin[1] + heights.start) / LANES;
            let mut settle = |heights: Range<usize>, solid: bool| {
                for layer in pieces(heights, LANES, 0).filter(|_| solid).map(|heights| layer(&heights)) {
                    if patch[0].len() == width && patch[2].len() == depth {
                        out.fill_layer(layer, true);
                    } else {
                        let (full, words) = (out.full_word(layer), out.layer_mut(layer));
                        patch[2].clone().for_each(|z| words[width * z..][patch[0].clone()].fill(full));
                    }
                }
            };
            let (top, solid) = self.trim(0..height, true, LANES)?;
            settle(top..height, solid);
            let (bottom, solid) = self.trim(0..top, false, LANES)?;
            settle(0..bottom, solid);
            if bottom == top {
                continue;
            }
            let mut decided = [false; PATCH_HEIGHTS / SLAB];
            if top - bottom > 2 * SLAB {
                for (decided, slab) in decided.iter_mut().zip(pieces(bottom..top, SLAB, 0)) {
                    *decided = self.verdict(slab.clone())?.inspect(|&solid| settle(slab, solid)).is_some();
                }
            }

            self.scratch.spaces.want(root(), bottom..top, false);
            for [xs, zs] in groups(&spans, &patch) {
                for ys in pieces(bottom..top, LANES, 0).filter(|ys| !decided[(ys.start - bottom) / SLAB]) {
                    let layer = layer(&ys);
                    let (signs, full) =
                        (self.signs(&[xs.clone(), ys, zs.clone()], None)?, out.full_word(layer));
                    if signs[..TILE * TILE] == [0; TILE * TILE] {
                        continue;
                    }
                    let words = &mut out.layer_mut(layer)[origin[0] + width * origin[2]..];
                    for (signs, z) in signs.chunks(xs.len()).zip(zs.clone()) {
                        let words = &mut words[width * z..][xs.clone()];
                        words.iter_mut().zip(signs).for_each(|(word, signs)| *word = signs & full);
                    }
                }
            }
        }
        Some(())
    }

    pub(crate) fn heights(&mut self, volume: &Volume, out: &mut [i32]) -> Option<()> {
        let (mut spans, width) = (spans(volume), volume.size()[0] as usize);
        out.fill(volume.min()[1]);
        if self.plan.kernel().columns_independent {
            (spans[0].lone, spans[2].lone) = (true, true);
            // Columns that are far apart share no corners, and their estimates are better in small patches.
            let side = (LANES / spans[0].step.max(spans[2].step) as usize).max(2 * TILE);
            return patches(&spans, side)
                .try_for_each(|[xs, zs]| self.patch_heights(spans, xs, zs, width, out));
        }
        for (index, out) in out.chunks_mut(1).enumerate() {
            let [x, _, z] = volume.position([index % width, 0, index / width]);
            let [x, z] = [x, z].map(|min| Span { min: min.into(), size: 1, step: 1, lone: false });
            self.patch_heights([x, spans[1], z], 0..1, 0..1, 1, out)?;
        }
        Some(())
    }

    /// `out` starts as the lowest y, which no column that has a solid block ends with.
    fn patch_heights(
        &mut self,
        spans: [Span; 3],
        xs: Range<usize>,
        zs: Range<usize>,
        width: usize,
        out: &mut [i32],
    ) -> Option<()> {
        // Each column is a read of its own, so the size of a map does not count against the pack.
        self.work = 0;
        let (floor, mut open) = (spans[1].min as i32, xs.len() * zs.len());
        let out = &mut out[xs.start + width * zs.start..];
        for ys in pieces(0..spans[1].size as usize, PATCH_HEIGHTS, 0).rev() {
            let (patch, base) = ([xs.clone(), ys.clone(), zs.clone()], spans[1].min + ys.start as i64);
            self.place(root(), spans, patch.clone(), false)?;
            let top = match self.trim(0..ys.len(), true, LANES / 2)? {
                (0, false) => continue,
                (cut, false) => cut,
                (_, true) => ys.len(),
            };
            self.scratch.spaces.want(root(), 0..top, true);
            for [xs, zs] in groups(&spans, &patch) {
                for ys in pieces(0..top, LANES, top.wrapping_neg() % LANES).rev() {
                    let mut mask = Masks::default();
                    for (word, [x, z]) in mask.iter_mut().zip(columns(&xs, &zs)) {
                        *word = if out[x + width * z] == floor { u16::MAX >> (LANES - ys.len()) } else { 0 };
                    }
                    if mask == Masks::default() {
                        break;
                    }
                    let signs = self.signs(&[xs.clone(), ys.clone(), zs.clone()], Some(&mask))?;
                    for ((signs, mask), [x, z]) in signs.into_iter().zip(mask).zip(columns(&xs, &zs)) {
                        if let Some(lane) = (signs & mask).checked_ilog2() {
                            out[x + width * z] = (base + ys.start as i64 + i64::from(lane) + 1) as i32;
                            open -= 1;
                        }
                    }
                }
            }
            if open == 0 {
                break;
            }
        }
        Some(())
    }
}
