//! The four fields, and the biomes that they choose.

use std::collections::BTreeSet;

use orogen_runtime::noise::ValueNoise;

use super::support::Biome::*;
use super::support::*;
use super::terraces::level;

/// Asserts that a function is `offset` plus some value noises, each with its weight and its period in blocks.
pub fn assert_octaves(name: &str, octaves: &[(&str, f64, f64)], offset: f64, shifts: [Option<&str>; 2]) {
    let places = lattice(6, 301);
    let [dx, dz] = shifts.map(|shift| shift.map_or(vec![0.0; places.len()], |shift| sample(shift, &places)));
    for (index, value) in sample(name, &places).into_iter().enumerate() {
        let [x, z] = [f64::from(places[index][0]) + dx[index], f64::from(places[index][1]) + dz[index]];
        let octave = |&(noise, weight, period): &(&str, f64, f64)| {
            weight
                * f64::from(ValueNoise::new(SEED, &format!("orogen:{noise}")).sample(x / period, z / period))
        };
        let expected = offset + octaves.iter().map(octave).sum::<f64>();
        assert!((value - expected).abs() < 1e-5, "{name} is {value} at {:?}, not {expected}", places[index]);
    }
}

#[test]
fn the_fields_have_the_stated_periods() {
    let (warp, center) = (["biome/warp_x", "biome/warp_z"], ["grid/to_center_x", "grid/to_center_z"]);
    for (name, noise, chunks, [low, high], shifts) in [
        ("biome_v1/elevation", "elevation", [36.0, 12.0], [0.0, 1.0], center),
        ("biome_v2/elevation", "elevation", [36.0, 12.0], [0.0, 1.0], warp),
        ("biome/moisture", "moisture", [42.0, 15.0], [0.22, 0.84], warp),
        ("biome/temperature", "temperature", [54.0, 18.0], [0.24, 0.86], warp),
        ("biome/spookiness", "spookiness", [48.0, 15.0], [0.24, 0.74], warp),
    ] {
        let [first, second] = [0, 1].map(|octave| format!("{noise}/{octave}"));
        let octaves = [
            (&*first, 0.7 * (high - low), 16.0 * chunks[0]),
            (&*second, 0.3 * (high - low), 16.0 * chunks[1]),
        ];
        assert_octaves(name, &octaves, low, shifts.map(Some));
    }
}

/// The biome of land that is neither shore nor mountain.
fn lowland(temperature: f64, moisture: f64, spookiness: f64) -> Biome {
    let band = |value: f64| usize::from(value >= 0.42) + usize::from(value >= 0.58);
    let by_moisture = match (band(temperature), band(spookiness)) {
        (0, _) if temperature >= 0.36 => [Tundra, AutumnForest, AutumnForest],
        (0, _) => [Tundra, Tundra, Taiga],
        (1, 0) => [Desert, CherryGrove, CherryGrove],
        (1, 1) => [Desert, Plains, Forest],
        (1, _) => [DeadForest; 3],
        _ => [Desert, Savanna, Jungle],
    };
    by_moisture[band(moisture)]
}

#[test]
fn all_sixteen_biomes_occur_and_only_where_the_thresholds_put_them() {
    for id in DECORATED {
        let chunks = survey(id).iter().filter(|chunk| chunk.markers().is_empty());
        let middles: Vec<_> = chunks.map(|chunk| (chunk, spot(chunk, [8, 8]))).collect();
        let places: Vec<_> = middles.iter().map(|(_, spot)| spot.place()).collect();
        let [temperature, moisture, spookiness, smooth_level] =
            ["biome/temperature", "biome/moisture", "biome/spookiness", "biome_v2/level"]
                .map(|name| sample(name, &places));
        let (mut seen, mut frozen_by_height) = (BTreeSet::new(), 0);
        for (index, &(chunk, spot)) in middles.iter().enumerate() {
            let (above_sea, is_mountain) = match id {
                GeneratorId::BiomeV1 => (f64::from(level(chunk) + 1), level(chunk) >= 5),
                _ => (f64::from(spot.height() + 0.3).max(0.0) / 2.0, smooth_level[index] >= 5.0),
            };
            let cooled = temperature[index] - 0.02 * above_sea;
            let cold = usize::from(cooled < 0.42);
            let expected = match spot.biome() {
                _ if is_mountain => [Mountains, SnowyMountains][cold],
                Ocean | FrozenOcean if spot.is_wet() => [Ocean, FrozenOcean][cold],
                Beach | StonyShore if !spot.is_wet() && above_sea <= 2.0 => [Beach, StonyShore][cold],
                _ => lowland(cooled, moisture[index], spookiness[index]),
            };
            assert_eq!(spot.biome(), expected, "{id} at {:?}", spot.place());
            if spot.is_wet() {
                let surface = spot.block(if id == GeneratorId::BiomeV1 { -3 } else { -1 });
                assert_eq!(surface, [Block::Water, Block::Ice][cold], "{id} at {:?}", spot.place());
            }
            seen.insert(expected);
            frozen_by_height += usize::from(cooled < 0.42 && temperature[index] >= 0.42);
        }
        assert_eq!(seen.len(), 16, "{id}: {seen:?}");
        assert!(frozen_by_height > 50, "{id}: {frozen_by_height}");
    }
}

#[test]
fn the_ground_suits_its_biome() {
    for id in DECORATED {
        let dry =
            survey(id).iter().map(|chunk| spot(chunk, [1, 1])).filter(|s| !s.is_wet() && !s.is_built_on());
        for spot in dry {
            let covers: &[Block] = match spot.biome() {
                Beach | Desert => &[Block::Sand],
                StonyShore => &[Block::Gravel],
                Mountains => &[Block::Stone],
                SnowyMountains => &[Block::Snow, Block::Stone],
                Tundra => &[Block::Snow],
                Taiga => &[Block::Snow, Block::FrostedGrass],
                AutumnForest => &[Block::LeafLitter],
                DeadForest => &[Block::WitheredGrass],
                Plains | Forest | CherryGrove | Savanna | Jungle => &[Block::Grass],
                Ocean | FrozenOcean => &[],
            };
            assert!(covers.contains(&spot.cover()), "{id} at {:?}: {:?}", spot.place(), spot.biome());
        }
    }
}
