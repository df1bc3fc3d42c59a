//! Noise settings to fill chunks from.

use std::ops::Range;
use std::path::Path;

use orogen_frontend::density::graph::Era;
use orogen_frontend::dimension::Choice;
use orogen_frontend::settings::Settings;
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs, Registry};
use orogen_frontend::terrain::{Scope, Step, TerrainGraph};
use orogen_frontend::version::GameVersion;
use orogen_generators::chunk::{BlockState, Chunk};
use orogen_generators::minecraft::{Form, Substance, Terrain};
use orogen_testkit::pack::{SETTINGS, TestPack, in_memory};
use orogen_testkit::setup::Setup;
use serde_json::{Value, json};

use crate::support::{modern, noise, old};

/// One version for each way in which the fill has worked.
pub const VERSIONS: [GameVersion; 4] =
    [GameVersion::V26_3, GameVersion::V26_2, GameVersion::V1_20_5, GameVersion::V1_18_2];

/// Loaded noise settings.
pub struct World(pub TerrainGraph);

impl World {
    pub fn vanilla(data: &Path, pack: &str, settings: &str) -> Self {
        let packs =
            Packs::open(vec![PackSource::Path(data.join("packs").join(pack))], PackOptions::default());
        Self(packs.unwrap().terrain(settings).unwrap().terrain)
    }

    /// Settings from y = -80 to 79 without aquifers or veins, as `edit` changes them.
    pub fn new(game: GameVersion, density: Value, edit: impl FnOnce(&mut Value)) -> Self {
        Draft::new(game, density, edit).fill()
    }

    /// Spongy ground in which aquifers and veins do everything that they can, far more often than vanilla's.
    /// Its functions also tell the two paths, or the old era's modes, apart.
    pub fn wild(game: GameVersion, sea_level: i32, fluid: &str) -> Self {
        Self::wild_but(game, sea_level, fluid, |_| ())
    }

    /// The same, as `edit` changes it.
    pub fn wild_but(game: GameVersion, sea_level: i32, fluid: &str, edit: impl FnOnce(&mut Value)) -> Self {
        Draft::wild(game, sea_level, fluid, edit).fill()
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub fn terrain(&self, setup: Setup) -> Terrain {
        Terrain::new(self.0.clone(), setup.options()).unwrap()
    }

    /// The plain steps, which over a compiled back end are quick enough for many chunks.
    pub fn plain_terrain(&self, setup: Setup) -> Terrain {
        Terrain::in_form(self.0.clone(), setup.options(), Form::Plain).unwrap()
    }
}

/// The files of a [`World`], before they are loaded.
pub struct Draft {
    files: Vec<(String, Vec<u8>)>,
    options: PackOptions,
}

impl Draft {
    /// As [`World::new`].
    pub fn new(game: GameVersion, density: Value, edit: impl FnOnce(&mut Value)) -> Self {
        let mut pack = TestPack::new(game, [density]);
        pack.shape["min_y"] = (-80).into();
        pack.shape["height"] = 160.into();
        let mut files = pack.files();
        let (_, file) = files.iter_mut().find(|(path, _)| path.contains("noise_settings")).unwrap();
        let mut settings = serde_json::from_slice(file).unwrap();
        edit(&mut settings);
        *file = settings.to_string().into_bytes();
        Self { files, options: pack.options() }
    }

    /// As [`World::wild_but`].
    pub fn wild(game: GameVersion, sea_level: i32, fluid: &str, edit: impl FnOnce(&mut Value)) -> Self {
        let words = Words(game.era());
        let ground = words.op("add", words.ramp([-80, 80], [0.5, -0.45]), words.noise(1.0, 1.3, 1.0));
        let beardifier = if game.era() == Era::Modern { json!({"type": "beardifier"}) } else { json!(0) };
        Self::new(game, words.op("add", words.interpolated(ground), beardifier), |settings| {
            settings["sea_level"] = sea_level.into();
            settings["default_fluid"] = json!({if game.era() == Era::Old { "Name" } else { "id" }: fluid});
            let section = if game.era() == Era::Old { "noise_router" } else { "aquifers" };
            settings[section]["barrier"] = words.interpolated(words.noise(3.0, 3.0, 2.0));
            settings[section]["fluid_level_floodedness"] =
                words.op("add", 0.3, words.flat(words.noise(2.1, 2.0, 1.5)));
            settings[section]["fluid_level_spread"] = words.noise(9.0, 9.0, 3.0);
            settings[section]["lava"] = words.noise(7.0, 7.0, 1.0);
            if game.era() == Era::Old {
                words.old_extras(game, settings)
            } else {
                words.modern_extras(settings)
            }
            edit(settings);
        })
    }

    pub fn with(mut self, registry: Registry, id: &str, file: Value) -> Self {
        self.files.push((registry.path(id), file.to_string().into_bytes()));
        self
    }

    /// Loads the noise step alone.
    pub fn fill(self) -> World {
        let loaded = Packs::open(vec![in_memory(self.files)], self.options).unwrap().terrain(SETTINGS);
        World(loaded.unwrap_or_else(|error| panic!("{error}")).terrain)
    }

    /// Loads every step, in a dimension with these `heights` and this biome source. The noises that the surface step
    /// has built in are all `t:n`.
    pub fn whole(mut self, heights: Range<i32>, biome_source: Value) -> World {
        let noise =
            self.files.iter().find(|(path, _)| *path == Registry::Noise.path("t:n")).unwrap().1.clone();
        let names = "surface surface_secondary clay_bands_offset badlands_surface badlands_pillar \
                     badlands_pillar_roof iceberg_surface iceberg_pillar iceberg_pillar_roof";
        self.files.extend(names.split_whitespace().map(|name| (Registry::Noise.path(name), noise.clone())));
        let dimension = json!({
            "type": {"min_y": heights.start, "height": heights.len()},
            "generator": {"type": "noise", "settings": SETTINGS, "biome_source": biome_source},
        });
        let Self { files, options } = self.with(Registry::Dimension, "t:d", dimension);
        let loaded = Packs::open(vec![in_memory(files)], options).and_then(|packs| {
            let dimension =
                packs.dimension(&Choice { dimension: Some("t:d".into()), ..Choice::default() })?;
            packs.dimension_terrain(&dimension, Scope::UpTo(Step::Terrain))
        });
        World(loaded.unwrap_or_else(|error| panic!("{error}")).terrain)
    }
}

/// Writes functions in the words of one era.
pub struct Words(pub Era);

impl Words {
    pub fn op(&self, kind: &str, a: impl Into<Value>, b: impl Into<Value>) -> Value {
        if self.0 == Era::Old { old::op(kind, a, b) } else { modern::op(kind, a, b) }
    }

    pub fn ramp(&self, [from, to]: [i32; 2], [a, b]: [f64; 2]) -> Value {
        match self.0 {
            Era::Old => {
                json!({"type": "y_clamped_gradient", "from_y": from, "to_y": to, "from_value": a, "to_value": b})
            }
            Era::Modern => modern::gradient("y", (from, a), (to, b)),
        }
    }

    fn noise(&self, xz_scale: f64, y_scale: f64, amplitude: f64) -> Value {
        self.op("mul", amplitude, noise(xz_scale, y_scale))
    }

    fn interpolated(&self, input: Value) -> Value {
        if self.0 == Era::Old { old::of("interpolated", input) } else { modern::interpolated(input, 4, 8) }
    }

    fn flat(&self, input: Value) -> Value {
        if self.0 == Era::Old { old::of("flat_cache", input) } else { modern::of("cache", input) }
    }

    fn old_extras(&self, game: GameVersion, settings: &mut Value) {
        (settings["aquifers_enabled"], settings["ore_veins_enabled"]) = (true.into(), true.into());
        let router = &mut settings["noise_router"];
        router["erosion"] = self.flat(self.noise(1.7, 0.0, 1.0));
        router["depth"] = self.op("add", 0.9, self.flat(self.noise(1.9, 1.0, 1.0)));
        router["vein_toggle"] = self.interpolated(self.noise(1.5, 1.5, 1.6));
        router["vein_ridged"] = self.op("add", -0.1, self.interpolated(self.noise(4.0, 4.0, 1.0)));
        router["vein_gap"] = self.noise(5.0, 5.0, 1.0);
        if game == GameVersion::V26_2 {
            router["preliminary_surface_level"] = self.op("add", 10, self.noise(0.3, 0.0, 60.0));
        } else {
            router["initial_density_without_jaggedness"] =
                self.op("add", self.ramp([-80, 80], [3.0, -1.0]), self.flat(self.noise(0.3, 0.2, 1.5)));
        }
    }

    fn modern_extras(&self, settings: &mut Value) {
        settings["aquifers"]["exclusion"] = self.op("add", -0.3, self.noise(1.7, 1.0, 1.0));
        settings["aquifers"]["surface_level"] = self.op("add", 10, self.noise(0.3, 0.0, 60.0));
        let vein = |name: &str, scale: f64| {
            json!({
                "type": "ore_vein", "raw_ore_chance": 0.3,
                "ore_block": format!("t:{name}_ore"), "raw_ore_block": format!("t:raw_{name}"),
                "filler_block": format!("t:{name}_filler"),
                "density": self.interpolated(self.noise(scale, scale, 2.0)),
                "richness": self.op("add", 0.4, self.interpolated(self.noise(3.0, 3.0, 1.0))),
                "filler_gap": self.noise(5.0, 5.0, 1.0),
            })
        };
        settings["material_rule"] =
            json!({"type": "sequence", "sequence": [vein("tin", 1.5), vein("lead", 2.3)]});
    }
}

/// The chunk's blocks, y fastest, then x, then z.
pub fn states(chunk: &Chunk) -> impl Iterator<Item = &BlockState> {
    let heights = chunk.min_y()..chunk.min_y() + chunk.height() as i32;
    (0..256).flat_map(move |column| {
        heights.clone().map(move |y| chunk.get([column % 16, y, column / 16]).unwrap())
    })
}

pub fn substances(chunk: &Chunk) -> Vec<u8> {
    states(chunk).map(|state| Substance::of(state) as u8).collect()
}

/// Says where two lists of a chunk's blocks first differ.
#[track_caller]
pub fn assert_blocks<T: PartialEq + std::fmt::Debug>(got: &[T], right: &[T], what: impl std::fmt::Display) {
    assert_eq!(got.len(), right.len(), "{what}");
    let wrong: Vec<usize> = (0..got.len()).filter(|&index| got[index] != right[index]).collect();
    if let Some(&first) = wrong.first() {
        let (column, rise) = (first / (got.len() / 256), first % (got.len() / 256));
        let (count, got, right) = (wrong.len(), &got[first], &right[first]);
        panic!("{what}: {count} wrong blocks, first {got:?} for {right:?} in column {column}, {rise} up");
    }
}
