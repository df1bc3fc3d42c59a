//! From a rewritten graph to expressions. This is the last place that knows the game's node types and eras.
//!
//! Each type's own lowering is in `density/nodes`. Here are the walk over the graph, and what several types share.
//!
//! A node is lowered once for each environment in which it is read. Coordinates are expressions, so a
//! `slice` or a `flat_cache` is a substitution, and the axes of what is under it follow by themselves.

mod budget;
mod caches;
mod cost;
mod facts;
mod source;
mod spline;
pub(crate) mod stacks;

use std::hash::Hash;
use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap};
use orogen_ir::{
    Axes, Axis, BinaryOp, CacheId, CacheKey, CallTarget, Callee, CalleeId, Dag, Expr, NameId, Origin,
    StackId, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::budget::Budget;
pub use self::cost::own_costs;
pub(crate) use self::facts::Facts;
pub use self::source::{Request, Source};
use crate::density::graph::{Era, Graph, Mode, NodeId, NoiseId, SplineId};
use crate::density::host::Hook;
use crate::density::range::Range;
use crate::limits::{LimitExceeded, Limits};

/// Where and how a node is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Env {
    /// The block's x, y and z.
    pub at: [Expr; 3],
    /// Whether the positions are a grid. In the modern era this is the volume path.
    pub on_grid: bool,
    pub mode: Mode,
    /// Whether x and z are known to be multiples of 4.
    pub on_quarts: bool,
}

impl Env {
    pub fn coordinate(self, axis: Axis) -> Expr {
        self.at[axis as usize]
    }
}

/// The children that a node reads, each with where it reads it.
pub(crate) type Inputs = SmallVec<[(NodeId, Env); 4]>;

/// Builds the expressions of one function.
pub(crate) struct Lowering<'a> {
    pub graph: &'a Graph,
    /// The node whose rules are being asked.
    pub node: NodeId,
    /// The game's declared ranges.
    pub ranges: &'a SecondaryMap<NodeId, Range>,
    pub request: &'a Request,
    pub dag: &'a mut Dag,
    /// The type of every density in the graph's era.
    pub float: Type,
    facts: &'a SecondaryMap<NodeId, Facts>,
    memo: Memo,
}

/// What has been made so far, so that nothing is made twice.
#[derive(Default)]
struct Memo {
    values: FxHashMap<(NodeId, Env), Expr>,
    stacks: FxHashMap<stacks::StackKey, StackId>,
    /// The octaves in those, which take as much memory as instructions.
    layers: usize,
    old_scales: FxHashMap<NoiseId, f64>,
    trees: FxHashMap<SplineId, spline::Flattened>,
    callees: FxHashMap<NodeId, CalleeId>,
    caches: FxHashMap<CacheKey, CacheId>,
    names: FxHashMap<Arc<str>, NameId>,
}

/// What a walk has still to do for one item.
#[derive(Clone, Copy)]
enum Pending {
    /// Ask for its inputs.
    Inputs,
    /// Its inputs are ready: make its expression.
    Value,
}

impl<'a> Lowering<'a> {
    fn new(
        graph: &'a Graph,
        facts: &'a SecondaryMap<NodeId, Facts>,
        ranges: &'a SecondaryMap<NodeId, Range>,
        request: &'a Request,
        dag: &'a mut Dag,
    ) -> Self {
        let float = if graph.era == Era::Modern { Type::F32 } else { Type::F64 };
        Self { graph, node: NodeId::new(0), ranges, request, dag, float, facts, memo: Memo::default() }
    }

    /// The expression of `root`.
    fn lower(&mut self, root: NodeId, limits: &Limits, budget: Budget) -> Result<Expr, LimitExceeded> {
        let root_env = self.root_env();
        let mut work = vec![(root, self.normalise(root, root_env), Pending::Inputs)];
        while let Some((node, env, pending)) = work.pop() {
            if self.memo.values.contains_key(&(node, env)) {
                continue;
            }
            match pending {
                Pending::Inputs => {
                    work.push((node, env, Pending::Value));
                    for (input, env) in self.inputs_of(node, env).into_iter().rev() {
                        work.push((input, self.normalise(input, env), Pending::Inputs));
                    }
                }
                Pending::Value => {
                    let value = self.expression_of(node, env);
                    self.memo.values.insert((node, env), value);
                    let size = self.dag.size().max(self.memo.values.len());
                    if size as u64 > budget.instructions || self.dag.is_overworked(0, budget.instructions) {
                        return Err(budget.exceeded(self.graph.describe(node)));
                    }
                    if (size + self.memo.layers) as u64 > limits.instruction_count {
                        let place = self.graph.describe(node);
                        return Err(LimitExceeded::new("instruction_count", limits.instruction_count, place));
                    }
                }
            }
        }
        Ok(self.value(root, root_env))
    }

    fn root_env(&mut self) -> Env {
        Env {
            at: self.coordinates(),
            on_grid: self.request.query.is_volume(),
            mode: self.request.mode,
            on_quarts: false,
        }
    }

    fn inputs_of(&mut self, node: NodeId, env: Env) -> Inputs {
        self.node = node;
        self.graph.nodes[node].with_rules(|rules| rules.inputs(self, env))
    }

    fn expression_of(&mut self, node: NodeId, env: Env) -> Expr {
        self.node = node;
        self.dag.origin = Some(node.into());
        self.graph.nodes[node].with_rules(|rules| rules.lower(self, env))
    }

    /// Forgets what cannot matter to `node`, so that its readers share one expression and one cache.
    fn normalise(&self, node: NodeId, env: Env) -> Env {
        match self.graph.era {
            Era::Modern => {
                Env { on_grid: env.on_grid && self.facts[node].paths_differ, mode: Mode::Bare, ..env }
            }
            Era::Old => Env { on_grid: env.on_grid && matches!(env.mode, Mode::Cell | Mode::Walk), ..env },
        }
    }

    /// The expression of a child, at one of the places that its parent's `inputs` listed.
    pub fn value(&self, child: NodeId, env: Env) -> Expr {
        *self
            .memo
            .values
            .get(&(child, self.normalise(child, env)))
            .expect("a node lists where it reads each child")
    }

    /// A constant density.
    pub fn number(&mut self, value: f64) -> Expr {
        self.dag.constant(self.float, value)
    }

    /// The position that the function, or the region that is being lowered, is read at.
    pub fn coordinates(&mut self) -> [Expr; 3] {
        Axis::ALL.map(|axis| self.dag.coordinate(axis))
    }

    /// `env` with one coordinate fixed.
    pub fn pinned(&mut self, mut env: Env, axis: Axis, coordinate: i32) -> Env {
        env.at[axis as usize] = self.dag.integer(coordinate);
        env
    }

    /// `coordinate · scale` in `f64`. The sign of a zero never reaches a noise's value.
    pub fn scaled(&mut self, coordinate: Expr, scale: f64) -> Expr {
        if scale == 0.0 {
            return self.dag.constant(Type::F64, 0.0);
        }
        let coordinate = self.dag.convert(Type::F64, coordinate);
        self.dag.binary(BinaryOp::Mul, coordinate, scale)
    }

    /// The IR's handle for a name that seeds something.
    pub fn name(&mut self, name: &Arc<str>) -> NameId {
        let names = &mut self.dag.pool.names;
        intern(&mut self.memo.names, name.clone(), || names.push(name.clone()))
    }

    /// A call to `hook`, if it is present.
    pub fn hook(&mut self, hook: Hook, axes: Axes, env: Env, inputs: &[NodeId]) -> Option<Expr> {
        if !self.request.hooks.has(hook) {
            return None;
        }
        let callee = Callee {
            name: hook.name().into(),
            target: CallTarget::Hook(hook.id()),
            inputs: inputs.len(),
            has_bounds: hook == Hook::Beardifier,
        };
        Some(self.call(callee, axes, env, inputs))
    }

    /// A call to the host, which is given 0 for the coordinates outside `axes`.
    pub fn call(&mut self, callee: Callee, axes: Axes, env: Env, inputs: &[NodeId]) -> Expr {
        let callees = &mut self.dag.pool.callees;
        let callee = intern(&mut self.memo.callees, self.node, || callees.push(callee));
        let zero = self.dag.integer(0);
        let position = Axis::ALL.map(|axis| if axes.has(axis) { env.coordinate(axis) } else { zero });
        let inputs: Vec<Expr> = inputs.iter().map(|&input| self.value(input, env)).collect();
        self.dag.call(callee, self.float, position, &inputs)
    }
}

impl From<NodeId> for Origin {
    fn from(node: NodeId) -> Self {
        Self::new(node.index())
    }
}

impl From<Origin> for NodeId {
    fn from(origin: Origin) -> Self {
        Self::new(origin.index())
    }
}

fn intern<K: Eq + Hash, Id: EntityRef>(known: &mut FxHashMap<K, Id>, key: K, add: impl FnOnce() -> Id) -> Id {
    *known.entry(key).or_insert_with(add)
}
