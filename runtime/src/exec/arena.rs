//! The memory that holds a kernel's values, which generated code and routines share.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use crate::lanes::{LANES, Lanes, MAX_VECTORS, Plain};
use crate::plan::{ALIGNMENT, Slot};

/// The room after the last slot, so that a view is in bounds wherever in the arena it starts.
const MARGIN: usize = MAX_VECTORS * size_of::<Lanes<f64>>();

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; ALIGNMENT]);

const _: () = assert!(align_of::<CacheLine>() == ALIGNMENT);

/// Zeroed, aligned bytes. Like a `Cell`, it is written through shared references and lends none to its
/// contents, except from [`Arena::split`].
pub(crate) struct Arena {
    lines: NonNull<[CacheLine]>,
    /// The greatest offset of a slot. [`MARGIN`] more bytes follow it.
    size: usize,
}

// SAFETY: the arena owns its bytes. It is not `Sync`.
unsafe impl Send for Arena {}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a leaked box in `new`, and is freed only here.
        drop(unsafe { Box::from_raw(self.lines.as_ptr()) });
    }
}

impl Arena {
    pub fn new(size: usize) -> Self {
        let lines = vec![CacheLine([0; ALIGNMENT]); (size + MARGIN).div_ceil(ALIGNMENT)].into_boxed_slice();
        Self { lines: NonNull::from(Box::leak(lines)), size }
    }

    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.lines.as_ptr().cast()
    }

    /// The same memory, by a handle that a loop can keep in registers.
    #[inline(always)]
    pub fn handle(&self) -> Handle<'_> {
        Handle { base: self.base(), size: self.size, arena: PhantomData }
    }

    #[inline(always)]
    fn address(&self, slot: Slot) -> *mut u8 {
        self.handle().address(slot.offset)
    }

    /// The first `T` of a slot.
    #[inline(always)]
    pub fn get<T: Plain>(&self, slot: Slot) -> T {
        self.handle().get(slot.offset)
    }

    #[inline(always)]
    pub fn set<T: Plain>(&self, slot: Slot, value: T) {
        self.handle().set(slot.offset, value);
    }

    /// A slot as vectors.
    #[inline(always)]
    pub fn vectors<T: Plain>(&self, slot: Slot) -> View<'_, T> {
        const { assert!(MAX_VECTORS * size_of::<Lanes<T>>() <= MARGIN) };
        let stride = if slot.repeats { 0 } else { size_of::<Lanes<T>>() };
        View { address: self.address(slot), stride, arena: PhantomData }
    }

    /// Sets the first `count` vectors of a slot to one vector.
    #[inline(always)]
    pub fn fill<T: Plain>(&self, slot: Slot, count: usize, lanes: Lanes<T>) {
        let out = self.vectors(slot);
        for vector in 0..if slot.repeats { 1 } else { count } {
            out.set(vector, lanes);
        }
    }

    /// Copies the first `count` vectors of one slot to another.
    #[inline(always)]
    pub fn copy<T: Plain>(&self, from: Slot, to: Slot, count: usize) {
        let from = self.vectors::<T>(from);
        let to = self.vectors(to);
        for vector in 0..count {
            to.set(vector, from.get(vector));
        }
    }

    /// The first `count` vectors of `out`, and the means to read other slots meanwhile.
    #[inline(always)]
    pub fn split<T: Plain>(&mut self, out: Slot, count: usize) -> (&mut [Lanes<T>], Others<'_>) {
        let others = Others { arena: self, taken_start: 0, taken_end: 0 };
        let (address, taken) = others.locate::<T>(out, count);
        // SAFETY: `locate` checked bounds and alignment. The arena is borrowed uniquely for as long as the
        // slice lives, and `Others` refuses its bytes.
        let out = unsafe { std::slice::from_raw_parts_mut(address, count) };
        (out, Others { taken_start: taken.start, taken_end: taken.end, ..others })
    }
}

/// Reads and writes an arena at offsets in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Handle<'a> {
    base: *mut u8,
    size: usize,
    arena: PhantomData<&'a Arena>,
}

impl Handle<'_> {
    /// An address that has [`MARGIN`] bytes of the arena after it.
    #[inline(always)]
    fn address(self, offset: u32) -> *mut u8 {
        assert!(offset as usize <= self.size, "the slot is in another arena");
        self.base.wrapping_add(offset as usize)
    }

    #[inline(always)]
    pub fn get<T: Plain>(self, offset: u32) -> T {
        const { assert!(size_of::<T>() <= MARGIN) };
        // SAFETY: the bytes are in the margin after `address`, and any bytes are a `T`.
        unsafe { self.address(offset).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn set<T: Plain>(self, offset: u32, value: T) {
        const { assert!(size_of::<T>() <= MARGIN) };
        // SAFETY: the bytes are in the margin after `address`. No reference to them exists, because the handle
        // borrows the arena and `split` borrows it uniquely.
        unsafe { self.address(offset).cast::<T>().write_unaligned(value) }
    }
}

/// The vectors of one slot. Indices wrap at [`MAX_VECTORS`].
#[derive(Clone, Copy)]
pub(crate) struct View<'a, T> {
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

impl View<'_, u16> {
    /// The word of a mask that belongs to one vector.
    #[inline(always)]
    pub fn word(self, vector: usize) -> u16 {
        self.lane(vector / LANES, vector)
    }

    #[inline(always)]
    pub fn set_word(self, vector: usize, word: u16) {
        self.set_lane(vector / LANES, vector, word);
    }
}

/// The slots of an arena but the one that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Others<'a> {
    arena: &'a Arena,
    /// The bytes that are lent for writing.
    taken_start: usize,
    taken_end: usize,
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
    fn locate<T>(self, slot: Slot, count: usize) -> (*mut Lanes<T>, Range<usize>) {
        const { assert!(MAX_VECTORS * size_of::<Lanes<T>>() <= MARGIN && align_of::<T>() <= ALIGNMENT) };
        let start = slot.offset as usize;
        assert!(count <= MAX_VECTORS && start.is_multiple_of(ALIGNMENT), "not a slot of vectors");
        let end = start + count * size_of::<Lanes<T>>();
        assert!(end <= self.taken_start || self.taken_end <= start, "an operand shares the result's slot");
        (self.arena.address(slot).cast(), start..end)
    }
}

/// Lends what it holds only through a unique reference, so threads may share its owner. An arena is kept in one.
#[derive(Default)]
pub(crate) struct Exclusive<T>(T);

// SAFETY: a shared reference to it gives no access to its contents.
unsafe impl<T> Sync for Exclusive<T> {}

impl<T> Exclusive<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
