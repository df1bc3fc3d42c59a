//! The sections that a player was told are unavailable, and is owed if their chunks come after all.

use std::collections::BTreeMap;
use std::time::Duration;

/// Gaps are looked at this seldom, because on a full disk every player may have hundreds.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Gaps {
    /// The y of the sections, by their chunk. No list is empty.
    chunks: BTreeMap<[i32; 2], Vec<i32>>,
    until_next_look: Duration,
}

impl Gaps {
    pub fn add(&mut self, [x, y, z]: [i32; 3]) {
        self.chunks.entry([x, z]).or_default().push(y);
    }

    pub fn remove(&mut self, [x, y, z]: [i32; 3]) {
        let Some(heights) = self.chunks.get_mut(&[x, z]) else { return };
        heights.retain(|&other| other != y);
        if heights.is_empty() {
            self.chunks.remove(&[x, z]);
        }
    }

    /// The sections whose chunks are ready, nearest to `center` first. It is called in each tick.
    pub fn fillable(
        &mut self,
        center: [i32; 3],
        elapsed: Duration,
        is_ready: impl Fn([i32; 2]) -> bool,
    ) -> Vec<[i32; 3]> {
        self.until_next_look = self.until_next_look.saturating_sub(elapsed);
        if !self.until_next_look.is_zero() {
            return Vec::new();
        }
        let ready = self.chunks.iter().filter(|&(&chunk, _)| is_ready(chunk));
        let mut sections: Vec<_> =
            ready.flat_map(|(&[x, z], heights)| heights.iter().map(move |&y| [x, y, z])).collect();
        sections.sort_by_key(|section| (0..3).map(|axis| (section[axis] - center[axis]).pow(2)).sum::<i32>());
        if sections.is_empty() {
            self.until_next_look = BETWEEN_LOOKS;
        }
        sections
    }
}
