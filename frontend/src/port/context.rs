//! What an old function takes from the noise settings that read it, and 26.3 wants written in the function.

use rustc_hash::FxHashMap;

use super::survey::Facts;
use crate::settings::Entry;
use crate::source::json::{Place, Value};
use crate::version::GameVersion;

/// How a function is being read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// The size of the cells, where an `interpolated` acts. Elsewhere it passes its input through.
    pub cell: Option<Cell>,
    /// Whether the settings have `legacy_random_source`, which replaces some noises before 26.1.
    pub has_legacy_source: bool,
    /// In 1.18.2, which of the [`Shapes`] holds the slides, the sampling and the terrain shaper.
    pub shape: Option<usize>,
}

/// A cell's size in blocks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub width: i32,
    pub height: i32,
}

impl Cell {
    /// That of the game's overworld.
    pub const USUAL: Self = Self { width: 4, height: 8 };

    /// The cell that the object `noise` of some settings gives, in quarts.
    pub fn of(noise: Value<'_>) -> Self {
        let blocks = |key| noise.get(key)?.as_i32()?.checked_mul(4).filter(|&blocks| blocks > 0);
        Self {
            width: blocks("size_horizontal").unwrap_or(Self::USUAL.width),
            height: blocks("size_vertical").unwrap_or(Self::USUAL.height),
        }
    }
}

impl Context {
    pub const USUAL: Self = Self { cell: Some(Cell::USUAL), has_legacy_source: false, shape: None };

    /// The context where an `interpolated` does nothing: inside another, a `flat_cache` or a search.
    pub fn uninterpolated(self) -> Self {
        Self { cell: None, ..self }
    }

    /// The context of one of the settings' functions. Only those that are read block by block interpolate.
    pub fn of_entry(self, entry: Entry) -> Self {
        use Entry::{Barrier, FinalDensity, VeinGap, VeinRidged, VeinToggle};
        let interpolates = matches!(entry, FinalDensity | Barrier | VeinToggle | VeinRidged | VeinGap);
        if interpolates { self } else { self.uninterpolated() }
    }

    /// Only the parts that make a difference to a function with these `facts`.
    pub fn as_seen_with(self, facts: Facts) -> Self {
        Self {
            cell: self.cell.filter(|_| facts.interpolates),
            has_legacy_source: self.has_legacy_source && facts.has_replaced_noise,
            shape: self.shape.filter(|_| facts.reads_shape),
        }
    }
}

/// The objects `noise` of 1.18.2's settings. Equal ones have one index.
#[derive(Default)]
pub(super) struct Shapes {
    places: Vec<Place>,
    indices: FxHashMap<String, usize>,
}

impl Shapes {
    /// The context that `settings` give their final density.
    pub fn context_of(&mut self, settings: Value<'_>, game: GameVersion) -> Context {
        let noise = settings.get("noise");
        Context {
            cell: Some(noise.map_or(Cell::USUAL, Cell::of)),
            has_legacy_source: settings.get("legacy_random_source").and_then(Value::as_bool) == Some(true),
            shape: noise.filter(|_| game == GameVersion::V1_18_2).map(|noise| self.index_of(noise)),
        }
    }

    fn index_of(&mut self, noise: Value<'_>) -> usize {
        let contents = noise.to_serde().map_or_else(|| noise.place().to_string(), |json| json.to_string());
        *self.indices.entry(contents).or_insert_with(|| {
            self.places.push(noise.place());
            self.places.len() - 1
        })
    }

    pub fn get(&self, context: Context) -> Option<Place> {
        Some(self.places[context.shape?].clone())
    }
}
