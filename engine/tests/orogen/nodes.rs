//! A host's own nodes, and what the library tells of a function.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use orogen::serde_json::{self, Map, Value, json};
use orogen::{Batch, Domain, Function, NodeFunction, NodeType, Options, Packs, Volume};

type Bounds = fn(&Domain<'_>) -> Option<[f64; 2]>;

/// Its child `input`, less y.
#[derive(Clone)]
struct Ground {
    bounds: Bounds,
    positions: Arc<AtomicUsize>,
}

impl NodeType for Ground {
    fn children(&self) -> Vec<String> {
        vec!["input".to_owned()]
    }

    fn build(&self, _fields: &Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
        Ok(Arc::new(self.clone()))
    }
}

impl NodeFunction for Ground {
    fn value_bounds(&self, domain: &Domain<'_>) -> Option<[f64; 2]> {
        (self.bounds)(domain)
    }

    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
        self.positions.fetch_add(out.len(), Ordering::Relaxed);
        for ((out, input), &[_, y, _]) in out.iter_mut().zip(batch.child(0)).zip(batch.positions()) {
            *out = input - f64::from(y);
        }
    }
}

/// The heights of a chunk whose ground is at 40 + x, and how many positions the node was asked for.
fn heights(bounds: Bounds) -> ([i32; 256], usize) {
    let ground = Ground { bounds, positions: Arc::default() };
    let packs = Packs::builder().node_type("t:ground", ground.clone()).open().unwrap();
    let slope = json!({
        "type": "gradient", "axis": "x",
        "from_coordinate": 0, "from_value": 40, "to_coordinate": 1024, "to_value": 1064,
    });
    let function = json!({"type": "t:ground", "input": slope}).to_string();
    let mut sampler = packs.function(&function, &Options::default()).unwrap().sampler(0);
    let mut heights = [0; 256];
    sampler.heights(&Volume::chunk([0, 0], -64, 384).unwrap(), &mut heights).unwrap();
    (heights, ground.positions.load(Ordering::Relaxed))
}

#[test]
fn a_node_that_gives_bounds_is_not_asked_about_the_sky() {
    let (unbounded, all) = heights(|_| None);
    let (bounded, few) = heights(|domain| {
        let [lo, hi] = domain.child(0)?;
        Some([lo - f64::from(domain.max()[1]), hi - f64::from(domain.min()[1])])
    });
    assert_eq!(bounded, std::array::from_fn(|column| 40 + column as i32 % 16));
    assert_eq!(unbounded, bounded);
    assert!(8 * few < all, "{few} positions against {all}");
}

#[test]
fn bounds_that_make_no_sense_are_passed_over() {
    let right = heights(|_| None).0;
    for bounds in [|_: &Domain<'_>| Some([1.0, -1.0]), |_: &Domain<'_>| Some([f64::NAN, -1.0])] as [Bounds; 2]
    {
        assert_eq!(heights(bounds).0, right);
    }
}

#[test]
fn a_panic_in_bounds_reaches_the_host() {
    let always: Bounds = |_| std::panic::resume_unwind(Box::new("the host's own"));
    let in_a_box: Bounds = |domain| match domain.min()[0] {
        i32::MIN => None,
        _ => std::panic::resume_unwind(Box::new("the host's own")),
    };
    for bounds in [always, in_a_box] {
        let payload = catch_unwind(AssertUnwindSafe(|| heights(bounds))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the host's own"));
    }
}

#[test]
fn a_function_gives_its_range_and_its_json() {
    let written = json!({"type": "clamp", "input": "t:root", "min": -1, "max": 0.5});
    let files = [("a", written.clone()), ("root", json!({"type": "sqrt", "input": 4}))]
        .map(|(name, json)| (format!("data/t/worldgen/density_function/{name}.json"), json.to_string()));
    let packs = Packs::builder().embedded().memory("mine", files).open().unwrap();
    let load = |name| packs.function(name, &Options::default()).unwrap();
    let json = |function: Function| serde_json::from_str::<Value>(&function.to_json()).unwrap();

    assert_eq!(load("t:root").declared_range(), Some([2.0, 2.0]));
    assert_eq!(load(r#"{"type": "sqrt", "input": -4}"#).declared_range(), None);
    assert_eq!(json(load("t:a")), written);
    assert!(json(load("noise_router.continents")).is_object());
}
