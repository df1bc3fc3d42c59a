//! Veins whose densities are chains of choices, from which the fast form derives where not to look.

use orogen_frontend::version::GameVersion;
use orogen_testkit::setup::{Engine, Setup};
use serde_json::{Value, json};

use super::land::{Land, assert_same, blocks, plain, surface, terrain};

fn interpolated(input: Value, cell_height: i32) -> Value {
    json!({"type": "interpolated", "input": input, "cell_size_xz": 4, "cell_size_y": cell_height})
}

fn patches(scale: f64) -> Value {
    json!({"type": "noise", "noise": "t:patches", "xz_scale": scale, "y_scale": scale})
}

/// y itself, from `lowest` to `highest`.
fn y_within(lowest: i32, highest: i32) -> Value {
    json!({
        "type": "gradient", "axis": "y",
        "from_coordinate": lowest, "from_value": lowest, "to_coordinate": highest, "to_value": highest,
    })
}

fn binary(kind: &str, left: impl Into<Value>, right: impl Into<Value>) -> Value {
    json!({"type": kind, "left": left.into(), "right": right.into()})
}

fn only_where(input: Value, [min, max]: [f64; 2], then: Value) -> Value {
    json!({
        "type": "range_choice", "input": input, "min_inclusive": min, "max_exclusive": max,
        "when_in_range": then, "when_out_of_range": -1,
    })
}

#[test]
fn no_block_of_a_vein_is_ruled_out() {
    let y = y_within(-200, 200);
    let rise = json!({"type": "clamp", "input": y, "min": -10, "max": 20});
    // The first is the game's kind. The others end early, start late, fall, or have cells that straddle sections.
    let cases = [
        (y.clone(), [0.01, -0.2], interpolated(patches(1.0), 8)),
        (y_within(-200, 30), [0.01, -0.2], interpolated(patches(1.0), 4)),
        (y_within(0, 200), [0.01, -0.2], interpolated(patches(1.0), 16)),
        (y.clone(), [-0.02, 0.2], interpolated(patches(1.0), 8)),
        (y.clone(), [0.01, -0.2], interpolated(patches(1.0), 12)),
        (y, [0.01, -0.2], interpolated(interpolated(patches(1.0), 12), 8)),
    ];
    for (height, [slope, offset], toggle) in cases {
        let fade = binary("add", binary("mul", rise.clone(), slope), offset);
        let strong = only_where(binary("add", toggle.clone(), fade), [0.0, 1e6], 0.7.into());
        let density = only_where(height, [-7.5, 41.0], only_where(toggle, [-0.15, 0.3], strong));
        let rule = json!({
            "type": "ore_vein", "ore_block": "t:ore", "raw_ore_block": "t:raw", "filler_block": "t:filler",
            "raw_ore_chance": 0.3, "density": density, "richness": 0.5, "filler_gap": -1,
        });
        let mut land = Land::new(GameVersion::V26_3, 1.into(), rule.clone());
        land.add_noise("t:patches", 1.0);
        let graph = land.load();
        let right = surface(&plain(&graph), 3, [-2, 5]);
        let ores = blocks(&right).filter(|&block| right.get(block).unwrap().id() == "t:ore").count();
        assert!(ores > 50, "{ores} blocks of ore from {rule}");
        assert_same(&surface(&terrain(&graph, Setup::best(Engine::Jit)), 3, [-2, 5]), &right, &rule);
    }
}
