//! Recipes for dimensions with any number of rules, biomes, carvers and tags.
//!
//! Each part is harmless alone. A cost that goes with the product of two parts shows when both are large.

use std::collections::BTreeMap;

use arbitrary::Unstructured;
use orogen_frontend::biome::PARAMETERS;
use orogen_frontend::block::Palette;
use orogen_frontend::density::graph::Era;
use orogen_frontend::source::pack::{Registry, TagKind};
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::Recipe;
use super::graph::{node, noise};
use crate::generate::TestRules;
use crate::generate::dice::Dice;
use crate::generate::dimension::block_state;
use crate::pack::{SETTINGS, TestPack};

/// The heights of the dimension, which is half full of ground.
const HEIGHT: i32 = 32;

/// Under [`Answer::Veins`], one rule in so many is a vein.
const RULES_PER_VEIN: usize = 16;

/// A dimension in which each part may have as many members as there are terms.
#[derive(Clone, Copy, Debug)]
pub struct DimensionRecipe {
    /// Whose rules apply: 26.2 or 26.3.
    pub game: GameVersion,
    /// What each surface rule asks.
    pub question: Question,
    /// What it then gives.
    pub answer: Answer,
    /// How those rules become one.
    pub nesting: Nesting,
    /// The biome source.
    pub source: Source,
    /// The biomes' carvers.
    pub carvers: Carvers,
    /// What an old carver may replace.
    pub replaceable: Replaceable,
    /// The pack's other dimensions.
    pub others: Others,
}

/// The condition of a rule. Most blocks fail it, and so go on to the next rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// A height of its own.
    Height,
    /// A range of its own, of one noise.
    SharedNoise,
    /// A noise of its own.
    OwnNoise,
    /// A noise of its own, in three dimensions.
    OwnNoise3d,
    /// A gradient with a random name of its own.
    Gradient,
    /// A depth of its own.
    StoneDepth,
    /// A biome of its own.
    OwnBiome,
    /// Any biome that is not in one tag, which has them all.
    BiomeTag,
}

/// What a rule gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The same block as the others.
    SharedBlock,
    /// A block of its own.
    OwnBlock,
    /// The bands of the badlands.
    Bands,
    /// In 26.3, now and then a vein with a density of its own.
    Veins,
}

/// How rules become one. Before 26.3 rules have no files, and a tree stands in for what needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// There is only the first rule.
    Single,
    /// One sequence.
    Sequence,
    /// A balanced tree of sequences, each under a condition.
    Tree,
    /// A chain of files, each of which tries a rule and then the next file.
    Chain,
    /// The same, with each file under a condition.
    GuardedChain,
    /// A sequence whose every rule names one file, which is the whole sequence of rules.
    Squared,
}

/// A biome source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// One biome.
    Fixed,
    /// Many biomes, in squares.
    Checkerboard,
    /// Many biomes, each with a climate of its own.
    Scattered,
    /// Many biomes, all with the same climate.
    Tied,
    /// Many biomes, each with a range of depths of its own.
    Layered,
}

/// The carvers of the biomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carvers {
    /// No biome has any.
    None,
    /// Each biome has a carver of its own.
    OneEach,
    /// The first biome lists many.
    OneList,
    /// Every biome names one tag, which lists many.
    SharedTag,
    /// Every biome names the last of a chain of tags, each of which adds a carver.
    TagChain,
    /// Every biome names one carver, whose height is one of many.
    WideProvider,
}

/// What a carver may replace, before 26.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replaceable {
    /// Stone, and the block of one rule.
    OwnList,
    /// One tag, with stone and the blocks of all the rules.
    SharedTag,
    /// A tag of its own, which names that one.
    OwnTag,
}

/// The dimensions beside the overworld.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Others {
    /// There are none.
    None,
    /// Many, each with its settings and one biome.
    SharingSettings,
    /// Many, each with its settings and the tag of all biomes.
    SharingTag,
}

/// The recipe that `bytes` stand for.
pub fn recipe(bytes: &[u8]) -> Recipe {
    let mut dice = Dice::new(Unstructured::new(bytes));
    let questions = {
        use Question::*;
        [Height, SharedNoise, OwnNoise, OwnNoise3d, Gradient, StoneDepth, OwnBiome, BiomeTag]
    };
    let nestings = {
        use Nesting::*;
        [Sequence, Sequence, Tree, Chain, GuardedChain, Squared, Single]
    };
    let sources = {
        use Source::*;
        [Fixed, Checkerboard, Scattered, Tied, Layered]
    };
    let carvers = {
        use Carvers::*;
        [None, OneEach, OneList, SharedTag, TagChain, WideProvider]
    };
    Recipe::Dimension(DimensionRecipe {
        game: dice.pick(&[GameVersion::V26_3, GameVersion::V26_2]),
        question: dice.pick(&questions),
        answer: dice.pick(&[Answer::SharedBlock, Answer::OwnBlock, Answer::Bands, Answer::Veins]),
        nesting: dice.pick(&nestings),
        source: dice.pick(&sources),
        carvers: dice.pick(&carvers),
        replaceable: dice.pick(&[Replaceable::OwnList, Replaceable::SharedTag, Replaceable::OwnTag]),
        others: dice.pick(&[Others::None, Others::None, Others::SharingSettings, Others::SharingTag]),
    })
}

impl DimensionRecipe {
    /// A dimension of 26.3 in which nothing grows.
    pub const SMALL: Self = Self {
        game: GameVersion::V26_3,
        question: Question::Height,
        answer: Answer::SharedBlock,
        nesting: Nesting::Single,
        source: Source::Fixed,
        carvers: Carvers::None,
        replaceable: Replaceable::OwnList,
        others: Others::None,
    };

    /// The pack's files by path. Its dimension is the overworld.
    pub fn files(self, terms: usize) -> BTreeMap<String, Value> {
        let mut maker = Maker { recipe: self, terms, files: BTreeMap::new() };
        let mut pack = TestPack::new(self.game, [maker.ground()]);
        pack.shape["min_y"] = 0.into();
        pack.shape["height"] = HEIGHT.into();
        maker.files = pack.json_files();
        maker.files.extend(TestRules::from_bytes(&[], self.game, &[]).files);

        let mut settings = pack.settings();
        for (number, (_, entry)) in PARAMETERS.into_iter().enumerate() {
            settings["noise_router"][entry.key()] = noise("t:n", 1.0 + number as f64);
        }
        settings[TestRules::field(self.game)] = maker.whole_rule();
        maker.add(Registry::NoiseSettings, SETTINGS, settings);
        maker.add_tags();
        maker.add_biomes();
        maker.add_dimensions();
        maker.files
    }
}

struct Maker {
    recipe: DimensionRecipe,
    terms: usize,
    files: BTreeMap<String, Value>,
}

impl Maker {
    fn is_old(&self) -> bool {
        self.recipe.game.era() == Era::Old
    }

    /// Adds a file, and gives its id.
    fn add(&mut self, registry: Registry, id: &str, json: Value) -> Value {
        self.files.insert(registry.path(id), json);
        id.into()
    }

    /// Adds a tag, and gives what names it.
    fn add_tag(&mut self, kind: TagKind, id: &str, values: Vec<Value>) -> Value {
        self.add(kind.registry(self.recipe.game), id, json!({"values": values}));
        format!("#{id}").into()
    }

    fn ground(&self) -> Value {
        if self.is_old() {
            return json!({"type": "y_clamped_gradient", "from_y": 0, "to_y": HEIGHT, "from_value": 1, "to_value": -1});
        }
        json!({
            "type": "gradient", "axis": "y", "from_coordinate": 0, "to_coordinate": HEIGHT, "from_value": 1, "to_value": -1,
        })
    }

    fn add_tags(&mut self) {
        let blocks = (0..self.terms).map(block_id).chain(["stone".to_owned()]);
        self.add_tag(TagKind::Block, "t:blocks", blocks.map(Value::from).collect());
        self.add_tag(TagKind::Block, "minecraft:uncarvable", vec!["bedrock".into()]);
        self.add_tag(TagKind::Biome, "t:biomes", (0..self.terms).map(biome_id).map(Value::from).collect());
    }

    fn add_dimensions(&mut self) {
        let dimension = |source| {
            let generator = json!({"type": "noise", "settings": SETTINGS, "biome_source": source});
            json!({"type": {"min_y": 0, "height": HEIGHT}, "generator": generator})
        };
        self.add(Registry::Dimension, "minecraft:overworld", dimension(self.source()));
        let source = match self.recipe.others {
            Others::None => return,
            Others::SharingSettings => json!({"type": "fixed", "biome": biome_id(0)}),
            Others::SharingTag => json!({"type": "checkerboard", "biomes": "#t:biomes"}),
        };
        for number in 0..self.terms {
            self.add(Registry::Dimension, &format!("t:dimension{number}"), dimension(source.clone()));
        }
    }

    fn whole_rule(&mut self) -> Value {
        let count = if self.recipe.nesting == Nesting::Single { 1 } else { self.terms };
        let rules: Vec<Value> =
            (0..count).map(|number| under(self.question(number), self.answer(number))).collect();
        match self.recipe.nesting {
            Nesting::Single | Nesting::Sequence => sequence(rules),
            nesting if nesting == Nesting::Tree || self.is_old() => tree(rules),
            Nesting::Squared => {
                let all = self.add(Registry::MaterialRule, "t:all", sequence(rules));
                sequence((0..count).map(|number| under(self.question(number), all.clone())).collect())
            }
            nesting => rules.into_iter().enumerate().fold(sequence(Vec::new()), |rest, (number, rule)| {
                let rest = if nesting == Nesting::GuardedChain { under(always(number), rest) } else { rest };
                self.add(Registry::MaterialRule, &format!("t:rule{number}"), sequence(vec![rule, rest]))
            }),
        }
    }

    fn question(&mut self, number: usize) -> Value {
        let narrow_range = |id: Value, is_3d: bool| {
            let width = 1.0 / self.terms as f64;
            let min = number as f64 * width;
            json!({"type": "noise_threshold", "noise": id, "min_threshold": min, "max_threshold": min + width, "is_3d": is_3d})
        };
        match self.recipe.question {
            Question::Height => json!({"type": "not", "invert": always(number)}),
            Question::SharedNoise => narrow_range("t:n".into(), false),
            kind @ (Question::OwnNoise | Question::OwnNoise3d) => {
                let id = format!("t:n{number}");
                let question = narrow_range(id.as_str().into(), kind == Question::OwnNoise3d);
                self.add(Registry::Noise, &id, self.files[&Registry::Noise.path("t:n")].clone());
                question
            }
            Question::Gradient => json!({
                "type": "vertical_gradient", "random_name": format!("t:name{number}"),
                "true_at_and_below": {"absolute": -2000}, "false_at_and_above": {"absolute": 8},
            }),
            Question::StoneDepth => json!({
                "type": "stone_depth", "surface_type": "floor", "offset": -(number as i64),
                "add_surface_depth": true, "secondary_depth_range": number % 8,
            }),
            Question::OwnBiome => json!({"type": "biome", "biome_is": [biome_id(number)]}),
            Question::BiomeTag => {
                json!({"type": "not", "invert": {"type": "biome", "biome_is": "#t:biomes"}})
            }
        }
    }

    fn answer(&self, number: usize) -> Value {
        let state = |id: &str| block_state(id, self.recipe.game);
        match self.recipe.answer {
            Answer::Bands => json!({"type": "bandlands"}),
            Answer::OwnBlock => json!({"type": "block", "result_state": state(&block_id(number))}),
            Answer::Veins if !self.is_old() && number.is_multiple_of(RULES_PER_VEIN) => json!({
                "type": "ore_vein",
                "ore_block": state("iron_ore"), "raw_ore_block": state("raw_iron_block"), "filler_block": state("tuff"),
                "raw_ore_chance": 0.5, "density": noise("t:n", 1.0 + number as f64), "richness": 0.5, "filler_gap": -1,
            }),
            Answer::SharedBlock | Answer::Veins => json!({"type": "block", "result_state": state("dirt")}),
        }
    }

    fn source(&self) -> Value {
        let mut random = fastrand::Rng::with_seed(0);
        let entry = |number: usize| {
            let mut parameters = json!({"offset": 0});
            for (name, _) in PARAMETERS {
                let is_own = match self.recipe.source {
                    Source::Scattered => name != "depth",
                    Source::Layered => name == "depth",
                    _ => false,
                };
                parameters[name] = if is_own { 2.0 * random.f64() - 1.0 } else { 0.0 }.into();
            }
            json!({"biome": biome_id(number), "parameters": parameters})
        };
        match self.recipe.source {
            Source::Fixed => json!({"type": "fixed", "biome": biome_id(0)}),
            Source::Checkerboard => json!({"type": "checkerboard", "biomes": "#t:biomes", "scale": 0}),
            _ => json!({"type": "multi_noise", "biomes": (0..self.terms).map(entry).collect::<Value>()}),
        }
    }

    fn add_biomes(&mut self) {
        for (number, carvers) in self.carvers_of_biomes().into_iter().enumerate() {
            self.add(Registry::Biome, &biome_id(number), json!({"temperature": 0.5, "carvers": carvers}));
        }
    }

    fn carvers_of_biomes(&mut self) -> Vec<Value> {
        let low = || json!({"absolute": 8});
        let count = match self.recipe.carvers {
            Carvers::None | Carvers::WideProvider => 0,
            _ => self.terms,
        };
        let ids: Vec<Value> = (0..count).map(|number| self.add_carver(number, low())).collect();
        let shared = match self.recipe.carvers {
            Carvers::None => json!([]),
            Carvers::OneEach => return ids,
            Carvers::OneList => {
                let mut lists = vec![json!([]); self.terms];
                lists[0] = ids.into();
                return lists;
            }
            Carvers::SharedTag => self.add_tag(TagKind::Carver, "t:carvers", ids),
            Carvers::TagChain => {
                let first = self.add_tag(TagKind::Carver, "t:no_carvers", Vec::new());
                ids.into_iter().enumerate().fold(first, |rest, (number, id)| {
                    self.add_tag(TagKind::Carver, &format!("t:carvers{number}"), vec![id, rest])
                })
            }
            Carvers::WideProvider => {
                let choices = vec![json!({"data": low(), "weight": 1}); self.terms];
                self.add_carver(0, json!({"type": "weighted_list", "distribution": choices}))
            }
        };
        vec![shared; self.terms]
    }

    /// A cave that seldom starts.
    fn add_carver(&mut self, number: usize, y: Value) -> Value {
        let mut fields = json!({
            "probability": 0.01, "y": y, "floor_level": -0.7,
            "horizontal_radius_multiplier": 1, "vertical_radius_multiplier": 1,
        });
        let carver = if self.is_old() {
            fields["yScale"] = 0.5.into();
            fields["lava_level"] = json!({"above_bottom": 2});
            fields["replaceable"] = self.replaceable(number);
            json!({"type": "cave", "config": fields})
        } else {
            fields["type"] = "cave".into();
            fields["room_vertical_radius_multiplier"] = 0.5.into();
            fields["count"] = 1.into();
            fields["thickness"] = 2.into();
            fields
        };
        self.add(Registry::carvers(self.recipe.game), &format!("t:carver{number}"), carver)
    }

    fn replaceable(&mut self, number: usize) -> Value {
        match self.recipe.replaceable {
            Replaceable::OwnList => json!(["stone", block_id(number)]),
            Replaceable::SharedTag => "#t:blocks".into(),
            Replaceable::OwnTag => {
                self.add_tag(TagKind::Block, &format!("t:blocks{number}"), vec!["#t:blocks".into()])
            }
        }
    }
}

fn biome_id(number: usize) -> String {
    format!("t:biome{number}")
}

/// They repeat before they would fill a palette.
fn block_id(number: usize) -> String {
    format!("t:block{}", number % (Palette::CAPACITY - 64))
}

/// A condition that holds everywhere, at a height that differs from those of nearby numbers.
fn always(number: usize) -> Value {
    let anchor = json!({"absolute": -1 - (number % 2000) as i64});
    json!({"type": "y_above", "anchor": anchor, "surface_depth_multiplier": 0, "add_stone_depth": false})
}

fn under(condition: Value, rule: Value) -> Value {
    node("condition", [("if_true", condition), ("then_run", rule)])
}

fn sequence(rules: Vec<Value>) -> Value {
    node("sequence", [("sequence", rules.into())])
}

/// Recurses as deep as the logarithm of the number of rules.
fn tree(mut rules: Vec<Value>) -> Value {
    if rules.len() == 1 {
        return rules.swap_remove(0);
    }
    let guard = always(rules.len());
    let later = rules.split_off(rules.len() / 2);
    under(guard, sequence(vec![tree(rules), tree(later)]))
}
