//! Puts the expressions of one stage in order, and gives each instruction its guard.
//!
//! A value's guard is the set of conditions that every one of its uses is under. So a value that two
//! branches share is computed once, ahead of both, and one that only a branch needs stays inside it.

use bumpalo::Bump;
use bumpalo::collections::{CollectIn, Vec as BumpVec};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::dag::Term;
use crate::{
    Dag, Descent, Expr, Guard, GuardId, Inst, Op, Param, Reader, Role, ScanId, Stage, Type, Value, Waiver,
};

/// A scan that a stage holds, and whose own stage is still to be made.
#[derive(Clone, Copy)]
pub(super) struct PendingScan {
    pub descent: Descent,
    pub role: Role,
}

/// The place of an expression in an [`Order`].
type Place = usize;

/// The places of some masks, ascending. Many values have the same set, and share it in the scratch arena.
type Conditions<'a> = &'a [Place];

/// Makes a stage of `results`, and adds the scans in it to `scans`.
pub(super) fn schedule(
    dag: &Dag,
    scratch: &Bump,
    role: Role,
    results: &[Expr],
    scans: &mut PrimaryMap<ScanId, PendingScan>,
) -> Stage {
    let results: Vec<Expr> = results.iter().map(|&result| dag.eager(result)).collect();
    let order = Order::new(dag, scratch, &results);
    let conditions = order.conditions(dag, scratch, &results);
    let mut builder = Builder::new(role, scratch, order.exprs.len());
    for (&expr, conditions) in order.exprs.iter().zip(conditions) {
        let args: SmallVec<[Place; 4]> = dag[expr].args.iter().map(|arg| order.places[arg]).collect();
        let op = match dag[expr].term {
            Term::Op(op) => op,
            Term::When => {
                builder.push_when(args[0], args[1]);
                continue;
            }
            Term::Scan(descent) => {
                let role = if builder.any_lanes(&args) { Role::Points } else { Role::Point };
                Op::Scan(scans.push(PendingScan { descent, role }))
            }
            term => unreachable!("{term:?} was left by splitting"),
        };
        let conditions = conditions.filter(|_| !op.is_given()).unwrap_or_default();
        let known = builder.stage.insts.len();
        builder.push(op, dag[expr].ty, &args, conditions);
        for value in (known..builder.stage.insts.len()).map(Value::new) {
            builder.stage.origins[value] = dag[expr].origin;
        }
    }
    builder.finish(results.iter().map(|result| order.places[result]))
}

/// Depth-first order, which keeps a branch together and puts its condition before it.
struct Order<'a> {
    exprs: BumpVec<'a, Expr>,
    places: FxHashMap<Expr, Place>,
}

impl<'a> Order<'a> {
    fn new(dag: &Dag, scratch: &'a Bump, results: &[Expr]) -> Self {
        enum Visit {
            Enter(Expr),
            Leave(Expr),
        }
        let mut order = Self { exprs: BumpVec::new_in(scratch), places: FxHashMap::default() };
        let mut work: BumpVec<'_, Visit> =
            results.iter().rev().copied().map(Visit::Enter).collect_in(scratch);
        while let Some(visit) = work.pop() {
            match visit {
                Visit::Enter(expr) if order.places.contains_key(&expr) => {}
                Visit::Enter(expr) => {
                    work.push(Visit::Leave(expr));
                    work.extend(dag[expr].args.iter().rev().copied().map(Visit::Enter));
                }
                Visit::Leave(expr) => {
                    order.places.insert(expr, order.exprs.len());
                    order.exprs.push(expr);
                }
            }
        }
        order
    }

    /// For each place, the conditions under which it is needed.
    ///
    /// A condition's own set is contained in that of everything it guards, and comes before it, so testing a
    /// set in order never reads a condition that was not computed.
    fn conditions(
        &self,
        dag: &Dag,
        scratch: &'a Bump,
        results: &[Expr],
    ) -> BumpVec<'a, Option<Conditions<'a>>> {
        let mut sets = bumpalo::vec![in scratch; None; self.exprs.len()];
        let need = |sets: &mut [Option<Conditions<'a>>], expr: Expr, under: Conditions<'a>| {
            let set = &mut sets[self.places[&expr]];
            *set = Some(set.map_or(under, |set| intersection(scratch, set, under)));
        };
        for &result in results {
            need(&mut sets, result, &[]);
        }
        for (place, &expr) in self.exprs.iter().enumerate().rev() {
            let set = sets[place].unwrap_or_default();
            match (dag[expr].term, &dag[expr].args[..]) {
                (Term::When, &[mask, value]) => {
                    need(&mut sets, mask, set);
                    need(&mut sets, value, with(scratch, set, self.places[&mask]));
                }
                (_, args) => args.iter().for_each(|&arg| need(&mut sets, arg, set)),
            }
        }
        sets
    }
}

fn intersection<'a>(scratch: &'a Bump, a: Conditions<'a>, b: Conditions<'a>) -> Conditions<'a> {
    if a.iter().all(|condition| b.contains(condition)) {
        return a;
    }
    let shared = a.iter().copied().filter(|condition| b.contains(condition));
    BumpVec::from_iter_in(shared, scratch).into_bump_slice()
}

/// `set` and one more condition, if there is room. To leave one out only computes a value in more lanes.
fn with<'a>(scratch: &'a Bump, set: Conditions<'a>, condition: Place) -> Conditions<'a> {
    match set.binary_search(&condition) {
        Err(index) if set.len() < Stage::MAX_CONDITIONS => {
            let mut larger = BumpVec::from_iter_in(set.iter().copied(), scratch);
            larger.insert(index, condition);
            larger.into_bump_slice()
        }
        _ => set,
    }
}

/// What an expression has become. A `when` becomes the value inside it.
#[derive(Clone, Copy)]
struct Scheduled<'a> {
    value: Value,
    /// The conditions under which the value is computed.
    conditions: Conditions<'a>,
    /// Those of them that the `when`s around it name, so that its readers need not be under them.
    waived: Conditions<'a>,
}

struct Builder<'a> {
    scratch: &'a Bump,
    stage: Stage,
    guard_ids: FxHashMap<Guard, GuardId>,
    /// Indexed by [`Place`].
    scheduled: BumpVec<'a, Scheduled<'a>>,
}

impl<'a> Builder<'a> {
    fn new(role: Role, scratch: &'a Bump, size: usize) -> Self {
        let stage = Stage {
            role,
            insts: PrimaryMap::with_capacity(size),
            guards: PrimaryMap::new(),
            waivers: FxHashSet::default(),
            origins: SecondaryMap::new(),
            results: Vec::new(),
        };
        Self {
            scratch,
            stage,
            guard_ids: FxHashMap::default(),
            scheduled: BumpVec::with_capacity_in(size, scratch),
        }
    }

    fn any_lanes(&self, places: &[Place]) -> bool {
        places.iter().any(|&place| self.stage.insts[self.scheduled[place].value].lanes)
    }

    fn push_when(&mut self, mask: Place, value: Place) {
        let mut inner = self.scheduled[value];
        if inner.conditions.contains(&mask) {
            inner.waived = with(self.scratch, inner.waived, mask);
        }
        self.scheduled.push(inner);
    }

    fn push(&mut self, op: Op, ty: Type, operands: &[Place], conditions: Conditions<'a>) {
        let lanes = match op {
            Op::Param(Param::Input(_)) => false,
            Op::Param(_) => !self.stage.role.is_scalar(),
            Op::Import(_) | Op::NoiseColumns(..) | Op::Interpolate(_) => true,
            Op::CellLow(_) | Op::CellHigh(_) => true,
            // These have no position, so their cache is one of columns.
            Op::CacheLoad(_) if operands.is_empty() => true,
            Op::CacheStore(_) if operands.len() == 1 => true,
            _ => self.any_lanes(operands),
        };
        let guard = self.guard(conditions);
        let mut args = SmallVec::new();
        for (index, &operand) in operands.iter().enumerate() {
            let mut arg = self.scheduled[operand].value;
            let inst = &self.stage.insts[arg];
            if lanes && !inst.lanes && !op.takes_scalar(index, inst) {
                arg = self.splat(arg, guard);
                self.waive(Reader::Inst(arg), operand);
            }
            args.push(arg);
        }
        let value = self.stage.insts.push(Inst { op, args, ty, lanes, guard });
        operands.iter().for_each(|&operand| self.waive(Reader::Inst(value), operand));
        self.scheduled.push(Scheduled { value, conditions, waived: &[] });
    }

    fn guard(&mut self, conditions: Conditions<'a>) -> Option<GuardId> {
        conditions.iter().fold(None, |parent, &condition| {
            let guard = Guard { parent, condition: self.scheduled[condition].value };
            let id = *self.guard_ids.entry(guard).or_insert_with(|| self.stage.guards.push(guard));
            self.waive(Reader::Guard(id), condition);
            Some(id)
        })
    }

    fn waive(&mut self, reader: Reader, read: Place) {
        for &condition in self.scheduled[read].waived {
            self.stage.waivers.insert(Waiver { reader, condition: self.scheduled[condition].value });
        }
    }

    fn splat(&mut self, value: Value, guard: Option<GuardId>) -> Value {
        let ty = self.stage.insts[value].ty;
        self.stage.insts.push(Inst { op: Op::Splat, args: smallvec![value], ty, lanes: true, guard })
    }

    fn finish(mut self, results: impl Iterator<Item = Place>) -> Stage {
        for place in results {
            let value = self.scheduled[place].value;
            let lacks_lanes = !self.stage.role.is_scalar() && !self.stage.insts[value].lanes;
            let result = if lacks_lanes { self.splat(value, None) } else { value };
            self.stage.results.push(result);
        }
        self.stage
    }
}
