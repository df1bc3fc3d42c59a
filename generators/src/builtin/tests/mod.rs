//! Each stated figure and list, measured on generated terrain. The expected values are written out here, and
//! never taken from the code under test.

mod climate;
mod fixtures;
mod growth;
mod registry;
mod shapes;
mod smooth;
mod spawn;
mod structures;
mod support;
mod terraces;
