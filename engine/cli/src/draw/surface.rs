//! Pictures of finished chunks: the map of their top blocks, and the isometric view.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use orogen::generators::GeneratedChunk;
use orogen_draw::{Area, Top, relief};

use super::{Chunks, Ground, Picture, Progress, Window, chunk_of, within_chunk};

/// The map of `window` in the colours of its blocks, seen from where `ground` is. It makes every chunk that has a
/// pixel, or one of the [`relief::MARGIN`] around them.
pub fn map(chunks: Chunks, ground: &Ground, window: &Window, progress: Progress) -> Result<Picture> {
    let world = ground.world();
    let sight = ground.sight();
    let tops = window.grown(relief::MARGIN)?.compute_by_chunk(chunks, progress, |chunks, part, out| {
        let chunk = chunks.at(chunk_of(part.min()))?;
        for (top, column) in out.iter_mut().zip(part.columns()) {
            *top = Top::of_chunk(&chunk, within_chunk(column), world.heights(), sight);
        }
        Ok(())
    })?;
    Ok(relief::draw(&tops, window.size(), window.scale(), world))
}

/// The chunks of `area` from the south-east, at most `width` pixels wide.
pub fn isometric(chunks: &Chunks, area: Area, width: u32, progress: Progress) -> Result<Picture> {
    let most = orogen_draw::ISOMETRIC_CHUNKS;
    ensure!(area.size().iter().all(|&side| side <= most as u64), "the limit is {most} chunks each way");
    let made = Mutex::new(Vec::new());
    chunks.filler.par_chunks(&area.chunks().collect::<Vec<_>>(), chunks.step, |chunk| {
        made.lock().expect("pushing does not panic").push(GeneratedChunk::from(chunk));
        progress(16 * 16);
    })?;
    Ok(orogen_draw::isometric(area, width, made.into_inner()?))
}
