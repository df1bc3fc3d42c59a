//! The barriers that keep pools of different levels or fluids apart.

use orogen_runtime::{Context, Error};

use super::Task;
use super::ranking::BLUR;
use crate::minecraft::filler::Exact;
use crate::minecraft::fluids::{Fluid, Pool};
use crate::minecraft::planes::Planes;
use crate::minecraft::probe::Batch;

/// No barrier stands this many blocks or more above the higher of two levels.
pub(super) const REACH: i32 = 5;

/// An open block that is a barrier if its density and pressure add up to more than zero.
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

impl Barriers {
    pub fn clear(&mut self) {
        self.suspects.clear();
        self.walls.clear();
    }

    /// Notes a block whose two nearest sites are within [`BLUR`] of each other, if its pools press on it.
    #[inline]
    pub fn consider(&mut self, column: usize, y: i32, pools: [Pool; 3], distances: [i16; 3]) {
        let weight = |near: usize, far: usize| 1.0 - f64::from(distances[far] - distances[near]) / 25.0;
        let (suspect, walls) = (self.suspects.len(), self.walls.len());
        let mut pressure = 0.0f64;
        for (near, far) in [(0, 1), (0, 2), (1, 2)] {
            if distances[far] - distances[near] >= BLUR || pools[near] == pools[far] {
                continue;
            }
            let weight = if far == 1 { weight(0, 1) } else { weight(0, 1) * weight(near, far) };
            let (a, b) = (pools[near].at(y), pools[far].at(y));
            if (a == Fluid::Water && b.is_lava()) || (a.is_lava() && b == Fluid::Water) {
                pressure = pressure.max(weight * 2.0);
            } else if pools[near].level != pools[far].level {
                match slope(y, pools[near].level, pools[far].level) {
                    slope if slope > 2.0 => pressure = pressure.max(weight * (2.0 * slope)),
                    slope if slope >= -2.0 => self.walls.push(Wall { suspect, weight, slope }),
                    _ => {}
                }
            }
        }
        if pressure > 0.0 || self.walls.len() > walls {
            self.suspects.push(Suspect { column, y, pressure });
        }
    }

    /// Turns the suspects that are barriers solid.
    ///
    /// An open block's density is not above zero, so only a positive pressure counts, and since rounding is
    /// monotonic only the greatest does.
    pub fn build(
        &mut self,
        task: &Task<'_>,
        planes: &mut Planes,
        exact: &mut Exact,
        context: &mut Context,
    ) -> Result<(), Error> {
        let (width, min_y) = (task.volume.size()[0] as usize, task.volume.min()[1]);
        let place = |suspect: &Suspect| (suspect.column, (suspect.y - min_y) as usize);
        let by_suspect = || self.walls.chunk_by(|a, b| a.suspect == b.suspect);
        let noisy = by_suspect().map(|walls| {
            let (column, rise) = place(&self.suspects[walls[0].suspect]);
            (walls[0].suspect, task.volume.position([column % width, rise, column / width]))
        });
        let noises = self.batch.of(noisy).sample(&task.inputs.barrier, context)?;
        for ((suspect, noise), walls) in noises.zip(by_suspect()) {
            let pressure = &mut self.suspects[suspect].pressure;
            // `max` drops a NaN, which builds no barrier.
            walls
                .iter()
                .for_each(|wall| *pressure = pressure.max(wall.weight * (2.0 * (noise + wall.slope))));
        }
        self.suspects.retain(|suspect| suspect.pressure > 0.0);
        let densities = exact.read(task.density, task.volume, self.suspects.iter().map(place), context)?;
        for (suspect, density) in self.suspects.iter().zip(densities) {
            if density + suspect.pressure > 0.0 {
                let (column, rise) = place(suspect);
                planes.harden(column, rise);
            }
        }
        Ok(())
    }
}

/// How far `y` lies inside the span between two levels, as the game scales that distance.
fn slope(y: i32, first: i32, second: i32) -> f64 {
    let above_middle = (f64::from(y) + 0.5) - 0.5 * f64::from(first.wrapping_add(second));
    let inside = f64::from(first.wrapping_sub(second).wrapping_abs()) / 2.0 - above_middle.abs();
    let (inside, [within, beyond]) =
        if above_middle > 0.0 { (inside, [1.5, 2.5]) } else { (3.0 + inside, [3.0, 10.0]) };
    inside / if inside > 0.0 { within } else { beyond }
}
