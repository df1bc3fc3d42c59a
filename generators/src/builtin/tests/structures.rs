//! Goblin camps, wizard totems and castles.

use std::collections::BTreeSet;

use super::support::MarkerKind::*;
use super::support::*;
use crate::builtin::decor::castle;

fn marked(chunk: &GeneratedChunk, kind: MarkerKind) -> impl Iterator<Item = [i32; 3]> {
    chunk.markers().iter().filter(move |marker| marker.kind == kind).map(|marker| marker.position)
}

#[test]
fn camps_and_totems_stand_guarded_on_levelled_clearings() {
    for (id, most_fall) in DECORATED.into_iter().zip([0.0, 4.0]) {
        let (mut world, mut land) = (World::new(id, SEED), wilderness(id, SEED));
        let (mut kinds, mut falls) = (BTreeSet::new(), Vec::new());
        let sites = Area::around([0, 0], 70).chunks();
        for at in sites.filter(|&at| crate::builtin::decor::clearing::site(SEED, at).is_some()) {
            let [low, high] = extremes(land.plot(at).unwrap().corners);
            let chunk = world.chunk(at).clone();
            let Some(middle) =
                chunk.markers().iter().find(|marker| matches!(marker.kind, GoblinCamp | WizardTotem))
            else {
                assert!(
                    high - low > most_fall || spots(&chunk).any(Spot::is_wet) || low < -0.3,
                    "{id} {at:?}"
                );
                continue;
            };
            assert!(high - low <= most_fall && !spots(&chunk).any(Spot::is_wet), "{id} {at:?}");
            let [x, y, z] = middle.position;
            for place in Area::around([x, z], 4).chunks() {
                assert_eq!(world.spot(place).height(), y as f32, "{id} {place:?}");
            }
            let (guard, centerpiece) = if middle.kind == GoblinCamp {
                (GoblinGuard, Block::Campfire)
            } else {
                (WizardGuard, Block::Crystal)
            };
            assert!(
                spots(&chunk).any(|spot| (y..y + 8).any(|y| spot.block(y) == centerpiece)),
                "{id} {at:?}"
            );
            let guards: Vec<_> = marked(&chunk, guard).collect();
            assert!((2..=4).contains(&guards.len()), "{id} {at:?}");
            for guard in guards {
                let reached = world.walk(guard, [x - 7, z - 7], [x + 7, z + 7]);
                assert!(reached.iter().any(|place| place[0] == x + 7 || place[2] == z + 7), "{id} {guard:?}");
            }
            kinds.insert(middle.kind);
            falls.push(high - low);
        }
        assert_eq!(kinds, [GoblinCamp, WizardTotem].into(), "{id}");
        assert!(falls.len() > 30 && extremes(falls)[1] >= most_fall - 0.5, "{id}");
    }
}

/// The middle of each castle within `reach` chunks of the origin.
fn castles(id: GeneratorId, seed: i64, reach: i32) -> BTreeSet<[i32; 3]> {
    let sites = Area::around([0, 0], reach).chunks().filter_map(|chunk| castle::site(seed, chunk));
    let sites: BTreeSet<_> = sites.map(|(place, _)| place).collect();
    let mut world = World::new(id, seed);
    let chunks =
        sites.into_iter().flat_map(|place| Area::around(place, 2).chunks()).map(|at| at.map(|c| c >> 4));
    chunks.flat_map(|at| marked(world.chunk(at), Castle).collect::<Vec<_>>()).collect()
}

#[test]
fn castles_are_far_from_the_spawn() {
    for id in DECORATED {
        let all = (0..15).flat_map(|seed| castles(id, seed, 40));
        let [nearest, _] = extremes(all.map(|[x, _, z]| f64::from(x).hypot(z.into())));
        assert!((510.0..600.0).contains(&nearest), "{id}: {nearest}");
    }
}

#[test]
fn castles_crumble_on_whole_plinths_and_their_chests_can_be_reached() {
    for id in DECORATED {
        let (castles, mut skylines) = (castles(id, SEED, 90), BTreeSet::new());
        assert!(castles.len() >= 10, "{id}: {}", castles.len());
        for &[x, y, z] in &castles {
            let mut world = World::new(id, SEED);
            let mut skyline = Vec::new();
            // The marker is two blocks from the middle of a plinth that reaches twelve.
            for place in Area::around([x, z], 10).chunks() {
                let spot = world.spot(place);
                assert!((-16..y).all(|y| spot.block(y) != Block::Air), "{id}: a hole under {place:?}");
                skyline.push(spot.top() - y);
            }
            assert!(extremes(skyline.clone())[1] >= 13.0, "{id} {x},{z}");
            skylines.insert(skyline);

            let around = Area::around([x >> 4, z >> 4], 1).chunks();
            let chests: Vec<_> =
                around.flat_map(|at| marked(world.chunk(at), LootChest).collect::<Vec<_>>()).collect();
            assert!((2..=4).contains(&chests.len()), "{id} {x},{z}");
            let (min, max) = ([x - 25, z - 25], [x + 25, z + 25]);
            // Of the places outside that one can get down to, some lead back up the steps.
            let mut outside: Vec<_> = world.walk([x, y, z], min, max).into_iter().collect();
            outside.retain(|&[ox, oy, oz]| (ox == x || oz == z) && oy == world.spot([ox, oz]).ground());
            let inside =
                outside.into_iter().map(|start| world.walk(start, min, max)).find(|r| r.contains(&[x, y, z]));
            let inside = inside.unwrap_or_else(|| panic!("{id}: no way up to the castle at {x},{z}"));
            for [x, y, z] in chests {
                assert_eq!(world.block([x, y, z]), Block::Chest);
                let beside = [[x + 1, y, z], [x - 1, y, z], [x, y, z + 1], [x, y, z - 1]];
                assert!(beside.iter().any(|place| inside.contains(place)), "{id}: the chest at {x},{y},{z}");
            }
        }
        assert_eq!(skylines.len(), castles.len(), "{id}");
    }
}
