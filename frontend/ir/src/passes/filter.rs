//! Lets a driver find heights from a few exact corners of each column.
//!
//! Most results hold only where one interpolation, the *guide*, is above some level. A cheap stage bounds its corners
//! from above, with the strong octaves of the noises that shape the ground. Under the highest corner that it leaves in
//! doubt, the driver picks corners one by one. So the tables of that space become stages over picked corners.

use rustc_hash::FxHashSet;

use super::lane_bounds::{LaneBounds, eagerly, is_noise};
use super::split::Layout;
use crate::dag::Term;
use crate::{
    Along, Axis, BinaryOp, CompareOp, Corners, Dag, Export, Expr, Interpolation, Interval, Node, Op, SpaceId,
    TableId, Type,
};

/// Bounds take several instructions for each one that they watch. A result or a guide with more expressions than
/// this gets no filter, which keeps compile time in proportion.
const MAX_EXPRESSIONS: usize = 4_000;

/// How many interpolations are tried as the guide. Each trial goes over the whole result.
const MAX_TRIALS: usize = 8;

/// The levels that are tried, from the highest. One below zero serves where a little is added to the guide.
const LEVELS: [f64; 5] = [0.0, -1.0 / 64.0, -1.0 / 16.0, -0.25, -1.0];

/// An interpolation between finite corners that are at most this is below zero, however it rounds. It is −2⁻⁶⁰, which
/// keeps every step far from underflow.
const BELOW_ZERO: f64 = -1.0 / (1u64 << 60) as f64;

/// The longest side of a cell for which that is proved.
const MAX_CELL_SIZE: i32 = 1024;

/// A [`Filter`](crate::Filter) while its stage is an expression.
#[derive(Clone, Copy)]
pub(crate) struct FilterDraft {
    pub corners: SpaceId,
    pub in_doubt: Expr,
}

pub(super) fn run(dag: &mut Dag, layout: &mut Layout, results: &[Expr]) -> Option<FilterDraft> {
    let &[result] = results else { return None };
    let exprs = dag.reachable(results, |_| true);
    if exprs.len() > MAX_EXPRESSIONS {
        return None;
    }
    let interpolations = exprs.into_iter().filter_map(|expr| match dag[expr].term {
        Term::Op(Op::Interpolate(table)) => Some((expr, table)),
        _ => None,
    });
    let trials: Vec<(Expr, TableId)> = interpolations.take(MAX_TRIALS).collect();
    let filter = trials.into_iter().find_map(|(interpolation, table)| {
        if !suits(dag, layout, table) {
            return None;
        }
        let rules_out = |&level: &f64| is_needed_above(dag, result, interpolation, level);
        let level = LEVELS.into_iter().rev().take_while(rules_out).last()?;
        let table = &layout.tables[table];
        let open = corner_level(dag, table.corners, level);
        Some(FilterDraft { corners: table.space, in_doubt: in_doubt(dag, table.corners.input, open)? })
    })?;
    pick_corners(dag, layout, filter.corners);
    Some(filter)
}

/// Whether a table's cells keep the sign of their corners, and all the tables of its space can be computed at
/// picked corners. One that reads another interpolation cannot.
fn suits(dag: &Dag, layout: &Layout, table: TableId) -> bool {
    let table = &layout.tables[table];
    let lattice = table.corners.lattice;
    let keeps_sign = lattice.size.iter().all(|&size| size <= MAX_CELL_SIZE)
        && lattice.pins == [None; 3]
        && lattice.interpolation != Interpolation::Lowest
        && dag.is_finite(table.corners.input);
    let neighbours = layout.tables.values().filter(|other| other.space == table.space);
    let inputs: Vec<Expr> = neighbours.map(|other| other.corners.input).collect();
    let interpolates = |&expr: &Expr| matches!(dag[expr].term, Term::Op(Op::Interpolate(_)));
    keeps_sign && !dag.reachable(&inputs, |_| true).iter().any(interpolates)
}

/// Whether the mask `result` fails wherever `value` is at most `level`. The global bounds say so once it is capped there.
fn is_needed_above(dag: &mut Dag, result: Expr, value: Expr, level: f64) -> bool {
    let cap = |dag: &mut Dag, expr: Expr, args: Option<&[Expr]>| match expr == value {
        true => dag.binary(BinaryOp::Min, value, level),
        false => dag.rebuild(expr, args.unwrap_or_default()),
    };
    let capped = dag.rewrite(&[result], |_, _| true, cap)[0];
    dag[capped].bounds.may() == 0.0
}

/// How high corners may be for every value between them to be at most `level`. It is NaN if that is not known.
fn corner_level(dag: &Dag, corners: Corners, level: f64) -> f64 {
    if level == 0.0 {
        return BELOW_ZERO;
    }
    let Node { ty, bounds, .. } = dag[corners.input];
    let magnitude = bounds.magnitude().max(-level);
    // Twice the error leaves room to round the difference to the corners' type.
    level - 2.0 * Interval::interpolation_error(magnitude, ty, corners.lattice.size[Axis::Y as usize])
}

/// The mask of the corners at which `guide` may be above `open`, unless bounds can rule that out nowhere.
fn in_doubt(dag: &mut Dag, guide: Expr, open: f64) -> Option<Expr> {
    if dag.reachable(&[guide], |_| true).len() > MAX_EXPRESSIONS {
        return None;
    }
    let guide = eagerly(dag, guide);
    let followed = ground(dag, guide, open)?;
    let highest = LaneBounds::new(dag, guide, |_, expr| followed.contains(&expr)).of(dag, guide).hi;
    let is_open = dag.compare(CompareOp::Le, highest, open);
    Some(dag.not(is_open))
}

/// The expressions that shape the ground, as against those that only cut caves in it. Any choice would be sound.
///
/// An expression *has a sky* if it can be below zero whatever its noises are. The walk goes down from the guide
/// through those that have one. It leaves out the other sides of their minima, maxima and choices, and takes in all
/// that is added to them or multiplies them.
fn ground(dag: &mut Dag, guide: Expr, open: f64) -> Option<FxHashSet<Expr>> {
    let noiseless = LaneBounds::new(dag, guide, |dag, expr| !is_noise(dag, expr));
    let has_sky = |dag: &mut Dag, expr: Expr| {
        let highest = noiseless.of(dag, expr).hi;
        dag[highest].bounds.lo < 0.0
    };
    let highest = noiseless.of(dag, guide).hi;
    let mut work = vec![(dag[highest].bounds.lo < open).then_some(guide)?];
    let mut followed = FxHashSet::default();
    while let Some(expr) = work.pop() {
        if !dag[expr].ty.is_float() || !followed.insert(expr) {
            continue;
        }
        let is_choosy = chooses(dag[expr].term) && has_sky(dag, expr);
        let operands = noiseless.blend(dag, expr).map_or_else(|| dag[expr].args.to_vec(), Vec::from);
        work.extend(operands.into_iter().filter(|&operand| !is_choosy || has_sky(dag, operand)));
    }
    Some(followed)
}

/// Whether the value is that of one of the operands.
fn chooses(term: Term) -> bool {
    use BinaryOp::{Max, Maximum, Min, Minimum};
    matches!(term, Term::Op(Op::Select | Op::Binary(Min | Minimum | Max | Maximum)))
}

/// Makes each table of a space a stage over picked corners. These are no columns, so they have no cache of columns,
/// and a noise takes its coordinates lane by lane.
fn pick_corners(dag: &mut Dag, layout: &mut Layout, space: SpaceId) {
    let exports = &layout.spaces[space].exports;
    let by_lane = |dag: &mut Dag, expr: Expr, _: &[Expr]| {
        let Node { term: Term::Op(Op::NoiseColumns(stack, indices)), ty, bounds, .. } = dag[expr] else {
            return None;
        };
        let at: [Expr; 3] = std::array::from_fn(|axis| {
            let export = Export { space, along: Along::OF_AXES[axis], index: indices[axis] };
            let Node { axes, bounds, .. } = dag[exports[export.along as usize][export.index as usize]];
            dag.intern(Term::Op(Op::Import(export)), Type::F64, &[], axes, bounds)
        });
        Some(dag.opaque(Op::Noise(stack), ty, &at, bounds))
    };
    for table in layout.tables.values_mut().filter(|table| table.space == space) {
        table.corners.input = dag.replace(&[table.corners.input], by_lane)[0];
        table.corners.cache = None;
    }
}
