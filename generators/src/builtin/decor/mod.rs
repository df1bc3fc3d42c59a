//! Everything that grows or stands on the ground of `biome_v1` and `biome_v2`.
//!
//! A feature is rolled from the seed and its own place, and sited on the bare ground, never on what another
//! feature drew. Each chunk draws all the features that reach it, in one order for the whole world. So a
//! feature is whole across an edge, whichever chunk is made first.

pub(super) mod boulders;
pub(super) mod castle;
pub(super) mod clearing;
pub(super) mod plants;
mod shapes;
pub(super) mod sketch;
pub(super) mod trees;

use orogen_runtime::Error;

use self::boulders::Boulder;
use self::castle::Castle;
use self::clearing::Clearing;
use self::trees::Tree;
pub use self::trees::tree_specimens;
use super::canvas::{Canvas, square};
use super::dice::{Dice, Purpose};
use super::land::{Column, Plot, Wilderness, chunk_of, on_plaza};

/// No tree or boulder reaches farther than this from its anchor, on either axis.
pub(super) const REACH: i32 = 5;

/// A tree or a boulder.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    Tree(Tree),
    Boulder(Boulder),
}

pub(super) struct Decorator {
    seed: i64,
    anchors: Vec<[i32; 2]>,
    columns: Vec<Column>,
    /// The features that may reach the chunk, each with the block above its ground.
    pub features: Vec<([i32; 3], Feature)>,
}

impl Decorator {
    pub fn new(seed: i64) -> Self {
        Self { seed, anchors: Vec::new(), columns: Vec::new(), features: Vec::new() }
    }

    /// Draws a chunk's ground and all that is on it, and returns the ground.
    pub fn draw(
        &mut self,
        land: &mut dyn Wilderness,
        chunk: [i32; 2],
        canvas: &mut Canvas,
    ) -> Result<Plot, Error> {
        let mut plot = land.plot(chunk)?;
        let castle = Castle::near(self.seed, chunk, land)?;
        self.plan(land, chunk, castle.as_ref())?;
        let clearing = Clearing::level(self.seed, chunk, &mut plot, land.clearing_fall());
        plot.draw(canvas);
        for (at, feature) in &self.features {
            match feature {
                Feature::Tree(tree) => tree.draw(canvas, *at),
                Feature::Boulder(boulder) => boulder.draw(canvas, *at),
            }
        }
        if let Some(clearing) = clearing {
            clearing.draw(canvas);
        }
        if let Some(castle) = castle {
            castle.draw(canvas);
        }
        if !on_plaza(chunk) {
            plants::draw(self.seed, chunk, &plot, canvas);
        }
        Ok(plot)
    }

    fn plan(
        &mut self,
        land: &mut dyn Wilderness,
        chunk: [i32; 2],
        castle: Option<&Castle>,
    ) -> Result<(), Error> {
        let dice = Dice::new(self.seed, Purpose::Feature);
        let clearings = Clearing::sites_around(self.seed, chunk);
        self.anchors.clear();
        self.anchors.extend(anchors(dice, chunk).filter(|&anchor| {
            !reaches_plaza(anchor)
                && !clearings.iter().any(|&site| Clearing::crowds(site, anchor))
                && !castle.is_some_and(|castle| castle.crowds(anchor))
        }));
        self.features.clear();
        if self.anchors.is_empty() {
            return Ok(());
        }
        land.columns(&self.anchors, &mut self.columns)?;
        for (&[x, z], column) in self.anchors.iter().zip(&self.columns) {
            if column.is_dry() && !column.by_cliff {
                // `dice.at([x, z])` itself places the anchor of the cell with these coordinates.
                let mut dice = dice.at([x, z]).at([0, 0]);
                let feature = Tree::roll(&mut dice, column)
                    .map(Feature::Tree)
                    .or_else(|| Boulder::roll(&mut dice, column.biome).map(Feature::Boulder));
                self.features.extend(feature.map(|feature| ([x, column.height, z], feature)));
            }
        }
        Ok(())
    }
}

/// The places from which a feature could reach `chunk`. Each chunk has 3 × 3 cells, and each cell one anchor.
fn anchors(dice: Dice, chunk: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    const CELLS: i32 = 3;
    const CELL_WIDTH: i32 = 5;
    // The chunk's own cells, and one more on each side.
    square(CELLS / 2 + 1).filter_map(move |offset| {
        let cell = [0, 1].map(|axis| CELLS * chunk[axis] + CELLS / 2 + offset[axis]);
        let corner = cell.map(|cell| 16 * cell.div_euclid(CELLS) + CELL_WIDTH * cell.rem_euclid(CELLS));
        let mut dice = dice.at(cell);
        // Leaving out a cell's first block keeps anchors apart, and off the chunk's rim.
        let anchor = corner.map(|corner| corner + dice.within(1..=CELL_WIDTH - 1));
        (0..2).all(|axis| (-REACH..16 + REACH).contains(&(anchor[axis] - 16 * chunk[axis]))).then_some(anchor)
    })
}

fn reaches_plaza(anchor: [i32; 2]) -> bool {
    on_plaza(chunk_of(anchor.map(|coordinate| coordinate - coordinate.clamp(-REACH, REACH))))
}
