//! The `rust` blocks. Each is repeated here word for word, with what it takes for granted and what it should give.

use std::env;
use std::process::Command;

use orogen::Error;
use orogen_testkit::test_data;

use super::reader::Reader;
use super::{fenced, pages};
use crate::support::*;

/// Is set for the process that runs in a reader's folder.
const IN_FOLDER: &str = "OROGEN_MANUAL_FOLDER";

#[test]
fn every_block_is_in_this_file() {
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let this_file = unindented(include_str!("rust.rs"));
    for (path, page) in pages() {
        for (_, block) in fenced(&page).filter(|(info, _)| *info == "rust") {
            assert!(
                this_file.contains(&unindented(block)),
                "{} has an untested block:{block}",
                path.display()
            );
        }
    }
}

/// The examples name files in the current folder, which tests share. So they run in a process of their own.
#[test]
fn every_block_runs() {
    if env::var_os(IN_FOLDER).is_some() {
        return [readme, embedding, biomes, limits].iter().for_each(|example| example().unwrap());
    }
    let Some(data) = test_data() else { return };
    let reader = Reader::new(Some(&data));
    for name in ["my-pack.zip", "upload.zip"] {
        reader.folder.pack(name, V26_3, &[("one", 1.into())]);
    }
    let mut this_test = Command::new(env::current_exe().unwrap());
    this_test.args(["--exact", "manual::rust::every_block_runs"]).env(IN_FOLDER, "1");
    let ran = Ran(this_test.current_dir(reader.folder.path("")).output().unwrap());
    assert_mentions(&ran.stdout(), &["1 passed"]);
}

#[rustfmt::skip]
fn readme() -> Result<(), Error> {
    use orogen::{Options, Packs, Step};

    let packs = Packs::open(["26.3.jar", "my-pack.zip"])?;
    let terrain = packs.dimension(&Options::default())?.terrain(Step::Terrain)?;
    let mut filler = terrain.filler(42); // One for each thread.
    let chunk = filler.chunk([3, -7], Step::Terrain)?;

    assert_eq!(chunk.get([0, -64, 0]).unwrap().id(), "minecraft:bedrock");
    Ok(())
}

#[rustfmt::skip]
fn embedding() -> Result<(), Error> {
    use orogen::{BlockOrder, Options, Packs, Step};

    let dimension = Packs::open(["26.3.jar", "my-pack.zip"])?.dimension(&Options::default())?;
    let terrain = dimension.terrain(Step::Terrain)?;
    let palette = terrain.block_states(); // Map these to your own ids, once.

    let mut filler = terrain.filler(42);
    let mut indices = vec![0; 256 * terrain.height() as usize];
    let chunk = filler.chunk([3, -7], Step::Terrain)?;
    terrain.write_indices(&chunk, BlockOrder::Sections, &mut indices)?;

    assert_eq!(palette[usize::from(indices[0])].id(), "minecraft:bedrock");
    Ok(())
}

#[rustfmt::skip]
fn biomes() -> Result<(), Error> {
    let packs = orogen::Packs::open(["26.3.jar"])?;
    let options = orogen::Options::for_dimension("the_end");
    let seed = 42;

    let biomes = packs.dimension(&options)?.biomes()?; // once: it loads only the climate
    let mut sampler = biomes.sampler(seed); // for each seed and thread
    let id = &biomes.ids()[usize::from(sampler.block([0, 64, 0])?)];

    assert_eq!(id, "minecraft:the_end");
    Ok(())
}

#[rustfmt::skip]
fn limits() -> Result<(), Error> {
    let mut limits = orogen::Limits::default();
    limits.node_count = 50_000;
    let packs = orogen::Packs::builder().path("upload.zip").limits(limits).open()?;

    assert_eq!(packs.function_ids().len(), 1);
    Ok(())
}
