//! One player's WebSocket.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{self, CloseFrame, WebSocket, close_code};
use orogen::stream::{chunk_of, section_of};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::{self, Instant, MissedTickBehavior};

use crate::fault::Fault;
use crate::host::Host;
use crate::hosted::Hosted;
use crate::http::describe_world;
use crate::player::{Link, Outgoing, View};
use crate::protocol::VERSION;
use crate::protocol::messages::Message;
use crate::tick::{Event, TICK};

/// In sections, for a player who asks for no other.
const DEFAULT_RADIUS: i32 = 8;
/// A player is pinged this often within the bounds' `patience`, and dropped if it answers none.
const PINGS: u32 = 3;
/// How long the closing handshake may take.
const FAREWELL: Duration = Duration::from_secs(1);

/// The code and the reason with which a socket is closed.
struct Close {
    code: u16,
    reason: &'static str,
}

const TOO_SLOW: Close = Close { code: close_code::POLICY, reason: "the client does not keep up" };
const UNREADABLE: Close = Close { code: close_code::POLICY, reason: "a message is too long or malformed" };
const STOPPING: Close = Close { code: close_code::AWAY, reason: "the server is stopping" };
const GONE: Close = Close { code: close_code::NORMAL, reason: "" };

struct Session {
    socket: WebSocket,
    host: Arc<Host>,
    hosted: Arc<Hosted>,
    link: Arc<Link>,
    radius: i32,
}

/// Serves a player until either side ends it.
pub async fn play(socket: WebSocket, host: Arc<Host>, hosted: Arc<Hosted>) {
    let radius = DEFAULT_RADIUS.min(host.config.bounds.radius);
    let mut session = Session { socket, host, hosted, link: Arc::default(), radius };
    let Err(Close { code, reason }) = session.run().await;
    let close = ws::Message::Close(Some(CloseFrame { code, reason: reason.into() }));
    _ = time::timeout(FAREWELL, async {
        _ = session.socket.send(close).await;
        // Reading on completes the closing handshake, whichever side began it.
        while let Some(Ok(_)) = session.socket.recv().await {}
    })
    .await;
}

impl Session {
    async fn run(&mut self) -> Result<std::convert::Infallible, Close> {
        let bounds = self.host.config.bounds;
        let (outbox, mut outgoing) = mpsc::unbounded_channel();
        self.host.tell(Event::Joined {
            hosted: Arc::clone(&self.hosted),
            link: Arc::clone(&self.link),
            outbox,
        });
        self.reply(json!({
            "type": "hello",
            "protocol": VERSION,
            "world": describe_world(&self.hosted),
            "tick_ms": TICK.as_millis() as u64,
            "radius": self.radius,
            "max_radius": bounds.radius,
        }))
        .await?;

        let period = bounds.patience / PINGS;
        let mut pings = time::interval_at(Instant::now() + period, period);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut unanswered = 0;
        let mut throttle = Throttle::new(bounds.messages_per_second);
        loop {
            tokio::select! {
                message = async { throttle.ready().await; self.socket.recv().await } => {
                    throttle.spend();
                    unanswered = 0;
                    self.read(message.ok_or(GONE)?).await?;
                }
                message = outgoing.recv() => match message {
                    Some(Outgoing::Records(parts)) => {
                        let message = parts.concat();
                        let size = message.len();
                        self.send(ws::Message::binary(message)).await?;
                        self.link.written(size);
                    }
                    Some(Outgoing::TooSlow) => return Err(TOO_SLOW),
                    None => return Err(STOPPING),
                },
                _ = pings.tick() => {
                    unanswered += 1;
                    if unanswered > PINGS {
                        return Err(TOO_SLOW);
                    }
                    self.send(ws::Message::Ping(Default::default())).await?;
                }
            }
        }
    }

    async fn read(&mut self, message: Result<ws::Message, axum::Error>) -> Result<(), Close> {
        let message = match message.map_err(|_| UNREADABLE)? {
            ws::Message::Text(text) => Message::parse(text.as_bytes(), self.host.config.bounds.radius),
            ws::Message::Binary(_) => Err("messages to the server are JSON text".into()),
            ws::Message::Ping(_) | ws::Message::Pong(_) => return Ok(()),
            ws::Message::Close(_) => return Err(GONE),
        };
        match message {
            Ok(Message::Move { block, radius }) => {
                if let Err(fault) = self.hosted.check_border(chunk_of(block)) {
                    return self.refuse(None, fault).await;
                }
                self.radius = radius.unwrap_or(self.radius);
                self.link.set_view(View { center: section_of(block), radius: self.radius });
                Ok(())
            }
            Ok(Message::Edit { id, token, blocks }) => {
                let host = Arc::clone(&self.host);
                let hosted = Arc::clone(&self.hosted);
                let edited = async move {
                    host.check_token(token.as_deref())?;
                    let blocks = blocks.map_err(Fault::bad_request)?;
                    host.wait_for(move |host| host.edit(&hosted, blocks)).await
                };
                match edited.await {
                    Ok(()) => self.reply(json!({"type": "saved", "id": id})).await,
                    Err(fault) => self.refuse(id, fault).await,
                }
            }
            Ok(Message::Ping { id }) => self.reply(json!({"type": "pong", "id": id})).await,
            Err(message) => self.refuse(None, Fault::bad_request(message)).await,
        }
    }

    async fn refuse(&mut self, id: Option<u64>, Fault { status, message }: Fault) -> Result<(), Close> {
        self.reply(json!({"type": "error", "id": id, "status": status, "message": message})).await
    }

    async fn reply(&mut self, message: Value) -> Result<(), Close> {
        self.send(ws::Message::text(message.to_string())).await
    }

    async fn send(&mut self, message: ws::Message) -> Result<(), Close> {
        let sent = time::timeout(self.host.config.bounds.patience, self.socket.send(message)).await;
        sent.map_err(|_| TOO_SLOW)?.map_err(|_| GONE)
    }
}

/// Lets so many messages be read in each second. It holds the others back and drops none, because a burst may
/// be the network's doing and not the client's.
struct Throttle {
    per_second: u32,
    spent: u32,
    renewal: Instant,
}

impl Throttle {
    fn new(per_second: u32) -> Self {
        Self { per_second, spent: 0, renewal: Instant::now() }
    }

    async fn ready(&self) {
        if self.spent >= self.per_second {
            time::sleep_until(self.renewal).await;
        }
    }

    fn spend(&mut self) {
        let now = Instant::now();
        if now >= self.renewal {
            self.spent = 0;
            self.renewal = now + Duration::from_secs(1);
        }
        self.spent += 1;
    }
}
