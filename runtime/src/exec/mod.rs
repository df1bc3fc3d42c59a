//! Runs the stages of a plan.
//!
//! A stage runs in a [`Frame`]. Its values are in the `arena`, and `routines` compute them, called by the
//! [`Interpreter`] or by generated code. What outlives a stage is computed on first use and kept beside the arena:
//!
//! | Module | Keeps |
//! |---|---|
//! | `spaces`, `line` | Where each space of the kernel lies, and how it lies among its children's corners |
//! | `exports` | What is computed once for each column, or each height, of a space |
//! | `tables`, `interpolate` | A function's values at the corners of cells, and what is made from them |
//! | `picks` | The corners at which tables are computed under a filter |
//! | `cells` | Which cells the stages that work by cell are running on |
//! | `caches` | The values of the pack's cache nodes, which all the kernels of a context share |
//! | `meter` | The work done so far, and why the read stopped |

pub(crate) mod arena;
mod caches;
pub(crate) mod cells;
mod env;
mod exports;
mod frame;
mod interpolate;
mod interpreter;
mod line;
mod meter;
mod picks;
mod routine;
pub(crate) mod routines;
mod scalar;
mod scratch;
pub(crate) mod spaces;
mod tables;

pub(crate) use self::caches::Caches;
pub(crate) use self::env::Env;
pub use self::env::ReadLimits;
pub use self::frame::{Frame, Oracle};
pub use self::interpreter::Interpreter;
pub(crate) use self::line::Span;
pub(crate) use self::meter::Outcome;
pub(crate) use self::routine::Routine;
pub use self::routine::trampoline;
pub(crate) use self::scalar::ScalarInst;
pub(crate) use self::scratch::Scratch;
