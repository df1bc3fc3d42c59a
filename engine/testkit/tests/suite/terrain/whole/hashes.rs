//! The three hashes that the cases have. `truth/terrain/README.md` defines them.

use md5::Md5;
use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::{BlockOrder, Terrain};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::fnv;

/// Stands for a block that the game's numbers lack, which no case has.
const UNKNOWN: u32 = u32::MAX;

/// Hashes the chunks of one terrain.
pub struct Hasher {
    terrain: Terrain,
    /// The game's number for each state of the palette.
    numbers: Vec<u32>,
}

impl Hasher {
    /// `state_ids` has the game's numbers, by id.
    pub fn new(terrain: &Terrain, state_ids: &Value) -> Self {
        let number = |id: &str| state_ids[id].as_u64().map_or(UNKNOWN, |number| number as u32);
        let numbers = terrain.block_states().iter().map(|state| number(state.id())).collect();
        Self { terrain: terrain.clone(), numbers }
    }

    pub fn indices(&self, chunk: &Chunk, order: BlockOrder) -> Vec<u16> {
        let mut indices = vec![0; 256 * chunk.height() as usize];
        self.terrain.write_indices(chunk, order, &mut indices).unwrap();
        indices
    }

    /// The hash that a case calls `kind`.
    pub fn hash(&self, kind: &str, chunk: &Chunk) -> String {
        match kind {
            "md5" => self.md5(chunk),
            "fnv" => self.fnv(chunk),
            _ => self.sha256(chunk),
        }
    }

    fn md5(&self, chunk: &Chunk) -> String {
        let is_air: Vec<_> = self.terrain.block_states().iter().map(|state| state.is_air()).collect();
        let indices = self.indices(chunk, BlockOrder::Sections);
        let mut bytes = [[0; 4]; 4096];
        let mut digest = Md5::new();
        for section in indices.chunks_exact(4096) {
            if section == [0; 4096] || section.iter().all(|&index| is_air[usize::from(index)]) {
                digest.update([0]);
                continue;
            }
            for (bytes, &index) in bytes.iter_mut().zip(section) {
                *bytes = self.numbers[usize::from(index)].to_be_bytes();
            }
            digest.update(bytes.as_flattened());
        }
        hex(&digest.finalize())
    }

    fn fnv(&self, chunk: &Chunk) -> String {
        let settings = self.terrain.settings();
        let indices = self.indices(chunk, BlockOrder::Sections);
        let filled =
            &indices[256 * (settings.min_y - chunk.min_y()) as usize..][..256 * settings.height as usize];
        fnv(filled.iter().flat_map(|&index| (self.numbers[usize::from(index)] as u16).to_le_bytes()))
    }

    fn sha256(&self, chunk: &Chunk) -> String {
        let lines: Vec<_> =
            self.terrain.block_states().iter().map(|state| format!("{}\n", state.id())).collect();
        let mut digest = Sha256::new();
        for run in self.indices(chunk, BlockOrder::Columns).chunk_by(u16::eq) {
            digest.update(lines[usize::from(run[0])].repeat(run.len()));
        }
        hex(&digest.finalize())
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
