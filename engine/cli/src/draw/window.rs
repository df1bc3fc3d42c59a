//! Rectangles of the world, seen from above.

use std::ops::Range;

use anyhow::{Context, Result};
use orogen::Volume;
use rayon::prelude::*;

use super::{Progress, World, check_picture, check_size};

/// Columns along the side of one parallel job.
const TILE: u32 = 64;

/// A grid of columns, one for each pixel, which lies inside the 32-bit coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    min: [i32; 2],
    size: [u32; 2],
    scale: u32,
}

impl Window {
    /// `size` columns from `min`, `scale` blocks apart. Each is `[x, z]`, and no size is 0.
    pub fn new(min: [i64; 2], size: [u32; 2], scale: u32) -> Result<Self> {
        check_size(size)?;
        let first = |axis: usize| {
            let last = i128::from(min[axis]) + i128::from(size[axis] - 1) * i128::from(scale);
            i32::try_from(last).ok().and(i32::try_from(min[axis]).ok())
        };
        let (x, z) = first(0).zip(first(1)).context("the area reaches past the 32-bit coordinates")?;
        Ok(Self { min: [x, z], size, scale })
    }

    /// The window around `center`, moved by less than a pixel so that its columns are at multiples of
    /// `scale`. Those are often corners of interpolation cells, which are the cheapest columns.
    pub fn around(center: [i32; 2], size: [u32; 2], scale: u32) -> Result<Self> {
        check_picture(size)?;
        let step = i64::from(scale);
        let min = |axis: usize| {
            (i64::from(center[axis]).div_euclid(step) - i64::from(size[axis] / 2)).saturating_mul(step)
        };
        Self::new([min(0), min(1)], size, scale)
    }

    /// The same window with `margin` more pixels on every side.
    pub fn grown(&self, margin: u32) -> Result<Self> {
        let min = self.min.map(|min| i64::from(min) - i64::from(margin) * i64::from(self.scale));
        Self::new(min, self.size.map(|size| size + 2 * margin), self.scale)
    }

    pub fn min(&self) -> [i32; 2] {
        self.min
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn scale(&self) -> u32 {
        self.scale
    }

    /// The number of columns.
    pub fn area(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// Every column, x fastest.
    pub fn columns(&self) -> impl Iterator<Item = [i32; 2]> {
        (0..self.size[1]).flat_map(move |z| (0..self.size[0]).map(move |x| self.column([x, z])))
    }

    /// Where one of its columns is in [`columns`](Self::columns).
    pub fn index_of(&self, column: [i32; 2]) -> usize {
        let [x, z] = [0, 1].map(|axis| (column[axis].abs_diff(self.min[axis]) / self.scale) as usize);
        x + self.size[0] as usize * z
    }

    /// Every block of its columns in `world`.
    pub fn volume(&self, world: &World) -> Result<Volume, orogen::Error> {
        let min = [self.min[0], world.min_y, self.min[1]];
        Volume::new(min, [self.size[0], world.height, self.size[1]], [self.scale, 1, self.scale])
    }

    fn column(&self, pixel: [u32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| self.min[axis].wrapping_add_unsigned(pixel[axis] * self.scale))
    }

    /// One value for each column, x fastest. Clones of `worker` compute them in parallel, a tile at a time.
    pub fn compute<W: Clone + Send, T: Copy + Default + Send>(
        &self,
        worker: W,
        progress: Progress,
        fill: impl Fn(&mut W, Self, &mut [T]) -> Result<(), orogen::Error> + Sync,
    ) -> Result<Vec<T>> {
        let tiles = |size: u32| (0..size).step_by(TILE as usize).map(|at| at..size.min(at + TILE)).collect();
        self.compute_parts(self.size.map(tiles), worker, progress, fill)
    }

    /// As [`compute`](Self::compute), but `fill` is given all the columns of one chunk at a time.
    pub fn compute_by_chunk<W: Clone + Send, T: Copy + Default + Send>(
        &self,
        worker: W,
        progress: Progress,
        fill: impl Fn(&mut W, Self, &mut [T]) -> Result<(), orogen::Error> + Sync,
    ) -> Result<Vec<T>> {
        let runs = |axis: usize| {
            let chunk = |&pixel: &u32| self.min[axis].wrapping_add_unsigned(pixel * self.scale) >> 4;
            let pixels: Vec<_> = (0..self.size[axis]).collect();
            pixels
                .chunk_by(|a, b| chunk(a) == chunk(b))
                .map(|run| run[0]..run[0] + run.len() as u32)
                .collect()
        };
        self.compute_parts([0, 1].map(runs), worker, progress, fill)
    }

    /// Computes each rectangle that one of the runs of pixels `across` makes with one of those `down`.
    fn compute_parts<W: Clone + Send, T: Copy + Default + Send>(
        &self,
        [across, down]: [Vec<Range<u32>>; 2],
        worker: W,
        progress: Progress,
        fill: impl Fn(&mut W, Self, &mut [T]) -> Result<(), orogen::Error> + Sync,
    ) -> Result<Vec<T>> {
        let compute = |worker: &mut W, index: usize| {
            let [x, z] = [&across[index % across.len()], &down[index / across.len()]];
            let size = [x.len() as u32, z.len() as u32];
            let part = Self { min: self.column([x.start, z.start]), size, scale: self.scale };
            let mut values = vec![T::default(); part.area()];
            fill(worker, part, &mut values)?;
            progress(values.len() as u64);
            Ok(values)
        };
        let jobs = (0..across.len() * down.len()).into_par_iter();
        let parts: Vec<Vec<T>> = jobs.map_with(worker, compute).collect::<Result<_>>()?;

        let mut values = Vec::with_capacity(self.area());
        for (band, rows) in parts.chunks(across.len()).zip(&down) {
            for row in 0..rows.len() {
                for (part, run) in band.iter().zip(&across) {
                    values.extend_from_slice(&part[row * run.len()..][..run.len()]);
                }
            }
        }
        Ok(values)
    }
}
