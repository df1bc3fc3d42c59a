//! Signs that are found a cell at a time, and heights that are found a band at a time.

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
fn heights_that_lie_in_many_bands() {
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
