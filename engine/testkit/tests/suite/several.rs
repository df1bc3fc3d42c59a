//! Kernels with several results give what each function gives alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use orogen_frontend::density::graph::Mode;
use orogen_frontend::version::GameVersion;
use orogen_runtime::{Error, Hooks, Volume};
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::Setup;
use serde_json::{Value, json};

use crate::support::*;

fn assert_each_is_as_alone(game: GameVersion, mode: Mode, functions: Vec<Value>) {
    let graph = load(&TestPack::new(game, functions));
    // One function is asked for twice.
    let roots: Vec<_> = graph.roots.iter().chain(&graph.roots[..1]).copied().collect();
    // More than a patch, with a short layer. And more than a batch of points, with a short vector.
    let region = Volume::new([-9, -20, 3], [26, 19, 3], [1, 4, 1]).unwrap();
    let blocks: Vec<_> = (0..300).map(|n| [7 * n - 1000, n % 90, 40 - 3 * n]).collect();

    let reference = Setup::REFERENCE.program(&graph.graph);
    let context = &mut reference.seed(1).context();
    let mut right_volumes = vec![0.0; roots.len() * region.samples()];
    let mut right_points = vec![0.0; roots.len() * blocks.len()];
    for (index, &root) in roots.iter().enumerate() {
        let alone = reference.sampler(root, mode);
        alone
            .fill(context, &region, &mut right_volumes[index * region.samples()..][..region.samples()])
            .unwrap();
        alone
            .sample_many(context, &blocks, &mut right_points[index * blocks.len()..][..blocks.len()])
            .unwrap();
    }
    let right_at_last: Vec<f64> = right_points.chunks(blocks.len()).map(|values| values[299]).collect();

    for setup in Setup::all() {
        let program = setup.program(&graph.graph);
        let context = &mut program.seed(1).context();
        let together = program.samplers(&roots, mode);
        let mut out = vec![777.0; right_volumes.len()];
        together.fill(context, &region, &mut out).unwrap();
        assert_bits(&out, &right_volumes, format!("{setup}: fill"));

        let mut out = vec![777.0; right_points.len()];
        together.sample_many(context, &blocks, &mut out).unwrap();
        assert_bits(&out, &right_points, format!("{setup}: sample_many"));
        together.sample_many(context, &[], &mut []).unwrap();

        let mut out = vec![777.0; roots.len()];
        together.sample(context, blocks[299], &mut out).unwrap();
        assert_bits(&out, &right_at_last, format!("{setup}: sample"));
        assert!(matches!(together.sample(context, [0; 3], &mut out[1..]), Err(Error::Request(_))), "{setup}");
    }
}

#[test]
fn modern_functions_of_every_shape() {
    use modern::*;
    let flat = of("cache", noise(0.5, 0.0));
    let deep = op("add", flat.clone(), noise(1.0, 2.0));
    let functions = vec![
        deep.clone(),
        flat.clone(),
        axis("y"),
        json!(0.25),
        interpolated(op("mul", deep.clone(), axis("y")), 4, 8),
        op("max", op("mul", flat, 0), deep),
    ];
    assert_each_is_as_alone(MODERN, Mode::Bare, functions);
}

#[test]
fn old_functions_in_every_mode() {
    use old::*;
    let flat = of("flat_cache", noise(0.5, 0.0));
    let deep = op("add", flat.clone(), noise(1.0, 2.0));
    let functions = vec![deep.clone(), flat, y(), json!(0.25), of("interpolated", op("mul", deep, y()))];
    for mode in [Mode::Bare, Mode::Probe, Mode::Cell] {
        assert_each_is_as_alone(OLD, mode, functions.clone());
    }
}

#[test]
fn what_ignores_y_is_computed_once_a_column_for_all_the_functions() {
    use modern::*;
    let flat = json!({"type": "blend_offset"});
    let graph = load(&TestPack::new(MODERN, [noise(1.0, 1.0), flat.clone(), op("add", flat, axis("y"))]));
    for setup in Setup::compiled() {
        let program = setup.program(&graph.graph);
        let mut context = program.seed(1).context();
        let calls = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&calls);
        let mut hooks = Hooks::default();
        hooks.blend_offset = Some(Arc::new(move |_: [i32; 3]| {
            counter.fetch_add(1, Ordering::Relaxed);
            0.5
        }));
        context.set_hooks(hooks);
        context.set_caches(false);
        let region = volume([0; 3], [4, 96, 4]);
        let mut out = vec![0.0; 3 * region.samples()];
        program.samplers(&graph.roots, Mode::Bare).fill(&mut context, &region, &mut out).unwrap();
        assert_bits(&out[region.samples()..][..region.samples()], &vec![0.5; region.samples()], setup);
        assert_eq!(calls.load(Ordering::Relaxed), 4 * 4, "{setup}");
    }
}
