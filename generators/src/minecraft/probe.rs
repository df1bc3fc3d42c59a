//! Reading functions at batches of points, and at a few blocks of a volume.

use std::ops::Range;

use orogen_frontend::terrain::{Probed, Root};
use orogen_runtime::{BlockBits, Context, Error, Program, Query, Sampler, Volume};

/// The sampler of one of a terrain's roots.
pub(super) fn sampler(program: &Program, root: Root) -> Sampler {
    program.sampler(root.node, root.mode)
}

/// Makes reads at points that are each read once, for which the functions' caches would only cost time.
pub(super) fn without_caches<T>(context: &mut Context, read: impl FnOnce(&mut Context) -> T) -> T {
    context.set_caches(false);
    let result = read(context);
    context.set_caches(true);
    result
}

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

    /// The quarts of every site that a block of `chunk` can belong to: from one chunk before it to 9 blocks into
    /// the chunk after it.
    pub fn around(chunk: [i32; 2]) -> Self {
        Self { min: chunk.map(|chunk| 4 * chunk - 4), side: 11 }
    }

    /// One sample for each, at y = 0.
    pub fn volume(self) -> Result<Volume, Error> {
        Volume::new([4 * self.min[0], 0, 4 * self.min[1]], [self.side, 1, self.side], [4, 1, 4])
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

/// A function that a chunk reads at points inside and outside its window. Batches outside it use no caches.
pub(super) struct Probe {
    pub inside: Sampler,
    pub outside: Sampler,
    pub window_matters: bool,
}

impl Probe {
    pub fn new(program: &Program, probed: Probed) -> Self {
        Self {
            inside: sampler(program, probed.inside),
            outside: sampler(program, probed.outside),
            window_matters: probed.window_matters,
        }
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        if self.window_matters {
            self.inside.prepare(context, Query::Points)?;
        }
        without_caches(context, |context| self.outside.prepare(context, Query::Points))
    }

    /// The value at one block while `chunk` is filled, with no short cut.
    pub fn sample(&self, chunk: [i32; 2], block: [i32; 3], context: &mut Context) -> Result<f64, Error> {
        let is_inside = Quarts::window(chunk).contains([block[0] >> 2, block[2] >> 2]);
        if is_inside { &self.inside } else { &self.outside }.sample(context, block)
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
        if probe.window_matters {
            for index in 0..self.blocks.len() {
                let [x, _, z] = self.blocks[index];
                if Quarts::window(chunk).contains([x >> 2, z >> 2]) {
                    self.blocks.swap(inside, index);
                    self.tags.swap(inside, index);
                    inside += 1;
                }
            }
            self.read(&probe.inside, context, 0..inside)?;
        }
        without_caches(context, |context| self.read(&probe.outside, context, inside..self.tags.len()))?;
        Ok(self.results())
    }

    fn read(&mut self, sampler: &Sampler, context: &mut Context, part: Range<usize>) -> Result<(), Error> {
        if part.is_empty() {
            return Ok(());
        }
        sampler.sample_many(context, &self.blocks[part.clone()], &mut self.values[part])
    }

    fn results(&self) -> impl Iterator<Item = (usize, f64)> + use<'_> {
        self.tags.iter().copied().zip(self.values.iter().copied())
    }
}

/// A block of a volume.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub column: usize,
    /// Its height above the bottom of the volume.
    pub rise: usize,
}

impl Spot {
    /// The world's coordinates.
    pub fn block(self, volume: &Volume) -> [i32; 3] {
        let width = volume.size()[0] as usize;
        volume.position([self.column % width, self.rise, self.column / width])
    }
}

/// Reads the volume path at a few blocks of a volume.
#[derive(Default)]
pub(super) struct Exact {
    wanted: BlockBits,
    values: Vec<f64>,
}

impl Exact {
    /// The values at `spots`, in their order.
    pub fn read<I: Iterator<Item = Spot> + Clone>(
        &mut self,
        sampler: &Sampler,
        volume: &Volume,
        spots: I,
        context: &mut Context,
    ) -> Result<impl Iterator<Item = f64> + use<'_, I>, Error> {
        if spots.clone().next().is_some() {
            self.wanted.reset(volume);
            spots.clone().for_each(|spot| self.wanted.set(spot.column, spot.rise));
            if self.values.len() < volume.samples() {
                // Fresh zeros rather than `resize`, so that pages which are never wanted are never touched.
                self.values = vec![0.0; volume.samples()];
            }
            sampler.fill_where(context, volume, &self.wanted, &mut self.values[..volume.samples()])?;
        }
        let values = &self.values;
        let height = volume.size()[1] as usize;
        Ok(spots.map(move |spot| values[spot.column * height + spot.rise]))
    }
}
