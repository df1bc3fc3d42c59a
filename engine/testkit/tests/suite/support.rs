//! Short ways to write graphs, and to state their values.

use orogen_frontend::density::graph::Mode;
use orogen_frontend::version::GameVersion;
use orogen_runtime::{Context, Sampler, Volume};
use orogen_testkit::case::{Ask, Case, Read};
use orogen_testkit::pack::{TestGraph, TestPack};
use orogen_testkit::setup::Setup;
use orogen_testkit::{check, same_bits, shrink};
use serde_json::{Value, json};

pub const MODERN: GameVersion = GameVersion::V26_3;
pub const OLD: GameVersion = GameVersion::V1_21_11;

/// Builders for 26.3.
pub mod modern {
    use super::{Value, json};

    pub fn op(kind: &str, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        json!({"type": kind, "left": left.into(), "right": right.into()})
    }

    pub fn of(kind: &str, input: impl Into<Value>) -> Value {
        json!({"type": kind, "input": input.into()})
    }

    pub fn gradient(axis: &str, from: (i32, f64), to: (i32, f64)) -> Value {
        json!({
            "type": "gradient", "axis": axis,
            "from_coordinate": from.0, "from_value": from.1, "to_coordinate": to.0, "to_value": to.1,
        })
    }

    /// The coordinate itself, within 8,192 blocks of the origin.
    pub fn axis(name: &str) -> Value {
        gradient(name, (-8192, -8192.0), (8192, 8192.0))
    }

    pub fn interpolated(input: impl Into<Value>, xz: i32, y: i32) -> Value {
        json!({"type": "interpolated", "input": input.into(), "cell_size_xz": xz, "cell_size_y": y})
    }

    pub fn slice(axis: &str, coordinate: i32, input: impl Into<Value>) -> Value {
        json!({"type": "slice", "axis": axis, "coordinate": coordinate, "input": input.into()})
    }
}

/// Builders for the old era.
pub mod old {
    use super::{Value, json};

    pub fn op(kind: &str, first: impl Into<Value>, second: impl Into<Value>) -> Value {
        json!({"type": kind, "argument1": first.into(), "argument2": second.into()})
    }

    pub fn of(kind: &str, argument: impl Into<Value>) -> Value {
        json!({"type": kind, "argument": argument.into()})
    }

    /// The height itself, within 1,024 blocks of 0.
    pub fn y() -> Value {
        json!({"type": "y_clamped_gradient", "from_y": -1024, "to_y": 1024, "from_value": -1024, "to_value": 1024})
    }
}

pub fn noise(xz_scale: f64, y_scale: f64) -> Value {
    json!({"type": "noise", "noise": "t:n", "xz_scale": xz_scale, "y_scale": y_scale})
}

pub fn clamp(input: impl Into<Value>, min: f64, max: f64) -> Value {
    json!({"type": "clamp", "input": input.into(), "min": min, "max": max})
}

pub fn scan(density: impl Into<Value>, upper: impl Into<Value>, lower: i32, step: i32) -> Value {
    json!({
        "type": "find_top_surface",
        "density": density.into(), "upper_bound": upper.into(), "lower_bound": lower, "cell_height": step,
    })
}

pub fn volume(min: [i32; 3], size: [u32; 3]) -> Volume {
    Volume::new(min, size, [1; 3]).unwrap()
}

pub fn load(pack: &TestPack) -> TestGraph {
    pack.load().unwrap_or_else(|error| panic!("{error}\n{pack}"))
}

/// The last function of a graph in one setup, with a context of its own.
pub struct Probe {
    pub setup: Setup,
    pub sampler: Sampler,
    pub context: Context,
}

impl Probe {
    pub fn new(setup: Setup, graph: &TestGraph, mode: Mode) -> Self {
        let program = setup.program(&graph.graph);
        let sampler = program.sampler(*graph.roots.last().unwrap(), mode);
        Self { setup, sampler, context: program.seed(1).context() }
    }

    /// One for each setup.
    pub fn all(game: GameVersion, mode: Mode, function: &Value) -> Vec<Self> {
        let graph = load(&TestPack::new(game, [function.clone()]));
        Setup::all().into_iter().map(|setup| Self::new(setup, &graph, mode)).collect()
    }

    pub fn sample(&mut self, block: [i32; 3]) -> f64 {
        self.sampler.sample(&mut self.context, block).unwrap()
    }

    pub fn fill(&mut self, volume: &Volume) -> Vec<f64> {
        let mut out = vec![777.0; volume.samples()];
        self.sampler.fill(&mut self.context, volume, &mut out).unwrap();
        out
    }
}

#[track_caller]
pub fn assert_bits(got: &[f64], right: &[f64], what: impl std::fmt::Display) {
    assert_eq!(got.len(), right.len(), "{what}");
    if let Some(index) = (0..got.len()).find(|&index| !same_bits(got[index], right[index])) {
        panic!("{what}: value {index} of {} is {:?}, not {:?}", got.len(), got[index], right[index]);
    }
}

/// In every setup, `function` has each pair of values, as a point and as a volume, at its block.
#[track_caller]
pub fn assert_paths(game: GameVersion, mode: Mode, function: &Value, values: &[([i32; 3], [f64; 2])]) {
    for mut probe in Probe::all(game, mode, function) {
        for &(block, [as_point, as_volume]) in values {
            let mut many = [777.0];
            probe.sampler.sample_many(&mut probe.context, &[block], &mut many).unwrap();
            let got = [probe.sample(block), many[0], probe.fill(&volume(block, [1; 3]))[0]];
            let what = format!("{}: sample, sample_many and fill at {block:?} of {function}", probe.setup);
            assert_bits(&got, &[as_point, as_point, as_volume], what);
        }
    }
}

/// In every setup, `function` has each value at its block, on both paths.
#[track_caller]
pub fn assert_values(game: GameVersion, mode: Mode, function: &Value, values: &[([i32; 3], f64)]) {
    let values: Vec<_> = values.iter().map(|&(block, value)| (block, [value; 2])).collect();
    assert_paths(game, mode, function, &values);
}

/// These reads agree with the reference evaluator in every setup.
#[track_caller]
pub fn assert_reads(pack: TestPack, reads: Vec<Read>) {
    load(&pack);
    let case = Case { pack, seed: 1, reads, setups: Setup::compiled(), biomes: None };
    if let Err(report) = shrink::run(check::agree, &case) {
        panic!("{report}");
    }
}

/// Every kind of read of `volume`, of a pack's first function.
pub fn every_read(volume: Volume) -> Vec<Read> {
    Ask::all(volume).into_iter().map(|ask| Read::new(0, ask)).collect()
}

/// Every kind of read of `volume` agrees with the reference evaluator in every setup.
#[track_caller]
pub fn assert_agree(game: GameVersion, function: Value, volume: Volume) {
    assert_reads(TestPack::new(game, [function]), every_read(volume));
}

/// The 64-bit FNV-1a hash, written as the files of expected values have it.
pub fn fnv(bytes: impl Iterator<Item = u8>) -> String {
    let hash = bytes
        .fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    format!("{hash:016x}")
}
