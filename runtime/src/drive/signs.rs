//! Reads that ask only where a volume is above zero. Estimates cut off sky and rock before any 3D noise runs.

use std::ops::Range;

use super::cells::CellDriver;
use super::patch_bits::PatchBits;
use super::tiles::{PATCH_HEIGHTS, TILE, estimate, patches, pieces, spans, tile_columns};
use crate::exec::spaces::{Direction, IfUnmoved, Part, place, root, run_blocks};
use crate::exec::{Frame, Outcome, Span};
use crate::lanes::{LANES, Masks};
use crate::{BlockBits, Volume};

/// The heights between sky and rock are tried in slabs of this many, if there are several.
const SLAB: usize = 8 * LANES;

/// The sky is cut off to within this many heights: one of vanilla's cells, which spares a level of corners.
pub(super) const SKY_GRAIN: usize = 8;

/// What the estimate says of all the columns of a patch, at some heights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Solid,
    Open,
    Undecided,
}

/// An end of a range of heights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Top,
    Bottom,
}

/// The heights at one end that have one verdict.
pub(super) struct Trimmed {
    /// Where they meet the rest.
    pub cut: usize,
    /// It is `Undecided` if there are no such heights.
    pub verdict: Verdict,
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
pub(super) fn trim(frame: &mut Frame<'_>, heights: Range<usize>, end: End, grain: usize) -> Outcome<Trimmed> {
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
pub(super) fn signs(frame: &mut Frame<'_>, tile: &Part, mask: Option<&Masks>) -> Outcome<Masks> {
    let entry = frame.plan.kernel().entry;
    run_blocks(frame, root(), entry, tile, mask)?;
    Ok(frame.arena().get(frame.plan.stage(entry).results[0].slot))
}

/// Sets the bits of the samples that are above zero.
pub(crate) fn solid(frame: &mut Frame<'_>, volume: &Volume, out: &mut BlockBits) -> Outcome {
    let spans = spans(volume);
    out.reset(volume);
    for patch in patches(&spans) {
        place(frame, root(), spans, patch.clone(), IfUnmoved::Recompute)?;
        solid_patch(frame, &spans, &mut PatchBits::new(out, volume, patch))?;
    }
    Ok(())
}

/// Cuts off the sky and the rock of a patch, and gives the heights between them. Those start at a layer.
fn cut_ends(frame: &mut Frame<'_>, sky_grain: usize, out: &mut PatchBits<'_>) -> Outcome<Range<usize>> {
    let height = out.patch[1].len();
    let sky = trim(frame, 0..height, End::Top, sky_grain)?;
    let mut top = sky.cut;
    // Only whole layers are filled.
    if sky.verdict == Verdict::Solid {
        top = top.next_multiple_of(LANES).min(height);
        out.fill(top..height);
    }
    let rock = trim(frame, 0..top, End::Bottom, LANES)?;
    let mut bottom = rock.cut;
    if rock.verdict == Verdict::Solid {
        bottom = if bottom == height { height } else { bottom - bottom % LANES };
        out.fill(0..bottom);
    }
    Ok(bottom..top)
}

fn solid_patch(frame: &mut Frame<'_>, spans: &[Span; 3], out: &mut PatchBits<'_>) -> Outcome {
    let by_cell = CellDriver::new(frame.plan, spans, &out.patch);
    let sky_grain = by_cell.map_or(SKY_GRAIN, |driver| driver.cell_height.max(SKY_GRAIN));
    let between = cut_ends(frame, sky_grain, out)?;
    if between.is_empty() {
        return Ok(());
    }

    let mut slabs = [Verdict::Undecided; PATCH_HEIGHTS / SLAB];
    // Of two slabs, each holds an end that the bisections could not decide.
    if between.len() > 2 * SLAB {
        for (slab, heights) in slabs.iter_mut().zip(pieces(between.clone(), SLAB, 0)) {
            *slab = verdict(frame, heights.clone())?;
            // A short slab may end inside a layer, which cannot be filled.
            if *slab == Verdict::Solid && !heights.end.is_multiple_of(LANES) {
                *slab = Verdict::Undecided;
            } else if *slab == Verdict::Solid {
                out.fill(heights);
            }
        }
    }
    let is_undecided = |ys: &Range<usize>| slabs[(ys.start - between.start) / SLAB] == Verdict::Undecided;

    frame.scratch.spaces.want(root(), between.clone(), Direction::Upward);
    if let Some(driver) = by_cell {
        driver.cover(frame);
        let mut bottom = between.start;
        for run in slabs[..between.len().div_ceil(SLAB)].chunk_by(PartialEq::eq) {
            let top = between.end.min(bottom + run.len() * SLAB);
            if run[0] == Verdict::Undecided {
                driver.solid(frame, bottom..top, out)?;
            }
            bottom = top;
        }
        return Ok(());
    }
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
