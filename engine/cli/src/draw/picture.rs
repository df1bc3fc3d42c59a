//! Pixels, and their PNG form.

use std::io::{self, Write};

use rayon::prelude::*;

use super::colour::Colour;

/// An RGB picture.
pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The picture whose pixel `[x, y]`, counted from the top left, is `colour([x, y])`.
    pub fn from_fn(size: [u32; 2], colour: impl Fn([usize; 2]) -> Colour + Sync) -> Self {
        let [width, height] = size.map(|size| size as usize);
        let mut pixels = vec![[0; 3]; width * height];
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = colour([x, y]).bytes();
            }
        });
        Self { size, pixels }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => error,
            error => io::Error::other(error),
        })
    }
}
