//! A graph that is ready to be lowered, and the kernels that can be asked of it.

use cranelift_entity::SecondaryMap;
use orogen_ir::{Dag, Function, Kernel, Options, Query, TooLarge};

use super::Lowering;
use super::budget::{self, Budget};
use super::facts::{Facts, facts};
use crate::density::graph::{Era, Graph, Mode, NodeId};
use crate::density::host::HookSet;
use crate::density::range::KnownRanges;
use crate::density::rewrite::{Rewritten, rewrite};
use crate::limits::{LimitExceeded, Limits};

/// Everything that a kernel is specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    /// What it computes.
    pub query: Query,
    /// The old era's mode.
    pub mode: Mode,
    /// The hooks that are present. The others are folded to their defaults.
    pub hooks: HookSet,
    /// Whether it loads from caches and stores to them.
    pub caches: bool,
    /// Whether it skips work on the strength of bounds.
    pub prune: bool,
}

impl Request {
    fn options(&self, budget: Budget) -> Options {
        Options { query: self.query, prune: self.prune, max_instructions: budget.instructions }
    }
}

/// A graph that is ready to be lowered.
pub struct Source {
    rewritten: Rewritten,
    facts: SecondaryMap<NodeId, Facts>,
    /// Shared by all kernels, so that a small one costs little however large the graph is.
    ranges: KnownRanges,
    /// That of the parsed graph, for the limit `growth`.
    size: u64,
}

impl Source {
    /// Applies the game's rewrites to a parsed graph.
    pub fn new(parsed: &Graph) -> Self {
        let rewritten = rewrite(parsed);
        Self {
            facts: facts(&rewritten.graph),
            rewritten,
            ranges: KnownRanges::default(),
            size: budget::size_of(parsed),
        }
    }

    /// The rewritten graph, whose nodes are the origins in a kernel.
    pub fn graph(&self) -> &Graph {
        &self.rewritten.graph
    }

    /// The same, with what each parsed node became.
    pub fn rewritten(&self) -> &Rewritten {
        &self.rewritten
    }

    /// Those of the hooks in `present` that a node of the parsed graph reads.
    pub fn hooks_read(&self, parsed: NodeId, present: HookSet) -> HookSet {
        self.facts[self.rewritten.root(parsed)].hooks.intersection(present)
    }

    /// Lowers one or more nodes of the parsed graph, as the results of one function that shares their work.
    ///
    /// # Errors
    /// If one nests too deep, or they come to too many expressions.
    pub fn function(
        &self,
        parsed: &[NodeId],
        request: &Request,
        limits: &Limits,
    ) -> Result<Function, LimitExceeded> {
        let graph = self.graph();
        let roots: Vec<NodeId> = parsed.iter().map(|&node| self.rewritten.root(node)).collect();
        if let Some(&root) =
            roots.iter().find(|&&root| u64::from(self.facts[root].nesting) > limits.region_nesting)
        {
            return Err(LimitExceeded::new("region_nesting", limits.region_nesting, graph.describe(root)));
        }
        let mut dag = Dag::default();
        let ranges = self.ranges.get(graph, request.hooks);
        let mut lowering = Lowering::new(graph, &self.facts, ranges, request, &mut dag);
        let float = lowering.float;
        let budget = Budget::new(self.size, limits);
        let results =
            roots.iter().map(|&root| lowering.lower(root, limits, budget)).collect::<Result<_, _>>()?;
        let columns_independent =
            graph.era == Era::Old || !roots.iter().any(|&root| self.facts[root].reinterpolates);
        Ok(Function { dag, results, float, origin: roots[0].into(), columns_independent })
    }

    /// Compiles one or more nodes of the parsed graph, as the results of one kernel.
    ///
    /// # Errors
    /// If one nests too deep, or they come to too many instructions.
    pub fn kernel(
        &self,
        parsed: &[NodeId],
        request: &Request,
        limits: &Limits,
    ) -> Result<Kernel, LimitExceeded> {
        let function = self.function(parsed, request, limits)?;
        let root = function.origin.into();
        let budget = Budget::new(self.size, limits);
        orogen_ir::compile(function, &request.options(budget))
            .map_err(|TooLarge| budget.exceeded(self.graph().describe(root)))
    }

    /// Verifies the IR as lowering leaves it, and again after each pass. A kernel that is over a limit passes.
    ///
    /// # Errors
    /// The first pass after which an invariant is broken. That is a bug in the compiler, never in a pack.
    pub fn verify_passes(&self, parsed: &[NodeId], request: &Request, limits: &Limits) -> Result<(), String> {
        let Ok(function) = self.function(parsed, request, limits) else { return Ok(()) };
        orogen_ir::verify_each_pass(function, &request.options(Budget::new(self.size, limits)))
    }
}
