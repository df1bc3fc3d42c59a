//! Reads that ask only where a volume is above zero. Estimates cut off sky and rock before any 3D noise runs.

use std::ops::Range;

use super::tiles::{
    PATCH, PATCH_HEIGHTS, Rectangle, TILE, estimate, patch_columns, patches, pieces, spans, tile_columns,
};
use crate::exec::spaces::{Direction, IfUnmoved, Part, columns, place, root, run_blocks};
use crate::exec::{Frame, Outcome, Span};
use crate::lanes::{LANES, Masks};
use crate::{BlockBits, Volume};

/// The heights between sky and rock are tried in slabs of this many, if there are several.
const SLAB: usize = 8 * LANES;

/// What the estimate says of all the columns of a patch, at some heights.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Solid,
    Open,
    Undecided,
}

/// An end of a range of heights.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Top,
    Bottom,
}

/// The heights at one end that have one verdict.
struct Trimmed {
    /// Where they meet the rest.
    cut: usize,
    /// It is `Undecided` if there are no such heights.
    verdict: Verdict,
}

fn verdict(frame: &mut Frame<'_>, heights: Range<usize>) -> Outcome<Verdict> {
    let Some(stage) = frame.plan.kernel().estimate else { return Ok(Verdict::Undecided) };
    estimate(frame, stage, heights)?;
    let results = &frame.plan.stage(stage).results;
    let [must, may] = [results[0], results[1]].map(|result| frame.arena().get::<u8>(result.slot) != 0);
    Ok(match (must, may) {
        (true, true) => Verdict::Solid,
        (false, false) => Verdict::Open,
        _ => Verdict::Undecided,
    })
}

/// Bisects for the most heights at one end of `heights` that have one verdict, where the cut is a multiple of `grain`.
fn trim(frame: &mut Frame<'_>, heights: Range<usize>, end: End, grain: usize) -> Outcome<Trimmed> {
    let grains = heights.len().div_ceil(grain);
    let cut = |taken: usize| {
        let below = if end == End::Top { grains - taken } else { taken };
        heights.end.min(heights.start + grain * below)
    };
    // The most grains that are known to be decided, and the fewest that are known not to be.
    let mut decided = 0;
    let mut undecided = grains + 1;
    let mut found = Verdict::Undecided;
    while decided + 1 < undecided {
        // Rock is often undecided from the start, which one look shows.
        let taken = if decided == 0 && end == End::Bottom { 1 } else { decided.midpoint(undecided) };
        let tried = match end {
            End::Top => cut(taken)..heights.end,
            End::Bottom => heights.start..cut(taken),
        };
        match verdict(frame, tried)? {
            Verdict::Undecided => undecided = taken,
            verdict => {
                decided = taken;
                found = verdict;
            }
        }
    }
    Ok(Trimmed { cut: cut(decided), verdict: found })
}

/// Runs the entry stage over a tile, and gives the lanes that are solid. Those outside `mask` are unspecified.
#[inline]
fn signs(frame: &mut Frame<'_>, tile: &Part, mask: Option<&Masks>) -> Outcome<Masks> {
    let entry = frame.plan.kernel().entry;
    run_blocks(frame, root(), entry, tile, mask)?;
    Ok(frame.arena().get(frame.plan.stage(entry).results[0].slot))
}

/// Sets the bits of the samples that are above zero.
pub(crate) fn solid(frame: &mut Frame<'_>, volume: &Volume, out: &mut BlockBits) -> Outcome {
    let spans = spans(volume);
    let [width, _, depth] = volume.size().map(|size| size as usize);
    out.reset(volume);
    for patch in patches(&spans) {
        place(frame, root(), spans, patch.clone(), IfUnmoved::Recompute)?;
        let is_whole = patch[0].len() == width && patch[2].len() == depth;
        solid_patch(frame, &spans, &mut PatchBits { bits: out, patch, width, is_whole })?;
    }
    Ok(())
}

/// The bits of one patch of a volume.
struct PatchBits<'a> {
    bits: &'a mut BlockBits,
    patch: Part,
    /// The volume's columns on x.
    width: usize,
    /// Whether the patch has all of the volume's columns.
    is_whole: bool,
}

impl PatchBits<'_> {
    fn layer(&self, heights: &Range<usize>) -> usize {
        (self.patch[1].start + heights.start) / LANES
    }

    /// Sets whole layers, if they are solid. Bits start out clear.
    fn apply(&mut self, heights: Range<usize>, verdict: Verdict) {
        if verdict != Verdict::Solid {
            return;
        }
        for heights in pieces(heights, LANES, 0) {
            let layer = self.layer(&heights);
            if self.is_whole {
                self.bits.fill_layer(layer, true);
                continue;
            }
            let full = self.bits.full_word(layer);
            let words = self.bits.layer_mut(layer);
            for z in self.patch[2].clone() {
                words[self.width * z..][self.patch[0].clone()].fill(full);
            }
        }
    }

    #[inline(always)]
    fn set_tile(&mut self, [xs, ys, zs]: &Part, signs: &Masks) {
        let layer = self.layer(ys);
        let full = self.bits.full_word(layer);
        let words = &mut self.bits.layer_mut(layer)[self.patch[0].start + self.width * self.patch[2].start..];
        for (signs, z) in signs.chunks(xs.len()).zip(zs.clone()) {
            let words = &mut words[self.width * z..][xs.clone()];
            words.iter_mut().zip(signs).for_each(|(word, signs)| *word = signs & full);
        }
    }
}

fn solid_patch(frame: &mut Frame<'_>, spans: &[Span; 3], out: &mut PatchBits<'_>) -> Outcome {
    let height = out.patch[1].len();
    let sky = trim(frame, 0..height, End::Top, LANES)?;
    out.apply(sky.cut..height, sky.verdict);
    let rock = trim(frame, 0..sky.cut, End::Bottom, LANES)?;
    out.apply(0..rock.cut, rock.verdict);
    let between = rock.cut..sky.cut;
    if between.is_empty() {
        return Ok(());
    }

    let mut slabs = [Verdict::Undecided; PATCH_HEIGHTS / SLAB];
    // Of two slabs, each holds an end that the bisections could not decide.
    if between.len() > 2 * SLAB {
        for (slab, heights) in slabs.iter_mut().zip(pieces(between.clone(), SLAB, 0)) {
            *slab = verdict(frame, heights.clone())?;
            out.apply(heights, *slab);
        }
    }
    let is_undecided = |ys: &Range<usize>| slabs[(ys.start - between.start) / SLAB] == Verdict::Undecided;

    frame.scratch.spaces.want(root(), between.clone(), Direction::Upward);
    for rectangle in tile_columns(spans, &out.patch) {
        for ys in pieces(between.clone(), LANES, 0).filter(is_undecided) {
            let tile = rectangle.with_heights(ys);
            let signs = signs(frame, &tile, None)?;
            if signs[..TILE * TILE] != [0; TILE * TILE] {
                out.set_tile(&tile, &signs);
            }
        }
    }
    Ok(())
}

/// For each column, one above its highest sample that is above zero, or the volume's lowest y.
pub(crate) fn heights(frame: &mut Frame<'_>, volume: &Volume, out: &mut [i32]) -> Outcome {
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

/// `out` has `width` columns on x. It starts as the lowest y, which no column that has a solid block ends with.
fn patch_heights(
    frame: &mut Frame<'_>,
    spans: [Span; 3],
    patch: &Rectangle,
    width: usize,
    out: &mut [i32],
) -> Outcome {
    // Each column is a read of its own, so the size of a map does not count against the pack.
    frame.meter.restart();
    let floor = spans[1].min as i32;
    let out = &mut out[patch.xs.start + width * patch.zs.start..];
    let mut searching = patch.xs.len() * patch.zs.len();
    for ys in pieces(0..spans[1].size as usize, PATCH_HEIGHTS, 0).rev() {
        let part = patch.with_heights(ys.clone());
        let base = spans[1].min + ys.start as i64;
        place(frame, root(), spans, part.clone(), IfUnmoved::Recompute)?;
        // The search starts wherever the sky ends, so a grain finer than a layer pays.
        let sky = trim(frame, 0..ys.len(), End::Top, LANES / 2)?;
        let top = if sky.verdict == Verdict::Open { sky.cut } else { ys.len() };
        if top == 0 {
            continue;
        }
        frame.scratch.spaces.want(root(), 0..top, Direction::Downward);
        for rectangle in tile_columns(&spans, &part) {
            let Rectangle { xs, zs } = &rectangle;
            for ys in pieces(0..top, LANES, top.wrapping_neg() % LANES).rev() {
                let mut mask = Masks::default();
                for (word, [x, z]) in mask.iter_mut().zip(columns(xs, zs)) {
                    *word = if out[x + width * z] == floor { u16::MAX >> (LANES - ys.len()) } else { 0 };
                }
                if mask == Masks::default() {
                    break;
                }
                let signs = signs(frame, &rectangle.with_heights(ys.clone()), Some(&mask))?;
                for ((signs, mask), [x, z]) in signs.into_iter().zip(mask).zip(columns(xs, zs)) {
                    if let Some(lane) = (signs & mask).checked_ilog2() {
                        out[x + width * z] = (base + ys.start as i64 + i64::from(lane) + 1) as i32;
                        searching -= 1;
                    }
                }
            }
        }
        if searching == 0 {
            break;
        }
    }
    Ok(())
}
