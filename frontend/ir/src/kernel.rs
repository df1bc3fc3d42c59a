//! Kernels: the finished form, which back ends run.
//!
//! A [`Kernel`] answers one kind of read. It is a set of [`Stage`]s, each a straight list of instructions
//! over a batch of up to 32 vectors of 16 lanes, or over a single position. Work that ignores y is in a
//! stage of its own that runs once for each column, and work that ignores x and z in one that runs once for
//! each height. The input of an interpolation is a stage over another [`Space`].
//!
//! There are no jumps. An instruction has a [`Guard`] instead, a conjunction of conditions, and is needed
//! only in the lanes where that holds. Elsewhere its value is unspecified, and no result depends on it.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Axes, GuardId, Op, Origin, Pool, ScanId, SpaceId, StageId, TableId, Type, Value};

/// Everything that one kind of read of one function runs.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The type of noises, calls, tables, scans and caches.
    pub float: Type,
    /// The function, for messages.
    pub origin: Origin,
    /// The stage that gives the function's results. For a volume it runs over space 0.
    pub entry: StageId,
    /// The coordinates that each of those results reads.
    pub result_axes: Vec<Axes>,
    /// A stage that encloses the only result over a box of space 0, without any 3D noise. It gives the
    /// lower and the upper end; for a mask, whether it must hold and whether it may.
    pub estimate: Option<StageId>,
    /// Stages that give the entry's signs a cell at a time, for a volume of whole cells.
    pub by_cell: Option<ByCell>,
    /// A stage that says which corners cannot be under a solid block, for a search of each column's highest.
    pub filter: Option<Filter>,
    /// Whether columns that are each a volume of their own can still be computed side by side.
    pub columns_independent: bool,
    /// The stages.
    pub stages: PrimaryMap<StageId, Stage>,
    /// The grids that stages run over. A parent comes before its children.
    pub spaces: PrimaryMap<SpaceId, Space>,
    /// The inputs of interpolations.
    pub tables: PrimaryMap<TableId, Table>,
    /// The scans.
    pub scans: PrimaryMap<ScanId, Scan>,
    /// What else instructions refer to.
    pub pool: Pool,
}

/// Stages that together give what the entry does, if that is a mask made by arithmetic on interpolations. The mask
/// is taken as the conjunction of some terms.
#[derive(Clone, Debug)]
pub struct ByCell {
    /// The space that all those interpolations read. Its lattice [suits cells](Lattice::suits_cells).
    pub corners: SpaceId,
    /// For each cell, whether the result may hold anywhere in it. Then, for each term, whether that term may fail
    /// somewhere in a cell where the result may hold.
    pub bounds: StageId,
    /// Each term, at each block of some cells.
    pub terms: Vec<StageId>,
}

/// A cheap test of corners. The entry's mask fails in every cell none of whose corners is in doubt.
///
/// The tables of these corners have stages over [picked ones](Role::Picks). Whoever runs the entry must first have
/// picked all the corners around the blocks that it wants.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    /// The space of the corners, whose parent is that of the entry.
    pub corners: SpaceId,
    /// A stage over that space's blocks: whether each corner is in doubt.
    pub in_doubt: StageId,
}

/// A straight list of guarded instructions.
#[derive(Clone, Debug)]
pub struct Stage {
    /// What its lanes are.
    pub role: Role,
    /// The instructions, each after its operands and its guard's conditions.
    pub insts: PrimaryMap<Value, Inst>,
    /// The guards, which form a tree.
    pub guards: PrimaryMap<GuardId, Guard>,
    /// Where a value may be read in more lanes than it is computed in. Only the verifier needs these.
    pub waivers: FxHashSet<Waiver>,
    /// What each instruction was made for, where the language has said. Only a profile asks.
    pub origins: SecondaryMap<Value, Option<Origin>>,
    /// What it returns.
    pub results: Vec<Value>,
}

impl Stage {
    /// How many conditions a guard may have. Further ones would seldom skip enough to pay for their masks.
    pub const MAX_CONDITIONS: usize = 16;

    /// The guards from the outermost down to `guard`.
    pub fn path(&self, guard: Option<GuardId>) -> Vec<GuardId> {
        let mut path: Vec<_> = self.outward(guard).collect();
        path.reverse();
        path
    }

    /// The guards from `guard` up to the outermost.
    pub(crate) fn outward(&self, guard: Option<GuardId>) -> impl Iterator<Item = GuardId> {
        std::iter::successors(guard, |&guard| self.guards[guard].parent)
    }
}

/// What a stage's lanes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// There are none: the stage is scalar code for one position, or for one set of inputs.
    Point,
    /// There are none: the stage is scalar code for one box.
    Box,
    /// Any positions.
    Points,
    /// The columns of a space. The results are that space's [`Along::Columns`] exports.
    Columns(SpaceId),
    /// The heights of a space. The results are that space's [`Along::Heights`] exports.
    Heights(SpaceId),
    /// Up to 16 heights of some columns of a space, one vector for each column.
    Blocks(SpaceId),
    /// Any blocks of a space, one to a lane.
    Picks(SpaceId),
    /// Cells of a space, under the lattice of [`Kernel::by_cell`].
    Cells(SpaceId),
    /// The blocks of some of those cells, one vector for each height of 4 × 4 columns.
    CellBlocks(SpaceId),
}

impl Role {
    /// Whether the stage has no lanes.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Point | Self::Box)
    }

    /// The space that the stage runs over, if any.
    pub fn space(self) -> Option<SpaceId> {
        match self {
            Self::Columns(space) | Self::Heights(space) | Self::Blocks(space) => Some(space),
            Self::Picks(space) | Self::Cells(space) | Self::CellBlocks(space) => Some(space),
            Self::Point | Self::Box | Self::Points => None,
        }
    }
}

/// One instruction.
#[derive(Clone, Debug)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// Its operands.
    pub args: SmallVec<[Value; 4]>,
    /// The type of its result.
    pub ty: Type,
    /// Whether it has a result for each lane, or one for the whole batch.
    pub lanes: bool,
    /// Where it is needed, if not everywhere.
    pub guard: Option<GuardId>,
}

/// The lanes of `parent` in which `condition` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    /// The enclosing guard.
    pub parent: Option<GuardId>,
    /// A mask.
    pub condition: Value,
}

/// What is left of a [`Dag::when`](crate::Dag::when): the promise that, where `condition` fails, it does not
/// matter what `reader` finds in a value that is guarded by it. A `select` has one for each lazy side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waiver {
    /// What reads the value.
    pub reader: Reader,
    /// A condition of the value's guard.
    pub condition: Value,
}

/// Something that reads values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reader {
    /// An instruction, which reads its operands.
    Inst(Value),
    /// A guard, which reads its condition.
    Guard(GuardId),
}

/// A value that is computed once for each column, or for each height, of a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Export {
    /// The space.
    pub space: SpaceId,
    /// Which of its two stages computes it.
    pub along: Along,
    /// Its place among that stage's results.
    pub index: u32,
}

/// What an [`Export`] varies along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Along {
    /// x and z.
    Columns,
    /// y.
    Heights,
}

impl Along {
    /// Both, in the order of their discriminants.
    pub const ALL: [Self; 2] = [Self::Columns, Self::Heights];

    /// What x, y and z vary along.
    pub const OF_AXES: [Self; 3] = [Self::Columns, Self::Heights, Self::Columns];

    /// The role of the stage that computes such exports of `space`.
    pub fn role(self, space: SpaceId) -> Role {
        match self {
            Self::Columns => Role::Columns(space),
            Self::Heights => Role::Heights(space),
        }
    }
}

/// A grid of positions.
#[derive(Clone, Debug)]
pub struct Space {
    /// The space whose cell corners these are. Without one, whoever reads the space sets its positions.
    pub parent: Option<(SpaceId, Lattice)>,
    /// The stages that compute its exports, indexed by [`Along`].
    pub exports: [Option<StageId>; 2],
}

/// How a space is cut into cells, and how a value is made from a cell's corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lattice {
    /// A cell's size on each axis.
    pub size: [i32; 3],
    /// For each axis, a coordinate that takes the place of every position's own.
    pub pins: [Option<i32>; 3],
    /// The arithmetic.
    pub interpolation: Interpolation,
}

impl Lattice {
    /// The columns along each side of what one vector of [`Role::CellBlocks`] holds.
    pub const PILLAR: i32 = 4;

    /// Whether a kernel can work [by cell](ByCell) in it: a cell is whole vectors, and whole cells make 16 heights.
    pub fn suits_cells(&self) -> bool {
        let [x, y, z] = self.size;
        let fits = x % Self::PILLAR == 0 && z % Self::PILLAR == 0 && matches!(y, 4 | 8 | 16);
        fits && self.pins == [None; 3] && self.interpolation != Interpolation::Lowest
    }
}

/// The arithmetic of interpolation. Each order rounds differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Along z, then x, then by repeated addition up the cell.
    Accumulate,
    /// Along x, then y, then z.
    Xyz,
    /// Along y, then x, then z.
    Yxz,
    /// The lowest corner alone.
    Lowest,
}

/// A function's values at the corners of cells. They are computed on first use, 16 heights at a time unless a
/// [`Filter`] has them picked.
#[derive(Clone, Debug)]
pub struct Table {
    /// The corners.
    pub space: SpaceId,
    /// The cells.
    pub lattice: Lattice,
    /// The function.
    pub stage: StageId,
    /// What asks for it, for messages.
    pub origin: Origin,
}

impl Table {
    /// The role of the stage of a table over `space`, in a kernel with this filter.
    pub(crate) fn role(space: SpaceId, filter: Option<Filter>) -> Role {
        match filter {
            Some(filter) if filter.corners == space => Role::Picks(space),
            _ => Role::Blocks(space),
        }
    }
}

/// A walk down a column, to the first height at which a function is positive.
#[derive(Clone, Debug)]
pub struct Scan {
    /// The function, whose y is the height being tried.
    pub stage: StageId,
    /// The lowest height, and the result if none is found.
    pub lower_bound: i32,
    /// The stride.
    pub cell_height: i32,
    /// What asks for it, for messages.
    pub origin: Origin,
}
