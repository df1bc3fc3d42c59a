//! Bringing a dimension into a load.

use super::loader::Loader;
use super::settings::SettingsFile;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::quoted;
use crate::dimension::{Choice, Dimension, OVERWORLD, SettingsSource};
use crate::source::json::{Place, Value};

impl Loader<'_> {
    /// As `open_settings`, for the settings of `dimension`, whose files and warnings join the load.
    pub fn open_dimension(&mut self, dimension: &Dimension) -> Option<SettingsFile> {
        self.files.extend(dimension.files.clone());
        dimension.warnings.iter().for_each(|warning| self.report.add(warning.clone()));
        let file = match &dimension.settings {
            SettingsSource::Named(id) => self.open_settings(id)?,
            SettingsSource::Inline { id, place } => self.read_settings(id, place.value())?,
        };
        self.warn_of_cut(&file, dimension);
        Some(file)
    }

    /// The `biome_source` of `dimension`, which must have one.
    pub fn biome_source_of(&mut self, dimension: &Dimension) -> Option<Place> {
        let Some(generator) = &dimension.generator else {
            let message = format!(
                "no dimension uses the noise settings {}, and only a dimension has biomes",
                quoted(dimension.settings.id())
            );
            let help = "add `--dimension`, to take the biomes and the height of that one";
            return self.report.fail(Diagnostic::error("needs-dimension", message).with_help(help));
        };
        self.report.field(generator.value(), "biome_source").map(Value::place)
    }

    /// Warns if the settings in `file` make terrain outside the height of `dimension`.
    pub fn warn_of_cut(&mut self, file: &SettingsFile, dimension: &Dimension) {
        let Some(settings) = &file.settings else { return };
        let Some(extent) = dimension.extent else { return };
        let terrain = settings.extent();
        if terrain.height == 0 || extent.contains(terrain) {
            return;
        }
        let noise = file.object.value().get("noise").unwrap_or(file.object.value());
        // The later pack is the one that its author can change.
        let level = |value: Value<'_>| value.document().pack().and_then(|pack| self.packs.level_of(pack));
        let dimension_type = dimension.type_place.as_ref().map(Place::value);
        let object = dimension_type.filter(|&kind| level(kind) > level(noise)).unwrap_or(noise);
        let key = if terrain.min_y < extent.min_y { "min_y" } else { "height" };
        let message = format!(
            "the noise settings {} cover {terrain}, and the game cuts them to their dimension's {extent}",
            quoted(&settings.id)
        );
        let help = "give the dimension type and the settings' `noise` the same `min_y` and `height`";
        self.report.add(object.get(key).unwrap_or(object).warning("cut-terrain", message).with_help(help));
    }

    /// For terrain that is loaded by the id of its settings: warns where the game's world would differ.
    pub fn warn_where_the_game_differs(&mut self, file: &SettingsFile) {
        let Some(settings) = &file.settings else { return };
        if settings.id == OVERWORLD
            && let Some(warning) = self.packs.redirected_overworld()
        {
            self.report.add(warning);
        }
        // The load does not depend on the dimension, so one that is broken stops nothing.
        let choice = Choice { settings: Some(settings.id.clone()), ..Choice::default() };
        if let Ok(dimension) = self.packs.dimension(&choice) {
            dimension.warnings.iter().for_each(|warning| self.report.add(warning.clone()));
            self.warn_of_cut(file, &dimension);
        }
    }
}
