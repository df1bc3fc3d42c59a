use proptest::prelude::*;

use super::state;
use crate::generators::GeneratedChunk;
use crate::world::codec::{decode, encode, from_plain, to_plain};
use crate::{Chunk, Section};

/// A chunk whose sections have these numbers of states.
fn chunk(palettes: &[u16]) -> GeneratedChunk {
    let section = |&entries: &u16| {
        let palette = (0..entries).map(|number| state(&format!("t:block[n={number}]"))).collect();
        Section::from_indices(palette, (0..4096).map(|place| place % entries).collect()).unwrap()
    };
    Chunk::from_sections([2, -3], -32, palettes.iter().map(section).collect()).unwrap().into()
}

#[test]
fn palettes_of_every_width_come_back() {
    let chunk = chunk(&[1, 2, 255, 256, 257, 4096]);
    assert_eq!(decode([2, -3], &encode(&chunk)), Ok(chunk));
}

#[test]
fn a_false_length_is_refused_before_it_is_allocated() {
    assert_eq!(decode([0, 0], &[255, 255, 255, 255, 0]), Err("1 bytes cannot expand to 4294967295".into()));
}

proptest! {
    #[test]
    fn a_chunk_that_is_cut_short_is_refused(cut: prop::sample::Index) {
        let (plain, stored) = (to_plain(&chunk(&[1, 3])), encode(&chunk(&[1, 3])));
        prop_assert!(from_plain([0, 0], &plain[..cut.index(plain.len())]).is_err());
        prop_assert!(decode([0, 0], &stored[..cut.index(stored.len())]).is_err());
    }
}
