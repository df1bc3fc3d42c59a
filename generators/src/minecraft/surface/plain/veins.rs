//! What an `ore_vein` rule means, for one block.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use orogen_frontend::block::BlockId;
use orogen_frontend::density::graph::{Mode, NodeId};
use orogen_frontend::material::Vein;
use orogen_runtime::{Context, Error, Sampler, Volume};

use super::{Occasion, Plain};
use crate::minecraft::proto::column_of;
use crate::minecraft::surface::World;

/// The functions of veins over one chunk, each computed when it is first read.
pub(super) struct Volumes {
    volume: Option<Volume>,
    values: BTreeMap<NodeId, Vec<f32>>,
}

impl Volumes {
    pub fn new(volume: Option<Volume>) -> Self {
        Self { volume, values: BTreeMap::new() }
    }

    /// A block of a pillar may be outside the volume, and is then read as a point.
    fn read(
        &mut self,
        world: &World,
        function: NodeId,
        block: [i32; 3],
        context: &mut Context,
    ) -> Result<f32, Error> {
        let y = block[1];
        let rise =
            |volume: &Volume| u32::try_from(y - volume.min()[1]).ok().filter(|&rise| rise < volume.size()[1]);
        let Some((volume, rise)) = self.volume.as_ref().and_then(|volume| Some((volume, rise(volume)?)))
        else {
            return point(world, function, block, context);
        };
        let values = match self.values.entry(function) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut values = vec![0.0; volume.samples()];
                sampler(world, function).fill(context, volume, &mut values)?;
                place.insert(values)
            }
        };
        let column = column_of(block) as u32;
        Ok(values[(column * volume.size()[1] + rise) as usize])
    }
}

impl Plain<'_> {
    pub(super) fn vein(&mut self, vein: &Vein, block: [i32; 3]) -> Result<Option<BlockId>, Error> {
        let world = self.world;
        // The fast form borrows this one for its repairs, and may take a short cut.
        let is_fast_repair =
            world.step.compiled.is_some() && matches!(self.occasion, Occasion::Repair { .. });
        if is_fast_repair && !vein.barren.outside.contains(&block[1]) {
            return Ok(None);
        }
        vein_block(world, vein, block, &mut self.workspace.context, |function, context| {
            match &mut self.occasion {
                Occasion::Walk(volumes) => volumes.read(world, function, block, context),
                Occasion::Repair { .. } => {
                    let mut value = [0.0];
                    sampler(world, function).fill(
                        context,
                        &Volume::new(block, [1; 3], [1; 3])?,
                        &mut value,
                    )?;
                    Ok(value[0])
                }
            }
        })
    }
}

/// The vein's answer for a block that is outside the chunk's volume.
pub(in crate::minecraft::surface) fn vein_at_point(
    world: &World,
    vein: &Vein,
    block: [i32; 3],
    context: &mut Context,
) -> Result<Option<BlockId>, Error> {
    vein_block(world, vein, block, context, |function, context| point(world, function, block, context))
}

/// `read` gives the vein's density or its richness at the block.
fn vein_block(
    world: &World,
    vein: &Vein,
    block: [i32; 3],
    context: &mut Context,
    mut read: impl FnMut(NodeId, &mut Context) -> Result<f32, Error>,
) -> Result<Option<BlockId>, Error> {
    let density = read(vein.density, context)?;
    let mut random = world.veins.at(block[0], block[1], block[2]);
    if density <= 0.0 || random.float() > density {
        return Ok(None);
    }
    let is_rich = random.float() < read(vein.richness, context)?;
    let blocks = vein.blocks;
    if is_rich && point(world, vein.filler_gap, block, context)? < 0.0 {
        return Ok(Some(if random.float() < blocks.raw_chance { blocks.raw } else { blocks.ore }));
    }
    Ok(Some(blocks.filler))
}

fn point(world: &World, function: NodeId, block: [i32; 3], context: &mut Context) -> Result<f32, Error> {
    sampler(world, function).sample(context, block).map(|value| value as f32)
}

fn sampler(world: &World, function: NodeId) -> Sampler {
    world.step.program.sampler(function, Mode::Bare)
}
