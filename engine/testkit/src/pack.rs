//! Small packs in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use orogen_frontend::density::graph::{Era, Graph, NodeId};
use orogen_frontend::diagnostic::LoadError;
use orogen_frontend::load::{Request, Root};
use orogen_frontend::settings::Entry;
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs};
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use crate::hosts;

/// The id of a test pack's noise settings.
pub const SETTINGS: &str = "t:settings";

/// A pack of numbered functions.
#[derive(Clone, Debug)]
pub struct TestPack {
    /// Whose rules apply.
    pub game: GameVersion,
    /// The functions `t:f0`, `t:f1` and so on.
    pub functions: Vec<Value>,
    /// Noise files by full id.
    pub noises: BTreeMap<String, Value>,
    /// The `noise` object of the settings.
    pub shape: Value,
    /// The settings' field of this name.
    pub legacy_random_source: bool,
}

/// A loaded [`TestPack`].
pub struct TestGraph {
    /// The parsed graph.
    pub graph: Arc<Graph>,
    /// The node of each function.
    pub roots: Vec<NodeId>,
}

impl TestPack {
    /// A pack of `functions`, with the noise `t:n`, and cells of 4 by 8 blocks in the old era.
    pub fn new(game: GameVersion, functions: impl IntoIterator<Item = Value>) -> Self {
        let noise = match game.era() {
            Era::Modern => json!({"base_octave": -4, "octave_count": 3}),
            Era::Old => json!({"firstOctave": -4, "amplitudes": [1, 1, 1]}),
        };
        let mut shape = json!({"min_y": -64, "height": 384});
        if game.era() == Era::Old {
            shape["size_horizontal"] = 1.into();
            shape["size_vertical"] = 2.into();
        }
        if game == GameVersion::V1_18_2 {
            shape["sampling"] = json!({"xz_scale": 1, "y_scale": 1, "xz_factor": 80, "y_factor": 160});
            shape["top_slide"] = json!({"target": -0.078125, "size": 2, "offset": 8});
            shape["bottom_slide"] = json!({"target": 0.1171875, "size": 3, "offset": 0});
            shape["terrain_shaper"] = json!({"offset": 0, "factor": 1, "jaggedness": 0});
        }
        Self {
            game,
            functions: functions.into_iter().collect(),
            noises: [("t:n".to_owned(), noise)].into(),
            shape,
            legacy_random_source: false,
        }
    }

    /// The id of function number `index`.
    pub fn id(index: usize) -> String {
        format!("t:f{index}")
    }

    /// The pack's files by path.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let file = |folder: &str, id: &str, json: &Value| {
            let (namespace, path) = id.split_once(':').expect("ids are full");
            (format!("data/{namespace}/worldgen/{folder}/{path}.json"), json.to_string().into_bytes())
        };
        let meta = json!({"pack": {"pack_format": self.game.major, "description": ""}});
        let mut files = vec![
            ("pack.mcmeta".to_owned(), meta.to_string().into_bytes()),
            file("noise_settings", SETTINGS, &self.settings()),
        ];
        files.extend(self.noises.iter().map(|(id, json)| file("noise", id, json)));
        let functions = self.functions.iter().enumerate();
        files.extend(functions.map(|(index, json)| file("density_function", &Self::id(index), json)));
        files
    }

    /// The same files as JSON, to which more can be added.
    pub fn json_files(&self) -> BTreeMap<String, Value> {
        let parse = |(path, bytes): (String, Vec<u8>)| {
            (path, serde_json::from_slice(&bytes).expect("a test pack is JSON"))
        };
        self.files().into_iter().map(parse).collect()
    }

    /// The options that the pack is opened with, which register the node types of [`hosts`].
    pub fn options(&self) -> PackOptions {
        PackOptions { game: Some(self.game), node_types: hosts::node_types(), ..PackOptions::default() }
    }

    /// Parses every function.
    pub fn load(&self) -> Result<TestGraph, LoadError> {
        self.load_files(self.files(), self.options())
    }

    /// Parses every function, from these files and under these options.
    pub fn load_files(
        &self,
        files: Vec<(String, Vec<u8>)>,
        options: PackOptions,
    ) -> Result<TestGraph, LoadError> {
        let loaded = Packs::open(vec![in_memory(files)], options)?.load(&Request {
            settings: Some(SETTINGS.to_owned()),
            roots: (0..self.functions.len()).map(|index| Root::Id(Self::id(index))).collect(),
            ..Request::default()
        })?;
        Ok(TestGraph { graph: Arc::new(loaded.graph), roots: loaded.roots })
    }

    /// The file of the noise settings.
    pub fn settings(&self) -> Value {
        let era = self.game.era();
        let block = |id| json!({if era == Era::Old { "Name" } else { "id" }: id});
        let mut settings = json!({
            "noise": self.shape,
            "default_block": block("minecraft:stone"),
            "default_fluid": block("minecraft:water"),
            "sea_level": 63,
            "legacy_random_source": self.legacy_random_source,
            "disable_mob_generation": false,
        });
        if era == Era::Old {
            settings["aquifers_enabled"] = false.into();
            settings["ore_veins_enabled"] = false.into();
        }
        let absent = match self.game {
            GameVersion::V1_18_2 => Entry::PreliminarySurfaceLevel,
            _ => Entry::InitialDensityWithoutJaggedness,
        };
        for entry in Entry::all(era).filter(|&entry| entry != absent) {
            if entry.path(era).is_some_and(|path| path.starts_with("noise_router.")) {
                settings["noise_router"][entry.key()] = 0.into();
            }
        }
        settings["noise_router"]["final_density"] = Self::id(self.functions.len().saturating_sub(1)).into();
        settings
    }
}

/// A pack of these files.
pub fn in_memory(files: Vec<(String, Vec<u8>)>) -> PackSource {
    let files = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
    PackSource::Memory { name: "test".to_owned(), files }
}

/// The same for files of JSON.
pub fn json_in_memory(files: &BTreeMap<String, Value>) -> PackSource {
    in_memory(files.iter().map(|(path, json)| (path.clone(), json.to_string().into_bytes())).collect())
}

impl fmt::Display for TestPack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "game {}, legacy_random_source {}", self.game, self.legacy_random_source)?;
        if self.game.era() == Era::Old {
            writeln!(f, "settings.noise = {}", self.shape)?;
        }
        let functions: Vec<_> = self.functions.iter().map(Value::to_string).collect();
        for (id, noise) in &self.noises {
            if functions.iter().any(|function| function.contains(&format!("\"{id}\""))) {
                writeln!(f, "noise {id} = {noise}")?;
            }
        }
        functions.iter().enumerate().try_for_each(|(index, json)| writeln!(f, "{} = {json}", Self::id(index)))
    }
}
