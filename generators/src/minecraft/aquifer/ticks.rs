//! The fluids that the game gives an update once their chunk is live: those near another pool, where they may flow.

use super::ranking::{Key, Rank, within};
use super::tiles::{TILES, Tiling, slab_base};
use super::{BLUR, FLOW};
use crate::minecraft::fluids::Sea;
use crate::minecraft::planes::Planes;
use crate::minecraft::words::{below, occupied, ones};

/// Finds the fluids of `planes`, and asks for the pools that decide their ticks.
#[inline(always)]
pub(super) fn survey(tiling: &mut Tiling, planes: &Planes) {
    #[inline(always)]
    fn farthest_read([first, second, _, fourth]: [Key; 4]) -> Key {
        match second <= within(first, BLUR - 1) {
            true => fourth.min(within(second, FLOW)),
            false => second.min(within(first, FLOW)),
        }
    }
    tiling.slabs.clear();
    for level in tiling.slab_levels() {
        let wet = planes.wet(slab_base(level), tiling.heights_in(level));
        tiling.add_slab(level, wet, [u16::MAX; TILES], farthest_read);
    }
}

/// Calls `mark` with the column and the y of each of those fluids that needs a tick.
#[inline(always)]
pub(super) fn decide(tiling: &Tiling, sea: Sea, mark: &mut impl FnMut(usize, i32)) {
    for slab in &tiling.slabs {
        let base = slab_base(slab.level);
        let on_lava = below(sea.lava_top().saturating_add(1), base);
        for tile in (0..TILES).filter(|&tile| slab.needs[tile] != 0) {
            let heights = if tiling.agreed_pool(slab, tile).is_some() { on_lava } else { u16::MAX };
            if heights == 0 {
                continue;
            }
            let wet = tiling.layout.select(&slab.blocks, tile, heights);
            let pools = tiling.pools(sea, slab.level, tile);
            let ranker = tiling.ranker(slab.level, tile);
            let flows = |near: Rank, far: Rank| {
                far.squared_distance - near.squared_distance <= FLOW
                    && !pools[near.candidate].is_like(pools[far.candidate])
            };
            for column in occupied(&wet) {
                let ranks = ranker.rank::<4>(tiling.layout.at[column]);
                for lane in ones(wet[column]) {
                    let y = base + lane as i32;
                    let [first, second, third, fourth] = ranks.at(lane);
                    let is_blurred = second.squared_distance - first.squared_distance < BLUR;
                    // Where the nearest two pools are alike, the second's test against the third covers the first's.
                    let needs_tick = flows(first, second)
                        || is_blurred
                            && (sea.is_water_on_lava(pools[first.candidate].at(y), y)
                                || flows(second, third)
                                || flows(first, fourth));
                    if needs_tick {
                        mark(column, y);
                    }
                }
            }
        }
    }
}
