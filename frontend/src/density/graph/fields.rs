//! Every node as a type name and a list of fields, for passes that treat all types alike.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{
    BinaryKind, CacheKind, Metric, Node, NodeId, NoiseId, RarityMapper, RoundKind, ShiftKind, SplineId,
    Tiling, UnaryKind,
};

/// The value of a field. Two nodes with equal fields are the same function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Field<'a> {
    /// An optional field that was left out.
    Absent,
    /// The bits of an `f64`.
    Number(u64),
    Integer(i64),
    Word(&'a str),
    Child(NodeId),
    Noise(NoiseId),
    Spline(SplineId),
    /// The address of a host's function.
    Identity(usize),
}

/// A node's fields under their names. The first is `type`, and the items of a list share a name.
pub(crate) type Fields<'a> = SmallVec<[(&'static str, Field<'a>); 8]>;

impl From<f64> for Field<'_> {
    fn from(value: f64) -> Self {
        Self::Number(value.to_bits())
    }
}

impl From<i32> for Field<'_> {
    fn from(value: i32) -> Self {
        Self::Integer(value.into())
    }
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(value: &'a str) -> Self {
        Self::Word(value)
    }
}

impl From<NodeId> for Field<'_> {
    fn from(value: NodeId) -> Self {
        Self::Child(value)
    }
}

impl From<NoiseId> for Field<'_> {
    fn from(value: NoiseId) -> Self {
        Self::Noise(value)
    }
}

impl<T: Into<Self>> From<Option<T>> for Field<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

macro_rules! fields {
    ($type:expr $(, $name:ident: $value:expr)* $(,)?) => {
        smallvec![("type", Field::Word($type)) $(, (stringify!($name), Field::from($value)))*]
    };
}

fn with_list<'a, T: Copy + Into<Field<'a>>>(
    mut fields: Fields<'a>,
    name: &'static str,
    list: &[T],
) -> Fields<'a> {
    fields.extend(list.iter().map(|&item| (name, item.into())));
    fields
}

impl Node {
    /// Everything that decides what the node computes.
    pub(crate) fn fields(&self) -> Fields<'_> {
        match *self {
            Self::Constant(value) => fields!("constant", value: value),
            Self::Reference { ref id, target } => fields!("reference", id: &**id, target: target),
            Self::BlendAlpha => fields!("blend_alpha"),
            Self::BlendOffset => fields!("blend_offset"),
            Self::Beardifier => fields!("beardifier"),
            Self::BlendDensity(input) => fields!("blend_density", input: input),
            Self::Noise { noise, xz_scale, y_scale, shift: [x, y, z] } => fields!(
                "noise", noise: noise, xz_scale: xz_scale, y_scale: y_scale, shift_x: x, shift_y: y, shift_z: z
            ),
            Self::Shift(kind, noise) => fields!(shift_word(kind), noise: noise),
            Self::BlendedNoise(ref noise) => fields!(
                "old_blended_noise",
                xz_scale: noise.xz_scale,
                y_scale: noise.y_scale,
                xz_factor: noise.xz_factor,
                y_factor: noise.y_factor,
                smear_scale_multiplier: noise.smear_scale_multiplier,
                cell_width: noise.cell.map(|cell| cell[0]),
                cell_height: noise.cell.map(|cell| cell[1]),
            ),
            Self::EndOuterIslands => fields!("end_outer_islands"),
            Self::DistanceToPoint { point: [x, y, z], metric } => {
                fields!("distance_to_point", x: x, y: y, z: z, metric: metric_word(metric))
            }
            Self::Gradient(ref gradient) => fields!(
                "gradient",
                axis: gradient.axis.name(),
                tiling: tiling_word(gradient.tiling),
                from_coordinate: gradient.from_coordinate,
                to_coordinate: gradient.to_coordinate,
                from_value: f64::from(gradient.from_value),
                to_value: f64::from(gradient.to_value),
            ),
            Self::Unary(kind, input) => fields!(unary_word(kind), input: input),
            Self::Round { kind, input, multiple } => {
                fields!(round_word(kind), input: input, multiple: multiple)
            }
            Self::Binary(kind, left, right) => fields!(binary_word(kind), left: left, right: right),
            Self::Pow { base, exponent } => fields!("pow", base: base, exponent: exponent),
            Self::Spline { spline, limits } => fields!(
                "spline",
                spline: Field::Spline(spline),
                min_value: limits.map(|limits| limits[0]),
                max_value: limits.map(|limits| limits[1]),
            ),
            Self::Lerp { alpha, first, second } => {
                fields!("lerp", alpha: alpha, first: first, second: second)
            }
            Self::Clamp { input, min, max } => fields!("clamp", input: input, min: min, max: max),
            Self::RangeChoice { input, min_inclusive, max_exclusive, when_in_range, when_out_of_range } => {
                fields!(
                    "range_choice",
                    input: input,
                    min_inclusive: min_inclusive,
                    max_exclusive: max_exclusive,
                    when_in_range: when_in_range,
                    when_out_of_range: when_out_of_range,
                )
            }
            Self::IntervalSelect { input, ref thresholds, ref functions } => {
                let fields = with_list(fields!("interval_select", input: input), "thresholds", thresholds);
                with_list(fields, "functions", functions)
            }
            Self::Cache(CacheKind::Prepared(number), input) => {
                fields!("cache", number: Field::Integer(number.into()), input: input)
            }
            Self::Cache(CacheKind::Cache, input) => fields!("cache", input: input),
            Self::Cache(CacheKind::Flat, input) => fields!("flat_cache", input: input),
            Self::Cache(CacheKind::TwoD, input) => fields!("cache_2d", input: input),
            Self::Cache(CacheKind::Once, input) => fields!("cache_once", input: input),
            Self::Cache(CacheKind::AllInCell, input) => fields!("cache_all_in_cell", input: input),
            Self::Interpolated { input, cell_size_xz, cell_size_y } => {
                fields!("interpolated", input: input, cell_size_xz: cell_size_xz, cell_size_y: cell_size_y)
            }
            Self::Slice { axis, coordinate, input } => {
                fields!("slice", axis: axis.name(), coordinate: coordinate, input: input)
            }
            Self::FindTopSurface { density, upper_bound, lower_bound, cell_height } => fields!(
                "find_top_surface",
                density: density,
                upper_bound: upper_bound,
                lower_bound: lower_bound,
                cell_height: cell_height,
            ),
            Self::EndIslands => fields!("end_islands"),
            Self::YClampedGradient { from_y, to_y, from_value, to_value } => {
                fields!("y_clamped_gradient", from_y: from_y, to_y: to_y, from_value: from_value, to_value: to_value)
            }
            Self::WeirdScaledSampler { input, noise, mapper } => {
                fields!("weird_scaled_sampler", input: input, noise: noise, rarity_value_mapper: mapper_word(mapper))
            }
            Self::Slide { input, ref slides } => fields!(
                "slide",
                input: input,
                top_target: slides.top.target,
                top_size: slides.top.size,
                top_offset: slides.top.offset,
                bottom_target: slides.bottom.target,
                bottom_size: slides.bottom.size,
                bottom_offset: slides.bottom.offset,
                cell_height: slides.cell_height,
                min_y: slides.min_y,
                height: slides.height,
            ),
            Self::TerrainShaperSpline { name, expansion, .. } => {
                fields!("terrain_shaper_spline", spline: name, expansion: expansion)
            }
            Self::Narrow(input) => fields!("narrow", input: input),
            Self::ValueNoise { ref name, period, shift: [x, z] } => {
                fields!("orogen:value_noise", name: &**name, period: period, shift_x: x, shift_z: z)
            }
            Self::Host { ref type_id, ref function, ref children } => {
                let identity = Field::Identity(Arc::as_ptr(function).addr());
                with_list(fields!(type_id, function: identity), "children", children)
            }
        }
    }

    /// Replaces each child that [`Self::fields`] lists. A spline's coordinates are not among them.
    pub(crate) fn replace_children(&mut self, mut replace: impl FnMut(NodeId) -> NodeId) {
        let children: SmallVec<[&mut NodeId; 4]> = match self {
            Self::Constant(_)
            | Self::BlendAlpha
            | Self::BlendOffset
            | Self::Beardifier
            | Self::Shift(..)
            | Self::BlendedNoise(_)
            | Self::EndOuterIslands
            | Self::DistanceToPoint { .. }
            | Self::Gradient(_)
            | Self::Spline { .. }
            | Self::EndIslands
            | Self::YClampedGradient { .. } => return,
            Self::Reference { target: input, .. }
            | Self::BlendDensity(input)
            | Self::Unary(_, input)
            | Self::Clamp { input, .. }
            | Self::Cache(_, input)
            | Self::Interpolated { input, .. }
            | Self::Slice { input, .. }
            | Self::WeirdScaledSampler { input, .. }
            | Self::Slide { input, .. }
            | Self::TerrainShaperSpline { expansion: input, .. }
            | Self::Narrow(input) => smallvec![input],
            Self::Binary(_, a, b)
            | Self::Pow { base: a, exponent: b }
            | Self::FindTopSurface { density: a, upper_bound: b, .. } => smallvec![a, b],
            Self::Lerp { alpha: a, first: b, second: c }
            | Self::RangeChoice { input: a, when_in_range: b, when_out_of_range: c, .. } => {
                smallvec![a, b, c]
            }
            Self::Round { input, multiple, .. } => [input].into_iter().chain(multiple).collect(),
            Self::IntervalSelect { input, functions, .. } => [input].into_iter().chain(functions).collect(),
            Self::Noise { shift, .. } => shift.iter_mut().flatten().collect(),
            Self::ValueNoise { shift, .. } => shift.iter_mut().flatten().collect(),
            Self::Host { children, .. } => children.iter_mut().collect(),
        };
        for child in children {
            *child = replace(*child);
        }
    }
}

fn shift_word(kind: ShiftKind) -> &'static str {
    ["shift", "shift_a", "shift_b"][kind as usize]
}

fn unary_word(kind: UnaryKind) -> &'static str {
    [
        "abs",
        "square",
        "cube",
        "sqrt",
        "half_negative",
        "quarter_negative",
        "reciprocal",
        "negate",
        "squeeze",
        "log",
        "sign",
    ][kind as usize]
}

fn round_word(kind: RoundKind) -> &'static str {
    ["floor", "round", "ceil", "truncate"][kind as usize]
}

fn binary_word(kind: BinaryKind) -> &'static str {
    ["add", "sub", "mul", "div", "min", "max"][kind as usize]
}

fn metric_word(metric: Metric) -> &'static str {
    ["euclidean", "euclidean_squared", "manhattan", "chebyshev"][metric as usize]
}

fn tiling_word(tiling: Tiling) -> &'static str {
    ["clamp_to_edge", "repeat", "mirrored_repeat"][tiling as usize]
}

fn mapper_word(mapper: RarityMapper) -> &'static str {
    ["type_1", "type_2"][mapper as usize]
}
