//! The embedded world has what the manual says it has.

use orogen::{Backend, Options, Packs, Substance, Volume};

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
