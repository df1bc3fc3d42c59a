//! Owns generated code, and is the only way into it.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};

use cranelift_entity::PrimaryMap;
use cranelift_jit::JITModule;
use cranelift_module::FuncId;
use orogen_ir::StageId;
use orogen_runtime::kernel::{Code, Frame, Plan};

/// A stage: its frame, the start of the frame's arena, and the number of vectors.
type Entry = unsafe extern "C" fn(*mut Frame<'_>, *mut u8, usize);

/// A module that frees its code. Cranelift's own leaks it.
pub(crate) struct Memory(ManuallyDrop<JITModule>);

impl Memory {
    pub fn new(module: JITModule) -> Self {
        Self(ManuallyDrop::new(module))
    }

    pub fn module(&mut self) -> &mut JITModule {
        &mut self.0
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the module is not used again. The only pointers to its code are in the `Native` that owns
        // this, which is being dropped, so none is running.
        unsafe { ManuallyDrop::take(&mut self.0).free_memory() }
    }
}

/// The functions of a plan, which are defined but cannot run yet.
pub(crate) struct Unfinished {
    pub memory: Memory,
    pub stages: PrimaryMap<StageId, FuncId>,
    /// The splines' tables, whose addresses are in the code.
    pub data: Vec<Box<[f32]>>,
}

impl Unfinished {
    /// Makes the code executable. `plan` is the one that it was generated from.
    pub fn finish(mut self, plan: Arc<Plan>) -> Result<Native, String> {
        let module = self.memory.module();
        module
            .finalize_definitions()
            .map_err(|error| format!("the system refused executable memory ({error})"))?;
        let entry = |&function: &FuncId| {
            // SAFETY: every stage was generated with the signature of `Entry`, in the C calling convention.
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(function)) }
        };
        let entries = self.stages.values().map(entry).collect();
        Ok(Native { entries, plan, _data: self.data, _memory: Mutex::new(self.memory) })
    }
}

/// A plan's code, with everything whose address it holds.
pub(crate) struct Native {
    entries: PrimaryMap<StageId, Entry>,
    plan: Arc<Plan>,
    _data: Vec<Box<[f32]>>,
    /// Never locked: the mutex only lets threads share what is not `Sync`.
    _memory: Mutex<Memory>,
}

impl Code for Native {
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize) {
        assert!((1..=self.plan.stage(stage).capacity).contains(&vectors), "the batch does not fit the stage");
        let arena = frame.arena_of(&self.plan);
        // SAFETY: the code was generated from this plan, whose kernel passed the verifier. It touches only the
        // plan's slots, within the stage's capacity, and `arena_of` vouches for those. Otherwise it reads its
        // splines' tables, and passes `frame` to the plan's routines with their own sites. `self` keeps all of
        // these alive.
        unsafe { self.entries[stage](frame, arena, vectors) }
    }
}
