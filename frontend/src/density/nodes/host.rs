//! The nodes whose values the host supplies: the game's four hooks, and the types that a host registers.
//!
//! Before 26.3, the game puts a constant in place of a hook that is absent, and so declares a narrower range.

use orogen_ir::{Axes, CallTarget, Callee, EVERYWHERE, Expr, Interval, Type, bounds_of};

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{Era, Graph, NodeId};
use crate::density::host::{Hook, HookSet};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::BlendAlpha {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let is_constant = ranges.graph.era == Era::Old && !ranges.hooks.blend_alpha;
        if is_constant { Range::at(1.0) } else { Range::new(0.0, 1.0) }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([0.0, 1.0])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        Facts { hooks: HookSet { blend_alpha: true, ..inherited.hooks }, ..inherited }
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering.hook(Hook::BlendAlpha, Axes::XZ, env, &[]).unwrap_or_else(|| lowering.number(1.0))
    }
}

impl Rules for row::BlendOffset {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let is_constant = ranges.graph.era == Era::Old && !ranges.hooks.blend_offset;
        if is_constant { Range::at(0.0) } else { Range::ALL }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::NUMBER
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        Facts { hooks: HookSet { blend_offset: true, ..inherited.hooks }, ..inherited }
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering.hook(Hook::BlendOffset, Axes::XZ, env, &[]).unwrap_or_else(|| lowering.number(0.0))
    }
}

impl Rules for row::Beardifier {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let is_constant = ranges.graph.era == Era::Old && !ranges.hooks.beardifier;
        if is_constant { Range::at(0.0) } else { Range::ALL }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::NUMBER
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        Facts { hooks: HookSet { beardifier: true, ..inherited.hooks }, ..inherited }
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering.hook(Hook::Beardifier, Axes::XYZ, env, &[]).unwrap_or_else(|| lowering.number(0.0))
    }
}

impl Rules for row::BlendDensity {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        match ranges.graph.era {
            Era::Modern => ranges[self.input],
            Era::Old => Range::ALL,
        }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::NUMBER
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        Facts { hooks: HookSet { blend_density: true, ..inherited.hooks }, ..inherited }
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering
            .hook(Hook::BlendDensity, Axes::XYZ, env, &[self.input])
            .unwrap_or_else(|| lowering.value(self.input, env))
    }
}

impl Rules for row::Host {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let children: Vec<_> = self.children.iter().map(|&child| ranges[child].ends()).collect();
        let [lo, hi] = self.function.range(&children);
        ranges.rounded(Range::new(lo, hi))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let interval = |&child: &NodeId| match bounds[child] {
            Bounds { lo, hi, may_be_nan: false } => Interval::enclose(lo, hi),
            _ => Interval::UNKNOWN,
        };
        let children: Vec<Interval> = self.children.iter().map(interval).collect();
        Bounds::around(bounds_of(&*self.function, Type::F64, EVERYWHERE, &children).ends())
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let callee = Callee {
            name: self.type_id.clone(),
            target: CallTarget::Function(self.function.clone()),
            inputs: self.children.len(),
            has_bounds: true,
        };
        lowering.call(callee, self.function.axes(), env, &self.children)
    }
}
