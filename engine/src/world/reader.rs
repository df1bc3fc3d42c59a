//! Looking at a world without changing it.

use std::fmt;
use std::path::Path;

use orogen_draw::{ISOMETRIC_CHUNKS, Picture, biome_map, isometric};
use orogen_generators::chunk::Area;
use sha2::{Digest, Sha256};

use super::database::Database;
use super::identity::StoredPack;
use super::snapshot::Snapshot;
use super::{WorldError, WorldInfo, WorldOptions, codec};
use crate::generators::{GeneratedChunk, Generator};

const EVERYWHERE: Area = Area { min: [i32::MIN; 2], max: [i32::MAX; 2] };

/// A way to draw a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// Every stored chunk from above, north up.
    Map,
    /// The blocks of up to 32 × 32 chunks in the middle, from the south-east.
    Isometric,
}

/// A stored world as it was at one moment. It changes nothing, and works while a writer has the world open.
///
/// Drop it soon, because the writer's log grows for as long as that moment has to be kept. A reader that may not write
/// to the world cannot keep its moment from a writer that starts later. Each of its calls still sees one moment.
pub struct WorldReader {
    pub(super) snapshot: Snapshot,
    info: WorldInfo,
    pub(super) pack: Option<StoredPack>,
}

impl WorldReader {
    /// Opens the world in `folder`.
    ///
    /// # Errors
    /// If there is none, its format is newer, or it is damaged.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, WorldError> {
        let snapshot = Snapshot::open(folder.as_ref())?;
        let (info, pack) = snapshot.read(Database::identity)?;
        Ok(Self { snapshot, info, pack })
    }

    /// Its id, generator and height.
    pub fn info(&self) -> &WorldInfo {
        &self.info
    }

    /// How many chunks are stored.
    pub fn count(&self) -> Result<u64, WorldError> {
        self.snapshot.read(Database::count)
    }

    /// The chunk at `[x, z]`, if it is stored.
    pub fn chunk(&self, position: [i32; 2]) -> Result<Option<GeneratedChunk>, WorldError> {
        self.snapshot.read(|database| {
            database.get(position)?.map(|record| record.decode(&database.path, &self.info)).transpose()
        })
    }

    /// Starts the generator that makes its chunks, stored or not.
    pub fn generator(&self, options: &WorldOptions) -> Result<Generator, WorldError> {
        Ok(self.info.open_generator(self.pack.as_ref(), options)?)
    }

    /// A SHA-256 of the contents of all chunks, in hex. It does not depend on the order in which they were
    /// made, on how they came to be what they are, or on their compression.
    pub fn digest(&self) -> Result<String, WorldError> {
        let hash = self.snapshot.read(|database| self.decode(database, EVERYWHERE, hash_of))?;
        Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Checks the file's structure and reads every chunk. Returns each fault, so none for a sound world.
    pub fn verify(&self) -> Vec<WorldError> {
        self.snapshot.read(|database| Ok(self.faults(database))).unwrap_or_else(|error| vec![error])
    }

    fn faults(&self, database: &Database) -> Vec<WorldError> {
        let path = &database.path;
        let mut faults = match database.structural_faults() {
            Ok(lines) => lines.into_iter().map(|line| WorldError::damaged(path, line)).collect(),
            Err(error) => vec![error],
        };
        let scanned = database.scan(EVERYWHERE, |records| {
            faults.extend(records.filter_map(|record| record.decode(path, &self.info).err()));
        });
        faults.extend(scanned.err());
        faults
    }

    /// A picture of the stored chunks, about `size` pixels across.
    ///
    /// # Errors
    /// If there are no chunks, or one that it shows is damaged.
    pub fn render(&self, view: View, size: u32) -> Result<Picture, WorldError> {
        let empty = || WorldError::request("the world has no chunks to draw yet; generate some first".into());
        self.snapshot.read(|database| {
            let bounds = database.bounds()?.ok_or_else(empty)?;
            match view {
                View::Map => self.decode(database, bounds, |chunks| biome_map(bounds, size, chunks)),
                View::Isometric => {
                    let area = middle(database, bounds)?;
                    self.decode(database, area, |chunks| isometric(area, size, chunks))
                }
            }
        })
    }

    /// Hands `read` the chunks in `area`, and fails if any is damaged.
    fn decode<T>(
        &self,
        database: &Database,
        area: Area,
        read: impl FnOnce(&mut dyn Iterator<Item = GeneratedChunk>) -> T,
    ) -> Result<T, WorldError> {
        let mut failure = None;
        let result = database.scan(area, |records| {
            let chunks = records.map(|record| record.decode(&database.path, &self.info));
            read(&mut chunks.map_while(|chunk| chunk.map_err(|error| failure = Some(error)).ok()))
        })?;
        failure.map_or(Ok(result), Err)
    }
}

fn hash_of(chunks: &mut dyn Iterator<Item = GeneratedChunk>) -> Sha256 {
    let mut hash = Sha256::new();
    for mut chunk in chunks {
        chunk.blocks_mut().compact();
        let plain = codec::to_plain(&chunk);
        hash.update(chunk.blocks().position().map(i32::to_le_bytes).as_flattened());
        hash.update((plain.len() as u64).to_le_bytes());
        hash.update(plain);
    }
    hash
}

/// The part of `bounds` around its most central chunk. The very middle may be empty.
fn middle(database: &Database, bounds: Area) -> Result<Area, WorldError> {
    let center = database.nearest([0, 1].map(|axis| bounds.min[axis].midpoint(bounds.max[axis])))?;
    let min = [0, 1].map(|axis| bounds.min[axis].max(center[axis].saturating_sub(ISOMETRIC_CHUNKS / 2)));
    let max = [0, 1].map(|axis| bounds.max[axis].min(min[axis].saturating_add(ISOMETRIC_CHUNKS - 1)));
    Ok(Area { min, max })
}

impl fmt::Debug for WorldReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldReader").field("info", &self.info).finish_non_exhaustive()
    }
}
