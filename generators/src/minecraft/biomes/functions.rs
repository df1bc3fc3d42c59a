//! Several density functions that are read together.

use orogen_frontend::density::graph::{Mode, NodeId};
use orogen_runtime::{Context, Error, Program, Query, Sampler, Volume};

/// A read gives all the values of the first function, then all of the second, and so on.
pub(super) struct Functions(Vec<Sampler>);

impl Functions {
    pub fn new(program: &Program, roots: &[NodeId], mode: Mode) -> Self {
        Self(roots.iter().map(|&root| program.sampler(root, mode)).collect())
    }

    pub fn prepare(&self, context: &mut Context, query: Query) -> Result<(), Error> {
        self.0.iter().try_for_each(|sampler| sampler.prepare(context, query))
    }

    pub fn sample_many(
        &self,
        context: &mut Context,
        blocks: &[[i32; 3]],
        out: &mut [f64],
    ) -> Result<(), Error> {
        let mut reads = self.0.iter().zip(out.chunks_mut(blocks.len()));
        reads.try_for_each(|(sampler, out)| sampler.sample_many(context, blocks, out))
    }

    pub fn fill(&self, context: &mut Context, volume: &Volume, out: &mut [f64]) -> Result<(), Error> {
        let mut reads = self.0.iter().zip(out.chunks_mut(volume.samples()));
        reads.try_for_each(|(sampler, out)| sampler.fill(context, volume, out))
    }
}
