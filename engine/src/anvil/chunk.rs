//! A chunk as the game stores it.

use std::array::from_fn;
use std::collections::BTreeMap;

use fastnbt::LongArray;
use flate2::{Compress, Compression, FlushCompress, Status};
use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};

use super::container::{Container, bits_for, pack};
use super::release::Release;
use super::{ExportError, refusal, translate};
use crate::generators::{Biome, GeneratedChunk};
use crate::{BlockState, Chunk};

/// NBT gives a string's length in 16 bits.
const LONGEST_STRING: usize = u16::MAX as usize;

/// What all the chunks of a save have in common.
pub(super) struct ChunkFormat {
    pub release: Release,
    pub finished: bool,
    /// The lowest block and the height of the dimension in the game. A lower chunk is padded with air.
    pub min_y: i32,
    pub height: u32,
}

/// A chunk that is ready for its region file.
pub(super) struct Packed {
    pub position: [i32; 2],
    /// Its NBT, compressed with zlib.
    pub bytes: Vec<u8>,
}

/// One thread's means of packing chunks.
pub(super) struct Packer<'a> {
    format: &'a ChunkFormat,
    nbt: Vec<u8>,
    compressor: Compress,
}

impl<'a> Packer<'a> {
    pub fn new(format: &'a ChunkFormat) -> Self {
        // A higher level would take longer than generating. The game compresses a chunk again when it changes it.
        Self { format, nbt: Vec::new(), compressor: Compress::new(Compression::fast(), true) }
    }

    pub fn pack(&mut self, chunk: &GeneratedChunk) -> Result<Packed, ExportError> {
        let position @ [x, z] = chunk.blocks().position();
        self.nbt.clear();
        fastnbt::to_writer(&mut self.nbt, &ChunkTag::new(chunk, self.format))
            .map_err(|error| refusal(format!("chunk {x},{z} cannot be saved: {error}")))?;
        Ok(Packed { position, bytes: self.compress()? })
    }

    fn compress(&mut self) -> Result<Vec<u8>, ExportError> {
        /// Terrain shrinks by at least this much, so that one round is usually enough.
        const USUAL_RATIO: usize = 3;
        self.compressor.reset();
        let mut bytes = Vec::new();
        loop {
            bytes.reserve(self.nbt.len() / USUAL_RATIO);
            let rest = &self.nbt[self.compressor.total_in() as usize..];
            let status = self.compressor.compress_vec(rest, &mut bytes, FlushCompress::Finish);
            if status.map_err(ExportError::internal)? == Status::StreamEnd {
                return Ok(bytes);
            }
        }
    }
}

/// A list that is always empty here.
type NoEntries = &'static [i8];

/// It has no light, so the game computes that.
#[derive(Serialize)]
struct ChunkTag<'a> {
    #[serde(rename = "DataVersion")]
    data_version: i32,
    #[serde(rename = "xPos")]
    x: i32,
    #[serde(rename = "zPos")]
    z: i32,
    #[serde(rename = "yPos")]
    lowest_section: i32,
    #[serde(rename = "Status")]
    status: &'static str,
    #[serde(rename = "LastUpdate")]
    last_update: i64,
    #[serde(rename = "InhabitedTime")]
    inhabited_time: i64,
    sections: Vec<SectionTag<'a>>,
    #[serde(rename = "Heightmaps")]
    heightmaps: Heightmaps,
    #[serde(rename = "PostProcessing")]
    post_processing: Vec<Vec<i16>>,
    structures: Structures,
    block_entities: NoEntries,
    block_ticks: NoEntries,
    fluid_ticks: NoEntries,
    /// A finished chunk has its entities in another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    entities: Option<NoEntries>,
}

#[derive(Serialize)]
struct SectionTag<'a> {
    #[serde(rename = "Y")]
    y: i8,
    block_states: Container<StateTag>,
    biomes: Container<&'a str>,
}

/// The game computes the heightmaps that are missing, and believes wrong ones. This is the only one that needs no
/// table of the game's blocks.
#[derive(Serialize)]
struct Heightmaps {
    #[serde(rename = "WORLD_SURFACE")]
    world_surface: LongArray,
}

#[derive(Default, Serialize)]
struct Structures {
    starts: BTreeMap<String, i8>,
    #[serde(rename = "References")]
    references: BTreeMap<String, i8>,
}

impl<'a> ChunkTag<'a> {
    fn new(chunk: &'a GeneratedChunk, format: &ChunkFormat) -> Self {
        let blocks = chunk.blocks();
        let [x, z] = blocks.position();
        let lowest_section = format.min_y >> 4;
        let section = |y: i32| SectionTag {
            y: y as i8,
            block_states: block_states(blocks, y, format.release),
            biomes: biomes(chunk, y),
        };
        Self {
            data_version: format.release.data_version,
            x,
            z,
            lowest_section,
            status: if format.finished { "minecraft:full" } else { format.release.status_after_carvers() },
            last_update: 0,
            inhabited_time: 0,
            sections: (lowest_section..).take(format.height as usize / 16).map(section).collect(),
            heightmaps: Heightmaps { world_surface: world_surface(blocks, format) },
            post_processing: fluids_to_update(blocks, format),
            structures: Structures::default(),
            block_entities: &[],
            block_ticks: &[],
            fluid_ticks: &[],
            entities: (!format.finished).then_some(&[][..]),
        }
    }
}

fn block_states(chunk: &Chunk, section_y: i32, release: Release) -> Container<StateTag> {
    let tag = |state: &BlockState| StateTag { state: translate::block(state), release };
    let layer = usize::try_from(section_y - (chunk.min_y() >> 4)).ok();
    let Some(section) = layer.and_then(|layer| chunk.sections().get(layer)) else {
        return Container::uniform(tag(&BlockState::AIR));
    };
    let palette = section.palette();
    let Some(indices) = section.indices() else { return Container::uniform(tag(&palette[0])) };
    Container::of_blocks(indices, palette.len(), |index| tag(&palette[index]))
}

fn biomes(chunk: &GeneratedChunk, section_y: i32) -> Container<&str> {
    let blocks = chunk.blocks();
    if let Some(quarts) = blocks.biomes().filter(|quarts| !quarts.is_empty()) {
        let ids = blocks.biome_ids();
        let in_column = blocks.height() as usize / 4;
        let lowest = 4 * section_y - (blocks.min_y() >> 2);
        // Padding has the biome of the nearest quart.
        let heights = [0, 1, 2, 3].map(|rise| (lowest + rise).clamp(0, in_column as i32 - 1) as usize);
        let index = |place: usize| quarts[place % 16 * in_column + heights[place / 16]];
        Container::of_biomes(from_fn(index), ids.len(), |index| ids[index].as_str())
    } else if let Some(surface) = chunk.surface() {
        let middle_column = |place: usize| (4 * (place % 4) + 2) + 16 * (4 * (place / 4 % 4) + 2);
        let index = |place: usize| surface.biomes()[middle_column(place)] as u16;
        Container::of_biomes(from_fn(index), Biome::ALL.len(), |index| translate::biome(Biome::ALL[index]))
    } else {
        Container::uniform(translate::DEFAULT_BIOME)
    }
}

fn world_surface(chunk: &Chunk, format: &ChunkFormat) -> LongArray {
    let above_floor = |height: i32| if height == chunk.min_y() { 0 } else { (height - format.min_y) as u16 };
    pack(&chunk.world_surface().map(above_floor), bits_for(format.height as usize + 1))
}

/// For each section, the blocks that the game updates once the chunk is live, so that fluids start to flow.
fn fluids_to_update(chunk: &Chunk, format: &ChunkFormat) -> Vec<Vec<i16>> {
    let mut sections = vec![Vec::new(); format.height as usize / 16];
    for &[x, y, z] in chunk.fluid_ticks() {
        sections[(y - format.min_y) as usize / 16].push(((x & 15) | (y & 15) << 4 | (z & 15) << 8) as i16);
    }
    sections
}

/// An entry of a palette. 26.3 also reads a bare id, but this form needs no table of default states.
#[derive(PartialEq)]
struct StateTag {
    state: BlockState,
    release: Release,
}

impl Serialize for StateTag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.state.as_str().len() > LONGEST_STRING {
            return Err(S::Error::custom(format!("it has a block state of over {LONGEST_STRING} bytes")));
        }
        let [id_key, properties_key] = self.release.block_keys();
        let properties: BTreeMap<&str, &str> = self.state.properties().collect();
        let mut compound = serializer.serialize_map(None)?;
        compound.serialize_entry(id_key, self.state.id())?;
        if !properties.is_empty() {
            compound.serialize_entry(properties_key, &properties)?;
        }
        compound.end()
    }
}
