//! Sums of octaves, one scalar sample at a time.

use std::array::from_fn;

use orogen_frontend::density::graph::{BlendedNoise, Era, NodeId, NoiseId, ShiftKind};
use orogen_frontend::density::noise::{BlendedStacks, Layer, SECOND_SET};

use super::math::{clamp, clerp, fdiv, lerp};
use super::place::Path;
use super::walk::{Step, Visit, Walk};
use crate::noise::{Octave, ValueNoise};

impl Walk<'_> {
    pub(super) fn noise(
        &mut self,
        this: &Visit,
        noise: NoiseId,
        scale: [f64; 3],
        shift: [Option<NodeId>; 3],
    ) -> Step<f64> {
        let block = this.at.wrapped().map(f64::from);
        let mut position: [f64; 3] = from_fn(|axis| block[axis] * scale[axis]);
        let is_plus_zero = |node| self.constant(node).is_some_and(|value| value.to_bits() == 0);
        let unshifted = match self.graph.era {
            Era::Modern => shift.iter().all(|shift| shift.is_none_or(is_plus_zero)),
            Era::Old => shift == [None; 3],
        };
        if !unshifted {
            for (coordinate, shift) in position.iter_mut().zip(shift) {
                *coordinate += shift.map_or(Ok(0.0), |shift| self.child(this, shift))?;
            }
        } else if let Path::Volume(_) = this.at.path {
            let layers = &self.reference.stacks[noise][0];
            let octaves = self.env.tables.noise(noise);
            let position = |layer: &Layer| {
                let scale = at_frequency(scale, layer);
                from_fn(|axis| block[axis] * scale[axis])
            };
            return Ok(modern_stack(layers, octaves, position).into());
        }
        Ok(self.noise_at(noise, position))
    }

    pub(super) fn shift(&self, kind: ShiftKind, noise: NoiseId, block: [i32; 3]) -> f64 {
        let [x, y, z] = block.map(|coordinate| f64::from(coordinate) / 4.0);
        let position = match kind {
            ShiftKind::Shift => [x, y, z],
            ShiftKind::ShiftA => [x, 0.0, z],
            ShiftKind::ShiftB => [z, x, 0.0],
        };
        self.noise_at(noise, position) * 4.0
    }

    pub(super) fn noise_at(&self, noise: NoiseId, position: [f64; 3]) -> f64 {
        let stacks = &self.reference.stacks[noise];
        let octaves = self.env.tables.noise(noise);
        match self.graph.era {
            Era::Modern => modern_stack(&stacks[0], octaves, |layer| at_frequency(position, layer)).into(),
            Era::Old => {
                let first = old_stack(&stacks[0], octaves, position);
                let second = old_stack(&stacks[1], octaves, position.map(|c| c * SECOND_SET));
                (first + second) * self.reference.old_scales[noise]
            }
        }
    }

    pub(super) fn blended_noise(&self, node: NodeId, fields: &BlendedNoise, block: [i32; 3]) -> f64 {
        let BlendedStacks { low, high, selector, xz, y } = &self.reference.blended[&node];
        let octaves = self.env.tables.blended();
        let scale = [*xz, *y, *xz];
        let factor = [fields.xz_factor, fields.y_factor, fields.xz_factor];
        let [width, height] = fields.cell.unwrap_or([1, 1]);
        let index: [f64; 3] = from_fn(|axis| fdiv(block[axis], [width, height, width][axis]).into());
        let position = from_fn(|axis| index[axis] * scale[axis]);
        let selector_position = from_fn(|axis| match (self.graph.era, fields.cell) {
            (Era::Old, None) => position[axis] / factor[axis],
            _ => index[axis] * (scale[axis] / factor[axis]),
        });

        if self.graph.era == Era::Old {
            let t = (old_stack(selector, octaves, selector_position) / 10.0 + 1.0) / 2.0;
            let low = if t >= 1.0 { 0.0 } else { old_stack(low, octaves, position) };
            let high = if t <= 0.0 { 0.0 } else { old_stack(high, octaves, position) };
            return clerp(t, low / 512.0, high / 512.0) / 128.0;
        }
        let stack = |layers, position| modern_stack(layers, octaves, |layer| at_frequency(position, layer));
        f64::from(match clamp(stack(selector, selector_position) + 0.5, 0.0, 1.0) {
            0.0 => stack(low, position),
            1.0 => stack(high, position),
            t => lerp(t, stack(low, position), stack(high, position)),
        })
    }

    pub(super) fn islands(&self, x: i32, z: i32) -> f64 {
        let islands = self.env.tables.islands();
        match self.graph.era {
            Era::Modern => islands.reference::<f32>(x, z).into(),
            Era::Old => islands.reference::<f64>(x, z),
        }
    }

    pub(super) fn value_noise(
        &mut self,
        this: &Visit,
        name: &str,
        period: f64,
        shift: [Option<NodeId>; 2],
    ) -> Step<f64> {
        let [x, _, z] = this.at.wrapped();
        let mut position = [x, z].map(|coordinate| f64::from(coordinate) / period);
        for (coordinate, shift) in position.iter_mut().zip(shift) {
            if let Some(shift) = shift {
                *coordinate += self.child(this, shift)?;
            }
        }
        Ok(ValueNoise::new(self.env.tables.seed(), name).sample(position[0], position[1]).into())
    }
}

fn at_frequency([x, y, z]: [f64; 3], layer: &Layer) -> [f64; 3] {
    [x * layer.xz_frequency, y * layer.y_frequency, z * layer.xz_frequency]
}

fn modern_stack(layers: &[Layer], octaves: &[Octave], position: impl Fn(&Layer) -> [f64; 3]) -> f32 {
    layers.iter().fold(0.0, |sum, layer| {
        sum + layer.weight as f32 * octaves[layer.octave as usize].sample::<f32>(position(layer), layer.smear)
    })
}

fn old_stack(layers: &[Layer], octaves: &[Octave], position: [f64; 3]) -> f64 {
    layers.iter().fold(0.0, |sum, layer| {
        let octave = octaves[layer.octave as usize].sample::<f64>(at_frequency(position, layer), layer.smear);
        sum + (layer.weight * octave) * layer.falloff
    })
}
