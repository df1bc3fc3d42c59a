//! Coordinate axes and sets of them.

use std::fmt;
use std::ops::BitOr;

/// One of the three block coordinates. As a `usize` it indexes an `[x, y, z]` array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// West to east.
    X,
    /// Upward.
    Y,
    /// North to south.
    Z,
}

impl Axis {
    /// The axes in array order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The name that packs use.
    pub fn name(self) -> &'static str {
        ["x", "y", "z"][self as usize]
    }
}

/// The coordinates that a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes(u8);

impl Axes {
    /// No coordinate.
    pub const NONE: Self = Self(0);
    /// Height alone.
    pub const Y: Self = Self(0b010);
    /// The two horizontal coordinates.
    pub const XZ: Self = Self(0b101);
    /// Every coordinate.
    pub const XYZ: Self = Self(0b111);

    /// The set of one axis.
    pub const fn of(axis: Axis) -> Self {
        Self(1 << axis as u8)
    }

    /// Whether `axis` is in the set.
    pub const fn has(self, axis: Axis) -> bool {
        self.0 & Self::of(axis).0 != 0
    }

    /// The set less `axis`.
    #[must_use]
    pub const fn without(self, axis: Axis) -> Self {
        Self(self.0 & !Self::of(axis).0)
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE {
            return f.write_str("none");
        }
        Axis::ALL.into_iter().filter(|&axis| self.has(axis)).try_for_each(|axis| f.write_str(axis.name()))
    }
}
