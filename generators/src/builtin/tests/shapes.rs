//! Trees, each drawn alone.

use std::collections::{BTreeMap, BTreeSet};

use super::support::*;
use crate::builtin::decor::REACH;
use crate::builtin::decor::trees::{KINDS, Kind, Shape, Tree};

/// The blocks of a tree on level ground, from the foot of its trunk.
pub fn blocks_of(tree: &Tree) -> BTreeMap<[i32; 3], Block> {
    let chunk = tree.alone();
    let blocks = spots(&chunk).flat_map(|spot| {
        let [x, z] = spot.place();
        (0..spot.top()).map(move |y| ([x - 8, y, z - 8], spot.block(y)))
    });
    blocks.filter(|&(_, block)| block != Block::Air).collect()
}

fn shapes() -> impl Iterator<Item = (&'static Kind, &'static Shape)> {
    KINDS.into_iter().flat_map(|kind| kind.shapes.iter().map(move |shape| (kind, shape)))
}

fn outline(tree: &Tree) -> BTreeSet<[i32; 3]> {
    blocks_of(tree).into_keys().collect()
}

#[test]
fn every_tree_is_in_one_piece_and_as_tall_as_it_was_rolled() {
    for (kind, shape) in shapes() {
        for (height, seed) in shape.heights.clone().flat_map(|height| (0..60).map(move |seed| (height, seed)))
        {
            let what = format!("{} of height {height} and seed {seed}", shape.name);
            let mut loose = outline(&Tree { height, ..Tree::specimen(kind, shape, seed) });
            assert_eq!(loose.iter().map(|[_, y, _]| y + 1).max(), Some(height), "{what}");
            assert!(loose.iter().all(|[x, _, z]| x.abs().max(z.abs()) <= REACH), "{what}");
            let mut pending: Vec<_> = loose.extract_if(.., |[_, y, _]| *y == 0).collect();
            while let Some([x, y, z]) = pending.pop() {
                let sides = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
                pending.extend(sides.iter().filter_map(|[dx, dy, dz]| loose.take(&[x + dx, y + dy, z + dz])));
            }
            assert_eq!(loose, [].into(), "{what} has loose blocks");
        }
    }
}

#[test]
fn procedural_shapes_vary_with_the_seed_and_classics_do_not() {
    for (kind, shape) in shapes() {
        let outlines: BTreeSet<_> = (0..30).map(|seed| outline(&Tree::specimen(kind, shape, seed))).collect();
        let variety = if shape.name == kind.name { 1..=1 } else { 10..=30 };
        assert!(variety.contains(&outlines.len()), "{} has {} forms", shape.name, outlines.len());
    }
}

#[test]
fn no_two_shapes_have_nearly_the_same_outline() {
    let outlines: Vec<_> =
        shapes().map(|(kind, shape)| (shape.name, outline(&Tree::specimen(kind, shape, 0)))).collect();
    for (index, (name, first)) in outlines.iter().enumerate() {
        for (other, second) in &outlines[..index] {
            let shared = first.intersection(second).count() as f64 / first.union(second).count() as f64;
            assert!(shared < 0.7, "{name} and {other} share {shared} of their blocks");
        }
    }
}
