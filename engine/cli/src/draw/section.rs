//! A vertical cut through the terrain, along any line.

use anyhow::Result;
use orogen::{ChunkFiller, Sampler, SolidMask, Substance, Volume};
use orogen_draw::{Color, Picture, Ramp, paint};
use rayon::prelude::*;

use super::{Progress, World, check_size};

/// By share of the world's height.
const SKY: Ramp = Ramp(&[(0.3, 0xe3f0f7), (1.0, 0x7fb2e0)]);
/// By share of the world's height.
const ROCK: Ramp = Ramp(&[(0.0, 0x6c6c74), (0.3, 0x908e8c), (0.7, 0xaaa6a0)]);
/// By blocks below the water's surface.
const WATER: Ramp = Ramp(&[(0.0, 0x55b0dc), (48.0, 0x1f5aa3)]);

const TOP: Color = Color::hex(0x5f9a48);
const SOIL: Color = Color::hex(0x7d6c56);
const CAVE: Color = Color::hex(0x1d1a20);
const LAVA: Color = Color::hex(0xff7a1a);

/// Where the blocks come from.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there is one for each thread")]
pub enum Source {
    /// The settings' own blocks, with their aquifers.
    Blocks(ChunkFiller),
    /// Any function: solid above zero, and sea wherever else is below the sea level.
    Density(Sampler),
}

impl Source {
    fn substances(&mut self, world: &World, volume: &Volume) -> Result<Vec<Substance>, orogen::Error> {
        let mut substances = vec![Substance::Air; volume.samples()];
        match self {
            Self::Blocks(filler) => filler.substances(volume, &mut substances)?,
            Self::Density(sampler) => {
                let mut solid = SolidMask::default();
                sampler.solid(volume, &mut solid)?;
                let width = volume.size()[0] as usize;
                for (column, blocks) in substances.chunks_mut(world.height as usize).enumerate() {
                    for (up, block) in blocks.iter_mut().enumerate() {
                        if solid.get([column % width, up, column / width]) {
                            *block = Substance::Solid;
                        } else if world.min_y + (up as i32) < world.sea_level {
                            *block = world.sea;
                        }
                    }
                }
            }
        }
        Ok(substances)
    }
}

/// A picture with one pixel across for each column of `line`, whose `rows` span the world's height.
pub fn draw(
    source: Source,
    world: &World,
    line: &[[i32; 2]],
    rows: u32,
    progress: Progress,
) -> Result<Picture> {
    let size = [line.len() as u32, rows];
    check_size(size)?;
    let same_chunk = |a: &[i32; 2], b: &[i32; 2]| a.map(|at| at >> 4) == b.map(|at| at >> 4);
    let runs: Vec<_> = line.chunk_by(same_chunk).collect();
    let draw_run = |source: &mut Source, run: &&[[i32; 2]]| {
        paint_run(source, world, run, rows).inspect(|_| progress(run.len() as u64))
    };
    let painted: Vec<_> = runs.par_iter().map_with(source, draw_run).collect::<Result<_, _>>()?;
    let columns: Vec<_> = painted.into_iter().flatten().collect();
    Ok(paint(size, |[x, y]| columns[x][y]))
}

/// The pixels of some columns of one chunk, each from the top down.
fn paint_run(
    source: &mut Source,
    world: &World,
    run: &[[i32; 2]],
    rows: u32,
) -> Result<Vec<Vec<Color>>, orogen::Error> {
    let min = [0, 1].map(|axis| run.iter().fold(i32::MAX, |min, column| min.min(column[axis])));
    let size =
        [0, 1].map(|axis| run.iter().fold(0, |size, column| size.max(column[axis].abs_diff(min[axis]) + 1)));
    let volume = Volume::new([min[0], world.min_y, min[1]], [size[0], world.height, size[1]], [1; 3])?;
    let substances = source.substances(world, &volume)?;
    let (height, rows) = (world.height as usize, rows as usize);
    let pixels = |&[x, z]: &[i32; 2]| {
        let first = volume.index([x.abs_diff(min[0]) as usize, 0, z.abs_diff(min[1]) as usize]);
        let colors = colors(&substances[first..][..height]);
        (0..rows).map(|row| colors[(2 * row + 1) * height / (2 * rows)]).collect()
    };
    Ok(run.iter().map(pixels).collect())
}

/// The colour of each block of a column, from the top down.
fn colors(column: &[Substance]) -> Vec<Color> {
    let top = column.iter().rposition(|&block| block == Substance::Solid);
    let bottom = column.iter().position(|&block| block != Substance::Air).unwrap_or(0);
    let mut water_above = 0;
    let color = |(up, &block): (usize, &Substance)| {
        let below_top = top.and_then(|top| top.checked_sub(up));
        let share = up as f32 / column.len() as f32;
        let color = match (block, below_top) {
            (Substance::Solid, Some(0)) if water_above == 0 => TOP,
            (Substance::Solid, _) => SOIL.mix(ROCK.at(share), below_top.unwrap_or(0) as f32 / 5.0),
            (Substance::Water, _) => WATER.at(water_above as f32),
            (Substance::Lava, _) => LAVA,
            (_, Some(_)) if up > bottom => CAVE,
            _ => SKY.at(share),
        };
        water_above = if block == Substance::Water { water_above + 1 } else { 0 };
        color
    };
    column.iter().enumerate().rev().map(color).collect()
}
