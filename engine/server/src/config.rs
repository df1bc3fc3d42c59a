//! What a server is started with.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use orogen::world::WorldOptions;
use orogen_http::Origin;

/// What a server is started with.
pub struct Config {
    /// Where to listen.
    pub listen: SocketAddr,
    /// The folders of worlds that must be served.
    pub folders: Vec<PathBuf>,
    /// Where the server keeps the worlds that it creates. Those that it finds there are served too.
    pub home: PathBuf,
    /// The id of a served world, or of a test world to boot into. By default the first world.
    pub default_world: Option<String>,
    /// What admins and builders must show.
    pub token: String,
    /// Other sites whose pages may use the server.
    pub origins: Vec<Origin>,
    /// What clients may ask for.
    pub bounds: Bounds,
    /// How many threads make chunks, or 0 for one on each core.
    pub threads: usize,
    /// How each world runs.
    pub world: WorldOptions,
    /// Tells the operator of a fault that the server outlives.
    pub warn: fn(&str),
}

impl Config {
    /// A server on a free loopback port, with the default bounds.
    pub fn new(home: impl Into<PathBuf>, token: impl Into<String>) -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            folders: Vec::new(),
            home: home.into(),
            default_world: None,
            token: token.into(),
            origins: Vec::new(),
            bounds: Bounds::DEFAULT,
            threads: 0,
            world: WorldOptions::default(),
            warn: |message| eprintln!("warning: {message}"),
        }
    }
}

/// What clients may ask for.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The largest view radius, in sections.
    pub radius: i32,
    /// How far from its spawn a world is served along x and z, in blocks. It is rounded out to whole chunks.
    pub border: Option<u32>,
    /// The most players at once.
    pub players: u32,
    /// The most HTTP connections at once, players apart. Others wait to be accepted.
    pub connections: u32,
    /// The most worlds that admins can bring the server to.
    pub worlds: usize,
    /// The size of a client's message or request body.
    pub message_bytes: usize,
    /// How many of a player's messages are read in a second. Others wait.
    pub messages_per_second: u32,
    /// With this much unsent, a player is sent no more until it has read some.
    pub queue_bytes: usize,
    /// How long a player may go without reading.
    pub patience: Duration,
}

impl Bounds {
    /// Players and connections fit the usual limit of 1,024 open files.
    pub const DEFAULT: Self = Self {
        radius: 16,
        border: None,
        players: 512,
        connections: 256,
        worlds: 32,
        message_bytes: 64 << 10,
        messages_per_second: 200,
        queue_bytes: 1 << 20,
        patience: Duration::from_secs(60),
    };
}

/// A token that cannot be guessed.
pub fn random_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
