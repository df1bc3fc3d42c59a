//! Following tunnels and canyons.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::ControlFlow;

use orogen_frontend::carver::Shape;
use orogen_runtime::Error;
use orogen_runtime::random::Lcg;

use super::mask::{Blob, Mask, Profile};
use crate::minecraft::carvers::budget::Budget;
use crate::minecraft::carvers::draws::Draws;
use crate::minecraft::carvers::sines::Sines;
use crate::minecraft::carvers::{Steering, World};
use crate::minecraft::math::floor;

/// A blob reaches no block of a chunk whose middle is further than its radius and this from its centre, along x or
/// along z. That is half a chunk, the block that the game adds on one side, and one to spare.
const CHUNK_MARGIN: f64 = 10.0;
/// Covers the rounding in a bound on a radius, and in the length of a step, which is otherwise 1 at most.
const ROUNDING: f64 = 1.001;

/// Something that a source chunk starts.
pub(super) enum Path {
    Room(Room),
    Tunnel(Tunnel),
    Canyon(CanyonStart),
}

pub(super) struct Room {
    pub centre: [f64; 3],
    pub radius: f64,
    /// The multiplier of its vertical radius.
    pub high: f32,
    pub floor: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Tunnel {
    pub walker: Walker,
    pub seed: i64,
    pub first_step: i32,
    pub steps: i32,
    pub thickness: f32,
    /// The multipliers of the two radii.
    pub wide: f32,
    pub high: f32,
    /// A further multiplier of the vertical one, which branches lack.
    pub tall: f32,
    pub floor: f32,
}

pub(super) struct CanyonStart {
    pub walker: Walker,
    pub seed: i64,
    pub steps: i32,
    pub thickness: f32,
    pub tall: f32,
    /// A bound on the multiplier of its horizontal radius.
    pub widest: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Walker {
    x: f64,
    y: f64,
    z: f64,
    yaw: f32,
    pitch: f32,
    /// The rates at which those two change.
    turn: f32,
    tilt: f32,
}

impl Walker {
    pub fn new([x, y, z]: [f64; 3], yaw: f32, pitch: f32) -> Self {
        Self { x, y, z, yaw, pitch, turn: 0.0, tilt: 0.0 }
    }

    fn position(&self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    fn advance(&mut self, steering: Steering, sines: Sines, random: &mut Lcg) {
        let level = sines.cos(self.pitch);
        self.x += f64::from(sines.cos(self.yaw) * level);
        self.y += f64::from(sines.sin(self.pitch));
        self.z += f64::from(sines.sin(self.yaw) * level);
        self.pitch = self.pitch * steering.keep_pitch + self.tilt * steering.gain;
        self.yaw += self.turn * steering.gain;
        let [up, down, rise, left, right, swerve] = random.floats();
        self.tilt = self.tilt * steering.keep_tilt + (up - down) * rise * 2.0;
        self.turn = self.turn * steering.keep_turn + (left - right) * swerve * 4.0;
    }
}

/// The chunks that a start may reach, inclusive.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: [i32; 2],
    max: [i32; 2],
}

impl Bounds {
    /// The chunks whose middles are within `reach` of the rectangle from `min` to `max`.
    fn around(min: [f64; 2], max: [f64; 2], reach: f64) -> Self {
        Self {
            min: min.map(|min| floor((min - reach - 8.0) / 16.0).saturating_add(1)),
            max: max.map(|max| floor((max + reach - 8.0) / 16.0)),
        }
    }

    #[inline(always)]
    pub fn contain(&self, [x, z]: [i32; 2]) -> bool {
        (self.min[0] <= x) & (x <= self.max[0]) & (self.min[1] <= z) & (z <= self.max[1])
    }
}

/// A bound on how far from a chunk's middle a walker can be, along x or z, and still reach a block of it.
fn reach_of(thickness: f32, widest: f32) -> f64 {
    let radius = (1.5 + f64::from(thickness.abs())) * f64::from(widest.abs());
    // Numbers so great can overflow on their way to a radius, and a blob without one may reach any chunk.
    if radius < 1e9 && thickness.abs() < 1e9 { radius * ROUNDING + CHUNK_MARGIN } else { f64::INFINITY }
}

impl Path {
    /// What can be said without walking it.
    pub fn bounds(&self) -> Bounds {
        let ([x, _, z], reach) = match self {
            Self::Room(room) => (room.centre, room.radius + CHUNK_MARGIN),
            // The step at which a tunnel forks is taken again by its branches.
            Self::Tunnel(tunnel) => {
                (tunnel.walker.position(), f64::from(tunnel.steps + 1) * ROUNDING + tunnel.reach())
            }
            Self::Canyon(canyon) => {
                let length = f64::from(canyon.steps.max(0)) * ROUNDING;
                (canyon.walker.position(), length + reach_of(canyon.thickness, canyon.widest))
            }
        };
        Bounds::around([x, z], [x, z], reach)
    }
}

/// What is done at the steps of a tunnel.
trait Visitor {
    /// `has_blob` says whether the game leaves one at this step. `Break` gives up the tunnel, or the branch.
    fn visit(
        &mut self,
        tunnel: &Tunnel,
        walker: &Walker,
        step: i32,
        has_blob: bool,
    ) -> Result<ControlFlow<()>, Error>;
}

impl Tunnel {
    /// It holds for the branches too, which are thinner.
    fn reach(&self) -> f64 {
        reach_of(self.thickness, self.wide)
    }

    #[inline(always)]
    fn walk(&self, sines: Sines, visitor: &mut impl Visitor) -> Result<(), Error> {
        // A branch is too thin to fork, so there are never more than these.
        let mut pending = [Some(*self), None, None];
        for index in 0..pending.len() {
            let Some(tunnel) = pending[index] else { break };
            if let Some([left, right]) = tunnel.walk_to_fork(sines, visitor)? {
                pending = [None, Some(left), Some(right)];
            }
        }
        Ok(())
    }

    /// Gives the two branches, if it gets as far as forking.
    #[inline(always)]
    fn walk_to_fork(&self, sines: Sines, visitor: &mut impl Visitor) -> Result<Option<[Self; 2]>, Error> {
        let mut random = Lcg::new(self.seed);
        let fork = random.below(self.steps / 2) + self.steps / 4;
        let steering = if random.below(6) == 0 { Steering::STEEP_TUNNEL } else { Steering::TUNNEL };
        let forks = self.thickness > 1.0;
        let mut walker = self.walker;
        for step in self.first_step..if forks { fork } else { self.steps } {
            walker.advance(steering, sines, &mut random);
            if visitor.visit(self, &walker, step, random.below(4) != 0)?.is_break() {
                return Ok(None);
            }
        }
        if !forks {
            return Ok(None);
        }
        walker.advance(steering, sines, &mut random);
        Ok(Some([-FRAC_PI_2, FRAC_PI_2].map(|turn| Self {
            walker: Walker::new(walker.position(), walker.yaw + turn, walker.pitch / 3.0),
            seed: random.long(),
            thickness: random.float() * 0.5 + 0.5,
            first_step: fork,
            tall: 1.0,
            ..*self
        })))
    }

    /// The chunks that its whole path can reach, branches included.
    #[inline(never)]
    pub fn survey(&self, sines: Sines) -> Bounds {
        let start = [self.walker.x, self.walker.z];
        let mut survey = Survey { min: start, max: start };
        self.walk(sines, &mut survey).expect("a survey cannot fail");
        Bounds::around(survey.min, survey.max, self.reach())
    }
}

/// The rectangle that a walker has kept to.
struct Survey {
    min: [f64; 2],
    max: [f64; 2],
}

impl Visitor for Survey {
    #[inline(always)]
    fn visit(&mut self, _: &Tunnel, walker: &Walker, _: i32, _: bool) -> Result<ControlFlow<()>, Error> {
        self.min = [self.min[0].min(walker.x), self.min[1].min(walker.z)];
        self.max = [self.max[0].max(walker.x), self.max[1].max(walker.z)];
        Ok(ControlFlow::Continue(()))
    }
}

/// The search for one chunk's blocks.
pub(super) struct Carving<'a> {
    world: World<'a>,
    /// The x and z of the chunk's middle.
    middle: [f64; 2],
    mask: &'a mut Mask,
    widths: &'a mut Vec<f32>,
    pub budget: Budget,
    // What holds for the start that is being followed.
    carver: usize,
    reach: f64,
    steps_walked: u32,
}

/// What a chunk makes of one step of a walk.
#[derive(Clone, Copy)]
struct Sighting {
    /// The game gives the walk up for this chunk, if the step has a blob.
    is_lost: bool,
    /// A blob here may reach the chunk.
    is_near: bool,
}

impl<'a> Carving<'a> {
    pub fn new(
        world: World<'a>,
        chunk: [i32; 2],
        mask: &'a mut Mask,
        widths: &'a mut Vec<f32>,
        budget: Budget,
    ) -> Self {
        let middle = chunk.map(|chunk| f64::from(16 * chunk + 8));
        Self { world, middle, mask, widths, budget, carver: 0, reach: 0.0, steps_walked: 0 }
    }

    /// Adds the blocks that a start of `carver` reaches. Gives the number of steps that it took, if it is a tunnel.
    #[inline(always)]
    pub fn follow(&mut self, carver: usize, path: &Path) -> Result<u32, Error> {
        self.budget.check_cancelled()?;
        self.carver = carver;
        self.steps_walked = 0;
        match path {
            Path::Room(room) => self.add_blob(Blob {
                centre: room.centre,
                horizontal: room.radius,
                vertical: room.radius * f64::from(room.high),
                profile: Profile::Cave { floor: room.floor.into() },
            })?,
            Path::Tunnel(tunnel) => {
                self.reach = tunnel.reach();
                tunnel.walk(self.world.sines, self)?;
            }
            Path::Canyon(canyon) => self.follow_canyon(canyon)?,
        }
        Ok(self.steps_walked)
    }

    #[inline(always)]
    fn sight(&self, walker: &Walker, steps_left: i32, thickness: f32) -> Sighting {
        let dx = walker.x - self.middle[0];
        let dz = walker.z - self.middle[1];
        let left = f64::from(steps_left);
        let margin = f64::from((thickness + 2.0) + 16.0);
        let can_reach = (dx * dx + dz * dz) - left * left <= margin * margin;
        Sighting { is_lost: !can_reach, is_near: (dx.abs() <= self.reach) & (dz.abs() <= self.reach) }
    }

    fn swell(&self, step: i32, steps: i32, thickness: f32) -> f64 {
        1.5 + f64::from(self.world.sines.sin((PI * step as f32) / steps as f32) * thickness)
    }

    fn add_blob(&mut self, blob: Blob) -> Result<(), Error> {
        let carver = self.world.carver(self.carver);
        self.mask.add(&blob, self.carver, self.widths, |work| self.budget.spend(work, carver))
    }

    #[inline(never)]
    fn add_tunnel_blob(&mut self, tunnel: &Tunnel, centre: [f64; 3], step: i32) -> Result<(), Error> {
        let radius = self.swell(step, tunnel.steps, tunnel.thickness);
        self.add_blob(Blob {
            centre,
            horizontal: radius * f64::from(tunnel.wide),
            vertical: (radius * f64::from(tunnel.tall)) * f64::from(tunnel.high),
            profile: Profile::Cave { floor: tunnel.floor.into() },
        })
    }

    #[inline(never)]
    fn follow_canyon(&mut self, start: &CanyonStart) -> Result<(), Error> {
        let Shape::Canyon(canyon) = &self.world.carver(self.carver).shape else {
            unreachable!("only a canyon starts one");
        };
        let CanyonStart { mut walker, steps, thickness, .. } = *start;
        self.reach = reach_of(thickness, start.widest);
        let mut draws = Draws::new(start.seed);
        let mut width = 0.0;
        self.widths.clear();
        self.widths.extend((0..self.world.frame.span).map(|height| {
            if height == 0 || draws.lcg.below(canyon.width_smoothness) == 0 {
                let [first, second] = draws.lcg.floats();
                width = 1.0 + first * second;
            }
            width * width
        }));
        for step in 0..steps {
            self.budget.check_cancelled()?;
            let wide = draws.float(&canyon.horizontal_radius_factor);
            let unevenness = draws.lcg.float() * 0.25 + 0.75;
            walker.advance(Steering::CANYON, self.world.sines, &mut draws.lcg);
            if draws.lcg.below(4) == 0 {
                continue;
            }
            let sighting = self.sight(&walker, steps - step, thickness);
            if sighting.is_lost {
                break;
            }
            if sighting.is_near {
                let radius = self.swell(step, steps, thickness);
                let middleness = 1.0 - (0.5 - step as f32 / steps as f32).abs() * 2.0;
                let bulge =
                    canyon.vertical_radius_default_factor + canyon.vertical_radius_center_factor * middleness;
                self.add_blob(Blob {
                    centre: walker.position(),
                    horizontal: radius * f64::from(wide),
                    vertical: (f64::from(bulge) * (radius * f64::from(start.tall))) * f64::from(unevenness),
                    profile: Profile::Canyon,
                })?;
            }
        }
        Ok(())
    }
}

impl Visitor for Carving<'_> {
    #[inline(always)]
    fn visit(
        &mut self,
        tunnel: &Tunnel,
        walker: &Walker,
        step: i32,
        has_blob: bool,
    ) -> Result<ControlFlow<()>, Error> {
        self.steps_walked += 1;
        let sighting = self.sight(walker, tunnel.steps - step, tunnel.thickness);
        // Nearly every step is neither, and `has_blob` alone is too random to branch on.
        if (sighting.is_lost | sighting.is_near) & has_blob {
            if sighting.is_lost {
                return Ok(ControlFlow::Break(()));
            }
            self.add_tunnel_blob(tunnel, walker.position(), step)?;
        }
        Ok(ControlFlow::Continue(()))
    }
}
