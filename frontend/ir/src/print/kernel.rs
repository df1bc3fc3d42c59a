//! The text of a kernel. A type with `[]` has lanes, and guards are shown by indentation.

use std::fmt::{self, Display, Formatter};

use super::{print_list, print_space};
use crate::{GuardId, Kernel, Scan, Stage, Table, Value};

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "kernel {}, entry {}", self.float, self.entry)?;
        if let Some(stage) = self.estimate {
            write!(f, ", estimate {stage}")?;
        }
        if let Some(stages) = &self.by_cell {
            write!(f, ", by cell {} and", stages.bounds)?;
            print_list(f, stages.terms.iter())?;
        }
        if let Some(filter) = self.filter {
            write!(f, ", filter {}", filter.in_doubt)?;
        }
        writeln!(f)?;
        for (id, space) in &self.spaces {
            print_space(f, id, space.parent)?;
        }
        for (id, Table { stage, space, lattice, .. }) in &self.tables {
            writeln!(f, "{id} = {stage} over {space}, {lattice}, {:?}", lattice.interpolation)?;
        }
        for (id, Scan { stage, lower_bound, cell_height, .. }) in &self.scans {
            writeln!(f, "{id} = {stage} down to {lower_bound} by {cell_height}")?;
        }
        self.pool.print(f)?;
        for (id, stage) in &self.stages {
            writeln!(f, "\n{id} {}:", stage.role)?;
            self.print_stage(f, stage)?;
        }
        Ok(())
    }
}

impl Kernel {
    fn print_stage(&self, f: &mut Formatter<'_>, stage: &Stage) -> fmt::Result {
        let operand = |&value: &Value| {
            let inst = &stage.insts[value];
            fmt::from_fn(move |f| {
                if inst.op.is_given() { self.pool.print_op(f, inst.op, inst.ty) } else { value.fmt(f) }
            })
        };
        let indent = |depth: usize| "  ".repeat(1 + depth);
        let mut open: Vec<GuardId> = Vec::new();
        for (value, inst) in stage.insts.iter().filter(|(_, inst)| !inst.op.is_given()) {
            let path = stage.path(inst.guard);
            let still_open = open.iter().zip(&path).take_while(|(a, b)| a == b).count();
            for (depth, &guard) in path.iter().enumerate().skip(still_open) {
                writeln!(f, "{}when {}:", indent(depth), operand(&stage.guards[guard].condition))?;
            }
            open = path;
            let lanes = if inst.lanes { "[]" } else { "" };
            write!(f, "{}{value}: {}{lanes} = ", indent(open.len()), inst.ty)?;
            self.pool.print_op(f, inst.op, inst.ty)?;
            print_list(f, inst.args.iter().map(operand))?;
            writeln!(f)?;
        }
        write!(f, "  return")?;
        print_list(f, stage.results.iter().map(operand))?;
        writeln!(f)
    }
}
