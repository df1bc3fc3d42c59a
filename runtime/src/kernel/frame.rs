//! The state of one read.

use std::any::Any;
use std::sync::atomic::Ordering;

use cranelift_entity::PrimaryMap;
use orogen_frontend::density::graph::Graph;
use orogen_frontend::limits::LimitExceeded;
use orogen_ir::{CacheId, NameId, Origin, StageId, Type};

use super::arena::Arena;
use super::interpolate::Staging;
use super::spaces::Spaces;
use super::{Cells, Code, Plan};
use crate::noise::ValueNoise;
use crate::reference::Env;
use crate::{Error, LANES};

/// The memory that one context keeps for one plan, so that a warm read allocates nothing.
pub(crate) struct Scratch {
    pub(super) arena: Arena,
    /// The address of the plan that the arena was cut for.
    plan: usize,
    pub(super) spaces: Spaces,
    /// Where the context keeps each cell, if it has room for it.
    pub(super) cells: PrimaryMap<CacheId, Option<usize>>,
    pub(super) value_noises: PrimaryMap<NameId, ValueNoise>,
    pub(super) calls: CallBuffers,
    pub(super) staging: Box<Staging>,
}

/// What a host's node is given and gives.
#[derive(Default)]
pub(super) struct CallBuffers {
    pub positions: Vec<[i32; 3]>,
    pub inputs: Vec<f64>,
    pub outputs: Vec<f64>,
}

impl Scratch {
    pub fn new(plan: &Plan, seed: i64, cells: &mut Cells) -> Self {
        let (arena, pool) = (Arena::new(plan.arena_size), &plan.kernel().pool);
        for &(slot, ty, value) in &plan.constants {
            match ty {
                Type::F32 => arena.set(slot, [value as f32; LANES]),
                Type::I32 => arena.set(slot, [value as i32; LANES]),
                Type::Mask => arena.set(slot, value as u8),
                Type::F64 | Type::Bounds | Type::Bits => arena.set(slot, [value; LANES]),
            }
        }
        Self {
            arena,
            plan: std::ptr::from_ref(plan).addr(),
            spaces: Spaces::new(plan.kernel()),
            cells: pool.caches.values().map(|cell| cells.place(cell)).collect(),
            value_noises: pool.names.values().map(|name| ValueNoise::new(seed, name)).collect(),
            calls: CallBuffers::default(),
            staging: Box::default(),
        }
    }

    /// Forgets every value that a later read could have reused.
    pub fn forget(&mut self) {
        self.spaces.forget();
    }
}

/// Why a read stopped.
pub(super) enum Fault {
    Error(Error),
    /// A host's function panicked. Generated code cannot be unwound, so the panic goes on after the read.
    Panic(Box<dyn Any + Send>),
}

/// Everything that a kernel's routines can reach during one read.
///
/// After a fault, stages that are under way run to their end on meaningless values. None is started, no host
/// is called and nothing is cached.
pub struct Frame<'a> {
    pub(super) plan: &'a Plan,
    code: &'a dyn Code,
    /// The rewritten graph, to name nodes in errors.
    graph: &'a Graph,
    pub(super) env: Env<'a>,
    pub(super) scratch: &'a mut Scratch,
    pub(super) cells: &'a mut Cells,
    pub(super) work: u64,
    /// The work of the outermost scan that is under way.
    pub(super) scan_work: Option<u64>,
    fault: Option<Box<Fault>>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(
        plan: &'a Plan,
        code: &'a dyn Code,
        graph: &'a Graph,
        env: Env<'a>,
        scratch: &'a mut Scratch,
        cells: &'a mut Cells,
    ) -> Self {
        assert_eq!(scratch.plan, std::ptr::from_ref(plan).addr(), "the scratch is for another plan");
        Self { plan, code, graph, env, scratch, cells, work: 0, scan_work: None, fault: None }
    }

    /// The start of the arena, in which every slot of `plan` is valid for reads and writes while the frame lasts.
    ///
    /// # Panics
    /// If the frame is for another plan.
    #[inline]
    pub fn arena_of(&mut self, plan: &Plan) -> *mut u8 {
        assert!(std::ptr::eq(self.plan, plan), "the frame is for another plan");
        self.scratch.arena.base()
    }

    #[inline(always)]
    pub(super) fn arena(&self) -> &Arena {
        &self.scratch.arena
    }

    /// Runs a stage over `vectors` vectors, or over 1 if it has no lanes. Gives `None` after any fault.
    #[inline]
    pub(super) fn run(&mut self, stage: StageId, vectors: usize, lanes: usize) -> Option<()> {
        self.charge(self.plan.stage(stage).work * lanes as u64)?;
        self.code.run(stage, self, vectors);
        self.sound()
    }

    /// `None` after any fault.
    #[inline(always)]
    pub(super) fn sound(&self) -> Option<()> {
        self.fault.is_none().then_some(())
    }

    #[inline]
    pub(super) fn charge(&mut self, work: u64) -> Option<()> {
        self.work = self.work.saturating_add(work);
        if self.work > self.env.limits.work_per_read {
            return self.exceed("work_per_read", self.env.limits.work_per_read, self.plan.kernel().origin);
        }
        if self.env.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return self.fail(Fault::Error(Error::Cancelled));
        }
        self.sound()
    }

    #[cold]
    pub(super) fn exceed<T>(&mut self, limit: &'static str, value: u64, origin: Origin) -> Option<T> {
        self.sound()?;
        self.fail(Fault::Error(LimitExceeded::new(limit, value, self.graph.describe(origin.into())).into()))
    }

    #[cold]
    pub(super) fn fail<T>(&mut self, fault: Fault) -> Option<T> {
        self.fault.get_or_insert_with(|| Box::new(fault));
        None
    }

    /// Ends a read, given what its driver returned.
    #[inline]
    pub(crate) fn finish<T>(self, result: Option<T>) -> Result<T, Error> {
        self.scratch.spaces.release(self.plan.kernel(), self.env.limits);
        match (self.fault, result) {
            (None, Some(result)) => Ok(result),
            (fault, _) => Err(report(fault, self.scratch)),
        }
    }
}

#[cold]
fn report(fault: Option<Box<Fault>>, scratch: &mut Scratch) -> Error {
    scratch.forget();
    match fault.map(|fault| *fault) {
        Some(Fault::Error(error)) => error,
        Some(Fault::Panic(payload)) => std::panic::resume_unwind(payload),
        None => unreachable!("a driver gives up only after a fault"),
    }
}
