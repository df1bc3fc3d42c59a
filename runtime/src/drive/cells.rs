//! Finds a patch's signs a cell at a time: first the bounds of every cell, then the blocks of those left in doubt.

use std::ops::Range;

use arrayvec::ArrayVec;
use orogen_ir::{ByCell, StageId};

use super::patch_bits::{PatchBits, pack};
use crate::exec::cells::{Cell, SIDE};
use crate::exec::spaces::Part;
use crate::exec::{Frame, Outcome, Span};
use crate::lanes::{LANES, MAX_VECTORS, Masks, lanewise, words_below};
use crate::plan::Plan;

/// A product with this repeats a word four times.
const EACH_WORD: u64 = 0x0001_0001_0001_0001;

type Cells = ArrayVec<Cell, MAX_VECTORS>;

/// A kernel's stages by cell, for a patch that is made of whole pillars and whole cells.
#[derive(Clone, Copy)]
pub(super) struct CellDriver<'a> {
    stages: &'a ByCell,
    pub cell_height: usize,
    /// The patch's pillars on x, and in all.
    width: usize,
    pillars: usize,
}

impl<'a> CellDriver<'a> {
    /// The driver for `patch`, if the kernel has such stages and the patch suits them.
    pub fn new(plan: &'a Plan, spans: &[Span; 3], patch: &Part) -> Option<Self> {
        let stages = plan.kernel().by_cell.as_ref()?;
        let (_, lattice) = plan.kernel().spaces[stages.corners].parent?;
        let cell_height = lattice.size[1] as usize;
        let is_whole = |axis: usize, unit: usize| {
            let first = spans[axis].min + patch[axis].start as i64;
            spans[axis].step == 1 && first % unit as i64 == 0 && patch[axis].len().is_multiple_of(unit)
        };
        let width = patch[0].len() / SIDE;
        let driver = Self { stages, cell_height, width, pillars: width * (patch[2].len() / SIDE) };
        (is_whole(0, SIDE) && is_whole(1, cell_height) && is_whole(2, SIDE)).then_some(driver)
    }

    /// Must follow each placing of the patch.
    pub fn cover(self, frame: &mut Frame<'_>) {
        frame.scratch.cells.cover(&frame.scratch.spaces[self.stages.corners]);
    }

    /// Sets the solid bits of some heights, which start at a layer and are whole cells.
    ///
    /// A cell in which the result may hold is first made solid. Each term then clears the blocks where it fails.
    pub fn solid(self, frame: &mut Frame<'_>, heights: Range<usize>, out: &mut PatchBits<'_>) -> Outcome {
        frame.scratch.tally.cells += (self.pillars * heights.len() / self.cell_height) as u64;
        let bottoms = heights.clone().step_by(LANES * self.cell_height);
        let mut stacks =
            bottoms.flat_map(|bottom| (0..self.pillars).map(move |pillar| Cell { pillar, bottom }));
        let results = &frame.plan.stage(self.stages.bounds).results;
        loop {
            let batch: Cells = stacks.by_ref().take(MAX_VECTORS).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let may_hold = self.bound(frame, &batch, heights.end)?;
            for (&lowest, cells) in batch.iter().zip(may_hold) {
                self.set_cells(lowest, cells, out);
            }
            let mut in_doubt = Masks::default();
            for (&term, doubt) in self.stages.terms.iter().zip(&results[1..]) {
                let may_fail = frame.arena().get::<Masks>(doubt.slot);
                let doubtful: Masks = lanewise(|vector| may_hold[vector] & may_fail[vector]);
                self.apply_term(frame, term, &batch, doubtful, out)?;
                in_doubt = lanewise(|vector| in_doubt[vector] | doubtful[vector]);
            }
            frame.scratch.tally.cells_in_doubt +=
                in_doubt.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        }
    }

    /// Bounds the sixteen cells from each of `stacks` up, as far as the height `top`. Gives those in which the result
    /// may hold.
    fn bound(self, frame: &mut Frame<'_>, stacks: &[Cell], top: usize) -> Outcome<Masks> {
        let mut wanted = Masks::default();
        for (word, stack) in wanted.iter_mut().zip(stacks) {
            let cells = (top - stack.bottom) >> self.cell_height.ilog2();
            *word = u16::MAX >> LANES.saturating_sub(cells);
        }
        let may_hold = run(frame, self.stages.bounds, stacks, stacks.len(), wanted)?;
        Ok(lanewise(|vector| wanted[vector] & may_hold[vector]))
    }

    /// The `[x, z]` of a pillar's first column in the patch.
    #[inline(always)]
    fn corner_of(self, pillar: usize) -> [usize; 2] {
        [pillar % self.width * SIDE, pillar / self.width * SIDE]
    }

    /// Makes whole cells solid: bit `i` of `cells` stands for the cell `i` above `lowest`.
    #[inline(always)]
    fn set_cells(self, lowest: Cell, cells: u16, out: &mut PatchBits<'_>) {
        let corner = self.corner_of(lowest.pillar);
        let whole_cell = u16::MAX >> (LANES - self.cell_height);
        let mut rest = cells;
        let mut bottom = lowest.bottom;
        while rest != 0 {
            let mut word = 0;
            let mut shift = 0;
            while shift < LANES {
                word |= ((rest & 1) * whole_cell) << shift;
                rest >>= 1;
                shift += self.cell_height;
            }
            if word != 0 {
                out.change_pillar(corner, bottom, |_, _| u64::from(word) * EACH_WORD);
            }
            bottom += LANES;
        }
    }

    /// Computes a term in the cells `doubtful` above each of `stacks`, a full batch at a time.
    fn apply_term(
        self,
        frame: &mut Frame<'_>,
        term: StageId,
        stacks: &[Cell],
        doubtful: Masks,
        out: &mut PatchBits<'_>,
    ) -> Outcome {
        let mut cells = Cells::new();
        for (&stack, mut rest) in stacks.iter().zip(doubtful) {
            while rest != 0 {
                let bottom = stack.bottom + rest.trailing_zeros() as usize * self.cell_height;
                rest &= rest - 1;
                cells.push(Cell { bottom, ..stack });
                if cells.len() * self.cell_height == MAX_VECTORS {
                    self.clear_where_false(frame, term, &cells, out)?;
                    cells.clear();
                }
            }
        }
        if cells.is_empty() { Ok(()) } else { self.clear_where_false(frame, term, &cells, out) }
    }

    fn clear_where_false(
        self,
        frame: &mut Frame<'_>,
        term: StageId,
        cells: &[Cell],
        out: &mut PatchBits<'_>,
    ) -> Outcome {
        let vectors = cells.len() * self.cell_height;
        let holds = run(frame, term, cells, vectors, words_below(vectors, u16::MAX))?;
        for (number, cell) in cells.iter().enumerate() {
            let mut cleared = [0; SIDE];
            let rows = &holds[number * self.cell_height..][..self.cell_height];
            for (group, rows) in rows.as_chunks::<4>().0.iter().enumerate() {
                let fails = by_column(!pack(rows));
                for (z, cleared) in cleared.iter_mut().enumerate() {
                    *cleared |= (fails >> (4 * z) & (0xF * EACH_WORD)) << (cell.bottom % LANES + 4 * group);
                }
            }
            out.change_pillar(self.corner_of(cell.pillar), cell.bottom, |z, words| words & !cleared[z]);
        }
        Ok(())
    }
}

/// Runs a stage by cell in the lanes of `mask`, and gives its first result.
#[inline(always)]
fn run(frame: &mut Frame<'_>, stage: StageId, cells: &[Cell], vectors: usize, mask: Masks) -> Outcome<Masks> {
    let layout = frame.plan.stage(stage);
    frame.scratch.cells.set(cells);
    frame.arena().set(layout.mask, mask);
    frame.run(stage, vectors, vectors * LANES)?;
    Ok(frame.arena().get(layout.results[0].slot))
}

/// Moves the bit of each of 4 × 4 × 4 blocks from place `16y + 4z + x` to place `16x + 4z + y`.
#[inline(always)]
fn by_column(blocks: u64) -> u64 {
    // Exchanges the bits of `lower` with those that are `distance` places above them.
    let exchange = |bits: u64, lower: u64, distance: u32| {
        let differing = (bits ^ bits >> distance) & lower;
        bits ^ differing ^ differing << distance
    };
    // First the low bit of x changes places with that of y, and then the high bit.
    let halfway = exchange(blocks, 0x0000_AAAA_0000_AAAA, 16 - 1);
    exchange(halfway, 0x0000_0000_CCCC_CCCC, 32 - 2)
}
