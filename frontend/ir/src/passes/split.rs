//! Gives each expression to the loop that it belongs in.
//!
//! What ignores y becomes an export of the space's columns, and what ignores x and z an export of its
//! heights. The input of an interpolation becomes a table over a space of corners. Cached values become
//! loads and stores.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;

use super::TooLarge;
use super::caches::load_or_store;
use crate::dag::Term;
use crate::{
    Along, Axes, Axis, CallTarget, CalleeId, Corners, Dag, Descent, Export, Expr, Interpolation, Interval,
    Lattice, Node, Op, Role, SpaceId, TableId,
};

/// Splitting gives up once it has placed this many expressions for each instruction that is allowed. Some only
/// mark a guard or a cache, and become no instruction.
const PLACED_PER_INSTRUCTION: u64 = 2;

/// Splits the entry stage and then every space that it reads. Gives what `results` became.
pub(super) fn run(
    dag: &mut Dag,
    layout: &mut Layout,
    role: Role,
    results: &[Expr],
    max_instructions: u64,
) -> Result<Vec<Expr>, TooLarge> {
    layout.allowance = Allowance { effort_before: dag.effort(), max_instructions };
    let results = layout.split(dag, role, results);
    // Splitting a space may add others.
    let mut next = 0;
    while next < layout.spaces.len() {
        layout.split_space(dag, SpaceId::new(next));
        next += 1;
    }
    if layout.is_too_large(dag) { Err(TooLarge) } else { Ok(results) }
}

/// How far splitting may go. Each table and scan gets its own copy of what they share, so their cost multiplies.
#[derive(Clone, Copy, Default)]
struct Allowance {
    effort_before: u64,
    max_instructions: u64,
}

/// The spaces and tables of a kernel, while their stages are still expressions.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub spaces: PrimaryMap<SpaceId, SpaceDraft>,
    pub tables: PrimaryMap<TableId, TableDraft>,
    /// The calls that have bounds and are made at a space's own blocks, so that those apply to its boxes.
    pub bounded_calls: FxHashMap<Expr, SpaceId>,
    allowance: Allowance,
    /// How many expressions have been given to a stage.
    placed: usize,
    /// How many of those went to a stage over blocks.
    pub placed_over_blocks: usize,
    space_ids: FxHashMap<(SpaceId, Lattice), SpaceId>,
    table_ids: FxHashMap<(Option<SpaceId>, Expr, Lattice), TableId>,
    export_indices: FxHashMap<(SpaceId, Along, Expr), u32>,
}

#[derive(Clone, Default)]
pub(crate) struct SpaceDraft {
    pub parent: Option<(SpaceId, Lattice)>,
    /// Indexed by [`Along`].
    pub exports: [Vec<Expr>; 2],
    tables: Vec<TableId>,
}

#[derive(Clone)]
pub(crate) struct TableDraft {
    pub space: SpaceId,
    /// Its `input` is the table's stage once the space has been split.
    pub corners: Corners,
}

impl Layout {
    /// Adds a space whose positions its reader sets.
    pub fn add_volume(&mut self) -> SpaceId {
        self.spaces.push(SpaceDraft::default())
    }

    /// Splits the tables and then the exports of one space. Whatever reads a space is in an earlier one.
    fn split_space(&mut self, dag: &mut Dag, space: SpaceId) {
        for table in self.spaces[space].tables.clone() {
            let input = self.tables[table].corners.input;
            self.tables[table].corners.input = self.split(dag, Role::Blocks(space), &[input])[0];
        }
        for along in Along::ALL {
            let exports = std::mem::take(&mut self.spaces[space].exports[along as usize]);
            self.spaces[space].exports[along as usize] = self.split(dag, along.role(space), &exports);
        }
    }

    fn is_too_large(&self, dag: &Dag) -> bool {
        let Allowance { effort_before, max_instructions } = self.allowance;
        self.placed as u64 > max_instructions.saturating_mul(PLACED_PER_INSTRUCTION)
            || dag.is_overworked(effort_before, max_instructions)
    }

    /// `roots` as a stage with this role computes them. Once the kernel is too large, they are left as they are.
    fn split(&mut self, dag: &mut Dag, role: Role, roots: &[Expr]) -> Vec<Expr> {
        if self.is_too_large(dag) {
            return roots.to_vec();
        }
        let Role::Blocks(space) = role else {
            let place = |dag: &mut Dag, expr, args: Option<&[Expr]>| {
                self.place(dag, role, expr, args.unwrap_or_default())
            };
            return dag.rewrite(roots, |_, _| true, place);
        };
        // Single blocks are not cached. Their markers go first, or else their keys would become exports.
        let roots = dag.rewrite(roots, is_for_blocks, |dag, expr, args| match (dag[expr].term, args) {
            (Term::Cached(_), Some(args)) => args[0],
            (_, Some(args)) => dag.rebuild_equal(expr, args),
            (_, None) => expr,
        });
        dag.rewrite(&roots, is_for_blocks, |dag, expr, args| match args {
            Some(args) => self.place(dag, role, expr, args),
            None => self.import(dag, space, expr),
        })
    }

    /// The index of `expr` among the exports of a space, to which it is added if it is new.
    fn export(&mut self, dag: &Dag, space: SpaceId, along: Along, expr: Expr) -> u32 {
        let expr = dag.eager(expr);
        let exports = &mut self.spaces[space].exports[along as usize];
        *self.export_indices.entry((space, along, expr)).or_insert_with(|| {
            exports.push(expr);
            exports.len() as u32 - 1
        })
    }

    /// How a stage over blocks reads an expression that is not for blocks.
    fn import(&mut self, dag: &mut Dag, space: SpaceId, expr: Expr) -> Expr {
        let Node { term, ty, axes, bounds, .. } = dag[expr];
        let op = match (along(axes), term) {
            (Some(along), _) => {
                Op::Import(Export { space, along, index: self.export(dag, space, along, expr) })
            }
            (None, Term::Op(Op::Noise(stack))) => {
                let coordinate =
                    |axis: usize| self.export(dag, space, Along::OF_AXES[axis], dag[expr].args[axis]);
                Op::NoiseColumns(stack, std::array::from_fn(coordinate))
            }
            (None, _) => unreachable!("{term:?} stays in its stage"),
        };
        dag.intern(Term::Op(op), ty, &[], axes, bounds)
    }

    /// How a stage with this role computes `expr` itself, from the operands `args`.
    fn place(&mut self, dag: &mut Dag, role: Role, expr: Expr, args: &[Expr]) -> Expr {
        let Node { term, ty, axes, bounds, .. } = dag[expr];
        self.placed += 1;
        self.placed_over_blocks += usize::from(matches!(role, Role::Blocks(_)));
        let term = match term {
            // Among many positions, only those of one column can be expected to meet again.
            Term::Cached(cache) if role == Role::Point || !axes.has(Axis::Y) => {
                let position = &args[1..];
                let load = dag.opaque(Op::CacheLoad(cache), ty, position, Interval::UNKNOWN);
                let store = dag.opaque(Op::CacheStore(cache), ty, args, bounds);
                return load_or_store(dag, load, store);
            }
            Term::Cached(_) => return args[0],
            Term::Interpolate(corners) => Term::Op(Op::Interpolate(self.table(role.space(), corners))),
            Term::InterpolatePoint(corners) => Term::Op(Op::InterpolatePoint(self.table(None, corners))),
            // This recurses once for each scan that lies inside another, which languages limit.
            Term::Scan(descent) => {
                let density = self.split(dag, Role::Points, &[descent.density])[0];
                Term::Scan(Descent { density, ..descent })
            }
            Term::Op(Op::Call(callee)) if dag.pool.callees[callee].has_bounds => {
                let call = dag.rebuild(expr, args);
                if let Role::Blocks(space) = role
                    && is_at_own_block(dag, expr, callee)
                {
                    self.bounded_calls.insert(call, space);
                }
                return call;
            }
            Term::Op(Op::Spline(tree)) => {
                // Later passes go through the tree once for each stage that has it.
                dag.spend(dag.pool.splines[tree].knot_count());
                return dag.rebuild_equal(expr, args);
            }
            Term::Op(_) | Term::When => return dag.rebuild_equal(expr, args),
        };
        dag.intern(term, ty, args, axes, bounds)
    }

    /// The table of `corners`, around the positions of `parent` or else in a space of its own.
    fn table(&mut self, parent: Option<SpaceId>, corners: Corners) -> TableId {
        let key = (parent, corners.input, corners.lattice);
        if let Some(&table) = self.table_ids.get(&key) {
            return table;
        }
        let space = match parent {
            Some(parent) => self.corner_space(parent, corners.lattice),
            None => self.add_volume(),
        };
        let table = self.tables.push(TableDraft { space, corners });
        self.spaces[space].tables.push(table);
        self.table_ids.insert(key, table);
        table
    }

    fn corner_space(&mut self, parent: SpaceId, mut lattice: Lattice) -> SpaceId {
        // These two orders read the same corners, and so share a space.
        if lattice.interpolation == Interpolation::Yxz {
            lattice.interpolation = Interpolation::Xyz;
        }
        let add =
            || self.spaces.push(SpaceDraft { parent: Some((parent, lattice)), ..SpaceDraft::default() });
        *self.space_ids.entry((parent, lattice)).or_insert_with(add)
    }
}

/// Whether each coordinate that a call reads is that of the block which it is made for.
fn is_at_own_block(dag: &mut Dag, call: Expr, callee: CalleeId) -> bool {
    let axes = match &dag.pool.callees[callee].target {
        CallTarget::Hook(_) => Axes::XYZ,
        CallTarget::Function(function) => function.axes(),
    };
    let mut read = Axis::ALL.into_iter().filter(|&axis| axes.has(axis));
    read.all(|axis| dag.coordinate(axis) == dag[call].args[axis as usize])
}

/// Whether a stage over blocks computes `expr` from its operands, rather than from exports.
fn is_for_blocks(dag: &Dag, expr: Expr) -> bool {
    dag.known(expr).is_some() || (along(dag[expr].axes).is_none() && !is_separable_noise(dag, expr))
}

/// What an expression with these axes varies along, unless it needs both columns and heights.
fn along(axes: Axes) -> Option<Along> {
    match axes {
        Axes::Y => Some(Along::Heights),
        _ if axes.has(Axis::Y) => None,
        _ => Some(Along::Columns),
    }
}

/// Whether this is a noise whose x and z are the same all the way up a column, and whose y is the same in
/// every column.
fn is_separable_noise(dag: &Dag, expr: Expr) -> bool {
    let (Term::Op(Op::Noise(_)), &[x, y, z]) = (dag[expr].term, &dag[expr].args[..]) else { return false };
    !(dag[x].axes | dag[z].axes).has(Axis::Y) && dag[y].axes.without(Axis::Y) == Axes::NONE
}
