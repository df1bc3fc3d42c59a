//! Pools, and the sea that fills a dimension where it has no aquifers.

use crate::chunk::BlockState;

/// Lava fills open blocks below this height, or below the sea level if that is lower.
const LAVA_LEVEL: i32 = -54;

/// What an open block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fluid {
    Air,
    /// The default fluid, where that is water.
    Water,
    /// The default fluid, where that is a state of lava.
    DefaultLava,
    /// The default fluid, where that is any other block but air.
    Other,
    /// The lava of the depths, whatever the default fluid.
    Lava,
}

impl Fluid {
    pub fn is_lava(self) -> bool {
        matches!(self, Self::Lava | Self::DefaultLava)
    }

    /// Whether one of the two is water and the other lava.
    pub fn meets_as_water_and_lava(self, other: Self) -> bool {
        (self == Self::Water && other.is_lava()) || (self.is_lava() && other == Self::Water)
    }
}

/// A fluid that reaches up to a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pool {
    pub level: i32,
    pub fluid: Fluid,
}

impl Pool {
    /// The level of an aquifer that holds nothing.
    pub const DRY: i32 = -32512;

    /// Whether the game holds the two equal. It has one lava where [`Fluid`] has two.
    pub fn is_like(self, other: Self) -> bool {
        self == other || self.level == other.level && self.fluid.is_lava() && other.fluid.is_lava()
    }

    /// What the pool gives a block at height `y`.
    pub fn at(self, y: i32) -> Fluid {
        if y < self.level { self.fluid } else { Fluid::Air }
    }
}

/// A dimension's default pools.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sea(Pool);

impl Sea {
    pub fn new(level: i32, default_fluid: &BlockState) -> Self {
        let fluid = match default_fluid.id() {
            "minecraft:water" => Fluid::Water,
            "minecraft:lava" => Fluid::DefaultLava,
            _ if default_fluid.is_air() => Fluid::Air,
            _ => Fluid::Other,
        };
        Self(Pool { level, fluid })
    }

    /// The default pool at height `y`.
    pub fn pool(self, y: i32) -> Pool {
        if y < self.floor() { Pool { level: LAVA_LEVEL, fluid: Fluid::Lava } } else { self.0 }
    }

    /// The default fluid and the sea level.
    pub fn upper(self) -> Pool {
        self.0
    }

    /// The lowest height of the default fluid. Lava lies below it.
    pub fn floor(self) -> i32 {
        self.0.level.min(LAVA_LEVEL)
    }

    /// The greater level of the two default pools.
    pub fn highest_level(self) -> i32 {
        self.0.level.max(LAVA_LEVEL)
    }

    /// Whether `fluid` at height `y` is water that rests on the default pool's lava.
    #[inline]
    pub fn is_water_on_lava(self, fluid: Fluid, y: i32) -> bool {
        fluid == Fluid::Water && y == self.lava_top()
    }

    /// The lowest height at which the default pool does not give lava.
    pub fn lava_top(self) -> i32 {
        if self.0.fluid.is_lava() { self.0.level } else { self.floor() }
    }
}
