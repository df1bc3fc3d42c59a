//! Values that the game computed.

use orogen_frontend::density::graph::{BlendedNoise, Era, Graph};
use orogen_frontend::density::noise::{Noise, NoiseShape, Normalize, Seeding};

use crate::Simd;
use crate::noise::islands::simplex;
use crate::noise::octave::lerp;
use crate::noise::{Octave, Stack, Tables};
use crate::random::Source;

const POINTS: [[f64; 3]; 3] =
    [[-13.37, 64.0, 1024.5], [123456.789, -45.6, -98765.4321], [33554432.5, 70.0, -33554431.25]];

fn modern(id: &str, base_octave: i32, base_amplitude: f64, count: usize, seeding: Seeding) -> Noise {
    let shape = NoiseShape::Modern {
        base_octave,
        base_amplitude,
        normalize: Normalize::Yes,
        modifiers: vec![1.0; count],
    };
    Noise { id: id.into(), shape, seeding }
}

fn spaghetti(seeding: Seeding) -> Noise {
    modern("minecraft:spaghetti_3d_1", -7, 0.955388882960065, 1, seeding)
}

fn surface(seeding: Seeding) -> Noise {
    modern("minecraft:surface", -6, 0.9381732587751008, 3, seeding)
}

fn octaves(noise: &Noise, era: Era, seed: i64) -> Vec<Octave> {
    let mut graph = Graph::new(era, false);
    let id = graph.noises.push(noise.clone());
    Tables::new(&graph.into(), seed).noise(id).to_vec()
}

#[test]
fn single_octaves() {
    let bits = |octave: Octave, smear| POINTS.map(|at| octave.sample::<f32>(at, smear).to_bits());
    assert_eq!(bits(Octave::new(&mut Source::new(0, false)), None), [0x3bd88380, 0x3e4e6940, 0xbecb9591]);
    assert_eq!(bits(Octave::new(&mut Source::new(0, true)), Some(0.7)), [0x3e7bc1f2, 0x3f5eaeec, 0xbde298a8]);
}

#[test]
fn simplex_noise() {
    let table = Octave::new(&mut Source::new(0, true));
    let bits =
        POINTS.map(|[x, y, _]| (simplex(&table, x + table.offset[0], y + table.offset[1]) as f32).to_bits());
    assert_eq!(bits, [0xbdfd2b3c, 0x3e6e8196, 0xbe44c650]);
}

#[test]
fn modern_noises() {
    let sequential = Seeding::Sequential { seed_offset: 0 };
    for (noise, seed, expected) in [
        (spaghetti(Seeding::Named), 0, [0x3dcfe1fa, 0xbe913d9c, 0x3e4dcef1]),
        (surface(Seeding::Named), 25214903917, [0xbdfb4700, 0xbea2e8fa, 0xbe1a0ed6]),
        (spaghetti(sequential), 0, [0x3f25a2cc, 0xbeafcdfc, 0x3ead5c64]),
        (surface(sequential), 25214903917, [0xbe46da1c, 0xbe3953a6, 0x3f3342db]),
    ] {
        let stack = Stack { octaves: &octaves(&noise, Era::Modern, seed), layers: &noise.stacks()[0] };
        assert_eq!(POINTS.map(|at| stack.reference::<f32>(at).to_bits()), expected, "{noise:?}");
    }
    let range = spaghetti(Seeding::Named).declared_range();
    assert_eq!([range.lo, range.hi], [-1.9107778f32, 1.9107778].map(f64::from));
}

#[test]
fn an_old_noise() {
    let shape = NoiseShape::Old { first_octave: -3, amplitudes: vec![1.0] };
    let noise = Noise { id: "minecraft:aquifer_barrier".into(), shape, seeding: Seeding::Named };
    let (octaves, stacks) = (octaves(&noise, Era::Old, 0), noise.stacks());
    let set = |set: usize| Stack { octaves: &octaves, layers: &stacks[set] }.reference::<f64>([0.0; 3]);
    assert_eq!((set(0) + set(1)) * noise.old_scale(), -0.5400227274000677);
}

#[test]
fn the_overworlds_blended_noise() {
    let noise = BlendedNoise {
        xz_scale: 0.25,
        y_scale: 0.125,
        xz_factor: 80.0,
        y_factor: 160.0,
        smear_scale_multiplier: 8.0,
        cell: None,
    };
    assert_eq!(noise.declared_range(Era::Modern).hi, f64::from(2.1670623f32));
    let (tables, stacks) = (Tables::without_noises(0), noise.stacks(Era::Modern));
    for simd in Simd::variants() {
        let bits = [[0.0; 3], [5.0, 64.0, -9.0], [123456.0, 300.0, -654321.0]].map(|[x, y, z]| {
            let sum = |layers, h: f64, k: f64| {
                Stack { octaves: tables.blended(), layers }.point::<f32>(simd, [x * h, y * k, z * h])
            };
            let [low, high] = [&stacks.low, &stacks.high].map(|layers| sum(layers, stacks.xz, stacks.y));
            let t = sum(&stacks.selector, stacks.xz / noise.xz_factor, stacks.y / noise.y_factor) + 0.5;
            f32::to_bits(if t >= 1.0 { high } else { lerp(t.max(0.0), low, high) })
        });
        assert_eq!(bits, [0x3cb8f6ba, 0x3e192bf9, 0xbd5f86a4], "{simd}");
    }
}
