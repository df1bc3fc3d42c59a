//! Cuts reads into batches, and runs a plan's entry stage over them.
//!
//! | Module | Reads |
//! |---|---|
//! | `points` | Values at single positions |
//! | `values` | A volume's values, and bounds on them |
//! | `signs`, `cells` | Where a volume is above zero, a tile or a cell at a time |
//! | `heights`, `filter` | The highest such block of each column, from all corners or from a few |
//! | `callable` | A kernel of another language, for one set of inputs at a time |
//!
//! `tiles` cuts up the volumes, and `patch_bits` writes signs.

mod callable;
mod cells;
mod filter;
pub(crate) mod heights;
mod patch_bits;
pub(crate) mod points;
pub(crate) mod signs;
mod tiles;
pub(crate) mod values;

pub use self::callable::{Callable, Runner, Scalar};
pub(crate) use self::filter::Descent;
