//! The server behind `orogen view`. Its routes serve its own page, and may change in any release.

mod audience;
mod inspect;
mod pictures;
mod request;
mod scene;
mod section;
mod shelf;
mod state;
mod watch;
mod workbench;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::serve::ListenerExt;
use orogen_http::{Guard, HostNames};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use self::audience::Audience;
use self::workbench::Workbench;
use crate::graph::GraphArgs;
use crate::output;

const PAGE: &[orogen_http::File] = &orogen_http::embed! {
    "/" => "index.html",
    "/style.css" => "style.css",
    "/icon.svg" => "icon.svg",
    "/api.js" => "api.js",
    "/controls.js" => "controls.js",
    "/dom.js" => "dom.js",
    "/explain.js" => "explain.js",
    "/layer.js" => "layer.js",
    "/legend.js" => "legend.js",
    "/line.js" => "line.js",
    "/main.js" => "main.js",
    "/map.js" => "map.js",
    "/place.js" => "place.js",
    "/pointer.js" => "pointer.js",
    "/rows.js" => "rows.js",
    "/section.js" => "section.js",
    "/section-frame.js" => "section-frame.js",
    "/section-input.js" => "section-input.js",
    "/status.js" => "status.js",
    "/task.js" => "task.js",
    "/tiles.js" => "tiles.js",
    "/vendor/leaflet.css" => "vendor/leaflet.css",
    "/vendor/leaflet.js" => "vendor/leaflet.js",
    "/vendor/LICENSE-leaflet" => "vendor/LICENSE-leaflet",
};

/// No common service has this port.
const DEFAULT_PORT: u16 = 7676;

/// The threads that one tile can keep busy.
const THREADS_PER_PICTURE: usize = 4;

struct App {
    workbench: Workbench,
    audience: Audience,
    /// The seed of a page whose URL names none.
    seed: i64,
    /// Pictures take turns, so that the first one asked for is the first one done.
    turns: Arc<Semaphore>,
}

/// Runs until the process is ended.
pub fn serve(graph: &GraphArgs, address: Option<SocketAddr>) -> Result<()> {
    // A mistake inside a pack is for the page to show, but one on the command line is not.
    graph.open()?;
    let turns = Arc::new(Semaphore::new(rayon::current_num_threads().div_ceil(THREADS_PER_PICTURE)));
    let workbench = Workbench::new(graph.clone());
    let app = Arc::new(App { workbench, audience: Audience::default(), seed: graph.seed(), turns });
    let watched = Arc::clone(&app);
    watch::start(&graph.paths(), move || {
        watched.workbench.invalidate();
        state::load_for_audience(&watched);
    })?;

    let router = orogen_http::routes(PAGE)
        .route("/state", get(state::state))
        .route("/changes", get(state::changes))
        .route("/explain", get(inspect::explain))
        .route("/legend", get(pictures::legend))
        .route("/column", get(inspect::column))
        .route("/tile.png", get(pictures::tile))
        .route("/section.png", get(section::section))
        .with_state(app);
    // The packs' text is private, so an unknown name is refused on every address.
    let guard = Guard { names: HostNames::Known, guests: Vec::new(), refusal: IntoResponse::into_response };
    let router = guard.around(router);
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = bind(address).await?;
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            output::warn("anyone who can reach this address can see the packs' terrain and text");
        }
        output::print(format_args!("http://{address}/"))?;
        output::note("Open that in a browser. Saving a file of a pack redraws the map, and Ctrl-C ends it.");
        Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), router).await?)
    })
}

async fn bind(address: Option<SocketAddr>) -> Result<TcpListener> {
    if let Some(address) = address {
        return TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"));
    }
    match TcpListener::bind((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).await {
        Ok(listener) => Ok(listener),
        Err(_) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on 127.0.0.1"),
    }
}
