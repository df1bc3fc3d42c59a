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

/// A named part of a scene, made of boxes: a block, and the least and greatest places that it fills.
pub(super) struct Element(pub &'static str, pub &'static [(Block, [i32; 3], [i32; 3])]);

impl Element {
    /// The least and greatest corner of the box around it.
    pub fn bounds(&self) -> [[i32; 3]; 2] {
        let least = |axis: usize| self.1.iter().map(|part| part.1[axis]).fold(i32::MAX, i32::min);
        let greatest = |axis: usize| self.1.iter().map(|part| part.2[axis]).fold(i32::MIN, i32::max);
        [[0, 1, 2].map(least), [0, 1, 2].map(greatest)]
    }
}

const BRIDGE: &[Element] = &[Element("walkway", &[(Stone, [16, -1, 8], [31, -1, 8])])];

const PARKOUR: &[Element] = &[
    Element("ledge", &[(Stone, [16, 0, 0], [19, 0, 2])]),
    Element("wall", &[(Stone, [16, 0, 5], [16, 1, 8])]),
    Element(
        "staircase",
        &[
            (Stone, [16, 0, 12], [19, 0, 14]),
            (Stone, [17, 1, 12], [19, 1, 14]),
            (Stone, [18, 2, 12], [19, 2, 14]),
            (Stone, [19, 3, 12], [19, 3, 14]),
        ],
    ),
    Element("hallway", &[(Stone, [24, 0, 0], [30, 2, 0]), (Stone, [24, 0, 2], [30, 2, 2])]),
    Element(
        "tunnel",
        &[(Stone, [24, 0, 6], [30, 2, 6]), (Stone, [24, 0, 9], [30, 2, 9]), (Stone, [24, 3, 6], [30, 3, 9])],
    ),
    Element("gap between pillars", &[(Stone, [25, 0, 13], [25, 2, 13]), (Stone, [25, 0, 15], [25, 2, 15])]),
    Element("corner pillars", &[(Stone, [30, 0, 15], [30, 2, 15]), (Stone, [31, 0, 14], [31, 2, 14])]),
    Element(
        "overhead beam",
        &[(Stone, [37, 0, 0], [37, 1, 0]), (Stone, [37, 0, 4], [37, 1, 4]), (Stone, [37, 2, 0], [37, 2, 4])],
    ),
    Element(
        "stone stairs",
        &[
            (StairsEast, [37, 0, 10], [37, 0, 12]),
            (StairsEast, [38, 1, 10], [38, 1, 12]),
            (StairsEast, [39, 2, 10], [39, 2, 12]),
            (Stone, [38, 0, 10], [41, 0, 12]),
            (Stone, [39, 1, 10], [41, 1, 12]),
            (Stone, [40, 2, 10], [41, 2, 12]),
        ],
    ),
];

const fn one(block: Block, at: [i32; 3]) -> (Block, [i32; 3], [i32; 3]) {
    (block, at, at)
}

const FARM: &[Element] = &[
    Element(
        "wheat",
        &[
            (Farmland, [4, -1, 3], [11, -1, 3]),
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
    Element("bare tilled soil", &[(Farmland, [4, -1, 4], [11, -1, 5])]),
    Element(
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
    Element("flower bed", &[(Poppy, [3, 0, 14], [13, 0, 14]), (Dandelion, [3, 0, 15], [13, 0, 15])]),
    Element("lone full hive", &[one(Hive5, [26, 0, 3])]),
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
    for &(block, min, max) in elements.iter().flat_map(|element| element.1) {
        pen.cuboid(min, max, block);
    }
}

/// Grass at height 0.
pub(super) struct Lawn {
    pub trench: bool,
}

impl Land for Lawn {
    fn plot(&mut self, [x, _]: [i32; 2]) -> Result<Plot, Error> {
        let no_sea = MIN_Y as f32;
        let grass = Column::new(0, no_sea, Climate::MILD, Relief::Inland);
        let rim = Column { soil: Stone, ..grass };
        let column = match x.abs_diff(TRENCH_CHUNK_X) {
            0 if self.trench => Column { height: -TRENCH_LEVELS * FIGURES.level_height, cover: Stone, ..rim },
            1 if self.trench => rim,
            _ => grass,
        };
        Ok(Plot::level(column, no_sea))
    }
}
