//! Pixels, and their PNG form.

use std::borrow::Cow;
use std::fmt;

use rayon::prelude::*;

use crate::Color;

/// An image with 8 bits each of red, green, blue and alpha, row by row from the top.
// `orogen` exports this type, so a public method here is public for good.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
    background: Background,
}

/// Whether any pixel can be transparent, and so whether a PNG needs an alpha channel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Background {
    Clear,
    Opaque,
}

/// The opaque picture whose pixel `[x, y]`, counted from the top left, is `color([x, y])`. Neither side may be 0.
pub fn paint([width, height]: [u32; 2], color: impl Fn([usize; 2]) -> Color + Sync) -> Picture {
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    pixels.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = color([x, y]).opaque();
        }
    });
    Picture { width, height, pixels, background: Background::Opaque }
}

/// As [`Picture::rgba`], without a copy.
pub fn into_rgba(picture: Picture) -> Vec<u8> {
    picture.pixels.into_flattened()
}

impl Picture {
    /// A picture in which some pixels may be transparent.
    pub(crate) fn with_alpha(width: usize, pixels: Vec<[u8; 4]>) -> Self {
        let height = pixels.len() / width;
        Self { width: width as u32, height: height as u32, pixels, background: Background::Clear }
    }

    #[cfg(feature = "legend")]
    pub(crate) fn color_at(&self, [x, y]: [usize; 2]) -> Color {
        let [red, green, blue, _] = self.pixels[x + self.width as usize * y];
        [red, green, blue].into()
    }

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
        let without_alpha = |&[red, green, blue, _]: &[u8; 4]| [red, green, blue];
        let (channels, bytes): (_, Cow<'_, [u8]>) = match self.background {
            Background::Clear => (png::ColorType::Rgba, self.rgba().into()),
            Background::Opaque => (png::ColorType::Rgb, self.pixels.iter().flat_map(without_alpha).collect()),
        };
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(channels);
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(&bytes).and_then(|()| writer.finish()))
            .expect("a picture has at least one pixel, and as many as its size says");
        file
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} × {})", self.width, self.height)
    }
}
