//! The game's rewrites.

use crate::graph::{Graph, NodeId};

/// A graph after the game's rewrites.
#[derive(Clone, Debug)]
pub struct Rewritten {
    /// The nodes. Equal ones are shared, and none is a reference.
    pub graph: Graph,
}

impl Rewritten {
    /// The rewritten form of a parsed node, taken as a root.
    pub fn root(&self, _parsed: NodeId) -> NodeId {
        unimplemented!()
    }
}

/// Rewrites every node of `parsed`.
pub fn rewrite(_parsed: &Graph) -> Rewritten {
    unimplemented!()
}
