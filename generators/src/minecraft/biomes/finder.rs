//! The worker that finds biomes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use orogen_runtime::{Context, Error, Seeded};

use super::climate::ClimateScratch;
use super::end::EndScratch;
use super::surroundings::{SIDE, Surroundings};
use super::zoom::Zoom;
use super::{BiomeSource, Columns, Reads, Rule};
use crate::minecraft::Form;

/// The chunks that are kept for [`BiomeFinder::block`] fill a square of this side, so neighbours never collide.
const KEPT_SIDE: usize = 4;

/// One worker's means of finding the biomes of one world.
///
/// A clone has the same seed and cancellation flag, and shares the noise tables. Every read fails if a limit is
/// passed, if the work is cancelled, or if its buffer has the wrong length.
pub struct BiomeFinder {
    source: BiomeSource,
    seeded: Seeded,
    /// It has no hooks, so a chunk's biomes are the same whichever neighbour asks for them.
    context: Context,
    cancel_flag: Option<Arc<AtomicBool>>,
    world_seed: i64,
    zoom: Zoom,
    climate: ClimateScratch,
    end: EndScratch,
    kept: [KeptChunk; KEPT_SIDE * KEPT_SIDE],
}

#[derive(Default)]
struct KeptChunk {
    position: Option<[i32; 2]>,
    quarts: Vec<u16>,
}

impl BiomeFinder {
    pub(super) fn new(source: BiomeSource, seeded: Seeded, world_seed: i64) -> Self {
        Self {
            source,
            context: seeded.context(),
            seeded,
            cancel_flag: None,
            world_seed,
            zoom: Zoom::new(world_seed),
            climate: ClimateScratch::default(),
            end: EndScratch::default(),
            kept: Default::default(),
        }
    }

    /// The source that this follows.
    pub fn source(&self) -> &BiomeSource {
        &self.source
    }

    /// The world's zoom.
    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    /// The context in which it reads the source's program.
    pub fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    /// Makes work fail with [`Error::Cancelled`] while `flag` is raised.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.cancel_flag.clone_from(&flag);
        self.context.set_cancel_flag(flag);
    }

    /// Compiles now the kernel that the first of these reads would compile.
    pub fn prepare(&mut self, reads: Reads) -> Result<(), Error> {
        match &self.source.0.rule {
            Rule::Fixed | Rule::Checkerboard { .. } => Ok(()),
            Rule::End(end) => end.prepare(&mut self.context),
            Rule::Climate(climate) => climate.prepare(&mut self.context, reads),
        }
    }

    /// A single look-up. Where entries tie, it may differ from what the quart's chunk stores.
    pub fn look_up(&mut self, quart: [i32; 3]) -> Result<u16, Error> {
        let mut biome = [0];
        self.look_up_many(&[quart], &mut biome)?;
        Ok(biome[0])
    }

    /// A single look-up at each of `quarts`. Neighbours in a row are the cheapest.
    pub fn look_up_many(&mut self, quarts: &[[i32; 3]], out: &mut [u16]) -> Result<(), Error> {
        require_length(out, quarts.len())?;
        if self.cancel_flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error::Cancelled);
        }
        match &self.source.0.rule {
            Rule::Fixed => out.fill(0),
            Rule::Checkerboard { biomes, shift } => {
                for (out, [x, _, z]) in out.iter_mut().zip(quarts) {
                    let band = (x >> shift).wrapping_add(z >> shift);
                    *out = biomes[i64::from(band).rem_euclid(biomes.len() as i64) as usize];
                }
            }
            Rule::End(end) => end.look_up(&mut self.context, &mut self.end, quarts, out)?,
            Rule::Climate(climate) => climate.look_up(&mut self.context, &mut self.climate, quarts, out)?,
        }
        Ok(())
    }

    /// The quarts that the chunk at `position` stores.
    pub fn chunk(&mut self, position: [i32; 2], out: &mut [u16]) -> Result<(), Error> {
        require_length(out, self.source.quarts_in_chunk())?;
        self.columns(Columns::new(position, 0, self.source.0.heights)?, out)
    }

    /// The biome of a block: the zoom over the quarts that chunks store. Nearby blocks are cheap.
    pub fn block(&mut self, block: [i32; 3]) -> Result<u16, Error> {
        let [x, y, z] = self.zoom.quart(block);
        let height = self.source.0.heights.nearest(y);
        Ok(self.stored_column([x, z])?[height])
    }

    /// Gives `out` the quarts of the chunk at `position`, and those that its neighbours store next to it.
    pub fn surround(&mut self, position: [i32; 2], out: &mut Surroundings) -> Result<(), Error> {
        let parts = &*self.source.0;
        let columns = Columns::new(position, 1, parts.heights)?;
        let height = parts.heights.count;
        let is_plain = parts.form == Form::Plain;
        let quarts = out.begin(columns, self.zoom, parts.simd);

        // The columns that only their own chunk can settle.
        let mut is_open = [is_plain; SIDE * SIDE];
        if !is_plain {
            self.columns(columns, quarts)?;
            for (is_open, found) in is_open.iter_mut().zip(self.climate.found().chunks(height)) {
                *is_open = found.iter().fold(false, |any, found| any | found.is_contested);
            }
        }
        for (([x, _, z], column), is_open) in columns.feet().zip(quarts.chunks_mut(height)).zip(is_open) {
            if is_open && (is_plain || [x >> 2, z >> 2] != position) {
                column.copy_from_slice(self.stored_column([x, z])?);
            }
        }
        out.finish();
        Ok(())
    }

    fn stored_column(&mut self, [x, z]: [i32; 2]) -> Result<&[u16], Error> {
        let position = [x >> 2, z >> 2];
        let [across, along] = position.map(|at| at.rem_euclid(KEPT_SIDE as i32) as usize);
        let slot = across + KEPT_SIDE * along;
        if self.kept[slot].position != Some(position) {
            let mut quarts = std::mem::take(&mut self.kept[slot]).quarts;
            quarts.resize(self.source.quarts_in_chunk(), 0);
            self.chunk(position, &mut quarts)?;
            self.kept[slot] = KeptChunk { position: Some(position), quarts };
        }
        let height = self.source.0.heights.count;
        let column = ((x & 3) + 4 * (z & 3)) as usize;
        Ok(&self.kept[slot].quarts[column * height..][..height])
    }

    fn columns(&mut self, columns: Columns, out: &mut [u16]) -> Result<(), Error> {
        let varies_with_y = match &self.source.0.rule {
            Rule::Climate(climate) => {
                return climate.columns(&mut self.context, &mut self.climate, columns, out);
            }
            Rule::End(end) => end.varies_with_y,
            Rule::Fixed | Rule::Checkerboard { .. } => false,
        };
        // The other sources have nothing but single look-ups. One layer of them may serve for all.
        let height = columns.heights.count;
        let layers = if varies_with_y { height } else { 1 };
        let layer = |rise: usize| columns.feet().map(move |[x, y, z]| [x, y + rise as i32, z]);
        let quarts: Vec<_> = (0..layers).flat_map(layer).collect();
        let mut biomes = vec![0; quarts.len()];
        self.look_up_many(&quarts, &mut biomes)?;
        for (column, out) in out.chunks_mut(height).enumerate() {
            out.fill(biomes[column]);
            for (out, layer) in out.iter_mut().zip(biomes.chunks(columns.side.pow(2))) {
                *out = layer[column];
            }
        }
        Ok(())
    }
}

impl Clone for BiomeFinder {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.source.clone(), self.seeded.clone(), self.world_seed);
        clone.set_cancel_flag(self.cancel_flag.clone());
        clone
    }
}

pub(super) fn require_length(out: &[u16], needed: usize) -> Result<(), Error> {
    match out.len() {
        given if given == needed => Ok(()),
        given => {
            Err(Error::Request(format!("the buffer holds {given} biomes, but there are {needed} quarts")))
        }
    }
}
