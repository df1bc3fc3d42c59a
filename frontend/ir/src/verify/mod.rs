//! The verifier. Back ends address memory by what it checks, so every kernel passes it before it runs.
//!
//! 1. An instruction comes after its operands, and after the conditions of its guard, which are masks.
//! 2. Its operands and result have the types that its operation takes and gives.
//! 3. If it has lanes, so have its operands, apart from the constants and conditions that may go without.
//!    If it has none, neither have they. A scalar stage has no lanes at all; any other returns lanes.
//! 4. It refers only to things that exist, and reads only the space that its stage runs over.
//! 5. A stage is run in the role that it was made for, with the parameters that it reads.
//! 6. A space comes after its parent, and the stage of a scan after the stage that holds it.
//! 7. A value is computed wherever it is needed: each condition of its guard also guards its reader, or the
//!    reader has a [`Waiver`](crate::Waiver) for it. Results have no guard.
//! 8. Guards and splines nest no deeper than [`Stage::MAX_CONDITIONS`] and [`SplineTree::MAX_DEPTH`].
//!
//! The work is in proportion to the size of the kernel.

mod flow;
mod operations;

use cranelift_entity::PrimaryMap;

use self::operations::Checker;
use crate::{
    Along, ByCell, Filter, Kernel, KnotValue, Role, SplineTree, Stage, StageId, Table, TreeId, Type,
};

/// What is wrong, to which the caller adds where.
type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

impl Kernel {
    /// Checks every invariant that back ends rely on.
    ///
    /// # Errors
    /// The first one that is broken, and where. That is a bug in the compiler, never in its input.
    pub fn verify(&self) -> Result<(), String> {
        self.verify_structure()?;
        let mut spline_operands = PrimaryMap::<TreeId, usize>::new();
        for (id, tree) in &self.pool.splines {
            spline_operands.push(verify_spline(tree).map_err(|fault| format!("{id}: {fault}"))?);
        }
        for (id, stage) in &self.stages {
            flow::verify_stage(stage).map_err(|fault| format!("{id}: {fault}"))?;
            for (value, inst) in &stage.insts {
                let checker = Checker { kernel: self, spline_operands: &spline_operands, id, stage, inst };
                let check = flow::verify_inst(stage, value).and_then(|()| checker.verify());
                check.map_err(|fault| format!("{id}, {value} = {:?}: {fault}", inst.op))?;
            }
        }
        Ok(())
    }

    fn stage_in_role(&self, stage: StageId, role: Role) -> Option<&Stage> {
        self.stages.get(stage).filter(|stage| stage.role == role)
    }

    fn returns_float(&self, stage: &Stage) -> bool {
        matches!(stage.results[..], [result] if stage.insts.get(result).is_some_and(|inst| inst.ty == self.float))
    }

    fn gives_masks(&self, id: StageId, role: Role, count: usize) -> bool {
        self.stage_in_role(id, role).is_some_and(|stage| {
            let is_mask = |&result| stage.insts.get(result).is_some_and(|inst| inst.ty == Type::Mask);
            stage.results.len() == count && stage.results.iter().all(is_mask)
        })
    }

    fn verify_filter(&self, Filter { corners, in_doubt }: Filter) -> Check {
        let (parent, _) = self.spaces.get(corners).and_then(|space| space.parent).ok_or("no such corners")?;
        require(
            self.gives_masks(self.entry, Role::Blocks(parent), 1)
                && self.gives_masks(in_doubt, Role::Blocks(corners), 1),
            "the filter has the wrong role or results",
        )
    }

    fn verify_by_cell(&self, stages: &ByCell) -> Check {
        let (parent, lattice) =
            self.spaces.get(stages.corners).and_then(|space| space.parent).ok_or("no such corners")?;
        require(
            lattice.suits_cells() && self.stage_in_role(self.entry, Role::Blocks(parent)).is_some(),
            "the lattice does not suit cells",
        )?;
        require(
            self.gives_masks(stages.bounds, Role::Cells(parent), 1 + stages.terms.len())
                && stages.terms.iter().all(|&term| self.gives_masks(term, Role::CellBlocks(parent), 1)),
            "a stage by cell has the wrong role or results",
        )
    }

    fn verify_structure(&self) -> Check {
        require(matches!(self.float, Type::F32 | Type::F64), "the kernel has no float type")?;
        let results = self.stages.get(self.entry).ok_or("no such entry")?.results.len();
        require(
            results > 0 && results == self.result_axes.len(),
            "the entry has the wrong number of results",
        )?;
        if let Some(estimate) = self.estimate {
            let ends = self.stage_in_role(estimate, Role::Box).map(|stage| stage.results.len());
            require(
                results == 1 && ends == Some(2),
                "the estimate needs two ends of one result, over a box",
            )?;
        }
        self.by_cell.as_ref().map_or(Ok(()), |stages| self.verify_by_cell(stages))?;
        self.filter.map_or(Ok(()), |filter| self.verify_filter(filter))?;
        for (id, space) in &self.spaces {
            require(space.parent.is_none_or(|(parent, _)| parent < id), "a space comes before its parent")?;
            for along in Along::ALL {
                if let Some(stage) = space.exports[along as usize] {
                    self.stage_in_role(stage, along.role(id)).ok_or("an export has the wrong role")?;
                }
            }
        }
        for table in self.tables.values() {
            require(self.spaces.is_valid(table.space), "no such space")?;
            let stage = self.stage_in_role(table.stage, Table::role(table.space, self.filter));
            require(stage.is_some_and(|stage| self.returns_float(stage)), "a table has the wrong stage")?;
            require(table.lattice.size.iter().all(|&size| size > 0), "a cell is empty")?;
        }
        for scan in self.scans.values() {
            let stage = self.stages.get(scan.stage);
            require(stage.is_some_and(|stage| self.returns_float(stage)), "a scan has the wrong stage")?;
            require(scan.cell_height > 0, "a scan does not descend")?;
        }
        Ok(())
    }
}

/// Gives how many operands the spline reads.
fn verify_spline(tree: &SplineTree) -> Check<usize> {
    require(!tree.curves.is_empty(), "has no curve")?;
    let mut operands = 0;
    let mut depths: Vec<u32> = Vec::with_capacity(tree.curves.len());
    for curve in &tree.curves {
        require(!curve.knots.is_empty(), "a curve has no knot")?;
        operands = operands.max(curve.coordinate as usize + 1);
        let mut depth = 1;
        for knot in &curve.knots {
            match knot.value {
                KnotValue::Constant(_) => {}
                KnotValue::Operand(index) => operands = operands.max(index as usize + 1),
                KnotValue::Curve(inner) => {
                    let inner = depths.get(inner as usize).ok_or("a curve comes before one that it uses")?;
                    depth = depth.max(inner + 1);
                }
            }
        }
        require(depth <= SplineTree::MAX_DEPTH, "nests too deep")?;
        depths.push(depth);
    }
    Ok(operands)
}
