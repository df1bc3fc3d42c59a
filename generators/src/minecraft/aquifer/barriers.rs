//! The barriers that keep pools of different levels or fluids apart.
//!
//! A block is a barrier if its density and the pressure of any pair of its pools add up to more than zero. An open
//! block's density is not above zero, so only a positive pressure counts. Since rounding is monotonic, only the
//! greatest does.

use orogen_runtime::{Context, Error, Sampler, Volume};

use super::ranking::{CANDIDATES, Rank};
use super::{BLUR, NOISY_SLOPE, WATER_ON_LAVA, likeness, slope};
use crate::minecraft::fluids::Pool;
use crate::minecraft::planes::Planes;
use crate::minecraft::probe::{Batch, Exact, Spot};

/// No barrier stands this many blocks or more above the higher of two levels: there the [`slope`] is below
/// −[`NOISY_SLOPE`], so the pressure is negative whatever the noise.
pub(super) const REACH: i32 = 5;

/// An open block that may be a barrier.
struct Suspect {
    column: usize,
    y: i32,
    /// The greatest pressure of any pair of pools so far.
    pressure: f64,
}

/// The pressure between two pools, which still lacks its noise.
struct Wall {
    suspect: usize,
    weight: f64,
    slope: f64,
}

#[derive(Default)]
pub(super) struct Barriers {
    suspects: Vec<Suspect>,
    /// In the order of their suspects.
    walls: Vec<Wall>,
    batch: Batch,
}

impl Suspect {
    fn spot(&self, min_y: i32) -> Spot {
        Spot { column: self.column, rise: (self.y - min_y) as usize }
    }
}

impl Barriers {
    pub fn clear(&mut self) {
        self.suspects.clear();
        self.walls.clear();
    }

    /// Notes a block whose two nearest sites are within [`BLUR`] of each other, if its pools press on it.
    #[inline]
    pub fn consider(&mut self, column: usize, y: i32, nearest: [Rank; 3], pools: &[Pool; CANDIDATES]) {
        let distances = nearest.map(|rank| rank.squared_distance);
        let pools = nearest.map(|rank| pools[rank.candidate]);
        let suspect = self.suspects.len();
        let walls_before = self.walls.len();
        let mut pressure = 0.0f64;
        for (near, far) in [(0, 1), (0, 2), (1, 2)] {
            if distances[far] - distances[near] >= BLUR || pools[near] == pools[far] {
                continue;
            }
            let mut weight = likeness(distances[0], distances[1]);
            if far == 2 {
                weight *= likeness(distances[near], distances[far]);
            }
            if pools[near].at(y).meets_as_water_and_lava(pools[far].at(y)) {
                pressure = pressure.max(weight * WATER_ON_LAVA);
            } else if pools[near].level != pools[far].level {
                match slope(y, pools[near].level, pools[far].level) {
                    slope if slope > NOISY_SLOPE => pressure = pressure.max(weight * (2.0 * slope)),
                    slope if slope >= -NOISY_SLOPE => self.walls.push(Wall { suspect, weight, slope }),
                    _ => {}
                }
            }
        }
        if pressure > 0.0 || self.walls.len() > walls_before {
            self.suspects.push(Suspect { column, y, pressure });
        }
    }

    /// Completes the pressures, and drops the suspects that have none.
    pub fn add_noise(
        &mut self,
        barrier: &Sampler,
        volume: &Volume,
        context: &mut Context,
    ) -> Result<(), Error> {
        let by_suspect = || self.walls.chunk_by(|a, b| a.suspect == b.suspect);
        let noisy = by_suspect().map(|walls| walls[0].suspect);
        let points =
            noisy.map(|suspect| (suspect, self.suspects[suspect].spot(volume.min()[1]).block(volume)));
        let noises = self.batch.of(points).sample(barrier, context)?;
        for ((suspect, noise), walls) in noises.zip(by_suspect()) {
            let pressure = &mut self.suspects[suspect].pressure;
            for wall in walls {
                // `max` drops a NaN, which builds no barrier.
                *pressure = pressure.max(wall.weight * (2.0 * (noise + wall.slope)));
            }
        }
        self.suspects.retain(|suspect| suspect.pressure > 0.0);
        Ok(())
    }

    /// Turns the suspects solid whose pressure makes up for their `density`.
    pub fn build_over(
        &self,
        density: &Sampler,
        volume: &Volume,
        planes: &mut Planes,
        exact: &mut Exact,
        context: &mut Context,
    ) -> Result<(), Error> {
        let spots = self.suspects.iter().map(|suspect| suspect.spot(volume.min()[1]));
        for (suspect, density) in self.suspects.iter().zip(exact.read(density, volume, spots, context)?) {
            if density + suspect.pressure > 0.0 {
                planes.harden(suspect.column, suspect.y);
            }
        }
        Ok(())
    }

    /// Turns every suspect solid, as for a density of zero.
    pub fn build_all(&self, planes: &mut Planes) {
        self.suspects.iter().for_each(|suspect| planes.harden(suspect.column, suspect.y));
    }
}
