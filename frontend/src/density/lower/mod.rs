//! From a rewritten graph to expressions. This is the last place that knows the game's node types and eras.
//!
//! A node is lowered once for each environment in which it is read. Coordinates are expressions, so a
//! `slice` or a `flat_cache` is a substitution, and the axes of what is under it follow by themselves.

mod facts;
mod math;
mod noise;
mod regions;
mod source;
mod spline;

use std::hash::Hash;

use cranelift_entity::{EntityRef, SecondaryMap};
use orogen_ir::{
    Axes, Axis, BinaryOp, CacheId, CacheKey, CallTarget, Callee, CalleeId, CompareOp, Dag, Expr, NameId,
    Origin, StackId, Type,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::facts::Facts;
pub use self::source::{Request, Source};
use crate::density::graph::{Era, Graph, Mode, Node, NodeId};
use crate::density::host::Hook;
use crate::density::range::Range;
use crate::limits::{LimitExceeded, Limits};

/// Where and how a node is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Env {
    at: [Expr; 3],
    /// Whether the positions are a grid. In the modern era this is the volume path.
    grid: bool,
    mode: Mode,
    /// Whether x and z are known to be multiples of 4.
    aligned: bool,
}

struct Lowering<'a> {
    graph: &'a Graph,
    facts: &'a SecondaryMap<NodeId, Facts>,
    ranges: &'a SecondaryMap<NodeId, Range>,
    request: &'a Request,
    dag: &'a mut Dag,
    float: Type,
    memo: Memo,
}

#[derive(Default)]
struct Memo {
    values: FxHashMap<(NodeId, Env), Expr>,
    stacks: FxHashMap<noise::StackKey, StackId>,
    /// The octaves in those, which take as much memory as instructions.
    layers: usize,
    trees: FxHashMap<crate::density::graph::SplineId, spline::Flattened>,
    callees: FxHashMap<NodeId, CalleeId>,
    caches: FxHashMap<CacheKey, CacheId>,
    names: FxHashMap<std::sync::Arc<str>, NameId>,
}

impl Lowering<'_> {
    /// The expression of `root`.
    fn lower(&mut self, root: NodeId, limits: &Limits) -> Result<Expr, LimitExceeded> {
        let grid = self.request.query.is_volume();
        let env = Env { at: self.coordinates(), grid, mode: self.request.mode, aligned: false };
        let mut work = vec![(root, self.normalise(root, env), false)];
        while let Some((node, env, inputs_ready)) = work.pop() {
            if self.memo.values.contains_key(&(node, env)) {
                continue;
            }
            if inputs_ready {
                let value = self.node(node, env);
                self.memo.values.insert((node, env), value);
                let size = self.dag.size().max(self.memo.values.len()) + self.memo.layers;
                if size as u64 > limits.instruction_count {
                    let place = self.graph.describe(node);
                    return Err(LimitExceeded::new("instruction_count", limits.instruction_count, place));
                }
            } else {
                work.push((node, env, true));
                let inputs = self.inputs(node, env);
                work.extend(
                    inputs.into_iter().rev().map(|(input, env)| (input, self.normalise(input, env), false)),
                );
            }
        }
        Ok(self.value(root, env))
    }

    fn coordinates(&mut self) -> [Expr; 3] {
        Axis::ALL.map(|axis| self.dag.coordinate(axis))
    }

    /// Forgets what cannot matter to `node`, so that its readers share one expression and one cache cell.
    fn normalise(&self, node: NodeId, env: Env) -> Env {
        match self.graph.era {
            Era::Modern => Env { grid: env.grid && self.facts[node].paths_differ, mode: Mode::Bare, ..env },
            Era::Old => Env { grid: env.grid && matches!(env.mode, Mode::Cell | Mode::Walk), ..env },
        }
    }

    fn inputs(&mut self, node: NodeId, env: Env) -> SmallVec<[(NodeId, Env); 4]> {
        let inner = self.inner_env(node, env);
        match self.graph.nodes[node] {
            Node::FindTopSurface { density, upper_bound, .. } => {
                smallvec![(upper_bound, inner), (density, self.scan_env(env))]
            }
            // On a corner the point path reads the input directly.
            Node::Interpolated { input, .. } if self.graph.era == Era::Modern && !env.grid => {
                smallvec![(input, inner), (input, env)]
            }
            Node::TerrainShaperSpline { expansion, .. } => smallvec![(expansion, inner)],
            _ => self.graph.children(node).into_iter().map(|child| (child, inner)).collect(),
        }
    }

    /// An input that the work list has already lowered.
    fn value(&self, node: NodeId, env: Env) -> Expr {
        self.memo.values[&(node, self.normalise(node, env))]
    }

    fn number(&mut self, value: f64) -> Expr {
        self.dag.constant(self.float, value)
    }

    fn node(&mut self, id: NodeId, env: Env) -> Expr {
        let inner = self.inner_env(id, env);
        let hooks = self.request.hooks;
        match self.graph.nodes[id] {
            Node::Constant(value) => self.number(value),
            Node::Reference { target: input, .. }
            | Node::Slice { input, .. }
            | Node::TerrainShaperSpline { expansion: input, .. } => self.value(input, inner),
            Node::BlendAlpha if hooks.blend_alpha => self.hook(id, Hook::BlendAlpha, Axes::XZ, env, &[]),
            Node::BlendOffset if hooks.blend_offset => self.hook(id, Hook::BlendOffset, Axes::XZ, env, &[]),
            Node::Beardifier if hooks.beardifier => self.hook(id, Hook::Beardifier, Axes::XYZ, env, &[]),
            Node::BlendDensity(input) if hooks.blend_density => {
                self.hook(id, Hook::BlendDensity, Axes::XYZ, env, &[input])
            }
            Node::BlendAlpha => self.number(1.0),
            Node::BlendOffset | Node::Beardifier => self.number(0.0),
            Node::BlendDensity(input) => self.value(input, env),
            Node::Host { ref type_id, ref function, ref children } => {
                let target = CallTarget::Function(function.clone());
                let callee =
                    Callee { name: type_id.clone(), target, inputs: children.len(), has_bounds: false };
                self.call(id, callee, function.axes(), env, children)
            }
            Node::Noise { noise, xz_scale, y_scale, shift } => {
                self.noise_node(noise, [xz_scale, y_scale], shift, env)
            }
            Node::Shift(kind, noise) => self.shift(kind, noise, env),
            Node::BlendedNoise(ref noise) => self.blended_noise(id, noise, env),
            Node::EndOuterIslands | Node::EndIslands => self.islands(env),
            Node::WeirdScaledSampler { input, noise, mapper } => self.weird_scaled(input, noise, mapper, env),
            Node::ValueNoise { ref name, period, shift } => self.value_noise(name, period, shift, env),
            Node::DistanceToPoint { point, metric } => math::distance(self.dag, env.at, point, metric),
            Node::Gradient(ref gradient) => {
                math::gradient(self.dag, env.at[gradient.axis as usize], gradient)
            }
            Node::YClampedGradient { from_y, to_y, from_value, to_value } => {
                math::y_clamped_gradient(self.dag, env.at[1], [from_y, to_y], [from_value, to_value])
            }
            Node::Unary(kind, input) => {
                let input = self.value(input, env);
                math::unary(self.dag, kind, input)
            }
            Node::Round { kind, input, multiple } => {
                let (input, one) = (self.value(input, env), self.number(1.0));
                let multiple = multiple.map_or(one, |multiple| self.value(multiple, env));
                math::round(self.dag, kind, input, multiple)
            }
            Node::Binary(kind, left, right) => self.binary(kind, left, right, env),
            Node::Pow { base, exponent } => self.pow(base, exponent, env),
            Node::Spline { spline, limits } => {
                let value = self.spline(spline, env);
                limits.map_or(value, |limits| math::clamp(self.dag, value, limits.min, limits.max))
            }
            Node::Lerp { alpha, first, second } => {
                let [alpha, first, second] = [alpha, first, second].map(|input| self.value(input, env));
                math::lazy_lerp(self.dag, alpha, first, second)
            }
            Node::Clamp { input, min, max } => {
                let input = self.value(input, env);
                math::clamp(self.dag, input, min, max)
            }
            Node::RangeChoice { input, min_inclusive, max_exclusive, when_in_range, when_out_of_range } => {
                let [input, inside, outside] =
                    [input, when_in_range, when_out_of_range].map(|n| self.value(n, env));
                let from = self.dag.compare(CompareOp::Le, min_inclusive, input);
                let to = self.dag.compare(CompareOp::Lt, input, max_exclusive);
                let in_range = self.dag.and(from, to);
                self.dag.branch(in_range, inside, outside)
            }
            Node::IntervalSelect { input, ref thresholds, ref functions } => {
                let input = self.value(input, env);
                let functions: Vec<Expr> =
                    functions.iter().map(|&function| self.value(function, env)).collect();
                math::interval_select(self.dag, input, thresholds, &functions)
            }
            Node::Slide { input, ref slides } => {
                let input = self.value(input, env);
                math::slide(self.dag, input, env.at[1], slides)
            }
            Node::Narrow(input) => {
                let narrow = self.dag.convert(Type::F32, self.value(input, env));
                self.dag.convert(self.float, narrow)
            }
            Node::Cache(kind, input) => self.cache(id, kind, input, env),
            Node::NumberedCache { input, .. } => {
                self.cache(id, crate::density::graph::CacheKind::Cache, input, env)
            }
            Node::Interpolated { input, cell_size_xz, cell_size_y } => {
                self.interpolated(id, input, [cell_size_xz, cell_size_y, cell_size_xz], env)
            }
            Node::FindTopSurface { density, upper_bound, lower_bound, cell_height } => {
                self.find_top_surface(id, [density, upper_bound], lower_bound, cell_height, env)
            }
        }
    }

    fn hook(&mut self, id: NodeId, hook: Hook, axes: Axes, env: Env, inputs: &[NodeId]) -> Expr {
        let callee = Callee {
            name: hook.name().into(),
            target: CallTarget::Hook(hook.id()),
            inputs: inputs.len(),
            has_bounds: hook == Hook::Beardifier,
        };
        self.call(id, callee, axes, env, inputs)
    }

    /// A call to the host, which is given 0 for the coordinates outside `axes`.
    fn call(&mut self, id: NodeId, callee: Callee, axes: Axes, env: Env, inputs: &[NodeId]) -> Expr {
        let callees = &mut self.dag.pool.callees;
        let callee = intern(&mut self.memo.callees, id, || callees.push(callee));
        let zero = self.dag.integer(0);
        let position = Axis::ALL.map(|axis| if axes.has(axis) { env.at[axis as usize] } else { zero });
        let inputs: Vec<Expr> = inputs.iter().map(|&input| self.value(input, env)).collect();
        self.dag.call(callee, self.float, position, &inputs)
    }

    /// The value of a node that is literally a constant, which is what the game's special cases look for.
    fn literal(&self, node: NodeId) -> Option<f64> {
        match self.graph.nodes[node] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// `coordinate · scale` in `f64`. The sign of a zero never reaches a noise's value.
    fn scaled(&mut self, coordinate: Expr, scale: f64) -> Expr {
        if scale == 0.0 {
            return self.dag.constant(Type::F64, 0.0);
        }
        let coordinate = self.dag.convert(Type::F64, coordinate);
        self.dag.binary(BinaryOp::Mul, coordinate, scale)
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
