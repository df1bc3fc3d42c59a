//! A pack's JSON as NBT, in a form from which the game reads the same values.

use std::collections::BTreeMap;
use std::mem::discriminant;

use serde::{Serialize, Serializer};
use serde_json::Value;

/// The frontend bounds how deep the value nests.
pub(super) struct AsNbt<'a>(pub &'a Value);

impl Serialize for AsNbt<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Null => BTreeMap::<&str, i8>::new().serialize(serializer),
            Value::Bool(flag) => serializer.serialize_i8((*flag).into()),
            Value::Number(number) => match (as_int(self.0), number.as_i64()) {
                (Some(int), _) => serializer.serialize_i32(int),
                (None, Some(long)) => serializer.serialize_i64(long),
                (None, None) => serializer.serialize_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => serializer.serialize_str(text),
            Value::Array(items) => list(items, serializer),
            Value::Object(members) => {
                let present = members.iter().filter(|(_, value)| !value.is_null());
                serializer.collect_map(present.map(|(key, value)| (key, AsNbt(value))))
            }
        }
    }
}

fn as_int(value: &Value) -> Option<i32> {
    value.as_i64()?.try_into().ok()
}

/// The items of an NBT list have one type. So numbers become doubles, and other mixtures become compounds, in which
/// the game takes a lone empty key for a wrapper.
fn list<S: Serializer>(items: &[Value], serializer: S) -> Result<S::Ok, S::Error> {
    let doubles: Option<Vec<f64>> = items.iter().map(Value::as_f64).collect();
    if let Some(doubles) = doubles.filter(|_| items.iter().any(|item| as_int(item).is_none())) {
        return doubles.serialize(serializer);
    }
    if items.iter().all(|item| discriminant(item) == discriminant(&items[0])) {
        return serializer.collect_seq(items.iter().map(AsNbt));
    }
    let wrap =
        |item: &Value| if item.is_object() { item.clone() } else { Value::from_iter([("", item.clone())]) };
    list(&items.iter().map(wrap).collect::<Vec<_>>(), serializer)
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_list_gets_one_type() {
        let json = json!({
            "ints": [1, 2], "range": [-1, 0.5], "mixed": ["a", {"b": true}], "none": [], "absent": null,
            "long": 1_i64 << 40,
        });
        let expected = nbt!({
            "ints": [1, 2], "range": [-1.0, 0.5], "mixed": [{"": "a"}, {"b": 1_i8}], "none": [],
            "long": 1_099_511_627_776_i64,
        });
        let bytes = fastnbt::to_bytes(&AsNbt(&json)).unwrap();
        assert_eq!(fastnbt::from_bytes::<fastnbt::Value>(&bytes).unwrap(), expected);
    }
}
