//! Everything that a graph's noises draw from the seed.

use std::sync::OnceLock;

use cranelift_entity::PrimaryMap;
use orogen_ir::NoiseId;

use super::{Islands, Octave};
use crate::random::{Factory, Source};

/// The octaves of an `old_blended_noise`: sixteen for each of its two limits, and eight that choose between them.
pub(super) const BLENDED_OCTAVES: usize = 40;

/// The noise tables of one graph for one seed.
#[derive(Clone, Debug)]
pub struct Tables {
    seed: i64,
    noises: PrimaryMap<NoiseId, Box<[Octave]>>,
    root: Factory,
    /// Drawn on first use: they are many, and most graphs that are seeded often have no use for them.
    blended: OnceLock<Box<[Octave]>>,
    islands: Islands,
}

impl Tables {
    /// The tables for a kernel that names no noise.
    pub fn without_noises(seed: i64) -> Self {
        Self::with_noises(seed, Factory::root(seed, false), PrimaryMap::new())
    }

    pub(super) fn with_noises(seed: i64, root: Factory, noises: PrimaryMap<NoiseId, Box<[Octave]>>) -> Self {
        Self { seed, noises, root, blended: OnceLock::new(), islands: Islands::new(seed) }
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// The octaves that the layers of `noise` index.
    pub fn noise(&self, noise: NoiseId) -> &[Octave] {
        &self.noises[noise]
    }

    /// The octaves that the layers of every `old_blended_noise` index.
    pub fn blended(&self) -> &[Octave] {
        self.blended.get_or_init(|| {
            let mut source = match self.root {
                Factory::Lcg(_) => Source::new(self.seed, true),
                Factory::Xoro(..) => self.root.named("minecraft:terrain"),
            };
            (0..BLENDED_OCTAVES).map(|_| Octave::new(&mut source)).collect()
        })
    }

    /// The End's islands.
    pub fn islands(&self) -> &Islands {
        &self.islands
    }
}
