//! How far the ported pack's terrain is from the old one's.

use std::collections::BTreeSet;

use anyhow::Result;
use orogen::inspect::{Origin, Ported};
use orogen::{Dimension, Error, Options, Packs};

use super::Args;
use crate::changes::{Changes, Pair};
use crate::graph::first_worlds;
use crate::sides::Side;

/// Rounding to single precision alone changes less than one block in so many.
const ROUNDING_RATE: u64 = 100_000;

/// The farthest chunk that is compared. That is well among the End's outer islands.
const FARTHEST_CHUNK: f64 = 256.0;
/// The turn from one chunk to the next, in radians. With the golden angle, no two line up.
const TURN: f64 = 2.399_963_229_728_653;

/// One world's comparison.
pub struct Measured {
    pub name: String,
    pub outcome: Result<Difference, Error>,
}

pub struct Difference {
    pub blocks_compared: u64,
    pub blocks_changed: u64,
    /// A block that differs.
    pub example: Option<[i32; 3]>,
    /// How many still differ once the old terrain has lost its `flat_cache` steps too.
    pub blocks_left: u64,
    /// Where those come from, if they are more than rounding explains.
    pub origins: Vec<Origin>,
}

impl Difference {
    /// Whether rounding explains the blocks that are left.
    pub fn is_explained(&self) -> bool {
        self.blocks_left * ROUNDING_RATE < self.blocks_compared.max(1)
    }
}

pub struct Measurer<'a> {
    args: &'a Args,
    old: &'a Packs,
    /// The old packs with plain caches in place of the `flat_cache` nodes that make steps, if there are any.
    smoothed: Option<Packs>,
    new: &'a Packs,
    ported: &'a Ported,
    seed: i64,
    positions: Vec<[i32; 2]>,
}

impl<'a> Measurer<'a> {
    pub fn new(args: &'a Args, old: &'a Packs, new: &'a Packs, ported: &'a Ported) -> Result<Self> {
        let smoothing = ported.without_steps.clone();
        let smoothed = (!smoothing.is_empty())
            .then(|| args.graph.builder().game(old.game()).memory("<without steps>", smoothing).open());
        let positions = spiral(args.chunks);
        Ok(Self {
            args,
            old,
            smoothed: smoothed.transpose()?,
            new,
            ported,
            seed: args.graph.seed(),
            positions,
        })
    }

    pub fn all_worlds(&self) -> Vec<Measured> {
        let worlds = if self.positions.is_empty() { Vec::new() } else { self.worlds() };
        let measure =
            |options: Options| Measured { name: name_of(&options), outcome: self.difference(&options) };
        worlds.into_iter().map(measure).collect()
    }

    /// The world that the options name, or else each that the pack changes, or else the overworld.
    fn worlds(&self) -> Vec<Options> {
        let graph = &self.args.graph;
        if graph.names_a_dimension() || graph.settings.is_some() {
            return vec![graph.options()];
        }
        let mut seen_settings = BTreeSet::new();
        let changed = self.candidates().into_iter().filter(|options| {
            // One that has no noise generator has no terrain, and `check` reports one that is broken.
            let Ok(dimension) = self.new.dimension(options) else { return false };
            let inline_in = dimension.has_inline_settings().then(|| options.preset.clone());
            let has_new_settings = seen_settings.insert((dimension.settings().id.clone(), inline_in));
            let is_in_normal_world = options.dimension.is_some() && options.preset.is_none();
            (has_new_settings || is_in_normal_world) && self.changes(&dimension)
        });
        let worlds = first_worlds(changed);
        if worlds.is_empty() { vec![graph.options()] } else { worlds }
    }

    /// Every dimension, then the pack's own noise settings, and then the dimensions of its own presets.
    fn candidates(&self) -> Vec<Options> {
        let choose = |dimension, preset, settings| {
            let mut options = self.args.graph.options();
            options.dimension = dimension;
            options.preset = preset;
            options.settings = settings;
            options
        };
        let mut all: Vec<_> =
            self.new.dimensions().into_iter().map(|id| choose(Some(id), None, None)).collect();
        for id in
            self.new.settings_ids().into_iter().filter(|id| self.has_file("worldgen/noise_settings", id))
        {
            all.push(choose(None, None, Some(id)));
        }
        for preset in self.new.preset_ids().iter().filter(|id| self.has_file("worldgen/world_preset", id)) {
            let ids = self.new.dimensions_of_preset(preset).unwrap_or_default();
            all.extend(ids.into_iter().map(|id| choose(Some(id), Some(preset.clone()), None)));
        }
        all
    }

    fn has_file(&self, folder: &str, id: &str) -> bool {
        let (namespace, path) = id.split_once(':').unwrap_or_default();
        self.ported.files.contains_key(&format!("data/{namespace}/{folder}/{path}.json"))
    }

    /// Whether the terrain of `dimension` reads any of the pack's files.
    fn changes(&self, dimension: &Dimension) -> bool {
        let Ok(side) = Side::new(dimension.clone(), self.args.stage) else { return true };
        let mut paths = side.terrain.files().keys().chain(dimension.files().keys());
        paths.any(|path| self.ported.files.contains_key(path))
    }

    fn difference(&self, options: &Options) -> Result<Difference, Error> {
        let stage = self.args.stage;
        let after = Side::new(self.new.dimension(options)?, stage)?;
        let mut before = Side::new(self.old.dimension(options)?, stage)?;
        // A dimension of 1.18.2 has its own seed, which is now the world's.
        let seed = before.dimension.seed().unwrap_or(self.seed);
        let compare = |before: &Side| (Pair { before, after: &after }).compare(stage, seed, &self.positions);

        let mut changes = compare(&before)?;
        let blocks_changed = count(&changes);
        let example = changes.iter().find_map(|chunk| chunk.example);
        if let Some(smoothed) = self.smoothed.as_ref().filter(|_| blocks_changed > 0) {
            before = Side::new(smoothed.dimension(options)?, stage)?;
            changes = compare(&before)?;
        }
        let sides = Pair { before: &before, after: &after };
        let mut difference = Difference {
            blocks_compared: sides.blocks_in(changes.len()),
            blocks_changed,
            example,
            blocks_left: count(&changes).min(blocks_changed),
            origins: Vec::new(),
        };
        if !difference.is_explained() {
            difference.origins = sides.origins(seed, &changes);
        }
        Ok(difference)
    }
}

/// What the report calls the world that `options` choose.
fn name_of(options: &Options) -> String {
    let name = match (&options.dimension, &options.settings) {
        (Some(dimension), Some(settings)) => format!("{dimension} with the settings {settings}"),
        (None, Some(settings)) => format!("the settings {settings}"),
        (dimension, None) => dimension.as_deref().unwrap_or("minecraft:overworld").to_owned(),
    };
    options.preset.as_ref().map_or(name.clone(), |preset| format!("{name} in the preset {preset}"))
}

fn count(changes: &[Changes]) -> u64 {
    changes.iter().flat_map(|chunk| chunk.blocks.values()).sum()
}

/// So many different chunks, from the origin outward and ever further apart.
fn spiral(count: u32) -> Vec<[i32; 2]> {
    let step = FARTHEST_CHUNK / f64::from(count);
    let position = |index: u32| {
        let (sine, cosine) = (f64::from(index) * TURN).sin_cos();
        [cosine, sine].map(|part| (part * f64::from(index) * step).round() as i32)
    };
    let mut seen = BTreeSet::new();
    (0..).map(position).filter(|&chunk| seen.insert(chunk)).take(count as usize).collect()
}
