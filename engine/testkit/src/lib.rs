//! What Orogen's tests and fuzz targets share.

mod bits;
mod data;

pub use bits::same_bits;
pub use data::test_data;
