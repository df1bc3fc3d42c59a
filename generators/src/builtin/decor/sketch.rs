//! The strokes that trees are drawn with.

use std::ops::Range;

use super::trees::Tree;
use crate::builtin::Block;
use crate::builtin::canvas::{Pen, square};
use crate::builtin::dice::Dice;

/// One tree being drawn. `[0, 0, 0]` is the lowest block of its trunk. Wood pushes through leaves, and leaves
/// fill only air.
pub struct Sketch<'a> {
    pen: Pen<'a>,
    wood: Block,
    /// The y of the tree's highest block.
    pub top: i32,
    pub leaves: Block,
    pub snowy: bool,
    pub dice: Dice,
}

impl<'a> Sketch<'a> {
    pub fn new(pen: Pen<'a>, tree: &Tree) -> Self {
        let Tree { kind, height, snowy, dice, .. } = *tree;
        Self { pen, wood: kind.wood, top: height - 1, leaves: kind.leaves, snowy, dice }
    }

    pub fn wood(&mut self, at: [i32; 2], span: Range<i32>) {
        self.pen.stack_over(at, span, self.wood, Block::gives_way);
    }

    pub fn foliage(&mut self, at: [i32; 2], span: Range<i32>) {
        self.pen.stack_over(at, span, self.leaves, |old| old == Block::Air);
    }

    /// Wood from the ground, wherever that lies, up to and including `y`.
    pub fn stem(&mut self, at: [i32; 2], y: i32) {
        if let Some(ground) = self.pen.ground(at) {
            self.wood(at, ground..y + 1);
        }
    }

    /// A trunk of 2 × 2 blocks up to `y`, with some roots of up to `root_height` blocks around it.
    pub fn thick_trunk(&mut self, y: i32, root_height: i32) {
        for at in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            self.stem(at, y);
        }
        for sides in [[[-1, 0], [-1, 1]], [[2, 0], [2, 1]], [[0, -1], [1, -1]], [[0, 2], [1, 2]]] {
            let at = sides[self.dice.below(2) as usize];
            let height = self.dice.within(0..=root_height);
            if height > 0 {
                self.stem(at, height - 1);
            }
        }
    }

    /// A branch whose blocks meet face to face.
    pub fn limb(&mut self, from: [i32; 3], to: [i32; 3]) {
        /// The progress of a whole limb. Every length up to 8 divides it, so that ties are exact.
        const WHOLE: i32 = 840;
        let lengths = [0, 1, 2].map(|axis| (to[axis] - from[axis]).abs());
        let mut at = from;
        let mut steps = [0; 3];
        loop {
            self.wood([at[0], at[2]], at[1]..at[1] + 1);
            // The axis that is least far along steps next.
            let progress = |&axis: &usize| (2 * steps[axis] + 1) * WHOLE / lengths[axis];
            let Some(axis) = (0..3).filter(|&axis| steps[axis] < lengths[axis]).min_by_key(progress) else {
                return;
            };
            at[axis] += (to[axis] - from[axis]).signum();
            steps[axis] += 1;
        }
    }

    /// A flat, round layer of leaves.
    pub fn disc(&mut self, [x, y, z]: [i32; 3], radius: f32) {
        for [dx, dz] in square(radius as i32).filter(|[x, z]| (x * x + z * z) as f32 <= radius * radius) {
            self.foliage([x + dx, z + dz], y..y + 1);
        }
    }

    /// A ragged ball of leaves that reaches `up` blocks above its centre and `down` below.
    pub fn crown(&mut self, [x, y, z]: [i32; 3], radius: f32, up: i32, down: i32) {
        let radius = radius * self.dice.between(0.9, 1.05);
        let dice = self.dice;
        let depth = |[dx, dz]: [i32; 2]| {
            1.0 - (dx * dx + dz * dz) as f32 / (radius * radius) * dice.at([dx, dz]).between(0.8, 1.3)
        };
        for [dx, dz] in square(radius as i32) {
            if self.pen.ground([x + dx, z + dz]).is_none() {
                continue;
            }
            // A column hangs on its neighbour towards the centre, so that none floats.
            let inward = if dx.abs() > dz.abs() { [dx - dx.signum(), dz] } else { [dx, dz - dz.signum()] };
            let own = depth([dx, dz]);
            if own >= 0.0 && depth(inward) >= 0.0 {
                let [up, down] = [up, down].map(|reach| (reach as f32 * own.sqrt() + 0.35) as i32);
                self.foliage([x + dx, z + dz], y - down..y + up + 1);
            }
        }
    }

    /// `count` of the eight compass directions, spread around the trunk, as steps of about `length` blocks.
    pub fn directions(&mut self, count: u32, length: i32) -> impl Iterator<Item = [i32; 2]> + use<> {
        const COMPASS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let first = self.dice.below(8);
        (0..count).map(move |index| {
            let [x, z] = COMPASS[((first + (8 * index + count / 2) / count) % 8) as usize];
            // A diagonal step is longer, so it takes three quarters as many.
            let length = if x != 0 && z != 0 { (3 * length + 2) / 4 } else { length };
            [x * length, z * length]
        })
    }
}
