//! Both searches, held to a scan of the whole list.

use fastrand::Rng;
use orogen_frontend::biome::{DEPTH, ListEntry, Preset, Region, Span};
use orogen_frontend::version::GameVersion;
use orogen_generators::minecraft::biomes::search::{
    Climate, FARTHEST, Found, Index, Searcher, Tree, distance, parameter,
};

/// One list, with both searches over it.
struct Searches {
    /// In the order of the tree's leaves.
    entries: Vec<ListEntry>,
    /// The index in the list of each of those.
    order: Vec<usize>,
    tree: Tree,
    index: Index,
    searcher: Searcher,
    contests: usize,
}

impl Searches {
    fn new(list: &[ListEntry], fan_out: usize) -> Self {
        let tree = Tree::new(list.iter().map(|entry| &entry.region), fan_out);
        let order = tree.leaf_order();
        let entries: Vec<_> = order.iter().map(|&at| list[at]).collect();
        let index = Index::new(entries.clone());
        Self { entries, order, tree, index, searcher: Searcher::default(), contests: 0 }
    }

    /// The ranks of the nearest entries.
    fn scan(&self, climate: &Climate) -> Vec<usize> {
        let distances: Vec<_> = self.entries.iter().map(|entry| distance(&entry.region, climate)).collect();
        let least = distances.iter().min();
        (0..distances.len()).filter(|&rank| Some(&distances[rank]) == least).collect()
    }

    /// Holds every way of searching to the scan, for `climate` at each of `depths`.
    fn assert_column(&mut self, random: &mut Rng, mut climate: Climate, depths: &[i32]) {
        let mut column = vec![Found::default(); depths.len()];
        // Values that are cut to about these depths, from anywhere in the step.
        let uncut = |&depth: &i32| (f64::from(depth) + random.f64().copysign(depth.into())) / 1e4;
        let mut depths: Vec<_> = depths.iter().map(uncut).collect();
        if random.u8(..10) == 0 {
            depths[0] = random.choice([f64::NAN, f64::INFINITY, -1e20]).unwrap();
        }
        self.index.find_column(&mut self.searcher, &climate, &depths, &mut column);
        for (&depth, found) in depths.iter().zip(column) {
            climate[DEPTH] = parameter(depth);
            let nearest = self.scan(&climate);
            let biome = self.entries[nearest[0]].biome;
            let is_contested = nearest.iter().any(|&rank| self.entries[rank].biome != biome);
            let right = Found { rank: nearest[0] as u32, biome, is_contested };
            self.contests += usize::from(is_contested);
            assert_eq!(found, right, "in a column, {climate:?}");
            assert_eq!(self.index.find(&mut self.searcher, &climate), right, "{climate:?}");
            assert_eq!(self.tree.find(&climate, None), self.order[nearest[0]], "{climate:?}");

            for hint in [*random.choice(&nearest).unwrap(), random.usize(..self.entries.len())] {
                let right = if nearest.contains(&hint) { hint } else { nearest[0] };
                let hinted = (self.order[hint], distance(&self.entries[hint].region, &climate));
                assert_eq!(self.tree.find(&climate, Some(hinted)), self.order[right], "{climate:?}");
                let got = self.index.with_hint(found, hint as u32, || climate);
                assert_eq!(got, (right as u32, self.entries[right].biome), "{climate:?}");
            }
        }
    }
}

/// A value on the grid of `step`, just off it, anywhere near, or now and then very far away.
fn value(random: &mut Rng, step: i32) -> i32 {
    let on_grid = step * random.i32(-20_000 / step..=20_000 / step);
    match random.u8(..40) {
        0 => random.choice([FARTHEST, -FARTHEST, (1 << 24) + 1, -3_000_001]).unwrap(),
        1..10 => random.i32(-25_000..=25_000),
        10..15 => on_grid + random.i32(-1..=1),
        15..25 => on_grid + step / 2,
        _ => on_grid,
    }
}

fn depths(random: &mut Rng, step: i32) -> Vec<i32> {
    let first = value(random, step).clamp(-FARTHEST / 2, FARTHEST / 2);
    let slope = random.choice([-312, 0, 125, step / 2]).unwrap();
    let is_ragged = random.u8(..5) == 0;
    (0..random.i32(1..40))
        .map(|rise| if is_ragged { value(random, step) } else { first + slope * rise })
        .collect()
}

fn random_list(random: &mut Rng, count: usize, step: i32, depths: usize) -> Vec<ListEntry> {
    // Narrow boxes are mostly apart, and wide ones mostly overlap.
    let widest = random.choice([1, 2, 8]).unwrap();
    let span = |random: &mut Rng| {
        let min = step * random.i32(-20_000 / step..=20_000 / step);
        let width = if random.u8(..8) == 0 { 0 } else { random.i32(1..=widest) };
        Span::new(min, (min + step * width).min(20_000))
    };
    let depths: Vec<_> = (0..depths).map(|_| span(random)).collect();
    let entry = |_| {
        let mut spans = [(); 6].map(|()| span(random));
        spans[DEPTH] = *random.choice(&depths).unwrap();
        let offset = random.choice([0, 0, 0, step.min(10_000)]).unwrap();
        ListEntry { biome: random.u16(..4), region: Region { spans, offset } }
    };
    (0..count).map(entry).collect()
}

#[test]
fn random_lists_with_many_ties() {
    let mut contests = 0;
    for number in 0..120 {
        let mut random = Rng::with_seed(number);
        let count = random.choice([1, 2, 8, 9, 20, 65, 300]).unwrap();
        let step = random.choice([20_000, 10_000, 2500]).unwrap();
        let layers = random.choice([1, 2, 5, 200]).unwrap();
        let list = random_list(&mut random, count, step, layers);
        let mut searches = Searches::new(&list, random.choice([6, 10, 19]).unwrap());
        for _ in 0..12 {
            // Half the climates are inside an entry, where the search has its short cut.
            let middle = random.choice(&list).unwrap().region.spans.map(|span| (span.min + span.max) / 2);
            let climate = if random.bool() { middle } else { [(); 6].map(|()| value(&mut random, step)) };
            let depths = depths(&mut random, step);
            searches.assert_column(&mut random, climate, &depths);
        }
        contests += searches.contests;
    }
    assert!(contests > 1000, "only {contests} climates had a tie between biomes");
}

#[test]
fn a_walk_through_the_overworlds_list() {
    let named = Preset::Overworld.entries(GameVersion::V26_3);
    let number = |name: &str| name.bytes().map(u16::from).sum();
    let list: Vec<_> =
        named.iter().map(|entry| ListEntry { biome: number(entry.biome), region: entry.region }).collect();
    let mut searches = Searches::new(&list, 19);
    let mut random = Rng::with_seed(1);
    let mut climate = [0; 6];
    for _ in 0..150 {
        let parameter = random.usize(..6);
        let face = random.choice(&list).unwrap().region.spans[parameter].max;
        climate[parameter] = face + random.choice([0, 0, 1, -1, 700]).unwrap();
        let depths = [0, 999, 1000, 1001, 9499, 9500, 10_499, 10_500].map(|edge| edge + random.i32(-1..=1));
        searches.assert_column(&mut random, climate, &depths);
    }
    assert!(searches.contests > 50, "only {} climates had a tie between biomes", searches.contests);
}

#[test]
fn a_list_of_tens_of_thousands_even_of_one_box() {
    let mut random = Rng::with_seed(2);
    let mut list = random_list(&mut random, 20_000, 500, 1000);
    list.extend_from_within(..1);
    list.resize(30_000, list[0]);
    let mut searches = Searches::new(&list, 6);
    for climate in [list[0].region.spans.map(|span| span.min), [300, -7000, 0, 12_345, 0, -1]] {
        searches.assert_column(&mut random, climate, &[climate[DEPTH], 4000]);
    }
}

#[test]
fn parameters_are_cut_toward_zero_and_stay_in_range() {
    let cases = [
        (-0.78, -7799),
        (0.00009, 0),
        (-0.00009, 0),
        (2.5, 25_000),
        (f64::NAN, 0),
        (1e300, FARTHEST),
        (f64::NEG_INFINITY, -FARTHEST),
        (-119_999.0, -1_199_990_016),
    ];
    for (value, right) in cases {
        assert_eq!(parameter(value), right, "{value}");
    }
    let farthest = Region { spans: [Span::point(-20_000); 6], offset: 10_000 };
    assert!(distance(&farthest, &[FARTHEST; 6]) > 8_640_000_000_000_000_000);
}
