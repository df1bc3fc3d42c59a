//! A block for a new player to stand on.

use orogen::{BlockState, Chunk, ChunkFiller, Dimension, Error, Step};

/// How many chunks from the search's end dry ground is looked for. The game gives up after 5.
pub const REACH: i32 = 24;

/// The footing that is nearest to `centre`, in the first ring of chunks that has any. `filler` has every step.
pub fn nearest_footing(
    filler: &mut ChunkFiller,
    dimension: &Dimension,
    centre: [i32; 2],
) -> Result<Option<[i32; 3]>, Error> {
    let [centre_x, centre_z] = centre;
    for ring in 0..=REACH {
        let square = (-ring..=ring).flat_map(|z| (-ring..=ring).map(move |x| [x, z]));
        let mut found = Vec::new();
        for [x, z] in square.filter(|[x, z]| x.abs().max(z.abs()) == ring) {
            let chunk = filler.chunk([(centre_x >> 4) + x, (centre_z >> 4) + z], Step::Terrain)?;
            found.extend((0..256).filter_map(|column| footing(&chunk, column, dimension.has_ceiling())));
        }
        let distance = |[x, _, z]: &[i32; 3]| (x - centre_x).pow(2) + (z - centre_z).pow(2);
        if let Some(nearest) = found.into_iter().min_by_key(distance) {
            return Ok(Some(nearest));
        }
    }
    Ok(None)
}

/// A column's top block if that is dry ground, or under a roof its highest ground with room for a player.
fn footing(chunk: &Chunk, column: usize, has_ceiling: bool) -> Option<[i32; 3]> {
    let [x, z] = [column as i32 % 16, column as i32 / 16];
    let block = |y| chunk.get([x, y, z]);
    let has_room = |y: i32| (1..=2).all(|rise| block(y + rise).is_none_or(BlockState::is_air));
    let top = chunk.world_surface()[column] - 1;
    let heights = if has_ceiling { chunk.min_y()..top } else { top..top + 1 };
    let y = heights.rev().find(|&y| block(y).is_some_and(BlockState::is_solid) && has_room(y))?;
    let [chunk_x, chunk_z] = chunk.position();
    Some([16 * chunk_x + x, y, 16 * chunk_z + z])
}
