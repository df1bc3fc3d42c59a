//! `level.dat`, and the settings from which the game generates all that the save lacks.

use std::io::Write;
use std::time::{SystemTime, UNIX_EPOCH};

use fastnbt::IntArray;
use flate2::Compression;
use flate2::write::GzEncoder;
use orogen_frontend::dimension::OVERWORLD;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::ExportError;
use super::json::AsNbt;
use super::release::Release;
use super::setup::Setup;

pub(super) const LEVEL_FILE: &str = "level.dat";
pub(super) const GENERATORS_FILE: &str = "data/minecraft/world_gen_settings.dat";

/// The version of the format of region files, Anvil.
const ANVIL: i32 = 19133;
/// A save is for looking at terrain, so its players can fly.
const CREATIVE: i32 = 1;
const NORMAL_DIFFICULTY: i8 = 2;
/// It stands in for the spawn until the game has chosen one.
const NO_SPAWN: [i32; 3] = [0, 64, 0];
/// In characters. NBT could not hold a name of any length.
const LONGEST_NAME: usize = 256;

pub(super) struct Level<'a> {
    pub name: String,
    pub release: Release,
    pub setup: &'a Setup,
    /// Without one, the game chooses it on first opening.
    pub spawn: Option<[i32; 3]>,
}

impl Level<'_> {
    pub fn level_file(&self) -> Result<Vec<u8>, ExportError> {
        #[derive(Serialize)]
        struct Root<'a> {
            #[serde(rename = "Data")]
            data: &'a Level<'a>,
        }
        gzipped(&Root { data: self })
    }

    /// The contents of [`GENERATORS_FILE`], for a release that has it.
    pub fn generators_file(&self) -> Result<Option<Vec<u8>>, ExportError> {
        #[derive(Serialize)]
        struct Root<'a> {
            #[serde(rename = "DataVersion")]
            data_version: i32,
            data: Generators<'a>,
        }
        let root = Root { data_version: self.release.data_version, data: Generators(self) };
        self.release.has_new_layout().then(|| gzipped(&root)).transpose()
    }

    fn serialize_spawn<M: SerializeMap>(&self, data: &mut M) -> Result<(), M::Error> {
        #[derive(Serialize)]
        struct Spawn {
            pos: IntArray,
            dimension: &'static str,
            yaw: f32,
            pitch: f32,
        }
        let position = self.spawn.unwrap_or(NO_SPAWN);
        data.serialize_entry("initialized", &i8::from(self.spawn.is_some()))?;
        if self.release.has_spawn_compound() {
            let spawn =
                Spawn { pos: IntArray::new(position.into()), dimension: OVERWORLD, yaw: 0.0, pitch: 0.0 };
            return data.serialize_entry("spawn", &spawn);
        }
        for (key, coordinate) in ["SpawnX", "SpawnY", "SpawnZ"].into_iter().zip(position) {
            data.serialize_entry(key, &coordinate)?;
        }
        data.serialize_entry("SpawnAngle", &0.0_f32)
    }
}

impl Serialize for Level<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Release { name: release, data_version } = self.release;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let version = json!({"Id": data_version, "Name": release, "Series": "main", "Snapshot": false});
        let ours = self.setup.packs.iter().map(|pack| format!("file/{}", pack.name));
        let enabled: Vec<String> = ["vanilla".to_owned()].into_iter().chain(ours).collect();

        let mut data = serializer.serialize_map(None)?;
        data.serialize_entry("DataVersion", &data_version)?;
        data.serialize_entry("version", &ANVIL)?;
        data.serialize_entry("Version", &AsNbt(&version))?;
        data.serialize_entry("LevelName", &self.name.chars().take(LONGEST_NAME).collect::<String>())?;
        data.serialize_entry("LastPlayed", &(now.as_millis() as i64))?;
        data.serialize_entry("Time", &0_i64)?;
        data.serialize_entry("GameType", &CREATIVE)?;
        data.serialize_entry("allowCommands", &1_i8)?;
        data.serialize_entry("WasModded", &0_i8)?;
        data.serialize_entry("ServerBrands", &vec!["orogen"])?;
        data.serialize_entry("DataPacks", &AsNbt(&json!({"Enabled": enabled, "Disabled": []})))?;
        self.serialize_spawn(&mut data)?;
        if self.release.has_new_layout() {
            let difficulty = json!({"difficulty": "normal", "hardcore": false, "locked": false});
            data.serialize_entry("difficulty_settings", &AsNbt(&difficulty))?;
        } else {
            data.serialize_entry("Difficulty", &NORMAL_DIFFICULTY)?;
            data.serialize_entry("hardcore", &0_i8)?;
            data.serialize_entry("WorldGenSettings", &Generators(self))?;
        }
        data.end()
    }
}

struct Generators<'a>(&'a Level<'a>);

impl Serialize for Generators<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Level { release, setup, .. } = self.0;
        let structures_key =
            if release.has_new_layout() { "generate_structures" } else { "generate_features" };
        let mut settings = serializer.serialize_map(None)?;
        settings.serialize_entry("seed", &setup.seed)?;
        settings.serialize_entry(structures_key, &1_i8)?;
        settings.serialize_entry("bonus_chest", &0_i8)?;
        settings.serialize_entry("dimensions", &AsNbt(&setup.definitions))?;
        settings.end()
    }
}

fn gzipped(root: &impl Serialize) -> Result<Vec<u8>, ExportError> {
    let nbt = fastnbt::to_bytes(root).map_err(ExportError::internal)?;
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&nbt).and_then(|()| encoder.finish()).map_err(ExportError::internal)
}
