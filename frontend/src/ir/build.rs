//! Runs the passes in order.

use bumpalo::Bump;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};

use super::bounds::{Bounds, Corners};
use super::dag::{Dag, Expr, Search};
use super::facts::{Facts, combine, facts};
use super::interval::UNKNOWN;
use super::lower::{Lowering, Memo};
use super::schedule::schedule;
use super::split::{Layout, SpaceDraft, TableDraft, or_else};
use super::{
    CompareOp, Kernel, Op, Role, Scan, ScanId, Space, SpaceId, Stage, StageId, Table, TableId, Type, prune,
};
use crate::density::graph::{Era, Graph, Mode, NodeId};
use crate::density::host::HookSet;
use crate::density::rewrite::{Rewritten, rewrite};
use crate::limits::{LimitExceeded, Limits};

/// Bounds take several instructions for each one that they watch. Beyond these sizes they are left out, which
/// keeps compile time in proportion.
const MAX_DECIDED: usize = 4_000;
const MAX_ESTIMATED: usize = 40_000;

/// What a kernel computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The point path at one position.
    Point,
    /// The point path at many.
    Points,
    /// The volume path.
    Fill,
    /// Whether the volume path is above zero.
    Solid,
    /// Nothing but an estimate of the volume path.
    Bounds,
}

/// Everything that a kernel is specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    /// What it computes.
    pub target: Target,
    /// The old era's mode.
    pub mode: Mode,
    /// The hooks that are present. The others are folded to their defaults.
    pub hooks: HookSet,
    /// Whether it loads and stores cache cells.
    pub caches: bool,
    /// Whether it skips work on the strength of bounds.
    pub prune: bool,
}

/// The passes that pruning adds, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    DropDead,
    PushSign,
    Decide,
    SkipLosers,
}

/// A graph that is ready to be lowered.
pub struct Source {
    rewritten: Rewritten,
    facts: SecondaryMap<NodeId, Facts>,
}

impl Source {
    /// Applies the game's rewrites to a parsed graph.
    pub fn new(parsed: &Graph) -> Self {
        let rewritten = rewrite(parsed);
        Self { facts: facts(&rewritten.graph), rewritten }
    }

    /// The rewritten graph, which a kernel's nodes belong to.
    pub fn graph(&self) -> &Graph {
        &self.rewritten.graph
    }

    /// Those of the hooks in `present` that a node of the parsed graph reads.
    pub fn hooks_read(&self, parsed: NodeId, present: HookSet) -> HookSet {
        combine(self.facts[self.rewritten.root(parsed)].hooks, present, |a, b| a & b)
    }

    /// Compiles a node of the parsed graph.
    ///
    /// # Errors
    /// If the function nests too deep or comes to too many instructions.
    pub fn kernel(
        &self,
        parsed: NodeId,
        request: &Request,
        limits: &Limits,
    ) -> Result<Kernel, LimitExceeded> {
        self.kernel_until(request.prune.then_some(Pass::SkipLosers), parsed, request, limits)
    }

    /// Verifies the IR as lowering leaves it, and again after each pass. A kernel that is over a limit passes.
    ///
    /// # Errors
    /// The first pass after which an invariant is broken. That is a bug in the compiler, never in a pack.
    pub fn verify_passes(&self, parsed: NodeId, request: &Request, limits: &Limits) -> Result<(), String> {
        let passes = [Pass::DropDead, Pass::PushSign, Pass::Decide, Pass::SkipLosers].map(Some);
        [None].into_iter().chain(passes.into_iter().filter(|_| request.prune)).try_for_each(|last| {
            let Ok(kernel) = self.kernel_until(last, parsed, request, limits) else { return Ok(()) };
            kernel.verify().map_err(|fault| match last {
                Some(pass) => format!("after {pass:?}: {fault}"),
                None => format!("after lowering: {fault}"),
            })
        })
    }

    fn kernel_until(
        &self,
        last_pass: Option<Pass>,
        parsed: NodeId,
        request: &Request,
        limits: &Limits,
    ) -> Result<Kernel, LimitExceeded> {
        let (graph, root) = (self.graph(), self.rewritten.root(parsed));
        if u64::from(self.facts[root].nesting) > limits.region_nesting {
            return Err(LimitExceeded::new("region_nesting", limits.region_nesting, graph.describe(root)));
        }
        let float = if graph.era == Era::Modern { Type::F32 } else { Type::F64 };
        let (mut dag, ranges) = (Dag::default(), graph.ranges(request.hooks));
        let memo = Memo::default();
        let value =
            Lowering { graph, facts: &self.facts, ranges: &ranges, request, dag: &mut dag, float, memo }
                .lower(root, limits)?;

        let mut builder = Builder {
            dag,
            target: request.target,
            last_pass,
            budget: limits.instruction_count,
            layout: Layout::default(),
            scratch: Bump::new(),
            stages: PrimaryMap::new(),
            searches: PrimaryMap::new(),
            emitted: 0,
        };
        let independent = graph.era == Era::Old || !self.facts[root].reinterpolates;
        builder.build(value, root, float, independent).ok_or_else(|| {
            LimitExceeded::new("instruction_count", limits.instruction_count, graph.describe(root))
        })
    }
}

/// Its methods give `None` once the instruction budget is spent.
struct Builder {
    dag: Dag,
    target: Target,
    last_pass: Option<Pass>,
    budget: u64,
    layout: Layout,
    scratch: Bump,
    stages: PrimaryMap<StageId, Stage>,
    /// Each search that a stage has met, and whether it has lanes there.
    searches: PrimaryMap<ScanId, (Search, bool)>,
    emitted: u64,
}

impl Builder {
    fn runs(&self, pass: Pass) -> bool {
        self.last_pass >= Some(pass)
    }

    fn build(
        &mut self,
        mut value: Expr,
        root: NodeId,
        float: Type,
        columns_independent: bool,
    ) -> Option<Kernel> {
        if self.runs(Pass::DropDead) {
            value = prune::drop_dead(&mut self.dag, value);
        }
        let role = match self.target {
            Target::Point => Role::Point,
            Target::Points => Role::Points,
            Target::Fill | Target::Solid | Target::Bounds => {
                Role::Blocks(self.layout.spaces.push(SpaceDraft::default()))
            }
        };
        let value = self.split(role, value)?;
        let (value, estimate) = self.answer(value);
        let entry = self.stage(role, &[value])?;
        let estimate = match estimate {
            Some(ends) => Some(self.stage(Role::Box, &ends)?),
            None => None,
        };
        let (spaces, tables, scans) = (self.spaces()?, self.tables()?, self.scans()?);
        let (stages, pool) = (std::mem::take(&mut self.stages), std::mem::take(&mut self.dag.pool));
        Some(Kernel {
            float,
            root,
            entry,
            estimate,
            columns_independent,
            stages,
            spaces,
            tables,
            scans,
            pool,
        })
    }

    fn split(&mut self, role: Role, value: Expr) -> Option<Expr> {
        let value = self.layout.split(&mut self.dag, role, &[value])[0];
        let mut next = 0;
        while next < self.layout.spaces.len() {
            self.layout.split_space(&mut self.dag, SpaceId::new(next));
            if (self.dag.len() + self.layout.visited) as u64 > self.budget.saturating_mul(4) {
                return None;
            }
            next += 1;
        }
        Some(value)
    }

    /// The entry stage's result, and the ends of its estimate.
    fn answer(&mut self, mut value: Expr) -> (Expr, Option<[Expr; 2]>) {
        let (push, prune) = (self.runs(Pass::PushSign), self.runs(Pass::Decide));
        let (dag, target) = (&mut self.dag, self.target);
        if target == Target::Solid {
            value =
                if push { prune::push_sign(dag, value) } else { dag.test_from(CompareOp::Lt, 0.0, value) };
        }
        let wants_estimate = target == Target::Bounds || (target == Target::Solid && prune);
        let estimate = (wants_estimate && self.layout.visited_blocks <= MAX_ESTIMATED)
            .then(|| Bounds::new(dag, &self.layout, Corners::Estimated, value).of(dag, value));
        if prune && matches!(target, Target::Fill | Target::Solid) {
            value = if dag.reachable(&[value], |_| true).len() <= MAX_DECIDED {
                let bounds = Bounds::new(dag, &self.layout, Corners::Computed, value);
                prune::decide(dag, &bounds, value)
            } else {
                prune::skip_losers(dag, value)
            };
        }
        (value, estimate)
    }

    fn stage(&mut self, role: Role, roots: &[Expr]) -> Option<StageId> {
        let stage = schedule(&self.dag, &mut self.scratch, role, roots, |search, lanes| {
            self.searches.push((search, lanes))
        });
        self.emitted += stage.insts.len() as u64;
        (self.emitted <= self.budget).then(|| self.stages.push(stage))
    }

    fn spaces(&mut self) -> Option<PrimaryMap<SpaceId, Space>> {
        let drafts = std::mem::take(&mut self.layout.spaces);
        let finish = |(id, draft): (SpaceId, &SpaceDraft)| {
            let mut exports = [None; 2];
            for (index, role) in [Role::Columns(id), Role::Heights(id)].into_iter().enumerate() {
                if !draft.exports[index].is_empty() {
                    exports[index] = Some(self.stage(role, &draft.exports[index])?);
                }
            }
            Some(Space { parent: draft.parent, exports })
        };
        drafts.iter().map(finish).collect()
    }

    fn tables(&mut self) -> Option<PrimaryMap<TableId, Table>> {
        let drafts = std::mem::take(&mut self.layout.tables);
        let finish = |draft: &TableDraft| {
            let (skip, dag, region) = (self.runs(Pass::SkipLosers), &mut self.dag, draft.region);
            let mut value = if skip { prune::skip_losers(dag, region.input) } else { region.input };
            if let Some(cell) = region.cell {
                let load = dag.opaque(Op::CacheLoad(cell), dag[value].ty, &[], UNKNOWN);
                let store = dag.opaque(Op::CacheStore(cell), dag[value].ty, &[value], UNKNOWN);
                value = or_else(dag, load, store);
            }
            let stage = self.stage(Role::Blocks(draft.space), &[value])?;
            Some(Table { space: draft.space, cells: region.cells, stage, node: region.node })
        };
        drafts.values().map(finish).collect()
    }

    /// Comes last, because any stage may hold a scan, and so may a scan's own.
    fn scans(&mut self) -> Option<PrimaryMap<ScanId, Scan>> {
        let mut scans = PrimaryMap::new();
        while let Some(&(search, lanes)) = self.searches.get(scans.next_key()) {
            let stage = self.stage(if lanes { Role::Points } else { Role::Point }, &[search.density])?;
            let Search { lower_bound, cell_height, node, .. } = search;
            scans.push(Scan { stage, lower_bound, cell_height, node });
        }
        Some(scans)
    }
}
