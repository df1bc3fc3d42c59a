//! The noise step as the game has it: every density, and one block at a time.

use orogen_frontend::block::BlockId;
use orogen_frontend::terrain::VeinTest;
use orogen_runtime::random::Source;
use orogen_runtime::{Context, Error, Sampler, Volume};

use super::veins::{OLD_GAP, SOLIDITY, Test, Vein, old_richness, old_strength};
use super::{Extras, NoiseWorker};
use crate::minecraft::aquifer::Asker;
use crate::minecraft::planes::Material;
use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::workspace::Workspace;

/// A vein, and the two functions of its [`Test`] at every block of a volume.
struct SampledVein<'a> {
    vein: &'a Vein,
    first: Vec<f64>,
    second: Vec<f64>,
}

impl NoiseWorker {
    pub(super) fn run_plainly(
        &mut self,
        chunk: &mut ProtoChunk,
        volume: &Volume,
        extras: Extras,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let heights = volume.min()[1]..volume.min()[1] + volume.size()[1] as i32;
        self.plain_aquifer.begin(chunk.position(), heights.clone(), workspace)?;
        let densities = fill(&self.density, volume, &mut workspace.context)?;
        let mut veins = Vec::new();
        for vein in self.veins.veins.iter().filter(|_| extras.veins) {
            let (Test::Toggle { toggle: first, ridged: second, .. }
            | Test::Density { density: first, richness: second }) = &vein.test;
            let first = fill(first, volume, &mut workspace.context)?;
            let second = fill(second, volume, &mut workspace.context)?;
            veins.push(SampledVein { vein, first, second });
        }

        let blocks = (0..256).flat_map(|column| heights.clone().map(move |y| (column, y)));
        for (index, (column, y)) in blocks.enumerate() {
            let block = chunk.block(column, y);
            let content = self.plain_aquifer.substance_at(block, densities[index], Asker::Fill, workspace)?;
            let mut id = content.fluid(y).map(|fluid| Material::of(fluid).block(&self.blocks));
            for vein in &veins {
                if id.is_none() {
                    let random = self.veins.random.at(block[0], y, block[2]);
                    id = vein.block_at(block, index, random, &mut workspace.context)?;
                }
            }
            chunk.set(column, y, id.unwrap_or(self.blocks.ground));
            if extras.fluid_ticks && content.needs_tick(y) {
                chunk.mark_fluid_tick(column, y);
            }
        }
        Ok(())
    }
}

fn fill(sampler: &Sampler, volume: &Volume, context: &mut Context) -> Result<Vec<f64>, Error> {
    let mut values = vec![0.0; volume.samples()];
    sampler.fill(context, volume, &mut values)?;
    Ok(values)
}

impl SampledVein<'_> {
    /// What the vein makes of a solid block, which is sample number `index` of the volume.
    fn block_at(
        &self,
        block: [i32; 3],
        index: usize,
        mut random: Source,
        context: &mut Context,
    ) -> Result<Option<BlockId>, Error> {
        let Vein { test, gap, blocks, .. } = self.vein;
        let is_ore = match test {
            Test::Toggle { is_positive, heights, .. } => {
                let toggle = self.first[index];
                let ridged = self.second[index];
                if (toggle > 0.0) != *is_positive
                    || !heights.contains(&block[1])
                    || old_strength(toggle, block[1], heights) < VeinTest::LEAST_STRENGTH.into()
                    || random.float() > SOLIDITY
                    || ridged >= 0.0
                {
                    return Ok(None);
                }
                f64::from(random.float()) < old_richness(toggle)
                    && gap.sample(context, block)? > OLD_GAP.into()
            }
            Test::Density { .. } => {
                let density = self.first[index];
                let richness = self.second[index];
                if density <= 0.0 || f64::from(random.float()) > density {
                    return Ok(None);
                }
                f64::from(random.float()) < richness && gap.sample(context, block)? < 0.0
            }
        };
        Ok(Some(match is_ore {
            true if random.float() < blocks.raw_chance => blocks.raw,
            true => blocks.ore,
            false => blocks.filler,
        }))
    }
}
