//! Terrain that the packs hold, and that a choice of options leaves out.

use orogen_frontend::dimension::VANILLA_DIMENSIONS;
use orogen_frontend::source::pack::Registry;

use crate::{Dimension, Options, Packs, embedded};

/// What a user may have meant, each as the values of one option.
#[derive(Clone, Debug, Default)]
pub struct Unshown {
    /// Dimensions that the packs add or define anew.
    pub dimensions: Vec<String>,
    /// World presets that they add.
    pub presets: Vec<String>,
    /// Noise settings that they add, if there is no dimension or preset to choose instead.
    pub settings: Vec<String>,
    /// Overlays with terrain that only a mod loader would switch on.
    pub overlays: Vec<String>,
}

/// What the packs hold besides `shown`, leaving out whatever `options` have already chosen among.
pub fn unshown(packs: &Packs, options: &Options, shown: Option<&Dimension>) -> Unshown {
    let mut unshown = Unshown { overlays: packs.0.overlays_for_mods().to_vec(), ..Unshown::default() };
    if options.dimension.is_some() {
        return unshown;
    }
    let is_shown = |id: &str| shown.and_then(Dimension::id) == Some(id);
    let is_embedded = |registry: Registry, id: &str| packs.0.pack_of(registry, id) == Some(embedded::NAME);
    let is_added = |id: &str| packs.0.contains(Registry::Dimension, id) || !VANILLA_DIMENSIONS.contains(&id);

    unshown.dimensions = packs.0.dimension_ids(options.preset.as_deref());
    unshown.dimensions.retain(|id| is_added(id) && !is_shown(id) && !is_embedded(Registry::Dimension, id));
    if options.preset.is_none() {
        unshown.presets = packs.0.added_presets();
    }
    let has_other_choices = !unshown.dimensions.is_empty() || !unshown.presets.is_empty();
    if !has_other_choices && !options.names_a_world() {
        unshown.settings = packs.0.added_ids(Registry::NoiseSettings);
        unshown.settings.retain(|id| {
            let is_in_use = shown.is_some_and(|shown| shown.settings().id == *id);
            !is_in_use && !is_embedded(Registry::NoiseSettings, id)
        });
    }
    unshown
}
