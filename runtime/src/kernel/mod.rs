//! Runs kernels.
//!
//! A [`Plan`] gives each value of a kernel a [`Slot`] in one arena, and each instruction a [`Site`]: the
//! routine that computes it from slot to slot. A [`Compiler`] turns a plan's stages into [`Code`]. The drivers
//! cut a read into batches and run that code in a [`Frame`], which owns everything that outlives a stage:
//! geometry, exports, tables and cache cells.

mod arena;
mod cells;
mod drive;
mod exports;
mod frame;
mod interpolate;
mod interpreter;
mod isa;
mod line;
mod plan;
mod routines;
mod slots;
mod spaces;
mod tables;

use std::sync::Arc;

use orogen_ir::StageId;

pub(crate) use self::cells::Cells;
pub use self::frame::Frame;
pub(crate) use self::frame::Scratch;
pub use self::interpreter::Interpreter;
pub use self::isa::Routine;
pub use self::plan::{Plan, Site, StagePlan, Step};
pub use self::slots::Slot;
use crate::Listing;

/// Turns kernels into something that runs. [`Interpreter`] and `orogen_jit::Jit` implement it.
pub trait Compiler: Send + Sync {
    /// Compiles every stage of `plan`.
    ///
    /// # Errors
    /// Why it cannot, such as a system that refuses executable memory. The interpreter then runs the plan.
    fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, String>;

    /// The text of what it would generate.
    ///
    /// # Errors
    /// If it has no such form.
    fn listing(&self, plan: &Arc<Plan>, listing: Listing) -> Result<String, String>;
}

/// The stages of one plan, ready to run.
pub trait Code: Send + Sync {
    /// Runs a stage over `vectors` vectors. Its parameters and its mask are in their slots, and it leaves its
    /// results in theirs.
    ///
    /// # Panics
    /// It may, if `frame` is for another plan or `vectors` is not within the stage's capacity.
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize);
}
