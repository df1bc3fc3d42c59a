//! What wide code asks of an instruction set: the steps that a compiler does not vectorise by itself.

use super::vector::{Coordinates, Doubles, Floats, Vector};
use crate::lanes::{Element, LANES, Lanes, Masks};

/// A byte for each byte.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ByteTable(pub [u8; 256]);

/// The entries of a table that [`Isa::look_up_low`] reads.
pub(crate) const LOW_ENTRIES: usize = 32;

/// An instruction set. A value of this type, or of any of its vectors, proves that the CPU has it.
///
/// A *block* is as many lanes as a register has words. It is one register of `f32`, or two of `f64`.
pub(crate) trait Isa: Copy {
    /// The lanes of a block.
    const BLOCK: usize = Self::F32::WIDTH;

    /// A register of `f32`.
    type F32: Vector<Isa = Self, Scalar = f32>;
    /// A register of `f64`.
    type F64: Vector<Isa = Self, Scalar = f64> + Doubles;
    /// A block of words of four bytes.
    type Words: Copy;

    fn splat_word(self, word: u32) -> Self::Words;

    /// The first block of `words`.
    fn load_words(self, words: &[u32]) -> Self::Words;

    /// Writes the first block of `to`.
    fn store_words(self, words: Self::Words, to: &mut [u32]);

    /// Whole numbers below 2³¹ in magnitude, each modulo 256 in all four bytes of its word.
    fn low_bytes(self, whole: Coordinates<Self>) -> Self::Words;

    /// Adds byte to byte, wrapping.
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words;

    /// Replaces each byte by its entry in `table`.
    fn look_up(self, table: &ByteTable, bytes: Self::Words) -> Self::Words;

    /// The same for bytes below [`LOW_ENTRIES`]. The others may become anything.
    #[inline(always)]
    fn look_up_low(self, table: &ByteTable, bytes: Self::Words) -> Self::Words {
        self.look_up(table, bytes)
    }

    /// The set of `masks` that have any of `lanes`.
    fn touching(self, masks: &Masks, lanes: u16) -> u32;

    /// Bit `i` is `holds(i)`. `T` is the type that `holds` compares, which decides how its answers are gathered.
    fn bits<T: Element>(self, holds: impl Fn(usize) -> bool) -> u16;

    /// `then` in the lanes of `word`, and `otherwise` in the rest.
    fn blend<T: Element>(self, word: u16, then: Lanes<T>, otherwise: Lanes<T>) -> Lanes<T>;

    /// Sets `to[i][j]` to `from[j][i]`.
    fn transpose<T: Element>(self, from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]);
}

/// Whether an element has 64 bits. Otherwise it has 32.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) const fn is_wide<T: Element>() -> bool {
    const { assert!(matches!(size_of::<T>(), 4 | 8)) };
    size_of::<T>() == 8
}

/// For each lane, an integer with every bit set if `holds`, and none if not. That is what a vector comparison
/// gives, so the compiler makes one of this.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub(super) fn flags<F>(holds: impl Fn(usize) -> bool) -> Lanes<F>
where
    F: Copy + Default + From<bool> + std::ops::Neg<Output = F>,
{
    crate::lanes::lanewise(|lane| -F::from(holds(lane)))
}
