//! The embedded world has what the manual says it has.

use std::collections::BTreeSet;

use orogen::{Backend, Options, Packs, Step, Substance, Volume};
use sha2::{Digest, Sha256};

#[test]
fn every_seed_has_seas_plains_and_mountains() {
    let function = Packs::embedded().function("noise_router.final_density", &Options::default()).unwrap();
    let volume = Volume::new([-4096, -64, -4096], [64, 384, 64], [128, 1, 128]).unwrap();
    for seed in [0, 1, -7] {
        let mut heights = [0; 4096];
        function.sampler(seed).heights(&volume, &mut heights).unwrap();
        for (band, least) in [(0..63, 800), (63..100, 800), (150..320, 20)] {
            let count = heights.iter().filter(|height| band.contains(*height)).count();
            assert!(count >= least, "seed {seed} has {count} columns in {band:?}");
        }
    }
}

#[test]
fn the_deep_has_a_floor_and_dry_flooded_and_lava_caves() {
    let mut filler = Packs::embedded().terrain(&Options::default()).unwrap().filler(0);
    let volume = Volume::new([-2048, -64, 0], [256, 64, 1], [16, 1, 1]).unwrap();
    let mut substances = vec![Substance::Air; volume.samples()];
    filler.substances(&volume, &mut substances).unwrap();
    assert!(substances.chunks(64).all(|column| column[0] == Substance::Solid));
    for substance in [Substance::Air, Substance::Water, Substance::Lava] {
        assert!(substances.contains(&substance), "no {substance:?}");
    }
}

#[test]
fn every_back_end_gives_the_same_blocks() {
    let [reference, others @ ..] = [Backend::Reference, Backend::Interpreter, Backend::Jit].map(|backend| {
        let mut options = Options::default();
        options.backend = backend;
        Packs::embedded().terrain(&options).unwrap().filler(3).blocks([-9, 40]).unwrap()
    });
    assert!(others.iter().all(|chunk| *chunk == reference));
}

#[test]
fn the_noise_step_is_that_of_the_first_release() {
    let chunk = Packs::embedded().terrain(&Options::default()).unwrap().filler(3).blocks([-9, 40]).unwrap();
    let (_, indices) = chunk.to_indices().unwrap();
    let bytes: Vec<_> = indices.into_iter().flat_map(u16::to_le_bytes).collect();
    let hash: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hash, "d3a745b087eca11db8e086d5cb3bd2dc9691807bc35c9ad184bd993bebe1c7fd");
}

#[test]
fn every_biome_is_within_a_few_kilometres() {
    let biomes = Packs::embedded().dimension(&Options::default()).unwrap().biomes().unwrap();
    for seed in [0, 1, -7] {
        let mut found = BTreeSet::new();
        for y in [-40, 20, 200] {
            let mut grid = vec![0; 96 * 96];
            biomes.sampler(seed).grid([-6144; 2], [96; 2], 128, y, &mut grid).unwrap();
            found.extend(grid);
        }
        assert_eq!([found.len(), biomes.ids().len()], [23; 2], "seed {seed}");
    }
}

#[test]
fn the_ground_is_covered_as_its_biome_says() {
    let dimension = Packs::embedded().dimension(&Options::default()).unwrap();
    let biomes = dimension.biomes().unwrap();
    let mut grid = vec![0; 128 * 128];
    biomes.sampler(0).grid([-4096 + 8; 2], [128; 2], 64, 300, &mut grid).unwrap();
    let mut filler = dimension.terrain(Step::Surface).unwrap().filler(0);
    for (biome, cover) in [
        ("orogen:grassland", "grass_block"),
        ("orogen:desert", "sand"),
        ("orogen:snowy_peaks", "snow_block"),
        ("orogen:canyonlands", "terracotta"),
        ("orogen:deep_sea", "gravel"),
    ] {
        let places = (0..).zip(&grid).filter(|&(_, &found)| biomes.ids()[usize::from(found)] == biome);
        let chunks: Vec<_> = places.map(|(at, _)| [at % 128 * 4 - 256, at / 128 * 4 - 256]).collect();
        let mut is_covered = |position| {
            let chunk = filler.chunk(position, Step::Surface).unwrap();
            chunk.get([8, chunk.ocean_floor()[8 + 16 * 8] - 1, 8]).unwrap().id().ends_with(cover)
        };
        let covered = (0..10).filter(|tenth| is_covered(chunks[tenth * chunks.len() / 10])).count();
        assert!(covered >= 5, "{biome} has {cover} in {covered} places of 10");
    }
}
