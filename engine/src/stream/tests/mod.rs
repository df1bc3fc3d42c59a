//! The spiral and the streamer against brute-force models.

mod loader;
mod spiral;
mod streamer;

fn dist_sq(offset: &[i32]) -> i32 {
    offset.iter().map(|step| step * step).sum()
}

/// Every offset within `radius`, in the documented order, found by trying the whole cube.
fn ball(radius: i32) -> Vec<[i32; 3]> {
    let axis = || -radius..=radius;
    let mut cells: Vec<_> = axis()
        .flat_map(|x| axis().flat_map(move |y| axis().map(move |z| [x, y, z])))
        .filter(|offset| dist_sq(offset) <= radius * radius)
        .collect();
    cells.sort_by_key(|offset| dist_sq(offset));
    cells
}

fn shifted(center: [i32; 3], offset: [i32; 3]) -> [i32; 3] {
    std::array::from_fn(|axis| center[axis].wrapping_add(offset[axis]))
}
