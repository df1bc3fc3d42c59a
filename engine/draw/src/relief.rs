//! Maps of the ground, coloured by its blocks or by its altitude and slope, and lit from the north-west.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use orogen_generators::minecraft::Substance;

use crate::{Color, Cover, Picture, Ramp, Top, World, paint};

/// How many pixels away the ground can affect a pixel's light.
pub const MARGIN: u32 = 8;

/// A column without a block, on every map.
pub const VOID: Color = Color::hex(0x12101c);

/// By blocks above the sea level.
const LAND: Ramp = Ramp(&[
    (0.0, 0xdcd3a2),
    (1.5, 0xb5c285),
    (4.0, 0x86b067),
    (14.0, 0x6c9f58),
    (32.0, 0x55854b),
    (52.0, 0x7d8d56),
    (76.0, 0x9a8f6e),
    (104.0, 0x9d958c),
    (124.0, 0xe9ecee),
    (160.0, 0xffffff),
]);
/// The same beside a sea of lava.
const SCORCHED_LAND: Ramp = Ramp(&[(0.0, 0x6e3430), (24.0, 0x96503e), (56.0, 0xba8662), (160.0, 0xf0e0c8)]);

/// By depth.
const WATER: Ramp =
    Ramp(&[(0.0, 0x78c2cf), (4.0, 0x4ba3c7), (14.0, 0x3180b5), (32.0, 0x215c99), (64.0, 0x153a6e)]);
const LAVA: Ramp = Ramp(&[(0.0, 0xffb43c), (16.0, 0xe0480f)]);

/// By blocks below a cut.
const CAVE_FLOOR: Ramp = Ramp(&[(0.0, 0x5a4a3c), (24.0, 0x2b231f)]);

/// Rock that a cut goes through.
const CUT_ROCK: Color = Color::hex(0xa9a7a6);
const CLIFF: Color = Color::hex(0x8b8379);
const WALL: Color = Color::hex(0x352a2c);

/// The altitudes that a legend spans, which is as far as the ramps go.
const LEGEND: std::ops::RangeInclusive<i32> = -64..=160;

/// A map of `size` pixels, each `scale` blocks wide. `tops` run x fastest, and reach [`MARGIN`] further on every side.
pub fn draw(tops: &[Top], size: [u32; 2], scale: u32, world: &World) -> Picture {
    let margin = MARGIN as usize;
    let width = size[0] as usize + 2 * margin;
    paint(size, |[x, z]| {
        let index = x + margin + width * (z + margin);
        Spot { tops, index, width: width as isize, scale: scale as f32 }.color(world)
    })
}

/// Evenly spaced heights around the sea level, with the colours of level ground there.
pub fn legend(world: &World) -> Vec<(f64, Color)> {
    let shore = shore(world);
    let deepest = if world.sea == Substance::Air { 0 } else { world.min_y.saturating_sub(shore) };
    let color = |altitude: f32| match world.sea {
        Substance::Water if altitude < 0.0 => WATER.at(-altitude),
        Substance::Lava if altitude < 0.0 => LAVA.at(-altitude),
        _ => land(world).at(altitude),
    };
    let altitudes = LEGEND.filter(|&altitude| altitude >= deepest);
    altitudes.map(|altitude| (f64::from(shore) + f64::from(altitude), color(altitude as f32))).collect()
}

/// The colours that a cut adds to the [`legend`], or has in its place, with their names.
pub fn legend_of_cut() -> [(&'static str, Color); 4] {
    [("rock", CUT_ROCK), ("cave", CAVE_FLOOR.at(0.0)), ("water", WATER.at(4.0)), ("lava", LAVA.at(4.0))]
}

/// The y from which altitudes are counted.
fn shore(world: &World) -> i32 {
    world.sea_level.max(world.min_y)
}

fn land(world: &World) -> Ramp {
    if world.sea == Substance::Lava { SCORCHED_LAND } else { LAND }
}

/// One pixel among its neighbours.
struct Spot<'a> {
    tops: &'a [Top],
    index: usize,
    width: isize,
    /// Blocks to a pixel.
    scale: f32,
}

impl Spot<'_> {
    fn color(&self, world: &World) -> Color {
        let top = self.tops[self.index];
        let block = top.block.map(Color::from);
        let depth = f32::from(top.depth);
        let slope = self.slope();
        let sunlight = self.sunlight(slope);
        match top.cover {
            Cover::Void => VOID,
            Cover::Wall => WALL,
            Cover::Lava => LAVA.at(depth),
            Cover::Water => {
                // The bed shows through the shallows, and is all but gone at a depth of 10.
                let bed_share = 0.45 * 0.75_f32.powf(depth);
                let water = WATER.at(depth);
                block.map_or(water, |bed| water.mix(bed, bed_share)).times(0.8 + 0.2 * sunlight)
            }
            Cover::Open if world.cuts(top.ground) => block.unwrap_or(CUT_ROCK),
            Cover::Open if world.is_cut && top.ground < shore(world) => {
                let floor = CAVE_FLOOR.at(world.heights().end.abs_diff(top.ground) as f32);
                // A floor is mostly of the same block as the rock around it, and must not look like it.
                block.map_or(floor, |block| floor.mix(block, 0.15)).times(0.7 + 0.3 * sunlight)
            }
            Cover::Open => {
                let ground = block.unwrap_or_else(|| {
                    // Rock starts to show on a slope of 3 in 4, and never takes over entirely.
                    let rock_share = (0.9 * (slope[0].hypot(slope[1]) - 0.75)).min(0.6);
                    land(world).at(top.ground as f32 - shore(world) as f32).mix(CLIFF, rock_share)
                });
                // The sun is warm and the sky is cool, so shade turns blue.
                let sun = sunlight * self.unshadowed();
                let sky = self.openness();
                ground.lit([0.58 * sun + 0.42 * sky, 0.54 * sun + 0.46 * sky, 0.45 * sun + 0.55 * sky])
            }
        }
    }

    /// How far the ground `east` and `south` pixels away lies above this pixel's, in blocks.
    fn rise(&self, east: isize, south: isize) -> f32 {
        let there = self.tops[self.index.wrapping_add_signed(east + self.width * south)];
        match there.cover {
            // These have no ground, and would put a cliff's glare or shadow on all that is near them.
            Cover::Void | Cover::Wall => 0.0,
            Cover::Open | Cover::Water | Cover::Lava => {
                there.ground as f32 - self.tops[self.index].ground as f32
            }
        }
    }

    /// The gradient along x and z. It is smoothed, or gentle ground would be all steps of one block.
    fn slope(&self) -> [f32; 2] {
        let across = |rise: &dyn Fn(isize, isize) -> f32| {
            let pair = |along, aside| rise(along, aside) - rise(-along, aside);
            (2.0 * pair(1, 0) + pair(1, -1) + pair(1, 1) + 0.5 * pair(2, 0)) / (10.0 * self.scale)
        };
        [across(&|along, aside| self.rise(along, aside)), across(&|along, aside| self.rise(aside, along))]
    }

    /// Relief flattens as pixels grow, and this makes up for it.
    fn exaggeration(&self) -> f32 {
        0.9 * self.scale.powf(0.4)
    }

    /// Direct light from 45 degrees up. It is 1 on level ground.
    fn sunlight(&self, slope: [f32; 2]) -> f32 {
        let [east, south] = slope.map(|slope| slope * self.exaggeration());
        ((1.0 + (east + south) * FRAC_1_SQRT_2) / (1.0 + east * east + south * south).sqrt()).max(0.0)
    }

    /// Falls from 1 as ground to the north-west hides the sun.
    fn unshadowed(&self) -> f32 {
        let tangent =
            |pixels: isize| (self.rise(-pixels, -pixels) - 1.0) / (pixels as f32 * self.scale * SQRT_2);
        let horizon = (1..=MARGIN as isize).map(tangent).fold(0.0, f32::max) * self.exaggeration();
        1.0 - 0.6 * (1.6 * (horizon - 0.5)).clamp(0.0, 1.0)
    }

    /// Light from the sky: under 1 in a hollow, and over 1 on a crest.
    fn openness(&self) -> f32 {
        let ring = [(6, 0), (4, 4), (0, 6), (-4, 4), (-6, 0), (-4, -4), (0, -6), (4, -4)];
        let rise = ring.iter().map(|&(east, south)| self.rise(east, south)).sum::<f32>() / 8.0;
        (1.0 - 0.8 * self.exaggeration() * rise / (6.0 * self.scale)).clamp(0.65, 1.15)
    }
}
