//! Branches that are never taken, and sides of a `min` or `max` that never win.

use super::Adviser;
use super::bounds::shown;
use crate::density::graph::{BinaryKind, Node, NodeId};
use crate::density::host::HookSet;

impl Adviser<'_> {
    pub(super) fn dead_branches(&mut self) {
        let graph = self.graph;
        let declared = graph.ranges(HookSet::ALL);
        let referring = self.containing(|node| matches!(node, Node::Reference { .. }));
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
        self.warn(id, "dead-branch", format!("`{dead}` is never taken: {why}"), &help);
    }

    fn interval_select(&mut self, input: NodeId, thresholds: &[f64], functions: &[NodeId]) {
        let input = self.bounds[input];
        for (index, &function) in functions.iter().enumerate() {
            let from = index.checked_sub(1).map_or(f64::NEG_INFINITY, |before| thresholds[before]);
            let why = match thresholds.get(index) {
                Some(&below) if below == from => format!("the thresholds around it are both {}", shown(from)),
                Some(&below) if input.lo >= below => {
                    format!("`input` is {input}, never below {}", shown(below))
                }
                None if input.may_be_nan => continue,
                _ if input.hi < from => format!("`input` is {input}, and never reaches {}", shown(from)),
                _ => continue,
            };
            let help = "move the thresholds, or remove this function and one of them";
            self.warn(function, "dead-branch", format!("`functions[{index}]` is never taken: {why}"), help);
        }
    }

    fn extreme(&mut self, id: NodeId, kind: BinaryKind, sides: [NodeId; 2]) {
        let bounds = sides.map(|side| self.bounds[side]);
        let Some(lower) = (0..2).find(|&side| bounds[side].hi <= bounds[1 - side].lo) else { return };
        let (name, winner) = if kind == BinaryKind::Min { ("min", lower) } else { ("max", 1 - lower) };
        let [live, dead] = [winner, 1 - winner].map(|side| self.graph.era.operands()[side]);
        let message = format!(
            "`{dead}` never decides this `{name}`: it is {}, and `{live}` is {}",
            bounds[1 - winner],
            bounds[winner]
        );
        self.warn(id, "dead-side", message, &format!("change one side, or write `{live}` alone"));
    }
}
