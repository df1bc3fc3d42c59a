//! A chunk as it is stored, with its checksum.

use std::path::Path;

use rusqlite::Row;
use rusqlite::types::ValueRef;

use super::{WorldError, WorldInfo, codec};
use crate::generators::GeneratedChunk;

/// A row of `chunks`.
#[derive(Clone)]
pub(super) struct Record {
    pub position: [i32; 2],
    pub checksum: Option<i64>,
    pub data: Vec<u8>,
}

impl Record {
    pub fn new(chunk: &GeneratedChunk) -> Self {
        let position = chunk.blocks().position();
        let data = codec::encode(chunk);
        Self { position, checksum: Some(chunk_checksum(position, &data)), data }
    }

    /// A value of the wrong type is damage to this chunk alone, so it is left for `decode` to find.
    pub fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let data = if let ValueRef::Blob(data) = row.get_ref(3)? { data.to_vec() } else { Vec::new() };
        Ok(Self { position: [row.get(0)?, row.get(1)?], checksum: row.get(2).ok(), data })
    }

    /// The chunk, for the world whose file is `path`.
    pub fn decode(&self, path: &Path, info: &WorldInfo) -> Result<GeneratedChunk, WorldError> {
        let damaged = |reason| WorldError::DamagedChunk { path: path.into(), chunk: self.position, reason };
        if self.checksum != Some(chunk_checksum(self.position, &self.data)) {
            return Err(damaged("its checksum does not match".into()));
        }
        let chunk = codec::decode(self.position, &self.data).map_err(damaged)?;
        if (chunk.blocks().min_y(), chunk.blocks().height()) != (info.min_y, info.height) {
            return Err(damaged("its height is not the world's".into()));
        }
        Ok(chunk)
    }
}

/// It covers the position, so a chunk in the wrong row is noticed.
fn chunk_checksum(position: [i32; 2], data: &[u8]) -> i64 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(position.map(i32::to_le_bytes).as_flattened());
    crc.update(data);
    crc.finalize().into()
}
