//! Cuts a volume into patches, each of which is placed as space 0 and has its own tables, and a patch into tiles
//! of 4 × 4 columns and 16 heights, which are the batches of the entry stage.

use std::ops::Range;

use orogen_ir::StageId;

use crate::Volume;
use crate::exec::spaces::{Part, root};
use crate::exec::{Frame, Outcome, Span};

/// The columns along each side of a tile: one of vanilla's cells.
pub(super) const TILE: usize = 4;
/// The columns along each side of a patch: one chunk.
pub(super) const PATCH: usize = 16;
/// The most heights in a patch: a multiple of [`LANES`](crate::LANES) that is above the tallest dimension.
pub(super) const PATCH_HEIGHTS: usize = 4096;

/// A rectangle of columns, by their indices.
#[derive(Clone)]
pub(super) struct Rectangle {
    pub xs: Range<usize>,
    pub zs: Range<usize>,
}

impl Rectangle {
    #[inline(always)]
    pub fn with_heights(&self, ys: Range<usize>) -> Part {
        [self.xs.clone(), ys, self.zs.clone()]
    }
}

pub(super) fn spans(volume: &Volume) -> [Span; 3] {
    [0, 1, 2].map(|axis| Span {
        min: volume.min()[axis].into(),
        size: volume.size()[axis].into(),
        step: volume.step()[axis].into(),
        lone: false,
    })
}

/// `range` in pieces of `length`, the first of which is shorter by `phase`.
#[inline(always)]
pub(super) fn pieces(
    range: Range<usize>,
    length: usize,
    phase: usize,
) -> impl DoubleEndedIterator<Item = Range<usize>> + Clone {
    let start = move |piece: usize| (range.start + (piece * length).saturating_sub(phase)).min(range.end);
    (0..(range.len() + phase).div_ceil(length)).map(move |piece| start(piece)..start(piece + 1))
}

/// How many samples of a span come before its first in their group of `length`, where groups start at
/// multiples of `length` blocks. Cells start at such multiples too, so a tile has few of them.
fn phase(span: &Span, first: usize, length: usize) -> usize {
    if span.step == 1 { (span.min + first as i64).rem_euclid(length as i64) as usize } else { 0 }
}

/// The columns of each patch, for patches of `side` columns each way.
pub(super) fn patch_columns(spans: &[Span; 3], side: usize) -> impl Iterator<Item = Rectangle> + use<> {
    // A chunk with a margin is not worth cutting.
    let cut = |span: &Span| match span.size as usize {
        size if size <= side * 3 / 2 && !span.lone => pieces(0..size, size, 0),
        size => pieces(0..size, side, phase(span, 0, side)),
    };
    let xs = cut(&spans[0]);
    cut(&spans[2]).flat_map(move |zs| xs.clone().map(move |xs| Rectangle { xs, zs: zs.clone() }))
}

/// Each patch of a volume.
pub(super) fn patches(spans: &[Span; 3]) -> impl Iterator<Item = Part> + use<> {
    let ys = pieces(0..spans[1].size as usize, PATCH_HEIGHTS, 0);
    patch_columns(spans, PATCH).flat_map(move |columns| ys.clone().map(move |ys| columns.with_heights(ys)))
}

/// The columns of each tile of a patch, counted from the patch's first.
pub(super) fn tile_columns(spans: &[Span; 3], patch: &Part) -> impl Iterator<Item = Rectangle> + use<> {
    let cut = |axis: usize| pieces(0..patch[axis].len(), TILE, phase(&spans[axis], patch[axis].start, TILE));
    let xs = cut(0);
    cut(2).flat_map(move |zs| xs.clone().map(move |xs| Rectangle { xs, zs: zs.clone() }))
}

/// Runs the kernel's estimate, which is `stage`, over some heights of every column of the patch.
pub(super) fn estimate(frame: &mut Frame<'_>, stage: StageId, heights: Range<usize>) -> Outcome {
    let space = &mut frame.scratch.spaces[root()];
    let [nx, _, nz] = space.size();
    space.set_batch(&[0..nx, heights, 0..nz]);
    frame.run(stage, 1, 1)
}
