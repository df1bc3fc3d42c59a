//! Random sequences of reads. Most return to an earlier place, which is where a stale cache shows.

use orogen_frontend::density::graph::Mode;
use orogen_runtime::Volume;

use super::Focus;
use super::dice::Dice;
use crate::case::{Ask, Read};
use crate::hosts::Hook;

pub(super) fn reads(dice: &mut Dice, focus: Focus, terrain: bool, functions: usize) -> Vec<Read> {
    let mut place = volume(dice, terrain);
    let mut read = Read::new(functions - 1, Ask::Fill(place));
    (read.mode, read.hooks) = (mode(dice), hooks(dice));
    let count = 2 + dice.below(4);
    let next = |index| {
        if index > 0 {
            match dice.below(11) {
                0 | 1 => place = nudged(dice, place),
                2 => place = volume(dice, terrain),
                3 | 4 => read.function = dice.below(functions),
                5 => read.hooks = hooks(dice),
                6 => read.mode = mode(dice),
                7 => read.other_world ^= true,
                // The same kernels serve again, with other values.
                8 | 9 => read.hooks = read.hooks.map(replaced),
                _ => read.function = functions - 1,
            }
        }
        read.caches ^= dice.one_in(6);
        // Repeating a kind of read costs no compilation, and reuses that kernel's scratch.
        let kind = match focus {
            _ if index > 0 && dice.one_in(3) => None,
            Focus::Values | Focus::Biomes => Some(dice.weighted(&[5, 4, 3, 1, 2, 2, 1, 1])),
            Focus::Pruning => Some(dice.weighted(&[1, 0, 0, 0, 1, 6, 4, 4])),
        };
        read.ask = ask(dice, kind.unwrap_or(kind_of(&read.ask)), place);
        read.clone()
    };
    (0..count).map(next).collect()
}

fn mode(dice: &mut Dice) -> Mode {
    dice.pick(&[Mode::Cell, Mode::Cell, Mode::Walk, Mode::Probe, Mode::Bare])
}

fn hooks(dice: &mut Dice) -> [Hook; 4] {
    if !dice.one_in(2) {
        return Default::default();
    }
    let odd = if dice.awkward { Hook::Wild } else { Hook::Bounded };
    [(); 4].map(|()| dice.pick(&[Hook::Absent, Hook::Bounded, Hook::Unbounded, odd]))
}

fn replaced(hook: Hook) -> Hook {
    match hook {
        Hook::Absent => Hook::Absent,
        Hook::Bounded => Hook::Unbounded,
        Hook::Unbounded | Hook::Wild => Hook::Bounded,
    }
}

fn ask(dice: &mut Dice, kind: usize, place: Volume) -> Ask {
    match kind {
        0 => Ask::Fill(place),
        1 => Ask::Sample(points(dice, &place, 12)),
        2 => {
            let count = dice.pick(&[17, 1, 15, 16, 33, 70, 0, 530]);
            Ask::SampleMany(points(dice, &place, count))
        }
        3 => Ask::FillWide(place),
        4 => Ask::FillWhere(place, dice.below(256) as u64),
        5 => Ask::Solid(place),
        6 => {
            // A height is one above a block, so the last block must not be the last `i32`.
            let (mut min, mut step) = (place.min(), place.step());
            (min[1], step[1]) = (min[1].min(i32::MAX - 1024), 1);
            Ask::Heights(fit(min, place.size(), step))
        }
        _ => Ask::Bounds(place),
    }
}

fn kind_of(ask: &Ask) -> usize {
    match ask {
        Ask::Fill(_) => 0,
        Ask::Sample(_) => 1,
        Ask::SampleMany(_) => 2,
        Ask::FillWide(_) => 3,
        Ask::FillWhere(..) => 4,
        Ask::Solid(_) => 5,
        Ask::Heights(_) => 6,
        Ask::Bounds(_) => 7,
    }
}

/// Blocks in and around `place`, repeats of the one before with one coordinate changed, and strays.
fn points(dice: &mut Dice, place: &Volume, count: usize) -> Vec<[i32; 3]> {
    let mut random = fastrand::Rng::with_seed(dice.below(1 << 16) as u64);
    let mut block = place.min();
    let next = |_| {
        let axis = random.usize(..3);
        match random.u8(..8) {
            0 => {}
            1 => block[axis] = block[axis].wrapping_add(random.i32(-9..=9)),
            // The game's cache keys keep only the low 12 bits of y, and 26 of x and z.
            2 => block[axis] = block[axis].wrapping_add(if axis == 1 { 1 << 12 } else { 1 << 26 }),
            3 => block = [(); 3].map(|()| 8 * random.i32(-8..=8)),
            4 => block = [random.i32(..) >> random.u8(..20), random.i32(-80..80), random.i32(..) >> 6],
            _ => block = place.position(place.size().map(|size| random.usize(..size as usize))),
        }
        block
    };
    (0..count).map(next).collect()
}

fn volume(dice: &mut Dice, terrain: bool) -> Volume {
    let far = dice.one_in(3);
    let mut min = [(); 3].map(|()| if far { dice.far() } else { dice.near() });
    if !dice.oddly(6) {
        min[1] = if terrain { -dice.between(0..=90) } else { dice.near() };
    }
    let heights: &[u32] =
        if terrain { &[96, 64, 131, 48, 17, 160, 530] } else { &[16, 1, 2, 7, 15, 17, 33, 48, 3, 40, 530] };
    let height = dice.pick(heights);
    let widths: &[u32] = if height > 200 { &[1, 2, 3] } else { &[1, 2, 3, 4, 5, 8, 9, 16, 17] };
    let mut size = [dice.pick(widths), height, dice.pick(widths)];
    while size.iter().product::<u32>() > if terrain { 8200 } else { 2100 } {
        let axis = if size[0] > size[2] { 0 } else { 2 };
        size[axis] = size[axis].div_ceil(2);
    }
    let step = match dice.below(8) {
        0..=4 => [1; 3],
        5 => [4, 8, 4],
        _ if dice.oddly(4) => [(); 3].map(|()| dice.pick(&[1, 1000, 1 << 20, 1 << 28, i32::MAX as u32])),
        _ => [(); 3].map(|()| dice.pick(&[1, 1, 2, 3, 4, 8, 16, 37])),
    };
    if dice.one_in(2) {
        min = min.map(|coordinate| coordinate & !15);
    }
    fit(min, size, step)
}

/// `volume`, changed in one of its nine numbers.
fn nudged(dice: &mut Dice, volume: Volume) -> Volume {
    let (mut min, mut size, mut step) = (volume.min(), volume.size(), volume.step());
    let axis = dice.below(3);
    match dice.below(4) {
        0 | 1 => min[axis] = min[axis].saturating_add(dice.pick(&[16, 1, -1, 4, -16])),
        2 => size[axis] = if size[axis] > 1 { size[axis] - 1 } else { 2 },
        _ => step[axis] = step[axis] % 4 + 1,
    }
    fit(min, size, step)
}

/// The volume, moved and cut to lie within the coordinates.
fn fit(mut min: [i32; 3], mut size: [u32; 3], step: [u32; 3]) -> Volume {
    for axis in 0..3 {
        size[axis] = size[axis].min((u32::MAX / step[axis]).saturating_add(1));
        let span = (size[axis] - 1) * step[axis];
        min[axis] = min[axis].min(i32::MAX.wrapping_sub_unsigned(span));
    }
    Volume::new(min, size, step).expect("the volume was made to fit")
}
