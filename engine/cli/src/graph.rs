//! The options of every command that reads a graph.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use orogen::{Biomes, Dimension, Function, Limits, Options, Packs, PacksBuilder, Settings, Step, Terrain};

use crate::args::{Threads, WrongUsage};
use crate::eval::EvalArgs;
use crate::notices::{show_other_worlds, show_warnings};
use crate::output;

/// The function that makes the terrain.
pub const FINAL_DENSITY: &str = "noise_router.final_density";

/// Which packs to read, which function of them, and how to evaluate it.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Graph options")]
pub struct GraphArgs {
    /// A folder, zip, client jar or server jar. Repeatable; a later one wins [default: the embedded pack]
    #[arg(long = "pack", value_name = "PATH")]
    pub packs: Vec<PathBuf>,
    /// Packs above those, or above the embedded pack if there are none.
    #[arg(skip)]
    pub on_top: Vec<PathBuf>,
    /// Whose rules apply: a release such as 1.21.5, or a pack format number [default: what the packs say]
    #[arg(long, value_name = "VERSION")]
    pub game: Option<String>,
    /// Switch on an overlay folder, above those that apply by themselves. Repeatable
    #[arg(long = "overlay", value_name = "NAME")]
    pub overlays: Vec<String>,
    /// The world's seed, read as the game reads it [default: 0]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub seed: Option<String>,
    /// The dimension [default: minecraft:overworld, or orogen:overworld with the embedded pack]
    #[arg(long, value_name = "ID")]
    pub dimension: Option<String>,
    /// The world preset, which defines the dimensions that have no file [default: minecraft:normal]
    #[arg(long, value_name = "ID")]
    pub preset: Option<String>,
    /// Noise settings in place of the dimension's. Alone, it chooses the first dimension that names them
    #[arg(long, value_name = "ID")]
    pub settings: Option<String>,
    /// The id of a function or a noise, an entry of the settings, a path ending in .json, or a JSON object
    #[arg(long, value_name = "F", default_value = FINAL_DENSITY)]
    pub function: String,
    #[command(flatten)]
    pub eval: EvalArgs,
    #[command(flatten)]
    pub threads: Threads,
}

impl GraphArgs {
    /// Blank text is a random seed, as in the game, so a command calls this once.
    pub fn seed(&self) -> i64 {
        let Some(text) = &self.seed else { return 0 };
        orogen::parse_seed(text).unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(()).cast_signed();
            output::warn(format_args!("the seed is blank, so a random one is used: {seed}"));
            seed
        })
    }

    pub fn limits(&self) -> Limits {
        self.eval.limits()
    }

    pub fn options(&self) -> Options {
        let mut options = self.eval.options();
        options.dimension.clone_from(&self.dimension);
        options.preset.clone_from(&self.preset);
        options.settings.clone_from(&self.settings);
        options
    }

    /// The packs, not yet opened.
    pub fn builder(&self) -> PacksBuilder {
        let mut builder = Packs::builder().limits(self.limits());
        if self.packs.is_empty() && !self.on_top.is_empty() {
            builder = builder.embedded();
        }
        let builder = self.packs.iter().chain(&self.on_top).fold(builder, PacksBuilder::path);
        let builder = self.overlays.iter().fold(builder, PacksBuilder::overlay);
        self.game.iter().fold(builder, PacksBuilder::game)
    }

    /// The files and folders that the options name.
    pub fn paths(&self) -> Vec<PathBuf> {
        let loose = self.function.ends_with(".json").then(|| PathBuf::from(&self.function));
        self.packs.iter().chain(&self.on_top).cloned().chain(loose).collect()
    }

    /// Opens the packs, and shows their warnings.
    pub fn open(&self) -> Result<Packs> {
        let packs = self.builder().open()?;
        show_warnings(&packs.warnings());
        Ok(packs)
    }

    /// Whether an option says which dimension is meant.
    pub fn names_a_dimension(&self) -> bool {
        self.dimension.is_some() || self.preset.is_some()
    }

    /// Resolves the dimension. Shows its warnings, and names any other world that the packs hold.
    pub fn dimension(&self) -> Result<Dimension> {
        Ok(self.dimension_in(&self.open()?)?)
    }

    /// As [`dimension`](Self::dimension), in packs that are open already.
    pub fn dimension_in(&self, packs: &Packs) -> Result<Dimension, orogen::Error> {
        let options = self.options();
        let dimension = packs.dimension(&options);
        show_other_worlds(packs, &options, dimension.as_ref().ok());
        dimension.inspect(|dimension| show_warnings(dimension.warnings()))
    }

    /// Loads the function, and shows its warnings.
    pub fn function(&self) -> Result<Function> {
        let packs = self.open()?;
        let is_entry = orogen::inspect::is_entry(&self.function);
        let needs_dimension = self.names_a_dimension() || (is_entry && self.settings.is_none());
        match self.dimension_in(&packs) {
            Ok(dimension) => self.function_of(&dimension),
            Err(error) if needs_dimension => Err(error.into()),
            // The function is named in full, so it can be read in packs that make no world, or a flat one.
            Err(_) => {
                let function = packs.function(&self.function, &self.options())?;
                show_warnings(function.warnings());
                Ok(function)
            }
        }
    }

    /// Loads the function with the settings of `dimension`, and shows its warnings.
    pub fn function_of(&self, dimension: &Dimension) -> Result<Function> {
        let function = dimension.function(&self.function)?;
        show_warnings(function.warnings());
        Ok(function)
    }

    /// Whether the function is the one that makes the settings' blocks.
    pub fn is_terrain(&self) -> bool {
        self.function == FINAL_DENSITY
    }

    /// Fails if `--function` was given to a command that makes blocks.
    pub fn refuse_function(&self) -> Result<()> {
        ensure!(
            self.is_terrain(),
            WrongUsage("blocks come from the noise settings, so --function does not apply")
        );
        Ok(())
    }

    /// Loads the dimension's noise step, with no biomes, and shows the warnings.
    pub fn terrain(&self) -> Result<Terrain> {
        self.refuse_function()?;
        self.bare_terrain_of(&self.dimension()?)
    }

    /// As [`terrain`](Self::terrain), for a dimension that is resolved already.
    pub fn bare_terrain_of(&self, dimension: &Dimension) -> Result<Terrain> {
        self.refuse_function()?;
        Ok(dimension.bare_terrain().inspect(|terrain| show_warnings(terrain.warnings()))?)
    }

    /// Loads all that the chunks of `dimension` need up to `step`, and shows the warnings.
    pub fn terrain_of(&self, dimension: &Dimension, step: Step) -> Result<Terrain> {
        self.refuse_function()?;
        Ok(dimension.terrain(step).inspect(|terrain| show_warnings(terrain.warnings()))?)
    }

    /// Loads the biomes of `dimension`, and shows the warnings.
    pub fn biomes_of(&self, dimension: &Dimension) -> Result<Biomes> {
        ensure!(
            self.is_terrain(),
            WrongUsage("biomes come from the dimension, so --function does not apply")
        );
        let biomes = dimension.biomes()?;
        show_warnings(biomes.warnings());
        Ok(biomes)
    }

    /// A buffer for a request of `samples` values, unless that is past the limit.
    pub fn buffer<T: Clone + Default>(&self, samples: usize) -> Result<Vec<T>> {
        let limit = self.limits().volume_size;
        if samples as u64 > limit {
            let request = format!("a request for {samples} values");
            return Err(orogen::LimitExceeded::new("volume_size", limit, request).into());
        }
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(samples).with_context(|| format!("no memory for {samples} values"))?;
        buffer.resize(samples, T::default());
        Ok(buffer)
    }
}

/// The settings of `function`, for a command that needs the world's height.
pub fn settings_of(function: &Function) -> Result<&Settings> {
    function.settings().context(
        "the world's height comes from the noise settings, and the packs have no `minecraft:overworld`: \
         name others with --settings, or put the game's jar first with --pack",
    )
}

/// As many of `worlds` as one command measures. Each may cost as much as the whole pack, and a pack may have thousands.
pub fn first_worlds<T>(mut worlds: impl Iterator<Item = T>) -> Vec<T> {
    const MOST: usize = 16;

    let first = worlds.by_ref().take(MOST).collect();
    if worlds.next().is_some() {
        output::remark(format_args!("only {MOST} worlds are measured: choose another with `--dimension`"));
    }
    first
}

/// Says so if the JIT could not be used. That is known only after something has been compiled.
pub fn report_fallback(reason: Option<&str>) {
    if let Some(reason) = reason {
        output::warn(format_args!("running on the interpreter, which gives the same results: {reason}"));
    }
}
