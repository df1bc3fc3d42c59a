//! What the steps of a chunk are given.

/// How far a chunk is taken. Each step includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// The biomes. Every block is still air.
    Biomes,
    /// The default block, seas and aquifers, and before 26.3 the ore veins.
    Noise,
    /// What the surface rules, or 26.3's material rules, make of that.
    Surface,
    /// The caves and canyons of the carvers. This is all that comes before the game's features.
    Terrain,
}

/// The heights that the anchors of rules and carvers count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The greater of the dimension's and the noise settings' lowest y.
    pub low: i32,
    /// The lesser of their heights.
    pub span: i32,
    /// The noise settings' sea level.
    pub sea_level: i32,
}
