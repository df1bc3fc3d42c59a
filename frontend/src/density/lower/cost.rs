//! What each node costs by itself, in the terms of the IR's cost model.

use cranelift_entity::SecondaryMap;
use orogen_ir::{Dag, Query, cost};

use super::facts::{Facts, facts};
use super::{Lowering, Request};
use crate::density::graph::{Graph, Mode, Node, NodeId};
use crate::density::host::HookSet;
use crate::density::nodes::Rarities;

/// The cost of computing each node of a parsed graph once, at a point and without its children. It is that of the
/// instructions which the node is lowered to, and at least 1.
pub fn own_costs(graph: &Graph) -> SecondaryMap<NodeId, u64> {
    let request = Request {
        query: Query::Point,
        mode: Mode::Bare,
        hooks: HookSet::default(),
        caches: false,
        prune: false,
    };
    let facts = facts(graph);
    let ranges = graph.ranges(request.hooks);
    let mut dag = Dag::default();
    let mut lowering = Lowering::new(graph, &facts, &ranges, &request, &mut dag);
    let mut costs = SecondaryMap::with_capacity(graph.nodes.len());
    for id in graph.nodes.keys() {
        costs[id] = lowering.own_cost(id).max(1);
    }
    costs
}

impl Lowering<'_> {
    fn own_cost(&mut self, id: NodeId) -> u64 {
        let graph = self.graph;
        let node = &graph.nodes[id];
        // The model's figure for a region is a guess at all the work inside it, which here is the children's.
        if node.with_rules(|rules| rules.facts(graph, Facts::default())).nesting > 0 {
            return cost::ROUTINE.into();
        }
        // Each child is stood in for by an input, which costs nothing.
        let env = self.root_env();
        for (child, env) in self.inputs_of(id, env) {
            let input = self.dag.declare_input("child", self.float);
            self.memo.values.insert((child, self.normalise(child, env)), self.dag.input(input));
        }
        let value = self.expression_of(id, env);
        let total = self.dag.shared_cost(&[value]);
        // This type has a branch for each size of its noise, and a point takes one of them.
        if let Node::WeirdScaledSampler { mapper, .. } = *node {
            return total / Rarities::of(mapper).sizes.len() as u64;
        }
        total
    }
}
