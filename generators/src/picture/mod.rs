//! Pictures of generated chunks.

mod isometric;
mod looks;
mod map;
mod scene;

use std::fmt;

pub use self::isometric::{ISOMETRIC_CHUNKS, isometric};
pub use self::looks::{block_color, is_plant};
pub use self::map::biome_map;

/// No picture is asked to be wider than this many pixels.
const WIDEST: u32 = 4096;

/// A rectangle of chunks, given by its least and greatest chunk coordinates `[x, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The north-western chunk.
    pub min: [i32; 2],
    /// The south-eastern chunk.
    pub max: [i32; 2],
}

impl Area {
    /// The chunks up to `reach` from `center` on both axes.
    pub fn around(center: [i32; 2], reach: i32) -> Self {
        Self { min: center.map(|c| c.saturating_sub(reach)), max: center.map(|c| c.saturating_add(reach)) }
    }

    /// Its chunks, x fastest.
    pub fn chunks(self) -> impl Iterator<Item = [i32; 2]> {
        (self.min[1]..=self.max[1]).flat_map(move |z| (self.min[0]..=self.max[0]).map(move |x| [x, z]))
    }

    /// How many chunks it has along each axis, and at least one.
    fn size(self) -> [u64; 2] {
        [0, 1].map(|axis| u64::from(self.max[axis].max(self.min[axis]).abs_diff(self.min[axis])) + 1)
    }

    /// How many chunks from `min` a chunk lies, if it is inside.
    fn offset_of(self, chunk: [i32; 2]) -> Option<[u64; 2]> {
        let inside = (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&chunk[axis]));
        inside.then(|| [0, 1].map(|axis| chunk[axis].abs_diff(self.min[axis]).into()))
    }
}

/// An image with 8 bits each of red, green, blue and alpha, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The red, green, blue and alpha of each pixel.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(self.rgba()).and_then(|()| writer.finish()))
            .expect("a picture has at least one pixel, and as many as its size says");
        file
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} × {})", self.width, self.height)
    }
}

/// Red, green and blue, from 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Color([f32; 3]);

impl Color {
    const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as f32, (rgb >> 8 & 255) as f32, (rgb & 255) as f32])
    }

    fn times(self, factor: f32) -> Self {
        Self(self.0.map(|channel| channel * factor))
    }

    /// This colour, moved `share` of the way to `other`.
    fn mix(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|channel| self.0[channel] + (other.0[channel] - self.0[channel]) * share))
    }

    fn opaque(self) -> [u8; 4] {
        [self.0[0] as u8, self.0[1] as u8, self.0[2] as u8, 255]
    }
}

impl From<[u8; 3]> for Color {
    fn from(rgb: [u8; 3]) -> Self {
        Self(rgb.map(f32::from))
    }
}
