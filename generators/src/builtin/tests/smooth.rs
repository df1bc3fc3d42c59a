//! The ground of `biome_v2`.

use orogen_runtime::noise::ValueNoise;

use super::climate::assert_octaves;
use super::support::GeneratorId::BiomeV2;
use super::support::*;

fn assert_near(value: f64, expected: f64, what: &str) {
    assert!((value - expected).abs() < 1e-3, "{what} is {value}, not {expected}");
}

#[test]
fn corner_heights_continue_from_chunk_to_chunk() {
    let mut world = World::new(BiomeV2, SEED);
    let clearings = survey(BiomeV2).iter().filter(|chunk| !chunk.markers().is_empty());
    let centers = clearings.map(|chunk| chunk.blocks().position()).take(40);
    let far = Area::around([99_999_990, -99_999_990], 1).chunks();
    for [x, z] in Area::around([0, 0], 6).chunks().chain(centers).chain(far) {
        let [own, east, south] = [[x, z], [x + 1, z], [x, z + 1]].map(|at| *corners(world.chunk(at)));
        assert!((0..17).all(|i| own[17 * i + 16] == east[17 * i] && own[17 * 16 + i] == south[i]), "{x},{z}");
    }
}

#[test]
fn the_ground_is_the_graph_and_the_blocks_follow_it() {
    let chunks: Vec<_> = survey(BiomeV2).iter().step_by(7).collect();
    let places: Vec<_> = chunks.iter().map(|chunk| spot(chunk, [0, 5]).place()).collect();
    for (chunk, ground) in chunks.into_iter().zip(sample("biome_v2/ground", &places)) {
        assert_eq!(f64::from(corners(chunk)[5 * 17]), ground);
        for spot in spots(chunk).filter(|spot| !spot.is_built_on()) {
            assert!((spot.ground() as f32 - spot.height()).abs() <= 0.71, "{:?}", spot.place());
        }
    }
}

#[test]
fn the_lowlands_roll_without_cliffs() {
    let high = |spot: Spot| matches!(spot.biome(), Biome::Mountains | Biome::SnowyMountains);
    let lowlands = survey(BiomeV2).iter().filter(|chunk| !spots(chunk).any(high));
    let rows = lowlands.flat_map(|chunk| corners(chunk).chunks(17));
    let slopes: Vec<_> = rows.flat_map(|row| row.windows(2).map(|pair| (pair[0] - pair[1]).abs())).collect();
    let share =
        |steeper: f32| slopes.iter().filter(|&&slope| slope > steeper).count() as f64 / slopes.len() as f64;
    assert!(share(0.05) > 0.4 && share(1.0) < 0.002, "{} {}", share(0.05), share(1.0));
    assert_eq!(share(2.0), 0.0);
}

#[test]
fn hills_and_detail_have_the_stated_periods() {
    let warp = ["biome_v2/hill_warp_x", "biome_v2/hill_warp_z"].map(Some);
    assert_octaves("biome_v2/hill_noise", &[("hill/0", 0.72, 52.0), ("hill/1", 0.28, 23.0)], 0.0, warp);
    let detail = [("detail/0", 0.72 * 2.2, 19.0), ("detail/1", 0.28 * 2.2, 7.0)];
    assert_octaves("biome_v2/detail", &detail, -1.1, [None; 2]);
}

#[test]
fn hills_rise_and_valleys_dip_as_stated() {
    let places = lattice(70, 97);
    let [land, level, sea_depth, crags, detail] = ["land", "level", "sea_depth", "crags", "detail"]
        .map(|name| sample(&format!("biome_v2/{name}"), &places));
    let hilliness = sample("biome_v2/hilliness", &places);
    let hills = |wanted: &dyn Fn(usize) -> bool| {
        let height = |i: usize| land[i] - (2.0 * level[i] - 0.3 - sea_depth[i] + crags[i] + detail[i]);
        extremes((0..places.len()).filter(|&i| wanted(i)).map(height))
    };
    let inland = |i: usize| (1.0..5.0).contains(&level[i]);
    let [deepest, highest] = hills(&inland);
    assert_near(highest, 9.9, "the highest hill");
    assert_near(deepest, -0.35 * 9.9, "the deepest valley");
    assert_near(extremes(hilliness.clone())[0], 0.15, "the least hilliness");
    assert_near(hills(&|i| inland(i) && hilliness[i] < 0.150_001)[1], 0.15 * 9.9, "the highest lowland hill");
    assert!(hills(&|i| level[i] < 0.4)[1] < 1.5, "coasts are gentle");
    assert!(hills(&|i| level[i] >= 5.0)[1] > 15.0, "hills rise taller over the mountains");
}

#[test]
fn crags_run_over_the_mountains_alone() {
    let places = lattice(50, 97);
    let [crags, level, dx, dz] = ["biome_v2/crags", "biome_v2/level", "biome/warp_x", "biome/warp_z"]
        .map(|name| sample(name, &places));
    let noise = ValueNoise::new(SEED, "orogen:crags");
    let mut ridges = 0;
    for (i, &[x, z]) in places.iter().enumerate() {
        assert!((0.0..=3.0).contains(&crags[i]) && (level[i] >= 5.0 || crags[i] == 0.0), "{x},{z}");
        // A crag follows the middle contour of a noise with a period of 41 blocks.
        let off_ridge =
            (noise.sample((f64::from(x) + dx[i]) / 41.0, (f64::from(z) + dz[i]) / 41.0) - 0.5).abs();
        if level[i] >= 6.0 && off_ridge < 0.005 {
            assert!(crags[i] > 2.8, "{x},{z}");
            ridges += 1;
        }
        assert!(off_ridge < 0.34 || crags[i] == 0.0, "{x},{z}");
    }
    assert!(ridges > 5, "{ridges}");
}

#[test]
fn water_fills_every_hollow_below_the_sea_level() {
    let (mut seas, mut lakes) = (0, 0);
    for spot in survey(BiomeV2).iter().step_by(2).flat_map(spots).filter(|spot| spot.height() < 1.0) {
        let is_displaced = (Block::OakLog..=Block::SnowyBoulder).contains(&spot.block(spot.ground()));
        if spot.is_built_on() || is_displaced {
            continue;
        }
        assert_eq!(spot.is_wet(), spot.height() < -0.3, "{:?}", spot.place());
        if spot.is_wet() {
            assert!(
                (spot.ground()..-1).all(|y| spot.block(y) == Block::Water) && spot.block(0) != Block::Water
            );
            *(if matches!(spot.biome(), Biome::Ocean | Biome::FrozenOcean) {
                &mut seas
            } else {
                &mut lakes
            }) += 1;
        }
    }
    assert!(seas > 10_000 && lakes > 1_000, "{seas} columns of sea and {lakes} of lake");
}

#[test]
fn the_sea_shelves_gently_and_falls_to_about_six_blocks() {
    let (mut by_shore, mut open_sea) = (Vec::new(), Vec::new());
    for chunk in survey(BiomeV2) {
        let depths = spots(chunk).map(|spot| -0.3 - spot.height()).filter(|&depth| depth > 0.0);
        match spots(chunk).any(|spot| matches!(spot.biome(), Biome::Beach | Biome::StonyShore)) {
            true => by_shore.extend(depths),
            false => open_sea.extend(depths),
        }
    }
    let [by_shore, open_sea] = [by_shore, open_sea].map(|mut depths| {
        depths.sort_by(f32::total_cmp);
        [0.75, 0.999_999].map(|share| depths[(share * depths.len() as f64) as usize])
    });
    assert!(by_shore[0] < 1.3, "{by_shore:?}");
    assert!((5.5..6.5).contains(&open_sea[0]) && open_sea[1] < 7.5, "{open_sea:?}");
}

#[test]
fn deep_water_drowns() {
    let drowning = BiomeV2.drowning().unwrap();
    assert_eq!((drowning.after_seconds, drowning.health_lost_per_second), (10.0, 0.1));
    assert_eq!(GeneratorId::BiomeV1.drowning(), None);
}
