//! Colours and ramps of them.

use std::fmt;

/// Red, green and blue, from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color([f32; 3]);

impl Color {
    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red as f32, green as f32, blue as f32])
    }

    /// Goes `share` of the way to `other`, and no further.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|i| self.0[i] + share * (other.0[i] - self.0[i])))
    }

    /// Multiplies each channel by its own factor.
    #[must_use]
    pub fn lit(self, light: [f32; 3]) -> Self {
        Self(std::array::from_fn(|i| self.0[i] * light[i]))
    }

    /// Multiplies every channel by `factor`.
    #[must_use]
    pub fn times(self, factor: f32) -> Self {
        self.lit([factor; 3])
    }

    /// The nearest bytes.
    pub fn bytes(self) -> [u8; 3] {
        self.0.map(|channel| (channel + 0.5) as u8)
    }

    pub(crate) fn opaque(self) -> [u8; 4] {
        let [red, green, blue] = self.bytes();
        [red, green, blue, u8::MAX]
    }
}

impl From<[u8; 3]> for Color {
    fn from(rgb: [u8; 3]) -> Self {
        Self(rgb.map(f32::from))
    }
}

/// As CSS has it: `#rrggbb`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.bytes();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours as `0xRRGGBB` at two or more ascending values.
pub struct Ramp(pub &'static [(f32, u32)]);

impl Ramp {
    /// The blend of the two stops around `value`, or the nearer end.
    pub fn at(&self, value: f32) -> Color {
        let above = self.0.partition_point(|stop| stop.0 <= value).clamp(1, self.0.len() - 1);
        let (from, first) = self.0[above - 1];
        let (to, second) = self.0[above];
        Color::hex(first).mix(Color::hex(second), (value - from) / (to - from))
    }
}

/// Bits to choose a colour for `id` from: its 64-bit FNV-1a hash, which no build or machine changes.
pub(crate) fn stable_hash(id: &str) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    id.bytes().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// The words of an id, without its namespace.
pub(crate) fn words(id: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let path = id.split_once(':').map_or(id, |(_, path)| path);
    path.split(['_', '/', '-', '.'])
}
