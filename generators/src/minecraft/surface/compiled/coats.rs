//! Paint that is put off until the whole chunk has its answers.
//!
//! Ground that becomes other ground changes nothing that a later block is asked about. So each such state gathers its
//! blocks as bits, and is then written a layer at a time.

use orogen_frontend::block::{BlockId, BlockKind};

use super::runs::{LAYERS, Slab, add, layer_of, set_bits, union};
use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::surface::place;

/// Vanilla's chunks have about ten coats. Beyond this many, paint goes straight on.
const MOST_COATS: usize = 64;

/// The blocks of one word of heights that get one state.
struct Coat {
    state: BlockId,
    word: usize,
    blocks: Slab,
}

pub(super) struct Coats {
    coats: Vec<Coat>,
    /// For each word of heights and each state, the index of its coat if it has one.
    places: Vec<Option<u8>>,
    states: usize,
}

impl Coats {
    /// For chunks of so many layers, whose palette has so many states.
    pub fn new(layers: usize, states: usize) -> Self {
        Self { coats: Vec::new(), places: vec![None; layers.div_ceil(LAYERS) * states], states }
    }

    pub fn clear(&mut self) {
        for coat in self.coats.drain(..) {
            self.places[coat.word * self.states + coat.state.index()] = None;
        }
    }

    /// Gives `state` to some ground in one word of a column, now or at [`apply`](Self::apply).
    #[inline]
    pub fn paint(&mut self, chunk: &mut ProtoChunk, word: usize, column: usize, blocks: u64, state: BlockId) {
        match self.places[word * self.states + state.index()] {
            Some(index) => self.coats[usize::from(index)].blocks[column] |= blocks,
            None => self.paint_without_coat(chunk, word, column, blocks, state),
        }
    }

    /// The same for one word of every column.
    #[inline(always)]
    pub fn paint_slab(&mut self, chunk: &mut ProtoChunk, word: usize, blocks: &Slab, state: BlockId) {
        // This gives the state a coat, if it can have one.
        self.paint(chunk, word, 0, 0, state);
        if let Some(index) = self.places[word * self.states + state.index()] {
            return add(&mut self.coats[usize::from(index)].blocks, blocks);
        }
        for (column, &blocks) in blocks.iter().enumerate() {
            self.paint(chunk, word, column, blocks, state);
        }
    }

    #[inline(never)]
    fn paint_without_coat(
        &mut self,
        chunk: &mut ProtoChunk,
        word: usize,
        column: usize,
        blocks: u64,
        state: BlockId,
    ) {
        if chunk.kind(state) == BlockKind::Ground && self.coats.len() < MOST_COATS {
            self.places[word * self.states + state.index()] = Some(self.coats.len() as u8);
            let mut coat = Coat { state, word, blocks: [0; 256] };
            coat.blocks[column] = blocks;
            return self.coats.push(coat);
        }
        let bottom = chunk.base(LAYERS * word);
        set_bits(blocks).for_each(|bit| place(chunk, column, bottom + bit, state));
    }

    /// Writes every coat.
    #[inline(always)]
    pub fn apply(&self, chunk: &mut ProtoChunk) {
        for Coat { state, word, blocks } in &self.coats {
            let heights = union(blocks);
            for part in 0..LAYERS {
                if (heights >> (16 * part)) as u16 != 0 {
                    chunk.paint_layer(LAYERS * word + part, &layer_of(blocks, part), *state);
                }
            }
        }
    }
}
