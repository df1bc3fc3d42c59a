//! How compiling grows with a graph's size, and that it leaves nothing behind.

use std::thread;

use anyhow::Result;
use orogen::{Options, Packs, Query, Volume};
use serde_json::{Value, json};

use super::{Row, Table, figure};
use crate::clock;
use crate::world::World;

/// The nodes that one [`piece`] adds to its inputs.
const PIECE: usize = 10;
const PROGRAMS: usize = 10_000;
const THREADS: usize = 4;

/// Ten nodes over two inputs and a noise, which are unlike those of any other `number`.
fn piece(number: usize, left: Value, right: Value) -> Value {
    let (share, from) = (0.25 + number as f64 / 65_536.0, (number % 300) as i32 - 64);
    let ramp = json!({
        "type": "gradient", "axis": "y", "from_coordinate": from, "to_coordinate": from + 40,
        "from_value": share, "to_value": -1,
    });
    let noise = ["orogen:overworld/continents", "orogen:overworld/caverns"][number % 2];
    let rough =
        json!({"type": "add", "left": ramp, "right": {"type": "mul", "left": noise, "right": -share}});
    let lower = json!({"type": "min", "left": right, "right": {"type": "half_negative", "input": rough}});
    let sum = json!({"type": "add", "left": {"type": "mul", "left": left, "right": share}, "right": lower});
    json!({"type": "squeeze", "input": sum})
}

/// The files of a pack whose function `bench:0` has `nodes` distinct nodes.
fn pack(nodes: usize) -> Vec<(String, String)> {
    let count = nodes / PIECE;
    let input = |number: usize| match number < count {
        true => json!(format!("bench:{number}")),
        false => json!("orogen:overworld/depth"),
    };
    let file = |number| {
        let function = piece(number, input(2 * number + 1), input(2 * number + 2));
        (format!("data/bench/worldgen/density_function/{number}.json"), function.to_string())
    };
    (0..count).map(file).collect()
}

pub(super) fn scaling() -> Table {
    let row = |nodes: usize| Row::new(nodes.to_string(), World::Embedded, [], move |_| compile(nodes));
    Table {
        name: "scaling",
        header: &[
            "Nodes",
            "Load, ms",
            "Point kernel, ms",
            "Fill kernel, ms",
            "µs a node",
            "Peak heap, MiB",
            "Bytes a node",
        ],
        rows: [2_000, 20_000, 200_000].map(row).into(),
    }
}

fn compile(nodes: usize) -> Result<Vec<String>> {
    let packs = Packs::builder().embedded().memory("bench", pack(nodes)).open()?;
    let stages = || -> Result<[f64; 3]> {
        let (load, function) = clock::processor(|| packs.function("bench:0", &Options::default()));
        let mut sampler = function?.sampler(0);
        let mut prepare = |query| {
            let (time, result) = clock::processor(|| sampler.prepare(query));
            result.map(|()| time)
        };
        Ok([load, prepare(Query::Sample)?, prepare(Query::Fill)?].map(|time| time.as_secs_f64() * 1e3))
    };
    let mut times = Ok([0.0; 3]);
    let peak = allocation_counter::measure(|| times = stages()).bytes_max as f64;
    let (times, nodes) = (times?, nodes as f64);
    let total: f64 = times.iter().sum();
    let figures =
        [nodes, times[0], times[1], times[2], total * 1e3 / nodes, peak / 1_048_576.0, peak / nodes];
    Ok(figures.map(figure).into())
}

pub(super) fn churn() -> Table {
    let row = Row::new("programs", World::Embedded, [], |_| {
        let (packs, mut cells) = (Packs::embedded(), vec![format!("Resident MiB, {THREADS} threads")]);
        for fifth in 0..5 {
            let share = PROGRAMS / 5 / THREADS;
            thread::scope(|scope| {
                let spawn = |thread| {
                    let (packs, first) = (&packs, (fifth * THREADS + thread) * share);
                    scope.spawn(move || {
                        (first..first + share).try_for_each(|number| run_and_drop(packs, number))
                    })
                };
                let running: Vec<_> = (0..THREADS).map(spawn).collect();
                running.into_iter().try_for_each(|thread| thread.join().expect("compiling does not panic"))
            })?;
            cells.push(figure(resident_mebibytes()));
        }
        Ok(cells)
    });
    Table {
        name: "churn",
        header: &["Programs compiled and dropped", "2,000", "4,000", "6,000", "8,000", "10,000"],
        rows: vec![row],
    }
}

/// Compiles and runs a small program that is unlike any other `number`'s.
fn run_and_drop(packs: &Packs, number: usize) -> Result<()> {
    let noise = json!({"type": "noise", "noise": "orogen:overworld/hills", "xz_scale": 1, "y_scale": 1});
    let function =
        json!({"type": "squeeze", "input": {"type": "add", "left": noise, "right": number as f64 / 1e4}});
    let mut sampler = packs.function(&function.to_string(), &Options::default())?.sampler(number as i64);
    if number.is_multiple_of(4) {
        sampler.fill(&Volume::new([0; 3], [4; 3], [1; 3])?, &mut [0.0_f32; 64])?;
    } else {
        sampler.sample([1, 2, 3])?;
    }
    Ok(())
}

/// Known on Linux alone. Unlike the heap's size, this counts generated code.
fn resident_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}
