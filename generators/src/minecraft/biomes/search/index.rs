//! The fast search.
//!
//! A list seldom has more than a few ranges of depth, and down a column usually nothing but depth changes. So the
//! entries are kept in *layers*, one for each range. A column searches each layer once, in the other five
//! parameters, and then a quart costs one sum for each layer.

use std::collections::BTreeMap;

use orogen_frontend::biome::{DEPTH, ListEntry, Region, Span};

use super::wide::{Pending, WideTree};
use super::{Climate, Found, Nearest, distance};

/// With more ranges of depth than this, one search in all six parameters is cheaper than a sum for each layer.
const MOST_LAYERS: usize = 48;

/// In a layer's tree every climate has depth 0, which is strictly inside this depth of every entry.
const NO_DEPTH: Span = Span::new(-1, 1);

/// The heights of a column that are compared at once.
const BATCH: usize = 16;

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

    /// As [`find`](Self::find), for `climate` with each of `depths` in place of its own.
    #[inline(always)]
    pub fn find_column(&self, searcher: &mut Searcher, climate: &Climate, depths: &[i32], out: &mut [Found]) {
        let Shape::Layered(layers) = &self.shape else {
            let mut climate = *climate;
            for (out, &depth) in out.iter_mut().zip(depths) {
                climate[DEPTH] = depth;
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
        for (depths, out) in depths.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            match sole_winner(layers, column, depths) {
                Some(found) => out.fill(found),
                None => {
                    for (out, &depth) in out.iter_mut().zip(depths) {
                        *out = best_at(layers, column, depth);
                    }
                }
            }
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

#[inline(always)]
fn best_at(layers: &[Layer], column: &[Nearest], depth: i32) -> Found {
    let mut best = Nearest::NONE;
    for (layer, nearest) in layers.iter().zip(column) {
        best.include(Nearest { distance: nearest.distance + layer.misfit(depth), ..*nearest });
    }
    best.found
}

/// What is found at all of `depths`, if it is plain that one layer beats every other there.
#[inline(always)]
fn sole_winner(layers: &[Layer], column: &[Nearest], depths: &[i32]) -> Option<Found> {
    let mut range = Span::point(depths[0]);
    for &depth in depths {
        range = range.hull(Span::point(depth));
    }
    let total = |number: usize, depth: i32| column[number].distance + layers[number].misfit(depth);
    let winner = (0..layers.len()).min_by_key(|&number| total(number, range.min))?;
    // The difference of two layers' misfits has one turn at most, and is level across the narrower span if it has
    // one. So a rival does best at an end of the range, or where its own span begins.
    let is_beaten = |rival: usize| {
        let turn = layers[rival].depth.min.clamp(range.min, range.max);
        [range.min, range.max, turn].into_iter().all(|depth| total(winner, depth) < total(rival, depth))
    };
    (0..layers.len()).all(|rival| rival == winner || is_beaten(rival)).then_some(column[winner].found)
}
