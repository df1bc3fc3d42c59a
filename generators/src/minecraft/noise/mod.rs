//! The noise step: from densities to ground, seas, aquifers and ore veins.
//!
//! The fast form asks the final density only for its sign, as columns of bits, and works on those bits. Exact
//! densities are computed for the few blocks where an aquifer may build a barrier.

mod plain;
mod veins;

use orogen_frontend::terrain::FillBlocks;
use orogen_runtime::random::Factory;
use orogen_runtime::{Error, LayerBits, Query, Sampler, Simd, Volume};

use self::veins::Veins;
pub(super) use self::veins::{Vein, VeinFinder};
use super::aquifer::{Aquifer, Asker, PlainAquifer};
use super::planes::Planes;
use super::probe::sampler;
use super::proto::ProtoChunk;
use super::words::words;
use super::workspace::Workspace;
use super::{Form, Terrain};

/// What the noise step does besides ground and fluids.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub veins: bool,
    pub fluid_ticks: bool,
}

/// One worker's noise step. Carvers and maps borrow its aquifers and its planes.
pub(super) struct NoiseWorker {
    form: Form,
    simd: Simd,
    blocks: FillBlocks,
    veins: Veins,
    pub density: Sampler,
    pub planes: Planes,
    pub aquifer: Aquifer,
    pub plain_aquifer: PlainAquifer,
}

impl NoiseWorker {
    /// `root` is the dimension's random factory.
    pub fn new(terrain: &Terrain, root: Factory) -> Self {
        Self {
            form: terrain.form(),
            simd: terrain.simd(),
            blocks: terrain.graph().fill_blocks,
            veins: Veins::new(terrain, root),
            density: sampler(terrain.program(), terrain.graph().density),
            planes: Planes::default(),
            aquifer: Aquifer::new(terrain, root),
            plain_aquifer: PlainAquifer::new(terrain, root),
        }
    }

    pub fn prepare(&self, extras: Extras, workspace: &mut Workspace) -> Result<(), Error> {
        self.density.prepare(&mut workspace.context, Query::Solid)?;
        self.aquifer.prepare(Asker::Fill, workspace)?;
        if extras.veins { self.veins.prepare(&mut workspace.context) } else { Ok(()) }
    }

    /// Fills the blocks of `chunk` that are in `volume`, which is whole sections of it.
    pub fn run(
        &mut self,
        chunk: &mut ProtoChunk,
        volume: &Volume,
        extras: Extras,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        if self.form == Form::Plain {
            return self.run_plainly(chunk, volume, extras, workspace);
        }
        self.density.solid(&mut workspace.context, volume, &mut self.planes.solid)?;
        self.aquifer.flood(Asker::Fill, volume, &mut self.planes, workspace)?;
        let lowest_layer = (volume.min()[1] - chunk.min_y()) as usize / 16;
        self.simd.vectorised(
            #[inline(always)]
            |_| {
                for (material, plane) in self.planes.planes() {
                    for layer in 0..plane.layers() {
                        if plane.layer(layer) != LayerBits::Uniform(false) {
                            let id = material.block(&self.blocks);
                            chunk.paint_layer(lowest_layer + layer, &words(plane, layer), id);
                        }
                    }
                }
            },
        );
        if extras.fluid_ticks {
            self.aquifer.find_ticks(&self.planes, workspace, |column, y| chunk.mark_fluid_tick(column, y))?;
        }
        if extras.veins {
            self.veins.place(chunk, volume, &self.planes.solid, workspace)?;
        }
        Ok(())
    }
}
