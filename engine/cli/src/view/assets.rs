//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! assets {
    ($($type:literal: $($name:literal)*;)*) => {
        &[$($((concat!("/", $name), concat!($type, "; charset=utf-8"), include_str!(concat!("../../web/", $name))),)*)*]
    };
}

/// Each file's path, media type and text.
const ASSETS: &[(&str, &str, &str)] = assets! {
    "text/html": "index.html";
    "text/css": "style.css" "vendor/leaflet.css";
    "text/javascript": "api.js" "dom.js" "explain.js" "legend.js" "main.js" "place.js" "section.js" "tiles.js"
        "vendor/leaflet.js";
    "text/plain": "vendor/LICENSE-leaflet";
    "image/svg+xml": "icon.svg";
};

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |router, &(path, media_type, text)| {
        let path = path.strip_suffix("index.html").unwrap_or(path);
        router.route(path, get(async move || ([(CONTENT_TYPE, media_type)], text)))
    })
}
