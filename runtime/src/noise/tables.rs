//! Everything that a graph's noises draw from the seed.

use std::fmt;
use std::sync::OnceLock;

use cranelift_entity::PrimaryMap;
use orogen_ir::{NoiseId, Octaves};

use super::{Islands, Octave};
use crate::random::{Factory, Source};

/// The octaves of an `old_blended_noise`: sixteen for each of its two limits, and eight that choose between them.
pub(super) const BLENDED_OCTAVES: usize = 40;

/// Draws the octaves of a noise.
type Draw = Box<dyn Fn(NoiseId) -> Box<[Octave]> + Send + Sync>;

/// The noise tables of one graph for one seed.
///
/// Each is drawn when it is first read, so a search over seeds pays only for the noises that its query reaches.
pub struct Tables {
    seed: i64,
    root: Factory,
    draw: Draw,
    noises: PrimaryMap<NoiseId, OnceLock<Box<[Octave]>>>,
    blended: OnceLock<Box<[Octave]>>,
    islands: OnceLock<Islands>,
}

impl Tables {
    /// The tables for a kernel that names no noise.
    pub fn without_noises(seed: i64) -> Self {
        Self::with_noises(seed, Factory::root(seed, false), 0, Box::new(|_| Box::default()))
    }

    pub(super) fn with_noises(seed: i64, root: Factory, count: usize, draw: Draw) -> Self {
        let noises = (0..count).map(|_| OnceLock::new()).collect();
        Self { seed, root, draw, noises, blended: OnceLock::new(), islands: OnceLock::new() }
    }

    /// The noises whose octaves have been drawn.
    pub fn drawn(&self) -> impl Iterator<Item = NoiseId> {
        self.noises.iter().filter(|(_, octaves)| octaves.get().is_some()).map(|(noise, _)| noise)
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// The octaves that the layers of `noise` index.
    #[inline]
    pub fn noise(&self, noise: NoiseId) -> &[Octave] {
        self.noises[noise].get_or_init(|| (self.draw)(noise))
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

    /// Either of those.
    #[inline]
    pub fn octaves(&self, octaves: Octaves) -> &[Octave] {
        match octaves {
            Octaves::Of(noise) => self.noise(noise),
            Octaves::Blended => self.blended(),
        }
    }

    /// The End's islands.
    pub fn islands(&self) -> &Islands {
        self.islands.get_or_init(|| Islands::new(self.seed))
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("seed", &self.seed).finish_non_exhaustive()
    }
}
