//! Rectangles of the world, seen from above.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Progress, check_size};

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
        let [across, down] = self.size.map(|size| size.div_ceil(TILE));
        let corner = |tile: u32| [tile % across * TILE, tile / across * TILE];
        let compute = |worker: &mut W, index: u32| {
            let corner = corner(index);
            let size = [0, 1].map(|axis| TILE.min(self.size[axis] - corner[axis]));
            let tile = Self { min: self.column(corner), size, scale: self.scale };
            let mut values = vec![T::default(); tile.area()];
            fill(worker, tile, &mut values)?;
            progress(values.len() as u64);
            Ok(values)
        };
        let tiles: Vec<Vec<T>> =
            (0..across * down).into_par_iter().map_with(worker, compute).collect::<Result<_>>()?;

        let mut values = Vec::with_capacity(self.area());
        for z in 0..self.size[1] {
            for x in 0..across {
                let width = TILE.min(self.size[0] - x * TILE) as usize;
                let tile = &tiles[(z / TILE * across + x) as usize];
                values.extend_from_slice(&tile[(z % TILE) as usize * width..][..width]);
            }
        }
        Ok(values)
    }
}
