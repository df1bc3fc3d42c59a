//! Where the difference between two terrains starts.

use std::collections::{BTreeSet, HashMap};

use orogen_frontend::density::graph::Mode;
use orogen_runtime::{Context, Program, Volume};

use super::outline::{Part, outline};
use super::reference_program;
use crate::{Error, Terrain};

/// Between the two eras all values differ in their last digits, so only more than this share counts.
const ROUNDING: f64 = 1e-3;
/// Masks a coordinate down to a multiple of 16.
const SECTION_CORNER: i32 = !15;

/// A named function whose values differ, although those of the functions that it refers to do not.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Its id, or its path in the noise settings.
    pub name: String,
    /// A block where it differs.
    pub block: [i32; 3],
    /// Its two values there.
    pub values: [f64; 2],
}

/// The deepest functions, of those that both terrains name, whose values differ at any of `blocks`.
///
/// They are read as a chunk reads them. The two eras snap and interpolate in different places, so between them
/// each block is moved to a corner of its section, where neither does.
pub fn origins(terrains: [&Terrain; 2], seed: i64, blocks: &[[i32; 3]]) -> Result<Vec<Origin>, Error> {
    let [before, after] = terrains.map(parts);
    let mut readers = [Reader::new(terrains[0], seed)?, Reader::new(terrains[1], seed)?];
    let same_era = terrains[0].precision() == terrains[1].precision();
    let agree = |[a, b]: [f64; 2]| {
        let close = !same_era && (a - b).abs() <= ROUNDING * a.abs().min(b.abs()).max(1.0);
        a == b || (a.is_nan() && b.is_nan()) || close
    };

    let before: HashMap<_, _> = before.iter().map(|part| (&part.name, part)).collect();
    let mut origins = Vec::new();
    // For each part so far, whether it differs or refers to one that does.
    let mut affected = Vec::with_capacity(after.len());
    for part in &after {
        let inherits = part.references.iter().any(|link| affected[link.target]);
        let found = origins.len();
        if let Some(old) = before.get(&part.name).filter(|_| !inherits) {
            for &block in blocks {
                let block = if same_era { block } else { block.map(|at| at & SECTION_CORNER) };
                let values = [readers[0].value(old, block)?, readers[1].value(part, block)?];
                if !agree(values) {
                    origins.push(Origin { name: part.name.clone(), block, values });
                    break;
                }
            }
        }
        affected.push(inherits || origins.len() > found);
    }
    Ok(origins)
}

/// The paths of the files that only one terrain reads, or that the two read with different contents.
pub fn changed_files([before, after]: [&Terrain; 2]) -> Vec<String> {
    let paths: BTreeSet<_> = before.files().keys().chain(after.files().keys()).collect();
    paths.into_iter().filter(|&path| before.files().get(path) != after.files().get(path)).cloned().collect()
}

fn parts(terrain: &Terrain) -> Vec<Part> {
    let graph = terrain.0.terrain.program().graph();
    let settings = terrain.0.terrain.settings();
    let entries = settings.entries.iter().filter_map(|(entry, &node)| Some((entry.path(graph.era)?, node)));
    outline(graph, &terrain.0.named, entries)
}

struct Reader {
    program: Program,
    context: Context,
}

impl Reader {
    fn new(terrain: &Terrain, seed: i64) -> Result<Self, Error> {
        let compiled = terrain.0.terrain.program();
        let program = reference_program(compiled.graph().clone(), &compiled.options().limits)?;
        let seed = terrain.inner().graph().own_seed.unwrap_or(seed);
        Ok(Self { context: program.seed(seed).context(), program })
    }

    fn value(&mut self, part: &Part, block: [i32; 3]) -> Result<f64, Error> {
        let volume = Volume::new(block, [1; 3], [1; 3])?;
        let mut value = [0.0];
        self.program.sampler(part.root, Mode::Cell).fill(&mut self.context, &volume, &mut value)?;
        Ok(value[0])
    }
}
