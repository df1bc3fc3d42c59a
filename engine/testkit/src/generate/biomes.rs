//! Random biome sources, with climates that often tie.

use orogen_frontend::biome::PARAMETERS;
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::dice::Dice;
use super::function::{Builder, clamp, range_choice};
use crate::case::BiomeCase;
use crate::pack::TestPack;

/// A dimension over the functions and noises of `pack`.
pub(super) fn biomes(mut dice: Dice, pack: &TestPack) -> BiomeCase {
    let source = match dice.weighted(&[12, 2, 1, 1]) {
        0 => json!({"type": "multi_noise", "biomes": entries(&mut dice)}),
        1 => json!({"type": "the_end", "seed": dice.seed()}),
        2 => {
            let biomes: Vec<_> =
                (0..=dice.below(5)).map(|_| BiomeCase::id(dice.below(BiomeCase::BIOMES))).collect();
            json!({"type": "checkerboard", "biomes": biomes, "scale": dice.pick(&[0, 30, 31, 2, 29, 62])})
        }
        _ => json!({"type": "fixed", "biome": BiomeCase::id(0)}),
    };
    let is_far = dice.one_in(if source["type"] == "the_end" { 1 } else { 3 });
    let coordinate = |dice: &mut Dice| if is_far { dice.far() >> 4 } else { dice.between(-3..=3) };
    // Room for the ring of quarts around the chunk.
    let chunk = [(); 2].map(|()| coordinate(&mut dice).clamp((i32::MIN >> 4) + 1, (i32::MAX >> 4) - 1));
    let min_y = 16 * dice.between(-3..=2);
    let height = dice.pick(&[16, 32, 16, 80]);
    let spawn_targets = (0..dice.below(8).saturating_sub(5)).map(|_| spawn_target(&mut dice, pack)).collect();

    // Most climates are like the game's: level, but for their depth.
    let is_level = !dice.one_in(4);
    let mut builder = Builder::new(dice, pack.clone());
    let climate = PARAMETERS.map(|(name, _)| builder.climate(name == "depth" || !is_level));
    BiomeCase { source, climate, spawn_targets, min_y, height, chunk }
}

fn entries(dice: &mut Dice) -> Vec<Value> {
    let count = dice.pick(&[12, 1, 5, 25, 40, 70, 150]);
    let mut lists = Lists::new(dice.seed() as u64, dice.pick(&[2, 1, 4, 100]));
    (0..count)
        .map(|_| json!({"biome": BiomeCase::id(lists.biome()), "parameters": lists.parameters()}))
        .collect()
}

fn spawn_target(dice: &mut Dice, pack: &TestPack) -> Value {
    let mut lists = Lists::new(dice.seed() as u64, 2);
    match pack.game >= GameVersion::V26_3 {
        true => json!({TestPack::id(dice.below(pack.functions.len())): lists.range()}),
        false => lists.parameters(),
    }
}

/// The parts of one random parameter list. Its ends are few, so that boxes touch, overlap and repeat.
struct Lists {
    random: fastrand::Rng,
    depths: Vec<[f32; 2]>,
}

impl Lists {
    /// A list whose entries have at most `depths` different ranges of depth.
    fn new(seed: u64, depths: usize) -> Self {
        let mut lists = Self { random: fastrand::Rng::with_seed(seed), depths: Vec::new() };
        lists.depths = (0..depths).map(|_| lists.range_in_steps(if depths > 8 { 16 } else { 4 })).collect();
        lists
    }

    /// The number of an entry's biome.
    fn biome(&mut self) -> usize {
        self.random.usize(..BiomeCase::BIOMES)
    }

    /// An entry's `parameters`.
    fn parameters(&mut self) -> Value {
        let mut parameters = json!({"offset": self.random.choice([0.0, 0.0, 0.0, 0.25, 1.0])});
        for (name, _) in PARAMETERS {
            parameters[name] = json!(self.range());
        }
        parameters["depth"] = json!(self.random.choice(&self.depths));
        parameters
    }

    fn range(&mut self) -> [f32; 2] {
        match self.random.u8(..4) {
            0 => [-2.0, 2.0],
            _ => self.range_in_steps(2),
        }
    }

    /// A range within ±1 whose ends are multiples of `1 / steps`.
    fn range_in_steps(&mut self, steps: i8) -> [f32; 2] {
        let [a, b] = [(); 2].map(|()| f32::from(self.random.i8(-steps..=steps)) / f32::from(steps));
        [a.min(b), a.max(b)]
    }
}

impl Builder<'_> {
    fn climate(&mut self, varies_with_y: bool) -> Value {
        let round = |dice: &mut Dice| Value::from(f64::from(dice.between(-4..=4)) / 4.0);
        let noise = json!({
            "type": "noise",
            "noise": self.noise_id(),
            "xz_scale": self.dice.pick(&[4.0, 1.0, 16.0]),
            "y_scale": if varies_with_y { self.dice.pick(&[1.0, 0.0]) } else { 0.0 },
        });
        let slope = self.ramp("y", [-64, 64], [2.0, -2.0]);
        match self.dice.below(if varies_with_y { 8 } else { 4 }) {
            0 => noise,
            1 => round(&mut self.dice),
            2 => range_choice(noise, [0.0, 10.0], round(&mut self.dice), round(&mut self.dice)),
            3 => clamp(self.binary("mul", noise, 4.0), -0.5, 0.5),
            4 => slope,
            5 => self.binary("add", slope, noise),
            6 => {
                let size = self.dice.pick(&[1000.0, 1e6, 30.0]);
                self.binary("mul", noise, size)
            }
            _ => TestPack::id(self.dice.below(self.pack.functions.len())).into(),
        }
    }
}
