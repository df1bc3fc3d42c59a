//! The kernel's inputs that let it skip the rules of biomes which a stretch does not have.

use orogen_runtime::Runner;

use super::{Compiled, Site};

/// What a runner's gates for biomes are set to.
#[derive(Default)]
pub(super) struct BiomeGates {
    /// The indices of those that any block of the chunk may pass. The rest stay shut.
    near: Vec<usize>,
    /// The one biome that they are set for, if they are not all open.
    sole_biome: Option<u16>,
}

impl BiomeGates {
    /// Opens the gates of the biomes in and around a chunk, and shuts the rest.
    pub fn turn_to(&mut self, site: &Site<'_>, runner: &mut Runner) {
        self.near.clear();
        self.sole_biome = None;
        for (index, (input, biomes)) in site.compiled.biome_gates.iter().enumerate() {
            let is_near = site.is_near(biomes);
            runner.set(*input, is_near);
            self.near.extend(is_near.then_some(index));
        }
    }

    /// Sets them for a stretch, which may be known to have one biome.
    #[inline]
    pub fn narrow(&mut self, compiled: &Compiled, sole_biome: Option<u16>, runner: &mut Runner) {
        if std::mem::replace(&mut self.sole_biome, sole_biome) == sole_biome {
            return;
        }
        for (input, biomes) in self.near.iter().map(|&index| &compiled.biome_gates[index]) {
            runner.set(*input, sole_biome.is_none_or(|biome| biomes.contains(biome)));
        }
    }
}
