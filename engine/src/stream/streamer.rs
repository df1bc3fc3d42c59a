//! What one player has been sent, and what comes next.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::offsets::length_sq;
use super::{RadiusError, SphereOffsets, SphereSpiralIterator};

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// How fast one player is served, in sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most that one tick delivers. 128 by default.
    pub per_tick: u32,
    /// The most that one second delivers. What a tick leaves unspent is not saved up. 2,000 by default.
    pub per_second: u32,
    /// The most that are requested and not yet delivered. 256 by default.
    pub in_flight: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { per_tick: 128, per_second: 2000, in_flight: 256 }
    }
}

/// What a tick asks of the host. Each list is nearest first.
///
/// Every section in `load` is later either delivered or listed in `cancel`, and every delivered one is
/// at last listed in `unload`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Sections to get ready for [`Streamer::deliver`].
    pub load: Vec<[i32; 3]>,
    /// Sections of an earlier `load` that will not be offered after all.
    pub cancel: Vec<[i32; 3]>,
    /// Delivered sections that the player should now forget.
    pub unload: Vec<[i32; 3]>,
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
    /// The walk outward from `center`. Every section of the world that it has passed is held or pending.
    walk: SphereSpiralIterator,
    heights: RangeInclusive<i32>,
    budget: Budget,
    center: [i32; 3],
    held: FxHashSet<[i32; 3]>,
    /// The nearest sections that are not held, in the spiral's order.
    pending: VecDeque<[i32; 3]>,
    /// Scratch: the sections that were pending before the view changed.
    displaced: FxHashSet<[i32; 3]>,
    /// Deliveries left in this tick.
    allowance: u32,
    /// The part of a delivery earned beyond the whole ones, in billionths.
    credit: u64,
    /// Whether there has been a tick since the start, or since `leave`.
    present: bool,
    plan: Plan,
}

impl Streamer {
    /// A player who holds nothing, in a world whose sections have a y in `heights`.
    pub fn new(shared: Arc<SphereOffsets>, heights: RangeInclusive<i32>, budget: Budget) -> Self {
        Self {
            walk: SphereSpiralIterator::new(shared),
            heights,
            budget,
            center: [0; 3],
            held: FxHashSet::default(),
            pending: VecDeque::new(),
            displaced: FxHashSet::default(),
            allowance: 0,
            credit: 0,
            present: false,
            plan: Plan::default(),
        }
    }

    /// Starts a tick, `elapsed` after the last, with the player in the section `center` and seeing
    /// `radius` sections far.
    ///
    /// # Errors
    /// If `radius` is negative or above the table's. Nothing changes then.
    pub fn tick(&mut self, center: [i32; 3], radius: i32, elapsed: Duration) -> Result<&Plan, RadiusError> {
        let changed = !self.present || center != self.center || radius != self.walk.radius();
        self.walk.configure(radius)?;
        self.clear_plan();
        self.earn(elapsed);
        if changed {
            self.change_view(center);
        } else {
            self.request();
        }
        Ok(&self.plan)
    }

    /// Offers the pending sections to `send`, nearest first, while this tick's budget lasts, and returns
    /// how many it took. `send` returns `false` for a section that is not ready or does not fit the
    /// player's queue. Delivery then stops, and that section is offered first the next time.
    pub fn deliver(&mut self, mut send: impl FnMut([i32; 3]) -> bool) -> usize {
        let before = self.pending.len();
        while self.allowance > 0
            && let Some(section) = self.pending.pop_front_if(|section| send(*section))
        {
            self.held.insert(section);
            self.allowance -= 1;
        }
        before - self.pending.len()
    }

    /// Cancels all that is pending and unloads all that is held. A later tick starts afresh.
    pub fn leave(&mut self) -> &Plan {
        self.clear_plan();
        self.plan.cancel.extend(self.pending.drain(..));
        self.plan.unload.extend(self.held.drain());
        sort_by_distance(&mut self.plan.unload, self.center);
        self.walk.init_band(self.center, 0, -1);
        self.present = false;
        &self.plan
    }

    /// The cursor: the largest squared distance up to which the player holds every section of the world.
    /// It is -1 while the player's own section is awaited, and the radius squared once all have arrived.
    pub fn completed_dist_sq(&self) -> i32 {
        match self.pending.front() {
            Some(&section) => length_sq(offset(self.center, section)) as i32 - 1,
            None => self.walk.completed_dist_sq(),
        }
    }

    /// Whether a section has been delivered and not unloaded.
    pub fn holds(&self, section: [i32; 3]) -> bool {
        self.held.contains(&section)
    }

    /// The number of sections that have been delivered and not unloaded.
    pub fn held(&self) -> usize {
        self.held.len()
    }

    fn clear_plan(&mut self) {
        self.plan.load.clear();
        self.plan.cancel.clear();
        self.plan.unload.clear();
    }

    /// Sets this tick's allowance from the time since the last.
    fn earn(&mut self, elapsed: Duration) {
        // However long the pause since the last tick, it earns the deliveries of one second at most.
        let nanos = elapsed.min(Duration::from_secs(1)).as_nanos() as u64;
        let credit = self.credit + nanos * u64::from(self.budget.per_second);
        self.allowance = (credit / NANOS_PER_SECOND).min(self.budget.per_tick.into()) as u32;
        self.credit = credit % NANOS_PER_SECOND;
    }

    /// Unloads what is out of range of `center` and the configured radius, and reorders what is pending.
    fn change_view(&mut self, center: [i32; 3]) {
        let cursor = carry_cursor(self.completed_dist_sq(), offset(self.center, center));
        self.center = center;
        self.present = true;

        let outside = |&section: &[i32; 3]| !self.walk.contains_offset(offset(center, section));
        self.plan.unload.extend(self.held.extract_if(outside));
        sort_by_distance(&mut self.plan.unload, center);

        self.displaced.extend(self.pending.drain(..));
        self.walk.init_band(center, cursor + 1, i32::MAX);
        self.request();
        self.plan.cancel.extend(self.displaced.drain());
        sort_by_distance(&mut self.plan.cancel, center);
    }

    /// Walks on until the limit of sections in flight.
    fn request(&mut self) {
        while self.pending.len() < self.budget.in_flight as usize && self.walk.advance() {
            let section = self.walk.position();
            if self.heights.contains(&section[1]) && !self.held.contains(&section) {
                self.pending.push_back(section);
                if !self.displaced.remove(&section) {
                    self.plan.load.push(section);
                }
            }
        }
    }
}

/// A cursor that is still true after a move: a ball shrunk by the length of the move lies in the old one.
fn carry_cursor(cursor: i32, moved: [i32; 3]) -> i32 {
    let moved_sq = length_sq(moved);
    if moved_sq == 0 || cursor < 0 {
        return cursor;
    }
    let moved_rounded_up = (moved_sq - 1).isqrt() + 1;
    (cursor.isqrt() as u64).checked_sub(moved_rounded_up).map_or(-1, |radius| (radius * radius) as i32)
}

fn offset(from: [i32; 3], to: [i32; 3]) -> [i32; 3] {
    std::array::from_fn(|axis| to[axis].wrapping_sub(from[axis]))
}

fn sort_by_distance(sections: &mut [[i32; 3]], center: [i32; 3]) {
    sections.sort_unstable_by_key(|&section| (length_sq(offset(center, section)), section));
}
