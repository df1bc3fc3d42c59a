//! The fast search.
//!
//! A list seldom has more than a few ranges of depth, and down a column usually nothing but depth changes. So the
//! entries are kept in *layers*, one for each range. A column searches each layer once, in the other five
//! parameters, and then a quart costs one sum for each layer.

use std::collections::BTreeMap;

use orogen_frontend::biome::{DEPTH, ListEntry, QUANTA, Region, Span};

use super::wide::{Pending, WideTree};
use super::{Climate, FARTHEST, Found, Nearest, distance, misfit_in_f32, parameter};

/// With more ranges of depth than this, one search in all six parameters is cheaper than a sum for each layer.
const MOST_LAYERS: usize = 48;

/// In a layer's tree every climate has depth 0, which is strictly inside this depth of every entry.
const NO_DEPTH: Span = Span::new(-1, 1);

/// The heights of a column whose layers are compared at once, in `f32` and before their depths are cut.
const LANES: usize = 8;

/// How far one layer must then lead. The cut moves a gap `g` by less than 1, and so its square by less than
/// `2g + 1`, which is at most `g² / 1024 + 1025`. These allow for that in both layers, with room for rounding.
const LEAD_FACTOR: f32 = 1.0025;
const LEAD_TERM: f32 = 2100.0;

/// The number of no layer.
const IN_DOUBT: u32 = u32::MAX;

/// A parameter list, arranged for searching.
pub struct Index {
    /// The entries by rank.
    entries: Vec<ListEntry>,
    shape: Shape,
}

enum Shape {
    Layered(Vec<Layer>),
    Whole(WideTree),
}

struct Layer {
    depth: Span,
    tree: WideTree,
}

impl Layer {
    /// The square of the distance from `depth` to the layer.
    #[inline(always)]
    fn misfit(&self, depth: i32) -> i64 {
        let gap = (depth - self.depth.max).max(self.depth.min - depth).max(0);
        i64::from(gap as u32) * i64::from(gap as u32)
    }
}

/// One worker's scratch for one index. What it remembers of earlier searches saves time, and never changes an answer.
pub struct Searcher {
    /// The entry that each tree gave last.
    guesses: [u32; MOST_LAYERS],
    /// The layer that won last.
    layer: usize,
    pending: Pending,
    /// Each layer's best for the present column, apart from depth.
    column: Vec<Nearest>,
}

impl Default for Searcher {
    fn default() -> Self {
        Self { guesses: [0; MOST_LAYERS], layer: 0, pending: Vec::new(), column: Vec::new() }
    }
}

impl Index {
    /// Arranges at least one entry. They come in the order of the leaves of the game's tree.
    pub fn new(entries: Vec<ListEntry>) -> Self {
        let ranked = entries
            .iter()
            .zip(0..)
            .map(|(entry, rank)| (entry.region, Found { rank, biome: entry.biome, is_contested: false }));
        let mut layers = BTreeMap::<Span, Vec<(Region, Found)>>::new();
        for (mut region, found) in ranked.clone() {
            let depth = std::mem::replace(&mut region.spans[DEPTH], NO_DEPTH);
            layers.entry(depth).or_default().push((region, found));
        }
        let shape = if layers.len() <= MOST_LAYERS {
            let layer = |(depth, entries)| Layer { depth, tree: WideTree::new(entries) };
            Shape::Layered(layers.into_iter().map(layer).collect())
        } else {
            Shape::Whole(WideTree::new(ranked.collect()))
        };
        Self { entries, shape }
    }

    /// The nearest entry to `climate`.
    #[inline(always)]
    pub fn find(&self, searcher: &mut Searcher, climate: &Climate) -> Found {
        let Searcher { guesses, layer: winner, pending, .. } = searcher;
        let layers = match &self.shape {
            Shape::Layered(layers) => layers,
            Shape::Whole(tree) => return tree.nearest(climate, &mut guesses[0], pending).found,
        };
        let level = without_depth(climate);
        let mut best = Nearest::NONE;
        // The last winner goes first, since it most likely rules the others out.
        let mut number = *winner;
        for _ in 0..layers.len() {
            let misfit = layers[number].misfit(climate[DEPTH]);
            if misfit <= best.distance {
                let mut nearest = layers[number].tree.nearest(&level, &mut guesses[number], pending);
                nearest.distance += misfit;
                if nearest.distance < best.distance {
                    *winner = number;
                }
                best.include(nearest);
            }
            number = if number + 1 == layers.len() { 0 } else { number + 1 };
        }
        best.found
    }

    /// As [`find`](Self::find), for `climate` with each of `depths`, not yet quantised, in place of its own.
    #[inline(always)]
    pub fn find_column(&self, searcher: &mut Searcher, climate: &Climate, depths: &[f64], out: &mut [Found]) {
        let Shape::Layered(layers) = &self.shape else {
            let mut climate = *climate;
            for (out, &depth) in out.iter_mut().zip(depths) {
                climate[DEPTH] = parameter(depth);
                *out = self.find(searcher, &climate);
            }
            return;
        };
        let Searcher { guesses, pending, column, .. } = searcher;
        let level = without_depth(climate);
        column.clear();
        for (layer, guess) in layers.iter().zip(guesses) {
            column.push(layer.tree.nearest(&level, guess, pending));
        }
        let (whole, rest) = depths.as_chunks::<LANES>();
        let (out, out_of_rest) = out.split_at_mut(whole.len() * LANES);
        for (depths, out) in whole.iter().zip(out.as_chunks_mut::<LANES>().0) {
            let winners = plain_winners(layers, column, depths);
            for lane in 0..LANES {
                out[lane] = match column.get(winners[lane] as usize) {
                    Some(winner) => winner.found,
                    None => best_at(layers, column, parameter(depths[lane])),
                };
            }
        }
        for (out, &depth) in out_of_rest.iter_mut().zip(rest) {
            *out = best_at(layers, column, parameter(depth));
        }
    }

    /// What the game finds for `climate` when it last found the entry of rank `hint`, given what it finds with no
    /// hint. Gives the rank and the biome.
    pub fn with_hint(&self, found: Found, hint: u32, climate: impl FnOnce() -> Climate) -> (u32, u16) {
        if hint != found.rank {
            let climate = climate();
            let [hinted, nearest] = [hint, found.rank].map(|rank| &self.entries[rank as usize]);
            if distance(&hinted.region, &climate) == distance(&nearest.region, &climate) {
                return (hint, hinted.biome);
            }
        }
        (found.rank, found.biome)
    }
}

#[inline(always)]
fn without_depth(climate: &Climate) -> Climate {
    let mut level = *climate;
    level[DEPTH] = 0;
    level
}

#[inline(never)]
fn best_at(layers: &[Layer], column: &[Nearest], depth: i32) -> Found {
    let mut best = Nearest::NONE;
    for (layer, nearest) in layers.iter().zip(column) {
        best.include(Nearest { distance: nearest.distance + layer.misfit(depth), ..*nearest });
    }
    best.found
}

/// For each of some depths, which are not yet quantised, the layer that beats every other there, or else
/// [`IN_DOUBT`].
#[inline(always)]
fn plain_winners(layers: &[Layer], column: &[Nearest], depths: &[f64; LANES]) -> [u32; LANES] {
    let mut scaled = [0.0; LANES];
    for lane in 0..LANES {
        scaled[lane] = depths[lane] as f32 * QUANTA;
    }
    let mut winners = [0; LANES];
    let mut least = [f32::INFINITY; LANES];
    let mut second = [f32::INFINITY; LANES];
    for ((layer, nearest), number) in layers.iter().zip(column).zip(0..) {
        let [min, max] = [layer.depth.min as f32, layer.depth.max as f32];
        let level = nearest.distance as f32;
        for lane in 0..LANES {
            let total = level + misfit_in_f32(min, max, scaled[lane]);
            let wins = total < least[lane];
            let loser = if wins { least[lane] } else { total };
            second[lane] = if loser < second[lane] { loser } else { second[lane] };
            least[lane] = if wins { total } else { least[lane] };
            winners[lane] = if wins { number } else { winners[lane] };
        }
    }
    for lane in 0..LANES {
        // This fails for NaN too.
        let is_in_range = scaled[lane].abs() <= FARTHEST as f32;
        let is_plain = is_in_range & (least[lane] * LEAD_FACTOR + LEAD_TERM < second[lane]);
        winners[lane] = if is_plain { winners[lane] } else { IN_DOUBT };
    }
    winners
}
