//! A player's socket.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::{Connection, View};

/// A server that is silent for this long has hung.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// A player who reads only when told to.
pub struct Player {
    /// The socket, for messages that no good client would send.
    pub socket: WebSocket<Connection>,
    /// The server's first message.
    pub hello: Value,
    /// What has arrived.
    pub view: View,
    replies: VecDeque<Value>,
    /// The code and reason with which the server closed the socket.
    closed: Option<(u16, String)>,
}

impl Player {
    /// Joins a world, or returns the status of the refusal.
    pub fn join(address: SocketAddr, world: &str) -> Result<Self, u16> {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).and_then(|()| stream.set_read_timeout(Some(LONGEST_WAIT))).unwrap();
        let url = format!("ws://{address}/api/v1/worlds/{world}/play");
        let config = WebSocketConfig::default().read_buffer_size(16 << 10);
        let mut socket = match tungstenite::client::client_with_config(url, Connection(stream), Some(config))
        {
            Err(HandshakeError::Failure(Error::Http(refusal))) => return Err(refusal.status().as_u16()),
            opened => opened.unwrap().0,
        };
        let hello: Value = serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap();
        let [lowest, count] =
            ["min_y", "height"].map(|name| hello["world"][name].as_i64().unwrap() as i32 / 16);
        let view = View::new(lowest..=lowest + count - 1);
        Ok(Self { socket, hello, view, replies: VecDeque::new(), closed: None })
    }

    /// Sends a text message.
    pub fn send(&mut self, message: impl ToString) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    /// Says that the player is in the middle of a section.
    pub fn move_to(&mut self, section: [i32; 3], radius: i32) {
        self.send(json!({"type": "move", "position": section.map(|at| 16 * at + 8), "radius": radius}));
    }

    /// Moves, and reads until the whole view has arrived.
    pub fn settle(&mut self, section: [i32; 3], radius: i32) {
        self.move_to(section, radius);
        self.read_until(|view| view.is_complete(section, radius));
    }

    /// Reads until `done` holds.
    pub fn read_until(&mut self, done: impl Fn(&View) -> bool) {
        self.wait(|player| done(&player.view).then_some(()));
    }

    /// Sends a text message, and reads up to the answer.
    pub fn ask(&mut self, message: impl ToString) -> Value {
        self.send(message);
        self.reply()
    }

    /// Reads up to the next text message.
    pub fn reply(&mut self) -> Value {
        self.wait(|player| player.replies.pop_front())
    }

    /// Reads until the server closes the socket, and returns its code and reason.
    pub fn farewell(&mut self) -> (u16, String) {
        self.wait(|player| player.closed.take())
    }

    /// Reads what has arrived, without waiting for more.
    pub fn catch_up(&mut self) {
        self.socket.get_ref().0.set_nonblocking(true).unwrap();
        while self.read() {}
        self.socket.get_ref().0.set_nonblocking(false).unwrap();
    }

    fn wait<T>(&mut self, mut outcome: impl FnMut(&mut Self) -> Option<T>) -> T {
        // Pings would keep the socket's own timeout from ever passing.
        let start = std::time::Instant::now();
        loop {
            if let Some(outcome) = outcome(self) {
                return outcome;
            }
            assert!(self.read() && start.elapsed() < LONGEST_WAIT, "the server never sent what was awaited");
        }
    }

    /// Whether there was a message.
    fn read(&mut self) -> bool {
        match self.socket.read() {
            Ok(Message::Binary(records)) => self.view.apply(&records),
            Ok(Message::Text(text)) => self.replies.push_back(serde_json::from_str(&text).unwrap()),
            Ok(Message::Close(frame)) => {
                self.closed = frame.map(|it| (it.code.into(), it.reason.to_string()))
            }
            Ok(_) => {}
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return false,
            Err(error) => panic!("the socket failed: {error}; the server said {:?}", self.closed),
        }
        true
    }
}
