//! Region files, which hold 32 × 32 chunks each.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use orogen_generators::chunk::Area;

use super::chunk::Packed;
use super::{ExportError, files};

/// The chunks along each side of a region.
pub(super) const SIDE: i32 = 32;
const SECTOR: usize = 4096;
/// One sector says where each chunk is, and one when it was saved.
const HEADER_SECTORS: u32 = 2;
/// A slot counts its sectors in one byte. A larger chunk gets a file of its own.
const MOST_SECTORS: usize = u8::MAX as usize;
/// A chunk starts with its length and its kind of compression.
const PREFIX: usize = 5;
const ZLIB: u8 = 2;
const IN_OWN_FILE: u8 = 128;
/// A constant time makes equal exports equal files. Some readers take 0 for an empty slot.
const SAVED_AT: u32 = 1;

/// The region that has a chunk.
pub(super) fn containing(chunk: [i32; 2]) -> [i32; 2] {
    chunk.map(|coordinate| coordinate.div_euclid(SIDE))
}

/// The chunks of a region.
pub(super) fn area(region: [i32; 2]) -> Area {
    let min = region.map(|coordinate| coordinate * SIDE);
    Area { min, max: min.map(|coordinate| coordinate + (SIDE - 1)) }
}

pub(super) fn path(folder: &Path, [x, z]: [i32; 2]) -> PathBuf {
    folder.join(format!("r.{x}.{z}.mca"))
}

/// Whether a file in a folder of regions is one that an export writes.
pub(super) fn holds_chunks(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "mca" || extension == "mcc")
}

#[derive(Clone, Copy, Default)]
struct Slot {
    first_sector: u32,
    sectors: u8,
}

/// Where a region has each of its chunks.
pub(super) struct Header {
    slots: Vec<Slot>,
    /// The first sector that is free.
    end: u32,
}

impl Header {
    /// That of the file at `path`, without the chunks that the file is too short to hold. An absent file has none.
    pub fn read(path: &Path) -> Result<Self, ExportError> {
        let mut bytes = [0; SECTOR];
        let length = File::open(path).and_then(|mut file| {
            file.read_exact(&mut bytes)?;
            Ok(file.metadata()?.len())
        });
        let length = match length {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof) => 0,
            length => length.map_err(ExportError::io(path))?,
        };
        let end = |slot: &Slot| slot.first_sector + u32::from(slot.sectors);
        let is_whole = |slot: &Slot| {
            slot.first_sector >= HEADER_SECTORS && u64::from(end(slot)) * SECTOR as u64 <= length
        };
        let slot =
            |&[a, b, c, sectors]: &[u8; 4]| Slot { first_sector: u32::from_be_bytes([0, a, b, c]), sectors };
        let slots =
            bytes.as_chunks().0.iter().map(|bytes| Some(slot(bytes)).filter(is_whole).unwrap_or_default());
        let slots: Vec<Slot> = slots.collect();
        Ok(Self { end: slots.iter().map(end).fold(HEADER_SECTORS, u32::max), slots })
    }

    pub fn has(&self, chunk: [i32; 2]) -> bool {
        self.slots[slot_of(chunk)].sectors > 0
    }

    fn to_bytes(&self) -> Vec<u8> {
        let places = self.slots.iter().map(|slot| slot.first_sector << 8 | u32::from(slot.sectors));
        let times = self.slots.iter().map(|slot| if slot.sectors > 0 { SAVED_AT } else { 0 });
        places.chain(times).flat_map(u32::to_be_bytes).collect()
    }
}

fn slot_of([x, z]: [i32; 2]) -> usize {
    (x.rem_euclid(SIDE) + SIDE * z.rem_euclid(SIDE)) as usize
}

/// The draft of a region file, which starts with the chunks that the file has.
pub(super) struct RegionWriter {
    path: PathBuf,
    header: Header,
    draft: BufWriter<File>,
}

impl RegionWriter {
    pub fn open(path: PathBuf) -> Result<Self, ExportError> {
        let header = Header::read(&path)?;
        let start = || -> io::Result<File> {
            let mut draft = File::create(files::draft_of(&path))?;
            if header.end == HEADER_SECTORS {
                draft.write_all(&header.to_bytes())?;
            } else {
                io::copy(&mut File::open(&path)?.take(u64::from(header.end) * SECTOR as u64), &mut draft)?;
            }
            Ok(draft)
        };
        let draft = BufWriter::with_capacity(64 * SECTOR, start().map_err(ExportError::io(&path))?);
        Ok(Self { path, header, draft })
    }

    pub fn add(&mut self, chunk: &Packed) -> Result<(), ExportError> {
        let [x, z] = chunk.position;
        let (kind, bytes) = if PREFIX + chunk.bytes.len() > MOST_SECTORS * SECTOR {
            files::replace(&self.path.with_file_name(format!("c.{x}.{z}.mcc")), &chunk.bytes)?;
            (ZLIB | IN_OWN_FILE, &[][..])
        } else {
            (ZLIB, &chunk.bytes[..])
        };
        let sectors = (PREFIX + bytes.len()).div_ceil(SECTOR);
        let padding = &[0; SECTOR][..sectors * SECTOR - PREFIX - bytes.len()];
        let length = (1 + bytes.len() as u32).to_be_bytes();
        for piece in [&length[..], &[kind], bytes, padding] {
            self.draft.write_all(piece).map_err(ExportError::io(&self.path))?;
        }
        self.header.slots[slot_of(chunk.position)] =
            Slot { first_sector: self.header.end, sectors: sectors as u8 };
        self.header.end += sectors as u32;
        Ok(())
    }

    /// Puts the draft in the file's place.
    pub fn finish(self) -> Result<(), ExportError> {
        let Self { path, header, mut draft } = self;
        let written = draft.rewind().and_then(|()| draft.write_all(&header.to_bytes()));
        let draft = written.and_then(|()| draft.into_inner().map_err(io::IntoInnerError::into_error));
        files::place(draft.map_err(ExportError::io(&path))?, &path)
    }

    /// Leaves the file as it was.
    pub fn abandon(self) {
        drop(self.draft);
        _ = fs::remove_file(files::draft_of(&self.path));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_of_over_255_sectors_gets_a_file_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let file = path(folder.path(), [-1, 0]);
        let largest = 255 * 4096 - 5;
        let mut region = RegionWriter::open(file.clone()).unwrap();
        region.add(&Packed { position: [-32, 0], bytes: vec![7; largest + 1] }).unwrap();
        region.add(&Packed { position: [-31, 0], bytes: vec![8; largest] }).unwrap();
        region.finish().unwrap();

        let bytes = fs::read(file).unwrap();
        assert_eq!((&bytes[..8], bytes.len()), (&[0, 0, 2, 1, 0, 0, 3, 255][..], 258 * 4096));
        assert_eq!(bytes[2 * 4096..][..6], [0, 0, 0, 1, 130, 0]);
        assert!(fs::read(folder.path().join("c.-32.0.mcc")).unwrap() == vec![7; largest + 1]);
    }
}
