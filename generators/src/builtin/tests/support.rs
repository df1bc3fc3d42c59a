//! Worlds to look at, and a player to walk in them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use orogen_frontend::limits::Limits;
use orogen_runtime::{Backend, Interpreter, Options, Simd};

use crate::builtin::fields::Graphs;
use crate::builtin::land::{Smooth, Terraces, Wilderness};
pub(crate) use crate::builtin::{Biome, Block, GeneratedChunk, GeneratorId, MarkerKind};
use crate::builtin::{Registry, Worker};
pub use crate::chunk::Area;

pub const DECORATED: [GeneratorId; 2] = [GeneratorId::BiomeV1, GeneratorId::BiomeV2];
/// The seed of every survey.
pub const SEED: i64 = 7;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(options()));

pub fn options() -> Options {
    let backend = Backend::Compiled(Arc::new(Interpreter));
    Options { backend, simd: Simd::best(), prune: true, limits: Limits::default() }
}

pub fn worker(id: GeneratorId, seed: i64) -> Box<dyn Worker> {
    REGISTRY.open(id, seed).unwrap().worker()
}

/// The ground of a decorated generator, before anything is levelled or drawn.
pub fn wilderness(id: GeneratorId, seed: i64) -> Box<dyn Wilderness> {
    let reader = REGISTRY.graphs().unwrap().seed(seed).reader();
    if id == GeneratorId::BiomeV1 {
        Box::new(Terraces::biomes(reader))
    } else {
        Box::new(Smooth::new(reader))
    }
}

/// The function `orogen:<name>` at some blocks `[x, z]`, under [`SEED`].
pub fn sample(name: &str, places: &[[i32; 2]]) -> Vec<f64> {
    let graphs = Graphs::load(&[name], options()).unwrap();
    let blocks: Vec<_> = places.iter().map(|&[x, z]| [x, 0, z]).collect();
    let mut values = vec![0.0; places.len()];
    graphs.samplers[0].sample_many(&mut graphs.seed(SEED).seeded.context(), &blocks, &mut values).unwrap();
    values
}

/// A square lattice of places around the origin, `step` apart.
pub fn lattice(reach: i32, step: i32) -> Vec<[i32; 2]> {
    Area::around([0, 0], reach).chunks().map(|place| place.map(|c| c * step + step / 2)).collect()
}

/// 2,601 chunks, spread over 14 km each way. None is near the plaza.
pub fn survey(id: GeneratorId) -> &'static [GeneratedChunk] {
    fn take(id: GeneratorId) -> Vec<GeneratedChunk> {
        let mut worker = worker(id, SEED);
        lattice(25, 17).into_iter().map(|chunk| worker.generate(chunk).unwrap()).collect()
    }
    static HILLS: LazyLock<Vec<GeneratedChunk>> = LazyLock::new(|| take(GeneratorId::HillsV1));
    static TERRACED: LazyLock<Vec<GeneratedChunk>> = LazyLock::new(|| take(GeneratorId::BiomeV1));
    static SMOOTH: LazyLock<Vec<GeneratedChunk>> = LazyLock::new(|| take(GeneratorId::BiomeV2));
    match id {
        GeneratorId::HillsV1 => &HILLS,
        GeneratorId::BiomeV1 => &TERRACED,
        _ => &SMOOTH,
    }
}

pub fn extremes(values: impl IntoIterator<Item = impl Into<f64>>) -> [f64; 2] {
    values
        .into_iter()
        .map(Into::into)
        .fold([f64::MAX, f64::MIN], |[low, high], v: f64| [low.min(v), high.max(v)])
}

pub fn corners(chunk: &GeneratedChunk) -> &[f32; 17 * 17] {
    chunk.surface().unwrap().corner_heights()
}

/// One column of a chunk.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    chunk: &'a GeneratedChunk,
    x: usize,
    z: usize,
}

pub fn spots(chunk: &GeneratedChunk) -> impl Iterator<Item = Spot<'_>> {
    (0..256).map(move |column| spot(chunk, [column % 16, column / 16]))
}

pub fn spot(chunk: &GeneratedChunk, [x, z]: [usize; 2]) -> Spot<'_> {
    Spot { chunk, x, z }
}

impl Spot<'_> {
    pub fn place(self) -> [i32; 2] {
        let [x, z] = self.chunk.blocks().position();
        [16 * x + self.x as i32, 16 * z + self.z as i32]
    }

    pub fn block(self, y: i32) -> Block {
        let state = self.chunk.blocks().get([self.x as i32, y, self.z as i32]);
        state.map_or(Block::Air, |state| Block::from_state(state).unwrap())
    }

    pub fn biome(self) -> Biome {
        self.chunk.surface().unwrap().biomes()[self.x + 16 * self.z]
    }

    /// The heightfield in the middle of the column.
    pub fn height(self) -> f32 {
        let [a, b, c, d] = [0, 1, 17, 18].map(|corner| corners(self.chunk)[self.x + 17 * self.z + corner]);
        ((a + b) + (c + d)) / 4.0
    }

    /// One above the highest block that is not air.
    pub fn top(self) -> i32 {
        self.chunk.blocks().world_surface()[self.x + 16 * self.z]
    }

    /// One above the highest block of earth, sand or rock.
    pub fn ground(self) -> i32 {
        let is_ground = |block| (Block::Grass..=Block::Path).contains(&block) && block != Block::Ice;
        (-16..self.top()).rfind(|&y| is_ground(self.block(y))).unwrap() + 1
    }

    pub fn cover(self) -> Block {
        self.block(self.ground() - 1)
    }

    pub fn is_wet(self) -> bool {
        matches!(self.block(self.ground()), Block::Water | Block::Ice)
    }

    /// Whether a castle's plinth or a totem's paving has replaced the ground.
    pub fn is_built_on(self) -> bool {
        let masonry = Block::Foundation..=Block::Planks;
        [self.block(self.ground()), self.block(self.ground() - 1)].iter().any(|block| masonry.contains(block))
            || self.chunk.markers().iter().any(|marker| marker.kind == MarkerKind::GoblinCamp)
    }
}

/// A world whose chunks are made as they are looked at.
pub struct World {
    worker: Box<dyn Worker>,
    chunks: HashMap<[i32; 2], GeneratedChunk>,
}

impl World {
    pub fn new(id: GeneratorId, seed: i64) -> Self {
        Self { worker: worker(id, seed), chunks: HashMap::new() }
    }

    pub fn chunk(&mut self, at: [i32; 2]) -> &GeneratedChunk {
        self.chunks.entry(at).or_insert_with(|| self.worker.generate(at).unwrap())
    }

    pub fn spot(&mut self, place: [i32; 2]) -> Spot<'_> {
        spot(self.chunk(place.map(|c| c >> 4)), place.map(|c| c as usize & 15))
    }

    pub fn block(&mut self, [x, y, z]: [i32; 3]) -> Block {
        self.spot([x, z]).block(y)
    }

    pub fn remove(&mut self, [x, y, z]: [i32; 3]) {
        self.chunk([x >> 4, z >> 4]);
        let blocks = self.chunks.get_mut(&[x >> 4, z >> 4]).unwrap().blocks_mut();
        blocks.set([x & 15, y, z & 15], &Block::Air.state());
    }

    fn is_open(&mut self, at: [i32; 3]) -> bool {
        let block = self.block(at);
        block == Block::Air || block.is_plant()
    }

    /// Whether a body two blocks tall fits here, with something to stand or swim on.
    pub fn has_footing(&mut self, [x, y, z]: [i32; 3]) -> bool {
        self.is_open([x, y, z]) && self.is_open([x, y + 1, z]) && !self.is_open([x, y - 1, z])
    }

    /// Every place that a player gets to from `start`, without leaving the columns from `min` to `max`. The
    /// player jumps one block, and drops any distance.
    pub fn walk(&mut self, start: [i32; 3], min: [i32; 2], max: [i32; 2]) -> HashSet<[i32; 3]> {
        assert!(self.has_footing(start), "nobody can stand at {start:?}");
        let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some([x, y, z]) = pending.pop() {
            let highest = y + i32::from(self.is_open([x, y + 2, z]));
            for [x, z] in [[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]] {
                if !(min[0]..=max[0]).contains(&x) || !(min[1]..=max[1]).contains(&z) {
                    continue;
                }
                let entry = (y..=highest).find(|&y| self.is_open([x, y, z]) && self.is_open([x, y + 1, z]));
                let landing = entry.and_then(|y| (-16..=y).rfind(|&y| !self.is_open([x, y - 1, z])));
                pending.extend(landing.map(|y| [x, y, z]).filter(|&place| reached.insert(place)));
            }
        }
        reached
    }
}
