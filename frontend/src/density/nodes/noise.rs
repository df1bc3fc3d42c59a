//! The nodes that sample a noise, and the End's islands.

use orogen_ir::{Axis, BinaryOp, Expr, Interval, Op, Type, UnaryOp};

use super::Rules;
use super::choice::interval_select;
use crate::density::advice::bounds::{Bounds, BoundsTable, FARTHEST_BLOCK};
use crate::density::graph::{Era, Graph, NodeId, RarityMapper, ShiftKind};
use crate::density::lower::stacks::Scales;
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

/// The `shift` types divide the position by this, and multiply the noise by it.
const SHIFT_SCALE: f64 = 4.0;
/// The End's islands have heights from −100 to 80, which the game maps by `(height − 8) / 128`.
const ISLANDS: Range = Range { lo: -0.84375, hi: 0.5625 };

impl Rules for row::Noise {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges.noises[self.noise]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let shifts: f64 = self.shift.into_iter().flatten().map(|shift| bounds[shift].size()).sum();
        let farthest = FARTHEST_BLOCK * (self.xz_scale.abs() + self.y_scale.abs()) + shifts;
        bounds.noise(self.noise, farthest)
    }

    fn facts(&self, graph: &Graph, inherited: Facts) -> Facts {
        Facts { paths_differ: inherited.paths_differ || self.rounds_by_path(graph), ..inherited }
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let scales = Scales { xz: self.xz_scale, y: self.y_scale };
        let is_modern = lowering.graph.era == Era::Modern;
        let adds_shifts = !is_modern || self.is_shifted(lowering.graph);
        let scales_frequencies = is_modern && env.on_grid && self.rounds_by_path(lowering.graph);
        let at = Axis::ALL.map(|axis| {
            // A zero stays with the coordinate, so that the noise is seen not to depend on it.
            let scale = if scales_frequencies && scales.of(axis) != 0.0 { 1.0 } else { scales.of(axis) };
            let coordinate = lowering.scaled(env.coordinate(axis), scale);
            add_shift(lowering, coordinate, self.shift[axis as usize].filter(|_| adds_shifts), env)
        });
        lowering.noise(self.noise, at, if scales_frequencies { scales } else { Scales::ONE })
    }
}

impl row::Noise {
    /// Whether it has a shift other than the constant +0.
    fn is_shifted(&self, graph: &Graph) -> bool {
        self.shift.into_iter().flatten().any(|shift| graph.literal(shift).map(f64::to_bits) != Some(0))
    }

    /// Whether 26.3's two paths round differently. Without shifts, a volume multiplies each frequency by the
    /// scale first, where a point multiplies the coordinate by it.
    fn rounds_by_path(&self, graph: &Graph) -> bool {
        let is_exact = scales_exactly(self.xz_scale) && scales_exactly(self.y_scale);
        !is_exact && !self.is_shifted(graph)
    }
}

/// Whether multiplying by `scale` is exact for every coordinate and frequency, in either order.
fn scales_exactly(scale: f64) -> bool {
    /// Scales that are far from making a product overflow, or making it subnormal.
    const MODERATE: std::ops::Range<f64> = 1e-100..1e100;
    const FRACTION_BITS: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;
    let is_power_of_two = scale.to_bits() & FRACTION_BITS == 0;
    scale == 0.0 || (is_power_of_two && MODERATE.contains(&scale.abs()))
}

fn add_shift(lowering: &mut Lowering<'_>, coordinate: Expr, shift: Option<NodeId>, env: Env) -> Expr {
    let Some(shift) = shift else { return coordinate };
    let shift = lowering.dag.convert(Type::F64, lowering.value(shift, env));
    lowering.dag.binary(BinaryOp::Add, coordinate, shift)
}

impl Rules for row::Shift {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let noise = ranges.noises[self.noise];
        ranges.rounded(Range::new(noise.lo * SHIFT_SCALE, noise.hi * SHIFT_SCALE))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds.noise(self.noise, FARTHEST_BLOCK).rising(|value| value * SHIFT_SCALE)
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let [x, y, z] = env.at.map(|coordinate| lowering.scaled(coordinate, 1.0 / SHIFT_SCALE));
        let zero = lowering.dag.constant(Type::F64, 0.0);
        let at = match self.kind {
            ShiftKind::Shift => [x, y, z],
            ShiftKind::ShiftA => [x, zero, z],
            ShiftKind::ShiftB => [z, x, zero],
        };
        let value = lowering.noise(self.noise, at, Scales::ONE);
        lowering.dag.binary(BinaryOp::Mul, value, SHIFT_SCALE)
    }
}

/// How the input of a `weird_scaled_sampler` picks the size of its noise.
pub(crate) struct Rarities {
    pub thresholds: &'static [f64],
    /// One for each threshold that the input may be below, and then one for the rest. They rise.
    pub sizes: &'static [f64],
}

impl Rarities {
    /// These are the extremes of both mappers.
    const SMALLEST: f64 = 0.5;
    const LARGEST: f64 = 3.0;

    pub fn of(mapper: RarityMapper) -> Self {
        match mapper {
            RarityMapper::Type1 => Self { thresholds: &[-0.5, 0.0, 0.5], sizes: &[0.75, 1.0, 1.5, 2.0] },
            RarityMapper::Type2 => {
                Self { thresholds: &[-0.75, -0.5, 0.5, 0.75], sizes: &[0.5, 0.75, 1.0, 2.0, 3.0] }
            }
        }
    }
}

impl Rules for row::WeirdScaledSampler {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let Rarities { thresholds, sizes } = Rarities::of(self.mapper);
        let largest = sizes[thresholds.len()];
        Range::new(0.0, largest * ranges.noises[self.noise].hi)
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let noise = bounds.noise(self.noise, FARTHEST_BLOCK / Rarities::SMALLEST);
        Bounds { lo: 0.0, hi: noise.hi * Rarities::LARGEST, ..noise }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    /// Each size is a branch of its own, because noise is far cheaper on a regular grid.
    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let Rarities { thresholds, sizes } = Rarities::of(self.mapper);
        let block = env.at.map(|coordinate| lowering.scaled(coordinate, 1.0));
        let sample = |&size: &f64| {
            let at = block.map(|coordinate| lowering.dag.binary(BinaryOp::Div, coordinate, size));
            let value = lowering.noise(self.noise, at, Scales::ONE);
            let magnitude = lowering.dag.unary(UnaryOp::Abs, value);
            lowering.dag.binary(BinaryOp::Mul, magnitude, size)
        };
        let samples: Vec<Expr> = sizes.iter().map(sample).collect();
        let input = lowering.value(self.input, env);
        interval_select(lowering.dag, input, thresholds, &samples)
    }
}

impl Rules for row::ValueNoise {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::new(0.0, 1.0)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([0.0, 1.0])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let [shift_x, shift_z] = self.shift;
        let at = [(Axis::X, shift_x), (Axis::Z, shift_z)].map(|(axis, shift)| {
            let block = lowering.scaled(env.coordinate(axis), 1.0);
            let coordinate = lowering.dag.binary(BinaryOp::Div, block, self.period);
            add_shift(lowering, coordinate, shift, env)
        });
        let name = lowering.name(&self.name);
        let value = lowering.dag.opaque(Op::ValueNoise(name), Type::F32, &at, Interval::new(0.0, 1.0));
        lowering.dag.convert(lowering.float, value)
    }
}

impl Rules for row::EndOuterIslands {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        ISLANDS
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([ISLANDS.lo, ISLANDS.hi])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        islands(lowering, env, Interval::new(ISLANDS.lo, ISLANDS.hi))
    }
}

/// Far out, an integer overflows in the game, and leaves rings in which this is NaN.
impl Rules for row::EndIslands {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        ISLANDS
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds { lo: ISLANDS.lo, hi: ISLANDS.hi, may_be_nan: true }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        islands(lowering, env, Interval::UNKNOWN)
    }
}

fn islands(lowering: &mut Lowering<'_>, env: Env, bounds: Interval) -> Expr {
    let column = [env.coordinate(Axis::X), env.coordinate(Axis::Z)];
    lowering.dag.opaque(Op::Islands, lowering.float, &column, bounds)
}
