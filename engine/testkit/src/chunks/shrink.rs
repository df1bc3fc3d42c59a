//! Cutting a failing [`ChunkCase`] down to what makes it fail.

use orogen_frontend::terrain::Step;
use serde_json::Value;

use super::check::load;
use super::{ChunkCase, Seen, agree};
use crate::shrink::{attempt, minimise};

/// The most candidates that one shrink tries. Each makes several chunks.
const ATTEMPTS: usize = 150;

/// The members whose lists can lose an item: rules, a biome's carvers, and a tag's members.
const LISTS: [&str; 4] = ["sequence", "carvers", "air", "values"];

/// Runs [`agree`]. A fault, be it a panic, is reported with the smallest case found that still has one.
pub fn run(case: &ChunkCase) -> Result<Seen, String> {
    attempt(agree, case).map_err(|fault| {
        let fault_of = |case: &ChunkCase| {
            attempt(|case| if load(case).is_ok() { agree(case) } else { Ok(Seen::default()) }, case).err()
        };
        let (small, fault) = minimise(case.clone(), fault, ATTEMPTS, smaller, fault_of);
        format!("{fault}\n{small}")
    })
}

/// Cases that are each one step simpler than `case`, those that save most time first.
fn smaller(case: &ChunkCase) -> Vec<ChunkCase> {
    let mut found = Vec::new();
    let mut edit = |change: &dyn Fn(&mut ChunkCase)| {
        let mut copy = case.clone();
        change(&mut copy);
        found.push(copy);
    };
    for index in (0..case.setups.len()).filter(|_| case.setups.len() > 1) {
        edit(&|case| _ = case.setups.remove(index));
    }
    for index in (0..case.visits.len()).filter(|_| case.visits.len() > 1) {
        edit(&|case| _ = case.visits.remove(index));
    }
    for (index, visit) in case.visits.iter().enumerate() {
        for step in [Step::Biomes, Step::Noise, Step::Surface].into_iter().filter(|&step| step < visit.step) {
            edit(&|case| case.visits[index].step = step);
        }
        if visit.structure.is_some() {
            edit(&|case| case.visits[index].structure = None);
        }
    }
    for (path, json) in &case.files {
        for simpler in simpler_values(json) {
            edit(&|case| _ = case.files.insert(path.clone(), simpler.clone()));
        }
    }
    found
}

/// `value` with one item of a list or one condition taken out, outermost first.
fn simpler_values(value: &Value) -> Vec<Value> {
    let mut found: Vec<_> = value.get("then_run").cloned().into_iter().collect();
    let mut add = |key: &str, member: Value| {
        let mut copy = value.clone();
        copy[key] = member;
        found.push(copy);
    };
    for (key, member) in value.as_object().into_iter().flatten() {
        let Some(items) = member.as_array().filter(|_| LISTS.contains(&key.as_str())) else {
            simpler_values(member).into_iter().for_each(|simpler| add(key, simpler));
            continue;
        };
        for index in 0..items.len() {
            add(key, [&items[..index], &items[index + 1..]].concat().into());
        }
        for (index, item) in items.iter().enumerate() {
            for simpler in simpler_values(item) {
                add(key, [&items[..index], &[simpler], &items[index + 1..]].concat().into());
            }
        }
    }
    found
}
