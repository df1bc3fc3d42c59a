//! The bands of terracotta in the badlands.

use orogen_frontend::block::BlockId;
use orogen_frontend::material::{BandColour, Bands};
use orogen_runtime::random::Source;

use crate::minecraft::math::floor;

/// The bands repeat after this many blocks.
const PERIOD: usize = 192;

/// A world's colour for each height.
pub(super) struct BandTable([BandColour; PERIOD]);

impl BandTable {
    /// Draws the table as the game does. Every number here is the game's.
    pub fn draw(mut random: Source) -> Self {
        let mut table = Self([BandColour::Plain; PERIOD]);
        table.add_orange_lines(&mut random);
        for (colour, least_width) in [(BandColour::Yellow, 1), (BandColour::Brown, 2), (BandColour::Red, 1)] {
            for _ in 0..6 + random.below(10) {
                let width = least_width + random.below(3);
                let start = random.below(PERIOD as i32);
                (start..start + width).for_each(|height| table.set(height, colour));
            }
        }
        table.add_white_lines(&mut random);
        table
    }

    fn add_orange_lines(&mut self, random: &mut Source) {
        let mut height = 0;
        while height < PERIOD as i32 {
            height += random.below(5) + 2;
            self.set(height - 1, BandColour::Orange);
        }
    }

    /// Each may have a grey edge on either side.
    fn add_white_lines(&mut self, random: &mut Source) {
        let last = PERIOD as i32 - 1;
        let mut height = 0;
        for _ in 0..9 + random.below(7) {
            if height > last {
                break;
            }
            self.set(height, BandColour::White);
            if height > 1 && random.bool() {
                self.set(height - 1, BandColour::LightGray);
            }
            if height < last && random.bool() {
                self.set(height + 1, BandColour::LightGray);
            }
            height += random.below(16) + 4;
        }
    }

    fn set(&mut self, height: i32, colour: BandColour) {
        if let Some(band) = self.0.get_mut(height as usize) {
            *band = colour;
        }
    }

    /// The block at `y`, in a column where the bands' noise has the value `offset_noise`.
    #[inline]
    pub fn block(&self, bands: &Bands, y: i32, offset_noise: f64) -> BlockId {
        let height = y.wrapping_add(floor(offset_noise * 4.0 + 0.5));
        bands.blocks[self.0[height.rem_euclid(PERIOD as i32) as usize] as usize]
    }
}
