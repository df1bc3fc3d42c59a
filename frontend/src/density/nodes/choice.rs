//! The nodes that take one of their children, by the value of another.

use orogen_ir::{CompareOp, Dag, Expr};

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::Graph;
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::RangeChoice {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.when_in_range].hull(ranges[self.when_out_of_range])
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.when_in_range].hull(bounds[self.when_out_of_range])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        let inside = lowering.value(self.when_in_range, env);
        let outside = lowering.value(self.when_out_of_range, env);
        let dag = &mut *lowering.dag;
        let reaches_min = dag.compare(CompareOp::Le, self.min_inclusive, input);
        let is_below_max = dag.compare(CompareOp::Lt, input, self.max_exclusive);
        let is_in_range = dag.and(reaches_min, is_below_max);
        dag.branch(is_in_range, inside, outside)
    }
}

impl Rules for row::IntervalSelect {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        Range::around(self.functions.iter().map(|&function| ranges[function]))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        self.functions.iter().map(|&function| bounds[function]).reduce(Bounds::hull).unwrap_or(Bounds::ANY)
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        let functions: Vec<Expr> =
            self.functions.iter().map(|&function| lowering.value(function, env)).collect();
        interval_select(lowering.dag, input, &self.thresholds, &functions)
    }
}

/// The first function whose threshold `input` is below, or else the last.
pub(super) fn interval_select(dag: &mut Dag, input: Expr, thresholds: &[f64], functions: &[Expr]) -> Expr {
    let mut taken = dag.truth(false);
    let mut arms = Vec::with_capacity(thresholds.len());
    for (&threshold, &function) in thresholds.iter().zip(functions) {
        let below = dag.compare(CompareOp::Lt, input, threshold);
        let free = dag.not(taken);
        let chosen = dag.and(free, below);
        arms.push((below, dag.when(chosen, function)));
        taken = dag.or(taken, below);
    }
    let last = dag.unless(taken, functions[functions.len() - 1]);
    arms.into_iter().rev().fold(last, |otherwise, (below, arm)| dag.select(below, arm, otherwise))
}
