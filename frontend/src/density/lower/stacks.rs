//! Noises as stacks of octaves, each of which is one instruction.

use orogen_ir::{Axis, BinaryOp, Expr, Octaves, Stack};

use super::{Lowering, intern};
use crate::density::graph::{Era, NodeId, NoiseId};
use crate::density::noise::{Layer, SECOND_SET};

/// A factor for x and z, and another for y.
#[derive(Clone, Copy)]
pub(crate) struct Scales {
    pub xz: f64,
    pub y: f64,
}

impl Scales {
    pub const ONE: Self = Self { xz: 1.0, y: 1.0 };

    pub fn of(self, axis: Axis) -> f64 {
        if axis == Axis::Y { self.y } else { self.xz }
    }
}

/// One of the three stacks of an `old_blended_noise`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum BlendedStack {
    Low,
    High,
    Selector,
}

/// Tells stacks apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StackKey {
    /// A set of a noise's octaves, with the bits of the scales that its frequencies were multiplied by.
    Noise {
        noise: NoiseId,
        set: usize,
        xz_scale: u64,
        y_scale: u64,
    },
    Blended(NodeId, BlendedStack),
}

impl Lowering<'_> {
    /// The noise of a noise file at `at`, with its frequencies multiplied by `scales`.
    pub fn noise(&mut self, noise: NoiseId, at: [Expr; 3], scales: Scales) -> Expr {
        let first = self.octave_set(noise, 0, at, scales);
        if self.graph.era == Era::Modern {
            return first;
        }
        let stretched = at.map(|coordinate| self.dag.binary(BinaryOp::Mul, coordinate, SECOND_SET));
        let second = self.octave_set(noise, 1, stretched, scales);
        let sum = self.dag.binary(BinaryOp::Add, first, second);
        let scale =
            *self.memo.old_scales.entry(noise).or_insert_with(|| self.graph.noises[noise].old_scale());
        self.dag.binary(BinaryOp::Mul, sum, scale)
    }

    /// A stack of the `old_blended_noise` that is being lowered.
    pub fn blended_stack(&mut self, which: BlendedStack, layers: Vec<Layer>, at: [Expr; 3]) -> Expr {
        let stack = || Stack { name: "old_blended_noise".into(), octaves: Octaves::Blended, layers };
        self.stack(StackKey::Blended(self.node, which), stack, at)
    }

    fn octave_set(&mut self, noise: NoiseId, set: usize, at: [Expr; 3], scales: Scales) -> Expr {
        let definition = &self.graph.noises[noise];
        let scale = |layer: Layer| Layer {
            xz_frequency: scales.xz * layer.xz_frequency,
            y_frequency: scales.y * layer.y_frequency,
            ..layer
        };
        let stack = || Stack {
            name: definition.id.clone(),
            octaves: Octaves::Of(noise),
            layers: definition.stacks().swap_remove(set).into_iter().map(scale).collect(),
        };
        let key = StackKey::Noise { noise, set, xz_scale: scales.xz.to_bits(), y_scale: scales.y.to_bits() };
        self.stack(key, stack, at)
    }

    fn stack(&mut self, key: StackKey, make: impl FnOnce() -> Stack, at: [Expr; 3]) -> Expr {
        let stacks = &mut self.dag.pool.stacks;
        let stack = intern(&mut self.memo.stacks, key, || {
            let stack = make();
            self.memo.layers += stack.layers.len();
            stacks.push(stack)
        });
        self.dag.noise(stack, self.float, at)
    }
}
