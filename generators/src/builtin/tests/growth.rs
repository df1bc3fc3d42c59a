//! Trees, boulders and plants in the landscape.

use std::collections::{BTreeMap, BTreeSet};

use super::shapes::blocks_of;
use super::support::Biome::*;
use super::support::*;
use crate::builtin::canvas::Canvas;
use crate::builtin::decor::{Decorator, Feature};

/// Each feature that is rooted in a chunk of the survey, with its chunk.
fn features(id: GeneratorId) -> Vec<(&'static GeneratedChunk, [i32; 3], Feature)> {
    let (mut land, mut decorator, mut canvas) = (wilderness(id, SEED), Decorator::new(SEED), Canvas::new());
    let mut found = Vec::new();
    for chunk in survey(id) {
        let position = chunk.blocks().position();
        canvas.start(position);
        decorator.draw(land.as_mut(), position, &mut canvas).unwrap();
        let own = decorator.features.iter().filter(|([x, _, z], _)| [x >> 4, z >> 4] == position);
        found.extend(own.map(|&(at, feature)| (chunk, at, feature)));
    }
    found
}

fn foot(chunk: &GeneratedChunk, [x, _, z]: [i32; 3]) -> Spot<'_> {
    spot(chunk, [x as usize & 15, z as usize & 15])
}

fn sets<K: Ord + Copy, const N: usize>(lists: [(K, &[Biome]); N]) -> BTreeMap<K, BTreeSet<Biome>> {
    lists.into_iter().map(|(key, biomes)| (key, biomes.iter().copied().collect())).collect()
}

#[test]
fn ten_kinds_of_tree_grow_in_22_shapes_at_the_stated_heights() {
    let expected: [(_, _, &[&str], &[Biome]); 10] = [
        ("Oak", [3, 8], &["Oak", "Bushy oak", "Great oak"], &[Plains, Forest]),
        ("Pine", [5, 11], &["Pine", "Tall spruce"], &[Tundra, Taiga]),
        ("Acacia", [4, 7], &["Acacia", "Forked acacia"], &[Savanna]),
        ("Jungle tree", [5, 13], &["Jungle tree", "Jungle giant"], &[Jungle]),
        ("Cherry", [3, 6], &["Cherry", "Great cherry"], &[CherryGrove]),
        ("Dead tree", [4, 8], &["Dead tree", "Gnarled snag"], &[DeadForest]),
        ("Cactus", [1, 5], &["Cactus", "Saguaro"], &[Desert]),
        ("Birch", [5, 9], &["Birch", "Tall birch", "Birch clump"], &[Plains, Forest]),
        ("Maple", [4, 8], &["Maple", "Great maple"], &[AutumnForest]),
        ("Aspen", [6, 8], &["Aspen", "Aspen stand"], &[AutumnForest]),
    ];
    for id in DECORATED {
        let mut kinds = BTreeMap::<_, (BTreeSet<_>, BTreeSet<_>, BTreeSet<_>)>::new();
        for (chunk, at, feature) in features(id) {
            let Feature::Tree(tree) = feature else { continue };
            let foot = foot(chunk, at);
            assert_eq!(foot.ground(), at[1], "{id} at {at:?}");
            assert!((Block::OakLog..=Block::AspenLog).contains(&foot.block(at[1])), "{id} at {at:?}");
            let (heights, shapes, biomes) = kinds.entry(tree.kind.name).or_default();
            heights.insert(tree.height);
            shapes.insert(tree.shape.name);
            biomes.insert(foot.biome());
        }
        let expected = expected.map(|(kind, [low, high], shapes, biomes)| {
            (
                kind,
                ((low..=high).collect(), shapes.iter().copied().collect(), biomes.iter().copied().collect()),
            )
        });
        assert_eq!(kinds, expected.into(), "{id}");
    }
}

#[test]
fn trees_and_boulders_are_whole_across_the_edges_of_chunks() {
    for id in DECORATED {
        let mut crossings = [0; 2];
        for (index, (chunk, at, feature)) in features(id).into_iter().enumerate() {
            let blocks: Vec<_> = match feature {
                Feature::Tree(tree) if index % 12 == 0 => blocks_of(&tree).into_keys().collect(),
                Feature::Boulder(boulder) => boulder.tops().map(|([x, z], top)| [x, top - 1, z]).collect(),
                Feature::Tree(_) => continue,
            };
            let mut world = World::new(id, SEED);
            for [x, y, z] in blocks.into_iter().map(|block| [0, 1, 2].map(|axis| at[axis] + block[axis])) {
                assert_ne!(world.block([x, y, z]), Block::Air, "{id}: {x},{y},{z} of the feature at {at:?}");
                let outside = [x >> 4, z >> 4] != chunk.blocks().position();
                crossings[usize::from(matches!(feature, Feature::Tree(_)))] += usize::from(outside);
            }
        }
        assert!(crossings.iter().all(|&blocks| blocks > 50), "{id}: {crossings:?}");
    }
}

#[test]
fn four_boulders_lie_in_their_biomes() {
    let expected = sets([
        (Block::Boulder, &[StonyShore, Plains, DeadForest, Mountains]),
        (Block::MossyBoulder, &[Forest, CherryGrove, Jungle, AutumnForest]),
        (Block::SandstoneBoulder, &[Beach, Desert, Savanna]),
        (Block::SnowyBoulder, &[Tundra, Taiga, SnowyMountains]),
    ]);
    for id in DECORATED {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for (chunk, at, _) in features(id).into_iter().filter(|found| matches!(found.2, Feature::Boulder(_)))
        {
            let foot = foot(chunk, at);
            let mut rock = (at[1]..foot.top()).map(|y| foot.block(y));
            if let Some(cap) = rock.rfind(|block| expected.contains_key(block)) {
                found.entry(cap).or_default().insert(foot.biome());
            }
        }
        assert_eq!(found, expected, "{id}");
    }
}

/// What stands directly on the ground of each column of a chunk.
fn plants(chunk: &GeneratedChunk) -> impl Iterator<Item = (Spot<'_>, Block)> {
    spots(chunk).map(|spot| (spot, spot.block(spot.ground())))
}

fn is_flower(block: Block) -> bool {
    (Block::Wildflower..=Block::Nightshade).contains(&block)
}

#[test]
fn fourteen_flowers_grow_in_their_biomes_in_patches_of_one_kind() {
    let expected = sets([
        (Block::Wildflower, &[Plains, Forest, CherryGrove, Jungle]),
        (Block::Rose, &[Plains]),
        (Block::Tulip, &[Plains, CherryGrove, Jungle]),
        (Block::Sunflower, &[Plains, Savanna, AutumnForest]),
        (Block::Daisies, &[Plains, Forest, CherryGrove]),
        (Block::Bluebell, &[Forest, Taiga]),
        (Block::Poppy, &[Plains, Savanna]),
        (Block::Lavender, &[Plains, CherryGrove]),
        (Block::Dandelion, &[Plains, Savanna, AutumnForest]),
        (Block::Cornflower, &[Plains, AutumnForest]),
        (Block::Orchid, &[Jungle]),
        (Block::Lily, &[Forest, CherryGrove]),
        (Block::Edelweiss, &[Tundra, Taiga, Mountains, SnowyMountains]),
        (Block::Nightshade, &[DeadForest]),
    ]);
    for id in DECORATED {
        let (mut found, mut patches) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (spot, flower) in survey(id).iter().flat_map(plants).filter(|plant| is_flower(plant.1)) {
            found.entry(flower).or_default().insert(spot.biome());
            patches.entry(spot.place().map(|c| c >> 3)).or_default().push((spot.place(), flower));
        }
        assert_eq!(found, expected, "{id}");
        for patch in patches.values() {
            let (first, kind) = patch[0];
            let is_heart = |[x, z]: [i32; 2]| {
                patch
                    .iter()
                    .all(|&(at, flower)| flower == kind && (at[0] - x).pow(2) + (at[1] - z).pow(2) <= 4)
            };
            assert!(Area::around(first, 2).chunks().any(is_heart), "{id}: {patch:?}");
        }
        assert!(patches.values().map(Vec::len).sum::<usize>() > 5 * patches.len(), "{id}");
    }
}

#[test]
fn undergrowth_and_turkeys_keep_to_their_biomes() {
    use Block::*;
    let woodland = [Forest, DeadForest, Jungle, Taiga, AutumnForest];
    for id in DECORATED {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for (spot, plant) in survey(id).iter().step_by(2).flat_map(plants) {
            found.entry(plant).or_default().insert(spot.biome());
        }
        for plant in
            [GrassTuft, Fern, RedMushroom, BrownMushroom, Pebbles, Bush, BerryBush, DeadBush, Pumpkin]
        {
            assert!(
                !found[&plant].contains(&Ocean) && !found[&plant].contains(&FrozenOcean),
                "{id}: {plant:?}"
            );
        }
        for plant in [Fern, RedMushroom, BrownMushroom] {
            assert!(found[&plant].is_subset(&woodland.into()), "{id}: {plant:?}");
        }
        assert_eq!(found[&Pumpkin], [AutumnForest].into(), "{id}");

        let turkeys = survey(id).iter().flat_map(|chunk| {
            let turkeys = chunk.markers().iter().filter(|marker| marker.kind == MarkerKind::Turkey);
            turkeys.map(|turkey| (foot(chunk, turkey.position), turkey.position[1]))
        });
        let homes: BTreeSet<_> = turkeys.map(|(foot, y)| (foot.biome(), y - foot.ground())).collect();
        assert_eq!(homes, [(AutumnForest, 0)].into(), "{id}");
    }
}
