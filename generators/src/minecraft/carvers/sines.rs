//! The game's table of sines.
//!
//! It has 256 KiB, and a walk reads it at random, so most reads would miss the cache. Each entry is therefore computed,
//! as the sine of the sum of two angles from two small tables. That gives every one of the game's entries, bit for bit.

use std::array;
use std::sync::LazyLock;

use orogen_frontend::carver::SineIndex;

const ENTRIES: usize = 1 << 16;
/// Entries for each radian: 65,536 / 2π.
const SCALE: f64 = 10430.378350470453;
const QUARTER_TURN: f64 = (ENTRIES / 4) as f64;

#[derive(Clone, Copy)]
struct Angle {
    sin: f64,
    cos: f64,
}

/// The angles of the high and of the low byte of an index.
struct Parts {
    coarse: [Angle; 256],
    fine: [Angle; 256],
}

static PARTS: LazyLock<Parts> = LazyLock::new(|| {
    let angle =
        |index: usize| Angle { sin: libm::sin(index as f64 / SCALE), cos: libm::cos(index as f64 / SCALE) };
    Parts { coarse: array::from_fn(|byte| angle(byte << 8)), fine: array::from_fn(angle) }
});

/// Sines and cosines as one version of the game looks them up.
#[derive(Clone, Copy)]
pub(super) struct Sines {
    parts: &'static Parts,
    index: SineIndex,
}

impl Sines {
    pub fn new(index: SineIndex) -> Self {
        Self { parts: &PARTS, index }
    }

    #[inline(always)]
    pub fn sin(self, angle: f32) -> f32 {
        match self.index {
            SineIndex::Single => self.entry(((angle * SCALE as f32) as i32).into()),
            SineIndex::Double => self.entry((f64::from(angle) * SCALE) as i64),
        }
    }

    /// The index is cut toward zero after the quarter turn is added, so it is not the sine's plus a constant.
    #[inline(always)]
    pub fn cos(self, angle: f32) -> f32 {
        match self.index {
            SineIndex::Single => self.entry(((angle * SCALE as f32 + QUARTER_TURN as f32) as i32).into()),
            SineIndex::Double => self.entry((f64::from(angle) * SCALE + QUARTER_TURN) as i64),
        }
    }

    #[inline(always)]
    fn entry(self, index: i64) -> f32 {
        let coarse = self.parts.coarse[usize::from((index >> 8) as u8)];
        let fine = self.parts.fine[usize::from(index as u8)];
        (coarse.sin * fine.cos + coarse.cos * fine.sin) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_and_its_look_ups_are_the_games() {
        let sines = Sines::new(SineIndex::Double);
        let table = (0..ENTRIES as i64).map(|index| sines.entry(index));
        let mix = |hash: u64, sine: f32| (hash ^ u64::from(sine.to_bits())).wrapping_mul(0x100_0000_01B3);
        assert_eq!(table.fold(0xCBF2_9CE4_8422_2325, mix), 0x21CB_003C_CAA3_4307);
        let values = [sines.sin(1.0), sines.cos(1.0), sines.sin(-1.5), sines.cos(-1.5)];
        assert_eq!(values.map(f32::to_bits), [0x3F57_695C, 0x3F0A_5341, 0xBF7F_5B94, 0x3D90_C8FB]);
    }

    #[test]
    fn the_older_index_is_rounded_to_a_single_first() {
        // This angle is 20,865,971.9 entries, where `f32`s are two apart.
        for (index, entry) in [(SineIndex::Double, 20_865_971), (SineIndex::Single, 20_865_972)] {
            let sines = Sines::new(index);
            assert_eq!(sines.sin(2000.5), sines.entry(entry));
        }
    }
}
