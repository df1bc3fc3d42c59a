//! The IR's text form. It depends on nothing but the kernel, so a change to a pass shows as a small diff.

use std::fmt::{self, Display, Formatter};

use super::{Along, Callee, Cells, Export, GuardId, Kernel, Op, Role, Stage, StageId, Type, Value};
use crate::density::graph::Graph;

impl Kernel {
    /// The text form. `graph` is the rewritten graph, which names the noises.
    pub fn display<'a>(&'a self, graph: &'a Graph) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            self.print_declarations(f, graph)?;
            self.stages.iter().try_for_each(|(id, stage)| self.print_stage(f, id, stage))
        })
    }

    fn print_declarations(&self, f: &mut Formatter<'_>, graph: &Graph) -> fmt::Result {
        write!(f, "kernel {}, entry {}", self.float, self.entry)?;
        self.estimate.map_or(Ok(()), |stage| write!(f, ", estimate {stage}"))?;
        writeln!(f)?;
        for (id, space) in &self.spaces {
            match space.parent {
                Some((parent, cells)) => writeln!(f, "{id} = corners of {parent}, {cells}")?,
                None => writeln!(f, "{id} = volume")?,
            }
        }
        for (id, table) in &self.tables {
            writeln!(
                f,
                "{id} = {} over {}, {}, {:?}",
                table.stage, table.space, table.cells, table.cells.rule
            )?;
        }
        for (id, scan) in &self.scans {
            writeln!(f, "{id} = {} down to {} by {}", scan.stage, scan.lower_bound, scan.cell_height)?;
        }
        for (id, stack) in &self.pool.stacks {
            let name = stack.noise.map_or("old_blended_noise", |noise| &graph.noises[noise].id);
            writeln!(f, "{id} = {} octaves of {name}", stack.layers.len())?;
        }
        for (id, tree) in &self.pool.splines {
            let points: usize = tree.curves.iter().map(|curve| curve.knots.len()).sum();
            writeln!(f, "{id} = {} curves, {points} points", tree.curves.len())?;
        }
        Ok(())
    }

    fn print_stage(&self, f: &mut Formatter<'_>, id: StageId, stage: &Stage) -> fmt::Result {
        writeln!(f, "\n{id} {}:", stage.role)?;
        let operand = |value: Value| fmt::from_fn(move |f| print_operand(f, stage, value));
        let mut open: Vec<GuardId> = Vec::new();
        for (value, inst) in
            stage.insts.iter().filter(|(_, inst)| !matches!(inst.op, Op::Constant(_) | Op::Param(_)))
        {
            let path = stage.path(inst.guard);
            let shared = open.iter().zip(&path).take_while(|(a, b)| a == b).count();
            for (depth, &guard) in path.iter().enumerate().skip(shared) {
                writeln!(f, "{:indent$}when {}:", "", stage.guards[guard].condition, indent = 2 + 2 * depth)?;
            }
            open = path;
            let lanes = if inst.lanes { "[]" } else { "" };
            write!(f, "{:indent$}{value}: {}{lanes} = ", "", inst.ty, indent = 2 + 2 * open.len())?;
            self.print_op(f, inst.op)?;
            for (index, &arg) in inst.args.iter().enumerate() {
                write!(f, "{}{}", if index == 0 { " " } else { ", " }, operand(arg))?;
            }
            writeln!(f)?;
        }
        let results: Vec<String> = stage.results.iter().map(|&value| operand(value).to_string()).collect();
        writeln!(f, "  return {}", results.join(", "))
    }

    fn print_op(&self, f: &mut Formatter<'_>, op: Op) -> fmt::Result {
        let name = match op {
            Op::Constant(_) => "constant",
            Op::Param(_) => "param",
            Op::Unary(op) => op.name(),
            Op::Binary(op) => op.name(),
            Op::Int(op) => op.name(),
            Op::Compare(op) => op.name(),
            Op::Not => "not",
            Op::And => "and",
            Op::Or => "or",
            Op::Convert => "convert",
            Op::Select => "select",
            Op::Splat => "splat",
            Op::Islands => "islands",
            Op::Low => "low",
            Op::High => "high",
            Op::Spline(tree) => return write!(f, "spline {tree}"),
            Op::Noise(stack) => return write!(f, "noise {stack}"),
            Op::NoiseColumns(stack, [x, y, z]) => {
                return write!(f, "noise {stack} columns[{x}], heights[{y}], columns[{z}]");
            }
            Op::ValueNoise(name) => return write!(f, "value_noise {:?}", self.pool.names[name]),
            Op::Call(callee) => return write!(f, "call {}", self.pool.callees[callee]),
            Op::Scan(scan) => return write!(f, "scan {scan}"),
            Op::Import(export) => return write!(f, "import {export}"),
            Op::Interpolate(table) | Op::InterpolatePoint(table) => return write!(f, "interpolate {table}"),
            Op::CacheLoad(cell) => return write!(f, "cache.load {cell}"),
            Op::CacheStore(cell) => return write!(f, "cache.store {cell}"),
            Op::ExportBounds(export) => return write!(f, "bounds {export}"),
            Op::TableBounds(table) => return write!(f, "bounds {table}"),
            Op::BeardifierBounds(space) => return write!(f, "bounds beardifier in {space}"),
            Op::SplineBounds(tree) => return write!(f, "bounds {tree}"),
            Op::Widen(height) => return write!(f, "widen.{height}"),
        };
        f.write_str(name)
    }
}

/// Constants and parameters are written where they are used.
fn print_operand(f: &mut Formatter<'_>, stage: &Stage, value: Value) -> fmt::Result {
    let inst = &stage.insts[value];
    match (inst.op, inst.op.constant(), inst.ty) {
        (Op::Param(axis @ 0..3), ..) => f.write_str(["x", "y", "z"][axis as usize]),
        (Op::Param(index), ..) => write!(f, "captured[{}]", index - 3),
        (_, Some(constant), Type::F32) => write!(f, "{:?}", constant as f32),
        (_, Some(constant), Type::I32) => write!(f, "{constant}"),
        (_, Some(constant), Type::Mask) => write!(f, "{}", constant != 0.0),
        (_, Some(constant), _) => write!(f, "{constant:?}"),
        (_, None, _) => write!(f, "{value}"),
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
        }
    }
}

impl Display for Export {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let along = if self.along == Along::Columns { "columns" } else { "heights" };
        write!(f, "{}.{along}[{}]", self.space, self.index)
    }
}

impl Display for Cells {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "cells {}x{}x{}", self.size[0], self.size[1], self.size[2])?;
        let mut pins = ["x", "y", "z"].into_iter().zip(self.pins);
        pins.try_for_each(|(axis, pin)| pin.map_or(Ok(()), |pin| write!(f, " at {axis}={pin}")))
    }
}

impl Display for Callee {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BlendAlpha => "blend_alpha",
            Self::BlendOffset => "blend_offset",
            Self::BlendDensity => "blend_density",
            Self::Beardifier => "beardifier",
            Self::Node { type_id, .. } => type_id,
        })
    }
}
