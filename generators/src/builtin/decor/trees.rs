//! Which trees there are, and where they grow.

use std::ops::RangeInclusive;

use super::shapes;
use super::sketch::Sketch;
use crate::builtin::biome::{Climate, Relief};
use crate::builtin::canvas::{Canvas, MIN_Y};
use crate::builtin::dice::{Dice, Purpose};
use crate::builtin::land::{Column, Plot};
use crate::builtin::{Biome, Block, GeneratedChunk};

pub struct Kind {
    pub name: &'static str,
    pub wood: Block,
    pub leaves: Block,
    /// The classic shape first. It varies only in height and in the way that it faces.
    pub shapes: &'static [Shape],
}

pub struct Shape {
    pub name: &'static str,
    /// From the ground to the top of the crown, in blocks.
    pub heights: RangeInclusive<i32>,
    /// Its share of its kind.
    weight: usize,
    draw: fn(&mut Sketch),
}

const fn shape(
    name: &'static str,
    heights: RangeInclusive<i32>,
    weight: usize,
    draw: fn(&mut Sketch),
) -> Shape {
    Shape { name, heights, weight, draw }
}

const OAK: Kind = Kind {
    name: "Oak",
    wood: Block::OakLog,
    leaves: Block::OakLeaves,
    shapes: &[
        shape("Oak", 5..=6, 4, shapes::oak),
        shape("Bushy oak", 3..=5, 3, shapes::bushy_oak),
        shape("Great oak", 7..=8, 2, shapes::great_oak),
    ],
};
const PINE: Kind = Kind {
    name: "Pine",
    wood: Block::PineLog,
    leaves: Block::PineLeaves,
    shapes: &[shape("Pine", 5..=8, 3, shapes::pine), shape("Tall spruce", 9..=11, 2, shapes::tall_spruce)],
};
const ACACIA: Kind = Kind {
    name: "Acacia",
    wood: Block::AcaciaLog,
    leaves: Block::AcaciaLeaves,
    shapes: &[
        shape("Acacia", 4..=6, 3, shapes::acacia),
        shape("Forked acacia", 6..=7, 2, shapes::forked_acacia),
    ],
};
const JUNGLE: Kind = Kind {
    name: "Jungle tree",
    wood: Block::JungleLog,
    leaves: Block::JungleLeaves,
    shapes: &[
        shape("Jungle tree", 5..=9, 6, shapes::jungle_tree),
        shape("Jungle giant", 10..=13, 1, shapes::jungle_giant),
    ],
};
const CHERRY: Kind = Kind {
    name: "Cherry",
    wood: Block::CherryLog,
    leaves: Block::CherryBlossom,
    shapes: &[
        shape("Cherry", 3..=5, 3, shapes::cherry),
        shape("Great cherry", 5..=6, 2, shapes::great_cherry),
    ],
};
const DEAD: Kind = Kind {
    name: "Dead tree",
    wood: Block::DeadLog,
    leaves: Block::Air,
    shapes: &[
        shape("Dead tree", 4..=6, 3, shapes::dead_tree),
        shape("Gnarled snag", 6..=8, 2, shapes::gnarled_snag),
    ],
};
const CACTUS: Kind = Kind {
    name: "Cactus",
    wood: Block::Cactus,
    leaves: Block::Air,
    shapes: &[shape("Cactus", 1..=3, 3, shapes::cactus), shape("Saguaro", 4..=5, 2, shapes::saguaro)],
};
const BIRCH: Kind = Kind {
    name: "Birch",
    wood: Block::BirchLog,
    leaves: Block::BirchLeaves,
    shapes: &[
        shape("Birch", 5..=7, 3, shapes::birch),
        shape("Tall birch", 8..=9, 2, shapes::tall_birch),
        shape("Birch clump", 7..=8, 2, shapes::birch_clump),
    ],
};
const MAPLE: Kind = Kind {
    name: "Maple",
    wood: Block::MapleLog,
    leaves: Block::RedMapleLeaves,
    shapes: &[shape("Maple", 4..=6, 3, shapes::maple), shape("Great maple", 7..=8, 2, shapes::great_maple)],
};
const ASPEN: Kind = Kind {
    name: "Aspen",
    wood: Block::AspenLog,
    leaves: Block::AspenLeaves,
    shapes: &[shape("Aspen", 6..=8, 3, shapes::aspen), shape("Aspen stand", 7..=8, 2, shapes::aspen_stand)],
};

pub const KINDS: [&Kind; 10] =
    [&OAK, &PINE, &ACACIA, &JUNGLE, &CHERRY, &DEAD, &CACTUS, &BIRCH, &MAPLE, &ASPEN];

/// The trees of a biome, each with its chance in a thousand anchors. A chunk has nine anchors.
pub fn woodland(biome: Biome) -> &'static [(&'static Kind, u32)] {
    match biome {
        Biome::Desert => &[(&CACTUS, 70)],
        Biome::Plains => &[(&OAK, 32), (&BIRCH, 10)],
        Biome::Forest => &[(&OAK, 370), (&BIRCH, 190)],
        Biome::CherryGrove => &[(&CHERRY, 300)],
        Biome::DeadForest => &[(&DEAD, 250)],
        Biome::Savanna => &[(&ACACIA, 85)],
        Biome::Jungle => &[(&JUNGLE, 700)],
        Biome::Tundra => &[(&PINE, 18)],
        Biome::Taiga => &[(&PINE, 520)],
        Biome::AutumnForest => &[(&MAPLE, 270), (&ASPEN, 170)],
        _ => &[],
    }
}

impl Kind {
    /// The least and the greatest height of any of its shapes.
    pub fn heights(&self) -> [i32; 2] {
        let widen = |[low, high]: [i32; 2], shape: &Shape| {
            [low.min(*shape.heights.start()), high.max(*shape.heights.end())]
        };
        self.shapes.iter().fold([i32::MAX, 0], widen)
    }
}

#[derive(Clone, Copy)]
pub struct Tree {
    pub kind: &'static Kind,
    pub shape: &'static Shape,
    pub height: i32,
    pub quarter_turns: u32,
    pub snowy: bool,
    /// The tree's own seed.
    pub dice: Dice,
}

impl Tree {
    pub fn roll(dice: &mut Dice, column: &Column) -> Option<Self> {
        let kind = dice.per_mille(woodland(column.biome))?;
        let shape =
            dice.pick(kind.shapes.iter().flat_map(|shape| std::iter::repeat_n(shape, shape.weight)))?;
        let height = dice.within(shape.heights.clone());
        let quarter_turns = dice.below(4);
        Some(Self { kind, shape, height, quarter_turns, snowy: column.cover == Block::Snow, dice: *dice })
    }

    /// The tallest tree of a shape, unturned.
    pub fn specimen(kind: &'static Kind, shape: &'static Shape, seed: i64) -> Self {
        let height = *shape.heights.end();
        let dice = Dice::new(seed, Purpose::Feature);
        Self { kind, shape, height, quarter_turns: 0, snowy: false, dice }
    }

    pub fn draw(&self, canvas: &mut Canvas, at: [i32; 3]) {
        (self.shape.draw)(&mut Sketch::new(canvas.pen(at, self.quarter_turns), self));
    }

    /// The chunk 0,0 as grass at height 0, with this tree at 8,8.
    pub fn alone(&self) -> GeneratedChunk {
        let mut canvas = Canvas::new();
        let no_sea = MIN_Y as f32;
        Plot::level(Column::new(0, no_sea, Climate::MILD, Relief::Inland), no_sea).draw(&mut canvas);
        self.draw(&mut canvas, [8, 0, 8]);
        canvas.finish().0.into()
    }
}

/// The name of each tree shape, and the chunk 0,0 with one such tree on it.
pub fn tree_specimens(seed: i64) -> impl Iterator<Item = (&'static str, GeneratedChunk)> {
    KINDS.into_iter().flat_map(move |kind| {
        kind.shapes.iter().map(move |shape| (shape.name, Tree::specimen(kind, shape, seed).alone()))
    })
}
