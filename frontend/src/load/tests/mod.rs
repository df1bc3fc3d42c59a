//! Loads of small packs in memory, and of real ones.

mod advice;
mod biomes;
mod demands;
mod dimensions;
mod errors;
mod forms;
mod hosts;
mod limits;
mod nodes;
mod published;
mod rules;
mod settings;
mod tags;

use serde_json::{Value, json};

use super::*;
use crate::density::advice::advise;
use crate::density::graph::Node;
use crate::source::pack::{PackOptions, PackSource, Registry};

const MODERN: &str = "26.3";
const OLD: &str = "1.21.11";

/// A pack in memory. It starts with the noise `t:n` and the function `t:y`, which is the height.
#[derive(Clone)]
pub(crate) struct Pack {
    options: PackOptions,
    files: BTreeMap<String, Vec<u8>>,
}

impl Pack {
    pub fn new(game: &str) -> Self {
        let pack = Self::empty(game);
        let (noise, height) = match pack.is_old() {
            true => (
                json!({"firstOctave": -3, "amplitudes": [1, 0.5]}),
                json!({"type": "y_clamped_gradient", "from_y": -99, "to_y": 99, "from_value": -99, "to_value": 99}),
            ),
            false => (json!({"base_octave": -3}), gradient(-99.0, 99.0)),
        };
        pack.with(Registry::Noise, "t:n", noise).function("t:y", height)
    }

    fn empty(game: &str) -> Self {
        let options = PackOptions { game: Some(game.parse().unwrap()), ..PackOptions::default() };
        Self { options, files: BTreeMap::new() }
    }

    fn is_old(&self) -> bool {
        self.options.game.unwrap().era() == Era::Old
    }

    fn bytes(mut self, registry: Registry, id: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(registry.path(id), bytes.into());
        self
    }

    pub fn with(self, registry: Registry, id: &str, json: impl ToString) -> Self {
        self.bytes(registry, id, json.to_string())
    }

    fn function(self, id: &str, json: impl ToString) -> Self {
        self.with(Registry::DensityFunction, id, json)
    }

    /// Adds the settings `t:s`, which are valid until `change` has been at them.
    pub fn settings(self, change: impl FnOnce(&mut Value)) -> Self {
        let game = self.options.game.unwrap();
        let mut file = json!({
            "noise": {"min_y": -64, "height": 384},
            "sea_level": 63,
            "default_block": "stone",
            "default_fluid": {"id": "water", "properties": {"level": "0"}},
            "legacy_random_source": false,
            "disable_mob_generation": false,
            "spawn_target": [],
        });
        for entry in Entry::all(game.era()).filter(|entry| entry.section(game.era()) == Some("noise_router"))
        {
            file["noise_router"][entry.key()] = json!(0);
        }
        if self.is_old() {
            file["noise"]["size_horizontal"] = json!(2);
            file["noise"]["size_vertical"] = json!(1);
            file["default_block"] = json!({"Name": "stone"});
            file["default_fluid"] = json!({"Name": "water", "Properties": {"level": "0"}});
            file["aquifers_enabled"] = json!(false);
            file["ore_veins_enabled"] = json!(false);
            file["surface_rule"] = json!({"type": "sequence", "sequence": []});
        } else {
            file["material_rule"] = json!({"type": "sequence", "sequence": []});
        }
        if game.major == 9 {
            let spline =
                json!({"coordinate": "ridges", "points": [{"location": 0, "value": 2, "derivative": 1}]});
            file["noise"]["sampling"] =
                json!({"xz_scale": 1, "y_scale": 2, "xz_factor": 80, "y_factor": 160});
            file["noise"]["top_slide"] = json!({"target": -1, "size": 2, "offset": 8});
            file["noise"]["bottom_slide"] = json!({"target": 1, "size": 3, "offset": 0});
            file["noise"]["terrain_shaper"] = json!({"offset": spline, "factor": 1, "jaggedness": 0});
        }
        change(&mut file);
        self.with(Registry::NoiseSettings, "t:s", file)
    }

    fn source(&self, name: &str) -> PackSource {
        let files = self.files.iter().map(|(path, bytes)| (path.clone(), bytes.clone().into())).collect();
        PackSource::Memory { name: name.into(), files }
    }

    pub fn open(&self) -> Packs {
        Packs::open(vec![self.source("p")], self.options.clone()).unwrap()
    }

    /// Loads `json` as the function `t:a`, under the settings if there are any.
    fn load(&self, json: impl ToString) -> Result<Loaded, LoadError> {
        let packs = self.clone().function("t:a", json).open();
        let settings = packs.ids(Registry::NoiseSettings).pop();
        packs.load(&Request { settings, ..request("t:a") })
    }

    /// The one error in the function `json`.
    #[track_caller]
    fn error(&self, json: impl ToString) -> Diagnostic {
        only_error(self.load(json))
    }
}

/// The terrain of the settings `id`, as a load whose one root is the chunk's density.
fn load_terrain(packs: &Packs, id: &str) -> Result<Loaded, LoadError> {
    let crate::terrain::LoadedTerrain { terrain, functions, files, warnings } = packs.terrain(id)?;
    let graph = Graph::clone(&terrain.graph);
    Ok(Loaded {
        graph,
        roots: vec![terrain.density.node],
        settings: Some(terrain.settings),
        functions,
        files,
        warnings,
    })
}

fn request(root: &str) -> Request {
    Request { roots: vec![Root::parse(root)], ..Request::default() }
}

#[track_caller]
fn only_error(outcome: Result<Loaded, LoadError>) -> Diagnostic {
    let failure = outcome.map(|loaded| listing(&loaded)).unwrap_err();
    assert_eq!(failure.diagnostics.iter().filter(|found| found.is_error()).count(), 1, "{failure}");
    failure.diagnostics[0].clone()
}

/// Everything that the first root's values depend on.
fn listing(loaded: &Loaded) -> String {
    format!("{}{:?}", loaded.graph.to_text(loaded.roots[0]), loaded.graph.noises)
}

fn root(loaded: &Loaded) -> &Node {
    &loaded.graph.nodes[loaded.roots[0]]
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn path(diagnostic: &Diagnostic) -> &str {
    &diagnostic.location.as_ref().unwrap().json_path
}

#[track_caller]
fn assert_says(diagnostic: &Diagnostic, code: &str, at: &str, words: &str) {
    assert_eq!((diagnostic.code, path(diagnostic)), (code, at), "{diagnostic}");
    assert!(diagnostic.to_string().contains(words), "no `{words}` in {diagnostic}");
    assert!(diagnostic.help.is_some(), "{diagnostic}");
}

fn unary(name: &str, input: impl Into<Value>) -> Value {
    json!({"type": name, "input": input.into()})
}

fn binary(name: &str, left: impl Into<Value>, right: impl Into<Value>) -> Value {
    json!({"type": name, "left": left.into(), "right": right.into()})
}

fn gradient(from: f64, to: f64) -> Value {
    json!({
        "type": "gradient", "axis": "y", "from_coordinate": -99, "to_coordinate": 99,
        "from_value": from, "to_value": to,
    })
}

fn noise(id: &str, y_scale: f64) -> Value {
    json!({"type": "noise", "noise": id, "xz_scale": 1, "y_scale": y_scale})
}
