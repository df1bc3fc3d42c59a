//! Streaming the whole chunks of a disc.

use std::sync::Arc;
use std::time::Duration;

use super::tracker::{Lists, Tracker};
use super::{Budget, CircleOffsets, RadiusError};

/// As a [`Plan`](super::Plan), with the `[x, z]` of whole chunks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ColumnPlan {
    /// Chunks to get ready for [`ColumnStreamer::deliver`].
    pub load: Vec<[i32; 2]>,
    /// Chunks of an earlier `load` that will not be offered after all.
    pub cancel: Vec<[i32; 2]>,
    /// Delivered chunks that the player should now forget.
    pub unload: Vec<[i32; 2]>,
    /// The chunk that the player is in, for the loader. `None` once the player has left.
    pub(super) center: Option<[i32; 2]>,
}

impl ColumnPlan {
    fn lists(&mut self) -> Lists<'_, 2> {
        Lists { load: &mut self.load, cancel: &mut self.cancel, unload: &mut self.unload }
    }
}

/// A [`Streamer`](super::Streamer) of whole chunks in a disc, for clients that take a column of sections at a
/// time, as Java Edition's do. The player's height plays no part, and the [`Budget`] counts chunks.
///
/// ```
/// use std::time::Duration;
/// use orogen::stream::{Budget, CircleOffsets, ColumnStreamer, chunk_of};
///
/// let mut player = ColumnStreamer::new(CircleOffsets::build(32)?, Budget::default());
/// let plan = player.tick(chunk_of([8, 64, -8]), 1, Duration::from_millis(50))?;
/// assert_eq!(plan.load, [[0, -1], [-1, -1], [0, -2], [0, 0], [1, -1]]);
/// assert_eq!(player.deliver(|_| true), 5);
/// # Ok::<(), orogen::stream::RadiusError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ColumnStreamer {
    tracker: Tracker<2>,
    plan: ColumnPlan,
}

impl ColumnStreamer {
    /// A player who holds nothing.
    pub fn new(shared: Arc<CircleOffsets>, budget: Budget) -> Self {
        Self { tracker: Tracker::new(shared, None, budget), plan: ColumnPlan::default() }
    }

    /// Keeps a delivered chunk until it is more than `margin` chunks beyond the radius. It is 0 at first.
    #[must_use]
    pub fn with_margin(mut self, margin: u32) -> Self {
        self.tracker.margin = margin;
        self
    }

    /// Starts a tick, `elapsed` after the last, with the player in the chunk `center` and seeing `radius`
    /// chunks far.
    ///
    /// # Errors
    /// If `radius` is negative or above the table's. Nothing changes then.
    pub fn tick(
        &mut self,
        center: [i32; 2],
        radius: i32,
        elapsed: Duration,
    ) -> Result<&ColumnPlan, RadiusError> {
        self.tracker.tick(center, radius, elapsed, self.plan.lists())?;
        self.plan.center = Some(center);
        Ok(&self.plan)
    }

    /// Offers the pending chunks to `send`, as [`Streamer::deliver`](super::Streamer::deliver) does sections.
    pub fn deliver(&mut self, send: impl FnMut([i32; 2]) -> bool) -> usize {
        self.tracker.deliver(send)
    }

    /// Cancels all that is pending and unloads all that is held. A later tick starts afresh.
    pub fn leave(&mut self) -> &ColumnPlan {
        self.tracker.leave(self.plan.lists());
        self.plan.center = None;
        &self.plan
    }

    /// The largest squared distance up to which the player holds every chunk. It is -1 while the player's own
    /// chunk is awaited, and the radius squared once all have arrived.
    pub fn completed_dist_sq(&self) -> i32 {
        self.tracker.completed_dist_sq()
    }

    /// Whether a chunk has been delivered and not unloaded.
    pub fn holds(&self, chunk: [i32; 2]) -> bool {
        self.tracker.held.contains(chunk)
    }

    /// The number of chunks that have been delivered and not unloaded.
    pub fn held(&self) -> usize {
        self.tracker.held.len()
    }
}
