//! A tree whose nodes measure the distance to eight boxes at once.
//!
//! Nodes work in `f32` and only rule entries out. Those that are left are compared exactly.

use std::collections::VecDeque;

use orogen_frontend::biome::{Region, Span};

use super::groups::{Member, groups, hull};
use super::{Climate, Found, Nearest, distance, misfit_in_f32};

const WIDTH: usize = 8;

/// A distance in `f32` is within 10⁻⁶ of the true one, as a share of it. This allows ten times as much.
const SLACK: f32 = 1.000_01;

/// The most nodes that are visited to learn whether one entry is apart, which keeps building from being quadratic.
const MOST_VISITS: usize = 64;

type Lanes = [f32; WIDTH];

#[derive(Clone, Copy)]
enum Child {
    Node(u32),
    Entry(u32),
}

/// The boxes of up to eight children, a lane each.
#[derive(Clone)]
#[repr(align(32))]
struct Node {
    min: [Lanes; 6],
    max: [Lanes; 6],
    /// The square of the least offset, and infinite in a lane with no child.
    handicap: Lanes,
    children: [Child; WIDTH],
    /// Whether every child is an entry.
    is_last: bool,
}

impl Node {
    const EMPTY: Self = Self {
        min: [[0.0; WIDTH]; 6],
        max: [[0.0; WIDTH]; 6],
        handicap: [f32::INFINITY; WIDTH],
        children: [Child::Entry(0); WIDTH],
        is_last: true,
    };

    #[inline(always)]
    fn distances(&self, climate: &[f32; 6]) -> Lanes {
        let mut sums = self.handicap;
        for ((min, max), value) in self.min.iter().zip(&self.max).zip(climate) {
            for lane in 0..WIDTH {
                sums[lane] += misfit_in_f32(min[lane], max[lane], *value);
            }
        }
        // Without this barrier, the compiler takes the lanes apart to suit their later uses.
        std::hint::black_box(sums)
    }

    /// Whether a child's box has a point that is strictly inside `region`.
    fn meets(&self, lane: usize, region: &Region) -> bool {
        let meets = |(parameter, span): (usize, &Span)| {
            self.min[parameter][lane] < span.max as f32 && self.max[parameter][lane] > span.min as f32
        };
        self.handicap[lane].is_finite() && region.spans.iter().enumerate().all(meets)
    }
}

struct Entry {
    region: Region,
    found: Found,
    /// Whether it is the one nearest entry to every climate strictly inside its region.
    is_apart: bool,
}

impl Entry {
    #[inline(always)]
    fn surrounds(&self, climate: &Climate) -> bool {
        let spans = self.region.spans.iter().zip(climate);
        spans.fold(true, |inside, (span, &value)| inside & (span.min < value) & (value < span.max))
    }

    #[inline(always)]
    fn measure(&self, climate: &Climate) -> Nearest {
        Nearest { distance: distance(&self.region, climate), found: self.found }
    }
}

/// Nodes that a search has yet to visit, each with the distance to its box.
pub(super) type Pending = Vec<(u32, f32)>;

pub(super) struct WideTree {
    /// The root comes first.
    nodes: Vec<Node>,
    entries: Vec<Entry>,
}

impl WideTree {
    /// A tree over at least one region, each with what a search that ends there finds.
    pub fn new(entries: Vec<(Region, Found)>) -> Self {
        let nodes = build((0..).zip(entries.iter().map(|entry| entry.0)).collect());
        let entries = entries.into_iter().map(|(region, found)| Entry { region, found, is_apart: false });
        let mut tree = Self { nodes, entries: entries.collect() };
        for entry in 0..tree.entries.len() {
            tree.entries[entry].is_apart = tree.is_apart(entry);
        }
        tree
    }

    /// Errs towards `false`.
    fn is_apart(&self, entry: usize) -> bool {
        let region = &self.entries[entry].region;
        if region.offset != 0 || region.spans.iter().any(|span| span.min == span.max) {
            return false;
        }
        let mut pending = vec![0];
        for _ in 0..MOST_VISITS {
            let Some(node) = pending.pop() else { return true };
            let node = &self.nodes[node as usize];
            for lane in (0..WIDTH).filter(|&lane| node.meets(lane, region)) {
                match node.children[lane] {
                    Child::Node(child) => pending.push(child),
                    Child::Entry(other) if other as usize != entry => return false,
                    Child::Entry(_) => {}
                }
            }
        }
        false
    }

    /// The nearest entries. `guess` is any entry, and becomes one of them: a good guess only saves time.
    #[inline(always)]
    pub fn nearest(&self, climate: &Climate, guess: &mut u32, pending: &mut Pending) -> Nearest {
        let guessed = &self.entries[*guess as usize];
        if guessed.is_apart && guessed.surrounds(climate) {
            return Nearest { distance: 0, found: guessed.found };
        }
        let mut rounded = [0.0; 6];
        for (rounded, &value) in rounded.iter_mut().zip(climate) {
            *rounded = value as f32;
        }
        let mut best = guessed.measure(climate);
        let mut reach = best.distance as f32 * SLACK;
        pending.push((0, 0.0));
        while let Some((node, least)) = pending.pop() {
            if least > reach {
                continue;
            }
            let node = &self.nodes[node as usize];
            let distances = node.distances(&rounded);
            if node.is_last {
                // The nearest of these rules the others out before any is fetched.
                let least = distances.into_iter().fold(u32::MAX, |least, lane| least.min(lane.to_bits()));
                reach = reach.min(f32::from_bits(least) * SLACK);
            }
            let mut within = 0u32;
            for (lane, &distance) in distances.iter().enumerate() {
                within |= u32::from(distance <= reach) << lane;
            }
            let siblings = pending.len();
            while within != 0 {
                let lane = within.trailing_zeros() as usize % WIDTH;
                within &= within - 1;
                match node.children[lane] {
                    Child::Node(child) => push_nearest_last(pending, siblings, (child, distances[lane])),
                    Child::Entry(entry) => {
                        let other = self.entries[entry as usize].measure(climate);
                        if other.distance < best.distance {
                            *guess = entry;
                            reach = reach.min(other.distance as f32 * SLACK);
                        }
                        best.include(other);
                    }
                }
            }
        }
        best
    }
}

/// Adds `node`, and keeps the nearest of the nodes from `first` on at the end, where it is taken next.
#[inline(always)]
fn push_nearest_last(pending: &mut Pending, first: usize, mut node: (u32, f32)) {
    if let Some(last) = pending[first..].last_mut().filter(|last| last.1 < node.1) {
        std::mem::swap(last, &mut node);
    }
    pending.push(node);
}

/// The nodes of a tree over `members`, level by level.
fn build(members: Vec<Member>) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut waiting = VecDeque::from([members]);
    while let Some(members) = waiting.pop_front() {
        let mut node = Node::EMPTY;
        for (lane, group) in groups(members, WIDTH).into_iter().enumerate() {
            let Region { spans, offset } = hull(&group);
            for (parameter, span) in spans.into_iter().enumerate() {
                node.min[parameter][lane] = span.min as f32;
                node.max[parameter][lane] = span.max as f32;
            }
            node.handicap[lane] = offset.pow(2) as f32;
            node.children[lane] = if let [(entry, _)] = group[..] {
                Child::Entry(entry)
            } else {
                node.is_last = false;
                waiting.push_back(group);
                Child::Node((nodes.len() + waiting.len()) as u32)
            };
        }
        nodes.push(node);
    }
    nodes
}
