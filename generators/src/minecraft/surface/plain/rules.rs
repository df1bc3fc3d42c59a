//! What each rule and each test means, for one block. Sums wrap as the game's do.

use orogen_frontend::block::BlockId;
use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::material::{Gradient, Line, Rule, RuleId, StoneDepth, Test};
use orogen_runtime::Error;

use super::{Block, Plain};
use crate::minecraft::math::remap;
use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::surface::is_steep;

impl Plain<'_> {
    /// The first rule that answers for `block`, and its answer. The trail then has the conditions over it.
    pub(super) fn answer(
        &mut self,
        chunk: &ProtoChunk,
        block: &Block,
    ) -> Result<Option<(RuleId, BlockId)>, Error> {
        let material = &self.world.step.material;
        // The rules that are still to be asked, the next one last, each with the number of conditions over it.
        let mut waiting = vec![(material.root, 0)];
        while let Some((rule, conditions)) = waiting.pop() {
            self.budget.spend(1)?;
            self.trail.truncate(conditions);
            let answer = match &material.rules.rules[rule].meaning {
                Rule::Block(state) => Some(*state),
                Rule::Bands(bands) => {
                    let offset = self.column_noise(bands.offset_noise, block)?;
                    Some(self.world.bands.block(bands, block.y, offset))
                }
                Rule::Vein(vein) => self.vein(&material.rules.veins[*vein], block.position())?,
                Rule::Sequence(rules) => {
                    waiting.extend(rules.iter().rev().map(|&rule| (rule, conditions)));
                    None
                }
                Rule::Condition(condition, then) => {
                    let passes = self.test(&material.rules.tests[condition.test].meaning, chunk, block)?;
                    if passes != condition.is_inverted {
                        self.trail.push(*condition);
                        waiting.push((*then, conditions + 1));
                    }
                    None
                }
            };
            if let Some(state) = answer {
                return Ok(Some((rule, state)));
            }
        }
        Ok(None)
    }

    fn test(&mut self, test: &Test, chunk: &ProtoChunk, block: &Block) -> Result<bool, Error> {
        let column = &block.column;
        Ok(match test {
            Test::Biome(biomes) => biomes.contains(self.biome(block.position())?),
            Test::Noise(range) => {
                let y = if range.is_3d { block.y } else { 0 };
                let value = self.noise(range.noise, [column.x, y, column.z].map(f64::from))?;
                range.min <= value && value <= range.max
            }
            Test::YAbove(line) => block.is_above(line, 0),
            Test::Water(line) => block.water.is_none_or(|water| block.is_above(line, water)),
            Test::StoneDepth(depth) => self.is_within(depth, block)?,
            Test::Gradient(gradient) => self.passes_gradient(gradient, block.position()),
            Test::AbovePreliminarySurface => block.y >= column.surface_floor,
            Test::Hole => column.depth <= 0,
            Test::Steep => {
                *self.steep.get_or_insert_with(|| is_steep(column.index, |neighbour| chunk.height(neighbour)))
            }
            Test::Cold => {
                let biome = self.biome(block.position())?;
                self.biomes.source().temperature(biome).is_cold_enough_to_snow(block.position())
            }
        })
    }

    fn is_within(&mut self, test: &StoneDepth, block: &Block) -> Result<bool, Error> {
        let stone_depth = if test.from_ceiling { block.from_ceiling } else { block.from_floor };
        let surface_depth = if test.adds_surface_depth { block.column.depth } else { 0 };
        let secondary_depth = match test.secondary {
            Some((noise, range)) => {
                remap(self.column_noise(noise, block)?, [-1.0, 1.0], [0.0, range.into()]) as i32
            }
            None => 0,
        };
        Ok(stone_depth
            <= [test.offset, surface_depth, secondary_depth].into_iter().fold(1, i32::wrapping_add))
    }

    fn passes_gradient(&self, gradient: &Gradient, [x, y, z]: [i32; 3]) -> bool {
        if y <= gradient.true_at_and_below {
            return true;
        }
        if y >= gradient.false_at_and_above {
            return false;
        }
        let ends = [gradient.true_at_and_below, gradient.false_at_and_above].map(f64::from);
        let draw = self.world.gradients[gradient.name].at(x, y, z).float();
        f64::from(draw) < remap(y.into(), ends, [1.0, 0.0])
    }

    fn column_noise(&mut self, noise: NoiseId, block: &Block) -> Result<f64, Error> {
        self.noise(noise, [block.column.x, 0, block.column.z].map(f64::from))
    }
}

impl Block {
    /// Whether it is at or above `line`, counted from the height `origin`.
    fn is_above(&self, line: &Line, origin: i32) -> bool {
        let stone_depth = if line.adds_stone_depth { self.from_floor } else { 0 };
        let shift = self.column.depth.wrapping_mul(line.depth_multiplier);
        self.y + stone_depth >= origin.wrapping_add(line.offset).wrapping_add(shift)
    }
}
