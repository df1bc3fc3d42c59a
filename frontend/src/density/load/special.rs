//! The readers of the types whose fields depend on one another, on the version or on the noise settings.
//!
//! Each takes its keys and limits from its row. It reads all that it can before a failure returns, so that one
//! run reports every mistake.

use super::Reader;
pub(crate) use super::splines::terrain_shaper_spline;
use crate::density::graph::{BlendedNoise, Era, Gradient, Node, ValueLimits};
use crate::density::schema::Presence;
use crate::density::schema::rows::{MAX_VALUE, MIN_VALUE, SHIFTED_NOISE, row};
use crate::load::noises::NoiseUse;
use crate::load::report::Report;
use crate::source::json::Value;
use crate::version::GameVersion;

pub(crate) fn never_written(_: &mut Reader<'_, '_>) -> Option<Node> {
    unreachable!("no pack can name a type that no format has")
}

pub(crate) fn clamp(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [input, min_field, max_field] = row::Clamp::FIELDS;
    let game = reader.report().game;
    if let Some(id) = reader.written(input).filter(|input| input.as_str().is_some())
        && game < GameVersion::V26_2
    {
        let help = "wrap the id in a node that changes nothing, such as `cache_once`";
        reader.report().refused(id, "the `input` of a `clamp` may not be an id before 26.2", help);
    }
    let [min, max] = [min_field, max_field].map(|field| reader.read::<f64>(field));
    if min? > max? && game.era() == Era::Modern {
        let at = reader.written(min_field)?;
        return reader.report().invalid(at, "must not be above `max`", "swap the two");
    }
    Some(Node::Clamp { input: reader.read(input)?, min: min?, max: max? })
}

pub(crate) fn interval_select(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [input, thresholds_field, functions] = row::IntervalSelect::FIELDS;
    let input = reader.read(input);
    let thresholds: Box<[f64]> = reader.read(thresholds_field)?;
    let threshold_list = reader.written(thresholds_field)?;
    if let Some(index) = thresholds.windows(2).position(|pair| pair[0].total_cmp(&pair[1]).is_gt()) {
        let at = threshold_list.items().nth(index + 1)?;
        let help = "sort the thresholds, and the functions with them";
        return reader.report().invalid(at, "is below the one before it", help);
    }
    let function_list = reader.written(functions).filter(|list| list.is_array())?;
    let count = reader.parts.len();
    if count < 2 {
        let help = "write a lone function as itself";
        return reader.report().invalid(function_list, "must have at least two elements", help);
    }
    if thresholds.len() != count - 1 {
        let rule =
            format!("must have one element fewer than the {count} `functions`, but has {}", thresholds.len());
        return reader.report().invalid(
            threshold_list,
            &rule,
            "put one threshold between each two functions",
        );
    }
    Some(Node::IntervalSelect { input: input?, thresholds, functions: reader.read(functions)? })
}

pub(crate) fn spline(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [spline, min, max] = row::Spline::FIELDS;
    let limits = if !min.is_in_format(reader.report().game.major) {
        None
    } else if reader.written(min).is_none() && reader.written(max).is_none() {
        let help = "add them, or choose a later version with `--game`";
        reader.loader.report.refused(reader.object, "a `spline` needs `min_value` and `max_value`", help);
        None
    } else {
        Some(reader.value_limits()?)
    };
    Some(Node::Spline { spline: reader.read(spline)?, limits })
}

pub(crate) fn gradient(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [axis, tiling, from_field, to_field, from_value, to_value] = row::Gradient::FIELDS;
    let axis = reader.read(axis);
    let tiling = reader.read(tiling);
    let [from_value, to_value] = [from_value, to_value].map(|field| reader.read::<f64>(field));
    let [from, to] = [from_field, to_field].map(|field| reader.read::<i32>(field));
    if from? == to? {
        let at = reader.written(to_field)?;
        let help = "move one of them, or write a `range_choice` for a step";
        return reader.report().invalid(at, "must differ from `from_coordinate`", help);
    }
    Some(Node::Gradient(Gradient {
        axis: axis?,
        tiling: tiling?,
        from_coordinate: from?,
        to_coordinate: to?,
        // Only 26.3 has this type, so both were read as `f32`.
        from_value: from_value? as f32,
        to_value: to_value? as f32,
    }))
}

pub(crate) fn distance_to_point(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [point, metric] = row::DistanceToPoint::FIELDS;
    let metric = reader.read(metric);
    Some(Node::DistanceToPoint { point: reader.read(point)?, metric: metric? })
}

pub(crate) fn slide(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [input, ..] = row::Slide::FIELDS;
    let slides = reader.loader.context.slides.or_else(|| reader.needs_settings("noise.top_slide"))?;
    Some(Node::Slide { input: reader.read(input)?, slides: Box::new(slides) })
}

pub(crate) fn noise(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [noise, xz_scale, y_scale, shifts @ ..] = row::Noise::FIELDS;
    let era = reader.loader.graph.era;
    let mut unused = shifts.iter().filter(|shift| shift.presence(reader.known, era) == Presence::Unused);
    if let Some(shift) = unused.find_map(|&shift| reader.written(shift)) {
        let warning = shift.warning("ignored-field", "`noise` ignores shifts before 26.3");
        reader.report().add(warning.with_help("write `shifted_noise`, with all three shifts"));
    }
    let xz_scale = reader.read(xz_scale);
    let y_scale = reader.read(y_scale);
    let noise = match reader.known.name.id == SHIFTED_NOISE {
        true => reader.loader.noise_at(reader.object, noise.key(era), NoiseUse::Shifted),
        false => reader.read(noise),
    };
    let shift = shifts.map(|shift| reader.read::<Option<_>>(shift).flatten());
    Some(Node::Noise { noise: noise?, xz_scale: xz_scale?, y_scale: y_scale?, shift })
}

pub(crate) fn weird_scaled_sampler(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [input, noise, mapper] = row::WeirdScaledSampler::FIELDS;
    // The node's own mistakes come before those in the noise's file.
    let mapper = reader.read(mapper);
    let noise = reader.read(noise)?;
    Some(Node::WeirdScaledSampler { input: reader.read(input)?, noise, mapper: mapper? })
}

pub(crate) fn blended_noise(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [xz_scale, _, _, _, smear_scale_multiplier, ..] = row::BlendedNoise::FIELDS;
    let from_settings = reader.loader.context.sampling.map(Node::BlendedNoise);
    if !xz_scale.is_in_format(reader.report().game.major) {
        return from_settings.or_else(|| reader.needs_settings("noise.sampling"));
    }
    if from_settings.is_some() && reader.written(xz_scale).is_none() {
        let help = "give it the five fields of 1.19, or pass `--game 1.18.2`";
        reader.loader.report.refused(reader.object, "`old_blended_noise` has no fields only in 1.18.2", help);
        return from_settings;
    }
    let scales = reader.loader.report.blended_scales(reader.object);
    let smear_scale_multiplier = reader.read(smear_scale_multiplier)?;
    Some(Node::BlendedNoise(BlendedNoise { smear_scale_multiplier, ..scales? }))
}

pub(crate) fn value_noise(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [name, period, shifts @ ..] = row::ValueNoise::FIELDS;
    let name = reader.read(name);
    let period = reader.read(period)?;
    Some(Node::ValueNoise {
        name: name?,
        period,
        shift: shifts.map(|shift| reader.read::<Option<_>>(shift).flatten()),
    })
}

pub(crate) fn mod_div(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [numerator, denominator, fallback, min_field, max_field] = row::ModDiv::FIELDS;
    let has_limits = reader.written(min_field).or(reader.written(max_field)).is_some();
    let mut limit =
        |field, default| reader.written(field).map_or(Some(default), |_| reader.read::<f64>(field));
    let min = limit(min_field, ValueLimits::OF_QUOTIENT.min);
    let max = limit(max_field, ValueLimits::OF_QUOTIENT.max)?;
    Some(Node::ModDiv {
        numerator: reader.read(numerator)?,
        denominator: reader.read(denominator)?,
        fallback: reader.read(fallback)?,
        limits: has_limits.then_some(ValueLimits { min: min?, max }),
    })
}

pub(crate) fn interpolated(reader: &mut Reader<'_, '_>) -> Option<Node> {
    let [input, sizes @ ..] = row::Interpolated::FIELDS;
    let [width, height] = match reader.loader.graph.era {
        Era::Old => reader.loader.context.cell.map(Some),
        Era::Modern => sizes.map(|size| reader.read(size)),
    };
    Some(Node::Interpolated { input: reader.read(input)?, cell_size_xz: width?, cell_size_y: height? })
}

impl Reader<'_, '_> {
    /// Reports that a node of 1.18.2 takes `path` from noise settings which do not have it.
    pub(super) fn needs_settings<T>(&mut self, path: &str) -> Option<T> {
        let message = format!("this node reads `{path}` of the noise settings");
        let error = self.object.error("needs-settings", message);
        self.report().fail(error.with_help("name noise settings of 1.18.2 with `--settings`"))
    }

    /// The limits of 1.18.2's two spline types.
    pub(super) fn value_limits(&mut self) -> Option<ValueLimits> {
        let [min, max] = [MIN_VALUE, MAX_VALUE].map(|field| self.read(field));
        Some(ValueLimits { min: min?, max: max? })
    }
}

impl Report {
    /// The four fields of `old_blended_noise` that 1.18.2 has in its settings.
    pub fn blended_scales(&mut self, object: Value<'_>) -> Option<BlendedNoise> {
        let [xz_scale, y_scale, xz_factor, y_factor, ..] = row::BlendedNoise::FIELDS;
        let [xz_scale, y_scale, xz_factor, y_factor] =
            [xz_scale, y_scale, xz_factor, y_factor].map(|field| self.number_field(object, field));
        Some(BlendedNoise {
            xz_scale: xz_scale?,
            y_scale: y_scale?,
            xz_factor: xz_factor?,
            y_factor: y_factor?,
            smear_scale_multiplier: 1.0,
            cell: None,
        })
    }
}
