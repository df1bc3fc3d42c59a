//! Packs that are zips or jars. Opening one reads its central directory and nothing else.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::tree::{Fault, Listing, read_up_to};
use super::{Tally, lock};
use crate::limits::Limits;

/// The size of a directory record with a long name. The zip reader takes in a whole directory before it says
/// how many entries there are, so `entry_count` is first applied as this many bytes an entry.
const RECORD_SIZE: u64 = 256;
/// Room for the search for the directory's end, which a comment may follow.
const DIRECTORY_SLACK: u64 = 1 << 20;

pub(super) trait Source: Read + Seek + Send + 'static {}

impl<T: Read + Seek + Send + 'static> Source for T {}

/// An open zip.
pub(super) struct Archive {
    listing: Listing<usize>,
    /// The first JSON file whose name is not in its plain form.
    pub odd_name: Option<String>,
    /// The first entry that makes the game refuse the whole archive.
    pub refused: Option<Refused>,
    meter: Arc<Meter>,
    state: Mutex<State>,
}

/// An entry that Java cannot open an archive with, whether or not it is ever read.
pub(super) struct Refused {
    pub name: String,
    pub why: &'static str,
}

impl Refused {
    fn of(zip: &ZipArchive<Metered>, index: usize) -> Option<Self> {
        let entry = zip.by_index_data(index).ok()?;
        let why = if str::from_utf8(entry.name_raw()).is_err() {
            "has a name that is not UTF-8"
        } else if entry.encrypted() {
            "is encrypted"
        } else if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&entry.compression()) {
            "is compressed by another method than Deflate"
        } else {
            return None;
        };
        Some(Self { name: String::from_utf8_lossy(entry.name_raw()).into_owned(), why })
    }
}

struct State {
    zip: ZipArchive<Metered>,
    inflated: Tally<usize>,
}

impl Archive {
    /// Opens the zip in `source`, of which `limits.inflated_size` bytes may be inflated.
    pub fn open(source: impl Source, limits: &Limits) -> Result<Self, Fault> {
        let directory_size = limits.entry_count.saturating_mul(RECORD_SIZE).saturating_add(DIRECTORY_SLACK);
        let meter = Arc::new(Meter { read: 0.into(), limit: directory_size.into() });
        let source = BufReader::new(Box::new(source) as Box<dyn Source>);
        let zip = match ZipArchive::new(Metered { source, position: 0, meter: meter.clone() }) {
            Ok(zip) if zip.len() as u64 <= limits.entry_count => zip,
            Err(error) if !meter.is_spent() => return Err(error.into()),
            _ => return Err(Fault::TooManyEntries),
        };
        meter.limit.store(u64::MAX, Relaxed);
        // Most of a jar is code. Ids are ASCII, so the encoding of other names does not matter.
        let entries = zip.file_names_raw().enumerate().filter(|(_, name)| !name.ends_with(b".class"));
        let listing = Listing::new(entries.map(|(index, name)| (String::from_utf8_lossy(name), index)));
        let is_odd = |name: &&[u8]| {
            name.ends_with(b".json")
                && (name.contains(&b'\\') || name.starts_with(b"/") || name.starts_with(b"./"))
        };
        let odd_name =
            zip.file_names_raw().find(is_odd).map(|name| String::from_utf8_lossy(name).into_owned());
        let refused = (0..zip.len()).find_map(|index| Refused::of(&zip, index));
        let inflated = Tally { left: limits.inflated_size, counted: FxHashSet::default() };
        Ok(Self { listing, odd_name, refused, meter, state: Mutex::new(State { zip, inflated }) })
    }

    pub fn listing(&self) -> &Listing<usize> {
        &self.listing
    }

    pub fn bytes_read(&self) -> u64 {
        self.meter.read.load(Relaxed)
    }

    /// How much more may be inflated.
    pub fn allowance(&self) -> u64 {
        lock(&self.state).inflated.left
    }

    pub fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, Fault> {
        let &index = self.listing.get(path).ok_or(ZipError::FileNotFound)?;
        let State { zip, inflated } = &mut *lock(&self.state);
        let allowed = inflated.allowance(&index);
        let file = zip.by_index(index)?;
        if file.is_symlink() {
            return Err(io::Error::other("it is a symbolic link, which an archive cannot follow").into());
        }
        let size = file.size();
        if size > limit {
            return Err(Fault::TooLarge);
        }
        if size > allowed {
            return Err(Fault::TooMuchInflated);
        }
        // A damaged entry counts too, and none is inflated past the size that it was counted with.
        inflated.count(index, size);
        read_up_to(file, size, size).map_err(|fault| match fault {
            Fault::TooLarge => io::Error::other("it is larger than the archive's directory says").into(),
            fault => fault,
        })
    }
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Self {
        Self::Io(match error {
            ZipError::Io(error) => error,
            error => io::Error::other(error),
        })
    }
}

struct Meter {
    read: AtomicU64,
    limit: AtomicU64,
}

impl Meter {
    fn is_spent(&self) -> bool {
        self.read.load(Relaxed) > self.limit.load(Relaxed)
    }
}

/// A buffered reader that counts what it fetches, and keeps its buffer over short seeks.
struct Metered {
    source: BufReader<Box<dyn Source>>,
    position: u64,
    meter: Arc<Meter>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fetches = self.source.buffer().is_empty();
        if fetches && self.meter.is_spent() {
            return Err(io::Error::other("the archive's directory is too large"));
        }
        let length = self.source.read(buffer)?;
        if fetches {
            self.meter.read.fetch_add((length + self.source.buffer().len()) as u64, Relaxed);
        }
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let step = match to {
            SeekFrom::Start(position) => position.checked_signed_diff(self.position),
            SeekFrom::Current(step) => Some(step),
            SeekFrom::End(_) => None,
        };
        self.position = match step.and_then(|step| Some((step, self.position.checked_add_signed(step)?))) {
            Some((step, position)) => self.source.seek_relative(step).map(|()| position)?,
            None => self.source.seek(to)?,
        };
        Ok(self.position)
    }
}
