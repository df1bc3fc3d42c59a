//! How one terrain's chunks differ from another's.

use std::collections::BTreeMap;

use orogen::{BlockState, Chunk, ChunkFiller, Error, Section};

/// How one column differs.
#[derive(Clone, Copy, Default)]
pub struct Column {
    /// One above its highest solid block, before and after.
    pub heights: [i32; 2],
    /// How many of its blocks differ.
    pub blocks: u32,
}

/// How one chunk differs.
pub struct Changes {
    pub position: [i32; 2],
    /// x fastest.
    pub columns: Box<[Column; 256]>,
    /// How many blocks went from each state to each other.
    pub kinds: BTreeMap<[String; 2], u64>,
    /// A block that differs.
    pub example: Option<[i32; 3]>,
}

impl Changes {
    /// Makes the chunk at `position` with both fillers, which must have the same dimension.
    pub fn find([before, after]: &mut [ChunkFiller; 2], position: [i32; 2]) -> Result<Self, Error> {
        let chunks = [before.blocks(position)?, after.blocks(position)?];
        let column =
            |index: usize| Column { heights: chunks.each_ref().map(|c| c.ocean_floor()[index]), blocks: 0 };
        let columns = Box::new(std::array::from_fn(column));
        let mut changes = Self { position, columns, kinds: BTreeMap::new(), example: None };
        let [before, after] = chunks.each_ref().map(Chunk::sections);
        for (bottom, (before, after)) in (chunks[0].min_y()..).step_by(16).zip(before.iter().zip(after)) {
            if before != after {
                changes.add_section(bottom, before, after);
            }
        }
        Ok(changes)
    }

    fn add_section(&mut self, bottom: i32, before: &Section, after: &Section) {
        let mut kinds: Vec<([&BlockState; 2], u64)> = Vec::new();
        for index in 0..Section::BLOCKS {
            let (column, y) = (index / 16, index % 16);
            let (x, z) = (column % 16, column / 16);
            let states = [before, after].map(|section| section.get([x, y, z]));
            // A fluid's level is spelled out in some versions' files and left to its default in others.
            if states[0] == states[1] || (states[0].is_fluid() && states[0].id() == states[1].id()) {
                continue;
            }
            self.columns[column].blocks += 1;
            self.example =
                Some([16 * self.position[0] + x as i32, bottom + y as i32, 16 * self.position[1] + z as i32]);
            match kinds.iter_mut().find(|kind| kind.0 == states) {
                Some((_, count)) => *count += 1,
                None => kinds.push((states, 1)),
            }
        }
        for (states, count) in kinds {
            *self.kinds.entry(states.map(|state| state.id().to_owned())).or_default() += count;
        }
    }
}
