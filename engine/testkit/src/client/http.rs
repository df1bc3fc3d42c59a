//! Requests that are sent exactly as a test words them.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::Value;

/// A whole answer.
#[derive(Debug)]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The status line and the headers, in lower case.
    pub head: String,
    /// The body.
    pub body: String,
}

impl Response {
    /// The body of an answer that must have this status.
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    /// The value of a line of `/metrics`.
    #[track_caller]
    pub fn metric(&self, name: &str) -> f64 {
        let value = self.body.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.expect(name).parse().unwrap()
    }
}

/// Sends a request such as `GET /health`. Unless `headers` have a `host`, it is the address.
pub fn request(address: SocketAddr, line: &str, headers: &[&str], body: &str) -> io::Result<Response> {
    let mut text = format!("{line} HTTP/1.0\r\ncontent-length: {}\r\n", body.len());
    if !headers.iter().any(|header| header.starts_with("host:")) {
        text += &format!("host: {address}\r\n");
    }
    text.extend(headers.iter().flat_map(|&header| [header, "\r\n"]).chain(["\r\n", body]));

    let mut stream = TcpStream::connect(address)?;
    stream.write_all(text.as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    let parse = || {
        let (head, body) = answer.split_once("\r\n\r\n")?;
        let status = head.split(' ').nth(1)?.parse().ok()?;
        Some(Response { status, head: head.to_ascii_lowercase(), body: body.into() })
    };
    parse().ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}
