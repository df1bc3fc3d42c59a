//! One player's walk over the shared table.

use std::iter::{self, FusedIterator};
use std::sync::Arc;

use super::offsets::{Offsets, RadiusError, length_sq};

/// Walks the cells within a radius of a centre, nearest first, in the order of its [`Offsets`].
///
/// No method allocates. Coordinates wrap around at the ends of `i32`.
#[derive(Clone, Debug)]
pub struct Spiral<const N: usize> {
    shared: Arc<Offsets<N>>,
    radius: i32,
    center: [i32; N],
    position: [i32; N],
    /// The band is `first..end` in the table, and `next` is the cell that `advance` will yield.
    first: usize,
    next: usize,
    end: usize,
    start_dist_sq: i32,
    end_dist_sq: i32,
}

/// Walks the `[x, y, z]` sections of a sphere.
pub type SphereSpiralIterator = Spiral<3>;
/// Walks the `[x, z]` chunks of a disc.
pub type CircleSpiralIterator = Spiral<2>;

impl<const N: usize> Spiral<N> {
    /// A spiral of radius 0 that yields nothing until it is given a centre.
    pub fn new(shared: Arc<Offsets<N>>) -> Self {
        Self {
            shared,
            radius: 0,
            center: [0; N],
            position: [0; N],
            first: 0,
            next: 0,
            end: 0,
            start_dist_sq: 0,
            end_dist_sq: -1,
        }
    }

    /// Sets the radius. A walk that has begun keeps its band.
    ///
    /// # Errors
    /// If `radius` is negative or above the table's. The spiral is then unchanged.
    pub fn configure(&mut self, radius: i32) -> Result<(), RadiusError> {
        RadiusError::check(radius, self.shared.max_radius())?;
        self.radius = radius;
        Ok(())
    }

    /// Begins a walk from `center` out to the radius.
    pub fn init(&mut self, center: [i32; N]) {
        self.init_band(center, 0, i32::MAX);
    }

    /// Begins a walk over the cells whose squared distance from `center` is from `start_dist_sq` to
    /// `end_dist_sq`, both included. The end is clamped to the radius, so `i32::MAX` means the edge.
    pub fn init_band(&mut self, center: [i32; N], start_dist_sq: i32, end_dist_sq: i32) {
        self.center = center;
        self.start_dist_sq = start_dist_sq;
        self.end_dist_sq = end_dist_sq.min(self.radius * self.radius);
        self.first = self.shared.dist_sq.partition_point(|&dist_sq| dist_sq < start_dist_sq);
        self.end = self.shared.dist_sq.partition_point(|&dist_sq| dist_sq <= self.end_dist_sq);
        self.next = self.first;
    }

    /// Steps to the band's next cell, or returns `false` if there is none.
    #[inline]
    pub fn advance(&mut self) -> bool {
        if self.next >= self.end {
            return false;
        }
        let offset = self.shared.offsets[self.next];
        self.position = std::array::from_fn(|axis| self.center[axis].wrapping_add(offset[axis].into()));
        self.next += 1;
        true
    }

    /// The cell that the last successful [`advance`](Self::advance) stepped to.
    #[inline]
    pub fn position(&self) -> [i32; N] {
        self.position
    }

    /// The rest of the band. Cells that the iterator does not reach are left for later.
    pub fn iter(&mut self) -> impl FusedIterator<Item = [i32; N]> + '_ {
        iter::from_fn(|| self.advance().then_some(self.position)).fuse()
    }

    /// The largest squared distance up to which the whole band has been yielded. A band that starts one
    /// above it misses nothing, and repeats at most the level that was under way.
    ///
    /// It is the band's clamped end if no cell is left or there never was one, and otherwise one below the
    /// band's start until the first `advance`.
    pub fn completed_dist_sq(&self) -> i32 {
        if self.next >= self.end {
            self.end_dist_sq
        } else if self.next == self.first {
            self.start_dist_sq.saturating_sub(1)
        } else {
            self.shared.dist_sq[self.next] - 1
        }
    }

    /// Whether an offset from the centre is within the radius. It holds for exactly the cells of a full
    /// walk, so unloading by it leaves neither a gap nor a rim.
    #[inline]
    pub fn contains_offset(&self, offset: [i32; N]) -> bool {
        length_sq(offset) <= (self.radius * self.radius) as u64
    }

    /// The radius that was last configured.
    pub fn radius(&self) -> i32 {
        self.radius
    }

    /// The table that this spiral walks.
    pub fn shared_offsets(&self) -> &Arc<Offsets<N>> {
        &self.shared
    }
}
