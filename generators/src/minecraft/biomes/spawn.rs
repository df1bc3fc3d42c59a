//! The game's search for a climate to start in.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use orogen_frontend::biome::{SpawnCost, SpawnSearch, SpawnTarget, quantise};
use orogen_frontend::density::graph::Mode;
use orogen_runtime::{Context, Error, MultiSampler, Program};

/// How far each pass looks from the best place so far, and the blocks between the places that it tries.
const PASSES: [(u16, u16); 2] = [(2048, 512), (512, 32)];

/// The places whose climates are read at once.
const BATCH: usize = 128;

/// The steps from a pass's centre to each place that it tries, in order. The centre is first.
static OFFSETS: LazyLock<[Vec<[i32; 2]>; 2]> = LazyLock::new(|| PASSES.map(rings));

fn rings((reach, step): (u16, u16)) -> Vec<[i32; 2]> {
    let mut offsets = vec![[0, 0]];
    for radius in (step..=reach).step_by(step.into()).map(f32::from) {
        let mut angle = 0f32;
        while f64::from(angle) <= TAU {
            let (sine, cosine) = libm::sincos(angle.into());
            offsets.push([sine, cosine].map(|share| (share * f64::from(radius)) as i32));
            angle += f32::from(step) / radius;
        }
    }
    offsets
}

/// A dimension's spawn search, ready for any seed.
pub struct SpawnFinder {
    functions: Option<MultiSampler>,
    search: SpawnSearch,
}

impl SpawnFinder {
    /// The search `search`, whose functions are in `program`.
    pub fn new(program: &Program, search: SpawnSearch) -> Self {
        let roots = Some(&search.functions).filter(|roots| !roots.is_empty());
        Self { functions: roots.map(|roots| program.samplers(roots, Mode::Bare)), search }
    }

    /// The x and z of the block on which the search ends.
    ///
    /// # Errors
    /// If a limit is passed, or the work is cancelled.
    pub fn find(&self, context: &mut Context) -> Result<[i32; 2], Error> {
        let mut best = [0, 0];
        // With nothing to test every place fits alike, and none is nearer than the origin.
        let Some(functions) = &self.functions else { return Ok(best) };
        let mut values = Vec::new();
        for offsets in &*OFFSETS {
            let [centre_x, centre_z] = best;
            let mut least = i64::MAX;
            for offsets in offsets.chunks(BATCH) {
                let places = offsets.iter().map(|[x, z]| [centre_x + x, centre_z + z]);
                let blocks: Vec<_> = places.clone().map(|[x, z]| [x & !3, 0, z & !3]).collect();
                values.resize(self.search.functions.len() * blocks.len(), 0.0);
                functions.sample_many(context, &blocks, &mut values)?;
                for (number, place) in places.enumerate() {
                    let cost = self.cost(place, |function| values[function * blocks.len() + number]);
                    if cost < least {
                        least = cost;
                        best = place;
                    }
                }
            }
        }
        Ok(best)
    }

    /// `value` gives each function's value at the place. The sums wrap as the game's do.
    fn cost(&self, [x, z]: [i32; 2], value: impl Fn(usize) -> f64) -> i64 {
        let misfit = |target: &SpawnTarget| {
            let misfits = target.wanted.iter().map(|&(at, span)| span.misfit(quantise(value(at) as f32)));
            misfits.fold(target.handicap, i64::wrapping_add)
        };
        let misfit = self.search.targets.iter().map(misfit).min().unwrap_or(0);
        let distance = i64::from(x).pow(2) + i64::from(z).pow(2);
        match self.search.cost {
            SpawnCost::FitFirst => misfit.wrapping_mul(2048 * 2048).wrapping_add(distance),
            SpawnCost::Quartic => {
                // At 2,500 blocks out, the way counts as much as a climate that is wrong by 1.
                let share = distance as f64 / (2500.0 * 2500.0);
                misfit.wrapping_add((1e8 * (share * share)) as i64)
            }
        }
    }
}
