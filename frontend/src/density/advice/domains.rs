//! Operands that may leave the domain of their node: NaN, and division by zero.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::Adviser;
use super::bounds::Bounds;
use crate::density::blame::Cause;
use crate::density::graph::{BinaryKind, Node, NodeId, UnaryKind};

const KEEP_FROM_ZERO: &str = "keep it away from 0 with `max` or `clamp`, or test it with a `range_choice`";
const KEEP_POSITIVE: &str = "keep it positive with `abs` or `max`, or test it with a `range_choice`";
/// How many of the nodes around a node are searched for a choice that guards it. This keeps the cost linear.
const MOST_GUARDS: usize = 64;

/// The node that holds each one, in the same file.
type Parents = SecondaryMap<NodeId, PackedOption<NodeId>>;

impl Adviser<'_> {
    pub(super) fn undefined_values(&mut self) {
        let graph = self.graph;
        let mut parents = Parents::new();
        for (id, node) in &graph.nodes {
            if !matches!(node, Node::Reference { .. }) {
                graph.children(id).into_iter().for_each(|child| parents[child] = id.into());
            }
        }
        for (id, node) in &graph.nodes {
            let may =
                |operand, test: fn(&Bounds) -> bool| self.guarded(&parents, id, operand).iter().any(test);
            let be_zero = |operand| may(operand, |part| part.has(0.0));
            let be_negative = |operand| may(operand, |part| part.lo < 0.0);
            let is_whole = |value: Bounds| value.is_single() && value.lo.fract() == 0.0;
            let (operand, code, what, help) = match *node {
                Node::Binary(BinaryKind::Div, _, operand) | Node::Unary(UnaryKind::Reciprocal, operand)
                    if be_zero(operand) =>
                {
                    (operand, "division-by-zero", "this may divide by zero: the divisor", KEEP_FROM_ZERO)
                }
                Node::Unary(UnaryKind::Sqrt | UnaryKind::Log, operand) if be_negative(operand) => (
                    operand,
                    "possible-nan",
                    "this is NaN where `input` is negative, and `input`",
                    KEEP_POSITIVE,
                ),
                Node::Unary(UnaryKind::Log, operand) if be_zero(operand) => (
                    operand,
                    "possible-infinity",
                    "the `log` of zero is infinite, and `input`",
                    KEEP_FROM_ZERO,
                ),
                Node::Pow { base, exponent } if !is_whole(self.bounds[exponent]) && be_negative(base) => (
                    base,
                    "possible-nan",
                    "a negative `base` to a fractional power is NaN, and `base`",
                    KEEP_POSITIVE,
                ),
                Node::Pow { base, exponent } if self.bounds[exponent].lo < 0.0 && be_zero(base) => {
                    (base, "division-by-zero", "a negative power may divide by zero: `base`", KEEP_FROM_ZERO)
                }
                Node::YClampedGradient { from_y, to_y, .. } if from_y == to_y => {
                    let message = format!("this is NaN at y = {from_y}, because `from_y` equals `to_y`");
                    self.warn(id, "possible-nan", message, "for a step, set them one block apart");
                    continue;
                }
                _ => continue,
            };
            self.warn_because(
                id,
                Cause::ValuesOf(operand),
                code,
                format!("{what} is {}", self.bounds[operand]),
                help,
            );
        }
    }

    /// The intervals that `operand` can be in where `node` is read, given the choices that lead there.
    fn guarded(&self, parents: &Parents, node: NodeId, operand: NodeId) -> Vec<Bounds> {
        let is_operand = |input| self.rewritten.root(input) == self.rewritten.root(operand);
        let mut parts = vec![self.bounds[operand]];
        let steps = std::iter::successors(Some(node), |&node| parents[node].expand());
        for (branch, chooser) in steps.clone().zip(steps.skip(1)).take(MOST_GUARDS) {
            let allowed = match self.graph.nodes[chooser] {
                Node::RangeChoice {
                    input, min_inclusive: min, max_exclusive: max, when_in_range, ..
                } if branch != input && is_operand(input) => match branch == when_in_range {
                    true => vec![min..max],
                    false => vec![f64::NEG_INFINITY..min.min(max), max..f64::INFINITY],
                },
                Node::IntervalSelect { input, ref thresholds, ref functions } if is_operand(input) => {
                    let Ok(index) = functions.binary_search(&branch) else { continue };
                    let from = index.checked_sub(1).map_or(f64::NEG_INFINITY, |before| thresholds[before]);
                    vec![from..thresholds.get(index).copied().unwrap_or(f64::INFINITY)]
                }
                _ => continue,
            };
            let cut = |part: &Bounds, span: &Range<f64>| {
                let part =
                    Bounds { lo: part.lo.max(span.start), hi: part.hi.min(span.end.next_down()), ..*part };
                (part.lo <= part.hi).then_some(part)
            };
            parts = parts.iter().flat_map(|part| allowed.iter().filter_map(|span| cut(part, span))).collect();
        }
        parts
    }
}
