//! Chunks: columns of paletted sections, with their heightmaps.

mod area;
mod heightmaps;
mod section;

use std::sync::Arc;

use orogen_frontend::block::invalid_chunk;
pub use orogen_frontend::block::{BlockState, InvalidChunk};

pub use self::area::Area;
pub use self::heightmaps::Heightmap;
pub(crate) use self::heightmaps::Heightmaps;
pub use self::section::Section;
pub(crate) use self::section::intern;

/// A column of blocks, 16 × 16 wide and a whole number of sections tall.
///
/// A block is named by `[x, y, z]`, where x and z run from 0 to 15 and y is the world's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    position: [i32; 2],
    min_y: i32,
    sections: Vec<Section>,
    heightmaps: Box<Heightmaps>,
    biomes: Option<Biomes>,
    pub(crate) fluid_ticks: Vec<[i32; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Biomes {
    ids: Arc<[String]>,
    /// Each is inside `ids`.
    quarts: Vec<u16>,
}

impl Chunk {
    /// The most sections that a chunk can have. The game allows 254.
    pub const MAX_SECTIONS: usize = 256;

    /// A chunk of air at the chunk coordinates `position`, from `min_y` up `height` blocks.
    ///
    /// # Errors
    /// If `min_y` or `height` is not a multiple of 16, or the chunk is too tall.
    pub fn new(position: [i32; 2], min_y: i32, height: u32) -> Result<Self, InvalidChunk> {
        check_extent(min_y, height.into())?;
        Self::from_sections(position, min_y, vec![Section::default(); height as usize / 16])
    }

    /// The chunk with these sections, the lowest first. Its heightmaps are computed from them.
    ///
    /// # Errors
    /// If `min_y` is not a multiple of 16, or the chunk is too tall.
    pub fn from_sections(
        position: [i32; 2],
        min_y: i32,
        sections: Vec<Section>,
    ) -> Result<Self, InvalidChunk> {
        check_extent(min_y, sections.len() as u64 * 16)?;
        let heightmaps = Heightmaps::of(min_y, &sections);
        Ok(Self::from_parts(position, min_y, sections, heightmaps))
    }

    /// The extent must have passed [`check_extent`], and the heightmaps must be those of the sections.
    pub(crate) fn from_parts(
        position: [i32; 2],
        min_y: i32,
        sections: Vec<Section>,
        heightmaps: Heightmaps,
    ) -> Self {
        Self {
            position,
            min_y,
            sections,
            heightmaps: Box::new(heightmaps),
            biomes: None,
            fluid_ticks: Vec::new(),
        }
    }

    /// The chunk coordinates `[x, z]`, which are the block coordinates divided by 16.
    pub fn position(&self) -> [i32; 2] {
        self.position
    }

    /// The y of the lowest block.
    pub fn min_y(&self) -> i32 {
        self.min_y
    }

    /// The height in blocks.
    pub fn height(&self) -> u32 {
        self.sections.len() as u32 * 16
    }

    /// The sections, the lowest first.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// For each column, x fastest, one above its highest block that is not air, a fluid or a plant of the built-in
    /// generators, or [`min_y`](Self::min_y) if it has none.
    pub fn ocean_floor(&self) -> &[i32; 256] {
        &self.heightmaps.ocean_floor
    }

    /// For each column, x fastest, one above its highest block that is not air, or [`min_y`](Self::min_y) if it
    /// has none.
    pub fn world_surface(&self) -> &[i32; 256] {
        &self.heightmaps.world_surface
    }

    /// One of the heightmaps that the game keeps, in the form of [`ocean_floor`](Self::ocean_floor).
    pub fn heightmap(&self, kind: Heightmap) -> [i32; 256] {
        match kind {
            Heightmap::WorldSurface => self.heightmaps.world_surface,
            _ => heightmaps::heights(self.min_y, &self.sections, |state| kind.counts(state)),
        }
    }

    /// If the chunk has biomes, the index in [`biome_ids`](Self::biome_ids) of each *quart*, which is a cube of
    /// 4 × 4 × 4 blocks. They are ordered y fastest, then x, then z.
    pub fn biomes(&self) -> Option<&[u16]> {
        self.biomes.as_ref().map(|biomes| &biomes.quarts[..])
    }

    /// The ids that [`biomes`](Self::biomes) refers to. It may have some that no quart uses.
    pub fn biome_ids(&self) -> &[String] {
        self.biomes.as_ref().map_or(&[], |biomes| &biomes.ids)
    }

    /// The blocks whose fluid the game would update once the chunk is live, so that it starts to flow. They are
    /// ordered y fastest, then x, then z, and [`set`](Self::set) does not change them.
    pub fn fluid_ticks(&self) -> &[[i32; 3]] {
        &self.fluid_ticks
    }

    /// The block at `[x, y, z]`, or `None` if that lies outside the chunk.
    #[inline]
    pub fn get(&self, block: [i32; 3]) -> Option<&BlockState> {
        self.locate(block).map(|(section, block)| self.sections[section].get(block))
    }

    /// Changes the block at `[x, y, z]` and updates the heightmaps. Returns `false`, and changes nothing, if
    /// that lies outside the chunk.
    pub fn set(&mut self, block: [i32; 3], state: &BlockState) -> bool {
        let Some((section, within)) = self.locate(block) else { return false };
        self.sections[section].set(within, state);
        let column = within[0] + 16 * within[2];
        self.heightmaps.ocean_floor[column] =
            self.height_after_change(self.ocean_floor()[column], block, heightmaps::is_floor);
        self.heightmaps.world_surface[column] =
            self.height_after_change(self.world_surface()[column], block, |state| !state.is_air());
        true
    }

    /// Calls [`Section::compact`] on every section.
    pub fn compact(&mut self) {
        self.sections.iter_mut().for_each(Section::compact);
    }

    /// One palette for the whole chunk, and each block's index in it, ordered y fastest, then x, then z.
    ///
    /// The palette starts with air, and has no other state that the chunk lacks. Equal chunks give equal
    /// results.
    ///
    /// # Errors
    /// If the chunk has more states than a `u16` can number.
    pub fn to_indices(&self) -> Result<(Vec<BlockState>, Vec<u16>), InvalidChunk> {
        let mut palette = vec![BlockState::AIR];
        let mut blocks = vec![0; self.sections.len() * Section::BLOCKS];
        for (layer, section) in self.sections.iter().enumerate() {
            let mut section = section.clone();
            section.compact();
            let numbers = section.palette().iter().map(|state| intern(&mut palette, state).try_into());
            let Ok(numbers) = numbers.collect::<Result<Vec<u16>, _>>() else {
                return Err(invalid_chunk("the chunk has over 65536 different block states"));
            };
            let indices = section.indices().unwrap_or(&[0; Section::BLOCKS]);
            for (from, column) in
                indices.chunks_exact(16).zip(blocks.chunks_exact_mut(self.height() as usize))
            {
                for (&index, block) in from.iter().zip(&mut column[layer * 16..]) {
                    *block = numbers[usize::from(index)];
                }
            }
        }
        Ok((palette, blocks))
    }

    #[inline]
    fn locate(&self, [x, y, z]: [i32; 3]) -> Option<(usize, [usize; 3])> {
        let rise = usize::try_from(y.checked_sub(self.min_y)?).ok()?;
        let inside = (x | z) & !15 == 0 && rise / 16 < self.sections.len();
        inside.then_some((rise / 16, [x as usize, rise % 16, z as usize]))
    }

    fn height_after_change(&self, before: i32, [x, y, z]: [i32; 3], counts: fn(&BlockState) -> bool) -> i32 {
        let counts_at = |y: i32| self.get([x, y, z]).is_some_and(counts);
        if y + 1 < before {
            before
        } else if counts_at(y) {
            y + 1
        } else {
            (self.min_y..before).rfind(|&y| counts_at(y)).map_or(self.min_y, |y| y + 1)
        }
    }
}

/// `chunk` with other [`biomes`](Chunk::biomes). It is no method, because those of [`Chunk`] are public for good.
///
/// # Errors
/// If there is not one index for each quart, or one lies outside `ids`.
pub fn with_biomes(chunk: Chunk, ids: Arc<[String]>, quarts: Vec<u16>) -> Result<Chunk, InvalidChunk> {
    let needed = chunk.sections.len() * Section::BLOCKS / 64;
    if quarts.len() != needed {
        return Err(invalid_chunk(format!("the chunk has {needed} quarts, not {}", quarts.len())));
    }
    if let Some(index) = quarts.iter().copied().max().filter(|&index| usize::from(index) >= ids.len()) {
        return Err(invalid_chunk(format!("the index {index} lies outside {} biomes", ids.len())));
    }
    Ok(Chunk { biomes: Some(Biomes { ids, quarts }), ..chunk })
}

/// Whether a chunk can reach from `min_y` up `height` blocks.
pub(crate) fn check_extent(min_y: i32, height: u64) -> Result<(), InvalidChunk> {
    let tallest = Chunk::MAX_SECTIONS as u64 * 16;
    if min_y % 16 != 0 || !height.is_multiple_of(16) {
        Err(invalid_chunk(format!(
            "the lowest y, {min_y}, and the height, {height}, must be multiples of 16"
        )))
    } else if height > tallest {
        Err(invalid_chunk(format!("a chunk is at most {tallest} blocks tall, not {height}")))
    } else if min_y.checked_add(height as i32).is_none() {
        Err(invalid_chunk(format!(
            "a chunk from y = {min_y} up {height} blocks leaves the 32-bit coordinates"
        )))
    } else {
        Ok(())
    }
}
