//! The error that compiling and running share with loading.

/// A limit was passed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place} exceeds the limit `{limit}` of {value}")]
#[non_exhaustive]
pub struct LimitExceeded {
    /// The name of the field of `Limits`.
    pub limit: &'static str,
    /// That field's value.
    pub value: u64,
    /// The file, node or request that went past it.
    pub place: String,
}

impl LimitExceeded {
    /// Says that `place` went past the field `limit`, whose value is `value`.
    pub fn new(limit: &'static str, value: u64, place: impl Into<String>) -> Self {
        Self { limit, value, place: place.into() }
    }
}
