//! Everything that a graph's noises draw from the seed.

use std::sync::OnceLock;

use cranelift_entity::PrimaryMap;
use orogen_frontend::density::graph::{Graph, NoiseId};
use orogen_frontend::density::noise::{BlendedStacks, Noise, Seeding};

use super::{Islands, Octave};
use crate::random::{Factory, Lcg, Source};

/// The steps that the game skips in place of an octave that a sequential noise leaves out.
const STEPS_PER_OCTAVE: u64 = 262;

/// The noise tables of one graph for one seed.
#[derive(Clone, Debug)]
pub struct Tables {
    seed: i64,
    noises: PrimaryMap<NoiseId, Box<[Octave]>>,
    legacy: bool,
    root: Factory,
    /// Drawn on first use: they are many, and most graphs that are seeded often have no use for them.
    blended: OnceLock<Box<[Octave]>>,
    islands: Islands,
}

impl Tables {
    /// Draws the tables of every noise of `graph`.
    pub fn new(graph: &Graph, seed: i64) -> Self {
        let legacy = graph.legacy_random_source;
        let root = Factory::root(seed, legacy);
        let noises = graph.noises.values().map(|noise| draw(noise, root, seed)).collect();
        Self { seed, noises, legacy, root, blended: OnceLock::new(), islands: Islands::new(seed) }
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// The octaves that the layers of `noise` index.
    pub fn noise(&self, noise: NoiseId) -> &[Octave] {
        &self.noises[noise]
    }

    /// The octaves that the layers of every `old_blended_noise` index.
    pub fn blended(&self) -> &[Octave] {
        self.blended.get_or_init(|| {
            let mut source = match self.legacy {
                true => Source::new(self.seed, true),
                false => self.root.named("minecraft:terrain"),
            };
            (0..BlendedStacks::OCTAVES).map(|_| Octave::new(&mut source)).collect()
        })
    }

    /// The End's islands.
    pub fn islands(&self) -> &Islands {
        &self.islands
    }
}

fn draw(noise: &Noise, root: Factory, seed: i64) -> Box<[Octave]> {
    let numbers = noise.octave_numbers();
    let mut octaves = Vec::with_capacity(2 * numbers.len());
    match noise.seeding {
        Seeding::Named => {
            let mut source = root.named(&noise.id);
            for set in [source.factory(), source.factory()] {
                octaves.extend(
                    numbers.iter().map(|number| Octave::new(&mut set.named(&format!("octave_{number}")))),
                );
            }
        }
        Seeding::Sequential { seed_offset } => {
            let mut source = Source::new(seed.wrapping_add(seed_offset), true);
            for _ in 0..2 {
                octaves.extend(draw_downward(&mut source, &numbers, noise.first_octave()).into_iter().rev());
            }
        }
    }
    octaves.into()
}

/// Draws the rising octaves `numbers` last to first, from a stream that has a place for each of 0 down to `lowest`.
fn draw_downward(source: &mut Source, numbers: &[i32], lowest: i32) -> Vec<Octave> {
    let skip = |source: &mut Source, octaves: i64| {
        if let Source::Lcg(source) = source {
            Lcg::skip(source, octaves.max(0) as u64 * STEPS_PER_OCTAVE);
        }
    };
    // Octave 0 is drawn even if it is left out, and a draw can take more steps than a skip.
    if !numbers.contains(&0) {
        Octave::new(source);
    }
    let mut octaves = Vec::with_capacity(numbers.len());
    let mut previous = 0;
    for &number in numbers.iter().rev() {
        skip(source, previous - i64::from(number) - 1);
        octaves.push(Octave::new(source));
        previous = number.into();
    }
    skip(source, previous - i64::from(lowest));
    octaves
}
