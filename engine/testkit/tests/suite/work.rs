//! Work that must be saved. It is counted in calls to a host's node, and never timed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use orogen_frontend::axes::Axes;
use orogen_frontend::density::graph::Mode;
use orogen_frontend::density::host::{Batch, NodeFunction, NodeType};
use orogen_frontend::version::GameVersion;
use orogen_runtime::{BlockBits, Volume};
use orogen_testkit::case::blocks;
use orogen_testkit::pack::{TestGraph, TestPack};
use orogen_testkit::setup::Setup;
use serde_json::{Map, Value, json};

use crate::support::modern::{axis, interpolated, of, op};
use crate::support::*;

/// The node `t:counted`, whose value is x + z.
#[derive(Clone)]
struct Counted {
    axes: Axes,
    positions: Arc<AtomicUsize>,
    calls: Arc<AtomicUsize>,
}

impl Counted {
    fn node() -> Value {
        json!({"type": "t:counted"})
    }

    fn load(axes: Axes, game: GameVersion, functions: impl IntoIterator<Item = Value>) -> (Self, TestGraph) {
        let counted = Self { axes, positions: Arc::default(), calls: Arc::default() };
        let pack = TestPack::new(game, functions);
        let mut options = pack.options();
        options.node_types.insert("t:counted".to_owned(), Arc::new(counted.clone()));
        (counted, pack.load_files(pack.files(), options).unwrap())
    }

    /// The positions asked for since the last time.
    fn take(&self) -> usize {
        self.positions.swap(0, Ordering::Relaxed)
    }
}

impl NodeType for Counted {
    fn build(&self, _fields: &Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
        Ok(Arc::new(self.clone()))
    }
}

impl NodeFunction for Counted {
    fn axes(&self) -> Axes {
        self.axes
    }

    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
        self.positions.fetch_add(out.len(), Ordering::Relaxed);
        self.calls.fetch_add(1, Ordering::Relaxed);
        out.iter_mut().zip(batch.positions()).for_each(|(out, [x, _, z])| *out = (x + z).into());
    }
}

fn chunk(height: u32) -> Volume {
    Volume::chunk([1, -3], -64, height).unwrap()
}

#[test]
fn a_host_node_in_a_cache_is_not_snapped() {
    let region = volume([-5, 0, 3], [9, 3, 7]);
    let right: Vec<_> = blocks(&region).map(|[x, _, z]| f64::from(x + z)).collect();
    for (game, function) in
        [(MODERN, of("cache", Counted::node())), (OLD, old::of("cache_2d", Counted::node()))]
    {
        let (_, graph) = Counted::load(Axes::XZ, game, [function]);
        for setup in Setup::all() {
            let mut probe = Probe::new(setup, &graph, Mode::Cell);
            assert_bits(&probe.fill(&region), &right, setup);
            assert_bits(&blocks(&region).map(|block| probe.sample(block)).collect::<Vec<_>>(), &right, setup);
        }
    }
}

#[test]
fn what_ignores_height_is_computed_once_a_column() {
    for (game, function) in [
        (MODERN, op("add", axis("y"), Counted::node())),
        (MODERN, op("add", axis("y"), of("cache", Counted::node()))),
        (OLD, old::op("add", old::y(), Counted::node())),
    ] {
        let (counted, graph) = Counted::load(Axes::XZ, game, [function.clone()]);
        for setup in Setup::compiled() {
            Probe::new(setup, &graph, Mode::Cell).fill(&chunk(384));
            assert_eq!(counted.take(), 256, "{setup}: {function}");
        }
    }
}

#[test]
fn an_interpolated_input_is_computed_once_a_corner_and_in_batches() {
    for (game, function) in
        [(MODERN, interpolated(Counted::node(), 4, 8)), (OLD, old::of("interpolated", Counted::node()))]
    {
        let (counted, graph) = Counted::load(Axes::XYZ, game, [function]);
        for setup in Setup::compiled() {
            Probe::new(setup, &graph, Mode::Cell).fill(&chunk(384));
            assert_eq!(counted.take(), 5 * 49 * 5, "{setup}");
            assert!(counted.calls.swap(0, Ordering::Relaxed) <= 5 * 49 * 5 / 8, "{setup}");
        }
    }
}

#[test]
fn a_shared_function_is_computed_once() {
    let twice = |index| op("add", TestPack::id(index), of("abs", TestPack::id(index)));
    let (counted, graph) =
        Counted::load(Axes::XYZ, MODERN, [Counted::node()].into_iter().chain((0..60).map(twice)));
    for setup in Setup::all() {
        let mut probe = Probe::new(setup, &graph, Mode::Cell);
        assert_eq!((probe.sample([1, 0, 0]), counted.take()), (2f64.powi(60), 1), "{setup}");
        probe.fill(&volume([0; 3], [2, 16, 2]));
        // The reference evaluator forgets now and then, to bound its memory.
        assert!(counted.take() <= if setup == Setup::REFERENCE { 128 } else { 64 }, "{setup}");
    }
}

#[test]
fn empty_height_costs_nothing() {
    // A clamp would not do: a host's node may be NaN, which passes through one.
    let bumps = || {
        json!({
            "type": "range_choice", "input": Counted::node(), "min_inclusive": 0, "max_exclusive": 9,
            "when_in_range": 1, "when_out_of_range": -1,
        })
    };
    for (game, density) in [
        (MODERN, op("add", op("sub", 64, axis("y")), bumps())),
        (OLD, old::op("add", old::op("add", 64, old::op("mul", -1, old::y())), bumps())),
    ] {
        let (counted, graph) = Counted::load(Axes::XYZ, game, [density]);
        for setup in Setup::compiled().into_iter().filter(|setup| setup.prune) {
            let [low, tall] = [384, 2032].map(|height| {
                let (mut probe, mut solid) = (Probe::new(setup, &graph, Mode::Cell), BlockBits::default());
                probe.sampler.solid(&mut probe.context, &chunk(height), &mut solid).unwrap();
                (solid.count(), counted.take())
            });
            assert_eq!(low, tall, "{setup}");
            assert!(low.1 <= chunk(384).samples() / 4, "{setup}: {} positions", low.1);
        }
    }
}

#[test]
fn unwanted_layers_cost_nothing() {
    let (counted, graph) = Counted::load(Axes::XYZ, MODERN, [Counted::node()]);
    let mut wanted = BlockBits::default();
    wanted.reset(&chunk(384));
    wanted.set(37, 100);
    for setup in Setup::compiled() {
        let (mut probe, mut out) = (Probe::new(setup, &graph, Mode::Cell), vec![0f32; 256 * 384]);
        probe.sampler.fill_where(&mut probe.context, &chunk(384), &wanted, &mut out).unwrap();
        assert!((1..=4096).contains(&counted.take()), "{setup}");
    }
}
