//! Stored worlds that a command may read, and not write.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use orogen::world::World;

use crate::support::*;

const NOBODY: u32 = 65534;

fn set_mode(path: impl AsRef<Path>, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// The binary, run by a user to whom permissions apply.
fn unprivileged(folder: &Folder, line: &str) -> Command {
    if fs::metadata(folder.path("")).unwrap().uid() != 0 {
        return folder.command(line);
    }
    let copy = folder.path("orogen");
    if !copy.exists() {
        set_mode(folder.path(""), 0o777);
        // A link avoids a file that is open for writing, which could not be run.
        assert!(
            fs::hard_link(BINARY, &copy).is_ok()
                || Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success()
        );
    }
    let mut command = Command::new(copy);
    command.current_dir(folder.path("")).args(line.split_whitespace()).uid(NOBODY).gid(NOBODY);
    command
}

#[test]
fn reading_a_read_only_file_leaves_nothing_in_the_writers_way() {
    let folder = Folder::new();
    let run = |line| Ran(unprivileged(&folder, line).output().unwrap());
    let names = || fs::read_dir(folder.path("lawn")).unwrap().count();
    run("world create lawn --generator test_flat_v1").status(0);
    run("world generate lawn --radius 1").status(0);
    let before = names();

    set_mode(folder.path("lawn/world.sqlite"), 0o444);
    assert_mentions(&run("world info lawn").status(0).stdout(), &["chunks     5"]);
    assert_mentions(
        &run("world generate lawn --radius 2").status(1).stderr(),
        &["world.sqlite: it is read-only"],
    );
    assert_eq!(names(), before);
    set_mode(folder.path("lawn/world.sqlite"), 0o644);
    run("world generate lawn --radius 2").status(0);

    // This is what another program's reader leaves.
    let owner = fs::metadata(folder.path("lawn/world.sqlite")).unwrap().uid();
    for (log, size) in [("lawn/world.sqlite-wal", 0), ("lawn/world.sqlite-shm", 32768)] {
        folder.write(log, vec![0; size]);
        std::os::unix::fs::chown(folder.path(log), Some(owner), None).unwrap();
        set_mode(folder.path(log), 0o444);
    }
    run("world generate lawn --radius 3").status(0);
    assert_eq!(run("world verify lawn").status(0).stdout(), "29 chunks, no faults\n");
}

#[test]
fn a_reader_that_may_not_write_finds_no_fault_when_a_writer_starts() {
    let folder = Folder::new();
    folder.ok("world create lawn --generator test_flat_v1");
    folder.ok("world generate lawn --radius 14");
    let file = folder.path("lawn/world.sqlite");
    for round in 0..4 {
        set_mode(&file, 0o444);
        let mut reader = unprivileged(&folder, "world verify lawn");
        let reader = reader.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10 << round));

        // Edits move chunks to other pages, and closing writes those into the file.
        set_mode(&file, 0o644);
        let edits: Vec<_> = (-14..=14).map(|x| ([16 * x, 20 + round, 0], "glass".parse().unwrap())).collect();
        World::open(folder.path("lawn")).unwrap().set_blocks(&edits).unwrap();
        assert_eq!(Ran(reader.wait_with_output().unwrap()).status(0).stdout(), "613 chunks, no faults\n");
    }
}
