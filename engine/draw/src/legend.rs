//! A list of colours and their names, drawn beside a picture.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::{Color, Picture, paint};

const PAPER: Color = Color::hex(0x1d2128);
const INK: Color = Color::hex(0xe3e7ed);

const WEIGHT: FontWeight = FontWeight::Regular;
const SIZE: RasterHeight = RasterHeight::Size16;
const LETTER_WIDTH: usize = get_raster_width(WEIGHT, SIZE);

/// The height of a line, the room around a column, and the side of a swatch, in pixels.
const LINE: usize = 18;
const PADDING: usize = 10;
const SWATCH: usize = 14;

/// A longer name loses its start, which is the part that ids have in common.
const LONGEST_NAME: usize = 48;

/// One line of a legend.
pub struct Entry {
    /// What the picture has.
    pub color: Color,
    /// What that stands for.
    pub name: String,
}

/// `picture` with `entries` to its right, in as many columns as they need.
pub fn beside(picture: &Picture, entries: &[Entry]) -> Picture {
    /// A legend is never so low that it runs to more columns than this.
    const MOST_COLUMNS: usize = 8;

    let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
    let names: Vec<_> = entries.iter().map(|entry| letters(&entry.name)).collect();
    let lines = (height.saturating_sub(2 * PADDING) / LINE).max(entries.len().div_ceil(MOST_COLUMNS)).max(1);
    let text_start = PADDING + SWATCH + LETTER_WIDTH;
    let column_width = text_start + LETTER_WIDTH * names.iter().map(Vec::len).max().unwrap_or(0) + PADDING;

    let in_legend = |x: usize, y: usize| {
        let y = y.checked_sub(PADDING).filter(|y| y / LINE < lines)?;
        let index = x / column_width * lines + y / LINE;
        let entry = entries.get(index)?;
        let [x, y] = [x % column_width, y % LINE];
        if (PADDING..PADDING + SWATCH).contains(&x) && (1..=SWATCH).contains(&y) {
            return Some(entry.color);
        }
        let x = x.checked_sub(text_start)?;
        let letter = get_raster(*names[index].get(x / LETTER_WIDTH)?, WEIGHT, SIZE)?;
        Some(PAPER.mix(INK, f32::from(letter.pixel(x % LETTER_WIDTH, y)?) / 255.0))
    };
    let legend_width = column_width * entries.len().div_ceil(lines);
    let size = [width + legend_width, height.max(LINE * lines + 2 * PADDING)];
    paint(size.map(|side| side as u32), |[x, y]| match x.checked_sub(width) {
        Some(x) => in_legend(x, y).unwrap_or(PAPER),
        None if y < height => picture.color_at([x, y]),
        None => PAPER,
    })
}

fn letters(name: &str) -> Vec<char> {
    let mut letters: Vec<_> = name.chars().collect();
    if letters.len() > LONGEST_NAME {
        letters.splice(..letters.len() - LONGEST_NAME + 2, ['.'; 2]);
    }
    letters
}
