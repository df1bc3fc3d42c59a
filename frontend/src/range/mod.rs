//! The game's declared ranges.

/// A declared range. Both ends are NaN if there is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Range {
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
}
