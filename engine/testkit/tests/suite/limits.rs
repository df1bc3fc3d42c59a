//! No graph gets past the limits, a small stack or the cancellation flag.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use orogen_frontend::density::graph::Mode;
use orogen_frontend::limits::Limits;
use orogen_frontend::version::GameVersion;
use orogen_runtime::{BlockBits, Error, Hooks, Volume};
use orogen_testkit::case::{Ask, Read};
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::{Engine, Setup};
use serde_json::{Value, json};

use crate::support::modern::{axis, interpolated, of, op, slice};
use crate::support::*;

/// The result of each kind of read of `region`: those of points first, then those of volumes.
fn read_all(probe: &mut Probe, region: &Volume) -> [Result<(), Error>; 5] {
    let Probe { sampler, context, .. } = probe;
    let [nx, _, nz] = region.size();
    [
        sampler.sample(context, region.min()).map(drop),
        sampler.sample_many(context, &[region.min(); 3], &mut [0.0; 3]),
        sampler.fill(context, region, &mut vec![0.0; region.samples()]),
        sampler.solid(context, region, &mut BlockBits::default()),
        sampler.heights(context, region, &mut vec![0; (nx * nz) as usize]),
    ]
}

/// Each back end, with the results of `read_all` under `limits`.
fn under(limits: &Limits, pack: &TestPack, region: &Volume) -> Vec<(Setup, [Result<(), Error>; 5])> {
    let graph = load(pack);
    let results = |setup: Setup| {
        let program = setup.limited(&graph.graph, limits.clone());
        let sampler = program.sampler(*graph.roots.last().unwrap(), Mode::Cell);
        (setup, read_all(&mut Probe { setup, sampler, context: program.seed(0).context() }, region))
    };
    Setup::defaults().into_iter().map(results).collect()
}

#[track_caller]
fn assert_limit(setup: Setup, results: &[Result<(), Error>], name: &str, place: &str) {
    for result in results {
        let named =
            matches!(result, Err(Error::Limit(over)) if over.limit == name && over.place.contains(place));
        assert!(named, "{setup}: not all of {results:?} name `{name}` and `{place}`");
    }
}

/// A density that is never positive, and that bounds cannot show to be so.
fn bottomless(game: GameVersion) -> Value {
    let host = json!({"type": "t:leaf", "axes": "xyz"});
    if game == MODERN { op("sub", host, 2) } else { old::op("add", host, -2) }
}

#[test]
fn a_scan_of_two_billion_steps_is_refused() {
    for (game, upper) in [(MODERN, op("mul", 1e6, 2000)), (OLD, old::op("mul", 1e6, 2000))] {
        let mut limits = Limits::default();
        limits.work_per_sample = 1 << 16;
        let pack = TestPack::new(game, [scan(bottomless(game), upper.clone(), 0, 1)]);
        for (setup, results) in under(&limits, &pack, &volume([0; 3], [16; 3])) {
            assert_limit(setup, &results, "work_per_sample", "f0");
        }
        // The steps are counted as they are taken, so a scan that ends at once is legal from any height.
        assert_values(game, Mode::Cell, &scan(1, upper, 0, 1), &[([0; 3], 2e9)]);
    }
}

#[test]
fn the_default_limits_stop_such_a_scan() {
    let graph = load(&TestPack::new(MODERN, [scan(bottomless(MODERN), op("mul", 1e6, 2000), 0, 1)]));
    for setup in Setup::defaults() {
        let Probe { sampler, mut context, .. } = Probe::new(setup, &graph, Mode::Cell);
        let result = sampler.fill(&mut context, &volume([0; 3], [16; 3]), &mut [0f32; 4096]);
        assert_limit(setup, &[result], "work_per_sample", "f0");
    }
}

#[test]
fn nested_scans_multiply_and_are_refused() {
    // In the old era an inner scan's upper bound depends on the outer one's height, so none can be hoisted.
    let nested = (0..5).fold(bottomless(OLD), |inner, _| {
        old::op("add", scan(inner, old::op("add", old::y(), 900), -900, 1), bottomless(OLD))
    });
    let mut limits = Limits::default();
    limits.work_per_sample = 1 << 16;
    let pack = TestPack::new(OLD, [nested, json!({"type": "t:pair", "axes": "", "a": "t:f0", "b": 0})]);
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [2; 3])) {
        assert_limit(setup, &results, "work_per_sample", "f0");
    }
}

#[test]
fn the_work_of_a_whole_read_is_limited() {
    let mut limits = Limits::default();
    limits.work_per_read = 5000;
    let pack = TestPack::new(MODERN, [bottomless(MODERN)]);
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [16, 384, 16])) {
        assert_eq!(results[..2], [Ok(()), Ok(())], "{setup}");
        assert_limit(setup, &results[2..4], "work_per_read", "");
    }
}

#[test]
fn the_size_of_a_height_map_is_not_the_packs_work() {
    let mut limits = Limits::default();
    limits.work_per_read = 1 << 17;
    let pack = TestPack::new(MODERN, [bottomless(MODERN)]);
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [96, 8, 96])) {
        assert_limit(setup, &results[2..4], "work_per_read", "");
        assert_eq!(results[4], Ok(()), "{setup}");
    }
}

#[test]
fn a_volume_has_a_greatest_size() {
    let mut limits = Limits::default();
    limits.volume_size = 4096;
    let pack = TestPack::new(MODERN, [noise(1.0, 1.0)]);
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [16; 3])) {
        assert!(results.iter().all(Result::is_ok), "{setup}: {results:?}");
    }
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [16, 17, 16])) {
        assert_limit(setup, &results[2..4], "volume_size", "");
    }
    let endless = volume([i32::MIN; 3], [u32::MAX; 3]);
    for Probe { setup, sampler, mut context } in Probe::all(MODERN, Mode::Cell, &noise(1.0, 1.0)) {
        assert_limit(
            setup,
            &[sampler.solid(&mut context, &endless, &mut BlockBits::default())],
            "volume_size",
            "",
        );
    }
}

#[test]
fn long_steps_over_an_interpolation_need_no_memory() {
    let region = Volume::new([-(1 << 30), -5, 7], [3, 3, 3], [1 << 29, 1000, 1 << 20]).unwrap();
    let reads = vec![Read::new(0, Ask::Fill(region))];
    assert_reads(
        TestPack::new(MODERN, [interpolated(interpolated(noise(1.0, 1.0), 3, 5), 4, 8)]),
        reads.clone(),
    );
    assert_reads(TestPack::new(OLD, [old::of("interpolated", noise(1.0, 1.0))]), reads);
}

/// The sum of `terms`, nested as little as it can be.
fn sum(terms: &[Value]) -> Value {
    match terms.split_at(terms.len() / 2) {
        ([], term) => term[0].clone(),
        (left, right) => op("add", sum(left), sum(right)),
    }
}

#[test]
fn buffers_that_each_fit_are_limited_together() {
    let distance = |x: i32| json!({"type": "distance_to_point", "point": [x, 0, 0], "metric": "manhattan"});
    // Cells that divide none around them double the corners at each level.
    let nest = |terms: Vec<Value>, xz: fn(i32) -> i32, y: fn(i32) -> i32, levels| {
        (1..=levels).fold(sum(&terms), |inner, level| interpolated(inner, xz(level), y(level)))
    };
    let doubling: fn(i32) -> i32 = |level| 3i32.pow(level as u32) + 2;
    let flat: fn(i32) -> i32 = |_| 1;
    let tables = (0..400).map(|x| interpolated(distance(x), 2, 2)).collect();
    let exports = (0..900).map(|x| op("min", slice("y", 0, distance(x)), axis("y"))).collect();
    let lines = (0..1500).map(|x| interpolated(distance(x), 1, 2 + x)).collect();
    let mut limits = Limits::default();
    limits.volume_size = 1 << 23;
    for function in [
        nest(tables, doubling, doubling, 4),
        nest(exports, doubling, flat, 8),
        nest(lines, flat, doubling, 13),
    ] {
        let graph = load(&TestPack::new(MODERN, [function]));
        let setup = Setup::best(Engine::Interpreter);
        let program = setup.limited(&graph.graph, limits.clone());
        let (sampler, mut context) = (program.sampler(graph.roots[0], Mode::Cell), program.seed(0).context());
        let mut fill = |at| sampler.fill(&mut context, &volume([at; 3], [1; 3]), &mut [0f32]);
        assert_limit(setup, &[fill(1_000_003)], "volume_size", "f0");
        // The origin is a corner at every level.
        assert_eq!(fill(0), Ok(()));
    }
}

#[test]
fn each_octave_counts_as_work_and_as_an_instruction() {
    let mut pack = TestPack::new(OLD, [noise(1.0, 1.0)]);
    pack.noises.insert("t:n".to_owned(), json!({"firstOctave": -250, "amplitudes": vec![1; 250]}));
    let mut limits = Limits::default();
    limits.work_per_read = 16 * 4096;
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [16; 3])) {
        assert_limit(setup, &results[2..4], "work_per_read", "f0");
    }
    limits = Limits::default();
    limits.instruction_count = 400;
    for (setup, results) in under(&limits, &pack, &volume([0; 3], [2; 3])) {
        if setup != Setup::REFERENCE {
            assert_limit(setup, &results, "instruction_count", "f0");
        }
    }
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap();
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

/// `first`, and then `links` functions that each refer to the one before.
fn chain(game: GameVersion, first: Value, links: usize, link: impl Fn(usize, String) -> Value) -> TestPack {
    TestPack::new(game, [first].into_iter().chain((0..links).map(|index| link(index, TestPack::id(index)))))
}

#[test]
fn regions_nest_up_to_their_limit_on_a_small_stack() {
    on_a_small_stack(|| {
        let most = Limits::default().region_nesting as usize;
        let link = |index, inner| match index % 2 {
            0 => interpolated(op("add", inner, axis("y")), 4, 8),
            _ => scan(inner, 1, 0, 2),
        };
        let region = volume([1; 3], [2; 3]);
        for (setup, results) in
            under(&Limits::default(), &chain(MODERN, noise(1.0, 1.0), most, link), &region)
        {
            assert!(results.iter().all(Result::is_ok), "{setup}: {results:?}");
        }
        for links in [most + 1, 3000] {
            for (setup, results) in
                under(&Limits::default(), &chain(MODERN, noise(1.0, 1.0), links, link), &region)
            {
                assert_limit(setup, &results, "region_nesting", "f");
            }
        }
    });
}

/// The last function of `pack` has `value` at y = 3 on every back end.
fn assert_chain(pack: TestPack, value: f64) {
    on_a_small_stack(move || {
        let graph = load(&pack);
        for setup in Setup::defaults() {
            let mut probe = Probe::new(setup, &graph, Mode::Cell);
            let got = [probe.sample([0, 3, 0]), probe.fill(&volume([0, 3, 0], [1; 3]))[0]];
            assert_eq!(got, [value; 2], "{setup}");
        }
    });
}

#[test]
fn ten_thousand_references_work_on_a_small_stack() {
    assert_chain(chain(MODERN, axis("y"), 10_000, |_, inner| op("add", inner, 1)), 10_003.0);
    assert_chain(chain(OLD, old::y(), 10_000, |_, inner| old::op("add", 1, inner)), 10_003.0);
}

#[test]
fn long_chains_of_caches_slices_and_branches_work_on_a_small_stack() {
    let links: [fn(usize, String) -> Value; 4] = [
        |_, inner| of("cache", inner),
        |index, inner| slice(["x", "z"][index % 2], index as i32 % 7, inner),
        |index, inner| {
            json!({
                "type": "range_choice", "input": axis("y"), "min_inclusive": 0, "max_exclusive": 4 + index,
                "when_in_range": inner, "when_out_of_range": -1,
            })
        },
        |_, inner| {
            let point = json!({"location": 0, "value": 0, "derivative": 1});
            json!({"type": "spline", "spline": {"coordinate": inner, "points": [point]}})
        },
    ];
    for link in links {
        assert_chain(chain(MODERN, axis("y"), 2000, link), 3.0);
    }
}

#[test]
fn slices_do_not_unfold_a_shared_graph() {
    let link = |_, inner: String| {
        op("add", op("max", slice("x", 1, inner.clone()), slice("x", 2, inner)), axis("x"))
    };
    assert_chain(chain(MODERN, op("add", axis("x"), axis("y")), 50, link), 103.0);
}

#[test]
fn a_read_stops_soon_after_it_is_cancelled() {
    let beard = || json!({"type": "beardifier"});
    let long_reads = [(beard(), [256; 3]), (scan(beard(), 1e6, 0, 1), [2, 1, 2])];
    for (function, size) in long_reads {
        for mut probe in Probe::all(MODERN, Mode::Cell, &function) {
            let (flag, calls) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
            let mut hooks = Hooks::default();
            let (raised, counted) = (Arc::clone(&flag), Arc::clone(&calls));
            hooks.beardifier = Some(Arc::new(move |_| {
                raised.store(true, Ordering::Relaxed);
                counted.fetch_add(1, Ordering::Relaxed);
                -1.0
            }));
            probe.context.set_hooks(hooks);
            probe.context.set_cancel_flag(Some(Arc::clone(&flag)));

            let (setup, region) = (probe.setup, volume([0; 3], size));
            let result = probe.sampler.fill(&mut probe.context, &region, &mut vec![0f32; region.samples()]);
            assert_eq!(result, Err(Error::Cancelled), "{setup}: {function}");
            assert!(calls.load(Ordering::Relaxed) <= 1 << 19, "{setup}: {calls:?} calls of {function}");

            // The context is as good as new.
            flag.store(false, Ordering::Relaxed);
            let mut hooks = Hooks::default();
            hooks.beardifier = Some(Arc::new(|_| 1e6));
            probe.context.set_hooks(hooks);
            assert_eq!(probe.fill(&volume([0; 3], [2; 3])), [1e6; 8], "{setup}: {function}");
        }
    }
}
