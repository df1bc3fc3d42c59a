//! Seeded property tests. `OROGEN_CASES=500..9000` runs other cases than the usual ones, and
//! `OROGEN_CASES=17` prints that case and runs it alone.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

use orogen_frontend::version::GameVersion;
use orogen_testkit::check::{self, Check, Seen};
use orogen_testkit::generate::large::{self, Recipe};
use orogen_testkit::generate::{self, CHUNK_GAMES, Focus, GAMES};
use orogen_testkit::{chunks, shrink};
use serde_json::Value;

use crate::cost;
use crate::support::MODERN;

/// Faults reported in one run.
const MOST_FAULTS: usize = 3;

/// The share of cases that must have seen something, lest the generator decay into cases that cannot fail.
type Floor<S = Seen> = (f64, fn(&S) -> bool);

/// Floors apply to the usual cases, and to any run of this many.
const ENOUGH_FOR_FLOORS: u64 = 100;

fn chosen_cases() -> Option<Range<u64>> {
    let text = std::env::var("OROGEN_CASES").ok()?;
    let number = |text: &str| text.parse().expect("OROGEN_CASES is a number or a range such as 0..500");
    Some(
        text.split_once("..").map_or_else(|| number(&text)..number(&text) + 1, |(a, b)| number(a)..number(b)),
    )
}

/// Runs `check` on `count` cases, which take turns among `games`.
fn property(check: Check, focus: Focus, games: &[GameVersion], count: u64, floors: &[Floor]) {
    let make = |bytes: &[u8], game| generate::case(bytes, focus, Some(game));
    property_of(make, |case| shrink::run(check, case), games, count, floors);
}

/// The same for any kind of case.
fn property_of<C: Display, S>(
    make: impl Fn(&[u8], GameVersion) -> C,
    check: impl Fn(&C) -> Result<S, String>,
    games: &[GameVersion],
    count: u64,
    floors: &[Floor<S>],
) {
    let numbers = chosen_cases().unwrap_or(0..count);
    let (mut seen, mut faults) = (Vec::new(), Vec::new());
    for number in numbers.clone() {
        let game = games[number as usize % games.len()];
        let case = make(&generate::numbered(number), game);
        // With `--nocapture` this names a case that kills the process.
        if numbers.end - numbers.start == 1 {
            eprintln!("{case}");
        } else if numbers != (0..count) {
            eprint!("{number} ");
        }
        match check(&case) {
            Ok(what) => seen.push(what),
            Err(report) => faults.push(format!("OROGEN_CASES={number}: {report}")),
        }
        if faults.len() == MOST_FAULTS {
            break;
        }
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
    for (index, (floor, saw)) in
        floors.iter().enumerate().filter(|_| seen.len() as u64 >= count.min(ENOUGH_FOR_FLOORS))
    {
        let share = seen.iter().filter(|seen| saw(seen)).count() as f64 / seen.len() as f64;
        eprintln!("floor {index}: {share:.2} of {} cases", seen.len());
        assert!(share >= *floor, "floor {index}: only {share} of the cases had anything to check");
    }
}

const VALUES: &[Floor] = &[(0.6, |seen| seen.variety), (0.04, |seen| seen.non_finite)];
const PRUNING: &[Floor] = &[(0.3, |seen| seen.surface), (0.1, |seen| seen.bound)];
const BIOMES: &[Floor] = &[(0.2, |seen| seen.biomes), (0.01, |seen| seen.hints)];

#[test]
fn modern_graphs_agree() {
    property(check::agree, Focus::Values, &[MODERN], 500, VALUES);
}

#[test]
fn old_graphs_agree() {
    property(check::agree, Focus::Values, &GAMES[1..], 300, VALUES);
}

#[test]
fn modern_pruning_is_sound() {
    property(check::agree, Focus::Pruning, &[MODERN], 150, PRUNING);
}

#[test]
fn old_pruning_is_sound() {
    property(check::agree, Focus::Pruning, &GAMES[1..], 120, PRUNING);
}

#[test]
fn the_filter_is_sound() {
    let floors: &[Floor] =
        &[(0.5, |seen| seen.bound), (0.4, |seen| seen.filtered), (0.6, |seen| seen.surface)];
    let make = |bytes: &[u8], game| generate::ground_case(bytes, Some(game));
    let games = [&GAMES[..], &[MODERN; 2]].concat();
    property_of(make, |case| shrink::run(check::filter_is_sound, case), &games, 120, floors);
}

#[test]
fn biomes_agree() {
    property(check::agree, Focus::Biomes, &GAMES, 120, BIOMES);
}

#[test]
fn whole_chunks_agree() {
    let floors: &[Floor<chunks::Seen>] = &[
        (0.25, |seen| seen.biomes),
        (0.6, |seen| seen.surface),
        (0.1, |seen| seen.landforms),
        (0.4, |seen| seen.carved),
        (0.05, |seen| seen.turf),
        (0.2, |seen| seen.fluid_ticks),
    ];
    // As many cases of 26.3 as of all the others, nearly.
    let games = [&CHUNK_GAMES[..], &[MODERN; 2]].concat();
    property_of(|bytes, game| generate::chunk_case(bytes, Some(game)), chunks::run, &games, 35, floors);
}

/// Holds `count` packs of one kind of recipe to a cost in proportion.
fn cost_property(recipe: fn(&[u8]) -> Recipe, count: u64) {
    let check = |recipe: &_| check::cost_is_in_proportion(recipe, cost::TERMS, cost::meters());
    property_of(|bytes, _| recipe(bytes), check, &[MODERN], count, &[(0.4, |&compiled| compiled)]);
}

#[test]
fn large_graphs_cost_in_proportion() {
    cost_property(large::graph::recipe, 24);
}

#[test]
fn large_dimensions_cost_in_proportion() {
    cost_property(large::dimension::recipe, 24);
}

#[test]
fn graphs_survive_serialising() {
    property(check::round_trip, Focus::Values, &GAMES, 600, &VALUES[..1]);
}

#[test]
fn the_verifier_accepts_every_pass() {
    property(check::verify, Focus::Values, &GAMES, 200, &VALUES[..1]);
}

#[test]
fn the_bounds_behind_warnings_hold() {
    property(check::advice_is_sound, Focus::Values, &GAMES, 400, &[(0.6, |seen| seen.bound)]);
}

#[test]
fn the_usual_cases_hold_every_node_type() {
    let others = ["t:leaf", "t:pair", "orogen:value_noise"];
    let mut modded = BTreeSet::<String>::new();
    // 26.3 has 44 types. The old era has 37 over its versions.
    for (games, count, types) in [(&GAMES[..1], 500, 44), (&GAMES[1..], 300, 37)] {
        let mut found = BTreeSet::<String>::new();
        for number in 0..count {
            let game = games[number as usize % games.len()];
            let case = generate::case(&generate::numbered(number), Focus::Values, Some(game));
            let mut rest: Vec<_> =
                case.reads.iter().map(|read| &case.pack.functions[read.function]).collect();
            while let Some(value) = rest.pop() {
                found.extend(value.get("type").and_then(Value::as_str).map(str::to_owned));
                rest.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
                rest.extend(value.as_array().into_iter().flatten());
            }
        }
        assert!(others.iter().all(|name| found.remove(*name)), "{found:?}");
        modded.extend(found.iter().filter(|name| name.starts_with("moredfs:")).cloned());
        found.retain(|name| !modded.contains(name));
        assert_eq!(found.len(), types, "{found:?}");
    }
    assert_eq!(modded.len(), 7, "{modded:?}");
}
