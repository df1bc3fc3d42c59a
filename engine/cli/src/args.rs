//! Kinds of value that several commands take.

use std::ffi::OsString;
use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{IntErrorKind, NonZeroU32, ParseIntError};
use std::str::FromStr;

use anyhow::Context;
use orogen::Step;

/// How far a chunk is taken.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Stage {
    /// Biomes alone
    Biomes,
    /// Ground, seas and aquifers
    Noise,
    /// With surface or material rules
    Surface,
    /// With carvers too
    Terrain,
}

impl Stage {
    pub fn step(self) -> Step {
        match self {
            Self::Biomes => Step::Biomes,
            Self::Noise => Step::Noise,
            Self::Surface => Step::Surface,
            Self::Terrain => Step::Terrain,
        }
    }
}

/// `N` numbers with commas between them, such as `-3,4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coords<const N: usize, T = i32>(pub [T; N]);

/// `N` counts or distances, none of them 0.
pub type Extent<const N: usize> = Coords<N, NonZeroU32>;

impl<const N: usize> Extent<N> {
    pub fn get(self) -> [u32; N] {
        self.0.map(NonZeroU32::get)
    }
}

impl<const N: usize, T: FromStr<Err = ParseIntError>> FromStr for Coords<N, T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.parse().map_err(|error| format!("`{part}` {}", fault(part, &error)));
        let numbers: Vec<T> = text.split(',').map(str::trim).map(number).collect::<Result<_, _>>()?;
        let found = numbers.len();
        numbers
            .try_into()
            .map(Self)
            .map_err(|_| format!("expected {N} whole numbers with commas between them, found {found}"))
    }
}

fn fault(text: &str, error: &ParseIntError) -> &'static str {
    match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "does not fit in 32 bits",
        _ if text.parse::<i64>().is_ok() => "must be at least 1",
        _ => "is not a whole number",
    }
}

/// Puts a space before a position such as `-17,65,-17`, so that it is not taken for an option.
///
/// Letting a list of positions start with hyphens instead would make it swallow the options after it.
pub fn shield_position(argument: OsString) -> OsString {
    let is_position = |text: &str| {
        text.starts_with('-') && text.contains(',') && text.bytes().all(|b| b"0123456789+-,. ".contains(&b))
    };
    match argument.to_str() {
        Some(text) if is_position(text) => format!(" {text}").into(),
        _ => argument,
    }
}

/// Options that do not go together, where the parser cannot tell. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub &'static str);

/// The option that says how many threads to use.
#[derive(clap::Args, Clone, Copy)]
pub struct Threads {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Threads {
    /// Starts rayon's global pool. A command calls this once, before any parallel work.
    pub fn start(self) -> anyhow::Result<()> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        builder.build_global().context("cannot start the threads")
    }
}

/// Reads `HOST:PORT`, where the host is an IP address or a name such as `localhost`.
pub fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let mut addresses =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it like 127.0.0.1:8080"))?;
    addresses.next().ok_or_else(|| "the name has no address".into())
}

/// A disc of chunks.
#[derive(clap::Args)]
pub struct Disc {
    /// In chunks
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    pub radius: i32,
    /// The chunk in the middle
    #[arg(long, value_name = "X,Z", default_value = "0,0")]
    pub center: Coords<2>,
}
