//! What a host's node costs heights, with and without bounds, against a node of the game's in its place.
#![allow(missing_docs, reason = "Criterion's macros declare public functions")]

use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use orogen::serde_json::{Map, Value, json};
use orogen::{Batch, Domain, NodeFunction, NodeType, Options, Packs, Volume};

/// The absolute value of its child `input`.
#[derive(Clone, Copy)]
struct Abs {
    gives_bounds: bool,
}

impl NodeType for Abs {
    fn children(&self) -> Vec<String> {
        vec!["input".to_owned()]
    }

    fn build(&self, _fields: &Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
        Ok(Arc::new(*self))
    }
}

impl NodeFunction for Abs {
    fn value_bounds(&self, domain: &Domain<'_>) -> Option<[f64; 2]> {
        let [lo, hi] = domain.child(0).filter(|_| self.gives_bounds)?;
        Some([lo.max(-hi).max(0.0), hi.max(-lo)])
    }

    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
        out.iter_mut().zip(batch.child(0)).for_each(|(out, value)| *out = value.abs());
    }
}

/// Hills of a 3D noise that goes through a node of the type `abs`.
fn hills(abs: &str) -> Value {
    let noise = json!({"type": "noise", "noise": "minecraft:surface", "xz_scale": 1, "y_scale": 1});
    let slope = json!({
        "type": "gradient", "axis": "y",
        "from_coordinate": -64, "from_value": 16, "to_coordinate": 320, "to_value": -32,
    });
    let sum = json!({"type": "add", "left": slope, "right": {"type": abs, "input": noise}});
    json!({"type": "interpolated", "input": sum, "cell_size_xz": 4, "cell_size_y": 8})
}

/// Each iteration is the heights of the next chunk of a row.
fn heights(criterion: &mut Criterion) {
    let packs = Packs::builder()
        .node_type("host:bounded", Abs { gives_bounds: true })
        .node_type("host:unbounded", Abs { gives_bounds: false })
        .open()
        .unwrap();
    let mut group = criterion.benchmark_group("host_nodes");
    for abs in ["abs", "host:bounded", "host:unbounded"] {
        let mut sampler = packs.function(&hills(abs).to_string(), &Options::default()).unwrap().sampler(0);
        let mut chunks = (0..10_000).cycle().map(|x| Volume::chunk([x, 0], -64, 384).unwrap());
        let mut heights = [0; 256];
        group.bench_function(abs, |bencher| {
            bencher.iter(|| sampler.heights(&chunks.next().unwrap(), &mut heights).unwrap());
        });
    }
}

criterion_group!(benches, heights);
criterion_main!(benches);
