//! Where the blocks of a picture come from.

use orogen::{Chunk, ChunkFiller, Error, Sampler, SolidMask, Step, Substance, Volume};

use super::World;

/// Makes whole chunks.
#[derive(Clone)]
pub struct Chunks {
    pub filler: ChunkFiller,
    /// The last step that they go through.
    pub step: Step,
}

impl Chunks {
    pub fn at(&mut self, position: [i32; 2]) -> Result<Chunk, Error> {
        self.filler.chunk(position, self.step)
    }
}

/// Gives air, rock and fluids, where no finished blocks are needed or to be had.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there is one for each thread")]
pub enum Source {
    /// The noise step, with its aquifers.
    Fill(ChunkFiller),
    /// Any function: solid above zero, and sea wherever else is below the sea level.
    Density(Sampler),
}

impl Source {
    /// What is at each sample of `volume`, which spans every height of `world`.
    pub fn substances(&mut self, world: &World, volume: &Volume) -> Result<Vec<Substance>, Error> {
        let mut substances = vec![Substance::Air; volume.samples()];
        match self {
            Self::Fill(filler) => filler.substances(volume, &mut substances)?,
            Self::Density(sampler) => {
                let mut solid = SolidMask::default();
                sampler.solid(volume, &mut solid)?;
                let width = volume.size()[0] as usize;
                for (column, blocks) in substances.chunks_mut(world.height as usize).enumerate() {
                    for (up, block) in blocks.iter_mut().enumerate() {
                        if solid.get([column % width, up, column / width]) {
                            *block = Substance::Solid;
                        } else if world.min_y + (up as i32) < world.sea_level {
                            *block = world.sea;
                        }
                    }
                }
            }
        }
        Ok(substances)
    }
}
