//! The fast carvers against the plain ones, on carvers far odder than vanilla's, and their limit.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::density::graph::Era;
use orogen_frontend::limits::Limits;
use orogen_frontend::source::pack::{Registry, TagKind};
use orogen_frontend::terrain::Step;
use orogen_frontend::version::GameVersion;
use orogen_generators::chunk::{BlockState, Chunk};
use orogen_generators::minecraft::{Filler, Form, Terrain};
use orogen_runtime::Error;
use serde_json::{Value, json};

use super::fill::quickest;
use super::world::{Draft, VERSIONS, World, assert_blocks, states};
use crate::support::MODERN;

fn uniform(min: f64, max: f64) -> Value {
    json!({"type": "uniform", "min_inclusive": min, "max_exclusive": max})
}

/// A carver of 26.3's form, with `changes` in place of its own fields.
fn carver(kind: &str, changes: Value) -> Value {
    let mut carver = json!({
        "type": kind, "probability": 0.6,
        "y": {"type": "uniform", "min_inclusive": {"above_bottom": 0}, "max_inclusive": {"below_top": -20}},
        "count": {"type": "biased_to_bottom", "min_inclusive": 0, "max_inclusive": 6},
        "thickness": uniform(0.0, 4.0), "weird_thickness_bias": true, "floor_level": uniform(-1.0, 0.0),
        "horizontal_radius_multiplier": uniform(0.5, 1.5), "vertical_radius_multiplier": uniform(0.5, 3.0),
        "room_vertical_radius_multiplier": 0.8,
        "vertical_rotation": uniform(-0.5, 0.5),
        "shape": {
            "y_scale": 3, "distance_factor": uniform(0.5, 1.5), "thickness": uniform(0.0, 5.0), "width_smoothness": 3,
            "horizontal_radius_factor": {"type": "clamped_normal", "mean": 1, "deviation": 0.3, "min": 0.5, "max": 1.5},
            "vertical_radius_default_factor": 0.8, "vertical_radius_center_factor": 0.5,
        },
        "lava_level": {"above_bottom": 40}, "yScale": 1.5,
        "replaceable": ["stone", "grass_block", "dirt", "water", "gravel"],
    });
    changes.as_object().unwrap().iter().for_each(|(key, value)| carver[key] = value.clone());
    carver
}

/// Dirt under grass, with sand where that is steep or is also a ceiling, and water where it is wet. So the repairs,
/// and their order, show.
fn rule(game: GameVersion) -> Value {
    let block = |id| json!({"type": "block", "result_state": {if game.era() == Era::Old { "Name" } else { "id" }: id}});
    let when = |test: Value, rule: Value| json!({"type": "condition", "if_true": test, "then_run": rule});
    let within = |side: &str, offset: i32| {
        json!({
            "type": "stone_depth", "surface_type": side, "offset": offset,
            "add_surface_depth": false, "secondary_depth_range": 0,
        })
    };
    let dry = json!({"type": "water", "offset": 0, "surface_depth_multiplier": 0, "add_stone_depth": false});
    let bare = [when(json!({"type": "steep"}), block("sand")), when(dry, block("gravel")), block("water")];
    let rules = [
        when(within("floor", 0), when(within("ceiling", 0), json!({"type": "sequence", "sequence": bare}))),
        when(within("floor", 0), block("grass_block")),
        when(within("floor", 6), block("dirt")),
    ];
    json!({"type": "sequence", "sequence": rules})
}

/// Wild aquifers and that rule, in a checkerboard of biomes that have these lists of carvers.
fn world(game: GameVersion, heights: Range<i32>, lists: &[Vec<Value>]) -> World {
    let is_old = game.era() == Era::Old;
    let key = if is_old { "surface_rule" } else { "material_rule" };
    let mut draft = Draft::wild(game, 20, "minecraft:water", |settings| settings[key] = rule(game)).with(
        TagKind::Block.registry(game),
        "minecraft:uncarvable",
        json!({"values": ["sand"]}),
    );
    let ids: Vec<_> = (0..lists.len()).map(|index| format!("t:biome_{index}")).collect();
    for (id, list) in ids.iter().zip(lists) {
        let in_era = |carver: &Value| {
            if is_old { json!({"type": carver["type"], "config": carver}) } else { carver.clone() }
        };
        let carvers: Vec<_> = list.iter().map(in_era).collect();
        draft = draft.with(Registry::Biome, id, json!({"temperature": 0.5, "carvers": carvers}));
    }
    draft.whole(heights, json!({"type": "checkerboard", "biomes": ids, "scale": 1}))
}

fn carved(filler: &mut Filler, position: [i32; 2]) -> Chunk {
    filler.chunk(position, Step::Terrain).unwrap()
}

/// Holds the fast form to the plain one, and gives how many blocks the carvers changed.
fn assert_plain(world: &World, positions: &[[i32; 2]]) -> usize {
    let mut plain = world.plain_terrain(quickest()).filler(11);
    let mut fast = world.terrain(quickest()).filler(11);
    let mut changed = 0;
    for &position in positions {
        let right = carved(&mut plain, position);
        let chunk = carved(&mut fast, position);
        let what = format!("{}, {position:?}", world.settings().game);
        if chunk != right {
            let [got, right] =
                [&chunk, &right].map(|chunk| states(chunk).map(BlockState::id).collect::<Vec<_>>());
            assert_blocks(&got, &right, &what);
        }
        assert_eq!(chunk.fluid_ticks(), right.fluid_ticks(), "{what}");
        assert!(chunk == right, "{what}: the heights or the biomes differ");
        let uncarved = fast.chunk(position, Step::Surface).unwrap();
        changed += states(&chunk).zip(states(&uncarved)).filter(|(after, before)| after != before).count();
    }
    changed
}

fn ordinary(game: GameVersion) -> Vec<Vec<Value>> {
    let third = if game.era() == Era::Old { "nether_cave" } else { "cave" };
    let canyon = carver("canyon", json!({"probability": 0.2}));
    vec![vec![carver("cave", json!({})), canyon.clone()], vec![canyon, carver(third, json!({}))], vec![]]
}

#[test]
fn caves_canyons_and_repairs_are_the_plain_ones_in_every_version() {
    for game in VERSIONS {
        let changed =
            assert_plain(&world(game, -80..80, &ordinary(game)), &[[0, 0], [-1, 0], [-70_000, 900]]);
        assert!(changed > 1000, "{game}: {changed}");
    }
}

#[test]
fn carvers_keep_to_a_dimension_of_another_height() {
    for (game, heights) in
        VERSIONS[..2].iter().flat_map(|&game| [-128..16, -32..176].map(|heights| (game, heights)))
    {
        assert!(assert_plain(&world(game, heights, &ordinary(game)), &[[4, 4]]) > 0);
    }
}

#[test]
fn odd_radii_and_normal_draws_are_the_plain_ones() {
    let normal = json!({"type": "clamped_normal", "mean": 1, "deviation": 0.5, "min": 0, "max": 2});
    let odd = [
        json!({"vertical_radius_multiplier": normal, "replaceable": ["air", "stone", "lava"]}),
        json!({"vertical_radius_multiplier": uniform(-0.2, 0.2), "room_vertical_radius_multiplier": 0, "yScale": 0}),
        json!({"horizontal_radius_multiplier": uniform(-0.3, 0.3), "floor_level": 1}),
        json!({"horizontal_radius_multiplier": 3e38, "vertical_radius_multiplier": 0.3, "probability": 0.005}),
    ];
    for (game, changes) in VERSIONS[..2].iter().flat_map(|&game| odd.clone().map(|changes| (game, changes))) {
        let world = world(game, -80..80, &[vec![carver("cave", changes.clone()), carver("cave", json!({}))]]);
        assert!(assert_plain(&world, &[[0, 0], [0, 1]]) > 0, "{changes}");
    }
}

/// Enough neighbours that starts are kept, walked to their ends, pushed out of the table and dropped.
#[test]
fn what_a_worker_keeps_changes_no_block() {
    for game in &VERSIONS[..2] {
        let fresh = world(*game, -80..80, &ordinary(*game)).terrain(quickest()).filler(3);
        let mut worn = fresh.clone();
        let region = (0..25).map(|index| [index % 5, index / 5]);
        let far = (1..40).map(|index| [64 * index, -17 * index]);
        for position in region.clone().chain(far).chain(region.take(3)) {
            assert!(
                carved(&mut worn, position) == carved(&mut fresh.clone(), position),
                "{game}, {position:?}"
            );
        }
    }
}

fn limited(world: &World, carver_work: u64) -> [Filler; 2] {
    let mut limits = Limits::default();
    limits.carver_work = carver_work;
    let options = orogen_runtime::Options { limits, ..quickest().options() };
    let forms = [Form::Plain, Form::Fast];
    forms.map(|form| Terrain::in_form(world.0.clone(), options.clone(), form).unwrap().filler(0))
}

#[test]
fn a_carver_that_would_take_hours_stops_at_its_limit() {
    let mut endless = carver("canyon", json!({}));
    endless["shape"]["distance_factor"] = json!(1e30);
    let countless = carver("cave", json!({"count": i32::MAX}));
    let vast =
        carver("cave", json!({"horizontal_radius_multiplier": 1e6, "vertical_radius_multiplier": 1e6}));
    for hostile in [endless, countless, vast] {
        for mut filler in limited(&world(MODERN, -80..80, &[vec![hostile.clone()]]), 200_000) {
            let errors = [(); 2].map(|()| filler.chunk([0, 0], Step::Terrain).unwrap_err());
            assert_eq!(errors[0], errors[1]);
            let Error::Limit(limit) = &errors[0] else { panic!("{}", errors[0]) };
            assert_eq!(limit.limit, "carver_work");
            assert!(limit.place.contains("biome_0.json"), "{limit}");
            filler.chunk([0, 0], Step::Surface).unwrap();
        }
    }
}

#[test]
fn a_cancelled_chunk_leaves_the_worker_as_good_as_new() {
    let mut filler = world(MODERN, -80..80, &ordinary(MODERN)).terrain(quickest()).filler(0);
    let right = carved(&mut filler.clone(), [2, 2]);
    filler.prepare(Step::Terrain).unwrap();
    filler.set_cancel_flag(Some(Arc::new(AtomicBool::new(true))));
    assert_eq!(filler.chunk([2, 2], Step::Terrain).unwrap_err(), Error::Cancelled);
    assert_eq!(filler.reached_blocks([2, 2]).unwrap_err(), Error::Cancelled);
    filler.set_cancel_flag(None);
    assert!(carved(&mut filler, [2, 2]) == right);
}

/// The first block of a row of chunks whose ids after the noise step, the surface and the carvers are `history`.
fn block_with(history: [&str; 3], filler: &mut Filler) -> Option<[i32; 3]> {
    (0..30).find_map(|chunk_x| {
        let chunks =
            [Step::Noise, Step::Surface, Step::Terrain].map(|step| filler.chunk([chunk_x, 0], step).unwrap());
        let has_history = |&block: &[i32; 3]| {
            chunks.iter().zip(history).all(|(chunk, id)| chunk.get(block).unwrap().id() == id)
        };
        let mut blocks = (0..256).flat_map(|column| (-80..80).map(move |y| [column % 16, y, column / 16]));
        blocks.find(has_history).map(|[x, y, z]| [16 * chunk_x + x, y, z])
    })
}

#[test]
fn an_explanation_ends_in_the_block_and_names_what_made_it() {
    const STONE: &str = "minecraft:stone";
    let histories = [
        ([STONE; 3], "final density"),
        (["minecraft:water"; 3], "level"),
        ([STONE, "minecraft:grass_block", "minecraft:grass_block"], "`stone_depth` holds"),
        ([STONE, STONE, "minecraft:air"], "the carver at"),
        ([STONE, "minecraft:dirt", "minecraft:gravel"], "under turf"),
    ];
    for game in &VERSIONS[..2] {
        let mut filler = world(*game, -80..96, &ordinary(*game)).terrain(quickest()).filler(11);
        for (history, words) in histories {
            let block =
                block_with(history, &mut filler).unwrap_or_else(|| panic!("{game}: no block is {history:?}"));
            let explanation = filler.explain(block, Step::Terrain).unwrap();
            assert_eq!(explanation.state.id(), history[2]);
            assert_eq!(explanation.causes.last().unwrap().state, explanation.state);
            assert!(explanation.causes[0].reason.contains("final density"), "{explanation:?}");
            assert!(explanation.causes.iter().any(|cause| cause.reason.contains(words)), "{explanation:?}");
            assert!(explanation.biome.unwrap().starts_with("t:biome_"));
        }
        assert!(filler.explain([0, 90, 0], Step::Noise).unwrap().causes[0].reason.contains("do not reach"));
        assert!(filler.explain([0, 96, 0], Step::Noise).unwrap_err().to_string().contains("y = -80 to 95"));
    }
}
