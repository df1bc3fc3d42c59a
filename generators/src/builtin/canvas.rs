//! The blocks of the chunk being made, and a pen that draws on them.
//!
//! A tree or a castle is drawn in full for each chunk that it touches, and the pen drops what falls outside.
//! So that the parts agree, no roll of the dice may depend on what was dropped.

use std::ops::Range;

use super::{Block, Marker, MarkerKind};
use crate::chunk::{Chunk, Section};

/// The y of the lowest block in every built-in world.
pub(super) const MIN_Y: i32 = -16;
/// The height of every built-in world.
pub(super) const HEIGHT: usize = 128;

pub(super) struct Canvas {
    chunk: [i32; 2],
    columns: Box<[[Block; HEIGHT]; 256]>,
    /// The height of the bare ground in each column.
    ground: [i32; 256],
    /// How many layers from the bottom have been drawn on. All above them is air.
    used: usize,
    markers: Vec<Marker>,
}

impl Canvas {
    pub fn new() -> Self {
        let columns = Box::new([[Block::Air; HEIGHT]; 256]);
        Self { chunk: [0; 2], columns, ground: [MIN_Y; 256], used: 0, markers: Vec::new() }
    }

    /// Starts the chunk at these chunk coordinates, as air.
    pub fn start(&mut self, chunk: [i32; 2]) {
        for floor in (0..self.used).step_by(16) {
            self.columns.iter_mut().for_each(|column| column[floor..floor + 16].fill(Block::Air));
        }
        self.chunk = chunk;
        self.used = 0;
        self.markers.clear();
    }

    pub fn set_ground(&mut self, column: usize, height: i32) {
        self.ground[column] = height;
    }

    /// Fills the part of `span` that lies in the world.
    pub fn fill(&mut self, column: usize, span: Range<i32>, block: Block) {
        self.span(column, span).fill(block);
    }

    pub fn get(&self, column: usize, y: i32) -> Block {
        self.columns[column].get((y - MIN_Y) as usize).copied().unwrap_or(Block::Air)
    }

    /// A pen whose `[0, 0, 0]` is the world's block `origin`, turned clockwise by `quarter_turns`.
    pub fn pen(&mut self, [x, y, z]: [i32; 3], quarter_turns: u32) -> Pen<'_> {
        let origin = [x - self.chunk[0] * 16, y, z - self.chunk[1] * 16];
        let east = [[1, 0], [0, 1], [-1, 0], [0, -1]][quarter_turns as usize % 4];
        Pen { canvas: self, origin, east }
    }

    /// The blocks and markers drawn since `start`.
    pub fn finish(&mut self) -> (Chunk, Vec<Marker>) {
        let section = |floor| if floor < self.used { self.section(floor) } else { Section::default() };
        let sections = (0..HEIGHT).step_by(16).map(section).collect();
        let chunk =
            Chunk::from_sections(self.chunk, MIN_Y, sections).expect("the extent is in whole sections");
        (chunk, std::mem::take(&mut self.markers))
    }

    fn span(&mut self, column: usize, span: Range<i32>) -> &mut [Block] {
        let [start, end] = [span.start, span.end].map(|y| (y - MIN_Y).clamp(0, HEIGHT as i32) as usize);
        self.used = self.used.max(end);
        &mut self.columns[column][start.min(end)..end]
    }

    fn section(&self, floor: usize) -> Section {
        const UNSEEN: u16 = u16::MAX;
        let mut palette = Vec::new();
        // Each block's place in the palette, by the byte that it is.
        let mut numbers = [UNSEEN; 1 << u8::BITS];
        let mut number = |block: Block| {
            if numbers[block as usize] == UNSEEN {
                numbers[block as usize] = palette.len() as u16;
                palette.push(block.state());
            }
            numbers[block as usize]
        };
        let mut indices = Box::new([0; Section::BLOCKS]);
        for (column, out) in self.columns.iter().zip(indices.as_chunks_mut::<16>().0) {
            let run: [Block; 16] = std::array::from_fn(|y| column[floor + y]);
            let uniform = run.map(|block| block as u8) == [run[0] as u8; 16];
            *out = if uniform { [number(run[0]); 16] } else { run.map(&mut number) };
        }
        match &palette[..] {
            [only] => Section::uniform(only.clone()),
            _ => Section::mixed(palette, indices),
        }
    }
}

/// Draws on a [`Canvas`] in a feature's own coordinates.
pub(super) struct Pen<'a> {
    canvas: &'a mut Canvas,
    /// With x and z counted from the chunk's corner.
    origin: [i32; 3],
    /// Where the feature's +x points.
    east: [i32; 2],
}

impl Pen<'_> {
    /// The height of the bare ground at `[x, z]`, if that column is in the chunk.
    pub fn ground(&self, at: [i32; 2]) -> Option<i32> {
        self.column(at).map(|column| self.canvas.ground[column] - self.origin[1])
    }

    pub fn put(&mut self, [x, y, z]: [i32; 3], block: Block) {
        self.stack([x, z], y..y + 1, block);
    }

    pub fn stack(&mut self, at: [i32; 2], span: Range<i32>, block: Block) {
        self.stack_over(at, span, block, |_| true);
    }

    /// As `stack`, but only in place of the blocks that `yields` accepts.
    pub fn stack_over(
        &mut self,
        at: [i32; 2],
        span: Range<i32>,
        block: Block,
        yields: impl Fn(Block) -> bool,
    ) {
        let Some(column) = self.column(at) else { return };
        for old in self.canvas.span(column, span.start + self.origin[1]..span.end + self.origin[1]) {
            if yields(*old) {
                *old = block;
            }
        }
    }

    /// Fills the box that has `min` and `max` as its corner blocks.
    pub fn cuboid(&mut self, min: [i32; 3], max: [i32; 3], block: Block) {
        for z in min[2]..=max[2] {
            for x in min[0]..=max[0] {
                self.stack([x, z], min[1]..max[1] + 1, block);
            }
        }
    }

    pub fn mark(&mut self, [x, y, z]: [i32; 3], kind: MarkerKind) {
        let Some(column) = self.column([x, z]) else { return };
        let [x, z] = self.canvas.chunk.map(|chunk| chunk * 16);
        let position = [x + column as i32 % 16, y + self.origin[1], z + column as i32 / 16];
        self.canvas.markers.push(Marker { kind, position });
    }

    /// The index of the chunk's column at the feature's `[x, z]`, if the chunk has it.
    fn column(&self, [x, z]: [i32; 2]) -> Option<usize> {
        let [cos, sin] = self.east;
        let east = self.origin[0] + x * cos - z * sin;
        let south = self.origin[2] + x * sin + z * cos;
        ((0..16).contains(&east) && (0..16).contains(&south)).then(|| (east + 16 * south) as usize)
    }
}

/// Every `[x, z]` up to `reach` from the origin on both axes, x fastest.
pub(super) fn square(reach: i32) -> impl Iterator<Item = [i32; 2]> + Clone {
    (-reach..=reach).flat_map(move |z| (-reach..=reach).map(move |x| [x, z]))
}
