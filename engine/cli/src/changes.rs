//! How one terrain's chunks differ from another's.

use std::collections::BTreeMap;

use orogen::inspect::spells_out_default;
use orogen::{BlockState, Chunk, Section};

/// A value in the first terrain and in the second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair<T> {
    pub before: T,
    pub after: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Pair<U> {
        Pair { before: change(self.before), after: change(self.after) }
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.before != self.after
    }
}

/// How many blocks or quarts went from each id to each other.
pub type Tally = BTreeMap<Pair<String>, u64>;

/// How one column differs.
#[derive(Clone, Copy, Default)]
pub struct Column {
    /// One above its highest solid block.
    pub heights: Pair<i32>,
    /// How many of its blocks differ, or lie in a quart that does.
    pub blocks: u32,
}

/// How one chunk differs.
pub struct Changes {
    pub position: [i32; 2],
    /// x fastest.
    pub columns: Box<[Column; 256]>,
    pub blocks: Tally,
    pub biomes: Tally,
    /// A block that differs, or whose biome does.
    pub example: Option<[i32; 3]>,
}

impl Changes {
    /// Compares two chunks of one position, which may differ in height. Outside a chunk there is air and no biome.
    /// A column with no ground has the height `bottom`.
    pub fn find(chunks: Pair<&Chunk>, bottom: i32) -> Self {
        let height = |chunk: &Chunk, column: usize| match chunk.ocean_floor()[column] {
            empty if empty == chunk.min_y() => bottom,
            height => height,
        };
        let column = |index| Column { heights: chunks.map(|chunk| height(chunk, index)), blocks: 0 };
        let mut changes = Self {
            position: chunks.before.position(),
            columns: Box::new(std::array::from_fn(column)),
            blocks: Tally::new(),
            biomes: Tally::new(),
            example: None,
        };
        let starts = chunks.map(Chunk::min_y);
        let ends = chunks.map(|chunk| chunk.min_y() + chunk.height().cast_signed());
        let air = Section::default();
        for y in (starts.before.min(starts.after)..ends.before.max(ends.after)).step_by(16) {
            changes.add_section(y, chunks.map(|chunk| section_at(chunk, y).unwrap_or(&air)));
        }
        if chunks.before.biomes().is_some() && chunks.after.biomes().is_some() {
            for y in (starts.before.max(starts.after)..ends.before.min(ends.after)).step_by(4) {
                changes.add_quarts(y, chunks);
            }
        }
        changes
    }

    fn add_section(&mut self, bottom: i32, sections: Pair<&Section>) {
        if !sections.differs() {
            return;
        }
        let mut counts: Vec<(Pair<&BlockState>, u64)> = Vec::new();
        for index in 0..Section::BLOCKS {
            let column = index / 16;
            let [x, y, z] = [column % 16, index % 16, column / 16];
            let states = sections.map(|section| section.get([x, y, z]));
            if !states.differs() || are_spellings_of_one(states) {
                continue;
            }
            self.columns[column].blocks += 1;
            self.note_example([x, z], bottom + y as i32);
            match counts.iter_mut().find(|(known, _)| *known == states) {
                Some((_, count)) => *count += 1,
                None => counts.push((states, 1)),
            }
        }
        for (states, count) in counts {
            // Where only a property differs, the ids alone would show no change.
            let name = if states.map(BlockState::id).differs() { BlockState::id } else { BlockState::as_str };
            *self.blocks.entry(states.map(|state| name(state).to_owned())).or_default() += count;
        }
    }

    /// Compares the layer of quarts that starts at `y`.
    fn add_quarts(&mut self, y: i32, chunks: Pair<&Chunk>) {
        for quart_column in 0..16 {
            let ids = chunks.map(|chunk| biome_at(chunk, quart_column, y));
            if !ids.differs() {
                continue;
            }
            *self.biomes.entry(ids.map(str::to_owned)).or_default() += 1;
            let x = 4 * (quart_column % 4);
            let z = 4 * (quart_column / 4);
            self.note_example([x, z], y);
            for row in z..z + 4 {
                self.columns[16 * row + x..][..4].iter_mut().for_each(|column| column.blocks += 4);
            }
        }
    }

    fn note_example(&mut self, [x, z]: [usize; 2], y: i32) {
        let [chunk_x, chunk_z] = self.position;
        self.example = Some([16 * chunk_x + x as i32, y, 16 * chunk_z + z as i32]);
    }
}

/// Some versions' files spell out a fluid's level and a block's default property, and others leave them out.
fn are_spellings_of_one(states: Pair<&BlockState>) -> bool {
    let is_default = |state: &BlockState| state.as_str() == state.id() || spells_out_default(state.as_str());
    let are_defaults = is_default(states.before) && is_default(states.after);
    !states.map(BlockState::id).differs() && (states.before.is_fluid() || are_defaults)
}

fn section_at(chunk: &Chunk, y: i32) -> Option<&Section> {
    chunk.sections().get(usize::try_from(y - chunk.min_y()).ok()? / 16)
}

fn biome_at(chunk: &Chunk, quart_column: usize, y: i32) -> &str {
    let quarts_in_column = chunk.height() as usize / 4;
    let index = quart_column * quarts_in_column + y.abs_diff(chunk.min_y()) as usize / 4;
    chunk.biomes().map_or("", |quarts| &chunk.biome_ids()[usize::from(quarts[index])])
}
