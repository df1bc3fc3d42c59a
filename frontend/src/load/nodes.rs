//! The game's node types, from their JSON objects.

use std::ops::RangeInclusive;

use super::fields::{ANY_INTEGER, ANY_NUMBER, POSITIVE, VALUES};
use super::loader::Loader;
use super::report::Report;
use super::types::{Kind, Type};
use super::walk::{Finish, Part, Step, Task};
use crate::axes::Axis;
use crate::density::graph::{BlendedNoise, Era, Gradient, Metric, Node, NodeId, RarityMapper, Tiling};
use crate::source::json::Value;
use crate::version::GameVersion;

const HEIGHTS: RangeInclusive<i32> = -4064..=4062;
const AXES: [(&str, Axis); 3] = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];
const MAPPERS: [(&str, RarityMapper); 2] = [("type_1", RarityMapper::Type1), ("type_2", RarityMapper::Type2)];
const TILINGS: [(&str, Tiling); 3] = [
    ("clamp_to_edge", Tiling::ClampToEdge),
    ("repeat", Tiling::Repeat),
    ("mirrored_repeat", Tiling::MirroredRepeat),
];
const METRICS: [(&str, Metric); 4] = [
    ("euclidean", Metric::Euclidean),
    ("euclidean_squared", Metric::EuclideanSquared),
    ("manhattan", Metric::Manhattan),
    ("chebyshev", Metric::Chebyshev),
];

impl Loader<'_> {
    /// Checks that the game has the type, and asks for the node's children.
    pub fn start_node(&mut self, object: Value<'_>, known: &Type) -> Option<Step> {
        let Type { name, kind, ref formats, instead } = *known;
        if !known.is_in(self.graph.era) {
            return self.report.wrong_era(object, &format!("the type `{name}`"), instead);
        }
        if !formats.contains(&self.report.game.major) {
            let (change, format) = match self.report.game.major < formats.start {
                true => ("arrived", formats.start),
                false => ("was removed", formats.end),
            };
            let release = GameVersion::releases().find(|release| release.major >= format)?;
            let help = "choose a version that has it with `--game`";
            self.report.refused(object, &format!("the type `{name}` {change} in {release}"), help);
        }

        let slots = kind.slots(self.graph.era);
        let mut children: Vec<_> =
            slots.keys[..slots.required].iter().map(|key| self.slot(object, key)).collect();
        for key in &slots.keys[slots.required..] {
            let child = self.report.optional(object, key);
            children.push(child.map_or(Task::Ready(Part::Absent), |child| Task::Function(child.place())));
        }
        match kind {
            Kind::Spline => children.push(self.spline_slot(object, "spline", None)),
            Kind::IntervalSelect => {
                match self.report.field(object, "functions").and_then(|v| self.report.list(v)) {
                    Some(list) => children.extend(list.iter().map(|child| Task::Function(child.place()))),
                    None => children.push(Task::Ready(Part::Failed)),
                }
            }
            _ => {}
        }
        Some(Step::Needs(children, Finish::Node(kind)))
    }

    /// Reads the fields that are not children. Each is read before any failure returns, so that one run
    /// reports them all.
    pub fn node(&mut self, object: Value<'_>, kind: Kind, parts: &[Part]) -> Option<Node> {
        let child = |index: usize| parts.get(index).and_then(|part| part.node());
        let is_old = self.graph.era == Era::Old;
        let report = &mut self.report;
        Some(match kind {
            Kind::Constant => {
                Node::Constant(report.value_at(object, if is_old { "argument" } else { "value" })?)
            }
            Kind::BlendAlpha => Node::BlendAlpha,
            Kind::BlendOffset => Node::BlendOffset,
            Kind::Beardifier => Node::Beardifier,
            Kind::EndOuterIslands => Node::EndOuterIslands,
            Kind::EndIslands => Node::EndIslands,
            Kind::BlendDensity => Node::BlendDensity(child(0)?),
            Kind::Unary(kind) => Node::Unary(kind, child(0)?),
            Kind::Cache(kind) => Node::Cache(kind, child(0)?),
            Kind::Round(kind) => Node::Round { kind, input: child(0)?, multiple: child(1) },
            Kind::Binary(kind) => Node::Binary(kind, child(0)?, child(1)?),
            Kind::Pow => Node::Pow { base: child(0)?, exponent: child(1)? },
            Kind::Lerp => Node::Lerp { alpha: child(0)?, first: child(1)?, second: child(2)? },
            Kind::Noise | Kind::ShiftedNoise => {
                if is_old && kind == Kind::Noise {
                    ignored_shifts(report, object);
                }
                let [xz, y] = ["xz_scale", "y_scale"].map(|key| report.double_at(object, key, ANY_NUMBER));
                let noise = self.noise_at(object, "noise", kind)?;
                Node::Noise { noise, xz_scale: xz?, y_scale: y?, shift: [0, 1, 2].map(child) }
            }
            Kind::Shift(shift) => {
                Node::Shift(shift, self.noise_at(object, if is_old { "argument" } else { "noise" }, kind)?)
            }
            Kind::WeirdScaledSampler => {
                let mapper = report.word_at(object, "rarity_value_mapper", &MAPPERS);
                let noise = self.noise_at(object, "noise", kind)?;
                Node::WeirdScaledSampler { input: child(0)?, noise, mapper: mapper? }
            }
            Kind::BlendedNoise => Node::BlendedNoise(self.blended_noise(object)?),
            Kind::DistanceToPoint => distance_to_point(report, object)?,
            Kind::Gradient => Node::Gradient(gradient(report, object)?),
            Kind::YClampedGradient => {
                let [from_y, to_y] = ["from_y", "to_y"].map(|key| report.integer_at(object, key, HEIGHTS));
                let [from, to] = ["from_value", "to_value"].map(|key| report.value_at(object, key));
                Node::YClampedGradient { from_y: from_y?, to_y: to_y?, from_value: from?, to_value: to? }
            }
            Kind::Spline => {
                let limits = spline_limits(report, object)?;
                Node::Spline { spline: parts[0].spline()?, limits }
            }
            Kind::Clamp => clamp(report, object, child(0))?,
            Kind::RangeChoice => {
                let [min, max] = ["min_inclusive", "max_exclusive"].map(|key| report.value_at(object, key));
                Node::RangeChoice {
                    input: child(0)?,
                    min_inclusive: min?,
                    max_exclusive: max?,
                    when_in_range: child(1)?,
                    when_out_of_range: child(2)?,
                }
            }
            Kind::IntervalSelect => interval_select(report, object, parts)?,
            Kind::Interpolated => {
                let [xz, y] = match is_old {
                    true => self.context.cell.map(Some),
                    false => {
                        ["cell_size_xz", "cell_size_y"].map(|key| report.integer_at(object, key, POSITIVE))
                    }
                };
                Node::Interpolated { input: child(0)?, cell_size_xz: xz?, cell_size_y: y? }
            }
            Kind::Slice => {
                let axis = report.word_at(object, "axis", &AXES);
                let coordinate = report.integer_at(object, "coordinate", ANY_INTEGER)?;
                Node::Slice { axis: axis?, coordinate, input: child(0)? }
            }
            Kind::FindTopSurface => {
                let lower_bound = report.integer_at(object, "lower_bound", HEIGHTS);
                let cell_height = report.integer_at(object, "cell_height", POSITIVE)?;
                Node::FindTopSurface {
                    density: child(0)?,
                    upper_bound: child(1)?,
                    lower_bound: lower_bound?,
                    cell_height,
                }
            }
            Kind::Slide => {
                let slides =
                    self.context.slides.or_else(|| self.needs_settings(object, "noise.top_slide"))?;
                Node::Slide { input: child(0)?, slides: Box::new(slides) }
            }
            Kind::ValueNoise => {
                let name = report.field(object, "name").and_then(|name| report.string(name));
                let period = report.double_at(object, "period", 1e-3..=1e9)?;
                Node::ValueNoise { name: name?.into(), period, shift: [0, 1].map(child) }
            }
            Kind::TerrainShaperSpline => unreachable!("the walk finishes it in two steps"),
        })
    }

    fn blended_noise(&mut self, object: Value<'_>) -> Option<BlendedNoise> {
        let is_bare = object.get("xz_scale").is_none();
        let is_1_18_2 = self.report.game == GameVersion::V1_18_2;
        match self.context.sampling {
            Some(sampling) if is_1_18_2 => return Some(sampling),
            Some(sampling) if is_bare => {
                let help = "give it the five fields of 1.19, or pass `--game 1.18.2`";
                self.report.refused(object, "`old_blended_noise` has no fields only in 1.18.2", help);
                return Some(sampling);
            }
            None if is_1_18_2 => return self.needs_settings(object, "noise.sampling"),
            _ => {}
        }
        let scales = self.report.blended_scales(object);
        let smear_scale_multiplier = self.report.double_at(object, "smear_scale_multiplier", 1.0..=8.0)?;
        Some(BlendedNoise { smear_scale_multiplier, ..scales? })
    }

    /// Reports that a node of 1.18.2 takes `field` from noise settings which do not have it.
    pub fn needs_settings<T>(&mut self, object: Value<'_>, field: &str) -> Option<T> {
        let error =
            object.error("needs-settings", format!("this node reads `{field}` of the noise settings"));
        self.report.fail(error.with_help("name noise settings of 1.18.2 with `--settings`"))
    }
}

impl Report {
    /// The four fields of `old_blended_noise` that 1.18.2 has in its settings.
    pub fn blended_scales(&mut self, object: Value<'_>) -> Option<BlendedNoise> {
        let keys = ["xz_scale", "y_scale", "xz_factor", "y_factor"];
        let [xz_scale, y_scale, xz_factor, y_factor] =
            keys.map(|key| self.double_at(object, key, 0.001..=1000.0));
        Some(BlendedNoise {
            xz_scale: xz_scale?,
            y_scale: y_scale?,
            xz_factor: xz_factor?,
            y_factor: y_factor?,
            smear_scale_multiplier: 1.0,
            cell: None,
        })
    }

    /// The `min_value` and `max_value` of 1.18.2's two spline types.
    pub fn limits(&mut self, object: Value<'_>) -> Option<[f64; 2]> {
        let [min, max] = ["min_value", "max_value"].map(|key| self.value_at(object, key));
        Some([min?, max?])
    }
}

fn ignored_shifts(report: &mut Report, object: Value<'_>) {
    if let Some(shift) = ["shift_x", "shift_y", "shift_z"].into_iter().find_map(|key| object.get(key)) {
        let warning = shift.warning("ignored-field", "`noise` ignores shifts before 26.3");
        report.add(warning.with_help("write `shifted_noise`, with all three shifts"));
    }
}

fn spline_limits(report: &mut Report, object: Value<'_>) -> Option<Option<[f64; 2]>> {
    if report.game != GameVersion::V1_18_2 {
        return Some(None);
    }
    if object.get("min_value").or(object.get("max_value")).is_none() {
        let help = "add them, or choose a later version with `--game`";
        report.refused(object, "a `spline` needs `min_value` and `max_value`", help);
        return Some(None);
    }
    report.limits(object).map(Some)
}

fn distance_to_point(report: &mut Report, object: Value<'_>) -> Option<Node> {
    let metric = report.word_at(object, "metric", &METRICS);
    let list = report.field(object, "point")?;
    let Ok(items) = <[_; 3]>::try_from(report.list(list)?) else {
        return report.invalid(list, "must have three numbers", "write `[x, y, z]`");
    };
    let [x, y, z] = items.map(|item| report.integer(item, ANY_INTEGER));
    Some(Node::DistanceToPoint { point: [x?, y?, z?], metric: metric? })
}

fn gradient(report: &mut Report, object: Value<'_>) -> Option<Gradient> {
    let axis = report.word_at(object, "axis", &AXES);
    let tiling =
        report.optional(object, "tiling").map_or(Some(Tiling::ClampToEdge), |v| report.word(v, &TILINGS));
    let [from_value, to_value] = ["from_value", "to_value"].map(|key| report.single_at(object, key, VALUES));
    let [from, to] =
        ["from_coordinate", "to_coordinate"].map(|key| report.integer_at(object, key, ANY_INTEGER));
    if from? == to? {
        let help = "move one of them, or write a `range_choice` for a step";
        return report.invalid(object.get("to_coordinate")?, "must differ from `from_coordinate`", help);
    }
    Some(Gradient {
        axis: axis?,
        tiling: tiling?,
        from_coordinate: from?,
        to_coordinate: to?,
        from_value: from_value?,
        to_value: to_value?,
    })
}

fn clamp(report: &mut Report, object: Value<'_>, input: Option<NodeId>) -> Option<Node> {
    if let Some(id) =
        object.get("input").filter(|input| input.as_str().is_some() && report.game < GameVersion::V26_2)
    {
        let help = "wrap the id in a node that changes nothing, such as `cache_once`";
        report.refused(id, "the `input` of a `clamp` may not be an id before 26.2", help);
    }
    let [min, max] = ["min", "max"].map(|key| report.value_at(object, key));
    if min? > max? && report.game.era() == Era::Modern {
        return report.invalid(object.get("min")?, "must not be above `max`", "swap the two");
    }
    Some(Node::Clamp { input: input?, min: min?, max: max? })
}

fn interval_select(report: &mut Report, object: Value<'_>, parts: &[Part]) -> Option<Node> {
    let list = report.field(object, "thresholds")?;
    let thresholds = report.list_of(list, Report::value)?;
    if let Some(index) = thresholds.windows(2).position(|pair| pair[0].total_cmp(&pair[1]).is_gt()) {
        let help = "sort the thresholds, and the functions with them";
        return report.invalid(list.items().nth(index + 1)?, "is below the one before it", help);
    }
    let functions = object.get("functions").filter(|functions| functions.is_array())?;
    let count = parts.len() - 1;
    if count < 2 {
        return report.invalid(
            functions,
            "must have at least two elements",
            "write a lone function as itself",
        );
    }
    if thresholds.len() != count - 1 {
        let rule =
            format!("must have one element fewer than the {count} `functions`, but has {}", thresholds.len());
        return report.invalid(list, &rule, "put one threshold between each two functions");
    }
    let functions = parts[1..].iter().map(|part| part.node()).collect::<Option<_>>()?;
    Some(Node::IntervalSelect { input: parts[0].node()?, thresholds: thresholds.into(), functions })
}
