//! The batches of the stages that work by cell.
//!
//! A *pillar* is 4 × 4 columns that lie in one column of cells. Where cells are wider than that, each pillar's
//! share of a cell counts as a cell here.

use arrayvec::ArrayVec;

use super::line::{Link, corner_columns};
use super::spaces::SpaceState;
use crate::lanes::{Lanes, MAX_VECTORS, lanewise};
use crate::real::Number;

/// The columns along each side of a pillar.
pub(crate) const SIDE: usize = orogen_ir::Lattice::PILLAR as usize;

#[derive(Default)]
pub(crate) struct CellBatch {
    /// Where each pillar of the patch lies among the corners.
    pub(super) pillars: Vec<Pillar>,
    /// In the stage of bounds, each is a vector: this cell and the fifteen above it. In that of a term, each is
    /// as many vectors as the cell is tall.
    pub(super) cells: ArrayVec<Cell, MAX_VECTORS>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    /// The number of its pillar, x fastest.
    pub pillar: usize,
    /// The index of its lowest height in the patch.
    pub bottom: usize,
}

/// Where a pillar lies among the corners.
pub(super) struct Pillar {
    /// The table's columns at the corners of its cell, indexed by `x + 2 * z`.
    pub corners: [usize; 4],
    /// How far through the cell each of its columns is, on x and on z, in either type.
    singles: [Lanes<f32>; 2],
    doubles: [Lanes<f64>; 2],
}

impl Pillar {
    /// The table has `width` columns on x.
    fn new(xs: &[Link; SIDE], zs: &[Link; SIDE], width: usize) -> Self {
        let doubles: [Lanes<f64>; 2] =
            [lanewise(|lane| xs[lane % SIDE].fraction), lanewise(|lane| zs[lane / SIDE].fraction)];
        Self {
            corners: corner_columns(&xs[0], &zs[0], width as u32).map(|column| column as usize),
            singles: doubles.map(|fractions| fractions.map(|fraction| fraction as f32)),
            doubles,
        }
    }

    /// The fractions on x and on z.
    #[inline(always)]
    pub fn fractions<T: Number>(&mut self) -> [Lanes<T>; 2] {
        let fractions = T::pick(&mut self.singles, &mut self.doubles);
        [fractions[0], fractions[1]]
    }
}

impl CellBatch {
    #[inline]
    pub fn set(&mut self, cells: &[Cell]) {
        self.cells.clear();
        self.cells.extend(cells.iter().copied());
    }

    /// Finds the pillars of a patch that has just been placed, in the space of its `corners`.
    pub fn cover(&mut self, corners: &SpaceState) {
        let [x, _, z] = &corners.lines;
        self.pillars.clear();
        for zs in z.links.as_chunks().0 {
            self.pillars.extend(x.links.as_chunks().0.iter().map(|xs| Pillar::new(xs, zs, corners.width())));
        }
    }
}
