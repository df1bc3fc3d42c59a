//! Getting a world's chunks ready for its players.

use std::mem;
use std::sync::Arc;

use orogen::generators::GeneratedChunk;
use orogen::stream::Loader;
use orogen::world::WorldError;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, UnboundedSender};

use crate::fault::Fault;
use crate::host::Host;
use crate::hosted::Hosted;
use crate::lock;
use crate::protocol::records::ChunkRecords;

/// A chunk as it is sent to players.
pub type Supply = Result<Stock, Lack>;

/// A chunk's records, for as long as any player needs them.
pub struct Stock {
    pub records: ChunkRecords,
    bin: Bin,
}

impl Drop for Stock {
    fn drop(&mut self) {
        _ = self.bin.0.send(mem::take(&mut self.records));
    }
}

/// Frees records off the tick, which in the allocator would wait for the thread that made them.
#[derive(Clone)]
pub struct Bin(UnboundedSender<ChunkRecords>);

impl Bin {
    pub fn emptied_by(runtime: &Runtime) -> Self {
        let (sender, mut spent) = mpsc::unbounded_channel();
        runtime.spawn(async move { while spent.recv().await.is_some() {} });
        Self(sender)
    }
}

/// Why a chunk cannot be had.
pub struct Lack {
    /// What players are told.
    pub reason: String,
    /// Whether it is worth trying again.
    pub may_pass: bool,
}

/// The loader of a world's chunks.
pub fn loader(host: &Arc<Host>, hosted: &Arc<Hosted>) -> Loader<Supply> {
    let source = Source { host: Arc::clone(host), hosted: Arc::clone(hosted) };
    let store = source.clone();
    let host = Arc::clone(host);
    Loader::new(move |chunk| source.generate(chunk))
        .with_pool(Arc::clone(&host.chunk_pool))
        .with_store(move |chunk| store.find(chunk))
        .retry_if(|supply| supply.as_ref().is_err_and(|lack| lack.may_pass))
        .on_panic(move |[x, z], message| {
            host.warn(&format!("chunk {x},{z} failed: {message}"));
            Err(Lack { reason: Fault::internal().message, may_pass: true })
        })
}

#[derive(Clone)]
struct Source {
    host: Arc<Host>,
    hosted: Arc<Hosted>,
}

impl Source {
    /// All that can be said of a chunk without generating it.
    fn find(&self, position: [i32; 2]) -> Option<Supply> {
        if let Err(fault) = self.hosted.check_border(position) {
            return Some(Err(Lack { reason: fault.message, may_pass: false }));
        }
        let stored = self.hosted.world.stored_chunk(position).transpose()?;
        Some(encode(&self.host, &self.hosted, stored))
    }

    fn generate(&self, position: [i32; 2]) -> Supply {
        let chunk = self.hosted.world.chunk(position).inspect(|_| self.host.metrics.count_new_chunk());
        encode(&self.host, &self.hosted, chunk)
    }
}

/// Turns what the world gave into what players are sent.
pub fn encode(host: &Host, hosted: &Hosted, chunk: Result<Arc<GeneratedChunk>, WorldError>) -> Supply {
    let error = match chunk {
        Ok(chunk) => return Ok(Stock { records: ChunkRecords::new(chunk.blocks()), bin: host.bin.clone() }),
        Err(error) => error,
    };
    let is_known =
        matches!(error, WorldError::DamagedChunk { chunk, .. } if !lock(&hosted.known_damage).insert(chunk));
    // A world never shrinks.
    let may_pass = !matches!(error, WorldError::TooLarge { .. });
    let fault = if is_known { Fault::of(&error) } else { host.explain(error) };
    Err(Lack { reason: fault.message, may_pass })
}
