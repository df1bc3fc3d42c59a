//! A bug in a routine or in the compiler is an error, after which the context works as before.
#![cfg(debug_assertions)]

use orogen_frontend::density::graph::Mode;
use orogen_runtime::Error;
use orogen_runtime::sabotage::{MESSAGE, Point, with_panic};
use orogen_testkit::pack::{TestGraph, TestPack};
use orogen_testkit::setup::{Engine, Setup};

use crate::support::modern::{axis, interpolated, of, op};
use crate::support::*;

/// Its routines run other stages, whose routines run more: a table, exports, a scan and a cache.
fn nested() -> TestGraph {
    let surface = of("cache", scan(op("add", noise(1.0, 1.0), op("mul", axis("y"), -0.05)), 32, -16, 8));
    load(&TestPack::new(MODERN, [interpolated(op("add", surface, noise(2.0, 2.0)), 4, 8)]))
}

fn internal() -> Result<(), Error> {
    Err(Error::Internal(MESSAGE.to_owned()))
}

#[test]
fn a_panic_in_any_routine_is_an_error_and_spoils_nothing() {
    let graph = nested();
    let region = volume([-2, 0, 0], [6, 20, 3]);
    let right = Probe::new(Setup::REFERENCE, &graph, Mode::Cell).fill(&region);
    for engine in [Engine::Interpreter, Engine::Jit] {
        let program = Setup::best(engine).program(&graph.graph);
        let sampler = program.sampler(graph.roots[0], Mode::Cell);
        let seeded = program.seed(1);
        let mut out = vec![0.0; region.samples()];
        // Each call of a routine fails in turn, until the read has no more.
        for passes in 0.. {
            let context = &mut seeded.context();
            let result = with_panic(Point::Routine, passes, || sampler.fill(context, &region, &mut out));
            if result.is_ok() {
                assert!(passes > 10, "{engine:?} called only {passes} routines");
                break;
            }
            assert_eq!(result, internal(), "{engine:?}");
            sampler.fill(context, &region, &mut out).unwrap();
            assert_bits(&out, &right, format!("{engine:?}, after routine {passes} failed"));
        }
        assert_eq!(program.fallback(), None);
    }
}

#[test]
fn a_panic_in_the_compiler_is_an_error_and_spoils_nothing() {
    let graph = nested();
    let right = Probe::new(Setup::REFERENCE, &graph, Mode::Cell).sample([1, 2, 3]);
    for engine in [Engine::Interpreter, Engine::Jit] {
        for point in [Point::Planning, Point::Generating] {
            let mut probe = Probe::new(Setup::best(engine), &graph, Mode::Cell);
            let result = with_panic(point, 0, || probe.sampler.sample(&mut probe.context, [1, 2, 3]));
            assert_eq!(result.map(drop), internal(), "{engine:?}, {point:?}");
            assert_bits(&[probe.sample([1, 2, 3])], &[right], probe.setup);
        }
    }
}
