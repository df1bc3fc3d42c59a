//! Cranelift's IR for small kernels, which must match the files in `clif`. With `OROGEN_BLESS=1` it replaces them.
//!
//! Each file has the kernel and then its functions. The plans are for the portable routines, so that the choice of
//! what to fuse does not depend on the CPU.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use orogen_ir::{Axis, BinaryOp, BitsOp, CompareOp, Dag, Expr, IntOp, Kernel, Query, Type, UnaryOp};
use orogen_jit::Jit;
use orogen_runtime::plan::Plan;
use orogen_runtime::{Compiler, Listing, ReadLimits, Simd};

use crate::kernel;
use crate::splines::{spline_kernel, tree};

/// Takes out what differs between runs and systems: addresses, and the name of C's calling convention.
fn portable(clif: &str) -> String {
    let mut text = String::new();
    for line in clif.lines() {
        // A comment at the end of a line repeats the constants that the line uses.
        let (code, _) = line.split_once("  ; ").unwrap_or((line, ""));
        let mut code = code.trim_end().to_owned();
        // Cranelift writes a large constant in hexadecimal. The only large ones in these kernels are addresses.
        if let Some((start, _)) = code.split_once("iconst.i64 0x") {
            code = format!("{start}iconst.i64 ADDRESS");
        }
        for convention in ["system_v", "windows_fastcall", "apple_aarch64"] {
            code = code.replace(convention, "c");
        }
        text += &code;
        text += "\n";
    }
    text
}

#[track_caller]
fn assert_text(name: &str, kernel: Kernel) {
    let source: String =
        kernel.to_string().lines().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect();
    let plan = Plan::new(kernel, Simd::SCALAR, &ReadLimits::NONE, String::new).unwrap();
    let clif = Jit.listing(&Arc::new(plan), Listing::Clif).unwrap();
    let text = format!("{source}\n{}\n", portable(&clif).trim_end());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/jit/clif/{name}.txt"));
    if env::var_os("OROGEN_BLESS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(text == expected, "{} differs, and `OROGEN_BLESS=1` would make it:\n{text}", path.display());
}

fn height(dag: &mut Dag, ty: Type) -> Expr {
    let y = dag.coordinate(Axis::Y);
    dag.convert(ty, y)
}

#[test]
fn arithmetic_at_a_point_stays_in_registers() {
    let mut dag = Dag::default();
    let y = dag.coordinate(Axis::Y);
    let cell = dag.int(IntOp::FloorDiv, y, 8);
    let cell = dag.convert(Type::F64, cell);
    let scaled = dag.binary(BinaryOp::Mul, cell, 0.5);
    let root = dag.unary(UnaryOp::Sqrt, scaled);
    assert_text("point", kernel(dag, vec![root], Query::Point));
}

#[test]
fn a_guard_is_a_branch_around_a_call() {
    let mut dag = Dag::default();
    let y = height(&mut dag, Type::F64);
    let is_positive = dag.compare(CompareOp::Lt, 0.0, y);
    let logarithm = dag.unary(UnaryOp::Ln, y);
    let result = dag.branch(is_positive, logarithm, y);
    assert_text("guard", kernel(dag, vec![result], Query::Point));
}

#[test]
fn arithmetic_on_lanes_is_one_loop() {
    let mut dag = Dag::default();
    let y = dag.coordinate(Axis::Y);
    let x = dag.coordinate(Axis::X);
    let is_below = dag.compare(CompareOp::Lt, y, x);
    let difference = dag.int(IntOp::Sub, x, y);
    let chosen = dag.select(is_below, difference, y);
    let result = dag.convert(Type::F32, chosen);
    assert_text("fused", kernel(dag, vec![result], Query::Points));
}

#[test]
fn a_guard_with_lanes_narrows_a_mask() {
    let mut dag = Dag::default();
    let y = height(&mut dag, Type::F32);
    let is_positive = dag.compare(CompareOp::Lt, 0.0, y);
    let logarithm = dag.unary(UnaryOp::Ln, y);
    let result = dag.branch(is_positive, logarithm, y);
    assert_text("narrow", kernel(dag, vec![result], Query::Points));
}

#[test]
fn a_spline_is_a_function_that_compares_its_knots_at_once() {
    assert_text("spline", spline_kernel(tree(1)).0);
}

#[test]
fn a_rule_keeps_its_sets_in_registers() {
    let mut dag = Dag::default();
    let ground = dag.declare_input("ground", Type::Bits);
    let bottom = dag.declare_input("bottom", Type::I32);
    let ask = dag.declare_ask("is_desert");
    let [ground, bottom] = [ground, bottom].map(|input| dag.input(input));
    let high = dag.ramp(bottom, 60);
    let low = dag.bits(BitsOp::AndNot, ground, high);
    let is_needed = dag.any(low);
    let sand = dag.ask(ask, Type::Bits, low);
    let result = dag.branch(is_needed, sand, low);
    assert_text("rule", kernel(dag, vec![result], Query::Point));
}
