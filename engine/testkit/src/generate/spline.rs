//! Random splines, with the irregular points that published packs have.

use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::dice::Dice;
use super::function::Builder;

/// What the coordinates of a spline come from.
pub(super) trait Coordinates<'a> {
    fn dice(&mut self) -> &mut Dice<'a>;
    fn coordinate(&mut self, size: usize) -> Value;
}

/// The words of 1.18.2's terrain shaper.
impl<'a> Coordinates<'a> for Dice<'a> {
    fn dice(&mut self) -> &mut Self {
        self
    }

    fn coordinate(&mut self, _size: usize) -> Value {
        self.pick(&["continents", "erosion", "weirdness", "ridges"]).into()
    }
}

impl<'a> Coordinates<'a> for Builder<'a> {
    fn dice(&mut self) -> &mut Dice<'a> {
        &mut self.dice
    }

    fn coordinate(&mut self, size: usize) -> Value {
        self.function(size)
    }
}

/// A spline whose coordinate has about `size` nodes, with at most `levels` more inside it.
pub(super) fn spline<'a>(source: &mut impl Coordinates<'a>, size: usize, levels: usize) -> Value {
    let coordinate = source.coordinate(size);
    let dice = source.dice();
    let count = dice.pick(&[2, 1, 3, 4, 5, 2, 3, if levels > 1 { 19 } else { 4 }]);
    let mut locations = dice.ascending(count);
    if dice.one_in(6) {
        locations.swap(dice.below(count), dice.below(count));
    }
    let point = |location| {
        let nested = levels > 0 && source.dice().one_in(count + 1);
        let value = if nested { spline(source, 1, levels - 1) } else { number(source.dice()).into() };
        let derivative = if source.dice().one_in(2) { number(source.dice()) } else { 0.0 };
        json!({"location": location, "value": value, "derivative": derivative})
    };
    json!({"coordinate": coordinate, "points": locations.into_iter().map(point).collect::<Vec<_>>()})
}

/// A spline's numbers, unlike other values, may be of any size.
fn number(dice: &mut Dice) -> f64 {
    if dice.oddly(24) { dice.pick(&[3e38, -3e38, 1e20]) } else { dice.value() }
}

impl Builder<'_> {
    pub(super) fn spline_node(&mut self, size: usize) -> Value {
        let spline = if self.dice.one_in(16) { self.dice.value().into() } else { spline(self, size, 2) };
        let mut node = json!({"type": "spline", "spline": spline});
        if self.pack.game == GameVersion::V1_18_2 {
            self.limit(&mut node);
        }
        node
    }

    pub(super) fn terrain_shaper(&mut self, size: usize) -> Value {
        let [continentalness, erosion, weirdness] = self.split(size);
        let mut node = json!({
            "type": "terrain_shaper_spline",
            "spline": self.dice.pick(&["offset", "factor", "jaggedness"]),
            "continentalness": continentalness,
            "erosion": erosion,
            "weirdness": weirdness,
        });
        self.limit(&mut node);
        node
    }

    fn limit(&mut self, node: &mut Value) {
        let limits = if self.dice.one_in(2) { self.dice.ascending(2) } else { vec![-8.0, 8.0] };
        (node["min_value"], node["max_value"]) = (limits[0].into(), limits[1].into());
    }
}
