//! Fields of noise settings that belong to the other side of 26.3.

use super::fields::name;
use super::report::Report;
use crate::density::graph::Era;
use crate::settings::Entry;
use crate::source::json::Value;

/// The paths of the fields that only the old era has, each with what 26.3 has in its place.
const OLD_FIELDS: [(&str, &str); 14] = [
    ("noise.size_horizontal", "give each `interpolated` a `cell_size_xz` of 4 times this"),
    ("noise.size_vertical", "give each `interpolated` a `cell_size_y` of 4 times this"),
    ("aquifers_enabled", "aquifers are on if there is an object `aquifers`"),
    ("ore_veins_enabled", VEINS),
    ("surface_rule", "here it is called `material_rule`"),
    ("noise_router.barrier", INTO_AQUIFERS),
    ("noise_router.fluid_level_floodedness", INTO_AQUIFERS),
    ("noise_router.fluid_level_spread", INTO_AQUIFERS),
    ("noise_router.lava", INTO_AQUIFERS),
    ("noise_router.preliminary_surface_level", SURFACE_LEVELS),
    ("noise_router.initial_density_without_jaggedness", SURFACE_LEVELS),
    ("noise_router.vein_toggle", VEINS),
    ("noise_router.vein_ridged", VEINS),
    ("noise_router.vein_gap", VEINS),
];

const VEINS: &str = "remove it, since veins are material rules of the type `ore_vein`";
const INTO_AQUIFERS: &str = "move it into the object `aquifers`, or remove it for a world with none";
const SURFACE_LEVELS: &str =
    "write the ground's height in `chunk_surface_level`, and in `aquifers.surface_level`";

/// The same for 26.3.
const MODERN_FIELDS: [(&str, &str); 3] = [
    ("noise_router.chunk_surface_level", "here it is called `preliminary_surface_level`"),
    ("material_rule", "here it is called `surface_rule`"),
    ("aquifers", "write `aquifers_enabled`, and put the four noises in `noise_router`"),
];

/// Those of `fields` that `settings` has, each with its advice.
fn written<'a>(
    settings: Value<'a>,
    fields: &'static [(&'static str, &'static str)],
) -> impl Iterator<Item = (Value<'a>, &'static str)> {
    fields
        .iter()
        .filter_map(move |&(path, instead)| Some((path.split('.').try_fold(settings, Value::get)?, instead)))
}

impl Report {
    /// Reports each field of the other era in `settings`, and says whether the file is wholly of that era. In any
    /// other file the game ignores such a field.
    pub(super) fn fields_of_other_era(&mut self, settings: Value<'_>) -> bool {
        let inside = |section: &str, key: &str| settings.get(section)?.get(key);
        let looks_old = inside("noise", "size_horizontal").or(settings.get("aquifers_enabled")).is_some();
        let looks_modern = written(settings, &MODERN_FIELDS).next().is_some();
        let (other, is_of_other_era): (&'static [_], _) = match self.game.era() {
            Era::Old => (&MODERN_FIELDS, looks_modern && !looks_old),
            Era::Modern => (&OLD_FIELDS, looks_old && !looks_modern),
        };
        for (field, instead) in written(settings, other) {
            let what = format!("the field {}", name(field));
            if is_of_other_era {
                self.wrong_era::<()>(field, &what, instead);
            } else {
                let message = format!("{what} is ignored by Minecraft {}", self.game);
                self.add(field.warning("ignored-field", message).with_help(instead));
            }
        }
        is_of_other_era
    }
}

/// The functions that `settings` has where only the other era looks for them.
pub(super) fn misplaced_functions(settings: Value<'_>, era: Era) -> impl Iterator<Item = Value<'_>> {
    let other = if era == Era::Old { Era::Modern } else { Era::Old };
    let moved = Entry::all(other).filter(move |entry| entry.section(era) != entry.section(other));
    moved.filter_map(move |entry| settings.get(entry.section(other)?)?.get(entry.key()))
}
