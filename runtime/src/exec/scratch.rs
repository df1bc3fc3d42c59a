//! The memory that one context keeps for one plan, so that a warm read allocates nothing.

use cranelift_entity::PrimaryMap;
use orogen_ir::{CacheId, Interval, NameId, Type};

use super::Caches;
use super::arena::Arena;
use super::cells::CellBatch;
use super::interpolate::Staging;
use super::spaces::Spaces;
use crate::drive::Descent;
use crate::noise::{Tables, ValueNoise};
use crate::plan::{Constant, Plan};
use crate::{LANES, Tally};

pub(crate) struct Scratch {
    pub arena: Arena,
    /// The address of the plan that the arena was cut for.
    plan: usize,
    pub spaces: Spaces,
    pub cells: CellBatch,
    pub descent: Descent,
    pub tally: Tally,
    /// Where the context keeps each cache, if it has room for it.
    pub(super) cache_places: PrimaryMap<CacheId, Option<usize>>,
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
    /// Those of its children, when it is asked for its own.
    pub bounds: Vec<Interval>,
}

impl Scratch {
    pub fn new(plan: &Plan, tables: &Tables, caches: &mut Caches) -> Self {
        let arena = Arena::new(plan.arena_size);
        for &Constant { slot, ty, value } in &plan.constants {
            match ty {
                Type::F32 => arena.set(slot, [value as f32; LANES]),
                Type::I32 => arena.set(slot, [value as i32; LANES]),
                Type::Mask => arena.set(slot, value as u8),
                Type::Bits => arena.set(slot, value as u64),
                Type::F64 | Type::Bounds => arena.set(slot, [value; LANES]),
            }
        }
        let pool = &plan.kernel().pool;
        Self {
            arena,
            plan: std::ptr::from_ref(plan).addr(),
            spaces: Spaces::new(plan.kernel()),
            cells: CellBatch::default(),
            descent: Descent::default(),
            tally: Tally::default(),
            cache_places: pool.caches.values().map(|key| caches.place(key)).collect(),
            value_noises: pool.names.values().map(|name| ValueNoise::new(tables.seed(), name)).collect(),
            calls: CallBuffers::default(),
            staging: Box::default(),
        }
    }

    #[inline(always)]
    pub(super) fn is_for(&self, plan: &Plan) -> bool {
        self.plan == std::ptr::from_ref(plan).addr()
    }

    /// Forgets every value that a later read could have reused.
    pub fn forget(&mut self) {
        self.spaces.forget();
    }

    /// Starts afresh after a fault, trusting nothing that the read may have been changing.
    pub(super) fn reset(&mut self, plan: &Plan) {
        self.spaces = Spaces::new(plan.kernel());
    }
}
