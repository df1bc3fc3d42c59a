//! Colours and ramps of them.

use std::fmt;

/// Red, green and blue, from 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour([f32; 3]);

impl Colour {
    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red as f32, green as f32, blue as f32])
    }

    /// Goes `share` of the way to `other`, and no further.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|i| self.0[i] + share * (other.0[i] - self.0[i])))
    }

    /// Multiplies each channel by its own factor.
    pub fn lit(self, light: [f32; 3]) -> Self {
        Self(std::array::from_fn(|i| self.0[i] * light[i]))
    }

    pub fn bytes(self) -> [u8; 3] {
        self.0.map(|channel| (channel + 0.5) as u8)
    }
}

/// As CSS has it: `#rrggbb`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.bytes();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours as `0xRRGGBB` at ascending values.
pub struct Ramp(pub &'static [(f32, u32)]);

impl Ramp {
    /// The blend of the two stops around `value`, or the nearer end.
    pub fn at(&self, value: f32) -> Colour {
        let above = self.0.partition_point(|stop| stop.0 <= value).clamp(1, self.0.len() - 1);
        let ((from, first), (to, second)) = (self.0[above - 1], self.0[above]);
        Colour::hex(first).mix(Colour::hex(second), (value - from) / (to - from))
    }
}
