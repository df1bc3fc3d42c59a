//! The nodes that read their input somewhere else, or remember it: slices, caches, interpolation and searches.

use orogen_ir::{Axis, CacheShape, CompareOp, Corners, Descent, Expr, IntOp, Interpolation, Lattice};
use smallvec::smallvec;

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable, FARTHEST_BLOCK};
use crate::density::graph::{CacheKind, Era, Graph, Mode};
use crate::density::lower::{Env, Facts, Inputs, Lowering};
use crate::density::range::{Range, RangeTable, java_max};
use crate::density::schema::rows::row;

/// The blocks along each side of the squares in which a `flat_cache` has one value.
const QUART: i32 = 4;

impl Rules for row::Reference {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.target]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.target]
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering.value(self.target, env)
    }
}

impl Rules for row::Slice {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input]
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn inputs(&self, lowering: &mut Lowering<'_>, env: Env) -> Inputs {
        smallvec![(self.input, lowering.pinned(env, self.axis, self.coordinate))]
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let inner = lowering.pinned(env, self.axis, self.coordinate);
        lowering.value(self.input, inner)
    }
}

impl Rules for row::Cache {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input]
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        if self.kind == CacheKind::Flat { inherited.in_a_region() } else { inherited }
    }

    fn inputs(&self, lowering: &mut Lowering<'_>, env: Env) -> Inputs {
        smallvec![(self.input, self.inner_env(lowering, env))]
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let inner = self.inner_env(lowering, env);
        let value = lowering.cached(self.input, inner);
        if self.kind != CacheKind::Flat || !env.on_grid || lowering.dag.known(value).is_some() {
            return value;
        }
        let lattice = Lattice {
            size: [QUART, 1, QUART],
            pins: [None, Some(0), None],
            interpolation: Interpolation::Lowest,
        };
        lowering.dag.interpolate(Corners { input: value, lattice, cache: None, origin: lowering.node.into() })
    }
}

impl row::Cache {
    fn inner_env(&self, lowering: &mut Lowering<'_>, env: Env) -> Env {
        if self.kind != CacheKind::Flat || env.mode == Mode::Bare {
            return env;
        }
        // Over a grid of blocks, the input gets a grid of its own, which has only the columns that it is read at.
        let is_rounded = env.on_quarts || env.on_grid;
        let [x, z] = [Axis::X, Axis::Z].map(|axis| match is_rounded {
            true => env.coordinate(axis),
            false => lowering.dag.int(IntOp::And, env.coordinate(axis), -QUART),
        });
        Env { at: [x, lowering.dag.integer(0), z], on_grid: false, mode: Mode::Probe, on_quarts: true }
    }
}

impl Rules for row::NumberedCache {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input]
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering.cached(self.input, env)
    }
}

impl Rules for row::Interpolated {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let corners = bounds[self.input];
        corners.blended_from([corners])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        Facts {
            paths_differ: true,
            interpolates: true,
            reinterpolates: inherited.reinterpolates || inherited.interpolates,
            ..inherited.in_a_region()
        }
    }

    fn inputs(&self, lowering: &mut Lowering<'_>, env: Env) -> Inputs {
        let mut inputs: Inputs = smallvec![(self.input, self.corner_env(lowering, env))];
        // On a corner, 26.3's point path reads the input directly.
        if lowering.graph.era == Era::Modern && !env.on_grid {
            inputs.push((self.input, env));
        }
        inputs
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let corner_env = self.corner_env(lowering, env);
        let input = lowering.value(self.input, corner_env);
        let interpolation = match (lowering.graph.era, env.mode) {
            (Era::Modern, _) if env.on_grid => Interpolation::Accumulate,
            (Era::Modern, _) | (Era::Old, Mode::Cell) => Interpolation::Xyz,
            (Era::Old, Mode::Walk) => Interpolation::Yxz,
            (Era::Old, Mode::Bare | Mode::Probe) => return input,
        };
        let pins = env
            .at
            .map(|coordinate| lowering.dag.known(coordinate).filter(|_| env.on_grid).map(|pin| pin as i32));
        let corners = Corners {
            input,
            lattice: Lattice { size: self.cell_size(), pins, interpolation },
            cache: lowering.cache_for(self.input, corner_env, CacheShape::Column),
            origin: lowering.node.into(),
        };
        if env.on_grid {
            return lowering.dag.interpolate(corners);
        }
        let between = lowering.dag.interpolate_point(corners, env.at);
        if lowering.graph.era == Era::Old {
            return between;
        }
        let is_on_corner = self.is_on_corner(lowering, env);
        let direct = lowering.value(self.input, env);
        lowering.dag.branch(is_on_corner, direct, between)
    }
}

impl row::Interpolated {
    fn cell_size(&self) -> [i32; 3] {
        [self.cell_size_xz, self.cell_size_y, self.cell_size_xz]
    }

    /// How the input is read at the corners of the cells.
    fn corner_env(&self, lowering: &mut Lowering<'_>, env: Env) -> Env {
        match (lowering.graph.era, env.mode) {
            (Era::Modern, _) => Env { at: lowering.coordinates(), on_grid: true, ..env },
            (Era::Old, Mode::Cell | Mode::Walk) => Env {
                at: lowering.coordinates(),
                on_grid: false,
                mode: Mode::Probe,
                on_quarts: self.cell_size_xz % QUART == 0,
            },
            (Era::Old, Mode::Bare | Mode::Probe) => env,
        }
    }

    fn is_on_corner(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let dag = &mut *lowering.dag;
        let [x, y, z] = Axis::ALL
            .map(|axis| dag.int(IntOp::FloorMod, env.coordinate(axis), self.cell_size()[axis as usize]));
        let farthest = dag.int(IntOp::Max, x, z);
        let farthest = dag.int(IntOp::Max, farthest, y);
        let farthest = dag.convert(lowering.float, farthest);
        dag.compare(CompareOp::Eq, farthest, 0.0)
    }
}

impl Rules for row::FindTopSurface {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let lowest = f64::from(self.lower_bound);
        Range::new(lowest, java_max(lowest, ranges[self.upper_bound].hi))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let lowest = f64::from(self.lower_bound);
        let upper = bounds[self.upper_bound];
        // The search starts from an integer, which NaN and overflow can make anything.
        if upper.may_be_nan || upper.size() > FARTHEST_BLOCK / 2.0 {
            return Bounds { lo: lowest, ..Bounds::NUMBER };
        }
        Bounds::around([lowest, upper.hi.max(lowest)])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited.in_a_region()
    }

    fn inputs(&self, lowering: &mut Lowering<'_>, env: Env) -> Inputs {
        smallvec![
            (self.upper_bound, upper_bound_env(lowering, env)),
            (self.density, search_env(lowering, env))
        ]
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let upper_bound_env = upper_bound_env(lowering, env);
        let search_env = search_env(lowering, env);
        let descent = Descent {
            density: lowering.value(self.density, search_env),
            lower_bound: self.lower_bound,
            cell_height: self.cell_height,
            origin: lowering.node.into(),
        };
        lowering.dag.scan(descent, lowering.value(self.upper_bound, upper_bound_env))
    }
}

/// Where a `find_top_surface` reads its upper bound.
fn upper_bound_env(lowering: &mut Lowering<'_>, env: Env) -> Env {
    match lowering.graph.era {
        Era::Modern => lowering.pinned(env, Axis::Y, 0),
        Era::Old => env,
    }
}

/// Where it reads its density: in the same column, at each height in turn.
fn search_env(lowering: &mut Lowering<'_>, env: Env) -> Env {
    let mode = if env.mode == Mode::Bare { Mode::Bare } else { Mode::Probe };
    let [x, _, z] = env.at;
    Env { at: [x, lowering.dag.coordinate(Axis::Y), z], on_grid: false, mode, ..env }
}
