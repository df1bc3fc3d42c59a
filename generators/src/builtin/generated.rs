//! What a generator makes of one chunk.

use super::Biome;
use crate::chunk::Chunk;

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

    /// The corner heights and biomes. The terrain of a Minecraft pack has none; for its biomes, see
    /// [`Chunk::biomes`].
    pub fn surface(&self) -> Option<&Surface> {
        self.surface.as_deref()
    }

    /// The markers that lie in this chunk.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }
}

/// Puts stored chunks together again. As methods, these would be part of the public interface.
pub mod assemble {
    use super::{Biome, Chunk, GeneratedChunk, Marker, MarkerKind, Surface};
    use crate::chunk::{InvalidChunk, with_biomes};

    /// A chunk from its parts.
    pub fn chunk(blocks: Chunk, surface: Option<Box<Surface>>, markers: Vec<Marker>) -> GeneratedChunk {
        GeneratedChunk { blocks, surface, markers }
    }

    /// A surface from what [`Surface::corner_heights`] and [`Surface::biomes`] gave.
    pub fn surface(corners: [f32; 17 * 17], biomes: [Biome; 256]) -> Box<Surface> {
        Box::new(Surface { corners, biomes })
    }

    /// A marker from its fields.
    pub fn marker(kind: MarkerKind, position: [i32; 3]) -> Marker {
        Marker { kind, position }
    }

    /// `chunk` as it would be after storing and loading. A filler's chunks share the whole terrain's palettes, and
    /// this one gets its own. It has no fluid ticks.
    pub fn self_contained(mut chunk: GeneratedChunk) -> Result<GeneratedChunk, InvalidChunk> {
        chunk.blocks.compact();
        chunk.blocks.fluid_ticks = Vec::new();
        Ok(GeneratedChunk { blocks: with_own_biome_palette(chunk.blocks)?, ..chunk })
    }

    /// Keeps only the biomes that `chunk` has, in the order of their first quart.
    fn with_own_biome_palette(chunk: Chunk) -> Result<Chunk, InvalidChunk> {
        let Some(quarts) = chunk.biomes() else { return Ok(chunk) };
        let mut ids = Vec::new();
        let mut renumbered = vec![None; chunk.biome_ids().len()];
        let renumber = |&old: &u16| {
            *renumbered[usize::from(old)].get_or_insert_with(|| {
                ids.push(chunk.biome_ids()[usize::from(old)].clone());
                (ids.len() - 1) as u16
            })
        };
        let quarts = quarts.iter().map(renumber).collect();
        with_biomes(chunk, ids.into(), quarts)
    }
}
