//! Reading functions at batches of points.

use orogen_frontend::density::graph::{CacheKind, Era, Graph, Mode, Node, NodeId};
use orogen_runtime::{Context, Error, Program, Query, Sampler};

/// A square of quarts, which are columns at multiples of 4.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quarts {
    pub min: [i32; 2],
    pub side: u32,
}

impl Quarts {
    /// Where the old era's flat caches snap while `chunk` is filled.
    pub fn window(chunk: [i32; 2]) -> Self {
        Self { min: chunk.map(|chunk| 4 * chunk), side: 5 }
    }

    pub fn contains(self, [x, z]: [i32; 2]) -> bool {
        (x.wrapping_sub(self.min[0]) as u32) < self.side && (z.wrapping_sub(self.min[1]) as u32) < self.side
    }

    /// Its quarts, x fastest.
    pub fn iter(self) -> impl Iterator<Item = [i32; 2]> {
        let side = self.side as i32;
        (0..side).flat_map(move |z| (0..side).map(move |x| [self.min[0] + x, self.min[1] + z]))
    }
}

/// A function that a chunk reads at points inside and outside its window.
pub(super) struct Probe {
    /// Only if the function has a flat cache, without which the window makes no difference.
    inside: Option<Sampler>,
    outside: Sampler,
}

impl Probe {
    pub fn new(program: &Program, root: NodeId) -> Self {
        let graph = program.graph();
        let snaps = graph.era == Era::Old
            && reaches(graph, root, |node| matches!(node, Node::Cache(CacheKind::Flat, _)));
        Self {
            inside: snaps.then(|| program.sampler(root, Mode::Probe)),
            outside: program.sampler(root, Mode::Bare),
        }
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        self.inside
            .iter()
            .chain([&self.outside])
            .try_for_each(|sampler| sampler.prepare(context, Query::Points))
    }
}

/// Points to be read together, each with a number that says what it is for.
#[derive(Default)]
pub(super) struct Batch {
    tags: Vec<usize>,
    blocks: Vec<[i32; 3]>,
    values: Vec<f64>,
}

impl Batch {
    /// Forgets the last batch and takes these points.
    pub fn of(&mut self, points: impl IntoIterator<Item = (usize, [i32; 3])>) -> &mut Self {
        self.tags.clear();
        self.blocks.clear();
        for (tag, block) in points {
            self.tags.push(tag);
            self.blocks.push(block);
        }
        self.values.resize(self.tags.len(), 0.0);
        self
    }

    /// Each point's tag and value.
    pub fn sample(
        &mut self,
        sampler: &Sampler,
        context: &mut Context,
    ) -> Result<impl Iterator<Item = (usize, f64)> + use<'_>, Error> {
        self.read(sampler, context, 0..self.tags.len())?;
        Ok(self.results())
    }

    /// Each point's tag and value while `chunk` is filled, in any order.
    pub fn probe(
        &mut self,
        probe: &Probe,
        chunk: [i32; 2],
        context: &mut Context,
    ) -> Result<impl Iterator<Item = (usize, f64)> + use<'_>, Error> {
        let mut inside = 0;
        if let Some(sampler) = &probe.inside {
            for index in 0..self.blocks.len() {
                let [x, _, z] = self.blocks[index];
                if Quarts::window(chunk).contains([x >> 2, z >> 2]) {
                    self.blocks.swap(inside, index);
                    self.tags.swap(inside, index);
                    inside += 1;
                }
            }
            self.read(sampler, context, 0..inside)?;
        }
        self.read(&probe.outside, context, inside..self.tags.len())?;
        Ok(self.results())
    }

    fn read(
        &mut self,
        sampler: &Sampler,
        context: &mut Context,
        part: std::ops::Range<usize>,
    ) -> Result<(), Error> {
        if part.is_empty() {
            return Ok(());
        }
        sampler.sample_many(context, &self.blocks[part.clone()], &mut self.values[part])
    }

    fn results(&self) -> impl Iterator<Item = (usize, f64)> + use<'_> {
        self.tags.iter().copied().zip(self.values.iter().copied())
    }
}

/// Whether `root` or any node under it passes `test`.
pub(super) fn reaches(graph: &Graph, root: NodeId, test: impl Fn(&Node) -> bool) -> bool {
    let mut seen = vec![false; graph.nodes.len()];
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut seen[node.as_u32() as usize], true) {
            if test(&graph.nodes[node]) {
                return true;
            }
            pending.extend(graph.children(node));
        }
    }
    false
}
