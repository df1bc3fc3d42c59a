//! The shapes that the passes over sums look for, which random graphs seldom have, and their near misses.

use orogen_frontend::density::graph::Mode;
use orogen_runtime::Volume;
use orogen_testkit::pack::TestPack;
use serde_json::{Value, json};

use crate::support::modern::{gradient, interpolated, of, op};
use crate::support::*;

fn range_choice(input: Value, max: f64, inside: Value, outside: Value) -> Value {
    json!({
        "type": "range_choice", "input": input, "min_inclusive": -1e6, "max_exclusive": max,
        "when_in_range": inside, "when_out_of_range": outside,
    })
}

/// Heights over which the sums pass their thresholds in small steps.
fn column() -> Volume {
    volume([-3, -64, 5], [5, 128, 5])
}

#[test]
fn a_sum_that_saturates_keeps_its_values() {
    let sum = op("add", gradient("y", (-64, 12.0), (64, -12.0)), noise(3.0, 3.0));
    let caves = noise(1.0, 2.0);
    let fade = clamp(op("add", 1.5, op("mul", -0.64, sum.clone())), 0.0, 0.5);
    for function in [
        clamp(sum.clone(), -0.5, 1.0),
        of("squeeze", sum.clone()),
        op("min", sum.clone(), caves.clone()),
        range_choice(sum.clone(), 1.5, sum.clone(), op("add", caves.clone(), fade)),
        clamp(op("max", caves.clone(), gradient("y", (-64, 12.0), (64, -12.0))), -9.0, 1.0),
        // These still depend on the sum: by its size, by the sign of a zero, and by being NaN.
        op("mul", clamp(sum.clone(), -1.0, 1.0), sum.clone()),
        op("div", 1.0, op("mul", sum.clone(), 0.0)),
        op("min", of("sqrt", op("sub", 9.0, sum.clone())), -1.0),
    ] {
        assert_agree(MODERN, interpolated(function, 2, 1), column());
    }
}

#[test]
fn a_sum_that_saturates_keeps_its_values_in_the_old_era() {
    let sum = old::op("add", old::op("mul", -0.1, clamp(old::y(), -128.0, 128.0)), noise(3.0, 3.0));
    let function = old::of("interpolated", range_choice(sum.clone(), 1.5, sum, noise(1.0, 2.0)));
    let mut reads = every_read(column());
    reads.iter_mut().for_each(|read| read.mode = Mode::Cell);
    assert_reads(TestPack::new(OLD, [function]), reads);
}

#[test]
fn a_skipped_product_leaves_no_zero_of_the_wrong_sign() {
    let factor = op("max", gradient("x", (0, 0.0), (8, 1.0)), 0.0);
    let product = of("cache", op("mul", factor, noise(9.0, 0.0)));
    let height = gradient("y", (-8, -8.0), (8, 8.0));
    let region = volume([-8, -2, 0], [16, 4, 16]);
    for other in [height.clone(), of("negate", height), json!(-0.0)] {
        // The product is read after the sum, through the cache that the two share.
        let pack = TestPack::new(MODERN, [op("add", other, "t:f1"), product.clone()]);
        let mut reads = every_read(region);
        let of_product = every_read(region).into_iter().map(|mut read| {
            read.function = 1;
            read
        });
        reads.extend(of_product);
        assert_reads(pack, reads);
    }
}
