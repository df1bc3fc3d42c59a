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
    /// For each column of cells, a bit for each stored height at which any of its four columns of quarts has another
    /// biome than just below.
    changes: [Vec<u64>; CELLS * CELLS],
}

/// Cells above one another that have the same biomes at their corners.
struct Stretch {
    /// One above the y of the highest block.
    end: i32,
    corners: [u16; 8],
}

impl Stretch {
    #[inline(always)]
    fn sole_biome(&self) -> Option<u16> {
        (self.corners == [self.corners[0]; 8]).then_some(self.corners[0])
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
            changes: Default::default(),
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
        for changes in &mut self.changes {
            changes.clear();
            changes.resize(self.heights.count.div_ceil(64), 0);
        }
        let mut note = |biome: u16| {
            if !self.biomes.contains(&biome) {
                self.biomes.push(biome);
            }
        };
        for (number, column) in self.quarts.chunks(self.heights.count).enumerate() {
            // The cells on either side. At the ring's edge they are the same one.
            let [xs, zs] = [number % SIDE, number / SIDE].map(|at| [at.saturating_sub(1), at.min(CELLS - 1)]);
            note(column[0]);
            for rise in find_changes(column) {
                note(column[rise]);
                for corner in 0..4 {
                    self.changes[xs[corner % 2] + CELLS * zs[corner / 2]][rise / 64] |= 1 << (rise % 64);
                }
            }
        }
        self.biomes.sort_unstable();
    }

    /// The stretch that starts with the cell of a block.
    #[inline(always)]
    fn stretch(&self, x: usize, y: i32, z: usize) -> Stretch {
        let (cell, _) = local_cell(x, y, z);
        let upper = (cell[1] + 1 - self.heights.lowest).max(0) as usize;
        // The cell that straddles a change is a stretch by itself.
        let end = first_set_from(&self.changes[cell_column(x, z)], upper)
            .map_or(i32::MAX, |change| 4 * (self.heights.lowest + change as i32 - 1).max(cell[1] + 1) + 2);
        Stretch { end, corners: self.corners(cell) }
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

    /// The biome of all a column's blocks at `heights`, if it is plain without the zoom that they have only one.
    #[inline]
    pub fn sole_biome(&self, x: usize, z: usize, heights: Range<i32>) -> Option<u16> {
        let stretch = self.stretch(x, heights.start, z);
        stretch.sole_biome().filter(|_| heights.end <= stretch.end)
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
        let mut mask = 0;
        let mut rest = wanted;
        while rest != 0 {
            let stretch = self.stretch(x, bottom + rest.trailing_zeros() as i32, z);
            let blocks = rest & bits_below(stretch.end, bottom);
            rest ^= blocks;
            let verdicts = match stretch.sole_biome() {
                Some(biome) => u8::MAX * u8::from(accepts(biome)),
                None => (0..8).fold(0, |bits, at| bits | u8::from(accepts(stretch.corners[at])) << at),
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
        let mut corners = [0; 8];
        for (number, biome) in corners.iter_mut().enumerate() {
            *biome = self.quarts[self.place(corner(cell, number))];
        }
        corners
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

/// The number of the first set bit from `start` on.
#[inline(always)]
fn first_set_from(words: &[u64], start: usize) -> Option<usize> {
    let mut wanted = u64::MAX << (start % 64);
    for (number, word) in words.iter().enumerate().skip(start / 64) {
        if word & wanted != 0 {
            return Some(64 * number + (word & wanted).trailing_zeros() as usize);
        }
        wanted = u64::MAX;
    }
    None
}

/// The bits of the blocks below `y`, where bit 0 is the block at `bottom`.
#[inline(always)]
fn bits_below(y: i32, bottom: i32) -> u64 {
    let count = y.saturating_sub(bottom).max(0) as u32;
    !u64::MAX.checked_shl(count).unwrap_or(0)
}
