//! Each generator's parameters, read from the values that it runs on.

use std::fmt;

use serde_json::{Map, Value, json};

use super::biome::{AUTUMN_FROM, COOLING_PER_LEVEL, HIGH_FROM, LOW_BELOW};
use super::built_in::spawn_column;
use super::canvas::{HEIGHT, MIN_Y};
use super::decor::{boulders, castle, plants, trees};
use super::land::{Plane, smooth, terraces};
use super::pack::{FIGURES, FUNCTIONS};
use super::{Biome, GeneratorId, MarkerKind, TestWorld, fixtures};
use crate::chunk::BlockState;

/// A built-in generator and its parameters. It prints as a page of text.
#[derive(Clone, Debug, PartialEq)]
pub struct CatalogueEntry {
    id: GeneratorId,
    parameters: Parameters,
}

/// The columns of the printed page, which with their indent are 100 characters wide.
const LABEL_WIDTH: usize = 28;
const VALUE_WIDTH: usize = 70;

type Parameters = Vec<(&'static str, Value)>;

/// Every built-in generator, in the order of [`GeneratorId::BUILT_IN`].
pub fn catalogue() -> Vec<CatalogueEntry> {
    GeneratorId::BUILT_IN.iter().map(|&id| CatalogueEntry { id, parameters: parameters(id) }).collect()
}

impl CatalogueEntry {
    /// The generator.
    pub fn id(&self) -> GeneratorId {
        self.id
    }

    /// What it makes, in a sentence.
    pub fn description(&self) -> &'static str {
        match self.id {
            GeneratorId::FlatV1 => "An endless plane: grass north of the origin, and ocean south of it.",
            GeneratorId::HillsV1 => {
                "Grassy plateaus with ramps and cliffs, between flat ocean and bare hilltops."
            }
            GeneratorId::BiomeV1 => {
                "Terraces in every climate, with woods, meadows, camps, totems and castles."
            }
            GeneratorId::BiomeV2 => "Smooth hills, crags, seas and lakes, with woods, meadows and ruins.",
            GeneratorId::TestFlatV1 => "Endless grass, and nothing else.",
            GeneratorId::TestBridgeV1 => "Grass split by a stone trench, which one narrow walkway crosses.",
            GeneratorId::TestParkourV1 => "Grass with an obstacle course east of the spawn.",
            GeneratorId::TestFarmV1 => "Grass with wheat and bee hives at every stage.",
            GeneratorId::Minecraft => "The terrain of a stack of data packs.",
            GeneratorId::MinecraftV2 => {
                "A dimension of a stack of data packs, with biomes, a surface and caves."
            }
            GeneratorId::Host => "Whatever the host's own code makes.",
        }
    }

    /// An object with `id`, `name`, `description` and each parameter.
    pub fn to_json(&self) -> Value {
        let names = [("id", self.id.as_str()), ("name", self.id.name()), ("description", self.description())];
        let fields = names.map(|(key, text)| (key, text.into())).into_iter().chain(self.parameters.clone());
        Value::Object(fields.map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

fn parameters(id: GeneratorId) -> Parameters {
    let mut list = vec![
        ("default", json!(id == GeneratorId::default())),
        ("seeded", json!(id != GeneratorId::FlatV1 && id.test_world().is_none())),
        ("min_y", json!(MIN_Y)),
        ("height", json!(HEIGHT)),
        ("spawn_column", json!(spawn_column(id))),
    ];
    list.extend(match id {
        GeneratorId::FlatV1 => flat(),
        GeneratorId::HillsV1 => hills(),
        GeneratorId::BiomeV1 => [terraced(), climate(), decoration()].concat(),
        GeneratorId::BiomeV2 => [smooth(), climate(), decoration()].concat(),
        _ => id.test_world().map(test_world).unwrap_or_default(),
    });
    list.push(("block_states", id.block_states().iter().map(BlockState::as_str).collect()));
    list
}

fn flat() -> Parameters {
    vec![
        ("surface_height", json!(Plane::HEIGHT)),
        ("materials", json!({"north": "grass", "south": "ocean"})),
        ("ocean_depth_blocks", json!(FIGURES.ocean_depth)),
        ("decorations", json!(false)),
    ]
}

/// What the two generators of plateaus share. Their level function is a clamp.
fn plateaus(id: GeneratorId) -> Parameters {
    let levels = FUNCTIONS.limits(&format!("{id}/level"));
    vec![
        ("height_levels", json!({"min": levels.start(), "max": levels.end()})),
        ("blocks_per_level", json!(FIGURES.level_height)),
        ("ramps_up_to_levels", json!(terraces::RAMP_LEVELS)),
        ("ocean_level", json!(terraces::OCEAN_LEVEL)),
        ("ocean_depth_blocks", json!(FIGURES.ocean_depth)),
        ("spawn_plaza_radius_chunks", json!(FIGURES.plaza_radius)),
        ("elevation_periods_chunks", periods_in_chunks(&format!("{id}/elevation"))),
    ]
}

fn hills() -> Parameters {
    let own =
        vec![("bare_stone_from_level", json!(terraces::BARE_STONE_LEVEL)), ("decorations", json!(false))];
    [plateaus(GeneratorId::HillsV1), own].concat()
}

fn terraced() -> Parameters {
    [plateaus(GeneratorId::BiomeV1), vec![("shores_up_to_level", json!(terraces::SHORE_LEVEL))]].concat()
}

fn smooth() -> Parameters {
    let figure = |name: &str| json!(FUNCTIONS.number(&format!("biome_v2/{name}")));
    vec![
        ("ground", json!("smooth heightfield")),
        ("blocks_per_level", json!(FIGURES.level_height)),
        ("hill_height_blocks", figure("hill_height")),
        ("hill_periods_blocks", json!(FUNCTIONS.periods("biome_v2/hill_noise"))),
        ("valley_depth_share", figure("valley_depth")),
        ("lowland_hill_share", figure("lowland_hilliness")),
        ("detail_periods_blocks", json!(FUNCTIONS.periods("biome_v2/detail"))),
        ("crag_height_blocks", figure("crag_height")),
        ("crag_period_blocks", json!(FUNCTIONS.periods("biome_v2/crags").first())),
        ("sea_level", figure("sea_level")),
        ("deepest_water_blocks", figure("deepest_water")),
        ("drowning", json!(GeneratorId::BiomeV2.drowning())),
        ("spawn_plaza_radius_chunks", json!(FIGURES.plaza_radius)),
        ("plaza_blend_blocks", figure("plaza_blend")),
        ("clearing_fall_blocks", json!(smooth::CLEARING_FALL)),
        ("elevation_periods_chunks", periods_in_chunks("biome_v2/elevation")),
    ]
}

fn climate() -> Parameters {
    vec![
        ("moisture_periods_chunks", periods_in_chunks("biome/moisture")),
        ("temperature_periods_chunks", periods_in_chunks("biome/temperature")),
        ("spookiness_periods_chunks", periods_in_chunks("biome/spookiness")),
        ("temperature", json!({"cold_below": LOW_BELOW, "hot_from": HIGH_FROM})),
        ("moisture", json!({"dry_below": LOW_BELOW, "wet_from": HIGH_FROM})),
        ("spookiness", json!({"serene_below": LOW_BELOW, "spooky_from": HIGH_FROM})),
        ("autumn_forests_from", json!(AUTUMN_FROM)),
        ("cooling_per_level", json!(COOLING_PER_LEVEL)),
        ("mountains_from_level", json!(FIGURES.mountain_level)),
        ("biomes", names(Biome::ALL)),
    ]
}

fn decoration() -> Parameters {
    let kinds = trees::KINDS.map(|kind| {
        let grows_in =
            |biome: &&Biome| trees::woodland(**biome).iter().any(|(tree, _)| tree.name == kind.name);
        let biomes = names(Biome::ALL.iter().filter(grows_in));
        json!({"name": kind.name, "heights": kind.heights(), "biomes": biomes})
    });
    let shapes = trees::KINDS.iter().flat_map(|kind| kind.shapes).map(|shape| shape.name);
    let found_in = |name, biomes: &[Biome]| json!({"name": name, "biomes": names(biomes)});
    let mut undergrowth: Vec<_> =
        Biome::ALL.iter().flat_map(|&biome| plants::undergrowth(biome)).map(|&(block, _)| block).collect();
    undergrowth.sort();
    undergrowth.dedup();
    let structures = [MarkerKind::GoblinCamp, MarkerKind::WizardTotem, MarkerKind::Castle];
    vec![
        ("decorations", json!(true)),
        ("tree_kinds", json!(kinds)),
        ("tree_shapes", shapes.collect()),
        ("boulders", boulders::KINDS.iter().map(|kind| found_in(kind.name, kind.biomes)).collect()),
        ("flowers", plants::FLOWERS.iter().map(|flower| found_in(flower.name, flower.biomes)).collect()),
        ("flower_patch_radius_blocks", json!(plants::PATCH_RADIUS)),
        ("undergrowth", undergrowth.into_iter().map(|block| block.as_str()).collect()),
        ("structures", json!(structures.map(MarkerKind::as_str))),
        ("castles_from_blocks", json!(castle::DISTANCE_FROM_SPAWN)),
    ]
}

fn test_world(world: &TestWorld) -> Parameters {
    let elements = fixtures::elements(world.generator);
    let mut list = vec![("test_world", json!(world.id)), ("settings", json!(world.settings))];
    if world.generator == GeneratorId::TestBridgeV1 {
        list.push((
            "trench",
            json!({"chunk_x": fixtures::TRENCH_CHUNK_X, "levels": fixtures::TRENCH_LEVELS}),
        ));
    }
    list.push(("decorations", json!(!elements.is_empty())));
    if !elements.is_empty() {
        let describe = |element: &fixtures::Element| json!({"name": element.name, "from": element.min(), "to": element.max()});
        list.push(("elements", elements.iter().map(describe).collect()));
    }
    list
}

fn periods_in_chunks(name: &str) -> Value {
    FUNCTIONS.periods(name).into_iter().map(|blocks| blocks / 16.0).collect()
}

fn names<'a>(biomes: impl IntoIterator<Item = &'a Biome>) -> Value {
    biomes.into_iter().map(|biome| biome.name()).collect()
}

impl fmt::Display for CatalogueEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n{}", self.id, self.id.name(), self.description())?;
        for (key, value) in &self.parameters {
            let key = key.replace('_', " ");
            let lines = match value {
                Value::Array(rows) if rows.iter().all(Value::is_object) => rows.iter().map(words).collect(),
                value => wrap(&words(value)),
            };
            for (line, label) in lines.iter().zip([key.as_str()].into_iter().chain(std::iter::repeat(""))) {
                write!(f, "\n  {label:LABEL_WIDTH$}{line}")?;
            }
        }
        Ok(())
    }
}

/// A value without JSON's punctuation.
fn words(value: &Value) -> String {
    let list = |fields: &Map<String, Value>| {
        let field = |(key, value): (&String, &Value)| match value {
            Value::Array(_) | Value::Object(_) => format!("{} ({})", key.replace('_', " "), words(value)),
            _ => format!("{} {}", key.replace('_', " "), words(value)),
        };
        fields.iter().filter(|(key, _)| *key != "name").map(field).collect::<Vec<_>>().join(", ")
    };
    match value {
        Value::Bool(true) => "yes".to_owned(),
        Value::Bool(false) => "no".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => match fields.get("name") {
            Some(name) => format!("{}: {}", words(name), list(fields)),
            None => list(fields),
        },
        number => number.as_f64().map(|number| number.to_string()).unwrap_or_default(),
    }
}

/// Breaks a list after its commas, into lines that fit beside the labels.
fn wrap(list: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in list.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() <= VALUE_WIDTH => line.push_str(item),
            _ => lines.push(item.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
