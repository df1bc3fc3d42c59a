//! Recipes, from each of which a pack of any size can be made.

pub mod dimension;
pub mod graph;

use std::fmt;

use self::dimension::DimensionRecipe;
use self::graph::GraphRecipe;

/// A pack, but for its size.
#[derive(Clone, Debug)]
pub enum Recipe {
    /// One large density function.
    Graph(GraphRecipe),
    /// A dimension with many rules, biomes or carvers.
    Dimension(DimensionRecipe),
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Graph(graph) => write!(f, "game {}, {:?}", graph.game, graph.layers),
            Self::Dimension(dimension) => write!(f, "{dimension:?}"),
        }
    }
}
