//! `orogen view`.

use std::net::SocketAddr;

use anyhow::Result;

use crate::graph::GraphArgs;
use crate::view;

/// Open a live map of the packs in a browser
///
/// It prints the URL of a page with a map of any dimension's heights, surface or biomes, a cross-section along any
/// line, and any named function as a layer. Saving a file of a pack redraws it, and a click explains a place. A --function is the first layer.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen view
  orogen view --pack 26.3.jar --pack my-pack --seed 42 --listen 127.0.0.1:9000")]
pub struct Args {
    /// The address and port; port 0 is any free one [default: 127.0.0.1:7676, or any port if that is taken]
    #[arg(long, value_name = "ADDRESS", value_parser = crate::args::socket_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.graph.threads.start()?;
    view::serve(&args.graph, args.listen)
}
