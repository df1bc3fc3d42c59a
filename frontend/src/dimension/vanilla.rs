//! The world presets and dimension types that are in the game's code, for data that comes without their files.

use serde_json::{Value, json};

use super::{DEFAULT_PRESET, Extent, OVERWORLD};
use crate::limits::Limits;
use crate::source::json::Document;

/// The game's own world presets.
pub(super) const PRESETS: [&str; 6] = [
    "minecraft:amplified",
    "minecraft:debug_all_block_states",
    "minecraft:flat",
    "minecraft:large_biomes",
    DEFAULT_PRESET,
    "minecraft:single_biome_surface",
];

/// What terrain needs to know of a dimension type.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub extent: Extent,
    pub has_ceiling: bool,
}

/// The game's own dimension type `id`.
pub(super) fn dimension_type(id: &str) -> Option<Shape> {
    const TALL: Extent = Extent { min_y: -64, height: 384 };
    const SHORT: Extent = Extent { min_y: 0, height: 256 };
    match id {
        OVERWORLD => Some(Shape { extent: TALL, has_ceiling: false }),
        "minecraft:overworld_caves" => Some(Shape { extent: TALL, has_ceiling: true }),
        "minecraft:the_nether" => Some(Shape { extent: SHORT, has_ceiling: true }),
        "minecraft:the_end" => Some(Shape { extent: SHORT, has_ceiling: false }),
        _ => None,
    }
}

/// The game's own world preset `id`, as a file would give it.
pub(super) fn preset(id: &str) -> Option<Document> {
    let by_climate = |list: &str| json!({"type": "minecraft:multi_noise", "preset": list});
    let overworld = match id {
        DEFAULT_PRESET => noise_generator(OVERWORLD, by_climate(OVERWORLD)),
        "minecraft:amplified" | "minecraft:large_biomes" => noise_generator(id, by_climate(OVERWORLD)),
        "minecraft:single_biome_surface" => {
            noise_generator(OVERWORLD, json!({"type": "minecraft:fixed", "biome": "minecraft:plains"}))
        }
        "minecraft:flat" => json!({"type": "minecraft:flat"}),
        "minecraft:debug_all_block_states" => json!({"type": "minecraft:debug"}),
        _ => return None,
    };
    let nether = noise_generator("minecraft:nether", by_climate("minecraft:nether"));
    let end = noise_generator("minecraft:end", json!({"type": "minecraft:the_end"}));
    let preset = json!({"dimensions": {
        "minecraft:overworld": {"type": "minecraft:overworld", "generator": overworld},
        "minecraft:the_nether": {"type": "minecraft:the_nether", "generator": nether},
        "minecraft:the_end": {"type": "minecraft:the_end", "generator": end},
    }});
    let name = format!("<the game's preset {id}>");
    Document::parse(None, &name, format!("{preset:#}").as_bytes(), &Limits::default()).ok()
}

fn noise_generator(settings: &str, biome_source: Value) -> Value {
    json!({"type": "minecraft:noise", "settings": settings, "biome_source": biome_source})
}
