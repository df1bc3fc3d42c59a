//! What must hold for every [`ChunkCase`].

use std::sync::Arc;

use orogen_frontend::diagnostic::LoadError;
use orogen_frontend::dimension::Choice;
use orogen_frontend::source::pack::{PackOptions, Packs};
use orogen_frontend::terrain::{Scope, Step, TerrainGraph, precision_of};
use orogen_generators::chunk::{Chunk, Heightmap};
use orogen_generators::minecraft::{Beardifier, Filler, Form, Terrain};
use orogen_runtime::{Error, Hooks};

use super::{ChunkCase, Visit};
use crate::hosts;
use crate::pack::json_in_memory;
use crate::setup::Setup;

const HEIGHTMAPS: [Heightmap; 4] = [
    Heightmap::WorldSurface,
    Heightmap::OceanFloor,
    Heightmap::MotionBlocking,
    Heightmap::MotionBlockingNoLeaves,
];

/// What happened in a case's first chunk, which tells whether the check had anything to bite on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    /// It has more than one biome.
    pub biomes: bool,
    /// The surface step changed a block.
    pub surface: bool,
    /// That step raised a column, as only pillars and icebergs do.
    pub landforms: bool,
    /// Carvers changed a block.
    pub carved: bool,
    /// They turned dirt into other ground, as only the repair of turf does.
    pub turf: bool,
    /// A fluid needs a tick.
    pub fluid_ticks: bool,
}

/// In every setup, one worker makes each chunk as a new worker of the plain steps does.
pub fn agree(case: &ChunkCase) -> Result<Seen, String> {
    let graph = match load(case) {
        Ok(graph) => graph,
        // The one fault that the generator of functions cannot foresee.
        Err(error) if error.to_string().contains("`upper_bound` has no range") => return Ok(Seen::default()),
        Err(error) => return Err(format!("the pack does not load: {error}")),
    };
    let plain = terrain(&graph, case.oracle, Form::Plain).map_err(|error| format!("plain steps: {error}"))?;
    let mut right = Vec::new();
    for visit in &case.visits {
        match make(&mut plain.filler(case.seed), visit) {
            Ok(chunk) => right.push(chunk),
            Err(Error::Limit(_)) => return Ok(Seen::default()),
            Err(error) => return Err(format!("plain steps: {error}")),
        }
    }

    let mut seen = Seen::default();
    for &setup in &case.setups {
        let fast = terrain(&graph, setup, Form::Fast).map_err(|error| format!("{setup}: {error}"))?;
        let mut filler = fast.filler(case.seed);
        for (index, (visit, right)) in case.visits.iter().zip(&right).enumerate() {
            let outcome = make(&mut filler, visit)
                .map_err(|error| error.to_string())
                .and_then(|got| compare(&got, right));
            outcome.map_err(|fault| format!("{setup}, visit {index}: {fault}"))?;
        }
        explanations_agree(&mut filler, &case.visits[0]).map_err(|fault| format!("{setup}: {fault}"))?;
        if let Some(reason) = fast.program().fallback() {
            return Err(format!("{setup} fell back to the interpreter: {reason}"));
        }
        seen = survey(&mut filler, &case.visits[0]).map_err(|error| format!("{setup}: {error}"))?;
    }
    Ok(seen)
}

pub(super) fn load(case: &ChunkCase) -> Result<TerrainGraph, LoadError> {
    let options =
        PackOptions { game: Some(case.game), node_types: hosts::node_types(), ..PackOptions::default() };
    let packs = Packs::open(vec![json_in_memory(&case.files)], options)?;
    Ok(packs.dimension_terrain(&packs.dimension(&Choice::default())?, Scope::UpTo(Step::Terrain))?.terrain)
}

pub(crate) fn terrain(graph: &TerrainGraph, setup: Setup, form: Form) -> Result<Terrain, Error> {
    Terrain::in_form(graph.clone(), setup.options(), form)
}

fn make(filler: &mut Filler, visit: &Visit) -> Result<Chunk, Error> {
    let mut hooks = Hooks::default();
    if let Some(piece) = &visit.structure {
        let precision = precision_of(filler.terrain().graph().graph.era);
        hooks.beardifier = Some(Arc::new(Beardifier::new(precision, vec![*piece], Vec::new())));
    }
    filler.set_hooks(hooks);
    filler.chunk(visit.position, visit.step)
}

/// Every block of a chunk, as its own methods name them.
fn blocks(chunk: &Chunk) -> impl Iterator<Item = [i32; 3]> + use<> {
    let heights = chunk.min_y()..chunk.min_y() + chunk.height() as i32;
    (0..256).flat_map(move |column| heights.clone().map(move |y| [column % 16, y, column / 16]))
}

pub(crate) fn compare(got: &Chunk, right: &Chunk) -> Result<(), String> {
    if got == right {
        return Ok(());
    }
    if got.biomes() != right.biomes() {
        return Err(format!("the biomes are {:?}, but got {:?}", right.biomes(), got.biomes()));
    }
    let mut wrong = blocks(right).filter(|&block| got.get(block) != right.get(block));
    if let Some(first) = wrong.next() {
        let [got, right] =
            [got, right].map(|chunk| chunk.get(first).map_or("outside".to_owned(), ToString::to_string));
        return Err(format!(
            "the block {first:?} is {right}, but got {got}, and {} more are wrong",
            wrong.count()
        ));
    }
    if let Some(kind) = HEIGHTMAPS.into_iter().find(|&kind| got.heightmap(kind) != right.heightmap(kind)) {
        return Err(format!(
            "the heightmap {kind:?} is {:?}, but got {:?}",
            right.heightmap(kind),
            got.heightmap(kind)
        ));
    }
    if got.fluid_ticks() != right.fluid_ticks() {
        let only_in = |a: &Chunk, b: &Chunk| {
            a.fluid_ticks().iter().filter(|tick| !b.fluid_ticks().contains(tick)).copied().collect::<Vec<_>>()
        };
        return Err(format!(
            "the fluid ticks lack {:?}, and have {:?} too many",
            only_in(right, got),
            only_in(got, right)
        ));
    }
    Err("the chunks read the same, but are not equal".to_owned())
}

/// In a few columns, the last cause that the surface step gives for a block leaves what that step does.
fn explanations_agree(filler: &mut Filler, visit: &Visit) -> Result<(), String> {
    let chunk =
        make(filler, &Visit { step: Step::Surface, ..visit.clone() }).map_err(|error| error.to_string())?;
    for [x, z] in [[0, 0], [7, 9], [15, 15]] {
        let y = chunk.min_y().max(chunk.world_surface()[(x + 16 * z) as usize] - 2);
        let block = [16 * visit.position[0] + x, y, 16 * visit.position[1] + z];
        let explanation = filler.explain(block, Step::Surface).map_err(|error| error.to_string())?;
        if explanation.causes.last().map(|cause| &cause.state) != chunk.get([x, y, z]) {
            return Err(format!("the causes of {block:?} do not lead to its state: {explanation:?}"));
        }
    }
    Ok(())
}

fn survey(filler: &mut Filler, visit: &Visit) -> Result<Seen, Error> {
    let mut after = |step| make(filler, &Visit { step, ..visit.clone() });
    let noise = after(Step::Noise)?;
    let surface = after(Step::Surface)?;
    let carved = after(Step::Terrain)?;
    let is_among =
        |chunk: &Chunk, block, ids: &[&str]| chunk.get(block).is_some_and(|state| ids.contains(&state.id()));
    let hollow = ["minecraft:air", "minecraft:cave_air", "minecraft:water", "minecraft:lava"];
    let is_repaired = |block| {
        carved.get(block) != surface.get(block)
            && is_among(&surface, block, &["minecraft:dirt"])
            && !is_among(&carved, block, &hollow)
    };
    Ok(Seen {
        biomes: noise.biomes().is_some_and(|quarts| quarts.iter().any(|&biome| biome != quarts[0])),
        surface: surface.sections() != noise.sections(),
        landforms: surface
            .world_surface()
            .iter()
            .zip(noise.world_surface())
            .any(|(after, before)| after > before),
        carved: carved.sections() != surface.sections(),
        turf: blocks(&carved).any(is_repaired),
        fluid_ticks: !carved.fluid_ticks().is_empty(),
    })
}
