//! The phases from a pack to a chunk of one large dimension.

use orogen_frontend::density::graph::Era;
use orogen_frontend::dimension::Choice;
use orogen_frontend::limits::Limits;
use orogen_frontend::port::port;
use orogen_frontend::source::pack::{PackOptions, Packs};
use orogen_frontend::terrain::{Scope, Step, TerrainGraph};
use orogen_frontend::version::GameVersion;
use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::{Form, Terrain};
use orogen_runtime::{Error, Options};

use super::Phases;
use crate::chunks;
use crate::generate::large::dimension::DimensionRecipe;
use crate::pack::{TestPack, in_memory, json_in_memory};
use crate::setup::{Engine, Setup};

const SEED: i64 = 1;
const CHUNK: [i32; 2] = [0, -1];
/// A block of ground in that chunk.
const BLOCK: [i32; 3] = [5, 9, -7];

/// The plain steps are too slow for a dimension with more terms.
const MOST_COMPARED_TERMS: usize = 512;

/// They grow with the pack, so one that multiplies its own size must be stopped at a cost in proportion too.
fn limits(terms: usize) -> Limits {
    let terms = terms as u64;
    let mut limits = Limits::default();
    limits.node_count = 40 * terms;
    limits.rule_size = 40 * terms;
    limits.instruction_count = 400 * terms;
    limits.work_per_read = 100_000 * terms;
    limits.carver_work = 100_000 * terms;
    limits
}

pub(super) fn run(recipe: DimensionRecipe, terms: usize, phases: &mut Phases) -> Result<(), String> {
    let open = |source, game| {
        let options = PackOptions { game: Some(game), limits: limits(terms), ..PackOptions::default() };
        Packs::open(vec![source], options).map_err(|error| error.to_string())
    };
    let packs = open(json_in_memory(&recipe.files(terms)), recipe.game)?;
    phases.watch("check", || packs.check());
    if recipe.game.era() == Era::Old {
        let new_game =
            open(in_memory(TestPack::new(GameVersion::V26_3, [0.into()]).files()), GameVersion::V26_3)?;
        phases.run("port", || port(&packs, &new_game).map_err(|error| format!("no port: {error}")))?;
    }
    let load = || packs.dimension_terrain(&packs.dimension(&Choice::default())?, Scope::UpTo(Step::Terrain));
    let graph = match phases.run("load", load) {
        Ok(loaded) => loaded.terrain,
        Err(error) if error.diagnostics.iter().any(|found| found.code == "limit") => return Ok(()),
        Err(error) => return Err(format!("the pack does not load: {error}")),
    };
    match make_chunk(&graph, terms, phases) {
        Ok(_) if terms > MOST_COMPARED_TERMS => Ok(()),
        Ok(chunk) => compare_with_plain_steps(&chunk, &graph),
        Err(Error::Limit(_)) => Ok(()),
        Err(error) => Err(error.to_string()),
    }
}

fn make_chunk(graph: &TerrainGraph, terms: usize, phases: &mut Phases) -> Result<Chunk, Error> {
    let options = Options { limits: limits(terms), ..Setup::best(Engine::Jit).options() };
    let terrain = phases.run("compile", || Terrain::new(graph.clone(), options))?;
    let mut filler = phases.run("prepare", || {
        let mut filler = terrain.filler(SEED);
        filler.prepare(Step::Terrain).map(|()| filler)
    })?;
    let chunk = phases.run("chunk", || filler.chunk(CHUNK, Step::Terrain))?;
    phases.run("explain", || filler.explain(BLOCK, Step::Terrain))?;
    Ok(chunk)
}

fn compare_with_plain_steps(chunk: &Chunk, graph: &TerrainGraph) -> Result<(), String> {
    let plain = chunks::terrain(graph, Setup::best(Engine::Interpreter), Form::Plain);
    let right = plain.and_then(|plain| plain.filler(SEED).chunk(CHUNK, Step::Terrain));
    chunks::compare(chunk, &right.map_err(|error| format!("plain steps: {error}"))?)
}
