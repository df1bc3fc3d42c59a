use proptest::prelude::*;

use super::{ball, dist_sq, shifted};
use crate::stream::{CircleOffsets, CircleSpiralIterator, SphereOffsets, SphereSpiralIterator, section_of};

fn sphere(radius: i32) -> SphereSpiralIterator {
    let mut walk = SphereSpiralIterator::new(SphereOffsets::build(8).unwrap());
    walk.configure(radius).unwrap();
    walk
}

fn bound() -> impl Strategy<Value = i32> {
    prop_oneof![8 => -3..70, 1 => Just(i32::MIN), 1 => Just(i32::MAX)]
}

proptest! {
    #[test]
    fn a_band_matches_brute_force(radius in 0..=7, center: [i32; 3], start in bound(), end in bound()) {
        let clamped = end.min(radius * radius);
        let mut band = ball(radius);
        band.retain(|offset| (start..=clamped).contains(&dist_sq(offset)));

        let mut walk = sphere(radius);
        walk.init_band(center, start, end);
        let untouched = if band.is_empty() { clamped } else { start.saturating_sub(1) };
        prop_assert_eq!(walk.completed_dist_sq(), untouched);
        for (index, &offset) in band.iter().enumerate() {
            prop_assert!(walk.advance());
            prop_assert_eq!(walk.position(), shifted(center, offset));
            let completed = band.get(index + 1).map_or(clamped, |next| dist_sq(next) - 1);
            prop_assert_eq!(walk.completed_dist_sq(), completed);
        }
        prop_assert!(!walk.advance());
        prop_assert_eq!(walk.completed_dist_sq(), clamped);
    }

    #[test]
    fn resuming_misses_nothing_and_repeats_one_level_at_most(radius in 0..=6, taken in 0..1000usize) {
        let mut walk = sphere(radius);
        walk.init([0; 3]);
        let mut cells: Vec<_> = walk.iter().take(taken).collect();
        walk.init_band([0; 3], walk.completed_dist_sq() + 1, i32::MAX);
        let (repeated, fresh): (Vec<_>, Vec<_>) = walk.iter().partition(|cell| cells.contains(cell));
        prop_assert!(repeated.iter().all(|cell| dist_sq(cell) == dist_sq(&fresh[0])));
        cells.extend(fresh);
        prop_assert_eq!(cells, ball(radius));
    }
}

#[test]
fn the_predicate_accepts_exactly_what_is_walked() {
    let around = ball(10);
    for radius in 0..=8 {
        let mut walk = sphere(radius);
        let accepted: Vec<_> = around.iter().copied().filter(|&cell| walk.contains_offset(cell)).collect();
        walk.init([0; 3]);
        assert_eq!(walk.iter().collect::<Vec<_>>(), accepted);
    }
    for far in [[i32::MIN; 3], [65536, 0, 0], [0, i32::MAX, 0], [46341, 46341, 0]] {
        assert!(!sphere(8).contains_offset(far), "{far:?}");
    }
}

#[test]
fn a_disc_is_the_level_slice_of_a_sphere() {
    let mut walk = CircleSpiralIterator::new(CircleOffsets::build(14).unwrap());
    walk.configure(13).unwrap();
    walk.init([5, -9]);
    let slice = ball(13).into_iter().filter(|cell| cell[1] == 0).map(|[x, _, z]| [x + 5, z - 9]);
    assert!(walk.iter().eq(slice));
    assert_eq!(walk.completed_dist_sq(), 169);
}

#[test]
fn a_bad_radius_is_refused_and_changes_nothing() {
    let mut walk = sphere(3);
    assert_eq!(walk.configure(9).unwrap_err().to_string(), "the radius must be from 0 to 8, but is 9");
    assert!(walk.configure(-1).is_err());
    assert_eq!(walk.radius(), 3);
    for radius in [-1, SphereOffsets::RADIUS_LIMIT + 1, i32::MAX] {
        assert!(SphereOffsets::build(radius).is_err());
    }
}

#[test]
fn a_new_radius_waits_for_the_next_walk() {
    let mut walk = sphere(2);
    assert!(!walk.advance());
    walk.init([0; 3]);
    walk.configure(1).unwrap();
    assert!(!walk.contains_offset([2, 0, 0]));
    assert_eq!(walk.iter().count(), 33);
    walk.init([0; 3]);
    assert_eq!(walk.iter().count(), 7);
}

#[test]
fn negative_blocks_round_down() {
    assert_eq!(section_of([-1, -16, -17]), [-1, -1, -2]);
    assert_eq!(section_of([0, 15, 16]), [0, 0, 1]);
}
