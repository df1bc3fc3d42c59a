//! Gives each expression to the loop that it belongs in.
//!
//! What ignores y becomes an export of the space's columns, and what ignores x and z an export of its
//! heights. The input of an interpolation becomes a table over a space of corners. Cache markers become
//! loads and stores.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::dag::{Dag, Expr, Region, Search, Term};
use super::interval::{Algebra, UNKNOWN};
use super::{Along, Callee, Cells, CompareOp, Export, Op, Role, Rule, SpaceId, TableId};
use crate::axes::{Axes, Axis};

/// The spaces and tables of a kernel, while their stages are still expressions.
#[derive(Default)]
pub(super) struct Layout {
    pub spaces: PrimaryMap<SpaceId, SpaceDraft>,
    pub tables: PrimaryMap<TableId, TableDraft>,
    /// The calls that read the beardifier at a space's own blocks, where its bounds apply.
    pub beardifiers: FxHashMap<Expr, SpaceId>,
    /// How many expressions have been given to a stage, and how many of those to a stage over blocks.
    pub visited: usize,
    pub visited_blocks: usize,
    children: FxHashMap<(SpaceId, Cells), SpaceId>,
    regions: FxHashMap<(Option<SpaceId>, Expr, Cells), TableId>,
    exports: FxHashMap<(SpaceId, Along, Expr), u32>,
}

#[derive(Default)]
pub(super) struct SpaceDraft {
    pub parent: Option<(SpaceId, Cells)>,
    /// Indexed by [`Along`].
    pub exports: [Vec<Expr>; 2],
    tables: Vec<TableId>,
}

pub(super) struct TableDraft {
    pub space: SpaceId,
    /// Its `input` is the table's stage once the space has been split.
    pub region: Region,
}

impl Layout {
    /// Splits the tables and then the exports of one space. Whatever reads a space is in an earlier one.
    pub fn split_space(&mut self, dag: &mut Dag, space: SpaceId) {
        for table in self.spaces[space].tables.clone() {
            let input = self.tables[table].region.input;
            self.tables[table].region.input = self.split(dag, Role::Blocks(space), &[input])[0];
        }
        for (along, role) in [(Along::Columns, Role::Columns(space)), (Along::Heights, Role::Heights(space))]
        {
            let exports = std::mem::take(&mut self.spaces[space].exports[along as usize]);
            self.spaces[space].exports[along as usize] = self.split(dag, role, &exports);
        }
    }

    /// `roots` as a stage with this role computes them.
    pub fn split(&mut self, dag: &mut Dag, role: Role, roots: &[Expr]) -> Vec<Expr> {
        let stays = |dag: &Dag, expr: Expr| match role {
            Role::Blocks(_) => {
                dag.known(expr).is_some() || !(along(dag, expr).is_some() || is_separable(dag, expr))
            }
            _ => true,
        };
        // Markers go first where they have no use, or their keys would become exports.
        let roots = match role {
            Role::Blocks(_) => dag.rewrite(roots, stays, |dag, expr, args| match (dag[expr].term, args) {
                (Term::Cached(_), Some(args)) => args[0],
                (_, Some(args)) => keep_bounds(dag, expr, args),
                (_, None) => expr,
            }),
            _ => roots.to_vec(),
        };
        dag.rewrite(&roots, stays, |dag, expr, args| match (role, args) {
            (_, Some(args)) => self.local(dag, role, expr, args),
            (Role::Blocks(space), None) => self.import(dag, space, expr),
            (_, None) => expr,
        })
    }

    fn export(&mut self, dag: &Dag, space: SpaceId, along: Along, expr: Expr) -> u32 {
        let (expr, exports) = (dag.eager(expr), &mut self.spaces[space].exports[along as usize]);
        *self.exports.entry((space, along, expr)).or_insert_with(|| {
            exports.push(expr);
            exports.len() as u32 - 1
        })
    }

    fn import(&mut self, dag: &mut Dag, space: SpaceId, expr: Expr) -> Expr {
        let op = match (along(dag, expr), dag[expr].term) {
            (Some(along), _) => {
                Op::Import(Export { space, along, index: self.export(dag, space, along, expr) })
            }
            (None, Term::Op(Op::Noise(stack))) => {
                let along = [Along::Columns, Along::Heights, Along::Columns];
                Op::NoiseColumns(
                    stack,
                    [0, 1, 2].map(|i| self.export(dag, space, along[i], dag[expr].args[i])),
                )
            }
            (None, term) => unreachable!("{term:?} stays in its stage"),
        };
        dag.source(Term::Op(op), dag[expr].ty, &[], dag[expr].axes, dag[expr].bounds)
    }

    fn local(&mut self, dag: &mut Dag, role: Role, expr: Expr, args: &[Expr]) -> Expr {
        let (ty, axes, bounds) = (dag[expr].ty, dag[expr].axes, dag[expr].bounds);
        self.visited += 1;
        self.visited_blocks += usize::from(matches!(role, Role::Blocks(_)));
        let space = match role {
            Role::Columns(space) | Role::Heights(space) | Role::Blocks(space) => Some(space),
            Role::Point | Role::Box | Role::Points => None,
        };
        let term = match dag[expr].term {
            // Among many positions, only those of one column can be expected to meet again.
            Term::Cached(cell) if role == Role::Point || !axes.has(Axis::Y) => {
                let load = dag.opaque(Op::CacheLoad(cell), ty, &args[1..], UNKNOWN);
                let store = dag.opaque(Op::CacheStore(cell), ty, args, bounds);
                return or_else(dag, load, store);
            }
            Term::Cached(_) => return args[0],
            Term::Resample(region) => Term::Op(Op::Interpolate(self.table(space, region))),
            Term::ResamplePoint(region) => Term::Op(Op::InterpolatePoint(self.table(None, region))),
            Term::Search(search) => Term::Search(Search {
                density: self.split(dag, Role::Points, &[search.density])[0],
                ..search
            }),
            Term::Op(Op::Call(callee)) if matches!(dag.pool.callees[callee], Callee::Beardifier) => {
                let (call, own_block) = (dag.rebuild(expr, args), Axis::ALL.map(|axis| dag.coordinate(axis)));
                if let Role::Blocks(space) = role
                    && dag[expr].args[..] == own_block
                {
                    self.beardifiers.insert(call, space);
                }
                return call;
            }
            Term::Op(_) | Term::When => return keep_bounds(dag, expr, args),
        };
        dag.source(term, ty, args, axes, bounds)
    }

    /// The table of a region, over the corners of `parent` or else over a space of its own.
    fn table(&mut self, parent: Option<SpaceId>, region: Region) -> TableId {
        let key = (parent, region.input, region.cells);
        if let Some(&table) = self.regions.get(&key) {
            return table;
        }
        // The two orders of the old era have the same corners.
        let rule = if region.cells.rule == Rule::Yxz { Rule::Xyz } else { region.cells.rule };
        let parent = parent.map(|parent| (parent, Cells { rule, ..region.cells }));
        let mut new_space = || self.spaces.push(SpaceDraft { parent, ..SpaceDraft::default() });
        let space = match parent {
            Some(parent) => *self.children.entry(parent).or_insert_with(new_space),
            None => new_space(),
        };
        let table = self.tables.push(TableDraft { space, region });
        self.spaces[space].tables.push(table);
        self.regions.insert(key, table);
        table
    }
}

/// `expr` over operands that have the same values as its own.
pub(super) fn keep_bounds(dag: &mut Dag, expr: Expr, args: &[Expr]) -> Expr {
    let rebuilt = dag.rebuild(expr, args);
    if dag[rebuilt].term == dag[expr].term { dag.tighten(rebuilt, dag[expr].bounds) } else { rebuilt }
}

/// What a cache load gave, or `store` where it gave NaN.
pub(super) fn or_else(dag: &mut Dag, load: Expr, store: Expr) -> Expr {
    let hit = dag.compare(CompareOp::Eq, load, load);
    dag.branch(hit, load, store)
}

/// What an expression varies along, unless it needs all three axes.
fn along(dag: &Dag, expr: Expr) -> Option<Along> {
    match dag[expr].axes {
        Axes::Y => Some(Along::Heights),
        axes if axes.has(Axis::Y) => None,
        _ => Some(Along::Columns),
    }
}

/// Whether this is a noise whose x and z are the same all the way up a column, and whose y is the same in
/// every column.
fn is_separable(dag: &Dag, expr: Expr) -> bool {
    let axes = |index: usize| dag[dag[expr].args[index]].axes;
    matches!(dag[expr].term, Term::Op(Op::Noise(_)))
        && !(axes(0) | axes(2)).has(Axis::Y)
        && axes(1).without(Axis::Y) == Axes::NONE
}
