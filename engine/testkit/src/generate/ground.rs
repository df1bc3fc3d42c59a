//! Random ground that is hard on the filter of heights and on the bounds of cells.
//!
//! Function 0 is what the corners hold, and function 1 interpolates it. The corners are bent so that they sit on zero
//! or on a threshold, cancel or underflow.

use arbitrary::Unstructured;
use orogen_frontend::version::GameVersion;
use orogen_runtime::Volume;
use serde_json::{Value, json};

use super::dice::Dice;
use super::function::{Builder, clamp, range_choice};
use super::{Focus, GAMES, noises, setups};
use crate::case::{Ask, Case, Read};
use crate::pack::TestPack;

/// The case that `bytes` stand for. Without `game`, they choose that too.
pub fn ground_case(bytes: &[u8], game: Option<GameVersion>) -> Case {
    let mut dice = Dice::new(Unstructured::new(bytes));
    let game = game.unwrap_or_else(|| GAMES[dice.weighted(&[5, 2, 1, 1])]);
    let seed = dice.seed();
    let setups = setups(&mut dice, Focus::Pruning);
    let reads = reads(&mut dice);

    let mut pack = TestPack::new(game, []);
    noises::vary(&mut dice, &mut pack);
    let octaves = dice.between(6..=12);
    let many = match game == GameVersion::V26_3 {
        true => json!({"base_octave": -octaves, "octave_count": octaves}),
        false => json!({"firstOctave": -octaves, "amplitudes": vec![1; octaves as usize]}),
    };
    pack.noises.insert(MANY_OCTAVES.to_owned(), many);

    let mut builder = Builder::new(dice, pack);
    let corners = builder.corners();
    builder.define(corners);
    let blocks = builder.blocks();
    builder.define(blocks);
    Case { pack: builder.pack, seed, reads, setups, biomes: None }
}

/// A noise that has faint octaves to leave out.
const MANY_OCTAVES: &str = "t:many";

/// Heights twice, since the second search finds the corners of the first in its tables, and signs over whole cells.
fn reads(dice: &mut Dice) -> Vec<Read> {
    /// Leaves room for a volume before the coordinates end.
    const FARTHEST: i32 = i32::MAX - 1024;

    let place = |dice: &mut Dice| {
        let far = dice.one_in(3);
        let [x, z] = [(); 2].map(|()| if far { dice.far().min(FARTHEST) } else { dice.near() });
        [x, -dice.between(20..=70), z]
    };
    let mut asks = Vec::new();
    for _ in 0..2 {
        let size = [dice.pick(&[3, 1, 5, 9, 18]), dice.pick(&[96, 131, 200]), dice.pick(&[2, 1, 3])];
        let step = dice.pick(&[4, 1, 3, 16]);
        asks.push(Volume::new(place(dice), size, [step, 1, step]).map(Ask::Heights));
    }
    asks.push(Volume::new(place(dice).map(|min| min & !15), [8, 96, 4], [1; 3]).map(Ask::Solid));
    asks.into_iter().map(|ask| Read::new(1, ask.expect("the volume has room"))).collect()
}

impl Builder<'_> {
    fn corners(&mut self) -> Value {
        let steepness = self.dice.pick(&[4.0, 16.0, 2.0, 100.0]);
        let slope = self.ramp("y", [-64, 64], [steepness, -steepness]);
        let rough = self.roughness();
        let mut ground = self.binary("add", slope, rough);
        for _ in 0..self.dice.below(4) {
            ground = self.bend(ground);
        }
        ground
    }

    fn roughness(&mut self) -> Value {
        let mut many = self.noise();
        many["noise"] = MANY_OCTAVES.into();
        match self.dice.below(6) {
            0 | 1 => many,
            2 => self.blended_noise(),
            3 if self.modern() => {
                json!({"type": "lerp", "alpha": clamp(self.noise(), 0.0, 1.0), "first": many, "second": self.noise()})
            }
            _ => {
                let kind = self.dice.pick(&["add", "mul", "min", "max"]);
                let size = self.dice.pick(&[1, 2, 4, 9]);
                let other = self.function(size);
                self.binary(kind, many, other)
            }
        }
    }

    fn bend(&mut self, ground: Value) -> Value {
        match self.dice.below(8) {
            // A shelf of corners that are exactly zero, between the sky and the rock.
            0 => {
                let rock = self.binary("max", self.binary("add", ground.clone(), -1), 0);
                self.binary("add", self.binary("min", ground, 0), rock)
            }
            // A choice whose input is often exactly one of its thresholds, or just beside one.
            1 | 2 => {
                let threshold = self.dice.value().clamp(-1.0, 1.0);
                let rough = self.roughness();
                let input =
                    if self.dice.one_in(2) { clamp(rough, threshold, threshold + 0.25) } else { rough };
                let shift = self.dice.value();
                let other = self.binary("add", ground.clone(), shift);
                range_choice(input, [threshold, threshold + 0.25], ground, other)
            }
            // Cancellation, of a constant that takes most of the bits and of a noise with itself.
            3 => {
                let large = self.dice.pick(&[1e6, 4096.0]);
                self.binary("add", self.binary("add", ground, large), -large)
            }
            4 => {
                let rough = self.roughness();
                let large = self.binary("mul", rough, 1000);
                self.binary("add", self.binary("add", ground, large.clone()), self.binary("mul", large, -1))
            }
            // Down to the level that the filter tests, and to the subnormals of both float types.
            5 => {
                let factors =
                    self.dice.pick(&[[1e-18, 1.0], [1e-20, 1e-20], [1e-22, 1e-22], [1e-160, 1e-162]]);
                factors.into_iter().fold(ground, |ground, factor| self.binary("mul", ground, factor))
            }
            6 => {
                let kind = self.dice.pick(&["squeeze", "quarter_negative", "cube", "half_negative"]);
                self.unary(kind, ground)
            }
            _ => {
                let kind = self.dice.pick(&["min", "min", "max"]);
                let caves = self.function(4);
                self.binary(kind, ground, caves)
            }
        }
    }

    fn blocks(&mut self) -> Value {
        let ground = self.interpolated(|_| TestPack::id(0).into());
        let ground = match self.dice.below(5) {
            0 => self.unary("squeeze", self.binary("mul", ground, 0.64)),
            1 => self.unary("squeeze", ground),
            2 => {
                let lift = self.dice.pick(&[0.015625, 0.02, 0.25, 1.0, 1e-9]);
                self.binary("add", ground, lift)
            }
            _ => ground,
        };
        if !self.dice.one_in(2) {
            return ground;
        }
        let tunnels = self.interpolated(Self::noise);
        let tunnels = self.binary("add", self.unary("abs", tunnels), -0.1);
        self.binary("min", ground, tunnels)
    }
}
