//! A client of `orogen serve`. It follows `docs/protocol.md`, and shares no code with the server.

mod connection;
mod http;
mod player;
mod view;

pub use connection::Connection;
pub use http::{Response, request};
pub use player::Player;
pub use view::{View, section_blocks};
