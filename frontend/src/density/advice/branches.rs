//! Branches that are never taken, and sides of a `min` or `max` that never win.

use super::Adviser;
use super::bounds::{Bounds, shown};
use crate::density::blame::Cause;
use crate::density::graph::{BinaryKind, Node, NodeId};
use crate::density::host::HookSet;
use crate::density::schema::contents::Word;
use crate::density::schema::rows::{LEFT, RIGHT};

impl Adviser<'_> {
    pub(super) fn dead_branches(&mut self) {
        let graph = self.graph;
        let declared = graph.ranges(HookSet::ALL);
        let referring = graph.containing(|node| matches!(node, Node::Reference { .. }));
        for (id, node) in &graph.nodes {
            // A number in a file of its own is a setting, which the pack's users are meant to change.
            let is_setting = |node: NodeId| referring.contains(node) && self.bounds[node].is_single();
            match *node {
                Node::RangeChoice { input, min_inclusive, max_exclusive, .. } if !is_setting(input) => {
                    self.range_choice(id, input, min_inclusive, max_exclusive);
                }
                Node::IntervalSelect { input, ref thresholds, ref functions } if !is_setting(input) => {
                    self.interval_select(input, thresholds, functions);
                }
                // Every load warns of the sides that the game itself finds apart.
                Node::Binary(kind @ (BinaryKind::Min | BinaryKind::Max), left, right)
                    if !(is_setting(left)
                        || is_setting(right)
                        || declared[left].is_apart(declared[right])) =>
                {
                    self.extreme(id, kind, [left, right]);
                }
                _ => {}
            }
        }
    }

    fn range_choice(&mut self, id: NodeId, input: NodeId, min: f64, max: f64) {
        let cause = Cause::ValuesOf(input);
        let input = self.bounds[input];
        let (dead, live) = if min >= max || input.hi < min || input.lo >= max {
            ("when_in_range", "when_out_of_range")
        } else if min <= input.lo && input.hi < max && !input.may_be_nan {
            ("when_out_of_range", "when_in_range")
        } else {
            return;
        };
        let range = format!("the range from {} to {}", shown(min), shown(max));
        let why = if min >= max {
            format!("{range} is empty")
        } else {
            format!("`input` is {input}, against {range}")
        };
        let help = format!("change the range, or write `{live}` alone");
        self.warn_because(id, cause, "dead-branch", format!("`{dead}` is never taken: {why}"), &help);
    }

    fn interval_select(&mut self, input: NodeId, thresholds: &[f64], functions: &[NodeId]) {
        let cause = Cause::ValuesOf(input);
        let input = self.bounds[input];
        for (index, &function) in functions.iter().enumerate() {
            let from = index.checked_sub(1).map_or(f64::NEG_INFINITY, |before| thresholds[before]);
            let why = match thresholds.get(index) {
                Some(&below) if below == from => format!("the thresholds around it are both {}", shown(from)),
                Some(&below) if input.lo >= below => {
                    format!("`input` is {input}, never below {}", shown(below))
                }
                // NaN takes the last function.
                None if input.may_be_nan => continue,
                _ if input.hi < from => format!("`input` is {input}, and never reaches {}", shown(from)),
                _ => continue,
            };
            let help = "move the thresholds, or remove this function and one of them";
            self.warn_because(
                function,
                cause,
                "dead-branch",
                format!("`functions[{index}]` is never taken: {why}"),
                help,
            );
        }
    }

    fn extreme(&mut self, id: NodeId, kind: BinaryKind, [left, right]: [NodeId; 2]) {
        let left = Side { key: LEFT.key(self.graph.era), bounds: self.bounds[left] };
        let right = Side { key: RIGHT.key(self.graph.era), bounds: self.bounds[right] };
        let (lower, upper) = if left.bounds.hi <= right.bounds.lo {
            (left, right)
        } else if right.bounds.hi <= left.bounds.lo {
            (right, left)
        } else {
            return;
        };
        let (live, dead) = if kind == BinaryKind::Min { (lower, upper) } else { (upper, lower) };
        let message = format!(
            "`{}` never decides this `{}`: it is {}, and `{}` is {}",
            dead.key,
            kind.word(),
            dead.bounds,
            live.key,
            live.bounds
        );
        self.warn(id, "dead-side", message, &format!("change one side, or write `{}` alone", live.key));
    }
}

/// An operand of a `min` or `max`.
struct Side {
    key: &'static str,
    bounds: Bounds,
}
