//! Splines whose points are out of order.

use super::Adviser;
use super::bounds::first_descent;
use crate::density::graph::{Node, Spline};
use crate::source::json::Value;

impl Adviser<'_> {
    pub(super) fn unsorted_splines(&mut self) {
        let graph = self.graph;
        for (id, node) in &graph.nodes {
            let (&Node::Spline { spline, .. }, Some(origin)) = (node, graph.origin(id)) else { continue };
            // A terrain shaper's splines are not written in its node.
            let mut work = vec![(spline, origin.value().get("spline"))];
            while let Some((spline, written)) = work.pop() {
                let Spline::Multipoint { points, .. } = &graph.splines[spline] else { continue };
                let written: Vec<_> = written
                    .and_then(|spline| spline.get("points"))
                    .into_iter()
                    .flat_map(Value::items)
                    .collect();
                let member = |index: usize, key| written.get(index)?.get(key);
                if let Some(index) = first_descent(&graph.splines[spline]) {
                    let [before, here] = [index - 1, index].map(|index| points[index].location);
                    let message =
                        format!("the points of this spline are unsorted: {here} comes after {before}");
                    let at = member(index, "location").unwrap_or(origin.value());
                    let help =
                        "sort them by `location`: the game finds a point by bisection, and will miss some";
                    self.warn_at(at, "unsorted-spline", message, help);
                }
                work.extend(
                    points.iter().enumerate().rev().map(|(i, point)| (point.value, member(i, "value"))),
                );
            }
        }
    }
}
