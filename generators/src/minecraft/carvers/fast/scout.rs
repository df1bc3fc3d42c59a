//! Finds out how far each tunnel is worth walking, by walking many at once with rough sines.
//!
//! A tunnel's angles do not depend on its position, so a scout has the game's very angles. Its position is off by
//! less than 0.0025 for each step, along each axis, and so by less than a third of a block in all.

use std::f32::consts::TAU;

use orogen_runtime::random::SplitLcg;

use super::walk::{Course, Ends, Tunnel, Walker, lost_margin};
use crate::minecraft::carvers::Steering;
use crate::minecraft::words::ones;

/// The walks that are made at once.
const WIDTH: usize = 8;

/// If a scout's squared distance from somewhere is `d`, the tunnel's is at least `0.99 d − 25`. That holds for any
/// error up to half a block.
const SURE_SHARE: f32 = 0.99;
const SURE_TERM: f32 = 25.0;

/// What a scout found out about a tunnel.
#[derive(Clone, Copy, Default)]
pub(super) struct Report {
    /// From these steps on, no blob reaches the chunk.
    pub ends: Ends,
    /// The steps that it took to find that.
    pub steps: u32,
}

/// A trunk or a branch.
#[derive(Clone, Copy)]
struct Leg {
    tunnel: Tunnel,
    /// Which report it belongs to, and which of that one's ends.
    report: usize,
    part: usize,
}

/// The blocks that matter.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// The x and z of the chunk's middle.
    pub middle: [f64; 2],
    /// The highest y that counts.
    pub top: i32,
}

/// A worker's scratch for scouting.
#[derive(Default)]
pub(super) struct Scouts {
    waiting: Vec<Leg>,
    reports: Vec<Report>,
}

impl Scouts {
    /// Forgets the last chunk's tunnels.
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.reports.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, tunnel: &Tunnel) {
        self.waiting.push(Leg { tunnel: *tunnel, report: self.reports.len(), part: 0 });
        self.reports.push(Report::default());
    }

    /// A report for each tunnel that was added, in order.
    #[inline(always)]
    pub fn run(&mut self, target: Target) -> &[Report] {
        let mut lanes = Lanes::default();
        let mut legs = [None; WIDTH];
        let mut busy = 0_u8;
        loop {
            for lane in ones(!busy) {
                let Some(leg) = self.waiting.pop() else { break };
                lanes.start(lane, &leg.tunnel, target);
                legs[lane] = Some(leg);
                busy |= 1 << lane;
            }
            if busy == 0 {
                return &self.reports;
            }
            let mut finished = 0;
            while finished == 0 {
                finished = lanes.advance() & busy;
            }
            busy ^= finished;
            for lane in ones(finished) {
                self.finish(&lanes, lane, legs[lane].as_ref().expect("the lane was busy"), target);
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, lanes: &Lanes, lane: usize, leg: &Leg, target: Target) {
        let tunnel = &leg.tunnel;
        let next_step = tunnel.steps - lanes.steps_left[lane];
        let report = &mut self.reports[leg.report];
        report.steps += (next_step - tunnel.first_step) as u32;
        report.ends[leg.part] = tunnel.steps - lanes.spare_steps[lane];
        if lanes.steps_left[lane] >= lanes.left_at_fork[lane] {
            return;
        }
        let position = [
            target.middle[0] + f64::from(lanes.x[lane]),
            tunnel.walker.y + f64::from(lanes.rise[lane]),
            target.middle[1] + f64::from(lanes.z[lane]),
        ];
        let walker = Walker::new(position, lanes.yaw[lane], lanes.pitch[lane]);
        let random = SplitLcg { high: lanes.high[lane], low: lanes.low[lane] };
        for (tunnel, part) in tunnel.branches(&walker, next_step - 1, random.into()).into_iter().zip(1..) {
            self.waiting.push(Leg { tunnel, report: leg.report, part });
        }
    }
}

/// One walk in each lane.
#[derive(Default)]
#[repr(align(32))]
struct Lanes {
    /// The two parts of a [`SplitLcg`].
    high: [u32; WIDTH],
    low: [u32; WIDTH],
    /// Counted from the chunk's middle.
    x: [f32; WIDTH],
    z: [f32; WIDTH],
    /// The height above the leg's start.
    rise: [f32; WIDTH],
    yaw: [f32; WIDTH],
    pitch: [f32; WIDTH],
    turn: [f32; WIDTH],
    tilt: [f32; WIDTH],
    keep_pitch: [f32; WIDTH],
    steps_left: [i32; WIDTH],
    /// The steps that are left before the one at which it forks, or 0 if it never does.
    left_at_fork: [i32; WIDTH],
    /// The steps that were left after the last blob that may reach the chunk.
    spare_steps: [i32; WIDTH],
    /// No blob reaches the chunk from further along x or z, or from a greater rise.
    reach: [f32; WIDTH],
    greatest_rise: [f32; WIDTH],
    /// The square of the game's margin for giving up, and what the scout's error may add.
    squared_margin: [f32; WIDTH],
}

impl Lanes {
    #[inline(always)]
    fn start(&mut self, lane: usize, tunnel: &Tunnel, target: Target) {
        let Course { random, fork, steering } = tunnel.course();
        let random = SplitLcg::from(random);
        let walker = &tunnel.walker;
        self.high[lane] = random.high;
        self.low[lane] = random.low;
        self.x[lane] = (walker.x - target.middle[0]) as f32;
        self.z[lane] = (walker.z - target.middle[1]) as f32;
        self.rise[lane] = 0.0;
        self.yaw[lane] = walker.yaw;
        self.pitch[lane] = walker.pitch;
        self.turn[lane] = 0.0;
        self.tilt[lane] = 0.0;
        self.keep_pitch[lane] = steering.keep_pitch;
        self.steps_left[lane] = tunnel.steps - tunnel.first_step;
        self.left_at_fork[lane] = fork.map_or(0, |fork| tunnel.steps - fork);
        self.spare_steps[lane] = tunnel.steps;
        self.reach[lane] = tunnel.reach() as f32;
        self.greatest_rise[lane] = (f64::from(target.top) + tunnel.vertical_reach() - walker.y) as f32;
        self.squared_margin[lane] = lost_margin(tunnel.thickness).powi(2) + SURE_TERM;
    }

    /// Takes a step in every lane. Gives the lanes whose walks have forked, ended, or left the chunk for good.
    #[inline(always)]
    fn advance(&mut self) -> u8 {
        let mut finished = 0_u32;
        for lane in 0..WIDTH {
            let yaw = self.yaw[lane];
            let pitch = self.pitch[lane];
            let level = rough_cos(pitch);
            let x = self.x[lane] + rough_cos(yaw) * level;
            let z = self.z[lane] + rough_sin(yaw) * level;
            let rise = self.rise[lane] + rough_sin(pitch);
            self.x[lane] = x;
            self.z[lane] = z;
            self.rise[lane] = rise;

            let mut random = SplitLcg { high: self.high[lane], low: self.low[lane] };
            let mut walker =
                Walker { turn: self.turn[lane], tilt: self.tilt[lane], ..Walker::new([0.0; 3], yaw, pitch) };
            walker.steer(Steering { keep_pitch: self.keep_pitch[lane], ..Steering::TUNNEL }, random.floats());
            self.yaw[lane] = walker.yaw;
            self.pitch[lane] = walker.pitch;
            self.turn[lane] = walker.turn;
            self.tilt[lane] = walker.tilt;

            // The step at which a tunnel forks has no blob, and does not draw for one.
            let left = self.steps_left[lane];
            let forks = left == self.left_at_fork[lane];
            let before_blob = random;
            let [blob_draw] = random.floats();
            let has_blob = !forks & (blob_draw >= 0.25);
            self.high[lane] = if forks { before_blob.high } else { random.high };
            self.low[lane] = if forks { before_blob.low } else { random.low };
            self.steps_left[lane] = left.wrapping_sub(1);

            let reach = self.reach[lane];
            let is_near = (x.abs() <= reach) & (z.abs() <= reach) & (rise <= self.greatest_rise[lane]);
            let spare_steps = self.spare_steps[lane];
            self.spare_steps[lane] = if has_blob & is_near { left.wrapping_sub(1) } else { spare_steps };

            let range = left as f32;
            let is_lost = SURE_SHARE * (x * x + z * z) - range * range > self.squared_margin[lane];
            let is_too_high = rise - range > self.greatest_rise[lane];
            let is_finished = forks | (left == 1) | has_blob & is_lost | is_too_high;
            finished |= u32::from(is_finished) << lane;
        }
        finished as u8
    }
}

#[inline(always)]
fn rough_sin(angle: f32) -> f32 {
    sine_of_turns(angle * (1.0 / TAU))
}

#[inline(always)]
fn rough_cos(angle: f32) -> f32 {
    sine_of_turns(angle * (1.0 / TAU) + 0.25)
}

/// A parabola through each half of the wave, bent toward the sine by its own square.
#[inline(always)]
fn sine_of_turns(turns: f32) -> f32 {
    /// A sum with this has no fraction.
    const ROUNDER: f32 = (3 << 22) as f32;
    const BEND: f32 = 0.225;
    let part = turns - ((turns + ROUNDER) - ROUNDER);
    let parabola = part * (8.0 - 16.0 * part.abs());
    parabola * ((1.0 - BEND) + BEND * parabola.abs())
}

#[cfg(test)]
mod tests {
    use orogen_frontend::carver::SineIndex;

    use super::*;
    use crate::minecraft::carvers::sines::Sines;

    /// A step multiplies two sines. No tunnel's angle gets beyond ±200.
    #[test]
    fn rough_sines_are_within_half_of_a_steps_error() {
        for sines in [SineIndex::Single, SineIndex::Double].map(Sines::new) {
            for angle in (-1_000_000..1_000_000).map(|number| number as f32 / 5000.0) {
                assert!((rough_sin(angle) - sines.sin(angle)).abs() < 0.00125, "{angle}");
                assert!((rough_cos(angle) - sines.cos(angle)).abs() < 0.00125, "{angle}");
            }
        }
    }
}
