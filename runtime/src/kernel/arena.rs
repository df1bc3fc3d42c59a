//! The memory that holds a kernel's values, which generated code and routines share.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::Slot;
pub(super) use crate::lanes::{Masks, Plain};
use crate::noise::MAX_VECTORS;
use crate::{LANES, Lanes};

/// The room after the last slot, so that a view is in bounds wherever in the arena it starts.
const MARGIN: usize = MAX_VECTORS * size_of::<Lanes<f64>>();

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Block([u8; 64]);

/// Zeroed, aligned bytes. Like a `Cell`, it is written through shared references and lends none to its
/// contents, except from [`Arena::split`].
pub(super) struct Arena {
    blocks: NonNull<[Block]>,
    /// The greatest offset of a slot. [`MARGIN`] more bytes follow it.
    size: usize,
}

// SAFETY: the arena owns its bytes. It is not `Sync`.
unsafe impl Send for Arena {}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a leaked box in `new`, and is freed only here.
        drop(unsafe { Box::from_raw(self.blocks.as_ptr()) });
    }
}

impl Arena {
    pub fn new(size: usize) -> Self {
        let blocks = vec![Block([0; 64]); (size + MARGIN).div_ceil(64)].into_boxed_slice();
        Self { blocks: NonNull::from(Box::leak(blocks)), size }
    }

    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.blocks.as_ptr().cast()
    }

    /// An address that has [`MARGIN`] bytes of the arena after it.
    #[inline(always)]
    fn address(&self, slot: Slot) -> *mut u8 {
        assert!(slot.offset as usize <= self.size, "the slot is in another arena");
        self.base().wrapping_add(slot.offset as usize)
    }

    /// The first `T` of a slot.
    #[inline(always)]
    pub fn get<T: Plain>(&self, slot: Slot) -> T {
        const { assert!(size_of::<T>() <= MARGIN) };
        // SAFETY: the bytes are in the margin after `address`, and any bytes are a `T`.
        unsafe { self.address(slot).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn set<T: Plain>(&self, slot: Slot, value: T) {
        const { assert!(size_of::<T>() <= MARGIN) };
        // SAFETY: the bytes are in the margin after `address`. No reference to them exists, because `split`
        // borrows the arena uniquely.
        unsafe { self.address(slot).cast::<T>().write_unaligned(value) }
    }

    /// A slot as vectors.
    #[inline(always)]
    pub fn vectors<T: Plain>(&self, slot: Slot) -> View<'_, T> {
        const { assert!(MAX_VECTORS * size_of::<Lanes<T>>() <= MARGIN) };
        let stride = if slot.repeats { 0 } else { size_of::<Lanes<T>>() };
        View { address: self.address(slot), stride, arena: PhantomData }
    }

    /// The first `count` vectors of `out`, and the means to read other slots meanwhile.
    #[inline(always)]
    pub fn split<T: Plain>(&mut self, out: Slot, count: usize) -> (&mut [Lanes<T>], Others<'_>) {
        let others = Others { arena: self, taken: [0, 0] };
        let (address, taken) = others.locate::<T>(out, count);
        // SAFETY: `locate` checked bounds and alignment. The arena is borrowed uniquely for as long as the
        // slice lives, and `Others` refuses its bytes.
        let out = unsafe { std::slice::from_raw_parts_mut(address, count) };
        (out, Others { taken, ..others })
    }
}

/// The vectors of one slot. Indices wrap at [`MAX_VECTORS`].
#[derive(Clone, Copy)]
pub(super) struct View<'a, T> {
    address: *mut u8,
    /// 0, or the size of a vector.
    stride: usize,
    arena: PhantomData<(&'a Arena, T)>,
}

impl<T: Plain> View<'_, T> {
    #[inline(always)]
    fn at(self, vector: usize) -> *mut Lanes<T> {
        self.address.wrapping_add(vector % MAX_VECTORS * self.stride).cast()
    }

    #[inline(always)]
    pub fn get(self, vector: usize) -> Lanes<T> {
        // SAFETY: every vector is in the margin after `address`, and any bytes are a `T`.
        unsafe { self.at(vector).read_unaligned() }
    }

    #[inline(always)]
    pub fn set(self, vector: usize, value: Lanes<T>) {
        // SAFETY: as in `get`. The view borrows the arena, so `split` has lent nothing.
        unsafe { self.at(vector).write_unaligned(value) }
    }

    #[inline(always)]
    pub fn lane(self, vector: usize, lane: usize) -> T {
        // SAFETY: a part of what `get` reads.
        unsafe { self.at(vector).cast::<T>().add(lane % LANES).read_unaligned() }
    }

    #[inline(always)]
    pub fn set_lane(self, vector: usize, lane: usize, value: T) {
        // SAFETY: a part of what `set` writes.
        unsafe { self.at(vector).cast::<T>().add(lane % LANES).write_unaligned(value) }
    }
}

/// The slots of an arena but the one that is being written.
#[derive(Clone, Copy)]
pub(super) struct Others<'a> {
    arena: &'a Arena,
    taken: [usize; 2],
}

impl<'a> Others<'a> {
    /// The first `count` vectors of a slot.
    #[inline(always)]
    pub fn vectors<T: Plain>(self, slot: Slot, count: usize) -> &'a [Lanes<T>] {
        // SAFETY: `locate` checked bounds, alignment and that the bytes are not those lent for writing.
        // Nothing else writes while `split`'s borrow lasts.
        unsafe { std::slice::from_raw_parts(self.locate::<T>(slot, count).0, count) }
    }

    #[inline(always)]
    fn locate<T>(self, slot: Slot, count: usize) -> (*mut Lanes<T>, [usize; 2]) {
        const { assert!(MAX_VECTORS * size_of::<Lanes<T>>() <= MARGIN && align_of::<T>() <= 64) };
        let start = slot.offset as usize;
        assert!(count <= MAX_VECTORS && start.is_multiple_of(64), "not a slot of vectors");
        let end = start + count * size_of::<Lanes<T>>();
        assert!(end <= self.taken[0] || self.taken[1] <= start, "an operand shares the result's slot");
        (self.arena.address(slot).cast(), [start, end])
    }
}
