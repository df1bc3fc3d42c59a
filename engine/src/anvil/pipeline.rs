//! From a source of chunks to region files, on every thread of the pool.
//!
//! The calling thread hands out batches, and writes them in the order in which it did so. So the files do not depend on
//! the threads, and a bounded queue is all that is in memory.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use rayon::{ScopeFifo, Yield};

use super::chunk::{ChunkFormat, Packed, Packer};
use super::region::{self, Header, RegionWriter};
use super::{ExportError, Progress};
use crate::generators::GeneratedChunk;

/// Neighbours share work, so a batch is a piece of a strip that is this many chunks wide.
const STRIP_WIDTH: i32 = 4;
const BATCH_CHUNKS: usize = 32;
/// Enough to keep the threads busy while a finished region is synced.
const BATCHES_PER_THREAD: usize = 4;

/// Chunks that are made or decoded as they are taken, on any thread.
pub(super) type Chunks = Box<dyn Iterator<Item = Result<GeneratedChunk, ExportError>> + Send>;

/// The chunks of an export. Only the calling thread uses it.
pub(super) trait Source: Send {
    fn count(&self) -> u64;

    /// One of its chunks, for the spawn.
    fn middle(&self) -> [i32; 2];

    /// Each region that may have any of its chunks, once.
    fn regions(&self) -> Box<dyn Iterator<Item = [i32; 2]> + '_>;

    fn positions_in(&self, region: [i32; 2]) -> Result<Vec<[i32; 2]>, ExportError>;

    fn chunks(&self, positions: Vec<[i32; 2]>) -> Result<Chunks, ExportError>;
}

/// Adds the chunks that the region files in `folder` lack.
pub(super) fn run(
    source: &dyn Source,
    format: &ChunkFormat,
    folder: &Path,
    report: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Progress, ExportError> {
    let progress = Progress { total: source.count(), ..Progress::default() };
    let mut pipeline = Pipeline { queue: VecDeque::new(), region: None, unplaced: 0, progress };
    let outcome = rayon::in_place_scope_fifo(|scope| pipeline.feed(scope, source, format, folder, report));
    if let Some(unfinished) = pipeline.region {
        unfinished.abandon();
        pipeline.progress.written -= pipeline.unplaced;
    }
    outcome.map(|()| pipeline.progress)
}

struct Pipeline {
    queue: VecDeque<Batch>,
    /// The region that is being written, and how many chunks have gone into its draft.
    region: Option<RegionWriter>,
    unplaced: u64,
    progress: Progress,
}

struct Batch {
    file: PathBuf,
    ends_its_region: bool,
    result: Receiver<Result<Vec<Packed>, ExportError>>,
}

impl Pipeline {
    fn feed<'a>(
        &mut self,
        scope: &ScopeFifo<'a>,
        source: &dyn Source,
        format: &'a ChunkFormat,
        folder: &Path,
        report: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), ExportError> {
        let longest_queue = BATCHES_PER_THREAD * rayon::current_num_threads();
        for region in source.regions() {
            let file = region::path(folder, region);
            let missing = self.missing(source.positions_in(region)?, &file)?;
            let mut batches = missing.chunks(BATCH_CHUNKS).peekable();
            while let Some(positions) = batches.next() {
                let result = spawn(scope, source.chunks(positions.to_vec())?, format);
                self.queue.push_back(Batch {
                    file: file.clone(),
                    ends_its_region: batches.peek().is_none(),
                    result,
                });
                self.write_until(longest_queue)?;
                if report(self.progress).is_break() {
                    return Ok(());
                }
            }
            if report(self.progress).is_break() {
                return Ok(());
            }
        }
        self.write_until(0)?;
        _ = report(self.progress);
        Ok(())
    }

    /// Those of a region's `positions` that its `file` lacks, in the order in which to make them.
    fn missing(&mut self, mut positions: Vec<[i32; 2]>, file: &Path) -> Result<Vec<[i32; 2]>, ExportError> {
        let wanted = positions.len();
        let header = Header::read(file)?;
        positions.retain(|&position| !header.has(position));
        positions.sort_unstable_by_key(|&[x, z]| (x.div_euclid(STRIP_WIDTH), z, x));
        self.progress.skipped += (wanted - positions.len()) as u64;
        Ok(positions)
    }

    /// Writes the oldest batches, until the queue has no more than `length`.
    fn write_until(&mut self, length: usize) -> Result<(), ExportError> {
        while self.queue.len() > length
            && let Some(batch) = self.queue.pop_front()
        {
            let chunks = wait_for(&batch.result)?;
            let region = match &mut self.region {
                Some(region) => region,
                none => none.insert(RegionWriter::open(batch.file)?),
            };
            chunks.iter().try_for_each(|chunk| region.add(chunk))?;
            self.unplaced += chunks.len() as u64;
            self.progress.written += chunks.len() as u64;
            if let Some(region) = self.region.take_if(|_| batch.ends_its_region) {
                region.finish()?;
                self.unplaced = 0;
            }
        }
        Ok(())
    }
}

fn spawn<'a>(
    scope: &ScopeFifo<'a>,
    chunks: Chunks,
    format: &'a ChunkFormat,
) -> Receiver<Result<Vec<Packed>, ExportError>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    scope.spawn_fifo(move |_| {
        let mut packer = Packer::new(format);
        _ = sender.send(chunks.map(|chunk| packer.pack(&chunk?)).collect());
    });
    receiver
}

/// The calling thread may belong to the pool, and be its only one, so it does any waiting work before it blocks.
fn wait_for<T>(receiver: &Receiver<Result<T, ExportError>>) -> Result<T, ExportError> {
    loop {
        if let Ok(result) = receiver.try_recv() {
            return result;
        }
        if rayon::yield_now() != Some(Yield::Executed) {
            return receiver.recv().map_err(ExportError::internal)?;
        }
    }
}
