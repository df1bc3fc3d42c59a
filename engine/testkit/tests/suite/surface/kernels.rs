//! The text of lowered rules, in `frontend/ir/filetests/rules`. With `OROGEN_BLESS=1` the files are rewritten.
//!
//! A file has comments that start with `;`, a rule of 26.3, a line of dashes, and the kernel. Its dimension has the
//! biomes `t:a`, `t:b` and `t:c`.

use std::fs;
use std::path::Path;

use orogen_frontend::limits::Limits;
use orogen_frontend::material::lower::lower;
use orogen_frontend::version::GameVersion;

use super::land::Land;

const SEPARATOR: &str = "\n---\n";

fn kernel_text(input: &str) -> String {
    let rule: String = input.lines().filter(|line| !line.starts_with(';')).collect();
    let mut land = Land::new(GameVersion::V26_3, 0.into(), serde_json::from_str(&rule).unwrap());
    land.biomes = vec![("t:a", 0.0), ("t:b", 0.0), ("t:c", 0.0)];
    for id in ["minecraft:surface", "minecraft:surface_secondary", "minecraft:clay_bands_offset"] {
        land.add_noise(id, 1.0);
    }
    let terrain = land.load();
    let kernel =
        lower(terrain.material.as_ref().unwrap(), &terrain, true, &Limits::default()).unwrap().kernel;
    assert_eq!(kernel.verify(), Ok(()));
    kernel.to_string()
}

#[test]
fn rules_are_lowered_as_their_files_say() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../frontend/ir/filetests/rules");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let file = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (input, expected) = file.split_once(SEPARATOR).expect("a line of three dashes");
        let actual = kernel_text(input);
        if std::env::var_os("OROGEN_BLESS").is_some() {
            fs::write(&path, [input, &actual].join(SEPARATOR)).unwrap();
        } else {
            assert!(actual == expected, "{} gives:\n{actual}", path.display());
        }
    }
}
