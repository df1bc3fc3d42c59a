//! The server that is measured, in a process of its own.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use orogen_server::{Config, Server};
use orogen_testkit::client::{Player, Response, request};

use crate::process::Process;

/// The child's side. With 0 `threads`, chunks are made on all cores.
pub fn serve(home: &str, threads: usize) {
    let mut config = Config::new(home, "unused");
    config.threads = threads;
    config.bounds.players = 10_000;
    config.bounds.patience = Duration::from_secs(3600);
    let server = Server::start(config).unwrap();
    println!("{}", server.address());
    server.run(&AtomicBool::new(false)).unwrap();
}

/// A server of the world `world`, which is created unless `home` has it.
pub struct Served {
    pub process: Process,
    address: SocketAddr,
}

impl Served {
    pub fn start(home: &Path, threads: usize) -> Self {
        let (process, address) = Process::start(&["serve", home.to_str().unwrap(), &threads.to_string()]);
        Self { process, address: address.parse().unwrap() }
    }

    pub fn join(&self) -> Player {
        Player::join(self.address, "world").unwrap()
    }

    pub fn metrics(&self) -> Response {
        request(self.address, "GET /metrics", &[], "").unwrap()
    }
}
