//! The text of a draft: the expressions of each stage to be, operands first.
//!
//! Expressions are numbered as they are printed, so those that a pass made and dropped leave no trace. One that
//! two stages share is printed in both, under the same number.

use std::fmt::{self, Display, Formatter};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{print_list, print_space};
use crate::dag::Term;
use crate::{Along, Corners, Dag, Descent, Draft, Expr};

impl Display for Draft {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let dag = &self.function.dag;
        for (id, space) in &self.layout.spaces {
            print_space(f, id, space.parent)?;
        }
        dag.pool.print(f)?;
        let mut printer = Printer { dag, numbers: FxHashMap::default() };
        printer.stage(f, "entry", &self.function.results)?;
        if let Some(estimate) = self.estimate {
            printer.stage(f, "estimate", &estimate.ends())?;
        }
        if let Some(cells) = &self.by_cell {
            printer.stage(f, "bounds of each cell", &cells.bounds)?;
            for &term in &cells.terms {
                printer.stage(f, "a term in undecided cells", &[term])?;
            }
        }
        if let Some(filter) = self.filter {
            printer.stage(f, format_args!("filter of {}", filter.corners), &[filter.in_doubt])?;
        }
        for (id, space) in &self.layout.spaces {
            for along in Along::ALL {
                printer.stage(f, along.role(id), &space.exports[along as usize])?;
            }
        }
        for (id, table) in &self.layout.tables {
            printer.stage(f, format_args!("{id} over {}", table.space), &[table.corners.input])?;
        }
        Ok(())
    }
}

struct Printer<'a> {
    dag: &'a Dag,
    numbers: FxHashMap<Expr, usize>,
}

impl Printer<'_> {
    fn stage(&mut self, f: &mut Formatter<'_>, title: impl Display, results: &[Expr]) -> fmt::Result {
        if results.is_empty() {
            return Ok(());
        }
        writeln!(f, "\n{title}:")?;
        let mut printed = FxHashSet::default();
        let mut work: Vec<Expr> = results.iter().rev().copied().collect();
        while let Some(&expr) = work.last() {
            let waiting = work.len();
            work.extend(self.parts(expr).rev().filter(|part| !printed.contains(part)));
            if work.len() == waiting {
                work.pop();
                if printed.insert(expr) {
                    self.line(f, expr)?;
                }
            }
        }
        write!(f, "  return")?;
        print_list(f, results.iter().map(|&result| self.name(result)))?;
        writeln!(f)
    }

    /// The function that an interpolation or a scan holds, and the operands.
    fn parts(&self, expr: Expr) -> impl DoubleEndedIterator<Item = Expr> {
        let inner = match self.dag[expr].term {
            Term::Scan(descent) => Some(descent.density),
            term => term.interpolated(),
        };
        inner.into_iter().chain(self.dag[expr].args.iter().copied())
    }

    fn name(&self, expr: Expr) -> impl Display {
        fmt::from_fn(move |f| match self.dag[expr].term {
            Term::Op(op) if op.is_given() => self.dag.pool.print_op(f, op, self.dag[expr].ty),
            _ => write!(f, "e{}", self.numbers[&expr]),
        })
    }

    fn line(&mut self, f: &mut Formatter<'_>, expr: Expr) -> fmt::Result {
        let node = &self.dag[expr];
        if matches!(node.term, Term::Op(op) if op.is_given()) {
            return Ok(());
        }
        let next = self.numbers.len();
        self.numbers.entry(expr).or_insert(next);
        write!(f, "  {}: {} = ", self.name(expr), node.ty)?;
        match node.term {
            Term::Op(op) => self.dag.pool.print_op(f, op, node.ty)?,
            Term::When => f.write_str("when")?,
            Term::Cached(cache) => write!(f, "cached {cache}")?,
            Term::Interpolate(Corners { input, lattice, .. })
            | Term::InterpolatePoint(Corners { input, lattice, .. }) => {
                write!(f, "interpolate ({} in {lattice})", self.name(input))?;
            }
            Term::Scan(Descent { density, lower_bound, cell_height, .. }) => {
                write!(f, "scan ({} down to {lower_bound} by {cell_height})", self.name(density))?;
            }
        }
        print_list(f, node.args.iter().map(|&arg| self.name(arg)))?;
        writeln!(f)
    }
}
