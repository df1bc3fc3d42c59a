//! A world's file, and its table of chunks.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use orogen_generators::chunk::Area;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::connection::{self, FILE, LOG_FILE, Stamp};
use super::identity::StoredPack;
use super::identity_table::IdentityTables;
use super::mark::{MARK_FILE, Mark};
use super::record::Record;
use super::{FORMAT, WorldError, WorldInfo, index};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"OROG");

/// Chunks are in a rowid table so that their blobs are appended, whatever order they are made in.
const CHUNKS_TABLE: &str = "
    CREATE TABLE chunks (
        x INTEGER NOT NULL, z INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,
        UNIQUE (x, z)
    );";

/// One connection to a world's file.
pub(super) struct Database {
    pub connection: Connection,
    pub path: PathBuf,
    /// The file as it was found, if the connection holds no locks.
    unlocked: Option<Stamp>,
    /// The last row at the time when the whole index was checked. `None` until then.
    last_checked_row: Cell<Option<i64>>,
}

impl Database {
    /// Writes a new world's file, which appears whole or not at all. The caller holds the folder's lock.
    pub fn create(folder: &Path, info: &WorldInfo, pack: Option<&StoredPack>) -> Result<(), WorldError> {
        let path = folder.join(FILE);
        let draft = folder.join(format!("{FILE}.new"));
        // SQLite would apply an earlier world's log to the new file.
        if path.exists() || folder.join(LOG_FILE).exists() {
            return Err(WorldError::Exists(folder.into()));
        }
        _ = fs::remove_file(folder.join(MARK_FILE));
        let file = File::create(&draft).map_err(|error| WorldError::io(&draft, error))?;
        let written = connection::connect(&draft).and_then(|sql| {
            write_tables(&sql, info, pack).map_err(|error| WorldError::sqlite(&draft, error))
        });
        let placed = written.and_then(|()| {
            let renamed = file.sync_all().and_then(|()| fs::rename(&draft, &path));
            renamed.map_err(|error| WorldError::io(&path, error))
        });
        if placed.is_err() {
            _ = fs::remove_file(&draft);
        }
        // The folder may be new too. Not every system can sync one.
        for changed in [folder, &folder.join("..")] {
            _ = File::open(changed).and_then(|changed| changed.sync_all());
        }
        placed
    }

    /// Opens a world for reading, and makes every read see it as it is now.
    pub fn frozen(folder: &Path) -> Result<Self, WorldError> {
        let path = folder.join(FILE);
        if !path.is_file() {
            return Err(WorldError::Missing(folder.into()));
        }
        // Before the snapshot, so that a writer cannot move the mark past it.
        let mark = Mark::read(folder);
        let (connection, unlocked) = connection::for_reading(&path)?;
        let database = Self { connection, path, unlocked, last_checked_row: Cell::new(None) };
        database.run(|sql| sql.execute_batch("BEGIN"))?;
        database.format()?;
        if let Some(mark) = mark {
            database.check_log(mark)?;
        }
        Ok(database)
    }

    /// The writer's connection, to a world that is known to be readable. The caller holds the folder's lock.
    pub fn for_writing(folder: &Path) -> Result<Self, WorldError> {
        let path = folder.join(FILE);
        let connection = connection::for_writing(&path)?;
        let database = Self { connection, path, unlocked: None, last_checked_row: Cell::new(None) };
        database.in_one_read(|| database.check_index())?;
        Ok(database)
    }

    /// A second connection for the writer, which reads the latest commit while the first waits for the disk.
    pub fn companion(&self) -> Result<Self, WorldError> {
        let (connection, unlocked) = connection::for_reading(&self.path)?;
        Ok(Self {
            connection,
            path: self.path.clone(),
            unlocked,
            last_checked_row: self.last_checked_row.clone(),
        })
    }

    /// Whether the file has changed under a connection that holds no locks.
    pub fn is_overtaken(&self) -> bool {
        self.unlocked.is_some() && self.unlocked != Stamp::of(&self.path)
    }

    fn check_log(&self, mark: i64) -> Result<(), WorldError> {
        let last_row = self.last_row();
        if last_row.as_ref().is_ok_and(|&last_row| last_row >= mark) {
            return Ok(());
        }
        // Closing would delete the log, from which the edits might still be recovered.
        self.run(|sql| sql.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true))?;
        last_row?;
        let reason = format!(
            "it lacks edits that were saved, so its log {LOG_FILE} is damaged or missing; restore the whole folder, \
             or delete {MARK_FILE} to go on without them"
        );
        Err(WorldError::damaged(&self.path, reason))
    }

    /// Checks the whole index unless that has been done, and gives the last row that the check saw.
    fn check_index(&self) -> Result<i64, WorldError> {
        if let Some(row) = self.last_checked_row.get() {
            return Ok(row);
        }
        self.refuse_index(self.run(index::check_whole)?)?;
        let row = self.last_row()?;
        self.last_checked_row.set(Some(row));
        Ok(row)
    }

    fn refuse_index(&self, fault: Option<index::Fault>) -> Result<(), WorldError> {
        fault.map_or(Ok(()), |fault| {
            Err(WorldError::damaged(&self.path, format!("its index of chunks {fault}")))
        })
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

    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, WorldError> {
        work(&self.connection).map_err(|error| WorldError::sqlite(&self.path, error))
    }

    /// Keeps commits from coming between the statements of `read`.
    fn in_one_read<T>(&self, read: impl FnOnce() -> Result<T, WorldError>) -> Result<T, WorldError> {
        let _transaction =
            self.run(|sql| sql.is_autocommit().then(|| self.connection.unchecked_transaction()).transpose())?;
        read()
    }

    pub fn identity(&self) -> Result<(WorldInfo, Option<StoredPack>), WorldError> {
        let format = self.format()?;
        let tables = self.run(|sql| IdentityTables::read(sql, format))?;
        tables.understand().map_err(|reason| WorldError::damaged(&self.path, reason))
    }

    pub fn get(&self, position: [i32; 2]) -> Result<Option<Record>, WorldError> {
        self.find("SELECT x, z, checksum, data FROM chunks WHERE x = ? AND z = ?", position, Record::from_row)
    }

    pub fn contains(&self, position: [i32; 2]) -> Result<bool, WorldError> {
        Ok(self.find("SELECT 1 FROM chunks WHERE x = ? AND z = ?", position, |_| Ok(()))?.is_some())
    }

    /// The row of a chunk. There is none only if the chunk is proved never to have been stored.
    fn find<T>(
        &self,
        query: &str,
        position: [i32; 2],
        read: fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, WorldError> {
        self.in_one_read(|| {
            let last_checked_row = self.check_index()?;
            let found = self.run(|sql| sql.prepare_cached(query)?.query_row(position, read).optional())?;
            if found.is_none() {
                self.refuse_index(self.run(|sql| index::check_gap(sql, position, last_checked_row))?)?;
            }
            Ok(found)
        })
    }

    /// The number of the row that was written last, or 0.
    pub fn last_row(&self) -> Result<i64, WorldError> {
        let query = "SELECT ifnull(max(rowid), 0) FROM chunks";
        self.run(|sql| sql.prepare_cached(query)?.query_row([], |row| row.get(0)))
    }

    /// The size of the file once the log is moved into it.
    pub fn bytes(&self) -> Result<u64, WorldError> {
        let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        self.run(|sql| sql.prepare_cached(query)?.query_row([], |row| row.get(0)).map(i64::unsigned_abs))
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
        self.check_index()?;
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
        self.check_index()?;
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

    /// Hands `read` the position and the stored checksum of every chunk, in order of x and then z.
    pub fn for_each_checksum(&self, mut read: impl FnMut([i32; 2], i64)) -> Result<(), WorldError> {
        self.check_index()?;
        self.run(|sql| {
            let mut statement = sql.prepare("SELECT x, z, checksum FROM chunks ORDER BY x, z")?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                read([row.get(0)?, row.get(1)?], row.get(2).unwrap_or_default());
            }
            Ok(())
        })
    }

    /// The chunks in `area`. One search for each x passes over none of the others.
    pub fn positions_in(&self, Area { min, max }: Area) -> Result<Vec<[i32; 2]>, WorldError> {
        self.check_index()?;
        self.run(|sql| {
            let mut statement =
                sql.prepare_cached("SELECT z FROM chunks WHERE x = ? AND z BETWEEN ? AND ?")?;
            let mut positions = Vec::new();
            for x in min[0]..=max[0] {
                for z in statement.query_map([x, min[1], max[1]], |row| row.get(0))? {
                    positions.push([x, z?]);
                }
            }
            Ok(positions)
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
