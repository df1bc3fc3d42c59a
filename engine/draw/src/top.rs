//! What a map shows of one column.

use std::ops::Range;

use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::Substance;

use crate::World;
use crate::looks::color_in_chunk;

/// From where a map looks down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// From above everything.
    FromSky,
    /// From inside the tallest cavern of each column that has a roof.
    UnderRoof,
}

/// What lies on the ground of a column, or in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cover {
    /// Nothing: the ground is dry.
    #[default]
    Open,
    /// Water.
    Water,
    /// Lava.
    Lava,
    /// There is no block at all.
    Void,
    /// The rock reaches the roof without a gap.
    Wall,
}

/// The ground of one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Top {
    /// One above the highest solid block that shows, or the world's lowest y.
    pub ground: i32,
    /// What is on it.
    pub cover: Cover,
    /// The blocks of water or lava.
    pub depth: u16,
    /// The colour of that solid block. Without one, the ground is coloured by its altitude.
    pub block: Option<[u8; 3]>,
}

impl Top {
    /// A column of which only the height is known. The world's sea covers it up to just below `level`.
    pub fn flooded(ground: i32, level: i32, world: &World) -> Self {
        let depth = level.saturating_sub(ground).clamp(0, u16::MAX.into()) as u16;
        match world.sea {
            Substance::Water if depth > 0 => Self { ground, cover: Cover::Water, depth, block: None },
            Substance::Lava if depth > 0 => Self { ground, cover: Cover::Lava, depth, block: None },
            _ if ground == world.min_y => Self::dry(ground, Cover::Void),
            _ => Self::dry(ground, Cover::Open),
        }
    }

    /// A column whose blocks, from the bottom of the world, are `substances`.
    pub fn of_substances(substances: &[Substance], world: &World, sight: Sight) -> Self {
        Self::find(world.heights(), sight, |y| substances[(y - world.min_y) as usize])
    }

    /// The column `[x, z]` of a chunk, in the colour of its block. Only the blocks at `heights` count.
    pub fn of_chunk(chunk: &Chunk, [x, z]: [i32; 2], mut heights: Range<i32>, sight: Sight) -> Self {
        if sight == Sight::FromSky {
            heights.end = heights.end.min(chunk.world_surface()[(x + 16 * z) as usize]);
        }
        let top = Self::find(heights, sight, |y| chunk.get([x, y, z]).map_or(Substance::Air, Substance::of));
        let block = color_in_chunk(chunk, [x, top.ground.saturating_sub(1), z]);
        Self { block: block.map(|color| color.bytes()), ..top }
    }

    /// The y of the lowest block above both the ground and what covers it.
    pub fn surface(&self) -> i32 {
        self.ground.saturating_add(self.depth.into())
    }

    fn dry(ground: i32, cover: Cover) -> Self {
        Self { ground, cover, depth: 0, block: None }
    }

    fn find(heights: Range<i32>, sight: Sight, at: impl Fn(i32) -> Substance) -> Self {
        let bottom = heights.start;
        let mut eye = heights.end;
        if sight == Sight::UnderRoof
            && let Some(roof) = roof(heights, &at)
        {
            let Some(ceiling) = tallest_cavern(bottom..roof, &at) else {
                return Self::dry(roof + 1, Cover::Wall);
            };
            eye = ceiling;
        }
        let Some(first) = (bottom..eye).rfind(|&y| at(y) != Substance::Air) else {
            return Self::dry(bottom, Cover::Void);
        };
        let cover = match at(first) {
            Substance::Water => Cover::Water,
            Substance::Lava => Cover::Lava,
            Substance::Solid | Substance::Air => return Self::dry(first + 1, Cover::Open),
        };
        let ground = (bottom..first).rfind(|&y| at(y) == Substance::Solid).map_or(bottom, |y| y + 1);
        Self { ground, cover, depth: (first + 1 - ground) as u16, block: None }
    }
}

/// The y of a column's highest solid block, if that is in the top quarter. A lower one is ground under a skylight.
fn roof(heights: Range<i32>, at: &impl Fn(i32) -> Substance) -> Option<i32> {
    let quarter = heights.len().div_ceil(4);
    heights.rev().take(quarter).find(|&y| at(y) == Substance::Solid)
}

/// One above the tallest run of air, and of equals the highest. The first gap under a roof is often a mere pocket.
fn tallest_cavern(heights: Range<i32>, at: &impl Fn(i32) -> Substance) -> Option<i32> {
    let mut ceiling = None;
    let mut tallest = 1;
    let mut run = 0;
    for y in heights {
        run = if at(y) == Substance::Air { run + 1 } else { 0 };
        if run >= tallest {
            tallest = run;
            ceiling = Some(y + 1);
        }
    }
    ceiling
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ground, cover and depth of a column that is written from the bottom up.
    fn top(column: &str, sight: Sight) -> (i32, Cover, u16) {
        let at = |y: i32| match column.as_bytes()[y as usize] {
            b'#' => Substance::Solid,
            b'~' => Substance::Water,
            b'!' => Substance::Lava,
            _ => Substance::Air,
        };
        let top = Top::find(0..column.len() as i32, sight, at);
        (top.ground, top.cover, top.depth)
    }

    #[test]
    fn the_sky_sees_the_highest_block_or_the_void() {
        assert_eq!(top("##..#...", Sight::FromSky), (5, Cover::Open, 0));
        assert_eq!(top("##~~~...", Sight::FromSky), (2, Cover::Water, 3));
        assert_eq!(top("........", Sight::FromSky), (0, Cover::Void, 0));
    }

    #[test]
    fn under_a_roof_the_tallest_cavern_shows() {
        assert_eq!(top("#!!....##.##", Sight::UnderRoof), (1, Cover::Lava, 2));
        assert_eq!(top("#.###....##.", Sight::UnderRoof), (5, Cover::Open, 0));
        assert_eq!(top("############", Sight::UnderRoof), (12, Cover::Wall, 0));
        assert_eq!(top(".........###", Sight::UnderRoof), (0, Cover::Void, 0));
        assert_eq!(top("#...##......", Sight::UnderRoof), (6, Cover::Open, 0));
    }
}
