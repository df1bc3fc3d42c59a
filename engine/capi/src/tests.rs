//! The ABI gives what the Rust API gives. `tests/contract.c` tests the rest from C.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Arc;
use std::{env, fs, ptr};

use orogen::{
    Adaptation, Beardifier, HeightKind, Heightmap, Hooks, Options, Packs, Piece, Precision, Step, Volume,
};
use orogen_testkit::{same_bits, test_data};

use super::*;

const SEED: i64 = -1 << 40;
const JUNCTION: [i32; 3] = [-40, 66, 70];
const ADAPTATIONS: [(OrogenAdaptation, Adaptation); 5] = [
    (OROGEN_ADAPTATION_NONE, Adaptation::None),
    (OROGEN_ADAPTATION_BURY, Adaptation::Bury),
    (OROGEN_ADAPTATION_BEARD_THIN, Adaptation::BeardThin),
    (OROGEN_ADAPTATION_BEARD_BOX, Adaptation::BeardBox),
    (OROGEN_ADAPTATION_ENCAPSULATE, Adaptation::Encapsulate),
];

fn made<T>(make: impl FnOnce(Option<&mut MaybeUninit<Option<Box<T>>>>) -> OrogenStatus) -> Box<T> {
    let mut out = MaybeUninit::new(None);
    assert_eq!(make(Some(&mut out)), OROGEN_OK);
    // SAFETY: it was initialised above.
    unsafe { out.assume_init() }.unwrap()
}

/// The embedded pack, and vanilla in both eras if the data is there, each opened through both interfaces.
fn stacks() -> Vec<(Box<OrogenPacks>, Packs)> {
    let vanilla = test_data().map(|data| ["26.2", "26.3"].map(|v| data.join(format!("packs/vanilla-{v}"))));
    let open = |path: Option<std::path::PathBuf>| {
        let mut builder = orogen_builder_new();
        if let Some(path) = &path {
            let path = CString::new(path.to_str().unwrap()).unwrap();
            // SAFETY: `path` outlives the call.
            let status = unsafe { orogen_builder_add_path(Some(&mut builder), path.as_ptr(), None) };
            assert_eq!(status, OROGEN_OK);
        }
        (made(|out| orogen_packs_open(Some(&builder), out, None)), Packs::open(path).unwrap())
    };
    [None].into_iter().chain(vanilla.into_iter().flatten().map(Some)).map(open).collect()
}

/// Gives `set` a piece of each kind and a junction, all in the chunk (-3, 4), and returns the same as hooks.
fn structures(precision: Precision, set: impl FnOnce(&OrogenStructures) -> OrogenStatus) -> Hooks {
    let corners = |kind: u32| ([-46, 40 + 20 * kind as i32, 66], [-41, 47 + 20 * kind as i32, 73]);
    let pieces = ADAPTATIONS.map(|(adaptation, _)| {
        let (min, max) = corners(adaptation);
        OrogenPiece { min, max, ground_delta: 2, adaptation }
    });
    let (piece_count, junctions) = (pieces.len(), JUNCTION.as_ptr());
    let status =
        set(&OrogenStructures { pieces: pieces.as_ptr(), piece_count, junctions, junction_count: 1 });
    assert_eq!(status, OROGEN_OK);

    let pieces =
        ADAPTATIONS.map(|(kind, adaptation)| Piece::new(corners(kind).0, corners(kind).1, 2, adaptation));
    let mut hooks = Hooks::default();
    hooks.beardifier = Some(Arc::new(Beardifier::new(precision, pieces.into(), vec![JUNCTION])));
    hooks
}

#[test]
fn densities_are_those_of_the_rust_api() {
    let name = c"noise_router.final_density";
    let grid = OrogenVolume { min: [-47, 30, 65], size: [3, 110, 2], step: [3, 1, 5] };
    let volume = Volume::new(grid.min, grid.size, grid.step).unwrap();
    let blocks = [[-44, 81, 70], [30_000_000, -7, 1]];
    for (handle, packs) in stacks() {
        let function = packs.function(name.to_str().unwrap(), &Options::default()).unwrap();
        for flags in [0, OROGEN_INTERPRETER | OROGEN_SCALAR | OROGEN_NO_PRUNE, OROGEN_REFERENCE] {
            let (mut values, mut points, mut heights) = ([0.0; 660], [0.0; 2], [0; 6]);
            // SAFETY: every pointer is to a local with the length that is given.
            let hooks = unsafe {
                let loaded = made(|out| {
                    orogen_function_load(Some(&handle), name.as_ptr(), ptr::null(), flags, out, None)
                });
                let sampler = &mut *made(|out| orogen_sampler_new(Some(&loaded), SEED, out, None));
                let set =
                    |structures: &_| orogen_sampler_set_structures(Some(sampler), Some(structures), None);
                let hooks = structures(function.precision(), set);
                let statuses = [
                    orogen_sampler_fill_f64(Some(sampler), Some(&grid), values.as_mut_ptr(), 660, None),
                    orogen_sampler_sample_many(
                        Some(sampler),
                        blocks.as_ptr().cast(),
                        2,
                        points.as_mut_ptr(),
                        None,
                    ),
                    orogen_sampler_heights(Some(sampler), Some(&grid), heights.as_mut_ptr(), 6, None),
                ];
                assert_eq!(statuses, [OROGEN_OK; 3]);
                hooks
            };
            let mut sampler = function.sampler(SEED);
            sampler.set_hooks(hooks);
            let (mut expected, mut expected_heights) = ([0.0_f64; 660], [0; 6]);
            sampler.fill(&volume, &mut expected).unwrap();
            sampler.heights(&volume, &mut expected_heights).unwrap();
            assert!(values.iter().zip(expected).all(|(&value, expected)| same_bits(value, expected)));
            assert!(
                points.iter().zip(blocks).all(|(&value, at)| same_bits(value, sampler.sample(at).unwrap()))
            );
            assert_eq!(heights, expected_heights);
        }
    }
}

#[test]
fn blocks_and_heights_are_those_of_the_rust_api() {
    let columns = OrogenColumns { min: [-50, 7], size: [3, 2], step: 200 };
    for (handle, packs) in stacks() {
        let terrain = packs.terrain(&Options::default()).unwrap();
        let mut expected = terrain.filler(SEED);
        expected.set_ore_veins(true);
        let (mut blocks, mut floor, mut surface, mut heights) =
            (vec![0; 256 * 384], [0; 256], [0; 256], [0; 6]);
        // SAFETY: every pointer is to a local with the length that is given, or to text of `loaded`.
        unsafe {
            let loaded = made(|out| orogen_terrain_load(Some(&handle), ptr::null(), 0, out, None));
            let state = |index| CStr::from_ptr(orogen_terrain_palette_state(Some(&loaded), index)).to_str();
            let palette: Vec<_> = (0..orogen_terrain_palette_size(Some(&loaded))).flat_map(state).collect();
            let filler = &mut *made(|out| orogen_filler_new(Some(&loaded), SEED, out, None));
            assert_eq!(orogen_filler_set_ore_veins(Some(filler), true, None), OROGEN_OK);
            let set = |structures: &_| orogen_filler_set_structures(Some(filler), Some(structures), None);
            expected.set_hooks(structures(terrain.precision(), set));

            for [x, z] in [[-3, 4], [40, -9], [-77, 130], [5, 5]] {
                let (out, floor_out, surface_out) =
                    (blocks.as_mut_ptr(), floor.as_mut_ptr(), surface.as_mut_ptr());
                let status =
                    orogen_filler_blocks(Some(filler), x, z, out, 256 * 384, floor_out, surface_out, None);
                let chunk = expected.blocks([x, z]).unwrap();
                assert_eq!(
                    (status, &floor, &surface),
                    (OROGEN_OK, chunk.ocean_floor(), chunk.world_surface())
                );
                for (at, &index) in (0..).zip(&blocks) {
                    let block = [at / 384 % 16, at % 384 - 64, at / 384 / 16];
                    assert_eq!(palette[usize::from(index)], chunk.get(block).unwrap().as_str(), "{block:?}");
                }
            }
            for (number, kind) in [
                (OROGEN_HEIGHT_DENSITY, HeightKind::Density),
                (OROGEN_HEIGHT_OCEAN_FLOOR, HeightKind::OceanFloor),
                (OROGEN_HEIGHT_WORLD_SURFACE, HeightKind::WorldSurface),
            ] {
                let status = orogen_filler_heights(
                    Some(filler),
                    number,
                    Some(&columns),
                    heights.as_mut_ptr(),
                    6,
                    None,
                );
                let mut expected_heights = [0; 6];
                expected
                    .heights(kind, columns.min, columns.size, columns.step, &mut expected_heights)
                    .unwrap();
                assert_eq!((status, heights), (OROGEN_OK, expected_heights), "{kind:?}");
            }
        }
    }
}

#[test]
fn finished_chunks_are_those_of_the_rust_api_in_the_games_order() {
    for (handle, packs) in stacks() {
        let terrain = packs.dimension(&Options::default()).unwrap().terrain(Step::Terrain).unwrap();
        let states = terrain.block_states();
        let none = ptr::null();
        // SAFETY: the three texts may be null.
        let dimension =
            made(|out| unsafe { orogen_dimension_load(Some(&handle), none, none, none, 0, out, None) });
        let loaded = made(|out| orogen_dimension_terrain(Some(&dimension), OROGEN_STEP_TERRAIN, out, None));
        let mut filler = made(|out| orogen_filler_new(Some(&loaded), SEED, out, None));
        let mut all_ticks = 0;
        for [x, z] in [[-3, 4], [40, -9], [-77, 130], [5, 5]] {
            let expected = terrain.filler(SEED).chunk([x, z], Step::Terrain).unwrap();
            let chunk =
                made(|out| orogen_filler_chunk(Some(&mut filler), x, z, OROGEN_STEP_TERRAIN, out, None));
            let chunk = Some(&*chunk);
            let mut blocks = vec![0; 256 * 384];
            let mut quarts = vec![0; 4 * 384];
            let mut heights = [0; 256];
            let mut ticks = vec![[0; 3]; orogen_chunk_fluid_tick_count(chunk)];
            // SAFETY: every pointer is to a local with the length that is given.
            let statuses = unsafe {
                [
                    orogen_chunk_blocks(
                        chunk,
                        OROGEN_ORDER_SECTIONS,
                        blocks.as_mut_ptr(),
                        blocks.len(),
                        None,
                    ),
                    orogen_chunk_biomes(
                        chunk,
                        OROGEN_ORDER_SECTIONS,
                        quarts.as_mut_ptr(),
                        quarts.len(),
                        None,
                    ),
                    orogen_chunk_heightmap(
                        chunk,
                        OROGEN_HEIGHTMAP_MOTION_BLOCKING,
                        heights.as_mut_ptr(),
                        256,
                        None,
                    ),
                    orogen_chunk_fluid_ticks(chunk, ticks.as_mut_ptr().cast(), ticks.len(), None),
                ]
            };
            assert_eq!(statuses, [OROGEN_OK; 4]);
            for (at, &number) in (0..).zip(&blocks) {
                assert_eq!(
                    Some(&states[usize::from(number)]),
                    expected.get([at % 16, at / 256 - 64, at / 16 % 16])
                );
            }
            for (at, &number) in quarts.iter().enumerate() {
                assert_eq!(number, expected.biomes().unwrap()[at % 16 * 96 + at / 16]);
            }
            assert_eq!(heights, expected.heightmap(Heightmap::MotionBlocking));
            assert_eq!(ticks, expected.fluid_ticks());
            all_ticks += ticks.len();
        }
        assert!(all_ticks > 0, "these chunks do not test the ticks");
    }
}

#[test]
fn a_panic_becomes_a_status_with_its_whole_message() {
    let mut error = MaybeUninit::new(None);
    assert_eq!(guard(Some(&mut error), || panic!("before\0after")), OROGEN_ERROR_INTERNAL);
    // SAFETY: `error` was initialised above, and outlives its message.
    unsafe {
        let error = error.assume_init();
        let message = CStr::from_ptr(orogen_error_message(error.as_deref()));
        assert_eq!(message.to_str(), Ok("a bug in Orogen: before\u{fffd}after"));
    }
}

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let mut current = Vec::new();
    bindings.unwrap().write(&mut current);

    let header = root.join("include/orogen.h");
    if env::var_os("OROGEN_BLESS").is_some() {
        fs::write(&header, &current).unwrap();
    }
    let is_current =
        fs::read_to_string(header).unwrap().lines().eq(str::from_utf8(&current).unwrap().lines());
    assert!(is_current, "the header is stale: run `OROGEN_BLESS=1 cargo test -p orogen-capi`");
}
