//! Vertical cuts through the terrain.

use std::ops::Range;

use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::Substance;

use crate::looks::color_in_chunk;
use crate::{Color, Picture, Ramp, World, paint};

/// By share of the world's height.
const SKY: Ramp = Ramp(&[(0.3, 0xe3f0f7), (1.0, 0x7fb2e0)]);
/// By share of the world's height.
const ROCK: Ramp = Ramp(&[(0.0, 0x6c6c74), (0.3, 0x908e8c), (0.7, 0xaaa6a0)]);
/// By blocks below the water's surface.
const WATER: Ramp = Ramp(&[(0.0, 0x55b0dc), (48.0, 0x1f5aa3)]);

const TURF: Color = Color::hex(0x5f9a48);
const SOIL: Color = Color::hex(0x7d6c56);
const CAVE: Color = Color::hex(0x1d1a20);
const LAVA: Color = Color::hex(0xff7a1a);

/// Where blocks are unknown, soil fades into rock over this many of them.
const SOIL_DEPTH: f32 = 5.0;

/// One column of a cut.
pub struct Column {
    /// The colour of each block, from the top of the world down.
    colors: Vec<[u8; 3]>,
    filled: Option<Range<usize>>,
}

impl Column {
    /// A column of which only the `substances` are known, from the bottom up. Its rock is given turf and soil.
    pub fn of_substances(substances: &[Substance]) -> Self {
        let top = substances.iter().rposition(|&block| block == Substance::Solid).unwrap_or(0);
        Self::new(substances, |up| match top - up {
            0 if substances.get(up + 1) != Some(&Substance::Water) => TURF,
            depth => SOIL.mix(ROCK.at(up as f32 / substances.len() as f32), depth as f32 / SOIL_DEPTH),
        })
    }

    /// The column `[x, z]` of a chunk, in the colours of its blocks.
    pub fn of_chunk(chunk: &Chunk, [x, z]: [i32; 2], world: &World) -> Self {
        let substance = |y| chunk.get([x, y, z]).map_or(Substance::Air, Substance::of);
        let substances: Vec<_> = world.heights().map(substance).collect();
        Self::new(&substances, |up| color_in_chunk(chunk, [x, world.min_y + up as i32, z]).unwrap_or(CAVE))
    }

    /// `solid` gives the colour of the solid block so many above the bottom.
    fn new(substances: &[Substance], solid: impl Fn(usize) -> Color) -> Self {
        let top = substances.iter().rposition(|&block| block == Substance::Solid).unwrap_or(0);
        // Over void, the air under rock is mostly the open gap between two islands.
        let has_floor = substances.first() != Some(&Substance::Air);
        let mut water_above = 0;
        let color = |(up, &block): (usize, &Substance)| {
            let color = match block {
                Substance::Solid => solid(up),
                Substance::Water => WATER.at(water_above as f32),
                Substance::Lava => LAVA,
                Substance::Air if has_floor && up < top => CAVE,
                Substance::Air => SKY.at(up as f32 / substances.len() as f32),
            };
            water_above = if block == Substance::Water { water_above + 1 } else { 0 };
            color.bytes()
        };
        let is_filled = |&block: &Substance| block != Substance::Air;
        let ends = substances.iter().position(is_filled).zip(substances.iter().rposition(is_filled));
        Self {
            colors: substances.iter().enumerate().rev().map(color).collect(),
            filled: ends.map(|(lowest, highest)| lowest..highest + 1),
        }
    }

    /// From its lowest block that is not air to its highest, counted from the bottom of the world.
    pub fn filled(&self) -> Option<Range<usize>> {
        self.filled.clone()
    }

    /// Drops the blocks that a picture of so many `rows` would not show, to bound the memory of a wide one.
    #[must_use]
    pub fn thinned(self, rows: u32) -> Self {
        let rows = rows as usize;
        if rows >= self.colors.len() {
            return self;
        }
        Self { colors: (0..rows).map(|row| self.at(row, rows)).collect(), ..self }
    }

    /// The block in the middle of one of `rows` equal parts.
    fn at(&self, row: usize, rows: usize) -> [u8; 3] {
        self.colors[(2 * row + 1) * self.colors.len() / (2 * rows)]
    }
}

/// A picture with one pixel across for each of `columns`, whose `rows` span their height.
pub fn draw(columns: &[Column], rows: u32) -> Picture {
    paint([columns.len() as u32, rows], |[x, row]| columns[x].at(row, rows as usize).into())
}
