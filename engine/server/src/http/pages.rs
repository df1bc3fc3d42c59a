//! The pages, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($kind:literal: [$($route:literal => $file:literal),* $(,)?]),* $(,)?) => {
        [$($(($route, concat!($kind, "; charset=utf-8"), include_str!(concat!("../../web/", $file))),)*)*]
    };
}

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = files! {
        "text/html": ["/" => "walk.html", "/worlds" => "worlds.html"],
        "text/css": ["/web/style.css" => "style.css"],
        "text/javascript": [
            "/web/body.js" => "body.js",
            "/web/mesh.js" => "mesh.js",
            "/web/minimap.js" => "minimap.js",
            "/web/page.js" => "page.js",
            "/web/records.js" => "records.js",
            "/web/scene.js" => "scene.js",
            "/web/terrain.js" => "terrain.js",
            "/web/walk.js" => "walk.js",
            "/web/worlds.js" => "worlds.js",
        ],
    };
    files.into_iter().fold(Router::new(), |routes, (route, kind, text)| {
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        routes.route(route, get((headers, text)))
    })
}
