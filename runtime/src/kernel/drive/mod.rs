//! Cuts reads into batches. Each driver gives `None` after a fault, which `Frame::finish` reports.
//!
//! A volume is cut into patches, each of which is placed as space 0 and has its own tables. A patch is cut
//! into tiles of 4 × 4 columns and 16 heights, which are the batches of the entry stage.

mod points;
mod signs;
mod values;

use std::ops::Range;

use cranelift_entity::EntityRef;
use orogen_ir::SpaceId;

use super::Frame;
use super::line::Span;
use super::spaces::Part;
use crate::{LANES, Volume};

/// The columns along each side of a tile.
const TILE: usize = 4;
/// The most heights in a patch. A multiple of [`LANES`].
const PATCH_HEIGHTS: usize = 4096;

fn root() -> SpaceId {
    SpaceId::new(0)
}

fn spans(volume: &Volume) -> [Span; 3] {
    let (min, size, step) = (volume.min(), volume.size(), volume.step());
    [0, 1, 2].map(|axis| Span {
        min: min[axis].into(),
        size: size[axis].into(),
        step: step[axis].into(),
        lone: false,
    })
}

/// `range` in pieces of `length`, the first of which is shorter by `phase`.
#[inline(always)]
fn pieces(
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

/// The columns of each patch.
fn patches(spans: &[Span; 3], side: usize) -> impl Iterator<Item = [Range<usize>; 2]> + use<> {
    // A chunk with a margin is not worth cutting.
    let cut = |span: &Span| match span.size as usize {
        size if size <= side * 3 / 2 && !span.lone => pieces(0..size, size, 0),
        size => pieces(0..size, side, phase(span, 0, side)),
    };
    let xs = cut(&spans[0]);
    cut(&spans[2]).flat_map(move |z| xs.clone().map(move |x| [x, z.clone()]))
}

/// Each patch of a volume.
fn volume_patches(spans: &[Span; 3]) -> impl Iterator<Item = Part> + use<> {
    let ys = pieces(0..spans[1].size as usize, PATCH_HEIGHTS, 0);
    patches(spans, LANES).flat_map(move |[x, z]| ys.clone().map(move |y| [x.clone(), y, z.clone()]))
}

/// The columns of each tile of a patch, counted from the patch's first.
fn groups(spans: &[Span; 3], patch: &Part) -> impl Iterator<Item = [Range<usize>; 2]> + use<> {
    let cut = |axis: usize| pieces(0..patch[axis].len(), TILE, phase(&spans[axis], patch[axis].start, TILE));
    let xs = cut(0);
    cut(2).flat_map(move |z| xs.clone().map(move |x| [x, z.clone()]))
}

impl Frame<'_> {
    /// Runs the estimate over some heights of every column of the patch.
    fn estimate(&mut self, heights: Range<usize>) -> Option<()> {
        let (stage, space) = (self.plan.kernel().estimate?, &mut self.scratch.spaces.spaces[root()]);
        let [nx, _, nz] = space.size();
        space.set_batch(&[0..nx, heights, 0..nz]);
        self.run(stage, 1, 1)
    }
}
