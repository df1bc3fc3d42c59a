//! Sorting regions into groups that seldom overlap, so that a search enters few of them.

use orogen_frontend::biome::{Region, Span};

/// Added to every side of a box, so that flat boxes have volumes to compare.
const PADDING: f32 = 200.0;

/// The smaller part of a cut has at least one region in this many, which keeps a tree shallow.
const MOST_LOPSIDED: usize = 8;

/// A region, with its index in the list.
pub(super) type Member = (u32, Region);

/// The least box around some members, with their least offset.
pub(super) fn hull(members: &[Member]) -> Region {
    members.iter().fold(members[0].1, |hull, (_, region)| joined(hull, region))
}

/// Cuts `members` into at most `count` groups. Up to that many are a group each. Of more, the largest group is cut
/// until none has over `count` members.
pub(super) fn groups(members: Vec<Member>, count: usize) -> Vec<Vec<Member>> {
    if members.len() <= count {
        return members.into_iter().map(|member| vec![member]).collect();
    }
    let mut groups = vec![members];
    while groups.len() < count {
        let largest = groups.iter_mut().max_by_key(|group| group.len());
        let Some(group) = largest.filter(|group| group.len() > count) else { break };
        let rest = cut(group);
        groups.push(rest);
    }
    groups
}

/// Splits off part of `members`. Of the cuts across each parameter, it takes the one that leaves the least volume
/// around each member.
fn cut(members: &mut Vec<Member>) -> Vec<Member> {
    let sort = |members: &mut [Member], parameter: usize| {
        members.sort_by_cached_key(|(_, region)| region.spans[parameter].min + region.spans[parameter].max);
    };
    let count = members.len();
    let fewest = count.div_ceil(MOST_LOPSIDED);
    let mut best = (f32::INFINITY, 0, count / 2);
    for parameter in 0..6 {
        if members.iter().all(|(_, region)| region.spans[parameter] == members[0].1.spans[parameter]) {
            continue;
        }
        sort(members, parameter);
        let before = costs(members.iter());
        let after = costs(members.iter().rev());
        for at in fewest..=count - fewest {
            let cost = before[at - 1] + after[count - at - 1];
            if cost < best.0 {
                best = (cost, parameter, at);
            }
        }
    }
    let (_, parameter, at) = best;
    sort(members, parameter);
    members.split_off(at)
}

/// For the first member, the first two and so on, their number times the volume around them.
fn costs<'a>(members: impl Iterator<Item = &'a Member>) -> Vec<f32> {
    let mut hull = None;
    let cost = |(index, (_, region)): (usize, &Member)| {
        let hull = hull.insert(hull.map_or(*region, |hull| joined(hull, region)));
        let side = |span: &Span| (span.max - span.min) as f32 + PADDING;
        (index + 1) as f32 * hull.spans.iter().map(side).product::<f32>()
    };
    members.enumerate().map(cost).collect()
}

#[inline]
fn joined(mut hull: Region, region: &Region) -> Region {
    for (span, &other) in hull.spans.iter_mut().zip(&region.spans) {
        *span = span.hull(other);
    }
    hull.offset = hull.offset.min(region.offset);
    hull
}
