//! The view from above.

use std::borrow::Borrow;

use orogen_generators::builtin::{Biome, GeneratedChunk};
use orogen_generators::chunk::{Area, Chunk};

use super::looks::{Form, Look};
use super::{Color, Cover, Picture, Sight, Top, WIDEST, blocks};

/// A small area is magnified up to this many pixels a block.
const MOST_ZOOM: u64 = 8;

/// What one block's column looks like, before it is lit.
#[derive(Clone, Copy)]
struct Spot {
    color: Color,
    height: f32,
}

/// A map of `area` in the colours of its biomes, north up, at most `longest_side` pixels each way.
///
/// Chunks may come in any order. Those that are missing are transparent. The chunk of a pack is coloured
/// by its blocks, and if those are bare stone, by their height too.
pub fn biome_map(
    area: Area,
    longest_side: u32,
    chunks: impl IntoIterator<Item = impl Borrow<GeneratedChunk>>,
) -> Picture {
    let blocks = area.size().map(|chunks| chunks * 16);
    let longest = blocks[0].max(blocks[1]);
    let most = u64::from(longest_side.clamp(1, WIDEST));
    let step = longest.div_ceil(most);
    let zoom = (most / longest).clamp(1, MOST_ZOOM) as usize;
    let [columns, rows] = blocks.map(|blocks| blocks.div_ceil(step) as usize);

    // A cell shows the first of its blocks that any chunk has, so that a lone chunk shows at any scale.
    let mut cells: Vec<Option<([u64; 2], Spot)>> = vec![None; columns * rows];
    for chunk in chunks {
        let chunk = chunk.borrow();
        let Some(offset) = area.offset_of(chunk.blocks().position()) else { continue };
        let [along_x, along_z] = offset.map(|offset| {
            (16 * offset..16 * offset + 16).filter(move |block| block % step == 0 || block % 16 == 0)
        });
        for (z, x) in along_z.flat_map(|z| along_x.clone().map(move |x| (z, x))) {
            let cell = &mut cells[(x / step) as usize + columns * (z / step) as usize];
            if cell.is_none_or(|(first, _)| [z, x] < first) {
                *cell = spot(chunk, [x, z].map(|block| block as usize % 16), step).map(|spot| ([z, x], spot));
            }
        }
    }

    let at = |x: usize, z: usize| cells[x + columns * z].map(|(_, spot)| spot);
    let lit = |x: usize, z: usize| {
        let Spot { color, height } = at(x, z)?;
        let rise = |other: Option<Spot>| other.map_or(0.0, |other| height - other.height);
        let slope = (rise(at(x.saturating_sub(1), z)) + rise(at(x, z.saturating_sub(1)))) / step as f32;
        Some(color.times(1.0 + (0.3 * slope).clamp(-0.3, 0.18)).opaque())
    };
    let width = columns * zoom;
    let height = rows * zoom;
    let pixel = |index: usize| lit(index % width / zoom, index / width / zoom).unwrap_or_default();
    Picture::with_alpha(width, (0..width * height).map(pixel).collect())
}

fn spot(chunk: &GeneratedChunk, [x, z]: [usize; 2], step: u64) -> Option<Spot> {
    let blocks = chunk.blocks();
    let column = x + 16 * z;
    if blocks.biomes().is_some() {
        return finished_spot(blocks, [x as i32, z as i32]);
    }
    let top = blocks.world_surface()[column];
    let look = Look::of(blocks.get([x as i32, top - 1, z as i32])?);
    if look.form == Form::Water {
        let depth = top.saturating_sub(blocks.ocean_floor()[column]) as f32;
        return Some(Spot { color: water(depth), height: top as f32 });
    }
    let Some(surface) = chunk.surface() else {
        return Some(Spot { color: by_height(blocks, look, top), height: top as f32 });
    };
    let corners = surface.corner_heights();
    let ground = [0, 1, 17, 18].iter().map(|corner| corners[x + 17 * z + corner]).sum::<f32>() / 4.0;
    let base = Color::from(surface.biomes()[column].color());
    Some(match top as f32 - ground {
        _ if blocks.get([x as i32, top - 1, z as i32])?.id() == "orogen:ice" => {
            Spot { color: Biome::FrozenOcean.color().into(), height: top as f32 }
        }
        // From afar, single trees would only be noise.
        above if above >= 1.0 && look.form.fills_block() && step <= 2 => {
            Spot { color: base.mix(look.top, 0.75 / step as f32), height: ground + 0.1 * above }
        }
        _ => Spot { color: base, height: ground },
    })
}

/// A column that has had its surface rules. Bedrock on top of it is a roof, which the map looks under.
fn finished_spot(chunk: &Chunk, [x, z]: [i32; 2]) -> Option<Spot> {
    let heights = chunk.min_y()..chunk.world_surface()[(x + 16 * z) as usize];
    let is_roofed = chunk.get([x, heights.end - 1, z])?.id() == "minecraft:bedrock";
    let top =
        Top::of_chunk(chunk, [x, z], heights, if is_roofed { Sight::UnderRoof } else { Sight::FromSky });
    let color = match top.cover {
        Cover::Void => return None,
        Cover::Water => water(top.depth.into()),
        Cover::Lava => blocks::color("minecraft:lava"),
        Cover::Open | Cover::Wall => top.block?.into(),
    };
    Some(Spot { color, height: top.surface() as f32 })
}

fn water(depth: f32) -> Color {
    /// The depth at which water is halfway to its darkest.
    const HALFWAY: f32 = 3.5;
    Color::hex(0x6cc0dc).mix(Color::hex(0x1c4c98), depth / (depth + HALFWAY))
}

/// Lighter towards the top of the world.
fn by_height(blocks: &Chunk, look: Look, top: i32) -> Color {
    look.top.times(0.7 + 0.9 * (top - blocks.min_y()) as f32 / blocks.height() as f32)
}
