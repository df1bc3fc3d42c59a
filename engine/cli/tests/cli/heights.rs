//! The formats of `heights`.

use std::io::Cursor;

use crate::support::*;

const AREA: &str = "heights --min -40,8 --size 5,3 --step 20 --seed 3";

fn heights(folder: &Folder) -> Vec<i32> {
    folder.ok(AREA).lines().map(|line| line.parse().unwrap()).collect()
}

/// The levels of a picture of [`AREA`], and the heights that it gives for black and white.
fn levels(file: Vec<u8>) -> (Vec<i32>, Vec<String>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let info = reader.info();
    assert_eq!((info.size(), info.color_type), ((5, 3), png::ColorType::Grayscale));
    assert_eq!(info.bit_depth, png::BitDepth::Sixteen);
    let texts = info.uncompressed_latin1_text.iter().map(|text| format!("{} {}", text.keyword, text.text));
    let texts = texts.collect();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    (values(&bytes, u16::from_be_bytes).into_iter().map(i32::from).collect(), texts)
}

#[test]
fn a_png_has_a_level_for_each_block_unless_a_range_stretches_it() {
    let folder = Folder::new();
    let heights = heights(&folder);
    folder.ok(&format!("{AREA} --format png --out exact.png"));
    let (exact, texts) = levels(folder.read("exact.png"));
    assert_eq!(exact, heights.iter().map(|height| height + 64).collect::<Vec<_>>());
    assert_eq!(texts, ["black -64", "white 65471"]);

    // 255 blocks make 257 levels each, and the highest column is above white.
    let white = heights.iter().max().unwrap() - 1;
    let black = white - 255;
    let ran = folder.run(&format!("{AREA} --format png --range {black},{white} --out wide.png")).status(0);
    assert_mentions(&ran.stderr(), &["warning: the picture cuts"]);
    let expected: Vec<_> = heights.iter().map(|&height| 257 * (height.min(white) - black)).collect();
    assert_eq!(levels(folder.read("wide.png")).0, expected);
}

#[test]
fn a_table_names_each_column() {
    let folder = Folder::new();
    let columns = [8, 28, 48].into_iter().flat_map(|z| [-40, -20, 0, 20, 40].map(|x| (x, z)));
    let rows = columns.zip(heights(&folder)).map(|((x, z), height)| format!("{x},{z},{height}\n"));
    let table = "x,z,height\n".to_owned() + &rows.collect::<String>();
    assert_eq!(folder.ok(&format!("{AREA} --format csv")).trim_end(), table.trim_end());
    assert_eq!(folder.run(&format!("{AREA} --format csv --out t.csv")).status(0).stderr(), "");
    assert_eq!(folder.read("t.csv"), table.as_bytes());
}

#[test]
fn a_name_alone_changes_no_format_and_draws_a_warning() {
    let folder = Folder::new();
    for name in ["x.png", "x.csv"] {
        let ran = folder.run(&format!("{AREA} -o {name}")).status(0);
        assert_mentions(&ran.stderr(), &["warning", name, "--format png"]);
        assert_eq!(values(&folder.read(name), i32::from_le_bytes), heights(&folder));
    }
    assert_mentions(&folder.run(&format!("{AREA} --format csv -o x.png")).status(0).stderr(), &["warning"]);
}

#[test]
fn options_that_do_not_go_with_a_format_are_wrong_usage() {
    let folder = Folder::new();
    for options in ["--format png", "--format csv --bits", "--range 0,9", "--format png -o x.png --range 9,9"]
    {
        folder.fails(2, &format!("{AREA} {options}"));
    }
}

/// The game reads a lone column on a corner of its cell from that corner alone. In a chunk it multiplies the far
/// corner by zero, which keeps a NaN.
#[test]
fn heights_and_blocks_differ_only_beside_a_corner_that_is_no_number() {
    let folder = Folder::new();
    let root = serde_json::json!({"type": "sqrt", "input": binary("sub", 5, coordinate("z"))});
    folder.world(
        "pack",
        serde_json::json!({"type": "interpolated", "cell_size_xz": 4, "cell_size_y": 8, "input": root}),
    );
    let heights = folder.ok("heights --pack pack --kind ocean-floor --min 0,0 --size 1,6");
    assert_eq!(heights.split_whitespace().collect::<Vec<_>>(), ["32", "32", "32", "32", "32", "0"]);
    let (_, blocks) = blocks(&folder, "--pack pack --chunk 0,0");
    let has_stone = |z: usize| blocks[16 * 32 * z..][..32].iter().any(|block| block == "stone");
    assert_eq!([0, 1, 2, 3, 4, 5].map(has_stone), [true, true, true, true, false, false]);
}
