//! The embedded pack that holds the generators' graphs.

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
        "biome_v2/ground", "biome_v2/hill_height", "biome_v2/hill_noise", "biome_v2/hill_scale",
        "biome_v2/hill_shape", "biome_v2/hilliness", "biome_v2/hills", "biome_v2/land", "biome_v2/level",
        "biome_v2/lifted_elevation", "biome_v2/lowland_hilliness", "biome_v2/plaza_blend",
        "biome_v2/plaza_height", "biome_v2/sea_depth", "biome_v2/sea_level", "biome_v2/valley_depth",
        "flat_v1/ground", "grid/blocks_from_plaza", "grid/chunks_from_plaza",
        "grid/highest_level_near_plaza", "grid/level_height", "grid/ocean_depth", "grid/plaza_radius",
        "grid/to_center_x", "grid/to_center_z", "grid/x", "grid/y", "grid/z", "hills_v1/elevation",
        "hills_v1/ground", "hills_v1/level",
    ],
};
