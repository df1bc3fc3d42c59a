//! Streaming the sections of a sphere.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::tracker::{Lists, Tracker};
use super::{Budget, RadiusError, SphereOffsets};

/// What a tick asks of the host. Each list is nearest first.
///
/// Every section in `load` is later either delivered or listed in `cancel`, and every delivered one is
/// at last listed in `unload`.
#[derive(Clone, Debug, Default, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Sections to get ready for [`Streamer::deliver`].
    pub load: Vec<[i32; 3]>,
    /// Sections of an earlier `load` that will not be offered after all.
    pub cancel: Vec<[i32; 3]>,
    /// Delivered sections that the player should now forget.
    pub unload: Vec<[i32; 3]>,
    /// The chunk that the player is in, for the loader. `None` once the player has left.
    pub(super) center: Option<[i32; 2]>,
}

impl Plan {
    fn lists(&mut self) -> Lists<'_, 3> {
        Lists { load: &mut self.load, cancel: &mut self.cancel, unload: &mut self.unload }
    }
}

/// Plans are equal if their lists are.
impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.load == other.load && self.cancel == other.cancel && self.unload == other.unload
    }
}

/// Decides which sections one player is sent. It has no clock, thread or socket of its own.
///
/// ```
/// use std::time::Duration;
/// use orogen::stream::{Budget, SphereOffsets, Streamer};
///
/// let mut player = Streamer::new(SphereOffsets::build(32)?, -4..=19, Budget::default());
/// let plan = player.tick([0, 4, 0], 2, Duration::from_millis(50))?;
/// assert_eq!(plan.load.len(), 33);
///
/// // Only the player's own chunk is ready, so delivery stops at the first section outside it.
/// player.deliver(|[x, _, z]| [x, z] == [0, 0]);
/// assert!(player.holds([0, 4, 0]));
/// assert_eq!(player.completed_dist_sq(), 0);
/// # Ok::<(), orogen::stream::RadiusError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Streamer {
    tracker: Tracker<3>,
    plan: Plan,
}

impl Streamer {
    /// A player who holds nothing, in a world whose sections have a y in `heights`.
    pub fn new(shared: Arc<SphereOffsets>, heights: RangeInclusive<i32>, budget: Budget) -> Self {
        Self { tracker: Tracker::new(shared, Some(heights), budget), plan: Plan::default() }
    }

    /// Keeps a delivered section until it is more than `margin` sections beyond the radius. With a margin of 1,
    /// a player who steps back and forth over a section's border is sent nothing twice. It is 0 at first.
    #[must_use]
    pub fn with_margin(mut self, margin: u32) -> Self {
        self.tracker.margin = margin;
        self
    }

    /// Starts a tick, `elapsed` after the last, with the player in the section `center` and seeing
    /// `radius` sections far.
    ///
    /// # Errors
    /// If `radius` is negative or above the table's. Nothing changes then.
    pub fn tick(&mut self, center: [i32; 3], radius: i32, elapsed: Duration) -> Result<&Plan, RadiusError> {
        self.tracker.tick(center, radius, elapsed, self.plan.lists())?;
        let [x, _, z] = center;
        self.plan.center = Some([x, z]);
        Ok(&self.plan)
    }

    /// Offers the pending sections to `send`, nearest first, while this tick's budget lasts, and returns
    /// how many it took. `send` returns `false` for a section that is not ready or does not fit the
    /// player's queue. Delivery then stops, and that section is offered first the next time.
    pub fn deliver(&mut self, send: impl FnMut([i32; 3]) -> bool) -> usize {
        self.tracker.deliver(send)
    }

    /// Cancels all that is pending and unloads all that is held. A later tick starts afresh.
    pub fn leave(&mut self) -> &Plan {
        self.tracker.leave(self.plan.lists());
        self.plan.center = None;
        &self.plan
    }

    /// The cursor: the largest squared distance up to which the player holds every section of the world.
    /// It is -1 while the player's own section is awaited, and the radius squared once all have arrived.
    pub fn completed_dist_sq(&self) -> i32 {
        self.tracker.completed_dist_sq()
    }

    /// Whether a section has been delivered and not unloaded.
    pub fn holds(&self, section: [i32; 3]) -> bool {
        self.tracker.held.contains(section)
    }

    /// The number of sections that have been delivered and not unloaded.
    pub fn held(&self) -> usize {
        self.tracker.held.len()
    }
}
