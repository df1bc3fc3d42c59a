//! Vectors and batches: the units in which kernels and noises work.

/// How many values a vector holds, whatever their type and the CPU.
pub const LANES: usize = 16;

/// The most vectors in a batch, and in one call of a noise.
pub const MAX_VECTORS: usize = 32;

/// One vector. Bit `i` of a `u16` mask stands for lane `i`.
pub type Lanes<T> = [T; LANES];

/// The masks of a batch, one word for each vector.
pub(crate) type Masks = [u16; MAX_VECTORS];

/// A type that can be read from any initialised bytes.
///
/// # Safety
/// It has no padding, and every bit pattern is one of its values.
pub unsafe trait Plain: Copy + 'static {}

macro_rules! plain {
    ($($ty:ty),*) => {$(
        // SAFETY: a primitive number has no padding and no invalid bit pattern.
        unsafe impl Plain for $ty {}
    )*};
}
plain!(u8, u16, u64, i32, f32, f64);

// SAFETY: an array adds no padding to its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

// SAFETY: it is two doubles in C's layout, which leaves no padding.
unsafe impl Plain for orogen_ir::Interval {}

/// What a lane holds: `i32`, `f32` or `f64`. A double holds each of their values exactly.
pub(crate) trait Element: Plain + Default + PartialOrd + Into<f64> {
    /// The nearest value to `value`.
    fn narrow(value: f64) -> Self;
}

macro_rules! elements {
    ($($ty:ty),*) => {$(
        impl Element for $ty {
            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
elements!(i32, f32, f64);

/// `std::array::from_fn`, in a form that is sure to be inlined.
#[inline(always)]
pub(crate) fn lanewise<T: Copy + Default, const N: usize>(lane: impl Fn(usize) -> T) -> [T; N] {
    let mut lanes = [T::default(); N];
    for (index, value) in lanes.iter_mut().enumerate() {
        *value = lane(index);
    }
    lanes
}

/// The mask of the first `count` lanes of a batch.
#[inline(always)]
pub(crate) fn lanes_below(count: usize) -> Masks {
    let mut masks = words_below(count / LANES, u16::MAX);
    if let Some(last) = masks.get_mut(count / LANES) {
        *last = (1 << (count % LANES)) - 1;
    }
    masks
}

/// `word` for each of the first `count` vectors.
#[inline(always)]
pub(crate) fn words_below(count: usize, word: u16) -> Masks {
    // A comparison as narrow as the words takes one instruction for a whole register of them.
    lanewise(|vector| if (vector as i16) < count as i16 { word } else { 0 })
}
