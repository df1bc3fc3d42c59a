//! The SSA IR, and the passes that make it from a rewritten graph.
//!
//! ```text
//! rewritten graph ─lower→ expressions ─split→ one expression for each loop ─prune→ ─schedule→ kernel
//! ```
//!
//! A [`Kernel`] answers one kind of read. It is a set of [`Stage`]s, each a straight list of instructions
//! over a batch of up to 32 vectors of 16 lanes, or over a single position. Work that ignores y is in a
//! stage of its own that runs once for each column, and work that ignores x and z in one that runs once for
//! each height. The input of an `interpolated` is a stage over another [`Space`].
//!
//! There are no jumps. An instruction has a [`Guard`] instead, a conjunction of conditions, and is needed
//! only in the lanes where that holds. Elsewhere its value is unspecified, and no result depends on it.

mod arithmetic;
mod bounds;
mod build;
mod dag;
mod facts;
mod interval;
mod lower;
mod print;
mod prune;
mod schedule;
mod spline;
mod split;
mod verify;

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

pub use self::arithmetic::{BinaryOp, CompareOp, Float, IntOp, Type, UnaryOp};
pub use self::build::{Request, Source, Target};
pub use self::interval::{UNKNOWN, enclose, widen};
pub use self::spline::{Curve, Knot, KnotValue, SplineTree};
use crate::density::graph::{NodeId, NoiseId};
use crate::density::host::{HookSet, NodeFunction};
use crate::density::noise::Layer;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

handles! {
    /// An instruction of a stage, and its result.
    Value "v";
    /// A [`Guard`] of a stage.
    GuardId "g";
    /// A [`Stage`] of a kernel.
    StageId "stage";
    /// A [`Space`] of a kernel.
    SpaceId "space";
    /// A [`Table`] of a kernel.
    TableId "table";
    /// A [`Scan`] of a kernel.
    ScanId "scan";
    /// A [`Stack`] of a kernel.
    StackId "stack";
    /// A [`SplineTree`] of a kernel.
    TreeId "spline";
    /// A [`Callee`] of a kernel.
    CalleeId "callee";
    /// The name of a value noise of a kernel.
    NameId "name";
    /// A [`Cell`] of a kernel.
    CellId "c";
}

/// Everything that one kind of read of one function runs.
#[derive(Debug)]
pub struct Kernel {
    /// The type of densities.
    pub float: Type,
    /// The function's node in the rewritten graph.
    pub root: NodeId,
    /// The stage that gives the answer. For a volume it runs over space 0.
    pub entry: StageId,
    /// A stage that encloses the answer over a box of space 0, without any 3D noise. Its results are the
    /// lower and the upper end; for a mask, whether it must hold and whether it may.
    pub estimate: Option<StageId>,
    /// Whether columns that are each a volume of their own can still be computed side by side.
    pub columns_independent: bool,
    /// The stages.
    pub stages: PrimaryMap<StageId, Stage>,
    /// The grids that stages run over. A parent comes before its children.
    pub spaces: PrimaryMap<SpaceId, Space>,
    /// The inputs of `interpolated` nodes.
    pub tables: PrimaryMap<TableId, Table>,
    /// The `find_top_surface` nodes.
    pub scans: PrimaryMap<ScanId, Scan>,
    /// What else instructions refer to.
    pub pool: Pool,
}

/// The constant data of a kernel.
#[derive(Debug, Default)]
pub struct Pool {
    /// Sums of octaves.
    pub stacks: PrimaryMap<StackId, Stack>,
    /// Splines.
    pub splines: PrimaryMap<TreeId, SplineTree>,
    /// Hooks and the host's nodes.
    pub callees: PrimaryMap<CalleeId, Callee>,
    /// The names that seed value noises.
    pub names: PrimaryMap<NameId, Arc<str>>,
    /// Cache cells.
    pub cells: PrimaryMap<CellId, Cell>,
}

/// A straight list of guarded instructions.
#[derive(Debug)]
pub struct Stage {
    /// What its lanes are.
    pub role: Role,
    /// The instructions, each after its operands and its guard's conditions.
    pub insts: PrimaryMap<Value, Inst>,
    /// The guards, which form a tree.
    pub guards: PrimaryMap<GuardId, Guard>,
    /// What it returns.
    pub results: Vec<Value>,
}

impl Stage {
    /// The guards from the outermost down to `guard`.
    pub fn path(&self, guard: Option<GuardId>) -> Vec<GuardId> {
        let mut path: Vec<_> = std::iter::successors(guard, |&guard| self.guards[guard].parent).collect();
        path.reverse();
        path
    }
}

/// What a stage's lanes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// There are none: the stage is scalar code for one position.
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
}

impl Role {
    /// Whether the stage has no lanes.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Point | Self::Box)
    }
}

/// One instruction.
#[derive(Debug)]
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

/// An operation. Operands are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of an `f64` that holds the value.
    Constant(u64),
    /// An input of the stage: 0, 1 and 2 are x, y and z, and the rest are what a scan captured.
    Param(u32),
    /// (v).
    Unary(UnaryOp),
    /// (a, b).
    Binary(BinaryOp),
    /// (a, b).
    Int(IntOp),
    /// (a, b).
    Compare(CompareOp),
    /// (mask).
    Not,
    /// (mask, mask).
    And,
    /// (mask, mask).
    Or,
    /// (v), rounded to the result's float type.
    Convert,
    /// (mask, then, otherwise). The mask may be one for the whole batch.
    Select,
    /// (v), copied to every lane.
    Splat,
    /// (operands of the tree).
    Spline(TreeId),
    /// (x, y, z) in `f64`. The y may be a constant that has no lanes.
    Noise(StackId),
    /// A noise whose coordinates are exports of the stage's space: x and z of its columns, y of its heights.
    NoiseColumns(StackId, [u32; 3]),
    /// (x, z): the End's islands.
    Islands,
    /// (x, z) in `f64`.
    ValueNoise(NameId),
    /// (x, y, z, the callee's inputs).
    Call(CalleeId),
    /// (upper bound, captured values).
    Scan(ScanId),
    /// What another stage of the same space computed.
    Import(Export),
    /// The table's corners, interpolated at each lane.
    Interpolate(TableId),
    /// (x, y, z): the same at any position. The table's space is that position's cell.
    InterpolatePoint(TableId),
    /// (x, y, z), or nothing for a column cell: what the cell holds there, or NaN.
    CacheLoad(CellId),
    /// (v, x, y, z), or (v) for a column cell: stores v, and gives it.
    CacheStore(CellId),
    /// Bounds of an export over the current box.
    ExportBounds(Export),
    /// Bounds of [`Op::Interpolate`] over the current box, from the corners around it.
    TableBounds(TableId),
    /// The beardifier's own bounds over the current box, as that lies in a space.
    BeardifierBounds(SpaceId),
    /// (lower and upper end of each operand of the tree).
    SplineBounds(TreeId),
    /// (lower, upper): bounds of interpolation between such corners, in cells of this height.
    Widen(i32),
    /// (bounds): the lower end.
    Low,
    /// (bounds): the upper end.
    High,
}

impl Op {
    /// Whether each lane's result is plain arithmetic on that lane's operands. Such an instruction may take
    /// constants that have no lanes, and may run in lanes that do not need it.
    pub fn is_elementwise(self) -> bool {
        use Op::{And, Binary, Compare, Convert, Int, Not, Or, Select, Unary};
        matches!(self, Unary(_) | Binary(_) | Int(_) | Compare(_) | Not | And | Or | Convert | Select)
    }

    /// Whether operand number `index` may be `operand` without lanes although the instruction has them.
    fn takes_scalar(self, index: usize, operand: &Inst) -> bool {
        let constant = operand.op.constant().is_some() && operand.ty != Type::Mask;
        match (self, index) {
            (Self::Select, 0) | (Self::Splat, _) => true,
            (Self::Noise(_), 1) => constant,
            _ => constant && self.is_elementwise(),
        }
    }

    /// The value, if this is a constant.
    pub fn constant(self) -> Option<f64> {
        match self {
            Self::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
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

/// A grid of positions.
#[derive(Debug)]
pub struct Space {
    /// The space whose cell corners these are. Without one, whoever reads the space sets its positions.
    pub parent: Option<(SpaceId, Cells)>,
    /// The stages that compute its exports, indexed by [`Along`].
    pub exports: [Option<StageId>; 2],
}

/// How a space is cut into cells, and how a value is made from a cell's corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cells {
    /// A cell's size on each axis.
    pub size: [i32; 3],
    /// Coordinates that a `slice` replaces first.
    pub pins: [Option<i32>; 3],
    /// The arithmetic.
    pub rule: Rule,
}

/// The arithmetic of interpolation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// 26.3's volume path: z, then x, then repeated addition up the cell.
    Accumulate,
    /// x, y, z: 26.3's point path, and the old era's cell mode.
    Xyz,
    /// y, x, z: the old era's walk mode.
    Yxz,
    /// The lowest corner alone: the old era's `flat_cache`.
    Lowest,
}

/// A function's values at the corners of cells. They are computed 16 heights at a time, on first use.
#[derive(Debug)]
pub struct Table {
    /// The corners.
    pub space: SpaceId,
    /// The cells.
    pub cells: Cells,
    /// The function.
    pub stage: StageId,
    /// The node that asks for it, for messages.
    pub node: NodeId,
}

/// A search down a column for the first positive density.
#[derive(Debug)]
pub struct Scan {
    /// The density, whose y is the height being tried.
    pub stage: StageId,
    /// The lowest height, and the result if none is found.
    pub lower_bound: i32,
    /// The stride.
    pub cell_height: i32,
    /// The node, for messages.
    pub node: NodeId,
}

/// A sum of octaves.
#[derive(Debug)]
pub struct Stack {
    /// The noise that owns the octaves, or none for those of `old_blended_noise`.
    pub noise: Option<NoiseId>,
    /// The terms, in order.
    pub layers: Vec<Layer>,
}

/// A function that the host supplies.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each hook is named after its node type")]
pub enum Callee {
    BlendAlpha,
    BlendOffset,
    BlendDensity,
    Beardifier,
    Node { type_id: Arc<str>, function: Arc<dyn NodeFunction> },
}

/// Names a cache cell of a context. Kernels of one program that have equal cells store equal values at
/// equal positions, so they share the cell and no read can tell what came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The function that is stored, in the rewritten graph.
    pub input: NodeId,
    /// Which of that node's meanings: its path, or its mode.
    pub meaning: u8,
    /// The hooks that it reads.
    pub hooks: HookSet,
    /// Whether an entry is 16 heights of a column, rather than one position.
    pub columns: bool,
}
