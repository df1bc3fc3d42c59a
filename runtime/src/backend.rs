//! What a back end is, and how a kernel is taken through one.

use std::sync::Arc;

use orogen_ir::StageId;

use crate::Error;
use crate::error::contain;
use crate::exec::{Frame, Interpreter};
use crate::plan::Plan;

/// Turns plans into something that runs. [`Interpreter`] and `orogen_jit::Jit` implement it.
pub trait Compiler: Send + Sync {
    /// Compiles every stage of `plan`.
    fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, CompileError>;

    /// The text of what it would generate.
    fn listing(&self, plan: &Arc<Plan>, listing: Listing) -> Result<String, CompileError>;
}

/// The stages of one plan, ready to run.
pub trait Code: Send + Sync {
    /// Runs a stage over `vectors` vectors. Its parameters and its mask are in their slots, and it leaves its
    /// results in theirs, or a fault in the frame.
    ///
    /// # Panics
    /// It may, if `frame` is for another plan or `vectors` is not within the stage's capacity.
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize);
}

/// Why a back end gave no code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// The system would not allow it, as by refusing executable memory. The interpreter runs the plan.
    #[error("{0}")]
    Refused(String),
    /// The back end cannot do this, or not on this CPU. The interpreter runs the plan.
    #[error("{0}")]
    Unsupported(String),
    /// The back end went wrong. The read fails, so that the bug is not hidden behind a slower path.
    #[error("{0}")]
    Bug(String),
}

impl From<CompileError> for Error {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Refused(reason) | CompileError::Unsupported(reason) => Self::Request(reason),
            CompileError::Bug(cause) => Self::Internal(cause),
        }
    }
}

/// A stage of compilation that can be shown as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Orogen's own IR.
    Ssa,
    /// Cranelift's IR.
    Clif,
    /// Machine code.
    Asm,
}

/// A plan with its code.
pub(crate) struct Compiled {
    pub plan: Arc<Plan>,
    pub code: Box<dyn Code>,
    /// Why the code is the interpreter's although another back end was asked for, if it is.
    pub fallback: Option<String>,
}

impl Compiled {
    pub fn new(plan: Plan, compiler: &dyn Compiler) -> Result<Self, Error> {
        let plan = Arc::new(plan);
        contain(|| {
            #[cfg(debug_assertions)]
            crate::sabotage::pass(crate::sabotage::Point::Generating);
            let (code, fallback) = match compiler.compile(&plan) {
                Ok(code) => (code, None),
                Err(CompileError::Refused(reason) | CompileError::Unsupported(reason)) => {
                    (Interpreter.compile(&plan)?, Some(reason))
                }
                Err(bug @ CompileError::Bug(_)) => return Err(bug.into()),
            };
            Ok(Self { plan, code, fallback })
        })
    }
}
