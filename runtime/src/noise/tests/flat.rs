//! The noises that ignore y: the End's islands and value noise.

use std::array::from_fn;

use super::{Dice, assert_fills};
use crate::noise::{Islands, ValueNoise};
use crate::{Lanes, Real, Simd};

/// Returns how many of the columns were on an island.
fn islands_agree<T: Real>() -> usize {
    let mut on_land = 0;
    for seed in 0..120 {
        let (islands, mut dice) = (Islands::new(seed), Dice::new(seed));
        let (count, spread) = (1 + dice.below(3), dice.pick(&[8.0, 8.0, 70.0, 400.0, 1e6]));
        let [x, z]: [Vec<Lanes<i32>>; 2] = from_fn(|_| {
            // These straddle the void's edge, the old era's first ring of NaN, and the ends of `i32`.
            let centre = dice.pick(&[0.0, 600.0, 850.0, 1024.0, 5e3, 370_728.0, 3e7, 2147483647.0])
                * dice.pick(&[1.0, -1.0]);
            (0..count).map(|_| from_fn(|_| (centre + dice.within(spread)) as i32)).collect()
        });
        let mask = dice.masks(count);
        let expected = |i: usize, lane: usize| islands.reference::<T>(x[i][lane], z[i][lane]);
        assert_fills(seed, &mask, expected, |simd, out| islands.values(simd, &x, &z, &mask, out));
        assert_fills(seed, &[1], expected, |simd, out| out[0][0] = islands.value(simd, x[0][0], z[0][0]));
        on_land += usize::from(expected(0, 0).into() > -0.84);
    }
    on_land
}

#[test]
fn islands_have_the_plain_bits() {
    assert!(islands_agree::<f32>() > 40);
    assert!(islands_agree::<f64>() > 40);
}

#[test]
fn only_the_old_end_has_a_centre_and_rings() {
    let islands = Islands::new(0);
    assert_eq!(islands.value::<f64>(Simd::best(), 0, 0), 0.5625);
    assert_eq!(islands.value::<f32>(Simd::best(), 0, 0), -0.84375);
    assert!(!islands.value::<f64>(Simd::best(), 370_727, 0).is_nan());
    assert!(islands.value::<f64>(Simd::best(), 370_728, 0).is_nan());
    assert!(!islands.value::<f32>(Simd::best(), 370_728, 0).is_nan());
}

#[test]
fn value_noise_has_the_plain_bits_and_stays_in_range() {
    for seed in 0..200 {
        let (noise, mut dice) = (ValueNoise::new(seed, "hills"), Dice::new(seed));
        let (count, limit) = (dice.vector_count(), dice.pick(&[2.0, 1e3, 1e10, 1e16]));
        let mut coordinate = || if dice.below(10) == 0 { dice.awkward() } else { dice.within(limit) };
        let [x, z]: [Vec<Lanes<f64>>; 2] =
            from_fn(|_| (0..count).map(|_| from_fn(|_| coordinate())).collect());
        let mask = dice.masks(count);
        let expected = |i: usize, lane: usize| {
            let value = noise.sample(x[i][lane], z[i][lane]);
            assert!((0.0..=1.0).contains(&value));
            value
        };
        assert_fills(seed, &mask, expected, |simd, out| noise.samples(simd, &x, &z, &mask, out));
    }
}

/// These values only record what the noise has always given: stored worlds depend on them.
#[test]
fn value_noise_never_changes() {
    let noise = ValueNoise::new(7, "hills");
    let points = [[0.0, 0.0], [-0.5, 2.5], [123456.789, -1e-30], [-3e15, 4294967296.25]];
    assert_eq!(
        points.map(|[x, z]| noise.sample(x, z).to_bits()),
        [0x3f12ba37, 0x3f47d43a, 0x3d921a20, 0x3f1658ee]
    );
}
