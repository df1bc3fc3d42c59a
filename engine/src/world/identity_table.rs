//! A world's identity in the tables `world` and `pack_files`, which are written once.

use std::collections::BTreeMap;

use rusqlite::{Connection, Row, params};

use super::WorldInfo;
use super::identity::{FORMAT_WITH_DIMENSIONS, StoredPack, is_host_generator};
use crate::generators::GeneratorId;

const SCHEMA: &str = "
    CREATE TABLE world (
        id TEXT NOT NULL, generator TEXT NOT NULL, seed INTEGER NOT NULL, settings TEXT NOT NULL,
        min_y INTEGER NOT NULL, height INTEGER NOT NULL, game TEXT, noise_settings TEXT,
        checksum INTEGER NOT NULL
    );
    CREATE TABLE pack_files (path TEXT PRIMARY KEY, data BLOB NOT NULL);";

const DIMENSION_COLUMNS: &str = "
    ALTER TABLE world ADD COLUMN dimension TEXT;
    ALTER TABLE world ADD COLUMN preset TEXT;";

/// The two tables as they are stored, before any of their text is understood.
pub(super) struct IdentityTables {
    format: u32,
    id: String,
    generator: String,
    seed: i64,
    /// The rules of play, as JSON.
    settings: String,
    min_y: i32,
    height: u32,
    pack: Option<StoredPack>,
    checksum: i64,
}

impl IdentityTables {
    pub fn new(info: &WorldInfo, pack: Option<&StoredPack>) -> Self {
        let unsigned = Self {
            format: info.format,
            id: info.id.clone(),
            generator: info.generator_id().to_owned(),
            seed: info.seed,
            settings: serde_json::json!(info.settings).to_string(),
            min_y: info.min_y,
            height: info.height,
            pack: pack.cloned(),
            checksum: 0,
        };
        Self { checksum: unsigned.right_checksum(), ..unsigned }
    }

    /// Creates the tables and fills them.
    pub fn write(&self, sql: &Connection) -> rusqlite::Result<()> {
        let Self { id, generator, seed, settings, min_y, height, checksum, .. } = self;
        let game = self.pack.as_ref().map(|pack| &pack.game);
        let noise_settings = self.pack.as_ref().and_then(|pack| pack.settings.as_ref());
        sql.execute_batch(SCHEMA)?;
        sql.execute(
            "INSERT INTO world VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![id, generator, seed, settings, min_y, height, game, noise_settings, checksum],
        )?;
        if self.format >= FORMAT_WITH_DIMENSIONS {
            sql.execute_batch(DIMENSION_COLUMNS)?;
        }
        let Some(pack) = &self.pack else { return Ok(()) };
        if self.format >= FORMAT_WITH_DIMENSIONS {
            sql.execute("UPDATE world SET dimension = ?, preset = ?", params![pack.dimension, pack.preset])?;
        }
        for (path, data) in &pack.files {
            sql.execute("INSERT INTO pack_files VALUES (?, ?)", params![path, data])?;
        }
        Ok(())
    }

    pub fn read(sql: &Connection, format: u32) -> rusqlite::Result<Self> {
        let mut query = sql.prepare("SELECT path, data FROM pack_files")?;
        let files = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        sql.query_row("SELECT * FROM world", [], |row| {
            Ok(Self {
                format,
                id: row.get("id")?,
                generator: row.get("generator")?,
                seed: row.get("seed")?,
                settings: row.get("settings")?,
                min_y: row.get("min_y")?,
                height: row.get("height")?,
                pack: read_pack(row, format, files)?,
                checksum: row.get("checksum")?,
            })
        })
    }

    /// What the tables say, or how they are damaged.
    pub fn understand(self) -> Result<(WorldInfo, Option<StoredPack>), String> {
        // A later release may add generators and rules without changing the format.
        let unknown = |error: &dyn std::fmt::Display| format!("unless a later Orogen made it, {error}");
        let host_generator = is_host_generator(&self.generator).then(|| self.generator.clone());
        let generator = match host_generator {
            Some(_) => GeneratorId::Host,
            None => self.generator.parse().map_err(|error| unknown(&error))?,
        };
        let settings = serde_json::from_str(&self.settings).map_err(|error| unknown(&error))?;
        if self.checksum != self.right_checksum() {
            return Err("its id, settings or pack files fail their checksum".to_owned());
        }
        let Self { format, id, seed, min_y, height, pack, .. } = self;
        let dimension = pack.as_ref().and_then(|pack| pack.dimension.clone());
        Ok((
            WorldInfo { id, generator, host_generator, seed, settings, dimension, min_y, height, format },
            pack,
        ))
    }

    fn right_checksum(&self) -> i64 {
        let mut crc = crc32fast::Hasher::new();
        let mut add = |field: &[u8]| {
            crc.update(&(field.len() as u64).to_le_bytes());
            crc.update(field);
        };
        add(self.id.as_bytes());
        add(self.generator.as_bytes());
        add(self.seed.to_string().as_bytes());
        add(self.settings.as_bytes());
        add(self.min_y.to_string().as_bytes());
        add(self.height.to_string().as_bytes());
        if let Some(pack) = &self.pack {
            add(pack.game.as_bytes());
            add(bytes_or_empty(&pack.settings));
            if self.format >= FORMAT_WITH_DIMENSIONS {
                add(bytes_or_empty(&pack.dimension));
                add(bytes_or_empty(&pack.preset));
            }
            for (path, data) in &pack.files {
                add(path.as_bytes());
                add(data);
            }
        }
        crc.finalize().into()
    }
}

fn bytes_or_empty(text: &Option<String>) -> &[u8] {
    text.as_deref().unwrap_or_default().as_bytes()
}

fn read_pack(
    row: &Row<'_>,
    format: u32,
    files: BTreeMap<String, Vec<u8>>,
) -> rusqlite::Result<Option<StoredPack>> {
    let added_column = |name: &str| if format >= FORMAT_WITH_DIMENSIONS { row.get(name) } else { Ok(None) };
    let dimension = added_column("dimension")?;
    let preset = added_column("preset")?;
    let settings = row.get("noise_settings")?;
    let game: Option<String> = row.get("game")?;
    Ok(game.map(|game| StoredPack { game, dimension, preset, settings, files }))
}
