//! Stacks of data packs.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use orogen_frontend::density::graph::Era;
use orogen_frontend::source::pack::{self, PackOptions, PackSource, Registry};
use orogen_frontend::version::GameVersion;

use crate::{Diagnostic, Dimension, Error, Function, Limits, NodeType, Options, Terrain, embedded};

const VANILLA_SETTINGS: &str = "minecraft:overworld";

/// An open stack of data packs, of which a later one wins.
///
/// A file is read only when a function reaches it, so a broken one elsewhere does no harm.
#[derive(Clone, Debug)]
pub struct Packs(pub(crate) Arc<pack::Packs>);

impl Packs {
    /// Orogen's own pack, whose settings are `orogen:overworld`.
    pub fn embedded() -> Self {
        Self::builder().open().expect("the embedded pack is valid")
    }

    /// Opens folders, zips, client jars and server jars.
    ///
    /// # Errors
    /// As [`PacksBuilder::open`].
    pub fn open(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Self, Error> {
        paths.into_iter().fold(Self::builder(), PacksBuilder::path).open()
    }

    /// Starts a stack with packs in memory, overlays, limits or the host's own node types.
    pub fn builder() -> PacksBuilder {
        PacksBuilder::default()
    }

    /// The version whose rules apply, in a form that [`PacksBuilder::game`] reads back.
    pub fn game(&self) -> String {
        self.0.game().to_string()
    }

    /// What is odd about the packs themselves. A [`Function`] has the warnings about its own files.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        Diagnostic::all(self.0.warnings().iter().cloned())
    }

    /// Reads every world-generation file, and returns every error and warning.
    pub fn check(&self) -> Vec<Diagnostic> {
        Diagnostic::all(self.0.check())
    }

    /// The ids of the density functions, sorted.
    pub fn function_ids(&self) -> Vec<String> {
        self.0.ids(Registry::DensityFunction)
    }

    /// The ids of the noise settings, sorted.
    pub fn settings_ids(&self) -> Vec<String> {
        self.0.ids(Registry::NoiseSettings)
    }

    /// The ids of the noises, sorted.
    pub fn noise_ids(&self) -> Vec<String> {
        self.0.ids(Registry::Noise)
    }

    /// The ids of the biomes, sorted.
    pub fn biome_ids(&self) -> Vec<String> {
        self.0.ids(Registry::Biome)
    }

    /// The ids of the world presets, sorted.
    pub fn preset_ids(&self) -> Vec<String> {
        self.0.preset_ids()
    }

    /// The ids of the dimensions under the default preset: the overworld, the Nether and the End if the packs have
    /// them, and then the rest in order.
    pub fn dimensions(&self) -> Vec<String> {
        self.0.dimension_ids(None)
    }

    /// As [`dimensions`](Self::dimensions), under the world preset `preset`.
    ///
    /// # Errors
    /// If there is no such preset, or its file is wrong.
    pub fn dimensions_of_preset(&self, preset: &str) -> Result<Vec<String>, Error> {
        self.0.check_preset(preset)?;
        Ok(self.0.dimension_ids(Some(preset)))
    }

    /// Resolves a dimension as the game does: by its own file, or else by the world preset, or else as one of the
    /// game's three.
    ///
    /// # Errors
    /// If there is no such dimension, its files are wrong, or its generator is not `noise`.
    pub fn dimension(&self, options: &Options) -> Result<Dimension, Error> {
        Dimension::resolve(self, options)
    }

    /// `minecraft:overworld` if the packs have it, or else `orogen:overworld` if they have that.
    pub fn default_settings(&self) -> Option<&str> {
        [VANILLA_SETTINGS, embedded::SETTINGS]
            .into_iter()
            .find(|id| self.0.contains(Registry::NoiseSettings, id))
    }

    /// Loads a density function. `name` is one of:
    ///
    /// - an id, such as `minecraft:overworld/erosion`;
    /// - the id of a noise, which is read unscaled. If a function has the same id, write `noise/NAMESPACE:PATH`;
    /// - an entry of the noise settings, such as `noise_router.final_density` or `aquifers.barrier`;
    /// - the function itself, as a JSON object;
    /// - the path of a file, ending in `.json`. Do not pass on names from people who may not read your files.
    ///
    /// Only an entry needs the packs to have noise settings. They are chosen by their id, unless `options` name a
    /// dimension or a preset, which makes this the same as [`Dimension::function`].
    ///
    /// # Errors
    /// If a file that the function reaches is missing or wrong, or the CPU lacks the instructions asked for.
    pub fn function(&self, name: &str, options: &Options) -> Result<Function, Error> {
        if options.names_a_dimension() {
            return self.dimension(options)?.function(name);
        }
        Function::load(self, name, options)
    }

    /// Loads the noise step of the noise settings, over their whole height. It warns if the game's world would differ.
    ///
    /// If `options` name a dimension or a preset, this is the same as [`Dimension::bare_terrain`].
    ///
    /// # Errors
    /// As [`function`](Self::function).
    pub fn terrain(&self, options: &Options) -> Result<Terrain, Error> {
        if options.names_a_dimension() {
            return self.dimension(options)?.bare_terrain();
        }
        Terrain::load(self, options)
    }

    /// The settings that `options` ask for, if they name any or the packs have a default.
    pub(crate) fn chosen_settings<'a>(&'a self, options: &'a Options) -> Option<&'a str> {
        options.settings.as_deref().or(self.default_settings())
    }

    /// As `chosen_settings`, for a load that cannot do without, and whose error then says what is missing.
    pub(crate) fn needed_settings<'a>(&'a self, options: &'a Options) -> &'a str {
        self.chosen_settings(options).unwrap_or(VANILLA_SETTINGS)
    }
}

/// Describes a stack of packs. A pack that is added later wins.
///
/// ```
/// use orogen::{Options, Packs};
///
/// let file = "data/demo/worldgen/density_function/five.json";
/// let json = r#"{"type": "add", "argument1": 2, "argument2": 3}"#;
/// let packs = Packs::builder().memory("demo", [(file, json)]).game("1.21.5").open()?;
/// let five = packs.function("demo:five", &Options::default())?;
/// assert_eq!(five.sampler(0).sample([0, 0, 0])?, 5.0);
/// # Ok::<(), orogen::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct PacksBuilder {
    sources: Vec<PackSource>,
    game: Option<String>,
    options: PackOptions,
}

impl PacksBuilder {
    /// Adds a folder, zip, client jar or server jar.
    pub fn path(self, path: impl Into<PathBuf>) -> Self {
        self.source(PackSource::Path(path.into()))
    }

    /// Adds a pack from its files, each with its path in the pack. Messages call the pack `name`.
    pub fn memory(
        self,
        name: impl Into<String>,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), Cow::Owned(bytes.into()))).collect();
        self.source(PackSource::Memory { name: name.into(), files })
    }

    /// Adds a zip or jar that is held in memory. Messages call the pack `name`.
    pub fn archive(self, name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.source(PackSource::Archive { name: name.into(), bytes: bytes.into() })
    }

    /// Adds Orogen's own pack, for later ones to build on.
    pub fn embedded(self) -> Self {
        self.source(embedded::source())
    }

    /// Keeps the limits and the node types alone.
    #[cfg(feature = "world")]
    pub(crate) fn without_packs(mut self) -> Self {
        self.sources.clear();
        self.options.overlays.clear();
        self
    }

    /// Leaves the size of kernels to the limit `instruction_count` alone.
    #[cfg(feature = "world")]
    pub(crate) fn with_any_growth(mut self) -> Self {
        self.options.limits.growth = u64::MAX;
        self
    }

    fn source(mut self, source: PackSource) -> Self {
        self.sources.push(source);
        self
    }

    /// Says whose rules apply: a release such as `1.21.5`, or a pack format number. By default the packs tell.
    pub fn game(mut self, version: impl Into<String>) -> Self {
        self.game = Some(version.into());
        self
    }

    /// Switches on an overlay folder, above those that apply by themselves.
    pub fn overlay(mut self, name: impl Into<String>) -> Self {
        self.options.overlays.push(name.into());
        self
    }

    /// Sets the limits on loading, and on everything that is compiled from these packs.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.limits = limits;
        self
    }

    /// Registers a node type of the host's, such as a mod's, under the full id that packs give as its `type`.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// use orogen::serde_json::{Map, Value};
    /// use orogen::{Batch, Domain, NodeFunction, NodeType, Options, Packs};
    ///
    /// struct Diagonal;
    ///
    /// impl NodeType for Diagonal {
    ///     fn build(&self, _fields: &Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
    ///         Ok(Arc::new(Diagonal))
    ///     }
    /// }
    ///
    /// impl NodeFunction for Diagonal {
    ///     fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
    ///         for (value, &[x, _, z]) in out.iter_mut().zip(batch.positions()) {
    ///             *value = f64::from(x) + f64::from(z);
    ///         }
    ///     }
    ///
    ///     fn value_bounds(&self, domain: &Domain<'_>) -> Option<[f64; 2]> {
    ///         Some([domain.min(), domain.max()].map(|[x, _, z]| f64::from(x) + f64::from(z)))
    ///     }
    /// }
    ///
    /// let packs = Packs::builder().node_type("demo:diagonal", Diagonal).open()?;
    /// let function = packs.function(r#"{"type": "demo:diagonal"}"#, &Options::default())?;
    /// assert_eq!(function.sampler(0).sample([3, 64, 4])?, 7.0);
    /// # Ok::<(), orogen::Error>(())
    /// ```
    pub fn node_type(mut self, id: impl Into<String>, node_type: impl NodeType + 'static) -> Self {
        self.options.node_types.insert(id.into(), Arc::new(node_type));
        self
    }

    /// Opens the packs. If none was added, that is the embedded pack, or no pack at all for a game version
    /// before its own.
    ///
    /// # Errors
    /// If the game version is unknown, a pack cannot be read, or the packs do not fit together.
    pub fn open(mut self) -> Result<Packs, Error> {
        let game = self.game.as_deref().map(str::parse::<GameVersion>).transpose();
        self.options.game = game.map_err(|unknown| Error::Request(unknown.to_string()))?;
        if self.sources.is_empty() && self.options.game.is_none_or(|game| game.era() == Era::Modern) {
            self = self.embedded();
        }
        Ok(Packs(Arc::new(pack::Packs::open(self.sources, self.options)?)))
    }
}

impl fmt::Debug for PacksBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PacksBuilder").field("game", &self.game).finish_non_exhaustive()
    }
}
