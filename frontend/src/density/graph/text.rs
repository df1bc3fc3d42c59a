//! A graph as a listing.

use std::fmt::{self, Write};

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::{Era, Graph, Node, NodeId, Spline, SplineId};
use crate::axes::Axis;
use crate::density::host::HookSet;
use crate::density::schema::Holds;
use crate::density::schema::contents::{Content, Contents};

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
        let mut order = Vec::new();
        let mut seen = EntitySet::new();
        let mut work = vec![Visit::Enter(root)];
        while let Some(visit) = work.pop() {
            match visit {
                Visit::Enter(node) if seen.insert(node) => {
                    work.push(Visit::Leave(node));
                    work.extend(self.children(node).into_iter().rev().map(Visit::Enter));
                }
                Visit::Enter(_) => {}
                Visit::Leave(node) => order.push(node),
            }
        }
        order
    }
}

enum Visit {
    Enter(NodeId),
    /// The node's children are done.
    Leave(NodeId),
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
        let axes = graph.axes();
        let ranges = graph.ranges(HookSet::default());
        for (number, node) in graph.post_order(root).into_iter().enumerate() {
            if let Node::Spline { spline, .. } = graph.nodes[node] {
                graph.nested_splines(spline).into_iter().try_for_each(|spline| self.spline(spline))?;
            }
            self.nodes.insert(node, number);
            write!(self.text, "n{number} = ")?;
            self.node(&graph.nodes[node].contents())?;
            write!(self.text, "  ; axes {}, range ", axes[node])?;
            if ranges[node].is_none() {
                self.text.push_str("none");
            } else {
                self.content(Content::number(ranges[node].lo))?;
                self.text.push_str("..");
                self.content(Content::number(ranges[node].hi))?;
            }
            self.text.push('\n');
        }
        Ok(())
    }

    fn node(&mut self, contents: &Contents<'_>) -> fmt::Result {
        self.content(Content::Word(contents.type_id))?;
        for (field, entries) in contents.by_field() {
            if matches!(entries[0].content, Content::Absent | Content::Identity(_) | Content::Expanded(_)) {
                continue;
            }
            for (index, entry) in entries.iter().enumerate() {
                if field.holds == Holds::Point {
                    write!(self.text, " {}=", Axis::ALL[index].name())?;
                } else if index == 0 {
                    write!(self.text, " {}=", field.name)?;
                } else {
                    self.text.push(',');
                }
                self.content(entry.content)?;
            }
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
            self.content(Content::Spline(point.value))?;
            write!(self.text, ", {})", point.derivative)?;
        }
        self.text.write_char('\n')
    }

    fn content(&mut self, content: Content<'_>) -> fmt::Result {
        match content {
            Content::Absent | Content::Identity(_) | Content::Expanded(_) => Ok(()),
            Content::Number(bits) => {
                let value = f64::from_bits(bits);
                if self.graph.era == Era::Modern && f64::from(value as f32) == value {
                    write!(self.text, "{}", value as f32)
                } else {
                    write!(self.text, "{value}")
                }
            }
            Content::Integer(value) => write!(self.text, "{value}"),
            Content::Word(word) => write!(self.text, "{}", word.escape_debug()),
            Content::Child(child) => write!(self.text, "n{}", self.nodes[&child]),
            Content::Noise(noise) => self.text.write_str(&self.graph.noises[noise].id),
            Content::Spline(spline) => match self.graph.splines[spline] {
                Spline::Constant(value) => write!(self.text, "{value}"),
                Spline::Multipoint { .. } => write!(self.text, "s{}", self.splines[&spline]),
            },
        }
    }
}
