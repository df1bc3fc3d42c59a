//! `orogen serve`.

use std::env::{self, VarError};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use orogen_server::{Bounds, Config, Origin, Server, random_token};

use crate::args::{Threads, socket_address};
use crate::eval::EvalArgs;
use crate::{interrupt, output};

const BYTES_PER_MEGABYTE: u64 = 1_000_000;

/// Serve worlds to players, with a page to walk them in
///
/// With no world at all, it creates one. It prints its URL, and runs until Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen serve
  orogen serve valley nether --listen 0.0.0.0:8642 --border 5000 --max-world-size 2000

Environment:
  OROGEN_TOKEN      What admins and builders must show [default: a random one, printed at the start]
  DEFAULT_WORLD_ID  The world that players start in: a served one, or test-flat, test-bridge, test-parkour or
                    test-farm, which start afresh each time [default: the first]")]
pub struct Args {
    /// The folder of a world
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The address and port; port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8642", value_parser = socket_address)]
    listen: SocketAddr,
    /// Where the server keeps the worlds that it creates; all that are there are served
    #[arg(long, value_name = "DIR", default_value = "worlds")]
    worlds: PathBuf,
    /// Another site whose pages may use the server, such as https://example.org. Repeatable
    #[arg(long = "allow-origin", value_name = "ORIGIN")]
    origins: Vec<Origin>,
    /// The largest view radius, in sections
    #[arg(long, value_name = "R", default_value_t = Bounds::DEFAULT.radius)]
    max_radius: i32,
    /// The most players at once
    #[arg(long, value_name = "N", default_value_t = Bounds::DEFAULT.players)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_players: u32,
    /// Serve each world only this many blocks from its spawn, along x and z [default: no border]
    #[arg(long, value_name = "BLOCKS")]
    border: Option<u32>,
    /// Generate no more terrain in a world that takes this many megabytes of disk [default: no limit]
    #[arg(long, value_name = "MB")]
    max_world_size: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    eval: EvalArgs,
}

pub fn run(args: Args) -> Result<()> {
    let stop = interrupt::flag()?;
    let given_token = variable("OROGEN_TOKEN")?;
    let token = given_token.clone().map_or_else(random_token, Ok).context("cannot make a token")?;
    let mut world = args.eval.world_options();
    world.max_bytes = args.max_world_size.map(|megabytes| u64::from(megabytes) * BYTES_PER_MEGABYTE);
    let server = Server::start(Config {
        listen: args.listen,
        folders: args.folders,
        home: args.worlds,
        default_world: variable("DEFAULT_WORLD_ID")?,
        token: token.clone(),
        origins: args.origins,
        bounds: Bounds {
            radius: args.max_radius,
            border: args.border,
            players: args.max_players,
            ..Bounds::DEFAULT
        },
        threads: args.threads.threads.map_or(0, usize::from),
        world,
        warn: |message| output::warn(message),
    })?;

    let ids: Vec<_> = server.world_ids().iter().map(|id| format!("{id:?}")).collect();
    output::note(format_args!("serving {}; Ctrl-C stops", ids.join(", ")));
    if given_token.is_none() {
        output::note(format_args!(
            "the token for edits and new worlds is {token} (OROGEN_TOKEN sets your own)"
        ));
    }
    if !server.address().ip().is_loopback() {
        output::warn("other machines can reach this address, and nothing is encrypted");
        if args.border.is_none() && args.max_world_size.is_none() {
            output::warn(
                "anyone who keeps walking can fill the disk; --border or --max-world-size stops that",
            );
        }
    }
    output::print(format_args!("http://{}/", server.address()))?;
    Ok(server.run(&stop)?)
}

/// An environment variable. An empty one counts as not set.
fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Err(VarError::NotPresent) => Ok(None),
        value => {
            Ok(Some(value.with_context(|| format!("cannot read {name}"))?).filter(|value| !value.is_empty()))
        }
    }
}
