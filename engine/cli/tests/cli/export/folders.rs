//! Resuming, and leaving alone what is not an export's own.

use std::path::PathBuf;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use super::*;

/// Every file under `folder`, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = Path::new(path.file_name().unwrap());
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.insert(name.into(), fs::read(&path).unwrap());
        }
    }
    found
}

#[test]
fn a_killed_export_resumes_to_the_same_files() {
    let folder = Folder::new();
    small_pack(&folder, "pack");
    let line = "export killed --radius 9 --center 6,6 --pack pack --threads 1";
    let regions = folder.path("killed").join(OVERWORLD);
    let mut export = folder.command(line).stderr(Stdio::null()).spawn().unwrap();
    while !regions.join("r.0.0.mca.part").exists() && export.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    export.kill().and_then(|()| export.wait()).unwrap();

    let report = folder.run(line).status(0).stderr();
    assert!(!report.contains("; 0 stored before"), "{report}");
    folder.ok("export calm --radius 9 --center 6,6 --pack pack --threads 3");
    let calm = files(&folder.path("calm").join(OVERWORLD));
    assert!(files(&regions) == calm);
    assert!(files(&folder.path("killed")).keys().eq(files(&folder.path("calm")).keys()));

    // A file that was cut short is completed.
    let whole = &calm[Path::new("r.0.0.mca")];
    fs::write(regions.join("r.0.0.mca"), &whole[..whole.len() - 5000]).unwrap();
    assert_mentions(&folder.run(line).status(0).stderr(), &["exported 2 chunks"]);
    assert!(files(&regions) == calm);
}

#[test]
fn a_stopped_export_counts_only_what_it_kept_even_on_a_pool_of_one() {
    use std::ops::ControlFlow::{Break, Continue};

    use orogen::anvil::{Export, ExportOptions};

    let folder = Folder::new();
    small_pack(&folder, "pack");
    let dimension =
        orogen::Packs::open([folder.path("pack")]).unwrap().dimension(&Default::default()).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let stopped = pool.install(|| {
        let export = Export::of_dimension(&dimension, 0, [8, 16], 9, &ExportOptions::default()).unwrap();
        export.write(folder.path("save"), |done| {
            assert!(
                export
                    .write(folder.path("save"), |_| Continue(()))
                    .unwrap_err()
                    .to_string()
                    .contains("another export")
            );
            if done.written > 1 { Break(()) } else { Continue(()) }
        })
    });
    assert_eq!(stopped.unwrap().written, 1);
    assert_eq!(Vec::from_iter(chunks_in(&folder.path("save").join(OVERWORLD)).into_keys()), [[-1, 16]]);
    assert!(!folder.path("save/level.dat").exists());
}

#[test]
fn an_export_grows_by_area_and_by_dimension() {
    let folder = Folder::new();
    small_pack(&folder, "pack");
    folder.ok("export save --radius 1 --pack pack");
    assert_mentions(
        &folder.run("export save --radius 2 --pack pack").status(0).stderr(),
        &["8 chunks", "5 stored before"],
    );
    folder.ok("export save --radius 0 --pack pack --dimension t:far/moon");
    folder.ok("export direct --radius 2 --pack pack");
    assert!(
        chunks_in(&folder.path("save").join(OVERWORLD)) == chunks_in(&folder.path("direct").join(OVERWORLD))
    );
    assert_eq!(chunks_in(&folder.path("save/dimensions/t/far/moon/region")).len(), 1);
}

#[test]
fn nothing_else_is_overwritten() {
    let folder = Folder::new();
    small_pack(&folder, "pack");
    small_pack(&folder, "other");
    folder.write("other/data/t/worldgen/density_function/density.json", "1");
    for save in ["ours", "played", "replaced"] {
        folder.ok(&format!("export {save} --radius 0 --pack pack"));
    }
    folder.write("played/session.lock", "");
    folder.write("replaced/level.dat", "another world's");
    folder.write("foreign/level.dat", "a player's");
    folder.write("regions/region/r.0.0.mca", "a player's");
    folder.write("file", "");

    let before = files(&folder.path(""));
    for (options, words) in [
        ("foreign --pack pack", "did not export"),
        ("regions --pack pack", "did not export"),
        (". --pack pack", "did not export"),
        ("file --pack pack", "file"),
        ("played --pack pack", "has opened this save"),
        ("replaced --pack pack", "has opened this save"),
        ("ours --pack pack --seed 1", "with the seed 0"),
        ("ours --pack pack --finished", "not marked as finished"),
        ("ours --pack other", "other packs"),
        ("new --pack pack --center 1874999,0", "outside the game's world"),
        ("new --pack pack --radius -1", "from 0 to 30000"),
    ] {
        assert_mentions(&folder.fails(1, &format!("export --radius 1 {options}")), &[words]);
    }
    assert!(files(&folder.path("")) == before);
}
