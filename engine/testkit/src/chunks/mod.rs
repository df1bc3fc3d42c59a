//! Whole chunks of a random dimension: the fast steps against the plain ones.

mod check;
mod shrink;

use std::collections::BTreeMap;
use std::fmt;

use orogen_frontend::terrain::Step;
use orogen_frontend::version::GameVersion;
use orogen_generators::minecraft::Piece;
use serde_json::Value;

pub use self::check::{Seen, agree};
pub(crate) use self::check::{compare, terrain};
pub use self::shrink::run;
use crate::setup::Setup;

/// A pack with one dimension, and a sequence of its chunks.
#[derive(Clone, Debug)]
pub struct ChunkCase {
    /// Whose rules apply.
    pub game: GameVersion,
    /// The pack's files by path. Its dimension is the overworld.
    pub files: BTreeMap<String, Value>,
    /// The world's seed.
    pub seed: i64,
    /// Made in this order, all by one worker.
    pub visits: Vec<Visit>,
    /// What evaluates the densities under the plain steps, which give the right chunks.
    pub oracle: Setup,
    /// What is compared with them.
    pub setups: Vec<Setup>,
}

/// One call to a worker.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The chunk's coordinates.
    pub position: [i32; 2],
    /// Its last step.
    pub step: Step,
    /// What the beardifier is given, if there is one.
    pub structure: Option<Piece>,
}

impl fmt::Display for ChunkCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "game {}, seed {}, plain steps on {}", self.game, self.seed, self.oracle)?;
        self.files.iter().try_for_each(|(path, json)| writeln!(f, "{path} = {json}"))?;
        self.visits.iter().enumerate().try_for_each(|(index, visit)| writeln!(f, "visit {index}: {visit:?}"))
    }
}
