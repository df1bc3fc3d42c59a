//! What takes up one block or none: flowers, undergrowth and turkeys. Nothing here leaves its chunk.

use crate::builtin::Biome::{self, *};
use crate::builtin::Block::{self, *};
use crate::builtin::MarkerKind;
use crate::builtin::canvas::{Canvas, square};
use crate::builtin::dice::{Dice, Purpose};
use crate::builtin::land::Plot;

/// A patch's flowers lie within this many blocks of its heart.
pub const PATCH_RADIUS: i32 = 2;
/// Each square of this side has at most one patch, which lies wholly inside it.
pub const PATCH_CELL: i32 = 8;

/// The share of a patch's columns that have a flower.
const PATCH_FILL_PERCENT: u32 = 65;
/// The share of chunks in which a flock of up to three turkeys is tried.
const FLOCK_PERCENT: u32 = 16;

pub struct Flower {
    pub name: &'static str,
    block: Block,
    pub biomes: &'static [Biome],
}

const fn flower(name: &'static str, block: Block, biomes: &'static [Biome]) -> Flower {
    Flower { name, block, biomes }
}

pub const FLOWERS: [Flower; 14] = [
    flower("Wildflower", Wildflower, &[Plains, Forest, CherryGrove, Jungle]),
    flower("Rose", Rose, &[Plains]),
    flower("Tulip", Tulip, &[Plains, CherryGrove, Jungle]),
    flower("Sunflower", Sunflower, &[Plains, Savanna, AutumnForest]),
    flower("Daisies", Daisies, &[Plains, Forest, CherryGrove]),
    flower("Bluebell", Bluebell, &[Forest, Taiga]),
    flower("Poppy", Poppy, &[Plains, Savanna]),
    flower("Lavender", Lavender, &[Plains, CherryGrove]),
    flower("Dandelion", Dandelion, &[Plains, Savanna, AutumnForest]),
    flower("Cornflower", Cornflower, &[Plains, AutumnForest]),
    flower("Orchid", Orchid, &[Jungle]),
    flower("Lily", Lily, &[Forest, CherryGrove]),
    flower("Edelweiss", Edelweiss, &[Tundra, Taiga, Mountains, SnowyMountains]),
    flower("Nightshade", Nightshade, &[DeadForest]),
];

/// What grows by itself in a biome, each with its chance in a thousand columns.
pub fn undergrowth(biome: Biome) -> &'static [(Block, u32)] {
    match biome {
        Ocean | FrozenOcean => &[],
        Beach => &[(Pebbles, 4)],
        StonyShore => &[(Pebbles, 30)],
        Desert => &[(DeadBush, 8), (Pebbles, 3)],
        Plains => &[(GrassTuft, 110), (Bush, 4), (Pebbles, 3), (BerryBush, 1)],
        Forest => {
            &[(GrassTuft, 60), (Fern, 40), (Bush, 12), (RedMushroom, 6), (BrownMushroom, 6), (BerryBush, 5)]
        }
        CherryGrove => &[(GrassTuft, 80), (Bush, 5), (Pebbles, 2)],
        DeadForest => &[(DeadBush, 28), (BrownMushroom, 12), (RedMushroom, 6), (Pebbles, 8)],
        Savanna => &[(GrassTuft, 130), (DeadBush, 6), (Bush, 3), (Pebbles, 2)],
        Jungle => &[(Fern, 120), (GrassTuft, 70), (Bush, 40), (RedMushroom, 3)],
        Tundra => &[(Pebbles, 6), (DeadBush, 4)],
        Taiga => &[(Fern, 45), (BerryBush, 10), (BrownMushroom, 6), (Pebbles, 4)],
        AutumnForest => {
            &[(GrassTuft, 45), (Pumpkin, 6), (RedMushroom, 6), (BrownMushroom, 6), (BerryBush, 5)]
        }
        Mountains => &[(Pebbles, 14)],
        SnowyMountains => &[(Pebbles, 3)],
    }
}

/// The chance in a hundred that a cell has a patch of flowers.
fn patch_chance(biome: Biome) -> u32 {
    match biome {
        Plains => 55,
        CherryGrove => 45,
        Forest | Jungle | AutumnForest => 22,
        Savanna | DeadForest | Taiga => 12,
        _ => 4,
    }
}

pub fn draw(seed: i64, chunk: [i32; 2], plot: &Plot, canvas: &mut Canvas) {
    let mut bed = Bed { plot, canvas, corner: chunk.map(|chunk| chunk * 16) };
    for cell in [[0, 0], [PATCH_CELL, 0], [0, PATCH_CELL], [PATCH_CELL, PATCH_CELL]] {
        bed.flower_patch(Dice::new(seed, Purpose::FlowerPatch).at(chunk).at(cell), cell);
    }
    bed.turkeys(Dice::new(seed, Purpose::Turkeys).at(chunk));
    let mut dice = Dice::new(seed, Purpose::Undergrowth).at(chunk);
    for (index, column) in plot.columns.iter().enumerate() {
        if let Some(block) = dice.per_mille(undergrowth(column.biome)) {
            bed.plant(index, block);
        }
    }
}

/// The chunk that is being planted.
struct Bed<'a> {
    plot: &'a Plot,
    canvas: &'a mut Canvas,
    corner: [i32; 2],
}

impl Bed<'_> {
    /// Whether a column is dry, unpaved and empty.
    fn is_free(&self, index: usize) -> bool {
        let column = &self.plot.columns[index];
        self.canvas.get(index, column.height) == Air
            && self.canvas.get(index, column.height - 1) == column.cover
    }

    fn plant(&mut self, index: usize, block: Block) {
        let y = self.plot.columns[index].height;
        if self.is_free(index) {
            self.canvas.fill(index, y..y + 1, block);
        }
    }

    fn flower_patch(&mut self, mut dice: Dice, cell: [i32; 2]) {
        let heart = cell.map(|start| start + dice.within(PATCH_RADIUS..=PATCH_CELL - 1 - PATCH_RADIUS));
        let index = |[x, z]: [i32; 2]| (heart[0] + x + 16 * (heart[1] + z)) as usize;
        let biome = self.plot.columns[index([0, 0])].biome;
        if !dice.percent(patch_chance(biome)) {
            return;
        }
        let Some(flower) = dice.pick(FLOWERS.iter().filter(|flower| flower.biomes.contains(&biome))) else {
            return;
        };
        for place in square(PATCH_RADIUS).filter(|[x, z]| x * x + z * z <= PATCH_RADIUS * PATCH_RADIUS) {
            if dice.percent(PATCH_FILL_PERCENT)
                && flower.biomes.contains(&self.plot.columns[index(place)].biome)
            {
                self.plant(index(place), flower.block);
            }
        }
    }

    fn turkeys(&mut self, mut dice: Dice) {
        if !dice.percent(FLOCK_PERCENT) {
            return;
        }
        // Far enough from the edge for the whole flock to be in the chunk.
        let [x, z] = [0; 2].map(|_| dice.within(2..=13));
        for [x, z] in [[x, z], [x + 2, z + 1], [x - 1, z - 2]] {
            let index = (x + 16 * z) as usize;
            let column = self.plot.columns[index];
            if column.biome == AutumnForest && self.is_free(index) && dice.percent(75) {
                let at = [self.corner[0] + x, column.height, self.corner[1] + z];
                self.canvas.pen(at, 0).mark([0; 3], MarkerKind::Turkey);
            }
        }
    }
}
