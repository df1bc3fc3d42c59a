//! A graph as its author sees it: named functions that refer to one another.

use std::collections::{HashMap, HashSet};

use orogen_frontend::density::graph::{Graph, Node, NodeId};
use orogen_frontend::load::NamedFunction;

/// A function with a name: a file, or an entry of the settings.
pub(super) struct Part {
    pub name: String,
    pub root: NodeId,
    /// The nodes that are written in it, in the order of the text.
    pub nodes: Vec<NodeId>,
    pub references: Vec<Link>,
}

/// A reference from one part to another.
pub(super) struct Link {
    pub node: NodeId,
    /// The index of the part that it names.
    pub target: usize,
}

/// A part for each file and then for each entry, so that every part follows those that it refers to.
pub(super) fn outline(
    graph: &Graph,
    files: &[NamedFunction],
    entries: impl IntoIterator<Item = (String, NodeId)>,
) -> Vec<Part> {
    let indices: HashMap<&str, usize> = files.iter().map(|file| file.id.as_str()).zip(0..).collect();
    let part = |(name, root)| {
        let mut part = Part { name, root, nodes: Vec::new(), references: Vec::new() };
        let mut stack = vec![root];
        let mut seen = HashSet::new();
        while let Some(node) = stack.pop() {
            if !seen.insert(node) {
                continue;
            }
            part.nodes.push(node);
            match &graph.nodes()[node] {
                Node::Reference { id, .. } => {
                    part.references.extend(indices.get(&**id).map(|&target| Link { node, target }))
                }
                _ => stack.extend(graph.children(node).into_iter().rev()),
            }
        }
        part
    };
    files.iter().map(|file| (file.id.clone(), file.node)).chain(entries).map(part).collect()
}
