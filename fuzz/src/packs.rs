//! Reading packs that may be broken in any way.

use std::io::{Cursor, Write};
use std::sync::Arc;

use arbitrary::Unstructured;
use orogen_frontend::density::graph::{Graph, Mode, NodeId};
use orogen_frontend::diagnostic::Diagnostic;
use orogen_frontend::limits::Limits;
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs};
use orogen_runtime::{Error, Volume};
use orogen_testkit::generate::{Focus, GAMES, case};
use orogen_testkit::pack::{SETTINGS, TestPack, in_memory};
use orogen_testkit::same_bits;
use orogen_testkit::setup::{Engine, Setup};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::damage;

/// How many bytes choose the damage. The rest choose the pack.
const DAMAGE_BYTES: usize = 48;

/// Reads `bytes` as an archive, and as each file of a small pack in each era. Tells whether any of that
/// gave a graph.
pub fn read_raw(bytes: &[u8]) -> bool {
    let archive = PackSource::Archive { name: "raw.zip".to_owned(), bytes: bytes.into() };
    let mut loaded = read(archive, PackOptions::default());
    for game in [GAMES[0], GAMES[1 + bytes.len() % 3]] {
        let pack =
            TestPack::new(game, [json!({"type": "noise", "noise": "t:n", "xz_scale": 1, "y_scale": 1})]);
        let files = pack.files();
        for index in 0..files.len() {
            let mut files = files.clone();
            files[index].1 = bytes.to_vec();
            // With a version given, a pack loads whatever its `pack.mcmeta` holds.
            let is_meta = files[index].0 == "pack.mcmeta";
            let options = PackOptions { game: (!is_meta).then_some(game), ..pack.options() };
            loaded |= read(in_memory(files), options) && !is_meta;
        }
    }
    loaded
}

/// Reads a generated pack with a few faults in it, from memory or from a zip. Tells whether it gave a graph.
pub fn read_damaged(bytes: &[u8]) -> bool {
    let (choices, pack) = bytes.split_at(bytes.len().min(DAMAGE_BYTES));
    let pack = case(pack, Focus::Values, None).pack;
    damaged(&mut Unstructured::new(choices), &pack).is_ok_and(|(source, options)| read(source, options))
}

fn damaged(choices: &mut Unstructured, pack: &TestPack) -> arbitrary::Result<(PackSource, PackOptions)> {
    let mut options = pack.options();
    if choices.ratio(1, 4)? {
        options.game = *choices.choose(&[None, Some(GAMES[0]), Some(GAMES[1]), Some(GAMES[3])])?;
    }
    let mut files = pack.files();
    let zipped = choices.ratio(1, 4)?;
    for _ in 0..choices.int_in_range(u8::from(!zipped)..=2)? {
        // The main function is the last file, and the largest.
        let index = if choices.arbitrary()? { files.len() - 1 } else { choices.choose_index(files.len())? };
        damage::json(choices, &mut files[index].1)?;
    }
    if !zipped {
        return Ok((in_memory(files), options));
    }
    let folder = *choices.choose(&["", "Pack/", "./", "/", "../", "a\\"])?;
    let mut archive = zip(folder, &files);
    if choices.ratio(1, 4)? {
        let list = ("META-INF/versions.list".to_owned(), b"0\tv\tv/server.jar".to_vec());
        archive = zip("", &[list, ("META-INF/versions/v/server.jar".to_owned(), archive)]);
    }
    for _ in 0..choices.int_in_range(0..=3)? {
        damage::bytes(choices, &mut archive)?;
    }
    Ok((PackSource::Archive { name: "damaged.zip".to_owned(), bytes: archive.into() }, options))
}

fn zip(folder: &str, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (index, (path, bytes)) in files.iter().enumerate() {
        let method = if index % 4 == 1 { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        let options = SimpleFileOptions::default().compression_method(method);
        archive.start_file(format!("{folder}{path}"), options).expect("the names are distinct");
        archive.write_all(bytes).expect("memory can be written");
    }
    archive.finish().expect("memory can be written").into_inner()
}

fn read(source: PackSource, options: PackOptions) -> bool {
    let loaded = Packs::open(vec![source], options).and_then(|packs| {
        show(&packs.check());
        packs.terrain(SETTINGS)
    });
    match loaded {
        Ok(loaded) => evaluate(loaded.terrain.graph, loaded.terrain.density.node),
        Err(error) => {
            assert!(!error.diagnostics.is_empty(), "an error must say something");
            show(&error.diagnostics);
            return false;
        }
    }
    true
}

fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        assert!(!diagnostic.render(false).is_empty() && diagnostic.to_json().is_object());
    }
}

/// Whatever the parser accepts must evaluate. It accepts odder numbers than the generator makes.
fn evaluate(graph: Arc<Graph>, root: NodeId) {
    assert!(!graph.to_json(root).is_empty());
    let mut limits = Limits::default();
    limits.work_per_sample = 1 << 14;
    let volume = Volume::new([-3, 6, 1000], [2, 3, 1], [1; 3]).expect("the volume is valid");
    let [right, got] = [Setup::REFERENCE, Setup::best(Engine::Interpreter)].map(|setup| {
        let program = setup.limited(&graph, limits.clone());
        let (sampler, mut context) = (program.sampler(root, Mode::Cell), program.seed(0).context());
        let mut values = [sampler.sample(&mut context, volume.min())?; 7];
        sampler.fill(&mut context, &volume, &mut values[1..]).map(|()| values)
    });
    match (right, got) {
        (Ok(right), Ok(got)) => {
            let same = right.into_iter().zip(got).all(|(right, got)| same_bits(right, got));
            assert!(same, "{got:?} is not {right:?} for\n{}", graph.to_text(root));
        }
        (Ok(_) | Err(Error::Limit(_)), Ok(_) | Err(Error::Limit(_))) => {}
        other => panic!("{other:?} for\n{}", graph.to_text(root)),
    }
}
