//! `sample`, `fill`, `heights` and `blocks` on functions whose values are plain to see.

use std::fs::File;

use serde_json::json;

use crate::support::*;

/// A folder with `p`, whose final density is x + 100 y + 10,000 z.
fn digits() -> Folder {
    let folder = Folder::new();
    let scaled = |axis, factor| binary("mul", coordinate(axis), factor);
    folder.world("p", binary("add", coordinate("x"), binary("add", scaled("y", 100), scaled("z", 10_000))));
    folder
}

#[test]
fn negative_values_may_be_followed_by_options() {
    let folder = digits();
    for backend in BACKENDS {
        let line = format!("sample -17,1,0 --seed -7 3,-2,1 -1,0,0 --pack p --backend {backend}");
        assert_eq!(folder.ok(&line), "83\n9803\n-1\n");
    }
    assert_eq!(folder.ok("sample -1,0,0 0,0,0 --bits --pack p"), "bf800000\n00000000\n");
    assert_eq!(folder.ok("fill --min=-2,0,0 --size 1,1,1 --pack p"), "-2\n");
}

#[test]
fn points_come_from_a_file_or_standard_input_in_order() {
    let folder = digits();
    let lines: String = (0..5000).map(|x| format!("{x},0,0\r\n")).collect();
    let expected: String = (0..5000).map(|x| format!("{x}\n")).collect();
    let utf16: Vec<u8> =
        format!("\u{feff}x,y,z\r\n{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("points.csv", utf16);
    assert_eq!(folder.ok("sample --pack p --points points.csv --threads 3"), expected);

    let mut piped = folder.command("sample --pack p --points - 0,1,0");
    piped.stdin(File::open(folder.path("points.csv")).unwrap());
    assert_eq!(Ran(piped.output().unwrap()).status(0).stdout(), format!("100\n{expected}"));

    folder.write("bad.csv", "1,2,3\n4,five,6\n");
    assert_mentions(&folder.fails(1, "sample --pack p --points bad.csv"), &["bad.csv", "line 2", "five"]);
}

#[test]
fn a_volume_runs_y_then_x_then_z() {
    let folder = digits();
    let grid = "fill --pack p --min 1,2,3 --size 2,3,1 --step 4,2,1";
    let expected = [30201.0, 30401.0, 30601.0, 30205.0, 30405.0, 30605.0];
    assert_eq!(folder.ok(grid), expected.map(|value| format!("{value}\n")).concat());

    let bare = folder.run(&format!("{grid} --out -")).status(0).0.stdout;
    assert_eq!(values(&bare, f32::from_le_bytes), expected);

    folder.ok(&format!("{grid} --out grid.npy"));
    let npy = folder.read("grid.npy");
    let header = format!("{:<117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 3), }");
    assert_eq!(npy, [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &bare].concat());

    folder.ok("fill --pack p --chunk -1,2 --out chunk.bin");
    let chunk = values(&folder.read("chunk.bin"), f32::from_le_bytes);
    assert_eq!((chunk.len(), chunk[0], chunk[8191]), (8192, 319_984.0, 473_099.0));
}

#[test]
fn old_packs_are_double_and_snap_only_in_a_volume() {
    let folder = Folder::new();
    let flat =
        json!({"type": "flat_cache", "argument": {"type": "add", "argument1": old_y(), "argument2": 3}});
    folder.pack("p", V1_21_5, &[("flat", flat), ("tenth", json!({"type": "spline", "spline": 0.1}))]);
    assert_eq!(folder.ok("sample 0,0,0 --pack p --function t:tenth"), "0.10000000149011612\n");
    assert_eq!(folder.ok("sample 0,10,0 --pack p --function t:flat --bits"), "402a000000000000\n");
    assert_eq!(folder.ok("fill --min 0,10,0 --size 1,1,1 --pack p --function t:flat"), "3\n");
}

#[test]
fn heights_are_one_above_the_highest_block_of_their_kind() {
    let folder = Folder::new();
    folder.world("p", ramp());
    let row = "heights --pack p --min -10,5 --size 6,1 --step 10";
    assert_eq!(folder.ok(row), "0\n0\n10\n20\n30\n32\n");
    assert_eq!(folder.ok(&format!("{row} --kind ocean-floor")), "0\n0\n10\n20\n30\n32\n");
    assert_eq!(folder.ok(&format!("{row} --kind world-surface")), "12\n12\n12\n20\n30\n32\n");
}

#[test]
fn heights_keep_their_order_across_tiles() {
    let folder = Folder::new();
    folder.world("p", binary("sub", ramp(), coordinate("z")));
    folder.ok("heights --pack p --min -3,-9 --size 70,130 --threads 3 --out heights.bin");
    let expected: Vec<i32> =
        (-9..121).flat_map(|z| (-3..67).map(move |x| i32::clamp(x - z, 0, 32))).collect();
    assert_eq!(values(&folder.read("heights.bin"), i32::from_le_bytes), expected);
}

#[test]
fn blocks_index_the_printed_palette() {
    let folder = Folder::new();
    folder.world("p", ramp());
    let (legend, blocks) = blocks(&folder, "--pack p --chunk 0,-3");
    assert_eq!((&legend["min_y"], &legend["height"], blocks.len()), (&json!(0), &json!(32), 8192));
    for (index, block) in blocks.iter().enumerate() {
        let (x, y) = (index / 32 % 16, index % 32);
        assert_eq!(block, ["air", "water", "stone"][if y < x { 2 } else { usize::from(y < 12) }]);
    }
}

#[test]
fn seeds_are_read_as_the_game_reads_them() {
    let folder = Folder::new();
    let at = |seed| folder.ok(&format!("sample 100,0,100 --function noise_router.continents --seed {seed}"));
    assert_eq!(at("hello"), at("99162322"));
    assert_ne!(at("hello"), at("0"));
}

#[test]
fn the_graph_stage_gives_the_function_back_and_the_others_show_it() {
    let folder = Folder::new();
    let function = json!({"type": "minecraft:abs", "input": {"type": "minecraft:sqrt", "input": "t:x"}});
    folder.pack("p", V26_3, &[("a", function.clone()), ("x", coordinate("x"))]);
    assert_eq!(folder.json("ir --stage graph --pack p --function t:a"), function);
    for stage in ["rewritten", "ssa", "clif", "asm"] {
        let text = folder.ok(&format!("ir --stage {stage} --kernel sample --pack p --function t:a"));
        assert_mentions(&text.to_lowercase(), &["sqrt"]);
    }
}
