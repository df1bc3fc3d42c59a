//! What the rules' kernel asks for. Nothing is computed for a chunk until one of its blocks needs it.

use cranelift_entity::SecondaryMap;
use orogen_frontend::block::BlockId;
use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::material::lower::Ask;
use orogen_frontend::material::{Bands, Gradient, NoiseThreshold, VeinId};
use orogen_ir::AskId;
use orogen_runtime::{Error, Oracle};

use super::Site;
use super::coats::Coats;
use super::runs::{WORD, set_bits};
use super::veins::FoundVeins;
use crate::minecraft::math::remap;
use crate::minecraft::surface::noise::{Plane, Stretch};
use crate::minecraft::surface::{Column, is_steep};

/// What has been computed for the current chunk. Its storage is kept for the next.
#[derive(Default)]
pub(super) struct Memory {
    /// Where each noise is in `planes`, if it is.
    places: SecondaryMap<NoiseId, Option<usize>>,
    planes: Vec<Plane>,
    pub veins: FoundVeins,
}

impl Memory {
    pub fn forget(&mut self) {
        self.places.clear();
        self.planes.clear();
        self.veins.forget();
    }

    /// A noise in each column of the chunk.
    #[inline]
    pub fn plane(&mut self, site: &mut Site<'_>, noise: NoiseId) -> Result<&Plane, Error> {
        let place = match self.places[noise] {
            Some(place) => place,
            None => self.add_plane(site, noise)?,
        };
        Ok(&self.planes[place])
    }

    #[cold]
    fn add_plane(&mut self, site: &mut Site<'_>, noise: NoiseId) -> Result<usize, Error> {
        self.planes.push(site.plane(noise, 1.0)?);
        Ok(*self.places[noise].insert(self.planes.len() - 1))
    }
}

/// The 3D noise that was read last. Thresholds on one noise tend to follow one another.
struct Sampled {
    noise: NoiseId,
    /// The blocks of the current stretch that have values.
    blocks: u64,
    values: Stretch,
}

pub(super) struct Answers<'a, 's> {
    pub site: Site<'s>,
    memory: &'a mut Memory,
    coats: &'a mut Coats,
    columns: &'a [Column; 256],
    column: Column,
    /// Whether the column is steep, once that is settled.
    steep: Option<bool>,
    /// The y of the stretch's bit 0.
    bottom: i32,
    /// Its one biome, if it is known to have no other.
    sole_biome: Option<u16>,
    sampled: Option<Sampled>,
    /// Why an ask failed. The kernel runs on to its end, with no blocks.
    fault: Option<Error>,
}

impl<'a, 's> Answers<'a, 's> {
    pub fn new(
        site: Site<'s>,
        memory: &'a mut Memory,
        coats: &'a mut Coats,
        columns: &'a [Column; 256],
    ) -> Self {
        Self {
            site,
            memory,
            coats,
            columns,
            column: columns[0],
            steep: None,
            bottom: 0,
            sole_biome: None,
            sampled: None,
            fault: None,
        }
    }

    #[inline]
    pub fn turn_to(&mut self, column: &Column) {
        self.column = *column;
        self.steep = None;
        // Only at the edge can painting a column change whether it is steep.
        if self.site.world.step.material.habits.settles_steep_first && column.is_at_edge() {
            self.is_steep();
        }
    }

    /// Turns to some `blocks` of the column, whose bit 0 is at `bottom`. Gives their biome, if it is plain that they
    /// have only one.
    #[inline]
    pub fn begin_stretch(&mut self, bottom: i32, blocks: u64) -> Option<u16> {
        self.bottom = bottom;
        if let Some(sampled) = &mut self.sampled {
            sampled.blocks = 0;
        }
        let heights = bottom + blocks.trailing_zeros() as i32..bottom + WORD - blocks.leading_zeros() as i32;
        self.sole_biome =
            self.site.surroundings.sole_biome(self.column.index % 16, self.column.index / 16, heights);
        self.sole_biome
    }

    #[inline]
    pub fn take_fault(&mut self) -> Result<(), Error> {
        if self.fault.is_none() { Ok(()) } else { self.fault.take().map_or(Ok(()), Err) }
    }

    /// False only if the column has no block of `vein` within the chunk's volume.
    #[inline]
    pub fn may_have_vein(&self, vein: VeinId) -> bool {
        self.memory.veins.may_have(vein, self.column.index)
    }

    #[inline(never)]
    fn answer_or_note_fault(&mut self, ask: &Ask, blocks: u64) -> u64 {
        self.answer(ask, blocks).unwrap_or_else(|error| {
            self.fault = Some(error);
            0
        })
    }

    #[inline]
    fn answer(&mut self, ask: &Ask, blocks: u64) -> Result<u64, Error> {
        let (x, z) = (self.column.index % 16, self.column.index / 16);
        Ok(match ask {
            Ask::Paint(state) => self.paint(blocks, *state),
            Ask::PaintBands(bands) => self.paint_bands(blocks, bands)?,
            Ask::PaintVein(vein) => {
                self.memory.veins.paint(&mut self.site, *vein, &self.column, self.bottom, blocks)?
            }
            Ask::InBiomes(biomes) => {
                self.site.surroundings.mask(x, z, self.bottom, blocks, |biome| biomes.contains(biome))
            }
            Ask::Cold => self.cold(blocks),
            Ask::Draw(gradient) => self.draw(blocks, gradient),
            Ask::InRange(range) => self.in_range(blocks, range)?,
            Ask::ColumnNoise(noise) => self.column_noise(*noise)?.to_bits(),
            Ask::SecondaryDepth(noise, range) => {
                let depth = remap(self.column_noise(*noise)?, [-1.0, 1.0], [0.0, f64::from(*range)]) as i32;
                u64::from(depth as u32)
            }
            Ask::Steep => self.is_steep().into(),
        })
    }

    #[inline]
    fn paint(&mut self, blocks: u64, state: BlockId) -> u64 {
        let word = (self.bottom - self.site.chunk.min_y()) as usize / WORD as usize;
        self.coats.paint(self.site.chunk, word, self.column.index, blocks, state);
        0
    }

    #[inline(never)]
    fn paint_bands(&mut self, blocks: u64, bands: &Bands) -> Result<u64, Error> {
        let offset = self.column_noise(bands.offset_noise)?;
        for bit in set_bits(blocks) {
            self.paint(1 << bit, self.site.world.bands.block(bands, self.bottom + bit, offset));
        }
        Ok(0)
    }

    #[inline(never)]
    fn cold(&mut self, blocks: u64) -> u64 {
        let Column { index, x, z, .. } = self.column;
        those(blocks, |bit| {
            let y = self.bottom + bit;
            let biome = self.site.surroundings.at(index % 16, y, index / 16);
            self.site.source.temperature(biome).is_cold_enough_to_snow([x, y, z])
        })
    }

    #[inline(never)]
    fn draw(&self, blocks: u64, gradient: &Gradient) -> u64 {
        let factory = self.site.world.gradients[gradient.name];
        let ends = [gradient.true_at_and_below, gradient.false_at_and_above].map(f64::from);
        those(blocks, |bit| {
            let y = self.bottom + bit;
            f64::from(factory.at(self.column.x, y, self.column.z).float()) < remap(y.into(), ends, [1.0, 0.0])
        })
    }

    #[inline(never)]
    fn in_range(&mut self, blocks: u64, range: &NoiseThreshold) -> Result<u64, Error> {
        let sampled = match &self.sampled {
            Some(sampled) if sampled.noise == range.noise && blocks & !sampled.blocks == 0 => sampled,
            _ => {
                let noise = self.site.world.noise(range.noise);
                self.site.budget.spend(u64::from(blocks.count_ones()) * noise.work())?;
                let values = noise.stretch([self.column.x, self.bottom, self.column.z], blocks);
                self.sampled.insert(Sampled { noise: range.noise, blocks, values })
            }
        };
        let values = sampled.values.as_flattened();
        Ok(those(blocks, |bit| (range.min..=range.max).contains(&values[bit as usize])))
    }

    #[inline]
    fn column_noise(&mut self, noise: NoiseId) -> Result<f64, Error> {
        Ok(self.memory.plane(&mut self.site, noise)?.as_flattened()[self.column.index])
    }

    /// Later columns have their pillars already, which the game has not raised by now.
    #[inline]
    fn is_steep(&mut self) -> bool {
        let index = self.column.index;
        let height = |other: usize| {
            if other > index { self.columns[other].start } else { self.site.chunk.height(other) }
        };
        *self.steep.get_or_insert_with(|| is_steep(index, height))
    }
}

impl Oracle for Answers<'_, '_> {
    fn ask(&mut self, ask: AskId, blocks: u64) -> u64 {
        if blocks == 0 || self.fault.is_some() {
            return 0;
        }
        match (&self.site.compiled.asks[ask], self.sole_biome) {
            // Most asks are these, which cannot fail.
            (Ask::Paint(state), _) => self.paint(blocks, *state),
            (Ask::Draw(gradient), _) => self.draw(blocks, gradient),
            (Ask::InBiomes(biomes), Some(biome)) => blocks * u64::from(biomes.contains(biome)),
            (other, _) => self.answer_or_note_fault(other, blocks),
        }
    }
}

/// Those of `blocks` whose number passes `test`.
#[inline]
fn those(blocks: u64, mut test: impl FnMut(i32) -> bool) -> u64 {
    set_bits(blocks).fold(0, |passed, bit| passed | u64::from(test(bit)) << bit)
}
