//! Splines, and the terrain shaper of 1.18.2.

use super::fields::ANY_NUMBER;
use super::loader::Loader;
use super::walk::{Finish, Part, Step, Task};
use crate::density::graph::{BinaryKind, Node, NodeId, Spline, SplineId, SplinePoint, UnaryKind};
use crate::source::json::Value;

const SHAPER_SPLINES: [(&str, &str); 3] =
    [("offset", "offset"), ("factor", "factor"), ("jaggedness", "jaggedness")];
const SHAPER_COORDINATES: [(&str, usize); 4] =
    [("continents", 0), ("erosion", 1), ("weirdness", 2), ("ridges", 3)];

/// A `terrain_shaper_spline` whose spline is being read from the noise settings.
#[derive(Clone, Copy)]
pub(crate) struct Shaper {
    name: &'static str,
    coordinates: [NodeId; 4],
    limits: [f64; 2],
}

impl Loader<'_> {
    /// The task for the spline in the field `key`, which must be there.
    pub fn spline_slot(&mut self, object: Value<'_>, key: &str, shaper: Option<Shaper>) -> Task {
        self.report
            .field(object, key)
            .map_or(Task::Ready(Part::Failed), |value| Task::Spline(value.place(), shaper))
    }

    pub fn start_spline(&mut self, value: Value<'_>, shaper: Option<Shaper>) -> Option<Step> {
        self.grow(1, value)?;
        if let Some(constant) = value.as_f32() {
            return Some(Step::Done(Part::Spline(self.graph.splines.push(Spline::Constant(constant)))));
        }
        let is_node = value.get("type").is_some() && value.get("points").is_none();
        if value.as_str().is_some_and(|text| text.parse::<f64>().is_err()) || is_node {
            let help = "a function can enter a spline only as a `coordinate`";
            return self.report.invalid(value, "must be a number or a spline, not a density function", help);
        }
        if !value.is_object() {
            return self.report.mismatch(value, "a number or an object with `coordinate` and `points`");
        }
        let mut children = vec![match shaper {
            None => self.slot(value, "coordinate"),
            Some(shaper) => {
                let index = self.report.word_at(value, "coordinate", &SHAPER_COORDINATES);
                Task::Ready(index.map(|index| shaper.coordinates[index]).into())
            }
        }];
        let Some(points) = self.report.field(value, "points").and_then(|list| self.report.list(list)) else {
            return Some(Step::Needs(children, Finish::Fail));
        };
        for point in points {
            let point = self.report.object(point);
            children.push(
                point.map_or(Task::Ready(Part::Failed), |point| self.spline_slot(point, "value", shaper)),
            );
        }
        Some(Step::Needs(children, Finish::Spline))
    }

    /// `parts` are the coordinate and then each point's value.
    pub fn finish_spline(&mut self, object: Value<'_>, parts: &[Part]) -> Option<SplineId> {
        let list = object.get("points")?;
        if parts.len() == 1 {
            return self.report.invalid(
                list,
                "must have at least one point",
                "write a constant spline as a number",
            );
        }
        let read = |(point, value): (Value<'_>, &Part)| {
            let point = Some(point).filter(|point| point.is_object())?;
            let [location, derivative] =
                ["location", "derivative"].map(|key| self.report.single_at(point, key, ANY_NUMBER));
            Some(SplinePoint { location: location?, value: value.spline()?, derivative: derivative? })
        };
        let points: Vec<_> = list.items().zip(&parts[1..]).map(read).collect();
        let points = points.into_iter().collect::<Option<_>>()?;
        Some(self.graph.splines.push(Spline::Multipoint { coordinate: parts[0].node()?, points }))
    }

    /// Asks for the settings' spline, over the inputs in `parts`.
    pub fn start_shaper(&mut self, object: Value<'_>, parts: &[Part]) -> Option<Step> {
        let name = self.report.word_at(object, "spline", &SHAPER_SPLINES);
        let limits = self.report.limits(object);
        let splines =
            self.context.shaper.clone().or_else(|| self.needs_settings(object, "noise.terrain_shaper"))?;
        let [continents, erosion, weirdness] = [parts[0].node()?, parts[1].node()?, parts[2].node()?];

        let mut ridges = self.push(Node::Narrow(weirdness), object);
        for fold in [0.6666667, 0.33333334] {
            let distance = self.push(Node::Unary(UnaryKind::Abs, ridges), object);
            ridges = self.in_f32(BinaryKind::Add, distance, -fold, object);
        }
        let ridges = self.in_f32(BinaryKind::Mul, ridges, -3.0, object);

        let shaper =
            Shaper { name: name?, coordinates: [continents, erosion, weirdness, ridges], limits: limits? };
        let spline = self.spline_slot(splines.value(), shaper.name, Some(shaper));
        Some(Step::Needs(vec![spline], Finish::Shaper(shaper)))
    }

    pub fn finish_shaper(&mut self, object: Value<'_>, shaper: Shaper, spline: SplineId) -> Node {
        let Shaper { name, coordinates: [continents, erosion, weirdness, _], limits } = shaper;
        let mut input = self.push(Node::Spline { spline, limits: None }, object);
        if name == "offset" {
            input = self.in_f32(BinaryKind::Add, input, -0.50375, object);
        }
        let expansion = self.push(Node::Clamp { input, min: limits[0], max: limits[1] }, object);
        Node::TerrainShaperSpline { name, inputs: [continents, erosion, weirdness], limits, expansion }
    }

    fn in_f32(&mut self, kind: BinaryKind, left: NodeId, right: f32, origin: Value<'_>) -> NodeId {
        let right = self.push(Node::Constant(right.into()), origin);
        let wide = self.push(Node::Binary(kind, left, right), origin);
        self.push(Node::Narrow(wide), origin)
    }
}
