//! The ground of `biome_v2`: the graph's height at every block corner.

use std::array::from_fn;

use orogen_runtime::Error;

use super::{Column, Land, Plot, Wilderness, chunk_of, corners_of, middle, on_plaza, whole_blocks};
use crate::builtin::Biome;
use crate::builtin::biome::{Climate, Relief};
use crate::builtin::fields::{Field, Reader};
use crate::builtin::pack::FIGURES;

/// The most that the ground may fall, in blocks, across a chunk with a clearing.
pub const CLEARING_FALL: f32 = 4.0;
/// Below this level, water is the sea and land is its shore. Any other water is a lake.
pub const COAST_BELOW_LEVEL: f32 = 0.55;

/// Snow slides off a mountain where it falls by more than this across one column.
const SNOWY_FALL: f32 = 0.95;

pub struct Smooth {
    reader: Reader,
    /// The chunk that was plotted last, and its columns.
    plotted: Option<([i32; 2], [Column; 256])>,
    /// Scratch for reading scattered places.
    blocks: Vec<[i32; 3]>,
    heights: Vec<f64>,
    fields: [Vec<f64>; 4],
}

/// What a column needs besides its corners.
const COLUMN_FIELDS: [Field; 4] =
    [Field::SmoothLevel, Field::Temperature, Field::Moisture, Field::Spookiness];

impl Smooth {
    pub fn new(reader: Reader) -> Self {
        Self { reader, plotted: None, blocks: Vec::new(), heights: Vec::new(), fields: Default::default() }
    }
}

/// A column of `chunk`, from the heights at its corners and its [`COLUMN_FIELDS`].
fn column(chunk: [i32; 2], corners: [f32; 4], [level, climate @ ..]: [f32; 4]) -> Column {
    let figures = &*FIGURES;
    let height = middle(corners);
    let sea_level = figures.sea_level;
    let relief = match () {
        _ if on_plaza(chunk) => Relief::Plaza,
        _ if level < COAST_BELOW_LEVEL && height < sea_level => Relief::Sea,
        _ if level < COAST_BELOW_LEVEL => Relief::Shore,
        _ if level >= figures.mountain_level as f32 => Relief::Mountain,
        _ => Relief::Inland,
    };
    let climate =
        Climate::new(climate).cooled(f64::from(height - sea_level) / f64::from(figures.level_height));
    let mut column = Column::new(whole_blocks(height, sea_level), sea_level, climate, relief);
    let [north_west, north_east, south_west, south_east] = corners;
    let fall = (north_west - south_east).abs().max((north_east - south_west).abs());
    if column.biome == Biome::SnowyMountains && fall > SNOWY_FALL {
        column.cover = column.soil;
    }
    column
}

impl Land for Smooth {
    fn plot(&mut self, chunk: [i32; 2]) -> Result<Plot, Error> {
        let min = chunk.map(|chunk| chunk * 16);
        let mut corners = [0.0; 17 * 17];
        let mut fields = [[0.0; 256]; COLUMN_FIELDS.len()];
        self.reader.grid(Field::SmoothGround, min, 1, &mut corners)?;
        for (field, out) in COLUMN_FIELDS.into_iter().zip(&mut fields) {
            self.reader.grid(field, min, 1, out)?;
        }
        let columns = from_fn(|index| {
            column(chunk, corners_of(&corners, index), from_fn(|field| fields[field][index]))
        });
        self.plotted = Some((chunk, columns));
        Ok(Plot { corners, columns, sea_level: FIGURES.sea_level })
    }
}

impl Wilderness for Smooth {
    fn clearing_fall(&self) -> f32 {
        CLEARING_FALL
    }

    fn columns(&mut self, places: &[[i32; 2]], out: &mut Vec<Column>) -> Result<(), Error> {
        let known = |place: [i32; 2]| {
            let (_, columns) = self.plotted.as_ref().filter(|(chunk, _)| *chunk == chunk_of(place))?;
            Some(columns[((place[0] & 15) + 16 * (place[1] & 15)) as usize])
        };
        let unknown = places.iter().filter(|&&place| known(place).is_none());
        let corners = |&[x, z]: &[i32; 2]| [[x, 0, z], [x + 1, 0, z], [x, 0, z + 1], [x + 1, 0, z + 1]];
        self.blocks.clear();
        self.blocks.extend(unknown.clone().flat_map(corners));
        self.reader.points(Field::SmoothGround, &self.blocks, &mut self.heights)?;
        self.blocks.clear();
        self.blocks.extend(unknown.map(|&[x, z]| [x, 0, z]));
        for (field, values) in COLUMN_FIELDS.into_iter().zip(&mut self.fields) {
            self.reader.points(field, &self.blocks, values)?;
        }
        out.clear();
        let mut read = 0;
        for &place in places {
            out.push(known(place).unwrap_or_else(|| {
                let corners = from_fn(|corner| self.heights[4 * read + corner] as f32);
                let fields = from_fn(|field| self.fields[field][read] as f32);
                read += 1;
                column(chunk_of(place), corners, fields)
            }));
        }
        Ok(())
    }
}
