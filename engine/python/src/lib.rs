//! The module `orogen._native`, over which `python/orogen` builds the package.
//!
//! The Python side checks arguments and shapes the results. Arrays leave here flat, and NumPy takes over their memory.

mod dimension;
mod errors;
mod function;
mod packs;
mod picture;
mod work;
mod world;

/// The native part of the package `orogen`.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::dimension::Dimension;
    #[pymodule_export]
    use crate::function::{Function, Sampler};
    #[pymodule_export]
    use crate::packs::Packs;
    #[pymodule_export]
    use crate::picture::render;
    #[pymodule_export]
    use crate::work::set_threads;
    #[pymodule_export]
    use crate::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The seed that the game makes of `text`, unless that is blank.
    #[pyfunction]
    fn parse_seed(text: &str) -> Option<i64> {
        orogen::parse_seed(text)
    }

    /// Runs the `orogen` command, and gives its exit status. A process can do so once.
    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        let status = py.detach(|| orogen_cli::run(words));
        // An `ExitCode` does not tell its number.
        (0..u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(u8::MAX)
    }
}
