//! Orogen's own pack: `orogen:overworld`, and the world generators' functions.

use std::borrow::Cow;

use orogen_frontend::source::pack::PackSource;
use orogen_generators::builtin;

/// The id of its noise settings.
pub(crate) const SETTINGS: &str = "orogen:overworld";

/// What messages call it.
pub(crate) const NAME: &str = "the embedded pack";

macro_rules! worldgen_files {
    ($($name:literal,)*) => {
        &[("pack.mcmeta", include_str!("../pack/pack.mcmeta")), $((
            concat!("data/orogen/worldgen/", $name, ".json"),
            include_str!(concat!("../pack/data/orogen/worldgen/", $name, ".json")),
        ),)*]
    };
}

/// The paths and contents of everything in the `pack` folder.
const FILES: &[(&str, &str)] = worldgen_files![
    "density_function/overworld/base_height",
    "density_function/overworld/caverns",
    "density_function/overworld/caves",
    "density_function/overworld/continents",
    "density_function/overworld/crags",
    "density_function/overworld/depth",
    "density_function/overworld/final_density",
    "density_function/overworld/ground",
    "density_function/overworld/height",
    "density_function/overworld/hills",
    "density_function/overworld/land_height",
    "density_function/overworld/river_distance",
    "density_function/overworld/tunnels",
    "density_function/overworld/uplift",
    "density_function/overworld/valley",
    "density_function/overworld/warp_x",
    "density_function/overworld/warp_z",
    "noise/overworld/aquifer_flooding",
    "noise/overworld/aquifer_lava",
    "noise/overworld/aquifer_levels",
    "noise/overworld/aquifer_walls",
    "noise/overworld/caverns",
    "noise/overworld/continents",
    "noise/overworld/crags_large",
    "noise/overworld/crags_medium",
    "noise/overworld/crags_small",
    "noise/overworld/hilliness",
    "noise/overworld/hills",
    "noise/overworld/overhangs",
    "noise/overworld/ranges",
    "noise/overworld/rivers",
    "noise/overworld/tunnels_a",
    "noise/overworld/tunnels_b",
    "noise/overworld/warp_x",
    "noise/overworld/warp_z",
    "noise_settings/overworld",
];

pub(crate) fn source() -> PackSource {
    let generators = builtin::PACK_FILES.iter().filter(|(path, _)| path.starts_with("data/"));
    let files = generators.chain(FILES).map(|&(path, text)| (path.into(), Cow::Borrowed(text.as_bytes())));
    PackSource::Memory { name: NAME.into(), files: files.collect() }
}

#[cfg(test)]
mod tests {
    use orogen_frontend::source::pack::Registry;

    use crate::Packs;

    #[test]
    fn every_file_of_the_folder_is_embedded() {
        let folder = Packs::open([concat!(env!("CARGO_MANIFEST_DIR"), "/pack")]).unwrap();
        let embedded = Packs::embedded();
        for registry in [Registry::DensityFunction, Registry::Noise, Registry::NoiseSettings] {
            let ids = folder.0.ids(registry);
            assert!(!ids.is_empty());
            for id in ids {
                assert!(embedded.0.contains(registry, &id), "{id} is not in FILES");
            }
        }
    }
}
