//! NEON, as every 64-bit ARM has it. It looks a byte up in 64 entries at once, so a table takes four steps.
//!
//! Only [`Neon::new`] makes the token, and every vector here descends from one. So a function that is given
//! a token or a vector runs on a little-endian CPU that has the instructions: "proven" below refers to this.

use std::arch::aarch64::*;
use std::marker::PhantomData;
use std::mem::transmute;

use super::gradient::{SIGN_AND_UNIT, top_nibbles};
use super::isa::{ByteTable, Isa, flags, is_wide};
use super::vector::{Coordinates, Doubles, Floats, Many, ROUNDER, Vector, register};
use crate::lanes::{Element, LANES, Lanes, Masks, lanewise};

/// The bytes in a register.
const REGISTER: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Neon(PhantomData<()>);

#[derive(Clone, Copy)]
pub(crate) struct Words(uint32x4_t);

impl Neon {
    /// # Safety
    ///
    /// The CPU must have the features of its level, and be little-endian.
    #[inline(always)]
    pub(crate) unsafe fn new() -> Self {
        Self(PhantomData)
    }

    /// For each 32 bits of register number `part` of a vector of `T`s, the bit of a mask that stands for its lane.
    #[inline(always)]
    fn lane_bits<T: Element>(self, part: usize) -> uint32x4_t {
        let words_per_lane = size_of::<T>() / size_of::<u32>();
        self.load_words(&lanewise::<u32, 4>(|word| 1 << ((4 * part + word) / words_per_lane))).0
    }
}

impl Words {
    /// The codes of each word as [`top_nibbles`], for each axis.
    #[inline(always)]
    fn top_nibbles(self) -> [Self; 3] {
        // SAFETY: the transmutes are between four plain integers and a register of them.
        unsafe {
            let codes = transmute::<uint32x4_t, [u32; 4]>(self.0);
            let mut axes = [self; 3];
            for (axis, nibbles) in axes.iter_mut().enumerate() {
                nibbles.0 =
                    transmute::<[u32; 4], uint32x4_t>(lanewise(|lane| top_nibbles(codes[lane], axis)));
            }
            axes
        }
    }

    /// Brings a corner's nibble to the top of each word, and clears all but the bits of a component.
    #[inline(always)]
    fn component(self, corner: usize) -> uint32x4_t {
        // SAFETY: proven.
        unsafe {
            let top = vshlq_u32(self.0, vdupq_n_s32(28 - 4 * corner as i32));
            vandq_u32(top, vdupq_n_u32(u32::from(SIGN_AND_UNIT) << 24))
        }
    }
}

impl Isa for Neon {
    type F32 = F32;
    type F64 = F64;
    type Words = Words;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Words {
        // SAFETY: proven.
        Words(unsafe { vdupq_n_u32(word) })
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Words {
        // SAFETY: proven, and the slice is as long as the register.
        Words(unsafe { vld1q_u32(words[..4].as_ptr()) })
    }

    #[inline(always)]
    fn store_words(self, words: Words, to: &mut [u32]) {
        // SAFETY: proven, and the slice is as long as the register.
        unsafe { vst1q_u32(to[..4].as_mut_ptr(), words.0) }
    }

    #[inline(always)]
    fn low_bytes(self, whole: Coordinates<Self>) -> Words {
        let Many([low, high]) = whole + Floats::splat(self, ROUNDER);
        let first_bytes = self.load_words(&[0, 0x0808_0808, 0x1010_1010, 0x1818_1818]);
        // SAFETY: proven.
        unsafe {
            let both = uint8x16x2_t(vreinterpretq_u8_f64(low.0), vreinterpretq_u8_f64(high.0));
            Words(vreinterpretq_u32_u8(vqtbl2q_u8(both, vreinterpretq_u8_u32(first_bytes.0))))
        }
    }

    #[inline(always)]
    fn add_bytes(self, a: Words, b: Words) -> Words {
        // SAFETY: proven.
        Words(unsafe { vreinterpretq_u32_u8(vaddq_u8(vreinterpretq_u8_u32(a.0), vreinterpretq_u8_u32(b.0))) })
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable, bytes: Words) -> Words {
        // SAFETY: proven, and each load is one of the table's four quarters.
        unsafe {
            let mut found = vdupq_n_u8(0);
            for (number, quarter) in table.0.as_chunks::<{ 4 * REGISTER }>().0.iter().enumerate() {
                // An index of 64 or more leaves its byte as it was.
                let indices =
                    vsubq_u8(vreinterpretq_u8_u32(bytes.0), vdupq_n_u8((number * quarter.len()) as u8));
                found = vqtbx4q_u8(found, vld1q_u8_x4(quarter.as_ptr()), indices);
            }
            Words(vreinterpretq_u32_u8(found))
        }
    }

    #[inline(always)]
    fn touching(self, masks: &Masks, lanes: u16) -> u32 {
        let mut set = 0;
        // SAFETY: proven, and each array is as long as the register.
        unsafe {
            let weights = vld1q_u16(lanewise::<u16, 8>(|index| 1 << index).as_ptr());
            for (part, masks) in masks.as_chunks::<8>().0.iter().enumerate() {
                let touches = vtstq_u16(vld1q_u16(masks.as_ptr()), vdupq_n_u16(lanes));
                set |= u32::from(vaddvq_u16(vandq_u16(touches, weights))) << (8 * part);
            }
        }
        set
    }

    /// NEON cannot gather signs, so each lane keeps its own bit, and the lanes are added up.
    #[inline(always)]
    fn bits<T: Element>(self, holds: impl Fn(usize) -> bool) -> u16 {
        // SAFETY: proven, and the transmute is between arrays of plain integers of one size.
        unsafe {
            let mut kept = vdupq_n_u32(0);
            for (part, flags) in
                transmute::<Lanes<i32>, [uint32x4_t; 4]>(flags(holds)).into_iter().enumerate()
            {
                kept = vorrq_u32(kept, vandq_u32(flags, self.lane_bits::<i32>(part)));
            }
            vaddvq_u32(kept) as u16
        }
    }

    #[inline(always)]
    fn blend<T: Element>(self, word: u16, then: Lanes<T>, otherwise: Lanes<T>) -> Lanes<T> {
        let mut out = otherwise;
        for part in 0..size_of::<Lanes<T>>() / REGISTER {
            // SAFETY: proven. Each array is so many registers of plain numbers, and each lane is moved whole.
            unsafe {
                let from = then.as_ptr().cast::<u32>().add(4 * part);
                let to = out.as_mut_ptr().cast::<u32>().add(4 * part);
                let chosen = vtstq_u32(vdupq_n_u32(word.into()), self.lane_bits::<T>(part));
                vst1q_u32(to, vbslq_u32(chosen, vld1q_u32(from), vld1q_u32(to)));
            }
        }
        out
    }

    #[inline(always)]
    fn transpose<T: Element>(self, from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
        let side = REGISTER / size_of::<T>();
        for row in (0..LANES).step_by(side) {
            for column in (0..LANES).step_by(side) {
                // SAFETY: proven. A square of `side` rows of one register each is read, and its mirror written.
                unsafe {
                    let load = |step: usize| vld1q_u32(from[row + step][column..][..side].as_ptr().cast());
                    let mut store = |step: usize, pairs: uint64x2_t| {
                        vst1q_u32(
                            to[column + step][row..][..side].as_mut_ptr().cast(),
                            vreinterpretq_u32_u64(pairs),
                        );
                    };
                    if is_wide::<T>() {
                        let [a, b] = [vreinterpretq_u64_u32(load(0)), vreinterpretq_u64_u32(load(1))];
                        store(0, vzip1q_u64(a, b));
                        store(1, vzip2q_u64(a, b));
                        continue;
                    }
                    let [a, b, c, d] = [load(0), load(1), load(2), load(3)];
                    let ab_even = vreinterpretq_u64_u32(vtrn1q_u32(a, b));
                    let ab_odd = vreinterpretq_u64_u32(vtrn2q_u32(a, b));
                    let cd_even = vreinterpretq_u64_u32(vtrn1q_u32(c, d));
                    let cd_odd = vreinterpretq_u64_u32(vtrn2q_u32(c, d));
                    store(0, vzip1q_u64(ab_even, cd_even));
                    store(1, vzip1q_u64(ab_odd, cd_odd));
                    store(2, vzip2q_u64(ab_even, cd_even));
                    store(3, vzip2q_u64(ab_odd, cd_odd));
                }
            }
        }
    }
}

register! {
    F32(float32x4_t): [f32; 4] of Neon, vdupq_n_f32, vld1q_f32, vst1q_f32,
    Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32
}

register! {
    F64(float64x2_t): [f64; 2] of Neon, vdupq_n_f64, vld1q_f64, vst1q_f64,
    Add add vaddq_f64, Sub sub vsubq_f64, Mul mul vmulq_f64, Div div vdivq_f64
}

impl Doubles for F64 {
    #[inline(always)]
    fn floor(self) -> Self {
        // SAFETY: proven.
        Self(unsafe { vrndmq_f64(self.0) })
    }

    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        // SAFETY: proven.
        unsafe {
            let holds = vcltq_f64(self.0, other.0);
            (vgetq_lane_u64::<0>(holds) & 1 | vgetq_lane_u64::<1>(holds) & 2) as u16
        }
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { vbslq_f64(vcltq_f64(self.0, other.0), then.0, otherwise.0) })
    }
}

impl Vector for F32 {
    type Block = Many<Self, 1>;
    type Gradients = [Words; 3];

    #[inline(always)]
    fn narrow(Many([low, high]): Coordinates<Neon>) -> Self::Block {
        // SAFETY: proven.
        Many([Self(unsafe { vcvt_high_f32_f64(vcvt_f32_f64(low.0), high.0) })])
    }

    #[inline(always)]
    fn gradients(codes: Words) -> Self::Gradients {
        codes.top_nibbles()
    }

    #[inline(always)]
    fn component(gradients: &Self::Gradients, _: usize, corner: usize, axis: usize) -> Self {
        // SAFETY: proven.
        Self(unsafe { vreinterpretq_f32_u32(gradients[axis].component(corner)) })
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { vfmaq_f32(addend.0, self.0, factor.0) })
    }
}

impl Vector for F64 {
    type Block = Many<Self, 2>;
    /// For each part, with each word in the high half of its lane and zeros in the low.
    type Gradients = [[Words; 3]; 2];

    #[inline(always)]
    fn narrow(values: Self::Block) -> Self::Block {
        values
    }

    #[inline(always)]
    fn gradients(codes: Words) -> Self::Gradients {
        let mut parts = [codes.top_nibbles(); 2];
        let [first, second] = &mut parts;
        for (first, second) in first.iter_mut().zip(second) {
            // SAFETY: proven.
            unsafe {
                first.0 = vzip1q_u32(vdupq_n_u32(0), first.0);
                second.0 = vzip2q_u32(vdupq_n_u32(0), second.0);
            }
        }
        parts
    }

    #[inline(always)]
    fn component(gradients: &Self::Gradients, part: usize, corner: usize, axis: usize) -> Self {
        // SAFETY: proven.
        Self(unsafe { vreinterpretq_f64_u32(gradients[part][axis].component(corner)) })
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { vfmaq_f64(addend.0, self.0, factor.0) })
    }
}
