//! The IR's text. It is stable from run to run, so a change to a pass shows as a small diff.
//!
//! Constants and parameters are written where they are used. This module has what drafts and kernels share.

mod draft;
mod kernel;

use std::fmt::{self, Display, Formatter};

use crate::{Along, Axis, Export, Lattice, Op, Param, Pool, Role, SpaceId, Type};

impl Pool {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, stack) in &self.stacks {
            writeln!(f, "{id} = {} octaves of {}", stack.layers.len(), stack.name)?;
        }
        for (id, tree) in &self.splines {
            let points: usize = tree.curves.iter().map(|curve| curve.knots.len()).sum();
            writeln!(f, "{id} = {} curves, {points} points", tree.curves.len())?;
        }
        Ok(())
    }

    /// Writes an operation without its operands. A constant or a parameter is written as its value.
    fn print_op(&self, f: &mut Formatter<'_>, op: Op, ty: Type) -> fmt::Result {
        match op {
            Op::Constant(bits) => print_constant(f, f64::from_bits(bits), ty),
            Op::Param(Param::Coordinate(axis)) => f.write_str(axis.name()),
            Op::Param(Param::Captured(index)) => write!(f, "captured[{index}]"),
            Op::Param(Param::Input(input)) => write!(f, "%{}", self.inputs[input].name),
            Op::Unary(op) => f.write_str(op.name()),
            Op::Binary(op) => f.write_str(op.name()),
            Op::Int(op) => f.write_str(op.name()),
            Op::Compare(op) => f.write_str(op.name()),
            Op::Bits(op) => f.write_str(op.name()),
            Op::Not => f.write_str("not"),
            Op::And => f.write_str("and"),
            Op::Or => f.write_str("or"),
            Op::Convert => f.write_str("convert"),
            Op::Select => f.write_str("select"),
            Op::Splat => f.write_str("splat"),
            Op::Any => f.write_str("any"),
            Op::Ramp => f.write_str("ramp"),
            Op::Islands => f.write_str("islands"),
            Op::Low => f.write_str("low"),
            Op::High => f.write_str("high"),
            Op::Ask(ask) => write!(f, "ask {:?}", self.asks[ask]),
            Op::Spline(tree) => write!(f, "spline {tree}"),
            Op::Noise(stack) => write!(f, "noise {stack}"),
            Op::NoiseColumns(stack, [x, y, z]) => {
                write!(f, "noise {stack} columns[{x}], heights[{y}], columns[{z}]")
            }
            Op::ValueNoise(name) => write!(f, "value_noise {:?}", self.names[name]),
            Op::Call(callee) => write!(f, "call {}", self.callees[callee].name),
            Op::Scan(scan) => write!(f, "scan {scan}"),
            Op::Import(export) => write!(f, "import {export}"),
            Op::Interpolate(table) | Op::InterpolatePoint(table) => write!(f, "interpolate {table}"),
            Op::CacheLoad(cache) => write!(f, "cache.load {cache}"),
            Op::CacheStore(cache) => write!(f, "cache.store {cache}"),
            Op::ExportBounds(export) => write!(f, "bounds {export}"),
            Op::TableBounds(table) => write!(f, "bounds {table}"),
            Op::CellLow(table) => write!(f, "cell.low {table}"),
            Op::CellHigh(table) => write!(f, "cell.high {table}"),
            Op::CallBounds(callee, space) => write!(f, "bounds {} in {space}", self.callees[callee].name),
            Op::SplineBounds(tree) => write!(f, "bounds {tree}"),
            Op::Widen(height) => write!(f, "widen.{height}"),
        }
    }
}

fn print_constant(f: &mut Formatter<'_>, value: f64, ty: Type) -> fmt::Result {
    match ty {
        Type::F32 => write!(f, "{:?}", value as f32),
        Type::F64 | Type::Bounds => write!(f, "{value:?}"),
        Type::I32 => write!(f, "{value}"),
        Type::Mask => write!(f, "{}", value != 0.0),
        Type::Bits => f.write_str("none"),
    }
}

/// Writes the items after a space, with commas between them.
fn print_list(f: &mut Formatter<'_>, items: impl Iterator<Item = impl Display>) -> fmt::Result {
    items.enumerate().try_for_each(|(index, item)| write!(f, "{} {item}", if index == 0 { "" } else { "," }))
}

fn print_space(f: &mut Formatter<'_>, id: SpaceId, parent: Option<(SpaceId, Lattice)>) -> fmt::Result {
    match parent {
        Some((parent, lattice)) => writeln!(f, "{id} = corners of {parent}, {lattice}"),
        None => writeln!(f, "{id} = volume"),
    }
}

impl Display for Role {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point => f.write_str("at one point"),
            Self::Box => f.write_str("over one box"),
            Self::Points => f.write_str("per point"),
            Self::Columns(space) => write!(f, "per column of {space}"),
            Self::Heights(space) => write!(f, "per height of {space}"),
            Self::Blocks(space) => write!(f, "per block of {space}"),
            Self::Picks(space) => write!(f, "per picked block of {space}"),
            Self::Cells(space) => write!(f, "per cell of {space}"),
            Self::CellBlocks(space) => write!(f, "per block of some cells of {space}"),
        }
    }
}

impl Display for Export {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let along = match self.along {
            Along::Columns => "columns",
            Along::Heights => "heights",
        };
        write!(f, "{}.{along}[{}]", self.space, self.index)
    }
}

impl Display for Lattice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.size;
        write!(f, "cells {x}x{y}x{z}")?;
        for (axis, pin) in Axis::ALL.into_iter().zip(self.pins) {
            if let Some(pin) = pin {
                write!(f, " at {}={pin}", axis.name())?;
            }
        }
        Ok(())
    }
}
