//! The host on a loopback port, as its clients see it.

mod bounds;
mod playing;
mod routes;
mod terrain;

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use orogen_server::{Config, Server};
use orogen_testkit::client::{Player, Response, request};
use serde_json::{Value, json};
use tempfile::TempDir;

const TOKEN: &str = "sesame";
const ADMIN: &str = "authorization: Bearer sesame";

/// A server that runs until it is dropped.
struct Running {
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    _home: Option<TempDir>,
}

impl Running {
    /// A server that is booted into `test-flat`, unless `adjust` says otherwise.
    fn start(adjust: impl FnOnce(&mut Config)) -> Self {
        let home = TempDir::new().unwrap();
        let mut running = Self::in_folder(home.path(), |config| {
            config.default_world = Some("test-flat".into());
            adjust(config);
        });
        running._home = Some(home);
        running
    }

    fn in_folder(home: &Path, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::new(home, TOKEN);
        adjust(&mut config);
        let server = Server::start(config).unwrap();
        let (address, stop) = (server.address(), Arc::new(AtomicBool::new(false)));
        let theirs = Arc::clone(&stop);
        Self { address, stop, thread: Some(thread::spawn(move || server.run(&theirs).unwrap())), _home: None }
    }

    fn send(&self, line: &str, headers: &[&str], body: &str) -> Response {
        request(self.address, line, headers, body).unwrap()
    }

    fn get(&self, route: &str) -> Response {
        self.send(&format!("GET {route}"), &[], "")
    }

    /// A request with the token.
    fn post(&self, route: &str, body: Value) -> Response {
        self.send(&format!("POST /api/v1/{route}"), &[ADMIN], &body.to_string())
    }

    fn join(&self, world: &str) -> Player {
        Player::join(self.address, world).unwrap()
    }

    fn world_ids(&self) -> Vec<String> {
        let worlds = self.get("/api/v1/worlds").json(200);
        worlds.as_array().unwrap().iter().map(|world| world["id"].as_str().unwrap().into()).collect()
    }

    /// Waits until a metric passes a test.
    #[track_caller]
    fn await_metric(&self, name: &str, test: impl Fn(f64) -> bool) {
        let start = Instant::now();
        while !test(self.get("/metrics").metric(name)) {
            assert!(start.elapsed() < Duration::from_secs(120), "{}", self.get("/metrics").body);
            thread::sleep(Duration::from_millis(25));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        let stopped = self.thread.take().unwrap().join();
        assert!(stopped.is_ok() || thread::panicking());
    }
}

/// The `blocks` of an edit of one block.
fn one_block(position: [i32; 3], state: &str) -> Value {
    json!([{"position": position, "state": state}])
}

#[track_caller]
fn assert_refused(answer: &Value, status: u16, words: &str) {
    assert!(answer["status"] == status && answer["message"].as_str().unwrap().contains(words), "{answer}");
}
