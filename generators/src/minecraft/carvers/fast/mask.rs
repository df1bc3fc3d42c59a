//! The blocks that blobs reach, as bits.

use std::ops::RangeInclusive;

use orogen_frontend::carver::CutOrder;
use orogen_runtime::Error;

use crate::minecraft::carvers::World;
use crate::minecraft::math::floor;
use crate::minecraft::words::{Words, occupied};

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

/// One of a blob's heights.
#[derive(Clone, Copy)]
struct Slice {
    /// What the height adds to a block's squared distance from the centre.
    rise: f64,
    /// What a canyon multiplies the horizontal part of that distance by.
    width: f64,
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
    /// Whether strokes are noted as blobs are added.
    keeps_order: bool,
    layers: Vec<Words>,
    /// Whether each layer has any bit.
    is_touched: Vec<bool>,
    strokes: Vec<Stroke>,
    slices: Vec<Slice>,
}

impl Mask {
    /// Empties it for `chunk`. Blocks above `highest` will be left out.
    pub fn reset(&mut self, world: World<'_>, chunk: [i32; 2], highest: i32) {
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
        self.layers.iter().enumerate().filter(|(layer, _)| self.is_touched[*layer])
    }

    /// The blocks of the chunk that a blob may reach along x (axis 0) or z (axis 1), counted from its corner.
    #[inline(always)]
    fn across(&self, axis: usize, centre: f64, radius: f64) -> RangeInclusive<i32> {
        let corner = self.corner[axis];
        let first = floor(centre - radius).saturating_sub(1).saturating_sub(corner).max(0);
        first..=floor(centre + radius).saturating_sub(corner).min(15)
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
        spend((xs.clone().count() * zs.clone().count()) as u64 * (top - bottom + 1) as u64)?;

        self.slices.clear();
        let mut lowest_slice = bottom;
        for block_y in bottom..top + 1 {
            let b = ((f64::from(block_y) - 0.5) - y) / vertical;
            match profile {
                Profile::Cave { floor } if b <= floor && self.slices.is_empty() => lowest_slice += 1,
                // A negative radius turns the blob over, and its floor then cuts off the top.
                Profile::Cave { floor } if b <= floor => break,
                Profile::Cave { .. } => self.slices.push(Slice { rise: b * b, width: 1.0 }),
                Profile::Canyon => {
                    let width = widths[(block_y - self.low - 1) as usize].into();
                    self.slices.push(Slice { rise: b * b / 6.0, width });
                }
            }
        }
        let square = |block: i32, centre: f64| {
            let offset = ((f64::from(block) + 0.5) - centre) / horizontal;
            offset * offset
        };
        let mut along_z = [0.0; 16];
        zs.clone().for_each(|block| along_z[block as usize] = square(self.corner[1] + block, z));
        for block_x in xs {
            let a = square(self.corner[0] + block_x, x);
            for block_z in zs.clone() {
                let c = along_z[block_z as usize];
                if a + c >= 1.0 {
                    continue;
                }
                let column = (block_x + 16 * block_z) as u8;
                match profile {
                    Profile::Cave { .. } => {
                        self.add_column(carver, column, lowest_slice, |slice| (a + slice.rise) + c >= 1.0)
                    }
                    Profile::Canyon => self.add_column(carver, column, lowest_slice, |slice| {
                        (a + c) * slice.width + slice.rise >= 1.0
                    }),
                }
            }
        }
        Ok(())
    }

    /// Adds the blocks of one column that are not left out. The slices start at the height `bottom`.
    #[inline(always)]
    fn add_column(&mut self, carver: usize, column: u8, bottom: i32, is_left_out: impl Fn(&Slice) -> bool) {
        let first = (bottom - self.low) as usize;
        let mut end = first + self.slices.len();
        let mut starts_run = true;
        while end > first {
            let layer = (end - 1) / 16;
            let start = first.max(16 * layer);
            let slices = self.slices[start - first..end - first].iter().rev();
            let reached =
                slices.fold(0, |bits, slice| bits << 1 | u16::from(!is_left_out(slice))) << (start % 16);
            let word = &mut self.layers[layer][usize::from(column)];
            let blocks = reached & !*word;
            *word |= reached;
            self.is_touched[layer] |= reached != 0;
            if self.keeps_order && blocks != 0 {
                self.strokes.push(Stroke {
                    carver: carver as u32,
                    column,
                    layer: layer as u8,
                    blocks,
                    starts_run,
                });
                starts_run = false;
            }
            end = start;
        }
    }

    /// Every block once, in the order in which the game cuts them.
    pub fn strokes(&mut self) -> &[Stroke] {
        if !self.keeps_order {
            self.list_runs();
        }
        &self.strokes
    }

    /// Lists the unbroken runs of each column from the lowest up, but the strokes of each run from its top down.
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

/// Whether the run of `blocks` goes on in the layer above.
fn goes_on_above(layers: &[Words], layer: usize, column: usize, blocks: u16) -> bool {
    blocks >> 15 != 0 && layers.get(layer + 1).is_some_and(|above| above[column] & 1 != 0)
}
