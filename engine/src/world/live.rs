//! A world that is open for play.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fmt, fs};

use rustc_hash::FxBuildHasher;

use super::cache::Cache;
use super::connection::FILE;
use super::database::Database;
use super::identity::open_generator;
use super::lock::FolderLock;
use super::record::Record;
use super::snapshot::Snapshot;
use super::store::Store;
use super::{NewWorld, WorldError, WorldInfo, lock};
use crate::generators::{GeneratedChunk, Generator, HostGenerator, Worker};
use crate::{BlockState, Options, PacksBuilder};

const CHUNK_LOCKS: usize = 1024;

/// How an open world runs. Nothing here changes its terrain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldOptions {
    /// The most memory for chunks that were used lately. 64 MiB by default.
    pub cache_bytes: usize,
    /// The back end. Its `dimension`, `preset` and `settings` are ignored, because a world keeps its own.
    pub engine: Options,
    /// The limits and the host's node types with which a world's stored pack files are loaded. Its
    /// packs, overlays and game version are ignored.
    pub packs: PacksBuilder,
    /// The host's own generators. A world that was made with one opens only if that is here.
    pub generators: Vec<Arc<dyn HostGenerator>>,
    /// A world of this [size](World::stored_bytes) gets no new chunks. Those that it has still load and take edits.
    /// There is no limit by default.
    pub max_bytes: Option<u64>,
}

impl Default for WorldOptions {
    fn default() -> Self {
        Self {
            cache_bytes: 64 << 20,
            engine: Options::default(),
            packs: PacksBuilder::default(),
            generators: Vec::new(),
            max_bytes: None,
        }
    }
}

/// The one writer of a stored world. Threads share it by reference.
///
/// Its methods wait for the generator and the disk, so call them from a pool and not from a tick. New chunks
/// are committed ten times a second, and when the world is dropped.
pub struct World {
    info: WorldInfo,
    path: PathBuf,
    pub(super) store: Store,
    max_bytes: Option<u64>,
    generator: Generator,
    idle_workers: Mutex<Vec<Worker>>,
    cache: Mutex<Cache>,
    /// A chunk's lock is held from missing the cache to filling it, so that the chunk is generated once, and
    /// an old version never lands on top of an edit.
    chunk_locks: Box<[Mutex<()>]>,
    editing: Mutex<()>,
}

impl World {
    /// Creates a world in `folder`, which is made if need be, and opens it.
    ///
    /// # Errors
    /// If the folder has a world already or cannot be written.
    pub fn create(folder: impl AsRef<Path>, new: &NewWorld) -> Result<Self, WorldError> {
        Self::create_with(folder, new, &WorldOptions::default())
    }

    /// As [`create`](Self::create), with options.
    pub fn create_with(
        folder: impl AsRef<Path>,
        new: &NewWorld,
        options: &WorldOptions,
    ) -> Result<Self, WorldError> {
        let folder = folder.as_ref();
        let generator = open_generator(
            new.generator,
            new.host_generator.as_deref(),
            new.seed,
            new.pack.as_ref(),
            options,
        )?;
        let info = new.info(&generator);

        fs::create_dir_all(folder).map_err(|error| WorldError::io(folder, error))?;
        let lock = FolderLock::take(folder)?;
        Database::create(folder, &info, new.pack.as_ref())?;
        Ok(Self::new(folder, info, Store::open(folder, lock)?, generator, options))
    }

    /// Whether `folder` has a world, sound or not.
    pub fn exists(folder: impl AsRef<Path>) -> bool {
        folder.as_ref().join(FILE).is_file()
    }

    /// Opens the world in `folder`.
    ///
    /// # Errors
    /// If there is none, it has another writer, its format is newer, or it is damaged.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, WorldError> {
        Self::open_with(folder, &WorldOptions::default())
    }

    /// As [`open`](Self::open), with options.
    pub fn open_with(folder: impl AsRef<Path>, options: &WorldOptions) -> Result<Self, WorldError> {
        let folder = folder.as_ref();
        let (info, pack) = Snapshot::open(folder)?.read(Database::identity)?;
        let lock = FolderLock::take(folder)?;
        let generator = info.open_generator(pack.as_ref(), options)?;
        if (generator.min_y(), generator.height()) != (info.min_y, info.height) {
            return Err(WorldError::damaged(&folder.join(FILE), "its height is not its generator's"));
        }
        Ok(Self::new(folder, info, Store::open(folder, lock)?, generator, options))
    }

    fn new(
        folder: &Path,
        info: WorldInfo,
        store: Store,
        generator: Generator,
        options: &WorldOptions,
    ) -> Self {
        Self {
            info,
            path: folder.join(FILE),
            store,
            max_bytes: options.max_bytes,
            generator,
            idle_workers: Mutex::default(),
            cache: Mutex::new(Cache::new(options.cache_bytes)),
            chunk_locks: (0..CHUNK_LOCKS).map(|_| Mutex::new(())).collect(),
            editing: Mutex::new(()),
        }
    }

    /// Its id, generator and height.
    pub fn info(&self) -> &WorldInfo {
        &self.info
    }

    /// What makes its chunks, for the spawn or for terrain without the edits.
    pub fn generator(&self) -> &Generator {
        &self.generator
    }

    /// The chunk at `[x, z]` with every edit so far. The first call generates it, and later ones load it.
    ///
    /// # Errors
    /// If it is damaged or lies outside the world, or it is new and the disk or the world is full.
    pub fn chunk(&self, position: [i32; 2]) -> Result<Arc<GeneratedChunk>, WorldError> {
        let _chunk_lock = self.lock_chunk(position);
        if let Some(chunk) = self.load(position)? {
            return Ok(chunk);
        }
        let chunk = Arc::new(self.generate_missing(position)?);
        lock(&self.cache).insert(Arc::clone(&chunk));
        Ok(chunk)
    }

    /// As [`chunk`](Self::chunk), if the world has that chunk already. It never generates one.
    ///
    /// # Errors
    /// If it is damaged.
    pub fn stored_chunk(&self, position: [i32; 2]) -> Result<Option<Arc<GeneratedChunk>>, WorldError> {
        let _chunk_lock = self.lock_chunk(position);
        self.load(position)
    }

    /// The caller holds the chunk's lock.
    fn load(&self, position: [i32; 2]) -> Result<Option<Arc<GeneratedChunk>>, WorldError> {
        if let Some(chunk) = lock(&self.cache).get(position) {
            return Ok(Some(chunk));
        }
        let Some(record) = self.store.get(position)? else { return Ok(None) };
        let chunk = Arc::new(record.decode(&self.path, &self.info)?);
        lock(&self.cache).insert(Arc::clone(&chunk));
        Ok(Some(chunk))
    }

    /// Changes blocks, given by world coordinates, in order. Once this returns they are on the disk, and
    /// survive a kill or a power cut. It costs one sync, so pass a tick's edits together.
    ///
    /// # Errors
    /// If a block lies outside the world, its chunk is damaged, or the disk is full. No block changes then.
    pub fn set_blocks(&self, edits: &[([i32; 3], BlockState)]) -> Result<(), WorldError> {
        let _editing = lock(&self.editing);
        let mut chunks = BTreeMap::new();
        for &([x, y, z], ref state) in edits {
            let chunk = match chunks.entry([x >> 4, z >> 4]) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.chunk([x >> 4, z >> 4])?),
            };
            if !Arc::make_mut(chunk).blocks_mut().set([x & 15, y, z & 15], state) {
                let bottom = self.info.min_y;
                let top = bottom + (self.info.height as i32 - 1);
                return Err(WorldError::request(format!(
                    "the block {x},{y},{z} lies outside the world, where y runs from {bottom} to {top}"
                )));
            }
        }
        // Otherwise palettes would keep every state that was ever placed.
        chunks.values_mut().for_each(|chunk| Arc::make_mut(chunk).blocks_mut().compact());
        let records: Vec<_> = chunks.values().map(|chunk| Record::new(chunk)).collect();
        self.store.shared.commit(&records)?;
        for (position, chunk) in chunks {
            let _chunk_lock = self.lock_chunk(position);
            lock(&self.cache).insert(chunk);
        }
        Ok(())
    }

    /// About how much memory the cached chunks take.
    pub fn cached_bytes(&self) -> usize {
        lock(&self.cache).bytes()
    }

    /// About how much of the disk the world takes, without SQLite's log. It never waits for the disk.
    pub fn stored_bytes(&self) -> u64 {
        self.store.bytes()
    }

    /// Commits the chunks that have been generated so far.
    pub fn flush(&self) -> Result<(), WorldError> {
        self.store.shared.commit(&[])
    }

    /// Closes the world. Dropping it does the same, but cannot report a failed commit.
    pub fn close(self) -> Result<(), WorldError> {
        self.flush()
    }

    /// The caller has found that the world lacks this chunk, and keeps others from adding it.
    pub(super) fn generate_missing(&self, position: [i32; 2]) -> Result<GeneratedChunk, WorldError> {
        self.check_size()?;
        self.store.make_room()?;
        let idle = lock(&self.idle_workers).pop();
        let mut worker = idle.unwrap_or_else(|| self.generator.worker());
        let generated = worker.generate(position);
        lock(&self.idle_workers).push(worker);
        let chunk = generated?;
        self.store.add(Record::new(&chunk));
        Ok(chunk)
    }

    fn check_size(&self) -> Result<(), WorldError> {
        let Some(limit) = self.max_bytes.filter(|&limit| self.stored_bytes() >= limit) else { return Ok(()) };
        // The size of unsaved chunks is an estimate, and a refusal should stand.
        self.flush()?;
        if self.stored_bytes() >= limit {
            return Err(WorldError::TooLarge { path: self.path.clone(), limit });
        }
        Ok(())
    }

    fn lock_chunk(&self, position: [i32; 2]) -> MutexGuard<'_, ()> {
        lock(&self.chunk_locks[FxBuildHasher.hash_one(position) as usize % CHUNK_LOCKS])
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("path", &self.path).field("info", &self.info).finish_non_exhaustive()
    }
}
