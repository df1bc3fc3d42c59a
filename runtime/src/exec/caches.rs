//! The caches of a context. They are direct-mapped, and NaN stands for a miss.

use orogen_ir::{CacheKey, CacheShape};
use rustc_hash::FxHashMap;

use crate::real::Number;
use crate::{LANES, Lanes};

/// How many caches of each kind a context keeps, which bounds its memory. Further ones always miss.
const MAX_POSITION_CACHES: usize = 64;
const MAX_COLUMN_CACHES: usize = 12;

/// The entries of a cache of positions: one for each value of a byte.
const POSITION_ENTRIES: usize = 256;

/// The entries of a column cache along x, z and y: the corners of seven chunks by one, 512 blocks tall.
const COLUMN_ENTRIES: [usize; 3] = [32, 8, 4];

#[derive(Default)]
pub(crate) struct Caches {
    places: FxHashMap<CacheKey, Option<usize>>,
    pub(super) positions: Vec<PositionCache>,
    pub(super) columns: Vec<ColumnCache>,
}

impl Caches {
    /// The index of a cache among those of its kind.
    pub(super) fn place(&mut self, key: &CacheKey) -> Option<usize> {
        fn add<T: Default>(caches: &mut Vec<T>, most: usize) -> Option<usize> {
            (caches.len() < most).then(|| {
                caches.push(T::default());
                caches.len() - 1
            })
        }
        *self.places.entry(*key).or_insert_with(|| match key.shape {
            CacheShape::Column => add(&mut self.columns, MAX_COLUMN_CACHES),
            CacheShape::Position => add(&mut self.positions, MAX_POSITION_CACHES),
        })
    }

    /// Empties the caches whose values depend on a hook.
    pub fn forget_hooked(&mut self) {
        self.forget(|key| !key.hooks.is_empty());
    }

    pub(super) fn forget_all(&mut self) {
        self.forget(|_| true);
    }

    fn forget(&mut self, chosen: impl Fn(&CacheKey) -> bool) {
        for (key, &place) in self.places.iter().filter(|(key, _)| chosen(key)) {
            let Some(place) = place else { continue };
            match key.shape {
                CacheShape::Column => self.columns[place].keys.fill(Window::NONE),
                CacheShape::Position => self.positions[place].0.fill(PositionCache::EMPTY),
            }
        }
    }
}

/// Values at single positions.
pub(super) struct PositionCache(Box<[(Position, f64); POSITION_ENTRIES]>);

/// A block, packed for comparing.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    xz: u64,
    y: i32,
}

impl Position {
    #[inline(always)]
    pub fn new([x, y, z]: [i32; 3]) -> Self {
        Self { xz: u64::from(x as u32) << 32 | u64::from(z as u32), y }
    }
}

impl Default for PositionCache {
    fn default() -> Self {
        Self(Box::new([Self::EMPTY; POSITION_ENTRIES]))
    }
}

impl PositionCache {
    const EMPTY: (Position, f64) = (Position { xz: 0, y: 0 }, f64::NAN);

    /// The entry of a block, in its low byte. Neighbouring columns seldom collide, be they 1, 4 or 16 blocks apart.
    #[inline(always)]
    pub fn index([x, y, z]: [i32; 3]) -> i32 {
        let fold = |coordinate: i32| coordinate.wrapping_add(coordinate >> 4) & 15;
        // The columns of a chunk take each entry once. An odd step on y moves each height to other entries.
        fold(x) + 16 * fold(z) + 37 * fold(y)
    }

    #[inline(always)]
    pub fn load(&self, index: i32, position: Position) -> f64 {
        let (key, value) = self.0[index as u8 as usize];
        let hit = (key.xz ^ position.xz) | u64::from((key.y ^ position.y) as u32) == 0;
        f64::from_bits(std::hint::select_unpredictable(hit, value.to_bits(), f64::NAN.to_bits()))
    }

    #[inline(always)]
    pub fn store(&mut self, index: i32, position: Position, value: f64) {
        self.0[index as u8 as usize] = (position, value);
    }
}

/// 16 evenly spaced heights of a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Window {
    /// The lowest block.
    pub block: [i32; 3],
    /// The distance between heights, which is positive.
    pub step: i32,
}

impl Window {
    const NONE: Self = Self { block: [0; 3], step: 0 };

    /// Which of a column's entries the window takes.
    #[inline(always)]
    pub fn level(y: i32, step: i32) -> usize {
        (i64::from(y) >> (step.ilog2() + LANES.ilog2())) as usize % COLUMN_ENTRIES[2]
    }

    /// Its entry, among corners that are `1 << shift` blocks apart.
    #[inline(always)]
    pub fn index(self, shift: u32, level: usize) -> usize {
        let [nx, nz, _] = COLUMN_ENTRIES;
        (self.block[0] >> shift) as usize % nx + nx * ((self.block[2] >> shift) as usize % nz + nz * level)
    }
}

/// Values in windows of corner columns, which neighbouring chunks share. Empty until the first store.
#[derive(Default)]
pub(super) struct ColumnCache {
    keys: Vec<Window>,
    singles: Vec<Lanes<f32>>,
    doubles: Vec<Lanes<f64>>,
}

impl ColumnCache {
    #[inline(always)]
    pub fn load<T: Number>(&mut self, index: usize, window: Window) -> Lanes<T> {
        match self.keys.get(index) {
            Some(&key) if key == window => T::pick(&mut self.singles, &mut self.doubles)[index],
            _ => [T::of(f64::NAN); LANES],
        }
    }

    #[inline(always)]
    pub fn store<T: Number>(&mut self, index: usize, window: Window, values: Lanes<T>) {
        if self.keys.is_empty() {
            self.allocate::<T>();
        }
        self.keys[index] = window;
        T::pick(&mut self.singles, &mut self.doubles)[index] = values;
    }

    #[cold]
    fn allocate<T: Number>(&mut self) {
        self.keys.resize(COLUMN_ENTRIES.iter().product(), Window::NONE);
        match T::DOUBLE {
            true => self.doubles.resize(self.keys.len(), [0.0; LANES]),
            false => self.singles.resize(self.keys.len(), [0.0; LANES]),
        }
    }
}
