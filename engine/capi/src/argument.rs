//! From C's pointers to Rust's types, and text on its way back. Each error names its argument.

use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use orogen::{Diagnostic, Error};

use crate::status::invalid;

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T, Error> {
    pointer.ok_or_else(|| invalid(format!("`{name}` is NULL")))
}

/// # Safety
/// `pointer` is null, or to a string that ends in a zero byte and stays unchanged for `'a`.
pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>, Error> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    text.map(CStr::to_str).transpose().map_err(|error| invalid(format!("`{name}` is not UTF-8: {error}")))
}

/// # Safety
/// As for [`optional_text`].
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Error> {
    // SAFETY: the contract is the same.
    required(unsafe { optional_text(pointer, name) }?, name)
}

/// # Safety
/// `pointer` is null, or to `length` elements that stay unchanged for `'a`.
pub(crate) unsafe fn array<'a, T>(pointer: *const T, length: usize, name: &str) -> Result<&'a [T], Error> {
    if length == 0 {
        return Ok(&[]);
    }
    check(pointer, length, name)?;
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(pointer, length) })
}

/// # Safety
/// `pointer` is null, or to `length` elements that nothing else uses for `'a`. Every bit pattern is a `T`. They
/// need not be initialised.
pub(crate) unsafe fn buffer<'a, T>(pointer: *mut T, length: usize, name: &str) -> Result<&'a mut [T], Error> {
    if length == 0 {
        return Ok(&mut []);
    }
    check(pointer, length, name)?;
    // SAFETY: it is aligned, not null, not too long and initialised, and the caller vouches for the rest.
    unsafe {
        initialise(pointer, length);
        Ok(slice::from_raw_parts_mut(pointer, length))
    }
}

/// Gives a buffer some value, as a slice must have. A host's may be straight from `malloc`.
///
/// # Safety
/// `pointer` is valid for writing `length` elements.
unsafe fn initialise<T>(pointer: *mut T, length: usize) {
    // Zeroing would take a pass over the memory, and spoil a buffer whose call is then refused. The compiler must take
    // assembly code that is given a pointer to have written through it, and to the CPU every byte has a value already.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: there is no instruction.
    unsafe {
        std::arch::asm!("/* {} {} */", in(reg) pointer, in(reg) length, options(nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    // SAFETY: the caller vouches for the memory.
    unsafe {
        pointer.write_bytes(0, length);
    }
}

fn check<T>(pointer: *const T, length: usize, name: &str) -> Result<(), Error> {
    if pointer.is_null() {
        required(None, name)
    } else if !pointer.is_aligned() {
        Err(invalid(format!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else if length > isize::MAX as usize / size_of::<T>() {
        Err(invalid(format!("`{name}` cannot have {length} elements")))
    } else {
        Ok(())
    }
}

/// A message may quote a zero byte from a pack, which would end it early.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) fn warnings_text(warnings: &[Diagnostic]) -> CString {
    c_string(&warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>())
}

/// Ids or block states that C reads by their index.
pub(crate) struct TextList(Vec<CString>);

impl TextList {
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(texts.into_iter().map(|text| c_string(text.as_ref())).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The text at `index`. It is null past the end, and if there is no list.
    pub fn pointer(list: Option<&Self>, index: usize) -> *const c_char {
        list.and_then(|list| list.0.get(index)).map_or(ptr::null(), |text| text.as_ptr())
    }
}
