//! What an export reads of a world, a part at a time.

use std::collections::BTreeSet;

use orogen_generators::chunk::Area;

use super::{StoredPack, WorldError, WorldReader};
use crate::generators::GeneratedChunk;

/// What one pass over all the chunks shows.
#[derive(Default)]
pub(crate) struct Survey {
    pub chunks: u64,
    /// The squares of a grid that have any.
    pub squares: BTreeSet<[i32; 2]>,
    pub nearest_to_origin: Option<[i32; 2]>,
    /// A checksum that changes when any chunk does.
    pub revision: u32,
}

impl WorldReader {
    pub(crate) fn pack(&self) -> Option<&StoredPack> {
        self.pack.as_ref()
    }

    /// The grid has squares of `side` chunks.
    pub(crate) fn survey(&self, side: i32) -> Result<Survey, WorldError> {
        let distance = |[x, z]: [i32; 2]| u64::from(x.unsigned_abs()) + u64::from(z.unsigned_abs());
        self.snapshot.read(|database| {
            let mut survey = Survey::default();
            let mut revision = crc32fast::Hasher::new();
            database.for_each_checksum(|position, checksum| {
                survey.chunks += 1;
                survey.squares.insert(position.map(|coordinate| coordinate.div_euclid(side)));
                if survey.nearest_to_origin.is_none_or(|nearest| distance(position) < distance(nearest)) {
                    survey.nearest_to_origin = Some(position);
                }
                revision.update(&checksum.to_le_bytes());
            })?;
            Ok(Survey { revision: revision.finalize(), ..survey })
        })
    }

    pub(crate) fn positions_in(&self, area: Area) -> Result<Vec<[i32; 2]>, WorldError> {
        self.snapshot.read(|database| database.positions_in(area))
    }

    /// Reads the chunks at `positions` now. They are decoded as they are taken, which any thread may do.
    pub(crate) fn load(
        &self,
        positions: &[[i32; 2]],
    ) -> Result<impl Iterator<Item = Result<GeneratedChunk, WorldError>> + Send + use<>, WorldError> {
        let (records, path) = self.snapshot.read(|database| {
            let lost =
                || WorldError::damaged(&database.path, "its index of chunks has one that cannot be found");
            let records = positions.iter().map(|&position| database.get(position)?.ok_or_else(lost));
            Ok((records.collect::<Result<Vec<_>, _>>()?, database.path.clone()))
        })?;
        let info = self.info().clone();
        Ok(records.into_iter().map(move |record| record.decode(&path, &info)))
    }
}
