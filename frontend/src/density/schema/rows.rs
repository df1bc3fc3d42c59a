//! Every node type, declared once. `docs/contributing.md` says how to add one.
//!
//! A row is a variant of [`Node`]. Each of its fields is followed by the JSON fields that it holds. Then come:
//!
//! - `types`: the names that packs give it, and the versions that have them;
//! - `axes`: the coordinates that the game takes it to read, apart from those of its children;
//! - `read`: a reader of its own, if reading each field by itself is not enough.
//!
//! What a node means is in [`crate::density::nodes`].

#![expect(missing_docs, reason = "variants and fields carry the names that packs use; see docs/nodes.md")]

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::OwnAxes::{Fixes, Reads, Searches};
use super::contents::{Contents, Stored, Word};
use super::declare::{kinds, node_types, words};
use super::field::*;
use super::{NEVER, OwnAxes, Row, TypeName};
use crate::axes::{Axes, Axis};
use crate::density::graph::{self, NodeId, NoiseId, ShaperInputs, Slides, SplineId, ValueLimits};
use crate::density::host::NodeFunction;
use crate::density::load::special;
use crate::density::nodes::Rules;
use crate::load::fields::{ANY_INTEGER, ANY_NUMBER, POSITIVE};
use crate::load::noises::NoiseUse;
use crate::version::GameVersion;

node_types! {
    // Arithmetic.

    Unary(
        kind: UnaryKind = TYPE;
        input: NodeId = INPUT;
    ) => {
        types: UnaryKind::NAMES,
        axes: Reads(Axes::NONE),
    }

    Constant(
        number: f64 = value("value").was("argument");
    ) => {
        types: &[always("constant")],
        axes: Reads(Axes::NONE),
    }

    Binary(
        kind: BinaryKind = TYPE;
        left: NodeId = LEFT;
        right: NodeId = RIGHT;
    ) => {
        types: BinaryKind::NAMES,
        axes: Reads(Axes::NONE),
    }

    Round {
        kind: RoundKind = TYPE;
        input: NodeId = function("input");
        multiple: Option<NodeId> = function("multiple").optional();
    } => {
        types: RoundKind::NAMES,
        axes: Reads(Axes::NONE),
    }

    Pow {
        base: NodeId = function("base");
        exponent: NodeId = function("exponent");
    } => {
        types: &[modern("pow", "write `square` or `cube`")],
        axes: Reads(Axes::NONE),
    }

    Lerp {
        alpha: NodeId = function("alpha");
        first: NodeId = function("first");
        second: NodeId = function("second");
    } => {
        types: &[modern("lerp", "write it out with `add` and `mul`")],
        axes: Reads(Axes::NONE),
    }

    Clamp {
        input: NodeId = function("input");
        min: f64 = value("min");
        max: f64 = value("max");
    } => {
        types: &[always("clamp")],
        axes: Reads(Axes::NONE),
        read: special::clamp,
    }

    /// Rounds an old-era value to `f32`, inside the expansion of a `terrain_shaper_spline`. One `f32` sum or
    /// product is the `f64` one rounded like this.
    Narrow(
        input: NodeId = function("input");
    ) => {
        types: &[internal("narrow")],
        axes: Reads(Axes::NONE),
    }

    // Choices and splines.

    RangeChoice {
        input: NodeId = function("input");
        min_inclusive: f64 = value("min_inclusive");
        max_exclusive: f64 = value("max_exclusive");
        when_in_range: NodeId = function("when_in_range").branch();
        when_out_of_range: NodeId = function("when_out_of_range").branch();
    } => {
        types: &[always("range_choice")],
        axes: Reads(Axes::NONE),
    }

    IntervalSelect {
        input: NodeId = function("input");
        thresholds: Box<[f64]> = values("thresholds");
        functions: Box<[NodeId]> = functions("functions").branch();
    } => {
        types: &[between(GameVersion::INTERVAL_SELECT..NEVER, "interval_select", "nest `range_choice` nodes")],
        axes: Reads(Axes::NONE),
        read: special::interval_select,
    }

    Spline {
        spline: SplineId = spline("spline");
        limits: Option<ValueLimits> = MIN_VALUE, MAX_VALUE;
    } => {
        types: &[always("spline")],
        axes: Reads(Axes::NONE),
        read: special::spline,
    }

    /// `expansion` is the same function in other node types, and gives the value, range and axes.
    TerrainShaperSpline {
        name: ShaperSpline = word("spline");
        inputs: ShaperInputs = function("continentalness"), function("erosion"), function("weirdness");
        limits: ValueLimits = MIN_VALUE, MAX_VALUE;
        expansion: NodeId = derived("expansion");
    } => {
        types: &[between(ONLY_1_18_2, "terrain_shaper_spline", "write a `spline`")],
        axes: Reads(Axes::NONE),
        read: special::terrain_shaper_spline,
    }

    // Functions of the position.

    Gradient(
        gradient: graph::Gradient =
            word("axis"),
            word_or("tiling", "clamp_to_edge"),
            integer("from_coordinate", ANY_INTEGER),
            integer("to_coordinate", ANY_INTEGER),
            value("from_value"),
            value("to_value");
    ) => {
        types: &[modern("gradient", "write `y_clamped_gradient`")],
        axes: Reads(Axes::of(gradient.axis)),
        read: special::gradient,
    }

    YClampedGradient {
        from_y: i32 = integer("from_y", HEIGHTS);
        to_y: i32 = integer("to_y", HEIGHTS);
        from_value: f64 = value("from_value");
        to_value: f64 = value("to_value");
    } => {
        types: &[old("y_clamped_gradient", "write a `gradient` on the axis y")],
        axes: Reads(Axes::Y),
    }

    DistanceToPoint {
        point: [i32; 3] = point("point");
        metric: Metric = word("metric");
    } => {
        types: &[modern("distance_to_point", NOTHING)],
        axes: Reads(Axes::XYZ),
        read: special::distance_to_point,
    }

    /// `slides` come from the noise settings.
    Slide {
        input: NodeId = INPUT;
        slides: Box<Slides> =
            derived("top_target"), derived("top_size"), derived("top_offset"),
            derived("bottom_target"), derived("bottom_size"), derived("bottom_offset"),
            derived("cell_height"), derived("min_y"), derived("height");
    } => {
        types: &[between(ONLY_1_18_2, "slide", "blend toward the targets with gradients on y")],
        axes: Reads(Axes::Y),
        read: special::slide,
    }

    // Noises.

    Noise {
        noise: NoiseId = noise("noise", NoiseUse::Plain);
        xz_scale: f64 = number("xz_scale", ANY_NUMBER);
        y_scale: f64 = number("y_scale", ANY_NUMBER);
        shift: [Option<NodeId>; 3] =
            function("shift_x").optional_or_in(SHIFTED_NOISE),
            function("shift_y").optional_or_in(SHIFTED_NOISE),
            function("shift_z").optional_or_in(SHIFTED_NOISE);
    } => {
        types: &[always("noise"), old(SHIFTED_NOISE, "write `noise`, with the same fields").renamed_to("noise")],
        axes: Reads(unless_zero(*xz_scale, Axes::XZ) | unless_zero(*y_scale, Axes::Y)),
        read: special::noise,
    }

    Shift(
        kind: ShiftKind = TYPE;
        noise: NoiseId = noise("noise", NoiseUse::Offset).was("argument");
    ) => {
        types: ShiftKind::NAMES,
        axes: Reads(match kind {
            ShiftKind::Shift => Axes::XYZ,
            ShiftKind::ShiftA | ShiftKind::ShiftB => Axes::XZ,
        }),
    }

    WeirdScaledSampler {
        input: NodeId = function("input");
        noise: NoiseId = noise("noise", NoiseUse::Plain);
        mapper: RarityMapper = word("rarity_value_mapper");
    } => {
        types: &[between(
            0..GameVersion::INTERVAL_SELECT,
            "weird_scaled_sampler",
            "write an `interval_select` of scaled noises",
        )],
        axes: Reads(Axes::XYZ),
        read: special::weird_scaled_sampler,
    }

    /// 1.18.2 takes all of it from the noise settings.
    BlendedNoise(
        noise: graph::BlendedNoise =
            number("xz_scale", BLENDED_SCALES).only_in(SINCE_1_19),
            number("y_scale", BLENDED_SCALES).only_in(SINCE_1_19),
            number("xz_factor", BLENDED_SCALES).only_in(SINCE_1_19),
            number("y_factor", BLENDED_SCALES).only_in(SINCE_1_19),
            number("smear_scale_multiplier", 1.0..=8.0).only_in(SINCE_1_19),
            derived("cell_width"),
            derived("cell_height");
    ) => {
        types: &[always("old_blended_noise")],
        axes: Reads(Axes::XYZ),
        read: special::blended_noise,
    }

    EndOuterIslands => {
        types: &[modern("end_outer_islands", "write `end_islands`")],
        axes: Reads(Axes::XZ),
    }

    EndIslands => {
        types: &[old(
            "end_islands",
            "refer to `minecraft:end/islands`, as `orogen port` does: it is the `max` of `end_outer_islands` and \
             the main island, which is now a `distance_to_point`",
        )],
        axes: Reads(Axes::XZ),
    }

    /// Not the game's. It is in [0, 1], and is sampled at `(X / period + shift[0], Z / period + shift[1])` in
    /// `f64`. `name` seeds it, together with the world's seed.
    ValueNoise {
        name: Arc<str> = text("name");
        period: f64 = number("period", 1e-3..=1e9);
        shift: [Option<NodeId>; 2] = function("shift_x").optional(), function("shift_z").optional();
    } => {
        types: &[always("orogen:value_noise")],
        axes: Reads(Axes::XZ),
        read: special::value_noise,
    }

    // The simplest types of the mod More Density Functions. Their keys are the same in both eras.

    ModPosition(
        kind: ModPositionKind = TYPE;
    ) => {
        types: ModPositionKind::NAMES,
        axes: Reads(match kind {
            ModPositionKind::X => Axes::of(Axis::X),
            ModPositionKind::Z => Axes::of(Axis::Z),
            ModPositionKind::Radius => Axes::XZ,
        }),
    }

    ModSubtract {
        left: NodeId = function("argument1");
        right: NodeId = function("argument2");
    } => {
        types: &[always("moredfs:subtract")],
        axes: Reads(Axes::NONE),
    }

    ModSignum(
        input: NodeId = function("argument");
    ) => {
        types: &[always("moredfs:signum")],
        axes: Reads(Axes::NONE),
    }

    /// A negative input gives `fallback`, or else 0.
    ModSqrt {
        input: NodeId = function("argument");
        fallback: Option<NodeId> = FALLBACK;
    } => {
        types: &[always("moredfs:sqrt")],
        axes: Reads(Axes::NONE),
    }

    /// A denominator of 0 gives `fallback`, or else 0. `limits` hold only a true quotient.
    ModDiv {
        numerator: NodeId = function("numerator");
        denominator: NodeId = function("denominator");
        fallback: Option<NodeId> = FALLBACK;
        limits: Option<ValueLimits> = value("min_output").optional(), value("max_output").optional();
    } => {
        types: &[always("moredfs:div")],
        axes: Reads(Axes::NONE),
        read: special::mod_div,
    }

    // Nodes that read their input somewhere else, or remember it.

    /// The function in another file. Only a parsed graph has these.
    Reference {
        id: Arc<str> = derived("id");
        target: NodeId = derived("target");
    } => {
        types: &[internal("reference")],
        axes: Reads(Axes::NONE),
        read: special::never_written,
    }

    Cache(
        kind: CacheKind = TYPE;
        input: NodeId = INPUT;
    ) => {
        types: CacheKind::NAMES,
        axes: Reads(Axes::NONE),
    }

    /// 26.3's `cache` in a rewritten graph, where equal inputs have the same number.
    NumberedCache {
        number: u32 = derived("number");
        input: NodeId = function("input");
    } => {
        types: &[internal("cache")],
        axes: Reads(Axes::NONE),
        read: special::never_written,
    }

    /// In the old era the cell sizes are those of the noise settings.
    Interpolated {
        input: NodeId = INPUT;
        cell_size_xz: i32 = integer("cell_size_xz", POSITIVE).only_in(MODERN);
        cell_size_y: i32 = integer("cell_size_y", POSITIVE).only_in(MODERN);
    } => {
        types: &[always("interpolated")],
        axes: Reads(Axes::NONE),
        read: special::interpolated,
    }

    Slice {
        axis: Axis = word("axis");
        coordinate: i32 = integer("coordinate", ANY_INTEGER);
        input: NodeId = function("input");
    } => {
        types: &[modern("slice", NOTHING)],
        axes: Fixes(*axis),
    }

    FindTopSurface {
        density: NodeId = function("density");
        upper_bound: NodeId = function("upper_bound");
        lower_bound: i32 = integer("lower_bound", HEIGHTS);
        cell_height: i32 = integer("cell_height", POSITIVE);
    } => {
        types: &[between(GameVersion::TOP_SURFACE..NEVER, "find_top_surface", NOTHING)],
        axes: Searches { upper_bound: *upper_bound },
    }

    // What the host supplies.

    BlendAlpha => {
        types: &[always("blend_alpha")],
        axes: Reads(Axes::XZ),
    }

    BlendOffset => {
        types: &[always("blend_offset")],
        axes: Reads(Axes::XZ),
    }

    BlendDensity(
        input: NodeId = INPUT;
    ) => {
        types: &[always("blend_density")],
        axes: Reads(Axes::NONE),
    }

    Beardifier => {
        types: &[always("beardifier")],
        axes: Reads(Axes::XYZ),
    }

    /// A type that the host registered, and reads the fields of.
    Host {
        type_id: Arc<str> = TYPE;
        function: Arc<dyn NodeFunction> = derived("function");
        children: Box<[NodeId]> = derived("children");
    } => {
        types: &[internal("host")],
        axes: Reads(function.axes()),
        read: special::never_written,
    }
}

kinds! {
    UnaryKind {
        Abs = always("abs");
        Square = always("square");
        Cube = always("cube");
        Sqrt = modern("sqrt", NOTHING);
        HalfNegative = always("half_negative");
        QuarterNegative = always("quarter_negative");
        Reciprocal =
            modern("reciprocal", "write `invert`"),
            between(GameVersion::TOP_SURFACE..MODERN.start, "invert", "26.3 calls it `reciprocal`")
                .renamed_to("reciprocal");
        Negate = modern("negate", "write a `mul` by -1");
        Squeeze = always("squeeze");
        Log = modern("log", NOTHING);
        Sign = modern("sign", "write a `range_choice`");
    }

    BinaryKind {
        Add = always("add");
        Sub = modern("sub", "write an `add` with a `mul` by -1");
        Mul = always("mul");
        Div = modern("div", "write a `mul` with an `invert`");
        Min = always("min");
        Max = always("max");
    }

    RoundKind {
        Floor = modern("floor", NOTHING);
        Round = modern("round", NOTHING);
        Ceil = modern("ceil", NOTHING);
        Truncate = modern("truncate", NOTHING);
    }

    ShiftKind {
        Shift = always("shift");
        ShiftA = always("shift_a");
        ShiftB = always("shift_b");
    }

    CacheKind {
        Cache = modern("cache", "write `cache_once`, `cache_2d` or `flat_cache`");
        Flat = old(
            "flat_cache",
            "`cache` changes values here, since it reads its input at the block, and not at y = 0 with x and z \
             rounded down to multiples of 4: `orogen port` rewrites it, and says where that matters",
        );
        TwoD = old("cache_2d", WRITE_CACHE);
        Once = old("cache_once", WRITE_CACHE);
        AllInCell = old("cache_all_in_cell", WRITE_CACHE);
    }

    ModPositionKind {
        X = always("moredfs:x");
        Z = always("moredfs:z");
        Radius = always("moredfs:radius");
    }
}

words! {
    Metric {
        Euclidean = "euclidean";
        EuclideanSquared = "euclidean_squared";
        Manhattan = "manhattan";
        Chebyshev = "chebyshev";
    }

    Tiling {
        ClampToEdge = "clamp_to_edge";
        Repeat = "repeat";
        MirroredRepeat = "mirrored_repeat";
    }

    RarityMapper {
        Type1 = "type_1";
        Type2 = "type_2";
    }

    /// The splines in the `terrain_shaper` of 1.18.2's noise settings.
    ShaperSpline {
        Offset = "offset";
        Factor = "factor";
        Jaggedness = "jaggedness";
    }
}

const INPUT: Field = function("input").was("argument");
const FALLBACK: Field = function("error_argument").optional();
pub(crate) const LEFT: Field = function("left").was("argument1");
pub(crate) const RIGHT: Field = function("right").was("argument2");
pub(crate) const MIN_VALUE: Field = value("min_value").only_in(ONLY_1_18_2);
pub(crate) const MAX_VALUE: Field = value("max_value").only_in(ONLY_1_18_2);

/// Twice the heights that a world can have, which is what the game allows in a node.
const HEIGHTS: RangeInclusive<i32> = -4064..=4062;
const BLENDED_SCALES: RangeInclusive<f64> = 0.001..=1000.0;

const ONLY_1_18_2: Range<u32> = 0..GameVersion::V1_19.major;
const SINCE_1_19: Range<u32> = GameVersion::V1_19.major..NEVER;
const MODERN: Range<u32> = GameVersion::MODERN..NEVER;

pub(crate) const SHIFTED_NOISE: &str = "shifted_noise";
const NOTHING: &str = "no type does the same here";
const WRITE_CACHE: &str = "write `cache`";

/// A type of every version.
const fn always(id: &'static str) -> TypeName {
    between(0..NEVER, id, "")
}

/// A type that came with 26.3. `instead` says what to write before it.
const fn modern(id: &'static str, instead: &'static str) -> TypeName {
    between(MODERN, id, instead)
}

/// A type that 26.3 dropped. `instead` says what to write there.
const fn old(id: &'static str, instead: &'static str) -> TypeName {
    between(0..MODERN.start, id, instead)
}

/// A type of these pack formats.
const fn between(formats: Range<u32>, id: &'static str, instead: &'static str) -> TypeName {
    TypeName { id, latest_id: id, formats, instead }
}

/// A node that no pack can name. Listings call it `id`.
const fn internal(id: &'static str) -> TypeName {
    between(0..0, id, "")
}

/// A coordinate that is multiplied by zero is not read.
fn unless_zero(scale: f64, axes: Axes) -> Axes {
    if scale == 0.0 { Axes::NONE } else { axes }
}
