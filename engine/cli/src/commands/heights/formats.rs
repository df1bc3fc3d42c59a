//! Heights as files that other programs open.

use std::io::{self, Write};

use crate::draw::Window;

/// Which height each level of grey stands for.
#[derive(Clone, Copy)]
pub struct Levels {
    pub black: i32,
    /// Above `black`.
    pub white: i32,
}

impl Levels {
    /// One level for each block from `bottom` up, which loses nothing.
    pub fn exact(bottom: i32) -> Self {
        Self { black: bottom, white: bottom.saturating_add(u16::MAX.into()) }
    }

    /// The nearest level.
    fn of(self, height: i32) -> u16 {
        let rise = u64::from(height.clamp(self.black, self.white).abs_diff(self.black));
        let span = u64::from(self.white.abs_diff(self.black));
        ((rise * u64::from(u16::MAX) + span / 2) / span) as u16
    }
}

/// A 16-bit grey PNG file with north up. Its text chunks `black` and `white` give the heights of those levels.
pub fn png(heights: &[i32], window: &Window, levels: Levels) -> Result<Vec<u8>, png::EncodingError> {
    let [width, length] = window.size();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, length);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.add_text_chunk("black".to_owned(), levels.black.to_string())?;
    encoder.add_text_chunk("white".to_owned(), levels.white.to_string())?;
    let pixels: Vec<u8> = heights.iter().flat_map(|&height| levels.of(height).to_be_bytes()).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

/// Writes a header, and a row for each column.
pub fn write_csv(out: &mut dyn Write, heights: &[i32], window: &Window) -> io::Result<()> {
    writeln!(out, "x,z,height")?;
    window.columns().zip(heights).try_for_each(|([x, z], height)| writeln!(out, "{x},{z},{height}"))
}
