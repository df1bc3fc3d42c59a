//! The table that every spiral of a server shares.

use std::fmt;
use std::sync::Arc;

/// A radius that is negative or above its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the radius must be from 0 to {max}, but is {radius}")]
#[non_exhaustive]
pub struct RadiusError {
    /// The radius that was asked for.
    pub radius: i32,
    /// The largest that is allowed.
    pub max: i32,
}

impl RadiusError {
    pub(crate) fn check(radius: i32, max: i32) -> Result<(), Self> {
        if (0..=max).contains(&radius) { Ok(()) } else { Err(Self { radius, max }) }
    }
}

/// Every offset within a radius, in `N` dimensions. Immutable, and meant to be built once.
///
/// Offsets are in ascending order of squared distance. Ties are in ascending order of x, then y, then z.
pub struct Offsets<const N: usize> {
    max_radius: i32,
    pub(super) offsets: Box<[[i16; N]]>,
    /// The squared length of each offset.
    pub(super) dist_sq: Box<[i32]>,
}

/// The `[x, y, z]` offsets of the sections in a sphere.
pub type SphereOffsets = Offsets<3>;
/// The `[x, z]` offsets of the chunks in a disc.
pub type CircleOffsets = Offsets<2>;

impl Offsets<3> {
    /// The largest radius of a table, which then takes 88 MB. Radius 32 takes 1.4 MB.
    pub const RADIUS_LIMIT: i32 = 128;

    /// Builds the table for every radius up to `max_radius`.
    ///
    /// # Errors
    /// If `max_radius` is negative or above [`Self::RADIUS_LIMIT`].
    pub fn build(max_radius: i32) -> Result<Arc<Self>, RadiusError> {
        Self::build_within(max_radius, Self::RADIUS_LIMIT)
    }
}

impl Offsets<2> {
    /// The largest radius of a table, which then takes 105 MB.
    pub const RADIUS_LIMIT: i32 = 2048;

    /// Builds the table for every radius up to `max_radius`.
    ///
    /// # Errors
    /// If `max_radius` is negative or above [`Self::RADIUS_LIMIT`].
    pub fn build(max_radius: i32) -> Result<Arc<Self>, RadiusError> {
        Self::build_within(max_radius, Self::RADIUS_LIMIT)
    }
}

impl<const N: usize> Offsets<N> {
    fn build_within(max_radius: i32, limit: i32) -> Result<Arc<Self>, RadiusError> {
        RadiusError::check(max_radius, limit)?;
        let (dist_sq, offsets): (Vec<_>, Vec<_>) = (0..=max_radius).flat_map(shell::<N>).unzip();
        Ok(Arc::new(Self { max_radius, offsets: offsets.into(), dist_sq: dist_sq.into() }))
    }

    /// The largest radius that a spiral over this table can have.
    pub fn max_radius(&self) -> i32 {
        self.max_radius
    }

    /// The number of offsets.
    pub fn count(&self) -> usize {
        self.offsets.len()
    }
}

impl<const N: usize> fmt::Debug for Offsets<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Offsets").field("max_radius", &self.max_radius).finish_non_exhaustive()
    }
}

/// The offsets within `radius` but not within `radius - 1`, each after its squared length, in the table's
/// order. `radius` must fit an `i16`.
pub(crate) fn shell<const N: usize>(radius: i32) -> Vec<(i32, [i16; N])> {
    let inner = if radius == 0 { -1 } else { (radius - 1).pow(2) };
    let mut cells = Vec::new();
    extend_shell(&mut cells, [0; N], 0, 0, Shell { inner, outer: radius * radius });
    cells.sort_unstable();
    cells
}

/// The squared lengths above `inner`, up to and including `outer`.
#[derive(Clone, Copy)]
struct Shell {
    inner: i32,
    outer: i32,
}

/// Adds the cells that start with `offset[..axis]`, which has the squared length `used`.
fn extend_shell<const N: usize>(
    cells: &mut Vec<(i32, [i16; N])>,
    mut offset: [i16; N],
    axis: usize,
    used: i32,
    shell: Shell,
) {
    let Shell { inner, outer } = shell;
    if axis == N {
        return cells.push((used, offset));
    }
    // The last axis decides the length, so it alone must skip the steps that stay within `inner`.
    let least = if axis + 1 == N && used <= inner { (inner - used).isqrt() + 1 } else { 0 };
    let most = (outer - used).isqrt();
    for step in (-most..=-least).chain(least.max(1)..=most) {
        offset[axis] = step as i16;
        extend_shell(cells, offset, axis + 1, used + step * step, shell);
    }
}

/// The squared length of any offset.
pub(super) fn length_sq<const N: usize>(offset: [i32; N]) -> u64 {
    offset.iter().fold(0, |sum, step| sum.saturating_add(u64::from(step.unsigned_abs()).pow(2)))
}

/// The offset from one cell to another. Coordinates wrap around, as a spiral's do.
pub(super) fn offset<const N: usize>(from: [i32; N], to: [i32; N]) -> [i32; N] {
    std::array::from_fn(|axis| to[axis].wrapping_sub(from[axis]))
}
