//! Puts expressions in order, and gives each instruction its guard.
//!
//! A value's guard is the set of conditions that every one of its uses is under. So a value that two
//! branches share is computed once, ahead of both, and one that only a branch needs stays inside it.

use bumpalo::Bump;
use bumpalo::collections::{CollectIn, Vec as BumpVec};
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::dag::{Dag, Expr, Search, Term};
use super::{Guard, GuardId, Inst, Op, Role, ScanId, Stage, Type, Value};

/// Conditions nested deeper than this are not used to skip work.
const MAX_CONDITIONS: usize = 16;

/// Makes a stage of `roots`. `scan` numbers each search that it meets, and is told whether that has lanes.
pub(super) fn schedule(
    dag: &Dag,
    scratch: &mut Bump,
    role: Role,
    roots: &[Expr],
    mut scan: impl FnMut(Search, bool) -> ScanId,
) -> Stage {
    scratch.reset();
    let (order, places) = order(dag, scratch, roots);
    let conditions = conditions(dag, scratch, roots, &order, &places);
    let stage = Stage { role, insts: PrimaryMap::new(), guards: PrimaryMap::new(), results: Vec::new() };
    let mut builder = Builder { stage, guards: FxHashMap::default() };
    let mut values = BumpVec::<Value>::with_capacity_in(order.len(), scratch);
    for (place, &expr) in order.iter().enumerate() {
        let args: SmallVec<[Value; 4]> = dag[expr].args.iter().map(|arg| values[places[arg]]).collect();
        let op = match dag[expr].term {
            Term::Op(op) => op,
            Term::When => {
                values.push(args[1]);
                continue;
            }
            Term::Search(search) => Op::Scan(scan(search, builder.any_lanes(&args))),
            term => unreachable!("{term:?} was left by splitting"),
        };
        let conditions = conditions[place].unwrap_or_default().iter().map(|&condition| values[condition]);
        let guard =
            if matches!(op, Op::Constant(_) | Op::Param(_)) { None } else { builder.guard(conditions) };
        values.push(builder.push(op, dag[expr].ty, args, guard));
    }
    for root in roots {
        let value = values[places[root]];
        let result = if role.is_scalar() { value } else { builder.with_lanes(value, None) };
        builder.stage.results.push(result);
    }
    builder.stage
}

/// Depth-first order, which keeps a branch together and puts its condition before it.
fn order<'a>(dag: &Dag, scratch: &'a Bump, roots: &[Expr]) -> (BumpVec<'a, Expr>, FxHashMap<Expr, usize>) {
    let (mut order, mut places) = (BumpVec::new_in(scratch), FxHashMap::default());
    let mut work: BumpVec<'_, (Expr, bool)> =
        roots.iter().rev().map(|&root| (root, false)).collect_in(scratch);
    while let Some((expr, operands_ready)) = work.pop() {
        if places.contains_key(&expr) {
            continue;
        }
        if operands_ready {
            places.insert(expr, order.len());
            order.push(expr);
        } else {
            work.push((expr, true));
            work.extend(dag[expr].args.iter().rev().map(|&arg| (arg, false)));
        }
    }
    (order, places)
}

/// For each place in `order`, the ascending places of the conditions under which it is needed.
///
/// A condition's own set is contained in that of everything it guards, and comes before it, so testing a
/// set in order never reads a condition that was not computed.
fn conditions<'a>(
    dag: &Dag,
    scratch: &'a Bump,
    roots: &[Expr],
    order: &[Expr],
    places: &FxHashMap<Expr, usize>,
) -> BumpVec<'a, Option<&'a [usize]>> {
    let mut sets = bumpalo::vec![in scratch; None; order.len()];
    let need = |sets: &mut [Option<&'a [usize]>], expr: Expr, under: &'a [usize]| {
        let set = &mut sets[places[&expr]];
        *set = Some(match *set {
            None => under,
            Some(set) if set.iter().all(|condition| under.contains(condition)) => set,
            Some(set) => set
                .iter()
                .copied()
                .filter(|c| under.contains(c))
                .collect_in::<BumpVec<'_, _>>(scratch)
                .into_bump_slice(),
        });
    };
    for &root in roots {
        need(&mut sets, root, &[]);
    }
    for (place, &expr) in order.iter().enumerate().rev() {
        let (set, args) = (sets[place].unwrap_or_default(), &dag[expr].args);
        if dag[expr].term != Term::When {
            args.iter().for_each(|&arg| need(&mut sets, arg, set));
            continue;
        }
        let condition = places[&args[0]];
        let narrowed = match set.binary_search(&condition) {
            Err(index) if set.len() < MAX_CONDITIONS => {
                let mut narrowed = BumpVec::from_iter_in(set.iter().copied(), scratch);
                narrowed.insert(index, condition);
                narrowed.into_bump_slice()
            }
            _ => set,
        };
        need(&mut sets, args[0], set);
        need(&mut sets, args[1], narrowed);
    }
    sets
}

struct Builder {
    stage: Stage,
    guards: FxHashMap<Guard, GuardId>,
}

impl Builder {
    fn any_lanes(&self, values: &[Value]) -> bool {
        values.iter().any(|&value| self.stage.insts[value].lanes)
    }

    fn guard(&mut self, conditions: impl Iterator<Item = Value>) -> Option<GuardId> {
        conditions.fold(None, |parent, condition| {
            let guard = Guard { parent, condition };
            Some(*self.guards.entry(guard).or_insert_with(|| self.stage.guards.push(guard)))
        })
    }

    fn push(&mut self, op: Op, ty: Type, mut args: SmallVec<[Value; 4]>, guard: Option<GuardId>) -> Value {
        let lanes = match op {
            Op::Param(_) => !self.stage.role.is_scalar(),
            Op::Import(_) | Op::NoiseColumns(..) | Op::Interpolate(_) => true,
            Op::CacheLoad(_) if args.is_empty() => true,
            Op::CacheStore(_) if args.len() == 1 => true,
            _ => self.any_lanes(&args),
        };
        for (index, arg) in args.iter_mut().enumerate().filter(|_| lanes) {
            if !op.takes_scalar(index, &self.stage.insts[*arg]) {
                *arg = self.with_lanes(*arg, guard);
            }
        }
        self.stage.insts.push(Inst { op, args, ty, lanes, guard })
    }

    fn with_lanes(&mut self, value: Value, guard: Option<GuardId>) -> Value {
        match self.stage.insts[value] {
            Inst { lanes: true, .. } => value,
            Inst { ty, .. } => {
                self.stage.insts.push(Inst { op: Op::Splat, args: smallvec![value], ty, lanes: true, guard })
            }
        }
    }
}
