//! What the text of a kernel does not show.

use orogen_ir::{Axes, Options, Query, TooLarge, compile, ramp};

use crate::filetests::options;
use crate::parse;

#[test]
fn a_ramp_compares_without_wrapping() {
    let numbers = [i32::MIN, i32::MIN + 63, -65, -64, -1, 0, 1, 63, 64, 65, i32::MAX - 63, i32::MAX];
    for start in numbers {
        for threshold in numbers {
            let bit = |i: i64| u64::from(i64::from(start) + i >= i64::from(threshold)) << i;
            assert_eq!(ramp(start, threshold), (0..64).map(bit).sum(), "from {start} to {threshold}");
        }
    }
}

#[test]
fn each_result_has_its_own_axes() {
    let function = parse::function("flat = noise x, 0, z\n full = noise x, y, z\n return flat, full, y, 1.0");
    let kernel = compile(function, &options(Query::Fill)).unwrap();
    assert_eq!(kernel.result_axes, [Axes::XZ, Axes::XYZ, Axes::Y, Axes::NONE]);
}

#[test]
fn a_kernel_may_have_just_so_many_instructions() {
    let function = parse::function("hills = noise x, y, z\n smooth = interpolate hills\n return smooth");
    let with_limit =
        |max_instructions| compile(function.clone(), &Options { max_instructions, ..options(Query::Fill) });
    let size = with_limit(u64::MAX).unwrap().stages.values().map(|stage| stage.insts.len() as u64).sum();
    assert!(with_limit(size).is_ok());
    assert_eq!(with_limit(size - 1).unwrap_err(), TooLarge);
}

#[test]
fn conditions_beyond_what_a_guard_holds_are_left_out() {
    let mut text = "v0 = noise x, y, z\n".to_owned();
    for depth in 1..=40 {
        text +=
            &format!("c{depth} = lt x, {depth}\n v{depth} = branch c{depth}, v{}, {depth}.0\n", depth - 1);
    }
    let kernel = compile(parse::function(&(text + "return v40")), &options(Query::Points)).unwrap();
    assert_eq!(kernel.verify(), Ok(()));
    let stage = &kernel.stages[kernel.entry];
    let deepest = stage.insts.values().map(|inst| stage.path(inst.guard).len()).max();
    assert_eq!(deepest, Some(orogen_ir::Stage::MAX_CONDITIONS));
}
