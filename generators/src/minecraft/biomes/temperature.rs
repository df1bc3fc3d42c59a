//! The temperature that decides snow and ice. It is the same in every world: no seed enters it.

use std::sync::LazyLock;

use orogen_frontend::biome::{Biome, Weather};
use orogen_runtime::noise::{Octave, simplex};
use orogen_runtime::random::Source;

/// It rains, and does not snow, from this temperature up.
const RAIN: f32 = 0.15;
/// Icebergs are a little lower above this temperature.
const THAW: f32 = 0.1;
/// The temperature of a frozen biome's open patches.
const PATCH: f32 = 0.2;

struct Noises {
    snow_line: Octave,
    patch_edges: Octave,
    patches: [Octave; 3],
}

static NOISES: LazyLock<Noises> = LazyLock::new(|| {
    let stream = |seed| Source::new(seed, true);
    let mut patches = stream(3456);
    Noises {
        snow_line: Octave::new(&mut stream(1234)),
        patch_edges: Octave::new(&mut stream(2345)),
        patches: [(); 3].map(|()| Octave::new(&mut patches)),
    }
});

/// The noise that makes the snow line ragged.
pub fn snow_line_noise(x: f64, z: f64) -> f64 {
    simplex(&NOISES.snow_line, x, z)
}

/// The noise that frays the open patches of frozen oceans.
pub fn patch_edge_noise(x: f64, z: f64) -> f64 {
    simplex(&NOISES.patch_edges, x, z)
}

/// The temperature throughout one biome.
#[derive(Clone, Copy, Debug)]
pub struct Temperature {
    /// What it is at sea level.
    pub base: f32,
    /// Whether it has warmer patches.
    pub frozen: bool,
    /// How it varies.
    pub weather: Weather,
}

impl Temperature {
    pub(super) fn of(biome: &Biome, weather: Weather) -> Self {
        Self { base: biome.temperature, frozen: biome.frozen, weather }
    }

    /// The temperature at a block.
    pub fn at(&self, [x, y, z]: [i32; 3]) -> f32 {
        let level = if self.frozen && self.is_in_patch(x.into(), z.into()) { PATCH } else { self.base };
        let snow_line = self.weather.snow_line;
        if y <= snow_line {
            return level;
        }
        let raggedness = snow_line_noise((x as f32 / 8.0).into(), (z as f32 / 8.0).into()) as f32 * 8.0;
        level - (raggedness + y as f32 - snow_line as f32) * 0.05 / 40.0
    }

    /// Whether snow falls at a block, and not rain. It does if the temperature is NaN.
    pub fn is_cold_enough_to_snow(&self, block: [i32; 3]) -> bool {
        let rains = self.at(block) >= RAIN;
        !rains
    }

    /// Whether an iceberg at a block has melted a little.
    pub fn melts_icebergs(&self, block: [i32; 3]) -> bool {
        self.at(block) > THAW
    }

    fn is_in_patch(&self, x: f64, z: f64) -> bool {
        // One sum or product of two `f32`s is the `f64` one, rounded.
        let round = |value: f64| if self.weather.single_precision { (value as f32).into() } else { value };
        let mut patches = 0.0;
        for (octave, width) in NOISES.patches.iter().zip([1.0, 2.0, 4.0]) {
            let value = round(simplex(octave, x * 0.05 / width, z * 0.05 / width));
            patches = round(patches + round(round(width / 7.0) * value));
        }
        let edge = |scale: f64| round(patch_edge_noise(x * scale, z * scale));
        round(patches * 7.0) + edge(0.2) < 0.3 && edge(0.09) < 0.8
    }
}
