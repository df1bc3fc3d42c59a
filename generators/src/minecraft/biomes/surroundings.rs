//! The biome of every block of one chunk.
//!
//! The zoom can take a block's biome from a neighbouring chunk, so this holds a ring of quarts around the chunk's
//! own. Most cells have one biome at all eight corners, and then there is nothing to choose.

use std::ops::Range;

use orogen_runtime::Simd;

use super::zoom::{Centres, Jitter, Zoom, cell_of, corner};
use super::{Columns, Heights};

/// The columns of quarts along each side.
pub(super) const SIDE: usize = 6;
/// The columns of cells along each side.
const CELLS: usize = SIDE - 1;

const UNKNOWN: Jitter = [-1; 3];

/// The quarts of a chunk and of the ring around it. [`BiomeFinder::surround`](super::BiomeFinder::surround) fills
/// it.
///
/// A block's x and z are counted from the chunk's corner, from 0 to 15. Its y is the world's, and may be anything.
pub struct Surroundings {
    /// The ring's least x and z, in quarts.
    corner: [i32; 2],
    heights: Heights,
    zoom: Zoom,
    simd: Simd,
    quarts: Vec<u16>,
    /// For each of `quarts`, once it is needed.
    jitters: Vec<Jitter>,
    biomes: Vec<u16>,
    /// For each column of quarts, the heights whose biome differs from that just below.
    changes: [Vec<usize>; SIDE * SIDE],
    /// For each column of cells, its stretches from the bottom.
    stretches: [Vec<Stretch>; CELLS * CELLS],
}

/// Cells above one another that have the same biomes at their corners.
#[derive(Clone, Copy)]
struct Stretch {
    /// The y of the lowest block, and one above that of the highest.
    start: i32,
    end: i32,
    corners: [u16; 8],
}

impl Stretch {
    /// The corners' biomes, each once if they are all the same.
    #[inline]
    fn biomes(&self) -> &[u16] {
        if self.corners == [self.corners[0]; 8] { &self.corners[..1] } else { &self.corners }
    }
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            corner: [0; 2],
            heights: Heights::default(),
            zoom: Zoom::default(),
            simd: Simd::SCALAR,
            quarts: Vec::new(),
            jitters: Vec::new(),
            biomes: Vec::new(),
            changes: std::array::from_fn(|_| Vec::new()),
            stretches: Default::default(),
        }
    }
}

impl Surroundings {
    /// Gives the quarts of `columns` to be filled, after which [`finish`](Self::finish) must be called.
    pub(super) fn begin(&mut self, columns: Columns, zoom: Zoom, simd: Simd) -> &mut [u16] {
        self.corner = columns.corner;
        self.heights = columns.heights;
        self.zoom = zoom;
        self.simd = simd;
        self.quarts.resize(SIDE * SIDE * columns.heights.count, 0);
        self.jitters.clear();
        &mut self.quarts
    }

    pub(super) fn finish(&mut self) {
        self.biomes.clear();
        for (changes, column) in self.changes.iter_mut().zip(self.quarts.chunks(self.heights.count)) {
            changes.clear();
            changes.extend(find_changes(column));
            self.biomes.push(column[0]);
            self.biomes.extend(changes.iter().map(|&rise| column[rise]));
        }
        self.biomes.sort_unstable();
        self.biomes.dedup();

        let mut starts = Vec::new();
        for cell in 0..CELLS * CELLS {
            self.find_stretches([cell % CELLS, cell / CELLS], &mut starts);
        }
    }

    fn find_stretches(&mut self, [x, z]: [usize; 2], starts: &mut Vec<usize>) {
        // A change of biome starts two stretches: the cell that straddles it, and the cells above that one.
        starts.clear();
        for column in [0, 1, SIDE, SIDE + 1].map(|step| x + SIDE * z + step) {
            starts.extend(self.changes[column].iter().flat_map(|&rise| [rise - 1, rise]));
        }
        starts.sort_unstable();
        starts.dedup();

        let mut stretches = std::mem::take(&mut self.stretches[x + CELLS * z]);
        stretches.clear();
        let corners = |y: i32| self.corners([x as i32, y, z as i32]);
        let mut open = Stretch { start: i32::MIN, end: i32::MAX, corners: corners(self.heights.lowest - 1) };
        for y in starts.iter().map(|&rise| self.heights.lowest + rise as i32) {
            let start = 4 * y + 2;
            stretches.push(Stretch { end: start, ..open });
            open = Stretch { start, corners: corners(y), ..open };
        }
        stretches.push(open);
        self.stretches[x + CELLS * z] = stretches;
    }

    /// Copies the chunk's own quarts, in the order of [`BiomeFinder::chunk`](super::BiomeFinder::chunk).
    pub fn copy_quarts(&self, out: &mut [u16]) {
        let height = self.heights.count;
        for (z, row) in out.chunks_mut(4 * height).enumerate() {
            row.copy_from_slice(&self.quarts[(1 + SIDE * (z + 1)) * height..][..4 * height]);
        }
    }

    /// Every biome of the chunk and its ring, each once, in rising order.
    pub fn biomes(&self) -> &[u16] {
        &self.biomes
    }

    /// The biome of a block.
    #[inline]
    pub fn at(&mut self, x: usize, y: i32, z: usize) -> u16 {
        let (cell, inside) = local_cell(x, y, z);
        let corners = self.corners(cell);
        if corners == [corners[0]; 8] {
            return corners[0];
        }
        let centres = self.centres(cell);
        corners[self.nearest(&centres, cell, inside)]
    }

    /// Biomes among which are those of a column's blocks at `heights`. They may repeat.
    #[inline]
    pub fn candidates(&self, x: usize, z: usize, heights: Range<i32>) -> impl Iterator<Item = u16> {
        within(&self.stretches[cell_column(x, z)], heights).flat_map(Stretch::biomes).copied()
    }

    /// The same for all the chunk's columns.
    pub fn section_candidates(&self, heights: Range<i32>) -> impl Iterator<Item = u16> {
        let stretches = self.stretches.iter().flat_map(move |column| within(column, heights.clone()));
        stretches.flat_map(Stretch::biomes).copied()
    }

    /// Those of the `wanted` blocks of a column whose biome `accepts` holds for. Bit `n` is the block at
    /// `bottom + n`. A block is zoomed only if the corners of its cell do not all give one answer.
    #[inline]
    pub fn mask(
        &mut self,
        x: usize,
        z: usize,
        bottom: i32,
        wanted: u64,
        accepts: impl Fn(u16) -> bool,
    ) -> u64 {
        let column = cell_column(x, z);
        let mut mask = 0;
        for number in 0..self.stretches[column].len() {
            let stretch = self.stretches[column][number];
            let blocks = wanted & bits_below(stretch.end, bottom) & !bits_below(stretch.start, bottom);
            if blocks == 0 {
                continue;
            }
            let verdicts = match *stretch.biomes() {
                [biome] => u8::MAX * u8::from(accepts(biome)),
                _ => (0..8).fold(0, |bits, at| bits | u8::from(accepts(stretch.corners[at])) << at),
            };
            mask |= match verdicts {
                0 => 0,
                u8::MAX => blocks,
                _ => self.zoomed_mask([x, z], bottom, blocks, verdicts),
            };
        }
        mask
    }

    /// Those of `blocks` whose nearest corner has its bit in `verdicts`.
    fn zoomed_mask(&mut self, [x, z]: [usize; 2], bottom: i32, mut blocks: u64, verdicts: u8) -> u64 {
        self.simd.vectorised(
            #[inline(always)]
            |_| {
                let mut mask = 0;
                while blocks != 0 {
                    let first = blocks.trailing_zeros();
                    let (cell, [across, lowest, along]) = local_cell(x, bottom + first as i32, z);
                    let centres = self.centres(cell);
                    for (bit, rise) in (first..u64::BITS).zip(lowest..4) {
                        if blocks >> bit & 1 == 1 {
                            let nearest = self.nearest(&centres, cell, [across, rise, along]);
                            mask |= u64::from(verdicts >> nearest & 1) << bit;
                            blocks ^= 1 << bit;
                        }
                    }
                }
                mask
            },
        )
    }

    /// Where a quart is stored, or else the nearest one in its column. Its x and z are counted from the ring's.
    #[inline(always)]
    fn place(&self, [x, y, z]: [i32; 3]) -> usize {
        (x as usize + SIDE * z as usize) * self.heights.count + self.heights.nearest(y)
    }

    #[inline(always)]
    fn in_world(&self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        [self.corner[0] + x, y, self.corner[1] + z]
    }

    #[inline(always)]
    fn corners(&self, cell: [i32; 3]) -> [u16; 8] {
        std::array::from_fn(|number| self.quarts[self.place(corner(cell, number))])
    }

    #[inline(always)]
    fn centres(&mut self, cell: [i32; 3]) -> Centres {
        self.jitters.resize(self.quarts.len(), UNKNOWN);
        let mut jitters = [UNKNOWN; 8];
        for (number, jitter) in jitters.iter_mut().enumerate() {
            let quart = corner(cell, number);
            let place = self.place(quart);
            // Beyond the dimension's heights a quart borrows its biome, but has a jitter of its own.
            let is_stored = (0..self.heights.count as i32).contains(&(quart[1] - self.heights.lowest));
            if is_stored && self.jitters[place][0] != UNKNOWN[0] {
                *jitter = self.jitters[place];
                continue;
            }
            *jitter = self.zoom.jitter(self.in_world(quart));
            if is_stored {
                self.jitters[place] = *jitter;
            }
        }
        Centres::new(jitters)
    }

    /// The number of the corner whose biome the block at `inside` has.
    #[inline(always)]
    fn nearest(&self, centres: &Centres, cell: [i32; 3], inside: [i32; 3]) -> usize {
        centres.nearest(inside).unwrap_or_else(|| self.settle_tie(self.in_world(cell), inside))
    }

    #[cold]
    fn settle_tie(&self, cell: [i32; 3], inside: [i32; 3]) -> usize {
        let quart = self.zoom.quart([0, 1, 2].map(|axis| (cell[axis] << 2).wrapping_add(inside[axis] + 2)));
        (0..8).find(|&number| corner(cell, number) == quart).expect("the zoom chooses a corner")
    }
}

/// The heights in `column` whose biome differs from that just below.
fn find_changes(column: &[u16]) -> impl Iterator<Item = usize> {
    // Most runs are long, so whole sections are passed over by one comparison.
    let sections = column.as_chunks::<4>().0.iter().zip((0usize..).step_by(4));
    let changed = sections.filter(|&(section, foot)| *section != [column[foot.saturating_sub(1)]; 4]);
    changed.flat_map(|(_, foot)| foot.max(1)..foot + 4).filter(|&rise| column[rise] != column[rise - 1])
}

/// As [`cell_of`], with the cell's x and z counted from the ring's.
#[inline(always)]
fn local_cell(x: usize, y: i32, z: usize) -> ([i32; 3], [i32; 3]) {
    cell_of([x as i32 + 4, y, z as i32 + 4])
}

#[inline(always)]
fn cell_column(x: usize, z: usize) -> usize {
    (x + 2) / 4 + CELLS * ((z + 2) / 4)
}

#[inline]
fn within(stretches: &[Stretch], heights: Range<i32>) -> impl Iterator<Item = &Stretch> {
    stretches.iter().filter(move |stretch| stretch.start < heights.end && heights.start < stretch.end)
}

/// The bits of the blocks below `y`, where bit 0 is the block at `bottom`.
#[inline(always)]
fn bits_below(y: i32, bottom: i32) -> u64 {
    let count = y.saturating_sub(bottom).max(0) as u32;
    !u64::MAX.checked_shl(count).unwrap_or(0)
}
