//! The pipeline: from a language's expressions to a kernel.
//!
//! Each [`Pass`] rewrites a [`Draft`], in the order of [`Pass::ALL`]. [`Draft::schedule`] then puts the
//! expressions of each stage in order. No pass changes a bit of any result.

mod audit;
mod box_bounds;
mod by_cell;
mod caches;
mod decide;
mod drop_dead;
mod estimate;
mod extreme;
mod filter;
mod finish;
mod lane_bounds;
mod schedule;
mod sign;
mod skip_losers;
mod skip_saturated;
mod skip_zero_products;
mod split;

use self::by_cell::CellDraft;
use self::filter::FilterDraft;
use self::split::Layout;
use crate::{Axes, Dag, Expr, Interval, Kernel, Origin, Role, Type};

/// A kind of read. Each has a kernel of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    /// The values at one position, or for one set of inputs.
    Point,
    /// The values at any positions.
    Points,
    /// The values over a volume.
    Fill,
    /// Whether the value is above zero, over a volume.
    Solid,
    /// The same, for a search of each column's highest such block.
    Heights,
    /// Nothing but an estimate of the value over a volume.
    Bounds,
    /// For tests, over a volume: how many expressions lie outside the bounds that a [`Filter`](crate::Filter) would
    /// give them, and how many have bounds of some width.
    Audit,
}

impl Query {
    /// Every kind.
    pub const ALL: [Self; 7] =
        [Self::Point, Self::Points, Self::Fill, Self::Solid, Self::Heights, Self::Bounds, Self::Audit];

    /// Whether the positions are a grid.
    pub fn is_volume(self) -> bool {
        !matches!(self, Self::Point | Self::Points)
    }

    /// Whether only the sign of the value is wanted.
    fn is_for_signs(self) -> bool {
        matches!(self, Self::Solid | Self::Heights)
    }
}

/// What a language hands over.
#[derive(Clone)]
pub struct Function {
    /// The expressions.
    pub dag: Dag,
    /// Those that the kernel gives. Only values can be asked of several, or of one that is no float.
    pub results: Vec<Expr>,
    /// See [`Kernel::float`].
    pub float: Type,
    /// See [`Kernel::origin`].
    pub origin: Origin,
    /// See [`Kernel::columns_independent`].
    pub columns_independent: bool,
}

impl Function {
    /// A function in `f64`, of origin 0, that promises nothing about its columns.
    pub fn new(dag: Dag, results: Vec<Expr>) -> Self {
        Self { dag, results, float: Type::F64, origin: Origin::from_u32(0), columns_independent: false }
    }
}

/// What a kernel is made for.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The kind of read.
    pub query: Query,
    /// Whether work is skipped on the strength of bounds.
    pub prune: bool,
    /// How many instructions the kernel may have, over all its stages.
    pub max_instructions: u64,
}

/// A kernel would pass [`Options::max_instructions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the kernel has too many instructions")]
pub struct TooLarge;

/// One step of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    /// Drops the comparisons, and the sides of minima and maxima, that are decided at every position.
    DropDead,
    /// In a sum, computes the costly factor of a product only where the other is not zero.
    SkipZeroProducts,
    /// Gives each expression to the loop that it belongs in.
    Split,
    /// Turns the result into the counts of [`Query::Audit`].
    Audit,
    /// Turns the result into whether it is above zero.
    TestSign,
    /// Pushes that test down through minima, maxima and choices.
    PushSign,
    /// Adds the expressions of [`Kernel::estimate`].
    Estimate,
    /// Adds the expressions of [`Kernel::by_cell`].
    ByCell,
    /// Adds the expression of [`Kernel::filter`].
    Filter,
    /// Decides comparisons, minima and maxima for a whole batch, where its bounds allow.
    Decide,
    /// In each table, computes the costly term of a sum only in the lanes where the sum can still matter.
    SkipSaturated,
    /// In each table, computes the right side of a minimum or maximum only in the lanes where it could win.
    SkipLosers,
    /// Makes each table that has a cache look there first.
    CacheTables,
}

impl Pass {
    /// The pipeline.
    pub const ALL: [Self; 13] = [
        Self::DropDead,
        Self::SkipZeroProducts,
        Self::Split,
        Self::Audit,
        Self::TestSign,
        Self::PushSign,
        Self::Estimate,
        Self::ByCell,
        Self::Filter,
        Self::Decide,
        Self::SkipSaturated,
        Self::SkipLosers,
        Self::CacheTables,
    ];

    /// The passes that a kernel with these options goes through, in order.
    pub fn pipeline(options: Options) -> impl Iterator<Item = Self> {
        let Options { query, prune, .. } = options;
        Self::ALL.into_iter().filter(move |pass| match pass {
            Self::Split | Self::CacheTables => true,
            Self::DropDead | Self::SkipZeroProducts | Self::SkipSaturated | Self::SkipLosers => prune,
            Self::Audit => query == Query::Audit,
            Self::TestSign => query.is_for_signs(),
            Self::PushSign => prune && query.is_for_signs(),
            Self::Estimate => {
                query == Query::Bounds || (prune && (query == Query::Fill || query.is_for_signs()))
            }
            Self::ByCell => prune && query == Query::Solid,
            Self::Filter => prune && query == Query::Heights,
            Self::Decide => prune && (query == Query::Fill || query.is_for_signs()),
        })
    }
}

/// A kernel whose stages are still expressions. `Display` prints it.
#[derive(Clone)]
pub struct Draft {
    pub(crate) function: Function,
    options: Options,
    role: Role,
    result_axes: Vec<Axes>,
    pub(crate) layout: Layout,
    pub(crate) estimate: Option<Interval<Expr>>,
    pub(crate) by_cell: Option<CellDraft>,
    pub(crate) filter: Option<FilterDraft>,
}

impl Draft {
    /// The function before any pass.
    pub fn new(function: Function, options: &Options) -> Self {
        let mut layout = Layout::default();
        let role = match options.query {
            Query::Point => Role::Point,
            Query::Points => Role::Points,
            _ => Role::Blocks(layout.add_volume()),
        };
        let result_axes = function.results.iter().map(|&result| function.dag[result].axes).collect();
        Self {
            function,
            options: *options,
            role,
            result_axes,
            layout,
            estimate: None,
            by_cell: None,
            filter: None,
        }
    }

    /// Runs one pass. The passes must come in the order of [`Pass::ALL`].
    ///
    /// # Errors
    /// If the kernel is already bound to be too large.
    pub fn run(&mut self, pass: Pass) -> Result<(), TooLarge> {
        let Function { dag, results, .. } = &mut self.function;
        let layout = &mut self.layout;
        match pass {
            Pass::DropDead => *results = drop_dead::run(dag, results),
            Pass::SkipZeroProducts => *results = skip_zero_products::run(dag, results),
            Pass::Split => {
                *results = split::run(dag, layout, self.role, results, self.options.max_instructions)?
            }
            Pass::Audit => {
                *results = audit::run(dag, results[0]);
                self.result_axes = results.iter().map(|&result| dag[result].axes).collect();
            }
            Pass::TestSign => *results = sign::test(dag, results),
            Pass::PushSign => *results = sign::push(dag, results),
            Pass::Estimate
                if self.options.query == Query::Fill && !estimate::may_save_a_fill(dag, results) => {}
            Pass::Estimate => self.estimate = estimate::run(dag, layout, results),
            Pass::ByCell => self.by_cell = by_cell::run(dag, layout, results),
            Pass::Filter => self.filter = filter::run(dag, layout, results),
            // A batch's bounds come from all the corners around it, and under a filter few of those are computed.
            Pass::Decide if self.filter.is_some() => {}
            Pass::Decide => *results = decide::run(dag, layout, results),
            Pass::SkipSaturated => skip_saturated::run(dag, layout),
            Pass::SkipLosers => skip_losers::run(dag, layout),
            Pass::CacheTables => caches::run(dag, layout),
        }
        Ok(())
    }

    fn finish(mut self, mut passes: impl Iterator<Item = Pass>) -> Result<Kernel, TooLarge> {
        passes.try_for_each(|pass| self.run(pass))?;
        self.schedule()
    }
}

/// Takes a function through the whole pipeline. The kernel has not been verified.
///
/// # Errors
/// If it comes to too many instructions.
pub fn compile(function: Function, options: &Options) -> Result<Kernel, TooLarge> {
    Draft::new(function, options).finish(Pass::pipeline(*options))
}

/// Verifies the function as it is, and again after each pass. To that end each draft is finished without any
/// further pruning. A kernel that is too large counts as correct.
///
/// # Errors
/// The first pass after which an invariant is broken. That is a bug in the compiler, never in its input.
pub fn verify_each_pass(function: Function, options: &Options) -> Result<(), String> {
    let verify = |draft: &Draft, last: Option<Pass>| {
        let required = Pass::pipeline(Options { prune: false, ..*options });
        let kernel = draft.clone().finish(required.filter(|&pass| Some(pass) > last));
        kernel.map_or(Ok(()), |kernel| kernel.verify())
    };
    let mut draft = Draft::new(function, options);
    verify(&draft, None).map_err(|fault| format!("after lowering: {fault}"))?;
    for pass in Pass::pipeline(*options) {
        if draft.run(pass).is_err() {
            break;
        }
        verify(&draft, Some(pass)).map_err(|fault| format!("after {pass:?}: {fault}"))?;
    }
    Ok(())
}
