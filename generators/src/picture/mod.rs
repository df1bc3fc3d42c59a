//! Pictures of generated chunks.
#![allow(unused)]

use std::borrow::Borrow;

use crate::worlds::GeneratedChunk;

/// A rectangle of chunks, given by its least and greatest chunk coordinates `[x, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The north-western chunk.
    pub min: [i32; 2],
    /// The south-eastern chunk.
    pub max: [i32; 2],
}

/// An image with 8 bits each of red, green, blue and alpha, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        unimplemented!()
    }
}

/// The most chunks that [`isometric`] draws along each axis.
pub const ISOMETRIC_CHUNKS: i32 = 32;

/// A map of `area` in the colours of its biomes, north up, at most `longest_side` pixels each way.
pub fn biome_map(
    area: Area,
    longest_side: u32,
    chunks: impl IntoIterator<Item = impl Borrow<GeneratedChunk>>,
) -> Picture {
    unimplemented!()
}

/// The blocks of `area` as seen from the south-east and above, about `width` pixels wide.
pub fn isometric(
    area: Area,
    width: u32,
    chunks: impl IntoIterator<Item = impl Borrow<GeneratedChunk>>,
) -> Picture {
    unimplemented!()
}
