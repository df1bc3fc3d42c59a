//! What Orogen's tests and fuzz targets share.
//!
//! With the feature `evaluators` this has the one generator of random graphs, and the checks that hold the
//! compiled back ends to the reference evaluator. `docs/contributing.md` tells how they are run.

mod bits;
mod data;

#[cfg(feature = "evaluators")]
pub mod case;
#[cfg(feature = "evaluators")]
pub mod check;
#[cfg(feature = "evaluators")]
pub mod chunks;
#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "evaluators")]
pub mod generate;
#[cfg(feature = "evaluators")]
pub mod hosts;
#[cfg(feature = "evaluators")]
pub mod pack;
#[cfg(feature = "evaluators")]
pub mod setup;
#[cfg(feature = "evaluators")]
pub mod shrink;

pub use bits::same_bits;
pub use data::test_data;
