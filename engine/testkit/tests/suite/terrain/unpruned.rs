//! Real packs give the same chunks and heights with every use of bounds, and with none.
//!
//! `OROGEN_UNPRUNED_CHUNKS=N` compares `N` chunks of each world. `--nocapture` shows what the bounds left in doubt.

use std::path::Path;

use orogen_frontend::dimension::Choice;
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs};
use orogen_frontend::terrain::{Scope, Step, TerrainGraph};
use orogen_generators::minecraft::Terrain;
use orogen_runtime::{BlockBits, Tally, Volume};
use orogen_testkit::setup::{Engine, Setup};
use orogen_testkit::test_data;

/// The packs, a dimension of them, and the noise settings that replace its own.
type World = (&'static [&'static str], &'static str, Option<&'static str>);

const WORLDS: [World; 13] = [
    (&["vanilla-26.3"], "overworld", None),
    (&["vanilla-26.3"], "overworld", Some("amplified")),
    (&["vanilla-26.3"], "overworld", Some("floating_islands")),
    (&["vanilla-26.3"], "the_nether", None),
    (&["vanilla-26.3"], "the_end", None),
    (&["vanilla-26.2"], "overworld", None),
    (&["vanilla-26.2"], "overworld", Some("caves")),
    (&["vanilla-26.2"], "the_end", None),
    (&["vanilla-1.21.11"], "overworld", Some("large_biomes")),
    (&["vanilla-1.21.11", "tectonic-3-fork"], "overworld", None),
    (&["vanilla-1.21.11", "revamped-floating-islands"], "overworld", None),
    (&["vanilla-1.21.11", "no-caves"], "overworld", None),
    (&["vanilla-1.21.11", "overworldify"], "the_nether", None),
];

const CHUNKS_OF_A_SEED: usize = 100;

#[test]
fn real_packs_are_the_same_without_bounds() {
    let Some(data) = test_data() else { return };
    let chunks = std::env::var("OROGEN_UNPRUNED_CHUNKS").map_or(12, |count| count.parse().unwrap());
    let tallies = WORLDS.into_iter().enumerate().map(|(number, world)| {
        let tally = compare(world, &load(&data, world), chunks, number as u64);
        eprintln!("{world:?}: {chunks} chunks, {tally:?}");
        tally
    });
    let tally: Tally = tallies.sum();
    assert!(tally.cells_in_doubt > 0 && tally.cells_in_doubt < tally.cells / 2, "{tally:?}");
    assert!(tally.exact_corners > 0, "{tally:?}");
}

fn load(data: &Path, (names, dimension, settings): World) -> TerrainGraph {
    let sources = names.iter().map(|name| PackSource::Path(data.join("packs").join(name)));
    let mut options = PackOptions::default();
    if names.contains(&"tectonic-3-fork") {
        options.overlays.push("overlay.datapack".to_owned());
        options.game = "1.21.5".parse().ok();
    }
    let packs = Packs::open(sources.collect(), options).unwrap();
    let choice = Choice {
        dimension: Some(dimension.to_owned()),
        settings: settings.map(str::to_owned),
        ..Choice::default()
    };
    let dimension = packs.dimension(&choice).unwrap();
    packs.dimension_terrain(&dimension, Scope::UpTo(Step::Terrain)).unwrap().terrain
}

/// Compares `chunks` scattered chunks, which `number` chooses, and a grid of heights that starts in each.
fn compare(world: World, graph: &TerrainGraph, chunks: usize, number: u64) -> Tally {
    let terrains = [true, false].map(|prune| {
        let options = Setup { prune, ..Setup::best(Engine::Jit) }.options();
        Terrain::new(graph.clone(), options).unwrap()
    });
    let densities =
        terrains.each_ref().map(|terrain| terrain.program().sampler(graph.density.node, graph.density.mode));
    let mut random = fastrand::Rng::with_seed(number);
    let tally_of_seed = |first: usize| {
        let seed = random.i64(..);
        let mut fillers = terrains.each_ref().map(|terrain| terrain.filler(seed));
        let mut contexts = terrains.each_ref().map(|terrain| terrain.program().seed(seed).context());
        for _ in first..chunks.min(first + CHUNKS_OF_A_SEED) {
            // From beside the origin to the world's border, with each power of two as likely.
            let reach = 1_800_000 >> random.u32(..18);
            let position = [(); 2].map(|()| random.i32(-reach..reach));
            let [with, without] =
                fillers.each_mut().map(|filler| filler.chunk(position, Step::Terrain).unwrap());
            assert!(with == without, "{world:?}, seed {seed}: the chunk at {position:?}");

            let chunk = Volume::chunk(position, with.min_y(), with.height()).unwrap();
            let (side, step) = [(16, 1), (8, 4), (4, 7)][random.usize(..3)];
            let grid = Volume::new(chunk.min(), [side, with.height(), side], [step, 1, step]).unwrap();
            let [with, without] = [0, 1].map(|which| {
                let mut heights = vec![0; (side * side) as usize];
                densities[which].heights(&mut contexts[which], &grid, &mut heights).unwrap();
                heights
            });
            assert_eq!(with, without, "{world:?}, seed {seed}: the heights of {grid:?}");
            // The filler has done this too, but keeps its tally to itself.
            densities[0].solid(&mut contexts[0], &chunk, &mut BlockBits::default()).unwrap();
        }
        contexts[0].tally()
    };
    (0..chunks).step_by(CHUNKS_OF_A_SEED).map(tally_of_seed).sum()
}
