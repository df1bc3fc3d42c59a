//! The nearest few of a tile's sites, for a column of blocks at a time.

use std::array;

/// The sites that a block chooses among.
pub(super) const CANDIDATES: usize = 12;

/// 16 times a site's squared distance, which is at most 20² + 26² + 20², plus the candidate's number counted from
/// the last. So the least key is the nearest site, and a tie goes to the later candidate, as in the game.
pub(super) type Key = i16;

/// One key for each of 16 heights.
type Keys = [Key; 16];

/// The greatest key of a site whose squared distance exceeds that of `key` by no more than `margin`.
#[inline(always)]
pub(super) fn within(key: Key, margin: i32) -> Key {
    (key | 15) + 16 * margin as Key
}

/// The candidates of one tile.
pub(super) struct Ranker {
    /// Each candidate's keys, had it the column's x and z.
    vertical: [Keys; CANDIDATES],
    x: [i16; CANDIDATES],
    z: [i16; CANDIDATES],
}

/// The `N` least keys at each height.
pub(super) struct Ranks<const N: usize>([Keys; N]);

/// A candidate, as a block sees it.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub candidate: usize,
    pub squared_distance: i32,
}

impl Ranker {
    /// `sites` have their x and z counted from the chunk's corner. Lane 0 is at the height `base`.
    #[inline(always)]
    pub fn new(sites: [[i32; 3]; CANDIDATES], base: i32) -> Self {
        let keys = |candidate: usize| {
            let drop = (base - sites[candidate][1]) as i16;
            array::from_fn(|lane| 16 * (drop + lane as i16).pow(2) + (CANDIDATES - 1 - candidate) as i16)
        };
        Self {
            vertical: array::from_fn(keys),
            x: sites.map(|site| site[0] as i16),
            z: sites.map(|site| site[2] as i16),
        }
    }

    #[inline(always)]
    fn horizontal(&self, [x, z]: [i16; 2]) -> [Key; CANDIDATES] {
        array::from_fn(|candidate| 16 * ((x - self.x[candidate]).pow(2) + (z - self.z[candidate]).pow(2)))
    }

    /// Ranks the column at `[x, z]` in the chunk.
    #[inline(always)]
    pub fn rank<const N: usize>(&self, at: [i16; 2]) -> Ranks<N> {
        let mut least = [[Key::MAX; 16]; N];
        for (vertical, horizontal) in self.vertical.iter().zip(self.horizontal(at)) {
            // An insertion sort, of all heights at once.
            for rank in (1..N).rev() {
                for lane in 0..16 {
                    let key = vertical[lane] + horizontal;
                    least[rank][lane] = least[rank][lane].min(least[rank - 1][lane].max(key));
                }
            }
            for lane in 0..16 {
                least[0][lane] = least[0][lane].min(vertical[lane] + horizontal);
            }
        }
        Ranks(least)
    }

    /// The candidates whose pools any of some blocks reads, one bit each.
    ///
    /// Each item of `blocks` is a column and a mask of heights. Given a block's least keys, `farthest_read` gives the
    /// greatest key that it may read.
    #[inline(always)]
    pub fn needs<const N: usize>(
        &self,
        blocks: impl Iterator<Item = ([i16; 2], u16)>,
        farthest_read: impl Fn([Key; N]) -> Key,
    ) -> u16 {
        // How far each candidate's key has been above the greatest key that is read.
        let mut excess = [[Key::MAX; 16]; CANDIDATES];
        for (at, heights) in blocks {
            let ranks = self.rank::<N>(at);
            let mut greatest = [0; 16];
            for (lane, greatest) in greatest.iter_mut().enumerate() {
                let read = farthest_read(ranks.keys(lane));
                *greatest = if heights & 1 << lane != 0 { read } else { -1 };
            }
            for ((excess, vertical), horizontal) in
                excess.iter_mut().zip(&self.vertical).zip(self.horizontal(at))
            {
                for lane in 0..16 {
                    excess[lane] = excess[lane].min(vertical[lane] + horizontal - greatest[lane]);
                }
            }
        }
        let read = excess.map(|excess| excess.into_iter().fold(Key::MAX, Key::min) <= 0);
        (0..CANDIDATES).map(|candidate| u16::from(read[candidate]) << candidate).sum()
    }
}

impl<const N: usize> Ranks<N> {
    #[inline(always)]
    fn keys(&self, lane: usize) -> [Key; N] {
        let mut keys = [0; N];
        keys.iter_mut().zip(&self.0).for_each(|(key, rank)| *key = rank[lane]);
        keys
    }

    /// The nearest candidates at one height, nearest first.
    #[inline(always)]
    pub fn at(&self, lane: usize) -> [Rank; N] {
        let rank = |key: Key| Rank {
            candidate: CANDIDATES - 1 - (key & 15) as usize,
            squared_distance: (key >> 4).into(),
        };
        self.keys(lane).map(rank)
    }
}
