//! Draws the pictures of `docs/generators.md` into `docs/gallery`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use orogen_draw::{Picture, biome_map, isometric};
use orogen_frontend::limits::Limits;
use orogen_generators::builtin::GeneratorId::{self, *};
use orogen_generators::builtin::{Registry, tree_specimens, world_seed};
use orogen_generators::chunk::Area;
use orogen_runtime::{Backend, Interpreter, Options, Simd};

const WORLD: &str = "valley";

/// A picture's name, its generator, its north-western and south-eastern chunks, and its width.
type View = (&'static str, GeneratorId, [i32; 2], [i32; 2], u32);

const MAPS: &[View] = &[("biome_v2-map", BiomeV2, [-60, -48], [59, 23], 960)];

const ISOMETRIC: &[View] = &[
    ("biome_v2", BiomeV2, [-12, -26], [-1, -15], 1000),
    ("temperate", BiomeV2, [8, 5], [14, 11], 560),
    ("cold", BiomeV2, [-28, -50], [-22, -44], 560),
    ("hot", BiomeV2, [-40, -18], [-34, -12], 560),
    ("desert", BiomeV2, [13, -13], [18, -8], 560),
    ("goblin-camp", BiomeV2, [-14, -13], [-14, -13], 360),
    ("wizard-totem", BiomeV2, [-7, -6], [-7, -6], 360),
    ("castle", BiomeV2, [-21, -34], [-19, -32], 560),
    ("biome_v1", BiomeV1, [-12, -24], [-6, -18], 560),
    ("biome_v1-cliff", BiomeV1, [-59, -14], [-54, -9], 560),
    ("hills_v1", HillsV1, [-8, -19], [0, -11], 800),
    ("flat_v1", FlatV1, [-1, -1], [0, 0], 360),
    ("test_flat_v1", TestFlatV1, [0, 0], [0, 0], 240),
    ("test_bridge_v1", TestBridgeV1, [0, 0], [2, 0], 560),
    ("test_parkour_v1", TestParkourV1, [1, 0], [2, 0], 640),
    ("test_farm_v1", TestFarmV1, [0, 0], [1, 0], 640),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/gallery");
    fs::create_dir_all(folder.join("trees"))?;
    let save = |name: &str, picture: Picture| fs::write(folder.join(format!("{name}.png")), picture.to_png());

    let backend = Backend::Compiled(Arc::new(Interpreter));
    let registry =
        Registry::new(Options { backend, simd: Simd::best(), prune: true, limits: Limits::default() });
    for (views, is_map) in [(MAPS, true), (ISOMETRIC, false)] {
        for &(name, id, min, max, width) in views {
            let (area, mut worker) = (Area { min, max }, registry.open(id, world_seed(WORLD))?.worker());
            let chunks = area.chunks().map(|at| worker.generate(at).expect("the chunk is inside the world"));
            save(name, if is_map { biome_map(area, width, chunks) } else { isometric(area, width, chunks) })?;
        }
    }
    for (name, chunk) in tree_specimens(1) {
        let name = name.to_lowercase().replace(' ', "-");
        save(&format!("trees/{name}"), isometric(Area::around([0, 0], 0), 200, [chunk]))?;
    }
    Ok(())
}
