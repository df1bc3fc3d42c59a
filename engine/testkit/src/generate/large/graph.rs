//! Recipes for graphs of any size, which are wide, deep, or both.

use arbitrary::Unstructured;
use orogen_frontend::density::graph::Era;
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::Recipe;
use crate::generate::dice::Dice;
use crate::pack::TestPack;

/// A graph in layers. Each layer joins many terms, and the terms of a later one may all read the layer before.
#[derive(Clone, Debug)]
pub struct GraphRecipe {
    /// Whose rules apply. It must have `interval_select`.
    pub game: GameVersion,
    /// At least one.
    pub layers: Vec<Layer>,
}

/// Many terms, each a leaf inside some wrappers.
#[derive(Clone, Debug)]
pub struct Layer {
    /// What each term starts from.
    pub leaf: Leaf,
    /// From the inside out.
    pub wrappers: Vec<Wrapper>,
    /// How the terms become one function.
    pub join: Join,
}

/// What a term starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    /// A noise at a scale of its own.
    Noise,
    /// A gradient of its own.
    Gradient,
    /// A number.
    Constant,
    /// The whole of the layer before, or in the first layer one noise.
    Shared,
    /// A noise from a file of its own.
    OwnNoise,
    /// Before 26.3, one noise that lists as many octaves as there are terms.
    LongNoise,
    /// The id of a file that is not there.
    Missing,
}

/// A node around a term, with a number that is the term's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its node")]
pub enum Wrapper {
    Add,
    MulByNoise,
    Cache,
    Slice,
    Interpolated,
    /// With cells of a size of its own.
    OddlyInterpolated,
    Scan,
    Spline,
    Host,
    /// A file of its own.
    File,
}

/// How terms become one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// A balanced tree of one type of node.
    Tree(&'static str),
    /// A chain of files, each of which adds a term with one type of node.
    Chain(&'static str),
    /// A chain of files, each a `range_choice` between a term and the rest.
    Choices,
    /// One `interval_select`.
    Select,
    /// One spline, whose every point is a spline over a term.
    Splines,
    /// One spline over the first term, with a number for each of the others.
    Points,
    /// Two trees that read the terms in opposite orders, so that all are live at once.
    Twice,
}

/// The recipe that `bytes` stand for.
pub fn recipe(bytes: &[u8]) -> Recipe {
    use {Leaf::*, Wrapper::*};

    let mut dice = Dice::new(Unstructured::new(bytes));
    let game = dice.pick(&[GameVersion::V26_3, GameVersion::V26_3, GameVersion::V26_2]);
    let layer = |number: usize| {
        let leaf = match number > 0 && !dice.one_in(4) {
            true => Shared,
            false if dice.one_in(16) => Missing,
            false => dice.pick(&[Noise, Gradient, Constant, Shared, OwnNoise, LongNoise]),
        };
        let all = [Add, MulByNoise, Cache, Slice, Interpolated, OddlyInterpolated, Scan, Spline, Host, File];
        let wrappers = (0..dice.below(3)).map(|_| dice.pick(&all)).collect();
        let kind = dice.pick(&["add", "min", "max", "mul"]);
        let joins = [Join::Choices, Join::Select, Join::Splines, Join::Points, Join::Twice];
        let join = match dice.below(4) {
            0 => Join::Tree(kind),
            1 => Join::Chain(kind),
            _ => dice.pick(&joins),
        };
        Layer { leaf, wrappers, join }
    };
    let count = 1 + bytes.last().map_or(0, |&byte| usize::from(byte) % 3);
    Recipe::Graph(GraphRecipe { game, layers: (0..count).map(layer).collect() })
}

impl GraphRecipe {
    /// The pack with `terms` terms in each layer, which must be two or more. Its last function is the whole.
    pub fn pack(&self, terms: usize) -> TestPack {
        let mut maker = Maker { pack: TestPack::new(self.game, []), terms };
        if maker.is_old() {
            let mut amplitudes = vec![0; terms];
            amplitudes.push(1);
            maker
                .pack
                .noises
                .insert("t:long".to_owned(), json!({"firstOctave": -8, "amplitudes": amplitudes}));
        }
        let mut shared = maker.file(noise("t:n", 1.0));
        for layer in &self.layers {
            let term = |number| {
                let leaf = maker.leaf(layer.leaf, number, &shared);
                layer.wrappers.iter().fold(leaf, |inner, &wrapper| maker.wrap(wrapper, number, inner))
            };
            let terms = (0..terms).map(term).collect();
            let joined = maker.join(layer.join, terms);
            shared = maker.file(maker.binary("add", joined, 0.5.into()));
        }
        maker.pack
    }
}

struct Maker {
    pack: TestPack,
    terms: usize,
}

impl Maker {
    fn is_old(&self) -> bool {
        self.pack.game.era() == Era::Old
    }

    /// Puts `function` in a file, and gives its id.
    fn file(&mut self, function: Value) -> Value {
        if function.is_string() {
            return function;
        }
        self.pack.functions.push(function);
        TestPack::id(self.pack.functions.len() - 1).into()
    }

    fn binary(&self, kind: &str, left: Value, right: Value) -> Value {
        let keys = if self.is_old() { ["argument1", "argument2"] } else { ["left", "right"] };
        node(kind, keys.into_iter().zip([left, right]))
    }

    fn leaf(&mut self, leaf: Leaf, number: usize, shared: &Value) -> Value {
        let own = number + 1;
        match leaf {
            Leaf::LongNoise if self.is_old() => noise("t:long", own as f64),
            Leaf::Noise | Leaf::LongNoise => noise("t:n", own as f64),
            Leaf::Gradient if self.is_old() => {
                json!({"type": "y_clamped_gradient", "from_y": -64, "to_y": own % 2000, "from_value": own, "to_value": -1})
            }
            Leaf::Gradient => json!({
                "type": "gradient", "axis": (["x", "y", "z"][number % 3]),
                "from_coordinate": -64, "to_coordinate": own, "from_value": 1, "to_value": -1,
            }),
            Leaf::Constant => own.into(),
            Leaf::Shared => shared.clone(),
            Leaf::OwnNoise => {
                let id = format!("t:n{number}");
                self.pack.noises.insert(id.clone(), self.pack.noises["t:n"].clone());
                noise(&id, 1.0)
            }
            Leaf::Missing => format!("minecraft:absent{number}").into(),
        }
    }

    fn wrap(&mut self, wrapper: Wrapper, number: usize, inner: Value) -> Value {
        let own = number + 1;
        let interpolated = |inner, width: usize| {
            node(
                "interpolated",
                [("input", inner), ("cell_size_xz", width.into()), ("cell_size_y", 8.into())],
            )
        };
        match (wrapper, self.is_old()) {
            (Wrapper::Add, _) => self.binary("add", inner, own.into()),
            (Wrapper::MulByNoise, _) => self.binary("mul", inner, noise("t:n", own as f64)),
            (Wrapper::Cache, true) => node("cache_once", [("argument", inner)]),
            (Wrapper::Cache, false) => node("cache", [("input", inner)]),
            (Wrapper::Slice, true) => node("flat_cache", [("argument", inner)]),
            (Wrapper::Slice, false) => {
                node("slice", [("axis", "x".into()), ("coordinate", own.into()), ("input", inner)])
            }
            (Wrapper::Interpolated | Wrapper::OddlyInterpolated, true) => {
                node("interpolated", [("argument", self.binary("add", inner, own.into()))])
            }
            (Wrapper::Interpolated, false) => interpolated(self.binary("add", inner, own.into()), 4),
            (Wrapper::OddlyInterpolated, false) => interpolated(inner, own),
            (Wrapper::Scan, _) => {
                let heights = [("upper_bound", 16), ("lower_bound", own % 16), ("cell_height", 16 + own)];
                let heights = heights.map(|(key, height)| (key, height.into()));
                node("find_top_surface", heights.into_iter().chain([("density", inner)]))
            }
            (Wrapper::Spline, _) => node("spline", [("spline", spline(inner, vec![0.into(), own.into()]))]),
            (Wrapper::Host, _) => node(
                "t:pair",
                [("axes", "xyz".into()), ("bounded", true.into()), ("a", inner), ("b", own.into())],
            ),
            (Wrapper::File, _) => self.file(inner),
        }
    }

    fn join(&mut self, join: Join, mut terms: Vec<Value>) -> Value {
        match join {
            Join::Tree(kind) => self.tree(kind, terms),
            Join::Chain(kind) => self.chain(terms, |this, rest, term| this.binary(kind, rest, term)),
            Join::Choices => self.chain(terms, |_, rest, term| {
                let range = [
                    ("input", noise("t:n", 2.0)),
                    ("min_inclusive", 0.9.into()),
                    ("max_exclusive", 9.into()),
                ];
                node(
                    "range_choice",
                    range.into_iter().chain([("when_in_range", term), ("when_out_of_range", rest)]),
                )
            }),
            Join::Select => {
                let thresholds = (1..self.terms).map(|number| location(number, self.terms)).collect();
                let input = noise("t:n", 2.0);
                node(
                    "interval_select",
                    [("input", input), ("thresholds", thresholds), ("functions", terms.into())],
                )
            }
            Join::Splines => {
                let inner = |(number, term): (usize, Value)| spline(term, vec![0.into(), number.into()]);
                let values = terms.into_iter().enumerate().map(inner).collect();
                node("spline", [("spline", spline(noise("t:n", 2.0), values))])
            }
            Join::Points => node(
                "spline",
                [("spline", spline(terms.swap_remove(0), (1..=self.terms).map(Value::from).collect()))],
            ),
            Join::Twice => {
                let ids: Vec<Value> = terms.into_iter().map(|term| self.file(term)).collect();
                let backward = self.tree("max", ids.iter().rev().cloned().collect());
                self.binary("mul", self.tree("add", ids), backward)
            }
        }
    }

    /// Recurses as deep as the logarithm of the number of terms.
    fn tree(&self, kind: &str, mut terms: Vec<Value>) -> Value {
        if terms.len() == 1 {
            return terms.swap_remove(0);
        }
        let right = terms.split_off(terms.len() / 2);
        self.binary(kind, self.tree(kind, terms), self.tree(kind, right))
    }

    /// `link` is given the chain so far, and the next term.
    fn chain(&mut self, terms: Vec<Value>, link: impl Fn(&Self, Value, Value) -> Value) -> Value {
        terms.into_iter().reduce(|rest, term| self.file(link(self, rest, term))).expect("a layer has terms")
    }
}

/// Unlike `json!`, this moves its values and does not copy them.
pub(super) fn node(kind: &str, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    [("type", kind.into())].into_iter().chain(fields).collect()
}

pub(super) fn noise(id: &str, xz_scale: f64) -> Value {
    json!({"type": "noise", "noise": id, "xz_scale": xz_scale, "y_scale": 1})
}

/// The place of one of `count` marks, which are spread from −1 to 1.
fn location(number: usize, count: usize) -> f64 {
    2.0 * number as f64 / count as f64 - 1.0
}

fn spline(coordinate: Value, values: Vec<Value>) -> Value {
    let count = values.len();
    let point = |(number, value)| -> Value {
        [("location", location(number, count).into()), ("value", value), ("derivative", 0.5.into())]
            .into_iter()
            .collect()
    };
    let points = values.into_iter().enumerate().map(point).collect();
    [("coordinate", coordinate), ("points", points)].into_iter().collect()
}
