//! The game's rewrites.
//!
//! References are inlined and equal nodes are shared. Under 26.3, caches are also numbered, and a node is
//! sliced at 0 on each axis that its parent has and it lacks. Nothing is folded: what is a literal constant
//! afterwards is what the game takes for one.

use std::hash::BuildHasher;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::axes::{Axes, Axis};
use crate::graph::{CacheKind, Era, Graph, Node, NodeId, Spline, SplineId, SplinePoint};

/// A graph after the game's rewrites.
#[derive(Clone, Debug)]
pub struct Rewritten {
    /// The nodes. Equal ones are shared, and none is a reference.
    pub graph: Graph,
    roots: Vec<NodeId>,
}

impl Rewritten {
    /// The rewritten form of a parsed node, taken as a root.
    pub fn root(&self, parsed: NodeId) -> NodeId {
        self.roots[parsed.as_u32() as usize]
    }
}

/// Rewrites every node of `parsed`.
pub fn rewrite(parsed: &Graph) -> Rewritten {
    let mut graph = Graph::new(parsed.era, parsed.legacy_random_source);
    graph.noises = parsed.noises.clone();
    let mut rewriter = Rewriter {
        parsed,
        axes: parsed.axes(),
        graph,
        unsliced: Vec::with_capacity(parsed.nodes.len()),
        nodes: FxHashMap::default(),
        splines: FxHashMap::default(),
        rewritten_splines: SecondaryMap::new(),
        caches: FxHashMap::default(),
    };
    let root = |node| {
        let unsliced = rewriter.node(node);
        rewriter.unsliced.push(unsliced);
        rewriter.under(Axes::XYZ, node)
    };
    let roots = parsed.nodes.keys().map(root).collect();
    Rewritten { graph: rewriter.graph, roots }
}

struct Rewriter<'a> {
    parsed: &'a Graph,
    /// Of the parsed nodes.
    axes: SecondaryMap<NodeId, Axes>,
    graph: Graph,
    /// The rewritten form of each parsed node so far, without the slices that a parent adds.
    unsliced: Vec<NodeId>,
    /// The rewritten nodes, by the hash of their fields.
    nodes: FxHashMap<u64, SmallVec<[NodeId; 2]>>,
    /// The rewritten splines, by their contents.
    splines: FxHashMap<Vec<u32>, SplineId>,
    /// What each parsed spline became in the node that last held it.
    rewritten_splines: SecondaryMap<SplineId, PackedOption<SplineId>>,
    /// The number of the cache around each rewritten input.
    caches: FxHashMap<NodeId, u32>,
}

impl Rewriter<'_> {
    fn node(&mut self, id: NodeId) -> NodeId {
        let axes = self.axes[id];
        let node = match self.parsed.nodes[id] {
            Node::Reference { target, .. } | Node::TerrainShaperSpline { expansion: target, .. } => {
                return self.unsliced[target.as_u32() as usize];
            }
            Node::Cache(CacheKind::Cache | CacheKind::Prepared(_), input) => {
                let (input, next) = (self.under(Axes::XYZ, input), self.caches.len() as u32);
                Node::Cache(CacheKind::Prepared(*self.caches.entry(input).or_insert(next)), input)
            }
            Node::Spline { spline, limits } => Node::Spline { spline: self.spline(spline, axes), limits },
            ref node => {
                let mut node = node.clone();
                node.replace_children(|child| self.under(axes, child));
                node
            }
        };
        self.share(node, id)
    }

    /// The parsed node `child` as a parent with the axes `above` reads it.
    fn under(&mut self, above: Axes, child: NodeId) -> NodeId {
        let (mut input, own) = (self.unsliced[child.as_u32() as usize], self.axes[child]);
        if self.graph.era == Era::Modern
            && !matches!(self.graph.nodes[input], Node::Constant(_) | Node::Gradient(_))
        {
            for axis in Axis::ALL.into_iter().filter(|&axis| above.has(axis) && !own.has(axis)) {
                input = self.share(Node::Slice { axis, coordinate: 0, input }, child);
            }
        }
        input
    }

    /// The rewritten node that equals `node`. A new one takes its place in the files from `parsed`.
    fn share(&mut self, node: Node, _parsed: NodeId) -> NodeId {
        let fields = node.fields();
        let alike = self.nodes.entry(FxBuildHasher.hash_one(&fields)).or_default();
        if let Some(&equal) = alike.iter().find(|&&other| self.graph.nodes[other].fields() == fields) {
            return equal;
        }
        drop(fields);
        let id = self.graph.push(node);
        alike.push(id);
        id
    }

    /// Rewrites the spline of a node that has the axes `above`.
    fn spline(&mut self, root: SplineId, above: Axes) -> SplineId {
        for id in self.parsed.nested_splines(root) {
            let (spline, contents) = match self.parsed.splines[id] {
                Spline::Constant(value) => (Spline::Constant(value), vec![value.to_bits()]),
                Spline::Multipoint { coordinate, ref points } => {
                    let coordinate = self.under(above, coordinate);
                    let rewrite =
                        |point: &SplinePoint| SplinePoint { value: self.rewritten(point.value), ..*point };
                    let points: Box<[_]> = points.iter().map(rewrite).collect();
                    let words = |point: &SplinePoint| {
                        [point.location.to_bits(), point.value.as_u32(), point.derivative.to_bits()]
                    };
                    let contents = points.iter().flat_map(words).chain([coordinate.as_u32()]).collect();
                    (Spline::Multipoint { coordinate, points }, contents)
                }
            };
            let shared = *self.splines.entry(contents).or_insert_with(|| self.graph.splines.push(spline));
            self.rewritten_splines[id] = shared.into();
        }
        self.rewritten(root)
    }

    fn rewritten(&self, spline: SplineId) -> SplineId {
        self.rewritten_splines[spline].expect("a spline's values come before it")
    }
}
