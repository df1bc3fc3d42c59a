//! Random carvers of both eras, with their providers and tags.

use std::collections::BTreeMap;

use orogen_frontend::density::graph::Era;
use orogen_frontend::source::pack::{Registry, TagKind};
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::dice::Dice;

/// What terrain and rules are likely to be made of. A carver replaces most of these.
const BLOCKS: [&str; 10] = [
    "stone",
    "dirt",
    "grass_block",
    "sand",
    "gravel",
    "water",
    "packed_ice",
    "terracotta",
    "t:block0",
    "lava",
];

/// The carvers of one dimension, which its biomes then choose among.
pub(super) struct CarverBuilder<'a> {
    dice: Dice<'a>,
    game: GameVersion,
    /// The carvers' files and their tags, by path.
    pub files: BTreeMap<String, Value>,
    ids: Vec<String>,
}

impl<'a> CarverBuilder<'a> {
    pub fn new(dice: Dice<'a>, game: GameVersion) -> Self {
        let mut builder = Self { dice, game, files: BTreeMap::new(), ids: Vec::new() };
        builder.block_tags();
        for number in 0..=builder.dice.below(3) {
            let id = format!("t:carver{number}");
            let carver = builder.carver();
            builder.files.insert(Registry::carvers(game).path(&id), carver);
            builder.ids.push(id);
        }
        let reversed: Vec<_> = builder.ids.iter().rev().cloned().collect();
        builder.tag(TagKind::Carver, "t:carvers", reversed.into());
        builder
    }

    /// A biome's `carvers`, in any of its forms. A carver's place in the list seeds it, so the order varies.
    pub fn list(&mut self) -> Value {
        let list = match self.dice.weighted(&[5, 2, 2, 1, 1]) {
            0 => self.ids.clone().into(),
            1 => "#t:carvers".into(),
            2 => self.ids[self.dice.below(self.ids.len())].clone().into(),
            3 => json!([self.carver(), self.ids[0]]),
            _ => json!([]),
        };
        if self.game < GameVersion::V1_21_11 { json!({"air": list}) } else { list }
    }

    fn is_modern(&self) -> bool {
        self.game.era() == Era::Modern
    }

    fn tag(&mut self, kind: TagKind, id: &str, values: Value) {
        self.files.insert(kind.registry(self.game).path(id), json!({"values": values}));
    }

    fn block_tags(&mut self) {
        let spared = self.dice.pick(&["bedrock", "gravel", "grass_block", "dirt", "water"]);
        self.tag(
            TagKind::Block,
            "minecraft:uncarvable",
            json!(["bedrock", {"id": spared, "required": false}]),
        );
        self.tag(TagKind::Block, "t:rock", json!(["stone"]));
        let mut soft = self.blocks();
        soft.push("#t:rock");
        self.tag(TagKind::Block, "t:soft", soft.into());
    }

    fn blocks(&mut self) -> Vec<&'static str> {
        BLOCKS.into_iter().filter(|_| !self.dice.one_in(6)).collect()
    }

    fn carver(&mut self) -> Value {
        let kinds = ["cave", "canyon", "cave", "nether_cave"];
        let kind = self.dice.pick(&kinds[..if self.is_modern() { 3 } else { 4 }]);
        let mut fields = if kind == "canyon" { self.canyon() } else { self.cave() };
        // Far above the game's chances, since few tunnels stay in the ground of so low a dimension.
        fields["probability"] = self.dice.pick(&[0.4, 0.25, 0.6, 0.1, 0.4, 1.0, 0.25, 0.0]).into();
        fields["y"] = self.height_provider();
        if self.is_modern() {
            fields["type"] = kind.into();
            return fields;
        }
        fields["lava_level"] = json!({"above_bottom": self.dice.pick(&[8, 0, 24, -1])});
        fields["replaceable"] = match self.dice.below(4) {
            0 | 1 => "#t:soft".into(),
            2 => self.blocks().into(),
            _ => "stone".into(),
        };
        json!({"type": kind, "config": fields})
    }

    fn cave(&mut self) -> Value {
        let mut fields = json!({
            "horizontal_radius_multiplier": self.factor(0.5, 1.5),
            "vertical_radius_multiplier": self.factor(0.5, 1.5),
            "floor_level": self.float_provider(-1.0, 0.25),
        });
        let room = self.factor(0.125, 1.0);
        if !self.is_modern() {
            fields["yScale"] = room;
            return fields;
        }
        fields["room_vertical_radius_multiplier"] = room;
        fields["count"] = self.count_provider();
        fields["thickness"] = self.float_provider(0.0, 4.0);
        if self.dice.one_in(2) {
            fields["weird_thickness_bias"] = true.into();
        }
        if self.dice.one_in(3) {
            fields["start_vertical_radius_multiplier"] = self.factor(0.5, 4.5);
        }
        fields
    }

    fn canyon(&mut self) -> Value {
        let mut fields = json!({
            "vertical_rotation": self.factor(-0.25, 0.25),
            "shape": {
                "distance_factor": self.float_provider(0.25, 1.25),
                "thickness": self.factor(0.0, 6.0),
                "horizontal_radius_factor": self.factor(0.5, 1.0),
                "width_smoothness": self.dice.pick(&[3, 1, 2, 40]),
                "vertical_radius_default_factor": self.dice.pick(&[1.0, 0.5, 0.0, -1.0]),
                "vertical_radius_center_factor": self.dice.pick(&[0.0, 1.0, -0.5]),
            },
        });
        let y_scale = self.factor(1.0, 3.0);
        match self.is_modern() {
            true => fields["shape"]["y_scale"] = y_scale,
            false => fields["yScale"] = y_scale,
        }
        fields
    }

    /// A provider for a field that the game does not limit, so that now and then a radius is zero, negative or large.
    fn factor(&mut self, min: f64, max: f64) -> Value {
        if self.dice.oddly(10) {
            return self.dice.pick(&[0.0, -1.0, 1e-30, 5.0]).into();
        }
        self.float_provider(min, max)
    }

    /// A provider of floats from `min` to `max`.
    fn float_provider(&mut self, min: f64, max: f64) -> Value {
        let width = max - min;
        let inside = min + width * self.dice.pick(&[0.5, 0.0, 1.0, 0.3]);
        match self.dice.weighted(&[3, 2, 2, 2, 1]) {
            0 => self.provider("uniform", json!({"min_inclusive": min, "max_exclusive": max})),
            1 => inside.into(),
            2 => {
                let plateau = width * self.dice.pick(&[0.25, 0.0, 1.0]);
                self.provider("trapezoid", json!({"min": min, "max": max, "plateau": plateau}))
            }
            3 => self.provider(
                "clamped_normal",
                json!({"mean": inside, "deviation": width, "min": min, "max": max}),
            ),
            _ => json!({"type": "constant", "value": inside}),
        }
    }

    /// 1.18.2 has a provider's fields in an object of their own.
    fn provider(&self, kind: &str, mut fields: Value) -> Value {
        if self.game == GameVersion::V1_18_2 {
            return json!({"type": kind, "value": fields});
        }
        fields["type"] = kind.into();
        fields
    }

    /// A provider of a few tunnels, and never of fewer than none.
    fn count_provider(&mut self) -> Value {
        let min = self.dice.between(0..=1);
        let max = min + self.dice.between(0..=4);
        let ranged = |kind| json!({"type": kind, "min_inclusive": min, "max_inclusive": max});
        let with = |mut provider: Value, key: &str, value: Value| {
            provider[key] = value;
            provider
        };
        match self.dice.below(9) {
            0 => ranged("uniform"),
            1 => max.into(),
            2 => json!({"type": "constant", "value": max}),
            3 => ranged("biased_to_bottom"),
            4 => ranged("very_biased_to_bottom"),
            5 => {
                json!({"type": "trapezoid", "min": min, "max": max, "plateau": self.dice.between(0..=max - min)})
            }
            6 => with(with(ranged("clamped_normal"), "mean", 2.into()), "deviation", 1.5.into()),
            // A trapezoid around zero draws in a way of its own.
            7 => with(
                ranged("clamped"),
                "source",
                json!({"type": "trapezoid", "min": -4, "max": 4, "plateau": 0}),
            ),
            _ => self.weighted_list(Self::count_provider),
        }
    }

    /// A provider of heights, mostly inside the dimension.
    fn height_provider(&mut self) -> Value {
        let kinds = ["uniform", "trapezoid", "biased_to_bottom", "very_biased_to_bottom"];
        match self.dice.weighted(&[10, 1, 1, 1]) {
            0 => {
                let mut provider = json!({
                    "type": self.dice.pick(&kinds),
                    "min_inclusive": {"above_bottom": self.dice.pick(&[8, 12, 0, 16, -8])},
                    "max_inclusive": self.anchor(),
                });
                if self.dice.one_in(2) {
                    let key = if provider["type"] == "trapezoid" { "plateau" } else { "inner" };
                    provider[key] = self.dice.pick(&[1, 5, 200]).into();
                }
                provider
            }
            1 => self.anchor(),
            2 => json!({"type": "constant", "value": self.anchor()}),
            _ => self.weighted_list(Self::height_provider),
        }
    }

    fn anchor(&mut self) -> Value {
        let keys = ["below_top", "absolute", "above_bottom", "relative_to_sea_level"];
        let key = self.dice.pick(&keys[..if self.is_modern() { 4 } else { 3 }]);
        json!({key: self.dice.pick(&[8, 0, 20, 12, -10])})
    }

    fn weighted_list(&mut self, provider: fn(&mut Self) -> Value) -> Value {
        let first = json!({"data": provider(self), "weight": self.dice.between(1..=3)});
        let second = json!({"data": provider(self), "weight": self.dice.between(0..=3)});
        json!({"type": "weighted_list", "distribution": [first, second]})
    }
}
