//! What each operation takes, gives and refers to.

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use super::{Check, require};
use crate::Type::{Bits, Bounds, F32, F64, I32, Mask};
use crate::{
    Along, Axis, CacheId, CacheShape, Export, Inst, Kernel, Op, Param, Role, ScanId, SpaceId, Stage, StageId,
    TableId, TreeId, Type,
};

const POSITION: [Type; 3] = [I32; 3];

/// Checks one instruction, whose operands are known to exist.
pub(super) struct Checker<'a> {
    pub kernel: &'a Kernel,
    /// How many operands each spline reads.
    pub spline_operands: &'a PrimaryMap<TreeId, usize>,
    pub id: StageId,
    pub stage: &'a Stage,
    pub inst: &'a Inst,
}

impl Checker<'_> {
    pub fn verify(&self) -> Check {
        let Inst { op, ty, lanes, ref args, .. } = *self.inst;
        let Kernel { float, ref pool, .. } = *self.kernel;
        match op {
            Op::Constant(bits) => {
                require(!lanes && ty != Bounds && (ty != Bits || bits == 0), "not a plain constant")?;
                self.signature(&[], ty)
            }
            Op::Param(param) => self.param(param),
            Op::Unary(_) => self.signature(&[ty], self.float_result()?),
            Op::Binary(_) => self.signature(&[ty, ty], self.float_result()?),
            Op::Int(op) => {
                self.signature(&[I32, I32], I32)?;
                let divisor = self.operand(1)?.op.constant();
                require(!op.divides() || divisor.is_some_and(|divisor| divisor != 0.0), "may divide by zero")
            }
            Op::Compare(_) => self.signature(&[self.number_operand()?; 2], Mask),
            Op::Not => self.signature(&[Mask], Mask),
            Op::And | Op::Or => self.signature(&[Mask, Mask], Mask),
            Op::Convert => {
                let from = self.number_operand()?;
                require(from != ty, "converts to its own type")?;
                self.signature(&[from], self.float_result()?)
            }
            Op::Select => {
                self.signature(&[Mask, ty, ty], ty)?;
                let masks_by_lane = ty == Mask && self.operand(0)?.lanes;
                require(ty != Bounds && !masks_by_lane, "no such selection")
            }
            Op::Splat => {
                self.signature(&[ty], ty)?;
                require(lanes && !self.operand(0)?.lanes, "wrong shape")
            }
            Op::Bits(_) => self.signature(&[Bits, Bits], Bits),
            Op::Any => self.signature(&[Bits], Mask),
            Op::Ramp => self.signature(&[I32, I32], Bits),
            Op::Ask(ask) => {
                require(pool.asks.is_valid(ask), "no such question")?;
                require(self.id == self.kernel.entry && self.stage.role == Role::Point, "has nobody to ask")?;
                require(matches!(ty, Bits | I32 | F64 | Mask), "no such answer")?;
                self.signature(&[Bits], ty)
            }
            Op::Spline(tree) => self.spline(tree, args.len(), F32),
            Op::Noise(stack) => {
                require(pool.stacks.is_valid(stack), "no such stack")?;
                self.signature(&[F64; 3], float)
            }
            Op::NoiseColumns(stack, indices) => {
                require(pool.stacks.is_valid(stack), "no such stack")?;
                let space = self.blocks()?;
                for (index, along) in indices.into_iter().zip(Along::OF_AXES) {
                    require(self.export_type(Export { space, along, index })? == F64, "wrong types")?;
                }
                self.signature(&[], float)
            }
            Op::Islands => self.signature(&[I32, I32], float),
            Op::ValueNoise(name) => {
                require(pool.names.is_valid(name), "no such name")?;
                self.signature(&[F64, F64], F32)
            }
            Op::Call(callee) => {
                let inputs = pool.callees.get(callee).ok_or("no such callee")?.inputs;
                self.signature(&[&POSITION[..], &vec![float; inputs]].concat(), float)
            }
            Op::Scan(scan) => self.scan(scan),
            Op::Import(export) => {
                let is_picked = self.stage.role == Role::Picks(export.space) && lanes;
                require(is_picked || self.blocks()? == export.space, "reads another space")?;
                self.signature(&[], self.export_type(export)?)
            }
            Op::Interpolate(table) if matches!(self.stage.role, Role::Cells(_) | Role::CellBlocks(_)) => {
                self.by_cell(table, Role::CellBlocks)
            }
            Op::CellLow(table) | Op::CellHigh(table) => self.by_cell(table, Role::Cells),
            Op::Interpolate(table) => {
                let parent = self.parent_space(table)?.ok_or("the table is for a point")?;
                require(self.stage.role.space() == Some(parent) && lanes, "reads another space")?;
                require(self.stage.role != Role::Picks(parent), "is not over blocks")?;
                self.signature(&[], float)
            }
            Op::InterpolatePoint(table) => {
                require(self.parent_space(table)?.is_none(), "the table is for a volume")?;
                self.signature(&POSITION, float)
            }
            Op::CacheLoad(cache) => self.signature(self.cache_key(cache)?, float),
            Op::CacheStore(cache) => self.signature(&[&[float], self.cache_key(cache)?].concat(), float),
            Op::ExportBounds(export) => {
                self.export_type(export)?;
                self.over_box(&[], Bounds)
            }
            Op::TableBounds(table) => {
                let parent = self.parent_space(table)?.ok_or("the table is for a point")?;
                require(self.stage.role == Role::Blocks(parent), "reads another space")?;
                let filtered = self.kernel.filter.map(|filter| filter.corners);
                require(
                    filtered != Some(self.kernel.tables[table].space),
                    "reads corners that may not be picked",
                )?;
                self.over_box(&[], Bounds)
            }
            Op::CallBounds(callee, space) => {
                let callee = pool.callees.get(callee).ok_or("no such callee")?;
                require(callee.has_bounds, "the callee has no bounds")?;
                require(self.kernel.spaces.is_valid(space), "no such space")?;
                self.over_box(&vec![float; 2 * callee.inputs], Bounds)
            }
            Op::SplineBounds(tree) => {
                self.has_box()?;
                self.spline(tree, args.len() / 2, Bounds)
            }
            Op::Widen(_) => self.over_box(&[float, float], Bounds),
            Op::Low | Op::High => self.over_box(&[Bounds], self.float_result()?),
        }
    }

    fn operand(&self, index: usize) -> Check<&Inst> {
        self.inst.args.get(index).map(|&arg| &self.stage.insts[arg]).ok_or("lacks an operand")
    }

    fn signature(&self, operands: &[Type], result: Type) -> Check {
        let types = self.inst.args.iter().map(|&arg| &self.stage.insts[arg].ty);
        require(types.eq(operands) && self.inst.ty == result, "wrong types")
    }

    fn float_result(&self) -> Check<Type> {
        Some(self.inst.ty).filter(|ty| ty.is_float()).ok_or("not a float")
    }

    /// The type of the first operand, which must be a float or an integer.
    fn number_operand(&self) -> Check<Type> {
        Some(self.operand(0)?.ty).filter(|&ty| ty.is_float() || ty == I32).ok_or("not a number")
    }

    /// The space whose blocks are the instruction's lanes.
    fn blocks(&self) -> Check<SpaceId> {
        match self.stage.role {
            Role::Blocks(space) if self.inst.lanes => Ok(space),
            _ => Err("is not over blocks"),
        }
    }

    /// Checks a read of `table` that belongs in a stage of [`Kernel::by_cell`] with such a role.
    fn by_cell(&self, table: TableId, role: fn(SpaceId) -> Role) -> Check {
        let parent = self.parent_space(table)?.ok_or("the table is for a point")?;
        let corners = self.kernel.by_cell.as_ref().map(|stages| stages.corners);
        require(self.stage.role == role(parent) && self.inst.lanes, "is not over cells")?;
        require(corners == Some(self.kernel.tables[table].space), "reads another space")?;
        self.signature(&[], self.kernel.float)
    }

    fn has_box(&self) -> Check {
        require(matches!(self.stage.role, Role::Box | Role::Blocks(_)) && !self.inst.lanes, "has no box")
    }

    fn over_box(&self, operands: &[Type], result: Type) -> Check {
        self.has_box()?;
        self.signature(operands, result)
    }

    fn param(&self, param: Param) -> Check {
        let role = self.stage.role;
        let is_entry = self.id == self.kernel.entry;
        let over_points = matches!(role, Role::Point | Role::Points);
        let in_each_lane = self.inst.lanes != role.is_scalar();
        match param {
            Param::Coordinate(_) => {
                let has_positions = over_points || matches!(role, Role::Columns(_) | Role::Heights(_));
                require(has_positions && in_each_lane, "is not given")?;
                self.signature(&[], I32)
            }
            // The scan that runs the stage checks the type.
            Param::Captured(_) => {
                require(over_points && !is_entry && in_each_lane, "is not given")?;
                self.signature(&[], self.inst.ty)
            }
            Param::Input(input) => {
                require(over_points && is_entry && !self.inst.lanes, "is not given")?;
                self.signature(&[], self.kernel.pool.inputs.get(input).ok_or("no such input")?.ty)
            }
        }
    }

    fn spline(&self, tree: TreeId, operands: usize, result: Type) -> Check {
        require(*self.spline_operands.get(tree).ok_or("no such spline")? <= operands, "lacks an operand")?;
        self.signature(&SmallVec::<[Type; 16]>::from_elem(F32, self.inst.args.len()), result)
    }

    fn scan(&self, scan: ScanId) -> Check {
        let id = self.kernel.scans.get(scan).ok_or("no such scan")?.stage;
        require(id > self.id, "comes after the stage of its scan")?;
        let role = if self.inst.lanes { Role::Points } else { Role::Point };
        let body = self.kernel.stage_in_role(id, role).ok_or("the stage of the scan has the wrong role")?;
        for inst in body.insts.values() {
            let given = match inst.op {
                Op::Param(Param::Coordinate(axis)) => axis == Axis::Y,
                Op::Param(Param::Captured(index)) => self.operand(1 + index as usize)?.ty == inst.ty,
                _ => true,
            };
            require(given, "does not give what the stage of its scan reads")?;
        }
        let float = self.kernel.float;
        require(self.operand(0)?.ty == float && self.inst.ty == float, "wrong types")
    }

    fn export_type(&self, export: Export) -> Check<Type> {
        let find = || {
            let stage =
                &self.kernel.stages[self.kernel.spaces.get(export.space)?.exports[export.along as usize]?];
            Some(stage.insts.get(*stage.results.get(export.index as usize)?)?.ty)
        };
        find().ok_or("no such export")
    }

    /// The space around whose positions the corners of a table lie, if any.
    fn parent_space(&self, table: TableId) -> Check<Option<SpaceId>> {
        let space = self.kernel.tables.get(table).ok_or("no such table")?.space;
        Ok(self.kernel.spaces[space].parent.map(|(parent, _)| parent))
    }

    /// The types of the operands that choose an entry of a cache.
    fn cache_key(&self, cache: CacheId) -> Check<&'static [Type]> {
        match self.kernel.pool.caches.get(cache).ok_or("no such cache")?.shape {
            CacheShape::Position => Ok(&POSITION),
            CacheShape::Column => self.blocks().map(|_| &[][..]),
        }
    }
}
