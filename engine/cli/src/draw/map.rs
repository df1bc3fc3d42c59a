//! The map: heights seen from above, coloured by altitude and slope, and lit from the north-west.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use anyhow::Result;
use orogen::{Sampler, Substance, Volume};
use orogen_draw::{Color, Picture, Ramp, paint};

use super::{Progress, Window, World};

/// How many pixels away the ground can affect a pixel's light.
pub const MARGIN: u32 = 8;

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

/// By depth.
const WATER: Ramp =
    Ramp(&[(0.0, 0x78c2cf), (4.0, 0x4ba3c7), (14.0, 0x3180b5), (32.0, 0x215c99), (64.0, 0x153a6e)]);
const LAVA: Ramp = Ramp(&[(0.0, 0xffb43c), (16.0, 0xe0480f)]);

const CLIFF: Color = Color::hex(0x8b8379);
const VOID: Color = Color::hex(0x12101c);

/// The exact height of each column of `window`, x fastest.
pub fn heights(sampler: Sampler, world: &World, window: &Window, progress: Progress) -> Result<Vec<i32>> {
    window.compute(sampler, progress, |sampler, tile, out| {
        let ([x, z], [width, depth], step) = (tile.min(), tile.size(), tile.scale());
        sampler
            .heights(&Volume::new([x, world.min_y, z], [width, world.height, depth], [step, 1, step])?, out)
    })
}

pub fn draw(sampler: Sampler, world: &World, window: &Window, progress: Progress) -> Result<Picture> {
    let wider = window.grown(MARGIN)?;
    let heights = heights(sampler, world, &wider, progress)?;
    let width = wider.size()[0] as usize;
    Ok(paint(window.size(), |[x, z]| {
        let index = x + MARGIN as usize + width * (z + MARGIN as usize);
        Spot { heights: &heights, index, width: width as isize, scale: window.scale() as f32 }.color(world)
    }))
}

/// Evenly spaced heights around the sea level, with the colours of level ground there.
pub fn legend(world: &World) -> Vec<(f64, Color)> {
    let sea_level = world.sea_level.max(world.min_y);
    let lowest = if world.sea == Substance::Air { 0 } else { world.min_y.saturating_sub(sea_level).max(-64) };
    let color = |altitude: f32| match world.sea {
        Substance::Water if altitude < 0.0 => WATER.at(-altitude),
        Substance::Lava if altitude < 0.0 => LAVA.at(-altitude),
        _ => LAND.at(altitude),
    };
    (lowest..=160)
        .map(|altitude| (f64::from(sea_level) + f64::from(altitude), color(altitude as f32)))
        .collect()
}

/// One pixel among its neighbours.
struct Spot<'a> {
    heights: &'a [i32],
    index: usize,
    width: isize,
    /// Blocks to a pixel.
    scale: f32,
}

impl Spot<'_> {
    fn color(&self, world: &World) -> Color {
        let height = self.heights[self.index];
        let altitude = height as f32 - world.sea_level.max(world.min_y) as f32;
        let slope = self.slope();
        let sunlight = self.sunlight(slope);
        match world.sea {
            Substance::Water if altitude < 0.0 => WATER.at(-altitude).lit([0.8 + 0.2 * sunlight; 3]),
            Substance::Lava if altitude < 0.0 => LAVA.at(-altitude),
            _ if height == world.min_y => VOID,
            _ => {
                let ground = LAND.at(altitude).mix(CLIFF, (0.9 * (slope[0].hypot(slope[1]) - 0.75)).min(0.6));
                // The sun is warm and the sky is cool, so shade turns blue.
                let (sun, sky) = (sunlight * self.unshadowed(), self.openness());
                ground.lit([0.58 * sun + 0.42 * sky, 0.54 * sun + 0.46 * sky, 0.45 * sun + 0.55 * sky])
            }
        }
    }

    /// How far the ground `east` and `south` pixels away lies above this pixel's, in blocks.
    fn rise(&self, east: isize, south: isize) -> f32 {
        let there = self.heights[self.index.wrapping_add_signed(east + self.width * south)];
        there as f32 - self.heights[self.index] as f32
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
