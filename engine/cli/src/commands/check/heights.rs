//! What `check` says of the heights of each world.

use std::collections::HashSet;
use std::fmt;

use orogen::inspect::{Column, Survey, absent_files, survey, worlds};
use orogen::{Diagnostic, Dimension, Packs};
use serde_json::{Value, json};

use crate::graph::{GraphArgs, first_worlds};
use crate::output;

/// The heights of one world.
pub struct World {
    dimension: Dimension,
    preset: Option<String>,
    survey: Survey,
}

/// Measures each world of the packs that has terrain, and adds what is wrong with it to `found`.
pub fn measure(graph: &GraphArgs, packs: &Packs, found: &mut Vec<Diagnostic>) -> Vec<World> {
    let seed = graph.seed();
    let mut seen = HashSet::new();
    // What does not resolve has been reported, or has no noise settings.
    let resolved = worlds(packs, &graph.options()).into_iter().filter_map(|options| {
        let dimension = packs.dimension(&options).ok()?;
        let identity =
            (dimension.id().map(str::to_owned), dimension.settings().id.clone(), dimension.terrain_range());
        let is_new = seen.insert(identity) || options.preset.is_some() && dimension.has_inline_settings();
        is_new.then_some((dimension, options.preset))
    });
    let mut measured = Vec::new();
    for (dimension, preset) in first_worlds(resolved) {
        found.extend(absent_files(&dimension));
        match survey(&dimension, seed) {
            Ok(survey) => {
                found.extend(survey.warning.clone());
                measured.push(World { dimension, preset, survey });
            }
            Err(error) => output::remark(format_args!("{} is not measured: {error}", name(&dimension))),
        }
    }
    measured
}

fn name(dimension: &Dimension) -> &str {
    dimension.id().unwrap_or(&dimension.settings().id)
}

impl World {
    pub fn to_json(&self) -> Value {
        let Survey { lowest, highest, at_ceiling, empty, is_cut, .. } = self.survey;
        let range = self.dimension.terrain_range();
        json!({
            "id": self.dimension.id(),
            "preset": self.preset,
            "settings": self.dimension.settings().id,
            "min_y": range.start,
            "height": range.len(),
            "lowest": lowest.map(|column| column.height),
            "lowest_at": lowest.map(|column| column.position),
            "highest": highest.map(|column| column.height),
            "highest_at": highest.map(|column| column.position),
            "empty": empty,
            "at_ceiling": at_ceiling,
            "cut_by_ceiling": is_cut,
        })
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Survey { lowest, highest, at_ceiling, empty, is_cut, .. } = self.survey;
        let range = self.dimension.terrain_range();
        f.write_str(name(&self.dimension))?;
        if let Some(preset) = &self.preset {
            write!(f, " in {preset}")?;
        }
        let Some((lowest, highest)) = lowest.zip(highest) else {
            return write!(f, ": no ground was found between {} and {}", range.start, range.end);
        };
        let shown = |Column { position: [x, z], height }| format!("{height} (at {x},{z})");
        if lowest.height == highest.height {
            write!(f, ": the ground is level at {}", highest.height)?;
        } else {
            write!(f, ": heights run from {} to {}", shown(lowest), shown(highest))?;
        }
        match range.end - highest.height {
            0 if is_cut => write!(f, "; the ceiling cuts {} of the columns", percent(at_ceiling))?,
            0 => write!(f, "; a roof covers {} of the columns", percent(at_ceiling))?,
            room => write!(f, ", {room} under the ceiling")?,
        }
        if empty > 0.0 {
            write!(f, "; {} of the columns are empty", percent(empty))?;
        }
        Ok(())
    }
}

fn percent(share: f64) -> String {
    if share < 0.01 { "under 1%".to_owned() } else { format!("{:.0}%", 100.0 * share) }
}
