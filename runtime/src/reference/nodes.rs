//! The value of each node type. Values travel as `f64`, which holds a modern `f32` exactly.

use orogen_frontend::axes::Axis;
use orogen_frontend::density::graph::{CacheKind, Era, ModPositionKind, Mode, Node, NodeId, UnaryKind};
use orogen_frontend::density::host::{Batch, NodeFunction};

use super::math::{clamp, ifloor, unary};
use super::place::Path;
use super::walk::{Step, Visit, Walk};
use super::{modern, old};
use crate::Field;

impl Walk<'_> {
    pub(super) fn value(&mut self, this: &Visit) -> Step<f64> {
        let graph = self.graph;
        let hooks = self.env.hooks;
        let modern = graph.era == Era::Modern;
        let block = this.at.wrapped();
        let [x, y, z] = block;
        let value = match graph.nodes()[this.node] {
            Node::Constant(value) => value,
            Node::Reference { target, .. } => self.child(this, target)?,

            Node::BlendAlpha => hook(hooks.blend_alpha.as_deref(), [x, 0, z], 1.0),
            Node::BlendOffset => hook(hooks.blend_offset.as_deref(), [x, 0, z], 0.0),
            Node::Beardifier => hook(hooks.beardifier.as_deref(), block, 0.0),
            Node::BlendDensity(input) => {
                let v = self.child(this, input)?;
                hooks.blend_density.as_ref().map_or(v, |blend| blend(block, v))
            }

            Node::Noise { noise, xz_scale, y_scale, shift } => {
                self.noise(this, noise, [xz_scale, y_scale, xz_scale], shift)?
            }
            Node::Shift(kind, noise) => self.shift(kind, noise, block),
            Node::WeirdScaledSampler { input, noise, mapper } => {
                let rarity = old::rarity(mapper, self.child(this, input)?);
                rarity * self.noise_at(noise, block.map(|c| f64::from(c) / rarity)).abs()
            }
            Node::BlendedNoise(fields) => self.blended_noise(this.node, &fields, block),
            Node::EndOuterIslands | Node::EndIslands => self.islands(x, z),
            Node::ValueNoise { ref name, period, shift } => self.value_noise(this, name, period, shift)?,

            Node::DistanceToPoint { point, metric } => modern::distance(point, metric, block).into(),
            Node::Gradient(gradient) => modern::gradient(&gradient, block).into(),
            Node::YClampedGradient { from_y, to_y, from_value, to_value } => {
                old::gradient([from_y, to_y], [from_value, to_value], y)
            }

            Node::Unary(kind, input) if modern => unary(kind, self.child(this, input)? as f32).into(),
            Node::Unary(kind, input) => unary(kind, self.child(this, input)?),
            Node::Binary(kind, left, right) if modern => self.modern_binary(this, kind, left, right)?.into(),
            Node::Binary(kind, left, right) => self.old_binary(this, kind, left, right)?,
            Node::Round { kind, input, multiple } => {
                let v = self.child(this, input)?;
                let m = multiple.map_or(Ok(1.0), |multiple| self.child(this, multiple))?;
                modern::round(kind, v as f32, m as f32).into()
            }
            Node::Pow { base, exponent } => self.pow(this, base, exponent)?.into(),
            Node::Lerp { alpha, first, second } => self.lerp(this, alpha, first, second)?.into(),
            Node::Clamp { input, min, max } => clamp(self.child(this, input)?, min, max),
            Node::Narrow(input) => (self.child(this, input)? as f32).into(),
            Node::Slide { input, ref slides } => old::slide(slides, self.child(this, input)?, y),

            Node::ModPosition(ModPositionKind::X) => x.into(),
            Node::ModPosition(ModPositionKind::Z) => z.into(),
            Node::ModPosition(ModPositionKind::Radius) => {
                (f64::from(x) * f64::from(x) + f64::from(z) * f64::from(z)).sqrt()
            }
            Node::ModSubtract { left, right } => self.child(this, left)? - self.child(this, right)?,
            Node::ModSignum(input) => unary(UnaryKind::Sign, self.child(this, input)?),
            Node::ModSqrt { input, fallback } => match self.child(this, input)? {
                v if v < 0.0 => fallback.map_or(Ok(0.0), |fallback| self.child(this, fallback))?,
                v => v.sqrt(),
            },
            Node::ModDiv { numerator, denominator, fallback, limits } => {
                match self.child(this, denominator)? {
                    0.0 => fallback.map_or(Ok(0.0), |fallback| self.child(this, fallback))?,
                    divisor => {
                        let quotient = self.child(this, numerator)? / divisor;
                        let quotient = if modern { (quotient as f32).into() } else { quotient };
                        limits.map_or(quotient, |limits| clamp(quotient, limits.min, limits.max))
                    }
                }
            }

            Node::RangeChoice { input, min_inclusive, max_exclusive, when_in_range, when_out_of_range } => {
                let v = self.child(this, input)?;
                let inside = min_inclusive <= v && v < max_exclusive;
                self.child(this, if inside { when_in_range } else { when_out_of_range })?
            }
            Node::IntervalSelect { input, ref thresholds, ref functions } => {
                let v = self.child(this, input)?;
                let index = thresholds.iter().position(|&threshold| v < threshold);
                self.child(this, functions[index.unwrap_or(thresholds.len())])?
            }
            Node::Spline { spline, limits } => {
                let v = self.spline(this, spline)?.into();
                limits.map_or(v, |limits| clamp(v, limits.min, limits.max))
            }
            Node::TerrainShaperSpline { expansion, .. } => self.child(this, expansion)?,

            Node::Cache(CacheKind::Flat, input) if this.at.path != Path::Old(Mode::Bare) => {
                self.child_at(this, input, this.at.probe([x & !3, 0, z & !3]))?
            }
            Node::Cache(_, input) | Node::NumberedCache { input, .. } => self.child(this, input)?,
            Node::Slice { axis, coordinate, input } => {
                self.child_at(this, input, this.at.sliced(axis, coordinate))?
            }
            Node::Interpolated { input, cell_size_xz, cell_size_y } => {
                self.interpolated(this, input, [cell_size_xz, cell_size_y, cell_size_xz].map(i64::from))?
            }
            Node::FindTopSurface { density, upper_bound, lower_bound, cell_height } => {
                self.find_top_surface(this, density, upper_bound, lower_bound, cell_height)?.into()
            }
            Node::Host { ref function, ref children, .. } => self.host(this, &**function, children)?,
        };
        // Only hooks, hosts, a mod's types, value noise and heights are not `f32` already.
        Ok(if modern { (value as f32).into() } else { value })
    }

    fn find_top_surface(
        &mut self,
        this: &Visit,
        density: NodeId,
        upper_bound: NodeId,
        lower_bound: i32,
        cell_height: i32,
    ) -> Step<i32> {
        let cells = match self.graph.era {
            Era::Modern => {
                let upper = self.child_at(this, upper_bound, this.at.sliced(Axis::Y, 0))?;
                ifloor(upper as f32 / cell_height as f32)
            }
            Era::Old => ifloor(self.child(this, upper_bound)? / f64::from(cell_height)),
        };
        let [x, _, z] = this.at.wrapped();
        let mut y = cells.wrapping_mul(cell_height);
        if y <= lower_bound {
            return Ok(lower_bound);
        }
        while y >= lower_bound {
            if self.child_now(this, density, this.at.probe([x, y, z]))? > 0.0 {
                return Ok(y);
            }
            y = y.wrapping_sub(cell_height);
        }
        Ok(lower_bound)
    }

    fn host(&mut self, this: &Visit, function: &dyn NodeFunction, children: &[NodeId]) -> Step<f64> {
        let values = children.iter().map(|&child| self.child(this, child)).collect::<Step<Vec<_>>>()?;
        let block = this.at.wrapped();
        let block = Axis::ALL.map(|axis| if function.axes().has(axis) { block[axis as usize] } else { 0 });
        let mut out = [0.0];
        function.evaluate(&Batch::new(self.env.tables.seed(), &[block], &values), &mut out);
        Ok(out[0])
    }
}

fn hook(field: Option<&dyn Field>, block: [i32; 3], default: f64) -> f64 {
    field.map_or(default, |field| field.sample(block))
}
