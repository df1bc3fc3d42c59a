//! How a graph's noises draw their octaves from the seed.

use std::sync::Arc;

use orogen_frontend::density::graph::Graph;
use orogen_frontend::density::noise::{BlendedStacks, Noise, Seeding};

use super::tables::BLENDED_OCTAVES;
use super::{Octave, Tables};
use crate::random::{Factory, Lcg, Source};

const _: () = assert!(BLENDED_OCTAVES == BlendedStacks::OCTAVES);

/// The steps that the game skips in place of an octave that a sequential noise leaves out.
const STEPS_PER_OCTAVE: u64 = 262;

impl Tables {
    /// The tables of the noises of `graph`, none of which is drawn yet.
    pub fn new(graph: &Arc<Graph>, seed: i64) -> Self {
        let root = Factory::root(seed, graph.legacy_random_source);
        let count = graph.noises.len();
        let graph = Arc::clone(graph);
        Self::with_noises(seed, root, count, Box::new(move |noise| draw(&graph.noises[noise], root, seed)))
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
