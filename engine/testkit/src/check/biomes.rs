//! Biomes: the fast search and zoom give what the plain ones give.

use orogen_frontend::biome::{EndBiome, LoadedBiomes, PARAMETERS};
use orogen_frontend::dimension::{Choice, Extent};
use orogen_frontend::limits::Limits;
use orogen_frontend::source::pack::{Packs, Registry};
use orogen_generators::minecraft::biomes::{BiomeFinder, BiomeSource, SpawnFinder, Surroundings, quart_of};
use orogen_runtime::{Error, Volume};
use serde_json::{Value, json};

use super::{REFERENCE_WORK, Seen};
use crate::case::{BiomeCase, Case};
use crate::pack::{SETTINGS, TestPack, in_memory};
use crate::setup::Setup;

const DIMENSION: &str = "t:dimension";

/// How far above and below the dimension blocks are tried.
const MARGIN: i32 = 7;

/// What one setup finds in and around the case's chunk.
struct Findings {
    chunk: Vec<u16>,
    /// At the chunk's own quarts.
    look_ups: Vec<u16>,
    grid: Vec<u16>,
    blocks: Vec<u16>,
    spawn: [i32; 2],
}

pub(super) fn agree(case: &Case, biomes: &BiomeCase, seen: &mut Seen) -> Result<(), String> {
    let loaded = load(&case.pack, biomes)?;
    let mut limits = Limits::default();
    limits.work_per_read = REFERENCE_WORK;
    let right = match find(Setup::REFERENCE, limits, &loaded, case.seed, biomes) {
        Ok((findings, _)) => findings,
        Err(Error::Limit(_)) => return Ok(()),
        Err(error) => return Err(format!("biomes, reference: {error}")),
    };
    seen.biomes |= right.chunk.iter().any(|&biome| biome != right.chunk[0]);
    seen.hints |= right.chunk != right.look_ups;

    for &setup in &case.setups {
        let compare = || {
            let found = find(setup, Limits::default(), &loaded, case.seed, biomes);
            let (got, mut finder) = found.map_err(|error| error.to_string())?;
            same("the chunk", &got.chunk, &right.chunk)?;
            same("the look-ups", &got.look_ups, &right.look_ups)?;
            same("the grid", &got.grid, &right.grid)?;
            same("the blocks", &got.blocks, &right.blocks)?;
            same("the spawn", &got.spawn, &right.spawn)?;
            let mut around = Surroundings::default();
            finder.surround(biomes.chunk, &mut around).map_err(|error| error.to_string())?;
            surroundings_agree(&mut around, biomes, &right)
        };
        compare().map_err(|fault| format!("{setup}, biomes: {fault}"))?;
    }
    Ok(())
}

fn load(pack: &TestPack, biomes: &BiomeCase) -> Result<LoadedBiomes, String> {
    let mut settings = pack.settings();
    for ((_, entry), function) in PARAMETERS.into_iter().zip(&biomes.climate) {
        settings["noise_router"][entry.key()] = function.clone();
    }
    settings["spawn_target"] = biomes.spawn_targets.clone().into();
    let dimension = json!({
        "type": {"min_y": biomes.min_y, "height": biomes.height},
        "generator": {"type": "noise", "settings": SETTINGS, "biome_source": biomes.source},
    });

    let mut files = pack.files();
    let mut write = |registry: Registry, id: &str, json: &Value| {
        files.retain(|(path, _)| *path != registry.path(id));
        files.push((registry.path(id), json.to_string().into_bytes()));
    };
    write(Registry::NoiseSettings, SETTINGS, &settings);
    write(Registry::Dimension, DIMENSION, &dimension);
    let own = (0..BiomeCase::BIOMES).map(BiomeCase::id);
    for id in own.chain(EndBiome::ALL.map(str::to_owned)) {
        write(Registry::Biome, &id, &json!({"temperature": 0.5}));
    }
    let choice = Choice { dimension: Some(DIMENSION.to_owned()), ..Choice::default() };
    let packs = Packs::open(vec![in_memory(files)], pack.options());
    let loaded = packs.and_then(|packs| packs.biomes(&packs.dimension(&choice)?));
    loaded.map_err(|error| format!("the biomes do not load: {error}"))
}

/// The heights at which blocks are tried.
fn heights(biomes: &BiomeCase) -> std::ops::Range<i32> {
    biomes.min_y - MARGIN..biomes.min_y + biomes.height + MARGIN
}

fn find(
    setup: Setup,
    limits: Limits,
    loaded: &LoadedBiomes,
    seed: i64,
    biomes: &BiomeCase,
) -> Result<(Findings, BiomeFinder), Error> {
    let BiomeCase { min_y, height, chunk: position, .. } = *biomes;
    let program = setup.limited(&loaded.graph, limits);
    let source = BiomeSource::new(&program, &loaded.biomes, Extent { min_y, height })?;
    let mut finder = source.finder(&program.seed(seed), seed);
    let [x, z] = position.map(|at| 16 * at);

    let mut chunk = vec![0; source.quarts_in_chunk()];
    finder.chunk(position, &mut chunk)?;

    let own = Volume::new([x, min_y, z], [4, height as u32 / 4, 4], [4; 3])?;
    let quarts: Vec<_> = crate::case::blocks(&own).map(quart_of).collect();
    let mut look_ups = vec![0; quarts.len()];
    finder.look_up_many(&quarts, &mut look_ups)?;

    let plane = Volume::new([x - 5, min_y + 5, z - 6], [9, 1, 7], [3; 3])?;
    let mut grid = vec![0; plane.samples()];
    finder.grid(&plane, &mut grid)?;

    let tried = Volume::chunk(position, heights(biomes).start, heights(biomes).len() as u32)?;
    let blocks = crate::case::blocks(&tried).map(|block| finder.block(block)).collect::<Result<_, _>>()?;
    let spawn = SpawnFinder::new(&program, loaded.spawn.clone()).find(finder.context())?;
    Ok((Findings { chunk, look_ups, grid, blocks, spawn }, finder))
}

fn surroundings_agree(around: &mut Surroundings, biomes: &BiomeCase, right: &Findings) -> Result<(), String> {
    let mut chunk = vec![0; right.chunk.len()];
    around.copy_quarts(&mut chunk);
    same("the surrounded chunk", &chunk, &right.chunk)?;

    let heights = heights(biomes);
    for (column, right) in right.blocks.chunks(heights.len()).enumerate() {
        let (x, z) = (column % 16, column / 16);
        let blocks: Vec<_> = heights.clone().map(|y| around.at(x, y, z)).collect();
        same(&format!("the column {x},{z}"), &blocks, right)?;

        // Each column tries another height, other blocks and other biomes.
        let rise = column % right.len();
        let y = heights.start + rise as i32;
        let above = &right[rise..right.len().min(rise + 1 + column % 24)];
        let sole = around.sole_biome(x, z, y..y + above.len() as i32);
        let is_foreseen = around.biomes().contains(&right[rise])
            && sole.is_none_or(|sole| above.iter().all(|&biome| biome == sole));
        if !is_foreseen {
            return Err(format!("the biome at {x},{y},{z} or one above it is not foreseen"));
        }
        let accepts = |biome: u16| column >> (biome % 8) & 1 == 1;
        let bits = |holds: &dyn Fn(usize, u16) -> bool| {
            let blocks = right[rise..].iter().take(64).enumerate();
            blocks.map(|(bit, &biome)| u64::from(holds(bit, biome)) << bit).sum::<u64>()
        };
        let wanted = bits(&|bit, _| (bit + column) % 7 != 0);
        let mask = around.mask(x, z, y, wanted, accepts);
        same(&format!("the mask at {x},{y},{z}"), &[mask], &[wanted & bits(&|_, biome| accepts(biome))])?;
    }
    Ok(())
}

fn same<T: PartialEq + std::fmt::Display>(what: &str, got: &[T], right: &[T]) -> Result<(), String> {
    match got.iter().zip(right).position(|(got, right)| got != right) {
        Some(at) => Err(format!("value {at} of {what} is {}, but got {}", right[at], got[at])),
        None => Ok(()),
    }
}
