//! Heights and substances on grids of columns, for maps and cross-sections.

use std::ops::Range;

use orogen_runtime::{Error, Volume};

use super::Filler;
use super::aquifer::Asker;
use super::filler::check_position;
use super::planes::Material;
use super::words::below;
use crate::chunk::BlockState;

/// Which block a height lies on top of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeightKind {
    /// The highest block whose density is above zero. This needs no aquifers, and is much the cheapest.
    #[default]
    Density,
    /// The highest solid block, which may be an aquifer's barrier.
    OceanFloor,
    /// The highest block that is not air.
    WorldSurface,
}

/// The kind of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Substance {
    /// Air.
    #[default]
    Air,
    /// Any block that is none of the others.
    Solid,
    /// Water.
    Water,
    /// Lava.
    Lava,
}

impl Substance {
    /// The kind of `state`.
    pub fn of(state: &BlockState) -> Self {
        match state.id() {
            "minecraft:water" => Self::Water,
            "minecraft:lava" => Self::Lava,
            _ if state.is_air() => Self::Air,
            _ => Self::Solid,
        }
    }
}

impl Filler {
    /// For each of `size` columns from the block `min`, `step` blocks apart and x fastest, one above the highest
    /// block of a kind, or the lowest y that is filled if there is none. The ocean floor and the world's surface are
    /// those of [`blocks`](Self::blocks) without ore veins.
    ///
    /// # Errors
    /// If `out` has not one entry for each column, the grid is empty or leaves the 32-bit coordinates, a limit is
    /// passed, or the work is cancelled.
    pub fn heights(
        &mut self,
        kind: HeightKind,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
        out: &mut [i32],
    ) -> Result<(), Error> {
        let heights = self.workspace.filled.clone();
        let height = (heights.len() as u32).max(1);
        let grid = Volume::new([min[0], heights.start, min[1]], [size[0], height, size[1]], [step, 1, step])?;
        check_length(out.len(), (size[0] as usize).saturating_mul(size[1] as usize))?;
        if heights.is_empty() {
            out.fill(heights.start);
            return Ok(());
        }
        self.noise.density.heights(&mut self.workspace.context, &grid, out)?;
        if kind == HeightKind::Density {
            return Ok(());
        }
        let substances = self.substance_of_materials();
        let counts = |material: Material| match kind {
            HeightKind::WorldSurface => substances[material as usize] != Substance::Air,
            _ => substances[material as usize] == Substance::Solid,
        };
        for part in parts(&grid, heights.clone()) {
            let (volume, columns) = part?;
            if self.terrain.settings().default_block.is_solid() {
                // Nothing under the top of the ground matters, so it may as well have no caves.
                self.raise_ground(&volume, columns.clone().map(|column| out[column]));
            } else {
                self.noise.density.solid(
                    &mut self.workspace.context,
                    &volume,
                    &mut self.noise.planes.solid,
                )?;
            }
            self.add_fluids(&volume)?;
            let map = self.noise.planes.heights(counts, heights.start);
            columns.zip(map).for_each(|(column, height)| out[column] = height);
        }
        Ok(())
    }

    /// What [`blocks`](Self::blocks) has, before ore veins, at each sample of `grid`. The cost follows the number
    /// of columns, so a thin vertical slice is cheap.
    ///
    /// # Errors
    /// If `out` has not one entry for each sample, a limit is passed, or the work is cancelled.
    pub fn substances(&mut self, grid: &Volume, out: &mut [Substance]) -> Result<(), Error> {
        check_length(out.len(), grid.samples())?;
        out.fill(Substance::Air);
        let heights = self.workspace.filled.clone();
        if heights.is_empty() {
            return Ok(());
        }
        let substances = self.substance_of_materials();
        let height = grid.size()[1] as usize;
        for part in parts(grid, heights.clone()) {
            let (volume, columns) = part?;
            self.noise.density.solid(&mut self.workspace.context, &volume, &mut self.noise.planes.solid)?;
            self.add_fluids(&volume)?;
            for (index, column) in columns.enumerate() {
                for (sample, substance) in out[column * height..][..height].iter_mut().enumerate() {
                    let y = grid.position([0, sample, 0])[1];
                    if heights.contains(&y) {
                        *substance = substances[self.noise.planes.material(index, y) as usize];
                    }
                }
            }
        }
        Ok(())
    }

    /// The substance of each [`Material`], by its number.
    fn substance_of_materials(&self) -> [Substance; 4] {
        let graph = self.terrain.graph();
        Material::ALL.map(|material| Substance::of(graph.palette.state(material.block(&graph.fill_blocks))))
    }

    /// Gives the open blocks of `volume`, which lies in one chunk, their fluids and barriers.
    fn add_fluids(&mut self, volume: &Volume) -> Result<(), Error> {
        if self.terrain.graph().aquifers.is_some() {
            check_position([volume.min()[0] >> 4, volume.min()[2] >> 4])?;
        }
        self.noise.aquifer.flood(Asker::Fill, volume, &mut self.noise.planes, &mut self.workspace)
    }

    /// Makes each column solid up to its height, and open above.
    fn raise_ground(&mut self, volume: &Volume, heights: impl Iterator<Item = i32> + Clone) {
        let solid = &mut self.noise.planes.solid;
        solid.reset(volume);
        let lowest = heights.clone().fold(i32::MAX, i32::min);
        let highest = heights.clone().fold(i32::MIN, i32::max);
        for (layer, base) in (volume.min()[1]..highest).step_by(16).enumerate() {
            if base + 16 <= lowest {
                solid.fill_layer(layer, true);
            } else {
                let words = solid.layer_mut(layer).iter_mut().zip(heights.clone());
                words.for_each(|(word, height)| *word = below(height, base));
            }
        }
    }
}

pub(super) fn check_length(given: usize, needed: usize) -> Result<(), Error> {
    match given == needed {
        true => Ok(()),
        false => Err(Error::Request(format!("the buffer has {given} entries where {needed} are needed"))),
    }
}

/// Cuts a grid at the borders of chunks. Each part is a volume over `heights`, and its columns' numbers in the grid.
fn parts(
    grid: &Volume,
    heights: Range<i32>,
) -> impl Iterator<Item = Result<(Volume, impl Iterator<Item = usize> + Clone), Error>> {
    let pairs = runs(grid, 2).flat_map(|z| runs(grid, 0).map(move |x| (x, z.clone())));
    pairs.map(move |(x, z)| {
        let [min_x, _, min_z] = grid.position([x.start, 0, z.start]);
        let [step_x, _, step_z] = grid.step();
        let size = [x.len(), heights.len(), z.len()].map(|size| size as u32);
        // A lone column's step means nothing, and would only widen what `interpolated` computes.
        let step = [if x.len() == 1 { 1 } else { step_x }, 1, if z.len() == 1 { 1 } else { step_z }];
        let width = grid.size()[0] as usize;
        let columns = z.flat_map(move |z| x.clone().map(move |x| x + width * z));
        Ok((Volume::new([min_x, heights.start, min_z], size, step)?, columns))
    })
}

/// The runs of samples along a horizontal axis that share a chunk.
fn runs(grid: &Volume, axis: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let size = grid.size()[axis] as usize;
        let room = 15 - (grid.position([start; 3])[axis] & 15) as u32;
        let run = start..size.min(start + 1 + (room / grid.step()[axis]) as usize);
        start = run.end;
        Some(run).filter(|run| !run.is_empty())
    })
}
