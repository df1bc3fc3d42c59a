//! The game's tree of boxes, and its search.
//!
//! The functions here recurse, but only as deep as the logarithm of the number of entries.

use orogen_frontend::biome::{Region, Span};

use super::Climate;

/// The six parameters and the offset.
const DIMENSIONS: usize = 7;

/// A box in all seven dimensions.
#[derive(Clone, Copy, Debug)]
struct Bounds([Span; DIMENSIONS]);

impl Bounds {
    fn of(region: &Region) -> Self {
        let offset = Span::point(region.offset);
        Self(std::array::from_fn(|dimension| region.spans.get(dimension).copied().unwrap_or(offset)))
    }

    fn around(leaves: &[Leaf]) -> Self {
        let mut hull = leaves[0].bounds;
        for leaf in leaves {
            for (span, &other) in hull.0.iter_mut().zip(&leaf.bounds.0) {
                *span = span.hull(other);
            }
        }
        hull
    }

    fn middles(&self) -> [i32; DIMENSIONS] {
        self.0.map(|span| (span.min + span.max) / 2)
    }

    fn girth(&self) -> i64 {
        self.0.iter().map(|span| i64::from(span.max - span.min)).sum()
    }

    fn distance(&self, climate: &Climate) -> i64 {
        let values = climate.iter().chain(&[0]);
        self.0.iter().zip(values).map(|(span, &value)| span.misfit(value.into())).sum()
    }
}

/// A number that sorts as `values` do when they are compared in turn, from `first` round to the one before it.
fn sort_key(values: [i32; DIMENSIONS], first: usize) -> u128 {
    // No end of a span is beyond ±20,000, so each value takes 16 bits.
    let in_turn = values[first..].iter().chain(&values[..first]);
    in_turn.fold(0, |key, &value| key << 16 | (value - i32::from(i16::MIN)) as u128)
}

#[derive(Clone, Copy)]
struct Leaf {
    entry: usize,
    bounds: Bounds,
}

/// An entry, or a box around smaller trees.
#[derive(Debug)]
pub struct Tree {
    bounds: Bounds,
    contents: Contents,
}

#[derive(Debug)]
enum Contents {
    /// An index into the list.
    Entry(usize),
    Children(Vec<Tree>),
}

impl Tree {
    /// The tree that the game builds over `regions`, with at most `fan_out` children to a node.
    ///
    /// # Panics
    /// If there are no regions, or `fan_out` is less than 2.
    pub fn new<'a>(regions: impl IntoIterator<Item = &'a Region>, fan_out: usize) -> Self {
        let leaf = |(entry, region)| Leaf { entry, bounds: Bounds::of(region) };
        Self::build(regions.into_iter().enumerate().map(leaf).collect(), fan_out)
    }

    /// Every sort is stable, as the game's are. The order of the leaves depends on that.
    fn build(mut leaves: Vec<Leaf>, fan_out: usize) -> Self {
        let bounds = Bounds::around(&leaves);
        if let [leaf] = leaves[..] {
            return Self { bounds, contents: Contents::Entry(leaf.entry) };
        }
        let groups = if leaves.len() <= fan_out {
            leaves.sort_by_cached_key(|leaf| leaf.bounds.middles().map(i32::abs).iter().sum::<i32>());
            leaves.into_iter().map(|leaf| vec![leaf]).collect()
        } else {
            tightest_groups(leaves, fan_out)
        };
        let children = groups.into_iter().map(|group| Self::build(group, fan_out)).collect();
        Self { bounds, contents: Contents::Children(children) }
    }

    /// The entries' indices in the list, in the order of the leaves.
    pub fn leaf_order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut pending = vec![self];
        while let Some(tree) = pending.pop() {
            match &tree.contents {
                Contents::Entry(entry) => order.push(*entry),
                Contents::Children(children) => pending.extend(children.iter().rev()),
            }
        }
        order
    }

    /// The index of the entry that the game finds for `climate`. `hint` is the entry that it found last, with
    /// that entry's distance from this climate.
    pub fn find(&self, climate: &Climate, hint: Option<(usize, i64)>) -> usize {
        let mut best = hint.unwrap_or((0, i64::MAX));
        self.improve(climate, &mut best);
        best.0
    }

    fn improve(&self, climate: &Climate, best: &mut (usize, i64)) {
        let distance = self.bounds.distance(climate);
        if distance < best.1 {
            match &self.contents {
                Contents::Entry(entry) => *best = (*entry, distance),
                Contents::Children(children) => {
                    children.iter().for_each(|child| child.improve(climate, best))
                }
            }
        }
    }
}

/// Cuts `leaves` into at most `fan_out` groups, along the first dimension that makes their boxes smallest.
fn tightest_groups(mut leaves: Vec<Leaf>, fan_out: usize) -> Vec<Vec<Leaf>> {
    let size = fan_out.pow((leaves.len() - 1).ilog(fan_out));
    let sort = |leaves: &mut [Leaf], dimension| {
        leaves.sort_by_cached_key(|leaf| sort_key(leaf.bounds.middles(), dimension));
    };
    let girth = |&dimension: &usize| {
        sort(&mut leaves, dimension);
        leaves.chunks(size).map(|group| Bounds::around(group).girth()).sum::<i64>()
    };
    let dimension = (0..DIMENSIONS).min_by_key(girth).expect("there are dimensions");

    // Leaves that tie in one of these sorts tie in all, so sorting again restores the order that won.
    sort(&mut leaves, dimension);
    let mut groups: Vec<_> = leaves.chunks(size).map(<[Leaf]>::to_vec).collect();
    groups.sort_by_cached_key(|group| sort_key(Bounds::around(group).middles().map(i32::abs), dimension));
    groups
}
