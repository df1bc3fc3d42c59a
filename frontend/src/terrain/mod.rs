//! What the steps of a chunk are given: one finished graph, its named roots, and the facts about them.
//!
//! Some of what the game does is in its code and in no pack, such as the scan for the surface before 1.21.9. It is
//! built here out of ordinary nodes. Whatever else differs between versions is a field of one of these types, so
//! nothing later needs to know the version.

pub(crate) mod aquifers;
mod load;
pub(crate) mod surface_level;
#[cfg(test)]
mod tests;
pub(crate) mod veins;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use self::aquifers::{Aquifers, Exclusion};
pub use self::surface_level::{GroundEstimate, NearLevels, Scan, SurfaceLevel};
pub use self::veins::{Barren, Vein, VeinBlocks, VeinTest};
use crate::biome::BiomeGraph;
use crate::block::{BlockId, Palette};
use crate::carver::Carvers;
use crate::density::graph::{Era, Graph, Mode, NodeId};
use crate::diagnostic::Diagnostic;
use crate::dimension::Extent;
use crate::load::NamedFunction;
use crate::material::Material;
use crate::settings::Settings;

/// How far a chunk is taken. Each step includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// The biomes. Every block is still air.
    Biomes,
    /// The default block, seas and aquifers, and before 26.3 the ore veins.
    Noise,
    /// What the surface rules, or 26.3's material rules, make of that.
    Surface,
    /// The caves and canyons of the carvers. This is all that comes before the game's features.
    Terrain,
}

/// Prints the name that the command line uses.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Biomes => "biomes",
            Self::Noise => "noise",
            Self::Surface => "surface",
            Self::Terrain => "terrain",
        })
    }
}

/// How much of a dimension to load. What is not loaded may be broken or absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The noise step alone, which needs no biomes.
    Fill,
    /// The noise step, the biomes, and all else up to this step.
    UpTo(Step),
}

/// The heights that the anchors of rules and carvers count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The greater of the dimension's and the noise settings' lowest y.
    pub low: i32,
    /// The lesser of their heights.
    pub span: i32,
    /// The noise settings' sea level.
    pub sea_level: i32,
}

impl Frame {
    /// The frame of `settings` in a dimension whose chunks have the extent `level`.
    pub fn new(settings: &Settings, level: Extent) -> Self {
        Self {
            low: settings.min_y.max(level.min_y),
            span: settings.height.min(level.height),
            sea_level: settings.sea_level,
        }
    }
}

/// The type that the game computes a function in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// `f32`, from 26.3.
    Single,
    /// `f64`, from 1.18.2 to 26.2.
    Double,
}

/// The precision of the functions of `era`.
pub fn precision_of(era: Era) -> Precision {
    match era {
        Era::Modern => Precision::Single,
        Era::Old => Precision::Double,
    }
}

/// A function, and how it is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    /// The function.
    pub node: NodeId,
    /// What its caches and interpolation do.
    pub mode: Mode,
}

/// A function that a chunk reads at points both inside and outside its *window*, the 5 × 5 quarts from its corner
/// in which the old era's flat caches act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probed {
    /// For points in the window.
    pub inside: Root,
    /// For the others.
    pub outside: Root,
    /// If false, the two agree at every point that is read.
    pub window_matters: bool,
}

/// What the noise step places, apart from air and veins.
#[derive(Clone, Copy, Debug)]
pub struct FillBlocks {
    /// The settings' `default_block`.
    pub ground: BlockId,
    /// The settings' `default_fluid`.
    pub fluid: BlockId,
    /// The lava of the depths.
    pub lava: BlockId,
}

/// Everything that the chunks of one dimension are made from, for any seed.
#[derive(Clone, Debug)]
pub struct TerrainGraph {
    /// Holds every root. Nothing is added to it any more.
    pub graph: Arc<Graph>,
    /// The noise settings.
    pub settings: Settings,
    /// The last step that a chunk can be taken to. The noise step is always loaded.
    pub last_step: Step,
    /// The type of its densities.
    pub precision: Precision,
    /// The heights that a chunk has: the dimension's, or else the settings'.
    pub level: Extent,
    /// What anchors count from.
    pub frame: Frame,
    /// The seed that the noises take in place of the world's, if the dimension has one.
    pub own_seed: Option<i64>,
    /// Numbers every block state of every step that was loaded.
    pub palette: Palette,
    /// The biome source, unless only the noise step was asked for.
    pub biomes: Option<BiomeGraph>,
    /// The blocks of the noise step.
    pub fill_blocks: FillBlocks,
    /// The final density, with the beardifier.
    pub density: Root,
    /// The estimate of the ground's height in each quart, if anything reads it.
    pub surface_level: Option<SurfaceLevel>,
    /// Where surface rules get their own estimate, if the settings have one.
    pub ground_estimate: Option<GroundEstimate>,
    /// The aquifers, if the settings have them.
    pub aquifers: Option<Aquifers>,
    /// The veins that the noise step can place. The first that takes a block keeps it.
    pub veins: Vec<Vein>,
    /// Whether the game places them in the noise step. In 26.3 its material rules do.
    pub veins_in_fill: bool,
    /// The surface step, if it was loaded.
    pub material: Option<Material>,
    /// The carvers, if they were loaded.
    pub carvers: Option<Carvers>,
}

impl TerrainGraph {
    /// The heights that the noise step fills: those that both the settings and the dimension have.
    pub fn filled(&self) -> Extent {
        self.settings.extent().overlap(self.level)
    }
}

/// A terrain, and what is known about its files.
#[derive(Clone, Debug)]
pub struct LoadedTerrain {
    /// The terrain.
    pub terrain: TerrainGraph,
    /// As [`Loaded::functions`](crate::load::Loaded::functions).
    pub functions: Vec<NamedFunction>,
    /// As [`Loaded::files`](crate::load::Loaded::files).
    pub files: BTreeMap<String, Vec<u8>>,
    /// As [`Loaded::warnings`](crate::load::Loaded::warnings).
    pub warnings: Vec<Diagnostic>,
}
