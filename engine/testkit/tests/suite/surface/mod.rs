//! The surface step.

mod kernels;
mod land;
mod meanings;
mod published;
mod random;
mod veins;
