//! The nearest few of a tile's sites, for a column of blocks at a time.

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
    /// Padded to a whole vector.
    x: [i16; 16],
    z: [i16; 16],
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
    pub fn new(sites: impl Iterator<Item = [i32; 3]>, base: i32) -> Self {
        let mut ranker = Self { vertical: [[0; 16]; CANDIDATES], x: [0; 16], z: [0; 16] };
        for (candidate, [x, y, z]) in sites.enumerate() {
            let drop = (base - y) as i16;
            for (key, lane) in ranker.vertical[candidate].iter_mut().zip(0..) {
                *key = 16 * (drop + lane).pow(2) + (CANDIDATES - 1 - candidate) as i16;
            }
            ranker.x[candidate] = x as i16;
            ranker.z[candidate] = z as i16;
        }
        ranker
    }

    /// What the column at `[x, z]` adds to each candidate's keys.
    #[inline(always)]
    fn horizontal(&self, [x, z]: [i16; 2]) -> Keys {
        let mut keys = [0; 16];
        for (candidate, key) in keys.iter_mut().enumerate() {
            *key = 16 * ((x - self.x[candidate]).pow(2) + (z - self.z[candidate]).pow(2));
        }
        // Without this barrier, the compiler takes the lanes apart to suit their later uses.
        std::hint::black_box(keys)
    }

    /// Ranks the column at `[x, z]` in the chunk.
    #[inline(always)]
    pub fn rank<const N: usize>(&self, at: [i16; 2]) -> Ranks<N> {
        self.rank_by(&self.horizontal(at))
    }

    #[inline(always)]
    fn rank_by<const N: usize>(&self, horizontal: &Keys) -> Ranks<N> {
        let mut least = [[Key::MAX; 16]; N];
        for (vertical, &horizontal) in self.vertical.iter().zip(horizontal) {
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
            let horizontal = self.horizontal(at);
            let ranks = self.rank_by::<N>(&horizontal);
            let mut greatest = [0; 16];
            for (lane, greatest) in greatest.iter_mut().enumerate() {
                let read = farthest_read(ranks.keys(lane));
                *greatest = if heights & 1 << lane != 0 { read } else { -1 };
            }
            for ((excess, vertical), &horizontal) in excess.iter_mut().zip(&self.vertical).zip(&horizontal) {
                for lane in 0..16 {
                    excess[lane] = excess[lane].min(vertical[lane] + horizontal - greatest[lane]);
                }
            }
        }
        let mut needs = 0;
        for (candidate, excess) in excess.iter().enumerate() {
            needs |=
                u16::from(excess.iter().fold(Key::MAX, |least, &lane| least.min(lane)) <= 0) << candidate;
        }
        needs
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
