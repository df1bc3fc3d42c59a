//! Cuts reads into batches, and runs a plan's entry stage over them.
//!
//! | Module | Reads |
//! |---|---|
//! | `points` | Values at single positions |
//! | `values` | A volume's values, and bounds on them |
//! | `signs` | Where a volume is above zero |
//! | `callable` | A kernel of another language, for one set of inputs at a time |
//!
//! `tiles` cuts up the volumes.

mod callable;
pub(crate) mod points;
pub(crate) mod signs;
mod tiles;
pub(crate) mod values;

pub use self::callable::{Callable, Runner, Scalar};
