//! The `multi_noise` source: the climate of each quart, and the entry nearest to it.

use orogen_frontend::biome::{DEPTH, ListEntry, ParameterList};
use orogen_frontend::density::graph::{Mode, NodeId};
use orogen_runtime::{Context, Error, MultiSampler, Program, Query, Simd};

use super::search::{Climate, Found, Index, Searcher, Tree, distance, parameter};
use super::{Columns, Reads, block_of};
use crate::minecraft::Form;

/// The single look-ups that are made at once. Their climates stay in the nearest cache.
const BATCH: usize = 256;

pub(super) struct ClimateSource {
    /// The climate as a single look-up reads it.
    at_points: MultiSampler,
    /// The climate as a chunk reads it.
    in_chunks: MultiSampler,
    search: Search,
    simd: Simd,
}

enum Search {
    Plain { tree: Tree, entries: Vec<ListEntry> },
    Fast(Index),
}

/// One worker's buffers.
#[derive(Default)]
pub(super) struct ClimateScratch {
    blocks: Vec<[i32; 3]>,
    values: Vec<f64>,
    /// What was found for each quart of the last columns, with no hints.
    found: Vec<Found>,
    searcher: Searcher,
}

impl ClimateScratch {
    /// What was found for each quart of the last [`ClimateSource::columns`].
    pub fn found(&self) -> &[Found] {
        &self.found
    }
}

/// The six functions' values at some places.
#[derive(Clone, Copy)]
struct Climates<'a>([&'a [f64]; 6]);

impl<'a> Climates<'a> {
    /// `values` has all the places of one function, and then those of the next.
    fn new(values: &'a [f64]) -> Self {
        let places = values.len() / 6;
        Self(std::array::from_fn(|function| &values[function * places..][..places]))
    }

    #[inline(always)]
    fn at(self, place: usize) -> Climate {
        let mut climate = [0; 6];
        for (out, values) in climate.iter_mut().zip(self.0) {
            *out = parameter(values[place]);
        }
        climate
    }
}

/// The climates of whole columns of quarts.
#[derive(Clone, Copy)]
struct ColumnClimates<'a> {
    climates: Climates<'a>,
    height: usize,
    /// Whether nothing but depth varies with y. The other functions then have values only at each column's foot.
    is_level: bool,
}

impl<'a> ColumnClimates<'a> {
    fn read(
        functions: &MultiSampler,
        context: &mut Context,
        columns: Columns,
        buffer: &'a mut Vec<f64>,
    ) -> Result<Self, Error> {
        let volume = columns.volume()?;
        let height = columns.heights.count;
        let values = at_least(buffer, 6 * volume.samples());
        let mut ignores_y = [false; 6];
        functions.fill_sparingly(context, &volume, &mut ignores_y, values)?;
        let is_level = (0..6).all(|function| function == DEPTH || ignores_y[function]);
        for (function, values) in values.chunks_mut(volume.samples()).enumerate() {
            if ignores_y[function] && (function == DEPTH || !is_level) {
                values.chunks_mut(height).for_each(|column| column.fill(column[0]));
            }
        }
        Ok(Self { climates: Climates::new(values), height, is_level })
    }

    #[inline(always)]
    fn at(self, place: usize) -> Climate {
        if !self.is_level {
            return self.climates.at(place);
        }
        let mut climate = self.climates.at(place - place % self.height);
        climate[DEPTH] = parameter(self.climates.0[DEPTH][place]);
        climate
    }

    /// Searches the column whose foot is at the place `foot`.
    #[inline(always)]
    fn search(self, index: &Index, searcher: &mut Searcher, foot: usize, out: &mut [Found]) {
        if self.is_level {
            let depths = &self.climates.0[DEPTH][foot..][..self.height];
            return index.find_column(searcher, &self.climates.at(foot), depths, out);
        }
        for (rise, out) in out.iter_mut().enumerate() {
            *out = index.find(searcher, &self.climates.at(foot + rise));
        }
    }
}

impl ClimateSource {
    pub fn new(program: &Program, list: &ParameterList, climate: &[NodeId], form: Form) -> Self {
        let tree = Tree::new(list.entries.iter().map(|entry| &entry.region), list.fan_out);
        let search = match form {
            Form::Plain => Search::Plain { tree, entries: list.entries.clone() },
            Form::Fast => {
                Search::Fast(Index::new(tree.leaf_order().into_iter().map(|at| list.entries[at]).collect()))
            }
        };
        Self {
            at_points: program.samplers(climate, Mode::Bare),
            in_chunks: program.samplers(climate, Mode::Probe),
            search,
            simd: program.options().simd,
        }
    }

    pub fn prepare(&self, context: &mut Context, reads: Reads) -> Result<(), Error> {
        match reads {
            Reads::LookUps => self.at_points.prepare(context, Query::Points),
            Reads::Chunks => self.in_chunks.prepare(context, Query::Fill),
        }
    }

    /// Single look-ups, which have no hints.
    pub fn look_up(
        &self,
        context: &mut Context,
        scratch: &mut ClimateScratch,
        quarts: &[[i32; 3]],
        out: &mut [u16],
    ) -> Result<(), Error> {
        let ClimateScratch { blocks, values, searcher, .. } = scratch;
        for (quarts, out) in quarts.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            blocks.clear();
            blocks.extend(quarts.iter().copied().map(block_of));
            let values = at_least(values, 6 * blocks.len());
            self.at_points.sample_many(context, blocks, values)?;
            let climates = Climates::new(values);
            match &self.search {
                Search::Plain { tree, entries } => {
                    for (place, out) in out.iter_mut().enumerate() {
                        *out = entries[tree.find(&climates.at(place), None)].biome;
                    }
                }
                Search::Fast(index) => self.simd.vectorised(
                    #[inline(always)]
                    |_| {
                        for (place, out) in out.iter_mut().enumerate() {
                            *out = index.find(searcher, &climates.at(place)).biome;
                        }
                    },
                ),
            }
        }
        Ok(())
    }

    /// The biomes of `columns`, which hold one chunk in their middle. That chunk gets what the game stores. So does
    /// a quart of the margin, unless it is contested in [`ClimateScratch::found`]. The plain search takes no margin.
    pub fn columns(
        &self,
        context: &mut Context,
        scratch: &mut ClimateScratch,
        columns: Columns,
        out: &mut [u16],
    ) -> Result<(), Error> {
        let ClimateScratch { values, found, searcher, .. } = scratch;
        let climates = ColumnClimates::read(&self.in_chunks, context, columns, values)?;
        let index = match &self.search {
            Search::Fast(index) => index,
            Search::Plain { tree, entries } => {
                let mut last: Option<usize> = None;
                for place in filling_order(columns) {
                    let climate = climates.at(place);
                    let hint = last.map(|entry| (entry, distance(&entries[entry].region, &climate)));
                    out[place] = entries[*last.insert(tree.find(&climate, hint))].biome;
                }
                return Ok(());
            }
        };

        found.resize(out.len(), Found::default());
        let height = columns.heights.count;
        let is_contested = self.simd.vectorised(
            #[inline(always)]
            |_| {
                for (column, found) in found.chunks_mut(height).enumerate() {
                    climates.search(index, searcher, column * height, found);
                }
                let mut is_contested = false;
                for (out, found) in out.iter_mut().zip(&*found) {
                    *out = found.biome;
                    is_contested |= found.is_contested;
                }
                is_contested
            },
        );
        // Hints choose among tied entries, which shows only where those have different biomes.
        if is_contested {
            let mut last = None;
            for place in filling_order(columns) {
                let hint = last.unwrap_or(found[place].rank);
                let (rank, biome) = index.with_hint(found[place], hint, || climates.at(place));
                last = Some(rank);
                out[place] = biome;
            }
        }
        Ok(())
    }
}

/// The first `length` values of a buffer that only ever grows.
fn at_least(buffer: &mut Vec<f64>, length: usize) -> &mut [f64] {
    if buffer.len() < length {
        buffer.resize(length, 0.0);
    }
    &mut buffer[..length]
}

/// The places of the middle chunk's quarts as the game fills them: sections from the bottom, and in each x
/// outermost, then y, then z.
fn filling_order(columns: Columns) -> impl Iterator<Item = usize> {
    let Columns { side, heights, .. } = columns;
    let margin = (side - 4) / 2;
    (0..16 * heights.count).map(move |turn| {
        let x = margin + turn / 16 % 4;
        let y = turn / 64 * 4 + turn / 4 % 4;
        let z = margin + turn % 4;
        y + heights.count * (x + side * z)
    })
}
