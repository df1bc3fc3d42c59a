//! The view from the south-east and above, painted from back to front.

use std::borrow::Borrow;

use orogen_generators::builtin::GeneratedChunk;
use orogen_generators::chunk::Area;

use super::looks::{Form, Look};
use super::scene::{Scene, SceneBuilder};
use super::{Color, Picture, WIDEST};

/// The most chunks that [`isometric`] draws along each axis.
pub const ISOMETRIC_CHUNKS: i32 = 32;

/// The height of a block on the screen, over half its width.
const RISE: f32 = 1.15;
/// One step towards the sun, which stands in the south-west.
const TO_SUN: [f32; 3] = [-0.62, 0.75, 0.3];
/// The light on the eastern, upper and southern faces, in the sun and out of it.
const LIGHT: [[f32; 2]; 3] = [[0.64, 0.64], [1.02, 0.78], [0.86, 0.72]];

/// The blocks of `area` as seen from the south-east and above, at most `width` pixels wide.
///
/// Chunks may come in any order. Only the first [`ISOMETRIC_CHUNKS`] on each axis are drawn.
pub fn isometric(
    area: Area,
    width: u32,
    chunks: impl IntoIterator<Item = impl Borrow<GeneratedChunk>>,
) -> Picture {
    let max = [0, 1].map(|axis| area.max[axis].min(area.min[axis].saturating_add(ISOMETRIC_CHUNKS - 1)));
    let mut builder = SceneBuilder::new(Area { max, ..area });
    chunks.into_iter().for_each(|chunk| builder.add(chunk.borrow()));
    let scene = builder.finish();
    let mut painter = Painter { film: Film::new(&scene, width.clamp(1, WIDEST)), scene: &scene };
    for (z, x) in (0..scene.size[1]).flat_map(|z| (0..scene.size[0]).map(move |x| (z, x))) {
        for (span, look) in scene.spans([x, z]) {
            span.for_each(|y| painter.block([x, y, z], *look));
        }
    }
    painter.film.develop()
}

struct Painter<'a> {
    scene: &'a Scene,
    film: Film,
}

impl Painter<'_> {
    fn block(&mut self, at: [i32; 3], mut look: Look) {
        if look.form == Form::Grass {
            look.top = self.scene.grass([at[0], at[2]]).unwrap_or(look.top);
        }
        let Look { top, side, form } = look;
        match form {
            Form::Empty => {}
            Form::Cube | Form::Turf | Form::Grass => (0..3).for_each(|axis| self.face(at, axis, look)),
            Form::Water => self.water(at, look),
            Form::Flower(height) => {
                self.prop(at, [0.44, 0.0, 0.44], [0.12, height - 0.25, 0.12], [side; 2]);
                self.prop(at, [0.28, height - 0.25, 0.28], [0.44, 0.25, 0.44], [top; 2]);
            }
            Form::Blades(height) => {
                for ([x, z], share) in [([0.25, 0.25], 0.8), ([0.62, 0.36], 1.0), ([0.34, 0.64], 0.65)] {
                    self.prop(at, [x, 0.0, z], [0.15, height * share, 0.15], [top, side]);
                }
            }
            Form::Lump(width, height) => {
                let margin = (1.0 - width) / 2.0;
                self.prop(at, [margin, 0.0, margin], [width, height, width], [top, side]);
            }
            Form::Stairs => {
                self.prop(at, [0.0; 3], [0.5, 0.5, 1.0], [top, side]);
                self.prop(at, [0.5, 0.0, 0.0], [0.5, 1.0, 1.0], [top, side]);
            }
        }
    }

    /// The face of a whole block that looks along `axis`, darker in the corners that other blocks close in.
    fn face(&mut self, at: [i32; 3], axis: usize, look: Look) {
        let front = moved(at, axis, 1);
        if self.scene.is_full(front) {
            return;
        }
        let [across, up] = tangents(axis);
        let openness = [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|[a, b]| {
            let around = [[a, 0], [0, b], [a, b]].map(|[a, b]| moved(moved(front, across, a), up, b));
            1.0 - 0.09 * around.into_iter().filter(|&block| self.scene.is_full(block)).count() as f32
        });
        let light = self.light(front, axis) * grain(at) * self.altitude(at[1]);
        // A drop that faces away would not show, so its edge is drawn as a line.
        let brinks = [across, up].map(|behind| axis == 1 && !self.scene.is_full(moved(at, behind, -1)));
        self.film.paint(self.film.corner(at), [1.0; 3], axis, 1.0, |[u, v]| {
            let color = if axis == 1 || (look.form != Form::Cube && v > 0.7) { look.top } else { look.side };
            let [low, high] =
                [0, 2].map(|first| openness[first] + (openness[first + 1] - openness[first]) * u);
            let edge = if (brinks[0] && u < 0.22) || (brinks[1] && v < 0.22) { 0.84 } else { 1.0 };
            color.times(edge * light * (low + (high - low) * v))
        });
    }

    /// Higher blocks are lighter, which tells one plateau from the next.
    fn altitude(&self, y: i32) -> f32 {
        let heights = &self.scene.heights;
        0.92 + 0.18 * y.abs_diff(heights.start) as f32 / heights.len().max(16) as f32
    }

    /// Deep water hides more of its bed.
    fn water(&mut self, at: [i32; 3], look: Look) {
        for axis in (0..3).filter(|&axis| self.scene.look(moved(at, axis, 1)).form == Form::Empty) {
            let is_water = |&depth: &i32| self.scene.look(moved(at, 1, -depth)).form == Form::Water;
            let depth = (0..8).take_while(is_water).count() as f32 / 8.0;
            let color =
                if axis == 1 { Color::hex(0x48b0dc).mix(Color::hex(0x2058ac), depth) } else { look.side };
            let color = color.times(self.light(moved(at, axis, 1), axis));
            self.film.paint(self.film.corner(at), [1.0; 3], axis, 0.6 + 0.35 * depth, |_| color);
        }
    }

    /// A box inside the block `at`.
    fn prop(&mut self, at: [i32; 3], offset: [f32; 3], size: [f32; 3], [top, side]: [Color; 2]) {
        let corner = self.film.corner(at);
        for (axis, color) in [side, top, side].into_iter().enumerate() {
            let color = color.times(self.light(at, axis) + 0.06);
            self.film.paint([0, 1, 2].map(|axis| corner[axis] + offset[axis]), size, axis, 1.0, |_| color);
        }
    }

    /// The light that falls through the block `at` on a face that looks along `axis`.
    fn light(&self, at: [i32; 3], axis: usize) -> f32 {
        let along = |step: i32| {
            [0, 1, 2].map(|axis| at[axis].saturating_add((0.5 + TO_SUN[axis] * step as f32).floor() as i32))
        };
        let mut ray = (1..28).map(along).take_while(|block| block[1] < self.scene.heights.end);
        LIGHT[axis][usize::from(axis != 0 && ray.any(|block| self.scene.is_full(block)))]
    }
}

fn moved(mut block: [i32; 3], axis: usize, by: i32) -> [i32; 3] {
    block[axis] = block[axis].saturating_add(by);
    block
}

/// The two axes that lie in a face. On an upright one, the second points up.
fn tangents(axis: usize) -> [usize; 2] {
    [[2, 1], [0, 2], [0, 1]][axis]
}

/// A slight difference in brightness, so that single blocks can be told apart.
fn grain([x, y, z]: [i32; 3]) -> f32 {
    let bits =
        [x, y, z].into_iter().fold(0_u32, |bits, c| (bits ^ bits >> 15 ^ c as u32).wrapping_mul(0x9e37_79b1));
    0.975 + 0.016 * (bits >> 30) as f32
}

/// The picture at twice its size, which smooths edges when it is reduced.
struct Film {
    size: [usize; 2],
    /// Colours are multiplied by their alpha.
    pixels: Vec<[u8; 4]>,
    /// Half the width of a block.
    unit: f32,
    /// The scene's depth, and the y of its top. Both shift the picture into view.
    origin: [i32; 2],
}

impl Film {
    fn new(scene: &Scene, width: u32) -> Self {
        let across = (scene.size[0] + scene.size[1]) as f32;
        let down = across / 2.0 + RISE * scene.heights.len() as f32;
        // A tall, narrow scene is limited by its height.
        let unit = (width as f32 / across).min(1.5 * width as f32 / down);
        let size = [across, down].map(|extent| 2 * ((extent * unit).round() as usize).max(1));
        let origin = [scene.size[1], scene.heights.end];
        Self { size, pixels: vec![[0; 4]; size[0] * size[1]], unit: 2.0 * unit, origin }
    }

    /// A block's least corner, with y counted from the top of the scene.
    fn corner(&self, [x, y, z]: [i32; 3]) -> [f32; 3] {
        [x as f32, y.saturating_sub(self.origin[1]) as f32, z as f32]
    }

    /// Paints the face of a box that looks along `axis`. `color` is asked for places from `[0, 0]` to `[1, 1]`.
    fn paint(
        &mut self,
        min: [f32; 3],
        size: [f32; 3],
        axis: usize,
        alpha: f32,
        color: impl Fn([f32; 2]) -> Color,
    ) {
        // Faces overlap by a hair, so that rounding leaves no gaps between them.
        const FACE: std::ops::Range<f32> = -1e-3..1.001;
        let steps = [[1.0, 0.5], [0.0, -RISE], [-1.0, 0.5]].map(|step: [f32; 2]| step.map(|s| s * self.unit));
        let [a, b] = tangents(axis).map(|axis| steps[axis].map(|step| step * size[axis]));
        let start = [0, 1].map(|side| {
            let shift = [self.origin[0] as f32 * self.unit, 0.0][side] + steps[axis][side] * size[axis];
            (0..3).map(|axis| steps[axis][side] * min[axis]).sum::<f32>() + shift
        });
        let [columns, rows] = [0, 1].map(|side| {
            let low = start[side] + a[side].min(0.0) + b[side].min(0.0);
            low as usize..((low + a[side].abs() + b[side].abs()) as usize + 1).min(self.size[side])
        });
        let area = a[0] * b[1] - a[1] * b[0];
        for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
            let x = column as f32 + 0.47 - start[0];
            let y = row as f32 + 0.52 - start[1];
            let place = [(x * b[1] - y * b[0]) / area, (y * a[0] - x * a[1]) / area];
            if place.iter().all(|share| FACE.contains(share)) {
                let pixel = &mut self.pixels[column + self.size[0] * row];
                for (old, new) in pixel.iter_mut().zip(color(place).opaque()) {
                    *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * alpha) as u8;
                }
            }
        }
    }

    /// Reduces the film, and drops the empty rows above and below.
    fn develop(self) -> Picture {
        let width = self.size[0] / 2;
        let mut rows: Vec<_> = self.pixels.chunks_exact(4 * width).collect();
        let shows = |rows: &&[[u8; 4]]| rows.iter().any(|pixel| pixel[3] > 0);
        rows.truncate(rows.iter().rposition(shows).map_or(1, |last| last + 1));
        rows.drain(..rows.iter().position(shows).unwrap_or(0));
        let reduce = |rows: &[[u8; 4]], x: usize| {
            let four = [0, 1, 2 * width, 2 * width + 1].map(|offset| rows[2 * x + offset]);
            let [r, g, b, alpha] =
                [0, 1, 2, 3].map(|c| four.iter().map(|pixel| u32::from(pixel[c])).sum::<u32>());
            let [r, g, b] = [r, g, b].map(|sum| (255 * sum / alpha.max(1)).min(255) as u8);
            [r, g, b, (alpha / 4) as u8]
        };
        let pixels = rows.iter().flat_map(|rows| (0..width).map(|x| reduce(rows, x))).collect();
        Picture::with_alpha(width, pixels)
    }
}
