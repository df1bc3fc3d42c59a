//! Guard zones around output buffers. Sanitizers do not see the writes of generated code.

/// Elements on each side: more than a vector, and odd, so that the buffer is not aligned for one.
const ZONE: usize = 67;

/// Lets `write` fill a buffer of `len` elements that all start as `marker`, and returns it unless an element
/// around it has changed.
pub(super) fn guarded<T: Copy + PartialEq, E: ToString>(
    len: usize,
    marker: T,
    write: impl FnOnce(&mut [T]) -> Result<(), E>,
) -> Result<Vec<T>, String> {
    let mut buffer = vec![marker; len + 2 * ZONE];
    let inside = ZONE..ZONE + len;
    write(&mut buffer[inside.clone()]).map_err(|error| error.to_string())?;
    match (0..ZONE).chain(inside.end..buffer.len()).find(|&index| buffer[index] != marker) {
        Some(index) => Err(format!("wrote element {} of a buffer of {len}", index as isize - ZONE as isize)),
        None => Ok(buffer[inside].to_vec()),
    }
}
