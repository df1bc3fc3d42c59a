//! Biomes through the public API.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use orogen::{Biomes, Dimension, Error, Options, Packs, Step};

fn overworld() -> (Dimension, Biomes) {
    let dimension = Packs::embedded().dimension(&Options::default()).unwrap();
    let biomes = dimension.biomes().unwrap();
    (dimension, biomes)
}

#[test]
fn chunks_and_samplers_share_their_quarts_and_their_palette() {
    let (dimension, biomes) = overworld();
    let terrain = dimension.terrain(Step::Terrain).unwrap();
    assert_eq!(terrain.biome_ids(), biomes.ids());
    let mut filler = terrain.filler(7);
    let mut sampler = biomes.sampler(7);
    let mut quarts = vec![0; 4 * biomes.height() as usize];
    for (position, step) in [([0, 0], Step::Biomes), ([-40, 3], Step::Noise), ([900, -77], terrain.step())] {
        let chunk = filler.chunk(position, step).unwrap();
        sampler.chunk(position, &mut quarts).unwrap();
        assert_eq!((chunk.biomes(), chunk.biome_ids()), (Some(&quarts[..]), biomes.ids()));
    }
    assert_eq!(filler.blocks([0, 0]).unwrap().biomes(), None);
    assert!(dimension.bare_terrain().unwrap().biome_ids().is_empty());
}

#[test]
fn a_grid_is_its_look_ups_at_any_step_and_on_any_threads() {
    let mut sampler = overworld().1.sampler(7);
    for (size, step) in [([300, 70], 3), ([1, 1500], 5), ([1100, 2], 16), ([40, 30], 1)] {
        let column = |at: u32| [-999 + (at % size[0] * step) as i32, 40, -502 + (at / size[0] * step) as i32];
        let blocks: Vec<_> = (0..size[0] * size[1]).map(column).collect();
        let [mut many, mut grid, mut parallel] = [(); 3].map(|()| vec![u16::MAX; blocks.len()]);
        sampler.look_up_many(&blocks, &mut many).unwrap();
        sampler.grid([-999, -502], size, step, 40, &mut grid).unwrap();
        sampler.par_grid([-999, -502], size, step, 40, &mut parallel).unwrap();
        assert!(grid == many && parallel == many, "{size:?}");
        assert_eq!(sampler.look_up(blocks[777]).unwrap(), many[777]);
        assert!(step == 1 || many.iter().any(|&biome| biome != many[0]), "{size:?}");
    }
}

#[test]
fn it_is_colder_high_up() {
    let mut sampler = overworld().1.sampler(7);
    let [low, high] = [400, 1200].map(|y| sampler.temperature([5, y, 5]).unwrap());
    assert!((low - high - 1.0).abs() < 1e-3, "{low} and {high}");
}

#[test]
fn bad_requests_and_cancelled_ones_leave_the_sampler_usable() {
    let mut sampler = overworld().1.sampler(7);
    let before = sampler.block([1, 2, 3]).unwrap();
    for failure in [
        sampler.chunk([0, 0], &mut [0; 5]),
        sampler.look_up_many(&[[0; 3]], &mut []),
        sampler.grid([0, 0], [2, 2], 0, 0, &mut [0; 4]),
        sampler.par_grid([0, 0], [2, 2], 4, 0, &mut [0; 5]),
    ] {
        assert!(matches!(failure, Err(Error::Request(_))), "{failure:?}");
    }
    sampler.look_up_many(&[], &mut []).unwrap();
    sampler.look_up([i32::MIN, i32::MAX, i32::MAX]).unwrap();
    sampler.block([0, i32::MIN, 0]).unwrap();

    let flag = Arc::new(AtomicBool::new(true));
    sampler.set_cancel_flag(Some(flag.clone()));
    assert!(matches!(sampler.clone().look_up([0; 3]), Err(Error::Cancelled)));
    assert!(matches!(sampler.block([65, 2, 3]), Err(Error::Cancelled)));
    assert!(matches!(sampler.spawn_search(), Err(Error::Cancelled)));
    flag.store(false, Ordering::Relaxed);
    assert_eq!(sampler.block([1, 2, 3]).unwrap(), before);
}
