//! Following tunnels and canyons.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::ControlFlow;

use orogen_frontend::carver::Shape;
use orogen_runtime::random::Lcg;
use orogen_runtime::{Error, Simd};

use super::mask::{Blob, Mask, Profile};
use super::scout::Target;
use crate::minecraft::carvers::budget::Budget;
use crate::minecraft::carvers::draws::Draws;
use crate::minecraft::carvers::sines::Sines;
use crate::minecraft::carvers::{Steering, World};
use crate::minecraft::math::floor;

/// A blob reaches no block of a chunk whose middle is further than its radius and this from its centre, along x or
/// along z. That is half a chunk, the block that the game adds on one side, and one to spare.
const CHUNK_MARGIN: f64 = 10.0;
/// Likewise, it reaches no block that is further than its vertical radius and this under its centre.
const HEIGHT_MARGIN: f64 = 2.0;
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

/// What a tunnel draws before its first step.
pub(super) struct Course {
    /// Its random source, after those draws.
    pub random: Lcg,
    /// The step at which it forks, if it is thick enough to.
    pub fork: Option<i32>,
    pub steering: Steering,
}

/// The step before which a walk stops, for a tunnel's trunk and for each of its branches.
pub(super) type Ends = [i32; 3];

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
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub yaw: f32,
    pub pitch: f32,
    /// The rates at which those two change.
    pub turn: f32,
    pub tilt: f32,
}

impl Walker {
    #[inline(always)]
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
        self.steer(steering, random.floats());
    }

    /// Changes the direction by a step's six draws.
    #[inline(always)]
    pub fn steer(&mut self, steering: Steering, [up, down, rise, left, right, swerve]: [f32; 6]) {
        self.pitch = self.pitch * steering.keep_pitch + self.tilt * steering.gain;
        self.yaw += self.turn * steering.gain;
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

/// A bound on the radius of a walk's blobs, given one on its multiplier.
#[inline(always)]
fn greatest_radius(thickness: f32, multiplier: f64) -> f64 {
    let radius = (1.5 + f64::from(thickness.abs())) * multiplier.abs();
    // Numbers so great can overflow on their way to a radius, and a blob without one may reach any chunk.
    if radius < 1e9 && thickness.abs() < 1e9 { radius * ROUNDING } else { f64::INFINITY }
}

/// A bound on how far from a chunk's middle a walker can be, along x or z, and still reach a block of it.
#[inline(always)]
fn reach_of(thickness: f32, widest: f32) -> f64 {
    greatest_radius(thickness, widest.into()) + CHUNK_MARGIN
}

/// The game gives a walk up where its squared distance from a chunk's middle exceeds the squares of the steps that
/// are left and of this.
#[inline(always)]
pub(super) fn lost_margin(thickness: f32) -> f32 {
    (thickness + 2.0) + 16.0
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
    #[inline(always)]
    pub fn reach(&self) -> f64 {
        reach_of(self.thickness, self.wide)
    }

    /// A bound on how far above a block it can be and still reach it. This too holds for the branches.
    #[inline(always)]
    pub fn vertical_reach(&self) -> f64 {
        let tall = if self.tall.abs() < 1.0 { 1.0 } else { self.tall };
        greatest_radius(self.thickness, f64::from(tall) * f64::from(self.high)) + HEIGHT_MARGIN
    }

    #[inline(always)]
    pub fn course(&self) -> Course {
        let mut random = Lcg::new(self.seed);
        let fork = random.below(self.steps / 2) + self.steps / 4;
        let steering = if random.below(6) == 0 { Steering::STEEP_TUNNEL } else { Steering::TUNNEL };
        Course { random, fork: (self.thickness > 1.0).then_some(fork), steering }
    }

    /// Its two branches, given its walker and its random source after the step `fork`.
    #[inline(always)]
    pub fn branches(&self, walker: &Walker, fork: i32, mut random: Lcg) -> [Self; 2] {
        let mut branch = |turn: f32| Self {
            walker: Walker::new(walker.position(), walker.yaw + turn, walker.pitch / 3.0),
            seed: random.long(),
            thickness: random.float() * 0.5 + 0.5,
            first_step: fork,
            tall: 1.0,
            ..*self
        };
        [branch(-FRAC_PI_2), branch(FRAC_PI_2)]
    }

    #[inline(always)]
    fn walk(&self, sines: Sines, mut ends: Ends, visitor: &mut impl Visitor) -> Result<(), Error> {
        // The way to a branch is the whole trunk.
        if ends[1] > 0 || ends[2] > 0 {
            ends[0] = self.steps;
        }
        // A branch is too thin to fork, so there are never more than these.
        let mut pending = [Some(*self), None, None];
        for (part, end) in ends.into_iter().enumerate() {
            let Some(tunnel) = pending[part] else { break };
            if let Some([left, right]) = tunnel.walk_to_fork(sines, end, visitor)? {
                pending = [None, Some(left), Some(right)];
            }
        }
        Ok(())
    }

    /// Gives the two branches, if it gets as far as forking before the step `end`.
    #[inline(always)]
    fn walk_to_fork(
        &self,
        sines: Sines,
        end: i32,
        visitor: &mut impl Visitor,
    ) -> Result<Option<[Self; 2]>, Error> {
        let Course { mut random, fork, steering } = self.course();
        let fork = fork.filter(|&fork| fork < end);
        let mut walker = self.walker;
        for step in self.first_step..fork.unwrap_or(end) {
            walker.advance(steering, sines, &mut random);
            if visitor.visit(self, &walker, step, random.below(4) != 0)?.is_break() {
                return Ok(None);
            }
        }
        let Some(fork) = fork else { return Ok(None) };
        walker.advance(steering, sines, &mut random);
        Ok(Some(self.branches(&walker, fork, random)))
    }

    /// The chunks that its whole path can reach, branches included.
    #[inline(never)]
    pub fn survey(&self, sines: Sines) -> Bounds {
        let start = [self.walker.x, self.walker.z];
        let mut survey = Survey { min: start, max: start };
        self.walk(sines, [self.steps; 3], &mut survey).expect("a survey cannot fail");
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
    simd: Simd,
    /// The x and z of the chunk's middle.
    middle: [f64; 2],
    mask: &'a mut Mask,
    widths: &'a mut Vec<f32>,
    pub budget: Budget,
    // What holds for the start that is being followed.
    carver: usize,
    reach: f64,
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
        simd: Simd,
        chunk: [i32; 2],
        mask: &'a mut Mask,
        widths: &'a mut Vec<f32>,
        budget: Budget,
    ) -> Self {
        let middle = chunk.map(|chunk| f64::from(16 * chunk + 8));
        Self { world, simd, middle, mask, widths, budget, carver: 0, reach: 0.0 }
    }

    pub fn target(&self) -> Target {
        Target { middle: self.middle, top: self.mask.top() }
    }

    /// Adds the blocks that a start of `carver` reaches. A tunnel is walked no further than `ends`.
    #[inline(always)]
    pub fn follow(&mut self, carver: usize, path: &Path, ends: Ends) -> Result<(), Error> {
        self.budget.check_cancelled()?;
        self.carver = carver;
        match path {
            Path::Room(room) => self.add_blob(Blob {
                centre: room.centre,
                horizontal: room.radius,
                vertical: room.radius * f64::from(room.high),
                profile: Profile::Cave { floor: room.floor.into() },
            })?,
            Path::Tunnel(tunnel) => {
                self.reach = tunnel.reach();
                tunnel.walk(self.world.sines, ends, self)?;
            }
            Path::Canyon(canyon) => self.follow_canyon(canyon)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn sight(&self, walker: &Walker, steps_left: i32, thickness: f32) -> Sighting {
        let dx = walker.x - self.middle[0];
        let dz = walker.z - self.middle[1];
        let left = f64::from(steps_left);
        let margin = f64::from(lost_margin(thickness));
        let can_reach = (dx * dx + dz * dz) - left * left <= margin * margin;
        Sighting { is_lost: !can_reach, is_near: (dx.abs() <= self.reach) & (dz.abs() <= self.reach) }
    }

    fn swell(&self, step: i32, steps: i32, thickness: f32) -> f64 {
        1.5 + f64::from(self.world.sines.sin((PI * step as f32) / steps as f32) * thickness)
    }

    fn add_blob(&mut self, blob: Blob) -> Result<(), Error> {
        let carver = self.world.carver(self.carver);
        self.simd.vectorised(
            #[inline(always)]
            |_| self.mask.add(&blob, self.carver, self.widths, |work| self.budget.spend(work, carver)),
        )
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
