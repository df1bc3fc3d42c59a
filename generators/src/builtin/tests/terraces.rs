//! `flat_v1`, and the plateaus of `hills_v1` and `biome_v1`.

use std::collections::BTreeSet;

use super::support::GeneratorId::{BiomeV1, FlatV1, HillsV1};
use super::support::*;

/// No ramp reaches past the middle of a chunk, and the bed of the ocean lies below its level.
pub fn level(chunk: &GeneratedChunk) -> i32 {
    (extremes(*corners(chunk))[0] as i32).div_euclid(2).max(-1)
}

#[test]
fn the_flat_world_is_grass_to_the_north_and_ocean_to_the_south() {
    let mut world = World::new(FlatV1, SEED);
    for chunk in [[0, -1], [0, 0], [-9, -700], [5, 700], [99_000_000, -99_000_000], [-99_000_000, 99_000_000]]
    {
        for spot in spots(world.chunk(chunk)) {
            let surface = if spot.place()[1] < 0 { Block::Grass } else { Block::Water };
            assert_eq!((spot.top(), spot.block(-1)), (0, surface), "{:?}", spot.place());
        }
    }
}

#[test]
fn plateaus_lie_at_every_stated_level_and_no_other() {
    for (id, levels) in [(HillsV1, -1..=6), (BiomeV1, -1..=16)] {
        assert_eq!(survey(id).iter().map(level).collect::<BTreeSet<_>>(), levels.collect(), "{id}");
    }
}

#[test]
fn all_water_is_flat_at_level_minus_one() {
    for id in [HillsV1, BiomeV1] {
        let mut surfaces = BTreeSet::new();
        for chunk in survey(id).iter().step_by(5) {
            for spot in spots(chunk).filter(|spot| spot.is_wet()) {
                assert_eq!(level(chunk), -1);
                let is_water = |&y: &i32| matches!(spot.block(y), Block::Water | Block::Ice);
                surfaces.insert((spot.ground()..).find(|y| !is_water(y)).unwrap());
            }
        }
        assert_eq!(surfaces, [-2].into(), "{id}");
    }
}

#[test]
fn hills_are_bare_stone_from_level_four_and_have_no_decoration() {
    for chunk in survey(HillsV1).iter().step_by(3).filter(|chunk| level(chunk) >= 0) {
        assert_eq!(chunk.markers(), []);
        for spot in spots(chunk) {
            let cover = if spot.top() >= 4 * 2 { Block::Stone } else { Block::Grass };
            assert_eq!(spot.block(spot.top() - 1), cover, "{:?}", spot.place());
        }
    }
}

/// Pairs of neighbours, the lower first, and the levels between them.
fn steps(world: &mut World, reach: i32) -> Vec<([i32; 2], [i32; 2], i32)> {
    let pairs =
        Area::around([0, 0], reach).chunks().flat_map(|[x, z]| [([x, z], [x + 1, z]), ([x, z], [x, z + 1])]);
    let ordered = pairs.map(|(a, b)| match level(world.chunk(b)) - level(world.chunk(a)) {
        rise @ 0.. => (a, b, rise),
        rise => (b, a, -rise),
    });
    ordered.collect()
}

#[test]
fn ramps_can_be_walked_and_cliffs_cannot() {
    for (id, reach) in [(HillsV1, 9), (BiomeV1, 30)] {
        let mut world = World::new(id, SEED);
        let mut tried = [0; 4];
        for (low, high, rise) in steps(&mut world, reach) {
            let kind = rise.min(3) as usize;
            if tried[kind] >= 60 {
                continue;
            }
            let mut middle = Area::around(low.map(|c| 16 * c + 8), 3).chunks();
            let Some(start) = middle.find_map(|[x, z]| {
                let y = world.spot([x, z]).ground().max(-2);
                world.has_footing([x, y, z]).then_some([x, y, z])
            }) else {
                continue;
            };
            let min = [0, 1].map(|axis| 16 * low[axis].min(high[axis]));
            let reached = world.walk(start, min, [0, 1].map(|axis| 16 * low[axis].max(high[axis]) + 15));
            let arrives = reached.iter().any(|&[x, _, z]| [x >> 4, z >> 4] == high);
            assert_eq!(arrives, rise <= 2, "{id}: from {low:?} up {rise} levels to {high:?}");
            tried[kind] += 1;
        }
        assert!(tried.iter().all(|&count| count >= 15), "{id}: {tried:?}");
    }
}

#[test]
fn edges_meet_wherever_there_is_no_cliff() {
    let (mut world, mut ramps) = (World::new(HillsV1, SEED), 0);
    for [x, z] in Area::around([0, 0], 12).chunks() {
        let around = Area { min: [x - 1, z - 1], max: [x + 2, z + 1] }.chunks();
        let [low, high] = extremes(around.map(|chunk| level(world.chunk(chunk))));
        if low >= 0.0 && high - low <= 2.0 {
            let (west, east) = (*corners(world.chunk([x, z])), *corners(world.chunk([x + 1, z])));
            assert!((0..17).all(|row| west[17 * row + 16] == east[17 * row]), "east of {x},{z}");
            ramps += usize::from(high > low);
        }
    }
    assert!(ramps > 20, "{ramps}");
}

#[test]
fn cliffs_show_a_band_of_topsoil_over_stone() {
    let grassy =
        survey(BiomeV1).iter().map(|chunk| spot(chunk, [0, 0])).filter(|s| s.cover() == Block::Grass);
    let layers: BTreeSet<_> =
        grassy.map(|spot| [2, 3, 4, 9].map(|depth| spot.block(spot.ground() - depth))).collect();
    assert_eq!(layers, [[Block::Dirt, Block::Dirt, Block::Stone, Block::Stone]].into());
}

#[test]
fn shores_are_the_land_up_to_level_one_that_borders_the_ocean() {
    let (mut world, mut shores) = (World::new(BiomeV1, SEED), BTreeSet::new());
    for chunk in survey(BiomeV1).iter().filter(|chunk| (0..=3).contains(&level(chunk))).step_by(2) {
        let at = chunk.blocks().position();
        let by_ocean = Area::around(at, 1).chunks().any(|chunk| level(world.chunk(chunk)) == -1);
        let middle = spot(chunk, [8, 8]);
        let is_shore = matches!(middle.biome(), Biome::Beach | Biome::StonyShore);
        assert_eq!(is_shore, by_ocean && level(chunk) <= 1, "{at:?}");
        if is_shore && !middle.is_built_on() {
            shores.insert((middle.biome(), middle.cover()));
        }
        world = World::new(BiomeV1, SEED);
    }
    assert_eq!(shores, [(Biome::Beach, Block::Sand), (Biome::StonyShore, Block::Gravel)].into());
}
