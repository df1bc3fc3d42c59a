//! What a host adds: hooks and node types, made to show a back end that passes them the wrong arguments.

use std::collections::BTreeMap;
use std::sync::Arc;

use orogen_frontend::axes::{Axes, Axis};
use orogen_frontend::density::host::{Batch, Domain, NodeFunction, NodeType};
use orogen_runtime::{Field, Hooks};
use serde_json::{Map, Value};

/// How one hook behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hook {
    /// It is not there.
    #[default]
    Absent,
    /// It is 0 outside a lattice of boxes, and gives bounds that its values reach.
    Bounded,
    /// It is small everywhere, and gives no bounds.
    Unbounded,
    /// It also gives zeros, infinities and NaN.
    Wild,
}

/// The hooks for `blend_alpha`, `blend_offset`, `blend_density` and `beardifier`, in that order.
pub fn hooks([alpha, offset, density, beardifier]: [Hook; 4]) -> Hooks {
    let field = |hook, salt| -> Option<Arc<dyn Field>> {
        match hook {
            Hook::Absent => None,
            Hook::Bounded => Some(Arc::new(Boxes { salt })),
            Hook::Unbounded => Some(Arc::new(move |block| scatter(block, salt))),
            Hook::Wild => Some(Arc::new(move |block| wild(block, salt))),
        }
    };
    let mut hooks = Hooks::default();
    hooks.blend_alpha = field(alpha, 1);
    hooks.blend_offset = field(offset, 2);
    hooks.beardifier = field(beardifier, 3);
    if let Some(field) = field(density, 4) {
        hooks.blend_density = Some(Arc::new(move |block, value| field.sample(block) - value / 3.0));
    }
    hooks
}

fn hash(block: [i32; 3], salt: i64) -> u64 {
    let mix =
        |state: u64, part: i32| (state ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    block.into_iter().fold(salt as u64 ^ 0x5555_5555, mix).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// A value from -1 to 1 that depends on every coordinate, and is seldom an `f32`.
fn scatter(block: [i32; 3], salt: i64) -> f64 {
    (hash(block, salt) % 2001) as f64 / 1000.0 - 1.0
}

fn wild(block: [i32; 3], salt: i64) -> f64 {
    let odd = [0.0, -0.0, 1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1e300, -1e-300];
    odd.get(hash(block, !salt) as usize % 24).copied().unwrap_or_else(|| 50.0 * scatter(block, salt))
}

struct Boxes {
    salt: i64,
}

impl Boxes {
    const PERIOD: i64 = 48;
    const SIDE: i64 = 29;
    /// Both of these round outward to `f32`, so bounds that are not rounded with them are too tight.
    const ENDS: [f64; 2] = [-0.6, 1.1];

    fn touch(min: [i32; 3], max: [i32; 3]) -> bool {
        min.into_iter().zip(max).all(|(min, max)| {
            let start = i64::from(min).rem_euclid(Self::PERIOD);
            start < Self::SIDE || start + (i64::from(max) - i64::from(min)) >= Self::PERIOD
        })
    }
}

impl Field for Boxes {
    fn sample(&self, block: [i32; 3]) -> f64 {
        let [low, high] = Self::ENDS;
        if Self::touch(block, block) { (1.5 * scatter(block, self.salt)).clamp(low, high) } else { 0.0 }
    }

    fn bounds(&self, min: [i32; 3], max: [i32; 3]) -> Option<[f64; 2]> {
        Some(if Self::touch(min, max) { Self::ENDS } else { [0.0; 2] })
    }
}

/// `t:leaf`, with no children, and `t:pair`, with the children `a` and `b`. Each takes `axes`, such as
/// `"xz"`, and `narrow`, which makes it declare a range that its values leave. With `bounded`, it slopes and
/// gives true bounds.
pub fn node_types() -> BTreeMap<String, Arc<dyn NodeType>> {
    let entry = |id: &str, children| (id.to_owned(), Arc::new(MixType { children }) as Arc<dyn NodeType>);
    [entry("t:leaf", &[]), entry("t:pair", &["a", "b"])].into()
}

struct MixType {
    children: &'static [&'static str],
}

impl NodeType for MixType {
    fn children(&self) -> Vec<String> {
        self.children.iter().map(|&name| name.to_owned()).collect()
    }

    fn build(&self, fields: &Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
        let names = fields.get("axes").and_then(Value::as_str).ok_or("`axes` must be a string")?;
        let named = Axis::ALL.into_iter().filter(|axis| names.contains(axis.name()));
        Ok(Arc::new(Mix {
            axes: named.fold(Axes::NONE, |axes, axis| axes | Axes::of(axis)),
            narrow: fields.get("narrow") == Some(&Value::Bool(true)),
            bounded: fields.get("bounded") == Some(&Value::Bool(true)),
            children: self.children.len(),
        }))
    }
}

struct Mix {
    axes: Axes,
    narrow: bool,
    bounded: bool,
    children: usize,
}

impl Mix {
    /// It rises along every axis, so bounds for another box than the one that is read are wrong.
    fn slope(block: [i32; 3]) -> f64 {
        block.map(|coordinate| f64::from(coordinate.clamp(-200, 200)) / 8.0).iter().sum()
    }
}

impl NodeFunction for Mix {
    fn axes(&self) -> Axes {
        self.axes
    }

    fn range(&self, _children: &[[f64; 2]]) -> [f64; 2] {
        if self.narrow { [-0.25, 0.25] } else { [f64::NEG_INFINITY, f64::INFINITY] }
    }

    fn value_bounds(&self, domain: &Domain<'_>) -> Option<[f64; 2]> {
        if !self.bounded {
            return None;
        }
        let slope = [domain.min(), domain.max()].map(Self::slope);
        let own = [slope[0] - 1.0, slope[1] + 1.0];
        (0..self.children).try_fold(own, |[least, most], child| {
            let [lo, hi] = domain.child(child)?;
            Some([lo - most / 3.0, hi - least / 3.0])
        })
    }

    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
        assert_eq!(out.len(), batch.positions().len(), "a batch needs one output for each position");
        for (index, (out, &block)) in out.iter_mut().zip(batch.positions()).enumerate() {
            let children = (0..self.children).map(|child| batch.child(child)[index]);
            let slope = if self.bounded { Self::slope(block) } else { 0.0 };
            *out = children.fold(slope + scatter(block, batch.seed()), |sum, value| value - sum / 3.0);
        }
    }
}
