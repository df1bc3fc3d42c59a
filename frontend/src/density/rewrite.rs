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
use crate::density::graph::{CacheKind, Era, Graph, Node, NodeId, Spline, SplineId, SplinePoint};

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
    /// The axes of the parsed nodes.
    axes: SecondaryMap<NodeId, Axes>,
    /// The rewritten graph, so far.
    graph: Graph,
    /// The rewritten form of each parsed node so far, without the slices that a parent adds.
    unsliced: Vec<NodeId>,
    /// The rewritten nodes, by the hash of their contents.
    nodes: FxHashMap<u64, SmallVec<[NodeId; 2]>>,
    /// The rewritten splines, by their contents.
    splines: FxHashMap<Vec<u32>, SplineId>,
    /// What each parsed spline became in the node that last held it.
    rewritten_splines: SecondaryMap<SplineId, PackedOption<SplineId>>,
    /// The number of the cache around each rewritten input.
    caches: FxHashMap<NodeId, u32>,
}

impl Rewriter<'_> {
    /// The rewritten form of a parsed node, whose children have theirs already.
    fn node(&mut self, id: NodeId) -> NodeId {
        let axes = self.axes[id];
        let node = match self.parsed.nodes[id] {
            Node::Reference { target, .. } | Node::TerrainShaperSpline { expansion: target, .. } => {
                return self.unsliced[target.as_u32() as usize];
            }
            Node::Cache(CacheKind::Cache, input) | Node::NumberedCache { input, .. } => {
                let input = self.under(Axes::XYZ, input);
                let unused_number = self.caches.len() as u32;
                Node::NumberedCache { number: *self.caches.entry(input).or_insert(unused_number), input }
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
        let mut input = self.unsliced[child.as_u32() as usize];
        let own = self.axes[child];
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
    fn share(&mut self, node: Node, parsed: NodeId) -> NodeId {
        let contents = node.contents();
        let alike = self.nodes.entry(FxBuildHasher.hash_one(&contents)).or_default();
        if let Some(&equal) = alike.iter().find(|&&other| self.graph.nodes[other].contents() == contents) {
            return equal;
        }
        drop(contents);
        let id = self.graph.push(node);
        if let Some(origin) = self.parsed.origin(parsed) {
            self.graph.set_origin(id, origin.clone());
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::density::graph::{BinaryKind, Gradient, Tiling, UnaryKind};

    fn gradient(axis: Axis) -> Node {
        let tiling = Tiling::ClampToEdge;
        Node::Gradient(Gradient {
            axis,
            tiling,
            from_coordinate: 0,
            to_coordinate: 8,
            from_value: 0.0,
            to_value: 1.0,
        })
    }

    /// The listing of the last node, without its comments.
    fn listing(parsed: &Graph) -> Vec<String> {
        let rewritten = rewrite(parsed);
        let text = rewritten.graph.to_text(rewritten.root(parsed.nodes.keys().next_back().unwrap()));
        text.lines().map(|line| line.split("  ;").next().unwrap().to_owned()).collect()
    }

    #[test]
    fn what_lacks_an_axis_of_its_parent_is_sliced_unless_it_is_a_constant_or_a_gradient() {
        let mut graph = Graph::new(Era::Modern, false);
        let [alpha, first, two] =
            [Node::BlendAlpha, gradient(Axis::Y), Node::Constant(2.0)].map(|node| graph.push(node));
        let second = graph.push(Node::Reference { id: "t:two".into(), target: two });
        graph.push(Node::Lerp { alpha, first, second });
        let right = [
            "n0 = blend_alpha",
            "n1 = slice axis=y coordinate=0 input=n0",
            "n2 = gradient axis=y tiling=clamp_to_edge from_coordinate=0 to_coordinate=8 from_value=0 to_value=1",
            "n3 = constant value=2",
            "n4 = lerp alpha=n1 first=n2 second=n3",
        ];
        assert_eq!(listing(&graph), right);
    }

    #[test]
    fn caches_share_a_number_if_their_inputs_have_the_same_bits() {
        let mut graph = Graph::new(Era::Modern, false);
        let [alpha, first, second] = [0.0, -0.0, 0.0].map(|value| {
            let input = graph.push(Node::Constant(value));
            graph.push(Node::Cache(CacheKind::Cache, input))
        });
        graph.push(Node::Lerp { alpha, first, second });
        let right = [
            "n0 = constant value=0",
            "n1 = cache number=0 input=n0",
            "n2 = constant value=-0",
            "n3 = cache number=1 input=n2",
            "n4 = lerp alpha=n1 first=n3 second=n1",
        ];
        assert_eq!(listing(&graph)[..5], right);
    }

    #[test]
    fn a_splines_coordinates_are_sliced_against_the_whole_spline() {
        let mut graph = Graph::new(Era::Modern, false);
        let mut value = graph.splines.push(Spline::Constant(0.5));
        for coordinate in [Node::BlendAlpha, Node::Beardifier].map(|node| graph.push(node)) {
            let points = [SplinePoint { location: 1.0, value, derivative: 2.0 }].into();
            value = graph.splines.push(Spline::Multipoint { coordinate, points });
        }
        graph.push(Node::Spline { spline: value, limits: None });
        let right = [
            "n0 = blend_alpha",
            "n1 = slice axis=y coordinate=0 input=n0",
            "n2 = beardifier",
            "s0 = over n1 (1, 0.5, 2)",
            "s1 = over n2 (1, s0, 2)",
            "n3 = spline spline=s1",
        ];
        assert_eq!(listing(&graph), right);
    }

    #[test]
    fn the_old_era_is_inlined_and_never_sliced() {
        let mut graph = Graph::new(Era::Old, false);
        let target = graph.push(Node::EndIslands);
        let input = graph.push(Node::Reference { id: "t:islands".into(), target });
        graph.push(Node::Cache(CacheKind::Flat, input));
        assert_eq!(listing(&graph), ["n0 = end_islands", "n1 = flat_cache input=n0"]);
    }

    #[test]
    fn a_deep_graph_that_doubles_at_each_level_stays_small_on_a_small_stack() {
        let work = || {
            let mut graph = Graph::new(Era::Modern, false);
            (0..20_000).fold(graph.push(Node::Beardifier), |below, _| {
                let [left, right] = [(); 2].map(|()| graph.push(Node::Unary(UnaryKind::Abs, below)));
                graph.push(Node::Binary(BinaryKind::Add, left, right))
            });
            listing(&graph).len()
        };
        assert_eq!(
            std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap(),
            40_001
        );
    }
}
