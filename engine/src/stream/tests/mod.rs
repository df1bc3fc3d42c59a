//! The spiral and the streamers against brute-force models, and the loader.

mod columns;
mod failures;
mod loader;
mod overload;
mod queue;
mod spiral;
mod streamer;

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool that works in order, so that `install` runs after all that was queued before it.
fn one_thread() -> Arc<ThreadPool> {
    Arc::new(ThreadPoolBuilder::new().num_threads(1).build().unwrap())
}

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
