//! Each test, for a whole stretch at once. Sums wrap as the game's do.

use orogen_ir::{BitsOp, CompareOp, Expr, IntOp};

use super::{Ask, Gate, Lowering};
use crate::material::{Gradient, Line, NoiseThreshold, StoneDepth, Test};

/// Where a test holds.
enum Holds {
    /// At every block or at none, as this mask says.
    Alike(Expr),
    /// At the pending blocks that are in this set.
    In(Expr),
    /// At those that are not.
    Outside(Expr),
}

impl Lowering<'_> {
    /// The pending blocks that pass `test`, or those that fail it.
    pub(super) fn narrow(&mut self, test: &Test, is_inverted: bool) -> Expr {
        let holds = self.test(test);
        let none = self.dag.no_bits();
        match (holds, is_inverted) {
            (Holds::Alike(mask), false) => self.dag.select(mask, self.pending, none),
            (Holds::Alike(mask), true) => self.dag.select(mask, none, self.pending),
            (Holds::In(set), false) | (Holds::Outside(set), true) => {
                self.dag.bits(BitsOp::And, self.pending, set)
            }
            (Holds::In(set), true) | (Holds::Outside(set), false) => {
                self.dag.bits(BitsOp::AndNot, self.pending, set)
            }
        }
    }

    fn test(&mut self, test: &Test) -> Holds {
        match *test {
            Test::Biome(ref biomes) => {
                let is_near = self.gate(Gate::Biomes(biomes.clone()));
                Holds::In(self.ask_if(is_near, Ask::InBiomes(biomes.clone()), self.pending))
            }
            Test::Noise(threshold) if threshold.is_3d => {
                Holds::In(self.ask(Ask::InRange(threshold), self.pending))
            }
            Test::Noise(threshold) => self.column_noise_in(threshold),
            Test::YAbove(line) => {
                let start = self.dag.integer(line.offset);
                self.above(line, start)
            }
            Test::Water(line) => self.water(line),
            Test::StoneDepth(depth) => self.stone_depth(depth),
            Test::Gradient(gradient) => self.gradient(gradient),
            Test::AbovePreliminarySurface => {
                let floor = self.dag.input(self.inputs.surface_floor);
                Holds::In(self.heights_from(floor))
            }
            Test::Hole => {
                let depth = self.dag.input(self.inputs.depth);
                Holds::Alike(self.dag.compare(CompareOp::Le, depth, 0))
            }
            Test::Steep => Holds::Alike(self.ask(Ask::Steep, self.pending)),
            Test::Cold => Holds::In(self.ask(Ask::Cold, self.pending)),
        }
    }

    /// The answer to `ask` if `is_needed`, and otherwise the empty set.
    fn ask_if(&mut self, is_needed: Expr, ask: Ask, blocks: Expr) -> Expr {
        let answer = self.ask(ask, blocks);
        let none = self.dag.no_bits();
        self.dag.branch(is_needed, answer, none)
    }

    /// The heights of the stretch from `y` up.
    fn heights_from(&mut self, y: Expr) -> Expr {
        let bottom = self.dag.input(self.inputs.bottom);
        self.dag.ramp(bottom, y)
    }

    fn column_noise_in(&mut self, threshold: NoiseThreshold) -> Holds {
        let value = self.ask(Ask::ColumnNoise(threshold.noise), self.pending);
        let reaches_min = self.dag.compare(CompareOp::Le, threshold.min, value);
        let within_max = self.dag.compare(CompareOp::Le, value, threshold.max);
        Holds::Alike(self.dag.and(reaches_min, within_max))
    }

    /// Where a block is at or above `line`, whose height at a surface depth of 0 is `start`.
    fn above(&mut self, line: Line, start: Expr) -> Holds {
        let mut height = start;
        if line.depth_multiplier != 0 {
            let depth = self.dag.input(self.inputs.depth);
            let shift = self.dag.int(IntOp::Mul, depth, line.depth_multiplier);
            height = self.dag.int(IntOp::Add, start, shift);
        }
        if !line.adds_stone_depth {
            return Holds::In(self.heights_from(height));
        }
        // Down a run the stone depth gains what y loses, so their sum is the same at every block.
        let bottom = self.dag.input(self.inputs.bottom);
        let from_floor = self.dag.input(self.inputs.from_floor);
        let sum = self.dag.int(IntOp::Add, bottom, from_floor);
        Holds::Alike(self.dag.compare(CompareOp::Le, height, sum))
    }

    fn water(&mut self, line: Line) -> Holds {
        let is_dry = self.dag.input(self.inputs.is_dry);
        let water = self.dag.input(self.inputs.water);
        let start = self.dag.int(IntOp::Add, water, line.offset);
        match self.above(line, start) {
            Holds::Alike(is_above) => Holds::Alike(self.dag.or(is_dry, is_above)),
            Holds::In(above) => Holds::In(self.dag.select(is_dry, self.pending, above)),
            Holds::Outside(_) => unreachable!("a line gives the heights above it"),
        }
    }

    fn stone_depth(&mut self, test: StoneDepth) -> Holds {
        let mut most = self.dag.integer(test.offset.wrapping_add(1));
        if test.adds_surface_depth {
            let depth = self.dag.input(self.inputs.depth);
            most = self.dag.int(IntOp::Add, most, depth);
        }
        if let Some((noise, range)) = test.secondary {
            let extra = self.ask(Ask::SecondaryDepth(noise, range), self.pending);
            most = self.dag.int(IntOp::Add, most, extra);
        }
        if test.from_ceiling {
            // `from_ceiling + i > most` is `from_ceiling − 1 + i ≥ most`.
            let from_ceiling = self.dag.input(self.inputs.from_ceiling);
            let under = self.dag.int(IntOp::Sub, from_ceiling, 1);
            Holds::Outside(self.dag.ramp(under, most))
        } else {
            // `from_floor − i ≤ most` is `most + i ≥ from_floor`.
            let from_floor = self.dag.input(self.inputs.from_floor);
            Holds::In(self.dag.ramp(most, from_floor))
        }
    }

    fn gradient(&mut self, gradient: Gradient) -> Holds {
        // No block is anywhere near the greatest integer, so saturating changes nothing.
        let first_in_doubt = gradient.true_at_and_below.saturating_add(1);
        let start = self.dag.integer(first_in_doubt);
        let not_certain = self.heights_from(start);
        if gradient.false_at_and_above <= first_in_doubt {
            return Holds::Outside(not_certain);
        }
        let end = self.dag.integer(gradient.false_at_and_above);
        let failing = self.heights_from(end);
        let in_doubt = self.dag.bits(BitsOp::AndNot, not_certain, failing);
        let in_doubt = self.dag.bits(BitsOp::And, self.pending, in_doubt);
        let any_in_doubt = self.dag.any(in_doubt);
        let lucky = self.ask_if(any_in_doubt, Ask::Draw(gradient), in_doubt);
        Holds::Outside(self.dag.bits(BitsOp::AndNot, not_certain, lucky))
    }
}
