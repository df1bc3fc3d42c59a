//! Small dimensions to put a surface on.

use orogen_frontend::density::graph::Era;
use orogen_frontend::dimension::Choice;
use orogen_frontend::limits::Limits;
use orogen_frontend::source::pack::{PackOptions, Packs};
use orogen_frontend::terrain::{Scope, Step, TerrainGraph};
use orogen_frontend::version::GameVersion;
use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::{Form, Terrain};
use orogen_testkit::generate::TestRules;
use orogen_testkit::pack::{SETTINGS, TestPack, in_memory};
use orogen_testkit::setup::{Engine, Setup};
use serde_json::{Value, json};

/// A dimension whose parts a test may change before it is loaded.
pub struct Land {
    pub pack: TestPack,
    pub rules: TestRules,
    /// Fields that replace those of the noise settings, or of their router.
    pub settings: Vec<(&'static str, Value)>,
    pub router: Vec<(&'static str, Value)>,
    /// The dimension's lowest y and its height.
    pub level: [i32; 2],
    /// Each biome and its temperature. They take turns along diagonal bands of chunks.
    pub biomes: Vec<(&'static str, f64)>,
    pub limits: Limits,
}

impl Land {
    /// One biome, from y = −32 to 95.
    pub fn new(game: GameVersion, density: Value, rule: Value) -> Self {
        let mut pack = TestPack::new(game, [density]);
        pack.shape["min_y"] = (-32).into();
        pack.shape["height"] = 128.into();
        Self {
            pack,
            rules: TestRules { rule, files: Default::default() },
            settings: Vec::new(),
            router: Vec::new(),
            level: [-32, 128],
            biomes: vec![("t:meadow", 0.8)],
            limits: Limits::default(),
        }
    }

    /// Adds a noise of one octave, 16 blocks wide, with this amplitude.
    pub fn add_noise(&mut self, id: &str, amplitude: f64) {
        let file = match self.pack.game.era() {
            Era::Modern => json!({"base_octave": -4, "normalize": false, "amplitude_modifiers": [amplitude]}),
            Era::Old => json!({"firstOctave": -4, "amplitudes": [amplitude]}),
        };
        self.pack.noises.insert(id.to_owned(), file);
    }

    pub fn load(&self) -> TerrainGraph {
        let mut files = self.pack.files();
        let (_, file) = files.iter_mut().find(|(path, _)| path.contains("noise_settings")).unwrap();
        let mut settings: Value = serde_json::from_slice(file).unwrap();
        settings[TestRules::field(self.pack.game)] = self.rules.rule.clone();
        self.settings.iter().for_each(|(key, value)| settings[key] = value.clone());
        self.router.iter().for_each(|(key, value)| settings["noise_router"][key] = value.clone());
        *file = settings.to_string().into_bytes();

        let mut add = |path: String, json: &Value| files.push((path, json.to_string().into_bytes()));
        self.rules.files.iter().for_each(|(path, json)| add(path.clone(), json));
        for (id, temperature) in &self.biomes {
            let (namespace, path) = id.split_once(':').unwrap();
            add(format!("data/{namespace}/worldgen/biome/{path}.json"), &json!({"temperature": temperature}));
        }
        let ids: Vec<_> = self.biomes.iter().map(|(id, _)| id).collect();
        let source = json!({"type": "checkerboard", "biomes": ids, "scale": 0});
        let dimension = json!({
            "type": {"min_y": self.level[0], "height": self.level[1]},
            "generator": {"type": "noise", "settings": SETTINGS, "biome_source": source},
        });
        add("data/minecraft/dimension/overworld.json".to_owned(), &dimension);

        let options = PackOptions { limits: self.limits.clone(), ..self.pack.options() };
        load(&Packs::open(vec![in_memory(files)], options).unwrap(), &Choice::default())
    }
}

#[track_caller]
pub fn load(packs: &Packs, choice: &Choice) -> TerrainGraph {
    let loaded =
        packs.dimension(choice).and_then(|found| packs.dimension_terrain(&found, Scope::UpTo(Step::Surface)));
    loaded.unwrap_or_else(|error| panic!("{error}")).terrain
}

pub fn terrain(graph: &TerrainGraph, setup: Setup) -> Terrain {
    Terrain::new(graph.clone(), setup.options()).unwrap()
}

/// The plain steps over compiled densities, which are far quicker than the reference's.
pub fn plain(graph: &TerrainGraph) -> Terrain {
    let options = Setup::best(Engine::Interpreter).options();
    Terrain::in_form(graph.clone(), options, Form::Plain).unwrap()
}

pub fn surface(terrain: &Terrain, seed: i64, position: [i32; 2]) -> Chunk {
    terrain.filler(seed).chunk(position, Step::Surface).unwrap()
}

/// Every block of a chunk, as its own methods name them.
pub fn blocks(chunk: &Chunk) -> impl Iterator<Item = [i32; 3]> + use<> {
    let heights = chunk.min_y()..chunk.min_y() + chunk.height() as i32;
    (0..256).flat_map(move |column| heights.clone().map(move |y| [column % 16, y, column / 16]))
}

#[track_caller]
pub fn assert_same(got: &Chunk, right: &Chunk, what: impl std::fmt::Display) {
    if got != right {
        let wrong: Vec<_> = blocks(right).filter(|&block| got.get(block) != right.get(block)).collect();
        let first = wrong.first().map(|&block| (block, got.get(block), right.get(block)));
        panic!(
            "{} wrong blocks; the first, with its state and the right one: {first:?}\n{what}",
            wrong.len()
        );
    }
    assert!(got.fluid_ticks() == right.fluid_ticks(), "other fluids need a tick\n{what}");
}

pub fn block(id: &str, game: GameVersion) -> Value {
    json!({"type": "block", "result_state": {if game.era() == Era::Old { "Name" } else { "id" }: id}})
}

pub fn under(condition: Value, rule: Value) -> Value {
    json!({"type": "condition", "if_true": condition, "then_run": rule})
}

pub fn sequence(rules: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "sequence", "sequence": rules.into_iter().collect::<Value>()})
}
