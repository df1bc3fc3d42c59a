//! Cost in proportion to size, for graphs that are wide as well as deep.

use orogen_frontend::density::graph::Mode;
use orogen_frontend::limits::Limits;
use orogen_frontend::version::GameVersion;
use orogen_runtime::Error;
use orogen_testkit::check::{Meters, cost_is_in_proportion};
use orogen_testkit::generate::large::Recipe;
use orogen_testkit::generate::large::dimension::{Answer, DimensionRecipe, Nesting, Others, Question};
use orogen_testkit::generate::large::graph::{GraphRecipe, Join, Layer, Leaf, Wrapper};
use orogen_testkit::setup::{Engine, Setup};

use crate::support::*;

/// The terms of a layer in the smaller graph.
pub const TERMS: usize = 64;

/// Tests are never timed, unless `OROGEN_TIMED` asks for it.
pub fn meters() -> Meters {
    if std::env::var_os("OROGEN_TIMED").is_some() { Meters::MemoryAndTime } else { Meters::Memory }
}

fn layer(leaf: Leaf, wrappers: &[Wrapper], join: Join) -> Layer {
    Layer { leaf, wrappers: wrappers.to_vec(), join }
}

/// Many readers, each inside `wrapper`, of one function that is as wide.
fn product(wrapper: Wrapper, join: Join) -> GraphRecipe {
    let layers = vec![layer(Leaf::Noise, &[], join), layer(Leaf::Shared, &[wrapper], Join::Tree("add"))];
    GraphRecipe { game: MODERN, layers }
}

#[test]
fn wide_and_deep_graphs_are_compiled() {
    for (game, layer) in [
        (MODERN, layer(Leaf::Shared, &[], Join::Splines)),
        (MODERN, layer(Leaf::Constant, &[], Join::Chain("add"))),
        (MODERN, layer(Leaf::Noise, &[], Join::Twice)),
        (GameVersion::V26_2, layer(Leaf::LongNoise, &[], Join::Select)),
    ] {
        let recipe = Recipe::Graph(GraphRecipe { game, layers: vec![layer] });
        assert_eq!(cost_is_in_proportion(&recipe, 4 * TERMS, meters()), Ok(true));
    }
}

#[test]
fn many_readers_of_a_wide_function_cost_no_more_than_the_limits_allow() {
    for wrapper in [Wrapper::Slice, Wrapper::Interpolated, Wrapper::Scan] {
        for join in [Join::Tree("add"), Join::Points] {
            cost_is_in_proportion(&Recipe::Graph(product(wrapper, join)), TERMS, meters()).unwrap();
        }
    }
}

#[test]
fn many_readers_of_a_wide_tag_cost_no_more_than_the_limits_allow() {
    let dimensions = DimensionRecipe { others: Others::SharingTag, ..DimensionRecipe::SMALL };
    let rules = DimensionRecipe {
        question: Question::BiomeTag,
        nesting: Nesting::Sequence,
        ..DimensionRecipe::SMALL
    };
    for recipe in [dimensions, rules] {
        cost_is_in_proportion(&Recipe::Dimension(recipe), 4 * TERMS, meters()).unwrap();
    }
}

#[test]
fn a_small_kernel_costs_little_in_a_large_graph() {
    let veins = DimensionRecipe {
        question: Question::OwnNoise,
        answer: Answer::Veins,
        nesting: Nesting::Sequence,
        ..DimensionRecipe::SMALL
    };
    assert_eq!(cost_is_in_proportion(&Recipe::Dimension(veins), 8 * TERMS, meters()), Ok(true));
}

#[test]
fn a_kernel_may_not_outgrow_its_graph() {
    for wrapper in [Wrapper::Slice, Wrapper::Interpolated, Wrapper::Scan] {
        let graph = load(&product(wrapper, Join::Tree("add")).pack(2000));
        let program = Setup::best(Engine::Jit).limited(&graph.graph, Limits::default());
        let sampler = program.sampler(*graph.roots.last().unwrap(), Mode::Cell);
        let result = sampler.fill(&mut program.seed(0).context(), &volume([1; 3], [1; 3]), &mut [0f32]);
        assert!(
            matches!(&result, Err(Error::Limit(over)) if over.limit == "growth"),
            "{wrapper:?}: {result:?}"
        );
    }
}
