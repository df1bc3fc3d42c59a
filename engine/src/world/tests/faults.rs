use std::fs;
use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;

use super::{block, create, digest, faults, generate, state};
use crate::generators::GeneratorId;
use crate::world::connection::FILE;
use crate::world::database::Database;
use crate::world::lock::LOCK_FILE;
use crate::world::{NewWorld, World, WorldError, WorldOptions, WorldReader, lock};

/// A closed world of the five chunks around the origin.
fn small_world() -> TempDir {
    let (folder, mut world) = create(GeneratorId::BiomeV2);
    generate(&mut world, 1);
    folder
}

fn tamper(folder: impl AsRef<Path>, sql: &str) {
    Connection::open(folder.as_ref().join(FILE)).unwrap().execute_batch(sql).unwrap();
}

fn contents(folder: impl AsRef<Path>) -> Vec<u8> {
    fs::read(folder.as_ref().join(FILE)).unwrap()
}

#[test]
fn a_damaged_chunk_is_named_kept_and_never_regenerated() {
    for damage in [
        "data = substr(data, 1, 100)",
        "data = 'text'",
        "checksum = checksum + 1",
        "(checksum, data) = (SELECT checksum, data FROM chunks WHERE x = 1)",
    ] {
        let folder = small_world();
        tamper(&folder, &format!("UPDATE chunks SET {damage} WHERE x = -1"));
        let before = contents(&folder);

        let mut world = World::open(&folder).unwrap();
        assert!(matches!(world.chunk([-1, 0]), Err(WorldError::DamagedChunk { chunk: [-1, 0], .. })));
        assert!(world.set_blocks(&[([-1, 0, 0], state("stone"))]).is_err());
        assert_eq!(generate(&mut world, 1).generated, 0);
        world.chunk([1, 0]).unwrap();
        drop(world);

        let found = faults(&folder);
        assert!(found.len() == 1 && found[0].starts_with("chunk -1,0 in "), "{found:?}");
        assert!(WorldReader::open(&folder).unwrap().digest().is_err());
        assert!(contents(&folder) == before, "{damage}");
    }
}

#[test]
fn no_changed_byte_passes_for_another_world() {
    let folder = small_world();
    let (sound, info) = (digest(&folder), WorldReader::open(&folder).unwrap().info().clone());
    let original = contents(&folder);
    let used = (0..original.len()).filter(|&offset| original[offset] != 0);
    let mut noticed = 0;
    for offset in used.step_by(53) {
        let mut changed = original.clone();
        changed[offset] ^= 1 << (offset % 8);
        fs::write(folder.path().join(FILE), changed).unwrap();
        match WorldReader::open(&folder) {
            Ok(reader) if reader.verify().is_empty() => {
                assert_eq!((reader.info(), &reader.digest().unwrap()), (&info, &sound), "byte {offset}");
            }
            _ => noticed += 1,
        }
    }
    assert!(noticed > 20);
}

#[test]
fn a_file_that_cannot_be_trusted_is_refused_and_left_alone() {
    type Spoil = fn(&Path);
    let cases: [(Spoil, &str); 6] = [
        (|folder| tamper(folder, "PRAGMA user_version = 3"), "has format 3, which is newer"),
        (|folder| tamper(folder, "UPDATE world SET seed = seed + 1"), "fail their checksum"),
        (|folder| tamper(folder, "UPDATE world SET generator = 'biome_v9'"), "a later Orogen"),
        (|folder| fs::write(folder.join(FILE), "").unwrap(), "the header of an Orogen world"),
        (|folder| fs::write(folder.join(FILE), [7; 5000]).unwrap(), "is damaged"),
        (|folder| fs::write(folder.join(FILE), &contents(folder)[..40_000]).unwrap(), "is damaged"),
    ];
    for (spoil, message) in cases {
        let folder = small_world();
        spoil(folder.path());
        let before = contents(&folder);
        for error in [World::open(&folder).unwrap_err(), WorldReader::open(&folder).unwrap_err()] {
            assert!(error.to_string().contains(message), "{error}");
        }
        let new = NewWorld::new("other", GeneratorId::FlatV1).unwrap();
        assert!(matches!(World::create(&folder, &new), Err(WorldError::Exists(_))));
        assert!(contents(&folder) == before, "{message}");
    }
}

#[test]
fn there_is_one_writer_at_a_time() {
    let (folder, world) = create(GeneratorId::FlatV1);
    assert!(matches!(World::open(&folder), Err(WorldError::Locked(_))));
    assert_eq!(faults(&folder), [""; 0]);
    drop(world);
    World::open(&folder).unwrap();
}

#[test]
fn deleting_the_lock_lets_no_second_writer_in() {
    let (folder, world) = create(GeneratorId::FlatV1);
    // Windows refuses.
    _ = fs::remove_file(folder.path().join(LOCK_FILE));
    assert!(matches!(World::open(&folder), Err(WorldError::Locked(_))));
    world.set_blocks(&[([0, 60, 0], state("glass"))]).unwrap();
    drop(world);
    assert_eq!(block(&World::open(&folder).unwrap(), [0, 60, 0]), state("glass"));
}

#[test]
#[cfg(unix)]
fn no_edit_is_acknowledged_into_a_deleted_file() {
    for name in [FILE, crate::world::connection::LOG_FILE] {
        let (folder, world) = create(GeneratorId::FlatV1);
        world.set_blocks(&[([0, 60, 0], state("glass"))]).unwrap();
        fs::remove_file(folder.path().join(name)).unwrap();
        let error = world.set_blocks(&[([0, 60, 0], state("dirt"))]).unwrap_err().to_string();
        assert!(error.contains(&format!("{name}: it was deleted")), "{error}");
        assert_eq!(block(&world, [0, 60, 0]), state("glass"));
    }
}

#[test]
fn every_connection_syncs_past_the_drives_cache() {
    let (folder, world) = create(GeneratorId::FlatV1);
    let reader = Database::frozen(folder.path()).unwrap();
    for sql in [&lock(&world.store.shared.writer).connection, &reader.connection] {
        let pragma = |name| sql.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).unwrap();
        assert_eq!(["synchronous", "fullfsync", "checkpoint_fullfsync"].map(pragma), [2, 1, 1]);
    }
}

#[test]
fn a_world_at_its_limit_keeps_its_chunks_and_gets_no_more() {
    const LIMIT: u64 = 200_000;
    let (folder, world) = create(GeneratorId::BiomeV2);
    drop(world);
    let world =
        World::open_with(&folder, &WorldOptions { max_bytes: Some(LIMIT), ..WorldOptions::default() })
            .unwrap();
    let refused = (0..1000).find(|&x| world.chunk([x, 0]).is_err()).unwrap();
    assert!(matches!(world.chunk([refused, 0]), Err(WorldError::TooLarge { limit: LIMIT, .. })));
    assert!(
        world.stored_chunk([refused, 0]).unwrap().is_none() && world.stored_chunk([0, 0]).unwrap().is_some()
    );
    world.set_blocks(&[([0, 60, 0], state("glass"))]).unwrap();

    let bytes = world.stored_bytes();
    drop(world);
    assert_eq!(contents(&folder).len() as u64, bytes);
    assert!((LIMIT..LIMIT * 3 / 2).contains(&bytes), "{bytes}");
}

#[test]
fn opening_a_folder_without_a_world_writes_nothing() {
    let folder = TempDir::new().unwrap();
    assert!(matches!(World::open(&folder), Err(WorldError::Missing(_))));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_full_disk_is_reported_and_the_world_carries_on_with_room() {
    let limit_pages = |world: &World, pages: u32| {
        lock(&world.store.shared.writer).connection.pragma_update(None, "max_page_count", pages).unwrap();
    };
    let (folder, mut world) = create(GeneratorId::BiomeV2);
    world.set_blocks(&[([0, 60, 0], state("gold_block"))]).unwrap();
    limit_pages(&world, 1);
    let error = world.generate([0, 0], 4, |_| std::ops::ControlFlow::Continue(())).unwrap_err();
    assert!(error.to_string().ends_with("the disk is full"), "{error}");
    assert!(matches!(world.set_blocks(&[([0, 60, 0], state("dirt"))]), Err(WorldError::Full(_))));
    assert!(matches!(world.chunk([99, 0]), Err(WorldError::Full(_))));
    assert_eq!(block(&world, [0, 60, 0]), state("gold_block"));
    assert_eq!(faults(&folder), [""; 0]);

    limit_pages(&world, 1 << 20);
    generate(&mut world, 4);
    let (other, mut undisturbed) = create(GeneratorId::BiomeV2);
    undisturbed.set_blocks(&[([0, 60, 0], state("gold_block"))]).unwrap();
    generate(&mut undisturbed, 4);
    assert_eq!(digest(&folder), digest(&other));
}
