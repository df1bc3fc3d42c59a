//! Signs that are found a cell at a time, and heights that are found from picked corners.

use orogen_frontend::density::graph::Mode;
use orogen_frontend::version::GameVersion;
use orogen_runtime::{Listing, Query, Volume};
use orogen_testkit::case::{Ask, Read};
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::{Engine, Setup};
use serde_json::{Value, json};

use crate::support::*;

/// The signs of `volumes` are right, and the kernel has stages by cell.
#[track_caller]
fn assert_signs(game: GameVersion, function: Value, volumes: &[Volume]) {
    let pack = TestPack::new(game, [function]);
    let probe = Probe::new(Setup::best(Engine::Interpreter), &load(&pack), Mode::Cell);
    let listing = probe.sampler.listing(Query::Solid, Listing::Ssa).unwrap();
    assert!(listing.contains("by cell"), "{listing}");
    assert_reads(pack, volumes.iter().map(|&volume| Read::new(0, Ask::Solid(volume))).collect());
}

/// Whole cells with a short last layer, two patches, and a volume that cuts cells and so goes by tiles.
fn volumes() -> [Volume; 3] {
    [volume([-8, -32, 4], [8, 72, 4]), volume([-4, -16, 0], [28, 32, 4]), volume([-8, -30, 4], [5, 45, 4])]
}

#[test]
fn cells_of_every_shape() {
    use modern::*;
    let ground = op("add", noise(6.0, 9.0), op("mul", axis("y"), -0.05));
    for (xz, y) in [(4, 4), (4, 8), (8, 4), (12, 16)] {
        let tunnels = op("add", of("abs", interpolated(noise(9.0, 7.0), xz, y)), -0.1);
        assert_signs(
            MODERN,
            op("min", of("squeeze", interpolated(ground.clone(), xz, y)), tunnels),
            &volumes(),
        );
    }
}

#[test]
fn cells_in_the_old_era() {
    use old::*;
    let ground = of("interpolated", op("add", noise(6.0, 9.0), op("mul", y(), -0.05)));
    let caves = of("interpolated", noise(9.0, 7.0));
    assert_signs(OLD, op("max", op("mul", ground, 0.64), op("add", caves, -0.3)), &volumes());
}

#[test]
fn corners_that_are_zero_infinite_or_not_numbers() {
    use modern::*;
    let flat_above_zero = op("min", noise(6.0, 9.0), 0);
    for corners in [
        flat_above_zero.clone(),
        op("mul", flat_above_zero.clone(), -1),
        op("div", -1, flat_above_zero),
        of("sqrt", noise(6.0, 9.0)),
        op("mul", op("mul", noise(6.0, 9.0), 1e-30), 1e-14),
    ] {
        assert_signs(MODERN, interpolated(corners, 4, 8), &volumes()[..1]);
    }
}

#[test]
fn a_tall_volume_has_decided_slabs_between_its_surfaces() {
    use modern::*;
    let solid_near = |y: i32| op("add", op("mul", of("abs", op("add", axis("y"), -y)), -0.25), 50);
    let layers = op("add", op("max", solid_near(0), solid_near(900)), noise(6.0, 9.0));
    let tall = [volume([0, -400, 0], [4, 1600, 4]), volume([0, -400, 0], [4, 1352, 4])];
    assert_signs(MODERN, interpolated(layers, 4, 8), &tall);
}

#[test]
fn heights_that_lie_far_apart() {
    use modern::*;
    // Islands at any height, over a void, and an interpolation inside another.
    let islands = op("add", interpolated(noise(12.0, 3.0), 8, 4), -0.45);
    let smoothed = interpolated(op("add", islands.clone(), op("mul", noise(3.0, 3.0), 0.1)), 4, 8);
    let pinned = op("add", smoothed.clone(), op("mul", slice("y", 8, json!(islands)), 0.1));
    let carved = op("min", op("add", islands.clone(), 0.1), of("abs", interpolated(noise(5.0, 5.0), 8, 4)));
    let carved = op("add", carved, -0.05);
    for function in [carved, islands, smoothed, pinned] {
        let grids = [1, 4, 7].map(|step| Volume::new([-6, -90, 3], [6, 250, 5], [step, 1, step]).unwrap());
        let reads = grids.map(|grid| Read::new(0, Ask::Heights(grid)));
        assert_reads(TestPack::new(MODERN, [function]), reads.into());
    }
}

/// The heights of a grid are right, and give how many corners of a column the filter left to be computed.
#[track_caller]
fn exact_corners(game: GameVersion, function: Value, step: u32) -> f64 {
    let pack = TestPack::new(game, [function]);
    let grid = Volume::new([-20, -90, 3], [19, 250, 3], [step, 1, step]).unwrap();
    let mut probe = Probe::new(Setup::best(Engine::Interpreter), &load(&pack), Mode::Cell);
    probe.sampler.heights(&mut probe.context, &grid, &mut [0; 19 * 3]).unwrap();
    assert_reads(pack, vec![Read::new(0, Ask::Heights(grid))]);
    let tally = probe.context.tally();
    tally.exact_corners as f64 / tally.corner_columns as f64
}

fn blended() -> Value {
    json!({
        "type": "old_blended_noise",
        "xz_scale": 0.25, "y_scale": 0.125, "xz_factor": 80, "y_factor": 160, "smear_scale_multiplier": 8,
    })
}

#[test]
fn the_filter_leaves_few_corners_of_a_column() {
    let modern = modern::op("add", blended(), modern::op("mul", modern::axis("y"), -0.05));
    let old = old::op("add", blended(), old::op("mul", old::y(), -0.05));
    for step in [1, 4, 7, 16] {
        let corners = [
            exact_corners(MODERN, modern::interpolated(modern.clone(), 4, 8), step),
            exact_corners(OLD, old::of("interpolated", old.clone()), step),
        ];
        assert!(corners.iter().all(|corners| (2.0..6.0).contains(corners)), "{corners:?} of 33");
    }
}

#[test]
fn the_filter_goes_on_down_through_caves_to_the_void() {
    use modern::*;
    let ground = op("add", blended(), op("mul", axis("y"), -0.05));
    let hollow = op("min", ground, op("add", noise(3.0, 0.5), -0.2));
    assert!(exact_corners(MODERN, interpolated(hollow, 4, 8), 4) > 6.0);
}

#[test]
fn corners_below_zero_can_add_up_to_a_solid_block() {
    use modern::*;
    // In units of the least `f32`, the corners of a cell go from −13 to −1, so the step is 1.5 and rounds to 2.
    let units = op("min", op("add", op("mul", axis("y"), 1.5), -13), -1);
    let corners = op("mul", op("mul", units, 2f64.powi(-100)), 2f64.powi(-49));
    // The noise is a zero, and keeps the corners from being one column.
    let corners = op("add", corners, op("mul", noise(1.0, 1.0), 0));
    let function = interpolated(corners, 4, 8);
    let grid = volume([1, -16, 1], [1, 48, 1]);
    let pack = TestPack::new(MODERN, [function]);
    let mut probe = Probe::new(Setup::best(Engine::Jit), &load(&pack), Mode::Cell);
    let mut height = [0];
    probe.sampler.heights(&mut probe.context, &grid, &mut height).unwrap();
    assert_eq!(height, [8]);
    assert_reads(pack, vec![Read::new(0, Ask::Heights(grid))]);
}

#[test]
fn a_fill_has_level_layers_between_others() {
    use modern::*;
    let solid_near = |y: i32| op("add", op("mul", of("abs", op("add", axis("y"), -y)), -0.125), 5);
    let layers = op("add", op("max", solid_near(0), solid_near(170)), noise(6.0, 9.0));
    let function = of("squeeze", interpolated(layers, 4, 8));
    let volumes = [volume([0, -32, 0], [16, 235, 8]), volume([3, -29, -5], [13, 150, 11])];
    assert_reads(
        TestPack::new(MODERN, [function]),
        volumes.map(|volume| Read::new(0, Ask::Fill(volume))).into(),
    );
}
