//! A scratch folder to run the binary in.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_orogen");
pub const BACKENDS: [&str; 3] = ["jit", "interpreter", "reference"];

/// The pack formats of two releases.
pub const V26_3: u32 = 121;
pub const V1_21_5: u32 = 71;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes the pack `name`, with functions in the namespace `t`.
    pub fn pack(&self, name: &str, format: u32, functions: &[(&str, Value)]) {
        self.write(&format!("{name}/pack.mcmeta"), mcmeta(format));
        for (id, function) in functions {
            let path = format!("{name}/data/t/worldgen/density_function/{id}.json");
            self.write(&path, format!("{function:#}"));
        }
    }

    /// Writes the 26.3 pack `name`, whose `minecraft:overworld` is 32 blocks from y = 0, with a sea below 12.
    pub fn world(&self, name: &str, final_density: Value) {
        self.pack(name, V26_3, &[("density", final_density)]);
        let settings = json!({
            "noise": {"min_y": 0, "height": 32},
            "sea_level": 12,
            "default_block": "minecraft:stone",
            "default_fluid": "minecraft:water",
            "legacy_random_source": false,
            "disable_mob_generation": false,
            "noise_router": {
                "temperature": 0, "vegetation": 0, "continents": 0, "erosion": 0, "depth": 0, "ridges": 0,
                "chunk_surface_level": 0, "final_density": "t:density",
            },
            "material_rule": {"type": "block", "result_state": "minecraft:stone"},
            "spawn_target": [],
        });
        self.write(
            &format!("{name}/data/minecraft/worldgen/noise_settings/overworld.json"),
            settings.to_string(),
        );
    }

    /// The binary in this folder. `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.path("")).args(line.split_whitespace()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran(self.command(line).output().unwrap())
    }

    /// The standard output of a command that succeeds.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).status(0).stdout()
    }

    /// The standard error of a command that fails with `status` and prints no result.
    #[track_caller]
    pub fn fails(&self, status: i32, line: &str) -> String {
        let ran = self.run(line).status(status);
        assert_eq!(ran.stdout(), "", "{line}");
        ran.stderr()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(line)).unwrap()
    }
}

pub struct Ran(pub Output);

impl Ran {
    #[track_caller]
    pub fn status(self, status: i32) -> Self {
        assert_eq!(self.0.status.code(), Some(status), "{}", self.stderr());
        self
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&self.0.stdout).into_owned()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.0.stderr).into_owned()
    }
}

pub struct Png {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

impl Png {
    pub fn read(folder: &Folder, name: &str) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(folder.read(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Self { size: [info.width, info.height], pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[(x + y * self.size[0]) as usize]
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

pub fn mcmeta(format: u32) -> String {
    let pack = match format {
        V26_3 => json!({"description": "", "min_format": format, "max_format": format}),
        _ => json!({"description": "", "pack_format": format}),
    };
    json!({"pack": pack}).to_string()
}

/// The 26.3 function that equals a coordinate.
pub fn coordinate(axis: &str) -> Value {
    json!({
        "type": "gradient", "axis": axis,
        "from_coordinate": -8192, "to_coordinate": 8192, "from_value": -8192, "to_value": 8192,
    })
}

/// The same for y before 26.3.
pub fn old_y() -> Value {
    json!({"type": "y_clamped_gradient", "from_y": -1024, "to_y": 1024, "from_value": -1024, "to_value": 1024})
}

pub fn binary(kind: &str, left: impl Into<Value>, right: impl Into<Value>) -> Value {
    json!({"type": kind, "left": left.into(), "right": right.into()})
}

/// Ground whose height is x.
pub fn ramp() -> Value {
    binary("sub", coordinate("x"), coordinate("y"))
}

pub fn values<const N: usize, T>(bytes: &[u8], from_le_bytes: fn([u8; N]) -> T) -> Vec<T> {
    let (values, rest) = bytes.as_chunks();
    assert!(rest.is_empty());
    values.iter().copied().map(from_le_bytes).collect()
}

/// The palette ids and the blocks that `blocks` writes with these options.
pub fn blocks(folder: &Folder, options: &str) -> (Value, Vec<String>) {
    let legend = folder.json(&format!("blocks --out blocks.bin {options}"));
    let id = |index: u16| legend["palette"][usize::from(index)].as_str().unwrap().replace("minecraft:", "");
    let blocks = values(&folder.read("blocks.bin"), u16::from_le_bytes).into_iter().map(id).collect();
    (legend, blocks)
}
