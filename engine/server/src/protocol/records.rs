//! The binary records that players are sent.

use axum::body::Bytes;
use orogen::generators::{block_color, is_plant};
use orogen::{BlockState, Chunk, Section};

/// The first byte of a record.
#[derive(Clone, Copy)]
enum Kind {
    Section = 1,
    Unload = 2,
    Block = 3,
    Cursor = 4,
    Unavailable = 5,
}

/// The first byte of a block state, which tells a client how to draw it and whether to collide with it.
enum Class {
    Air = 0,
    Solid = 1,
    Fluid = 2,
    Plant = 3,
}

/// A record for each section of a chunk. Players share them.
#[derive(Default)]
pub struct ChunkRecords {
    lowest: i32,
    records: Bytes,
    /// Where each record starts, and where the last ends.
    bounds: Box<[u32]>,
}

impl ChunkRecords {
    /// The sections of `chunk`.
    pub fn new(chunk: &Chunk) -> Self {
        let [x, z] = chunk.position();
        let lowest = chunk.min_y() >> 4;
        let mut records = Vec::new();
        let mut bounds = Vec::with_capacity(chunk.sections().len() + 1);
        bounds.push(0);
        for (y, section) in (lowest..).zip(chunk.sections()) {
            write_record(Kind::Section, [x, y, z], &mut records, |out| write_section(section, out));
            bounds.push(records.len() as u32);
        }
        // Any other `Bytes` would allocate its count of references at the first use, which is in the tick.
        let records = Bytes::from_owner(Box::<[u8]>::from(&records[..]));
        Self { lowest, records, bounds: bounds.into() }
    }

    /// The record of the section whose y is `y`.
    ///
    /// # Panics
    /// If the chunk has none.
    pub fn section(&self, y: i32) -> Bytes {
        let layer = (y - self.lowest) as usize;
        self.records.slice(self.bounds[layer] as usize..self.bounds[layer + 1] as usize)
    }
}

/// Appends the record that stands in for a section that cannot be had.
pub fn write_unavailable(section: [i32; 3], reason: &str, out: &mut Vec<u8>) {
    write_record(Kind::Unavailable, section, out, |out| out.extend(reason.as_bytes()));
}

/// Appends the record that makes a player forget a section.
pub fn write_unload(section: [i32; 3], out: &mut Vec<u8>) {
    write_record(Kind::Unload, section, out, |_| {});
}

/// Appends the record of a block that has changed.
pub fn write_block(block: [i32; 3], state: &BlockState, out: &mut Vec<u8>) {
    write_record(Kind::Block, block, out, |out| write_state(state, out));
}

/// Appends the record that says how much of its view a player has.
pub fn write_cursor(center: [i32; 3], radius: i32, completed_dist_sq: i32, out: &mut Vec<u8>) {
    write_record(Kind::Cursor, center, out, |out| {
        out.extend([radius, completed_dist_sq].map(i32::to_le_bytes).as_flattened());
    });
}

fn write_record(kind: Kind, position: [i32; 3], out: &mut Vec<u8>, payload: impl FnOnce(&mut Vec<u8>)) {
    out.push(kind as u8);
    out.extend(position.map(i32::to_le_bytes).as_flattened());
    // The payload's length goes here once it is known.
    out.extend([0; 4]);
    let start = out.len();
    payload(out);
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

fn write_section(section: &Section, out: &mut Vec<u8>) {
    write_varint(section.palette().len(), out);
    section.palette().iter().for_each(|state| write_state(state, out));
    let mut write_run = |length, index: u16| {
        write_varint(length, out);
        write_varint(index.into(), out);
    };
    match section.indices() {
        None => write_run(Section::BLOCKS, 0),
        Some(indices) => indices.chunk_by(u16::eq).for_each(|run| write_run(run.len(), run[0])),
    }
}

fn write_state(state: &BlockState, out: &mut Vec<u8>) {
    let class = match state {
        _ if state.is_air() => Class::Air,
        _ if state.is_fluid() => Class::Fluid,
        _ if is_plant(state) => Class::Plant,
        _ => Class::Solid,
    };
    out.push(class as u8);
    out.extend(block_color(state));
    write_varint(state.as_str().len(), out);
    out.extend(state.as_str().as_bytes());
}

/// Seven bits to a byte, the lowest first. The top bit says that more follow.
fn write_varint(mut number: usize, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
