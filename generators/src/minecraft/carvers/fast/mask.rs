//! The blocks that blobs reach, as bits.

use std::ops::Range;

use orogen_frontend::carver::CutOrder;
use orogen_runtime::Error;

use crate::minecraft::carvers::World;
use crate::minecraft::math::floor;
use crate::minecraft::words::{Words, below, occupied, union};

pub(super) struct Blob {
    pub centre: [f64; 3],
    /// The two radii.
    pub horizontal: f64,
    pub vertical: f64,
    pub profile: Profile,
}

/// What a blob leaves out of its ellipsoid, or adds to it.
#[derive(Clone, Copy)]
pub(super) enum Profile {
    /// It is cut off flat at this share of its vertical radius.
    Cave { floor: f64 },
    /// It is narrowed by the canyon's width at each height.
    Canyon,
}

/// Some blocks of one column of one layer, which a carver cuts from the top down.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub carver: u32,
    pub column: u8,
    /// Counted from the bottom of the frame.
    pub layer: u8,
    pub blocks: u16,
    /// If false, it goes on from the stroke before it.
    pub starts_run: bool,
}

/// A blob within one layer.
struct Slice {
    layer: usize,
    /// The heights at which it can reach a block.
    heights: u16,
    /// What each height adds to a block's squared distance from the centre.
    rises: [f64; 16],
    /// What a canyon multiplies the horizontal part of that distance by.
    widths: [f64; 16],
}

#[derive(Default)]
pub(super) struct Mask {
    /// The x and z of the chunk's first block.
    corner: [i32; 2],
    /// The y of the frame's bottom, which the first layer starts at.
    low: i32,
    /// The lowest and the highest y that count.
    bottom: i32,
    top: i32,
    /// For each column, the height from which no block counts. Empty before the first chunk.
    floors: Vec<i32>,
    /// Whether strokes are noted as blobs are added.
    keeps_order: bool,
    layers: Vec<Words>,
    /// Whether each layer may have any bit.
    is_touched: Vec<bool>,
    strokes: Vec<Stroke>,
    slices: Vec<Slice>,
}

impl Mask {
    /// Empties it for `chunk`. Each column's blocks from its entry of `floors` up will be left out.
    #[inline(always)]
    pub fn reset(&mut self, world: World<'_>, chunk: [i32; 2], floors: [i32; 256]) {
        let highest = floors.into_iter().fold(i32::MIN, i32::max) - 1;
        self.floors.clear();
        self.floors.extend(floors);
        self.corner = chunk.map(|chunk| 16 * chunk);
        self.low = world.frame.low;
        self.bottom = *world.reachable().start();
        self.top = highest.min(*world.reachable().end());
        self.keeps_order = world.carvers.order == CutOrder::AsReached;
        self.layers.resize(world.frame.span as usize / 16, [0; 256]);
        self.is_touched.resize(self.layers.len(), false);
        for (layer, is_touched) in self.layers.iter_mut().zip(&mut self.is_touched) {
            if std::mem::take(is_touched) {
                *layer = [0; 256];
            }
        }
        self.strokes.clear();
    }

    /// The highest y that counts.
    pub fn top(&self) -> i32 {
        self.top
    }

    /// The layers that have any bit, lowest first.
    pub fn touched(&self) -> impl DoubleEndedIterator<Item = (usize, &Words)> + Clone {
        self.layers.iter().enumerate().filter(|&(layer, words)| self.is_touched[layer] && union(words) != 0)
    }

    /// The blocks of the chunk that a blob may reach along x (axis 0) or z (axis 1), counted from its corner.
    #[inline(always)]
    fn across(&self, axis: usize, centre: f64, radius: f64) -> Range<i32> {
        let corner = self.corner[axis];
        let first = floor(centre - radius).saturating_sub(1).saturating_sub(corner).max(0);
        first..floor(centre + radius).saturating_sub(corner).min(15) + 1
    }

    /// Adds the blocks that `blob` reaches, after telling `spend` how many it will test.
    #[inline(always)]
    pub fn add(
        &mut self,
        blob: &Blob,
        carver: usize,
        widths: &[f32],
        spend: impl FnOnce(u64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Blob { centre: [x, y, z], horizontal, vertical, profile } = *blob;
        let bottom = floor(y - vertical).max(self.bottom);
        let top = floor(y + vertical).saturating_add(1).min(self.top);
        let xs = self.across(0, x, horizontal);
        let zs = self.across(1, z, horizontal);
        let is_far =
            |centre: f64, corner: i32| (centre - f64::from(corner + 8)).abs() > 16.0 + 2.0 * horizontal;
        if bottom > top
            || xs.is_empty()
            || zs.is_empty()
            || is_far(x, self.corner[0])
            || is_far(z, self.corner[1])
        {
            return Ok(());
        }
        spend((xs.len() * zs.len()) as u64 * (top - bottom + 1) as u64)?;

        self.slice(blob, bottom..top + 1, widths);
        let mut along_x = [0.0; 16];
        let mut along_z = [0.0; 16];
        for (squares, corner, centre) in
            [(&mut along_x, self.corner[0], x), (&mut along_z, self.corner[1], z)]
        {
            for (square, block) in squares.iter_mut().zip(0..16) {
                let offset = ((f64::from(corner + block) + 0.5) - centre) / horizontal;
                *square = offset * offset;
            }
        }
        for block_x in xs {
            let a = along_x[block_x as usize % 16];
            for block_z in zs.clone() {
                let c = along_z[block_z as usize % 16];
                let column = (block_x + 16 * block_z) as u8;
                match profile {
                    _ if a + c >= 1.0 || self.floors[usize::from(column)] <= bottom => {}
                    Profile::Cave { .. } => self.add_column(carver, column, |rise, _| (a + rise) + c),
                    Profile::Canyon => self.add_column(carver, column, |rise, width| (a + c) * width + rise),
                }
            }
        }
        Ok(())
    }

    /// Cuts `blob` into slices at some `heights`, highest first.
    #[inline(always)]
    fn slice(&mut self, blob: &Blob, heights: Range<i32>, widths: &[f32]) {
        self.slices.clear();
        let layer_of = |y: i32| (y - self.low) as usize / 16;
        for layer in (layer_of(heights.start)..layer_of(heights.end - 1) + 1).rev() {
            let base = self.low + 16 * layer as i32;
            let mut offsets = [0.0; 16];
            for (offset, bit) in offsets.iter_mut().zip(0..16) {
                *offset = ((f64::from(base + bit) - 0.5) - blob.centre[1]) / blob.vertical;
            }
            let heights = below(heights.end, base) & !below(heights.start, base);
            let mut slice = Slice { layer, heights, rises: offsets, widths: [1.0; 16] };
            slice.rises.iter_mut().for_each(|rise| *rise *= *rise);
            match blob.profile {
                Profile::Cave { floor } => slice.heights &= !heights_where(|bit| offsets[bit] <= floor),
                Profile::Canyon => {
                    for bit in 0..16 {
                        slice.rises[bit] /= 6.0;
                        // A height takes the width of the one below. No blob reaches the lowest.
                        slice.widths[bit] = widths[(16 * layer + bit).saturating_sub(1)].into();
                    }
                }
            }
            self.is_touched[layer] = true;
            self.slices.push(slice);
        }
    }

    /// Adds the blocks of one column whose `distance` is not 1 or more. That is given a height's rise and width.
    #[inline(always)]
    fn add_column(&mut self, carver: usize, column: u8, distance: impl Fn(f64, f64) -> f64) {
        let floor = self.floors[usize::from(column)];
        let mut starts_run = true;
        for slice in &self.slices {
            let left_out = heights_where(|bit| distance(slice.rises[bit], slice.widths[bit]) >= 1.0);
            let reached = slice.heights & !left_out & below(floor, self.low + 16 * slice.layer as i32);
            let word = &mut self.layers[slice.layer][usize::from(column)];
            let blocks = reached & !*word;
            *word |= reached;
            if self.keeps_order && blocks != 0 {
                let layer = slice.layer as u8;
                self.strokes.push(Stroke { carver: carver as u32, column, layer, blocks, starts_run });
                starts_run = false;
            }
        }
    }

    /// Every block once, in the order in which the game cuts them.
    #[inline(always)]
    pub fn strokes(&mut self) -> &[Stroke] {
        if !self.keeps_order {
            self.list_runs();
        }
        &self.strokes
    }

    /// Lists the unbroken runs of each column from the lowest up, but the strokes of each run from its top down.
    #[inline(always)]
    fn list_runs(&mut self) {
        let touched: Vec<_> = (0..self.layers.len()).filter(|&layer| self.is_touched[layer]).collect();
        let mut any = [0; 256];
        for &layer in &touched {
            any.iter_mut().zip(&self.layers[layer]).for_each(|(any, word)| *any |= word);
        }
        for column in occupied(&any) {
            let mut run_start = self.strokes.len();
            for &layer in &touched {
                let mut word = self.layers[layer][column];
                while word != 0 {
                    // Adding the lowest bit carries through the lowest run, and so clears it.
                    let rest = word & word.wrapping_add(word & word.wrapping_neg());
                    let blocks = word ^ rest;
                    word = rest;
                    let goes_on = goes_on_above(&self.layers, layer, column, blocks);
                    self.strokes.push(Stroke {
                        carver: 0,
                        column: column as u8,
                        layer: layer as u8,
                        blocks,
                        starts_run: !goes_on,
                    });
                    if !goes_on {
                        self.strokes[run_start..].reverse();
                        run_start = self.strokes.len();
                    }
                }
            }
        }
    }
}

/// The heights of a layer that pass `test`.
#[inline(always)]
fn heights_where(test: impl Fn(usize) -> bool) -> u16 {
    // Words as wide as the numbers that are compared keep the whole loop in one kind of vector.
    let mut heights = 0_u64;
    for bit in 0..16 {
        heights |= if test(bit) { 1 << bit } else { 0 };
    }
    heights as u16
}

/// Whether the run of `blocks` goes on in the layer above.
fn goes_on_above(layers: &[Words], layer: usize, column: usize, blocks: u16) -> bool {
    blocks >> 15 != 0 && layers.get(layer + 1).is_some_and(|above| above[column] & 1 != 0)
}
