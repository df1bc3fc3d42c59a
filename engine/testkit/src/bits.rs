//! Exact comparison of densities.

/// Whether two densities have the same bits. All NaNs are one value; the two zeros are two.
pub fn same_bits(a: impl Into<f64>, b: impl Into<f64>) -> bool {
    let (a, b) = (a.into(), b.into());
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}
