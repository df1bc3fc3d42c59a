//! The noise nodes, as sums of octaves with arithmetic around them.

use std::sync::Arc;

use orogen_ir::{BinaryOp, CompareOp, Expr, IntOp, Interval, Octaves, Op, Stack, Type, UnaryOp};

use super::facts::{is_shifted, scales_exactly};
use super::{Env, Lowering, intern, math};
use crate::density::graph::{BlendedNoise, Era, NodeId, NoiseId, RarityMapper, ShiftKind};
use crate::density::noise::{self, Layer};

/// Tells stacks apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StackKey {
    /// A set of a noise's octaves, with the bits of the scales that are folded into its frequencies.
    Noise(NoiseId, usize, [u64; 2]),
    /// One of the three stacks of an `old_blended_noise`.
    Blended(NodeId, usize),
}

impl Lowering<'_> {
    pub(super) fn noise_node(
        &mut self,
        noise: NoiseId,
        [h, k]: [f64; 2],
        shift: [Option<NodeId>; 3],
        env: Env,
    ) -> Expr {
        let modern = self.graph.era == Era::Modern;
        let shifted = !modern || is_shifted(self.graph, shift);
        // The volume path multiplies the scale into each frequency first.
        let folded = !shifted && env.grid && !(scales_exactly(h) && scales_exactly(k));
        let at = [0, 1, 2].map(|axis| {
            let scale = [h, k, h][axis];
            let coordinate = self.scaled(env.at[axis], if folded && scale != 0.0 { 1.0 } else { scale });
            let Some(shift) = shift[axis].filter(|_| shifted) else { return coordinate };
            let shift = self.dag.convert(Type::F64, self.value(shift, env));
            self.dag.binary(BinaryOp::Add, coordinate, shift)
        });
        self.normal_noise(noise, at, if folded { [h, k] } else { [1.0; 2] })
    }

    pub(super) fn shift(&mut self, kind: ShiftKind, noise: NoiseId, env: Env) -> Expr {
        let [x, y, z] = env.at.map(|coordinate| self.scaled(coordinate, 0.25));
        let zero = self.dag.constant(Type::F64, 0.0);
        let at = match kind {
            ShiftKind::Shift => [x, y, z],
            ShiftKind::ShiftA => [x, zero, z],
            ShiftKind::ShiftB => [z, x, zero],
        };
        let value = self.normal_noise(noise, at, [1.0; 2]);
        self.dag.binary(BinaryOp::Mul, value, 4.0)
    }

    /// Each rarity is a branch of its own, because noise is far cheaper on a regular grid.
    pub(super) fn weird_scaled(
        &mut self,
        input: NodeId,
        noise: NoiseId,
        mapper: RarityMapper,
        env: Env,
    ) -> Expr {
        let (thresholds, rarities): (&[f64], &[f64]) = match mapper {
            RarityMapper::Type1 => (&[-0.5, 0.0, 0.5], &[0.75, 1.0, 1.5, 2.0]),
            RarityMapper::Type2 => (&[-0.75, -0.5, 0.5, 0.75], &[0.5, 0.75, 1.0, 2.0, 3.0]),
        };
        let block = env.at.map(|coordinate| self.scaled(coordinate, 1.0));
        let sample = |&rarity: &f64| {
            let at = block.map(|coordinate| self.dag.binary(BinaryOp::Div, coordinate, rarity));
            let value = self.normal_noise(noise, at, [1.0; 2]);
            let magnitude = self.dag.unary(UnaryOp::Abs, value);
            self.dag.binary(BinaryOp::Mul, magnitude, rarity)
        };
        let functions: Vec<Expr> = rarities.iter().map(sample).collect();
        let input = self.value(input, env);
        math::interval_select(self.dag, input, thresholds, &functions)
    }

    fn normal_noise(&mut self, id: NoiseId, at: [Expr; 3], [h, k]: [f64; 2]) -> Expr {
        let definition = &self.graph.noises[id];
        let set = |this: &mut Self, set: usize, at| {
            let scale = |layer: Layer| Layer {
                xz_frequency: h * layer.xz_frequency,
                y_frequency: k * layer.y_frequency,
                ..layer
            };
            let layers = || definition.stacks().swap_remove(set).into_iter().map(scale).collect();
            this.stack(StackKey::Noise(id, set, [h.to_bits(), k.to_bits()]), layers, at)
        };
        let first = set(self, 0, at);
        if self.graph.era == Era::Modern {
            return first;
        }
        let stretched = at.map(|coordinate| self.dag.binary(BinaryOp::Mul, coordinate, noise::SECOND_SET));
        let second = set(self, 1, stretched);
        let sum = self.dag.binary(BinaryOp::Add, first, second);
        self.dag.binary(BinaryOp::Mul, sum, definition.old_scale())
    }

    fn stack(&mut self, key: StackKey, layers: impl FnOnce() -> Vec<Layer>, at: [Expr; 3]) -> Expr {
        let (name, octaves) = match key {
            StackKey::Noise(noise, ..) => (self.graph.noises[noise].id.clone(), Octaves::Of(noise)),
            StackKey::Blended(..) => ("old_blended_noise".into(), Octaves::Blended),
        };
        let stacks = &mut self.dag.pool.stacks;
        let stack = intern(&mut self.memo.stacks, key, || {
            let layers = layers();
            self.memo.layers += layers.len();
            stacks.push(Stack { name, octaves, layers })
        });
        self.dag.noise(stack, self.float, at)
    }

    pub(super) fn blended_noise(&mut self, id: NodeId, noise: &BlendedNoise, env: Env) -> Expr {
        let stacks = noise.stacks(self.graph.era);
        let (scales, factors) =
            ([stacks.xz, stacks.y, stacks.xz], [noise.xz_factor, noise.y_factor, noise.xz_factor]);
        let block = match noise.cell {
            Some([width, height]) => {
                [0, 1, 2].map(|i| self.dag.int(IntOp::FloorDiv, env.at[i], [width, height, width][i]))
            }
            None => env.at,
        };
        let at = [0, 1, 2].map(|axis| self.scaled(block[axis], scales[axis]));
        let selector_at = [0, 1, 2].map(|axis| match (self.graph.era, noise.cell) {
            (Era::Old, None) => self.dag.binary(BinaryOp::Div, at[axis], factors[axis]),
            _ => self.scaled(block[axis], scales[axis] / factors[axis]),
        });
        let low = self.stack(StackKey::Blended(id, 0), || stacks.low, at);
        let high = self.stack(StackKey::Blended(id, 1), || stacks.high, at);
        let selector = self.stack(StackKey::Blended(id, 2), || stacks.selector, selector_at);

        let (value, scale) = match self.graph.era {
            Era::Modern => {
                let t = self.dag.binary(BinaryOp::Add, selector, 0.5);
                let t = math::clamp(self.dag, t, 0.0, 1.0);
                (math::lazy_lerp(self.dag, t, low, high), 1.0)
            }
            Era::Old => (self.old_blend(selector, low, high), 1.0 / 65536.0),
        };
        // The value lies between the two stacks, which the interval rules cannot tell.
        if [low, high, selector].iter().all(|&stack| self.dag.is_finite(stack)) {
            let magnitude =
                self.float.round(self.dag[low].bounds.hi.max(self.dag[high].bounds.hi) * scale * 1.0001);
            self.dag.tighten(value, Interval::new(-magnitude, magnitude));
        }
        value
    }

    fn old_blend(&mut self, selector: Expr, low: Expr, high: Expr) -> Expr {
        let zero = self.number(0.0);
        let dag = &mut *self.dag;
        let t = dag.binary(BinaryOp::Div, selector, 10.0);
        let t = dag.binary(BinaryOp::Add, t, 1.0);
        // Dividing by a power of two is multiplying by its reciprocal, to the bit.
        let t = dag.binary(BinaryOp::Mul, t, 0.5);
        let unused = [dag.compare(CompareOp::Le, 1.0, t), dag.compare(CompareOp::Le, t, 0.0)];
        let [low, high] = [(unused[0], low), (unused[1], high)].map(|(unused, stack)| {
            let sum = dag.branch(unused, zero, stack);
            dag.binary(BinaryOp::Mul, sum, 1.0 / 512.0)
        });
        let value = math::clamped_lerp(dag, t, low, high);
        dag.binary(BinaryOp::Mul, value, 1.0 / 128.0)
    }

    pub(super) fn islands(&mut self, env: Env) -> Expr {
        // The old era's void rings are NaN.
        let bounds =
            if self.graph.era == Era::Modern { Interval::new(-0.84375, 0.5625) } else { Interval::UNKNOWN };
        self.dag.opaque(Op::Islands, self.float, &[env.at[0], env.at[2]], bounds)
    }

    pub(super) fn value_noise(
        &mut self,
        name: &Arc<str>,
        period: f64,
        shift: [Option<NodeId>; 2],
        env: Env,
    ) -> Expr {
        let at = [(env.at[0], shift[0]), (env.at[2], shift[1])].map(|(block, shift)| {
            let block = self.scaled(block, 1.0);
            let coordinate = self.dag.binary(BinaryOp::Div, block, period);
            let Some(shift) = shift else { return coordinate };
            let shift = self.dag.convert(Type::F64, self.value(shift, env));
            self.dag.binary(BinaryOp::Add, coordinate, shift)
        });
        let names = &mut self.dag.pool.names;
        let name = intern(&mut self.memo.names, name.clone(), || names.push(name.clone()));
        let value = self.dag.opaque(Op::ValueNoise(name), Type::F32, &at, Interval::new(0.0, 1.0));
        self.dag.convert(self.float, value)
    }
}
