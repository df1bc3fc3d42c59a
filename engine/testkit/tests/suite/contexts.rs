//! A value never depends on what a context, a thread or the process did before.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use orogen_frontend::density::graph::Mode;
use orogen_runtime::plan::Plan;
use orogen_runtime::{Backend, Code, CompileError, Compiler, Error, Interpreter, Listing, Program, Volume};
use orogen_testkit::case::{Ask, Read, blocks};
use orogen_testkit::hosts::Hook;
use orogen_testkit::pack::{TestGraph, TestPack};
use orogen_testkit::setup::Setup;
use serde_json::json;

use crate::support::modern::{axis, interpolated, of, op};
use crate::support::*;

#[test]
fn programs_share_no_cache() {
    let graphs = [axis("x"), of("negate", axis("x"))].map(|x| load(&TestPack::new(MODERN, [of("cache", x)])));
    for setup in Setup::all() {
        // The second round's programs may take the addresses of the first's.
        for order in [[0, 1], [1, 0]] {
            let mut probes = order.map(|index| Probe::new(setup, &graphs[index], Mode::Cell));
            for turn in [0, 1, 0, 1] {
                let got = [probes[turn].sample([7, 0, 0]), probes[turn].fill(&volume([7, 0, 0], [1; 3]))[0]];
                assert_eq!(got, [[7.0, -7.0][order[turn]]; 2], "{setup}");
            }
        }
    }
}

/// The reads of `region`, each made in every one of the states that `change` puts a read in.
fn in_turn(region: Volume, states: usize, change: impl Fn(&mut Read, usize)) -> Vec<Read> {
    let turns = |read: Read| (0..=states).map(move |turn| (read.clone(), turn % states));
    let reads = every_read(region).into_iter().flat_map(turns).map(|(mut read, state)| {
        change(&mut read, state);
        read
    });
    reads.collect()
}

#[test]
fn seeds_share_no_cache() {
    let reads = in_turn(volume([0; 3], [2, 3, 2]), 2, |read, state| read.other_world = state == 1);
    assert_reads(TestPack::new(MODERN, [of("cache", noise(1.0, 0.0))]), reads.clone());
    assert_reads(TestPack::new(OLD, [old::of("flat_cache", noise(1.0, 0.0))]), reads);
}

#[test]
fn a_new_seed_draws_only_the_noises_that_are_read_and_compiles_nothing() {
    struct Counted(AtomicUsize);

    impl Compiler for Counted {
        fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, CompileError> {
            self.0.fetch_add(1, Ordering::Relaxed);
            Interpreter.compile(plan)
        }

        fn listing(&self, plan: &Arc<Plan>, listing: Listing) -> Result<String, CompileError> {
            Interpreter.listing(plan, listing)
        }
    }

    let other = json!({"type": "noise", "noise": "t:other", "xz_scale": 1, "y_scale": 1});
    let mut pack = TestPack::new(MODERN, [noise(1.0, 1.0), other]);
    pack.noises.insert("t:other".to_owned(), pack.noises["t:n"].clone());
    let TestGraph { graph, roots, .. } = load(&pack);
    assert_eq!(graph.noises.len(), 2);

    let compiler = Arc::new(Counted(AtomicUsize::new(0)));
    let mut options = Setup::REFERENCE.options();
    options.backend = Backend::Compiled(compiler.clone());
    let program = Program::new(graph.clone(), options);
    let sampler = program.sampler(roots[0], Mode::Bare);
    for seed in 0..3 {
        let seeded = program.seed(seed);
        assert_eq!(seeded.tables().drawn().count(), 0);
        sampler.sample(&mut seeded.context(), [1, 2, 3]).unwrap();
        let drawn: Vec<_> = seeded.tables().drawn().map(|noise| &*graph.noises[noise].id).collect();
        assert_eq!(drawn, ["t:n"]);
    }
    assert_eq!(compiler.0.load(Ordering::Relaxed), 1);

    // Preparing draws them too, so that no later read has to allocate.
    let seeded = program.seed(3);
    sampler.prepare(&mut seeded.context(), orogen_runtime::Query::Point).unwrap();
    assert_eq!(seeded.tables().drawn().count(), 1);
}

#[test]
fn new_hooks_leave_no_stale_cell() {
    let hooks = [Hook::Bounded, Hook::Unbounded, Hook::Absent];
    let reads = in_turn(volume([0; 3], [2, 3, 2]), 3, |read, state| read.hooks = [hooks[state]; 4]);
    let offset = || json!({"type": "blend_offset"});
    assert_reads(TestPack::new(MODERN, [of("cache", of("blend_density", offset()))]), reads.clone());
    assert_reads(TestPack::new(OLD, [old::of("flat_cache", old::of("blend_density", offset()))]), reads);
}

#[test]
fn modes_share_no_cell() {
    let modes = [Mode::Cell, Mode::Bare, Mode::Walk, Mode::Probe];
    let reads = in_turn(volume([1, 1, 1], [2, 3, 2]), 4, |read, state| read.mode = modes[state]);
    let inner =
        old::op("add", old::of("flat_cache", noise(1.0, 1.0)), old::of("interpolated", noise(9.0, 9.0)));
    assert_reads(TestPack::new(OLD, [old::of("cache_once", inner)]), reads);
}

#[test]
fn a_point_does_not_take_a_cached_volumes_other_bits() {
    let region = volume([1, 1, 1], [3, 20, 3]);
    let points: Vec<_> = blocks(&region).collect();
    let inputs = [interpolated(noise(9.0, 9.0), 4, 8), op("mul", op("sub", axis("y"), 4), of("sqrt", -1))];
    for input in inputs {
        let pack = TestPack::new(MODERN, [of("cache", input), op("add", "t:f0", 0.5)]);
        let mut reference = Probe::new(Setup::REFERENCE, &load(&pack), Mode::Cell);
        let as_points: Vec<_> = points.iter().map(|&block| reference.sample(block)).collect();
        assert_ne!(reference.fill(&region), as_points, "the two paths must differ for this to be a test");

        let asks = [
            Ask::Fill(region),
            Ask::Sample(points.clone()),
            Ask::SampleMany(points.clone()),
            Ask::Fill(region),
        ];
        assert_reads(
            pack,
            asks.into_iter().enumerate().map(|(index, ask)| Read::new(index % 2, ask)).collect(),
        );
    }
}

#[test]
fn a_partial_read_does_not_fill_a_cache() {
    let region = volume([0, -32, 0], [4, 80, 4]);
    let ground = op("sub", of("cache", noise(3.0, 3.0)), axis("y"));
    let pack = TestPack::new(MODERN, [of("cache", noise(3.0, 3.0)), ground]);
    for partial in [Ask::FillWhere(region, 2), Ask::Solid(region), Ask::Heights(region)] {
        assert_reads(pack.clone(), vec![Read::new(1, partial), Read::new(0, Ask::Fill(region))]);
    }
}

#[test]
fn threads_share_one_program_from_its_first_use() {
    let ground = op("sub", op("mul", of("cache", noise(2.0, 0.0)), 9), op("add", noise(5.0, 5.0), axis("y")));
    let graph = load(&TestPack::new(MODERN, [interpolated(ground, 4, 8)]));
    let regions = [0, 1, 2, 3, 4, 5].map(|x| volume([8 * x, -16, 0], [8, 32, 8]));
    let right = regions.map(|region| Probe::new(Setup::REFERENCE, &graph, Mode::Cell).fill(&region));
    for setup in Setup::all() {
        let (program, start) = (setup.program(&graph.graph), Barrier::new(4));
        let (sampler, seeded) = (program.sampler(graph.roots[0], Mode::Cell), program.seed(1));
        let work = |first: usize| {
            let mut probe = Probe { setup, sampler: sampler.clone(), context: seeded.context() };
            start.wait();
            for index in (0..regions.len()).map(|turn| (first + turn) % regions.len()) {
                assert_bits(&probe.fill(&regions[index]), &right[index], setup);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|first| _ = scope.spawn(move || work(first))));
    }
}

#[test]
fn a_buffer_of_the_wrong_length_is_refused() {
    let region = volume([0; 3], [2, 3, 2]);
    for Probe { setup, sampler, mut context } in Probe::all(MODERN, Mode::Cell, &axis("x")) {
        for length in [0, 11, 13] {
            let results = [
                sampler.fill(&mut context, &region, &mut vec![0f32; length]),
                sampler.sample_many(&mut context, &[[0; 3]; 12], &mut vec![0.0; length]),
                sampler.heights(&mut context, &region, &mut vec![0; length]),
            ];
            assert!(
                results.iter().all(|result| matches!(result, Err(Error::Request(_)))),
                "{setup}: {results:?}"
            );
        }
    }
}

#[test]
fn a_context_of_another_program_is_refused() {
    let mut others = Probe::all(MODERN, Mode::Cell, &axis("x"));
    for (probe, other) in Probe::all(MODERN, Mode::Cell, &noise(1.0, 1.0)).iter().zip(&mut others) {
        let result = probe.sampler.sample(&mut other.context, [0; 3]);
        assert!(matches!(result, Err(Error::Request(_))), "{}: {result:?}", probe.setup);
    }
}
