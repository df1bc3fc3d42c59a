//! The map and the isometric view.

use std::sync::Arc;

use orogen_draw::{Picture, biome_map, isometric};
use orogen_frontend::limits::Limits;
use orogen_generators::builtin::{Biome, GeneratedChunk, GeneratorId, Registry};
use orogen_generators::chunk::{Area, Chunk};
use orogen_runtime::{Backend, Interpreter, Options, Simd};

fn chunks(id: GeneratorId, area: Area) -> Vec<GeneratedChunk> {
    let backend = Backend::Compiled(Arc::new(Interpreter));
    let options = Options { backend, simd: Simd::best(), prune: true, limits: Limits::default() };
    let mut worker = Registry::new(options).open(id, 7).unwrap().worker();
    area.chunks().map(|at| worker.generate(at).unwrap()).collect()
}

fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.rgba().as_chunks().0[(x + picture.width() * y) as usize]
}

#[test]
fn a_map_has_north_up_and_missing_chunks_clear() {
    let area = Area { min: [0, -1], max: [1, 0] };
    let map = biome_map(area, 64, &chunks(GeneratorId::FlatV1, area)[..3]);
    assert_eq!([map.width(), map.height()], [64, 64]);
    assert_eq!(pixel(&map, 10, 10)[..3], Biome::Plains.color());
    let [red, _, blue, alpha] = pixel(&map, 10, 50);
    assert!(blue > red + 60 && alpha == 255);
    assert_eq!(pixel(&map, 50, 50), [0; 4]);
}

#[test]
fn the_isometric_view_has_the_south_at_the_lower_left() {
    let area = Area { min: [-1, -1], max: [0, 0] };
    let view = isometric(area, 256, chunks(GeneratorId::FlatV1, area));
    let (water, grass) = (pixel(&view, 64, 64), pixel(&view, 192, 64));
    assert!(water[2] > water[1] && grass[1] > grass[2] + 60, "{water:?} {grass:?}");
    assert_eq!((view.width(), pixel(&view, 0, 0)), (256, [0; 4]));
}

#[test]
fn pictures_do_not_depend_on_the_order_of_chunks() {
    let area = Area::around([9, 4], 1);
    let chunks = chunks(GeneratorId::BiomeV2, area);
    for side in [2, 20, 96] {
        assert_eq!(biome_map(area, side, &chunks), biome_map(area, side, chunks.iter().rev()));
        assert_eq!(isometric(area, side, &chunks), isometric(area, side, chunks.iter().rev()));
    }
}

#[test]
fn any_area_and_size_give_a_png() {
    let mut chunks = chunks(GeneratorId::TestFarmV1, Area::around([0, 0], 0));
    chunks.push(Chunk::new([1, 0], 0, 0).unwrap().into());
    let everywhere = Area { min: [i32::MIN; 2], max: [i32::MAX; 2] };
    for area in [everywhere, Area::around([0, 0], 1), Area { min: [5, 5], max: [0, 0] }] {
        for picture in
            [0, 50].map(|side| [biome_map(area, side, &chunks), isometric(area, side, &chunks)]).concat()
        {
            let mut reader = png::Decoder::new(std::io::Cursor::new(picture.to_png())).read_info().unwrap();
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut pixels).unwrap();
            assert!(picture.width() <= 50 && pixels == picture.rgba(), "{area:?}");
        }
    }
    assert!(biome_map(everywhere, 50, &chunks).rgba().iter().any(|&byte| byte > 0));
}
