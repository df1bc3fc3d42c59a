//! The density that structures add.

use orogen_generators::minecraft::{self, Piece};

use crate::{Field, Precision};

/// The game's adjustment of terrain around structures, ready to be [`Hooks::beardifier`](crate::Hooks::beardifier).
///
/// ```
/// # use std::sync::Arc;
/// use orogen::{Adaptation, Beardifier, Hooks, Options, Packs, Piece};
///
/// let terrain = Packs::embedded().terrain(&Options::default())?;
/// let vault = Piece::new([4, 280, 4], [11, 285, 11], 0, Adaptation::Encapsulate);
/// let mut hooks = Hooks::default();
/// hooks.beardifier = Some(Arc::new(Beardifier::new(terrain.precision(), vec![vault], Vec::new())));
///
/// let mut filler = terrain.filler(42);
/// filler.set_hooks(hooks);
/// assert!(filler.blocks([0, 0])?.get([8, 282, 8]).unwrap().is_solid());
/// # Ok::<(), orogen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Beardifier(minecraft::Beardifier);

impl Beardifier {
    /// From the structure pieces near a chunk and the blocks of their jigsaw junctions, both in the game's order.
    pub fn new(precision: Precision, pieces: Vec<Piece>, junctions: Vec<[i32; 3]>) -> Self {
        Self(minecraft::Beardifier::new(precision, pieces, junctions))
    }
}

impl Field for Beardifier {
    fn sample(&self, block: [i32; 3]) -> f64 {
        self.0.sample(block)
    }

    fn bounds(&self, min: [i32; 3], max: [i32; 3]) -> Option<[f64; 2]> {
        self.0.bounds(min, max)
    }
}
