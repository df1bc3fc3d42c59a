//! Node types that a host registers.

use std::sync::Arc;

use super::*;
use crate::axes::Axes;
use crate::density::host::{Batch, NodeFunction, NodeType};

/// Its child times its field `by`.
struct Scale(f64);

impl NodeType for Scale {
    fn children(&self) -> Vec<String> {
        vec!["of".into()]
    }

    fn build(&self, fields: &serde_json::Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
        assert!(!fields.contains_key("type") && !fields.contains_key("of"));
        Ok(Arc::new(Self(fields.get("by").and_then(Value::as_f64).ok_or("`by` must be a number")?)))
    }
}

impl NodeFunction for Scale {
    fn axes(&self) -> Axes {
        Axes::NONE
    }

    fn range(&self, children: &[[f64; 2]]) -> [f64; 2] {
        children[0].map(|end| end * self.0)
    }

    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
        out.iter_mut().zip(batch.child(0)).for_each(|(out, value)| *out = value * self.0);
    }
}

fn pack(game: &str) -> Pack {
    let mut pack = Pack::new(game);
    pack.options.node_types.insert("mod:scale".into(), Arc::new(Scale(1.0)));
    pack
}

#[test]
fn a_registered_type_gets_its_fields_and_children() {
    let node = json!({"type": "mod:scale", "of": "t:y", "by": 2, "more": [{"a": 1.5}]});
    for game in [OLD, MODERN] {
        let Loaded { graph, roots, .. } = pack(game).load(&node).unwrap();
        assert!(graph.to_text(roots[0]).ends_with("= mod:scale children=n1  ; axes y, range -198..198\n"));
        assert_eq!(serde_json::from_str::<Value>(&graph.to_json(roots[0])).unwrap(), node);
    }
}

#[test]
fn mistakes_in_a_registered_type_have_their_place() {
    let pack = pack(MODERN);
    assert_says(&pack.error(json!({"type": "mod:scale", "by": 2})), "missing-field", "$", "`of`");
    assert_says(&pack.error(json!({"type": "mod:scael"})), "unknown-type", "$", "`mod:scale`");
    let refused = pack.error(unary("abs", json!({"type": "mod:scale", "of": 1, "by": "2"})));
    assert_eq!((path(&refused), &*refused.message), ("$.input", "`mod:scale`: `by` must be a number"));
}

#[test]
fn a_registered_type_wins_over_the_built_in_type_of_a_mod() {
    let mut pack = Pack::new(OLD);
    pack.options.node_types.insert("moredfs:div".into(), Arc::new(Scale(1.0)));
    let loaded = pack.load(json!({"type": "moredfs:div", "of": "t:y", "by": 2})).unwrap();
    assert!(matches!(root(&loaded), Node::Host { .. }));
    assert!(loaded.warnings.is_empty());
}
