//! Wrong values that other engines have given, each with its right answer.

use orogen_frontend::density::graph::Mode::{Bare, Cell, Probe as InChunk, Walk};
use orogen_frontend::version::GameVersion;
use orogen_runtime::{BlockBits, Volume};
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::Setup;
use serde_json::{Value, json};

use crate::support::modern::{axis, gradient, of, op};
use crate::support::*;

const NAN: f64 = f64::NAN;

fn at_heights(values: &[(i32, f64)]) -> Vec<([i32; 3], f64)> {
    values.iter().map(|&(y, value)| ([3, y, -7], value)).collect()
}

#[test]
fn a_constant_zero_does_not_hide_nan() {
    let values = at_heights(&[(0, NAN), (1, 5.0)]);
    assert_values(MODERN, Bare, &op("add", 5, op("mul", 0, of("reciprocal", axis("y")))), &values);
    assert_values(MODERN, Bare, &op("add", 5, op("mul", of("reciprocal", axis("y")), 0)), &values);
    assert_values(OLD, Bare, &old::op("add", 5, old::op("mul", 0, old::of("invert", old::y()))), &values);
}

#[test]
fn a_computed_zero_hides_nan_on_the_point_path_alone() {
    let at_zero = [([3, 0, -7], [0.0, NAN])];
    assert_paths(MODERN, Bare, &op("mul", axis("y"), of("reciprocal", axis("y"))), &at_zero);
    assert_paths(MODERN, Bare, &op("div", axis("y"), axis("y")), &at_zero);
    assert_values(MODERN, Bare, &op("mul", of("reciprocal", axis("y")), axis("y")), &at_heights(&[(0, NAN)]));
    assert_values(
        OLD,
        Cell,
        &old::op("mul", old::y(), old::of("invert", old::y())),
        &at_heights(&[(0, 0.0)]),
    );
}

#[test]
fn each_era_has_its_float_width() {
    let square = || of("square", axis("x"));
    assert_values(MODERN, Bare, &op("sub", op("add", square(), 1), square()), &[([4096, 0, 0], 0.0)]);
    assert_values(OLD, Bare, &json!({"type": "spline", "spline": 0.1}), &[([0; 3], 0.10000000149011612)]);
}

#[test]
fn a_noise_of_huge_frequency_does_not_trap() {
    let mut pack = TestPack::new(OLD, [noise(1.0, 1.0)]);
    pack.noises.insert("t:n".to_owned(), json!({"firstOctave": 70, "amplitudes": [1]}));
    assert_reads(pack, every_read(volume([1000, -3, 1 << 20], [2, 19, 2])));
}

#[test]
fn the_shifts_have_their_factor_of_four() {
    let mut turned = noise(0.0, 0.0);
    (turned["shift_x"], turned["shift_y"]) = (op("mul", axis("z"), 0.25), op("mul", axis("x"), 0.25));
    let region = volume([-21, -5, 1000], [5, 3, 4]);
    for (kind, same) in [("shift_a", noise(0.25, 0.0)), ("shift_b", turned), ("shift", noise(0.25, 0.25))] {
        let same = load(&TestPack::new(MODERN, [op("mul", 4, same)]));
        let values = Probe::new(Setup::REFERENCE, &same, Bare).fill(&region);
        assert!(values.iter().any(|&value| value != values[0]));
        let values: Vec<_> = orogen_testkit::case::blocks(&region).zip(values).collect();
        assert_values(MODERN, Bare, &json!({"type": kind, "noise": "t:n"}), &values);
    }
}

#[test]
fn old_terrain_noise_agrees_below_zero() {
    let node = json!({
        "type": "old_blended_noise",
        "xz_scale": 0.25, "y_scale": 0.125, "xz_factor": 80, "y_factor": 160, "smear_scale_multiplier": 8,
    });
    for game in [MODERN, OLD, GameVersion::V1_18_2] {
        assert_agree(game, node.clone(), volume([-1, -64, 5], [2, 73, 2]));
    }
}

#[test]
fn the_old_end_has_its_rings_of_void_and_the_new_one_has_none() {
    for mut probe in Probe::all(OLD, Bare, &json!({"type": "end_islands"})) {
        for (x, void) in [(370_720, false), (370_728, true), (400_000, true), (524_288, false)] {
            for value in [probe.sample([x, 0, 0]), probe.fill(&volume([x, 0, 0], [1; 3]))[0]] {
                assert_eq!((value.is_nan(), value.is_finite()), (void, !void), "{} at {x}", probe.setup);
            }
        }
    }
    let distance = json!({"type": "distance_to_point", "point": [0, 0, 0], "metric": "euclidean"});
    assert_values(MODERN, Bare, &distance, &[([400_000, 0, 0], 400_000.0)]);
}

#[test]
fn a_volume_keeps_nan_on_the_left_alone() {
    for kind in ["min", "max"] {
        let root = || of("sqrt", axis("y"));
        assert_paths(MODERN, Bare, &op(kind, axis("x"), root()), &[([1, -1, 0], [NAN, 1.0])]);
        assert_paths(MODERN, Bare, &op(kind, root(), axis("x")), &[([1, -1, 0], [NAN, NAN])]);
    }
}

#[test]
fn the_nether_climate_keeps_its_seeding_under_its_new_name() {
    let region = volume([-40, 0, 700], [3, 2, 3]);
    for setup in Setup::defaults() {
        let values = |game, id: &str| {
            let mut node = noise(0.25, 0.0);
            node["noise"] = id.into();
            let mut pack = TestPack::new(game, [node]);
            pack.noises.insert(id.to_owned(), json!({"firstOctave": -7, "amplitudes": [1, 1]}));
            pack.legacy_random_source = true;
            Probe::new(setup, &load(&pack), Bare).fill(&region)
        };
        let renamed = values(GameVersion::V26_1, "minecraft:nether/temperature");
        assert_bits(&renamed, &values(GameVersion::V1_21_11, "minecraft:temperature"), setup);
        assert_ne!(renamed, values(GameVersion::V26_1, "t:other"), "{setup}");
    }
}

#[test]
fn a_height_is_found_and_not_estimated() {
    let density = json!({
        "type": "range_choice", "input": axis("y"), "min_inclusive": 100, "max_exclusive": 104,
        "when_in_range": 1, "when_out_of_range": op("sub", 10, axis("y")),
    });
    assert_values(MODERN, Bare, &scan(density.clone(), 320, -64, 8), &[([0; 3], 8.0)]);
    for mut probe in Probe::all(MODERN, Cell, &density) {
        let mut heights = [0; 6];
        probe.sampler.heights(&mut probe.context, &volume([0, -64, 0], [3, 384, 2]), &mut heights).unwrap();
        assert_eq!(heights, [104; 6], "{}", probe.setup);
    }
}

#[test]
fn a_flat_cache_reads_height_zero_inside_a_chunk_alone() {
    let function = old::of("flat_cache", old::op("add", old::y(), 3));
    for (mode, value) in [(Bare, 13.0), (InChunk, 3.0), (Cell, 3.0), (Walk, 3.0)] {
        assert_values(OLD, mode, &function, &at_heights(&[(10, value)]));
    }
}

#[test]
fn a_bound_covers_a_gradient_that_wraps() {
    let mut saw = gradient("x", (0, -1.0), (16, 1.0));
    saw["tiling"] = "repeat".into();
    let values = [(12, 0.5), (15, 0.875), (17, -0.875), (20, -0.5)].map(|(x, value)| ([x, 0, 0], value));
    assert_values(MODERN, Bare, &saw, &values);
    assert_agree(MODERN, saw, volume([12, 0, 0], [9, 32, 2]));
}

#[test]
fn an_output_that_bounds_decide_is_still_written() {
    let graph = load(&TestPack::new(MODERN, [axis("y"), clamp(axis("y"), 0.0, 1.0)]));
    let section = Volume::chunk([-1, 2], 16, 16).unwrap();
    for setup in Setup::all() {
        let program = setup.program(&graph.graph);
        let mut context = program.seed(0).context();
        for (&root, top) in graph.roots.iter().zip([f64::MAX, 1.0]) {
            let (sampler, mut out) = (program.sampler(root, Cell), vec![777.0; 4096]);
            sampler.fill(&mut context, &section, &mut out).unwrap();
            let right: Vec<_> = (0..4096).map(|index| f64::from(16 + index % 16).min(top)).collect();
            assert_bits(&out, &right, setup);
            let mut solid = BlockBits::default();
            sampler.solid(&mut context, &section, &mut solid).unwrap();
            assert_eq!(solid.count(), 4096, "{setup}");
        }
    }
}

#[test]
fn rules_that_differ_by_version() {
    let pack = TestPack::new(OLD, [old::y(), clamp("t:f0", 0.0, 1.0)]);
    for setup in Setup::defaults() {
        assert_eq!(Probe::new(setup, &load(&pack), Bare).sample([0, 5, 0]), 1.0, "{setup}");
    }
    let limited = json!({"type": "spline", "spline": -4, "min_value": -1, "max_value": 1});
    assert_values(GameVersion::V1_18_2, Bare, &limited, &[([0; 3], -1.0)]);
}

#[test]
fn a_side_that_cannot_win_is_dropped() {
    let values = at_heights(&[(-5, -1.0), (0, 0.0), (5, 1.0)]);
    assert_values(MODERN, Bare, &op("max", -2, clamp(axis("y"), -1.0, 1.0)), &values);
}

#[test]
fn irregular_splines() {
    let check = |points: &[(i32, i32)], derivative: f64, values: &[(i32, f64)]| {
        let point = |&(at, value)| json!({"location": at, "value": value, "derivative": derivative});
        let points: Vec<Value> = points.iter().map(point).collect();
        for (game, y) in [(MODERN, axis("y")), (OLD, old::y())] {
            let spline = json!({"type": "spline", "spline": {"coordinate": y, "points": points}});
            assert_values(game, Bare, &spline, &at_heights(values));
            assert_agree(game, spline, volume([0, -4, 0], [1, 20, 1]));
        }
    };
    check(&[(0, 1), (4, 2), (4, 8), (8, 9)], 0.0, &[(2, 1.5), (4, 8.0), (6, 8.5)]);
    check(&[(0, 0), (4, 10), (8, 20), (12, 30), (2, 40)], 0.0, &[(2, 5.0), (6, 15.0), (10, 40.0)]);
    check(&[(2, 5)], 0.5, &[(-2, 3.0), (2, 5.0), (10, 9.0)]);
}

#[test]
fn splines_as_long_and_as_deep_as_published_ones() {
    let point = |at: f64, value: Value| json!({"location": at, "value": value, "derivative": at / 3.0});
    let points = (0..165).map(|index| point(f64::from(index - 82) / 80.0, (index % 7).into()));
    let long = json!({"coordinate": noise(9.0, 3.0), "points": points.collect::<Vec<_>>()});
    let deep = (0..6).fold(long, |inner, level| {
        let points = [point(-0.5, level.into()), point(0.1, inner), point(0.6, (-level).into())];
        json!({"coordinate": noise(f64::from(level), 2.0), "points": points})
    });
    for game in [MODERN, OLD] {
        assert_agree(game, json!({"type": "spline", "spline": deep}), volume([5, -20, 5], [3, 41, 3]));
    }
}

#[test]
fn a_threshold_belongs_to_the_interval_above_it() {
    for (game, y) in [(MODERN, axis("y")), (GameVersion::V26_2, old::y())] {
        let select =
            json!({"type": "interval_select", "input": y, "thresholds": [0, 4], "functions": [10, 20, 30]});
        assert_values(game, Bare, &select, &at_heights(&[(-1, 10.0), (0, 20.0), (3, 20.0), (4, 30.0)]));
    }
}
