//! A chunk as bytes. `docs/worlds.md` has the layout.

mod details;
mod input;

use orogen_generators::builtin::GeneratedChunk;
use orogen_generators::chunk::{BlockState, Chunk, Section};

use self::input::{Damage, Input, write_indices, write_palette};

/// LZ4 cannot expand its input further, so a larger claim is refused before anything is allocated.
const GREATEST_EXPANSION: usize = 255;

/// The stored form of a chunk.
pub fn encode(chunk: &GeneratedChunk) -> Vec<u8> {
    let mut data = lz4_flex::compress_prepend_size(&to_plain(chunk));
    data.shrink_to_fit();
    data
}

/// Reads the stored form of the chunk at `position`, or says what is wrong with it.
pub fn decode(position: [i32; 2], data: &[u8]) -> Result<GeneratedChunk, Damage> {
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
    details::write(chunk, &mut out);
    out
}

/// The inverse of [`to_plain`].
pub fn from_plain(position: [i32; 2], plain: &[u8]) -> Result<GeneratedChunk, Damage> {
    let mut input = Input(plain);
    let min_y = i32::from_le_bytes(input.array()?);
    let count = usize::from(u16::from_le_bytes(input.array()?));
    if count > Chunk::MAX_SECTIONS {
        return Err(format!("it has {count} sections"));
    }
    let sections = (0..count).map(|_| read_section(&mut input)).collect::<Result<_, _>>()?;
    let blocks = Chunk::from_sections(position, min_y, sections).map_err(|error| error.to_string())?;
    details::read(blocks, input)
}

fn write_section(section: &Section, out: &mut Vec<u8>) {
    write_palette(section.palette().iter().map(BlockState::as_str), out);
    if let Some(indices) = section.indices() {
        write_indices(indices, section.palette().len(), out);
    }
}

fn read_section(input: &mut Input<'_>) -> Result<Section, Damage> {
    let states = input.palette()?.into_iter().map(str::parse::<BlockState>);
    let mut palette: Vec<_> = states.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    if palette.len() == 1 {
        return Ok(Section::uniform(palette.remove(0)));
    }
    let indices = input.indices(Section::BLOCKS, palette.len())?;
    Section::from_indices(palette, indices).map_err(|error| error.to_string())
}
