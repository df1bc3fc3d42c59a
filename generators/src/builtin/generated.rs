//! What a generator makes of one chunk.

use super::Biome;
use crate::chunk::{Chunk, InvalidChunk};

/// A chunk's blocks, with the ground, biomes and markers that were generated with them.
#[derive(Clone, Debug, PartialEq)]
pub struct GeneratedChunk {
    pub(crate) blocks: Chunk,
    pub(crate) surface: Option<Box<Surface>>,
    pub(crate) markers: Vec<Marker>,
}

/// The ground of a chunk as it was generated. Changing a block does not change it.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub(crate) corners: [f32; 17 * 17],
    pub(crate) biomes: [Biome; 256],
}

/// Something for the host to spawn, fill or announce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Marker {
    /// What is there.
    pub kind: MarkerKind,
    /// The block, in world coordinates. For a creature it is the one that its feet are in.
    pub position: [i32; 3],
}

/// What a [`Marker`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MarkerKind {
    /// The middle of a goblin camp.
    GoblinCamp,
    /// The foot of a wizard totem.
    WizardTotem,
    /// The middle of a castle's courtyard.
    Castle,
    /// A goblin who guards a camp.
    GoblinGuard,
    /// A wizard who guards a totem.
    WizardGuard,
    /// A wild turkey.
    Turkey,
    /// A chest to fill with loot.
    LootChest,
}

impl MarkerKind {
    /// Every kind. Stored chunks number them in this order.
    pub const ALL: &[Self] = &[
        Self::GoblinCamp,
        Self::WizardTotem,
        Self::Castle,
        Self::GoblinGuard,
        Self::WizardGuard,
        Self::Turkey,
        Self::LootChest,
    ];

    /// A name for messages between programs, such as `loot_chest`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::GoblinCamp => "goblin_camp",
            Self::WizardTotem => "wizard_totem",
            Self::Castle => "castle",
            Self::GoblinGuard => "goblin_guard",
            Self::WizardGuard => "wizard_guard",
            Self::Turkey => "turkey",
            Self::LootChest => "loot_chest",
        }
    }
}

impl Surface {
    /// The height of the ground, or of the bed under water, at each of the 17 × 17 block corners, x fastest.
    /// Between them it is bilinear.
    pub fn corner_heights(&self) -> &[f32; 17 * 17] {
        &self.corners
    }

    /// The biome of each of the 16 × 16 columns, x fastest.
    pub fn biomes(&self) -> &[Biome; 256] {
        &self.biomes
    }
}

impl From<Chunk> for GeneratedChunk {
    /// A chunk that has blocks and nothing else.
    fn from(blocks: Chunk) -> Self {
        Self { blocks, surface: None, markers: Vec::new() }
    }
}

const MARKER_BYTES: usize = 13;

impl GeneratedChunk {
    /// The blocks.
    pub fn blocks(&self) -> &Chunk {
        &self.blocks
    }

    /// The blocks, to change them.
    pub fn blocks_mut(&mut self) -> &mut Chunk {
        &mut self.blocks
    }

    /// The blocks alone.
    pub fn into_blocks(self) -> Chunk {
        self.blocks
    }

    /// The corner heights and biomes. The terrain of a Minecraft pack has none.
    pub fn surface(&self) -> Option<&Surface> {
        self.surface.as_deref()
    }

    /// The markers that lie in this chunk.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// Appends everything but the blocks, in a form that never changes: a byte that is 1 if there is a
    /// surface; if so, 289 `f32` corner heights and 256 bytes of biomes; then, to the end, a byte of kind and
    /// three `i32` for each marker. Numbers are little-endian.
    #[doc(hidden)]
    pub fn write_details(&self, out: &mut Vec<u8>) {
        out.push(self.surface.is_some().into());
        if let Some(surface) = &self.surface {
            out.extend(surface.corners.iter().flat_map(|height| height.to_le_bytes()));
            out.extend(surface.biomes.map(|biome| biome as u8));
        }
        for marker in &self.markers {
            out.push(marker.kind as u8);
            out.extend(marker.position.iter().flat_map(|coordinate| coordinate.to_le_bytes()));
        }
    }

    /// Rebuilds a chunk from its blocks and exactly the bytes that `write_details` gave.
    #[doc(hidden)]
    pub fn from_details(blocks: Chunk, details: &[u8]) -> Result<Self, InvalidChunk> {
        let (surface, rest) = match details {
            [0, rest @ ..] => (None, rest),
            [1, rest @ ..] => read_surface(rest).map(|(surface, rest)| (Some(surface), rest))?,
            _ => return Err(damaged("surface is")),
        };
        let (records, []) = rest.as_chunks::<MARKER_BYTES>() else { return Err(damaged("markers are")) };
        let markers = records.iter().map(read_marker).collect::<Option<_>>();
        Ok(Self { blocks, surface, markers: markers.ok_or_else(|| damaged("markers are"))? })
    }
}

fn read_surface(bytes: &[u8]) -> Result<(Box<Surface>, &[u8]), InvalidChunk> {
    let (heights, bytes) = bytes.split_at_checked(17 * 17 * 4).ok_or_else(|| damaged("heights are"))?;
    let (numbers, rest) = bytes.split_at_checked(256).ok_or_else(|| damaged("biomes are"))?;
    let corners = std::array::from_fn(|corner| f32::from_le_bytes(heights.as_chunks().0[corner]));
    if !corners.iter().all(|height| height.is_finite()) {
        return Err(damaged("heights are"));
    }
    let mut biomes = [Biome::Ocean; 256];
    for (biome, &number) in biomes.iter_mut().zip(numbers) {
        *biome = *Biome::ALL.get(usize::from(number)).ok_or_else(|| damaged("biomes are"))?;
    }
    Ok((Box::new(Surface { corners, biomes }), rest))
}

fn read_marker([kind, position @ ..]: &[u8; MARKER_BYTES]) -> Option<Marker> {
    let position = std::array::from_fn(|axis| i32::from_le_bytes(position.as_chunks().0[axis]));
    Some(Marker { kind: *MarkerKind::ALL.get(usize::from(*kind))?, position })
}

fn damaged(part: &str) -> InvalidChunk {
    orogen_frontend::block::invalid_chunk(format!("the chunk's {part} damaged"))
}
