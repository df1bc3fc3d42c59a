//! The verifier. Back ends address memory by what it checks, so every kernel passes it before it runs.
//!
//! 1. An instruction comes after its operands, and after the conditions of its guard, which are masks.
//! 2. Its operands and result have the types that its operation takes and gives.
//! 3. If it has lanes, so have its operands, apart from the constants and conditions that may go without.
//!    If it has none, neither have they. A scalar stage has no lanes at all; any other returns lanes.
//! 4. It refers only to things that exist, and reads only the space that its stage runs over.
//! 5. A stage is run in the role that it was made for, with the parameters that it reads.
//! 6. A space comes after its parent, and the stage of a scan after the stage that holds it.

use cranelift_entity::EntityRef;

use super::{
    Along, Callee, Export, Inst, Kernel, KnotValue, Op, Role, SpaceId, SplineTree, Stage, StageId, Type,
    Value,
};

type Check = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

impl Kernel {
    /// Checks the invariants above.
    ///
    /// # Errors
    /// The first one that is broken, and where. That is a bug in the compiler, never in a pack.
    pub fn verify(&self) -> Result<(), String> {
        self.verify_structure().map_err(String::from)?;
        for (id, stage) in &self.stages {
            let returns =
                |&result| stage.insts.get(result).is_some_and(|inst| inst.lanes != stage.role.is_scalar());
            require(stage.results.iter().all(returns), "a result has the wrong shape")
                .map_err(|f| format!("{id}: {f}"))?;
            for (value, inst) in &stage.insts {
                let check = verify_order(stage, value, inst).and_then(|()| self.verify_inst(id, stage, inst));
                check.map_err(|fault| format!("{id}, {value} = {:?}: {fault}", inst.op))?;
            }
        }
        Ok(())
    }

    fn has_role(&self, stage: StageId, role: Role) -> bool {
        self.stages.get(stage).is_some_and(|stage| stage.role == role)
    }

    fn returns_float(&self, stage: StageId) -> bool {
        let stage = &self.stages[stage];
        matches!(stage.results[..], [result] if stage.insts.get(result).is_some_and(|inst| inst.ty == self.float))
    }

    fn verify_structure(&self) -> Check {
        require(
            self.stages.get(self.entry).is_some_and(|entry| entry.results.len() == 1),
            "the entry needs one result",
        )?;
        let estimates = |stage| self.has_role(stage, Role::Box) && self.stages[stage].results.len() == 2;
        require(self.estimate.is_none_or(estimates), "the estimate needs two results over a box")?;
        for (id, space) in &self.spaces {
            require(space.parent.is_none_or(|(parent, _)| parent < id), "a space comes before its parent")?;
            let mut stages = space.exports.into_iter().zip([Role::Columns(id), Role::Heights(id)]);
            require(
                stages.all(|(stage, role)| stage.is_none_or(|s| self.has_role(s, role))),
                "an export has the wrong role",
            )?;
        }
        for table in self.tables.values() {
            let fits =
                self.spaces.is_valid(table.space) && self.has_role(table.stage, Role::Blocks(table.space));
            require(fits && self.returns_float(table.stage), "a table has the wrong stage")?;
            require(table.cells.size.iter().all(|&size| size > 0), "a cell is empty")?;
        }
        for scan in self.scans.values() {
            require(
                self.stages.is_valid(scan.stage) && self.returns_float(scan.stage),
                "a scan has the wrong stage",
            )?;
            require(scan.cell_height > 0, "a scan does not descend")?;
        }
        Ok(())
    }

    fn export_type(&self, export: Export) -> Result<Type, &'static str> {
        let stage = self.spaces.get(export.space).and_then(|space| space.exports[export.along as usize]);
        let stage = &self.stages[stage.ok_or("no such export")?];
        let result = stage.results.get(export.index as usize).and_then(|&result| stage.insts.get(result));
        Ok(result.ok_or("no such export")?.ty)
    }

    fn verify_inst(&self, id: StageId, stage: &Stage, inst: &Inst) -> Check {
        use Type::{Bounds, F32, F64, I32, Mask};
        let types: Vec<Type> = inst.args.iter().map(|&arg| stage.insts[arg].ty).collect();
        let (ty, float, pool) = (inst.ty, self.float, &self.pool);
        let typed = |args: &[Type], result: Type| require(types == args && ty == result, "wrong types");
        let first = types.first().copied().unwrap_or(Bounds);
        let over =
            |space: SpaceId| require(stage.role == Role::Blocks(space) && inst.lanes, "reads another space");
        let boxed =
            || require(matches!(stage.role, Role::Box | Role::Blocks(_)) && !inst.lanes, "has no box");
        match inst.op {
            Op::Constant(_) => {
                require(!inst.lanes && ty != Bounds, "not a plain constant").and(typed(&[], ty))
            }
            Op::Param(index) => {
                let given =
                    matches!(stage.role, Role::Point | Role::Points | Role::Columns(_) | Role::Heights(_));
                require(given && inst.lanes != stage.role.is_scalar(), "is not given")?;
                typed(&[], if index < 3 { I32 } else { ty })
            }
            Op::Unary(_) => require(ty.is_float(), "not a float").and(typed(&[ty], ty)),
            Op::Binary(_) => require(ty.is_float(), "not a float").and(typed(&[ty; 2], ty)),
            Op::Int(op) => {
                typed(&[I32; 2], I32)?;
                let divisor = stage.insts[inst.args[1]].op.constant();
                require(!op.divides() || divisor.is_some_and(|divisor| divisor != 0.0), "may divide by zero")
            }
            Op::Compare(_) => require(first.is_float(), "not a float").and(typed(&[first; 2], Mask)),
            Op::Not => typed(&[Mask], Mask),
            Op::And | Op::Or => typed(&[Mask; 2], Mask),
            Op::Convert => require(
                ty.is_float() && first != ty && (first.is_float() || first == I32),
                "no such conversion",
            )
            .and(typed(&[first], ty)),
            Op::Select => {
                typed(&[Mask, ty, ty], ty)?;
                require(
                    ty.is_float() || (ty == Mask && !stage.insts[inst.args[0]].lanes),
                    "no such selection",
                )
            }
            Op::Splat => typed(&[ty], ty)
                .and(require(inst.lanes && ty != Bounds && !stage.insts[inst.args[0]].lanes, "wrong shape")),
            Op::Spline(tree) => {
                verify_tree(pool.splines.get(tree), types.len()).and(typed(&vec![F32; types.len()], F32))
            }
            Op::SplineBounds(tree) => verify_tree(pool.splines.get(tree), types.len() / 2)
                .and(boxed())
                .and(typed(&vec![F32; types.len()], Bounds)),
            Op::Noise(stack) => {
                require(pool.stacks.is_valid(stack), "no such stack").and(typed(&[F64; 3], float))
            }
            Op::NoiseColumns(stack, indices) => {
                let Role::Blocks(space) = stage.role else { return Err("has no columns") };
                for (index, along) in
                    indices.into_iter().zip([Along::Columns, Along::Heights, Along::Columns])
                {
                    require(self.export_type(Export { space, along, index })? == F64, "wrong types")?;
                }
                require(pool.stacks.is_valid(stack), "no such stack").and(over(space)).and(typed(&[], float))
            }
            Op::Islands => typed(&[I32; 2], float),
            Op::ValueNoise(name) => {
                require(pool.names.is_valid(name), "no such name").and(typed(&[F64; 2], F32))
            }
            Op::Call(callee) => {
                let inputs = match pool.callees.get(callee).ok_or("no such callee")? {
                    Callee::Node { .. } => types.len().saturating_sub(3),
                    callee => usize::from(matches!(callee, Callee::BlendDensity)),
                };
                typed(&[vec![I32; 3], vec![float; inputs]].concat(), float)
            }
            Op::Scan(scan) => {
                let body = self.scans.get(scan).ok_or("no such scan")?.stage;
                require(
                    body > id && self.has_role(body, if inst.lanes { Role::Points } else { Role::Point }),
                    "wrong body",
                )?;
                let given = |param: &Inst| match param.op {
                    Op::Param(index) => {
                        index == 1 || (index >= 3 && types.get(index as usize - 2) == Some(&param.ty))
                    }
                    _ => true,
                };
                require(
                    first == float && ty == float && self.stages[body].insts.values().all(given),
                    "wrong types",
                )
            }
            Op::Import(export) => over(export.space).and(typed(&[], self.export_type(export)?)),
            Op::Interpolate(table) | Op::TableBounds(table) => {
                let space = self.tables.get(table).ok_or("no such table")?.space;
                let (parent, _) = self.spaces[space].parent.ok_or("the table is for a point")?;
                if matches!(inst.op, Op::TableBounds(_)) {
                    return require(stage.role == Role::Blocks(parent), "reads another space")
                        .and(boxed())
                        .and(typed(&[], Bounds));
                }
                let roles = [Role::Blocks(parent), Role::Columns(parent), Role::Heights(parent)];
                require(roles.contains(&stage.role) && inst.lanes, "reads another space")
                    .and(typed(&[], float))
            }
            Op::InterpolatePoint(table) => {
                let space = self.tables.get(table).ok_or("no such table")?.space;
                require(self.spaces[space].parent.is_none(), "the table is for a volume")
                    .and(typed(&[I32; 3], float))
            }
            Op::CacheLoad(cell) | Op::CacheStore(cell) => {
                let columns = pool.cells.get(cell).ok_or("no such cell")?.columns;
                require(!columns || (matches!(stage.role, Role::Blocks(_)) && inst.lanes), "has no columns")?;
                let stored = vec![float; usize::from(matches!(inst.op, Op::CacheStore(_)))];
                typed(&[stored, vec![I32; if columns { 0 } else { 3 }]].concat(), float)
            }
            Op::ExportBounds(export) => self.export_type(export).and(boxed()).and(typed(&[], Bounds)),
            Op::BeardifierBounds(space) => {
                require(self.spaces.is_valid(space), "no such space").and(boxed()).and(typed(&[], Bounds))
            }
            Op::Widen(_) => boxed().and(typed(&[float; 2], Bounds)),
            Op::Low | Op::High => {
                require(ty.is_float(), "not a float").and(boxed()).and(typed(&[Bounds], ty))
            }
        }
    }
}

fn verify_order(stage: &Stage, value: Value, inst: &Inst) -> Check {
    require(inst.args.iter().all(|&arg| arg < value), "comes before an operand")?;
    let mut next = inst.guard;
    while let Some(id) = next {
        let guard = stage.guards.get(id).ok_or("no such guard")?;
        require(
            guard.parent.is_none_or(|parent| parent.index() < id.index()),
            "a guard comes before its parent",
        )?;
        require(
            guard.condition < value && stage.insts[guard.condition].ty == Type::Mask,
            "has no condition yet",
        )?;
        next = guard.parent;
    }
    require(!(inst.lanes && stage.role.is_scalar()), "has lanes in a scalar stage")?;
    let fits = |(index, &arg): (usize, &Value)| {
        let operand = &stage.insts[arg];
        operand.lanes == inst.lanes || (inst.lanes && inst.op.takes_scalar(index, operand))
    };
    require(inst.args.iter().enumerate().all(fits), "an operand has the wrong shape")
}

fn verify_tree(tree: Option<&SplineTree>, operands: usize) -> Check {
    let curves = &tree.filter(|tree| !tree.curves.is_empty()).ok_or("no such spline")?.curves;
    for (index, curve) in curves.iter().enumerate() {
        let exists = |value| match value {
            KnotValue::Constant(_) => true,
            KnotValue::Curve(inner) => (inner as usize) < index,
            KnotValue::Operand(operand) => (operand as usize) < operands,
        };
        let whole =
            exists(KnotValue::Operand(curve.coordinate)) && curve.knots.iter().all(|knot| exists(knot.value));
        require(whole && !curve.knots.is_empty(), "a curve refers to nothing")?;
    }
    Ok(())
}
