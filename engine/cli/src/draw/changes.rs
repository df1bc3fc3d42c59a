//! Where two terrains differ, seen from above.

use std::collections::HashMap;

use orogen_draw::{Color, Picture, Ramp, paint};

use crate::changes::{Changes, Column, Pair};

/// By how far the ground rose.
const RISE: Ramp = Ramp(&[(-32.0, 0x14306b), (-1.0, 0x8fbfe6), (1.0, 0xf2a07c), (32.0, 0x8c1022)]);
/// By how many blocks changed in a column that kept its height.
const WITHIN: Ramp = Ramp(&[(1.0, 0xf3e08a), (48.0, 0xb98a00)]);
/// By the height of a column that did not change.
const SAME: Ramp = Ramp(&[(0.0, 0xc4c7cc), (160.0, 0xffffff)]);
const OUTSIDE: Color = Color::hex(0x23262d);

/// The chunks within `radius` of `center`, with north up and each column a square of pixels.
pub fn draw(chunks: &[Changes], center: [i32; 2], radius: u32) -> Picture {
    let by_position: HashMap<_, _> = chunks.iter().map(|chunk| (chunk.position, chunk)).collect();
    let side = 16 * (2 * radius + 1);
    let zoom = (1024 / side).max(1);
    paint([side * zoom; 2], |pixel| {
        let [x, z] = pixel.map(|at| at / zoom as usize);
        let position = [center[0] - radius as i32 + x as i32 / 16, center[1] - radius as i32 + z as i32 / 16];
        by_position.get(&position).map_or(OUTSIDE, |chunk| color(chunk.columns[x % 16 + 16 * (z % 16)]))
    })
}

fn color(Column { heights: Pair { before, after }, blocks }: Column) -> Color {
    match (after - before, blocks) {
        (_, 0) => SAME.at(after as f32),
        (0, _) => WITHIN.at(blocks as f32),
        (rise, _) => RISE.at(rise as f32),
    }
}
