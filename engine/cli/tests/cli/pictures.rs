//! `render`.

use serde_json::{Value, json};

use crate::support::*;

const SETTINGS: &str = "p/data/minecraft/worldgen/noise_settings/overworld.json";
const VOID: [u8; 3] = [0x12, 0x10, 0x1c];

fn render(folder: &Folder, options: &str) -> Png {
    let ran = folder.run(&format!("render {options}")).status(0);
    assert_mentions(&ran.stderr(), &["columns/s", "terrain.png"]);
    Png::read(folder, "terrain.png")
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    blue > green && blue > red.saturating_add(60)
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red / 2 > green && red / 2 > blue
}

fn edit_settings(folder: &Folder, edit: impl FnOnce(&mut Value)) {
    let mut settings = serde_json::from_slice(&folder.read(SETTINGS)).unwrap();
    edit(&mut settings);
    folder.write(SETTINGS, settings.to_string());
}

fn dry_aquifers() -> Value {
    json!({
        "barrier": 0, "fluid_level_floodedness": -1, "fluid_level_spread": 0, "lava": 0,
        "exclusion": 0, "surface_level": 100,
    })
}

/// Gives the pack `p` the dimension `t:d`. It is `t:low` below y = 16 and `t:high` from there, and the top block of
/// the ground is red in `t:high`.
fn add_dimension(folder: &Folder) {
    let entry = |biome, depth| {
        let parameters = json!({
            "temperature": 0, "humidity": 0, "continentalness": 0, "erosion": 0, "weirdness": 0,
            "depth": depth, "offset": 0,
        });
        json!({"biome": biome, "parameters": parameters})
    };
    let source = json!({"type": "multi_noise", "biomes": [entry("t:low", [-2.0, 0.14]), entry("t:high", [0.15, 2.0])]});
    let dimension = json!({
        "type": {"min_y": 0, "height": 32, "logical_height": 32, "has_ceiling": false},
        "generator": {"type": "noise", "settings": "minecraft:overworld", "biome_source": source},
    });
    folder.write("p/data/t/dimension/d.json", dimension.to_string());
    let biome = json!({
        "temperature": 0.5, "downfall": 0.5, "has_precipitation": true,
        "effects": {"water_color": 0}, "carvers": [], "features": [],
    });
    for name in ["low", "high"] {
        folder.write(&format!("p/data/t/worldgen/biome/{name}.json"), biome.to_string());
    }
    let shapes = ["badlands", "iceberg"]
        .map(|of| ["surface", "pillar", "pillar_roof"].map(|part| format!("{of}_{part}")));
    for noise in shapes.concat().iter().map(String::as_str).chain([
        "surface",
        "surface_secondary",
        "clay_bands_offset",
    ]) {
        folder.write(&format!("p/data/minecraft/worldgen/noise/{noise}.json"), r#"{"base_octave": -4}"#);
    }
    folder.write("p/data/minecraft/tags/block/uncarvable.json", r#"{"values": []}"#);
    edit_settings(folder, |settings| {
        let when = |condition, rule| json!({"type": "condition", "if_true": condition, "then_run": rule});
        let top = json!({
            "type": "stone_depth", "surface_type": "floor",
            "offset": 0, "add_surface_depth": false, "secondary_depth_range": 0,
        });
        let red = json!({"type": "block", "result_state": "red_wool"});
        settings["material_rule"] = when(top, when(json!({"type": "biome", "biome_is": ["t:high"]}), red));
        settings["noise_router"]["depth"] = binary("mul", coordinate("y"), 0.01);
    });
}

#[test]
fn a_roofed_world_is_shown_under_its_roof() {
    let folder = Folder::new();
    let floor = binary("min", ramp(), binary("sub", 24, coordinate("y")));
    folder.world("open", binary("max", floor.clone(), binary("sub", 1, coordinate("y"))));
    let roof = binary("sub", coordinate("y"), 28);
    folder.world("p", binary("max", binary("max", floor, binary("sub", 1, coordinate("y"))), roof));
    let map = |options| render(&folder, &format!("--size 32,3 --scale 1 --center 16,0 {options}")).pixels;
    let open = map("--pack open");
    assert!(is_blue(open[5]) && !is_blue(open[20]));
    assert_eq!(map("--pack p"), open);
    let roof = map("--pack p --y 31");
    assert!(roof.iter().all(|&pixel| pixel == roof[0]));

    add_dimension(&folder);
    let surface = map("--pack p --dimension t:d --view surface");
    assert!(is_blue(surface[5]) && is_red(surface[30]), "{surface:?}");
}

#[test]
fn void_is_shown_as_void_where_aquifers_leave_no_sea() {
    let folder = Folder::new();
    folder.world("p", ramp());
    let map = |options: &str| render(&folder, &format!("--pack p --size 32,3 --scale 1 {options}"));
    assert!(is_blue(map("").at(2, 1)), "without aquifers the sea fills the void");

    edit_settings(&folder, |settings| settings["aquifers"] = dry_aquifers());
    add_dimension(&folder);
    for view in ["map", "surface", "biomes"] {
        let map = map(&format!("--dimension t:d --view {view}"));
        for x in 0..32 {
            assert_eq!(map.at(x, 1) == VOID, x <= 16, "{view} at {x}");
        }
        assert!(view == "biomes" || !is_blue(map.at(20, 1)), "the low ground of the {view} is dry");
    }
}

#[test]
fn a_cut_below_the_sea_level_shows_dry_caves_in_rock() {
    let folder = Folder::new();
    // Rock throughout, but for a cave above y = 3 where x is negative.
    let cave = binary("max", binary("add", coordinate("x"), 0.5), binary("sub", 4, coordinate("y")));
    folder.world("p", binary("max", cave, binary("sub", coordinate("y"), 9.5)));
    let cut = |options: &str| {
        let map = render(&folder, &format!("--pack p --size 32,3 --scale 1 --y 7 {options}"));
        [map.at(2, 1), map.at(30, 1)]
    };
    let [cave, rock] = cut("");
    assert!(is_blue(cave) && !is_blue(rock), "without aquifers the sea fills the cave: {cave:?}, {rock:?}");

    edit_settings(&folder, |settings| settings["aquifers"] = dry_aquifers());
    add_dimension(&folder);
    for view in ["map", "surface"] {
        let [cave, rock] = cut(&format!("--dimension t:d --view {view}"));
        assert!(!is_blue(cave) && !is_blue(rock), "{view}: {cave:?}, {rock:?}");
        assert!(cave[1] + 30 < rock[1], "the cave is darker in the {view}: {cave:?}, {rock:?}");
    }
}

#[test]
fn a_picture_is_cut_to_its_dimension() {
    let folder = Folder::new();
    folder.world("p", ramp());
    add_dimension(&folder);
    edit_settings(&folder, |settings| settings["noise"] = json!({"min_y": -32, "height": 128}));
    assert_eq!(render(&folder, "--pack p --dimension t:d --view section --scale 2").size, [1024, 16]);
}

#[test]
fn biomes_are_drawn_in_the_colours_of_their_legend() {
    let folder = Folder::new();
    folder.world("p", ramp());
    add_dimension(&folder);
    let options = "--pack p --dimension t:d --view biomes --size 8,2 --center 16,0";
    let biomes = |more: &str| {
        let legend = folder.run(&format!("render {options} {more}")).status(0).stderr();
        let name = |[red, green, blue]: [u8; 3]| {
            let line = legend.lines().find(|line| line.contains(&format!("#{red:02x}{green:02x}{blue:02x}")));
            line.unwrap().rsplit("t:").next().unwrap().to_owned()
        };
        Png::read(&folder, "terrain.png").pixels[..8].iter().copied().map(name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(biomes(""), "low low low low high high high high");
    assert_eq!(biomes("--y 20"), "high high high high high high high high");

    let plain = render(&folder, options);
    let labelled = render(&folder, &format!("{options} --legend"));
    assert!(labelled.size[0] > 60 && (0..8).all(|x| labelled.at(x, 0) == plain.at(x, 0)));
    for biome in [plain.at(0, 0), plain.at(7, 0)] {
        assert!(labelled.pixels.iter().filter(|&&pixel| pixel == biome).count() > 100, "it has a swatch");
    }
}

#[test]
fn the_surface_and_a_section_have_the_colours_of_the_rules_blocks() {
    let folder = Folder::new();
    folder.world("p", ramp());
    add_dimension(&folder);
    let options = "--pack p --dimension t:d --scale 1 --center 16,0";
    let surface = render(&folder, &format!("{options} --view surface --size 32,3"));
    let section = render(&folder, &format!("{options} --view section --size 32,32"));
    // The border between the biomes is ragged, from y = 14 to 18.
    for x in (1..14).chain(20..32) {
        assert_eq!([is_blue(surface.at(x, 1)), is_red(surface.at(x, 1))], [x < 12, x >= 20], "{x}");
        assert_eq!(is_red(section.at(x, 32 - x)), x >= 20, "{x}");
        assert!(x == 1 || !is_red(section.at(x, 33 - x)), "{x}");
    }
    let ran =
        folder.run("render --pack p --dimension t:d --view iso --radius 1 --size 96,96 --out -").status(0);
    let mut reader = png::Decoder::new(std::io::Cursor::new(ran.0.stdout)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    assert!(pixels.as_chunks().0.iter().any(|&[red, green, blue, _]| is_red([red, green, blue])));
}

#[test]
fn a_broken_rule_leaves_a_section_of_bare_rock() {
    let folder = Folder::new();
    folder.world("p", ramp());
    add_dimension(&folder);
    edit_settings(&folder, |settings| settings["material_rule"] = json!({"type": "blok"}));
    let ran = folder.run("render --pack p --dimension t:d --view section --size 16,32").status(0);
    assert_mentions(&ran.stderr(), &["only the noise step", "blok"]);
    assert_mentions(&folder.fails(1, "render --pack p --dimension t:d --view surface"), &["blok"]);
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
    for view in ["map", "surface"] {
        let whole = render(&folder, &format!("--view {view} --scale 3 --size 80,8 --center 0,0 --threads 3"));
        let east = render(&folder, &format!("--view {view} --scale 3 --size 40,8 --center 60,0 --threads 1"));
        assert!(east.pixels.iter().any(|&pixel| pixel != east.pixels[0]));
        for (x, y) in (0..40).flat_map(|x| (0..8).map(move |y| (x, y))) {
            assert_eq!(east.at(x, y), whole.at(40 + x, y), "{view}");
        }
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
    let root = json!({"type": "sqrt", "input": coordinate("z")});
    folder.pack("p", V26_3, &[("a", binary("add", ramp(), root))]);
    let field = render(&folder, "--pack p --function t:a --view field --y -1 --size 21,2 --scale 1");
    let strongest = |pixel: [u8; 3]| (0..3).max_by_key(|&channel| pixel[channel]).unwrap();
    assert_eq!([field.at(20, 1), field.at(5, 0), field.at(0, 1)].map(strongest), [0, 1, 2]);
}

#[test]
fn a_noise_is_read_by_its_id_unless_a_function_has_it() {
    let noises = [(V26_3, r#"{"base_octave": -4}"#), (V1_21_5, r#"{"firstOctave": -4, "amplitudes": [1]}"#)];
    for (format, noise) in noises {
        let folder = Folder::new();
        let node = |id| json!({"type": "noise", "noise": id, "xz_scale": 1, "y_scale": 1});
        folder.pack(
            "p",
            format,
            &[("of_hills", node("t:hills")), ("of_both", node("t:both")), ("both", 7.into())],
        );
        for name in ["hills", "both"] {
            folder.write(&format!("p/data/t/worldgen/noise/{name}.json"), noise);
        }
        let sample = |name| folder.ok(&format!("sample 3,5,-8 --pack p --function {name}"));
        assert_eq!(sample("t:hills"), sample("t:of_hills"));
        assert_eq!(sample("noise/t:both"), sample("t:of_both"));
        assert_eq!(sample("t:both").trim(), "7");
        let field =
            |name| render(&folder, &format!("--pack p --view field --size 8,8 --function {name}")).pixels;
        assert_eq!(field("t:hills"), field("t:of_hills"));
        assert_mentions(&folder.fails(1, "sample 0,0,0 --pack p --function noise/t:hils"), &["t:hills"]);
    }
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
