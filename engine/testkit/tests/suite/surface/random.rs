//! Random rules on rugged land: the compiled form against the plain one.

use orogen_frontend::density::graph::Era;
use orogen_frontend::terrain::Step;
use orogen_frontend::version::GameVersion;
use orogen_testkit::generate::{TestRules, numbered};
use orogen_testkit::setup::Setup;
use serde_json::json;

use super::land::*;
use crate::support::{modern, noise, old};

const BIOMES: [(&str, f64); 6] = [
    ("t:meadow", 0.8),
    ("minecraft:frozen_ocean", 0.0),
    ("t:tundra", 0.1),
    ("minecraft:eroded_badlands", 2.0),
    ("t:upland", 0.16),
    ("t:desert", 2.0),
];

/// Overhangs, cliffs, and caves both dry and flooded, in a level that may be taller or shorter than its settings.
fn rugged(game: GameVersion, number: u64) -> Land {
    let is_old = game.era() == Era::Old;
    let add = |a, b| if is_old { old::op("add", a, b) } else { modern::op("add", a, b) };
    let slope = match is_old {
        true => {
            json!({"type": "y_clamped_gradient", "from_y": -32, "to_y": 80, "from_value": 0.4, "to_value": -0.7})
        }
        false => modern::gradient("y", (-32, 0.4), (80, -0.7)),
    };
    let ground = add(slope, noise(1.0, 1.5));
    let density = if is_old { old::of("interpolated", ground) } else { modern::interpolated(ground, 4, 8) };
    let mut land = Land::new(game, density, json!(null));

    let mut random = fastrand::Rng::with_seed(number);
    land.pack.legacy_random_source = random.u8(..4) == 0;
    land.level = random.choice([[-32, 128], [-64, 192], [-16, 80]]).unwrap();
    land.settings.push(("sea_level", random.i32(-40..40).into()));
    land.biomes = BIOMES.into_iter().cycle().skip(random.usize(..6)).take(random.usize(1..=6)).collect();
    land.rules = TestRules::from_bytes(&numbered(number), game, &BIOMES.map(|(id, _)| id));
    if is_old && random.bool() {
        land.settings.push(("ore_veins_enabled", true.into()));
        land.router.extend([("vein_toggle", noise(2.0, 2.0)), ("vein_ridged", noise(3.0, 3.0))]);
    }
    match game {
        GameVersion::V26_3 => land.router.push(("chunk_surface_level", add(json!(12), noise(1.0, 0.0)))),
        GameVersion::V26_2 => land.router.push(("preliminary_surface_level", json!(12))),
        // Its scan finds nothing, so the preliminary surface wraps round.
        _ => {}
    }
    land
}

/// `OROGEN_RULE_CASES` asks for more.
#[test]
fn compiled_rules_give_the_blocks_of_the_plain_form() {
    let cases: u64 = std::env::var("OROGEN_RULE_CASES").map_or(60, |count| count.parse().unwrap());
    let setups = Setup::compiled();
    let mut changed = 0;
    for (number, setup) in (0..cases).zip(setups.iter().cycle()) {
        let games = [
            GameVersion::V26_3,
            GameVersion::V26_2,
            GameVersion::V26_3,
            GameVersion::V26_2,
            GameVersion::V1_18_2,
        ];
        let land = rugged(games[number as usize % games.len()], number);
        let graph = land.load();
        let mut right = plain(&graph).filler(number as i64);
        let mut filler = terrain(&graph, *setup).filler(number as i64);
        // The second chunk would show anything that was left from the first.
        for position in [[0, -1], [1_000_003, number as i32]] {
            let chunk = filler.chunk(position, Step::Surface).unwrap();
            let what = format_args!(
                "case {number} in {}, chunk {position:?}, on {setup}\n{}",
                land.pack.game, land.rules
            );
            assert_same(&chunk, &right.chunk(position, Step::Surface).unwrap(), what);
            changed += u64::from(chunk != filler.chunk(position, Step::Noise).unwrap());
        }
    }
    assert!(setups.is_empty() || changed > cases, "the rules changed only {changed} of {} chunks", 2 * cases);
}
