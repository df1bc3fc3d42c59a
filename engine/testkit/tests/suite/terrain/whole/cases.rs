//! The cases of `truth/terrain`, and the worlds that they are made in.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use orogen_frontend::dimension::Choice;
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs, Registry};
use orogen_frontend::terrain::{Scope, Step};
use orogen_testkit::pack::in_memory;
use serde_json::{Value, json};

use crate::terrain::world::World;

/// The steps that the cases have hashes for, under the names that they use.
pub const STEPS: [(Step, &str); 3] =
    [(Step::Noise, "noise"), (Step::Surface, "surface"), (Step::Terrain, "carvers")];

/// One line of a file.
#[derive(Clone)]
pub struct Case(pub Value);

/// The bytes of a file under `truth/terrain`, inflated if its name ends in `.gz`.
pub fn read(data: &Path, name: &str) -> Vec<u8> {
    let bytes = fs::read(data.join("truth/terrain").join(name)).unwrap();
    if !name.ends_with(".gz") {
        return bytes;
    }
    let mut inflated = Vec::new();
    GzDecoder::new(&bytes[..]).read_to_end(&mut inflated).unwrap();
    inflated
}

pub fn cases(data: &Path, name: &str) -> Vec<Case> {
    let text = String::from_utf8(read(data, name)).unwrap();
    text.lines().map(|line| Case(serde_json::from_str(line).unwrap())).collect()
}

/// `count` of the cases, the same ones each time, in their own order.
pub fn sample(cases: Vec<Case>, count: usize) -> Vec<Case> {
    let mut random = orogen_runtime::random::Xoro::new(count as i64);
    let mut shuffled: Vec<_> = cases.into_iter().enumerate().map(|case| (random.long(), case)).collect();
    shuffled.sort_by_key(|(draw, _)| *draw);
    let chosen: BTreeMap<_, _> = shuffled.into_iter().take(count).map(|(_, case)| case).collect();
    chosen.into_values().collect()
}

/// The cases, in groups that share a [`Case::world`].
pub fn by_world(cases: Vec<Case>) -> impl Iterator<Item = Vec<Case>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        let keys = ["pack", "settings", "min_y", "height", "biome_source", "rule", "carvers"];
        groups.entry(keys.map(|key| case.0[key].to_string())).or_default().push(case);
    }
    groups.into_values()
}

impl Case {
    pub fn text(&self, key: &str) -> &str {
        self.0[key].as_str().unwrap()
    }

    pub fn seed(&self) -> i64 {
        self.text("seed").parse().unwrap()
    }

    pub fn position(&self) -> [i32; 2] {
        [0, 1].map(|axis| self.0["chunk"][axis].as_i64().unwrap() as i32)
    }

    /// A dimension of the case's own over its vanilla pack, with the rule and the carvers that it replaces.
    pub fn world(&self, data: &Path) -> World {
        let vanilla = PackSource::Path(data.join("packs").join(self.text("pack")));
        let edited = |registry: Registry, id: &str, key: &str, value: &Value| {
            let path = registry.path(id);
            let bytes = fs::read(data.join("packs").join(self.text("pack")).join(&path)).unwrap();
            let mut file: Value = serde_json::from_slice(&bytes).unwrap();
            file[key] = value.clone();
            (path, file)
        };
        let dimension = json!({
            "type": {"min_y": self.0["min_y"], "height": self.0["height"]},
            "generator": {"type": "noise", "settings": self.0["settings"], "biome_source": self.0["biome_source"]},
        });
        let mut files = vec![(Registry::Dimension.path("t:case"), dimension)];
        if let Some(rule) = self.0.get("rule") {
            let key = if self.text("pack") == "vanilla-26.3" { "material_rule" } else { "surface_rule" };
            files.push(edited(Registry::NoiseSettings, self.text("settings"), key, rule));
        }
        if let Some(carvers) = self.0.get("carvers") {
            let biome = self.0["biome_source"]["biome"].as_str().unwrap();
            files.push(edited(Registry::Biome, biome, "carvers", carvers));
        }
        let files = files.into_iter().map(|(path, file)| (path, file.to_string().into_bytes())).collect();
        let game = self.text("pack").trim_start_matches("vanilla-").parse().ok();
        let packs =
            Packs::open(vec![vanilla, in_memory(files)], PackOptions { game, ..PackOptions::default() });
        let loaded = packs.and_then(|packs| {
            let dimension =
                packs.dimension(&Choice { dimension: Some("t:case".into()), ..Choice::default() })?;
            packs.dimension_terrain(&dimension, Scope::UpTo(Step::Terrain))
        });
        World(loaded.unwrap_or_else(|error| panic!("{self}: {error}")).terrain)
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let source = &self.0["biome_source"];
        let biome = source["biome"].as_str().map_or(String::new(), |biome| format!(" in {biome}"));
        let own = if self.0.get("rule").is_some() { " with its own rule" } else { "" };
        let world = format!("{} {}{biome}{own}", self.text("pack"), self.text("settings"));
        write!(f, "{world}, seed {}, chunk {:?}", self.seed(), self.position())
    }
}
