//! Splines, and the terrain shaper of 1.18.2.

use super::walk::{Finish, Part, Step, Task};
use super::{Built, Reader};
use crate::density::graph::{
    BinaryKind, Node, NodeId, ShaperInputs, ShaperSpline, Spline, SplineId, SplinePoint, UnaryKind,
    ValueLimits,
};
use crate::density::schema::contents::Word;
use crate::density::schema::rows::row;
use crate::load::fields::ANY_NUMBER;
use crate::load::loader::Loader;
use crate::source::json::Value;

/// The game makes ridges of weirdness `w` as `-3 · (||w| − ⅔| − ⅓)`, with these `f32`s for the fractions.
const RIDGE_FOLDS: [f32; 2] = [0.6666667, 0.33333334];
const RIDGE_SCALE: f32 = -3.0;
/// The game adds this to the terrain shaper's `offset`.
const GLOBAL_OFFSET: f32 = -0.50375;

/// A `terrain_shaper_spline` whose spline is being read from the noise settings.
#[derive(Clone, Copy)]
pub(crate) struct Shaper {
    name: ShaperSpline,
    inputs: ShaperInputs,
    ridges: NodeId,
    limits: ValueLimits,
}

impl Shaper {
    /// The words that its spline can have as a `coordinate`.
    fn coordinates(&self) -> [(&'static str, NodeId); 4] {
        let ShaperInputs { continentalness, erosion, weirdness } = self.inputs;
        [
            ("continents", continentalness),
            ("erosion", erosion),
            ("weirdness", weirdness),
            ("ridges", self.ridges),
        ]
    }
}

/// Reads the node's own fields, and then asks for the settings' spline over its inputs.
pub(crate) fn terrain_shaper_spline(reader: &mut Reader<'_, '_>) -> Option<Built> {
    let [name, continentalness, erosion, weirdness, ..] = row::TerrainShaperSpline::FIELDS;
    let name = reader.read(name);
    let limits = reader.value_limits();
    let splines =
        reader.loader.context.shaper.clone().or_else(|| reader.needs_settings("noise.terrain_shaper"))?;
    // Each such node reads the settings' file again.
    reader.loader.hold(splines.value().document().clone())?;
    let inputs = ShaperInputs {
        continentalness: reader.read(continentalness)?,
        erosion: reader.read(erosion)?,
        weirdness: reader.read(weirdness)?,
    };
    let ridges = reader.loader.ridges(inputs.weirdness, reader.object);
    let shaper = Shaper { name: name?, inputs, ridges, limits: limits? };
    let spline = reader.loader.spline_slot(splines.value(), shaper.name.word(), Some(shaper));
    Some(Built::Later(Step::Needs(vec![spline], Finish::Shaper(shaper))))
}

impl Loader<'_> {
    /// The task for the spline in the field `key`, which must be there.
    pub(super) fn spline_slot(&mut self, object: Value<'_>, key: &str, shaper: Option<Shaper>) -> Task {
        self.report
            .field(object, key)
            .map_or(Task::Ready(Part::Failed), |value| Task::Spline(value.place(), shaper))
    }

    pub(super) fn start_spline(&mut self, value: Value<'_>, shaper: Option<Shaper>) -> Option<Step> {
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
                Task::Ready(self.report.word_at(value, "coordinate", &shaper.coordinates()).into())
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
    pub(super) fn finish_spline(&mut self, object: Value<'_>, parts: &[Part]) -> Option<SplineId> {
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

    fn ridges(&mut self, weirdness: NodeId, origin: Value<'_>) -> NodeId {
        let mut folded = self.push(Node::Narrow(weirdness), origin);
        for fold in RIDGE_FOLDS {
            let distance = self.push(Node::Unary(UnaryKind::Abs, folded), origin);
            folded = self.in_f32(BinaryKind::Add, distance, -fold, origin);
        }
        self.in_f32(BinaryKind::Mul, folded, RIDGE_SCALE, origin)
    }

    pub(super) fn finish_shaper(&mut self, object: Value<'_>, shaper: Shaper, spline: SplineId) -> Node {
        let Shaper { name, inputs, limits, .. } = shaper;
        let mut input = self.push(Node::Spline { spline, limits: None }, object);
        if name == ShaperSpline::Offset {
            input = self.in_f32(BinaryKind::Add, input, GLOBAL_OFFSET, object);
        }
        let expansion = self.push(Node::Clamp { input, min: limits.min, max: limits.max }, object);
        Node::TerrainShaperSpline { name, inputs, limits, expansion }
    }

    /// `left` and `right` combined as `f32`s would be, in a graph of `f64`s.
    fn in_f32(&mut self, kind: BinaryKind, left: NodeId, right: f32, origin: Value<'_>) -> NodeId {
        let right = self.push(Node::Constant(right.into()), origin);
        let wide = self.push(Node::Binary(kind, left, right), origin);
        self.push(Node::Narrow(wide), origin)
    }
}
