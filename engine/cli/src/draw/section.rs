//! A vertical cut through the terrain, along any line.

use anyhow::Result;
use orogen::{Error, Volume};
use orogen_draw::section::{self, Column};
use rayon::prelude::*;

use super::{Chunks, Picture, Progress, Source, World, check_picture, chunk_of, within_chunk};

/// What is cut through.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one for each thread")]
pub enum Subject {
    Blocks(Chunks),
    /// Bare rock and fluids.
    Substances(Source),
}

/// A picture with one pixel across for each column of `line`, whose `rows` span the world's height.
pub fn draw(
    subject: Subject,
    world: &World,
    line: &[[i32; 2]],
    rows: u32,
    progress: Progress,
) -> Result<Picture> {
    Ok(section::draw(&columns(subject, world, line, rows, progress)?, rows))
}

/// The columns of `line`, with no more blocks than a picture of so many `rows` shows.
pub fn columns(
    subject: Subject,
    world: &World,
    line: &[[i32; 2]],
    rows: u32,
    progress: Progress,
) -> Result<Vec<Column>> {
    check_picture([line.len() as u32, rows])?;
    let runs: Vec<_> = line.chunk_by(|&a, &b| chunk_of(a) == chunk_of(b)).collect();
    let cut = |subject: &mut Subject, run: &&[[i32; 2]]| {
        let columns = subject.columns(world, run)?;
        progress(run.len() as u64);
        Ok(columns.into_iter().map(|column| column.thinned(rows)).collect())
    };
    let runs: Vec<Vec<Column>> = runs.par_iter().map_with(subject, cut).collect::<Result<_>>()?;
    Ok(runs.into_iter().flatten().collect())
}

impl Subject {
    /// The columns of `run`, which are all in one chunk.
    fn columns(&mut self, world: &World, run: &[[i32; 2]]) -> Result<Vec<Column>, Error> {
        match self {
            Self::Blocks(chunks) => {
                let chunk = chunks.at(chunk_of(run[0]))?;
                Ok(run.iter().map(|&column| Column::of_chunk(&chunk, within_chunk(column), world)).collect())
            }
            Self::Substances(source) => {
                let min = [0, 1].map(|axis| run.iter().map(|column| column[axis]).fold(i32::MAX, i32::min));
                let max = [0, 1].map(|axis| run.iter().map(|column| column[axis]).fold(i32::MIN, i32::max));
                let size = [max[0].abs_diff(min[0]) + 1, world.height, max[1].abs_diff(min[1]) + 1];
                let volume = Volume::new([min[0], world.min_y, min[1]], size, [1; 3])?;
                let substances = source.substances(world, &volume)?;
                let column = |&[x, z]: &[i32; 2]| {
                    let first = volume.index([x.abs_diff(min[0]) as usize, 0, z.abs_diff(min[1]) as usize]);
                    Column::of_substances(&substances[first..][..world.height as usize])
                };
                Ok(run.iter().map(column).collect())
            }
        }
    }
}
