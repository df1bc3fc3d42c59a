//! Dimensions: which noise settings, biome source and height the game would give a world.
//!
//! A dimension is defined by the first of these that has it: a file of its own, the chosen world preset, and the
//! game's code.

pub(crate) mod check;
mod definitions;
mod find;
mod read;
mod vanilla;

use std::collections::BTreeMap;
use std::fmt;

pub use self::definitions::default_definitions;
use crate::diagnostic::{Diagnostic, LoadError};
use crate::load::loader::Loader;
use crate::source::json::Place;
use crate::source::pack::Packs;

/// The id of the overworld, and of its noise settings in the game's own data.
pub const OVERWORLD: &str = "minecraft:overworld";

/// The dimensions that every world has, in the order in which they are listed and searched.
pub const VANILLA_DIMENSIONS: [&str; 3] = [OVERWORLD, "minecraft:the_nether", "minecraft:the_end"];

/// The world preset that the game uses unless it is told otherwise.
pub const DEFAULT_PRESET: &str = "minecraft:normal";

/// What a user asks for. The ids may lack their namespace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    /// The dimension. Without one it is the first that names `settings`, or else the overworld.
    pub dimension: Option<String>,
    /// The world preset, by default [`DEFAULT_PRESET`].
    pub preset: Option<String>,
    /// Noise settings to use in place of the dimension's.
    pub settings: Option<String>,
}

/// A dimension with a `noise` generator, or noise settings that no dimension names.
#[derive(Clone, Debug)]
pub struct Dimension {
    /// Its full id. Settings that no dimension names have none, and no extent or biome source either.
    pub id: Option<String>,
    /// The range of y that its chunks have.
    pub extent: Option<Extent>,
    /// Whether its type says that it has a roof.
    pub has_ceiling: bool,
    /// Where its noise settings are.
    pub settings: SettingsSource,
    /// The seed that takes the place of the world's. Only dimension files of 1.18.2 have one.
    pub seed: Option<i64>,
    /// The pack files that were read, as in [`Loaded::files`](crate::load::Loaded::files).
    pub files: BTreeMap<String, Vec<u8>>,
    /// What was odd about them.
    pub warnings: Vec<Diagnostic>,
    /// Its `generator`, whose biome source is not yet read.
    pub(crate) generator: Option<Place>,
    /// Its dimension type, unless that comes from the game's code.
    pub(crate) type_place: Option<Place>,
}

/// A range of y, in blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The lowest block, a multiple of 16.
    pub min_y: i32,
    /// The number of blocks from there up, a multiple of 16.
    pub height: i32,
}

impl Extent {
    /// One above the highest block.
    pub fn end(self) -> i32 {
        self.min_y + self.height
    }

    /// Whether all of `other` is inside it.
    pub fn contains(self, other: Self) -> bool {
        self.min_y <= other.min_y && other.end() <= self.end()
    }

    /// The blocks that are in both. It starts at the greater `min_y`, even if it is empty.
    #[must_use]
    pub fn overlap(self, other: Self) -> Self {
        let min_y = self.min_y.max(other.min_y);
        Self { min_y, height: (self.end().min(other.end()) - min_y).max(0) }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "y = {} to {}", self.min_y, self.end() - 1)
    }
}

/// Where a dimension's noise settings are.
#[derive(Clone, Debug)]
pub enum SettingsSource {
    /// In the file with this full id.
    Named(String),
    /// Written out in the dimension.
    Inline {
        /// The dimension's id, which stands in for theirs.
        id: String,
        /// The object.
        place: Place,
    },
}

impl SettingsSource {
    /// What the settings are called.
    pub fn id(&self) -> &str {
        match self {
            Self::Named(id) | Self::Inline { id, .. } => id,
        }
    }
}

impl Dimension {
    fn of_settings_alone(id: String) -> Self {
        Self {
            id: None,
            extent: None,
            has_ceiling: false,
            settings: SettingsSource::Named(id),
            seed: None,
            files: BTreeMap::new(),
            warnings: Vec::new(),
            generator: None,
            type_place: None,
        }
    }
}

impl Packs {
    /// Resolves a dimension as the game does. Its settings and its biome source are found, but not read.
    pub fn dimension(&self, choice: &Choice) -> Result<Dimension, LoadError> {
        let mut loader = Loader::new(self);
        let dimension = loader.choose_dimension(choice);
        loader.summarise();
        match dimension {
            Some(dimension) if !loader.report.has_errors() => {
                Ok(Dimension { files: loader.files, warnings: loader.report.finish(), ..dimension })
            }
            _ => Err(LoadError { diagnostics: loader.report.finish() }),
        }
    }
}
