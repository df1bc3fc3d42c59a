//! What the tick, the routes and the sockets share, and the work that they hand to other threads.

use std::collections::BTreeSet;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use orogen::BlockState;
use orogen::generators::TestWorld;
use orogen::stream::chunk_of;
use orogen::world::{NewWorld, WorldError};
use rayon::ThreadPool;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use crate::catalog::Catalog;
use crate::fault::Fault;
use crate::hosted::Hosted;
use crate::metrics::Metrics;
use crate::supply::Bin;
use crate::tick::Event;
use crate::{Config, ServeError, ids, lock, supply, threads};

/// A fault that every chunk meets, such as a full disk, must not flood the log.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(1);
/// Anyone may ask for a chunk over HTTP, so few are made at once, to leave the cores to the players.
const CHUNK_REQUESTS: usize = 2;

pub struct Host {
    pub config: Config,
    pub catalog: Catalog,
    pub metrics: Metrics,
    pub chunk_pool: Arc<ThreadPool>,
    pub bin: Bin,
    /// A permit for each player.
    pub seats: Arc<Semaphore>,
    pub chunk_requests: Arc<Semaphore>,
    events: Sender<Event>,
    creating: Mutex<()>,
    last_warning: Mutex<Option<Instant>>,
}

impl Host {
    pub fn open(config: Config, events: Sender<Event>, bin: Bin) -> Result<Self, ServeError> {
        if config.token.is_empty() || !config.token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ServeError::Config("the token must be ASCII without spaces, and not empty".into()));
        }
        Ok(Self {
            catalog: Catalog::open(&config)?,
            metrics: Metrics::default(),
            chunk_pool: threads::chunk_pool(config.threads)
                .map_err(ServeError::system("start the threads"))?,
            bin,
            seats: Arc::new(Semaphore::new(config.bounds.players as usize)),
            chunk_requests: Arc::new(Semaphore::new(CHUNK_REQUESTS)),
            events,
            creating: Mutex::new(()),
            last_warning: Mutex::new(None),
            config,
        })
    }

    /// Passes something to the tick. Once that has stopped, nobody is left to tell.
    pub fn tell(&self, event: Event) {
        _ = self.events.send(event);
    }

    pub fn world(&self, id: &str) -> Result<Arc<Hosted>, Fault> {
        self.catalog
            .find(id)
            .ok_or_else(|| Fault::new(StatusCode::NOT_FOUND, format!("there is no world {id:?}")))
    }

    /// Hashes are compared, so the time that this takes says nothing about the token.
    pub fn check_token(&self, shown: Option<&str>) -> Result<(), Fault> {
        match shown {
            Some(token) if Sha256::digest(token) == Sha256::digest(&self.config.token) => Ok(()),
            Some(_) => Err(Fault::new(StatusCode::UNAUTHORIZED, "the token is wrong")),
            None => Err(Fault::new(StatusCode::UNAUTHORIZED, "this needs the server's token")),
        }
    }

    /// Runs work that waits for the generator or the disk. It goes on to its end even if the client leaves.
    pub async fn wait_for<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        let host = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&host)).await.unwrap_or_else(|_| Err(Fault::internal()))
    }

    pub fn create_world(&self, new: &NewWorld) -> Result<Arc<Hosted>, Fault> {
        let _creating = lock(&self.creating);
        let id = new.id();
        let most = self.config.bounds.worlds;
        ids::check_visible(id).map_err(Fault::bad_request)?;
        if matches!(id, "." | "..") {
            Err(Fault::bad_request(format!("a URL cannot hold the id {id:?}")))
        } else if TestWorld::find(id).is_some() {
            Err(Fault::new(StatusCode::CONFLICT, format!("the id {id:?} is kept for a test world")))
        } else if self.catalog.find(id).is_some() {
            Err(Fault::new(StatusCode::CONFLICT, format!("there is already a world {id:?}")))
        } else if let Some(other) = self.catalog.lookalike(id) {
            Err(Fault::new(StatusCode::CONFLICT, format!("the id {id:?} looks too like {other:?}")))
        } else if self.catalog.all().len() >= most {
            Err(Fault::new(
                StatusCode::CONFLICT,
                format!("the server is full, and its limit on worlds is {most}"),
            ))
        } else {
            self.catalog.create(new, &self.config).map_err(|error| self.explain(error))
        }
    }

    /// Puts an edit on the disk, and then passes it on to the players who hold its blocks.
    pub fn edit(&self, hosted: &Hosted, blocks: Vec<([i32; 3], BlockState)>) -> Result<(), Fault> {
        let positions: BTreeSet<_> = blocks.iter().map(|&(block, _)| chunk_of(block)).collect();
        positions.iter().try_for_each(|&position| hosted.check_border(position))?;

        let _editing = lock(&hosted.editing);
        hosted.world.set_blocks(&blocks).map_err(|error| self.explain(error))?;
        hosted.notice_edit(blocks.iter().map(|&(block, _)| block));
        let encode = |position| (position, supply::encode(self, hosted, hosted.world.chunk(position)));
        let chunks = positions.into_iter().map(encode).collect();
        self.tell(Event::Edited { world: hosted.id().into(), chunks, blocks });
        Ok(())
    }

    /// What a client may know of an error. Unless it is the client's own, the operator gets all of it.
    pub fn explain(&self, error: WorldError) -> Fault {
        if !matches!(error, WorldError::Engine(orogen::Error::Request(_))) {
            self.warn(&error.to_string());
        }
        Fault::of(&error)
    }

    pub fn warn(&self, message: &str) {
        self.metrics.count_fault();
        let mut last = lock(&self.last_warning);
        if last.is_none_or(|last| last.elapsed() >= BETWEEN_WARNINGS) {
            *last = Some(Instant::now());
            drop(last);
            (self.config.warn)(message);
        }
    }
}
