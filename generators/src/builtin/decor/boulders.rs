//! Boulders.

use crate::builtin::Biome::{self, *};
use crate::builtin::Block;
use crate::builtin::canvas::{Canvas, square};
use crate::builtin::dice::Dice;

pub struct BoulderKind {
    pub name: &'static str,
    pub biomes: &'static [Biome],
    /// The top block of each of its columns.
    pub cap: Block,
    pub body: Block,
}

pub const KINDS: [BoulderKind; 4] = [
    BoulderKind {
        name: "Stone boulder",
        biomes: &[StonyShore, Plains, DeadForest, Mountains],
        cap: Block::Boulder,
        body: Block::Boulder,
    },
    BoulderKind {
        name: "Mossy boulder",
        biomes: &[Forest, CherryGrove, Jungle, AutumnForest],
        cap: Block::MossyBoulder,
        body: Block::Boulder,
    },
    BoulderKind {
        name: "Sandstone boulder",
        biomes: &[Beach, Desert, Savanna],
        cap: Block::SandstoneBoulder,
        body: Block::SandstoneBoulder,
    },
    BoulderKind {
        name: "Snow-capped boulder",
        biomes: &[Tundra, Taiga, SnowyMountains],
        cap: Block::SnowyBoulder,
        body: Block::Boulder,
    },
];

#[derive(Clone, Copy)]
pub struct Boulder {
    pub kind: &'static BoulderKind,
    dice: Dice,
}

impl Boulder {
    pub fn roll(dice: &mut Dice, biome: Biome) -> Option<Self> {
        let kind = KINDS.iter().find(|kind| kind.biomes.contains(&biome))?;
        let percent_of_anchors = match biome {
            StonyShore => 6,
            Plains | Desert | Savanna => 1,
            _ => 3,
        };
        dice.percent(percent_of_anchors).then_some(Self { kind, dice: *dice })
    }

    /// Each column of the boulder, and its height. The shape is half an ellipsoid, a little off the anchor's middle.
    pub fn tops(&self) -> impl Iterator<Item = ([i32; 2], i32)> + use<> {
        let mut dice = self.dice;
        let size = dice.between(1.3, 2.3);
        let radii = [0; 2].map(|_| size * dice.between(0.85, 1.15));
        let center = [0; 2].map(|_| dice.between(-0.4, 0.4));
        let height = size * dice.between(1.1, 1.4);
        square(3).filter_map(move |place| {
            let [x, z] = [0, 1].map(|axis| (place[axis] as f32 - center[axis]) / radii[axis]);
            let top = (height * (1.0 - x * x - z * z).max(0.0).sqrt() + 0.4) as i32;
            (top > 0).then_some((place, top))
        })
    }

    /// On a slope, it reaches down to the ground.
    pub fn draw(&self, canvas: &mut Canvas, at: [i32; 3]) {
        let mut pen = canvas.pen(at, 0);
        for (place, top) in self.tops() {
            if let Some(ground) = pen.ground(place).filter(|&ground| ground < top) {
                pen.stack_over(place, ground..top - 1, self.kind.body, Block::gives_way);
                pen.stack_over(place, top - 1..top, self.kind.cap, Block::gives_way);
            }
        }
    }
}
