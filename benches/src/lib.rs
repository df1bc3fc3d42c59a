//! Orogen's benchmarks. `docs/performance.md` has the method and the figures.

pub mod calibration;
pub mod clock;
pub mod job;
pub mod report;
pub mod timings;
pub mod world;
