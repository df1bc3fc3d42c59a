//! Goblin camps and wizard totems, each on a levelled clearing in the middle of one chunk.

use super::REACH;
use super::castle::Castle;
use crate::builtin::Block::{self, *};
use crate::builtin::MarkerKind;
use crate::builtin::canvas::{Canvas, Pen, square};
use crate::builtin::dice::{Dice, Purpose};
use crate::builtin::land::{Column, Plot, corners_of, middle, whole_blocks};

/// One chunk in this many is a site. A site that is wet or steep stays an empty glade.
const ONE_SITE_IN: u32 = 110;
/// No site lies within this many chunks of the origin on both axes.
pub const PEACE_AROUND_SPAWN: i32 = 4;
/// What is built lies within this many blocks of the clearing's middle.
pub const RADIUS: i32 = 5;
/// The ground is level up to this many blocks from the middle.
const LEVEL_UP_TO: f32 = 6.0;
/// From there it slopes to the old ground, which it meets at the chunk's edge.
const UNTOUCHED_FROM: f32 = 8.0;
/// The levelled ground is a square whose corners are cut off by a circle, of its half-width divided by this.
const ROUNDING: f32 = 0.84;
/// The share of clearings that have a camp. The rest have a totem.
const CAMP_PERCENT: u32 = 60;

pub struct Clearing {
    center: [i32; 3],
    dice: Dice,
}

/// The dice of a chunk that is a site.
pub fn site(seed: i64, chunk: [i32; 2]) -> Option<Dice> {
    let mut dice = Dice::new(seed, Purpose::Clearing).at(chunk);
    let chosen = dice.below(ONE_SITE_IN) == 0
        && chunk.iter().any(|coordinate| coordinate.abs() > PEACE_AROUND_SPAWN)
        && !Castle::may_be_near(seed, chunk);
    chosen.then_some(dice)
}

/// A disc that is a little fuller than a true one, which would have a lone block at each end.
fn within_radius([x, z]: [i32; 2]) -> bool {
    x * x + z * z <= RADIUS * RADIUS + 4
}

impl Clearing {
    /// The middle blocks of the sites in and beside `chunk`. No other site crowds an anchor that reaches it.
    pub fn sites_around(seed: i64, chunk: [i32; 2]) -> Vec<[i32; 2]> {
        let chunks = square(1).map(|[x, z]| [chunk[0] + x, chunk[1] + z]);
        chunks.filter(|&chunk| site(seed, chunk).is_some()).map(|chunk| chunk.map(|c| 16 * c + 8)).collect()
    }

    /// Whether a feature at `anchor` could reach what is built around `center`, as any in the same chunk could.
    pub fn crowds(center: [i32; 2], anchor: [i32; 2]) -> bool {
        (anchor[0] - center[0]).pow(2) + (anchor[1] - center[1]).pow(2) <= (RADIUS + REACH + 1).pow(2)
    }

    /// If `chunk` is a site, dry, and falls by at most `most_fall`, levels its middle. Its edges stay as they
    /// are, so its neighbours need not know.
    pub fn level(seed: i64, chunk: [i32; 2], plot: &mut Plot, most_fall: f32) -> Option<Self> {
        let dice = site(seed, chunk)?;
        let low = plot.corners.into_iter().fold(f32::MAX, f32::min);
        let high = plot.corners.into_iter().fold(f32::MIN, f32::max);
        if high - low > most_fall || low < plot.sea_level || !plot.columns.iter().all(Column::is_dry) {
            return None;
        }
        // Adding zero turns -0 into 0, since the heights are stored as bits.
        let floor = ((low + high) * 0.5).round() + 0.0;
        for (height, [x, z]) in plot.corners.iter_mut().zip(square(8)) {
            let out = (x.abs().max(z.abs()) as f32).max(ROUNDING * ((x * x + z * z) as f32).sqrt());
            if out < UNTOUCHED_FROM {
                let kept = ((out - LEVEL_UP_TO) / (UNTOUCHED_FROM - LEVEL_UP_TO)).max(0.0);
                *height = floor + (*height - floor) * kept;
            }
        }
        for (index, column) in plot.columns.iter_mut().enumerate() {
            column.height = whole_blocks(middle(corners_of(&plot.corners, index)), plot.sea_level);
        }
        Some(Self { center: [16 * chunk[0] + 8, floor as i32, 16 * chunk[1] + 8], dice })
    }

    pub fn draw(mut self, canvas: &mut Canvas) {
        let mut pen = canvas.pen(self.center, self.dice.below(4));
        if self.dice.percent(CAMP_PERCENT) {
            goblin_camp(&mut pen, &mut self.dice);
        } else {
            wizard_totem(&mut pen, &mut self.dice);
        }
    }
}

/// Two tents and a fire on trodden earth, inside a palisade that opens to the south.
fn goblin_camp(pen: &mut Pen, dice: &mut Dice) {
    for [x, z] in square(RADIUS).filter(|&place| within_radius(place)) {
        pen.put([x, -1, z], if dice.percent(80) { Path } else { Dirt });
        let on_rim = !within_radius([x.abs() + 1, z]) || !within_radius([x, z.abs() + 1]);
        if on_rim && (z < 0 || x.abs() > 2) {
            pen.stack([x, z], 0..dice.within(1..=2), Stake);
        }
    }
    for x in [-2, 2] {
        pen.cuboid([x - 1, 0, -3], [x + 1, 1, -1], Hide);
        pen.cuboid([x, 2, -3], [x, 2, -1], Hide);
        pen.cuboid([x, 0, -2], [x, 1, -1], Air);
        pen.stack([x, RADIUS], 0..2, Stake);
        pen.put([x, 2, RADIUS], Skull);
    }
    pen.put([0, 0, 1], Campfire);
    pen.put([-3, 0, 1], OakLog);
    pen.put([-3, 0, 2], OakLog);
    pen.mark([0, 0, 0], MarkerKind::GoblinCamp);
    for [x, z] in [[0, 4], [2, 1], [-2, 0], [-1, 2]].into_iter().take(dice.within(2..=4) as usize) {
        pen.mark([x, 0, z], MarkerKind::GoblinGuard);
    }
}

/// A carved pillar with a crystal on it, in a paved ring of standing stones.
fn wizard_totem(pen: &mut Pen, dice: &mut Dice) {
    for [x, z] in square(RADIUS).filter(|&place| within_radius(place)) {
        pen.put([x, -1, z], if x == 0 || z == 0 || dice.percent(65) { Flagstone } else { Path });
    }
    let height = dice.within(5..=7);
    pen.cuboid([-1, 0, -1], [1, 0, 1], Foundation);
    for y in 1..height {
        pen.put([0, y, 0], if (height - y) % 2 == 1 { Runestone } else { Foundation });
    }
    pen.put([0, height, 0], Crystal);
    for x in [-1, 1] {
        pen.put([x, height - 2, 0], Foundation);
        pen.put([2 * x, height - 2, 0], Foundation);
        pen.put([2 * x, height - 1, 0], Crystal);
    }
    for at in [[4, 2], [4, -2], [-4, 2], [-4, -2], [0, -5], [0, 5]] {
        standing_stone(pen, at, dice.within(1..=3), Runestone);
    }
    pen.mark([0; 3], MarkerKind::WizardTotem);
    for [x, z] in [[0, 3], [-3, 0], [2, -2]].into_iter().take(dice.within(2..=3) as usize) {
        pen.mark([x, 0, z], MarkerKind::WizardGuard);
    }
}

fn standing_stone(pen: &mut Pen, at: [i32; 2], height: i32, cap: Block) {
    pen.stack(at, 0..height - 1, Foundation);
    pen.stack(at, height - 1..height, cap);
}
