//! The phases from a pack to the values of one large function.

use orogen_frontend::density::graph::Mode;
use orogen_frontend::density::lower::own_costs;
use orogen_frontend::limits::Limits;
use orogen_frontend::load::{Request, Root};
use orogen_frontend::source::pack::Packs;
use orogen_runtime::{BlockBits, Error, Survey, Volume};

use super::Phases;
use crate::generate::large::graph::GraphRecipe;
use crate::pack::{SETTINGS, TestPack, in_memory};
use crate::same_bits;
use crate::setup::{Engine, Setup};

/// The limits on instructions and on work, for each term of a layer. They grow with the graph, so a graph that
/// multiplies its own size must be stopped at a cost in proportion too.
const INSTRUCTIONS_PER_TERM: u64 = 200;
const WORK_PER_TERM: u64 = 500;

const BLOCK: [i32; 3] = [5, 3, -7];

pub(super) fn run(recipe: &GraphRecipe, terms: usize, phases: &mut Phases) -> Result<(), String> {
    let pack = recipe.pack(terms);
    let packs =
        Packs::open(vec![in_memory(pack.files())], pack.options()).map_err(|error| error.to_string())?;
    phases.watch("check", || packs.check());
    let roots = vec![Root::Id(TestPack::id(pack.functions.len() - 1))];
    let request = Request { settings: Some(SETTINGS.to_owned()), roots, ..Request::default() };
    let loaded = match phases.run("load", || packs.load(&request)) {
        Ok(loaded) => loaded,
        Err(error) if error.to_string().contains("minecraft:absent") => return Ok(()),
        Err(error) => return Err(format!("the pack does not load: {error}")),
    };
    let graph = std::sync::Arc::new(loaded.graph);
    let named: Vec<_> = loaded.functions.iter().map(|function| function.node).collect();

    let mut limits = Limits::default();
    limits.instruction_count = INSTRUCTIONS_PER_TERM * terms as u64;
    limits.work_per_sample = WORK_PER_TERM * terms as u64;
    limits.work_per_read = 64 * limits.work_per_sample;
    phases.watch("serialise", || named.iter().map(|&node| graph.to_json(node).len()).sum::<usize>());
    phases.watch("own costs", || own_costs(&graph));
    phases.watch("survey", || Survey::new(&graph, named.clone(), 1, &limits).as_points(BLOCK));

    let volume = Volume::new(BLOCK, [1; 3], [1; 3]).map_err(|error| error.to_string())?;
    let mut expected = [None; 4];
    for setup in [Setup::REFERENCE, Setup::best(Engine::Jit)] {
        let program = setup.limited(&graph, limits.clone());
        let sampler = program.sampler(loaded.roots[0], Mode::Cell);
        let mut context = program.seed(1).context();
        let mut value = [0.0];
        let mut solid = BlockBits::default();
        let mut height = [0];
        let results = [
            phases.run(format!("{setup} sample"), || sampler.sample(&mut context, BLOCK)),
            phases.run(format!("{setup} fill"), || {
                sampler.fill(&mut context, &volume, &mut value).map(|()| value[0])
            }),
            phases.run(format!("{setup} solid"), || {
                sampler.solid(&mut context, &volume, &mut solid).map(|()| solid.count() as f64)
            }),
            phases.run(format!("{setup} heights"), || {
                sampler.heights(&mut context, &volume, &mut height).map(|()| height[0].into())
            }),
        ];
        for (result, expected) in results.into_iter().zip(&mut expected) {
            match result {
                Ok(value) if same_bits(value, *expected.get_or_insert(value)) => {}
                Ok(value) => return Err(format!("{setup} gives {value:?} and not {expected:?}")),
                Err(Error::Limit(_)) => {}
                Err(error) => return Err(format!("{setup}: {error}")),
            }
        }
    }
    Ok(())
}
