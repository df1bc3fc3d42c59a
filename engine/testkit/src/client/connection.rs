//! The stream under a player's socket.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

/// A stream whose reads go on after a signal.
///
/// The system never restarts a read that has a timeout, and a test is sent a signal whenever any child process ends.
#[derive(Debug)]
pub struct Connection(pub TcpStream);

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
