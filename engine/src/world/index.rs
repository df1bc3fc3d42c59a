//! Proof that a chunk which the index lacks was never stored.
//!
//! SQLite has no checksums, and a search of a damaged index just finds nothing. The chunk would be generated again,
//! without its edits. Comparing the index with the table would read the whole file, so the proof has two cheap halves:
//!
//! 1. Once, from the index alone: its keys rise, and the table has no row between those that it points to.
//! 2. At each miss: the entries on both sides of the gap have the keys of their rows. With the first half, the entry
//!    of a stored chunk could lie nowhere else.
//!
//! An entry that was written after the first half is taken on trust, which saves a growing world from reading its rows.
//! It hides no older fault: either it replaced an entry with its key, or its own gap was checked before it was made.

use rusqlite::{Connection, OptionalExtension, Row};

/// What is wrong with the index.
pub(super) type Fault = String;

struct Entry {
    key: [i32; 2],
    row: i64,
}

impl Entry {
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { key: [row.get(0)?, row.get(1)?], row: row.get(2)? })
    }
}

/// The first half. The caller holds a transaction.
pub(super) fn check_whole(sql: &Connection) -> rusqlite::Result<Option<Fault>> {
    let columns = "SELECT group_concat(info.name) FROM pragma_index_list('chunks') AS list,
        pragma_index_info(list.name) AS info WHERE list.origin = 'u'";
    if sql.query_row(columns, [], |row| row.get::<_, Option<String>>(0))?.as_deref() != Some("x,z") {
        return Ok(Some("is not by x and z".to_owned()));
    }

    let mut rows = Vec::new();
    let mut last_key = None;
    let mut entries = sql.prepare("SELECT x, z, rowid FROM chunks ORDER BY x, z")?;
    for entry in entries.query_map([], Entry::from_row)? {
        let Entry { key: key @ [x, z], row } = entry?;
        if last_key.replace(key) >= Some(key) {
            return Ok(Some(format!("is out of order at chunk {x},{z}")));
        }
        rows.push(row);
    }

    // An edit moves its chunk to a new row, so there is a gap for each edited chunk at most.
    rows.push(i64::MAX);
    rows.sort_unstable();
    let mut between = sql.prepare("SELECT x, z, rowid FROM chunks WHERE rowid > ? AND rowid < ?")?;
    let mut below = i64::MIN;
    for above in rows {
        if above.abs_diff(below) > 1
            && let Some(lost) = between.query_row([below, above], Entry::from_row).optional()?
        {
            let [x, z] = lost.key;
            return Ok(Some(format!("has lost chunk {x},{z}")));
        }
        below = above;
    }
    Ok(None)
}

/// The second half, for a `position` that the index lacks. The caller holds a transaction.
pub(super) fn check_gap(
    sql: &Connection,
    position: [i32; 2],
    last_checked_row: i64,
) -> rusqlite::Result<Option<Fault>> {
    let before = "SELECT x, z, rowid FROM chunks WHERE (x, z) < (?, ?) ORDER BY x DESC, z DESC LIMIT 1";
    let after = "SELECT x, z, rowid FROM chunks WHERE (x, z) > (?, ?) ORDER BY x, z LIMIT 1";
    let mut in_table = sql.prepare_cached("SELECT x, z, rowid FROM chunks WHERE rowid = ?")?;
    for query in [before, after] {
        let neighbour = sql.prepare_cached(query)?.query_row(position, Entry::from_row).optional()?;
        let Some(entry) = neighbour.filter(|entry| entry.row <= last_checked_row) else { continue };
        let row = in_table.query_row([entry.row], Entry::from_row).optional()?;
        if row.is_none_or(|row| row.key != entry.key) {
            let [x, z] = entry.key;
            return Ok(Some(format!("disagrees with the table about chunk {x},{z}")));
        }
    }
    Ok(None)
}
