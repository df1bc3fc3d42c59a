//! The three nearest of a tile's sites, for a column of blocks at a time.

use std::array;

/// The sites that a block chooses among.
pub(super) const CANDIDATES: usize = 12;

/// Two pools can have a barrier between them only where their squared distances differ by less than this.
pub(super) const BLUR: i16 = 25;

/// One key for each of 16 heights. A key is 16 times a squared distance, which is at most 20² + 26² + 20², plus
/// the candidate's number counted from the last. So the least key is the nearest site, and a tie goes to the later
/// candidate, as in the game.
type Keys = [i16; 16];

/// The candidates of one tile.
pub(super) struct Ranker {
    /// Each candidate's keys, had it the column's x and z.
    vertical: [Keys; CANDIDATES],
    x: [i16; CANDIDATES],
    z: [i16; CANDIDATES],
}

/// The three least keys at each height.
pub(super) struct Ranks([Keys; 3]);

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
    fn horizontal(&self, [x, z]: [i16; 2]) -> [i16; CANDIDATES] {
        array::from_fn(|candidate| 16 * ((x - self.x[candidate]).pow(2) + (z - self.z[candidate]).pow(2)))
    }

    /// Ranks the column at `[x, z]` in the chunk.
    #[inline(always)]
    pub fn rank(&self, at: [i16; 2]) -> Ranks {
        let [mut first, mut second, mut third] = [[i16::MAX; 16]; 3];
        for (vertical, horizontal) in self.vertical.iter().zip(self.horizontal(at)) {
            for lane in 0..16 {
                let key = vertical[lane] + horizontal;
                third[lane] = third[lane].min(second[lane].max(key));
                second[lane] = second[lane].min(first[lane].max(key));
                first[lane] = first[lane].min(key);
            }
        }
        Ranks([first, second, third])
    }

    /// The candidates whose pools any of these blocks reads. Each item is a column and a mask of heights.
    #[inline(always)]
    pub fn needs(&self, blocks: impl Iterator<Item = ([i16; 2], u16)>) -> u16 {
        // How far each candidate's key has been above the greatest key that is read.
        let mut excess = [[i16::MAX; 16]; CANDIDATES];
        for (at, heights) in blocks {
            let Ranks([first, second, third]) = self.rank(at);
            let greatest: Keys = array::from_fn(|lane| {
                let blur = |key: i16| (key | 15) + 16 * (BLUR - 1);
                let blurred = second[lane] <= blur(first[lane]);
                let greatest = if blurred { third[lane].min(blur(second[lane])) } else { first[lane] };
                if heights & 1 << lane != 0 { greatest } else { -1 }
            });
            for ((excess, vertical), horizontal) in
                excess.iter_mut().zip(&self.vertical).zip(self.horizontal(at))
            {
                for lane in 0..16 {
                    excess[lane] = excess[lane].min(vertical[lane] + horizontal - greatest[lane]);
                }
            }
        }
        let read = excess.map(|excess| excess.into_iter().fold(i16::MAX, i16::min) <= 0);
        (0..CANDIDATES).map(|candidate| u16::from(read[candidate]) << candidate).sum()
    }
}

impl Ranks {
    /// The three nearest candidates at one height, and their squared distances.
    #[inline]
    pub fn at(&self, lane: usize) -> ([usize; 3], [i16; 3]) {
        let keys = [self.0[0][lane], self.0[1][lane], self.0[2][lane]];
        (keys.map(|key| CANDIDATES - 1 - (key & 15) as usize), keys.map(|key| key >> 4))
    }
}
