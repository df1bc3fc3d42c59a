//! Abandoned castles.

use orogen_runtime::Error;

use super::REACH;
use crate::builtin::Block::{self, *};
use crate::builtin::MarkerKind;
use crate::builtin::canvas::{Canvas, Pen, square};
use crate::builtin::dice::{Dice, Purpose};
use crate::builtin::land::{Column, Wilderness};

/// No castle's middle is nearer to the origin than this many blocks.
pub const DISTANCE_FROM_SPAWN: i64 = 512;
/// The plinth reaches this far from the middle, on both axes.
pub const PLINTH: i32 = 12;
/// Each square of this many chunks has at most one site.
const REGION: i32 = 24;
/// The steps down from the gate, at most.
const STEPS: i32 = 10;
/// The most that the ground may fall under the plinth and the steps.
const MOST_FALL: i32 = 7;
/// A chunk whose middle is farther than this from a site is untouched by it, and so are the anchors that
/// reach that chunk. Sites keep this far inside their regions, so a chunk asks only its own.
const INFLUENCE: i32 = PLINTH + STEPS + 2 * REACH + 8;

/// The curtain wall stands this far from the middle, with a tower on each corner.
const WALL: i32 = 9;
/// The z of the keep's middle, which is behind the yard as seen from the gate.
const KEEP_Z: i32 = -3;
/// The keep's walls stand this far from its middle.
const KEEP: i32 = 3;

/// A place where the masonry has fallen in.
#[derive(Clone, Copy)]
struct Breach {
    at: [i32; 2],
    /// The blocks lost there. One fewer is lost for each block of distance.
    depth: i32,
}

/// One corner of the keep always falls in.
const KEEP_BREACH: Breach = Breach { at: [KEEP, KEEP_Z - KEEP], depth: 5 };

pub struct Castle {
    /// The block above the middle of the plinth.
    center: [i32; 3],
    quarter_turns: u32,
    breaches: [Breach; 4],
    dice: Dice,
}

/// The place and dice of the site whose influence reaches `chunk`.
pub fn site(seed: i64, chunk: [i32; 2]) -> Option<([i32; 2], Dice)> {
    let region = chunk.map(|chunk| chunk.div_euclid(REGION));
    let mut dice = Dice::new(seed, Purpose::Castle).at(region);
    let place =
        region.map(|region| 16 * REGION * region + dice.within(INFLUENCE..=16 * REGION - INFLUENCE - 1));
    let near = (0..2).all(|axis| (16 * chunk[axis] + 8 - place[axis]).abs() <= INFLUENCE);
    let far_from_spawn =
        place.iter().map(|&c| i64::from(c).pow(2)).sum::<i64>() >= DISTANCE_FROM_SPAWN.pow(2);
    (near && far_from_spawn).then_some((place, dice))
}

impl Castle {
    pub fn may_be_near(seed: i64, chunk: [i32; 2]) -> bool {
        site(seed, chunk).is_some()
    }

    /// The castle that bears on `chunk`, if its site is dry and level enough.
    pub fn near(seed: i64, chunk: [i32; 2], land: &mut dyn Wilderness) -> Result<Option<Self>, Error> {
        let Some(([x, z], mut dice)) = site(seed, chunk) else { return Ok(None) };
        let quarter_turns = dice.below(4);
        let [gate_x, gate_z] = gate_direction(quarter_turns);
        let under_plinth = square(2).map(|probe| probe.map(|probe| probe * PLINTH / 2));
        let under_steps = [PLINTH + STEPS / 2, PLINTH + STEPS].map(|out| [gate_x * out, gate_z * out]);
        let probes: Vec<_> = under_plinth.chain(under_steps).map(|[dx, dz]| [x + dx, z + dz]).collect();
        let mut columns = Vec::new();
        land.columns(&probes, &mut columns)?;
        let heights = columns.iter().map(|column| column.height);
        let (low, high) = heights.fold((i32::MAX, i32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        if high - low > MOST_FALL || !columns.iter().all(Column::is_dry) {
            return Ok(None);
        }
        let breaches = [0; 4].map(|_| {
            let along = dice.within(-WALL..=WALL);
            let side = if dice.percent(50) { WALL } else { -WALL };
            let at = if dice.percent(50) { [along, side] } else { [side, along] };
            Breach { at, depth: dice.within(4..=7) }
        });
        Ok(Some(Self { center: [x, high + 2, z], quarter_turns, breaches, dice }))
    }

    /// Whether a feature at `anchor` could reach the plinth or the steps.
    pub fn crowds(&self, [x, z]: [i32; 2]) -> bool {
        let [x, z] = [x - self.center[0], z - self.center[2]];
        let [gate_x, gate_z] = gate_direction(self.quarter_turns);
        let out = x * gate_x + z * gate_z;
        let aside = x * gate_z - z * gate_x;
        x.abs().max(z.abs()) <= PLINTH + REACH
            || ((0..=PLINTH + STEPS + REACH).contains(&out) && aside.abs() <= 1 + REACH)
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let mut pen = canvas.pen(self.center, self.quarter_turns);
        for place in square(PLINTH) {
            if let Some(ground) = pen.ground(place) {
                self.column(&mut pen, place, ground);
            }
        }
        for (step, x) in (1..=STEPS).flat_map(|step| [(step, -1), (step, 0), (step, 1)]) {
            let place = [x, PLINTH + step];
            if let Some(ground) = pen.ground(place) {
                pen.stack(place, ground..-step, Flagstone);
            }
        }
        // The gate, and the keep's door.
        pen.cuboid([-1, 0, WALL], [1, 2, WALL], Air);
        pen.cuboid([0, 0, KEEP_Z + KEEP], [0, 2, KEEP_Z + KEEP], Air);
        for x in [-2, 2] {
            pen.stack([x, KEEP_Z + KEEP + 1], 3..6, Banner);
        }
        pen.mark([0, 0, 2], MarkerKind::Castle);
        let mut dice = self.dice;
        let chests = [[-2, KEEP_Z - 2], [-WALL, -WALL], [2, KEEP_Z - 2], [WALL, WALL]];
        for [x, z] in chests.into_iter().take(dice.within(2..=4) as usize) {
            pen.put([x, 0, z], Chest);
            pen.mark([x, 0, z], MarkerKind::LootChest);
        }
    }

    /// The plinth at one place, and what stands on it.
    fn column(&self, pen: &mut Pen, place: [i32; 2], ground: i32) {
        let [x, z] = place;
        let mut dice = self.dice.at(place);
        let (built, part) = plan(place);
        let floor = match part {
            Part::Room => Planks,
            Part::Yard if x.abs() > 1 && dice.percent(22) => MossyBricks,
            _ => Flagstone,
        };
        pen.stack(place, 0..ground, Air);
        pen.stack(place, ground.min(-1)..-1, Foundation);
        pen.put([x, -1, z], floor);
        let lost = self.damage(place);
        let standing = match part {
            Part::Gate | Part::Keep => (built - lost - i32::from(dice.percent(20))).max(6),
            _ if lost > 0 => (built - lost - dice.within(0..=1)).max(built.min(1)),
            _ => built - i32::from(dice.percent(12)),
        };
        for y in 0..standing {
            let doorway = part == Part::TowerDoor && y < 2;
            let window = matches!(y, 4 | 5 | 9) && y + 3 < standing && has_windows(place);
            if !doorway && !window {
                pen.put([x, y, z], weathered(&mut dice, y));
            }
        }
        // Rubble stays off the path from the gate, and away from the towers' doors.
        let in_the_way = x.abs() <= 1 || [x.abs(), z.abs()] == [WALL - 3, WALL - 1];
        if part == Part::Yard && !in_the_way && lost > 0 && dice.percent(8 * lost as u32) {
            pen.put([x, 0, z], if dice.percent(75) { CrackedBricks } else { Bush });
        }
    }

    /// How many blocks have fallen from the top at a place.
    fn damage(&self, [x, z]: [i32; 2]) -> i32 {
        let lost = |&Breach { at, depth }: &Breach| depth - ((x - at[0]).pow(2) + (z - at[1]).pow(2)).isqrt();
        self.breaches.iter().chain(&[KEEP_BREACH]).map(lost).fold(0, i32::max)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Yard,
    Room,
    Wall,
    TowerDoor,
    Gate,
    Keep,
}

/// The height that a place was built to, and what it is part of. The gate is in the south wall.
fn plan([x, z]: [i32; 2]) -> (i32, Part) {
    let merlon = i32::from((x + z) % 2 == 0);
    let tower = [x.abs() - WALL, z.abs() - WALL];
    let from_tower = tower[0].abs().max(tower[1].abs());
    let from_keep = x.abs().max((z - KEEP_Z).abs());
    match () {
        _ if from_tower < 2 => (0, Part::Room),
        _ if tower == [-2, -1] => (9, Part::TowerDoor),
        _ if from_tower == 2 => (9 + merlon, Part::Wall),
        _ if from_keep < KEEP => (0, Part::Room),
        _ if from_keep == KEEP => (13 + merlon, Part::Keep),
        _ if z == WALL && x.abs() <= 2 => (7 + i32::from(x % 2 == 0), Part::Gate),
        _ if x.abs().max(z.abs()) == WALL => (5 + merlon, Part::Wall),
        _ => (0, Part::Yard),
    }
}

/// The middle of each outer face of a tower, and of each face of the keep.
fn has_windows([x, z]: [i32; 2]) -> bool {
    matches!([x.abs() - WALL, z.abs() - WALL], [0, 2] | [2, 0])
        || matches!([x.abs(), (z - KEEP_Z).abs()], [0, KEEP] | [KEEP, 0])
}

/// Moss grows thickest near the ground.
fn weathered(dice: &mut Dice, y: i32) -> Block {
    let moss_per_mille = (340 - 50 * y).max(50) as u32;
    dice.per_mille(&[(MossyBricks, moss_per_mille), (CrackedBricks, 160)]).unwrap_or(Bricks)
}

/// Where south points after turning.
fn gate_direction(quarter_turns: u32) -> [i32; 2] {
    [[0, 1], [-1, 0], [0, -1], [1, 0]][quarter_turns as usize]
}
