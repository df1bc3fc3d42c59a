//! The blocks of an area, held as runs so that a picture can ask about any neighbour.

use std::collections::HashMap;
use std::ops::Range;

use orogen_generators::builtin::GeneratedChunk;
use orogen_generators::chunk::{Area, BlockState};

use crate::Color;
use crate::looks::{Form, Look, grass_in_chunk, green_of};

/// The ground is cut off this many blocks below its lowest surface.
const BASE: i32 = 4;

/// Blocks are named by `[x, y, z]`, with x and z counted from the area's north-western corner.
pub(super) struct Scene {
    pub size: [i32; 2],
    /// The y of what is worth drawing.
    pub heights: Range<i32>,
    columns: Vec<Column>,
    runs: Vec<Run>,
    /// Air comes first.
    looks: Vec<Look>,
}

#[derive(Clone, Default)]
struct Column {
    /// Its runs, the lowest first, without the air on top.
    runs: Range<usize>,
    /// The colour of any grass in it, unless that is the usual one.
    grass: Option<Color>,
}

/// Equal blocks, from the end of the run below.
#[derive(Clone, Copy)]
struct Run {
    end: i32,
    look: u32,
}

/// Gathers a [`Scene`].
pub(super) struct SceneBuilder {
    area: Area,
    scene: Scene,
    numbers: HashMap<BlockState, u32>,
}

impl SceneBuilder {
    pub fn new(area: Area) -> Self {
        let size = area.size().map(|chunks| 16 * chunks as i32);
        let columns = vec![Column::default(); (size[0] * size[1]) as usize];
        let heights = Range { start: i32::MAX, end: i32::MIN };
        let looks = vec![Look::of(&BlockState::AIR)];
        let scene = Scene { size, heights, columns, runs: Vec::new(), looks };
        Self { area, scene, numbers: HashMap::from([(BlockState::AIR, 0)]) }
    }

    /// Adds a chunk, unless it lies outside the area.
    pub fn add(&mut self, chunk: &GeneratedChunk) {
        let blocks = chunk.blocks();
        let scene = &mut self.scene;
        let Some([x, z]) = self.area.offset_of(blocks.position()) else { return };
        let mut number = |state: &BlockState| {
            *self.numbers.entry(state.clone()).or_insert_with(|| {
                scene.looks.push(Look::of(state));
                scene.looks.len() as u32 - 1
            })
        };
        let palettes: Vec<Vec<u32>> = blocks
            .sections()
            .iter()
            .map(|section| section.palette().iter().map(&mut number).collect())
            .collect();
        for column in (0..256).filter(|&column| blocks.world_surface()[column] > blocks.min_y()) {
            let first = scene.runs.len();
            let top = blocks.world_surface()[column];
            for (rise, y) in (blocks.min_y()..top).enumerate() {
                let indices = blocks.sections()[rise / 16].indices();
                let look = palettes[rise / 16][indices.map_or(0, |all| all[16 * column + rise % 16].into())];
                match scene.runs[first..].last_mut() {
                    Some(run) if run.look == look => run.end = y + 1,
                    _ => scene.runs.push(Run { end: y + 1, look }),
                }
            }
            let floor = blocks.ocean_floor()[column].saturating_sub(BASE).max(blocks.min_y());
            scene.heights = scene.heights.start.min(floor)..scene.heights.end.max(top);
            let place =
                16 * x as usize + column % 16 + scene.size[0] as usize * (16 * z as usize + column / 16);
            let grass = match chunk.surface() {
                Some(surface) => Some(green_of(surface.biomes()[column])),
                None => grass_in_chunk(blocks, [column as i32 % 16, top - 1, column as i32 / 16]),
            };
            scene.columns[place] = Column { runs: first..scene.runs.len(), grass };
        }
    }

    pub fn finish(mut self) -> Scene {
        if self.scene.heights.is_empty() {
            self.scene.heights = 0..0;
        }
        self.scene
    }
}

impl Scene {
    pub fn look(&self, [x, y, z]: [i32; 3]) -> &Look {
        let run = self.runs_at([x, z]).iter().rev().take_while(|run| y < run.end).last();
        &self.looks[run.map_or(0, |run| run.look as usize)]
    }

    pub fn is_full(&self, block: [i32; 3]) -> bool {
        self.look(block).form.fills_block()
    }

    pub fn grass(&self, at: [i32; 2]) -> Option<Color> {
        self.column(at)?.grass
    }

    /// The blocks of a column that are not air, as runs from the lowest up.
    pub fn spans(&self, at: [i32; 2]) -> impl Iterator<Item = (Range<i32>, &Look)> {
        let mut start = self.heights.start;
        let spans = self.runs_at(at).iter().map(move |run| {
            let span = start..run.end;
            start = start.max(run.end);
            (span, &self.looks[run.look as usize])
        });
        spans.filter(|(_, look)| look.form != Form::Empty)
    }

    fn runs_at(&self, at: [i32; 2]) -> &[Run] {
        self.column(at).map_or(&[], |column| &self.runs[column.runs.clone()])
    }

    fn column(&self, [x, z]: [i32; 2]) -> Option<&Column> {
        let inside = (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&z);
        inside.then(|| &self.columns[(x + self.size[0] * z) as usize])
    }
}
