//! The embedded pack that holds the generators' graphs.

use std::sync::LazyLock;

use serde_json::Value;

macro_rules! files {
    ($($folder:literal: [$($name:literal),* $(,)?]),* $(,)?) => {
        &[
            ("pack.mcmeta", include_str!("../../pack/pack.mcmeta")),
            $($((
                concat!("data/orogen/worldgen/", $folder, "/", $name, ".json"),
                include_str!(concat!("../../pack/data/orogen/worldgen/", $folder, "/", $name, ".json")),
            ),)*)*
        ]
    };
}

/// The path and text of each file of the pack, which is written for Minecraft 26.3.
pub const PACK_FILES: &[(&str, &str)] = files! {
    "noise_settings": ["biome_v1", "biome_v2", "flat_v1", "hills_v1"],
    "density_function": [
        "biome/mildness", "biome/moisture", "biome/mountain_level", "biome/spookiness", "biome/temperature",
        "biome/warp_x", "biome/warp_z", "biome_v1/elevation", "biome_v1/gentle_level", "biome_v1/ground",
        "biome_v1/level", "biome_v1/lifted_elevation", "biome_v1/scarped_level", "biome_v2/crag_height",
        "biome_v2/crags", "biome_v2/deepest_water", "biome_v2/detail", "biome_v2/elevation",
        "biome_v2/ground", "biome_v2/hill_height", "biome_v2/hill_noise", "biome_v2/hill_shape",
        "biome_v2/hill_warp_x", "biome_v2/hill_warp_z", "biome_v2/hilliness", "biome_v2/hills",
        "biome_v2/land", "biome_v2/level", "biome_v2/lifted_elevation", "biome_v2/lowland_hilliness",
        "biome_v2/plaza_blend", "biome_v2/plaza_height", "biome_v2/relief", "biome_v2/ridges",
        "biome_v2/sea_depth", "biome_v2/sea_level", "biome_v2/valley_depth", "flat_v1/ground",
        "grid/blocks_from_plaza", "grid/chunks_from_plaza", "grid/highest_level_near_plaza",
        "grid/level_height", "grid/ocean_depth", "grid/plaza_radius", "grid/to_center_x", "grid/to_center_z",
        "grid/x", "grid/y", "grid/z", "hills_v1/bluffs", "hills_v1/elevation", "hills_v1/ground",
        "hills_v1/level",
    ],
};

/// The figures that both the graphs and the Rust code need. The pack is where they are written.
pub(super) static FIGURES: LazyLock<Figures> = LazyLock::new(|| Figures {
    level_height: number("grid/level_height") as i32,
    plaza_radius: number("grid/plaza_radius") as i32,
    ocean_depth: number("grid/ocean_depth") as i32,
    mountain_level: number("biome/mountain_level") as i32,
    sea_level: number("biome_v2/sea_level") as f32,
});

pub(super) struct Figures {
    /// In blocks.
    pub level_height: i32,
    /// In chunks.
    pub plaza_radius: i32,
    /// The depth in blocks of the flat oceans.
    pub ocean_depth: i32,
    pub mountain_level: i32,
    /// The height of the water in `biome_v2`.
    pub sea_level: f32,
}

/// The JSON of the function `orogen:<name>`, which must be in the pack.
pub(super) fn function(name: &str) -> Value {
    let path = format!("data/orogen/worldgen/density_function/{name}.json");
    let (_, text) = PACK_FILES.iter().find(|file| file.0 == path).expect("the pack has the function");
    serde_json::from_str(text).expect("the pack is JSON")
}

/// The value of the function `orogen:<name>`, which must be a constant.
pub(super) fn number(name: &str) -> f64 {
    function(name).as_f64().expect("the function is a constant")
}

/// The period in blocks of each value noise in the file of `orogen:<name>`, the longest first.
pub(super) fn periods(name: &str) -> Vec<f64> {
    let (root, mut periods) = (function(name), Vec::new());
    let mut pending = vec![&root];
    while let Some(value) = pending.pop() {
        periods.extend(value["period"].as_f64());
        pending.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
    }
    periods.sort_by(|a, b| b.total_cmp(a));
    periods
}
