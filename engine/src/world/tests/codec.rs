use orogen_generators::builtin::assemble;
use orogen_generators::chunk::with_biomes;
use proptest::prelude::*;

use super::state;
use crate::generators::{Biome, GeneratedChunk, MarkerKind};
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

/// A chunk of five sections, whose quarts go through this many biomes in turn.
fn chunk_with_biomes(count: u16) -> GeneratedChunk {
    let ids = (0..count).map(|number| format!("t:biome_{number}")).collect();
    let quarts = (0..5 * 64).map(|place| place % count).collect();
    with_biomes(chunk(&[1; 5]).into_blocks(), ids, quarts).unwrap().into()
}

#[test]
fn biomes_come_back_and_damage_to_them_is_refused() {
    for count in [1, 2, 256, 257] {
        let chunk = chunk_with_biomes(count);
        assert_eq!(decode([2, -3], &encode(&chunk)), Ok(chunk));
    }
    let mut plain = to_plain(&chunk_with_biomes(2));
    assert!(from_plain([2, -3], &plain[..plain.len() - 1]).is_err());
    *plain.last_mut().unwrap() = 2;
    assert_eq!(from_plain([2, -3], &plain), Err("the index 2 lies outside 2 biomes".into()));
}

#[test]
fn a_surface_and_markers_come_back_and_damage_to_them_is_refused() {
    let surface = assemble::surface([2.5; 17 * 17], [Biome::Taiga; 256]);
    let marker = assemble::marker(MarkerKind::Turkey, [33, -4, -40]);
    let whole = assemble::chunk(chunk(&[1]).into_blocks(), Some(surface), vec![marker]);
    let plain = to_plain(&whole);
    assert_eq!(from_plain([2, -3], &plain), Ok(whole));

    let kind = to_plain(&chunk(&[1])).len() - 1;
    let first_biome = kind + 1 + 4 * 17 * 17;
    let marker_kind = first_biome + 256;
    for place in [kind, first_biome, marker_kind] {
        let mut damaged = plain.clone();
        damaged[place] = 99;
        assert!(from_plain([2, -3], &damaged).unwrap_err().contains("99"), "{place}");
    }
    for length in [kind, kind + 1, first_biome + 1, plain.len() - 1] {
        assert!(from_plain([2, -3], &plain[..length]).is_err(), "{length}");
    }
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
