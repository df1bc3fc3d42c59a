//! A whole random dimension, and the chunks to make in it.
//!
//! It is low, so that a case is cheap. What is rare in the game's worlds is common here: aquifers, veins,
//! structures, pillars, icebergs and carved turf.

use std::collections::BTreeMap;

use arbitrary::Unstructured;
use orogen_frontend::biome::{EndBiome, PARAMETERS};
use orogen_frontend::density::graph::Era;
use orogen_frontend::source::pack::Registry;
use orogen_frontend::terrain::Step;
use orogen_frontend::version::GameVersion;
use orogen_generators::minecraft::{Adaptation, Piece};
use orogen_runtime::Simd;
use serde_json::{Value, json};

use super::carvers::CarverBuilder;
use super::dice::Dice;
use super::function::Builder;
use super::rules::{TestRules, rules};
use super::{Focus, biomes, noises, setups};
use crate::case::BiomeCase;
use crate::chunks::{ChunkCase, Visit};
use crate::pack::{SETTINGS, TestPack};
use crate::setup::{Engine, Setup};

/// One version for each way in which a chunk's steps have worked.
pub const CHUNK_GAMES: [GameVersion; 5] = [
    GameVersion::V26_3,
    GameVersion::V26_2,
    GameVersion::V1_21_11,
    GameVersion::V1_18_2,
    GameVersion::V1_20_5,
];

/// What a source's numbered biomes become, with their temperatures. The game's code knows two of them by id.
const BIOMES: [(&str, f64); BiomeCase::BIOMES] = [
    ("t:meadow", 0.8),
    ("minecraft:eroded_badlands", 2.0),
    ("minecraft:frozen_ocean", 0.0),
    ("t:tundra", 0.1),
    ("t:upland", 0.16),
];

/// The bytes are cut into this many runs, each for one part, so that mutating one part leaves the others alone.
const RUNS: usize = 8;

/// Chunk coordinates within this leave room for the aquifer, the carvers' sources and a neighbour.
const FARTHEST_CHUNK: i32 = (1 << 27) - 32;

/// The dimension and the chunks that `bytes` stand for. Without `game`, they choose that too.
pub fn chunk_case(bytes: &[u8], game: Option<GameVersion>) -> ChunkCase {
    let dice_of = |runs: std::ops::Range<usize>| {
        Dice::new(Unstructured::new(&bytes[runs.start * bytes.len() / RUNS..runs.end * bytes.len() / RUNS]))
    };
    let mut dice = dice_of(0..1);
    let game = game.unwrap_or_else(|| CHUNK_GAMES[dice.weighted(&[5, 2, 1, 1, 1])]);
    let seed = dice.seed();
    let setups = setups(&mut dice, Focus::Values);
    // The reference evaluator takes most of a case's time, and other targets hold the interpreter to it.
    let unpruned = Setup { engine: Engine::Interpreter, simd: Simd::best(), prune: false };
    let oracle = if dice.one_in(8) { Setup::REFERENCE } else { unpruned };

    let mut pack = TestPack::new(game, []);
    noises::vary(&mut dice, &mut pack);
    let min_y = dice.pick(&[-32, -16, -64, -32]);
    let height = dice.pick(&[32, 16, 48, 80]) - min_y;
    pack.shape["min_y"] = min_y.into();
    pack.shape["height"] = height.into();
    // The dimension may be taller or shorter than its settings, at either end.
    let [below, above] = [(); 2].map(|()| dice.pick(&[0, 0, 0, 16, -16]));
    let level = json!({"min_y": min_y - below, "height": (height + below + above).max(16)});

    let mut builder = Builder::new(dice_of(1..2), pack);
    let density = builder.final_density();
    builder.pack.functions.push(density);
    let mut settings = builder.settings();
    let pack = builder.pack;

    let biomes = biomes::biomes(dice_of(3..4), &pack);
    for ((_, entry), function) in PARAMETERS.into_iter().zip(&biomes.climate) {
        settings["noise_router"][entry.key()] = function.clone();
    }
    let mut dice = dice_of(2..3);
    let TestRules { rule, files: rule_files } = rules(&mut dice_of(4..6), game, &BIOMES.map(|(id, _)| id));
    settings[TestRules::field(game)] = with_turf(&mut dice, rule, game);

    let mut files = pack.json_files();
    files.extend(rule_files);
    files.insert(Registry::NoiseSettings.path(SETTINGS), settings);
    let generator =
        json!({"type": "noise", "settings": SETTINGS, "biome_source": with_real_ids(&biomes.source)});
    files.insert(
        Registry::Dimension.path("minecraft:overworld"),
        json!({"type": level, "generator": generator}),
    );
    files.extend(biome_files(CarverBuilder::new(dice_of(6..RUNS), game), &biomes));

    let visits = visits(&mut dice, biomes.chunk.map(|at| at.clamp(-FARTHEST_CHUNK, FARTHEST_CHUNK)));
    ChunkCase { game, files, seed, visits, oracle, setups }
}

fn with_real_ids(source: &Value) -> Value {
    let rename = |text: String, (number, (id, _))| text.replace(&BiomeCase::id(number), id);
    let text = BIOMES.into_iter().enumerate().fold(source.to_string(), rename);
    serde_json::from_str(&text).expect("only ids were replaced")
}

/// The biomes' files, and those of their carvers.
fn biome_files(mut carvers: CarverBuilder<'_>, biomes: &BiomeCase) -> BTreeMap<String, Value> {
    let all = if biomes.source["type"] == "the_end" {
        EndBiome::ALL.map(|id| (id, 0.5)).to_vec()
    } else {
        BIOMES.to_vec()
    };
    for (id, temperature) in all {
        let mut file = json!({"temperature": temperature, "carvers": carvers.list()});
        if id == "minecraft:frozen_ocean" {
            file["temperature_modifier"] = "frozen".into();
        }
        carvers.files.insert(Registry::Biome.path(id), file);
    }
    carvers.files
}

/// Mostly puts grass over dirt, which carvers repair, before or after `rule`.
fn with_turf(dice: &mut Dice, rule: Value, game: GameVersion) -> Value {
    let layer = |block: &str, depth: i32| {
        json!({
            "type": "condition",
            "if_true": {
                "type": "stone_depth", "surface_type": "floor", "offset": depth,
                "add_surface_depth": false, "secondary_depth_range": 0,
            },
            "then_run": {"type": "block", "result_state": block_state(block, game)},
        })
    };
    let grass = layer("minecraft:grass_block", 0);
    let dirt = layer("minecraft:dirt", 3);
    match dice.below(3) {
        0 => json!({"type": "sequence", "sequence": [rule, grass, dirt]}),
        1 => json!({"type": "sequence", "sequence": [grass, dirt, rule]}),
        _ => rule,
    }
}

pub(super) fn block_state(id: &str, game: GameVersion) -> Value {
    json!({if game.era() == Era::Old { "Name" } else { "id" }: id})
}

/// A chunk, a neighbour that can use what it left, one far away, and the first again.
fn visits(dice: &mut Dice, first: [i32; 2]) -> Vec<Visit> {
    let neighbour = first.map(|at| at + dice.between(-1..=1));
    let far = [(); 2].map(|()| (dice.far() >> 4).clamp(-FARTHEST_CHUNK, FARTHEST_CHUNK));
    let steps = [Step::Terrain, Step::Surface, Step::Noise, Step::Biomes];
    let visit = |(index, position)| Visit {
        position,
        step: if index == 0 { Step::Terrain } else { steps[dice.weighted(&[3, 2, 2, 1])] },
        structure: dice.one_in(4).then(|| structure(dice, position)),
    };
    [first, neighbour, far, first].into_iter().enumerate().map(visit).collect()
}

/// A piece of a structure in or beside the chunk.
fn structure(dice: &mut Dice, [x, z]: [i32; 2]) -> Piece {
    let corner = [16 * x, 0, 16 * z].map(|at| at + dice.between(-12..=16));
    let opposite = corner.map(|at| at + dice.between(0..=12));
    let kinds = [Adaptation::BeardThin, Adaptation::BeardBox, Adaptation::Bury, Adaptation::Encapsulate];
    Piece::new(corner, opposite, dice.between(0..=2), dice.pick(&kinds))
}

impl Builder<'_> {
    fn final_density(&mut self) -> Value {
        // Random functions name types that 1.20.5 lacks.
        if self.pack.game != GameVersion::V1_20_5 && self.dice.one_in(5) {
            return self.terrain();
        }
        // Ground near y = 0, which the flatter slopes leave full of caves and overhangs.
        let steepness = self.dice.pick(&[1.0, 0.5, 3.0]);
        let slope = self.ramp("y", [-48, 64], [steepness, -steepness]);
        let roughness = self.swell(1.0, 1.5, 1.0);
        let ground = self.binary("add", slope, roughness);
        let ground = self.interpolated(|_| ground);
        if self.modern() { self.binary("add", ground, json!({"type": "beardifier"})) } else { ground }
    }

    /// A noise of moderate values, whose features are some 16 blocks across at a scale of 1.
    fn swell(&self, xz_scale: f64, y_scale: f64, amplitude: f64) -> Value {
        let noise = json!({"type": "noise", "noise": "t:n", "xz_scale": xz_scale, "y_scale": y_scale});
        self.binary("mul", amplitude, noise)
    }

    /// The noise settings, but for their climate and their rule.
    fn settings(&mut self) -> Value {
        let game = self.pack.game;
        let mut settings = self.pack.settings();
        settings["sea_level"] = self.dice.pick(&[8, 20, -8, -60, 63]).into();
        settings["default_fluid"] = block_state(if self.dice.one_in(6) { "lava" } else { "water" }, game);
        if self.dice.one_in(8) {
            settings["default_block"] =
                block_state(self.dice.pick(&["netherrack", "dirt", "grass_block"]), game);
        }

        let surface_level = self.binary("add", 8, self.swell(0.3, 0.0, 40.0));
        let router = &mut settings["noise_router"];
        if self.modern() {
            router["chunk_surface_level"] = surface_level.clone();
        } else if game >= GameVersion::V1_21_11 {
            router["preliminary_surface_level"] = surface_level.clone();
        } else {
            let slope = self.ramp("y", [-64, 64], [2.0, -1.5]);
            router["initial_density_without_jaggedness"] =
                self.binary("add", slope, self.swell(0.3, 0.2, 1.5));
            router.as_object_mut().expect("a router is an object").remove("preliminary_surface_level");
        }
        if !self.dice.one_in(4) {
            self.aquifers(&mut settings, surface_level);
        }
        if !self.modern() && !self.dice.one_in(3) {
            settings["ore_veins_enabled"] = true.into();
            let toggle = self.swell(1.5, 1.5, 1.6);
            settings["noise_router"]["vein_toggle"] = self.interpolated(|_| toggle);
            settings["noise_router"]["vein_ridged"] = self.binary("add", -0.1, self.swell(4.0, 4.0, 1.0));
            settings["noise_router"]["vein_gap"] = self.swell(5.0, 5.0, 1.0);
        }
        settings
    }

    fn aquifers(&mut self, settings: &mut Value, surface_level: Value) {
        let section = if self.modern() { "aquifers" } else { "noise_router" };
        let wetness = self.dice.pick(&[0.3, 0.7, -0.2]);
        settings[section]["barrier"] = self.swell(3.0, 3.0, 2.0);
        settings[section]["fluid_level_floodedness"] = self.binary("add", wetness, self.swell(2.1, 2.0, 1.5));
        settings[section]["fluid_level_spread"] = self.swell(9.0, 9.0, 3.0);
        settings[section]["lava"] = self.swell(7.0, 7.0, 1.0);
        if self.modern() {
            settings[section]["exclusion"] = self.binary("add", -0.3, self.swell(1.7, 1.0, 1.0));
            settings[section]["surface_level"] = surface_level;
        } else {
            settings["aquifers_enabled"] = true.into();
        }
    }
}
