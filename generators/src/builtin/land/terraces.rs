//! The ground of `hills_v1` and `biome_v1`: a plateau for each chunk, with ramps and cliffs between.
//!
//! A ramp lies in the lower of its two chunks, and only ever raises the ground. Its top stays below two levels
//! above the plateau, so no ramp helps anyone up a cliff, which is three levels or more.

use std::array::from_fn;

use orogen_runtime::Error;

use super::{Column, Land, Plot, Wilderness, chunk_of, corners_of, middle, on_plaza, whole_blocks};
use crate::builtin::biome::{Climate, Relief};
use crate::builtin::canvas::square;
use crate::builtin::fields::{Field, Reader};
use crate::builtin::pack::FIGURES;

/// The level of all water.
pub const OCEAN_LEVEL: i32 = -1;
/// The most levels that a ramp climbs.
pub const RAMP_LEVELS: i32 = 2;
/// A ramp's rise for each block of its run.
pub const RAMP_SLOPE: f32 = 0.5;
/// `hills_v1` is rock from this level up.
pub const BARE_STONE_LEVEL: i32 = 4;
/// In `biome_v1`, land up to this level is a shore if it borders the ocean.
pub const SHORE_LEVEL: i32 = 1;
/// Trees and boulders keep this many blocks from a cliff.
const CLIFF_MARGIN: f32 = 3.0;

pub struct Terraces {
    reader: Reader,
    /// `biome_v1` has climates and shores; `hills_v1` has neither.
    has_climate: bool,
    window: Option<Window>,
}

/// The fields at the middles of 5 × 5 chunks, x fastest. A chunk's shape depends on its eight neighbours, so this
/// is enough for the inner 3 × 3.
struct Window {
    center: [i32; 2],
    levels: [f32; Window::CHUNKS],
    climates: [[f32; Window::CHUNKS]; 3],
}

impl Window {
    const REACH: i32 = 2;
    const SIDE: i32 = 2 * Self::REACH + 1;
    const CHUNKS: usize = Self::SIDE.pow(2) as usize;

    fn covers_neighbours_of(&self, chunk: [i32; 2]) -> bool {
        (0..2).all(|axis| chunk[axis].abs_diff(self.center[axis]) < Self::REACH as u32)
    }

    fn index(&self, chunk: [i32; 2]) -> usize {
        let [x, z] = [0, 1].map(|axis| chunk[axis] - self.center[axis] + Self::REACH);
        (x + Self::SIDE * z) as usize
    }

    fn level(&self, chunk: [i32; 2]) -> i32 {
        self.levels[self.index(chunk)] as i32
    }
}

/// All that shapes one chunk.
struct Plateau {
    level: i32,
    /// The levels of the 3 × 3 chunks around and including this one.
    around: [i32; 9],
    climate: Climate,
    relief: Relief,
    mountain_level: i32,
}

impl Terraces {
    pub fn hills(reader: Reader) -> Self {
        Self { reader, has_climate: false, window: None }
    }

    pub fn biomes(reader: Reader) -> Self {
        Self { reader, has_climate: true, window: None }
    }

    fn read_window(&mut self, center: [i32; 2]) -> Result<Window, Error> {
        let min = center.map(|chunk| (chunk - Window::REACH) * 16 + 8);
        let mut window =
            Window { center, levels: [0.0; Window::CHUNKS], climates: [[0.0; Window::CHUNKS]; 3] };
        let level = if self.has_climate { Field::TerraceLevel } else { Field::HillsLevel };
        self.reader.grid(level, min, 16, &mut window.levels)?;
        if self.has_climate {
            for (field, out) in Field::CLIMATE.into_iter().zip(&mut window.climates) {
                self.reader.grid(field, min, 16, out)?;
            }
        }
        Ok(window)
    }

    fn plateau(&mut self, chunk: [i32; 2]) -> Result<Plateau, Error> {
        let window = match self.window.take().filter(|window| window.covers_neighbours_of(chunk)) {
            Some(window) => window,
            None => self.read_window(chunk)?,
        };
        let window = self.window.insert(window);
        let neighbour = |index: i32| [chunk[0] - 1 + index % 3, chunk[1] - 1 + index / 3];
        let around: [i32; 9] = from_fn(|index| window.level(neighbour(index as i32)));
        let level = window.level(chunk);
        let relief = match () {
            _ if on_plaza(chunk) => Relief::Plaza,
            _ if level == OCEAN_LEVEL => Relief::Shore,
            _ if self.has_climate && level <= SHORE_LEVEL && around.contains(&OCEAN_LEVEL) => Relief::Shore,
            _ => Relief::Inland,
        };
        let (climate, mountain_level) = if self.has_climate {
            let fields = from_fn(|field| window.climates[field][window.index(chunk)]);
            (Climate::new(fields).cooled((level - OCEAN_LEVEL).into()), FIGURES.mountain_level)
        } else {
            (Climate::MILD, BARE_STONE_LEVEL)
        };
        Ok(Plateau { level, around, climate, relief, mountain_level })
    }
}

impl Plateau {
    /// Each neighbour's offset in chunks, and how many levels above this chunk it lies.
    fn neighbours(&self) -> impl Iterator<Item = ([i32; 2], i32)> {
        square(1).zip(self.around.map(|level| level - self.level))
    }

    /// The height at a block corner, counted from the chunk's own.
    fn corner(&self, corner: [i32; 2]) -> f32 {
        let height_of = |level: i32| (level * FIGURES.level_height) as f32;
        let bed = if self.level == OCEAN_LEVEL { FIGURES.ocean_depth as f32 } else { 0.0 };
        self.neighbours()
            .filter(|(_, rise)| (1..=RAMP_LEVELS).contains(rise))
            .map(|(offset, rise)| height_of(self.level + rise) - RAMP_SLOPE * distance(corner, offset))
            .fold(height_of(self.level) - bed, f32::max)
    }

    fn column(&self, corners: [f32; 4]) -> Column {
        let height = whole_blocks(middle(corners), sea_level());
        let relief = match () {
            _ if (height as f32) < sea_level() => Relief::Sea,
            _ if height >= self.mountain_level * FIGURES.level_height => Relief::Mountain,
            _ => self.relief,
        };
        Column::new(height, sea_level(), self.climate, relief)
    }
}

fn sea_level() -> f32 {
    (OCEAN_LEVEL * FIGURES.level_height) as f32
}

/// From a block corner of one chunk to the nearest point of the chunk `offset` away.
fn distance(corner: [i32; 2], offset: [i32; 2]) -> f32 {
    let gap =
        |axis: usize| (16 * offset[axis] - corner[axis]).max(corner[axis] - 16 * offset[axis] - 16).max(0);
    ((gap(0).pow(2) + gap(1).pow(2)) as f32).sqrt()
}

impl Land for Terraces {
    fn plot(&mut self, chunk: [i32; 2]) -> Result<Plot, Error> {
        // A window that is centred on this chunk also covers the neighbours, where its decoration is rooted.
        self.window = None;
        let plateau = self.plateau(chunk)?;
        let corners = from_fn(|index| plateau.corner([index as i32 % 17, index as i32 / 17]));
        let columns = from_fn(|column| plateau.column(corners_of(&corners, column)));
        Ok(Plot { corners, columns, sea_level: sea_level() })
    }
}

impl Wilderness for Terraces {
    /// Levelling would cut into a ramp, so a clearing needs a chunk without any.
    fn clearing_fall(&self) -> f32 {
        0.0
    }

    fn columns(&mut self, places: &[[i32; 2]], out: &mut Vec<Column>) -> Result<(), Error> {
        out.clear();
        for &place in places {
            let plateau = self.plateau(chunk_of(place))?;
            let [x, z] = place.map(|coordinate| coordinate & 15);
            let corners =
                [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|corner| plateau.corner(corner));
            let by_cliff = plateau
                .neighbours()
                .any(|(offset, rise)| rise.abs() > RAMP_LEVELS && distance([x, z], offset) <= CLIFF_MARGIN);
            out.push(Column { by_cliff, ..plateau.column(corners) });
        }
        Ok(())
    }
}
