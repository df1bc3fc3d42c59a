//! What a stored chunk has after its blocks: its ground or its biomes, and its markers.

use orogen_generators::builtin::{Biome, GeneratedChunk, Marker, MarkerKind, Surface, assemble};
use orogen_generators::chunk::{Chunk, with_biomes};

use super::input::{Damage, Input, write_indices, write_palette};

// The first byte says what comes before the markers.
const NOTHING: u8 = 0;
const SURFACE: u8 = 1;
const QUART_BIOMES: u8 = 2;

const QUARTS_IN_SECTION: usize = 4 * 4 * 4;

pub fn write(chunk: &GeneratedChunk, out: &mut Vec<u8>) {
    if let Some(surface) = chunk.surface() {
        out.push(SURFACE);
        out.extend(surface.corner_heights().iter().flat_map(|height| height.to_le_bytes()));
        out.extend(surface.biomes().map(|biome| biome as u8));
    } else if let Some(quarts) = chunk.blocks().biomes() {
        let ids = chunk.blocks().biome_ids();
        out.push(QUART_BIOMES);
        write_palette(ids.iter().map(String::as_str), out);
        write_indices(quarts, ids.len(), out);
    } else {
        out.push(NOTHING);
    }
    for marker in chunk.markers() {
        out.push(marker.kind as u8);
        out.extend(marker.position.iter().flat_map(|coordinate| coordinate.to_le_bytes()));
    }
}

/// Completes a chunk from all that is left of `input`.
pub fn read(mut blocks: Chunk, mut input: Input<'_>) -> Result<GeneratedChunk, Damage> {
    let mut surface = None;
    match input.array()? {
        [NOTHING] => {}
        [SURFACE] => surface = Some(read_surface(&mut input)?),
        [QUART_BIOMES] => blocks = read_quart_biomes(blocks, &mut input)?,
        [other] => return Err(format!("its blocks are followed by data of the unknown kind {other}")),
    }
    let mut markers = Vec::new();
    while !input.0.is_empty() {
        markers.push(read_marker(&mut input)?);
    }
    Ok(assemble::chunk(blocks, surface, markers))
}

fn read_surface(input: &mut Input<'_>) -> Result<Box<Surface>, Damage> {
    let mut corners = [0.0; 17 * 17];
    for corner in &mut corners {
        *corner = f32::from_le_bytes(input.array()?);
        if !corner.is_finite() {
            return Err("a height of its ground is not a number".to_owned());
        }
    }
    let mut biomes = [Biome::Ocean; 256];
    for biome in &mut biomes {
        *biome = numbered(Biome::ALL, input, "biome")?;
    }
    Ok(assemble::surface(corners, biomes))
}

fn read_quart_biomes(blocks: Chunk, input: &mut Input<'_>) -> Result<Chunk, Damage> {
    let ids: Vec<String> = input.palette()?.into_iter().map(str::to_owned).collect();
    let quarts = input.indices(QUARTS_IN_SECTION * blocks.sections().len(), ids.len())?;
    with_biomes(blocks, ids.into(), quarts).map_err(|error| error.to_string())
}

fn read_marker(input: &mut Input<'_>) -> Result<Marker, Damage> {
    let kind = numbered(MarkerKind::ALL, input, "kind of marker")?;
    let mut position = [0; 3];
    for coordinate in &mut position {
        *coordinate = i32::from_le_bytes(input.array()?);
    }
    Ok(assemble::marker(kind, position))
}

/// The element of `all` that the next byte numbers.
fn numbered<T: Copy>(all: &[T], input: &mut Input<'_>, noun: &str) -> Result<T, Damage> {
    let [number] = input.array()?;
    all.get(usize::from(number))
        .copied()
        .ok_or_else(|| format!("there is no {noun} with the number {number}"))
}
