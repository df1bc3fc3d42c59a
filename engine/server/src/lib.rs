//! The host behind `orogen serve`. It uses only the public crate, as any server would.
//!
//! This crate is internal. What is promised is its routes and messages, which `docs/protocol.md` describes.
//!
//! Three kinds of thread share the work. The tick decides what each player is sent, and waits for nothing. A
//! rayon pool loads, generates and encodes chunks. Tokio's threads move the bytes.

mod border;
mod catalog;
mod config;
mod fault;
mod gaps;
mod host;
mod hosted;
mod http;
mod ids;
mod metrics;
mod player;
mod protocol;
mod socket;
mod spawn;
mod supply;
mod threads;
mod tick;

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use orogen::stream::{RadiusError, SphereOffsets};
use orogen::world::WorldError;
pub use orogen_http::Origin;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

pub use self::config::{Bounds, Config, random_token};
use self::host::Host;
use self::tick::Ticker;

/// Why a server could not start, or could not stop cleanly.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// A world could not be opened, created or saved.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The configuration makes no sense.
    #[error("{0}")]
    Config(String),
    /// The system refused something.
    #[error("cannot {action}: {error}")]
    System {
        /// What was tried.
        action: String,
        /// What the system said.
        error: io::Error,
    },
}

impl ServeError {
    fn system(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |error| Self::System { action: action.into(), error }
    }
}

impl From<RadiusError> for ServeError {
    fn from(error: RadiusError) -> Self {
        Self::Config(error.to_string())
    }
}

/// A server whose address is bound and whose worlds are open.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    runtime: Runtime,
    ticker: Ticker,
    host: Arc<Host>,
}

impl Server {
    /// Binds the address and opens the worlds.
    pub fn start(config: Config) -> Result<Self, ServeError> {
        let offsets = SphereOffsets::build(config.bounds.radius)?;
        let runtime = threads::network().map_err(ServeError::system("start the network threads"))?;
        let (listener, address) = runtime
            .block_on(async { http::bind(config.listen) })
            .map_err(ServeError::system(format!("listen on {}", config.listen)))?;
        let (events, inbox) = mpsc::channel();
        let host = Arc::new(Host::open(config, events, supply::Bin::emptied_by(&runtime))?);
        Ok(Self { listener, address, runtime, ticker: Ticker::new(Arc::clone(&host), offsets, inbox), host })
    }

    /// The address, with the port that the system chose if the configuration gave 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The ids of the worlds that are served, the default first.
    pub fn world_ids(&self) -> Vec<String> {
        self.host.catalog.all().iter().map(|hosted| hosted.id().to_owned()).collect()
    }

    /// Ticks on this thread until `stop` is raised. Then it takes leave of the players and saves the worlds.
    pub fn run(self, stop: &AtomicBool) -> Result<(), ServeError> {
        /// How long the players' sockets have to close.
        const GRACE: Duration = Duration::from_secs(1);
        let Self { listener, runtime, ticker, host, .. } = self;
        let accepting = runtime.spawn(http::accept(listener, self.address, Arc::clone(&host)));
        ticker.run(stop);
        accepting.abort();
        runtime.block_on(async {
            _ = tokio::time::timeout(GRACE, host.seats.acquire_many(host.config.bounds.players)).await;
        });
        // This waits for any edit that has begun.
        drop(runtime);
        Ok(host.catalog.flush()?)
    }
}

/// No lock here guards anything that a panic could leave half changed, so poisoning is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
