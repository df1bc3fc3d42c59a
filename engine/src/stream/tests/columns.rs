use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;

use super::{ball, dist_sq};
use crate::stream::{Budget, CircleOffsets, ColumnStreamer};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn any_history_matches_brute_force(
        margin in 0..3_i32,
        history in prop::collection::vec(([-3..=3, -3..=3], 0..=5_i32, 0..60usize), 1..20),
    ) {
        let streamer = ColumnStreamer::new(CircleOffsets::build(5).unwrap(), Budget::default());
        let mut streamer = streamer.with_margin(margin as u32);
        let mut held = BTreeSet::new();
        let mut pending = BTreeSet::new();
        for (center, radius, ready) in history {
            let plan = streamer.tick(center, radius, Duration::from_secs(1)).unwrap();
            let is_far = |&[x, z]: &[i32; 2]| dist_sq(&[x - center[0], z - center[1]]) > (radius + margin).pow(2);
            let far: BTreeSet<_> = held.extract_if(.., is_far).collect();
            prop_assert_eq!(BTreeSet::from_iter(plan.unload.clone()), far);
            prop_assert!(plan.load.iter().all(|&chunk| pending.insert(chunk)));
            prop_assert!(plan.cancel.iter().all(|chunk| pending.remove(chunk)));

            let disc = ball(radius).into_iter().filter(|offset| offset[1] == 0);
            let mut missing: Vec<_> = disc.map(|[x, _, z]| [center[0] + x, center[1] + z]).collect();
            missing.retain(|chunk| !held.contains(chunk));
            prop_assert_eq!(&pending, &BTreeSet::from_iter(missing.clone()));

            let mut sent = Vec::new();
            streamer.deliver(|chunk| {
                let is_ready = sent.len() < ready;
                sent.extend(is_ready.then_some(chunk));
                is_ready
            });
            prop_assert_eq!(&sent[..], &missing[..ready.min(missing.len())]);
            prop_assert_eq!(streamer.completed_dist_sq() == radius * radius, sent == missing);
            prop_assert!(sent.iter().all(|&chunk| pending.remove(&chunk) && held.insert(chunk)));
            prop_assert!(streamer.held() == held.len() && held.iter().all(|&chunk| streamer.holds(chunk)));
        }
        let last = streamer.leave();
        prop_assert_eq!(BTreeSet::from_iter(last.unload.clone()), held);
        prop_assert_eq!(BTreeSet::from_iter(last.cancel.clone()), pending);
    }
}
