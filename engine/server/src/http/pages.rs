//! The files of the two pages.

pub const FILES: &[orogen_http::File] = &orogen_http::embed! {
    "/" => "walk.html",
    "/worlds" => "worlds.html",
    "/web/style.css" => "style.css",
    "/web/body.js" => "body.js",
    "/web/connection.js" => "connection.js",
    "/web/mesh.js" => "mesh.js",
    "/web/minimap.js" => "minimap.js",
    "/web/page.js" => "page.js",
    "/web/records.js" => "records.js",
    "/web/scene.js" => "scene.js",
    "/web/terrain.js" => "terrain.js",
    "/web/visit.js" => "visit.js",
    "/web/walk.js" => "walk.js",
    "/web/worlds.js" => "worlds.js",
};
