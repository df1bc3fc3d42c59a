//! What one player has been sent, and what comes next, for sections and for whole chunks alike.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::cells::Cells;
use super::offsets::{length_sq, offset};
use super::{Offsets, RadiusError, Spiral};

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// How fast one player is served, in sections or, by a [`ColumnStreamer`](super::ColumnStreamer), in chunks.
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

/// The lists of a plan, to be filled.
pub(super) struct Lists<'a, const N: usize> {
    pub load: &'a mut Vec<[i32; N]>,
    pub cancel: &'a mut Vec<[i32; N]>,
    pub unload: &'a mut Vec<[i32; N]>,
}

impl<const N: usize> Lists<'_, N> {
    fn clear(&mut self) {
        self.load.clear();
        self.cancel.clear();
        self.unload.clear();
    }
}

/// The workings of both streamers, whose methods say what these do. A *cell* is a section or a chunk.
#[derive(Clone, Debug)]
pub(super) struct Tracker<const N: usize> {
    /// The walk outward from `center`. Every cell of the world that it has passed is held or pending.
    walk: Spiral<N>,
    /// The y of the world's sections. `None` for chunks, which have no y.
    heights: Option<RangeInclusive<i32>>,
    budget: Budget,
    /// How far beyond the radius a held cell is kept.
    pub margin: u32,
    center: [i32; N],
    pub held: Cells<N>,
    /// The nearest cells that are not held, in the spiral's order.
    pending: VecDeque<[i32; N]>,
    /// Scratch: the cells that were pending before the view changed.
    displaced: FxHashSet<[i32; N]>,
    /// Deliveries left in this tick.
    allowance: u32,
    /// The part of a delivery earned beyond the whole ones, in billionths.
    credit: u64,
    /// Whether there has been a tick since the start, or since `leave`.
    present: bool,
}

impl<const N: usize> Tracker<N> {
    pub fn new(shared: Arc<Offsets<N>>, heights: Option<RangeInclusive<i32>>, budget: Budget) -> Self {
        Self {
            walk: Spiral::new(shared),
            heights,
            budget,
            margin: 0,
            center: [0; N],
            held: Cells::default(),
            pending: VecDeque::new(),
            displaced: FxHashSet::default(),
            allowance: 0,
            credit: 0,
            present: false,
        }
    }

    pub fn tick(
        &mut self,
        center: [i32; N],
        radius: i32,
        elapsed: Duration,
        mut plan: Lists<'_, N>,
    ) -> Result<(), RadiusError> {
        let changed = !self.present || center != self.center || radius != self.walk.radius();
        self.walk.configure(radius)?;
        plan.clear();
        self.earn(elapsed);
        if changed {
            self.change_view(center, plan);
        } else {
            self.request(plan.load);
        }
        Ok(())
    }

    pub fn deliver(&mut self, mut send: impl FnMut([i32; N]) -> bool) -> usize {
        let before = self.pending.len();
        while self.allowance > 0
            && let Some(cell) = self.pending.pop_front_if(|cell| send(*cell))
        {
            self.held.insert(cell);
            self.allowance -= 1;
        }
        before - self.pending.len()
    }

    pub fn leave(&mut self, mut plan: Lists<'_, N>) {
        plan.clear();
        plan.cancel.extend(self.pending.drain(..));
        self.held.extract(|_| true, plan.unload);
        sort_by_distance(plan.unload, self.center);
        self.walk.init_band(self.center, 0, -1);
        self.present = false;
    }

    pub fn completed_dist_sq(&self) -> i32 {
        match self.pending.front() {
            Some(&cell) => length_sq(offset(self.center, cell)) as i32 - 1,
            None => self.walk.completed_dist_sq(),
        }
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
    fn change_view(&mut self, center: [i32; N], plan: Lists<'_, N>) {
        let cursor = carry_cursor(self.completed_dist_sq(), offset(self.center, center));
        self.center = center;
        self.present = true;

        let kept_sq = (self.walk.radius() as u64 + u64::from(self.margin)).saturating_pow(2);
        self.held.extract(|cell| length_sq(offset(center, cell)) > kept_sq, plan.unload);
        sort_by_distance(plan.unload, center);

        self.displaced.extend(self.pending.drain(..));
        self.walk.init_band(center, cursor + 1, i32::MAX);
        self.request(plan.load);
        plan.cancel.extend(self.displaced.drain());
        sort_by_distance(plan.cancel, center);
    }

    /// Walks on until the limit of cells in flight.
    fn request(&mut self, load: &mut Vec<[i32; N]>) {
        while self.pending.len() < self.budget.in_flight as usize && self.walk.advance() {
            let cell = self.walk.position();
            let is_in_world = self.heights.as_ref().is_none_or(|heights| heights.contains(&cell[1]));
            if is_in_world && !self.held.contains(cell) {
                self.pending.push_back(cell);
                if !self.displaced.remove(&cell) {
                    load.push(cell);
                }
            }
        }
    }
}

/// A cursor that is still true after a move: a ball shrunk by the length of the move lies in the old one.
fn carry_cursor<const N: usize>(cursor: i32, moved: [i32; N]) -> i32 {
    let moved_sq = length_sq(moved);
    if moved_sq == 0 || cursor < 0 {
        return cursor;
    }
    let moved_rounded_up = (moved_sq - 1).isqrt() + 1;
    (cursor.isqrt() as u64).checked_sub(moved_rounded_up).map_or(-1, |radius| (radius * radius) as i32)
}

fn sort_by_distance<const N: usize>(cells: &mut [[i32; N]], center: [i32; N]) {
    cells.sort_unstable_by_key(|&cell| (length_sq(offset(center, cell)), cell));
}
