//! What each rule and condition does, on ground whose answers can be worked out by hand.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::density::graph::Era;
use orogen_frontend::terrain::Step;
use orogen_frontend::version::GameVersion;
use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::{Form, SurfaceCause, Terrain};
use orogen_runtime::Error;
use orogen_runtime::random::Factory;
use orogen_testkit::setup::{Engine, Setup};
use serde_json::{Value, json};

use super::land::*;
use crate::support::{modern, old};

const GAMES: [GameVersion; 2] = [GameVersion::V26_3, GameVersion::V26_2];
const SEED: i64 = 7;

/// Every column has these runs of ground. The sea, at 10, floods the lower gap, and the upper one is air. The
/// middle run crosses from one word of 64 heights into the next.
const GROUND: [RangeInclusive<i32>; 3] = [-32..=-5, 0..=34, 38..=42];

/// A function that is the block's y.
fn height(game: GameVersion) -> Value {
    match game.era() {
        Era::Modern => modern::gradient("y", (-128, -128.0), (128, 128.0)),
        Era::Old => {
            json!({"type": "y_clamped_gradient", "from_y": -128, "to_y": 128, "from_value": -128, "to_value": 128})
        }
    }
}

/// Level ground of these runs, whose surface depth is 3 and whose secondary noise is 0.
fn layered(game: GameVersion, runs: &[RangeInclusive<i32>], rule: Value) -> Land {
    let add_run = |otherwise, run: &RangeInclusive<i32>| {
        json!({
            "type": "range_choice", "input": height(game), "min_inclusive": run.start(), "max_exclusive": run.end() + 1,
            "when_in_range": 1, "when_out_of_range": otherwise,
        })
    };
    let mut land = Land::new(game, runs.iter().fold(json!(-1), add_run), rule);
    land.settings.push(("sea_level", 10.into()));
    land.router.push((
        if game.era() == Era::Old { "preliminary_surface_level" } else { "chunk_surface_level" },
        40.into(),
    ));
    for id in ["minecraft:surface", "minecraft:surface_secondary", "minecraft:clay_bands_offset"] {
        land.add_noise(id, 0.0);
    }
    land
}

/// The chunk at the origin, on which the plain form and both compiled back ends must agree.
#[track_caller]
fn chunk(land: &Land) -> Chunk {
    let graph = land.load();
    let right = surface(&plain(&graph), SEED, [0, 0]);
    let kernel_alone = Setup { prune: false, ..Setup::best(Engine::Jit) };
    for setup in [Setup::best(Engine::Interpreter), Setup::best(Engine::Jit), kernel_alone] {
        assert_same(&surface(&terrain(&graph, setup), SEED, [0, 0]), &right, &land.rules);
    }
    right
}

fn heights_of(chunk: &Chunk, [x, z]: [i32; 2], id: &str) -> Vec<i32> {
    (-32..96).filter(|&y| chunk.get([x, y, z]).unwrap().id() == id).collect()
}

fn marking(game: GameVersion, condition: Value) -> Value {
    under(condition, block("t:mark", game))
}

/// Checks where `condition` holds in [`GROUND`], and that its `not` holds in the rest.
#[track_caller]
fn assert_holds(condition: Value, heights: &[RangeInclusive<i32>]) {
    for game in GAMES {
        let inverse = under(json!({"type": "not", "invert": condition}), block("t:rest", game));
        let chunk = chunk(&layered(game, &GROUND, sequence([inverse, marking(game, condition.clone())])));
        let right: Vec<i32> = heights.iter().cloned().flatten().collect();
        assert_eq!(heights_of(&chunk, [5, 9], "t:mark"), right, "{condition} in {game}");
        assert_eq!(heights_of(&chunk, [5, 9], "minecraft:stone"), [0; 0], "{condition} in {game}");
    }
}

fn y_above(anchor: Value, multiplier: i32, adds: bool) -> Value {
    json!({"type": "y_above", "anchor": anchor, "surface_depth_multiplier": multiplier, "add_stone_depth": adds})
}

fn stone_depth(kind: &str, offset: i32, adds: bool, range: i32) -> Value {
    json!({
        "type": "stone_depth", "surface_type": kind, "offset": offset, "add_surface_depth": adds,
        "secondary_depth_range": range,
    })
}

fn vein(density: f64, richness: f64, filler_gap: f64, raw_ore_chance: f64) -> Value {
    json!({
        "type": "ore_vein", "ore_block": "t:ore", "raw_ore_block": "t:raw", "filler_block": "t:filler",
        "raw_ore_chance": raw_ore_chance, "density": density, "richness": richness, "filler_gap": filler_gap,
    })
}

#[test]
fn y_above_counts_from_each_kind_of_anchor() {
    assert_holds(y_above(json!({"absolute": 33}), 0, false), &[33..=34, 38..=42]);
    assert_holds(y_above(json!({"above_bottom": 71}), 0, false), &[39..=42]);
    assert_holds(y_above(json!({"below_top": 54}), 0, false), &[41..=42]);
    assert_holds(y_above(json!({"absolute": 46}), -2, false), &[40..=42]);
    // With the stone depth, the three runs stand at 31, 35 and 43: the lowest carries on from the one over it.
    assert_holds(y_above(json!({"absolute": 32}), 0, true), &GROUND[1..]);
    assert_holds(y_above(json!({"absolute": 31}), 0, true), &GROUND);

    let rule = marking(GameVersion::V26_3, y_above(json!({"relative_to_sea_level": 31}), 0, false));
    assert_eq!(heights_of(&chunk(&layered(GameVersion::V26_3, &GROUND, rule)), [0, 0], "t:mark"), [41, 42]);
}

#[test]
fn stone_depth_counts_from_floors_and_ceilings() {
    // The flooded gap makes a ceiling, but no floor.
    assert_holds(stone_depth("floor", 0, false, 0), &[34..=34, 42..=42]);
    assert_holds(stone_depth("ceiling", 0, false, 0), &[-32..=-32, 0..=0, 38..=38]);
    assert_holds(stone_depth("floor", 0, true, 0), &[31..=34, 39..=42]);
    assert_holds(stone_depth("floor", 36, false, 0), &[-6..=-5, 0..=34, 38..=42]);
    assert_holds(stone_depth("ceiling", 32, false, 0), &[-32..=-5, 0..=32, 38..=42]);
    // Half of 5, and of −3, is cut towards zero.
    assert_holds(stone_depth("floor", 0, false, 5), &[32..=34, 40..=42]);
    assert_holds(stone_depth("floor", 1, false, -3), &[34..=34, 42..=42]);
    // One more than the greatest integer is the least.
    assert_holds(stone_depth("floor", i32::MAX, false, 0), &[]);
    assert_holds(stone_depth("ceiling", i32::MAX - 1, false, 0), &GROUND);
}

#[test]
fn water_holds_where_it_is_dry_or_shallow() {
    let water = |offset: i32, multiplier: i32, adds: bool| json!({"type": "water", "offset": offset, "surface_depth_multiplier": multiplier, "add_stone_depth": adds});
    // The water over the lowest run ends under y = 0.
    assert_holds(water(-1, 0, false), &GROUND[1..]);
    assert_holds(water(-6, 0, false), &[-6..=-5, 0..=34, 38..=42]);
    assert_holds(water(-1, -2, false), &[-7..=-5, 0..=34, 38..=42]);
    assert_holds(water(31, 0, true), &GROUND);
    assert_holds(water(32, 0, true), &GROUND[1..]);
}

#[test]
fn the_preliminary_surface_is_eight_under_the_estimate_and_the_depth() {
    assert_holds(json!({"type": "above_preliminary_surface"}), &[38..=42]);
    assert_holds(json!({"type": "hole"}), &[]);
    for game in GAMES {
        let mut land = layered(game, &[0..=42], marking(game, json!({"type": "above_preliminary_surface"})));
        assert_eq!(heights_of(&chunk(&land), [3, 3], "t:mark")[0], 35);

        // A hole is where the depth is 0 or less, so there the preliminary surface is at 32 or lower.
        land.add_noise("minecraft:surface", 6.0);
        let lowest = chunk(&land);
        land.rules.rule = marking(game, json!({"type": "hole"}));
        let holes = chunk(&land);
        let is_marked =
            |chunk: &Chunk, column: i32| chunk.get([column % 16, 32, column / 16]).unwrap().id() == "t:mark";
        assert!((0..256).all(|column| is_marked(&holes, column) == is_marked(&lowest, column)));
        assert!((1..256).contains(&(0..256).filter(|&column| is_marked(&holes, column)).count()));
    }
}

#[test]
fn a_gradient_draws_between_its_ends() {
    let gradient = |low: i32, high: i32| {
        json!({
            "type": "vertical_gradient", "random_name": "fade",
            "true_at_and_below": {"absolute": low}, "false_at_and_above": {"absolute": high},
        })
    };
    assert_holds(gradient(2, 3), &[-32..=-5, 0..=2]);
    assert_holds(gradient(2, -20), &[-32..=-5, 0..=2]);
    let factory = Factory::root(SEED, false).named("minecraft:fade").factory();
    let is_lucky = |y: &i32| factory.at(5, *y, 9).float() < 1.0 - (y - 2) as f32 / 32.0;
    let heights: Vec<_> =
        [-32..=-5, 0..=2].into_iter().chain((3..34).filter(is_lucky).map(|y| y..=y)).collect();
    assert_holds(gradient(2, 34), &heights);
}

#[test]
fn a_threshold_includes_both_ends() {
    let threshold = |noise: &str, min: f64, max: f64, is_3d: bool| json!({"type": "noise_threshold", "noise": noise, "min_threshold": min, "max_threshold": max, "is_3d": is_3d});
    for is_3d in [false, true] {
        assert_holds(threshold("surface", 0.0, 0.0, is_3d), &GROUND);
        assert_holds(threshold("surface", 1e-300, 1.0, is_3d), &[]);
        for game in GAMES {
            let chunk = chunk(&layered(game, &[0..=63], marking(game, threshold("t:n", 0.0, 9.0, is_3d))));
            let counts: Vec<_> = (0..16).map(|x| heights_of(&chunk, [x, x], "t:mark").len()).collect();
            assert_eq!(counts.iter().any(|count| (1..64).contains(count)), is_3d, "{counts:?}");
        }
    }
}

#[test]
fn biomes_and_their_temperatures_are_those_of_each_block() {
    for game in GAMES {
        let in_cold = |written: Value| json!({"type": "biome", "biome_is": written});
        let conditions = [
            in_cold(json!(["t:cold", "t:absent"])),
            in_cold(json!("t:cold")),
            in_cold(json!("#t:icy")),
            json!({"type": "temperature"}),
        ];
        for condition in conditions {
            let mut land = layered(game, &GROUND, marking(game, condition));
            land.biomes = vec![("t:cold", 0.1), ("t:warm", 0.8)];
            land.rules
                .files
                .insert("data/t/tags/worldgen/biome/icy.json".into(), json!({"values": ["t:cold"]}));
            let cold = chunk(&land);
            land.biomes.reverse();
            let warm = chunk(&land);
            let marks = |column| [&cold, &warm].map(|chunk| heights_of(chunk, column, "t:mark").len());
            assert_eq!(marks([8, 8]), [68, 0]);
            // At the chunk's edge, the zoom takes some blocks' biomes from the next chunk.
            let [own, borrowed] = marks([15, 8]);
            assert!(own > 0 && borrowed > 0 && own + borrowed == 68, "{own} and {borrowed}");
        }
    }
    assert_holds(json!({"type": "biome", "biome_is": ["t:meadow"]}), &GROUND);
    assert_holds(json!({"type": "biome", "biome_is": ["t:absent"]}), &[]);
}

#[test]
fn steep_sees_two_of_the_four_directions() {
    let game = GameVersion::V26_3;
    for (axis, slope, is_steep) in
        [("z", 2.0, true), ("x", -2.0, true), ("z", -2.0, false), ("x", 2.0, false)]
    {
        let hill = modern::gradient(axis, (-16, 30.5 - 16.0 * slope), (16, 30.5 + 16.0 * slope));
        let mut land =
            Land::new(game, modern::op("sub", hill, height(game)), marking(game, json!({"type": "steep"})));
        land.settings.push(("sea_level", (-32).into()));
        let chunk = chunk(&land);
        assert_eq!(heights_of(&chunk, [7, 7], "t:mark").is_empty(), !is_steep, "{axis} {slope}");
        // At the edge the chunk sees half the slope.
        assert!(heights_of(&chunk, [15, 15], "t:mark").is_empty());
    }
}

#[test]
fn before_26_3_steep_is_settled_when_a_block_first_asks() {
    for game in GAMES {
        let dig = under(y_above(json!({"absolute": 39}), 0, false), block("air", game));
        let chunk =
            chunk(&layered(game, &[0..=42], sequence([dig, marking(game, json!({"type": "steep"}))])));
        // In the first row a column is its own northern neighbour, and has lost four blocks by then.
        assert_eq!(heights_of(&chunk, [5, 0], "t:mark").is_empty(), game.era() == Era::Modern);
        assert_eq!(heights_of(&chunk, [5, 5], "t:mark").len(), 39);
    }
}

#[test]
fn a_sequence_ends_at_the_first_answer() {
    for game in GAMES {
        let top = |y: i32, rule| under(y_above(json!({"absolute": y}), 0, false), rule);
        let rule = sequence([
            top(0, sequence([])),
            top(42, block("air", game)),
            top(41, block("stone", game)),
            marking(game, stone_depth("floor", 2, false, 0)),
        ]);
        let chunk = chunk(&layered(game, &[0..=42], rule));
        // The air that a rule wrote makes no new floor.
        assert_eq!(heights_of(&chunk, [1, 1], "t:mark"), [40]);
        assert_eq!(chunk.world_surface(), &[42; 256]);
    }
}

#[test]
fn a_fluid_that_a_rule_places_needs_a_tick() {
    for game in GAMES {
        let pools = under(stone_depth("floor", 0, false, 0), block("water", game));
        let chunk = chunk(&layered(game, &GROUND, pools));
        assert_eq!(chunk.fluid_ticks().len(), 2 * 256);
        assert!(chunk.fluid_ticks().iter().all(|&[_, y, _]| y == 34 || y == 42));
    }
}

#[test]
fn a_chunk_may_have_a_state_for_each_height() {
    let game = GameVersion::V26_3;
    let name = |y: i32| format!("t:b{}", y + 32);
    let stripe = |y: i32| under(y_above(json!({"absolute": y}), 0, false), block(&name(y), game));
    let chunk = chunk(&layered(game, &[-32..=95], sequence((-32..96).rev().map(stripe))));
    assert!(blocks(&chunk).all(|block| chunk.get(block).unwrap().id() == name(block[1])));
}

#[test]
fn bands_are_level_and_repeat() {
    for game in GAMES {
        let mut land = layered(game, &[-128..=128], json!({"type": "bandlands"}));
        land.level = [-32, 256];
        land.pack.shape["height"] = 256.into();
        let chunk = chunk(&land);
        let band = |x, y| chunk.get([x, y, x]).unwrap().id();
        assert!((-32..32).all(|y| band(0, y) == band(9, y + 192)));
        let colours: std::collections::BTreeSet<_> = (0..192).map(|y| band(0, y)).collect();
        assert!(colours.len() == 7 && colours.iter().all(|id| id.ends_with("terracotta")), "{colours:?}");
    }
}

#[test]
fn a_vein_works_under_any_condition() {
    let game = GameVersion::V26_3;
    let cases = [
        (vein(1.0, 1.0, -1.0, 0.0), "t:ore"),
        (vein(1.0, 1.0, -1.0, 1.0), "t:raw"),
        (vein(1.0, 1.0, 0.0, 0.0), "t:filler"),
        (vein(1.0, 0.0, -1.0, 0.0), "t:filler"),
        (vein(0.0, 1.0, -1.0, 0.0), "t:mark"),
    ];
    for (vein, id) in cases {
        let rule = under(stone_depth("floor", 0, false, 0), sequence([vein, block("t:mark", game)]));
        assert_eq!(heights_of(&chunk(&layered(game, &GROUND, rule)), [4, 4], id), [34, 42]);
    }
}

#[test]
fn the_noise_step_places_only_unconditional_veins_and_only_on_request() {
    let hidden = under(json!({"type": "hole"}), vein(1.0, 1.0, -1.0, 1.0));
    let rule = sequence([hidden, block("t:mark", GameVersion::V26_3), vein(1.0, 1.0, -1.0, 0.0)]);
    let graph = layered(GameVersion::V26_3, &GROUND, rule).load();
    let mut filler = terrain(&graph, Setup::best(Engine::Jit)).filler(SEED);
    assert_eq!(heights_of(&filler.blocks([0, 0], None).unwrap(), [0, 0], "minecraft:stone").len(), 68);
    filler.set_ore_veins(true);
    assert_eq!(heights_of(&filler.blocks([0, 0], None).unwrap(), [0, 0], "t:ore").len(), 68);
    assert_eq!(heights_of(&filler.chunk([0, 0], Step::Surface).unwrap(), [0, 0], "t:mark").len(), 68);
}

#[test]
fn before_26_3_rules_leave_the_veins_of_the_fill() {
    let game = GameVersion::V26_2;
    let mut land = layered(game, &GROUND, block("t:mark", game));
    land.settings.push(("ore_veins_enabled", true.into()));
    land.router.extend([("vein_toggle", 1.into()), ("vein_ridged", old::op("add", -2, 1))]);
    let chunk = chunk(&land);
    let count = |id| heights_of(&chunk, [2, 2], id).len();
    assert!(count("minecraft:granite") > 10 && count("t:mark") > 28 && count("minecraft:stone") == 0);
}

/// Land in a biome with a landform, whose noises are strong.
fn shaped(
    game: GameVersion,
    runs: &[RangeInclusive<i32>],
    biome: &'static str,
    prefix: &str,
    rule: Value,
) -> Land {
    let mut land = layered(game, runs, rule);
    land.biomes = vec![(biome, 0.0)];
    for part in ["surface", "pillar", "pillar_roof"] {
        land.add_noise(&format!("minecraft:{prefix}_{part}"), 3.0);
    }
    land
}

fn count(chunk: &Chunk, id: &str) -> usize {
    blocks(chunk).filter(|&block| chunk.get(block).unwrap().id() == id).count()
}

#[test]
fn pillars_rise_from_dry_land_and_take_the_rules_colours() {
    for game in GAMES {
        let rule = if game.era() == Era::Old { block("t:filler", game) } else { vein(1.0, 0.0, 0.0, 0.0) };
        let mut land = shaped(game, &[0..=20], "minecraft:eroded_badlands", "badlands", rule);
        // A pillar's noise is five times as wide as its file says.
        let pillar_noise = land.pack.noises.get_mut("minecraft:badlands_pillar").unwrap();
        pillar_noise[if game.era() == Era::Old { "firstOctave" } else { "base_octave" }] = 0.into();
        let dry = chunk(&land);
        assert!(dry.world_surface().iter().all(|&height| height == 21 || height > 64));
        assert!(dry.world_surface().contains(&21) && dry.world_surface().contains(&96));
        assert_eq!(count(&dry, "minecraft:stone"), 0);

        land.settings.push(("sea_level", 30.into()));
        assert_eq!(chunk(&land).world_surface(), &[30; 256]);
    }
}

#[test]
fn icebergs_freeze_air_and_water_after_the_rules() {
    for game in GAMES {
        let mut land = shaped(game, &[-32..=0], "minecraft:frozen_ocean", "iceberg", block("t:mark", game));
        land.settings.push(("sea_level", 50.into()));
        let chunk = chunk(&land);
        assert_eq!(count(&chunk, "t:mark"), 33 * 256);
        assert!(count(&chunk, "minecraft:snow_block") > 0);
        let ice = (0..256)
            .flat_map(|column| heights_of(&chunk, [column % 16, column / 16], "minecraft:packed_ice"));
        assert_eq!(ice.min(), Some(35), "an iceberg ends at the preliminary surface");
    }
}

#[test]
fn an_explanation_names_the_rule_and_the_conditions_that_led_to_it() {
    let game = GameVersion::V26_3;
    let not_hole = json!({"type": "not", "invert": {"type": "hole"}});
    let inner =
        sequence([marking(game, json!({"type": "steep"})), marking(game, stone_depth("floor", 0, false, 0))]);
    let graph = layered(game, &GROUND, under(not_hole, inner)).load();
    let mut filler = terrain(&graph, Setup::best(Engine::Jit)).filler(SEED);
    assert!(filler.surface_causes([-3, 41, 20]).unwrap().is_empty());
    let [SurfaceCause::Rule { place, conditions, .. }] = &filler.surface_causes([-3, 42, 20]).unwrap()[..]
    else {
        panic!("one rule answers");
    };
    assert_eq!(place.location().json_path, "$.material_rule.then_run.sequence[1].then_run");
    let met: Vec<_> = conditions.iter().map(|met| (met.test.location().json_path, met.is_inverted)).collect();
    let right =
        [("$.material_rule.if_true.invert", true), ("$.material_rule.then_run.sequence[1].if_true", false)];
    assert_eq!(met, right.map(|(path, is_inverted)| (path.to_owned(), is_inverted)));
}

#[test]
fn an_explanation_sees_the_neighbours_that_rules_have_lowered() {
    for game in GAMES {
        let dig = under(y_above(json!({"absolute": 39}), 0, false), block("air", game));
        let graph = layered(game, &[0..=42], sequence([dig, marking(game, json!({"type": "steep"}))])).load();
        let mut filler = terrain(&graph, Setup::best(Engine::Jit)).filler(SEED);
        let chunk = filler.chunk([0, 0], Step::Surface).unwrap();
        let mut marked = 0;
        for block in (0..256).map(|column| [column % 16, 20, column / 16]) {
            let is_marked = chunk.get(block).unwrap().id() == "t:mark";
            assert_eq!(filler.surface_causes(block).unwrap().len(), usize::from(is_marked), "{block:?}");
            marked += usize::from(is_marked);
        }
        assert!(0 < marked && marked < 256, "{marked}");
    }
}

#[test]
fn conditions_may_nest_deeper_than_guards_do() {
    for game in GAMES {
        let nest = |inner, y: i32| {
            sequence([
                under(y_above(json!({"absolute": y}), 0, false), inner),
                block(&format!("t:b{y}"), game),
            ])
        };
        let chunk = chunk(&layered(game, &[0..=42], (1..=40).rev().fold(block("t:mark", game), nest)));
        assert_eq!(heights_of(&chunk, [0, 0], "t:mark"), [40, 41, 42]);
        assert!((0..40).all(|y| heights_of(&chunk, [0, 0], &format!("t:b{}", y + 1)) == [y]));
    }
}

#[test]
fn the_work_of_a_rule_is_limited_and_can_be_cancelled() {
    let game = GameVersion::V26_3;
    let never = |offset: i32| marking(game, stone_depth("floor", -offset, false, 0));
    let mut land = layered(game, &GROUND, sequence((1..=900).map(never)));
    land.limits.work_per_read = 2_000_000;
    let graph = land.load();
    let program = Setup::best(Engine::Interpreter).limited(&graph.graph, land.limits.clone());
    for form in [Form::Plain, Form::Fast] {
        let mut filler =
            Terrain::in_form(graph.clone(), program.options().clone(), form).unwrap().filler(SEED);
        assert!(filler.chunk([0, 0], Step::Noise).is_ok());
        let error = filler.chunk([0, 0], Step::Surface).unwrap_err().to_string();
        assert!(error.contains("work_per_read") && error.contains("$.material_rule"), "{error}");
        filler.set_cancel_flag(Some(Arc::new(AtomicBool::new(true))));
        assert!(matches!(filler.chunk([0, 0], Step::Surface), Err(Error::Cancelled)));
    }
}
