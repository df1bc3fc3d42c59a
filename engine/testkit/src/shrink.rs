//! Cutting a failing case down to what makes it fail.

use std::panic::{AssertUnwindSafe, catch_unwind};

use orogen_runtime::Volume;
use serde_json::Value;

use crate::case::{Ask, BiomeCase, Case};
use crate::check::{Check, Seen};
use crate::setup::Setup;

/// The most candidates that one shrink tries.
const ATTEMPTS: usize = 3000;

/// Runs `check`. A fault, be it a panic, is reported with the smallest case found that still has one.
pub fn run(check: Check, case: &Case) -> Result<Seen, String> {
    attempt(check, case).map_err(|fault| {
        let fault_of = |candidate: &Case| {
            let loads = catch_unwind(AssertUnwindSafe(|| candidate.pack.load().is_ok())).unwrap_or(true);
            loads.then(|| attempt(check, candidate).err())?
        };
        let (mut small, fault) = minimise(case.clone(), fault, ATTEMPTS, smaller, fault_of);
        let mut fails = |&setup: &Setup| {
            small.setups = vec![setup];
            attempt(check, &small).is_err()
        };
        let failing: Vec<_> =
            Setup::compiled().iter().filter(|setup| fails(setup)).map(Setup::to_string).collect();
        format!("{fault}\n{small}fails on: {}", failing.join(" "))
    })
}

/// Runs `check`, and takes a panic for a fault.
pub(crate) fn attempt<C, S>(check: fn(&C) -> Result<S, String>, case: &C) -> Result<S, String> {
    catch_unwind(AssertUnwindSafe(|| check(case))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(format!("panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("")))
    })
}

/// Goes on to any `smaller` case that has a fault too, until there is none or the attempts are spent.
pub(crate) fn minimise<C: Clone>(
    mut case: C,
    mut fault: String,
    mut attempts: usize,
    smaller: fn(&C) -> Vec<C>,
    fault_of: impl Fn(&C) -> Option<String>,
) -> (C, String) {
    let mut progress = true;
    while std::mem::take(&mut progress) {
        let mut index = 0;
        let mut candidates = smaller(&case);
        while let Some(candidate) = candidates.get(index).filter(|_| attempts > 0) {
            attempts -= 1;
            let Some(new_fault) = fault_of(candidate) else {
                index += 1;
                continue;
            };
            case = candidate.clone();
            fault = new_fault;
            progress = true;
            candidates = smaller(&case);
        }
    }
    (case, fault)
}

/// Cases that are each one step simpler than `case`.
fn smaller(case: &Case) -> Vec<Case> {
    let mut found = Vec::new();
    let mut edit = |change: &dyn Fn(&mut Case)| {
        let mut copy = case.clone();
        change(&mut copy);
        found.push(copy);
    };
    for index in (0..case.setups.len()).filter(|_| case.setups.len() > 1) {
        edit(&|case| _ = case.setups.remove(index));
    }
    for (index, read) in case.reads.iter().enumerate() {
        if case.reads.len() > 1 {
            edit(&|case| _ = case.reads.remove(index));
        }
        for hook in (0..4).filter(|&hook| read.hooks[hook] != Default::default()) {
            edit(&|case| case.reads[index].hooks[hook] = Default::default());
        }
        for ask in smaller_asks(&read.ask) {
            edit(&|case| case.reads[index].ask = ask.clone());
        }
        if read.function > 0 {
            edit(&|case| case.reads[index].function -= 1);
        }
    }
    for biomes in case.biomes.iter().flat_map(smaller_biomes) {
        edit(&|case| case.biomes.clone_from(&biomes));
    }
    for (index, function) in case.pack.functions.iter().enumerate().rev() {
        for simpler in simpler_values(function, &case.pack.functions) {
            edit(&|case| case.pack.functions[index] = simpler.clone());
        }
    }
    found
}

fn smaller_biomes(biomes: &BiomeCase) -> Vec<Option<BiomeCase>> {
    let mut found = vec![None];
    let entries = biomes.source["biomes"].as_array().filter(|entries| entries.len() > 1);
    for half in entries.into_iter().flat_map(|entries| entries.chunks(entries.len().div_ceil(2))) {
        let mut copy = biomes.clone();
        copy.source["biomes"] = half.into();
        found.push(Some(copy));
    }
    for parameter in (0..6).filter(|&parameter| !biomes.climate[parameter].is_number()) {
        let mut copy = biomes.clone();
        copy.climate[parameter] = 0.into();
        found.push(Some(copy));
    }
    found
}

fn smaller_asks(ask: &Ask) -> Vec<Ask> {
    let halves = |blocks: &[[i32; 3]], make: fn(Vec<[i32; 3]>) -> Ask| match blocks.split_at(blocks.len() / 2)
    {
        ([], _) => Vec::new(),
        (first, second) => vec![make(first.to_vec()), make(second.to_vec())],
    };
    let mut ask = match ask {
        Ask::Sample(blocks) => return halves(blocks, Ask::Sample),
        Ask::SampleMany(blocks) => return halves(blocks, Ask::SampleMany),
        _ => ask.clone(),
    };
    let Some(&mut volume) = ask.volume_mut() else { return Vec::new() };
    let mut found = Vec::new();
    for axis in 0..3 {
        let half = volume.size()[axis] / 2;
        let mut shapes = [(volume.min(), volume.size(), volume.step()); 4];
        shapes[0].1[axis] = half;
        shapes[1].1[axis] -= half;
        shapes[1].0[axis] = volume.position([half as usize; 3])[axis];
        shapes[2].2[axis] = 1;
        shapes[3].0[axis] %= 48;
        let volumes = shapes.into_iter().filter_map(|(min, size, step)| Volume::new(min, size, step).ok());
        for other in volumes.filter(|&other| other != volume) {
            ask.volume_mut().into_iter().for_each(|volume| *volume = other);
            found.push(ask.clone());
        }
    }
    found
}

/// `value` with one node replaced by a constant, a child or the function that it names, outermost first. Some
/// will not parse.
fn simpler_values(value: &Value, functions: &[Value]) -> Vec<Value> {
    let named = |value: &Value| functions.get(value.as_str()?.strip_prefix("t:f")?.parse::<usize>().ok()?);
    let is_node = |value: &&Value| value.is_object() || named(value).is_some();
    let mut found = Vec::new();
    if is_node(&value) {
        found.push(1.into());
        found.extend(named(value).cloned());
    }
    match value {
        Value::Object(fields) => {
            let listed = fields.values().filter_map(Value::as_array).flatten();
            let coordinate = value.pointer("/spline/coordinate");
            let children = fields.values().chain(listed).chain(coordinate).filter(is_node);
            found.extend(children.map(|child| named(child).unwrap_or(child).clone()));
            for (key, field) in fields {
                found.extend(simpler_values(field, functions).into_iter().map(|simpler| {
                    let mut copy = value.clone();
                    copy[key] = simpler;
                    copy
                }));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                if item.get("location").is_some() {
                    found.push([&items[..index], &items[index + 1..]].concat().into());
                }
                found.extend(simpler_values(item, functions).into_iter().map(|simpler| {
                    let mut copy = value.clone();
                    copy[index] = simpler;
                    copy
                }));
            }
        }
        _ => {}
    }
    found
}
