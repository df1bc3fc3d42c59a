use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use proptest::prelude::*;

use super::{ball, dist_sq, shifted};
use crate::stream::{Budget, Plan, SphereOffsets, Streamer};

const TICK: Duration = Duration::from_millis(50);
const UNBOUNDED: RangeInclusive<i32> = i32::MIN..=i32::MAX;

/// A streamer beside a record of what it has asked for, which refuses any step that is out of turn.
struct Player {
    streamer: Streamer,
    pending: BTreeSet<[i32; 3]>,
    held: BTreeSet<[i32; 3]>,
}

impl Player {
    fn new(heights: RangeInclusive<i32>, budget: Budget) -> Self {
        let streamer = Streamer::new(SphereOffsets::build(8).unwrap(), heights, budget);
        Self { streamer, pending: BTreeSet::new(), held: BTreeSet::new() }
    }

    fn record(&mut self, plan: Plan) -> Plan {
        assert!(plan.load.iter().all(|at| !self.held.contains(at) && self.pending.insert(*at)));
        assert!(plan.cancel.iter().all(|at| self.pending.remove(at)));
        assert!(plan.unload.iter().all(|at| self.held.remove(at)));
        plan
    }

    fn tick(&mut self, center: [i32; 3], radius: i32, elapsed: Duration) -> Plan {
        let plan = self.streamer.tick(center, radius, elapsed).unwrap().clone();
        self.record(plan)
    }

    fn leave(&mut self) -> Plan {
        let plan = self.streamer.leave().clone();
        self.record(plan)
    }

    fn deliver(&mut self, ready: usize) -> Vec<[i32; 3]> {
        let mut sent = Vec::new();
        let count = self.streamer.deliver(|section| {
            let accepted = sent.len() < ready;
            sent.extend(accepted.then_some(section));
            accepted
        });
        assert_eq!(count, sent.len());
        assert!(sent.iter().all(|at| self.pending.remove(at) && self.held.insert(*at)));
        sent
    }

    /// Ticks until the view is whole, and returns what was delivered and what was unloaded.
    fn settle(&mut self, center: [i32; 3], radius: i32) -> [Vec<[i32; 3]>; 2] {
        let [mut sent, mut unloaded] = [Vec::new(), Vec::new()];
        for _ in 0..100 {
            unloaded.extend(self.tick(center, radius, TICK).unload);
            sent.extend(self.deliver(usize::MAX));
        }
        assert_eq!(self.streamer.completed_dist_sq(), radius * radius);
        [sent, unloaded]
    }
}

#[derive(Clone, Debug)]
enum Event {
    Stay,
    Move([i32; 3]),
    Radius(i32),
    Leave,
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        8 => Just(Event::Stay),
        6 => [-1..=1, -1..=1, -1..=1].prop_map(Event::Move),
        1 => [-6..=6, -3..=3, -6..=6].prop_map(Event::Move),
        1 => (any::<i32>(), any::<i32>()).prop_map(|(x, z)| Event::Move([x, 0, z])),
        2 => (0..=4).prop_map(Event::Radius),
        1 => Just(Event::Leave),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn any_history_matches_brute_force(
        (per_tick, in_flight) in (1..300u32, 1..300u32),
        (bottom, top) in (-5..=0, 0..=5),
        history in prop::collection::vec((event(), 0..300usize), 1..40),
    ) {
        let mut player = Player::new(bottom..=top, Budget { per_tick, per_second: u32::MAX, in_flight });
        let (mut center, mut radius) = ([0; 3], 4);
        for (event, ready) in history {
            match event {
                Event::Stay => {}
                Event::Move(step) => center = shifted(center, step),
                Event::Radius(new) => radius = new,
                Event::Leave => {
                    player.leave();
                    prop_assert!(player.held.is_empty() && player.pending.is_empty());
                }
            }
            let mut view: Vec<_> = ball(radius).iter().map(|&at| (shifted(center, at), dist_sq(&at))).collect();
            view.retain(|([_, y, _], _)| (bottom..=top).contains(y));
            let (kept, missing): (Vec<_>, Vec<_>) = view.iter().partition(|(at, _)| player.held.contains(at));
            let due: Vec<_> = missing.iter().take(in_flight as usize).map(|&(at, _)| at).collect();
            let fresh: Vec<_> = due.iter().copied().filter(|at| !player.pending.contains(at)).collect();

            prop_assert_eq!(player.tick(center, radius, TICK).load, fresh);
            prop_assert_eq!(&player.held, &kept.iter().map(|&(at, _)| at).collect());
            prop_assert_eq!(&player.pending, &due.iter().copied().collect());

            let sent = player.deliver(ready);
            prop_assert_eq!(&sent[..], &due[..due.len().min(ready).min(per_tick as usize)]);
            let cursor = player.streamer.completed_dist_sq();
            let exact = missing.get(sent.len()).map_or(radius * radius, |&(_, level)| level - 1);
            // With nothing pending, the streamer has not yet looked beyond the last section that it sent.
            let looked_ahead = !player.pending.is_empty() || missing.len() < in_flight as usize;
            let is_right = if looked_ahead { cursor == exact } else { cursor <= exact };
            prop_assert!(is_right, "the cursor is {} for {}", cursor, exact);
            prop_assert_eq!(player.streamer.held(), player.held.len());
        }
    }

    #[test]
    fn no_stretch_of_ticks_outruns_the_rate(
        per_second in 1..400u32,
        ticks in prop::collection::vec((0..200u64, prop_oneof![Just(0), Just(usize::MAX)]), 1..25),
    ) {
        let mut player = Player::new(UNBOUNDED, Budget { per_second, ..Budget::default() });
        let mut log = Vec::new();
        for (millis, ready) in ticks {
            player.tick([0; 3], 8, Duration::from_millis(millis));
            log.push((millis, player.deliver(ready).len() as u64));
        }
        for stretch in (1..=log.len()).flat_map(|length| log.windows(length)) {
            let (millis, sent) = stretch.iter().fold((0, 0), |sum, tick| (sum.0 + tick.0, sum.1 + tick.1));
            prop_assert!(sent <= (millis * u64::from(per_second)).div_ceil(1000));
        }
    }
}

#[test]
fn a_rate_below_one_a_tick_is_still_met() {
    let mut player = Player::new(UNBOUNDED, Budget { per_second: 7, ..Budget::default() });
    for _ in 0..60 {
        player.tick([0; 3], 8, TICK);
        player.deliver(usize::MAX);
    }
    assert_eq!(player.held.len(), 21);
}

#[test]
fn changing_the_radius_leaves_no_ring() {
    let mut player = Player::new(UNBOUNDED, Budget::default());
    assert_eq!(player.settle([0; 3], 5).map(|list| list.len()), [515, 0]);
    let [grown, unloaded] = player.settle([0; 3], 8);
    assert_eq!([grown.len(), unloaded.len()], [1594, 0]);
    assert_eq!(player.settle([0; 3], 5), [Vec::new(), grown]);

    let in_flight = player.tick([0; 3], 8, TICK).load;
    let last = player.leave();
    assert_eq!((last.unload, last.cancel), (ball(5), in_flight));
    assert!(player.deliver(usize::MAX).is_empty());
}

#[test]
fn a_teleport_cancels_the_old_work_and_sends_the_centre_first() {
    let mut player = Player::new(UNBOUNDED, Budget::default());
    player.tick([0; 3], 2, TICK);
    player.deliver(5);
    let plan = player.tick([1000, 0, 0], 2, TICK);
    assert_eq!([plan.load.len(), plan.cancel.len(), plan.unload.len()], [33, 28, 5]);
    let [sent, _] = player.settle([1000, 0, 0], 2);
    assert_eq!((sent.len(), sent[0]), (33, [1000, 0, 0]));
}

#[test]
fn a_bad_radius_changes_nothing() {
    let mut player = Player::new(UNBOUNDED, Budget::default());
    player.settle([0; 3], 2);
    assert!(player.streamer.tick([50, 0, 0], 9, TICK).is_err());
    assert_eq!(player.tick([0; 3], 2, TICK), Plan::default());
}

#[test]
fn with_a_margin_crossing_a_border_again_costs_nothing() {
    let mut player = Player::new(UNBOUNDED, Budget::default());
    player.streamer = player.streamer.with_margin(1);
    player.settle([0; 3], 8);
    assert_eq!(player.settle([1, 0, 0], 8).map(|list| list.len()), [197, 0]);
    for crossing in 0..20 {
        assert_eq!(player.settle([crossing % 2, 0, 0], 8).map(|list| list.len()), [0, 0]);
    }
    let [_, unloaded] = player.settle([2, 0, 0], 8);
    assert!(unloaded.contains(&[-8, 0, 0]) && player.streamer.holds([-7, 0, 0]));
}
