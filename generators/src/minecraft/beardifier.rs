//! The density that structures add, so that the ground meets them.

use std::array;
use std::sync::LazyLock;

use orogen_frontend::terrain::Precision;
use orogen_runtime::{Field, Real};

/// No term reaches further than this from its core, along any axis.
const REACH: i64 = 12;
/// The radius of a ball, after its offsets are scaled.
const BALL_RADIUS: f64 = 6.0;
/// What the game multiplies the term of a piece by, unless it is buried, and that of a junction.
const PIECE_WEIGHT: f64 = 0.8;
const JUNCTION_WEIGHT: f64 = 0.4;
/// A little over 1/√2, which bounds what a beard multiplies its kernel by.
const GREATEST_BEARD_FACTOR: f64 = 0.7072;

/// How the terrain adapts to a structure: its `terrain_adaptation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Adaptation {
    /// Not at all.
    None,
    /// Ground is added around the piece's ground level, as for a stronghold.
    Bury,
    /// Ground is added under that level and removed just above it, as for a village.
    BeardThin,
    /// As [`BeardThin`](Self::BeardThin), but removed over the piece's whole height, as for an ancient city.
    BeardBox,
    /// Ground is added all around the piece, as for trial chambers.
    Encapsulate,
}

/// A rigid piece of a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    min: [i32; 3],
    max: [i32; 3],
    ground_delta: i32,
    adaptation: Adaptation,
}

impl Piece {
    /// The piece whose box has the opposite corner blocks `a` and `b`, and whose ground level lies `ground_delta`
    /// above the bottom of that box.
    pub fn new(a: [i32; 3], b: [i32; 3], ground_delta: i32, adaptation: Adaptation) -> Self {
        let min = array::from_fn(|axis| a[axis].min(b[axis]));
        let max = array::from_fn(|axis| a[axis].max(b[axis]));
        Self { min, max, ground_delta, adaptation }
    }
}

/// The `beardifier` hook for some pieces and junctions, usually those near one chunk.
#[derive(Clone, Debug)]
pub struct Beardifier {
    precision: Precision,
    terms: Vec<Term>,
}

/// One summand: a function of a block's offset from a core, which is zero far from it.
#[derive(Clone, Copy, Debug)]
struct Term {
    core: [[i64; 2]; 3],
    weight: f64,
    shape: Shape,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    /// Falls off with the distance, whose parts are first multiplied by these.
    Ball { scale: [f64; 3] },
    /// Positive below the ground level and negative from there up. An offset is `signed` or a plain distance.
    Beard { ground: i64, signed: [bool; 3] },
}

impl Beardifier {
    /// The sum of a term for each piece and then each junction, in that `precision`. A junction is the block
    /// where two jigsaw pieces meet, at its ground height. The order decides the last bits, as in the game.
    pub fn new(precision: Precision, pieces: Vec<Piece>, junctions: Vec<[i32; 3]>) -> Self {
        let junctions = junctions.into_iter().map(|block| Term {
            core: block.map(|at| [at.into(); 2]),
            weight: JUNCTION_WEIGHT,
            shape: Shape::Beard { ground: block[1].into(), signed: [true; 3] },
        });
        Self { precision, terms: pieces.into_iter().filter_map(Term::of_piece).chain(junctions).collect() }
    }

    fn sum<T: Real>(&self, block: [i32; 3]) -> f64 {
        self.terms.iter().fold(T::default(), |sum, term| sum + term.value(block.map(i64::from))).into()
    }

    /// Rounding is monotonic, so sums of the terms' bounds, in the same type and order, bound their sum.
    fn sum_bounds<T: Real>(&self, min: [i32; 3], max: [i32; 3]) -> [f64; 2] {
        let bounds = self.terms.iter().map(|term| term.bounds::<T>(min.map(i64::from), max.map(i64::from)));
        bounds.fold([T::default(); 2], |sum, term| [sum[0] + term[0], sum[1] + term[1]]).map(T::into)
    }
}

impl Field for Beardifier {
    fn sample(&self, block: [i32; 3]) -> f64 {
        match self.precision {
            Precision::Double => self.sum::<f64>(block),
            Precision::Single => self.sum::<f32>(block),
        }
    }

    fn bounds(&self, min: [i32; 3], max: [i32; 3]) -> Option<[f64; 2]> {
        Some(match self.precision {
            Precision::Double => self.sum_bounds::<f64>(min, max),
            Precision::Single => self.sum_bounds::<f32>(min, max),
        })
    }
}

impl Term {
    fn of_piece(piece: Piece) -> Option<Self> {
        let [x, y, z] = array::from_fn(|axis| [piece.min[axis], piece.max[axis]].map(i64::from));
        let ground = y[0] + i64::from(piece.ground_delta);
        let (y, weight, shape) = match piece.adaptation {
            Adaptation::None => return None,
            Adaptation::Bury => ([ground; 2], 1.0, Shape::Ball { scale: [1.0, 0.5, 1.0] }),
            Adaptation::Encapsulate => (y, PIECE_WEIGHT, Shape::Ball { scale: [0.5; 3] }),
            Adaptation::BeardThin => {
                ([ground; 2], PIECE_WEIGHT, Shape::Beard { ground, signed: [false, true, false] })
            }
            Adaptation::BeardBox => {
                ([ground, y[1]], PIECE_WEIGHT, Shape::Beard { ground, signed: [false; 3] })
            }
        };
        Some(Self { core: [x, y, z], weight, shape })
    }

    /// The least distance from the core along each axis, over a box of blocks.
    fn nearest(&self, min: [i64; 3], max: [i64; 3]) -> [i64; 3] {
        array::from_fn(|axis| (self.core[axis][0] - max[axis]).max(min[axis] - self.core[axis][1]).max(0))
    }

    fn value<T: Real>(&self, block: [i64; 3]) -> T {
        let distance = self.nearest(block, block);
        if distance.iter().any(|&distance| distance > REACH) {
            return T::default();
        }
        let unweighted = match self.shape {
            Shape::Ball { scale } => ball::<T>(distance, scale),
            Shape::Beard { ground, signed } => {
                let offset = |axis: usize| {
                    if signed[axis] { block[axis] - self.core[axis][0] } else { distance[axis] }
                };
                beard::<T>(array::from_fn(offset), block[1] - ground)
            }
        };
        unweighted * T::from_f64(self.weight)
    }

    fn bounds<T: Real>(&self, min: [i64; 3], max: [i64; 3]) -> [T; 2] {
        let nearest = self.nearest(min, max);
        if nearest.iter().any(|&distance| distance > REACH) {
            return [T::default(); 2];
        }
        let unweighted = match self.shape {
            Shape::Ball { scale } => [ball(self.nearest(max, min), scale), ball(nearest, scale)],
            Shape::Beard { ground, signed } => {
                // The kernel peaks between the offsets -1 and 0.
                let [x, y, z] = nearest;
                let y = if signed[1] && max[1] < ground { -y } else { y };
                let size = GREATEST_BEARD_FACTOR * f64::from(kernel([x, y, z]));
                [if max[1] >= ground { -size } else { 0.0 }, if min[1] < ground { size } else { 0.0 }]
                    .map(T::from_f64)
            }
        };
        unweighted.map(|bound| bound * T::from_f64(self.weight))
    }
}

fn ball<T: Real>(distance: [i64; 3], scale: [f64; 3]) -> T {
    let [x, y, z] = array::from_fn(|axis| T::from_f64(distance[axis] as f64 * scale[axis]));
    let square: f64 = ((x * x + y * y) + z * z).into();
    // A root that is rounded to `f64` and then to `f32` is the `f32` root.
    if square >= BALL_RADIUS * BALL_RADIUS {
        T::default()
    } else {
        T::from_f64(1.0) - T::from_f64(square.sqrt()) / T::from_f64(BALL_RADIUS)
    }
}

/// `rise` is the block's height above the ground level.
fn beard<T: Real>(offset: [i64; 3], rise: i64) -> T {
    if !offset.iter().all(|offset| (-REACH..REACH).contains(offset)) {
        return T::default();
    }
    let [x, rise, z] = [offset[0], rise, offset[2]].map(|offset| T::from_f64(offset as f64));
    let y = rise + T::from_f64(0.5);
    let two = T::from_f64(2.0);
    let square = (x * x + y * y) + z * z;
    -y * T::from_f64(rough_inverse_root((square / two).into())) / two * T::from_f64(kernel(offset).into())
}

/// A Gaussian of the distance from (0, -0.5, 0). Each offset is within ±[`REACH`].
fn kernel([x, y, z]: [i64; 3]) -> f32 {
    // The squared distance is a whole number and a quarter.
    const GREATEST: usize = (2 * REACH * REACH + REACH * (REACH + 1)) as usize;
    static BY_SQUARE: LazyLock<[f32; GREATEST + 1]> =
        LazyLock::new(|| array::from_fn(|square| libm::exp(-(square as f64 + 0.25) / 16.0) as f32));
    BY_SQUARE[(x * x + y * (y + 1) + z * z) as usize]
}

/// The game's estimate of 1/√value, which is never too great by more than its rounding.
fn rough_inverse_root(value: f64) -> f64 {
    // The well-known first guess from a float's bits, and then one step of Newton's method.
    let guess = f64::from_bits(0x5FE6_EB50_C7B5_37AA - (value.to_bits() >> 1));
    guess * (1.5 - 0.5 * value * guess * guess)
}
