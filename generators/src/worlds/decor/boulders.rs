//! Boulders.

use crate::worlds::Biome::{self, *};
use crate::worlds::Block;
use crate::worlds::canvas::{Canvas, square};
use crate::worlds::dice::Dice;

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
        let chance = match biome {
            StonyShore | Mountains => 6,
            Plains | Beach | Desert | Savanna => 1,
            _ => 3,
        };
        dice.percent(chance).then_some(Self { kind, dice: *dice })
    }

    /// Half an ellipsoid, off the middle of its block, that reaches down to the ground on a slope.
    pub fn draw(&self, canvas: &mut Canvas, at: [i32; 3]) {
        let (mut dice, mut pen) = (self.dice, canvas.pen(at, 0));
        let size = dice.between(1.3, 2.3);
        let radii = [0; 2].map(|_| size * dice.between(0.85, 1.15));
        let center = [0; 2].map(|_| dice.between(-0.4, 0.4));
        let height = size * dice.between(1.1, 1.4);
        for place in square(3) {
            let [x, z] = [0, 1].map(|axis| (place[axis] as f32 - center[axis]) / radii[axis]);
            let top = (height * (1.0 - x * x - z * z).max(0.0).sqrt() + 0.4) as i32;
            if let Some(ground) = pen.ground(place).filter(|&ground| top > ground.max(0)) {
                pen.stack(place, ground..top - 1, self.kind.body);
                pen.stack(place, top - 1..top, self.kind.cap);
            }
        }
    }
}
