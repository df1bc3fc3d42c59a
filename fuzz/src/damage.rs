//! Small faults in otherwise valid files, which reach far deeper into a reader than raw bytes do.

use arbitrary::{Result, Unstructured};
use serde_json::Value;

/// JSON that is out of place almost anywhere, or at the edge of what a field takes.
const ODD_VALUES: &[&str] = &[
    "null",
    "true",
    "0",
    "-0.0",
    "-1",
    "0.5",
    "33",
    "4063",
    "1000001",
    "2147483647",
    "-2147483648",
    "2147483648",
    "1e38",
    "1e39",
    "1e308",
    "5e-324",
    "[]",
    "[0]",
    "[[1, 2], 3]",
    "{}",
    r#""""#,
    r#""y""#,
    r#"":""#,
    r#""t:f0""#,
    r#""t:f3""#,
    r#""t:n""#,
    r#""é:\u0000""#,
    r#""t:../f0""#,
    r#"{"type": "cache"}"#,
    r#"{"type": "t:absent"}"#,
];

/// Text that the lenient reader treats specially.
const ODD_TEXT: &[&[u8]] = &[
    b"//",
    b"/*",
    b"*/",
    b"#",
    b"'",
    b"\"",
    b"\\",
    b"\\u",
    b"\\ud800",
    b",",
    b";",
    b"=>",
    b"\r\n",
    b"\t",
    b"\0",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\xf0\x9f\x8c\x8d",
    b"\xc3",
    b"NaN",
    b"e999",
    b"[[[[[[[[",
    b"}",
];

/// Replaces or removes one value of a JSON file, or else damages its bytes.
pub fn json(choices: &mut Unstructured, file: &mut Vec<u8>) -> Result<()> {
    let (Ok(mut root), true) = (serde_json::from_slice::<Value>(file), choices.ratio(3, 4)?) else {
        return bytes(choices, file);
    };
    let mut pointers = vec![String::new()];
    let mut next = 0;
    while let Some(pointer) = pointers.get(next).cloned() {
        match root.pointer(&pointer) {
            Some(Value::Object(fields)) => {
                pointers.extend(fields.keys().map(|key| format!("{pointer}/{key}")))
            }
            Some(Value::Array(items)) => {
                pointers.extend((0..items.len()).map(|at| format!("{pointer}/{at}")))
            }
            _ => {}
        }
        next += 1;
    }
    let replacement = match choices.ratio(1, 4)? {
        true => root.pointer(choices.choose(&pointers)?).cloned().unwrap_or_default(),
        false => serde_json::from_str(choices.choose(ODD_VALUES)?).expect("the odd values are JSON"),
    };
    if let Some(value) = root.pointer_mut(choices.choose(&pointers)?) {
        *value = replacement;
    }
    *file = root.to_string().into_bytes();
    Ok(())
}

/// Overwrites, cuts or adds a few bytes.
pub fn bytes(choices: &mut Unstructured, file: &mut Vec<u8>) -> Result<()> {
    let start = choices.int_in_range(0..=file.len())?;
    let end = (start + choices.int_in_range(0..=4)?).min(file.len());
    match choices.int_in_range(0..=7)? {
        0 => file.truncate(start),
        1 => drop(file.drain(start..end)),
        2 | 3 => drop(file.splice(start..start, choices.choose(ODD_TEXT)?.iter().copied())),
        _ => choices.fill_buffer(&mut file[start..end])?,
    }
    Ok(())
}
