//! The one generator of random cases, for property tests and fuzz targets alike.
//!
//! It makes pack JSON, so the parser is on the path, and all but a few packs in 10,000 are valid. Any bytes
//! give a case: when they run out, each choice takes its first and simplest option.

mod biomes;
mod carvers;
mod dice;
mod dimension;
mod function;
mod ground;
pub mod large;
mod leaves;
mod noises;
mod reads;
mod rules;
mod spline;
mod terrain;

use arbitrary::Unstructured;
use orogen_frontend::version::GameVersion;
use orogen_runtime::Simd;

use self::dice::Dice;
pub use self::dimension::{CHUNK_GAMES, chunk_case};
use self::function::Builder;
pub use self::ground::ground_case;
pub use self::rules::TestRules;
use crate::case::Case;
use crate::pack::TestPack;
use crate::setup::{Engine, Setup};

/// The versions whose node types differ.
pub const GAMES: [GameVersion; 4] =
    [GameVersion::V26_3, GameVersion::V26_2, GameVersion::V1_21_11, GameVersion::V1_18_2];

/// Enough bytes for nearly every case.
pub const CASE_BYTES: usize = 2048;

/// What a case is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// Any graph, and every kind of read.
    Values,
    /// Mostly graphs shaped like terrain, and the reads that rest on bounds.
    Pruning,
    /// As `Values`, but always with a biome source.
    Biomes,
}

/// The case that `bytes` stand for. Without `game`, they choose that too.
pub fn case(bytes: &[u8], focus: Focus, game: Option<GameVersion>) -> Case {
    let mut dice = Dice::new(Unstructured::new(bytes));
    let game = game.unwrap_or_else(|| GAMES[dice.weighted(&[5, 2, 1, 1])]);
    let seed = dice.seed();
    let setups = setups(&mut dice, focus);
    let terrain = dice.one_in(4) != (focus == Focus::Pruning);
    let helpers = dice.below(4);
    // The reads come before the graph, whose length varies most, so that mutating it leaves them alone.
    let reads = reads::reads(&mut dice, focus, terrain, helpers + 1);

    let mut pack = TestPack::new(game, []);
    noises::vary(&mut dice, &mut pack);
    let mut builder = Builder::new(dice, pack);
    for _ in 0..helpers {
        builder.define_helper();
    }
    let pack = builder.define_main(terrain);

    // Biomes are drawn from the other end, so that mutating the graph leaves them alone.
    let reversed: Vec<u8> = bytes.iter().rev().copied().collect();
    let mut dice = Dice::new(Unstructured::new(&reversed));
    let has_biomes = focus == Focus::Biomes || focus == Focus::Values && dice.one_in(16);
    let biomes = has_biomes.then(|| biomes::biomes(dice, &pack));
    Case { pack, seed, reads, setups, biomes }
}

/// The bytes of the case with this number.
pub fn numbered(number: u64) -> Vec<u8> {
    let mut bytes = vec![0; CASE_BYTES];
    fastrand::Rng::with_seed(number).fill(&mut bytes);
    bytes
}

/// One setup of each compiled back end. All twelve on every case would spend the time on Cranelift.
fn setups(dice: &mut Dice, focus: Focus) -> Vec<Setup> {
    let levels: Vec<_> = Simd::available().collect();
    let mut setup = |engine| {
        let simd = levels[dice.below(6) % levels.len()];
        Setup { engine, simd, prune: !dice.one_in(if focus == Focus::Pruning { 8 } else { 3 }) }
    };
    [setup(Engine::Interpreter), setup(Engine::Jit)].into_iter().filter(Setup::is_chosen).collect()
}
