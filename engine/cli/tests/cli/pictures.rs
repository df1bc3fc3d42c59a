//! `render`.

use crate::support::*;

fn render(folder: &Folder, options: &str) -> Png {
    let ran = folder.run(&format!("render {options}")).status(0);
    assert_mentions(&ran.stderr(), &["columns/s", "terrain.png"]);
    Png::read(folder, "terrain.png")
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    blue > green && blue > red.saturating_add(60)
}

#[test]
fn the_map_has_water_exactly_where_the_ground_is_below_the_sea() {
    let folder = Folder::new();
    folder.world("p", ramp());
    let map = render(&folder, "--pack p --size 32,3 --scale 1 --center 16,0");
    assert_eq!(map.size, [32, 3]);
    for x in 0..32 {
        assert_eq!(is_blue(map.at(x, 1)), x < 12, "{x}");
    }
}

#[test]
fn neighbouring_maps_join_without_a_seam() {
    let folder = Folder::new();
    let whole = render(&folder, "--size 80,8 --center 0,0 --threads 3");
    let east = render(&folder, "--size 40,8 --center 80,0 --threads 1");
    assert!(east.pixels.iter().any(|&pixel| pixel != east.pixels[0]));
    for (x, y) in (0..40).flat_map(|x| (0..8).map(move |y| (x, y))) {
        assert_eq!(east.at(x, y), whole.at(40 + x, y));
    }
}

#[test]
fn a_section_shows_each_kind_of_block_where_blocks_has_it() {
    let folder = Folder::new();
    folder.world("p", ramp());
    let (_, blocks) = blocks(&folder, "--pack p --chunk 0,0");
    for function in ["noise_router.final_density", "t:density"] {
        let options = format!("--pack p --view section --size 16,32 --center 8,0 --function {function}");
        let section = render(&folder, &options);
        for (x, y) in (0..16).flat_map(|x| (0..20).map(move |y| (x, y))) {
            let seen = match section.at(x, 31 - y) {
                [red, ..] if red > 175 => "air",
                pixel if is_blue(pixel) => "water",
                _ => "stone",
            };
            assert_eq!(seen, blocks[(y + 32 * x) as usize], "{x},{y}");
        }
    }
}

#[test]
fn a_field_is_blue_below_zero_red_above_and_green_for_nan() {
    let folder = Folder::new();
    let root = serde_json::json!({"type": "sqrt", "input": coordinate("z")});
    folder.pack("p", V26_3, &[("a", binary("add", ramp(), root))]);
    let field = render(&folder, "--pack p --function t:a --view field --y -1 --size 21,2 --scale 1");
    let strongest = |pixel: [u8; 3]| (0..3).max_by_key(|&channel| pixel[channel]).unwrap();
    assert_eq!([field.at(20, 1), field.at(5, 0), field.at(0, 1)].map(strongest), [0, 1, 2]);
}

#[test]
fn an_impossible_picture_is_refused() {
    let folder = Folder::new();
    assert_mentions(&folder.fails(1, "render --size 100000,100000"), &["limit"]);
    assert_mentions(&folder.fails(1, "render --view section --size 4000000000,1"), &["limit"]);
    assert_mentions(&folder.fails(1, "render --center 2147483000,0"), &["32-bit"]);
    assert_mentions(&folder.fails(1, "render --scale 4294967295"), &["32-bit"]);
    assert!(!folder.path("terrain.png").exists());
}
