//! The pillars of the eroded badlands and the icebergs of the frozen oceans, which are in the game's code and in no
//! rule. Every number here is the game's.

use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::material::{Icebergs, LandformNoises};
use orogen_runtime::Error;

use super::budget::Budget;
use super::{Column, World, place};
use crate::minecraft::math::floor;
use crate::minecraft::proto::ProtoChunk;

/// The noises of pillars, each with what its coordinates are multiplied by. Their values make a [`Shape`].
pub(super) fn pillar_reads(noises: LandformNoises) -> [(NoiseId, f64); 3] {
    [(noises.surface, 1.0), (noises.pillar, 0.2), (noises.roof, 0.75)]
}

/// The same for icebergs.
pub(super) fn iceberg_reads(noises: LandformNoises) -> [(NoiseId, f64); 3] {
    [(noises.surface, 1.0), (noises.pillar, 1.28), (noises.roof, 1.17)]
}

/// What a landform's noises say about one column.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// How strongly it rises.
    strength: f64,
    /// Caps its height.
    roof: f64,
}

/// The smaller, or NaN if either is.
fn least(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

impl World {
    pub(super) fn shape(&self, [surface, pillar, roof]: [f64; 3]) -> Shape {
        let pillar = match self.step.material.habits.uses_singles {
            true => f64::from(pillar as f32 * 15.0),
            false => pillar * 15.0,
        };
        Shape { strength: least((surface * 8.25).abs(), pillar), roof: (roof * 1.5).abs() }
    }

    /// Builds a column up with the default block, unless it is under water.
    pub(super) fn raise_pillar(&self, chunk: &mut ProtoChunk, column: usize, shape: Shape) {
        let Shape { strength, roof } = shape;
        let start = chunk.height(column);
        let peak = floor(64.0 + least(strength * strength * 2.5, (roof * 50.0).ceil() + 24.0));
        if strength <= 0.0 || start > peak {
            return;
        }
        let default_block = self.step.default_block;
        let downward = (self.step.level.min_y..start).rev().map(|y| chunk.get(column, y));
        if downward.take_while(|&block| block != default_block).any(|block| self.step.is_water[block.index()])
        {
            return;
        }
        for y in start..=peak.min(self.step.level.end() - 1) {
            place(chunk, column, y, default_block);
        }
    }

    /// Freezes some of a column's air and water. `melts` says whether the iceberg is in a warmer patch.
    pub(super) fn add_iceberg(
        &self,
        chunk: &mut ProtoChunk,
        column: &Column,
        icebergs: &Icebergs,
        shape: Shape,
        melts: impl FnOnce() -> bool,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let Some(Iceberg { peak, keel }) = self.iceberg(shape, melts) else { return Ok(()) };
        let sea_level = self.step.sea_level;
        let mut random = self.root.at(column.x, 0, column.z);
        let mut snow_left = 3 + random.below(4);
        let snow_line = sea_level.wrapping_add(18 + random.below(10));

        // Draws are made above the level too, and a noise can put the peak anywhere.
        let highest = column.start.max(peak.wrapping_add(1));
        let lowest = column.surface_floor.max(self.step.level.min_y);
        budget.spend((i64::from(highest) - i64::from(lowest)).max(0) as u64)?;
        for y in (lowest..=highest).rev() {
            let block = chunk.get(column.index, y);
            let freezes = if self.step.is_air[block.index()] {
                y < peak && random.double() > 0.01
            } else {
                let is_submerged = keel.is_some_and(|keel| keel < y && y < sea_level);
                self.step.is_water[block.index()] && is_submerged && random.double() > 0.15
            };
            if freezes {
                let is_snow = y > snow_line && snow_left > 0;
                snow_left -= i32::from(is_snow);
                chunk.set(column.index, y, if is_snow { icebergs.snow } else { icebergs.ice });
            }
        }
        Ok(())
    }

    fn iceberg(&self, Shape { strength, roof }: Shape, melts: impl FnOnce() -> bool) -> Option<Iceberg> {
        if strength <= 1.8 {
            return None;
        }
        let mut rise = least(strength * strength * 1.2, (roof * 40.0).ceil() + 14.0);
        if melts() {
            rise -= 2.0;
        }
        let is_zero_special = self.step.material.habits.freezes_without_iceberg;
        if rise > 2.0 {
            let sea_level = f64::from(self.step.sea_level);
            let keel = Some(sea_level - rise - 7.0).filter(|&keel| !(is_zero_special && keel == 0.0));
            Some(Iceberg { peak: (rise + sea_level) as i32, keel: keel.map(|keel| keel as i32) })
        } else {
            is_zero_special.then_some(Iceberg { peak: 0, keel: None })
        }
    }
}

/// An iceberg's extent in one column.
struct Iceberg {
    /// Air freezes below this.
    peak: i32,
    /// Water freezes above this, if at all.
    keel: Option<i32>,
}
