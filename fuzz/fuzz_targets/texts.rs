//! What users type or save beside packs: points files, block states, seeds, versions and ids. Each is refused,
//! or read as something that reads back the same once it is written out.

#![no_main]

#[path = "../../engine/cli/src/points.rs"]
mod points;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use orogen_frontend::seed::parse_seed;
use orogen_frontend::source::pack::{full_id, is_valid_id};
use orogen_frontend::source::text::decode;
use orogen_frontend::version::GameVersion;
use orogen_generators::chunk::BlockState;

fn read_points(text: &str) -> anyhow::Result<Vec<[i32; 3]>> {
    points::read(text.as_bytes(), &orogen::Limits::default())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, _) = decode(bytes);
    if let Some(seed) = parse_seed(&text) {
        assert_eq!(parse_seed(&seed.to_string()), Some(seed));
    }
    if is_valid_id(&text) {
        let id = full_id(&text);
        assert!(is_valid_id(&id) && full_id(&id) == id, "{id}");
    }
    let read = [reads_back::<BlockState>(&text), reads_back::<GameVersion>(&text), has_points(&text)];
    orogen_fuzz::count(read.contains(&true));
});

fn reads_back<T: FromStr + Display + Debug + PartialEq>(text: &str) -> bool {
    let Ok(value) = text.parse::<T>() else { return false };
    assert_eq!(value.to_string().parse().ok(), Some(value));
    true
}

fn has_points(text: &str) -> bool {
    match read_points(text) {
        Ok(points) => {
            let plain: String = points.iter().map(|[x, y, z]| format!("{x},{y},{z}\n")).collect();
            assert_eq!(read_points(&plain).ok().as_ref(), Some(&points));
            !points.is_empty()
        }
        Err(error) => {
            assert!(error.to_string().starts_with("line "), "{error:#}");
            false
        }
    }
}
