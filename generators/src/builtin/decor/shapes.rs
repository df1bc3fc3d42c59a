//! The 22 shapes of tree. Each reaches exactly to `tree.top`, and at most `REACH` blocks sideways.

use super::sketch::Sketch;
use crate::builtin::Block;

const TRUNK: [i32; 2] = [0, 0];
const SIDES: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A straight trunk under discs of these radii, the highest first.
fn lollipop(tree: &mut Sketch, radii: &[f32]) {
    tree.stem(TRUNK, tree.top - 1);
    for (y, &radius) in (1..=tree.top).rev().zip(radii) {
        tree.disc([0, y, 0], radius);
    }
}

pub fn oak(tree: &mut Sketch) {
    lollipop(tree, &[1.5, 2.3, 2.3]);
}

pub fn bushy_oak(tree: &mut Sketch) {
    let top = tree.top;
    tree.stem(TRUNK, top - 1);
    tree.crown([0, top - 1, 0], 2.3, 1, i32::from(top > 2));
    for [x, z] in tree.directions(3, 2) {
        let y = tree.dice.within(1..=(top - 2).max(1));
        tree.crown([x, y, z], 1.9, 1, 0);
    }
}

pub fn great_oak(tree: &mut Sketch) {
    let top = tree.top;
    tree.thick_trunk(top - 3, 1);
    tree.crown([0, top - 2, 0], 3.2, 2, 0);
    for [x, z] in tree.directions(5, 3) {
        let y = top - tree.dice.within(2..=3);
        tree.limb([x.clamp(0, 1), 2, z.clamp(0, 1)], [x, y, z]);
        tree.crown([x, y, z], 2.4, 1, 0);
    }
}

/// The needles of a conifer's layer, counted from the top. Every other layer juts out, and catches any snow.
fn needles(tree: &mut Sketch, layer: i32) {
    tree.leaves = if tree.snowy && layer % 2 == 0 { Block::SnowyPineLeaves } else { Block::PineLeaves };
}

pub fn pine(tree: &mut Sketch) {
    tree.stem(TRUNK, tree.top - 2);
    for (layer, radius) in [0.0, 1.0, 1.5, 1.0, 2.3, 1.5, 2.3].into_iter().take(tree.top as usize).enumerate()
    {
        needles(tree, layer as i32);
        tree.disc([0, tree.top - layer as i32, 0], radius);
    }
}

pub fn tall_spruce(tree: &mut Sketch) {
    let top = tree.top;
    let bare = tree.dice.within(1..=2);
    let spread = tree.dice.between(2.9, 3.7);
    tree.stem(TRUNK, top - 2);
    tree.foliage(TRUNK, top - 1..top + 1);
    for y in bare..top - 1 {
        let tier = (top - y) % 2 == 0;
        let radius = 0.8 + (spread - 0.8) * (top - 1 - y) as f32 / (top - 1 - bare) as f32;
        needles(tree, top - y);
        tree.crown([0, y, 0], if tier { radius + 0.3 } else { (radius - 0.9).max(1.3) }, 0, 0);
    }
}

pub fn acacia(tree: &mut Sketch) {
    let top = tree.top;
    tree.stem(TRUNK, top - 3);
    tree.limb([0, top - 3, 0], [1, top - 1, 0]);
    tree.disc([1, top - 1, 0], 3.2);
    tree.disc([1, top, 0], 1.5);
}

pub fn forked_acacia(tree: &mut Sketch) {
    let fork = tree.dice.within(1..=2);
    let count = tree.dice.within(2..=3);
    tree.stem(TRUNK, fork);
    for ([x, z], drop) in tree.directions(count as u32, 3).zip([1, 2, 1]) {
        let y = tree.top - drop;
        tree.limb([0, fork, 0], [x, y, z]);
        tree.crown([x, y, z], 2.8, 0, 0);
        tree.disc([x, y + 1, z], 1.2);
    }
}

pub fn jungle_tree(tree: &mut Sketch) {
    lollipop(tree, &[1.5, 2.9]);
    let top = tree.top;
    for ([x, z], length) in SIDES.into_iter().zip([3, 1, 2, 1]) {
        tree.leaves = Block::JungleLeaves;
        tree.foliage([3 * x, 3 * z], top - 2..top);
        tree.leaves = Block::Vine;
        tree.foliage([2 * x - z, 2 * z + x], (top - 2 - length).max(1)..top - 1);
    }
}

pub fn jungle_giant(tree: &mut Sketch) {
    let top = tree.top;
    tree.thick_trunk(top - 2, 3);
    tree.crown([0, top - 2, 0], 4.9, 2, 0);
    for [x, z] in tree.directions(2, 3) {
        let y = top - tree.dice.within(5..=6);
        tree.limb([x.clamp(0, 1), y - 2, z.clamp(0, 1)], [x, y, z]);
        tree.crown([x, y, z], 2.3, 1, 0);
    }
    tree.leaves = Block::Vine;
    for at in tree.directions(7, 3) {
        let length = tree.dice.within(1..=5);
        tree.foliage(at, top - 2 - length..top - 2);
    }
}

pub fn cherry(tree: &mut Sketch) {
    lollipop(tree, &[1.0, 2.3]);
    tree.leaves = Block::PaleCherryBlossom;
    tree.disc([0, tree.top, 0], 1.5);
    for [x, z] in SIDES {
        tree.foliage([2 * x, 2 * z], (tree.top - 2).max(1)..tree.top - 1);
    }
}

pub fn great_cherry(tree: &mut Sketch) {
    tree.stem(TRUNK, 1);
    let count = tree.dice.within(3..=4);
    for ([x, z], drop) in tree.directions(count as u32, 2).zip([1, 2, 1, 2]) {
        let y = tree.top - drop;
        tree.leaves = if drop == 1 { Block::PaleCherryBlossom } else { Block::CherryBlossom };
        tree.limb([0, 1, 0], [x, y, z]);
        tree.crown([x, y, z], 2.9, 1, 0);
        tree.leaves = Block::CherryBlossom;
        for [dx, dz] in tree.directions(3, 1) {
            tree.foliage([x + x.signum() * dx.abs(), z + dz], y - 1..y);
        }
    }
}

pub fn dead_tree(tree: &mut Sketch) {
    let top = tree.top;
    tree.stem(TRUNK, top);
    tree.limb([0, top - 2, 0], [2, top - 1, 0]);
    tree.limb([0, top - 1, 0], [0, top - 1, -1]);
    tree.limb([0, top / 2, 0], [-1, top / 2, 0]);
}

pub fn gnarled_snag(tree: &mut Sketch) {
    let top = tree.top;
    let bend = tree.dice.within(2..=3);
    let tip = [tree.dice.within(-1..=1), top, 1];
    tree.stem(TRUNK, bend);
    tree.limb([0, bend, 0], tip);
    for [x, z] in tree.directions(3, 3) {
        let start = tree.dice.within(2..=bend);
        let end = tree.dice.within(bend..=top - 2);
        let twig = tree.dice.within(1..=2);
        tree.limb([0, start, 0], [x, end, z]);
        tree.wood([x, z], end..end + twig + 1);
    }
    for side in SIDES {
        if tree.dice.percent(50) {
            tree.stem(side, 0);
        }
    }
}

pub fn cactus(tree: &mut Sketch) {
    tree.stem(TRUNK, tree.top);
}

pub fn saguaro(tree: &mut Sketch) {
    let top = tree.top;
    tree.stem(TRUNK, top);
    for ([x, z], chance) in [[1, 0], [-1, 0], [0, 1]].into_iter().zip([100, 85, 25]) {
        if tree.dice.percent(chance) {
            let elbow = tree.dice.within(1..=top - 2);
            let tip = tree.dice.within(elbow + 1..=top - 1);
            tree.wood([x, z], elbow..elbow + 1);
            tree.wood([2 * x, 2 * z], elbow..tip + 1);
        }
    }
}

pub fn birch(tree: &mut Sketch) {
    lollipop(tree, &[1.0, 1.5, 2.0, 1.5][..if tree.top > 4 { 4 } else { 3 }]);
}

pub fn tall_birch(tree: &mut Sketch) {
    let top = tree.top;
    tree.stem(TRUNK, top - 1);
    tree.crown([0, top - 2, 0], 1.8, 2, 1);
    for ([x, z], drop) in tree.directions(3, 1).zip([3, 4, 3]) {
        tree.crown([x, top - drop, z], 1.5, 1, 0);
    }
}

pub fn birch_clump(tree: &mut Sketch) {
    tree.stem(TRUNK, 0);
    let count = tree.dice.within(2..=3);
    for ([x, z], drop) in tree.directions(count as u32, 2).zip([1, 2, 3]) {
        let foot = [x.signum(), z.signum()];
        let y = tree.top - drop;
        tree.stem(foot, 1);
        tree.limb([foot[0], 1, foot[1]], [x, y, z]);
        tree.crown([x, y, z], 1.9, 1, 1);
    }
}

pub fn maple(tree: &mut Sketch) {
    lollipop(tree, &[1.0, 2.0, 2.3, 1.5][..if tree.top > 4 { 4 } else { 3 }]);
}

pub fn great_maple(tree: &mut Sketch) {
    let top = tree.top;
    let colors = [Block::OrangeMapleLeaves, Block::RedMapleLeaves];
    let main = usize::from(tree.dice.percent(25));
    tree.stem(TRUNK, top - 2);
    tree.leaves = colors[main];
    tree.crown([0, top - 3, 0], 3.1, 3, 0);
    for [x, z] in tree.directions(4, 2) {
        let y = top - tree.dice.within(3..=4);
        tree.leaves = colors[main ^ usize::from(tree.dice.percent(25))];
        tree.limb([0, y - 1, 0], [x, y, z]);
        tree.crown([x, y, z], 2.3, 1, 0);
    }
    for at in tree.directions(2, 1) {
        tree.stem(at, 0);
    }
}

pub fn aspen(tree: &mut Sketch) {
    lollipop(tree, &[0.0, 1.0, 1.0, 1.5, 1.0, 1.0][..tree.top as usize - 1]);
}

pub fn aspen_stand(tree: &mut Sketch) {
    let count = tree.dice.within(2..=3);
    for (index, [x, z]) in [TRUNK].into_iter().chain(tree.directions(count as u32, 3)).enumerate() {
        let top = tree.top - if index == 0 { 0 } else { tree.dice.within(1..=2) };
        tree.stem([x, z], top - 1);
        tree.crown([x, top - 2, z], 1.6, 2, 1);
    }
}
