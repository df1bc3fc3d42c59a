//! The nodes of 1.18.2 that read their numbers from the noise settings.
//!
//! As in `expansions`, a method gives `None` and leaves the node alone if something is missing.

use super::Porter;
use super::context::{Cell, Context};
use super::functions::Pending;
use super::json::Id;
use crate::source::json::Value;
use crate::version::GameVersion;

/// The least scale and the greatest smear that `old_blended_noise` takes.
const LEAST_SCALE: f64 = 0.001;
const GREATEST_SMEAR: i32 = 8;

/// The peaks and valleys of the weirdness `$0`.
const RIDGES: &str = r#"{"type": "mul", "left": -3, "right": {"type": "add", "left": -0.33333334, "right":
    {"type": "abs", "input": {"type": "add", "left": -0.6666667, "right": {"type": "abs", "input": "$0"}}}}}"#;
/// `$3` from the height `$0` outward, and `$2` from `$1` inward.
const PULL: &str = r#"{"type": "lerp",
    "alpha": {"type": "gradient", "axis": "y",
        "from_coordinate": "$0", "to_coordinate": "$1", "from_value": 0, "to_value": 1},
    "first": "$3",
    "second": "$2"}"#;

impl Porter<'_> {
    pub(super) fn slide(&mut self, node: Id, context: Context) -> Option<()> {
        let shape = self.survey.shapes.get(context)?;
        let [input] = self.take_all(node, ["input"])?;
        let slid = self.slid(input, shape.value());
        // With no slide at either end that is the input itself, which is queued and so must stay where it is.
        let new = if slid == input { self.plus_zero(input) } else { slid };
        self.replace(node, new);
        Some(())
    }

    /// `input`, pulled toward the targets of the slides in `noise`.
    pub(super) fn slid(&mut self, input: Id, noise: Value<'_>) -> Id {
        let integer =
            |object: Value<'_>, key| f64::from(object.get(key).and_then(Value::as_i32).unwrap_or(0));
        let cell_height = f64::from(Cell::of(noise).height);
        let in_whole_cells = |blocks: f64| (blocks / cell_height).floor() * cell_height;
        let bottom = in_whole_cells(integer(noise, "min_y"));
        let top = bottom + in_whole_cells(integer(noise, "height"));
        let mut value = input;
        for (key, end, inward) in [("top_slide", top, -cell_height), ("bottom_slide", bottom, cell_height)] {
            let Some(slide) = noise.get(key).filter(|&slide| integer(slide, "size") > 0.0) else { continue };
            let Some(target) = slide.get("target").and_then(|target| self.copy_of(target)) else { continue };
            let outer = end + inward * integer(slide, "offset");
            let inner = outer + inward * integer(slide, "size");
            let parts = [self.json.number(outer), self.json.number(inner), value, target];
            value = self.json.template(PULL, &parts);
        }
        value
    }

    /// A spline with `min_value` and `max_value`, which later versions ignore.
    pub(super) fn limited_spline(&mut self, node: Id) -> Option<()> {
        if self.old.game() != GameVersion::V1_18_2 {
            return Some(());
        }
        let [spline, min, max] = self.take_all(node, ["spline", "min_value", "max_value"])?;
        let spline = self.json.template(r#"{"type": "spline", "spline": "$0"}"#, &[spline]);
        let limited = self.clamped(spline, min, max);
        self.replace(node, limited);
        Some(())
    }

    /// 1.18.2 samples this noise at the numbers of cells, and later versions at blocks.
    pub(super) fn blended_noise(&mut self, node: Id, context: Context) -> Option<()> {
        let shape = self.survey.shapes.get(context)?;
        let sampling = shape.value().get("sampling")?;
        let cell = Cell::of(shape.value());
        let number = |key| sampling.get(key)?.as_f64();
        let xz_scale = number("xz_scale")? / f64::from(cell.width);
        let y_scale = number("y_scale")? / f64::from(cell.height);
        if cell.height > GREATEST_SMEAR || xz_scale.min(y_scale) < LEAST_SCALE {
            let message =
                "26.3 cannot give this `old_blended_noise` the cells and the sampling of its settings";
            self.note_at(
                node,
                "blended-noise",
                message,
                "it has the nearest values that 26.3 takes: adjust them by eye",
            );
        }
        for (key, value) in [
            ("xz_scale", xz_scale.max(LEAST_SCALE)),
            ("y_scale", y_scale.max(LEAST_SCALE)),
            ("xz_factor", number("xz_factor")?),
            ("y_factor", number("y_factor")?),
            ("smear_scale_multiplier", cell.height.min(GREATEST_SMEAR).into()),
        ] {
            let value = self.json.number(value);
            self.json.set(node, key, value);
        }
        Some(())
    }

    /// The settings' spline, over the node's three functions.
    pub(super) fn terrain_shaper_spline(
        &mut self,
        node: Id,
        context: Context,
        pending: &mut Pending,
    ) -> Option<()> {
        let shape = self.survey.shapes.get(context)?;
        let name = self.json.as_str(self.json.get(node, "spline")?)?.to_owned();
        let spline = self.copy_of(shape.value().get("terrain_shaper")?.get(&name)?)?;
        let keys = ["spline", "continentalness", "erosion", "weirdness", "min_value", "max_value"];
        let [_, continents, erosion, weirdness, min, max] = self.take_all(node, keys)?;
        pending.extend([continents, erosion, weirdness].map(|input| (input, context)));

        let ridges = self.json.template(RIDGES, &[weirdness]);
        self.json.put_on_one_line(ridges);
        for object in self.json.descendants(spline) {
            let function = match self.json.get(object, "coordinate").and_then(|word| self.json.as_str(word)) {
                Some("continents") => continents,
                Some("erosion") => erosion,
                Some("weirdness") => weirdness,
                Some("ridges") => ridges,
                _ => continue,
            };
            self.json.set(object, "coordinate", function);
        }
        let template = match name.as_str() {
            "offset" => r#"{"type": "add", "left": -0.50375, "right": {"type": "spline", "spline": "$0"}}"#,
            _ => r#"{"type": "spline", "spline": "$0"}"#,
        };
        let value = self.json.template(template, &[spline]);
        let limited = self.clamped(value, min, max);
        self.replace(node, limited);
        Some(())
    }
}
