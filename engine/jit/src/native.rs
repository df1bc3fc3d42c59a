//! Owns generated code, and is the only way into it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use cranelift_entity::PrimaryMap;
use cranelift_jit::{BranchProtection, JITMemoryKind, JITMemoryProvider, SystemMemoryProvider};
use orogen_ir::StageId;
use orogen_runtime::exec::Frame;
use orogen_runtime::plan::Plan;
use orogen_runtime::{Code, CompileError};

use crate::generate::Generated;
use crate::object::{ALIGNMENT, Object};

/// A stage: its frame, the start of the frame's arena, and the number of vectors.
type Entry = unsafe extern "C" fn(*mut Frame<'_>, *mut u8, usize);

/// Pages of code, which are freed with it. Cranelift's own type leaks them.
struct Memory(SystemMemoryProvider);

impl Memory {
    /// Puts `object` in executable memory, and gives its address.
    fn load(&mut self, object: &mut Object) -> Result<*const u8, CompileError> {
        #[cfg(all(target_arch = "aarch64", target_os = "linux"))]
        require_barriers()?;
        let base = (self.0.allocate(object.size(), ALIGNMENT as u64, JITMemoryKind::Executable)).map_err(
            |error| CompileError::Refused(format!("the system refused memory for code ({error})")),
        )?;
        let code = object.link(base.expose_provenance());
        // SAFETY: the allocation is new, is as long as the code, and is writable until it is finalised.
        unsafe { base.copy_from_nonoverlapping(code.as_ptr(), code.len()) };

        // A sandbox may allow the question about barriers and still refuse the barrier, and Cranelift then panics.
        let cause = match catch_unwind(AssertUnwindSafe(|| {
            self.0.finalize(BranchProtection::None).map_err(|error| error.to_string())
        })) {
            Ok(Ok(())) => return Ok(base),
            Ok(Err(cause)) => cause,
            Err(_) => "the processors could not be told of new code".to_owned(),
        };
        Err(CompileError::Refused(format!("the system refused executable memory ({cause})")))
    }
}

/// On ARM, the other processors must be told of new code by `membarrier`, which a sandbox may refuse. Cranelift would
/// panic, and that prints a message or ends the process.
#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
fn require_barriers() -> Result<(), CompileError> {
    let either = libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE | libc::MEMBARRIER_CMD_GLOBAL;
    // SAFETY: this command takes no pointer, and only lists the commands that the system has.
    let commands = unsafe { libc::syscall(libc::SYS_membarrier, libc::MEMBARRIER_CMD_QUERY, 0, 0) };
    if commands < 0 || commands & libc::c_long::from(either) == 0 {
        return Err(CompileError::Refused(
            "the system refused `membarrier`, which new code needs".to_owned(),
        ));
    }
    Ok(())
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the only pointers to the code are in the `Native` that owns this, which is being dropped, so
        // none of it is running.
        unsafe { self.0.free_memory() }
    }
}

/// A plan's code, with everything whose address it holds.
pub(crate) struct Native {
    entries: PrimaryMap<StageId, Entry>,
    plan: Arc<Plan>,
    _spline_tables: Vec<Box<[f32]>>,
    /// Never locked: the mutex only lets threads share what is not `Sync`.
    _memory: Mutex<Memory>,
}

impl Native {
    /// Makes the code executable.
    pub fn new(generated: Generated) -> Result<Self, CompileError> {
        let Generated { plan, mut object, stages, spline_tables, .. } = generated;
        let mut memory = Memory(SystemMemoryProvider::new());
        let base = memory.load(&mut object)?;
        let entry = |&function| {
            // SAFETY: every stage was generated with the signature of `Entry`, in the C calling convention.
            unsafe { std::mem::transmute::<*const u8, Entry>(base.wrapping_add(object.start(function))) }
        };
        let entries = stages.values().map(entry).collect();
        Ok(Self { entries, plan, _spline_tables: spline_tables, _memory: Mutex::new(memory) })
    }
}

impl Code for Native {
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize) {
        assert!((1..=self.plan.stage(stage).capacity).contains(&vectors), "the batch does not fit the stage");
        let arena = frame.arena_of(&self.plan);
        // SAFETY: the code was generated from this plan, and two checks stand behind every plan. `Kernel::verify`
        // showed that each instruction has the operands, types and shapes that its code assumes. `Plan::verify`
        // showed that each slot is aligned, and lies in the arena with room for the stage's capacity, which the
        // assertion above holds the batch to. `arena_of` vouches that the arena is this plan's.
        //
        // Apart from slots, the code reads its splines' tables, and hands `frame` and the plan's own sites to the
        // trampoline, which never unwinds. `self` keeps all of these alive.
        unsafe { self.entries[stage](frame, arena, vectors) }
    }
}
