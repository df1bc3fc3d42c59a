//! Dimensions: the worlds that the game would make from the packs.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use orogen_frontend::dimension::{self, Choice, Extent, OVERWORLD, SettingsSource};
use orogen_frontend::load::Request;
use orogen_frontend::source::pack::Registry;

use crate::{Diagnostic, Error, Function, Options, Packs, Settings, embedded};

/// A dimension as the game would make it: its noise settings, its biome source and its height.
/// [`Packs::dimension`] resolves one.
///
/// It is cheap to clone. Its functions, biomes and terrain are each loaded when they are asked for, so a mistake in
/// one does not stop the others.
///
/// ```
/// use orogen::{Options, Packs};
///
/// let overworld = Packs::embedded().dimension(&Options::default())?;
/// assert_eq!((overworld.min_y(), overworld.height()), (-64, 384));
///
/// let density = overworld.function("noise_router.final_density")?;
/// assert!(density.sampler(42).sample([0, 319, 0])? < 0.0);
/// # Ok::<(), orogen::Error>(())
/// ```
#[derive(Clone)]
pub struct Dimension(Arc<Parts>);

struct Parts {
    packs: Packs,
    options: Options,
    resolved: dimension::Dimension,
    settings: Settings,
    files: BTreeMap<String, Vec<u8>>,
    warnings: Vec<Diagnostic>,
}

impl Dimension {
    pub(crate) fn resolve(packs: &Packs, options: &Options) -> Result<Self, Error> {
        let resolved = packs.0.dimension(&choice(packs, options))?;
        let loaded = packs.0.load(&Request { dimension: Some(resolved.clone()), ..Request::default() })?;
        Ok(Self(Arc::new(Parts {
            packs: packs.clone(),
            options: options.clone(),
            resolved,
            settings: Settings::new(&loaded.settings.expect("a dimension has settings")),
            files: loaded.files,
            warnings: Diagnostic::all(loaded.warnings),
        })))
    }

    pub(crate) fn packs(&self) -> &Packs {
        &self.0.packs
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    pub(crate) fn resolved(&self) -> &dimension::Dimension {
        &self.0.resolved
    }

    /// Its full id. There is none if the options named only noise settings, and no dimension uses them. Such a
    /// dimension has the settings' height, and no biomes.
    pub fn id(&self) -> Option<&str> {
        self.resolved().id.as_deref()
    }

    /// The y of its lowest block.
    pub fn min_y(&self) -> i32 {
        self.extent().min_y
    }

    /// The number of blocks from there up.
    pub fn height(&self) -> u32 {
        self.extent().height.unsigned_abs()
    }

    /// The heights at which it can have terrain: those of its noise settings, cut to its own. The rest is air.
    pub fn terrain_range(&self) -> Range<i32> {
        let overlap = self.extent().overlap(self.extent_of_settings());
        overlap.min_y..overlap.end()
    }

    /// Whether its type says that it has a roof, as the Nether's does.
    pub fn has_ceiling(&self) -> bool {
        self.resolved().has_ceiling
    }

    /// The seed that it has whatever the world's is. Only dimension files of 1.18.2 give one. Its samplers and fillers
    /// use it by themselves.
    pub fn seed(&self) -> Option<i64> {
        self.resolved().seed
    }

    /// Its noise settings. Those that are written out in the dimension have the dimension's id.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Whether its noise settings are written out in it, and so cannot be loaded by their id.
    pub fn has_inline_settings(&self) -> bool {
        matches!(self.resolved().settings, SettingsSource::Inline { .. })
    }

    /// The pack files that define it and its settings, by their paths.
    pub fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.0.files
    }

    /// What is odd about those files. Whatever is loaded from the dimension has these warnings among its own.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Loads a density function with this dimension's settings. `name` is as for [`Packs::function`].
    ///
    /// # Errors
    /// As [`Packs::function`].
    pub fn function(&self, name: &str) -> Result<Function, Error> {
        Function::of_dimension(self, name)
    }

    pub(crate) fn extent(&self) -> Extent {
        self.resolved().extent.unwrap_or(self.extent_of_settings())
    }

    fn extent_of_settings(&self) -> Extent {
        Extent { min_y: self.settings().min_y, height: self.settings().height.cast_signed() }
    }
}

/// What `options` ask for, with the embedded pack's world as the default where the packs have no overworld.
fn choice(packs: &Packs, options: &Options) -> Choice {
    let mut choice = Choice {
        dimension: options.dimension.clone(),
        preset: options.preset.clone(),
        settings: options.settings.clone(),
    };
    if choice == Choice::default() && !packs.dimensions().iter().any(|id| id == OVERWORLD) {
        if packs.0.contains(Registry::Dimension, embedded::DIMENSION) {
            choice.dimension = Some(embedded::DIMENSION.to_owned());
        } else if packs.0.contains(Registry::NoiseSettings, embedded::SETTINGS) {
            choice.settings = Some(embedded::SETTINGS.to_owned());
        }
    }
    choice
}

impl fmt::Debug for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dimension")
            .field("id", &self.id())
            .field("settings", self.settings())
            .finish_non_exhaustive()
    }
}
