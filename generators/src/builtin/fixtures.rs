//! The scenes of the test worlds.

use orogen_runtime::Error;

use super::Block::{self, *};
use super::GeneratorId;
use super::biome::{Climate, Relief};
use super::canvas::{Canvas, MIN_Y};
use super::land::{Column, Land, Plot};
use super::pack::FIGURES;

/// The chunk x of the trench in `test_bridge_v1`.
pub(super) const TRENCH_CHUNK_X: i32 = 1;
/// Its depth in levels.
pub(super) const TRENCH_LEVELS: i32 = 4;

/// A named part of a scene.
pub(super) struct Element {
    pub name: &'static str,
    cuboids: &'static [Cuboid],
}

/// A box of one block, from its least corner to its greatest.
struct Cuboid {
    block: Block,
    min: [i32; 3],
    max: [i32; 3],
}

const fn cuboid(block: Block, min: [i32; 3], max: [i32; 3]) -> Cuboid {
    Cuboid { block, min, max }
}

const fn one(block: Block, at: [i32; 3]) -> Cuboid {
    cuboid(block, at, at)
}

impl Element {
    const fn new(name: &'static str, cuboids: &'static [Cuboid]) -> Self {
        Self { name, cuboids }
    }

    /// What it is built of, perhaps with repeats.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.cuboids.iter().map(|cuboid| cuboid.block)
    }

    /// The least corner of the box around it.
    pub fn min(&self) -> [i32; 3] {
        [0, 1, 2].map(|axis| self.cuboids.iter().map(|cuboid| cuboid.min[axis]).fold(i32::MAX, i32::min))
    }

    /// The greatest corner of the box around it.
    pub fn max(&self) -> [i32; 3] {
        [0, 1, 2].map(|axis| self.cuboids.iter().map(|cuboid| cuboid.max[axis]).fold(i32::MIN, i32::max))
    }
}

const BRIDGE: &[Element] = &[Element::new("walkway", &[cuboid(Stone, [16, -1, 8], [31, -1, 8])])];

const PARKOUR: &[Element] = &[
    Element::new("ledge", &[cuboid(Stone, [16, 0, 0], [19, 0, 2])]),
    Element::new("wall", &[cuboid(Stone, [16, 0, 5], [16, 1, 8])]),
    Element::new(
        "staircase",
        &[
            cuboid(Stone, [16, 0, 12], [19, 0, 14]),
            cuboid(Stone, [17, 1, 12], [19, 1, 14]),
            cuboid(Stone, [18, 2, 12], [19, 2, 14]),
            cuboid(Stone, [19, 3, 12], [19, 3, 14]),
        ],
    ),
    Element::new("hallway", &[cuboid(Stone, [24, 0, 0], [30, 2, 0]), cuboid(Stone, [24, 0, 2], [30, 2, 2])]),
    Element::new(
        "tunnel",
        &[
            cuboid(Stone, [24, 0, 6], [30, 2, 6]),
            cuboid(Stone, [24, 0, 9], [30, 2, 9]),
            cuboid(Stone, [24, 3, 6], [30, 3, 9]),
        ],
    ),
    Element::new(
        "gap between pillars",
        &[cuboid(Stone, [25, 0, 13], [25, 2, 13]), cuboid(Stone, [25, 0, 15], [25, 2, 15])],
    ),
    Element::new(
        "corner pillars",
        &[cuboid(Stone, [30, 0, 15], [30, 2, 15]), cuboid(Stone, [31, 0, 14], [31, 2, 14])],
    ),
    Element::new(
        "overhead beam",
        &[
            cuboid(Stone, [37, 0, 0], [37, 1, 0]),
            cuboid(Stone, [37, 0, 4], [37, 1, 4]),
            cuboid(Stone, [37, 2, 0], [37, 2, 4]),
        ],
    ),
    Element::new(
        "stone stairs",
        &[
            cuboid(StairsEast, [37, 0, 10], [37, 0, 12]),
            cuboid(StairsEast, [38, 1, 10], [38, 1, 12]),
            cuboid(StairsEast, [39, 2, 10], [39, 2, 12]),
            cuboid(Stone, [38, 0, 10], [41, 0, 12]),
            cuboid(Stone, [39, 1, 10], [41, 1, 12]),
            cuboid(Stone, [40, 2, 10], [41, 2, 12]),
        ],
    ),
];

const FARM: &[Element] = &[
    Element::new(
        "wheat",
        &[
            cuboid(Farmland, [4, -1, 3], [11, -1, 3]),
            one(Wheat0, [4, 0, 3]),
            one(Wheat1, [5, 0, 3]),
            one(Wheat2, [6, 0, 3]),
            one(Wheat3, [7, 0, 3]),
            one(Wheat4, [8, 0, 3]),
            one(Wheat5, [9, 0, 3]),
            one(Wheat6, [10, 0, 3]),
            one(Wheat7, [11, 0, 3]),
        ],
    ),
    Element::new("bare tilled soil", &[cuboid(Farmland, [4, -1, 4], [11, -1, 5])]),
    Element::new(
        "hives",
        &[
            one(Hive0, [3, 0, 12]),
            one(Hive1, [5, 0, 12]),
            one(Hive2, [7, 0, 12]),
            one(Hive3, [9, 0, 12]),
            one(Hive4, [11, 0, 12]),
            one(Hive5, [13, 0, 12]),
        ],
    ),
    Element::new(
        "flower bed",
        &[cuboid(Poppy, [3, 0, 14], [13, 0, 14]), cuboid(Dandelion, [3, 0, 15], [13, 0, 15])],
    ),
    Element::new("lone full hive", &[one(Hive5, [26, 0, 3])]),
];

/// What stands on a test world's ground.
pub(super) fn elements(id: GeneratorId) -> &'static [Element] {
    match id {
        GeneratorId::TestBridgeV1 => BRIDGE,
        GeneratorId::TestParkourV1 => PARKOUR,
        GeneratorId::TestFarmV1 => FARM,
        _ => &[],
    }
}

pub(super) fn draw(elements: &[Element], canvas: &mut Canvas) {
    let mut pen = canvas.pen([0; 3], 0);
    for &Cuboid { block, min, max } in elements.iter().flat_map(|element| element.cuboids) {
        pen.cuboid(min, max, block);
    }
}

/// Grass at height 0.
pub(super) struct Lawn {
    has_trench: bool,
}

impl Lawn {
    pub fn of(id: GeneratorId) -> Self {
        Self { has_trench: id == GeneratorId::TestBridgeV1 }
    }
}

impl Land for Lawn {
    fn plot(&mut self, [x, _]: [i32; 2]) -> Result<Plot, Error> {
        let no_sea = MIN_Y as f32;
        let grass = Column::new(0, no_sea, Climate::MILD, Relief::Inland);
        let rim = Column { soil: Stone, ..grass };
        let column = match x.abs_diff(TRENCH_CHUNK_X) {
            0 if self.has_trench => {
                Column { height: -TRENCH_LEVELS * FIGURES.level_height, cover: Stone, ..rim }
            }
            1 if self.has_trench => rim,
            _ => grass,
        };
        Ok(Plot::level(column, no_sea))
    }
}
