//! The chunks that were used last.

use std::sync::Arc;

use hashlink::LinkedHashMap;
use rustc_hash::FxBuildHasher;

use crate::generators::GeneratedChunk;
use crate::{BlockState, Section};

/// Holds chunks up to a total size, and drops the least recently used first.
pub(super) struct Cache {
    chunks: LinkedHashMap<[i32; 2], Cached, FxBuildHasher>,
    bytes: usize,
    limit: usize,
}

struct Cached {
    chunk: Arc<GeneratedChunk>,
    bytes: usize,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self { chunks: LinkedHashMap::default(), bytes: 0, limit }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&mut self, position: [i32; 2]) -> Option<Arc<GeneratedChunk>> {
        self.chunks.to_back(&position).map(|cached| Arc::clone(&cached.chunk))
    }

    pub fn insert(&mut self, chunk: Arc<GeneratedChunk>) {
        let bytes = footprint(&chunk);
        self.bytes += bytes;
        if let Some(replaced) = self.chunks.insert(chunk.blocks().position(), Cached { chunk, bytes }) {
            self.bytes -= replaced.bytes;
        }
        while self.bytes > self.limit
            && let Some((_, evicted)) = self.chunks.pop_front()
        {
            self.bytes -= evicted.bytes;
        }
    }
}

/// About how much memory a chunk takes.
fn footprint(chunk: &GeneratedChunk) -> usize {
    const HEIGHTMAPS_AND_ENTRY: usize = 2 * 1024 + 256;
    let state = |state: &BlockState| 2 * size_of::<BlockState>() + state.as_str().len();
    let section = |section: &Section| {
        section.palette().iter().map(state).sum::<usize>() + section.indices().map_or(0, size_of_val)
    };
    let blocks: usize = chunk.blocks().sections().iter().map(section).sum();
    let biome_ids: usize = chunk.blocks().biome_ids().iter().map(|id| size_of::<String>() + id.len()).sum();
    let biomes = biome_ids + chunk.blocks().biomes().map_or(0, size_of_val);
    let details = chunk.surface().map_or(0, size_of_val) + size_of_val(chunk.markers());
    HEIGHTMAPS_AND_ENTRY + blocks + biomes + details
}
