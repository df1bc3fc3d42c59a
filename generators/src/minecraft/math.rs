//! The game's arithmetic, in its order of operations.

/// The linear map of `value` from one interval to another.
pub(super) fn remap(value: f64, from: [f64; 2], to: [f64; 2]) -> f64 {
    lerp(share_of(value, from), to)
}

/// As [`remap`], but it stops at the ends.
pub(super) fn remap_clamped(value: f64, from: [f64; 2], to @ [first, last]: [f64; 2]) -> f64 {
    match share_of(value, from) {
        share if share < 0.0 => first,
        share if share > 1.0 => last,
        share => lerp(share, to),
    }
}

fn share_of(value: f64, [first, last]: [f64; 2]) -> f64 {
    (value - first) / (last - first)
}

pub(super) fn lerp(share: f64, [first, last]: [f64; 2]) -> f64 {
    first + share * (last - first)
}

/// `value.floor() as i32`, without the call into the C library that `floor` is on plain x86-64.
#[inline]
pub(super) fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((value < f64::from(truncated)).into())
}
