//! A flipped bit never takes an edit away without an error.
//!
//! Each test tries about `OROGEN_TEST_FLIPS` bits, spread evenly. A number that is large enough tries them all.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use rusqlite::Connection;
use tempfile::TempDir;

use super::{generate, state};
use crate::generators::{GeneratorId, TestWorld};
use crate::world::connection::{FILE, LOG_FILE};
use crate::world::mark::MARK_FILE;
use crate::world::{NewWorld, World, WorldError, WorldReader};
use crate::{BlockState, Chunk};

const DEFAULT_FLIPS: usize = 200;
/// With the smallest pages, a few dozen chunks give the table and its index more than one level.
const PAGE_SIZE: usize = 512;
const RADIUS: i32 = 4;

/// The state of the block 0,50,0 of each edited chunk.
type Edits = BTreeMap<[i32; 2], BlockState>;

/// An open world in which some chunks were edited once, and some twice.
fn edited_world() -> (TempDir, World, Edits) {
    let folder = TempDir::new().unwrap();
    let lawn: &TestWorld = GeneratorId::TestFlatV1.test_world().unwrap();
    drop(World::create(&folder, &NewWorld::test_copy("lawn", lawn).unwrap()).unwrap());
    let small_pages = format!("PRAGMA journal_mode = DELETE; PRAGMA page_size = {PAGE_SIZE}; VACUUM;");
    Connection::open(folder.path().join(FILE)).unwrap().execute_batch(&small_pages).unwrap();

    let mut world = World::open(&folder).unwrap();
    generate(&mut world, RADIUS);
    let positions: Vec<[i32; 2]> = (-RADIUS..=RADIUS).flat_map(|x| [[x, 0], [x / 2, x]]).collect();
    let mut edits = Edits::new();
    for (number, &[x, z]) in positions.iter().chain(positions.iter().rev().step_by(3)).enumerate() {
        let block = state(&format!("t:edit[n={number}]"));
        world.set_blocks(&[([16 * x, 50, 16 * z], block.clone())]).unwrap();
        edits.insert([x, z], block);
    }
    (folder, world, edits)
}

/// Checks that a reader and then a writer each give every edit or an error. Returns whether there was an error.
fn is_noticed(folder: &Path, edits: &Edits, damage: &str) -> bool {
    let mut noticed = false;
    let mut check = |position: &[i32; 2], found: Result<Option<Chunk>, WorldError>| match found {
        Ok(chunk) => {
            let block = chunk.as_ref().and_then(|chunk| chunk.get([0, 50, 0]));
            assert_eq!(block, Some(&edits[position]), "chunk {position:?} after {damage}");
        }
        Err(_) => noticed = true,
    };
    let is_readable = WorldReader::open(folder).is_ok_and(|reader| {
        for position in edits.keys() {
            check(position, reader.chunk(*position).map(|chunk| Some(chunk?.into_blocks())));
        }
        true
    });
    let is_writable = World::open(folder).is_ok_and(|world| {
        for position in edits.keys() {
            check(position, world.chunk(*position).map(|chunk| Some(chunk.blocks().clone())));
        }
        true
    });
    noticed || !is_readable || !is_writable
}

/// Flips bits of the file `name`, at `offsets`, in copies of `files`.
fn flip(files: &[(&str, Vec<u8>)], name: &str, offsets: &[usize], edits: &Edits) {
    let wanted = env::var("OROGEN_TEST_FLIPS").map_or(DEFAULT_FLIPS, |count| count.parse().unwrap());
    let bits = 8 * offsets.len();
    // An odd stride reaches every bit of a byte.
    let stride = (bits / wanted) | 1;
    let mut noticed = 0;
    for bit in (0..bits).step_by(stride) {
        let offset = offsets[bit / 8];
        let copy = TempDir::new().unwrap();
        for (file, mut bytes) in files.iter().cloned() {
            if file == name {
                bytes[offset] ^= 1 << (bit % 8);
            }
            fs::write(copy.path().join(file), bytes).unwrap();
        }
        let damage = format!("bit {} of byte {offset} of {name}", bit % 8);
        noticed += usize::from(is_noticed(copy.path(), edits, &damage));
    }
    let tried = bits.div_ceil(stride);
    println!("{name}: {noticed} of {tried} flips gave an error, and the rest did no harm");
    assert!(noticed > tried / 20, "the flips missed all that matters");
}

/// Flips bits in those pages of a closed world that `choose` accepts.
fn flip_pages(choose: fn(&[u8]) -> bool) {
    let (folder, world, edits) = edited_world();
    drop(world);
    let bytes = fs::read(folder.path().join(FILE)).unwrap();
    let pages = bytes.chunks(PAGE_SIZE).enumerate().filter(|(_, page)| choose(page));
    let offsets: Vec<_> =
        pages.flat_map(|(number, _)| number * PAGE_SIZE..(number + 1) * PAGE_SIZE).collect();
    flip(&[(FILE, bytes)], FILE, &offsets, &edits);
}

/// SQLite's first byte of an inner page and of a leaf.
fn is_index_page(page: &[u8]) -> bool {
    matches!(page[0], 2 | 10)
}

#[test]
fn in_the_index() {
    flip_pages(is_index_page);
}

#[test]
fn in_the_rest_of_the_file() {
    flip_pages(|page| !is_index_page(page));
}

/// The files that a kill would leave of an open world.
fn as_if_killed(folder: &Path) -> [(&'static str, Vec<u8>); 3] {
    [FILE, LOG_FILE, MARK_FILE].map(|name| (name, fs::read(folder.join(name)).unwrap()))
}

#[test]
fn in_the_log_that_a_kill_leaves() {
    let (folder, _world, edits) = edited_world();
    let files = as_if_killed(folder.path());
    flip(&files, LOG_FILE, &Vec::from_iter(0..files[1].1.len()), &edits);
}

#[test]
fn a_lost_log_is_an_error_until_the_loss_is_accepted() {
    let (folder, _world, edits) = edited_world();
    let [whole, cut] = [(); 2].map(|()| TempDir::new().unwrap());
    for (name, bytes) in as_if_killed(folder.path()) {
        fs::write(whole.path().join(name), &bytes).unwrap();
        let kept = if name == LOG_FILE { bytes.len() - 1 } else { bytes.len() };
        fs::write(cut.path().join(name), &bytes[..kept]).unwrap();
    }
    assert!(!is_noticed(whole.path(), &edits, "a kill"));
    assert!(!whole.path().join(MARK_FILE).exists());

    let error = World::open(&cut).unwrap_err().to_string();
    assert!(error.contains("it lacks edits that were saved"), "{error}");
    assert!(cut.path().join(LOG_FILE).exists());
    fs::remove_file(cut.path().join(MARK_FILE)).unwrap();
    World::open(&cut).unwrap();
}
