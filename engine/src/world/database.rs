//! A world's file, and its table of chunks.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use orogen_generators::chunk::Area;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, params};

use super::identity::StoredPack;
use super::identity_table::IdentityTables;
use super::{FORMAT, WorldError, WorldInfo, codec};
use crate::generators::GeneratedChunk;

pub(super) const FILE: &str = "world.sqlite";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"OROG");

/// Chunks are in a rowid table so that their blobs are appended, whatever order they are made in.
const CHUNKS_TABLE: &str = "
    CREATE TABLE chunks (
        x INTEGER NOT NULL, z INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,
        UNIQUE (x, z)
    );";

/// A row of `chunks`.
#[derive(Clone)]
pub(super) struct Record {
    pub position: [i32; 2],
    checksum: Option<i64>,
    pub data: Vec<u8>,
}

impl Record {
    pub fn new(chunk: &GeneratedChunk) -> Self {
        let position = chunk.blocks().position();
        let data = codec::encode(chunk);
        Self { position, checksum: Some(chunk_checksum(position, &data)), data }
    }

    /// A value of the wrong type is damage to this chunk alone, so it is left for `decode` to find.
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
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

/// One connection to a world's file.
pub(super) struct Database {
    pub connection: Connection,
    pub path: PathBuf,
}

impl Database {
    /// Writes a new world's file, which appears whole or not at all. The caller holds the folder's lock.
    pub fn create(folder: &Path, info: &WorldInfo, pack: Option<&StoredPack>) -> Result<(), WorldError> {
        let path = folder.join(FILE);
        let log = folder.join(format!("{FILE}-wal"));
        let draft = folder.join(format!("{FILE}.new"));
        // SQLite would apply an earlier world's log to the new file.
        if path.exists() || log.exists() {
            return Err(WorldError::Exists(folder.into()));
        }
        let file = File::create(&draft).map_err(|error| WorldError::io(&draft, error))?;
        let written = Self::connect(&draft).and_then(|draft| draft.run(|sql| write_tables(sql, info, pack)));
        let placed = written.and_then(|()| {
            let renamed = file.sync_all().and_then(|()| fs::rename(&draft, &path));
            renamed.map_err(|error| WorldError::io(&path, error))
        });
        if placed.is_err() {
            _ = fs::remove_file(&draft);
        }
        // Not every system can sync a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        placed
    }

    /// Opens a world's file for reading, and checks that it is one that this release can read.
    pub fn open(folder: &Path) -> Result<Self, WorldError> {
        let path = folder.join(FILE);
        if !path.is_file() {
            return Err(WorldError::Missing(folder.into()));
        }
        let database = Self::connect(&path)?.or_immutable()?;
        database.run(|sql| sql.pragma_update(None, "query_only", true))?;
        database.format()?;
        Ok(database)
    }

    /// The version of the stored format, which must be one that this release reads.
    fn format(&self) -> Result<u32, WorldError> {
        let pragma = |name| self.run(|sql| sql.pragma_query_value(None, name, |row| row.get::<_, i64>(0)));
        let is_a_world = pragma("application_id")? == i64::from(APPLICATION_ID);
        let format = pragma("user_version")?;
        if !is_a_world || format < 1 {
            return Err(WorldError::damaged(&self.path, "it does not have the header of an Orogen world"));
        }
        if format > i64::from(FORMAT) {
            return Err(WorldError::NewerFormat { path: self.path.clone(), format });
        }
        Ok(format as u32)
    }

    /// Lets this connection write. The caller holds the folder's lock.
    pub fn for_writing(self) -> Result<Self, WorldError> {
        let setup = "PRAGMA query_only = OFF; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;";
        self.run(|sql| sql.execute_batch(setup))?;
        Ok(self)
    }

    fn connect(path: &Path) -> Result<Self, WorldError> {
        // SQLite takes a relative path that starts with `file:` for a URI.
        let absolute = std::path::absolute(path).map_err(|error| WorldError::io(path, error))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(absolute, flags);
        Ok(Self {
            connection: connection.map_err(|error| WorldError::sqlite(path, error))?,
            path: path.into(),
        })
    }

    /// In a folder that cannot be written, such as a backup, SQLite cannot make the files of its log. Where there
    /// is no log there is no writer either, so the file can be read as it is.
    fn or_immutable(self) -> Result<Self, WorldError> {
        let first_read = self.connection.pragma_query_value(None, "user_version", |_| Ok(()));
        let code = first_read.err().and_then(|error| error.sqlite_error_code());
        if !matches!(code, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
            || self.path.with_file_name(format!("{FILE}-wal")).exists()
        {
            return Ok(self);
        }
        let bytes = self.path.as_os_str().as_encoded_bytes();
        let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags);
        Ok(Self { connection: connection.map_err(|error| WorldError::sqlite(&self.path, error))?, ..self })
    }

    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, WorldError> {
        work(&self.connection).map_err(|error| WorldError::sqlite(&self.path, error))
    }

    /// Makes every later read see the world as it is now.
    pub fn freeze(&self) -> Result<(), WorldError> {
        self.run(|sql| sql.execute_batch("BEGIN"))
    }

    pub fn identity(&self) -> Result<(WorldInfo, Option<StoredPack>), WorldError> {
        let format = self.format()?;
        let tables = self.run(|sql| IdentityTables::read(sql, format))?;
        tables.understand().map_err(|reason| WorldError::damaged(&self.path, reason))
    }

    pub fn get(&self, position: [i32; 2]) -> Result<Option<Record>, WorldError> {
        let query = "SELECT x, z, checksum, data FROM chunks WHERE x = ? AND z = ?";
        self.run(|sql| sql.prepare_cached(query)?.query_row(position, Record::from_row).optional())
    }

    /// Those of `positions` that have no chunk.
    pub fn missing(&self, positions: &[[i32; 2]]) -> Result<Vec<[i32; 2]>, WorldError> {
        self.run(|sql| {
            let _one_read = sql.unchecked_transaction()?;
            let mut query = sql.prepare_cached("SELECT 1 FROM chunks WHERE x = ? AND z = ?")?;
            let absent = |&at: &[i32; 2]| query.exists(at).map(|found| (!found).then_some(at)).transpose();
            positions.iter().filter_map(absent).collect()
        })
    }

    /// In one transaction, adds the `new` chunks, which never replace any, and then overwrites the `edited`.
    pub fn write(&self, new: &[impl AsRef<Record>], edited: &[Record]) -> Result<(), WorldError> {
        self.run(|sql| {
            let transaction = sql.unchecked_transaction()?;
            let write = |statement: &str, record: &Record| {
                let Record { position: [x, z], checksum, data } = record;
                sql.prepare_cached(statement)?.execute(params![x, z, checksum, data]).map(drop)
            };
            let insert = "INSERT OR IGNORE INTO chunks (x, z, checksum, data) VALUES (?, ?, ?, ?)";
            let replace = "INSERT OR REPLACE INTO chunks (x, z, checksum, data) VALUES (?, ?, ?, ?)";
            new.iter().try_for_each(|record| write(insert, record.as_ref()))?;
            edited.iter().try_for_each(|record| write(replace, record))?;
            transaction.commit()
        })
    }

    pub fn count(&self) -> Result<u64, WorldError> {
        self.run(|sql| {
            sql.query_row("SELECT count(*) FROM chunks", [], |row| row.get(0)).map(i64::unsigned_abs)
        })
    }

    /// The smallest area that has every chunk.
    pub fn bounds(&self) -> Result<Option<Area>, WorldError> {
        let query = "SELECT min(x), min(z), max(x), max(z) FROM chunks HAVING count(*) > 0";
        let area =
            |row: &Row<'_>| Ok(Area { min: [row.get(0)?, row.get(1)?], max: [row.get(2)?, row.get(3)?] });
        self.run(|sql| sql.query_row(query, [], area).optional())
    }

    /// The position of a chunk that is as near to `target` as any. There must be one.
    pub fn nearest(&self, target: [i32; 2]) -> Result<[i32; 2], WorldError> {
        let query = "SELECT x, z FROM chunks ORDER BY abs(x - ?) + abs(z - ?), x, z LIMIT 1";
        self.run(|sql| sql.query_row(query, target, |row| Ok([row.get(0)?, row.get(1)?])))
    }

    /// Hands `read` the chunks in `area`, in order of x and then z. They end early if this fails.
    pub fn scan<T>(
        &self,
        Area { min, max }: Area,
        read: impl FnOnce(&mut dyn Iterator<Item = Record>) -> T,
    ) -> Result<T, WorldError> {
        let query = "SELECT x, z, checksum, data FROM chunks
            WHERE x BETWEEN ? AND ? AND z BETWEEN ? AND ? ORDER BY x, z";
        self.run(|sql| {
            let mut statement = sql.prepare(query)?;
            let rows = statement.query_map([min[0], max[0], min[1], max[1]], Record::from_row)?;
            let mut failure = None;
            let result = read(&mut rows.map_while(|row| row.map_err(|error| failure = Some(error)).ok()));
            failure.map_or(Ok(result), Err)
        })
    }

    /// What SQLite finds wrong with its own pages and indices.
    pub fn structural_faults(&self) -> Result<Vec<String>, WorldError> {
        let mut faults: Vec<String> = self
            .run(|sql| sql.prepare("PRAGMA integrity_check")?.query_map([], |row| row.get(0))?.collect())?;
        faults.retain(|line| line != "ok");
        Ok(faults)
    }
}

fn write_tables(sql: &Connection, info: &WorldInfo, pack: Option<&StoredPack>) -> rusqlite::Result<()> {
    let format = info.format;
    // A draft that is left half written is never used, so it needs no journal.
    sql.execute_batch(&format!(
        "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
        PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {format};"
    ))?;
    IdentityTables::new(info, pack).write(sql)?;
    sql.execute_batch(CHUNKS_TABLE)?;
    sql.execute_batch("COMMIT")
}
