//! Pages that are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

/// One file of a page. [`embed!`](crate::embed) makes them.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// The path that it is served at.
    pub route: &'static str,
    /// Its own name, whose ending gives its media type.
    pub name: &'static str,
    /// What it holds.
    pub text: &'static str,
}

/// An array of [`File`]s from the calling crate's folder `web`, each written as `"/route" => "name"`.
#[macro_export]
macro_rules! embed {
    ($($route:literal => $name:literal,)*) => {
        [$($crate::File {
            route: $route,
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name)),
        },)*]
    };
}

/// Serves each of `files` at its route.
pub fn routes<S: Clone + Send + Sync + 'static>(files: &[File]) -> Router<S> {
    files.iter().fold(Router::new(), |routes, file| {
        routes.route(file.route, get(([(CONTENT_TYPE, media_type(file.name))], file.text)))
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    }
}
