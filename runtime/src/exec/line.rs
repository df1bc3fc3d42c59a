//! One axis of a space.

use std::ops::Range;

use orogen_ir::{Interpolation, Lattice, Type};

use crate::LANES;

/// An axis of the volume that the game would be filling. Under 26.3 an interpolated value depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub min: i64,
    pub size: i64,
    pub step: i64,
    /// Whether each position is a volume of its own instead, as in the height query.
    pub lone: bool,
}

impl Span {
    /// The span as the function at the corners of `lattice` sees it, before any interpolation.
    fn pinned(self, lattice: &Lattice, axis: usize) -> Self {
        lattice.pins[axis].map_or(self, |pin| Self { min: pin.into(), size: 1, ..self.around(0) })
    }

    /// The span of the volume that holds `position`.
    fn around(self, position: i64) -> Self {
        if self.lone { Self { min: position, size: 1, step: 1, lone: false } } else { self }
    }

    fn is_corners(self, cell: i64) -> bool {
        (self.step == cell || self.size == 1) && self.min % cell == 0
    }

    /// The first and the last corner that the game computes for it.
    fn corners(self, cell: i64) -> [i64; 2] {
        // The volume reaches to just before the sample that would come next. Its last corner is at or after that.
        let last_block = self.min + self.size * self.step - 1;
        [self.min, last_block + cell - 1].map(|block| block - block.rem_euclid(cell))
    }
}

/// Where one position of a parent space lies among the corners.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    /// The indices of the corners on each side.
    pub near: u32,
    pub far: u32,
    /// The blocks from the near corner.
    pub offset: u32,
    /// The offset of the first block of this cell that is in the volume.
    pub start: u32,
    /// How many positions from this one on are in the same cell, up to a vector's worth.
    pub run: u8,
    /// The offset as a part of the cell, rounded as the interpolation has it.
    pub fraction: f64,
    /// Whether the volume is nothing but corners on this axis. If it is on all three, the corner is the value.
    pub on_corners: bool,
}

/// The columns at the corners of the cell that `x` and `z` lie in, indexed by `x + 2 * z`, in a space that has `width`
/// columns on x.
#[inline(always)]
pub(super) fn corner_columns(x: &Link, z: &Link, width: u32) -> [u32; 4] {
    let near = width * z.near;
    let far = width * z.far;
    [x.near + near, x.far + near, x.near + far, x.far + far]
}

/// The positions of a space on one axis. Only those that the parent needs are there, so they may have gaps.
#[derive(Default)]
pub(super) struct Line {
    pub span: Span,
    /// Ascending. They wrap to 32 bits when they are read.
    pub positions: Vec<i64>,
    /// One for each position of the parent.
    pub links: Vec<Link>,
}

impl Line {
    /// The size of its buffers, in doubles.
    pub fn room(&self) -> usize {
        self.positions.capacity() + self.links.capacity() * size_of::<Link>() / size_of::<f64>()
    }

    /// Becomes the samples `part` of `span`. Gives whether that is a change.
    pub fn set(&mut self, span: Span, part: Range<usize>) -> bool {
        let first = span.min + part.start as i64 * span.step;
        if self.span == span && self.positions.len() == part.len() && self.positions.first() == Some(&first) {
            return false;
        }
        self.span = span;
        self.positions.clear();
        self.positions.extend((0..part.len() as i64).map(|index| first + index * span.step));
        true
    }

    /// Whether a space under this one, cut by `lattice`, has the same positions on this axis.
    pub fn is_corners(&self, lattice: &Lattice, axis: usize) -> bool {
        let span = self.span.pinned(lattice, axis);
        lattice.interpolation == Interpolation::Accumulate
            && !span.lone
            && span.is_corners(lattice.size[axis].into())
    }

    /// Becomes the corners around `parent`. `all_corners` is whether `parent.is_corners` holds on every axis.
    pub fn derive(&mut self, parent: &Self, lattice: &Lattice, axis: usize, float: Type, all_corners: bool) {
        let cell = i64::from(lattice.size[axis]);
        let outer = parent.span.pinned(lattice, axis);
        let [first, last] = outer.corners(cell);
        self.span = match all_corners {
            true => outer,
            false => Span { min: first, size: (last - first) / cell + 1, step: cell, lone: false },
        };
        self.positions.clear();
        self.links.clear();
        let is_corners = outer.is_corners(cell);
        let mut near = first;
        for &position in &parent.positions {
            let position = lattice.pins[axis].map_or(position, i64::from);
            if !(near..near + cell).contains(&position) {
                near = position - position.rem_euclid(cell);
            }
            let offset = position - near;
            let span = outer.around(position);
            let (far, on_corners) = match lattice.interpolation {
                Interpolation::Lowest => (near, true),
                Interpolation::Xyz | Interpolation::Yxz => (near + cell, false),
                Interpolation::Accumulate if all_corners => (near, true),
                Interpolation::Accumulate if outer.lone => {
                    (if offset == 0 { near } else { near + cell }, offset == 0)
                }
                Interpolation::Accumulate => (last.min(near + cell), is_corners),
            };
            let link = Link {
                near: self.index(near),
                far: self.index(far),
                offset: offset as u32,
                start: (span.min - near).max(0) as u32,
                fraction: fraction(offset, cell, lattice.interpolation, float),
                on_corners,
                run: 1,
            };
            self.links.push(link);
        }
        for index in (1..self.links.len()).rev() {
            let Link { near, run, .. } = self.links[index];
            if self.links[index - 1].near == near {
                self.links[index - 1].run = (run + 1).min(LANES as u8);
            }
        }
    }

    /// The index of a corner. Corners arrive in order, but for a step back to the near side of the last cell.
    fn index(&mut self, corner: i64) -> u32 {
        let recent = self.positions.len().saturating_sub(2);
        let index = self.positions[recent..].iter().position(|&position| position == corner);
        index.map_or_else(
            || {
                self.positions.push(corner);
                self.positions.len() - 1
            },
            |index| recent + index,
        ) as u32
    }

    /// The corners around some of the parent's positions.
    #[inline(always)]
    pub fn around(&self, part: &Range<usize>) -> Range<usize> {
        self.links[part.start].near as usize..self.links[part.end - 1].far as usize + 1
    }
}

/// How far through a cell `offset` is.
#[inline]
pub(super) fn fraction(offset: i64, cell: i64, interpolation: Interpolation, float: Type) -> f64 {
    match (float, interpolation) {
        (Type::F32, Interpolation::Accumulate) => (offset as f32 * (1.0 / cell as f32)).into(),
        (Type::F32, _) => (offset as f32 / cell as f32).into(),
        _ => offset as f64 / cell as f64,
    }
}
