//! A graph as a listing.

use std::fmt::{self, Write};

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::fields::Field;
use super::{Era, Graph, Node, NodeId, Spline, SplineId};
use crate::density::host::HookSet;

impl Graph {
    /// The nodes under `root`, one a line and each after those that it reads, with its axes and its
    /// declared range. They are numbered afresh, so the text does not depend on what else the graph holds.
    pub fn to_text(&self, root: NodeId) -> String {
        let mut listing = Listing {
            graph: self,
            nodes: FxHashMap::default(),
            splines: FxHashMap::default(),
            text: String::new(),
        };
        listing.write(root).expect("a string takes any text");
        listing.text
    }

    /// The nodes under `root`, depth first, children before their parent.
    fn post_order(&self, root: NodeId) -> Vec<NodeId> {
        let (mut order, mut seen) = (Vec::new(), EntitySet::new());
        let mut work = vec![(root, false)];
        while let Some((node, children_done)) = work.pop() {
            if children_done {
                order.push(node);
            } else if seen.insert(node) {
                work.push((node, true));
                work.extend(self.children(node).into_iter().rev().map(|child| (child, false)));
            }
        }
        order
    }
}

struct Listing<'a> {
    graph: &'a Graph,
    /// The numbers of the nodes and splines listed so far.
    nodes: FxHashMap<NodeId, usize>,
    splines: FxHashMap<SplineId, usize>,
    text: String,
}

impl Listing<'_> {
    fn write(&mut self, root: NodeId) -> fmt::Result {
        let graph = self.graph;
        let (axes, ranges) = (graph.axes(), graph.ranges(HookSet::default()));
        for (number, node) in graph.post_order(root).into_iter().enumerate() {
            if let Node::Spline { spline, .. } = graph.nodes[node] {
                graph.nested_splines(spline).into_iter().try_for_each(|spline| self.spline(spline))?;
            }
            self.nodes.insert(node, number);
            write!(self.text, "n{number} = ")?;
            let mut previous = "type";
            for (index, (name, field)) in graph.nodes[node].fields().into_iter().enumerate() {
                if matches!(field, Field::Absent | Field::Identity(_)) {
                    continue;
                }
                if name != previous {
                    write!(self.text, " {name}=")?;
                } else if index > 0 {
                    self.text.push(',');
                }
                previous = name;
                self.field(field)?;
            }
            write!(self.text, "  ; axes {}, range ", axes[node])?;
            if ranges[node].is_none() {
                self.text.push_str("none");
            } else {
                self.field(ranges[node].lo.into())?;
                self.text.push_str("..");
                self.field(ranges[node].hi.into())?;
            }
            self.text.push('\n');
        }
        Ok(())
    }

    /// Lists a spline's points as `(location, value, derivative)`, unless it is a number or already listed.
    fn spline(&mut self, id: SplineId) -> fmt::Result {
        let Spline::Multipoint { coordinate, ref points } = self.graph.splines[id] else { return Ok(()) };
        if self.splines.contains_key(&id) {
            return Ok(());
        }
        let number = self.splines.len();
        self.splines.insert(id, number);
        write!(self.text, "s{number} = over n{}", self.nodes[&coordinate])?;
        for point in points {
            write!(self.text, " ({}, ", point.location)?;
            self.field(Field::Spline(point.value))?;
            write!(self.text, ", {})", point.derivative)?;
        }
        self.text.write_char('\n')
    }

    fn field(&mut self, field: Field<'_>) -> fmt::Result {
        match field {
            Field::Absent | Field::Identity(_) => Ok(()),
            Field::Number(bits) => {
                let value = f64::from_bits(bits);
                if self.graph.era == Era::Modern && f64::from(value as f32) == value {
                    write!(self.text, "{}", value as f32)
                } else {
                    write!(self.text, "{value}")
                }
            }
            Field::Integer(value) => write!(self.text, "{value}"),
            Field::Word(word) => write!(self.text, "{}", word.escape_debug()),
            Field::Child(child) => write!(self.text, "n{}", self.nodes[&child]),
            Field::Noise(noise) => self.text.write_str(&self.graph.noises[noise].id),
            Field::Spline(spline) => match self.graph.splines[spline] {
                Spline::Constant(value) => write!(self.text, "{value}"),
                Spline::Multipoint { .. } => write!(self.text, "s{}", self.splines[&spline]),
            },
        }
    }
}
