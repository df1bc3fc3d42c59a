//! The map of biomes.

use anyhow::Result;
use orogen::{BiomeSampler, Biomes};
use orogen_draw::{Color, Cover, Top, paint, relief};

use super::{Ground, Picture, Progress, Window};

/// What the legend calls a column without a block.
const VOID: &str = "void";

/// With fewer blocks to a pixel than a quart has, the zoom's ragged borders can be seen.
const QUART: u32 = 4;

/// Where in each column the biome is read.
#[expect(clippy::large_enum_variant, reason = "there is one for each picture")]
pub enum Level {
    /// Where a player would stand or swim.
    Surface(Ground),
    Plane(i32),
}

/// The biome of each column of a window.
pub struct BiomeMap {
    palette: Biomes,
    colors: Vec<Color>,
    size: [u32; 2],
    /// Indices into the palette's ids, x fastest. Void has none.
    biomes: Vec<Option<u16>>,
}

/// A biome that a map has.
pub struct Share<'a> {
    pub id: &'a str,
    pub color: Color,
    /// Its part of the map, from 0 to 1.
    pub share: f64,
}

impl BiomeMap {
    /// `sampler` must be one of `palette`'s.
    pub fn new(
        sampler: BiomeSampler,
        palette: Biomes,
        level: &Level,
        window: &Window,
        progress: Progress,
    ) -> Result<Self> {
        let biomes = match level {
            &Level::Plane(y) => look_up(sampler, window, progress, |_| Some(y))?,
            Level::Surface(ground) => {
                // Finding the ground is most of the work.
                let tops = ground.tops(window, progress)?;
                let surface = |top: &Top| (top.cover != Cover::Void).then(|| top.surface());
                look_up(sampler, window, &|_| (), |column| surface(&tops[window.index_of(column)]))?
            }
        };
        Ok(Self { colors: orogen_draw::biomes::colors(palette.ids()), palette, size: window.size(), biomes })
    }

    pub fn draw(&self) -> Picture {
        paint(self.size, |[x, z]| self.color(self.biomes[x + self.size[0] as usize * z]))
    }

    /// The biomes that it has, the commonest first.
    pub fn shares(&self) -> Vec<Share<'_>> {
        let ids = self.palette.ids();
        let mut counts = vec![0_u64; ids.len()];
        self.biomes.iter().flatten().for_each(|&biome| counts[usize::from(biome)] += 1);
        let void = self.biomes.len() as u64 - counts.iter().sum::<u64>();
        let mut found: Vec<_> = (0..=u16::MAX).map(Some).zip(counts).chain([(None, void)]).collect();
        found.retain(|&(_, count)| count > 0);
        found.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let share = |(biome, count): (Option<u16>, u64)| Share {
            id: biome.map_or(VOID, |biome| &ids[usize::from(biome)]),
            color: self.color(biome),
            share: count as f64 / self.biomes.len() as f64,
        };
        found.into_iter().map(share).collect()
    }

    fn color(&self, biome: Option<u16>) -> Color {
        biome.map_or(relief::VOID, |biome| self.colors[usize::from(biome)])
    }
}

/// The biome of each column of `window`, at the y that `height` gives for it.
fn look_up(
    sampler: BiomeSampler,
    window: &Window,
    progress: Progress,
    height: impl Fn([i32; 2]) -> Option<i32> + Sync,
) -> Result<Vec<Option<u16>>> {
    window.compute(sampler, progress, |sampler, tile, out| {
        let blocks: Vec<_> = tile.columns().map(|[x, z]| height([x, z]).map(|y| [x, y, z])).collect();
        let wanted: Vec<_> = blocks.iter().flatten().copied().collect();
        let mut found = vec![0; wanted.len()];
        if tile.scale() < QUART {
            for (biome, &block) in found.iter_mut().zip(&wanted) {
                *biome = sampler.block(block)?;
            }
        } else {
            sampler.look_up_many(&wanted, &mut found)?;
        }
        let mut found = found.into_iter();
        out.iter_mut().zip(blocks).for_each(|(biome, block)| *biome = block.and_then(|_| found.next()));
        Ok(())
    })
}
