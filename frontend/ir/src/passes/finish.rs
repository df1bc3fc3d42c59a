//! Turns a draft into a kernel, by scheduling each of its stages.

use bumpalo::Bump;
use cranelift_entity::PrimaryMap;

use super::by_cell::CellDraft;
use super::filter::FilterDraft;
use super::schedule::{PendingScan, schedule};
use super::split::Layout;
use super::{Draft, Function, TooLarge};
use crate::{
    Along, ByCell, Dag, Descent, Expr, Filter, Kernel, Role, Scan, ScanId, Space, SpaceId, Stage, StageId,
    Table, TableId,
};

impl Draft {
    /// Makes the kernel. [`Pass::Split`](crate::Pass::Split) must have run.
    ///
    /// # Errors
    /// If it comes to too many instructions.
    pub fn schedule(self) -> Result<Kernel, TooLarge> {
        let Function { dag, results, float, origin, columns_independent } = self.function;
        let mut builder = Builder {
            dag: &dag,
            scratch: Bump::new(),
            stages: PrimaryMap::new(),
            pending_scans: PrimaryMap::new(),
            instructions_left: self.options.max_instructions,
        };
        let entry = builder.stage(self.role, &results)?;
        let estimate =
            self.estimate.map(|estimate| builder.stage(Role::Box, &estimate.ends())).transpose()?;
        let by_cell = self.by_cell.map(|draft| builder.by_cell(self.role, draft)).transpose()?.flatten();
        let filter = self.filter.map(|draft| builder.filter(draft)).transpose()?;
        let spaces = builder.spaces(&self.layout)?;
        let tables = builder.tables(&self.layout, filter)?;
        let scans = builder.scans()?;
        Ok(Kernel {
            float,
            origin,
            entry,
            result_axes: self.result_axes,
            estimate,
            by_cell,
            filter,
            columns_independent,
            stages: builder.stages,
            spaces,
            tables,
            scans,
            pool: dag.pool,
        })
    }
}

struct Builder<'a> {
    dag: &'a Dag,
    scratch: Bump,
    stages: PrimaryMap<StageId, Stage>,
    pending_scans: PrimaryMap<ScanId, PendingScan>,
    instructions_left: u64,
}

impl Builder<'_> {
    fn stage(&mut self, role: Role, results: &[Expr]) -> Result<StageId, TooLarge> {
        self.scratch.reset();
        let stage = schedule(self.dag, &self.scratch, role, results, &mut self.pending_scans);
        self.instructions_left =
            self.instructions_left.checked_sub(stage.insts.len() as u64).ok_or(TooLarge)?;
        Ok(self.stages.push(stage))
    }

    fn by_cell(&mut self, entry: Role, draft: CellDraft) -> Result<Option<ByCell>, TooLarge> {
        let Role::Blocks(space) = entry else { return Ok(None) };
        let bounds = self.stage(Role::Cells(space), &draft.bounds)?;
        let terms = draft.terms.iter().map(|&term| self.stage(Role::CellBlocks(space), &[term]));
        Ok(Some(ByCell { corners: draft.corners, bounds, terms: terms.collect::<Result<_, _>>()? }))
    }

    fn filter(&mut self, FilterDraft { corners, in_doubt }: FilterDraft) -> Result<Filter, TooLarge> {
        Ok(Filter { corners, in_doubt: self.stage(Role::Blocks(corners), &[in_doubt])? })
    }

    fn spaces(&mut self, layout: &Layout) -> Result<PrimaryMap<SpaceId, Space>, TooLarge> {
        let mut spaces = PrimaryMap::new();
        for (id, draft) in &layout.spaces {
            let mut space = Space { parent: draft.parent, exports: [None; 2] };
            for along in Along::ALL {
                let exports = &draft.exports[along as usize];
                if !exports.is_empty() {
                    space.exports[along as usize] = Some(self.stage(along.role(id), exports)?);
                }
            }
            spaces.push(space);
        }
        Ok(spaces)
    }

    fn tables(
        &mut self,
        layout: &Layout,
        filter: Option<Filter>,
    ) -> Result<PrimaryMap<TableId, Table>, TooLarge> {
        let mut tables = PrimaryMap::new();
        for draft in layout.tables.values() {
            let corners = draft.corners;
            let stage = self.stage(Table::role(draft.space, filter), &[corners.input])?;
            tables.push(Table {
                space: draft.space,
                lattice: corners.lattice,
                stage,
                origin: corners.origin,
            });
        }
        Ok(tables)
    }

    /// Comes last, because any stage may hold a scan, and so may a scan's own.
    fn scans(&mut self) -> Result<PrimaryMap<ScanId, Scan>, TooLarge> {
        let mut scans = PrimaryMap::new();
        while let Some(&PendingScan { descent, role }) = self.pending_scans.get(scans.next_key()) {
            let Descent { density, lower_bound, cell_height, origin } = descent;
            let stage = self.stage(role, &[density])?;
            scans.push(Scan { stage, lower_bound, cell_height, origin });
        }
        Ok(scans)
    }
}
