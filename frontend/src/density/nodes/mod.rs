//! What each node type means, one family to a file.
//!
//! The reference evaluator states every value a second time, and apart from this.

#![deny(clippy::wildcard_enum_match_arm)]

mod binary;
mod blended;
mod choice;
mod host;
mod math;
mod modded;
mod noise;
mod position;
mod region;
mod spline;
mod unary;

use orogen_ir::Expr;

pub(crate) use self::noise::Rarities;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::Graph;
use crate::density::lower::{Env, Facts, Inputs, Lowering};
use crate::density::range::{Range, RangeTable};

/// The meaning of one row of the schema. Each table already holds the node's children.
pub(crate) trait Rules {
    /// The range that the game declares. It steers `min` and `max`, so it must be the game's to the bit, even
    /// where that is no true bound.
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range;

    /// The values that the node can really take, which warnings rest on. A child's NaN is added afterwards.
    /// [`Bounds::ANY`] is always right.
    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds;

    /// What the node adds to the facts that it inherits from its children. Most add nothing. One whose point path
    /// and volume path can give different bits must say so here.
    fn facts(&self, graph: &Graph, inherited: Facts) -> Facts;

    /// Where [`Self::lower`] reads each child, if not where the node itself is read. This cannot be forgotten
    /// unnoticed: [`Lowering::value`] panics for a place that was not listed.
    fn inputs(&self, lowering: &mut Lowering<'_>, env: Env) -> Inputs {
        lowering.graph.children(lowering.node).into_iter().map(|child| (child, env)).collect()
    }

    /// The node's value as an expression of the IR, in the game's order of operations.
    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr;
}
