//! A record of what one point read did.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use orogen_frontend::density::graph::{BinaryKind, Graph, Mode, Node, NodeId};
use orogen_frontend::limits::Limits;

use super::Reference;
use super::place::{Path, Place};
use super::walk::{Visit, Walk};
use crate::exec::Env;
use crate::noise::Tables;
use crate::{Error, Hooks};

/// What the reference evaluator did for one block. A node under an `interpolated` counts once for each corner.
#[derive(Debug, Default)]
pub struct Trace {
    /// How often each node's parent asked for it. A reference counts here, and not what it stands for.
    pub asked: SecondaryMap<NodeId, u64>,
    /// How often each node was computed, which leaves out references, constants and values already known.
    pub computed: SecondaryMap<NodeId, u64>,
    /// How often each side of a `min` or `max` gave the result.
    pub won: SecondaryMap<NodeId, u64>,
    /// The first node that gave NaN, and the block where it did.
    pub first_nan: Option<(NodeId, [i32; 3])>,
    /// The child that each node asked for last. No node is inside itself, so one entry is enough.
    last_asked: SecondaryMap<NodeId, Option<NodeId>>,
}

impl Trace {
    /// Reads `root` of a parsed graph at `block`, as a lone sample with no hooks.
    pub fn record(
        graph: &Arc<Graph>,
        root: NodeId,
        seed: i64,
        block: [i32; 3],
        limits: &Limits,
    ) -> Result<Self, Error> {
        let reference = Reference::new(Arc::clone(graph));
        let limits = &limits.into();
        reference.check_nesting(root, limits)?;
        let tables = Tables::new(graph, seed);
        let hooks = Hooks::default();
        let env = Env { tables: &tables, hooks: &hooks, limits, cancel: None };
        let mut walk = Walk::new(&reference, &env);
        walk.trace = Some(Box::default());
        walk.sample(root, Place::new(block, reference.path(Mode::Bare, Path::Point)))?;
        Ok(*walk.trace.take().unwrap_or_default())
    }

    pub(super) fn ask(&mut self, parent: NodeId, child: NodeId) {
        self.asked[child] += 1;
        self.last_asked[parent] = Some(child);
    }

    /// `answers` are the values of the children that were asked for, in order.
    pub(super) fn finish(&mut self, graph: &Graph, visit: &Visit, answers: &[f64], value: f64) {
        self.computed[visit.node] += 1;
        if value.is_nan() {
            self.first_nan.get_or_insert((visit.node, visit.at.wrapped()));
        }
        if let Node::Binary(BinaryKind::Min | BinaryKind::Max, left, right) = graph.nodes()[visit.node] {
            let only_right = answers.len() == 1 && self.last_asked[visit.node] == Some(right);
            let (first, other) = if only_right { (right, left) } else { (left, right) };
            let first_won = answers[0] == value || answers[0].is_nan();
            self.won[if first_won { first } else { other }] += 1;
        }
    }
}
