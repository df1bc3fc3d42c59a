//! `interpolated`, the one node whose value depends on the volume that a block is read in.

use std::array::from_fn;

use orogen_frontend::density::graph::{Mode, NodeId};

use super::math::{Corners, lerp, tri};
use super::place::{Grid, Path, Place};
use super::walk::{Step, Visit, Walk};
use crate::Real;

/// The cell that holds a block.
struct Cell {
    size: [i64; 3],
    /// The lowest corner.
    near: [i64; 3],
    /// The block, less `near`.
    offset: [i64; 3],
}

impl Cell {
    fn around(block: [i64; 3], size: [i64; 3]) -> Self {
        let offset = from_fn(|axis| block[axis].rem_euclid(size[axis]));
        Self { size, near: from_fn(|axis| block[axis] - offset[axis]), offset }
    }

    fn far(&self) -> [i64; 3] {
        from_fn(|axis| self.near[axis] + self.size[axis])
    }

    fn fractions<T: Real>(&self) -> [T; 3] {
        from_fn(|axis| T::from_f64(self.offset[axis] as f64) / T::from_f64(self.size[axis] as f64))
    }
}

impl Walk<'_> {
    pub(super) fn interpolated(&mut self, this: &Visit, input: NodeId, size: [i64; 3]) -> Step<f64> {
        let cell = Cell::around(this.at.block, size);
        match this.at.path {
            Path::Point if cell.offset == [0; 3] => self.child(this, input),
            Path::Point => {
                let path = Path::Volume(Grid { min: cell.near, size: [2; 3], step: size });
                let c = self.corners::<f32>(this, input, [cell.near, cell.far()], path)?;
                Ok(tri(cell.fractions(), &c).into())
            }
            Path::Volume(grid) if is_all_corners(&grid, size) => self.child(this, input),
            Path::Volume(grid) => self.between_corners(this, input, &cell, &grid).map(f64::from),
            Path::Old(Mode::Bare | Mode::Probe) => self.child(this, input),
            Path::Old(mode @ (Mode::Cell | Mode::Walk)) => {
                let c = self.corners(this, input, [cell.near, cell.far()], Path::Old(Mode::Probe))?;
                let [tx, ty, tz] = cell.fractions::<f64>();
                let face =
                    |z: usize| lerp(tx, lerp(ty, c[0][0][z], c[0][1][z]), lerp(ty, c[1][0][z], c[1][1][z]));
                Ok(if mode == Mode::Cell { tri([tx, ty, tz], &c) } else { lerp(tz, face(0), face(1)) })
            }
        }
    }

    /// One block of the volume path. The game fills a volume with steps as one of `size * step` blocks.
    fn between_corners(&mut self, this: &Visit, input: NodeId, cell: &Cell, grid: &Grid) -> Step<f32> {
        let last_block: [i64; 3] = from_fn(|axis| grid.min[axis] + grid.size[axis] * grid.step[axis] - 1);
        let first = Cell::around(grid.min, cell.size).near;
        let last = Cell::around(from_fn(|axis| last_block[axis] + cell.size[axis] - 1), cell.size).near;
        let size = from_fn(|axis| (last[axis] - first[axis]) / cell.size[axis] + 1);
        let path = Path::Volume(Grid { min: first, size, step: cell.size });

        // A far corner beyond the last one is replaced by the near one.
        let far = from_fn(|axis| cell.far()[axis].min(last[axis]));
        let c = self.corners::<f32>(this, input, [cell.near, far], path)?;

        let [tx, _, tz] = from_fn(|axis| cell.offset[axis] as f32 * (1.0 / cell.size[axis] as f32));
        let level = |y: usize| lerp(tx, lerp(tz, c[0][y][0], c[0][y][1]), lerp(tz, c[1][y][0], c[1][y][1]));
        let delta = (level(1) - level(0)) * (1.0 / cell.size[1] as f32);

        // The sum starts at the lowest block of this cell that is in the volume.
        let start = (grid.min[1] - cell.near[1]).max(0);
        self.charge(this.node, (cell.offset[1] - start) as u64)?;
        Ok((start..cell.offset[1]).fold(level(0) + delta * start as f32, |v, _| v + delta))
    }

    fn corners<T: Real>(
        &mut self,
        this: &Visit,
        input: NodeId,
        ends: [[i64; 3]; 2],
        path: Path,
    ) -> Step<Corners<T>> {
        let mut corners = Corners::default();
        for corner in 0..8 {
            let [x, y, z] = [corner >> 2, corner >> 1 & 1, corner & 1];
            let at = Place { block: [ends[x][0], ends[y][1], ends[z][2]], path };
            corners[x][y][z] = T::from_f64(self.child_at(this, input, at)?);
        }
        Ok(corners)
    }
}

/// Whether the volume's samples are consecutive corners of cells of this size.
fn is_all_corners(grid: &Grid, cell: [i64; 3]) -> bool {
    (0..3).all(|axis| {
        grid.min[axis] % cell[axis] == 0 && (grid.step[axis] == cell[axis] || grid.size[axis] == 1)
    })
}
