//! Random surface rules, and 26.3's material rules with their files.

use std::collections::BTreeMap;
use std::fmt;

use arbitrary::Unstructured;
use orogen_frontend::density::graph::Era;
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::dice::Dice;
use super::noises::noise;

/// The noises that the game's code reads by name, and two for `noise_threshold` alone.
const NOISES: [&str; 11] = [
    "t:patches",
    "t:specks",
    "minecraft:surface",
    "minecraft:surface_secondary",
    "minecraft:clay_bands_offset",
    "minecraft:badlands_surface",
    "minecraft:badlands_pillar",
    "minecraft:badlands_pillar_roof",
    "minecraft:iceberg_surface",
    "minecraft:iceberg_pillar",
    "minecraft:iceberg_pillar_roof",
];

/// Blocks of every kind, and those that carvers treat specially.
const BLOCKS: [&str; 10] = [
    "minecraft:dirt",
    "minecraft:grass_block",
    "minecraft:sand",
    "minecraft:gravel",
    "minecraft:air",
    "minecraft:water",
    "minecraft:stone",
    "minecraft:bedrock",
    "minecraft:cave_air",
    "minecraft:lava",
];

/// A rule, with every file that it and the surface step read but those of biomes.
#[derive(Clone, Debug)]
pub struct TestRules {
    /// The value for the settings' `surface_rule` or `material_rule`.
    pub rule: Value,
    /// The other files, by their paths in a pack.
    pub files: BTreeMap<String, Value>,
}

impl TestRules {
    /// The rules that `bytes` stand for. Their conditions name `biomes`, and their heights are mostly within 70 of 0.
    pub fn from_bytes(bytes: &[u8], game: GameVersion, biomes: &[&str]) -> Self {
        rules(&mut Dice::new(Unstructured::new(bytes)), game, biomes)
    }

    /// The field of the noise settings that takes the rule.
    pub fn field(game: GameVersion) -> &'static str {
        if game.era() == Era::Old { "surface_rule" } else { "material_rule" }
    }
}

impl fmt::Display for TestRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "rule = {}", self.rule)?;
        self.files.iter().try_for_each(|(path, json)| writeln!(f, "{path} = {json}"))
    }
}

/// As [`TestRules::from_bytes`].
pub(super) fn rules(dice: &mut Dice<'_>, game: GameVersion, biomes: &[&str]) -> TestRules {
    let mut builder = RuleBuilder {
        dice,
        game,
        biomes,
        files: BTreeMap::new(),
        rule_ids: Vec::new(),
        condition_ids: Vec::new(),
    };
    for id in NOISES {
        let file = noise(builder.dice, game.era());
        builder.add_file("noise", id, file);
    }
    let size = builder.dice.pick(&[6, 12, 3, 25, 50]);
    let rule = builder.sequence(size);
    TestRules { rule, files: builder.files }
}

struct RuleBuilder<'a, 'd> {
    dice: &'a mut Dice<'d>,
    game: GameVersion,
    biomes: &'a [&'a str],
    files: BTreeMap<String, Value>,
    /// The finished files, which later rules may name again.
    rule_ids: Vec<String>,
    condition_ids: Vec<String>,
}

impl RuleBuilder<'_, '_> {
    fn is_modern(&self) -> bool {
        self.game.era() == Era::Modern
    }

    fn add_file(&mut self, folder: &str, id: &str, json: Value) {
        let (namespace, path) = id.split_once(':').expect("ids are full");
        self.files.insert(format!("data/{namespace}/worldgen/{folder}/{path}.json"), json);
    }

    /// Mostly rules under conditions, since a bare one would end the sequence.
    fn sequence(&mut self, size: usize) -> Value {
        let count = 1 + self.dice.below(size.min(6));
        let mut rules: Vec<Value> = (0..count).map(|_| self.conditional(size / count)).collect();
        match self.dice.below(8) {
            5 => rules.push(self.leaf()),
            6 => rules.insert(self.dice.below(count), self.rule(size / count)),
            7 if self.is_modern() => rules.insert(0, self.vein()),
            _ => {}
        }
        json!({"type": "sequence", "sequence": rules})
    }

    fn conditional(&mut self, size: usize) -> Value {
        json!({"type": "condition", "if_true": self.condition(), "then_run": self.rule(size.saturating_sub(1))})
    }

    fn rule(&mut self, size: usize) -> Value {
        if !self.rule_ids.is_empty() && self.dice.one_in(8) {
            return self.rule_ids[self.dice.below(self.rule_ids.len())].clone().into();
        }
        let rule = match size {
            0 => self.leaf(),
            _ if size == 1 || self.dice.one_in(3) => self.conditional(size),
            _ => self.sequence(size - 1),
        };
        if !(self.is_modern() && self.dice.one_in(6)) {
            return rule;
        }
        let id = format!("t:rule{}", self.rule_ids.len());
        self.add_file("material_rule", &id, rule);
        self.rule_ids.push(id.clone());
        id.into()
    }

    fn leaf(&mut self) -> Value {
        match self.dice.weighted(&[12, 2, 2, 1]) {
            1 => json!({"type": "bandlands"}),
            2 if self.is_modern() => self.vein(),
            3 => json!({"type": "sequence", "sequence": []}),
            _ => json!({"type": "block", "result_state": self.block()}),
        }
    }

    fn block(&mut self) -> Value {
        let [id, properties] = if self.is_modern() { ["id", "properties"] } else { ["Name", "Properties"] };
        match self.dice.weighted(&[10, 6, 1]) {
            0 => json!({id: self.dice.pick(&BLOCKS)}),
            1 => json!({id: format!("t:block{}", self.dice.below(16))}),
            _ => json!({id: "minecraft:oak_slab", properties: {"waterlogged": "true"}}),
        }
    }

    fn vein(&mut self) -> Value {
        json!({
            "type": "ore_vein",
            "ore_block": self.block(),
            "raw_ore_block": self.block(),
            "filler_block": self.block(),
            "raw_ore_chance": self.dice.pick(&[0.3, 0.0, 1.0]),
            "density": self.chance(),
            "richness": self.chance(),
            "filler_gap": self.chance(),
        })
    }

    /// A density function near 0 and 1. An `interpolated` has other bits in a volume than at a point.
    fn chance(&mut self) -> Value {
        let scale = self.dice.pick(&[1.0, 4.0, 0.3]);
        let noise = json!({"type": "noise", "noise": "t:patches", "xz_scale": scale, "y_scale": scale});
        match self.dice.below(6) {
            0 => noise,
            // As the game's own veins rule blocks out.
            4 | 5 => json!({
                "type": "range_choice",
                "input": self.chance(),
                "min_inclusive": self.dice.pick(&[0.0, -0.2]),
                "max_exclusive": self.dice.pick(&[1e6, 0.3]),
                "when_in_range": self.chance(),
                "when_out_of_range": self.dice.pick(&[-1.0, 0.0, 0.1]),
            }),
            1 => self.dice.value().into(),
            _ => {
                let cell_size_y = self.dice.pick(&[8, 4, 3]);
                json!({"type": "interpolated", "input": noise, "cell_size_xz": 4, "cell_size_y": cell_size_y})
            }
        }
    }

    fn condition(&mut self) -> Value {
        if !self.condition_ids.is_empty() && self.dice.one_in(8) {
            return self.condition_ids[self.dice.below(self.condition_ids.len())].clone().into();
        }
        let condition = match self.dice.weighted(&[4, 4, 3, 3, 3, 2, 1, 1, 2, 1, 4]) {
            0 => self.stone_depth(),
            1 => self.biome(),
            2 => self.noise_threshold(),
            3 => {
                let anchor = self.anchor();
                self.line("y_above", "anchor", anchor)
            }
            4 => {
                let offset = self.offset();
                self.line("water", "offset", offset.into())
            }
            5 => self.gradient(),
            6 => json!({"type": "above_preliminary_surface"}),
            7 => json!({"type": "hole"}),
            8 => json!({"type": "steep"}),
            9 => json!({"type": "temperature"}),
            _ => json!({"type": "not", "invert": self.condition()}),
        };
        if !(self.is_modern() && self.dice.one_in(6)) {
            return condition;
        }
        let id = format!("t:condition{}", self.condition_ids.len());
        self.add_file("material_condition", &id, condition);
        self.condition_ids.push(id.clone());
        id.into()
    }

    fn stone_depth(&mut self) -> Value {
        let secondary_depth_range = if self.dice.one_in(3) { self.offset() } else { 0 };
        json!({
            "type": "stone_depth",
            "surface_type": self.dice.pick(&["floor", "ceiling", "floor"]),
            "offset": self.offset(),
            "add_surface_depth": self.dice.one_in(2),
            "secondary_depth_range": secondary_depth_range,
        })
    }

    /// It may name none of the dimension's biomes, or all of them.
    fn biome(&mut self) -> Value {
        let rarity = self.dice.pick(&[3, 6, 2, 1]);
        let mut ids: Vec<&str> = self.biomes.iter().copied().filter(|_| self.dice.one_in(rarity)).collect();
        if ids.is_empty() {
            ids.push("elsewhere:unknown_land");
        }
        json!({"type": "biome", "biome_is": ids})
    }

    fn noise_threshold(&mut self) -> Value {
        let min = f64::from(self.dice.between(-10..=5)) / 20.0;
        let mut condition = json!({
            "type": "noise_threshold",
            "noise": self.dice.pick(&NOISES[..3]),
            "min_threshold": min,
            "max_threshold": self.dice.pick(&[min + 0.4, f64::MAX, min + 0.1, min, min - 0.1]),
        });
        if self.game >= GameVersion::V26_2 {
            condition["is_3d"] = self.dice.one_in(3).into();
        }
        condition
    }

    fn line(&mut self, kind: &str, key: &str, start: Value) -> Value {
        json!({
            "type": kind,
            key: start,
            "surface_depth_multiplier": self.dice.pick(&[0, 1, -1, 0, 2, 20, -20]),
            "add_stone_depth": self.dice.one_in(2),
        })
    }

    fn gradient(&mut self) -> Value {
        let low = self.dice.near();
        let [low, high] = match self.dice.below(3) {
            0 | 1 => [low, low + self.dice.between(-1..=40)].map(|y| json!({"absolute": y})),
            _ => [self.anchor(), self.anchor()],
        };
        json!({
            "type": "vertical_gradient",
            "random_name": self.dice.pick(&["bedrock_floor", "t:other"]),
            "true_at_and_below": low,
            "false_at_and_above": high,
        })
    }

    fn anchor(&mut self) -> Value {
        let keys = ["absolute", "above_bottom", "below_top", "relative_to_sea_level"];
        let key = self.dice.pick(&keys[..if self.is_modern() { 4 } else { 3 }]);
        let offset = if self.dice.oddly(8) { self.dice.pick(&[-2032, 2031]) } else { self.dice.near() };
        json!({key: offset})
    }

    /// A few blocks, or so many that a sum wraps.
    fn offset(&mut self) -> i32 {
        if self.dice.oddly(8) {
            return self.dice.pick(&[i32::MAX, i32::MIN, i32::MAX - 3, i32::MIN + 3, 70, -70]);
        }
        self.dice.pick(&[0, 1, -1, 0, 3, -6, 8, 20])
    }
}
