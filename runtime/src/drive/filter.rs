//! Finds heights from a few exact corners of each column.
//!
//! The kernel's [`Filter`] gives each column of corners a *ceiling*, above which none is in doubt. Each column of
//! blocks is then searched downward from the ceilings around it, in rounds. A round picks the corners of a few more
//! cells of every column that is left, so that the tables compute them side by side.

use std::ops::Range;

use orogen_ir::Filter;

use super::heights::Search;
use super::tiles::pieces;
use crate::exec::spaces::{SpaceState, columns, root, run_blocks};
use crate::exec::{Frame, Outcome};
use crate::lanes::{LANES, MAX_VECTORS, Masks};

/// The filter's batches are at most this many columns wide. A noise shares more among columns that lie in a square.
const BATCH_WIDTH: usize = 8;

/// The buffers of a search, which are kept for the next.
#[derive(Default)]
pub(crate) struct Descent {
    /// For each column of corners, one above the highest that is in doubt, or 0.
    ceilings: Vec<u32>,
    /// For each column of corners, those that are picked. They have no gaps.
    picked: Vec<Range<u32>>,
    /// The lowest height of each cell, and then the top of the search. A cell has the number of its lower corners.
    floors: Vec<usize>,
    /// The columns of blocks that have cells left to search.
    open: Vec<Column>,
    /// For each column of blocks, x fastest, the heights that this round searches.
    bands: Vec<Range<usize>>,
}

struct Column {
    at: [usize; 2],
    /// The columns of corners around it.
    corners: [u32; 4],
    /// How many cells, from the lowest, are still to be searched.
    cells: u32,
}

/// Searches the heights below `top` of a patch that has been placed.
pub(super) fn search(frame: &mut Frame<'_>, filter: Filter, top: usize, search: &mut Search<'_>) -> Outcome {
    let mut descent = std::mem::take(&mut frame.scratch.descent);
    let outcome = descent.run(frame, filter, top, search);
    frame.scratch.descent = descent;
    outcome
}

impl Descent {
    fn run(&mut self, frame: &mut Frame<'_>, filter: Filter, top: usize, search: &mut Search<'_>) -> Outcome {
        let [width, _, depth] = frame.scratch.spaces[root()].size();
        frame.scratch.spaces[filter.corners].cell_floors(top, &mut self.floors);
        self.find_ceilings(frame, filter)?;
        self.start(&frame.scratch.spaces[filter.corners], [width, depth], search);

        // Where columns share their corners, a corner too many costs less than another round.
        let shares_corners = self.ceilings.len() < width * depth;
        let first_cells = if shares_corners { 2 } else { 1 };
        let mut searched = 0;
        while !self.open.is_empty() {
            let cells = searched.max(first_cells);
            self.pick(&mut frame.scratch.spaces[filter.corners], width, cells);
            search.descend(frame, |[x, z]| self.bands[x + width * z].clone())?;
            self.bands.fill(0..0);
            self.open.retain(|column| column.cells > 0 && search.is_left(column.at));
            searched += cells;
        }
        frame.scratch.tally.corner_columns += self.ceilings.len() as u64;
        frame.scratch.tally.exact_corners += frame.scratch.spaces[filter.corners].picks.len() as u64;
        Ok(())
    }

    /// Runs the filter down each column of corners, until it finds one in doubt.
    fn find_ceilings(&mut self, frame: &mut Frame<'_>, filter: Filter) -> Outcome {
        let [nx, ny, nz] = frame.scratch.spaces[filter.corners].size();
        let levels = self.floors.len().min(ny);
        let result = frame.plan.stage(filter.in_doubt).results[0];
        self.ceilings.clear();
        self.ceilings.resize(nx * nz, 0);
        let width = nx.div_ceil(nx.div_ceil(BATCH_WIDTH));
        for zs in pieces(0..nz, MAX_VECTORS / width, 0) {
            for xs in pieces(0..nx, width, 0) {
                for ys in pieces(0..levels, LANES, levels.wrapping_neg() % LANES).rev() {
                    let mut mask = Masks::default();
                    for (word, [x, z]) in mask.iter_mut().zip(columns(&xs, &zs)) {
                        *word =
                            if self.ceilings[x + nx * z] == 0 { u16::MAX >> (LANES - ys.len()) } else { 0 };
                    }
                    if mask == Masks::default() {
                        break;
                    }
                    let part = [xs.clone(), ys.clone(), zs.clone()];
                    run_blocks(frame, filter.corners, filter.in_doubt, &part, Some(&mask))?;
                    let in_doubt = frame.arena().get::<Masks>(result.slot);
                    for (vector, [x, z]) in columns(&xs, &zs).enumerate() {
                        if let Some(lane) = (in_doubt[vector] & mask[vector]).checked_ilog2() {
                            self.ceilings[x + nx * z] = ys.start as u32 + lane + 1;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Starts each column that is left at the highest cell that has a corner in doubt.
    fn start(&mut self, corners: &SpaceState, [width, depth]: [usize; 2], search: &Search<'_>) {
        let all_cells = self.floors.len() as u32 - 1;
        self.open.clear();
        for at in columns(&(0..width), &(0..depth)).filter(|&at| search.is_left(at)) {
            let corners = corners.columns_around(at);
            let ceiling =
                corners.iter().fold(0, |ceiling, &corner| self.ceilings[corner as usize].max(ceiling));
            if ceiling > 0 {
                self.open.push(Column { at, corners, cells: ceiling.min(all_cells) });
            }
        }
        self.picked.clear();
        self.picked.resize(self.ceilings.len(), 0..0);
        self.bands.clear();
        self.bands.resize(width * depth, 0..0);
    }

    /// Gives each open column a band of its next `cells`, and picks the corners of those that are not picked yet.
    fn pick(&mut self, corners: &mut SpaceState, width: usize, cells: u32) {
        let levels = corners.size()[1] as u32;
        for column in &mut self.open {
            let [x, z] = column.at;
            let lowest = column.cells.saturating_sub(cells);
            let needed = lowest..levels.min(column.cells + 1);
            self.bands[x + width * z] = self.floors[lowest as usize]..self.floors[column.cells as usize];
            column.cells = lowest;
            for corner in column.corners.map(|corner| corner as usize) {
                let picked = &mut self.picked[corner];
                if picked.start == picked.end {
                    *picked = needed.end..needed.end;
                }
                corners.picks.add(corner, needed.start..picked.start);
                corners.picks.add(corner, picked.end..needed.end);
                *picked = picked.start.min(needed.start)..picked.end.max(needed.end);
            }
        }
    }
}
