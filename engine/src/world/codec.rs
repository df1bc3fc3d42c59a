//! A chunk as bytes. `docs/world-format.md` has the layout.

use crate::generators::GeneratedChunk;
use crate::{BlockState, Chunk, Section};

/// LZ4 cannot expand its input further, so a larger claim is refused before anything is allocated.
const GREATEST_EXPANSION: usize = 255;
const BYTE_INDICES: usize = 256;

/// The stored form of a chunk.
pub fn encode(chunk: &GeneratedChunk) -> Vec<u8> {
    let mut data = lz4_flex::compress_prepend_size(&to_plain(chunk));
    data.shrink_to_fit();
    data
}

/// Reads the stored form of the chunk at `position`, or says what is wrong with it.
pub fn decode(position: [i32; 2], data: &[u8]) -> Result<GeneratedChunk, String> {
    let mut input = Input(data);
    let length = u32::from_le_bytes(input.array()?) as usize;
    if length > input.0.len().saturating_mul(GREATEST_EXPANSION) {
        return Err(format!("{} bytes cannot expand to {length}", input.0.len()));
    }
    let plain = lz4_flex::decompress(input.0, length).map_err(|error| error.to_string())?;
    if plain.len() != length {
        return Err(format!("it expands to {} bytes instead of {length}", plain.len()));
    }
    from_plain(position, &plain)
}

/// The form before compression. After [`Chunk::compact`], equal chunks give equal bytes.
pub fn to_plain(chunk: &GeneratedChunk) -> Vec<u8> {
    let sections = chunk.blocks().sections();
    let mixed = sections.iter().filter(|section| section.indices().is_some()).count();
    let mut out = Vec::with_capacity((mixed + 1) * (Section::BLOCKS + 512));
    out.extend(chunk.blocks().min_y().to_le_bytes());
    out.extend((sections.len() as u16).to_le_bytes());
    sections.iter().for_each(|section| write_section(section, &mut out));
    chunk.write_details(&mut out);
    out
}

/// The inverse of [`to_plain`].
pub fn from_plain(position: [i32; 2], plain: &[u8]) -> Result<GeneratedChunk, String> {
    let mut input = Input(plain);
    let min_y = i32::from_le_bytes(input.array()?);
    let count = usize::from(u16::from_le_bytes(input.array()?));
    if count > Chunk::MAX_SECTIONS {
        return Err(format!("it has {count} sections"));
    }
    let sections = (0..count).map(|_| read_section(&mut input)).collect::<Result<_, _>>()?;
    Chunk::from_sections(position, min_y, sections)
        .and_then(|blocks| GeneratedChunk::from_details(blocks, input.0))
        .map_err(|error| error.to_string())
}

fn write_section(section: &Section, out: &mut Vec<u8>) {
    let palette = section.palette();
    out.extend((palette.len() as u16).to_le_bytes());
    for state in palette {
        out.extend((state.as_str().len() as u32).to_le_bytes());
        out.extend(state.as_str().as_bytes());
    }
    match (section.indices(), palette.len()) {
        (None, _) | (_, 1) => {}
        (Some(indices), ..=BYTE_INDICES) => out.extend(indices.iter().map(|&index| index as u8)),
        (Some(indices), _) => out.extend(indices.iter().flat_map(|index| index.to_le_bytes())),
    }
}

fn read_section(input: &mut Input<'_>) -> Result<Section, String> {
    let entries = u16::from_le_bytes(input.array()?);
    let mut palette: Vec<_> = (0..entries).map(|_| read_state(input)).collect::<Result<_, _>>()?;
    let indices = match palette.len() {
        1 => return Ok(Section::uniform(palette.remove(0))),
        ..=BYTE_INDICES => input.take(Section::BLOCKS)?.iter().map(|&index| index.into()).collect(),
        _ => input.take(2 * Section::BLOCKS)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
    };
    Section::from_indices(palette, indices).map_err(|error| error.to_string())
}

fn read_state(input: &mut Input<'_>) -> Result<BlockState, String> {
    let length = u32::from_le_bytes(input.array()?) as usize;
    let text = str::from_utf8(input.take(length)?).map_err(|_| "a block state is not UTF-8")?;
    text.parse::<BlockState>().map_err(|error| error.to_string())
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], &'static str> {
        self.0.split_off(..length).ok_or("it ends too early")
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        self.take(N).map(|bytes| bytes.as_chunks().0[0])
    }
}
